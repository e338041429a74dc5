//! A path under rules, which lists each of its moves.

use super::trace::{Trace, Walk};
use super::{Path, PathStatus, step_length};
use crate::Result;
use crate::geometry::{Direction, Layout, Place, Site, Spot};
use crate::rules::{Move, Ways};

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Route {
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
pub(super) struct Walker {
    pub at: Site,
    pub cost: f64,
    last: Option<Move>,
}

impl Walker {
    pub fn new(at: Site) -> Self {
        Self { at, cost: 0.0, last: None }
    }

    /// Says whether the move is allowed. Only the first may leave a stop cell.
    #[inline]
    pub fn take(&mut self, ways: &Ways, by: Move) -> Result<bool> {
        let is_held = self.last.is_some() && ways.footing(self.at)?.is_stop;
        let Some((to, cost)) = ways.take(self.at, by)?.filter(|_| !is_held) else {
            return Ok(false);
        };
        self.cost +=
            cost + self.last.replace(by).map_or(0.0, |last| ways.turn_cost(to.floor, last, by));
        self.at = to;
        Ok(true)
    }
}

/// One floor in points that run on past its seams, so that any run on it is a straight line.
#[derive(Clone, Copy)]
struct Unrolled<'a> {
    ways: &'a Ways,
    floor: usize,
    start: Site,
}

impl Unrolled<'_> {
    fn cost(self, from: Spot, to: Spot) -> Option<f64> {
        let (lattice, direction) = (self.ways.lattice(self.floor), Direction::of(to - from));
        let mut walker =
            Walker::new(Site { spot: lattice.on_map(lattice.spot(from))?, floor: self.floor });
        let may_leave = walker.at == self.start || !self.ways.footing(walker.at).ok()?.is_stop;
        let mut steps = 0..(to - from).longest();
        // Over ground that costs next to nothing, a run could otherwise come back to a start that is a stop cell.
        let take = |_| {
            walker.take(self.ways, Move::Step(direction)) == Ok(true) && walker.at != self.start
        };
        (may_leave && steps.all(take)).then(|| walker.cost / step_length(to - from))
    }
}

impl Walk for Unrolled<'_> {
    fn weigh(self, from: Spot, to: Spot) -> f64 {
        self.cost(from, to).unwrap_or_default()
    }

    /// Where turns cost, the search has already spared all that it should.
    fn walk(self, from: Spot, to: Spot) -> Option<f64> {
        (self.ways.mover.turn_cost == 0.0 && self.ways.floors[self.floor].sheet.least_price > 0.0)
            .then(|| self.cost(from, to))?
    }
}

/// Goes back from the end of a path to its start, and then lays it out forwards.
pub(crate) struct Retrace {
    /// The stretch since the last link.
    trace: Trace,
    floor: usize,
    /// The moves that are behind it, each with a count, the last of the path first.
    runs: Vec<(Move, i32)>,
    walker: Walker,
    route: Route,
}

impl Retrace {
    pub fn new(ways: &Ways, end: Site) -> Self {
        let trace = Trace::new(ways.lattice(end.floor).point(end.spot));
        Self {
            trace,
            floor: end.floor,
            runs: Vec::new(),
            walker: Walker::new(end),
            route: Route::default(),
        }
    }

    /// The path of these moves, the last first.
    pub fn lay(
        ways: &Ways,
        start: Site,
        moves: impl Iterator<Item = Move>,
        goal: Place,
    ) -> Result<Path> {
        let mut retrace = Self::new(ways, start);
        retrace.go_back(ways, start, None);
        for by in moves {
            match retrace.runs.last_mut() {
                Some((last @ Move::Step(_), count)) if *last == by => *count += 1,
                _ => retrace.runs.push((by, 1)),
            }
        }
        while retrace.lay_next(ways)? {}
        retrace.finish(ways, PathStatus::Found, goal)
    }

    /// Takes the site before and the move from there, or none at the start.
    pub fn go_back(&mut self, ways: &Ways, start: Site, parent: Option<(Site, Move)>) {
        let ground = Unrolled { ways, floor: self.floor, start };
        if let Some((_, Move::Step(direction))) = parent {
            return self.trace.push(ground, self.trace.at() - direction.offset());
        }
        self.trace.straighten(ground);
        self.runs.extend(
            self.trace.offsets().map(|run| (Move::Step(Direction::of(run)), run.longest())),
        );
        if let Some((site, link)) = parent {
            self.runs.push((link, 1));
            (self.trace, self.floor) =
                (Trace::new(ways.lattice(site.floor).point(site.spot)), site.floor);
        } else {
            self.walker = Walker::new(start);
            self.route =
                Route { places: vec![ways.place(start)], turns: vec![0], ..Route::default() };
        }
    }

    /// Lays one move. False once there is none.
    pub fn lay_next(&mut self, ways: &Ways) -> Result<bool> {
        let Self { runs, walker, route, .. } = self;
        let Some((by, left)) = runs.last_mut() else { return Ok(false) };
        let (by, from, index) = (*by, walker.at, route.moves.len());
        *left -= 1;
        let is_turn = *left == 0;
        runs.truncate(runs.len() - usize::from(is_turn));
        assert!(walker.take(ways, by)?, "a search takes only moves that are allowed");
        route.places.try_reserve(1).and(route.moves.try_reserve(1))?;
        route.places.push(ways.place(walker.at));
        route.moves.push(by);
        let is_seam = matches!(by, Move::Step(direction) if ways.lattice(from.floor).beside(from.spot, direction) != walker.at.spot);
        route.seams.extend(is_seam.then_some(index));
        route.turns.extend((is_seam && route.turns.last() != Some(&index)).then_some(index));
        route.turns.extend((is_seam || is_turn).then_some(index + 1));
        Ok(true)
    }

    /// Once it has been laid.
    pub fn end(&self) -> Site {
        self.walker.at
    }

    pub fn finish(&mut self, ways: &Ways, status: PathStatus, goal: Place) -> Result<Path> {
        let layouts = ways.floors.iter().map(|floor| floor.map.layout()).collect();
        let route = Route { layouts, ..std::mem::take(&mut self.route) };
        let start = ways.site(route.places[0]).expect("the start exists");
        Ok(Path {
            status,
            cost: self.walker.cost,
            turns: route.turns.iter().map(|&index| route.places[index].cell).collect(),
            goal,
            layout: route.layouts[start.floor],
            left_solid: !ways.footing(start)?.is_open()
                && !ways.mover.is_let_off(ways.floors[start.floor].map.state(), start.spot),
            mover: ways.mover.clone(),
            route: Some(route.into()),
        })
    }
}
