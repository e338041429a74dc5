//! Baking in the background.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::Mutex;

use crate::runtime::{Progress, workers};
use crate::{Agent, Map, Result, Tables};

/// A background bake of a snapshot of a map. The result changes no answer until it is passed to
/// [`Map::use_tables`]. Dropping the `Bake` cancels the work.
///
/// ```
/// use fast_grid::{Map, Region, schedule::Bake};
/// let mut map = Map::new(Region::new(0, 0, 8, 8))?;
/// let bake = Bake::start(&map, |_fraction| {})?;
/// map.use_tables(bake.finish()?);
/// # Ok::<(), fast_grid::Error>(())
/// ```
pub struct Bake(Arc<Job>);

struct Job {
    map: Map,
    agent: Agent,
    is_dropped: AtomicBool,
    /// The result. The thread that is baking holds the lock.
    tables: Mutex<Option<Tables>>,
}

impl Job {
    fn build(&self, listener: &dyn Fn(f32), stop: &AtomicBool) -> Result<Tables> {
        let mut cached = self.tables.lock();
        let tables = match cached.take() {
            Some(tables) => tables,
            None => self.map.build_tables(
                &self.agent,
                &mut Progress::new(listener, [&self.is_dropped, stop]),
                false,
            )?,
        };
        Ok(cached.insert(tables).clone())
    }
}

impl Bake {
    /// Starts baking on a worker thread, which calls `listener` with the fraction done, and with 1
    /// at the end.
    pub fn start(map: &Map, listener: impl Fn(f32) + Send + 'static) -> Result<Self> {
        Self::start_for(map, &Agent::default(), listener)
    }

    /// Like [`start`](Self::start), but bakes the data of [`Map::make_tables_for`].
    pub fn start_for(
        map: &Map,
        agent: &Agent,
        listener: impl Fn(f32) + Send + 'static,
    ) -> Result<Self> {
        Tables::check_limits(map.region())?;
        let job = Arc::new(Job {
            map: map.clone(),
            agent: agent.clone(),
            is_dropped: false.into(),
            tables: None.into(),
        });
        let bake = Self(job.clone());
        workers::spawn(move |stop| {
            if !matches!(job.build(&listener, stop), Err(crate::Error::Cancelled)) {
                listener(1.0);
            }
        });
        Ok(bake)
    }

    /// Whether this bake produces the data that a bake for `agent` would.
    pub fn is_for(&self, agent: &Agent) -> bool {
        self.0.map.bakes_alike(&self.0.agent, agent)
    }

    /// Waits for the baked data, or bakes it on this thread if no worker has started.
    pub fn finish(self) -> Result<Tables> {
        self.0.build(&|_| {}, &self.0.is_dropped)
    }
}

impl Drop for Bake {
    fn drop(&mut self) {
        self.0.is_dropped.store(true, Ordering::Relaxed);
    }
}

impl std::fmt::Debug for Bake {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Bake").field("map", &self.0.map).finish_non_exhaustive()
    }
}
