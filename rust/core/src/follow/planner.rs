//! What the units of one game share when they plan: the budget, the differences between snapshots,
//! and a flood for each goal that many of them want.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::PlanningBudget;
use super::budget::{PATH_CELL, PLAN, QUEUED_UNIT, area};
use super::diff::MapDiffCache;
use super::plan::{FoundPath, Request};
use super::provisional::Hubs;
use super::revise::has_same_cells;
use crate::field::RouteTree;
use crate::geometry::Place;
use crate::runtime::Job;
use crate::{Agent, Field, FloodKind, Path, PathStatus, Result, Search, World};

const MAX_SHARED_FIELDS: usize = 32;
/// A goal that this many units want gets a field of its own, and no provisional paths.
const POPULAR: u64 = 32;
/// The most cells that the shared fields may cover together, unless there is only one.
const MAX_SHARED_CELLS: u64 = 1 << 23;

/// How much planning a unit may do.
#[derive(Clone, Copy, PartialEq)]
pub enum Effort {
    /// It may check whether an edit affects its path, while the budget has room.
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
    routes: RouteTree,
}

pub struct Planner {
    pub budget: PlanningBudget,
    pub(super) diffs: MapDiffCache,
    shared: Vec<SharedField>,
    pub(super) hubs: Hubs,
    /// The number of units that wait for each key. The order of the entries is never used.
    demand: HashMap<u64, u64>,
}

/// Says with whom a unit may share work.
#[derive(Clone, Copy)]
pub(super) struct Ticket {
    /// The number of the map.
    pub source: u64,
    pub key: u64,
    /// Whether the unit has a provisional path already.
    pub is_refining: bool,
}

/// A search that has not finished within the budget.
pub(super) struct Pending {
    pub request: Request,
    pub world: World,
    ticket: Ticket,
    search: Search,
}

/// A path, with the work of its search.
pub(super) struct Found {
    pub request: Request,
    pub path: FoundPath,
    pub is_provisional: bool,
    pub work: u64,
}

pub(super) enum Progress {
    Found(Box<Found>),
    Searching(Box<Pending>),
    /// A shared field has not reached the unit yet.
    Flooding,
}

/// A number that is the same for units that may be able to share a field.
pub(super) fn key_of(source: u64, agent: &Agent, goals: impl Iterator<Item = Place>) -> u64 {
    let mut hasher = DefaultHasher::new();
    (source, agent.size()).hash(&mut hasher);
    goals.for_each(|goal| goal.hash(&mut hasher));
    hasher.finish()
}

impl Default for Planner {
    fn default() -> Self {
        Self {
            budget: PlanningBudget::new(PlanningBudget::DEFAULT),
            diffs: MapDiffCache::default(),
            shared: Vec::new(),
            hubs: Hubs::default(),
            demand: HashMap::new(),
        }
    }
}

impl Planner {
    /// Says what the waiting units want: for each, its [key](super::Walker::goal_key) and whether it
    /// [must search](super::Walker::must_search). What none of them needs is freed.
    pub fn set_demand(&mut self, units: impl Iterator<Item = (u64, bool)>) {
        let (mut backlog, mut count) = (0, 0);
        self.demand.clear();
        for (key, must_search) in units {
            *self.demand.entry(key).or_default() += 1;
            (backlog, count) = (backlog + u64::from(must_search), count + 1);
        }
        self.budget.spend((count * QUEUED_UNIT).min(self.budget.limit() / 6));
        self.hubs.set_backlog(backlog);
        self.shared.retain(|shared| self.demand.contains_key(&shared.key));
        if self.demand.is_empty() {
            self.diffs = MapDiffCache::default();
        }
    }

    /// Whether a unit with this [urgency](super::Walker::urgency) could plan now.
    pub fn has_room_for(&self, urgency: f32) -> bool {
        if urgency == f32::INFINITY { self.may_refine() } else { self.budget.has_room() }
    }

    /// Whether the search for the cheapest path may begin for a unit that has a provisional one. It
    /// gets half the budget or more, so that the unit rarely has to stop for it.
    pub(super) fn may_refine(&self) -> bool {
        self.hubs.backlog == 0 && self.budget.has_half_left()
    }

    /// Drops the fields that have given a unit a path which an edit had made useless.
    pub(super) fn forget(&mut self, Ticket { source, key, .. }: Ticket, world: &World) {
        self.shared
            .retain(|shared| shared.key != key || shared.routes.field.world().is_copy_of(world));
        self.hubs.forget(source, world);
    }

    pub(super) fn has_room_for_field(&self, world: &World) -> bool {
        let fields =
            || self.shared.iter().map(|shared| &shared.routes.field).chain(self.hubs.fields());
        let cells: u64 = fields().map(|field| area(field.world())).sum();
        fields().count() < MAX_SHARED_FIELDS
            && (cells == 0 || cells + area(world) <= MAX_SHARED_CELLS)
    }

    /// Finds a path, from a shared field if there is one. That field may be for an older snapshot.
    pub(super) fn find(
        &mut self,
        request: Request,
        world: &World,
        ticket: Ticket,
    ) -> Result<Progress> {
        let (Ticket { source, key, is_refining }, work) = (ticket, 0);
        let (agent, start) = (&request.ground.agent, request.start);
        let is_wanted = |shared: &&mut SharedField| {
            shared.key == key && shared.goals[..] == request.goals[..] && shared.agent == *agent
        };
        self.shared.retain(|shared| {
            shared.key != key || has_same_cells(shared.routes.field.world(), world)
        });
        for SharedField { routes, missed_goal, .. } in self.shared.iter_mut().filter(is_wanted) {
            let field = &mut routes.field;
            while self.budget.is_limited() && !field.is_done() && field.cost(start)?.is_infinite() {
                if !self.budget.has_room() {
                    return Ok(Progress::Flooding);
                }
                self.budget.flood_a_little(field);
            }
            // A one-way step can lead to the end of a partial path from a cell that has a full one.
            let has_full_path = |goal| field.world().is_reachable(start, goal, agent) != Ok(false);
            let cost = field.cost(start)?;
            if cost.is_finite() && !missed_goal.is_some_and(has_full_path) {
                let (world, reaches_target) = (field.world().clone(), missed_goal.is_none());
                let (steps, goal) = self.budget.read_route(routes, start)?.unzip();
                let path = FoundPath { steps, cost, goal, reaches_target, world };
                let found = Found { request, path, is_provisional: false, work };
                return Ok(Progress::Found(found.into()));
            }
        }
        let is_popular = self.demand.get(&key).is_some_and(|&count| count >= POPULAR);
        if self.budget.is_limited() && !is_refining && !is_popular {
            if !self.hubs.prepare(&mut self.budget) {
                return Ok(Progress::Flooding);
            } else if let Some(path) = self.hubs.find(&request, source, &mut self.budget)? {
                let found = Found { request, path, is_provisional: true, work };
                return Ok(Progress::Found(found.into()));
            }
        }
        let mut agent = agent.clone();
        if self.budget.is_limited() && !agent.is_capped() {
            // A search with no limit takes fewer steps if another thread happens to have found the
            // connected components, and the budget must not depend on that.
            agent.set_max_cost(1e300)?;
        }
        let search = Search::whole_in_world(world.clone(), start, &request.goals, &agent);
        self.resume(Pending { request, world: world.clone(), ticket, search })
    }

    pub(super) fn resume(&mut self, mut pending: Pending) -> Result<Progress> {
        if !self.budget.run_search(&mut pending.search) {
            return Ok(Progress::Searching(pending.into()));
        }
        let Pending { request, world, ticket: Ticket { source, key, is_refining }, search } =
            pending;
        let price = PlanningBudget::price_of(&search);
        let (path, work) = search.finish_with_work(&request.ground.agent);
        let others = self.demand.get(&key).map_or(0, |count| count.saturating_sub(1));
        let (is_limited, goal) = (self.budget.is_limited(), path.goal_place());
        if is_limited
            && others.saturating_mul(price)
                > PlanningBudget::price_of_flood(&world, &request.ground.agent)
        {
            self.share(&request, &world, key, &path)?;
        } else if is_limited
            && !is_refining
            && let (PathStatus::Found, Some(goal)) = (path.status(), goal)
        {
            let prices = [price, PLAN + 2 * PATH_CELL * path.places().len() as u64];
            self.consider_hub((&world, &request.ground.agent, source), goal, prices)?;
        }
        self.demand.entry(key).and_modify(|count| *count = others);
        let (steps, reaches_target) = (request.steps(&path), path.status() == PathStatus::Found);
        let path = FoundPath { steps, cost: path.cost(), goal, reaches_target, world };
        let found = Found { request, path, is_provisional: false, work };
        Ok(Progress::Found(found.into()))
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
                && missed_goal.is_none_or(|_| shared.routes.field.cost(seeds[0]) == Ok(0.0))
        };
        if ground.agent.is_capped()
            || !self.has_room_for_field(world)
            || self.shared.iter().any(is_same)
        {
            return Ok(());
        }
        let on_map = seeds.into_iter().filter(|&seed| world.locate(seed).is_ok());
        let seeds: Vec<_> = on_map.map(|seed| (seed, 0.0)).collect();
        let field = Field::new(world, FloodKind::Toward, &seeds, f64::INFINITY, &ground.agent)?;
        let (agent, goals) = (ground.agent.clone(), goals.to_vec());
        self.shared.push(SharedField {
            key,
            agent,
            goals,
            missed_goal,
            routes: RouteTree::new(field),
        });
        Ok(())
    }
}
