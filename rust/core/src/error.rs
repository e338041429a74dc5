use std::collections::TryReserveError;

use crate::Tables;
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
    /// A cap on cost that is negative or NaN.
    #[error("the cost {0} is not allowed; use a number from 0 up, or INF")]
    BadCost(f64),
    /// A cell size that is 0 or not finite.
    #[error("the cell size ({}, {}) is not allowed; use finite numbers other than 0", .0[0], .0[1])]
    BadCellSize([f32; 2]),
    /// An offset that is not finite.
    #[error("the offset ({}, {}) is not allowed; use finite numbers", .0[0], .0[1])]
    BadOffset([f32; 2]),
    /// A position that lies in no 32-bit cell.
    #[error(
        "the position ({}, {}) is in no cell; use a finite position near the map, \
         and a cell size other than 0", .0[0], .0[1]
    )]
    BadPosition([f32; 2]),
    /// An array that does not have one value for each cell.
    #[error("{given} values were given for {cells} cells; give one for each cell, row by row")]
    WrongCount {
        /// The array's length.
        given: usize,
        /// The number of cells.
        cells: usize,
    },
    /// A region over [`Tables::MAX_CELLS`] or [`Tables::MAX_SIDE`].
    #[error(
        "the region {0} is over the limit for baking, {cells} cells (8192 by 8192) and {side} a \
         side; search it without baking",
        cells = Tables::MAX_CELLS,
        side = Tables::MAX_SIDE
    )]
    TooLargeToBake(Region),
    /// Work in the background was stopped.
    #[error("the work was cancelled")]
    Cancelled,
    /// Bytes that do not begin as a stored map does.
    #[error("these bytes are not a FastGrid map; pass what to_bytes() returned")]
    NotAMap,
    /// A stored map that cannot be right.
    #[error("the stored map is damaged: {0}; use an intact copy")]
    Damaged(&'static str),
    /// A stored map from a later release.
    #[error(
        "the stored map has format {found}, and this release reads up to {known}; update FastGrid"
    )]
    NewerFormat {
        /// The version in the bytes.
        found: u16,
        /// The newest version that this release reads.
        known: u16,
    },
}

impl From<TryReserveError> for Error {
    fn from(_: TryReserveError) -> Self {
        Self::OutOfMemory
    }
}

/// The result of a call that can be refused.
pub type Result<T> = std::result::Result<T, Error>;
