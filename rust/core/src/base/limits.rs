//! The limits that error messages quote. Public types publish them as their own constants.

pub(crate) const MAP_CELLS: u64 = 1 << 28;
pub(crate) const MAP_SIDE: i32 = 1 << 20;
pub(crate) const LINKS: usize = 1 << 16;
pub(crate) const EVENTS: usize = 1 << 20;
pub(crate) const FLOORS: usize = 256;
pub(crate) const NAME_BYTES: usize = 256;
pub(crate) const BAKED_CELLS: u64 = 1 << 26;
/// The length of a path across a longer side would not fit in the 32 bits of baked data.
pub(crate) const BAKED_SIDE: i32 = 1 << 18;
