//! What every other module needs: errors, limits, checked allocation, bit operations and the header
//! of stored data.

pub(crate) mod bits;
mod cell;
mod error;
pub(crate) mod file_header;
pub(crate) mod limits;
pub(crate) mod memory;

pub use cell::{Cell, Region};
pub use error::{Error, Result};
pub(crate) use error::{check_cost, check_finite_cost, check_range};
