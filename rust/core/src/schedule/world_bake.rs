//! Bakes a world by baking each of its floors. Links need no baked data.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use parking_lot::Mutex;

use super::Bake;
use crate::bake::BakedData;
use crate::map::MapFeatures;
use crate::runtime::{Progress, in_parallel};
use crate::{Agent, Map, Result, Tables, World};

impl World {
    /// Bakes every floor for agents like this one, and starts using the data. After an error, no
    /// floor has changed.
    pub fn bake(&mut self, agent: &Agent) -> Result<()> {
        for (floor, tables) in (0..).zip(self.make_tables_for(agent)?) {
            self.floor_mut(floor)?.use_tables(tables);
        }
        Ok(())
    }

    /// Bakes the floors in parallel, and returns the data of each for [`Map::use_tables`].
    pub fn make_tables_for(&self, agent: &Agent) -> Result<Vec<Tables>> {
        self.check_baking_limits()?;
        let (world, agent, mut all) = (self.clone(), agent.clone(), Vec::new());
        let build = move |floor: usize| {
            let never = AtomicBool::new(false);
            let progress = &mut Progress::new(&|_| {}, [&never; 2]);
            world.floors()[floor].build_tables(&agent, progress, true)
        };
        in_parallel(self.floors().len(), build, |tables| all.push(tables));
        all.into_iter().collect()
    }

    /// Whether the world has cells, and every floor with cells has baked data that matches it.
    pub fn is_baked_for(&self, agent: &Agent) -> Result<bool> {
        let mut floors =
            self.floors().iter().filter(|map| map.region().size().area() > 0).peekable();
        let has_cells = floors.peek().is_some();
        let is_floor = MapFeatures::of(self, &agent.rules) == MapFeatures::Rules;
        floors
            .try_fold(has_cells, |is_baked, map| Ok(is_baked && map.is_baked_as(agent, is_floor)?))
    }

    fn check_baking_limits(&self) -> Result<()> {
        self.floors().iter().try_for_each(|map| Tables::check_limits(map.region()))
    }
}

impl Map {
    /// Like [`is_baked_for`](Self::is_baked_for), but a search across floors cannot use the
    /// landmarks of the block search.
    pub(super) fn is_baked_as(&self, agent: &Agent, is_floor: bool) -> Result<bool> {
        let data = self.state().best_tables(&agent.rules).map(Tables::data);
        let is_unused = is_floor && matches!(data, Some(BakedData::Blocks(_)));
        Ok(!is_unused && self.is_baked_for(agent)?)
    }
}

impl Bake {
    /// Starts one bake for each floor of a world. `listener` gets the mean of their progress, and 1
    /// when all have ended. It is called at once if the world has no floors.
    pub fn start_floors(
        world: &World,
        agent: &Agent,
        listener: impl Fn(f32) + Send + 'static,
    ) -> Result<Vec<Self>> {
        world.check_baking_limits()?;
        if world.floors().is_empty() {
            listener(1.0);
        }
        let shared = Arc::new(Mutex::new((vec![0.0; world.floors().len()], listener)));
        let start = |(floor, map)| {
            let shared = shared.clone();
            Self::start_as(map, agent, true, move |fraction| {
                // The lock is held during the call, so that the reports arrive in order.
                let (fractions, listener): &mut (Vec<f32>, _) = &mut shared.lock();
                fractions[floor] = fraction;
                let mean = fractions.iter().sum::<f32>() / fractions.len() as f32;
                let is_done = fractions.iter().all(|&fraction| fraction == 1.0);
                listener(if is_done { 1.0 } else { mean.min(1.0_f32.next_down()) });
            })
        };
        world.floors().iter().enumerate().map(start).collect()
    }
}
