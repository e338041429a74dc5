//! Keeps each unit's distance table around it as it moves.

use super::Traffic;
use super::congestion::Congestion;
use super::nodes::NOWHERE;
use super::table::UNKNOWN;
use super::unit::RouteState;

/// A route is checked after its unit has been pushed out of this many tables.
const MAX_STRAYS: u8 = 12;

impl Traffic {
    /// Takes account of a unit's last move, and gives the unit a new table if it needs one.
    #[inline]
    pub(super) fn update_table(&mut self, index: usize) {
        let (unit, at) = (&mut self.units[index], self.board.at[index]);
        if at == unit.route.target() || at == NOWHERE || unit.is_pinned {
            return self.flows.remove(index);
        } else if unit.route_state == RouteState::Missing {
            self.flows.remove(index);
            return unit.drop_route(at);
        }
        let distance = unit.route.visit(self.nodes, at);
        let last_distance = std::mem::replace(&mut unit.last_distance, distance);
        if unit.previous_cell != unit.cell {
            unit.progress.record_move(last_distance, distance);
            self.flows.leave(index, at.wrapping_add_signed(-unit.heading));
        }
        if distance == UNKNOWN {
            unit.strays = unit.strays.saturating_add(1);
            if unit.strays >= MAX_STRAYS {
                unit.route_state = RouteState::Outdated;
            }
        }
        if unit.route.needs_table(distance) || self.is_behind_long_pause(index) {
            self.renew_table(index);
        }
    }

    #[inline]
    fn is_behind_long_pause(&mut self, index: usize) -> bool {
        let (unit, at) = (&self.units[index], self.board.at[index]);
        if unit.previous_cell != unit.cell || !self.has_long_pauses || unit.is_patient() {
            return false;
        }
        let next = unit.route.next(&mut self.kinds[unit.kind].moves, at);
        let other = next.and_then(|next| self.board.occupant(next));
        other.is_some_and(|other| self.units[other].has_long_pause(self.steps))
    }

    /// Builds a table that starts at the unit's cell, or drops a route that the unit has lost.
    pub(super) fn renew_table(&mut self, index: usize) {
        let (unit, at) = (&mut self.units[index], self.board.at[index]);
        let moves = &mut self.kinds[unit.kind].moves;
        self.flows.remove(index);
        if at == unit.route.target() {
            return;
        } else if !unit.route.rewind(moves, at) {
            return unit.drop_route(at);
        }
        let congestion =
            Congestion { unit: index, board: &self.board, roles: &self.roles, flows: &self.flows };
        let (horizon, labels) = (unit.route.horizon(), &mut self.scratch.labels);
        if unit.progress.allows_detour()
            && !self.watchdog.has_fired
            && !moves.agent.is_capped()
            && let Some(detour) = self.detours.improve(horizon, moves, congestion, labels)
        {
            unit.route.take_detour(moves, detour);
        }
        self.flows.add(index, unit.route.horizon(), moves);
        let congestion =
            Congestion { unit: index, board: &self.board, roles: &self.roles, flows: &self.flows };
        unit.route.build_table(moves, &mut self.scratch, congestion);
        unit.last_distance = unit.route.visit(self.nodes, at);
        if unit.last_distance == UNKNOWN {
            unit.drop_route(at);
        }
    }
}
