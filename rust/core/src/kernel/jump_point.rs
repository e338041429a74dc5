//! Jump point search (JPS) on one plain map whose weights are all 1. It needs no baked data.

use super::goals::Goals;
use super::jumps::{JumpPoint, JumpPoints, Jumps, Landing, NO_STEP};
use super::{Frontier, Kernel, Problem, Reached};
use crate::bake::{BakedData, SubgoalBounds, SubgoalLandmarks};
use crate::geometry::{Direction, LocalCell, LocalPlace};
use crate::movement::GridGraph;
use crate::plain_grid::PlainGrid;
use crate::scratch::{BestFirst, Lease, Node, Queue, Scratch, TileTable};
use crate::{DiagonalMode, Result};

#[derive(Default)]
pub(crate) struct JumpPointSearch {
    frontier: Frontier,
    goals: Goals,
    tiles: TileTable,
    points: JumpPoints,
    bounds: Option<SubgoalBounds>,
}

impl Scratch for JumpPointSearch {
    fn bytes(&self) -> usize {
        self.frontier.queue.bytes() + self.tiles.bytes() + self.points.bytes()
    }
}

impl BestFirst for JumpPointSearch {
    #[inline(always)]
    fn queue(&mut self) -> &mut Queue {
        &mut self.frontier.queue
    }
}

/// The landmarks, if the map is as it was baked. After edits, the search under rules uses them.
fn landmarks(plain: &PlainGrid) -> Option<&SubgoalLandmarks> {
    let data = plain.baked_data().filter(|_| plain.is_baked())?;
    if let BakedData::Subgoals(landmarks) = data { Some(landmarks) } else { None }
}

impl JumpPointSearch {
    pub(super) fn start(problem: &Problem) -> Result<Lease<Self>> {
        let (mut search, plain) = (Lease::<Self>::take(), problem.plain());
        search.goals = Goals::new(problem);
        let landmarks = landmarks(plain).filter(|_| problem.suits_subgoals());
        search.bounds = landmarks.map(|landmarks| landmarks.bounds_for(search.goals.cells()));
        search.tiles.reset(plain.grid.size())?;
        search.points.clear();
        let (heuristic, node) =
            (search.heuristic(problem, problem.start), search.add_tile(problem.start.cell)?);
        search.frontier.reset(problem, heuristic, 0.5);
        search.points.improve(node.index(), JumpPoint::new(problem.start, 0.0, 0, NO_STEP))?;
        search.frontier.queue.push(heuristic, 0);
        Ok(search)
    }

    fn point(&self, place: LocalPlace) -> Option<JumpPoint> {
        self.points.get(self.tiles.find(place.cell)?.index())
    }

    #[cold]
    fn add_tile(&mut self, cell: LocalCell) -> Result<Node> {
        self.points.tags.reach(self.tiles.nodes())?;
        Ok(self.tiles.add(cell))
    }

    #[inline(never)]
    fn run<const MODE: usize>(&mut self, problem: &Problem, steps: &mut u64) -> Result<bool> {
        let (plain, bounds) = (problem.plain(), self.bounds);
        let (blocked, alt) = (plain.grid.blocked(), landmarks(plain).zip(bounds.as_ref()));
        let graph = plain.grid_graph();
        let table = landmarks(plain).and_then(|baked| baked.branches.as_ref());
        self.best_first(
            steps,
            #[inline(always)]
            |search, _, id| {
                let Some(point @ JumpPoint { g, cell, .. }) = search.points.close(id) else {
                    return Ok(false);
                };
                search.frontier.current = Some(cell.into());
                if search.goals.contains(cell) && !search.frontier.reach_goal(cell.into(), g) {
                    return Ok(false);
                }
                let mut jumps = Jumps::<_, MODE> {
                    search: Expansion { search, graph, alt, parent: id },
                    blocked,
                    diagonal: graph.diagonal,
                    table,
                };
                jumps.from(cell, g, point.onward(blocked, DiagonalMode::ALL[MODE])).map(|()| true)
            },
        )
    }
}

struct Expansion<'a> {
    search: &'a mut JumpPointSearch,
    alt: Option<(&'a SubgoalLandmarks, &'a SubgoalBounds)>,
    graph: GridGraph<'a>,
    parent: u32,
}

impl Landing for Expansion<'_> {
    #[inline(always)]
    fn must_stop(&mut self, cell: LocalCell) -> Result<bool> {
        Ok(self.search.goals.contains(cell))
    }

    #[inline(always)]
    fn first_stop(&mut self, from: LocalCell, step: LocalCell, length: i32) -> Result<Option<i32>> {
        Ok(self.search.goals.first_along(from, step, length).map(|goal| (goal - from).longest()))
    }

    #[inline(always)]
    fn land<const MODE: usize>(
        &mut self,
        cell: LocalCell,
        g: f64,
        arrival: Direction,
        _: bool,
    ) -> Result<()> {
        let search = &mut *self.search;
        let node = match search.tiles.find(cell) {
            Some(node) => node,
            None => search.add_tile(cell)?,
        };
        let point = JumpPoint::new(cell.into(), g, self.parent, arrival.index() as u8);
        if let Some(id) = search.points.improve(node.index(), point)? {
            let straight = search
                .goals
                .distance(GridGraph { mode: DiagonalMode::ALL[MODE], ..self.graph }, cell);
            let bound = self.alt.map_or(0.0, |(landmarks, bounds)| landmarks.bound(cell, bounds));
            search.frontier.queue.push(g + if bound > straight { bound } else { straight }, id);
        }
        Ok(())
    }
}

impl Kernel for JumpPointSearch {
    fn advance(&mut self, problem: &Problem, steps: &mut u64) -> Result<bool> {
        let run = [Self::run::<0>, Self::run::<1>, Self::run::<2>, Self::run::<3>];
        run[problem.plain().mode as usize](self, problem, steps)
    }

    fn frontier(&self) -> &Frontier {
        &self.frontier
    }

    fn parent(&self, _: &Problem, place: LocalPlace, _: LocalCell) -> Option<LocalPlace> {
        Some(self.place_of(self.point(place)?.parent)).filter(|&parent| parent != place)
    }

    fn reached(&self, place: LocalPlace) -> Option<Reached> {
        self.point(place).map(|point| Reached { cost: point.g, is_open: point.is_open })
    }

    fn heuristic(&self, problem: &Problem, place: LocalPlace) -> f64 {
        self.goals.distance(problem.plain().grid_graph(), place.cell)
    }

    fn place_of(&self, id: u32) -> LocalPlace {
        self.points.by_id[id as usize].place()
    }

    fn touched(&self, _: &Problem, part: usize) -> Option<Vec<LocalPlace>> {
        (part == 0).then(|| self.points.places())
    }

    fn bytes_used(&self) -> usize {
        self.tiles.nodes() * size_of::<u32>() + self.points.count as usize * size_of::<JumpPoint>()
    }
}
