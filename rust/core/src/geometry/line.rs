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
    /// On four-sided cells, the step across an upright side, at a corner, and across a level side.
    square_steps: [Direction; 3],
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
        let mut square_steps =
            [sides.first().map_or(Direction::from_index(0), |side| side.direction); 3];
        if let ([_, _], false) = (&sides[..], is_hex) {
            let sign @ LocalCell { x, y } = span.signum();
            let corner = if takes_corners { Direction::of(sign) } else { square_steps[1] };
            let [across, down] = [LocalCell::new(x, 0), LocalCell::new(0, y)].map(Direction::of);
            square_steps = [across, corner, down];
        }
        Self { sides, is_hex, square_steps, span, at: LocalCell::default(), has_leaned: false }
    }

    /// The length of the line, where a step across a side is 1.
    pub fn length(&self) -> f64 {
        let square = dot(normal_of(self.is_hex, self.span), self.span) >> u8::from(self.is_hex);
        (square as f64).sqrt()
    }

    /// The next step on four-sided cells, with its fraction of the line. It has no branch that the
    /// processor could mispredict, because smoothing spends most of its time here.
    #[inline]
    fn cross_square(&mut self) -> (Direction, [i64; 2]) {
        let [x, y] = [(self.at.x, self.span.x), (self.at.y, self.span.y)]
            .map(|(at, span)| [1 + 2 * i64::from(at.abs()), 2 * i64::from(span.abs())]);
        let index = ((x[0] * y[1] - y[0] * x[1]).signum() + 1) as usize;
        self.has_leaned |= (index == 1) & !self.square_steps[1].is_diagonal();
        (self.square_steps[index], [x, x, y][index])
    }

    /// The next step on six-sided cells, with its fraction of the line.
    fn cross_hexagon(&mut self) -> (Direction, [i64; 2]) {
        let (at, span) = (self.at, self.span);
        let fraction =
            |side: &Side| (side.limit + 2 * dot(side.normal, at), 2 * dot(side.normal, span));
        let (mut direction, (mut above, mut below), mut is_tied) =
            (self.sides[0].direction, fraction(&self.sides[0]), false);
        for side in &self.sides[1..] {
            let (other_above, other_below) = fraction(side);
            // Two sides of a brick can lie on one line. The neighbour nearer to the crossing wins.
            let nearness = |direction: Direction| {
                let normal = normal_of(true, direction.offset());
                above * dot(normal, span) - below * dot(normal, at)
            };
            let order = (other_above * below).cmp(&(above * other_below));
            match order.then_with(|| nearness(direction).cmp(&nearness(side.direction))) {
                std::cmp::Ordering::Less => {
                    (direction, above, below, is_tied) =
                        (side.direction, other_above, other_below, false);
                }
                std::cmp::Ordering::Equal => is_tied = true,
                std::cmp::Ordering::Greater => {}
            }
        }
        self.has_leaned |= is_tied;
        (direction, [above, below])
    }
}

impl Iterator for Line {
    type Item = (Direction, f64);

    #[inline(always)]
    fn next(&mut self) -> Option<(Direction, f64)> {
        if self.at == self.span {
            return None;
        }
        let (direction, [above, below]) =
            if self.is_hex { self.cross_hexagon() } else { self.cross_square() };
        self.at = self.at + direction.offset();
        Some((direction, above as f64 / below as f64))
    }
}
