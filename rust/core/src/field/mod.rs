//! Cost fields, also known as Dijkstra maps and flow fields. A flood from a set of seeds gives each
//! cell a cost, called its label, from which directions and paths are read.

mod any_angle;
mod avoid;
mod blocks;
mod cell_cache;
mod cells;
mod digital_line;
mod flood;
mod irregular;
mod labels;
mod lattice_runs;
mod order;
mod outline;
mod read;
mod repair;
mod route_tree;
mod runs;
mod seeds;
mod steer;
mod sum;
mod trace;
mod walker;

use std::sync::atomic::{AtomicU16, AtomicU32};
use std::time::Instant;

use cell_cache::CellCache;
pub(crate) use digital_line::DigitalLine;
use flood::Flood;
pub(crate) use route_tree::RouteTree;
use seeds::{Seed, Settings};
pub(crate) use steer::Basis;

use crate::base::check_cost;
use crate::geometry::{LocalPlace, Place};
use crate::graph::AgentGraph;
use crate::runtime::Job;
use crate::{Agent, Error, Map, Result, World};

/// The meaning of a field's costs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FloodKind {
    /// The cost of moving from the nearest seed to each cell.
    Outward,
    /// The cost of moving from each cell to the nearest seed.
    Toward,
    /// A measure of danger for fleeing. It decreases along routes that lead far away from the
    /// seeds.
    Away,
}

/// The costs that a flood has found so far. A field sees the world as it was when the field was
/// created or last [updated](Self::update). A cell counts as reached once its cost is final.
///
/// ```
/// use fast_grid::{Agent, Cell, Field, FloodKind, Map, Region, World};
///
/// let world = World::from(Map::new(Region::new(0, 0, 8, 8))?);
/// let seeds = [(Cell::new(0, 0).into(), 0.0)];
/// let mut field = Field::new(&world, FloodKind::Toward, &seeds, 10.0, &Agent::default())?;
/// field.finish()?;
/// assert_eq!(field.cost(Cell::new(3, 0).into())?, 3.0);
/// # Ok::<(), fast_grid::Error>(())
/// ```
pub struct Field {
    settings: Settings,
    /// The world as the caller gave it, before any layers were cleared from under the seeds.
    world: World,
    /// The usable seeds, sorted by place.
    seeds: Vec<Seed>,
    /// Whether the settings have changed since the flood began.
    has_new_settings: bool,
    /// How many times an update has applied new settings.
    revision: u64,
    stage: Stage,
    steps: u64,
    /// The cheapest cells that have been listed so far, in order of cost.
    order: Vec<(f64, LocalPlace)>,
    headings: CellCache<AtomicU16>,
    aims: CellCache<AtomicU32>,
    uniform_tiles: walker::UniformTiles,
}

enum Stage {
    /// The first flood of a flee field, which measures the distance from the seeds. It comes with
    /// the next tile to scan and the highest cost in the tiles before that.
    Measuring(Flood, usize, f64),
    /// The second flood of a flee field is being seeded from the first, one tile at a time.
    Inverting(Flood, usize, f64, Box<Flood>),
    Flooding(Flood),
    Failed(Error),
}

impl Field {
    /// The [bravery](Self::set_bravery) of a new field.
    pub const DEFAULT_BRAVERY: f64 = 0.25;

    /// Creates a field that has done no work yet. Each seed has a starting cost, which may be
    /// negative. Costs above `max_cost` or the agent's cost limit are not kept.
    pub fn new(
        world: &World,
        kind: FloodKind,
        seeds: &[(Place, f64)],
        max_cost: f64,
        agent: &Agent,
    ) -> Result<Self> {
        seeds::check(world, seeds)?;
        let max_cost = check_cost(max_cost)?.min(agent.max_cost());
        let (seeds, bravery) = (seeds.into(), Self::DEFAULT_BRAVERY);
        let settings = Settings { kind, seeds, max_cost, bravery, agent: agent.clone() };
        let (graph, resolved) = settings.resolve_seeds(world)?;
        let stage = settings.begin(graph, &resolved)?;
        Ok(Self::from_parts(settings, world, resolved, stage))
    }

    fn from_parts(settings: Settings, world: &World, seeds: Vec<Seed>, stage: Stage) -> Self {
        Self {
            settings,
            world: world.clone(),
            seeds,
            has_new_settings: false,
            revision: 0,
            stage,
            steps: 0,
            order: Vec::new(),
            headings: CellCache::default(),
            aims: CellCache::default(),
            uniform_tiles: Default::default(),
        }
    }

    /// Replaces the seeds, which must lie in `world`. The costs stay as they are until the next
    /// [`update`](Self::update).
    pub fn set_seeds(&mut self, world: &World, seeds: &[(Place, f64)]) -> Result<()> {
        if self.is_sum() {
            return Err(Error::UnsuitableField(
                "a sum of fields has no seeds; move the seeds of its parts, and combine them again",
            ));
        }
        seeds::check(world, seeds)?;
        self.has_new_settings |= self.settings.seeds != seeds;
        self.settings.seeds = seeds.into();
        Ok(())
    }

    /// Sets how far an agent in a flee field will run toward the seeds to reach a safer place, from
    /// 0.01 to 100. One unit of distance from the seeds is worth `1 + bravery` units of walking. If
    /// the field has done any work, the change needs an [`update`](Self::update).
    pub fn set_bravery(&mut self, bravery: f64) -> Result<()> {
        let (name, least, most) = ("bravery", 0.01, 100.0);
        if !(least..=most).contains(&bravery) {
            return Err(Error::BadNumber { name, value: bravery, least, most });
        }
        let is_in_use = matches!(self.stage, Stage::Inverting(..) | Stage::Flooding(_))
            && self.settings.kind == FloodKind::Away;
        self.has_new_settings |= is_in_use && bravery != self.settings.bravery;
        self.settings.bravery = bravery;
        Ok(())
    }

    /// A number that changes whenever an update applies new seeds or a new bravery.
    #[doc(hidden)]
    pub fn seed_revision(&self) -> u64 {
        self.revision
    }

    /// Says that a new field may be dropped before it is finished, so it should prepare little.
    pub(crate) fn ending_early(mut self, may_end_early: bool) -> Self {
        if let Stage::Flooding(flood) = &mut self.stage {
            flood.may_end_early = may_end_early;
        }
        self
    }

    /// The meaning of the field's costs.
    pub fn kind(&self) -> FloodKind {
        self.settings.kind
    }

    /// The snapshot of the world that the field uses.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The agent that the field was made for.
    #[doc(hidden)]
    pub fn agent(&self) -> &Agent {
        &self.settings.agent
    }

    /// Runs the flood to its end. It fails if memory has run out or if the field was cancelled.
    pub fn finish(&mut self) -> Result<()> {
        self.advance(u64::MAX);
        if let Stage::Failed(error) = &self.stage { Err(error.clone()) } else { Ok(()) }
    }

    /// Cancels an unfinished flood. The field then has no cells until it is updated.
    pub fn cancel(&mut self) {
        if !self.is_done() {
            self.enter(Stage::Failed(Error::Cancelled));
        }
    }

    /// Whether the field has new seeds, or `world` differs from the field's snapshot in a way that
    /// affects the agent.
    pub fn is_stale_in(&self, world: &World) -> bool {
        let graph = |world| AgentGraph::new(world, &self.settings.agent.rules);
        let has_moved = |(new, old): (&Map, &Map)| new.layout() != old.layout();
        self.has_new_settings
            || !world.is_copy_of(&self.world)
                && (world.floors().iter().zip(self.world.floors()).any(has_moved)
                    || graph(world)
                        .changes_since(&graph(&self.world))
                        .is_none_or(|changes| !changes.is_empty()))
    }

    /// Applies the edits in `world`, and any new seeds. Once the field has finished again, it is
    /// equal to a new field. A [sum](Self::weighted) keeps its costs, and only takes the new moves.
    pub fn update(&mut self, world: &World) -> Result<()> {
        let has_failed = matches!(self.stage, Stage::Failed(_));
        if world.is_copy_of(&self.world) && !has_failed && !self.has_new_settings {
            return Ok(());
        } else if self.is_sum() {
            return self.update_sum(world);
        }
        let (graph, resolved) = self.settings.resolve_seeds(world)?;
        let old = std::mem::replace(&mut self.stage, Stage::Failed(Error::OutOfMemory));
        let moved = self.settings.seeds_to_repair(&self.seeds, &resolved);
        (self.world, self.seeds) = (world.clone(), resolved);
        self.revision += u64::from(std::mem::take(&mut self.has_new_settings));
        let stage = match (old, moved) {
            (Stage::Flooding(mut flood), Some(moved)) if flood.is_done() => {
                match flood.repair(graph.clone(), &moved) {
                    Ok(true) => Ok(Stage::Flooding(flood)),
                    _ => self.settings.begin(graph, &self.seeds),
                }
            }
            _ => self.settings.begin(graph, &self.seeds),
        };
        let outcome = stage.as_ref().map(drop).map_err(Error::clone);
        self.enter(stage.unwrap_or_else(Stage::Failed));
        outcome
    }

    fn enter(&mut self, stage: Stage) {
        self.stage = stage;
        self.clear_caches();
    }

    fn clear_caches(&mut self) {
        (self.order, self.headings, self.aims, self.uniform_tiles) = Default::default();
    }

    #[inline]
    fn flood(&self) -> Option<&Flood> {
        if let Stage::Flooding(flood) = &self.stage { Some(flood) } else { None }
    }

    /// Takes up to `max_steps` steps, or does one short piece of bookkeeping.
    fn work(&mut self, max_steps: u64) {
        let mut left = max_steps;
        let outcome = match &mut self.stage {
            Stage::Measuring(flood, ..) | Stage::Flooding(flood) if !flood.is_done() => {
                flood.work(&mut left)
            }
            _ => {
                let stage = std::mem::replace(&mut self.stage, Stage::Failed(Error::OutOfMemory));
                self.settings.advance_flee(stage).map(|stage| self.stage = stage)
            }
        };
        self.steps += max_steps - left;
        outcome.unwrap_or_else(|error| self.enter(Stage::Failed(error)));
    }

    pub(crate) fn step_size(&self) -> u64 {
        match &self.stage {
            Stage::Measuring(flood, ..) | Stage::Flooding(flood) => flood.step_size(),
            _ => 1,
        }
    }
}

impl std::fmt::Debug for Field {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Field").field("kind", &self.kind()).finish_non_exhaustive()
    }
}

impl crate::runtime::Sealed for Field {}

impl Job for Field {
    fn advance(&mut self, steps: u64) -> bool {
        let end = self.steps.saturating_add(steps);
        while self.steps < end && !self.is_done() {
            self.work(end - self.steps);
        }
        self.is_done()
    }

    fn advance_until(&mut self, deadline: Instant) -> bool {
        while !self.is_done() {
            self.work(16u64.div_ceil(self.step_size()));
            if Instant::now() >= deadline {
                break;
            }
        }
        self.is_done()
    }

    fn is_done(&self) -> bool {
        match &self.stage {
            Stage::Flooding(flood) => flood.is_done(),
            stage => matches!(stage, Stage::Failed(_)),
        }
    }

    fn steps(&self) -> u64 {
        self.steps
    }

    fn release(&mut self) {
        self.cancel();
    }

    fn bytes_used(&self) -> usize {
        match &self.stage {
            Stage::Measuring(flood, ..) | Stage::Inverting(flood, ..) | Stage::Flooding(flood)
                if !self.is_done() =>
            {
                flood.labels.bytes()
            }
            _ => 0,
        }
    }
}
