//! Many queries at once, on every core.

use crate::runtime::in_parallel;
use crate::{Agent, Cell, Map, Path, Place, World};

impl World {
    /// Gives `take` what [`find_path`](Self::find_path) gives for each trip, in order and on this
    /// thread. It works too, so it never waits for workers that are busy with something else.
    pub fn find_paths(
        &self,
        trips: impl IntoIterator<Item = (Place, Place)>,
        agent: &Agent,
        mut take: impl FnMut(&Path),
    ) {
        let (world, agent, trips): (_, _, Vec<_>) =
            (self.clone(), agent.clone(), trips.into_iter().collect());
        in_parallel(
            trips.len(),
            move |index| world.find_path(trips[index].0, trips[index].1, &agent),
            |path| take(&path),
        );
    }
}

impl Map {
    /// As [`World::find_paths`].
    pub fn find_paths(
        &self,
        trips: impl IntoIterator<Item = (Cell, Cell)>,
        agent: &Agent,
        take: impl FnMut(&Path),
    ) {
        let trips = trips.into_iter().map(|(from, to)| (from.into(), to.into()));
        World::from(self.clone()).find_paths(trips, agent, take);
    }
}
