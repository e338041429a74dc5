//! One step of all units.

use super::moves::Exit;
use super::nodes::{NOWHERE, Node, Nodes};
use super::pibt::Preferences;
use super::table::UNKNOWN;
use super::unit::{Role, RouteState, Unit};
use super::watchdog::Watchdog;
use super::{Kind, Traffic, UnitStatus};
use crate::{Map, Result};

/// What happened in a step.
#[derive(Debug, Default, PartialEq)]
pub struct StepReport {
    /// The number of units that changed their cell.
    pub moved: usize,
    /// The ids of the units that have reached their goals for the first time or have turned out to
    /// be unable to, in ascending order.
    pub outcomes: Vec<(i64, UnitStatus)>,
}

/// Takes the preferences of the units from their routes.
struct Routes<'a> {
    nodes: Nodes,
    units: &'a [Unit],
    kinds: &'a mut [Kind],
}

impl Preferences for Routes<'_> {
    #[inline]
    fn exits(&mut self, unit: usize, node: Node) -> &[Exit] {
        self.kinds[self.units[unit].kind].moves.exits(node)
    }

    fn accepts(&self, unit: usize, from: Node, exit: Exit) -> bool {
        let (Unit { route, kind, .. }, to) = (&self.units[unit], exit.end(from));
        // No unit is pushed over a ledge or through a one-way door if it could never come back.
        route.allows(from, exit)
            && (!exit.is_one_way
                || route.distance(self.nodes, to) != UNKNOWN
                || self.kinds[*kind].moves.is_reachable(to, route.target())
                || !self.kinds[*kind].moves.is_reachable(route.target(), route.target()))
    }

    #[inline]
    fn distance(&self, unit: usize, node: Node) -> u32 {
        self.units[unit].route.distance(self.nodes, node)
    }

    #[inline]
    fn target(&self, unit: usize) -> Node {
        self.units[unit].route.target()
    }

    #[inline]
    fn heading(&self, unit: usize) -> i32 {
        let unit = &self.units[unit];
        if unit.progress.has_advanced_within(1) { unit.heading } else { 0 }
    }

    #[inline]
    fn is_patient(&self, unit: usize) -> bool {
        self.units[unit].is_patient()
    }

    #[inline]
    fn queues_behind(&self, unit: usize, other: usize, node: Node) -> bool {
        unit != other && self.units[other].is_ahead_of(node, &self.units[unit])
    }
}

impl Traffic {
    /// Moves each unit by at most one step or link, on the map as it is now.
    pub fn step(&mut self, map: &Map) -> Result<StepReport> {
        self.follow_edits(map)?;
        self.find_parked_units();
        self.detours.begin_step(self.priorities.len());
        (0..self.units.len()).for_each(|unit| self.update_table(unit));
        for index in self.find_routes()? {
            if self.units[index].route.is_new() {
                self.renew_table(index);
            }
            // A search may start with a step that only a unit which stands on a layer can take.
            let unit = &mut self.units[index];
            if unit.route_state == RouteState::Missing {
                (unit.route_state, unit.is_unreachable) = (RouteState::Current, true);
            }
        }
        if self.kinds.iter().any(|kind| kind.moves.agent.stop_beside_solid_goal) {
            for index in 0..self.units.len() {
                if self.choose_side(index) {
                    self.renew_table(index);
                }
            }
        }
        if let Some(error) = self.kinds.iter_mut().find_map(|kind| kind.moves.failure.take()) {
            return Err(error);
        }
        let patient = self.update_priorities();
        self.rescue_stalled_units();
        self.choose_moves(&patient);
        Ok(self.take_moves())
    }

    fn find_parked_units(&mut self) {
        self.has_long_pauses = false;
        let mut has_pauses = false;
        self.roles.clear();
        self.roles.extend(self.units.iter().zip(&self.board.at).map(|(unit, &at)| {
            let has_long_pause = unit.has_long_pause(self.steps);
            self.has_long_pauses |= has_long_pause;
            has_pauses |= unit.is_paused(self.steps);
            if has_long_pause || unit.is_resting(at) { Role::Parked } else { Role::UnderWay }
        }));
        if has_pauses {
            self.watchdog = Watchdog::default();
        }
    }

    fn choose_moves(&mut self, patient: &[usize]) {
        self.follow_plans();
        for (index, unit) in self.units.iter().enumerate() {
            let at = self.board.at[index];
            if (unit.is_pinned || unit.is_paused(self.steps)) && at != NOWHERE {
                self.board.claim(index, at);
            }
        }
        let mut routes = Routes { nodes: self.nodes, units: &self.units, kinds: &mut self.kinds };
        self.pibt.seed = super::mix(self.steps);
        let first = self.priorities.iter().filter(|&&unit| self.roles[unit] == Role::RightOfWay);
        for &unit in first.chain(&self.priorities).chain(patient) {
            if self.board.is_undecided(unit) {
                self.pibt.choose(&mut self.board, &mut routes, unit);
            }
        }
        self.release_plans();
    }

    fn take_moves(&mut self) -> StepReport {
        let (mut report, mut has_pause_ended) = (StepReport::default(), false);
        for (index, unit) in self.units.iter_mut().enumerate() {
            let (from, to) = (self.board.at[index], self.board.withdraw(index));
            (unit.previous_cell, unit.prepared) = (unit.cell, None);
            has_pause_ended |= unit.paused_until == self.steps + 1;
            if to != NOWHERE && to != from {
                self.board.put(index, to);
                (unit.cell, unit.heading) = (self.nodes.cell(to), to.wrapping_sub(from) as i32);
                report.moved += 1;
            }
            // A unit that arrives loses its priority, even if it gets a new goal before the next step.
            if self.board.at[index] == unit.route.target() {
                (unit.under_way_since, self.roles[index]) = (None, Role::Parked);
            }
            if let Some(status) = unit.outcome_to_report(self.board.at[index]) {
                unit.reported = status;
                report.outcomes.push((unit.id, status));
            }
        }
        report.outcomes.sort_unstable_by_key(|&(id, _)| id);
        self.priorities.retain(|&index| self.roles[index] != Role::Parked);
        self.has_moved = report.moved > 0;
        self.steps += 1;
        // A unit may have been stuck only because of those that were paused or still on their way.
        if has_pause_ended
            || report.outcomes.iter().any(|&(_, status)| status == UnitStatus::Arrived)
        {
            self.allow_retries();
        }
        report
    }
}
