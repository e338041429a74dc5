//! Builds the table of each event ahead of need.

use std::sync::Arc;

use super::list::List;
use super::survey::{Effort, Survey};
use super::table::Want;
use crate::Result;
use crate::runtime::Job;

/// The work of building each event's table for one kind of agent. It changes no answer, and an edit
/// ends it.
pub struct Warming {
    pub(super) survey: std::sync::Weak<Survey>,
    pub(super) list: Arc<List>,
    pub(super) effort: Effort,
    /// The id of the last event that has its table.
    pub(super) done: u32,
    pub(super) steps: u64,
}

impl Warming {
    /// Whether it is the work that a view would give.
    #[doc(hidden)]
    pub fn is_for(&self, view: &super::EventView) -> bool {
        self.survey.as_ptr() == Arc::as_ptr(&view.survey)
    }

    /// Whether its tables are still in use.
    #[doc(hidden)]
    pub fn is_wanted(&self) -> bool {
        self.survey.strong_count() > 0
    }

    fn build_next(&mut self, survey: &Survey) -> Result<()> {
        let has_table = match self.list.get((self.done + 1).into()) {
            Ok(event) => survey
                .table(&self.list, &survey.sources(event)?, Want::NEAR, &mut self.effort)?
                .is_some(),
            Err(_) => true,
        };
        self.done += u32::from(has_table);
        Ok(())
    }
}

impl crate::runtime::Sealed for Warming {}

impl Job for Warming {
    fn advance(&mut self, steps: u64) -> bool {
        let end = self.steps.saturating_add(steps);
        while self.steps < end && !self.is_done() {
            self.effort.steps = end - self.steps;
            // Without memory, the query that needs the table will say so.
            match self.survey.upgrade().map(|survey| self.build_next(&survey)) {
                Some(Ok(())) => self.steps += (end - self.steps - self.effort.steps).max(1),
                _ => self.release(),
            }
        }
        self.is_done()
    }

    fn is_done(&self) -> bool {
        self.done >= self.list.last_id()
    }

    fn steps(&self) -> u64 {
        self.steps
    }

    fn release(&mut self) {
        (self.list, self.effort) = (Arc::default(), Effort::new(0));
    }

    fn bytes_used(&self) -> usize {
        0
    }
}
