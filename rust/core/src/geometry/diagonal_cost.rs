//! The length of a diagonal step, and the one formula for the cost of a step.

use crate::{Error, Result};

/// The length of a diagonal step, where a straight step has a length of 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct DiagonalCost {
    exact: f64,
    rounded: f64,
}

impl Default for DiagonalCost {
    fn default() -> Self {
        Self::SQRT_2
    }
}

impl DiagonalCost {
    pub const SQRT_2: Self = Self::of(std::f64::consts::SQRT_2);

    /// Outside the range from 1 to 2, a zigzag would beat a straight run, or two straight steps a
    /// diagonal one. Jump point search and the heuristics rely on neither happening.
    pub fn new(cost: f64) -> Result<Self> {
        match (1.0..=2.0).contains(&cost) {
            true => Ok(Self::of(cost)),
            false => {
                Err(Error::BadNumber { name: "diagonal cost", value: cost, least: 1.0, most: 2.0 })
            }
        }
    }

    /// `exact` must be from 1 to 2.
    pub const fn of(exact: f64) -> Self {
        Self { exact, rounded: f64::from_bits(exact.to_bits() >> 29 << 29) }
    }

    /// The length as it was set.
    #[inline(always)]
    pub fn exact(self) -> f64 {
        self.exact
    }

    /// The length in every search and field. It is rounded down to 24 bits, which makes √2 too short
    /// by 2 parts in 10⁸. With so few bits, sums of whole weights are exact, so routes of equal cost
    /// tie exactly.
    #[inline(always)]
    pub fn rounded(self) -> f64 {
        self.rounded
    }

    /// The cost of a step: the weight of the cell that it enters, times its length. Code that works on
    /// several cells at once writes this product with vectors.
    #[inline(always)]
    pub fn step_cost(self, weight: impl Into<f64>, is_diagonal: bool) -> f64 {
        weight.into() * [1.0, self.rounded][usize::from(is_diagonal)]
    }

    /// The cost of a step as a path reports it. This has the exact length, because scripts compare
    /// such costs with `sqrt(2)`. No search or limit may use it, or paths and fields would disagree.
    #[inline(always)]
    pub fn reported_cost(self, weight: impl Into<f64>, is_diagonal: bool) -> f64 {
        weight.into() * [1.0, self.exact][usize::from(is_diagonal)]
    }
}
