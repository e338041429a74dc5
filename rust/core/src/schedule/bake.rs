//! Baking in the background.

use crate::runtime::{Background, Progress};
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
pub struct Bake {
    map: Map,
    agent: Agent,
    tables: Background<Tables>,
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
        Self::start_as(map, agent, false, listener)
    }

    /// A map that `is_floor` gets the data that suits the searches of a world.
    pub(super) fn start_as(
        map: &Map,
        agent: &Agent,
        is_floor: bool,
        listener: impl Fn(f32) + Send + 'static,
    ) -> Result<Self> {
        Tables::check_limits(map.region())?;
        let (snapshot, own_agent) = (map.clone(), agent.clone());
        let build =
            move |progress: &mut Progress| snapshot.build_tables(&own_agent, progress, is_floor);
        Ok(Self {
            map: map.clone(),
            agent: agent.clone(),
            tables: Background::start(build, listener),
        })
    }

    /// Whether this bake produces the data that a bake for `agent` would.
    pub fn is_for(&self, agent: &Agent) -> bool {
        self.map.bakes_alike(&self.agent, agent)
    }

    /// Waits for the baked data, or bakes it on this thread if no worker has started.
    pub fn finish(self) -> Result<Tables> {
        self.tables.finish()
    }
}

impl std::fmt::Debug for Bake {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Bake").field("map", &self.map).finish_non_exhaustive()
    }
}
