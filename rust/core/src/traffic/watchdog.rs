//! Ends the livelocks that no single unit notices, so that a traffic always settles.
//!
//! Units may push each other in a cycle in which each of them keeps reaching its target. The sum of
//! their remaining costs then stops falling. If that lasts, all units stop pushing until the next
//! order or edit.

/// The sum may stay above its record for this many steps, and for a few more for each step of the
/// longest route, because a unit may have to back out of a corridor of that length.
const PATIENCE: usize = 1024;
const PATIENCE_PER_ROUTE_STEP: usize = 4;
/// The cost that stands for a route which has not been found yet. No route costs more.
const MISSING_ROUTE: i128 = i64::MAX as i128;

#[derive(Default)]
pub(super) struct Watchdog {
    /// The lowest sum since the last order or edit.
    record: Option<i128>,
    steps_since_record: usize,
    longest_route: usize,
    /// The sum for the current step.
    sum: i128,
    pub has_fired: bool,
}

impl Watchdog {
    #[inline]
    pub fn add_route(&mut self, remaining_cost: i64, steps: usize) {
        self.sum += i128::from(remaining_cost);
        self.longest_route = self.longest_route.max(steps);
    }

    pub fn add_missing_route(&mut self) {
        self.sum += MISSING_ROUTE;
    }

    /// Call this after the routes of a step have been added.
    pub fn end_step(&mut self) {
        let sum = std::mem::take(&mut self.sum);
        if self.record.is_none_or(|record| sum < record) {
            (self.record, self.steps_since_record) = (Some(sum), 0);
        } else if !self.has_fired {
            self.steps_since_record += 1;
            self.has_fired =
                self.steps_since_record > PATIENCE + PATIENCE_PER_ROUTE_STEP * self.longest_route;
        }
    }
}
