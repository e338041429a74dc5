//! Shares the worker threads between jobs that can be paused, so that short jobs overtake long ones.
//!
//! Jobs run in turns. A new job gets the next free turn. The other turns go alternately to the job
//! that has had the fewest turns and to the oldest job. Favouring the oldest job means that every job
//! ends, and that few jobs are half finished and holding memory at the same time.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use parking_lot::{Mutex, MutexGuard};

use super::Job;
use super::workers::Pool;

/// A worker lets other threads lock its job after each slice of this length.
const SLICE: Duration = Duration::from_micros(200);
const SLICES_PER_TURN: usize = 4;
/// A job that holds more than its equal share of this memory waits until it is the oldest.
const SHARED_BYTES: usize = 256 << 20;
/// Even one turn takes memory, so no job starts while this many are half finished.
const MAX_STARTED: usize = 512;

struct Waiting {
    job: Arc<Mutex<dyn Job>>,
    when_done: Box<dyn FnOnce() + Send>,
    turns: u64,
}

struct JobQueue {
    /// The jobs that no worker is running, by their order of arrival.
    by_arrival: BTreeMap<u64, Waiting>,
    /// The turns and the order of arrival of those jobs that may overtake older ones.
    by_turns: BTreeSet<(u64, u64)>,
    arrivals: u64,
    /// How many of the waiting jobs have had a turn.
    started: usize,
    is_turn_of_oldest: bool,
}

static QUEUE: Mutex<JobQueue> = Mutex::new(JobQueue {
    by_arrival: BTreeMap::new(),
    by_turns: BTreeSet::new(),
    arrivals: 0,
    started: 0,
    is_turn_of_oldest: false,
});

impl JobQueue {
    fn push(&mut self, arrival: u64, waiting: Waiting, bytes: usize) {
        if bytes <= SHARED_BYTES / (self.by_arrival.len() + 1) {
            self.by_turns.insert((waiting.turns, arrival));
        }
        self.started += usize::from(waiting.turns > 0);
        self.by_arrival.insert(arrival, waiting);
    }

    fn pop(&mut self) -> Option<(u64, Waiting)> {
        self.is_turn_of_oldest ^= true;
        let may_overtake =
            |turns| if turns == 0 { self.started < MAX_STARTED } else { !self.is_turn_of_oldest };
        let (arrival, waiting) = match self.by_turns.first() {
            Some(&(turns, arrival)) if may_overtake(turns) => {
                self.by_arrival.remove_entry(&arrival)
            }
            _ => self.by_arrival.pop_first(),
        }?;
        self.by_turns.remove(&(waiting.turns, arrival));
        self.started -= usize::from(waiting.turns > 0);
        Some((arrival, waiting))
    }
}

/// Has the workers run a job to its end, release it and call `when_done`.
pub(super) fn add(job: Arc<Mutex<dyn Job>>, when_done: Box<dyn FnOnce() + Send>) {
    let mut queue = QUEUE.lock();
    let arrival = queue.arrivals;
    queue.arrivals += 1;
    queue.push(arrival, Waiting { job, when_done, turns: 0 }, 0);
    drop(queue);
    Pool::Jobs.spawn(run_turns);
}

/// Runs turns until no job is waiting.
fn run_turns(stop: &AtomicBool) {
    while let Some((arrival, waiting)) = { QUEUE.lock().pop() } {
        let mut job = waiting.job.lock();
        let has_ended = (0..SLICES_PER_TURN).any(|_| {
            MutexGuard::bump(&mut job);
            stop.load(Ordering::Relaxed) || job.advance_until(Instant::now() + SLICE)
        });
        if has_ended {
            job.release();
        }
        let bytes = job.bytes_used();
        drop(job);
        if !has_ended {
            QUEUE.lock().push(arrival, Waiting { turns: waiting.turns + 1, ..waiting }, bytes);
        } else if !stop.load(Ordering::Relaxed) {
            (waiting.when_done)();
        }
    }
}
