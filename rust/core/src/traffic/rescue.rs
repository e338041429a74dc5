//! Finds the units that make no progress, searches for a joint plan that frees them, and plays it.

use std::collections::HashMap;

use super::Traffic;
use super::lacam::{Configuration, Outcome, Piece, Puzzle};
use super::moves::{Exit, STEP};
use super::nodes::{NOWHERE, Node};
use super::pibt::{Exits, WAIT};
use super::unit::{Progress, Role};

/// The limits of one search.
struct Effort {
    units: usize,
    cells: usize,
    work: i64,
}

/// Each search for the same unit takes in more of its surroundings.
const EFFORTS: [Effort; 3] = [
    Effort { units: 10, cells: 96, work: 10_000 },
    Effort { units: 32, cells: 384, work: 60_000 },
    Effort { units: 128, cells: 1536, work: 300_000 },
];
/// Searches may do this much work for each step, on average.
const WORK_PER_STEP: i64 = 10_000;
/// Stalled units are looked for in one of this many steps.
const INTERVAL: u64 = 4;
/// A unit that has got no further is stuck if its search fails and was at least the fifth, or after
/// many searches that seemed to succeed.
const MAX_FAILURES: u8 = 5;
const MAX_RESCUES: u8 = 16;
/// The number of steps between a unit's first two searches. It doubles for the next few.
const PAUSE: u64 = 16;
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

/// The joint moves of some units. Other units keep off its cells until it ends.
pub(super) struct Plan {
    members: Vec<usize>,
    /// The nodes that the configurations refer to, and those of them that the members use.
    nodes: Vec<Node>,
    used: Vec<Node>,
    /// The configurations that are still to come, with the next one last.
    rest: Vec<Configuration>,
}

/// The cells and the units around a stalled unit, which comes first.
#[derive(Default)]
struct Area {
    nodes: Vec<Node>,
    numbers: HashMap<Node, Node>,
    members: Vec<usize>,
    kinds: Vec<usize>,
    /// Whether a limit has left out a cell that a member could reach.
    is_partial: bool,
}

impl Area {
    fn number(&self, node: Node) -> Node {
        self.numbers.get(&node).copied().unwrap_or(NOWHERE)
    }
}

impl Traffic {
    pub(super) fn note_change(&mut self) {
        self.rescues.last_change = self.steps;
    }

    pub(super) fn has_changed_since_step(&self) -> bool {
        self.rescues.last_change == self.steps
    }

    /// Drops the plan that a unit is part of.
    pub(super) fn interrupt(&mut self, unit: usize) {
        self.note_change();
        self.rescues.plans.retain(|plan| !plan.members.contains(&unit));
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
        if !self.steps.is_multiple_of(INTERVAL) || self.rescues.credit <= 0 {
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
        let is_in_area = |node: &Node| area.numbers.contains_key(node);
        if self.rescues.plans.iter().any(|plan| plan.used.iter().any(is_in_area)) {
            return;
        }
        // Beside a unit that is stuck, a long search is likely to fail again.
        let is_stuck = |&unit: &usize| self.units[unit].progress.is_stuck;
        let haste = if area.members.iter().any(is_stuck) { 4 } else { 1 };
        let allowed = effort.work / haste;
        let mut work = allowed;
        let outcome = self.puzzle(&area, aim).solve(self.steps, &mut work);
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
        unit.progress.next_rescue = self.steps + (PAUSE << rescues.min(3)) / haste as u64;
        if is_hopeless && !unit.has_goal {
            unit.settle(self.board.at[leader]);
        } else if is_hopeless {
            (unit.progress.is_stuck, unit.progress.gave_up) = (true, Some(self.steps));
        } else if let Outcome::Solved(mut rest) = outcome {
            unit.progress.is_stuck = false;
            let Area { members, nodes, .. } = area;
            members.iter().for_each(|&member| self.units[member].progress.is_stalled = false);
            let visited = rest.iter().flat_map(|configuration| configuration.iter());
            let mut used: Vec<_> = visited.map(|&number| nodes[usize::from(number)]).collect();
            used.extend(members.iter().map(|&member| self.board.at[member]));
            used.sort_unstable();
            used.dedup();
            rest.reverse();
            self.rescues.plans.extend((!rest.is_empty()).then_some(Plan {
                members,
                nodes,
                used,
                rest,
            }));
        }
    }

    /// Returns the area, and the node of the leader's route that it should get to.
    fn area_around(&mut self, leader: usize, effort: &Effort) -> (Area, Node) {
        let (unit, at) = (&mut self.units[leader], self.board.at[leader]);
        let path =
            unit.route.path(&mut self.kinds[unit.kind].moves, at).unwrap_or_else(|| vec![at]);
        let include = |area: &mut Area, node: Node, most_units: usize| {
            let occupant = self.board.occupant(node);
            if area.numbers.contains_key(&node) {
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
    fn puzzle(&mut self, area: &Area, aim: Node) -> Puzzle {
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
        let mut pieces: Vec<_> = (area.members.iter().map(|&index| (index, &self.units[index])))
            .map(|(index, unit)| Piece {
                kind: area.kinds.iter().position(|&kind| kind == unit.kind).unwrap_or(0),
                start: area.number(self.board.at[index]),
                target: NOWHERE,
                own_stop: area.number(unit.route.target()),
                distances: Vec::new(),
            })
            .collect();
        pieces[0].target = area.number(aim);
        // Of the units that want one cell, only the first gets it. Every second search leaves out
        // the units without a goal, which can return afterwards or settle elsewhere.
        let needs_goal = self.units[area.members[0]].progress.rescues % 2 == 1;
        for (piece, &index) in area.members.iter().enumerate().skip(1) {
            let (unit, target) = (&self.units[index], pieces[piece].own_stop);
            let is_optional =
                unit.is_patient() || unit.is_unreachable || (needs_goal && !unit.has_goal);
            if !is_optional && pieces.iter().all(|other| other.target != target) {
                pieces[piece].target = target;
            }
        }
        let mut puzzle = Puzzle { exits, pieces };
        puzzle.measure();
        puzzle
    }

    /// Makes the next move of each plan. A plan ends early if an edit or another unit is in its way.
    pub(super) fn follow_plans(&mut self) {
        let Self { board, units, kinds, rescues, .. } = self;
        rescues.plans.retain_mut(|plan| {
            let Some(next) = plan.rest.pop() else { return false };
            let is_member = |unit| plan.members.contains(&unit);
            let is_possible = plan.members.iter().zip(&*next).all(|(&member, &number)| {
                let (from, to, unit) =
                    (board.at[member], plan.nodes[usize::from(number)], &units[member]);
                let exit =
                    if from == to { Some(WAIT) } else { kinds[unit.kind].moves.exit_to(from, to) };
                let is_free = board.occupant(to).is_none_or(is_member)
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
