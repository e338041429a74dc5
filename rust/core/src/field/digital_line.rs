//! Bresenham's line: a chain of neighbouring cells that stays close to a straight line.

use crate::geometry::{Direction, Lattice, LocalCell};

/// Yields the steps of a line. Where two cells are equally close to the line, it takes one of them,
/// whereas a [`Line`](crate::geometry::Line) tells exactly which cells a line touches.
pub(crate) struct DigitalLine {
    /// The two directions that the line lies between, and the number of steps in each.
    steps: [(Direction, i32); 2],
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

    pub fn directions(&self) -> [Direction; 2] {
        self.steps.map(|(direction, _)| direction)
    }

    /// Skips all the steps that it can without taking more than `rooms` in each of the two directions.
    /// Returns their sum as an axial offset.
    pub fn skip_within(&mut self, rooms: [i32; 2]) -> LocalCell {
        let [a, b] = self.steps.map(|(_, count)| 2 * i64::from(count));
        // The error grows by `b` with each first step and falls by `a` with each second one. It stays
        // from `-a` up to `b`, which fixes how many steps of each kind come before any other.
        let until = |room: i32, error: i64, own: i64, other: i64| match own {
            0 => i64::MAX,
            _ => i64::from(room) + (error + other * i64::from(room) + own).div_euclid(own),
        };
        let ends = [until(rooms[0], self.error, a, b), until(rooms[1], -self.error - 1, b, a)];
        let count = ends[0].min(ends[1]).min(self.left.into());
        let second = (self.error + b * count + a) / (a + b).max(1);
        self.error += b * (count - second) - a * second;
        self.left -= count as i32;
        let [first_step, second_step] = self.directions().map(Direction::offset);
        first_step * (count - second) as i32 + second_step * second as i32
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

#[test]
fn skipping_equals_stepping() {
    let lattice = Lattice::new(Default::default(), Default::default(), [false; 2]);
    let mut dice = fastrand::Rng::with_seed(1);
    for _ in 0..5000 {
        let span = LocalCell::new(dice.i32(-20..20), dice.i32(-20..20));
        let [mut skipped, stepped] = [(); 2].map(|()| DigitalLine::new(&lattice, span, false));
        let mut stepped = stepped.map(Direction::offset).peekable();
        for _ in 0..3 {
            let (rooms, mut sum) = ([dice.i32(0..9), dice.i32(0..9)], LocalCell::default());
            let fits = |sum: LocalCell| sum.x.abs() <= rooms[0] && sum.y.abs() <= rooms[1];
            while let Some(step) = stepped.next_if(|&step| fits(sum + step)) {
                sum = sum + step;
            }
            assert_eq!(skipped.skip_within(rooms), sum, "{span:?}");
            assert_eq!(skipped.next().map(Direction::offset), stepped.next());
        }
    }
}
