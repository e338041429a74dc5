//! One view of both kinds of components that a floor can have.

use super::{Component, Components, StepComponents};
use crate::geometry::LocalCell;
use crate::grid::BitGrid;

#[derive(Clone, Copy)]
pub(crate) enum FloorComponents<'a> {
    /// The components of square cells whose steps depend only on these blocked cells.
    Plain(&'a Components, &'a BitGrid),
    Steps(&'a StepComponents),
}

impl<'a> FloorComponents<'a> {
    /// A number that no other set of components has.
    pub(super) fn id(self) -> u64 {
        match self {
            Self::Plain(components, _) => components.id,
            Self::Steps(components) => components.id,
        }
    }

    /// For each label, the lowest label of its component.
    pub(super) fn roots(self) -> &'a [u32] {
        match self {
            Self::Plain(components, _) => &components.roots,
            Self::Steps(components) => &components.roots,
        }
    }

    /// The labels at the start and the end of each one-way edge.
    pub fn one_way(self) -> &'a [[u32; 2]] {
        match self {
            Self::Plain(..) => &[],
            Self::Steps(components) => &components.one_way,
        }
    }

    /// The component of a cell, unless the cell is blocked.
    #[inline]
    pub fn component_of(self, cell: LocalCell) -> Option<Component> {
        match self {
            Self::Plain(components, blocked) => {
                (!blocked.get(cell)).then(|| components.component_of(cell))
            }
            Self::Steps(components) => components.component_of(cell),
        }
    }

    /// Whether a cell is neither blocked nor a stop cell.
    #[inline]
    pub fn is_passable(self, cell: LocalCell) -> bool {
        match self {
            Self::Plain(_, blocked) => !blocked.get(cell),
            Self::Steps(components) => components.is_passable(cell),
        }
    }

    /// The cells of the wanted components in row `y`, from column `64 * index`.
    #[inline]
    pub fn word(self, y: i32, index: usize, is_wanted: impl Fn(Component) -> bool) -> u64 {
        match self {
            Self::Plain(components, _) => components.word(y, index, is_wanted),
            Self::Steps(components) => components.word(y, index, is_wanted),
        }
    }
}
