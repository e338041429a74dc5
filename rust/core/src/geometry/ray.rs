//! Ray casting between any two points, where [`Line`](super::Line) joins only the centres of cells.

use super::{Cell, Direction, Lattice, Layout, LocalCell, LocalPlace, TileShape};

pub(crate) type Vector = [f64; 2];

/// A ray that misses a corner by less than this part of a cell goes through the corner.
const TOLERANCE: f64 = 1e-3;

const SQUARE_SIDES: [usize; 4] = [0, 1, 2, 3];
const HEX_SIDES: [usize; 6] = [0, 5, 1, 2, 7, 3];

fn vector(offset: LocalCell) -> Vector {
    [offset.x, offset.y].map(f64::from)
}

fn dot(a: Vector, b: Vector) -> f64 {
    a[0] * b[0] + a[1] * b[1]
}

/// The square of the distance from a point to the segment between the origin and `end`.
pub(crate) fn distance_squared_to_segment(point: Vector, end: Vector) -> f64 {
    let share = (dot(point, end) / dot(end, end).max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
    let gap = [point[0] - end[0] * share, point[1] - end[1] * share];
    dot(gap, gap)
}

/// The directions across the sides of a cell, in order around it.
fn sides(lattice: &Lattice) -> &'static [usize] {
    if lattice.is_hex() { &HEX_SIDES } else { &SQUARE_SIDES }
}

/// A point in a cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct CellPoint {
    pub place: LocalPlace,
    /// The axial offset from the centre of the cell.
    pub offset: Vector,
}

impl From<LocalPlace> for CellPoint {
    fn from(place: LocalPlace) -> Self {
        Self { place, offset: [0.0; 2] }
    }
}

/// Converts between axial offsets and offsets in the world.
#[derive(Clone, Copy)]
pub(crate) struct Axes([Vector; 2]);

impl Axes {
    pub fn new(mut layout: Layout, lattice: &Lattice) -> Self {
        (layout.offset, layout.tiling) = ([0.0; 2], lattice.tiling());
        let centre = |cell: LocalCell| layout.centre_of(Cell::new(cell.x, cell.y)).map(f64::from);
        let (zero, origin) = (LocalCell::default(), centre(LocalCell::default()));
        let ends = [1, 2].map(|index| centre(lattice.beside(zero, Direction::from_index(index))));
        Self(ends.map(|end| [end[0] - origin[0], end[1] - origin[1]]))
    }

    #[inline]
    pub fn to_world(self, [x, y]: Vector) -> Vector {
        [0, 1].map(|axis| x * self.0[0][axis] + y * self.0[1][axis])
    }

    pub fn to_axial(self, [x, y]: Vector) -> Vector {
        let [[a, b], [c, d]] = self.0;
        [x * d - y * c, y * a - x * b].map(|part| part / (a * d - b * c))
    }

    /// Each corner of a cell in order, as its offset in the world and the two sides that meet there.
    pub fn corners(self, lattice: &Lattice) -> impl Iterator<Item = (Vector, [Direction; 2])> {
        let (sides, shape) = (sides(lattice), lattice.tiling().shape);
        (0..sides.len()).map(move |index| {
            let pair =
                [index, (index + 1) % sides.len()].map(|at| Direction::from_index(sides[at]));
            let [x, y] = vector(pair[0].offset() + pair[1].offset());
            let corner = match shape {
                TileShape::Hexagon => [x / 3.0, y / 3.0],
                // A brick has a corner in the middle of each long side, where two others meet.
                TileShape::HalfOffsetSquare => {
                    [(2.0 * x + y).clamp(-1.0, 1.0) / 2.0 - y.signum() / 4.0, y.signum() / 2.0]
                }
                _ => [x / 2.0, y / 2.0],
            };
            (self.to_world(corner), pair)
        })
    }
}

/// Yields each step along a straight line, with the fraction of the line that lies before it.
#[derive(Clone)]
pub(crate) struct Ray {
    /// The axial offset from the start to the end.
    pub span: Vector,
    /// The axial offset from the start to the centre of the current cell.
    pub centre: Vector,
    /// Each side that the ray can cross, with its normal divided by the ray's speed across it, and
    /// the fraction of the ray that leads from a centre to that side.
    sides: [(Direction, Vector, f64); 4],
    count: usize,
    is_hex: bool,
    takes_corners: bool,
    /// [`TOLERANCE`] as a fraction of the ray.
    slack: f64,
}

impl Ray {
    /// Where four cells meet, the ray steps diagonally if `takes_corners` is set.
    pub fn new(lattice: &Lattice, [from, to]: [CellPoint; 2], takes_corners: bool) -> Self {
        let whole = vector(lattice.point(to.place.cell) - lattice.point(from.place.cell));
        let span = [0, 1].map(|axis| whole[axis] + (to.offset[axis] - from.offset[axis]));
        let (is_hex, shape) = (lattice.is_hex(), lattice.tiling().shape);
        let mut ray = Self {
            span,
            centre: from.offset.map(|part| -part),
            sides: [(Direction::from_index(0), [0.0; 2], 0.0); 4],
            count: 0,
            is_hex,
            takes_corners: takes_corners && !is_hex,
            slack: TOLERANCE / span[0].abs().max(span[1].abs()),
        };
        for direction in sides(lattice).iter().copied().map(Direction::from_index) {
            let step @ [x, y] = vector(direction.offset());
            let normal = match shape {
                TileShape::HalfOffsetSquare if y != 0.0 => [0.0, y],
                _ if is_hex => [2.0 * x + y, x + 2.0 * y],
                _ => step,
            };
            let speed = dot(normal, span);
            if speed > 1e-9 && speed.is_finite() {
                let normal = normal.map(|part| part / speed);
                ray.sides[ray.count] = (direction, normal, dot(normal, step) / 2.0);
                ray.count += 1;
            }
        }
        ray
    }

    /// Of two neighbours that meet the ray at the same point, returns the one nearer to that point.
    fn nearer(&self, pair: [Direction; 2], share: f64) -> Direction {
        let gap = |direction: Direction| {
            let step = vector(direction.offset());
            let [x, y] =
                [0, 1].map(|axis| self.centre[axis] + step[axis] - self.span[axis] * share);
            x * x + x * y + y * y
        };
        pair[usize::from(gap(pair[1]) < gap(pair[0]))]
    }
}

impl Iterator for Ray {
    type Item = (Direction, f64);

    #[inline]
    fn next(&mut self) -> Option<(Direction, f64)> {
        let mut crossings = self.sides[..self.count]
            .iter()
            .map(|&(direction, normal, half)| (direction, half + dot(normal, self.centre)));
        let (mut direction, mut share) = crossings.next()?;
        for (other, other_share) in crossings {
            if self.takes_corners && (other_share - share).abs() <= self.slack {
                direction = Direction::of(direction.offset() + other.offset());
            } else if self.is_hex && other_share == share {
                direction = self.nearer([direction, other], share);
            } else if other_share < share {
                (direction, share) = (other, other_share);
            }
        }
        // A share that is not a number ends the ray too.
        (share < 1.0 - self.slack).then(|| {
            let step = vector(direction.offset());
            self.centre = [self.centre[0] + step[0], self.centre[1] + step[1]];
            (direction, share.max(0.0))
        })
    }
}
