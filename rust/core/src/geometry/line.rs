//! Grid traversal (ray casting): the cells on a straight line between the centres of two cells.

use smallvec::SmallVec;

use super::{Direction, Lattice, LocalCell, TileShape};

/// One side of a cell, as the line may cross it.
struct Side {
    direction: Direction,
    /// The side lies where `2 * normal · offset` reaches `limit`.
    normal: [i64; 2],
    limit: i64,
}

/// Yields each step along a line, with the fraction of the line that lies before that step.
pub(crate) struct Line {
    sides: SmallVec<[Side; 3]>,
    is_hex: bool,
    takes_corners: bool,
    span: LocalCell,
    /// The current point, relative to the start.
    at: LocalCell,
    /// Whether the line has hit a corner exactly, and had to choose a side to pass it on.
    pub has_leaned: bool,
}

fn dot(normal: [i64; 2], offset: LocalCell) -> i64 {
    normal[0] * i64::from(offset.x) + normal[1] * i64::from(offset.y)
}

/// The vector whose `dot` with another axial offset is proportional to their true dot product.
fn normal_of(is_hex: bool, offset: LocalCell) -> [i64; 2] {
    let [x, y] = [offset.x, offset.y].map(i64::from);
    if is_hex { [2 * x + y, x + 2 * y] } else { [x, y] }
}

impl Line {
    /// `span` is the axial offset from the start to the end. Where four cells meet, the line steps
    /// diagonally if `takes_corners` is set. It passes other corners on the left if `leans_left` is
    /// set, and on the right otherwise.
    pub fn new(lattice: &Lattice, span: LocalCell, takes_corners: bool, leans_left: bool) -> Self {
        let (is_hex, is_brick) =
            (lattice.is_hex(), lattice.tiling().shape == TileShape::HalfOffsetSquare);
        let side = |direction: Direction| {
            let step = direction.offset();
            let normal =
                if is_brick && step.y != 0 { [0, step.y.into()] } else { normal_of(is_hex, step) };
            Side { direction, normal, limit: dot(normal, step) }
        };
        let mut sides: SmallVec<[Side; 3]> =
            lattice.sides().map(side).filter(|side| dot(side.normal, span) > 0).collect();
        let leftward =
            [span.y, -span.x].map(|part| i64::from(if leans_left { part } else { -part }));
        sides.sort_by_key(|side| -dot(leftward, side.direction.offset()));
        Self {
            sides,
            is_hex,
            takes_corners: takes_corners && !is_hex,
            span,
            at: LocalCell::default(),
            has_leaned: false,
        }
    }

    /// The length of the line, where a step across a side is 1.
    pub fn length(&self) -> f64 {
        let square = dot(normal_of(self.is_hex, self.span), self.span) >> u8::from(self.is_hex);
        (square as f64).sqrt()
    }
}

impl Iterator for Line {
    type Item = (Direction, f64);

    fn next(&mut self) -> Option<(Direction, f64)> {
        let (at, span) = (self.at, self.span);
        let fraction =
            |side: &Side| (side.limit + 2 * dot(side.normal, at), 2 * dot(side.normal, span));
        let (first, others) = self.sides.split_first().filter(|_| at != span)?;
        let (mut direction, (mut above, mut below), mut tied) =
            (first.direction, fraction(first), None);
        for side in others {
            let (other_above, other_below) = fraction(side);
            // Two sides of a brick can lie on one line. The neighbour nearer to the crossing wins.
            let nearness = |direction: Direction| {
                let normal = normal_of(self.is_hex, direction.offset());
                above * dot(normal, span) - below * dot(normal, at)
            };
            let order = (other_above * below).cmp(&(above * other_below));
            match order.then_with(|| nearness(direction).cmp(&nearness(side.direction))) {
                std::cmp::Ordering::Less => {
                    (direction, above, below, tied) =
                        (side.direction, other_above, other_below, None);
                }
                std::cmp::Ordering::Equal => tied = Some(side.direction),
                std::cmp::Ordering::Greater => {}
            }
        }
        match tied {
            Some(tied) if self.takes_corners => {
                direction = Direction::of(direction.offset() + tied.offset())
            }
            _ => self.has_leaned |= tied.is_some(),
        }
        self.at = at + direction.offset();
        Some((direction, above as f64 / below as f64))
    }
}
