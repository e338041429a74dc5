//! Bakes a map automatically once its searches have cost as much as baking would.
//!
//! Work is counted in steps, never timed. The data is baked in the background, and takes effect at
//! a fixed count, by which it is almost always ready. The same calls therefore give the same paths
//! on every machine.

use std::sync::Arc;

use parking_lot::Mutex;

use super::Bake;
use crate::agent::MoveRules;
use crate::geometry::LocalCell;
use crate::{Agent, Map, Path, Place, Region, Search, Tables, World};

/// Larger maps are never baked automatically, because their baked data could take over 100 MB.
const MAX_CELLS: usize = 1 << 22;

/// Baked data has paid for itself once this many searches have used it.
const SEARCHES_TO_PAY_OFF: u64 = 256;

/// Each bake that does not pay for itself doubles the wait for the next, up to this many times.
const MAX_DOUBLINGS: u32 = 8;

/// Decides when one map is baked. A clone shares the counts.
///
/// The caller must record the same searches in the same order on every machine. Searches that run
/// on workers or in slices must be left out, because their order depends on timing.
///
/// ```
/// use fast_grid::{Agent, Map, Place, Region, World, schedule::AutoBake};
/// let (mut map, agent) = (Map::new(Region::new(0, 0, 8, 8))?, Agent::default());
/// let (auto_bake, from, to) = (AutoBake::default(), Place::new(0, 0, 0), Place::new(7, 3, 0));
/// while !map.is_baked() {
///     let (_path, work) = World::from(map.clone()).find_nearest_with_work(from, &[to], &agent);
///     if let Some(tables) = auto_bake.record(&map, &agent, work, false) {
///         map.use_tables(tables);
///     }
/// }
/// # Ok::<(), fast_grid::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct AutoBake(Arc<Mutex<Counts>>);

#[derive(Debug, Default)]
struct Counts {
    region: Region,
    /// Whether a world has searched the map as one of its floors.
    is_floor: bool,
    kinds: Vec<AgentKind>,
    /// The bake that is running, and the work until its data is used. Only one runs at a time, so
    /// that it does not wait for a worker behind the others.
    running: Option<(Bake, u64)>,
}

/// The counts for the agents that share one set of baked data.
#[derive(Debug, Default)]
struct AgentKind {
    agent: Agent,
    /// The work of searches since the last bake, or since the data was last seen to be up to date.
    work: u64,
    /// The work at which the map is next examined. That takes too long to do for every search.
    next_check: u64,
    /// How many bakes in a row became outdated before they had paid for themselves.
    failures: u32,
    /// The number of searches that could use the last baked data.
    served: u64,
}

impl AutoBake {
    /// Counts a search of `map` whose `work` is from [`World::find_nearest_with_work`]. When it is
    /// time to use new baked data, this returns the data to pass to [`Map::use_tables`].
    pub fn record(&self, map: &Map, agent: &Agent, work: u64, is_floor: bool) -> Option<Tables> {
        if work == 0 || !(1..=MAX_CELLS).contains(&map.region().size().area()) {
            return None;
        }
        let counts = &mut *self.0.lock();
        if counts.region != map.region() {
            *counts = Counts { region: map.region(), ..Counts::default() };
        }
        counts.is_floor |= is_floor;
        if let Some((_, work_left)) = &mut counts.running {
            *work_left = work_left.saturating_sub(work);
            let (bake, _) = counts.running.take_if(|(_, work_left)| *work_left == 0)?;
            return bake.finish().ok();
        }
        let is_floor = counts.is_floor;
        let kind = counts.kind_of(map, agent);
        let bake_work = kind.record(map, work, is_floor)?;
        let bake = Bake::start_as(map, &kind.agent, is_floor, |_| {}).ok()?;
        counts.running = Some((bake, 2 * bake_work));
        None
    }

    /// Forgets all counts, and cancels the bake that is running. Call this when the map is replaced
    /// or baked by other means, so that older data cannot replace the new.
    pub fn reset(&self) {
        *self.0.lock() = Counts::default();
    }
}

impl Counts {
    /// Finds or adds the agent's kind. If there are too many, the one with the least work goes.
    fn kind_of(&mut self, map: &Map, agent: &Agent) -> &mut AgentKind {
        let mut typical = Agent::default();
        if !map.bakes_alike(agent, &typical) {
            typical.rules = MoveRules::of(agent.rules.profile().without_layers());
            typical.rules.turn_cost = agent.turn_cost();
        }
        let kinds = &mut self.kinds;
        if let Some(index) = kinds.iter().position(|kind| kind.agent == typical) {
            return &mut kinds[index];
        }
        let idlest = (0..kinds.len()).min_by_key(|&index| kinds[index].work);
        if let Some(index) = idlest.filter(|_| kinds.len() == Map::MAX_BAKED_AGENTS) {
            kinds.remove(index);
        }
        let next_check = map.region().size().area() as u64 / 16 + 4096;
        kinds.push(AgentKind { agent: typical, next_check, ..AgentKind::default() });
        kinds.last_mut().expect("a kind was just added")
    }
}

impl AgentKind {
    /// Counts a search. If a bake should start now, this returns the work that it is likely to be.
    fn record(&mut self, map: &Map, work: u64, is_floor: bool) -> Option<u64> {
        let has_own_data = self.agent.rules != MoveRules::default();
        self.served += u64::from(has_own_data || map.plain().baked_data().is_some());
        self.work += work;
        if self.work < self.next_check {
            return None;
        }
        if self.served >= SEARCHES_TO_PAY_OFF {
            self.failures = 0;
        }
        let bake_work = bake_work(map, &self.agent).max(4096);
        self.next_check = bake_work << self.failures;
        if self.work < self.next_check {
            return None;
        }
        (self.work, self.next_check) = (0, bake_work);
        // Kinds that replaced each other's data would be baked again and again.
        if !map.has_room_to_bake(&self.agent) || map.is_baked_as(&self.agent, is_floor) != Ok(false)
        {
            return None;
        }
        (self.served, self.failures) = (0, (self.failures + 1).min(MAX_DOUBLINGS));
        Some(bake_work)
    }
}

/// About how many steps of a search take as long as baking, judged from a sample of the cells. In
/// doubt it is too high, because a low figure makes a query wait for the bake.
fn bake_work(map: &Map, agent: &Agent) -> u64 {
    const SAMPLES: usize = 1 << 12;
    let (state, profile) = (map.state(), agent.rules.profile());
    let (size, blocked) = (state.plain.grid.size(), state.plain.grid.blocked());
    // A subgoal graph has a node for each corner. Landmarks have one or more for each open cell.
    let mut sized = Agent::default();
    let has_subgoals = state.suits_jumps(&agent.rules, Some(&state.plain.grid))
        && sized.set_footprint(agent.footprint()).is_ok()
        && profile.has_weights_of(sized.rules.profile());
    // An agent with a size first needs the cells that it fits on.
    let cell_work = if profile.has_body() { 16 } else { 1 };
    let nodes_per_cell = if agent.turn_cost() > 0.0 { 4 } else { 1 };
    let samples = (0..SAMPLES).map(|sample| {
        let index = (sample as u64 * 0x9E37_79B1 % size.area() as u64) as i32;
        let around = blocked.around(LocalCell::new(index % size.width, index / size.width));
        match has_subgoals {
            true => cell_work + 200 * u64::from(state.plain.mode.is_corner(around)),
            false => 300 * nodes_per_cell * u64::from(!around.is_blocked(0, 0)),
        }
    });
    samples.sum::<u64>() * size.area() as u64 / (8 * SAMPLES as u64)
}

impl World {
    /// Returns the result of [`find_nearest`](Self::find_nearest), and its work for an [`AutoBake`].
    /// The work is 0 unless the search reaches a goal, because the steps of other searches depend on
    /// timing.
    pub fn find_nearest_with_work(
        &self,
        from: Place,
        goals: &[Place],
        agent: &Agent,
    ) -> (Path, u64) {
        Search::whole_in_world(self.clone(), from, goals, agent).finish_with_work(agent)
    }
}
