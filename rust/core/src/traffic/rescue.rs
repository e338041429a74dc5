//! Finds the units that make no progress, and searches for a joint plan that frees them.

use super::Traffic;
use super::area::Effort;
use super::lacam::Outcome;
use super::plans::Plan;
use super::progress::Progress;
use super::unit::Role;
use super::watchdog::Watchdog;

/// Each search for the same unit takes in more of its surroundings.
const EFFORTS: [Effort; 3] = [
    Effort { units: 10, cells: 96, work: 10_000 },
    Effort { units: 32, cells: 384, work: 60_000 },
    Effort { units: 128, cells: 1536, work: 300_000 },
];
/// Searches may do this much work for each step, on average.
const WORK_PER_STEP: i64 = 10_000;
/// Stalled units are looked for in one of this many steps. A fixed rhythm could fall in step with
/// a cycle of pushes, and always miss them.
const INTERVAL: u64 = 4;
/// A unit that has got no further is stuck if its search fails and was at least the fifth, or after
/// many searches that seemed to succeed.
const MAX_FAILURES: u8 = 5;
const MAX_RESCUES: u8 = 16;
/// The number of steps between a unit's first two searches. It doubles for the next few.
const FIRST_GAP: u64 = 16;
/// A stuck unit tries again after a change, but not sooner than this many steps after its first
/// try. The wait doubles for the next few.
const RETRY_STEPS: u64 = 16;

#[derive(Default)]
pub(super) struct Rescues {
    pub plans: Vec<Plan>,
    /// The work that searches may still do. A search may overdraw it.
    credit: i64,
    /// The number of steps before the last edit or order that could free a stuck unit.
    last_change: u64,
}

impl Traffic {
    /// Records an order or an edit.
    pub(super) fn note_change(&mut self) {
        self.allow_retries();
        self.watchdog = Watchdog::default();
    }

    pub(super) fn allow_retries(&mut self) {
        self.rescues.last_change = self.steps;
    }

    pub(super) fn has_changed_since_step(&self) -> bool {
        self.rescues.last_change == self.steps
    }

    /// Drops the plan that a unit is part of.
    pub(super) fn interrupt(&mut self, unit: usize) {
        self.note_change();
        self.rescues.plans.retain(|plan| !plan.has_member(unit));
    }

    /// The step from which a stuck unit may try again, if anything has changed.
    pub(super) fn retry_step(&self, unit: usize) -> Option<u64> {
        let Progress { gave_up, retries, .. } = self.units[unit].progress;
        let since = gave_up.filter(|&since| self.rescues.last_change > since)?;
        Some(since + (RETRY_STEPS << retries.min(3)))
    }

    #[inline]
    pub(super) fn retry_if_stuck(&mut self, unit: usize) {
        if self.retry_step(unit).is_some_and(|step| self.steps >= step) {
            let progress = &mut self.units[unit].progress;
            (progress.gave_up, progress.rescues) = (None, 0);
            progress.retries = progress.retries.saturating_add(1);
        }
    }

    pub(super) fn rescue_stalled_units(&mut self) {
        self.rescues.credit = (self.rescues.credit + WORK_PER_STEP).min(8 * WORK_PER_STEP);
        if !super::mix(self.steps).is_multiple_of(INTERVAL) || self.rescues.credit <= 0 {
            return;
        }
        for leader in self.stalled_leaders() {
            if self.rescues.credit > 0 {
                self.rescue(leader);
            }
        }
    }

    /// The stalled units that have the highest priority in their cluster of units. Any other unit is
    /// only waiting for its turn.
    fn stalled_leaders(&mut self) -> Vec<usize> {
        let mut ranks = Vec::new();
        let (mut leaders, mut seen) = (Vec::new(), Vec::new());
        for (rank, &unit) in (1..).zip(&self.priorities) {
            let (marks, at) = (&mut self.scratch.labels, self.board.at[unit]);
            if self.roles[unit] != Role::Stalled || marks[at as usize] != 0 {
                continue;
            }
            if ranks.is_empty() {
                ranks.resize(self.units.len(), usize::MAX);
                for (rank, &unit) in (1..).zip(&self.priorities) {
                    ranks[unit] = if self.roles[unit] == Role::RightOfWay { 0 } else { rank };
                }
            }
            // The flood stops at the first sign of a unit that comes before this one.
            let (moves, mark) = (&mut self.kinds[self.units[unit].kind].moves, rank as u32);
            let (mut taken, mut is_leader) = (seen.len(), true);
            marks[at as usize] = mark;
            seen.push(at);
            while let Some(&node) = seen.get(taken).filter(|_| is_leader) {
                taken += 1;
                let is_occupied = self.board.occupant(node).is_some();
                for next in moves.exits(node).iter().map(|exit| exit.end(node)) {
                    let occupant = self.board.occupant(next);
                    if is_occupied || occupant.is_some() {
                        is_leader &= occupant.is_none_or(|other| ranks[other] >= rank)
                            && [0, mark].contains(&marks[next as usize]);
                        if marks[next as usize] == 0 {
                            marks[next as usize] = mark;
                            seen.push(next);
                        }
                    }
                }
            }
            leaders.extend(is_leader.then_some(unit));
        }
        seen.iter().for_each(|&node| self.scratch.labels[node as usize] = 0);
        leaders
    }

    fn rescue(&mut self, leader: usize) {
        let rescues = self.units[leader].progress.rescues;
        let effort = &EFFORTS[usize::from(rescues).min(EFFORTS.len() - 1)];
        let (area, aim) = self.area_around(leader, effort);
        self.rescues.credit -= 4 * area.nodes.len() as i64;
        if self.rescues.plans.iter().any(|plan| plan.overlaps(&area))
            || area.members.iter().any(|&unit| self.units[unit].has_long_pause(self.steps))
        {
            return;
        }
        // Beside a unit that is stuck, a long search is likely to fail again.
        let is_stuck = |&unit: &usize| self.units[unit].progress.is_stuck;
        let haste = if area.members.iter().any(is_stuck) { 4 } else { 1 };
        let allowed = effort.work / haste;
        let mut work = allowed;
        let outcome = self.subproblem(&area, aim).solve(self.steps, &mut work);
        self.rescues.credit -= allowed - work;
        let was_last_effort = rescues >= MAX_FAILURES - 1;
        let is_hopeless = match outcome {
            Outcome::Solved(_) => rescues >= MAX_RESCUES,
            Outcome::Impossible => was_last_effort || (!area.is_partial && rescues > 0),
            Outcome::OutOfWork => was_last_effort,
        };
        let unit = &mut self.units[leader];
        unit.progress.rescues = rescues.saturating_add(1);
        // The swap rule takes many steps in a long corridor, and may yet succeed by itself.
        unit.progress.next_rescue = self.steps + (FIRST_GAP << rescues.min(3)) / haste as u64;
        if is_hopeless {
            unit.give_up(self.board.at[leader], self.steps);
        } else if let Outcome::Solved(configurations) = outcome {
            unit.progress.is_stuck = false;
            for &member in &area.members {
                self.units[member].progress.is_stalled = false;
            }
            self.rescues.plans.extend(Plan::new(area, configurations, &self.board));
        }
    }
}
