//! Jump point search under rules, across floors. It suits maps on which few cells have a rule.
//!
//! JPS may skip a step out of a cell because a route that avoids the cell is at least as good. That
//! argument looks only at the cell's eight neighbours, so it holds wherever those are plain. A jump
//! therefore stops at each irregular cell, and the search takes every step out of that cell as A*
//! would. This is the idea of JPSW (Carlson et al., AAAI 2023). Jumps also stop at goals and at the
//! entrances of links. A rule then costs time only where a jump runs into it.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use smallvec::SmallVec;

use super::jumps::{JumpPoint, JumpPoints, Jumps, Landing, NO_STEP};
use super::{Frontier, GraphHeuristic, Kernel, Problem, Reached, Scope, Trace, baked_first};
use crate::bake::{BakedData, LowerBounds};
use crate::costs::{MarkedLines, TileMask};
use crate::geometry::{Direction, Directions, LocalCell, LocalPlace};
use crate::graph::Move;
use crate::grid::{TILE_CELLS, tile_window};
use crate::path::MoveListBuilder;
use crate::scratch::{BestFirst, Lease, PlaceTable, Queue, Scratch};
use crate::{DiagonalMode, Path, Result};

#[derive(Default)]
pub(crate) struct RuleJumpSearch {
    frontier: Frontier,
    /// These two are taken out while the search runs, so that jumps can borrow them.
    heuristic: GraphHeuristic,
    lines: Vec<Option<MarkedLines>>,
    places: PlaceTable,
    points: JumpPoints,
    /// For each tile of `places`, the index of its mask in `masks`.
    mask_indices: Vec<u32>,
    /// The cells at which jumps must stop. The first mask is empty, and most tiles share it.
    masks: Vec<TileMask>,
    /// The link by which a node was last reached.
    links: HashMap<u32, Move>,
    /// The path, if the search was not needed. See `baked_first.rs`.
    answer: Option<Path>,
}

impl Scratch for RuleJumpSearch {
    fn bytes(&self) -> usize {
        self.frontier.queue.bytes()
            + self.places.bytes()
            + self.points.bytes()
            + size_of_val(&self.masks[..])
    }

    fn release(&mut self) {
        self.heuristic.release();
        self.lines.clear();
    }
}

impl BestFirst for RuleJumpSearch {
    #[inline(always)]
    fn queue(&mut self) -> &mut Queue {
        &mut self.frontier.queue
    }
}

impl RuleJumpSearch {
    pub(super) fn start(problem: &Problem) -> Result<Lease<Self>> {
        let (mut search, start) = (Lease::<Self>::take(), problem.start);
        search.places.reset(problem.graph.sizes())?;
        search.points.clear();
        search.mask_indices.clear();
        search.masks.resize(1, TileMask::default());
        search.links.clear();
        search.answer = None;
        let (graph, may_use) = (&problem.graph, problem.suits_subgoals());
        let aim = |search: &mut Self| {
            problem
                .aim(&mut search.heuristic, |data| may_use || matches!(data, BakedData::Cells(..)))
        };
        let is_simple = may_use
            && problem.scope == Scope::Whole
            && problem.goals.len() == 1
            && graph.floors().len() == 1;
        let bounds = is_simple.then(|| graph.lower_bounds(0)).flatten();
        // Where nothing can beat the baked path, a heuristic is needed only if that path is blocked.
        let is_only_costlier = bounds.as_ref().is_some_and(|LowerBounds { shortcuts, .. }| {
            !graph.has_links && shortcuts.pairs.is_empty() && shortcuts.cheaper.is_empty()
        });
        if !is_only_costlier {
            aim(&mut search);
        }
        if let Some(bounds) = &bounds {
            // The margin keeps the tolerance of a cost limit from admitting a path that a link beats.
            let by_link = || search.heuristic.by_any_link(start) * (1.0 - 1e-6);
            let limit = if is_only_costlier { f64::INFINITY } else { by_link() };
            if let Some(path) =
                baked_first::solve(problem, bounds, limit.min(problem.agent.max_cost()))?
            {
                search.frontier.reset(problem, 0.0, 0.5);
                (search.frontier.found, search.answer) =
                    (Some((path.cost(), problem.goals[0])), Some(path));
                return Ok(search);
            } else if is_only_costlier {
                aim(&mut search);
            }
        }
        let first = search.heuristic.at_point(start.floor, start.cell, None).min(f64::MAX);
        let number = search.number(problem, start)?;
        search.frontier.reset(problem, first, 0.5);
        search.points.improve(number, JumpPoint::new(start, 0.0, 0, NO_STEP))?;
        search.frontier.queue.push(first, 0);
        Ok(search)
    }

    #[inline(always)]
    fn number(&mut self, problem: &Problem, place: LocalPlace) -> Result<usize> {
        match self.places.find(place) {
            Some(number) => Ok(number),
            None => self.add_tile(problem, place),
        }
    }

    #[inline(never)]
    fn add_tile(
        &mut self,
        Problem { graph, goals, .. }: &Problem,
        place: LocalPlace,
    ) -> Result<usize> {
        self.points.tags.reach(self.mask_indices.len() * TILE_CELLS)?;
        let (window, index) =
            (tile_window(place.cell, graph.lattice(place.floor).size), self.masks.len());
        self.masks.extend(graph.irregular(place).cloned());
        let mut mark = |cell| {
            self.masks.resize(index + 1, TileMask::default());
            self.masks[index].set(cell);
        };
        let row = |y| goals.partition_point(|goal| goal.order() < (place.floor, y, 0));
        let in_rows = goals[row(window.rows.start)..row(window.rows.end)].iter();
        in_rows.map(|goal| goal.cell).filter(|&cell| window.contains(cell)).for_each(&mut mark);
        if graph.has_links {
            graph.links_from(place.floor, window).for_each(|link| mark(link.from.cell));
        }
        self.mask_indices.push(if self.masks.len() > index { index as u32 } else { 0 });
        Ok(self.places.add(place))
    }

    /// Sums up where jumps must stop on a floor. That would take longer than a short trip does.
    fn marked_lines(problem: &Problem, floor: usize) -> MarkedLines {
        let Problem { graph, goals, .. } = problem;
        if problem.scope != Scope::Whole || !problem.is_whole || !problem.is_far() {
            return MarkedLines::default();
        }
        let mut lines = graph.irregular_lines(floor).clone();
        goals.iter().filter(|goal| goal.floor == floor).for_each(|goal| lines.set(goal.cell));
        graph
            .links_from(floor, graph.lattice(floor).size.window())
            .for_each(|link| lines.set(link.from.cell));
        lines
    }

    #[inline(always)]
    fn mask(&mut self, problem: &Problem, place: LocalPlace) -> Result<&TileMask> {
        let tile = self.number(problem, place)? / TILE_CELLS;
        Ok(&self.masks[self.mask_indices[tile] as usize])
    }

    fn point(&self, place: LocalPlace) -> Option<JumpPoint> {
        self.points.get(self.places.find(place)?)
    }
}

/// The expansion of one node.
struct Expansion<'a> {
    search: &'a mut RuleJumpSearch,
    problem: &'a Problem,
    heuristic: &'a GraphHeuristic,
    lines: &'a MarkedLines,
    parent: u32,
    floor: usize,
}

impl Expansion<'_> {
    /// Returns the node's id if this is the cheapest way to it so far. Landmarks are asked about a
    /// cell only if `is_stop`, because a cell in the open would need its distances worked out.
    #[inline(never)]
    fn relax(
        &mut self,
        place: LocalPlace,
        g: f64,
        arrival: u8,
        is_stop: bool,
    ) -> Result<Option<u32>> {
        let number = self.search.number(self.problem, place)?;
        let id =
            self.search.points.improve(number, JumpPoint::new(place, g, self.parent, arrival))?;
        if let Some(id) = id {
            let row = if is_stop { self.heuristic.row(place, true) } else { None };
            let key = g + self.heuristic.at_point(place.floor, place.cell, row);
            // An infinite heuristic shows that no goal lies this way.
            if key < f64::INFINITY {
                self.search.frontier.queue.push(key, id);
            }
        }
        Ok(id)
    }

    /// Takes the links out of a marked cell, and its steps if it is irregular. Returns the directions
    /// in which jumps are still to be made, or `None` for a stop cell.
    #[inline(never)]
    fn leave_marked(
        &mut self,
        point: JumpPoint,
        mut onward: Directions,
    ) -> Result<Option<Directions>> {
        let (graph, place) = (&self.problem.graph, point.place());
        let is_irregular =
            |place: LocalPlace| graph.irregular(place).is_some_and(|mask| mask.has(place.cell));
        let mut moves = SmallVec::<[_; 8]>::new();
        if is_irregular(place) {
            if graph.cell_cost(place)?.is_stop && place != self.problem.start {
                return Ok(None);
            }
            onward = Directions(0);
            graph.each_move(place, false, |next| {
                match next.by {
                    Move::Step(step) if !is_irregular(next.place) => onward.0 |= 1 << step.index(),
                    by => moves.push((next.place, by, next.cost)),
                }
                Ok(())
            })?;
        } else if graph.has_links {
            for link in graph.links_from(place.floor, place.cell.window()) {
                moves.extend(graph.is_open(link.to)?.then_some((link.to, link.by, link.cost)));
            }
        }
        for (next, by, cost) in moves {
            let arrival = if let Move::Step(step) = by { step.index() as u8 } else { NO_STEP };
            if let (Some(id), NO_STEP) = (self.relax(next, point.g + cost, arrival, true)?, arrival)
            {
                self.search.links.insert(id, by);
            }
        }
        Ok(Some(onward))
    }

    /// The first of these distances along a line at which a cell is marked.
    #[inline(never)]
    fn scan(
        &mut self,
        from: LocalCell,
        step: LocalCell,
        distances: RangeInclusive<i32>,
    ) -> Result<Option<i32>> {
        let (mut distance, last) = distances.into_inner();
        while distance <= last {
            let place = LocalPlace { cell: from + step * distance, floor: self.floor };
            let (ahead, is_found) = self.search.mask(self.problem, place)?.scan(place.cell, step);
            distance += ahead;
            if is_found {
                return Ok((distance <= last).then_some(distance));
            }
        }
        Ok(None)
    }

    #[inline(never)]
    fn jump<const MODE: usize>(mut self, point: JumpPoint, is_marked: bool) -> Result<bool> {
        let plain = self.problem.graph.plain(self.floor).expect("the weights are ready");
        let (blocked, diagonal) = (plain.grid.blocked(), plain.diagonal);
        let mut onward = Some(point.onward(blocked, DiagonalMode::ALL[MODE]));
        if let (true, Some(directions)) = (is_marked, onward) {
            onward = self.leave_marked(point, directions)?;
        }
        let table = self.heuristic.bounds(self.floor).and_then(|bounds| bounds.jump_table());
        Jumps::<_, MODE> { search: self, blocked, diagonal, table }.from(
            point.cell,
            point.g,
            onward.unwrap_or_default(),
        )?;
        Ok(true)
    }
}

impl Landing for Expansion<'_> {
    #[inline(always)]
    fn must_stop(&mut self, cell: LocalCell) -> Result<bool> {
        Ok(self.lines.first_possible(cell, LocalCell::new(1, 0), 0).is_some()
            && self.scan(cell, LocalCell::new(1, 0), 0..=0)?.is_some())
    }

    #[inline(always)]
    fn first_stop(&mut self, from: LocalCell, step: LocalCell, length: i32) -> Result<Option<i32>> {
        match self.lines.first_possible(from, step, length) {
            Some(first) => self.scan(from, step, first.max(1)..=length),
            None => Ok(None),
        }
    }

    #[inline(always)]
    fn land<const MODE: usize>(
        &mut self,
        cell: LocalCell,
        g: f64,
        arrival: Direction,
        is_stop: bool,
    ) -> Result<()> {
        self.relax(LocalPlace { cell, floor: self.floor }, g, arrival.index() as u8, is_stop)
            .map(drop)
    }
}

impl Kernel for RuleJumpSearch {
    fn advance(&mut self, problem: &Problem, steps: &mut u64) -> Result<bool> {
        let (heuristic, mut lines) =
            (std::mem::take(&mut self.heuristic), std::mem::take(&mut self.lines));
        lines.resize(problem.graph.floors().len(), None);
        let is_over = self.best_first(steps, |search, _, id| {
            let Some(point) = search.points.close(id) else { return Ok(false) };
            let (place, floor) = (point.place(), usize::from(point.floor));
            search.frontier.current = Some(place);
            search.frontier.queue.tighten_after(search.points.count as usize + 64);
            let is_marked = search.mask(problem, place)?.has(place.cell);
            if is_marked
                && problem.goals.binary_search(&place).is_ok()
                && !search.frontier.reach_goal(place, point.g)
            {
                return Ok(false);
            }
            let lines = Option::get_or_insert_with(&mut lines[floor], || {
                Self::marked_lines(problem, floor)
            });
            let expansion =
                Expansion { search, problem, heuristic: &heuristic, lines, parent: id, floor };
            match problem.graph.map(floor).diagonal_mode() as usize {
                0 => expansion.jump::<0>(point, is_marked),
                1 => expansion.jump::<1>(point, is_marked),
                2 => expansion.jump::<2>(point, is_marked),
                _ => expansion.jump::<3>(point, is_marked),
            }
        });
        (self.heuristic, self.lines) = (heuristic, lines);
        is_over
    }

    fn frontier(&self) -> &Frontier {
        &self.frontier
    }

    fn node_count(&self) -> Option<usize> {
        self.heuristic.has_landmarks().then_some(self.points.count as usize)
    }

    fn parent(&self, problem: &Problem, place: LocalPlace, _: LocalCell) -> Option<LocalPlace> {
        Some(self.place_of(self.point(place)?.parent)).filter(|_| place != problem.start)
    }

    fn trace(&mut self, problem: &Problem, trace: &mut Trace, work: usize) -> Result<Option<Path>> {
        if self.answer.is_some() {
            return Ok(self.answer.take());
        }
        let (graph, start, end) = (&problem.graph, problem.start, trace.end);
        let last = || self.places.find(end).and_then(|number| self.points.id(number));
        let new = || Box::new((MoveListBuilder::new(graph, end, true), last()));
        let (builder, at) = &mut **trace.moves.get_or_insert_with(new);
        for _ in 0..work {
            let Some(id) = at.take() else {
                if builder.add_next_moves(graph)? {
                    continue;
                }
                return Ok(Some(builder.finish(graph)));
            };
            let point = self.points.by_id[id as usize];
            let parent = self.place_of(point.parent);
            if point.arrival == NO_STEP {
                builder.go_back(graph, start, self.links.get(&id).map(|&link| (parent, link)));
            } else {
                let back = parent.cell - point.cell;
                let trunk = graph.map(parent.floor).diagonal_mode().first_leg(back);
                [back - trunk, trunk]
                    .into_iter()
                    .for_each(|run| builder.go_back_by(graph, start, run));
            }
            *at = (id != 0).then_some(point.parent);
        }
        Ok(None)
    }

    fn reached(&self, place: LocalPlace) -> Option<Reached> {
        self.point(place).map(|point| Reached { cost: point.g, is_open: point.is_open })
    }

    fn heuristic(&self, problem: &Problem, place: LocalPlace) -> f64 {
        self.heuristic.at(&problem.graph, place)
    }

    fn place_of(&self, id: u32) -> LocalPlace {
        self.points.by_id[id as usize].place()
    }

    fn touched(&self, _: &Problem, part: usize) -> Option<Vec<LocalPlace>> {
        (part == 0).then(|| self.points.places())
    }

    fn bytes_used(&self) -> usize {
        self.mask_indices.len() * TILE_CELLS * size_of::<u32>()
            + self.points.count as usize * size_of::<JumpPoint>()
    }
}
