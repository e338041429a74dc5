//! Bresenham's line: a chain of neighbouring cells that stays close to a straight line.

use crate::geometry::{Direction, Lattice, LocalCell};

/// Yields the steps of a line. Where two cells are equally close to the line, it takes one of them,
/// whereas a [`Line`](crate::geometry::Line) tells exactly which cells a line touches.
pub(crate) struct DigitalLine {
    /// The two directions that the line lies between, and the number of steps in each.
    pub steps: [(Direction, i32); 2],
    /// This is negative when the next step goes in the first direction.
    error: i64,
    left: i32,
}

impl DigitalLine {
    /// `span` is the axial offset from the start to the end. Unless `takes_diagonals` is set, each
    /// step crosses a side of a cell.
    #[inline]
    pub fn new(lattice: &Lattice, span: LocalCell, takes_diagonals: bool) -> Self {
        let (sign, [x, y]) = (span.signum(), [span.x.abs(), span.y.abs()]);
        let [across, down] = [LocalCell::new(sign.x, 0), LocalCell::new(0, sign.y)];
        let has_diagonal = if lattice.is_hex() { sign.x * sign.y < 0 } else { takes_diagonals };
        let steps = match has_diagonal {
            true if x > y => [(across, x - y), (sign, y)],
            true => [(down, y - x), (sign, x)],
            false => [(across, x), (down, y)],
        };
        let [(_, first), (_, second)] = steps;
        Self {
            // A direction that has no steps may have no offset either.
            steps: steps.map(|(offset, count)| {
                (if count > 0 { Direction::of(offset) } else { Direction::from_index(0) }, count)
            }),
            error: i64::from(second - first),
            left: first + second,
        }
    }
}

impl Iterator for DigitalLine {
    type Item = Direction;

    #[inline]
    fn next(&mut self) -> Option<Direction> {
        self.left = (self.left > 0).then(|| self.left - 1)?;
        let [(first, first_count), (second, second_count)] = self.steps;
        let is_first = self.error < 0;
        self.error += 2 * i64::from(if is_first { second_count } else { -first_count });
        Some(if is_first { first } else { second })
    }
}
