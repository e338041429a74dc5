//! Symmetric shadowcasting, after Albert Ford's article of that name, for every tiling.
//!
//! The cells around a viewer form sectors: four on squares and diamonds, and six on hexagons and
//! bricks. A sector is scanned in rows of growing depth. An opaque cell blocks the slopes that cross
//! its part of the row, and a cell is in view if the slope to its centre is not blocked. The line
//! between two centres crosses the same rows from either end, so sight is symmetric. Slopes are exact
//! fractions.

use super::check_distance;
use super::distance::TOLERANCE;
use super::strips::{LatticeStrips, STRIP, SquareStrips, Strips, window_of};
use crate::base::bits::{set_bits, up_to};
use crate::geometry::{Lattice, LocalCell};
use crate::grid::OpaqueCells;
use crate::{Map, Result};

/// The cell in a row and a column of a sector is `edge * depth + along * column`, in axial
/// coordinates.
#[derive(Clone, Copy)]
struct Sector {
    edge: LocalCell,
    along: LocalCell,
}

const fn sector(edge: [i32; 2], along: [i32; 2]) -> Sector {
    Sector { edge: LocalCell::new(edge[0], edge[1]), along: LocalCell::new(along[0], along[1]) }
}

const QUADRANTS: [Sector; 4] = [
    sector([-1, -1], [1, 0]),
    sector([-1, 1], [1, 0]),
    sector([-1, -1], [0, 1]),
    sector([1, -1], [0, 1]),
];

const SEXTANTS: [Sector; 6] = [
    sector([1, 0], [-1, 1]),
    sector([0, 1], [-1, 0]),
    sector([-1, 1], [0, -1]),
    sector([-1, 0], [1, -1]),
    sector([0, -1], [1, 0]),
    sector([1, -1], [0, 1]),
];

/// The cells within a radius of sight: a circle, or a hexagon if cells have six sides.
#[derive(Clone, Copy)]
pub(super) struct Disc {
    steps: i32,
    /// The greatest squared distance, if the disc is a circle.
    square: Option<i64>,
}

impl Disc {
    pub fn new(lattice: &Lattice, radius: f64) -> Result<Self> {
        check_distance(radius)?;
        let radius = radius * (1.0 + TOLERANCE);
        Ok(Self {
            steps: radius as i32,
            square: (!lattice.is_hex()).then_some((radius * radius) as i64),
        })
    }

    /// The square or the hexagon of all the cells within a number of steps.
    pub fn of_steps(steps: i32) -> Self {
        Self { steps, square: None }
    }

    /// The first and the last column of the disc in a row of a sector.
    #[inline(always)]
    fn columns(self, depth: i32) -> [i64; 2] {
        let depth = i64::from(depth);
        // A square root is correctly rounded on every machine.
        let half = |square: i64| ((square - depth * depth) as f64).sqrt() as i64;
        self.square.map(half).map_or([0, 2 * depth], |half| [depth - half, depth + half])
    }
}

/// A number of half columns for each `depth` rows.
#[derive(Clone, Copy)]
struct Slope {
    halves: i64,
    depth: i64,
}

impl Slope {
    /// The slope to the border between a column and the one before it.
    #[inline]
    fn before(column: i32, depth: i32) -> Self {
        Self { halves: (2 * column - 1).into(), depth: depth.into() }
    }
}

/// The slopes that are still open in one row of a sector, and beyond it.
#[derive(Clone, Copy)]
struct Beam {
    depth: i32,
    start: Slope,
    end: Slope,
}

/// How much of a cell a viewer sees.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Seen {
    Centre,
    /// A part of an opaque cell that does not include its centre.
    Wall,
}

pub(super) struct Shadowcaster<'a> {
    pub lattice: Lattice,
    opaque: OpaqueCells<'a>,
    beams: Vec<Beam>,
}

impl<'a> Shadowcaster<'a> {
    pub fn new(map: &'a Map) -> Self {
        Self { lattice: map.state().lattice(), opaque: map.opaque_cells(), beams: Vec::new() }
    }

    /// The sectors, and the number of columns that each row adds.
    fn sectors(&self) -> (&'static [Sector], i32) {
        if self.lattice.is_hex() { (&SEXTANTS, 1) } else { (&QUADRANTS, 2) }
    }

    /// Visits each cell of the disc that is in view, with its axial offset. A cell may be visited
    /// more than once.
    #[inline]
    pub fn each_seen(
        &mut self,
        viewer: LocalCell,
        disc: Disc,
        mut visit: impl FnMut(LocalCell, LocalCell, Seen),
    ) {
        visit(viewer, LocalCell::default(), Seen::Centre);
        let (sectors, width) = self.sectors();
        let [start, end] = [0, 2 * width].map(|halves| Slope { halves: halves.into(), depth: 1 });
        for &sector in sectors {
            self.scan(viewer, sector, Beam { depth: 1, start, end }, disc, &mut visit);
        }
    }

    /// Whether [`each_seen`](Self::each_seen) would visit `target`.
    pub fn sees(&mut self, viewer: LocalCell, target: LocalCell, disc: Disc) -> bool {
        let (window, Lattice { size, .. }) = (window_of(&self.lattice, viewer), self.lattice);
        let laps = LocalCell::default().window().grown(i32::from(self.lattice.wraps != [false; 2]));
        let mut copies = laps
            .cells()
            .map(|lap| target + LocalCell::new(lap.x * size.width, lap.y * size.height))
            .filter(|&copy| window.contains(copy));
        viewer == target
            || copies.any(|copy| {
                let offset = self.lattice.point(copy) - self.lattice.point(viewer);
                self.sees_offset(viewer, offset, disc)
            })
    }

    /// Scans only the slopes that cross one cell.
    fn sees_offset(&mut self, viewer: LocalCell, offset: LocalCell, disc: Disc) -> bool {
        let ((sectors, width), mut is_seen) = (self.sectors(), false);
        let cross = |a: LocalCell, b: LocalCell| a.x * b.y - a.y * b.x;
        for &sector @ Sector { edge, along } in sectors {
            // Each sector's two vectors span an area of 1, so these quotients are whole.
            let [depth, column] =
                [cross(offset, along), cross(edge, offset)].map(|area| area / cross(edge, along));
            if (1..=disc.steps).contains(&depth) && (0..=width * depth).contains(&column) {
                let [start, end] = [column, column + 1].map(|column| Slope {
                    halves: (2 * column - 1).clamp(0, 2 * width * depth).into(),
                    depth: depth.into(),
                });
                let (beam, disc) = (Beam { depth: 1, start, end }, Disc { steps: depth, ..disc });
                self.scan(viewer, sector, beam, disc, &mut |_, at, _| is_seen |= at == offset);
            }
        }
        is_seen
    }

    #[inline]
    fn scan(
        &mut self,
        viewer: LocalCell,
        sector: Sector,
        beam: Beam,
        disc: Disc,
        visit: &mut impl FnMut(LocalCell, LocalCell, Seen),
    ) {
        let Self { lattice, opaque, beams } = self;
        if lattice.tiling().is_square_like() && lattice.wraps == [false; 2] {
            let strips = SquareStrips { opaque: *opaque, size: lattice.size, viewer };
            scan(beams, strips, sector, beam, disc, visit);
        } else {
            scan(beams, LatticeStrips::new(*opaque, lattice, viewer), sector, beam, disc, visit);
        }
    }
}

/// The bits of a strip, which begins at the column `first`, for the columns from `low` to `high`.
#[inline(always)]
fn bits_between(first: i64, [low, high]: [i64; 2]) -> u64 {
    let below = |column: i64| (1 << (column - first).clamp(0, STRIP.into())) - 1;
    below(high + 1) & !below(low)
}

/// Follows one beam, and those that it splits into, to the edge of the disc.
#[inline(always)]
fn scan(
    beams: &mut Vec<Beam>,
    mut strips: impl Strips,
    Sector { edge, along }: Sector,
    beam: Beam,
    disc: Disc,
    visit: &mut impl FnMut(LocalCell, LocalCell, Seen),
) {
    let mut next = Some(beam).filter(|_| disc.steps > 0);
    while let Some(Beam { depth, start, end }) = next.take().or_else(|| beams.pop()) {
        // Each end of the beam crosses this row at `crossing / (2 * slope.depth)` columns.
        let [low, high] = [start, end].map(|slope| slope.halves * i64::from(depth));
        let first = (low + start.depth) / (2 * start.depth);
        let last = (high + end.depth - 1) / (2 * end.depth);
        let centres = [
            first + i64::from(2 * first * start.depth < low),
            last - i64::from(2 * last * end.depth > high),
        ];
        let (mut column, mut open_from) = (first, None);
        while column <= last {
            let count = (last + 1 - column).min(STRIP.into()) as i32;
            let offset = edge * depth + along * column as i32;
            let strip = strips.read(offset, along, count);
            let centres = bits_between(column, centres);
            let near = strip.in_reach & bits_between(column, disc.columns(depth));
            for index in set_bits(near & (centres | strip.opaque)) {
                let offset = offset + along * index as i32;
                let seen = if centres >> index & 1 != 0 { Seen::Centre } else { Seen::Wall };
                visit(strips.cell(index, offset), offset, seen);
            }
            let borders = strip.opaque ^ (strip.opaque << 1 | u64::from(open_from.is_none()));
            let wanted = if depth < disc.steps { up_to(count as usize - 1) } else { 0 };
            for column in set_bits(borders & wanted).map(|index| column + index as i64) {
                let border =
                    if column == first { start } else { Slope::before(column as i32, depth) };
                match open_from.take() {
                    Some(start) => beams.push(Beam { depth: depth + 1, start, end: border }),
                    None => open_from = Some(border),
                }
            }
            column += i64::from(count);
        }
        next = open_from.map(|start| Beam { depth: depth + 1, start, end });
    }
}
