//! A path stored as a list of moves, which is needed for links, floors, wrapping and other rules.

use super::runs::{RunBuilder, RunCosts};
use super::{Path, PathStatus};
use crate::Result;
use crate::geometry::{DiagonalCost, Direction, Layout, LocalCell, LocalPlace, Place};
use crate::graph::{AgentGraph, Move};

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct MoveList {
    pub places: Vec<Place>,
    /// The move from each place to the next.
    pub moves: Vec<Move>,
    /// The indices of the ends, the turns, and both sides of each link and seam.
    pub turns: Vec<usize>,
    /// The index of each place from which the path steps across the seam of a wrapping map.
    pub seams: Vec<usize>,
    /// The layout of each floor.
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

    /// Takes a move and returns whether it was allowed. Only the first move may leave a stop cell.
    #[inline]
    pub fn take(&mut self, graph: &AgentGraph, by: Move) -> Result<bool> {
        let must_stop = self.last.is_some() && graph.cell_cost(self.at)?.is_stop;
        let Some((to, cost)) = graph.take(self.at, by)?.filter(|_| !must_stop) else {
            return Ok(false);
        };
        self.cost +=
            cost + self.last.replace(by).map_or(0.0, |last| graph.turn_cost(to.floor, last, by));
        self.at = to;
        Ok(true)
    }
}

/// One floor in coordinates that continue past its seams, so that every run is a straight line.
#[derive(Clone, Copy)]
struct Unrolled<'a> {
    graph: &'a AgentGraph,
    floor: usize,
    start: LocalPlace,
    skips_regular: bool,
}

impl Unrolled<'_> {
    fn cost(self, from: LocalCell, to: LocalCell) -> Option<f64> {
        let (lattice, direction) = (self.graph.lattice(self.floor), Direction::of(to - from));
        let first = LocalPlace { cell: lattice.on_map(lattice.cell_of(from))?, floor: self.floor };
        let cost = self.graph.run_cost(
            first,
            direction,
            (to - from).longest(),
            self.start,
            self.skips_regular,
        )?;
        Some(cost / lattice.reported_cost(1.0, direction))
    }
}

impl RunCosts for Unrolled<'_> {
    fn diagonal(self) -> Option<DiagonalCost> {
        let lattice = self.graph.lattice(self.floor);
        (!lattice.is_hex()).then_some(lattice.diagonal)
    }

    fn weigh(self, from: LocalCell, to: LocalCell) -> f64 {
        self.cost(from, to).unwrap_or_default()
    }

    /// With a turn cost, the search has already chosen the best turns, so no run is moved.
    fn walk(self, from: LocalCell, to: LocalCell) -> Option<f64> {
        (self.graph.rules.turn_cost == 0.0 && self.graph.costs(self.floor).least_weight > 0.0)
            .then(|| self.cost(from, to))?
    }
}

/// Follows a path back from its end to its start, and then lists its moves forwards.
pub(crate) struct MoveListBuilder {
    /// The stretch since the last link.
    stretch: RunBuilder,
    floor: usize,
    /// The moves found so far, each with a repeat count, in reverse order.
    runs: Vec<(Move, i32)>,
    /// See [`AgentGraph::run_cost`].
    skips_regular: bool,
    counter: CostCounter,
    move_list: MoveList,
}

impl MoveListBuilder {
    pub fn new(graph: &AgentGraph, end: LocalPlace, skips_regular: bool) -> Self {
        let stretch = RunBuilder::new(graph.lattice(end.floor).point(end.cell));
        Self {
            stretch,
            floor: end.floor,
            runs: Vec::new(),
            skips_regular,
            counter: CostCounter::new(end),
            move_list: MoveList::default(),
        }
    }

    /// Builds a path from its moves, which are given in reverse order.
    pub fn lay(
        graph: &AgentGraph,
        start: LocalPlace,
        moves: impl Iterator<Item = Move>,
        goal: Place,
    ) -> Result<Path> {
        let mut builder = Self::new(graph, start, false);
        builder.go_back(graph, start, None);
        for by in moves {
            match builder.runs.last_mut() {
                Some((last @ Move::Step(_), count)) if *last == by => *count += 1,
                _ => builder.runs.push((by, 1)),
            }
        }
        while builder.add_next_moves(graph)? {}
        builder.finish(graph).completed(graph, start, PathStatus::Found, goal)
    }

    /// The direction of the earliest step so far. Before there is one, the direction is up.
    pub fn heading(&self) -> Direction {
        Direction::of(self.stretch.heading() * -1)
    }

    /// Goes back along a straight run, by this offset.
    pub fn go_back_by(&mut self, graph: &AgentGraph, start: LocalPlace, offset: LocalCell) {
        let runs = Unrolled { graph, floor: self.floor, start, skips_regular: self.skips_regular };
        self.stretch.push(runs, self.stretch.at() + offset);
    }

    /// Goes back by one move. `parent` is the previous place with the move from it, or `None` at
    /// the start.
    pub fn go_back(
        &mut self,
        graph: &AgentGraph,
        start: LocalPlace,
        parent: Option<(LocalPlace, Move)>,
    ) {
        let runs = Unrolled { graph, floor: self.floor, start, skips_regular: self.skips_regular };
        if let Some((_, Move::Step(direction))) = parent {
            return self.go_back_by(graph, start, direction.opposite().offset());
        }
        self.stretch.straighten(runs);
        self.runs.extend(
            self.stretch.offsets().map(|run| (Move::Step(Direction::of(run)), run.longest())),
        );
        if let Some((place, link)) = parent {
            self.runs.push((link, 1));
            (self.stretch, self.floor) =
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

    /// Adds the next link or run to the list, or a part of a long run. Returns false if no move is left.
    pub fn add_next_moves(&mut self, graph: &AgentGraph) -> Result<bool> {
        const ALLOWED: &str = "a search takes only moves that are allowed";
        let Self { runs, counter, move_list: list, .. } = self;
        let Some((by, left)) = runs.pop() else { return Ok(false) };
        let (count, from) = (left.min(64), counter.at);
        runs.extend((count < left).then_some((by, left - count)));
        list.places.try_reserve(count as usize).and(list.moves.try_reserve(count as usize))?;
        if let Move::Step(direction) = by {
            let (lattice, region) = (graph.lattice(from.floor), graph.map(from.floor).region());
            let start = graph.locate(list.places[0]).expect("the start exists");
            let cost =
                graph.run_cost(from, direction, count, start, self.skips_regular).expect(ALLOWED);
            counter.cost += cost
                + counter
                    .last
                    .replace(by)
                    .map_or(0.0, |last| graph.turn_cost(from.floor, last, by));
            for _ in 0..count {
                let (beside, index) =
                    (lattice.beside(counter.at.cell, direction), list.places.len() - 1);
                counter.at.cell = lattice.on_map(beside).expect(ALLOWED);
                list.places.push(Place {
                    cell: region.cell_at(counter.at.cell),
                    floor: from.floor as i32,
                });
                if beside != counter.at.cell {
                    list.seams.push(index);
                    list.turns.extend([index, index + 1]);
                }
            }
        } else {
            assert!(counter.take(graph, by)?, "{ALLOWED}");
            list.places.push(graph.place(counter.at));
        }
        list.moves.resize(list.places.len() - 1, by);
        list.turns.extend((count == left).then_some(list.moves.len()));
        Ok(true)
    }

    /// The cells and the cost of the path. See [`Path::completed`] for the rest.
    pub fn finish(&mut self, graph: &AgentGraph) -> Path {
        let layouts = graph.world.floors().iter().map(|map| map.layout()).collect();
        let mut list = MoveList { layouts, ..std::mem::take(&mut self.move_list) };
        list.turns.dedup();
        let turns = list.turns.iter().map(|&index| list.places[index].cell).collect();
        Path { cost: self.counter.cost, turns, move_list: Some(list.into()), ..Path::default() }
    }
}
