//! Decides in which order the units choose their moves.

use std::cmp::Reverse;

use super::Traffic;
use super::nodes::NOWHERE;
use super::unit::{Role, RouteState};

/// A unit keeps its right of way for this many steps after it last advanced.
const GRACE: u32 = 3;
/// A unit has no right of way if it set out this many steps after one that is still under way. This
/// keeps an endless column from holding a corridor forever.
const MAX_YIELDING: u64 = 128;
/// A joint plan holds up the units around it, so the more of them are under way, the longer a stalled
/// unit waits for one. This is the longest wait, in steps.
const MAX_STALL: usize = 96;

impl Traffic {
    /// Gives each unit its role, and returns the patient units, which choose last.
    ///
    /// The unit that has been under way for longest has the highest priority. Units that advance
    /// through a corridor choose before it, though. Otherwise each oncoming unit of high priority
    /// would push a whole column back out.
    pub(super) fn update_priorities(&mut self) -> Vec<usize> {
        let (mut starting, mut patient) = (Vec::new(), Vec::new());
        let oldest = self.priorities.first().and_then(|&index| self.units[index].under_way_since);
        let latest = oldest.unwrap_or(self.steps) + MAX_YIELDING;
        let longest_stall = (2 * self.priorities.len()).min(MAX_STALL);
        for index in 0..self.units.len() {
            let (unit, at) = (&mut self.units[index], self.board.at[index]);
            if at == NOWHERE || at == unit.route.target() || unit.is_pinned {
                (unit.queue_steps, unit.under_way_since) = (0, None);
                unit.progress.rest();
                if unit.route_state == RouteState::Missing {
                    self.watchdog.add_missing_route();
                }
                self.roles[index] = Role::Parked;
                continue;
            }
            self.update_queuing(index);
            self.retry_if_stuck(index);
            let unit = &mut self.units[index];
            let remaining = unit.route.remaining(unit.route.distance(self.nodes, at));
            if unit.is_queuing() && !unit.progress.is_new_best(remaining) {
                unit.progress.queue();
            } else if !unit.is_paused(self.steps) {
                unit.progress.travel(remaining);
            }
            self.watchdog.add_route(remaining, unit.route.steps_beyond_table());
            if self.watchdog.has_fired {
                unit.give_up(at, self.steps);
            }
            if unit.is_patient() {
                (unit.under_way_since, self.roles[index]) = (None, Role::Parked);
                patient.push(index);
                continue;
            }
            let since = *unit.under_way_since.get_or_insert_with(|| {
                starting.push((Reverse(remaining), index));
                self.steps
            });
            let (progress, moves) = (&unit.progress, &mut self.kinds[unit.kind].moves);
            let is_advancing = since <= latest && progress.has_advanced_within(GRACE);
            self.roles[index] = if is_advancing && moves.is_corridor(at) {
                Role::RightOfWay
            } else if progress.is_stalled_for(longest_stall) && self.steps >= progress.next_rescue {
                Role::Stalled
            } else {
                Role::UnderWay
            };
        }
        self.watchdog.end_step();
        self.priorities.retain(|&index| self.roles[index] != Role::Parked);
        // Of the units that set out together, the one with the longest way goes first.
        starting.sort_unstable();
        self.priorities.extend(starting.into_iter().map(|(_, index)| index));
        patient
    }
}
