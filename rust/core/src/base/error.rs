//! The errors that calls return, and checks of numbers that several modules share.

use std::collections::TryReserveError;

use super::{Cell, Region, limits};

/// The reason that a call failed. A failed call has changed nothing.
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
    /// A region over [`Region::MAX_CELLS`](crate::Region::MAX_CELLS) or [`Region::MAX_SIDE`](crate::Region::MAX_SIDE).
    #[error(
        "the region {0} is over the limit of {cells} cells (16384 by 16384) and {side} cells on a side; \
         use a smaller one",
        cells = limits::MAP_CELLS,
        side = limits::MAP_SIDE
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
    /// The drop-in grid's shape changed during a search that calls script overrides.
    #[error(
        "the grid was cleared, rebuilt or given a new region during a search; \
         do that before or after the search, not in _compute_cost or _estimate_cost"
    )]
    ReshapedInSearch,
    /// Overrides kept starting searches from within searches.
    #[error(
        "overrides started {0} nested searches; \
         guard the search in _compute_cost or _estimate_cost so that it does not recurse"
    )]
    NestedTooDeep(u32),
    /// A cost that is negative or NaN.
    #[error("the cost {0} is not allowed; use a number from 0 up, or INF")]
    BadCost(f64),
    /// A cost that is negative or not finite, where a finite cost is required.
    #[error("the cost {0} is not allowed; use a number from 0 to 1e38")]
    BadFiniteCost(f64),
    /// A whole number outside its range.
    #[error("the {name} {value} is not allowed; use a whole number from {least} to {most}")]
    OutOfRange {
        /// What the number stands for.
        name: &'static str,
        /// The number that was passed.
        value: i64,
        /// The smallest allowed value.
        least: i64,
        /// The largest allowed value.
        most: i64,
    },
    /// Any other number outside its range, or NaN.
    #[error("the {name} {value} is not allowed; use a number from {least} to {most}")]
    BadNumber {
        /// What the number stands for.
        name: &'static str,
        /// The number that was passed.
        value: f64,
        /// The smallest allowed value.
        least: f64,
        /// The largest allowed value.
        most: f64,
    },
    /// Text that is not a map.
    #[error("on line {line}, {problem}")]
    BadText {
        /// The line number, counted from 1.
        line: usize,
        /// What is wrong on that line, and how to fix it.
        problem: String,
    },
    /// Two cells that are not neighbours.
    #[error("cells {0} and {1} are not neighbours; use two cells that touch")]
    NotNeighbours(Cell, Cell),
    /// An id that no link has.
    #[error("there is no link {0}; use an id that add_link() returned")]
    NoSuchLink(i64),
    /// More than [`Links::MAX_COUNT`](crate::Links::MAX_COUNT), or no id left.
    #[error("the limit is {max} links at once and 2^31 ids in all; remove a link, or create a new map", max = limits::LINKS)]
    TooManyLinks,
    /// An id that no event has.
    #[error("there is no event {0}; use an id that add_event() returned")]
    NoSuchEvent(i64),
    /// More than [`Events::MAX_COUNT`](crate::Events::MAX_COUNT).
    #[error("there are already {max} events, which is the limit; remove one first", max = limits::EVENTS)]
    TooManyEvents,
    /// An id that no unit has.
    #[error("there is no unit {0}; use an id that add_unit() returned")]
    NoSuchUnit(i64),
    /// More units than this limit.
    #[error("there are already {0} units, which is the limit; remove one first")]
    TooManyUnits(usize),
    /// A request that a unit cannot follow. The text gives the value, the reason and the cure.
    #[error("{0}")]
    BadUnitRequest(String),
    /// An event's value that is NaN or huge.
    #[error("the value {0} is not allowed; use a number from -1e38 to 1e38")]
    BadValue(f64),
    /// A point that is not finite, or is past [`Walls::MAX_COORDINATE`](crate::Walls::MAX_COORDINATE).
    #[error("the point ({:?}, {:?}) is not allowed; use numbers from -1e9 to 1e9", .0[0], .0[1])]
    BadPoint([f32; 2]),
    /// A rectangle with a negative side.
    #[error("the size ({}, {}) is negative; use a width and a height of 0 or more", .0[0], .0[1])]
    NegativeRect([f32; 2]),
    /// A radius that is negative, NaN or huge.
    #[error("the radius {0} is not allowed; use a number from 0 to 1e9")]
    BadRadius(f32),
    /// A distance that is negative or NaN.
    #[error("the distance {0} is not allowed; use a number from 0 up")]
    BadDistance(f64),
    /// A wall whose corners all lie on one line.
    #[error(
        "the wall has no area; give it a thickness, and three corners that are not on one line"
    )]
    NoArea,
    /// A polygon that crosses or touches itself. The values are the ends of the faulty side.
    #[error(
        "the polygon crosses or touches itself on the side from ({}, {}) to ({}, {}); \
         list its corners in order, or split it into simple ones", .0[0], .0[1], .1[0], .1[1]
    )]
    CrossesItself([f32; 2], [f32; 2]),
    /// More corners than this limit, in one wall or in all.
    #[error("that would be over the limit of {0} corners; use fewer or simpler walls")]
    TooManyCorners(usize),
    /// An id that no wall has.
    #[error("there is no wall {0}; use an id that add_rect() or add_polygon() returned")]
    NoSuchWall(i64),
    /// A floor that a world does not have.
    #[error(
        "there is no floor {floor} among {count} floors; add it first, and number floors from 0"
    )]
    NoSuchFloor {
        /// The number that was passed.
        floor: i64,
        /// The number of floors.
        count: usize,
    },
    /// More than [`World::MAX_FLOORS`](crate::World::MAX_FLOORS).
    #[error("{0} floors are over the limit of {max}; use fewer", max = limits::FLOORS)]
    TooManyFloors(usize),
    /// A name that another layer has.
    #[error("layer {1} is already named {0:?}; use another name")]
    LayerNameTaken(String, u8),
    /// A name over [`Map::MAX_NAME_BYTES`](crate::Map::MAX_NAME_BYTES).
    #[error("a name of {0} bytes is over the limit of {max}; use a shorter one", max = limits::NAME_BYTES)]
    NameTooLong(usize),
    /// An odd number of staggered lines of tiles, which cannot wrap.
    #[error(
        "{0} staggered lines of tiles cannot wrap, because the last line would not fit the first; \
         use an even number, or turn off wrapping across them"
    )]
    OddWrap(i32),
    /// A map whose cells are not squares, where only squares make sense.
    #[error("the map's cells are not squares; use a map with square tiles")]
    NotSquares,
    /// A cell size that is 0 or not finite.
    #[error("the cell size ({}, {}) is not allowed; use finite numbers other than 0", .0[0], .0[1])]
    BadCellSize([f32; 2]),
    /// An offset that is not finite.
    #[error("the offset ({}, {}) is not allowed; use finite numbers", .0[0], .0[1])]
    BadOffset([f32; 2]),
    /// A position whose cell coordinates would not fit in 32 bits.
    #[error(
        "the position ({}, {}) is not in any cell; use a finite position near the map, \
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
    /// A region over [`Tables::MAX_CELLS`](crate::Tables::MAX_CELLS) or [`Tables::MAX_SIDE`](crate::Tables::MAX_SIDE).
    #[error(
        "the region {0} is over the limit for baking, {cells} cells (8192 by 8192) and {side} \
         cells on a side; search it without baking",
        cells = limits::BAKED_CELLS,
        side = limits::BAKED_SIDE
    )]
    TooLargeToBake(Region),
    /// A field that does not suit the call. The text gives the reason and the cure.
    #[error("{0}")]
    UnsuitableField(&'static str),
    /// A query that would list or test more cells than this limit.
    #[error("that would be over the limit of {0} cells for one call; use a smaller range or area")]
    TooManyCells(u64),
    /// Work in the background was stopped.
    #[error("the work was cancelled")]
    Cancelled,
    /// Bytes that do not start with the header of the expected kind of stored data.
    #[error("these bytes are not a FastGrid resource of this kind; pass what to_bytes() returned")]
    NotAMap,
    /// Stored data that is damaged.
    #[error("the stored data is damaged: {0}; use an intact copy")]
    Damaged(&'static str),
    /// A stored map from a later release.
    #[error(
        "the stored data has format {found}, and this release reads up to {known}; update FastGrid"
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

/// Refuses a number outside a range.
pub(crate) fn check_range(name: &'static str, value: i64, least: i64, most: i64) -> Result<()> {
    let is_within = (least..=most).contains(&value);
    if is_within { Ok(()) } else { Err(Error::OutOfRange { name, value, least, most }) }
}

pub(crate) fn check_cost(cost: f64) -> Result<f64> {
    if cost >= 0.0 { Ok(cost + 0.0) } else { Err(Error::BadCost(cost)) }
}

/// Refuses a negative cost, or one so large that a sum along a path could be infinite.
pub(crate) fn check_finite_cost(cost: f64) -> Result<f64> {
    if (0.0..=1e38).contains(&cost) { Ok(cost + 0.0) } else { Err(Error::BadFiniteCost(cost)) }
}
