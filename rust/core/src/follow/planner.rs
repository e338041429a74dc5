//! What the units of one game share when they plan: the budget, the differences between snapshots,
//! and a flood for each goal that many of them want.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::PlanningBudget;
use super::budget::{FLOOD_STEP, PATH_CELL};
use super::diff::MapDiffCache;
use super::plan::Request;
use crate::geometry::Place;
use crate::runtime::Job;
use crate::{Agent, Field, FloodKind, Path, PathStatus, Result, Search, World};

const MAX_SHARED_FIELDS: usize = 16;
/// The most cells that the shared fields may cover together, unless there is only one.
const MAX_SHARED_CELLS: u64 = 1 << 23;

/// How much planning a unit may do.
#[derive(Clone, Copy, PartialEq)]
pub enum Effort {
    /// It may check whether an edit affects its path, in the first half of the budget.
    Check,
    /// It may also search while the budget has room.
    Budgeted,
    /// It gets its path now, and the work is not counted.
    Immediate,
}

/// A flood toward a goal, which replaces a search for each unit that is going there.
struct SharedField {
    key: u64,
    agent: Agent,
    goals: Vec<Place>,
    /// The goal that cannot be reached, if the field leads to the end of a partial path instead.
    missed_goal: Option<Place>,
    field: Field,
}

pub struct Planner {
    pub budget: PlanningBudget,
    pub(super) diffs: MapDiffCache,
    shared: Vec<SharedField>,
    /// The number of units that wait for each key. The order of the entries is never used.
    demand: HashMap<u64, u64>,
}

/// A search that has not finished within the budget.
pub(super) struct Pending {
    pub request: Request,
    pub world: World,
    key: u64,
    search: Search,
}

/// A path, with the snapshot that it was found in and the work of its search.
pub(super) struct Found {
    pub request: Request,
    pub path: Path,
    pub is_partial: bool,
    pub world: World,
    pub work: u64,
}

pub(super) enum Progress {
    Found(Box<Found>),
    Searching(Box<Pending>),
    /// The shared field has not reached the unit yet.
    Flooding,
}

/// A number that is the same for units that may be able to share a field.
pub(super) fn key_of(source: u64, agent: &Agent, goals: impl Iterator<Item = Place>) -> u64 {
    let mut hasher = DefaultHasher::new();
    (source, agent.size()).hash(&mut hasher);
    goals.for_each(|goal| goal.hash(&mut hasher));
    hasher.finish()
}

fn area(world: &World) -> u64 {
    world.floors().iter().map(|map| map.region().size().area() as u64).sum()
}

impl Default for Planner {
    fn default() -> Self {
        Self {
            budget: PlanningBudget::new(PlanningBudget::DEFAULT),
            diffs: MapDiffCache::default(),
            shared: Vec::new(),
            demand: HashMap::new(),
        }
    }
}

impl Planner {
    /// Says what the waiting units want, each by its [key](super::Walker::goal_key). What none of
    /// them needs is freed.
    pub fn set_demand(&mut self, keys: impl Iterator<Item = u64>) {
        self.demand.clear();
        keys.for_each(|key| *self.demand.entry(key).or_default() += 1);
        self.shared.retain(|shared| self.demand.contains_key(&shared.key));
        if self.demand.is_empty() {
            self.diffs = MapDiffCache::default();
        }
    }

    /// Drops the fields for a key that an edit has made useless.
    pub(super) fn forget(&mut self, key: u64, world: &World) {
        self.shared.retain(|shared| shared.key != key || shared.field.world().is_copy_of(world));
    }

    /// Finds a path, from a shared field if there is one. That field may be for an older snapshot.
    pub(super) fn find(&mut self, request: Request, world: &World, key: u64) -> Result<Progress> {
        let (agent, start) = (&request.ground.agent, request.start);
        let is_wanted = |shared: &&mut SharedField| {
            shared.key == key && shared.goals[..] == request.goals[..] && shared.agent == *agent
        };
        for SharedField { field, missed_goal, .. } in self.shared.iter_mut().filter(is_wanted) {
            while self.budget.is_limited() && !field.is_done() && field.cost(start)?.is_infinite() {
                if !self.budget.has_room() {
                    return Ok(Progress::Flooding);
                }
                self.budget.flood_a_little(field);
            }
            // A one-way step can lead to the end of a partial path from a cell that has a full one.
            let has_full_path = |goal| field.world().is_reachable(start, goal, agent) != Ok(false);
            let is_partial = missed_goal.is_some();
            if field.cost(start)?.is_finite() && !missed_goal.is_some_and(has_full_path) {
                let (path, world) = (field.path(start)?, field.world().clone());
                self.budget.spend(path.places().len() as u64 * PATH_CELL);
                return Ok(Progress::Found(
                    Found { request, path, is_partial, world, work: 0 }.into(),
                ));
            }
        }
        let mut agent = agent.clone();
        if self.budget.is_limited() && !agent.is_capped() {
            // A search with no limit takes fewer steps if another thread happens to have found the
            // connected components, and the budget must not depend on that.
            agent.set_max_cost(1e300)?;
        }
        let search = Search::whole_in_world(world.clone(), start, &request.goals, &agent);
        self.resume(Pending { request, world: world.clone(), key, search })
    }

    pub(super) fn resume(&mut self, mut pending: Pending) -> Result<Progress> {
        if !self.budget.run_search(&mut pending.search) {
            return Ok(Progress::Searching(pending.into()));
        }
        let Pending { request, world, key, search } = pending;
        let price = PlanningBudget::price_of(&search);
        let (work, path) = (search.work_done().max(1), search.into_path());
        let others = self.demand.get(&key).map_or(0, |count| count.saturating_sub(1));
        if self.budget.is_limited() && others.saturating_mul(price) > area(&world) * FLOOD_STEP {
            self.share(&request, &world, key, &path)?;
        }
        self.demand.entry(key).and_modify(|count| *count = others);
        let is_partial = path.status() == PathStatus::Partial;
        Ok(Progress::Found(Found { request, path, is_partial, world, work }.into()))
    }

    /// Starts a field that leads other units to where `path` has led.
    fn share(&mut self, request: &Request, world: &World, key: u64, path: &Path) -> Result<()> {
        let Request { ground, goals, .. } = request;
        let (seeds, missed_goal): (Vec<_>, _) = match (path.status(), &goals[..]) {
            (PathStatus::Found, _) => (goals.to_vec(), None),
            (PathStatus::Partial, &[goal]) => {
                (path.places().last().into_iter().collect(), Some(goal))
            }
            _ => return Ok(()),
        };
        let is_same = |shared: &SharedField| {
            (shared.key, shared.missed_goal) == (key, missed_goal)
                && shared.agent == ground.agent
                && missed_goal.is_none_or(|_| shared.field.cost(seeds[0]) == Ok(0.0))
        };
        let cells: u64 = self.shared.iter().map(|shared| area(shared.field.world())).sum();
        if ground.agent.is_capped()
            || self.shared.len() >= MAX_SHARED_FIELDS
            || (cells > 0 && cells + area(world) > MAX_SHARED_CELLS)
            || self.shared.iter().any(is_same)
        {
            return Ok(());
        }
        let on_map = seeds.into_iter().filter(|&seed| world.locate(seed).is_ok());
        let seeds: Vec<_> = on_map.map(|seed| (seed, 0.0)).collect();
        let field = Field::new(world, FloodKind::Toward, &seeds, f64::INFINITY, &ground.agent)?;
        let (agent, goals) = (ground.agent.clone(), goals.to_vec());
        self.shared.push(SharedField { key, agent, goals, missed_goal, field });
        Ok(())
    }
}
