//! Baking in the background.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::Mutex;

use crate::runtime::{Progress, workers};
use crate::{Agent, Map, Result, Tables};

/// Tables being built for a map as it was when they were asked for. They change no answer until
/// they are given to [`Map::use_tables`]. Dropping this cancels the work.
pub struct Bake(Arc<Job>);

struct Job {
    map: Map,
    agent: Agent,
    is_dropped: AtomicBool,
    /// Locked by whoever is building them.
    tables: Mutex<Option<Tables>>,
}

impl Job {
    fn build(&self, listener: &dyn Fn(f32), stop: &AtomicBool) -> Result<Tables> {
        let mut slot = self.tables.lock();
        let tables = match slot.take() {
            Some(tables) => tables,
            None => self.map.build_tables(
                &self.agent,
                &mut Progress::new(listener, [&self.is_dropped, stop]),
            )?,
        };
        Ok(slot.insert(tables).clone())
    }
}

impl Bake {
    /// Sets a worker to it. That calls `listener` with the fraction done, and with 1 at the end.
    pub fn start(map: &Map, listener: impl Fn(f32) + Send + 'static) -> Result<Self> {
        Self::start_for(map, &Agent::default(), listener)
    }

    /// The same for the tables of [`Map::make_tables_for`].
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

    /// Whether it builds the tables that would be built for this agent.
    pub fn is_for(&self, agent: &Agent) -> bool {
        self.0.map.bakes_alike(&self.0.agent, agent)
    }

    /// The tables. It waits for them, or builds them here if no worker has begun.
    pub fn finish(self) -> Result<Tables> {
        self.0.build(&|_| {}, &self.0.is_dropped)
    }
}

impl Drop for Bake {
    fn drop(&mut self) {
        self.0.is_dropped.store(true, Ordering::Relaxed);
    }
}
