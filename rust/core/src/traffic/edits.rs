//! Brings the units' moves and routes up to date with the map and with the pinned units.

use super::Traffic;
use super::board::Board;
use super::congestion::Flows;
use super::moves::Moves;
use super::nodes::{NOWHERE, Node, Nodes};
use super::unit::RouteState;
use crate::geometry::Window;
use crate::{Map, Result, World};

impl Traffic {
    /// Numbers the cells afresh if the map's region has changed. Units outside it leave the board.
    pub(super) fn follow_region(&mut self, map: &Map) -> Result<()> {
        if map.region() == self.nodes.region {
            return Ok(());
        }
        let (nodes, world) = (Nodes::new(map.region())?, World::from(map.clone()));
        let (board, labels) = (Board::new(nodes.array()?), nodes.array()?);
        let flows = Flows::new(nodes.array()?);
        let moves =
            self.kinds.iter().map(|kind| Moves::new(&world, kind.moves.agent.clone(), nodes));
        let moves = moves.collect::<Result<Vec<_>>>()?;
        self.kinds.iter_mut().zip(moves).for_each(|(kind, moves)| kind.moves = moves);
        (self.nodes, self.board, self.scratch.labels) = (nodes, board, labels);
        (self.source, self.rescues.plans, self.flows) = (None, Vec::new(), flows);
        for (index, unit) in self.units.iter_mut().enumerate() {
            let node =
                if self.slots.contains_key(&unit.id) { nodes.of(unit.cell) } else { NOWHERE };
            self.board.put(index, node);
            unit.drop_route(node);
        }
        Ok(())
    }

    pub(super) fn has_seen(&self, map: &Map) -> bool {
        self.source.as_ref().is_some_and(|seen| seen.is_copy_of(&map.clone().into()))
    }

    pub(super) fn follow_edits(&mut self, map: &Map) -> Result<()> {
        self.follow_region(map)?;
        if self.has_seen(map) {
            return Ok(());
        }
        // An infinite weight closes a cell to every agent, including one that digs through walls.
        let mut with_pins = map.clone();
        for (unit, &at) in self.units.iter_mut().zip(&self.board.at) {
            unit.prepared = None;
            if unit.is_pinned && at != NOWHERE {
                with_pins.set_weight(unit.cell, f32::INFINITY)?;
            }
        }
        let (world, mut members) = (World::from(with_pins), vec![Vec::new(); self.kinds.len()]);
        for (index, unit) in self.units.iter().enumerate() {
            if self.board.at[index] != NOWHERE {
                members[unit.kind].push(index);
            }
        }
        for (kind, members) in members.iter().enumerate() {
            match self.kinds[kind].moves.update(&world)? {
                Some(windows) if windows.is_empty() => {}
                Some(windows) => self.check_routes_in(members, &windows),
                None => self.check_routes(members, |_| true),
            }
        }
        self.source = Some(map.clone().into());
        Ok(())
    }

    fn check_routes_in(&mut self, members: &[usize], windows: &[Window]) {
        let (nodes, mut marks) = (self.nodes, std::mem::take(&mut self.scratch.labels));
        let blocks = || {
            let cells = windows.iter().flat_map(Window::cells);
            cells.map(|cell| nodes.block(nodes.of_local(cell)))
        };
        let (mut first, mut last) = (Node::MAX, 0);
        for block in blocks() {
            marks[block as usize] = 1;
            (first, last) = (first.min(block), last.max(block));
        }
        self.check_routes(members, |node| {
            let block = nodes.block(node);
            (first..=last).contains(&block) && marks[block as usize] != 0
        });
        blocks().for_each(|block| marks[block as usize] = 0);
        self.scratch.labels = marks;
    }

    /// A route that an edit has broken is replaced at once. The others are checked a few at a time.
    fn check_routes(&mut self, members: &[usize], has_changed: impl Fn(Node) -> bool) {
        self.note_change();
        for &index in members {
            let (unit, at) = (&mut self.units[index], self.board.at[index]);
            let (moves, goal) = (&mut self.kinds[unit.kind].moves, self.nodes.of(unit.goal));
            let is_limited = moves.agent.is_capped() || moves.agent.rules.has_bounds();
            let may_end_elsewhere =
                moves.agent.allow_partial_path || moves.agent.stop_beside_solid_goal;
            if !unit.route.survives(moves, &has_changed) {
                unit.drop_route(at);
            } else if unit.route_state == RouteState::Missing || at == goal {
                continue;
            } else if !unit.is_unreachable || is_limited {
                unit.route_state = RouteState::Outdated;
            } else if goal != NOWHERE && moves.is_reachable(at, goal) {
                unit.drop_route(at);
            } else if may_end_elsewhere {
                unit.route_state = RouteState::Outdated;
            }
        }
    }
}
