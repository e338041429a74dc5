//! The list of a crowd's units. It is stored in batches, so that a thread can own one for a step.

use std::collections::TryReserveError;
use std::ops::{Index, IndexMut};

use super::unit::Unit;

/// The number of units in each batch but the last.
pub(super) const BATCH: usize = 512;

/// The units in the order of their ids.
#[derive(Default)]
pub(super) struct UnitList {
    /// No batch is empty.
    pub batches: Vec<Vec<Unit>>,
}

impl UnitList {
    pub fn len(&self) -> usize {
        self.batches.last().map_or(0, |last| (self.batches.len() - 1) * BATCH + last.len())
    }

    #[inline]
    pub fn get(&self, index: usize) -> Option<&Unit> {
        self.batches.get(index / BATCH)?.get(index % BATCH)
    }

    pub fn last(&self) -> Option<&Unit> {
        self.batches.last()?.last()
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = &Unit> {
        self.batches.iter().flatten()
    }

    #[inline]
    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Unit> {
        self.batches.iter_mut().flatten()
    }

    /// The index of the unit that has this id.
    #[inline]
    pub fn find(&self, id: i32) -> Option<usize> {
        // The index follows from the id, unless an older unit in the list has been dropped.
        let guess = usize::try_from(id.checked_sub(self.get(0)?.id)?).ok()?;
        if self.get(guess).is_some_and(|unit| unit.id == id) {
            return Some(guess);
        }
        let batch = self.batches.partition_point(|batch| batch[0].id <= id) - 1;
        Some(batch * BATCH + self.batches[batch].binary_search_by_key(&id, |unit| unit.id).ok()?)
    }

    pub fn push(&mut self, unit: Unit) -> Result<(), TryReserveError> {
        let mut new = Vec::new();
        let batch = self.batches.last_mut().filter(|last| last.len() < BATCH).unwrap_or(&mut new);
        batch.try_reserve(1)?;
        batch.push(unit);
        self.batches.extend((!new.is_empty()).then_some(new));
        Ok(())
    }

    pub fn drop_removed(&mut self) {
        self.batches.iter_mut().for_each(|batch| batch.retain(|unit| !unit.is_removed));
        let mut filled: Vec<Vec<Unit>> = Vec::with_capacity(self.batches.len());
        for mut batch in self.batches.drain(..) {
            if let Some(last) = filled.last_mut() {
                last.extend(batch.drain(..batch.len().min(BATCH - last.len())));
            }
            filled.extend((!batch.is_empty()).then_some(batch));
        }
        self.batches = filled;
    }
}

impl Index<usize> for UnitList {
    type Output = Unit;

    #[inline]
    fn index(&self, index: usize) -> &Unit {
        &self.batches[index / BATCH][index % BATCH]
    }
}

impl IndexMut<usize> for UnitList {
    #[inline]
    fn index_mut(&mut self, index: usize) -> &mut Unit {
        &mut self.batches[index / BATCH][index % BATCH]
    }
}
