//! Cuts the surroundings of a stalled unit out of the map, as a subproblem for LaCAM.

use std::collections::HashMap;

use super::Traffic;
use super::lacam::{Member, Subproblem};
use super::moves::{Exit, STEP};
use super::nodes::{NOWHERE, Node};
use super::pibt::Exits;

/// The limits of one search.
pub(super) struct Effort {
    pub units: usize,
    pub cells: usize,
    pub work: i64,
}

/// The cells and the units around a stalled unit, which comes first.
#[derive(Default)]
pub(super) struct Area {
    pub nodes: Vec<Node>,
    numbers: HashMap<Node, Node>,
    pub members: Vec<usize>,
    kinds: Vec<usize>,
    /// Whether a limit has left out a cell that a member could reach.
    pub is_partial: bool,
}

impl Area {
    pub fn contains(&self, node: Node) -> bool {
        self.numbers.contains_key(&node)
    }

    fn number(&self, node: Node) -> Node {
        self.numbers.get(&node).copied().unwrap_or(NOWHERE)
    }
}

impl Traffic {
    /// Returns the area, and the node of the leader's route that it should get to.
    pub(super) fn area_around(&mut self, leader: usize, effort: &Effort) -> (Area, Node) {
        let (unit, at) = (&mut self.units[leader], self.board.at[leader]);
        let path =
            unit.route.path(&mut self.kinds[unit.kind].moves, at).unwrap_or_else(|| vec![at]);
        let include = |area: &mut Area, node: Node, most_units: usize| {
            let occupant = self.board.occupant(node);
            if area.contains(node) {
                return true;
            } else if area.nodes.len() >= effort.cells
                || (occupant.is_some() && area.members.len() >= most_units)
            {
                return false;
            }
            area.numbers.insert(node, area.nodes.len() as Node);
            area.nodes.push(node);
            area.members.extend(occupant);
            let kind = occupant.map(|unit| self.units[unit].kind);
            area.kinds.extend(kind.filter(|kind| !area.kinds.contains(kind)));
            true
        };
        let mut area = Area::default();
        let on_path = path.iter().take(effort.cells / 4);
        let aim =
            on_path.take_while(|&&node| include(&mut area, node, effort.units * 3 / 4)).last();
        let mut taken = 0;
        while let Some(&node) = area.nodes.get(taken) {
            taken += 1;
            for kind in 0..area.kinds.len() {
                for exit in self.kinds[area.kinds[kind]].moves.exits(node) {
                    area.is_partial |= !include(&mut area, exit.end(node), effort.units);
                }
            }
        }
        (area, aim.copied().unwrap_or(at))
    }

    /// The leader must get to `aim`, and each other unit to its target if that lies in the area.
    pub(super) fn subproblem(&mut self, area: &Area, aim: Node) -> Subproblem {
        let mut exits_of = |kind: usize, number: Node, node: Node| {
            let moves = &mut self.kinds[kind].moves;
            let offset = |offset| {
                let other = area.numbers.get(&node.wrapping_add_signed(offset))?;
                Some(other.wrapping_sub(number) as i32)
            };
            let exits = Exits::from_slice(moves.exits(node));
            let renumbered = |exit: Exit| {
                let flanks = offset(exit.flanks[0]).zip(offset(exit.flanks[1]));
                Some(Exit {
                    offset: offset(exit.offset)?,
                    cost: STEP,
                    flanks: flanks.unwrap_or_default().into(),
                    is_one_way: exit.is_one_way && !moves.is_reachable(exit.end(node), node),
                    ends_on_stop: exit.ends_on_stop,
                })
            };
            exits.into_iter().filter_map(renumbered).collect::<Vec<_>>()
        };
        let exits = area.kinds.iter().map(|&kind| {
            (0..).zip(&area.nodes).map(|(number, &node)| exits_of(kind, number, node)).collect()
        });
        let exits = exits.collect();
        let mut members: Vec<_> = (area.members.iter().map(|&index| (index, &self.units[index])))
            .map(|(index, unit)| Member {
                kind: area.kinds.iter().position(|&kind| kind == unit.kind).unwrap_or(0),
                start: area.number(self.board.at[index]),
                target: NOWHERE,
                own_stop: area.number(unit.route.target()),
                distances: Vec::new(),
            })
            .collect();
        members[0].target = area.number(aim);
        // Of the units that want one cell, only the first gets it. Every second search leaves out
        // the units without a goal, which can return afterwards or settle elsewhere.
        let needs_goal = self.units[area.members[0]].progress.rescues % 2 == 1;
        for (member, &index) in area.members.iter().enumerate().skip(1) {
            let (unit, target) = (&self.units[index], members[member].own_stop);
            let is_optional =
                unit.is_patient() || unit.is_unreachable || (needs_goal && !unit.has_goal);
            if !is_optional && members.iter().all(|other| other.target != target) {
                members[member].target = target;
            }
        }
        let mut subproblem = Subproblem { exits, members };
        subproblem.measure();
        subproblem
    }
}
