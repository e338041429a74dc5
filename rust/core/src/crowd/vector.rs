//! A vector of two numbers. It uses only operations that round alike on every platform.

use std::ops::{Add, AddAssign, Mul, Sub, SubAssign};

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Vector {
    pub x: f32,
    pub y: f32,
}

/// The smaller of two numbers. Unlike `f32::min`, it treats 0 and -0 alike on every platform.
#[inline(always)]
pub(super) fn min(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

/// The larger of two numbers. See [`min`].
#[inline(always)]
pub(super) fn max(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

impl Vector {
    pub const ZERO: Self = Self::new(0.0, 0.0);

    pub const fn new(x: f32, y: f32) -> Self {
        Self { x, y }
    }

    pub fn dot(self, other: Self) -> f32 {
        self.x * other.x + self.y * other.y
    }

    pub fn length_squared(self) -> f32 {
        self.dot(self)
    }

    pub fn length(self) -> f32 {
        self.length_squared().sqrt()
    }

    pub fn distance(self, other: Self) -> f32 {
        (other - self).length()
    }

    /// This vector after a quarter turn, which is to the right where y points down.
    pub fn right(self) -> Self {
        Self::new(-self.y, self.x)
    }

    /// A vector of this direction and the given length. Zero stays zero.
    pub fn with_length(self, length: f32) -> Self {
        let own = self.length();
        if own > 1e-18 { self * (length / own) } else { Self::ZERO }
    }

    /// This vector, shortened if it is longer than `length`.
    pub fn limited(self, length: f32) -> Self {
        if self.length_squared() > length * length { self.with_length(length) } else { self }
    }

    /// Whether both parts are numbers from `-limit` to `limit`.
    pub fn is_within(self, limit: f32) -> bool {
        self.x.abs() <= limit && self.y.abs() <= limit
    }
}

impl From<[f32; 2]> for Vector {
    fn from([x, y]: [f32; 2]) -> Self {
        Self { x, y }
    }
}

impl From<Vector> for [f32; 2] {
    fn from(Vector { x, y }: Vector) -> Self {
        [x, y]
    }
}

impl Add for Vector {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Vector {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f32> for Vector {
    type Output = Self;

    fn mul(self, factor: f32) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

impl AddAssign for Vector {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Vector {
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}
