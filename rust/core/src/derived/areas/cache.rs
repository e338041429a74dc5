//! Keeps the areas of one state of a grid, and lets its searches share the work of finding them.

use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

use super::Areas;
use super::repair::Repair;
use crate::Result;
use crate::grid::BitGrid;

#[derive(Default)]
pub(crate) struct AreaCache {
    ready: OnceLock<Arc<Areas>>,
    repair: Mutex<Option<Box<Repair>>>,
    /// The areas last finished for any state of this grid, without and with corners: what the
    /// next repair starts from.
    latest: Arc<Mutex<[Option<Arc<Areas>>; 2]>>,
}

impl Clone for AreaCache {
    fn clone(&self) -> Self {
        Self { ready: self.ready.clone(), repair: Mutex::default(), latest: self.latest.clone() }
    }
}

impl AreaCache {
    /// To be called when the cells or the rule for corners change.
    #[inline]
    pub fn mark_stale(&mut self) {
        if self.ready.get().is_some() || self.repair.get_mut().is_some() {
            self.ready.take();
            self.repair.get_mut().take();
        }
    }

    #[inline]
    pub fn ready(&self) -> Option<&Areas> {
        self.ready.get().map(|areas| &**areas)
    }

    /// Works toward the areas for about as long as `work` steps of a search take.
    pub fn advance(
        &self,
        blocked: &BitGrid,
        corners: bool,
        mut work: usize,
    ) -> Result<Option<&Areas>> {
        if self.ready.get().is_none() {
            let mut slot = self.repair.lock();
            while work > 0 && self.ready.get().is_none() {
                let mut repair = slot.take().unwrap_or_else(|| {
                    let old = self.latest.lock()[usize::from(corners)].clone();
                    Box::new(Repair::new(blocked, corners, old))
                });
                if let Some(done) = repair.step(blocked)? {
                    work = work.saturating_sub(done);
                    *slot = Some(repair);
                } else {
                    let areas = self.ready.get_or_init(|| Arc::new(repair.finish()));
                    self.latest.lock()[usize::from(corners)] = Some(areas.clone());
                }
            }
        }
        Ok(self.ready())
    }
}
