//! An array that grows a page at a time, so that no step of a search copies all of it.

use std::ops::{Index, IndexMut};

use bytemuck::Zeroable;

use crate::grid::TILE_CELLS;
use crate::{Error, Result};

pub(crate) struct Pages<T>(Vec<Box<[T; TILE_CELLS]>>);

impl<T> Default for Pages<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Zeroable> Pages<T> {
    /// The page that holds `index`, which is at most one past the end. A new page is zeroed.
    #[inline]
    pub fn reach(&mut self, index: usize) -> Result<&mut [T; TILE_CELLS]> {
        if index / TILE_CELLS == self.0.len() {
            self.grow()?;
        }
        Ok(self.page_mut(index))
    }

    #[cold]
    fn grow(&mut self) -> Result<()> {
        self.0.push(bytemuck::try_zeroed_box().map_err(|()| Error::OutOfMemory)?);
        Ok(())
    }

    #[inline]
    pub fn page_mut(&mut self, index: usize) -> &mut [T; TILE_CELLS] {
        &mut self.0[index / TILE_CELLS]
    }

    pub fn bytes(&self) -> usize {
        self.0.len() * size_of::<[T; TILE_CELLS]>()
    }
}

impl<T> Index<usize> for Pages<T> {
    type Output = T;

    #[inline]
    fn index(&self, index: usize) -> &T {
        &self.0[index / TILE_CELLS][index % TILE_CELLS]
    }
}

impl<T> IndexMut<usize> for Pages<T> {
    #[inline]
    fn index_mut(&mut self, index: usize) -> &mut T {
        &mut self.0[index / TILE_CELLS][index % TILE_CELLS]
    }
}
