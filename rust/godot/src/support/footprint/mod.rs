//! Finds the cells that polygons cover, on any tiling.
//!
//! Only the cells near an edge are tested one by one. The cells between them are taken as whole
//! spans, so the time depends on the outline of a polygon and not on its area.

mod area;

use std::collections::BTreeMap;

use area::{Point, area, clip, contains, edges, thickness, union_area};
use fast_grid::{Cell, Layout, Region};

pub type Polygon = Vec<[f32; 2]>;

/// Rounding can make a polygon overlap a cell that it only touches by up to this share.
const ROUNDING: f64 = 2e-4;

/// A body that is pushed against a wall can sink this far into the wall's cell, as a share of the
/// cell's width.
const CONTACT_DEPTH: f64 = 1.0 / 32.0;

/// The cells of one row from `left` up to, but not including, `right`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Span {
    y: i32,
    left: i32,
    right: i32,
}

/// A set of cells, as sorted spans that do not touch.
#[derive(Default)]
pub struct Footprint(Vec<Span>);

/// Coordinates in which the cell (x, y) lies around the point (x, y).
struct CellSpace {
    layout: Layout,
    /// The centre of the cell (0, 0), in cell sizes.
    origin: Point,
    /// The rows of the matrix that converts from cell sizes.
    matrix: [Point; 2],
    /// The corners of a cell around its point, for each value of [`parity`].
    outlines: [Vec<Point>; 4],
    /// The lowest and the highest corner of a box around all the outlines.
    reach: [Point; 2],
}

/// Cells of equal parity have neighbours at the same offsets, on every tiling.
pub fn parity(cell: Cell) -> usize {
    (cell.x & 1 | (cell.y & 1) << 1) as usize
}

/// A cell of each parity.
pub const PARITY_CELLS: [Cell; 4] =
    [Cell::new(0, 0), Cell::new(1, 0), Cell::new(0, 1), Cell::new(1, 1)];

/// Returns the cells that are in both regions.
pub fn intersection(a: Region, b: Region) -> Region {
    let overlap = |starts: [i32; 2], lengths: [i32; 2]| {
        let ends = [0, 1].map(|own| i64::from(starts[own]) + i64::from(lengths[own]));
        let start = starts[0].max(starts[1]);
        Some((start, (ends[0].min(ends[1]) - i64::from(start)).max(0) as i32))
            .filter(|&(_, length)| length > 0)
    };
    let sides =
        overlap([a.x, b.x], [a.width, b.width]).zip(overlap([a.y, b.y], [a.height, b.height]));
    sides.map_or_else(Region::default, |((x, width), (y, height))| Region::new(x, y, width, height))
}

impl CellSpace {
    fn new(layout: Layout) -> Self {
        let mut unit = layout;
        (unit.cell_size, unit.offset) = ([1.0; 2], [0.0; 2]);
        let origin = unit.centre_of(Cell::new(0, 0)).map(f64::from);
        let [[a, b], [c, d]] = [Cell::new(2, 0), Cell::new(0, 2)].map(|cell| {
            [0, 1].map(|axis| (f64::from(unit.centre_of(cell)[axis]) - origin[axis]) / 2.0)
        });
        let matrix = [[d, -c], [-b, a]].map(|row| row.map(|part| part / (a * d - b * c)));
        let reach = [[-0.5; 2], [0.5; 2]];
        let mut space = Self { layout: unit, origin, matrix, outlines: Default::default(), reach };
        space.outlines = PARITY_CELLS.map(|cell| {
            let corners = unit.outline_of(cell).map(|corner| space.point(corner));
            let mut outline: Vec<_> =
                corners.map(|[x, y]| [x - f64::from(cell.x), y - f64::from(cell.y)]).collect();
            if area(&outline) < 0.0 {
                outline.reverse();
            }
            outline
        });
        space.reach = bounds(space.outlines.iter().flatten().chain(&reach));
        Self { layout, ..space }
    }

    fn point(&self, position: [f32; 2]) -> Point {
        let [u, v] = [0, 1].map(|axis| {
            let from_offset = f64::from(position[axis]) - f64::from(self.layout.offset[axis]);
            from_offset / f64::from(self.layout.cell_size[axis]) - self.origin[axis]
        });
        self.matrix.map(|[a, b]| a * u + b * v)
    }

    /// Returns the first cell along an axis that can touch the range from `low` to `high`, and the
    /// cell after the last. Both are limited to the region.
    fn touching(&self, region: Region, axis: usize, [low, high]: [f64; 2]) -> [i32; 2] {
        let (first, length) = [(region.x, region.width), (region.y, region.height)][axis];
        [(low - self.reach[1][axis]).ceil(), (high - self.reach[0][axis]).floor() + 1.0]
            .map(|end| (end as i32).clamp(first, first + length))
    }

    /// Lists the ranges of cells in a row that an edge of the polygon can touch, from the left.
    fn edge_ranges(&self, polygon: &[Point], region: Region, y: i32) -> Vec<[i32; 2]> {
        let [top, bottom] = self.reach.map(|corner| corner[1] + f64::from(y));
        let in_row = |(a, b): &(Point, Point)| a[1].max(b[1]) >= top && a[1].min(b[1]) <= bottom;
        let ranges = edges(polygon).filter(in_row).map(|(a, b)| {
            let [from, to] = [a, b].map(|end| match end[1].clamp(top, bottom) {
                height if height == end[1] => end[0],
                height => area::x_at(a, b, height),
            });
            self.touching(region, 0, [from.min(to), from.max(to)])
        });
        let mut ranges: Vec<_> = ranges.collect();
        ranges.sort_unstable();
        ranges
    }

    /// Returns the part of a polygon that lies in a row of cells.
    fn part_in_row(&self, polygon: &[Point], y: i32) -> Vec<Point> {
        let [top, bottom] = self.reach.map(|corner| corner[1] + f64::from(y));
        let (mut below, mut part) = (Vec::new(), Vec::new());
        clip(polygon, ([0.0, top], [1.0, top]), &mut below);
        clip(&below, ([1.0, bottom], [0.0, bottom]), &mut part);
        part
    }

    /// Stores the part of a polygon that lies in a cell, around the cell's point, in `part`.
    /// It leaves out what lies within `margin` of the sides of the cell.
    fn part_in_cell(
        &self,
        polygon: &[Point],
        cell: Cell,
        margin: f64,
        [part, spare]: &mut [Vec<Point>; 2],
    ) {
        part.clear();
        part.extend(polygon.iter().map(|[x, y]| [x - f64::from(cell.x), y - f64::from(cell.y)]));
        let outline = &self.outlines[parity(cell)];
        let middle = [0, 1].map(|axis| outline[0][axis].midpoint(outline[outline.len() / 2][axis]));
        let shrunk =
            |end: Point| [0, 1].map(|axis| end[axis] + (middle[axis] - end[axis]) * 2.0 * margin);
        for (from, to) in edges(outline) {
            clip(part, (shrunk(from), shrunk(to)), spare);
            std::mem::swap(part, spare);
        }
    }
}

fn bounds<'a>(points: impl Iterator<Item = &'a Point>) -> [Point; 2] {
    points.fold([[f64::INFINITY; 2], [f64::NEG_INFINITY; 2]], |[low, high], &[x, y]| {
        [[low[0].min(x), low[1].min(y)], [high[0].max(x), high[1].max(y)]]
    })
}

impl Footprint {
    /// Finds the cells of `region` of which the polygons together cover at least the share
    /// `coverage`. With a share of 0, any overlap counts. `region` must be valid for a map.
    pub fn new(polygons: &[Polygon], layout: Layout, region: Region, coverage: f64) -> Self {
        Self::with_margin(polygons, layout, region, coverage, 0.0)
    }

    /// Like [`Self::new`], but a share of 0 leaves out the cells that a body only rests against.
    pub fn of_bodies(polygons: &[Polygon], layout: Layout, region: Region, coverage: f64) -> Self {
        let margin = if coverage == 0.0 { CONTACT_DEPTH } else { 0.0 };
        Self::with_margin(polygons, layout, region, coverage, margin)
    }

    fn with_margin(
        polygons: &[Polygon],
        layout: Layout,
        region: Region,
        coverage: f64,
        margin: f64,
    ) -> Self {
        // The area of a cell is 1 in these coordinates.
        let (space, least_area) = (CellSpace::new(layout), (coverage - ROUNDING).max(ROUNDING));
        let (mut spans, mut buffers) = (Vec::new(), [Vec::new(), Vec::new()]);
        let mut small_parts = BTreeMap::<_, Vec<_>>::new();
        for polygon in polygons.iter().filter(|polygon| polygon.len() >= 3) {
            let polygon: Vec<_> = polygon.iter().map(|&corner| space.point(corner)).collect();
            if !polygon.as_flattened().iter().all(|part| part.is_finite()) {
                continue;
            }
            // A thin wall on the line between two cells must not slip between their margins.
            let margin = margin.min(thickness(&polygon) / 4.0);
            let [low, high] = bounds(polygon.iter());
            let [top, bottom] = space.touching(region, 1, [low[1], high[1]]);
            for y in top..bottom {
                let (in_row, mut next) = (space.part_in_row(&polygon, y), region.x);
                for [left, right] in space.edge_ranges(&polygon, region, y) {
                    if next < left && contains(&polygon, [next, y].map(f64::from)) {
                        spans.push(Span { y, left: next, right: left });
                    }
                    for x in next.max(left)..right {
                        space.part_in_cell(&in_row, Cell::new(x, y), margin, &mut buffers);
                        let covered = area(&buffers[0]).abs();
                        if covered >= least_area {
                            spans.push(Span { y, left: x, right: x + 1 });
                        } else if covered >= ROUNDING && polygons.len() > 1 {
                            small_parts.entry((x, y)).or_default().push(buffers[0].clone());
                        }
                    }
                    next = next.max(right);
                }
            }
        }
        for ((x, y), parts) in small_parts {
            let sum: f64 = parts.iter().map(|part| area(part).abs()).sum();
            if sum >= least_area && union_area(&parts) >= least_area {
                spans.push(Span { y, left: x, right: x + 1 });
            }
        }
        spans.sort_unstable();
        spans.dedup_by(|next, span| {
            let is_joined = next.y == span.y && next.left <= span.right;
            span.right = if is_joined { span.right.max(next.right) } else { span.right };
            is_joined
        });
        Self(spans)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn cell_count(&self) -> usize {
        self.0.iter().map(|span| (span.right - span.left) as usize).sum()
    }

    /// Lists the cells row by row.
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        self.0.iter().flat_map(|span| (span.left..span.right).map(|x| Cell::new(x, span.y)))
    }

    /// Lists the cells as regions of one row each.
    pub fn regions(&self) -> impl Iterator<Item = Region> {
        self.0.iter().map(|span| Region::new(span.left, span.y, span.right - span.left, 1))
    }

    /// Returns the cells that are not in `other`.
    pub fn without(&self, other: &Self) -> Self {
        let mut spans = Vec::new();
        for &(mut span) in &self.0 {
            let first = other.0.partition_point(|cut| (cut.y, cut.right) <= (span.y, span.left));
            let end = (span.y, span.right);
            for cut in other.0[first..].iter().take_while(|cut| (cut.y, cut.left) < end) {
                spans.push(Span { right: cut.left, ..span });
                span.left = cut.right;
            }
            spans.push(span);
        }
        spans.retain(|span| span.left < span.right);
        Self(spans)
    }
}
