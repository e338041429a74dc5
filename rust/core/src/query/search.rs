//! One query from its ends to its path, in pieces short enough for a frame's budget.

use std::sync::Arc;
use std::time::Instant;

use smallvec::SmallVec;

use super::inspect::Inspect;
use super::plain::PlainSearch;
use super::ruled::{Ends, RuledSearch};
use crate::geometry::{Cell, Layout, Place};
use crate::path::{Path, PathStatus};
use crate::rules::{Need, Sheet, Ways};
use crate::{Agent, Map, Result, World};

/// Single cells' worth of work between two looks at the clock: a few microseconds at most.
const WORK_PER_LOOK: u64 = 4;

/// How far a search is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum SearchStatus {
    /// It has done no work yet.
    Ready,
    /// It is under way.
    Searching,
    /// It has found a path to a goal.
    Found,
    /// It has ended without one. Its path says why, and may be a partial one.
    Impossible,
    /// It was cancelled.
    #[default]
    Cancelled,
}

/// What a [`Search`] drives.
pub(super) trait Machine: Inspect {
    /// One piece: up to `most` steps of the search, added to `steps`, or `chores` units of the work
    /// around it. It is not called again once it has given the answer.
    fn work(&mut self, steps: &mut u64, most: u64, chores: usize) -> Result<Option<Path>>;

    /// Whether the next piece is one that takes steps.
    fn is_at_rest(&self) -> bool;

    /// About how many single cells' worth of time one step takes.
    fn step_size(&self) -> u64;

    fn bytes_used(&self) -> usize;
}

/// A search that can be paused. It sees the map as it was when it began.
pub struct Search {
    pub(super) from: Place,
    stage: Stage,
    steps: u64,
    has_begun: bool,
    answer: Option<Path>,
}

#[expect(clippy::large_enum_variant, reason = "the commonest search must not allocate")]
enum Stage {
    Plain(PlainSearch),
    Viewing(Box<Viewing>),
    Ruled(Box<RuledSearch>),
    Gone,
}

/// A question that waits for the agent's prices to be written out as a plain map.
struct Viewing {
    sheet: Arc<Sheet>,
    layout: Layout,
    goals: Vec<Place>,
    agent: Agent,
    is_whole: bool,
}

impl Search {
    /// A search for the cheapest path to any of `goals`. Bad ends are rejected at once.
    pub fn new(map: &Map, from: Cell, goals: &[Cell], agent: &Agent) -> Self {
        Self::on_map(map, from, goals, agent, false)
    }

    /// A search that gives just what [`Map::find_nearest`] does. One of its steps may be long.
    pub fn whole(map: &Map, from: Cell, goals: &[Cell], agent: &Agent) -> Self {
        Self::on_map(map, from, goals, agent, true)
    }

    /// As [`new`](Self::new), across floors.
    pub fn in_world(world: World, from: Place, goals: &[Place], agent: &Agent) -> Self {
        Self::begin(world, from, goals, agent, false)
    }

    /// As [`whole`](Self::whole), across floors.
    pub fn whole_in_world(world: World, from: Place, goals: &[Place], agent: &Agent) -> Self {
        Self::begin(world, from, goals, agent, true)
    }

    /// A whole search that heeds only solids and weights.
    pub(crate) fn without_rules(map: &Map, from: Cell, to: Cell, agent: &Agent) -> Self {
        let search =
            PlainSearch::new(map, map.layout(), from.into(), &[to.into()], agent.clone(), true);
        Self::of(from.into(), search.map(Stage::Plain))
    }

    fn on_map(map: &Map, from: Cell, goals: &[Cell], agent: &Agent, is_whole: bool) -> Self {
        let goals: SmallVec<[Place; 2]> = goals.iter().map(|&goal| goal.into()).collect();
        Self::begin(map.clone().into(), from.into(), &goals, agent, is_whole)
    }

    fn begin(
        mut world: World,
        from: Place,
        goals: &[Place],
        agent: &Agent,
        is_whole: bool,
    ) -> Self {
        let stage = agent
            .setting_out(&mut world, from)
            .map_err(|_| PathStatus::OutOfMemory)
            .and_then(|agent| {
                let need = Need::of(&world, &agent.mover);
                if need == Need::Nothing {
                    let map = &world.floors()[0];
                    return PlainSearch::new(map, map.layout(), from, goals, agent, is_whole)
                        .map(Stage::Plain);
                }
                let ways = Ways::new(&world, &agent.mover);
                let ends = || {
                    Ends::new(&ways, from, goals, &agent).unwrap_or(Err(PathStatus::OutOfMemory))
                };
                if need == Need::Ways {
                    let ends = ends()?;
                    return Ok(Stage::Ruled(Box::new(RuledSearch::new(ways, ends, agent))));
                } else if !is_whole {
                    ends()?;
                }
                let (sheet, layout) = (ways.floors[0].sheet.clone(), world.floors()[0].layout());
                Ok(Stage::Viewing(Box::new(Viewing {
                    sheet,
                    layout,
                    goals: goals.into(),
                    agent,
                    is_whole,
                })))
            });
        Self::of(from, stage)
    }

    #[inline]
    fn of(from: Place, stage: std::result::Result<Stage, PathStatus>) -> Self {
        let answer = stage.as_ref().err().map(|&problem| Path::none(problem));
        Self { from, stage: stage.unwrap_or(Stage::Gone), steps: 0, has_begun: false, answer }
    }

    /// How far it is.
    pub fn status(&self) -> SearchStatus {
        match self.path().map(Path::status) {
            None if self.has_begun => SearchStatus::Searching,
            None => SearchStatus::Ready,
            Some(PathStatus::Found) => SearchStatus::Found,
            Some(PathStatus::Cancelled) => SearchStatus::Cancelled,
            Some(_) => SearchStatus::Impossible,
        }
    }

    /// The answer, once there is one.
    pub fn path(&self) -> Option<&Path> {
        self.answer.as_ref()
    }

    /// The number of entries that it has taken from its queue and gone on from.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// Takes up to this many steps, and says whether it is done. Where it stands afterwards
    /// depends on the map, the question and the calls made, and on nothing else.
    pub fn advance(&mut self, steps: u64) -> bool {
        let end = self.steps.saturating_add(steps);
        while self.answer.is_none()
            && (self.steps < end || !self.machine().is_none_or(Machine::is_at_rest))
        {
            self.work(end - self.steps, 1024);
        }
        self.answer.is_some()
    }

    /// Works until `deadline`, and for a few microseconds at least. Says whether it is done.
    pub fn advance_until(&mut self, deadline: Instant) -> bool {
        while self.answer.is_none() {
            self.work(WORK_PER_LOOK.div_ceil(self.step_size()), WORK_PER_LOOK as usize);
            if Instant::now() >= deadline {
                break;
            }
        }
        self.answer.is_some()
    }

    /// Runs to the end.
    pub fn into_path(mut self) -> Path {
        self.advance(u64::MAX);
        self.answer.unwrap_or_default()
    }

    /// Ends it, unless it has ended, and gives up its memory. It keeps only its path.
    pub fn cancel(&mut self) {
        self.answer.get_or_insert_with(|| Path::none(PathStatus::Cancelled));
        self.stage = Stage::Gone;
    }

    #[inline]
    pub(super) fn machine(&self) -> Option<&dyn Machine> {
        match &self.stage {
            Stage::Plain(search) => Some(search),
            Stage::Ruled(search) => Some(&**search),
            Stage::Viewing(_) | Stage::Gone => None,
        }
    }

    fn step_size(&self) -> u64 {
        self.machine().map_or(1, Machine::step_size)
    }

    /// Its steps so far, in single cells' worth of time.
    pub(crate) fn work_done(&self) -> u64 {
        self.steps * self.step_size()
    }

    pub(crate) fn bytes_used(&self) -> usize {
        self.machine().map_or(0, Machine::bytes_used)
    }

    fn work(&mut self, most: u64, chores: usize) {
        self.has_begun = true;
        let outcome = match &mut self.stage {
            Stage::Plain(search) => search.work(&mut self.steps, most, chores),
            Stage::Ruled(search) => search.work(&mut self.steps, most, chores),
            _ => self.view(chores),
        };
        self.answer = outcome.unwrap_or_else(|_| {
            self.stage = Stage::Gone;
            Some(Path::none(PathStatus::OutOfMemory))
        });
    }

    fn view(&mut self, chores: usize) -> Result<Option<Path>> {
        let Stage::Viewing(viewing) = &self.stage else {
            return Ok(Some(Path::none(PathStatus::Cancelled)));
        };
        let Viewing { sheet, layout, goals, agent, is_whole } = &**viewing;
        let Some(map) = sheet.advance_view(chores)? else { return Ok(None) };
        let search = PlainSearch::new(map, *layout, self.from, goals, agent.clone(), *is_whole);
        Ok(search.map(|search| self.stage = Stage::Plain(search)).err().map(Path::none))
    }
}
