//! Distances, ranges and lines that ignore walls. A distance is the cost of the cheapest path on an
//! empty map with the same tiling, diagonal rules and wrapping.

use std::ops::RangeInclusive;

use super::cell_set::CellSet;
use super::{MAX_LISTED, check_distance};
use crate::costs::around;
use crate::field::DigitalLine;
use crate::geometry::{Cell, Lattice, LocalCell, Window};
use crate::{DiagonalMode, Error, Map, Result};

/// A distance may be outside a range by this share of itself, so that rounding excludes no cell.
pub(super) const TOLERANCE: f64 = 1e-6;

/// The distances from which a cell is in range.
#[derive(Clone, Copy)]
pub(super) struct Span {
    least: f64,
    pub most: f64,
}

impl Span {
    pub fn new(range: RangeInclusive<f64>) -> Result<Self> {
        let (least, most) = range.into_inner();
        check_distance(least).and(check_distance(most))?;
        if least > most {
            return Err(Error::BadNumber { name: "minimum range", value: least, least: 0.0, most });
        }
        Ok(Self { least: least * (1.0 - TOLERANCE), most: most * (1.0 + TOLERANCE) })
    }

    #[inline]
    pub fn contains(self, distance: f64) -> bool {
        (self.least..=self.most).contains(&distance)
    }
}

/// Measures distances on one map.
pub(super) struct Metric {
    pub lattice: Lattice,
    /// How much longer a diagonal step is than a straight one.
    diagonal_extra: f64,
}

impl Metric {
    pub fn of(map: &Map) -> Self {
        let is_straight = map.diagonal_mode() == DiagonalMode::Never;
        let diagonal_extra = if is_straight { 1.0 } else { map.diagonal_cost() - 1.0 };
        Self { lattice: map.state().lattice(), diagonal_extra }
    }

    /// The length of an axial offset.
    #[inline]
    pub fn length(&self, offset: LocalCell) -> f64 {
        match self.lattice.is_hex() {
            true => offset.longest().max((offset.x + offset.y).abs()).into(),
            false => {
                let diagonals = offset.x.abs().min(offset.y.abs());
                f64::from(offset.longest()) + self.diagonal_extra * f64::from(diagonals)
            }
        }
    }

    /// The shortest axial offset from one cell to another, which may cross seams.
    #[inline]
    pub fn offset(&self, from: LocalCell, to: LocalCell) -> LocalCell {
        let direct = self.lattice.point(to) - self.lattice.point(from);
        let is_shortest = self.lattice.wraps == [false; 2] || self.is_short(self.length(direct));
        if is_shortest { direct } else { self.shortest_copy(direct) }
    }

    /// Whether no lap around the map can shorten an offset of this length.
    #[inline]
    pub fn is_short(&self, length: f64) -> bool {
        let Lattice { size, wraps, reach, .. } = self.lattice;
        let span = 3.0 * length * f64::from(reach);
        !(wraps[0] && span >= size.width.into() || wraps[1] && span >= size.height.into())
    }

    /// Adds laps around the map to an offset, for as long as that shortens it.
    fn shortest_copy(&self, offset: LocalCell) -> LocalCell {
        let Lattice { size, wraps, .. } = self.lattice;
        let lap = |axis: usize, cell| {
            let lap = self.lattice.point(cell) - self.lattice.point(LocalCell::default());
            lap * wraps[axis].into()
        };
        let mut laps =
            [lap(0, LocalCell::new(size.width, 0)), lap(1, LocalCell::new(0, size.height))];
        laps.sort_by_key(|lap| lap.longest());
        let [short, long] = laps;
        let descend = |mut best: LocalCell, lap: LocalCell| {
            // On a narrow map whose lines are slanted, the shortest offset can be many laps away.
            let laps = 2 * best.longest() / lap.longest().max(1);
            for stride in (0..=laps.max(1).ilog2()).rev().map(|power| lap * (1 << power)) {
                let choices = [best, best + stride, best - stride];
                best = self.shortest(choices.into_iter());
            }
            best
        };
        match short == LocalCell::default() {
            true => descend(offset, long),
            false => self.shortest(
                [0, -1, 1, -2, 2].into_iter().map(|laps| descend(offset + long * laps, short)),
            ),
        }
    }

    fn shortest(&self, offsets: impl Iterator<Item = LocalCell>) -> LocalCell {
        offsets.min_by(|&a, &b| self.length(a).total_cmp(&self.length(b))).unwrap_or_default()
    }

    /// Windows that do not overlap, and that hold every cell within a distance of `centre`.
    pub fn windows(
        &self,
        centre: LocalCell,
        distance: f64,
    ) -> impl Iterator<Item = Window> + use<> {
        let Lattice { size, reach, .. } = self.lattice;
        let steps = (distance as i32).min(size.width.max(size.height));
        around(&self.lattice, &centre.window(), steps * reach)
    }

    /// Visits each cell within a distance of `centre`, with its distance.
    #[inline]
    pub fn each_within(&self, centre: LocalCell, most: f64, mut visit: impl FnMut(LocalCell, f64)) {
        for window in self.windows(centre, most) {
            for cell in window.cells() {
                let distance = self.length(self.offset(centre, cell));
                if distance <= most {
                    visit(cell, distance);
                }
            }
        }
    }

    /// The number of cells that [`each_within`](Self::each_within) tests.
    pub fn cells_to_test(&self, centre: LocalCell, most: f64) -> u64 {
        self.windows(centre, most).map(|window| window.area() as u64).sum()
    }

    /// An upper bound on [`cells_to_test`](Self::cells_to_test) for any centre.
    pub fn most_cells_to_test(&self, most: f64) -> u64 {
        let Lattice { size, reach, .. } = self.lattice;
        let side = 2.0 * most.floor() * f64::from(reach) + 1.0;
        (side.min(size.width.into()) * side.min(size.height.into())) as u64
    }
}

impl Map {
    /// The cost of the cheapest path between two cells if the map had no walls, weights or links. It
    /// follows the tiling, the diagonal mode, the diagonal cost and the wrapping.
    pub fn distance(&self, from: Cell, to: Cell) -> Result<f64> {
        let (metric, region) = (Metric::of(self), self.region());
        Ok(metric.length(metric.offset(region.to_local(from)?, region.to_local(to)?)))
    }

    /// The cells whose [distance](Self::distance) from `centre` is in `range`, row by row.
    pub fn cells_in_range(&self, centre: Cell, range: RangeInclusive<f64>) -> Result<Vec<Cell>> {
        self.cells_in(centre, Span::new(range)?)
    }

    /// The cells whose [distance](Self::distance) from `centre` is above `radius - 1` and at most
    /// `radius`, row by row.
    pub fn ring(&self, centre: Cell, radius: f64) -> Result<Vec<Cell>> {
        let least = ((radius - 1.0) * (1.0 + TOLERANCE)).next_up();
        self.cells_in(centre, Span { least, ..Span::new(0.0..=radius)? })
    }

    fn cells_in(&self, centre: Cell, span: Span) -> Result<Vec<Cell>> {
        let (metric, centre) = (Metric::of(self), self.region().to_local(centre)?);
        if metric.cells_to_test(centre, span.most) > MAX_LISTED {
            return Err(Error::TooManyCells(MAX_LISTED));
        }
        let mut cells = CellSet::new(std::slice::from_ref(self))?;
        metric.each_within(centre, span.most, |cell, distance| {
            if span.contains(distance) {
                cells.insert(cell.into());
            }
        });
        cells.to_cells()
    }

    /// The cells along a straight line, with both ends. Each is a neighbour of the one before it,
    /// and walls are ignored. The line from `to` to `from` has the same cells.
    pub fn line(&self, from: Cell, to: Cell) -> Result<Vec<Cell>> {
        let (metric, region) = (Metric::of(self), self.region());
        let mut ends = [region.to_local(from)?, region.to_local(to)?];
        let is_reversed = (from.y, from.x) > (to.y, to.x);
        ends.rotate_left(is_reversed.into());
        let (lattice, span) = (&metric.lattice, metric.offset(ends[0], ends[1]));
        let mut line = DigitalLine::new(lattice, span, self.diagonal_mode() != DiagonalMode::Never);
        let (mut at, mut cells) = (ends[0], vec![region.cell_at(ends[0])]);
        while let Some(step) = line.next() {
            // Along a staggered edge, the closest cell can be outside the map. Taking two steps in the
            // other order avoids that cell.
            if let Some(cell) = lattice.neighbour(at, step) {
                at = cell;
            } else if let Some(later) = line.next() {
                let Some(detour) = lattice.neighbour(at, later) else {
                    at = lattice.beside(lattice.beside(at, step), later);
                    cells.extend(lattice.on_map(at).map(|cell| region.cell_at(cell)));
                    continue;
                };
                cells.push(region.cell_at(detour));
                at = lattice.beside(detour, step);
            }
            cells.extend(lattice.on_map(at).map(|cell| region.cell_at(cell)));
        }
        if is_reversed {
            cells.reverse();
        }
        Ok(cells)
    }
}
