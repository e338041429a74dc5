//! Many queries at once, on every core.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use super::workers;
use crate::{Agent, Cell, Map, Path, Place, World};

struct Batch {
    world: World,
    agent: Agent,
    trips: Vec<(Place, Place, OnceLock<Path>)>,
    taken: AtomicUsize,
}

impl Batch {
    fn answer(&self, index: usize) -> Option<&Path> {
        let (from, to, path) = self.trips.get(index)?;
        Some(path.get_or_init(|| self.world.find_path(*from, *to, &self.agent)))
    }

    /// Answers a trip that nobody has taken, if there is one.
    fn help(&self) -> bool {
        self.answer(self.taken.fetch_add(1, Ordering::Relaxed)).is_some()
    }
}

impl World {
    /// Gives `take` what [`find_path`](Self::find_path) gives for each trip, in order and on this
    /// thread. It works too, so it never waits for workers that are busy with something else.
    pub fn find_paths(
        &self,
        trips: impl IntoIterator<Item = (Place, Place)>,
        agent: &Agent,
        mut take: impl FnMut(&Path),
    ) {
        let trips: Vec<_> =
            trips.into_iter().map(|(from, to)| (from, to, OnceLock::new())).collect();
        let batch =
            Arc::new(Batch { world: self.clone(), agent: agent.clone(), trips, taken: 0.into() });
        for _ in 1..workers::count().min(batch.trips.len()) {
            let batch = batch.clone();
            workers::spawn(move |_| while batch.help() {});
        }
        for (index, (_, _, path)) in batch.trips.iter().enumerate() {
            while path.get().is_none() && batch.help() {}
            batch.answer(index).map(&mut take);
        }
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
