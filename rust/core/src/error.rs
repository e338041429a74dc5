use std::collections::TryReserveError;

use crate::geometry::{Cell, Region};

/// Why a call was refused. A refused call has changed nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A cell that is not on the map.
    #[error("cell {cell} is outside the region {region}; use a cell inside it, or grow the region")]
    OutsideRegion {
        /// The cell that was passed.
        cell: Cell,
        /// The map's region.
        region: Region,
    },
    /// A region with a negative side.
    #[error("the region {0} has a negative side; use a width and a height of 0 or more")]
    NegativeSize(Region),
    /// A region whose far edge does not fit in 32 bits.
    #[error("the region {0} ends past {max}; move it or shrink it", max = i32::MAX)]
    RegionOverflows(Region),
    /// A region over [`Region::MAX_CELLS`] or [`Region::MAX_SIDE`].
    #[error(
        "the region {0} is over the limit of {cells} cells (16384 by 16384) and {side} a side; \
         use a smaller one",
        cells = Region::MAX_CELLS,
        side = Region::MAX_SIDE
    )]
    RegionTooLarge(Region),
    /// The system refused an allocation.
    #[error("there is not enough memory for this; use a smaller region, or free some memory")]
    OutOfMemory,
    /// A weight that is negative or NaN.
    #[error("the weight {0} is not allowed; use a number from 0 up")]
    BadWeight(f32),
    /// The drop-in grid's shape has changed since its cells were built.
    #[error("the region, offset, cell size or cell shape has changed; call update() first")]
    NeedsUpdate,
    /// The drop-in grid was reshaped under a search that calls overrides.
    #[error(
        "the grid was cleared, rebuilt or given a new region in mid-search; \
         do that before or after the search, not in _compute_cost or _estimate_cost"
    )]
    ReshapedInSearch,
    /// Overrides kept starting searches from within searches.
    #[error(
        "overrides started {0} searches, each inside the last; \
         guard the search in _compute_cost or _estimate_cost so that it does not recurse"
    )]
    NestedTooDeep(u32),
}

impl From<TryReserveError> for Error {
    fn from(_: TryReserveError) -> Self {
        Self::OutOfMemory
    }
}

/// The result of a call that can be refused.
pub type Result<T> = std::result::Result<T, Error>;
