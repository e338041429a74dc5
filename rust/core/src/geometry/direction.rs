use super::Spot;

/// One of the eight steps. They are numbered in the order in which the engine lists neighbours:
/// up, right, down, left, up-left, up-right, down-right, down-left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Direction(u8);

impl Direction {
    const OFFSETS: [Spot; 8] = [
        Spot::new(0, -1),
        Spot::new(1, 0),
        Spot::new(0, 1),
        Spot::new(-1, 0),
        Spot::new(-1, -1),
        Spot::new(1, -1),
        Spot::new(1, 1),
        Spot::new(-1, 1),
    ];

    pub const fn from_index(index: usize) -> Self {
        Self(index as u8 & 7)
    }

    pub const fn index(self) -> usize {
        self.0 as usize & 7
    }

    pub const fn offset(self) -> Spot {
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
