//! Caches the connected components of one state of a grid. Its searches share the work of finding
//! them.

use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

use super::Components;
use super::repair::Repair;
use crate::Result;
use crate::grid::BitGrid;

#[derive(Default)]
pub(crate) struct ComponentCache {
    ready: OnceLock<Arc<Components>>,
    repair: Mutex<Option<Box<Repair>>>,
    /// The components last finished for any state of this grid, without and with corner
    /// connections. The next repair starts from them.
    latest: Arc<Mutex<[Option<Arc<Components>>; 2]>>,
}

impl Clone for ComponentCache {
    fn clone(&self) -> Self {
        Self { ready: self.ready.clone(), repair: Mutex::default(), latest: self.latest.clone() }
    }
}

impl ComponentCache {
    /// Call this when the cells or the rule for corners change.
    #[inline]
    pub fn mark_stale(&mut self) {
        if self.ready.get().is_some() || self.repair.get_mut().is_some() {
            self.ready.take();
            self.repair.get_mut().take();
        }
    }

    #[inline]
    pub fn ready(&self) -> Option<&Components> {
        self.ready.get().map(|components| &**components)
    }

    /// Works on the components for about as long as `work` steps of a search take, and returns them
    /// if they are ready.
    pub fn advance(
        &self,
        blocked: &BitGrid,
        joins_corners: bool,
        mut work: usize,
    ) -> Result<Option<&Components>> {
        if self.ready.get().is_none() {
            let mut pending = self.repair.lock();
            while work > 0 && self.ready.get().is_none() {
                let mut repair = pending.take().unwrap_or_else(|| {
                    let old = self.latest.lock()[usize::from(joins_corners)].clone();
                    Box::new(Repair::new(blocked, joins_corners, old))
                });
                if let Some(done) = repair.step(blocked)? {
                    work = work.saturating_sub(done);
                    *pending = Some(repair);
                } else {
                    let components = self.ready.get_or_init(|| Arc::new(repair.finish()));
                    self.latest.lock()[usize::from(joins_corners)] = Some(components.clone());
                }
            }
        }
        Ok(self.ready())
    }
}
