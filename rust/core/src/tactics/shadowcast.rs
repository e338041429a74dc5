//! Symmetric shadowcasting, after Albert Ford's article of that name, for every tiling.
//!
//! The cells around a viewer form sectors: four on squares and diamonds, and six on hexagons and
//! bricks. A sector is scanned in rows of growing depth. An opaque cell blocks the slopes that cross
//! its part of the row, and a cell is in view if the slope to its centre is not blocked. The line
//! between two centres crosses the same rows from either end, so sight is symmetric. Slopes are exact
//! fractions.

use crate::Map;
use crate::geometry::{Lattice, LocalCell, Window};
use crate::grid::OpaqueCells;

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

/// A line to a cell in a window never strays farther than this from the window.
const MARGIN: i32 = 4;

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

    /// The cells that a viewer could see, before wrapping. Sight reaches halfway around a map.
    fn window(&self, viewer: LocalCell) -> Window {
        let span = |at: i32, length: i32, wraps: bool| {
            if wraps { at - length / 2..at + length / 2 + 1 } else { 0..length }
        };
        let Lattice { size, wraps, .. } = self.lattice;
        Window {
            columns: span(viewer.x, size.width, wraps[0]),
            rows: span(viewer.y, size.height, wraps[1]),
        }
    }

    /// Visits each cell in view that is at most `steps` steps away, with its axial offset. A cell may
    /// be visited more than once.
    #[inline]
    pub fn each_seen(
        &mut self,
        viewer: LocalCell,
        steps: i32,
        mut visit: impl FnMut(LocalCell, LocalCell, Seen),
    ) {
        visit(viewer, LocalCell::default(), Seen::Centre);
        let (sectors, width) = self.sectors();
        let [start, end] = [0, 2 * width].map(|halves| Slope { halves: halves.into(), depth: 1 });
        for &sector in sectors {
            self.scan(viewer, sector, Beam { depth: 1, start, end }, steps, &mut visit);
        }
    }

    /// Whether [`each_seen`](Self::each_seen) would visit `target` with an offset that `is_near`.
    pub fn sees(
        &mut self,
        viewer: LocalCell,
        target: LocalCell,
        is_near: impl Fn(LocalCell) -> bool,
    ) -> bool {
        let (window, Lattice { size, .. }) = (self.window(viewer), self.lattice);
        let laps = LocalCell::default().window().grown(i32::from(self.lattice.wraps != [false; 2]));
        let mut copies = laps
            .cells()
            .map(|lap| target + LocalCell::new(lap.x * size.width, lap.y * size.height))
            .filter(|&copy| window.contains(copy));
        viewer == target
            || copies.any(|copy| {
                let offset = self.lattice.point(copy) - self.lattice.point(viewer);
                is_near(offset) && self.sees_offset(viewer, offset)
            })
    }

    /// Scans only the slopes that cross one cell.
    fn sees_offset(&mut self, viewer: LocalCell, offset: LocalCell) -> bool {
        let ((sectors, width), mut is_seen) = (self.sectors(), false);
        let cross = |a: LocalCell, b: LocalCell| a.x * b.y - a.y * b.x;
        for &sector @ Sector { edge, along } in sectors {
            // Each sector's two vectors span an area of 1, so these quotients are whole.
            let [depth, column] =
                [cross(offset, along), cross(edge, offset)].map(|area| area / cross(edge, along));
            if depth > 0 && (0..=width * depth).contains(&column) {
                let [start, end] = [column, column + 1].map(|column| Slope {
                    halves: (2 * column - 1).clamp(0, 2 * width * depth).into(),
                    depth: depth.into(),
                });
                let beam = Beam { depth: 1, start, end };
                self.scan(viewer, sector, beam, depth, &mut |_, at, _| is_seen |= at == offset);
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
        steps: i32,
        visit: &mut impl FnMut(LocalCell, LocalCell, Seen),
    ) {
        let (lattice, opaque) = (&self.lattice, self.opaque);
        if lattice.tiling().is_square_like() && lattice.wraps == [false; 2] {
            let size = lattice.size;
            return scan(&mut self.beams, sector, beam, steps, visit, |offset| {
                let cell = Some(viewer + offset).filter(|&cell| size.contains(cell));
                (cell, cell.is_none_or(|cell| opaque.get(cell)))
            });
        }
        let (origin, window) = (lattice.point(viewer), self.window(viewer));
        let bounds = window.grown(MARGIN);
        scan(&mut self.beams, sector, beam, steps, visit, |offset| {
            let unwrapped = lattice.cell_of(origin + offset);
            let cell = lattice.on_map(unwrapped).filter(|_| bounds.contains(unwrapped));
            (cell.filter(|_| window.contains(unwrapped)), cell.is_none_or(|cell| opaque.get(cell)))
        });
    }
}

/// Follows one beam, and those that it splits into, to a depth of `steps`. For an axial offset, `look`
/// gives the cell if a viewer may see it, and whether it is opaque.
#[inline(always)]
fn scan(
    beams: &mut Vec<Beam>,
    sector: Sector,
    beam: Beam,
    steps: i32,
    visit: &mut impl FnMut(LocalCell, LocalCell, Seen),
    look: impl Fn(LocalCell) -> (Option<LocalCell>, bool),
) {
    let mut next = Some(beam).filter(|_| steps > 0);
    while let Some(Beam { depth, start, end }) = next.take().or_else(|| beams.pop()) {
        // Each end of the beam crosses this row at `crossing / (2 * slope.depth)` columns.
        let [low, high] = [start, end].map(|slope| slope.halves * i64::from(depth));
        let first = (low + start.depth) / (2 * start.depth);
        let last = (high + end.depth - 1) / (2 * end.depth);
        let centres = first + i64::from(2 * first * start.depth < low)
            ..=last - i64::from(2 * last * end.depth > high);
        let mut open_from = None;
        let mut offset = sector.edge * depth + sector.along * first as i32;
        for column in first..=last {
            let (cell, is_opaque) = look(offset);
            let shows_centre = (*centres.start() <= column) & (column <= *centres.end());
            if let Some(cell) = cell.filter(|_| shows_centre | is_opaque) {
                visit(cell, offset, if shows_centre { Seen::Centre } else { Seen::Wall });
            }
            if is_opaque == open_from.is_some() && depth < steps {
                let border =
                    if column == first { start } else { Slope::before(column as i32, depth) };
                match open_from.take() {
                    Some(start) => beams.push(Beam { depth: depth + 1, start, end: border }),
                    None => open_from = Some(border),
                }
            }
            offset = offset + sector.along;
        }
        next = open_from.map(|start| Beam { depth: depth + 1, start, end });
    }
}
