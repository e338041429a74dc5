//! A round-robin scheduler, which shares one budget among many searches.
//!
//! Many large searches that take equal turns push each other out of the processor's cache. When they
//! grow large, the largest one therefore becomes the leader, and gets extra turns until it ends.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::{Job, SharedJob};

/// Under a time budget, there is a leader while the searches hold more memory than this.
const CACHE_BYTES: usize = 4 << 20;
/// Above this total, there is a leader under any budget, and the other searches wait if they hold
/// more than an equal share of it.
const MAX_BYTES: usize = 128 << 20;
/// The leader runs after each other turn, for this many times as long.
const LEADER_SHARE: u32 = 4;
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
    /// The search that gets extra turns. It is not in `turns`.
    leader: Option<Turn<T>>,
    is_turn_of_leader: bool,
    /// The number of searches that have had no turn yet. The leader waits for them.
    new_count: usize,
    /// How many more turns the leader waits at most. This is one round, so that searches that keep
    /// arriving cannot stop it.
    max_wait: usize,
}

struct Turn<T> {
    search: Arc<Mutex<dyn Job>>,
    tag: T,
    bytes: usize,
    is_new: bool,
}

impl<T> Default for Rota<T> {
    fn default() -> Self {
        let turns = VecDeque::new();
        Self { turns, bytes: 0, leader: None, is_turn_of_leader: false, new_count: 0, max_wait: 0 }
    }
}

impl<T> Rota<T> {
    /// Adds a search, or any other job, to the back of the queue.
    pub fn add<J: Job>(&mut self, search: SharedJob<J>, tag: T) {
        self.turns.push_back(Turn { search: search.0, tag, bytes: 0, is_new: true });
        self.new_count += 1;
    }

    /// The number of searches whose tags [`advance`](Self::advance) has not returned yet.
    pub fn count(&self) -> usize {
        self.turns.len() + usize::from(self.leader.is_some())
    }

    /// Spends `budget` until a search ends, and returns that search's tag. Returns `None` when the
    /// budget or the searches run out. The next call continues where this one stopped.
    pub fn advance(&mut self, budget: &mut Budget) -> Option<T> {
        let count = self.count().max(1);
        let (share_of_steps, share_of_time) = match *budget {
            Budget::Steps(steps) => ((steps / count as u64).max(1), SHORTEST_TURN),
            Budget::Until(deadline) => {
                let time = deadline.saturating_duration_since(Instant::now());
                (0, (time / count as u32).clamp(SHORTEST_TURN, 10 * SHORTEST_TURN))
            }
        };
        loop {
            self.choose_leader(if let Budget::Steps(_) = budget { MAX_BYTES } else { CACHE_BYTES });
            let waits = !self.is_turn_of_leader || (self.new_count > 0 && self.max_wait > 0);
            let is_leader = self.leader.is_some() && (self.turns.is_empty() || !waits);
            let turn = if is_leader { self.leader.as_mut() } else { self.turns.front_mut() }?;
            if !is_leader && self.bytes > MAX_BYTES && turn.bytes > MAX_BYTES / count {
                self.turns.rotate_left(1);
                self.is_turn_of_leader = true;
                continue;
            }
            let shares = if is_leader { LEADER_SHARE } else { 1 };
            let (is_done, bytes) = {
                let mut search = turn.search.lock();
                let is_done = match budget {
                    Budget::Steps(0) => return None,
                    Budget::Steps(left) => {
                        let before = search.steps();
                        let is_done =
                            search.advance(share_of_steps.saturating_mul(shares.into()).min(*left));
                        // A turn costs at least 1 step. Otherwise a handler that keeps adding
                        // searches of 0 steps would never let the budget run out.
                        *left -= (search.steps() - before).max(1);
                        is_done
                    }
                    Budget::Until(deadline) => {
                        let now = Some(Instant::now()).filter(|now| now < deadline)?;
                        search.advance_until((now + share_of_time * shares).min(*deadline))
                    }
                };
                if is_done {
                    search.release();
                }
                (is_done, search.bytes_used())
            };
            self.bytes = self.bytes - std::mem::replace(&mut turn.bytes, bytes) + bytes;
            self.new_count -= usize::from(std::mem::take(&mut turn.is_new));
            self.is_turn_of_leader = !is_leader;
            self.max_wait =
                if is_leader { self.turns.len() } else { self.max_wait.saturating_sub(1) };
            if is_done {
                let turn = if is_leader { self.leader.take() } else { self.turns.pop_front() }?;
                self.bytes -= turn.bytes;
                return Some(turn.tag);
            } else if !is_leader {
                self.turns.rotate_left(1);
            }
        }
    }

    /// Makes sure that there is a leader only while the searches hold more than `max_bytes`.
    fn choose_leader(&mut self, max_bytes: usize) {
        if self.bytes <= max_bytes {
            self.turns.extend(self.leader.take());
        } else if self.leader.is_none() {
            let largest = (0..self.turns.len()).max_by_key(|&index| self.turns[index].bytes);
            self.leader = largest.and_then(|index| self.turns.remove(index));
        }
    }
}

impl<T> std::fmt::Debug for Rota<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Rota").field("count", &self.count()).finish_non_exhaustive()
    }
}
