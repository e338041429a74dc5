//! The height of each cell, and a summary of the slopes between cells.
//!
//! The *slope* of a cell is the greatest difference between its height and a neighbour's, rounded up
//! to one of 256 classes. It is the same for all agents. Slopes show at once whether an agent's
//! limits matter anywhere on a map, and where.

use serde::{Deserialize, Serialize};

use super::{Plane, Tile, Value};
use crate::{Error, Result};

/// The bits of the least slope that has a class of its own. Each doubling has eight classes, so
/// whole numbers up to 16 are exact.
const LEAST_SLOPE: u32 = (1.0f32 / 1024.0).to_bits();
const CLASS_SHIFT: u32 = 20;

#[derive(
    Clone, Copy, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable, Serialize, Deserialize,
)]
#[repr(transparent)]
pub(crate) struct Height(pub f32);

impl Height {
    const MAX: f32 = 1e6;

    pub fn new(height: f32) -> Result<Self> {
        let (value, most) = (f64::from(height), f64::from(Self::MAX));
        match height.abs() <= Self::MAX {
            true => Ok(Self(height + 0.0)),
            false => Err(Error::BadNumber { name: "height", value, least: -most, most }),
        }
    }

    /// The difference between two heights, less what rounding may have added to it. A step from 0.2
    /// to 0.3 is then within a limit of 0.1.
    #[inline]
    pub fn gap(self, other: Self) -> f32 {
        (self.0 - other.0).abs() - self.0.abs().max(other.0.abs()) * (4.0 * f32::EPSILON)
    }
}

impl Value for Height {
    /// The number of cells whose height is not 0.
    type Tally = i64;

    #[inline]
    fn plain() -> &'static Tile<Self> {
        static PLAIN: Tile<Height> = [Height(0.0); _];
        &PLAIN
    }

    #[inline]
    fn record(self, tally: &mut i64, change: i32) {
        *tally += i64::from(self.0 != 0.0) * i64::from(change);
    }
}

impl Plane<Height> {
    pub fn is_flat(&self) -> bool {
        self.tally().is_none_or(|&count| count == 0)
    }
}

/// The class of a slope.
#[inline]
pub(crate) fn slope_class(gap: f32) -> u8 {
    let above = gap.to_bits().saturating_sub(LEAST_SLOPE).div_ceil(1 << CLASS_SHIFT);
    if gap > 0.0 { (above + 1).min(255) as u8 } else { 0 }
}

/// The highest class whose slopes are all within `limit`, which is not negative.
#[inline]
pub(crate) fn class_within(limit: f32) -> u8 {
    let above = limit.to_bits().checked_sub(LEAST_SLOPE);
    above.map_or(0, |above| ((above >> CLASS_SHIFT) + 1).min(255) as u8)
}
