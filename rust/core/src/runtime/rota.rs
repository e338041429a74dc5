//! A round-robin scheduler, which shares one budget among many searches.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::{Job, SharedJob};

/// While the running searches hold more memory than this, only the largest one advances.
const MAX_BYTES: usize = 128 << 20;
/// With shorter turns, most of the time would be spent reloading the processor's cache.
const SHORTEST_TURN: Duration = Duration::from_micros(20);

/// How much work may be done.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Budget {
    /// This many steps, which gives the same result on every machine.
    Steps(u64),
    /// As much as there is time for.
    Until(Instant),
}

/// A round-robin queue of searches. Each search has a tag that the caller chooses.
pub struct Rota<T> {
    turns: VecDeque<Turn<T>>,
    bytes: usize,
    /// Whether the search at the front is being run to its end, to free memory.
    is_draining: bool,
}

struct Turn<T> {
    search: Arc<Mutex<dyn Job>>,
    tag: T,
    bytes: usize,
}

impl<T> Default for Rota<T> {
    fn default() -> Self {
        Self { turns: VecDeque::new(), bytes: 0, is_draining: false }
    }
}

impl<T> Rota<T> {
    /// Adds a search, or any other job, to the back of the queue.
    pub fn add<J: Job>(&mut self, search: SharedJob<J>, tag: T) {
        self.turns.push_back(Turn { search: search.0, tag, bytes: 0 });
    }

    /// The number of searches whose tags [`advance`](Self::advance) has not returned yet.
    pub fn count(&self) -> usize {
        self.turns.len()
    }

    /// Spends `budget` until a search ends, and returns that search's tag. Returns `None` when the
    /// budget or the searches run out. The next call continues where this one stopped.
    pub fn advance(&mut self, budget: &mut Budget) -> Option<T> {
        let count = self.turns.len().max(1);
        let (share_of_steps, share_of_time) = match *budget {
            Budget::Steps(steps) => ((steps / count as u64).max(1), SHORTEST_TURN),
            Budget::Until(deadline) => {
                let time = deadline.saturating_duration_since(Instant::now());
                (0, (time / count as u32).clamp(SHORTEST_TURN, 10 * SHORTEST_TURN))
            }
        };
        loop {
            if self.bytes > MAX_BYTES && !std::mem::replace(&mut self.is_draining, true) {
                let largest = (0..self.turns.len()).max_by_key(|&index| self.turns[index].bytes)?;
                self.turns.swap(0, largest);
            }
            let turn = self.turns.front_mut()?;
            let (is_done, bytes) = {
                let mut search = turn.search.lock();
                let is_done = match budget {
                    Budget::Steps(0) => return None,
                    Budget::Steps(left) => {
                        let before = search.steps();
                        let is_done = search.advance(share_of_steps.min(*left));
                        // A turn costs at least 1 step. Otherwise a handler that keeps adding
                        // searches of 0 steps would never let the budget run out.
                        *left -= (search.steps() - before).max(1);
                        is_done
                    }
                    Budget::Until(deadline) => {
                        let now = Some(Instant::now()).filter(|now| now < deadline)?;
                        search.advance_until((now + share_of_time).min(*deadline))
                    }
                };
                if is_done {
                    search.release();
                }
                (is_done, search.bytes_used())
            };
            self.bytes = self.bytes - std::mem::replace(&mut turn.bytes, bytes) + bytes;
            if is_done {
                self.is_draining = false;
                return self.turns.pop_front().map(|turn| turn.tag);
            } else if !self.is_draining {
                self.turns.rotate_left(1);
            }
        }
    }
}

impl<T> std::fmt::Debug for Rota<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Rota").field("count", &self.count()).finish_non_exhaustive()
    }
}
