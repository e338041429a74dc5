//! Builds the distance table of each event before a query needs it.

use std::sync::Arc;

use super::distances::{DistanceTables, StepBudget};
use super::list::EventList;
use super::table::Extent;
use crate::Result;
use crate::runtime::Job;

/// A job that builds each event's distance table for one set of movement rules. The job changes no
/// answer. It ends early if the events or the map are edited.
pub struct Warming {
    distances: std::sync::Weak<DistanceTables>,
    list: Arc<EventList>,
    work: StepBudget,
    /// The id of the last event that has its table.
    done: u32,
    steps: u64,
}

impl super::EventView {
    /// Returns a job that builds each event's table before a query needs it.
    pub fn warming(&self) -> Warming {
        let (distances, list) = (Arc::downgrade(&self.distances), self.list.clone());
        Warming { distances, list, work: StepBudget::default(), done: 0, steps: 0 }
    }
}

impl std::fmt::Debug for Warming {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.debug_struct("Warming").field("steps", &self.steps).finish_non_exhaustive()
    }
}

impl Warming {
    /// Whether this job builds the tables that `view` uses.
    #[doc(hidden)]
    pub fn is_for(&self, view: &super::EventView) -> bool {
        self.distances.as_ptr() == Arc::as_ptr(&view.distances)
    }

    /// Whether the tables that this job builds are still in use.
    #[doc(hidden)]
    pub fn is_wanted(&self) -> bool {
        self.distances.strong_count() > 0
    }

    fn build_next(&mut self, distances: &DistanceTables) -> Result<()> {
        let Some((id, event)) = self.list.after(self.done).next() else { return Ok(()) };
        let table = distances.table(
            &self.list,
            &distances.sources(event)?,
            Extent::NEAR,
            &mut self.work,
        )?;
        self.done = table.map_or(self.done, |_| id);
        Ok(())
    }
}

impl crate::runtime::Sealed for Warming {}

impl Job for Warming {
    fn advance(&mut self, steps: u64) -> bool {
        let end = self.steps.saturating_add(steps);
        while self.steps < end && !self.is_done() {
            self.work.steps = end - self.steps;
            // If memory runs out, the query that needs the table reports the error.
            match self.distances.upgrade().map(|distances| self.build_next(&distances)) {
                Some(Ok(())) => self.steps += (end - self.steps - self.work.steps).max(1),
                _ => self.release(),
            }
        }
        self.is_done()
    }

    fn is_done(&self) -> bool {
        self.list.after(self.done).next().is_none()
    }

    fn steps(&self) -> u64 {
        self.steps
    }

    fn release(&mut self) {
        (self.list, self.work) = Default::default();
    }

    fn bytes_used(&self) -> usize {
        0
    }
}
