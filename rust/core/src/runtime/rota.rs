//! Shares one budget among many searches.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::{Job, SharedJob};

/// While the searches under way hold more than this, only the one that holds most goes on.
const MOST_BYTES: usize = 128 << 20;
/// Shorter turns would go on reloading each search's memory into the cache.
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

/// Searches that take equal turns, each with a tag of the caller's.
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
    /// Puts a search, or any other job, at the back.
    pub fn add<J: Job>(&mut self, search: SharedJob<J>, tag: T) {
        self.turns.push_back(Turn { search: search.0, tag, bytes: 0 });
    }

    /// The number of searches that have not been handed back.
    pub fn count(&self) -> usize {
        self.turns.len()
    }

    /// Spends from `budget` until a search ends, and hands back its tag; `None` once the budget or
    /// the searches run out. The next call goes on where this one stopped.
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
            if self.bytes > MOST_BYTES && !std::mem::replace(&mut self.is_draining, true) {
                let largest = (0..self.turns.len()).max_by_key(|&place| self.turns[place].bytes)?;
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
                        // At least 1, or handlers that keep adding hopeless searches would never end.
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
