//! A path under rules, which lists each of its moves.

use super::runs::{RunBuilder, RunCosts};
use super::{Path, PathStatus};
use crate::Result;
use crate::geometry::{Direction, Layout, LocalCell, LocalPlace, Place};
use crate::graph::{AgentGraph, Move};
use crate::movement::step_cost;

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct MoveList {
    pub places: Vec<Place>,
    /// From each place to the next.
    pub moves: Vec<Move>,
    /// The indices of the ends, the turns, and both sides of each link and seam.
    pub turns: Vec<usize>,
    /// The index of each place from which it steps across a seam.
    pub seams: Vec<usize>,
    /// Of each floor.
    pub layouts: Vec<Layout>,
}

/// Adds up what moves cost, for as long as they are allowed.
pub(super) struct CostCounter {
    pub at: LocalPlace,
    pub cost: f64,
    last: Option<Move>,
}

impl CostCounter {
    pub fn new(at: LocalPlace) -> Self {
        Self { at, cost: 0.0, last: None }
    }

    /// Says whether the move is allowed. Only the first may leave a stop cell.
    #[inline]
    pub fn take(&mut self, graph: &AgentGraph, by: Move) -> Result<bool> {
        let is_held = self.last.is_some() && graph.cell_cost(self.at)?.is_stop;
        let Some((to, cost)) = graph.take(self.at, by)?.filter(|_| !is_held) else {
            return Ok(false);
        };
        self.cost +=
            cost + self.last.replace(by).map_or(0.0, |last| graph.turn_cost(to.floor, last, by));
        self.at = to;
        Ok(true)
    }
}

/// One floor in points that run on past its seams, so that any run on it is a straight line.
#[derive(Clone, Copy)]
struct Unrolled<'a> {
    graph: &'a AgentGraph,
    floor: usize,
    start: LocalPlace,
}

impl Unrolled<'_> {
    fn cost(self, from: LocalCell, to: LocalCell) -> Option<f64> {
        let (lattice, direction) = (self.graph.lattice(self.floor), Direction::of(to - from));
        let mut counter = CostCounter::new(LocalPlace {
            cell: lattice.on_map(lattice.cell_of(from))?,
            floor: self.floor,
        });
        let may_leave = counter.at == self.start || !self.graph.cell_cost(counter.at).ok()?.is_stop;
        let mut steps = 0..(to - from).longest();
        // Over ground that costs next to nothing, a run could otherwise come back to a start that is a stop cell.
        let take = |_| {
            counter.take(self.graph, Move::Step(direction)) == Ok(true) && counter.at != self.start
        };
        (may_leave && steps.all(take))
            .then(|| counter.cost / step_cost(1.0, direction.is_diagonal()))
    }
}

impl RunCosts for Unrolled<'_> {
    fn weigh(self, from: LocalCell, to: LocalCell) -> f64 {
        self.cost(from, to).unwrap_or_default()
    }

    /// Where turns cost, the search has already spared all that it should.
    fn walk(self, from: LocalCell, to: LocalCell) -> Option<f64> {
        (self.graph.rules.turn_cost == 0.0 && self.graph.costs(self.floor).least_weight > 0.0)
            .then(|| self.cost(from, to))?
    }
}

/// Goes back from the end of a path to its start, and then lays it out forwards.
pub(crate) struct MoveListBuilder {
    /// The stretch since the last link.
    trace: RunBuilder,
    floor: usize,
    /// The moves that are behind it, each with a count, the last of the path first.
    runs: Vec<(Move, i32)>,
    counter: CostCounter,
    move_list: MoveList,
}

impl MoveListBuilder {
    pub fn new(graph: &AgentGraph, end: LocalPlace) -> Self {
        let trace = RunBuilder::new(graph.lattice(end.floor).point(end.cell));
        Self {
            trace,
            floor: end.floor,
            runs: Vec::new(),
            counter: CostCounter::new(end),
            move_list: MoveList::default(),
        }
    }

    /// The path of these moves, the last first.
    pub fn lay(
        graph: &AgentGraph,
        start: LocalPlace,
        moves: impl Iterator<Item = Move>,
        goal: Place,
    ) -> Result<Path> {
        let mut builder = Self::new(graph, start);
        builder.go_back(graph, start, None);
        for by in moves {
            match builder.runs.last_mut() {
                Some((last @ Move::Step(_), count)) if *last == by => *count += 1,
                _ => builder.runs.push((by, 1)),
            }
        }
        while builder.lay_next(graph)? {}
        builder.finish(graph).completed(graph, start, PathStatus::Found, goal)
    }

    /// Takes the site before and the move from there, or none at the start.
    pub fn go_back(
        &mut self,
        graph: &AgentGraph,
        start: LocalPlace,
        parent: Option<(LocalPlace, Move)>,
    ) {
        let runs = Unrolled { graph, floor: self.floor, start };
        if let Some((_, Move::Step(direction))) = parent {
            return self.trace.push(runs, self.trace.at() - direction.offset());
        }
        self.trace.straighten(runs);
        self.runs.extend(
            self.trace.offsets().map(|run| (Move::Step(Direction::of(run)), run.longest())),
        );
        if let Some((place, link)) = parent {
            self.runs.push((link, 1));
            (self.trace, self.floor) =
                (RunBuilder::new(graph.lattice(place.floor).point(place.cell)), place.floor);
        } else {
            self.counter = CostCounter::new(start);
            self.move_list = MoveList {
                places: vec![graph.place(start)],
                turns: vec![0],
                ..MoveList::default()
            };
        }
    }

    /// Lays one move. False once there is none.
    pub fn lay_next(&mut self, graph: &AgentGraph) -> Result<bool> {
        let Self { runs, counter, move_list, .. } = self;
        let Some((by, left)) = runs.last_mut() else { return Ok(false) };
        let (by, from, index) = (*by, counter.at, move_list.moves.len());
        *left -= 1;
        let is_turn = *left == 0;
        runs.truncate(runs.len() - usize::from(is_turn));
        assert!(counter.take(graph, by)?, "a search takes only moves that are allowed");
        move_list.places.try_reserve(1).and(move_list.moves.try_reserve(1))?;
        move_list.places.push(graph.place(counter.at));
        move_list.moves.push(by);
        let is_seam = matches!(by, Move::Step(direction) if graph.lattice(from.floor).beside(from.cell, direction) != counter.at.cell);
        move_list.seams.extend(is_seam.then_some(index));
        move_list
            .turns
            .extend((is_seam && move_list.turns.last() != Some(&index)).then_some(index));
        move_list.turns.extend((is_seam || is_turn).then_some(index + 1));
        Ok(true)
    }

    /// The cells and the cost of the path. See [`Path::completed`] for the rest.
    pub fn finish(&mut self, graph: &AgentGraph) -> Path {
        let layouts = graph.world.floors().iter().map(|map| map.layout()).collect();
        let list = MoveList { layouts, ..std::mem::take(&mut self.move_list) };
        let turns = list.turns.iter().map(|&index| list.places[index].cell).collect();
        Path { cost: self.counter.cost, turns, move_list: Some(list.into()), ..Path::default() }
    }
}
