//! Many queries at once, on every core.

use crate::runtime::in_parallel;
use crate::{Agent, Cell, Map, Path, Place, World};

impl World {
    /// Calls `take` with the result of [`find_path`](Self::find_path) for each trip, in order and
    /// on this thread. This thread searches too, so it never waits for busy workers.
    pub fn find_paths(
        &self,
        trips: impl IntoIterator<Item = (Place, Place)>,
        agent: &Agent,
        mut take: impl FnMut(&Path),
    ) {
        self.find_paths_with_work(trips, agent, |path, _| take(path));
    }

    /// Like [`find_paths`](Self::find_paths), but `take` also gets the work of each search, as
    /// [`find_nearest_with_work`](Self::find_nearest_with_work) counts it.
    pub fn find_paths_with_work(
        &self,
        trips: impl IntoIterator<Item = (Place, Place)>,
        agent: &Agent,
        mut take: impl FnMut(&Path, u64),
    ) {
        let (world, agent, trips): (_, _, Vec<_>) =
            (self.clone(), agent.clone(), trips.into_iter().collect());
        in_parallel(
            trips.len(),
            move |index| world.find_nearest_with_work(trips[index].0, &[trips[index].1], &agent),
            |(path, work)| take(&path, work),
        );
    }
}

impl Map {
    /// Finds many paths on this map in parallel, like [`World::find_paths`].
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
