//! Costs and directions from a flood.

mod blocks;
mod cells;
mod flood;
mod labels;
mod order;
mod outline;
mod read;
mod repair;
mod runs;
mod seeds;
mod steer;
mod trace;

use std::time::Instant;

use flood::Flood;
use seeds::{Question, Sown};
pub(crate) use steer::Basis;

use crate::base::{check_cost, check_finite_cost};
use crate::geometry::{LocalPlace, Place};
use crate::graph::AgentGraph;
use crate::runtime::Job;
use crate::{Agent, Error, Map, Result, World};

/// What the costs of a field stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FloodKind {
    /// Going from the nearest seed to each cell.
    Outward,
    /// Going from each cell to the nearest seed.
    Toward,
    /// Danger, which falls along the way to wherever is well away from the seeds.
    Away,
}

/// What a flood has found, or is still finding. It sees the world as it was when it began or was
/// last [updated](Self::update). A cell counts as reached once its cost is final.
pub struct Field {
    question: Question,
    /// As it was given, before any agent was lifted off it.
    world: World,
    /// Each seed that counts, with the one that was named for it.
    sown: Vec<Sown>,
    stage: Stage,
    steps: u64,
    /// The first of the cells in order of cost.
    order: Vec<(f64, LocalPlace)>,
    headings: steer::Headings,
}

enum Stage {
    /// The first half of a field that flees: how far the seeds are, and the greatest cost in its
    /// tiles up to some number.
    Scouting(Flood, usize, f64),
    /// The second half, being seeded from the tiles of the first from some number on.
    Turning(Flood, usize, f64, Box<Flood>),
    Flooding(Flood),
    Failed(Error),
}

impl Field {
    /// A field that has done no work yet. Each seed has a starting cost, and no cost over
    /// `max_cost` or the agent's own cap is kept.
    pub fn new(
        world: &World,
        kind: FloodKind,
        seeds: &[(Place, f64)],
        max_cost: f64,
        agent: &Agent,
    ) -> Result<Self> {
        for &(seed, cost) in seeds {
            world.floor(seed.floor)?.region().to_local(seed.cell).and(check_finite_cost(cost))?;
        }
        let max_cost = check_cost(max_cost)?.min(agent.max_cost());
        let question = Question { kind, seeds: seeds.into(), max_cost, agent: agent.clone() };
        let (graph, sown) = question.sow(world)?;
        let stage = question.begin(graph, &sown)?;
        Ok(Self {
            question,
            world: world.clone(),
            sown,
            stage,
            steps: 0,
            order: Vec::new(),
            headings: Default::default(),
        })
    }

    /// What its costs stand for.
    pub fn kind(&self) -> FloodKind {
        self.question.kind
    }

    /// The world as it has seen it.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The agent that it is for.
    pub(crate) fn agent(&self) -> &Agent {
        &self.question.agent
    }

    /// Runs to the end. It fails if memory ran out, now or before, or if it was cancelled.
    pub fn finish(&mut self) -> Result<()> {
        self.advance(u64::MAX);
        if let Stage::Failed(error) = &self.stage { Err(error.clone()) } else { Ok(()) }
    }

    /// Ends it, unless it has ended, and leaves it with no cells until it is updated.
    pub fn cancel(&mut self) {
        if !self.is_done() {
            self.enter(Stage::Failed(Error::Cancelled));
        }
    }

    /// Whether `world` differs from what it has seen in any way that the agent heeds.
    pub fn is_stale_in(&self, world: &World) -> bool {
        let graph = |world| AgentGraph::new(world, &self.question.agent.rules);
        let has_moved = |(new, old): (&Map, &Map)| new.layout() != old.layout();
        !world.is_copy_of(&self.world)
            && (world.floors().iter().zip(self.world.floors()).any(has_moved)
                || graph(world)
                    .changes_since(&graph(&self.world))
                    .is_none_or(|changes| !changes.is_empty()))
    }

    /// Takes in edits. Once it has run to its end again, it is just as a new field would be.
    pub fn update(&mut self, world: &World) -> Result<()> {
        if world.is_copy_of(&self.world) && !matches!(self.stage, Stage::Failed(_)) {
            return Ok(());
        }
        let (graph, sown) = self.question.sow(world)?;
        let old = std::mem::replace(&mut self.stage, Stage::Failed(Error::OutOfMemory));
        let may_mend = self.question.kind != FloodKind::Away && sown == self.sown;
        (self.world, self.sown) = (world.clone(), sown);
        let stage = match old {
            Stage::Flooding(mut flood) if may_mend && flood.is_done() => {
                match flood.repair(graph.clone()) {
                    Ok(true) => Ok(Stage::Flooding(flood)),
                    _ => self.question.begin(graph, &self.sown),
                }
            }
            _ => self.question.begin(graph, &self.sown),
        };
        let outcome = stage.as_ref().map(drop).map_err(Error::clone);
        self.enter(stage.unwrap_or_else(Stage::Failed));
        outcome
    }

    fn enter(&mut self, stage: Stage) {
        (self.stage, self.order, self.headings) = (stage, Vec::new(), Default::default());
    }

    #[inline]
    fn flood(&self) -> Option<&Flood> {
        if let Stage::Flooding(flood) = &self.stage { Some(flood) } else { None }
    }

    /// Takes up to `most` steps, or does one short chore.
    fn work(&mut self, most: u64) {
        let mut left = most;
        let outcome = match &mut self.stage {
            Stage::Scouting(flood, ..) | Stage::Flooding(flood) if !flood.is_done() => {
                flood.work(&mut left)
            }
            _ => {
                let stage = std::mem::replace(&mut self.stage, Stage::Failed(Error::OutOfMemory));
                seeds::turn(stage).map(|stage| self.stage = stage)
            }
        };
        self.steps += most - left;
        outcome.unwrap_or_else(|error| self.enter(Stage::Failed(error)));
    }

    fn step_size(&self) -> u64 {
        if let Stage::Scouting(flood, ..) | Stage::Flooding(flood) = &self.stage {
            flood.step_size()
        } else {
            1
        }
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
            Stage::Scouting(flood, ..) | Stage::Turning(flood, ..) | Stage::Flooding(flood)
                if !self.is_done() =>
            {
                flood.labels.bytes()
            }
            _ => 0,
        }
    }
}
