//! The cells that can be attacked from a movement range, and paths to a firing position.
//!
//! An attack needs a distance in range and, optionally, a clear line between the centres of the two
//! cells. Both are symmetric, so the firing positions for a target are the cells that it could attack.

use std::ops::RangeInclusive;

use super::cell_set::CellSet;
use super::distance::{Metric, Span};
use super::shadowcast::{Disc, Seen, Shadowcaster};
use super::stencil::Stencil;
use crate::geometry::{LocalPlace, Place};
use crate::runtime::Job;
use crate::{Agent, Error, Field, Map, Path, PathStatus, Result, World};

/// The most pairs of a firing cell and a target that one call tests.
const MAX_TESTED: u64 = 1 << 28;

/// Finds the cells that a weapon reaches on one map.
struct Targeter<'a> {
    metric: Metric,
    span: Span,
    method: Method<'a>,
}

enum Method<'a> {
    Sight(Shadowcaster<'a>),
    Stencil(Stencil),
    EachCell,
}

impl<'a> Targeter<'a> {
    fn new(map: &'a Map, span: Span, needs_sight: bool) -> Self {
        let metric = Metric::of(map);
        // Nothing can stand between two neighbours.
        let method = match needs_sight && span.most >= 2.0 {
            true => Method::Sight(Shadowcaster::new(map)),
            false => Stencil::new(&metric, span).map_or(Method::EachCell, Method::Stencil),
        };
        Self { metric, span, method }
    }

    /// Adds each cell that can be attacked from `from`.
    #[inline]
    fn add_targets(&mut self, from: LocalPlace, targets: &mut CellSet) {
        let (metric, span) = (&self.metric, self.span);
        match &mut self.method {
            Method::Stencil(stencil) => stencil.add_to(targets, &metric.lattice, from),
            Method::EachCell => metric.each_within(from.cell, span.most, |cell, distance| {
                if span.contains(distance) {
                    targets.insert(from.at(cell));
                }
            }),
            Method::Sight(caster) => {
                // A line that leads the long way round a map does not count.
                let may_lap = !metric.is_short(span.most);
                let is_near = |cell| span.contains(metric.length(metric.offset(from.cell, cell)));
                let disc = Disc::of_steps(span.most as i32);
                caster.each_seen(from.cell, disc, |cell, offset, seen| {
                    if seen == Seen::Centre
                        && span.contains(metric.length(offset))
                        && (!may_lap || is_near(cell))
                    {
                        targets.insert(from.at(cell));
                    }
                });
            }
        }
    }
}

impl Field {
    /// The places that the agent could attack after it has moved to any cell of this finished field,
    /// in order of floor, row and column. The [distance](Map::distance) from a cell that the agent
    /// covers must be in `range`. With `needs_sight`, no opaque cell may lie between the two. The
    /// field's own snapshot is used, and an attack never leaves its floor.
    pub fn attackable_places(
        &self,
        range: RangeInclusive<f64>,
        needs_sight: bool,
    ) -> Result<Vec<Place>> {
        self.attackable(Span::new(range)?, needs_sight)?.to_places()
    }

    /// Adds 1 to the count of each [attackable](Self::attackable_places) cell of a floor, up to 255.
    /// `counts` has a byte for each cell of that floor, row by row.
    pub fn add_threat(
        &self,
        floor: i32,
        range: RangeInclusive<f64>,
        needs_sight: bool,
        counts: &mut [u8],
    ) -> Result<()> {
        let size = self.region(floor)?.size();
        if counts.len() != size.area() {
            return Err(Error::WrongCount { given: counts.len(), cells: size.area() });
        }
        self.attackable(Span::new(range)?, needs_sight)?.for_each(|place| {
            if place.floor == floor as usize {
                let count = &mut counts
                    [place.cell.y as usize * size.width as usize + place.cell.x as usize];
                *count = count.saturating_add(1);
            }
        });
        Ok(())
    }

    fn attackable(&self, span: Span, needs_sight: bool) -> Result<CellSet<'_>> {
        if !self.is_done() {
            return Err(Error::UnsuitableField("the field is not done; call finish() on it first"));
        }
        let floors = self.world().floors();
        let mut covered = CellSet::new(floors)?;
        let lattices: Vec<_> = floors.iter().map(|map| map.state().lattice()).collect();
        let body: Vec<_> = self.agent().rules.body().skip(1).collect();
        self.reached().for_each(|(place, _)| {
            let lattice = &lattices[place.floor];
            let others = body.iter().filter_map(|&offset| lattice.shifted(place.cell, offset));
            others.chain([place.cell]).for_each(|cell| covered.insert(place.at(cell)));
        });
        let tested = floors.iter().map(|map| Metric::of(map).most_cells_to_test(span.most)).max();
        if covered.count() * tested.unwrap_or(0) > MAX_TESTED {
            return Err(Error::TooManyCells(MAX_TESTED));
        }
        let (mut targets, mut latest) = (CellSet::new(floors)?, None::<(usize, Targeter)>);
        covered.for_each(|place| {
            latest.take_if(|(floor, _)| *floor != place.floor);
            let new = || (place.floor, Targeter::new(&floors[place.floor], span, needs_sight));
            latest.get_or_insert_with(new).1.add_targets(place, &mut targets);
        });
        Ok(targets)
    }
}

impl World {
    /// A cheapest path to any cell from which the agent could [attack](Field::attackable_places)
    /// `target`. That cell is the path's goal.
    ///
    /// If every route leads through a stopping layer, the path is partial. It follows the cheapest
    /// of those routes to the first cell at which the agent must stop.
    pub fn find_path_to_range(
        &self,
        from: Place,
        target: Place,
        range: RangeInclusive<f64>,
        needs_sight: bool,
        agent: &Agent,
    ) -> Result<Path> {
        let span = Span::new(range)?;
        let Ok(LocalPlace { cell, floor }) = self.locate(target) else {
            return Ok(Path::none(PathStatus::GoalOutside));
        };
        let mut targeter = Targeter::new(&self.floors()[floor], span, needs_sight);
        if targeter.metric.cells_to_test(cell, span.most) > super::MAX_LISTED {
            return Err(Error::TooManyCells(super::MAX_LISTED));
        }
        let (mut goals, lattice) = (CellSet::new(self.floors())?, targeter.metric.lattice);
        let mut covered = CellSet::new(self.floors())?;
        targeter.add_targets(LocalPlace { cell, floor }, &mut covered);
        covered.for_each(|under| {
            let stands =
                agent.rules.body().filter_map(|offset| lattice.shifted(under.cell, offset * -1));
            stands.for_each(|cell| goals.insert(under.at(cell)));
        });
        let mut agent = agent.clone();
        agent.stop_beside_solid_goal = false;
        let goals = goals.to_places()?;
        let mut path = self.find_nearest(from, &goals, &agent);
        let is_cut_off = matches!(
            path.status(),
            PathStatus::Unreachable | PathStatus::CostLimit | PathStatus::Partial
        );
        let has_stops =
            |map: &Map| map.state().overlay.layers.present() & agent.stopping_layers() != 0;
        if is_cut_off && self.floors().iter().any(has_stops) {
            agent.allow_partial_path = false;
            let turns = self.find_turns_to_nearest(from, &goals, [f64::INFINITY; 2], &agent)?;
            if turns.last().is_some_and(|last| last.status() == PathStatus::Found) {
                path = turns.into_iter().next().unwrap_or(path);
            }
        }
        Ok(match path.status() {
            PathStatus::GoalOutside | PathStatus::GoalSolid => Path::none(PathStatus::Unreachable),
            _ => path,
        })
    }
}
