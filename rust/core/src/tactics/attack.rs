//! The cells that can be attacked from a movement range, and paths to a firing position.
//!
//! An attack needs a distance in range and, optionally, a clear line between the centres of the two
//! cells. Both are symmetric, so the firing positions for a target are the cells that it could attack.

use std::ops::RangeInclusive;

use super::cell_set::CellSet;
use super::distance::{Metric, Span};
use super::shadowcast::{Seen, Shadowcaster};
use crate::geometry::{LocalCell, LocalPlace, Place};
use crate::runtime::Job;
use crate::{Agent, Error, Field, Map, Path, PathStatus, Result, World};

/// The most pairs of a firing cell and a target that one call tests.
const MAX_TESTED: u64 = 1 << 28;

/// Finds the cells that a weapon reaches on one map.
struct Targeter<'a> {
    metric: Metric,
    span: Span,
    /// This is `None` if the weapon needs no sight.
    caster: Option<Shadowcaster<'a>>,
}

impl<'a> Targeter<'a> {
    fn new(map: &'a Map, span: Span, needs_sight: bool) -> Self {
        Self { metric: Metric::of(map), span, caster: needs_sight.then(|| Shadowcaster::new(map)) }
    }

    /// Visits each cell that can be attacked from `from`, possibly more than once.
    #[inline]
    fn each_target(&mut self, from: LocalCell, mut visit: impl FnMut(LocalCell)) {
        let Self { metric, span, caster } = self;
        let Some(caster) = caster else {
            return metric.each_within(from, span.most, |cell, distance| {
                if span.contains(distance) {
                    visit(cell);
                }
            });
        };
        let wraps = metric.lattice.wraps != [false; 2];
        caster.each_seen(from, span.most as i32, |cell, offset, seen| {
            // A line that leads the long way round a map does not count.
            let distance = metric.length(offset);
            if seen == Seen::Centre
                && span.contains(distance)
                && (!wraps || span.contains(metric.length(metric.offset(from, cell))))
            {
                visit(cell);
            }
        });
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
        let mut targeters: Vec<_> =
            floors.iter().map(|map| Targeter::new(map, span, needs_sight)).collect();
        let (mut covered, mut tested) = (CellSet::new(floors)?, 0);
        self.reached().for_each(|(place, _)| {
            let lattice = &targeters[place.floor].metric.lattice;
            let cells =
                self.agent().rules.body().filter_map(|offset| lattice.shifted(place.cell, offset));
            cells.for_each(|cell| covered.insert(place.at(cell)));
        });
        covered.for_each(|place| {
            if tested <= MAX_TESTED {
                tested += targeters[place.floor].metric.cells_to_test(place.cell, span.most);
            }
        });
        if tested > MAX_TESTED {
            return Err(Error::TooManyCells(MAX_TESTED));
        }
        let mut targets = CellSet::new(floors)?;
        covered.for_each(|place| {
            targeters[place.floor].each_target(place.cell, |cell| targets.insert(place.at(cell)));
        });
        Ok(targets)
    }
}

impl World {
    /// A cheapest path to any cell from which the agent could [attack](Field::attackable_places)
    /// `target`. That cell is the path's goal.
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
        targeter.each_target(cell, |covered| {
            let stands =
                agent.rules.body().filter_map(|offset| lattice.shifted(covered, offset * -1));
            stands.for_each(|cell| goals.insert(LocalPlace { cell, floor }));
        });
        let mut agent = agent.clone();
        agent.stop_beside_solid_goal = false;
        let path = self.find_nearest(from, &goals.to_places()?, &agent);
        Ok(match path.status() {
            PathStatus::GoalOutside | PathStatus::GoalSolid => Path::none(PathStatus::Unreachable),
            _ => path,
        })
    }
}
