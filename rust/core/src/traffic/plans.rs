//! Plays the joint plans that free stalled units.

use super::Traffic;
use super::area::Area;
use super::board::Board;
use super::lacam::Configuration;
use super::nodes::Node;
use super::pibt::WAIT;

/// A plan is dropped if paused members hold up one of its joint moves for this many steps.
const MAX_DELAY: u32 = 16;

/// The joint moves of some units. Other units keep off its cells until it ends.
pub(super) struct Plan {
    members: Vec<usize>,
    /// The nodes that the configurations refer to, and those of them that the members use.
    nodes: Vec<Node>,
    used: Vec<Node>,
    /// The configurations that are still to come, with the next one last.
    rest: Vec<Configuration>,
    /// The number of steps that the next configuration is late by.
    delay: u32,
}

impl Plan {
    /// Returns `None` if there is no move to make.
    pub fn new(area: Area, mut rest: Vec<Configuration>, board: &Board) -> Option<Self> {
        let Area { members, nodes, .. } = area;
        let visited = rest.iter().flat_map(|configuration| configuration.iter());
        let mut used: Vec<_> = visited.map(|&number| nodes[usize::from(number)]).collect();
        used.extend(members.iter().map(|&member| board.at[member]));
        used.sort_unstable();
        used.dedup();
        rest.reverse();
        (!rest.is_empty()).then_some(Self { members, nodes, used, rest, delay: 0 })
    }

    pub fn has_member(&self, unit: usize) -> bool {
        self.members.contains(&unit)
    }

    pub fn overlaps(&self, area: &Area) -> bool {
        self.used.iter().any(|&node| area.contains(node))
    }

    /// Returns the node that each member goes to in this step. A paused member stays, and so do
    /// those that would follow it. They make up for their moves before the plan continues.
    fn advance(&mut self, board: &Board, is_paused: impl Fn(usize) -> bool) -> Option<Vec<Node>> {
        let next = self.rest.last().filter(|_| self.delay < MAX_DELAY)?;
        let mut ends: Vec<_> = next.iter().map(|&number| self.nodes[usize::from(number)]).collect();
        let mut is_delayed = false;
        for paused in (0..ends.len()).filter(|&index| is_paused(self.members[index])) {
            let mut held = Some(paused);
            while let Some(index) = held
                && let at = board.at[self.members[index]]
                && ends[index] != at
            {
                held = ends.iter().position(|&end| end == at);
                (ends[index], is_delayed) = (at, true);
            }
        }
        self.delay = if is_delayed { self.delay + 1 } else { 0 };
        self.rest.pop_if(|_| !is_delayed);
        Some(ends)
    }
}

impl Traffic {
    /// Makes the next move of each plan. A plan ends early if an edit or another unit is in its way.
    pub(super) fn follow_plans(&mut self) {
        let Self { board, units, kinds, rescues, steps, .. } = self;
        rescues.plans.retain_mut(|plan| {
            let Some(ends) = plan.advance(board, |unit| units[unit].is_paused(*steps)) else {
                return false;
            };
            let is_possible = plan.members.iter().zip(ends).all(|(&member, to)| {
                let (from, unit) = (board.at[member], &units[member]);
                let exit =
                    if from == to { Some(WAIT) } else { kinds[unit.kind].moves.exit_to(from, to) };
                let is_free = board.occupant(to).is_none_or(|other| plan.has_member(other))
                    && exit.is_some_and(|exit| {
                        unit.route.allows(from, exit) && board.is_free_for(member, exit)
                    });
                if is_free {
                    board.claim(member, to);
                }
                is_free
            });
            if !is_possible {
                plan.members.iter().for_each(|&member| _ = board.withdraw(member));
            }
            is_possible
        });
        self.reserve_cells(true);
    }

    pub(super) fn release_plans(&mut self) {
        self.reserve_cells(false);
        self.rescues.plans.retain(|plan| !plan.rest.is_empty());
    }

    fn reserve_cells(&mut self, is_reserved: bool) {
        for &node in self.rescues.plans.iter().flat_map(|plan| &plan.used) {
            self.board.set_claimed(node, is_reserved);
        }
    }
}
