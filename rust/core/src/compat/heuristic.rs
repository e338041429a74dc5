use wide::f32x4;

use crate::geometry::LocalCell;

/// A measure of the distance between two cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Heuristic {
    /// The straight line.
    #[default]
    Euclidean,
    /// The sum of the two differences.
    Manhattan,
    /// Straight steps of 1 and diagonal steps of √2.
    Octile,
    /// The larger difference.
    Chebyshev,
}

impl Heuristic {
    /// √2 − 1, rounded from 64 bits. Subtracting 1 from the 32-bit √2 is one bit short.
    const OCTILE_EXTRA: f32 = f32::from_bits(0x3ED4_13CD);

    /// Rounds after every operation, as the engine does; `hypot` or a fused multiply-add would not.
    #[inline]
    pub(super) fn length(self, offset: LocalCell) -> f32 {
        let (dx, dy) = (offset.x as f32, offset.y as f32);
        let by_size =
            || if dx.abs() < dy.abs() { (dx.abs(), dy.abs()) } else { (dy.abs(), dx.abs()) };
        match self {
            Self::Euclidean => (dx * dx + dy * dy).sqrt(),
            Self::Manhattan => dx.abs() + dy.abs(),
            Self::Octile => by_size().0 * Self::OCTILE_EXTRA + by_size().1,
            Self::Chebyshev => by_size().1,
        }
    }

    /// The same for four offsets.
    #[inline(always)]
    pub(super) fn lengths(self, dx: f32x4, dy: f32x4) -> f32x4 {
        if self == Self::Euclidean {
            return (dx * dx + dy * dy).sqrt();
        }
        let (short, long) = (dx.abs().fast_min(dy.abs()), dx.abs().fast_max(dy.abs()));
        short * [0.0, 1.0, Self::OCTILE_EXTRA, 0.0][self as usize] + long
    }
}
