//! The engine's four distance measures, with the same rounding as in the engine.

use wide::f32x4;

use crate::geometry::{DiagonalCost, LocalCell};

/// A measure of the distance between two cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Heuristic {
    /// The length of the straight line.
    #[default]
    Euclidean,
    /// The sum of the differences in x and y.
    Manhattan,
    /// The length of a path with straight steps of 1 and diagonal steps of √2.
    Octile,
    /// The larger of the differences in x and y.
    Chebyshev,
}

impl Heuristic {
    /// √2 − 1, rounded from 64 bits. Subtracting 1 from the 32-bit √2 gives a smaller value.
    const OCTILE_EXTRA: f32 = f32::from_bits(0x3ED4_13CD);

    /// The length of a diagonal step on a map that measures steps in this way.
    pub(super) fn diagonal(self) -> DiagonalCost {
        match self {
            Self::Euclidean | Self::Octile => DiagonalCost::SQRT_2,
            Self::Manhattan => DiagonalCost::of(2.0),
            Self::Chebyshev => DiagonalCost::of(1.0),
        }
    }

    /// The length of one offset.
    #[inline]
    pub(super) fn length(self, offset: LocalCell) -> f32 {
        self.lengths(f32x4::splat(offset.x as f32), f32x4::splat(offset.y as f32)).to_array()[0]
    }

    /// The lengths of four offsets. It rounds after every operation, as the engine does. `hypot` or
    /// a fused multiply-add would give other results.
    #[inline(always)]
    pub(super) fn lengths(self, dx: f32x4, dy: f32x4) -> f32x4 {
        if self == Self::Euclidean {
            return (dx * dx + dy * dy).sqrt();
        }
        let (short, long) = (dx.abs().fast_min(dy.abs()), dx.abs().fast_max(dy.abs()));
        short * [0.0, 1.0, Self::OCTILE_EXTRA, 0.0][self as usize] + long
    }
}
