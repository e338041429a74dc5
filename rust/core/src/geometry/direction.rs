//! The eight directions, and sets of them.

use super::LocalCell;

/// One of the eight steps. They are numbered in the order in which the engine lists neighbours:
/// up, right, down, left, up-left, up-right, down-right, down-left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Direction(u8);

impl Direction {
    const OFFSETS: [LocalCell; 8] = [
        LocalCell::new(0, -1),
        LocalCell::new(1, 0),
        LocalCell::new(0, 1),
        LocalCell::new(-1, 0),
        LocalCell::new(-1, -1),
        LocalCell::new(1, -1),
        LocalCell::new(1, 1),
        LocalCell::new(-1, 1),
    ];

    pub const fn from_index(index: usize) -> Self {
        Self(index as u8 & 7)
    }

    /// The direction with the signs of `offset`, which is not zero.
    #[inline]
    pub const fn of(offset: LocalCell) -> Self {
        Self([4, 0, 5, 3, 0, 1, 7, 2, 6][(4 + 3 * offset.y.signum() + offset.x.signum()) as usize])
    }

    pub const fn index(self) -> usize {
        self.0 as usize & 7
    }

    pub const fn offset(self) -> LocalCell {
        Self::OFFSETS[self.index()]
    }

    pub const fn opposite(self) -> Self {
        Self(self.0 ^ 2)
    }

    pub const fn is_diagonal(self) -> bool {
        self.0 >= 4
    }
}

/// A set of directions, one bit each. It iterates in their order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Directions(pub u8);

impl Directions {
    #[inline]
    pub fn contains(self, direction: Direction) -> bool {
        self.0 >> direction.index() & 1 != 0
    }

    /// For each direction, the neighbour of `cell` if it is in the set, and else `cell` itself.
    #[inline(always)]
    pub fn cells_from(self, cell: LocalCell) -> [LocalCell; 8] {
        std::array::from_fn(|lane| cell + Direction::OFFSETS[lane] * i32::from(self.0 >> lane & 1))
    }
}

impl Iterator for Directions {
    type Item = Direction;

    #[inline]
    fn next(&mut self) -> Option<Direction> {
        if self.0 == 0 {
            return None;
        }
        let first = Direction(self.0.trailing_zeros() as u8);
        self.0 &= self.0 - 1;
        Some(first)
    }
}
