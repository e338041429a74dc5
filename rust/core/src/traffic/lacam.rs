//! A search over the joint positions of a few units, for the deadlocks that PIBT cannot resolve.
//!
//! The search goes depth first, and PIBT makes each successor. Whenever it returns to a
//! configuration, it forces other moves on some units before PIBT chooses for the rest. In the end
//! it tries every joint move, so it finds a solution if there is one. The idea is from Okumura,
//! "LaCAM: Search-Based Algorithm for Quick Multi-Agent Pathfinding".

use std::collections::{HashMap, VecDeque};
use std::rc::Rc;

use super::board::Board;
use super::moves::{Exit, STEP};
use super::nodes::{NOWHERE, Node};
use super::pibt::{Pibt, Preferences, WAIT};
use super::table::UNKNOWN;

/// The node of each unit.
pub(super) type Configuration = Rc<[u16]>;

/// A few units on a small part of the map, whose nodes are numbered from 0.
pub(super) struct Subproblem {
    /// The exits of each node, for each kind of agent.
    pub exits: Vec<Vec<Vec<Exit>>>,
    /// At most 256 units, in order of priority.
    pub members: Vec<Member>,
}

pub(super) struct Member {
    pub kind: usize,
    pub start: Node,
    /// Where the unit must end up, or [`NOWHERE`].
    pub target: Node,
    /// The one stop cell that the unit may enter.
    pub own_stop: Node,
    /// The distance to the target from each node. It is empty if there is no target.
    pub distances: Vec<u32>,
}

pub(super) enum Outcome {
    /// The configurations after the start, in order.
    Solved(Vec<Configuration>),
    Impossible,
    OutOfWork,
}

struct State {
    configuration: Configuration,
    /// The units in order of priority.
    order: Box<[u8]>,
    /// The next attempt forces moves on this many units. The digits of `attempt` select the moves.
    forced: usize,
    attempt: u64,
    successors: Vec<u32>,
}

impl Preferences for &Subproblem {
    fn exits(&mut self, unit: usize, node: Node) -> &[Exit] {
        &self.exits[self.members[unit].kind][node as usize]
    }

    fn accepts(&self, unit: usize, from: Node, exit: Exit) -> bool {
        let (member, to) = (&self.members[unit], exit.end(from));
        let keeps_target = member.target != NOWHERE && self.distance(unit, to) != UNKNOWN;
        (!exit.ends_on_stop || to == member.own_stop) && (!exit.is_one_way || keeps_target)
    }

    fn distance(&self, unit: usize, node: Node) -> u32 {
        self.members[unit].distances.get(node as usize).copied().unwrap_or(0)
    }

    fn target(&self, unit: usize) -> Node {
        self.members[unit].target
    }

    fn heading(&self, _: usize) -> i32 {
        0
    }

    fn is_patient(&self, _: usize) -> bool {
        false
    }

    fn queues_behind(&self, _: usize, _: usize, _: Node) -> bool {
        false
    }
}

impl Subproblem {
    /// Finds the units' distances. A unit that cannot reach its target within the subproblem loses it.
    pub fn measure(&mut self) {
        let reverse = |exits: &Vec<Vec<Exit>>| {
            let mut entrances = vec![Vec::new(); exits.len()];
            for (from, exits) in (0..).zip(exits) {
                exits
                    .iter()
                    .for_each(|&exit| entrances[exit.end(from) as usize].push((from, exit)));
            }
            entrances
        };
        let entrances: Vec<_> = self.exits.iter().map(reverse).collect();
        for member in self.members.iter_mut().filter(|member| member.target != NOWHERE) {
            let entrances = &entrances[member.kind];
            let mut distances = vec![UNKNOWN; entrances.len()];
            distances[member.target as usize] = 0;
            let mut queue = VecDeque::from([member.target]);
            while let Some(node) = queue.pop_front() {
                for &(from, exit) in &entrances[node as usize] {
                    if distances[from as usize] == UNKNOWN
                        && (!exit.ends_on_stop || node == member.own_stop)
                    {
                        distances[from as usize] = distances[node as usize] + STEP;
                        queue.push_back(from);
                    }
                }
            }
            match distances[member.start as usize] {
                UNKNOWN => member.target = NOWHERE,
                _ => member.distances = distances,
            }
        }
    }

    fn is_home(&self, unit: u8, configuration: &[u16]) -> bool {
        let unit = usize::from(unit);
        [NOWHERE, configuration[unit].into()].contains(&self.members[unit].target)
    }

    /// Searches until `work` is used up. Choosing one move for one unit takes 1 from it.
    pub fn solve(&self, seed: u64, work: &mut i64) -> Outcome {
        let (mut board, mut pibt) = (Board::new(vec![0; self.exits[0].len()]), Pibt::default());
        let state = |configuration: Configuration, order: &[u8]| {
            let mut order: Box<[u8]> = order.into();
            order.sort_by_key(|&unit| self.is_home(unit, &configuration));
            State { configuration, order, forced: 0, attempt: 0, successors: Vec::new() }
        };
        let start: Configuration = self.members.iter().map(|member| member.start as u16).collect();
        let order: Vec<_> = (0..self.members.len()).map(|unit| unit as u8).collect();
        let mut states = vec![state(start.clone(), &order)];
        let (mut known, mut stack) = (HashMap::from([(start, 0)]), vec![0]);
        pibt.seed = seed;
        while let Some(&index) = stack.last() {
            let current = &mut states[index as usize];
            if self.is_home(current.order[0], &current.configuration) {
                return Outcome::Solved(shortest_way(&states, index));
            } else if *work <= 0 {
                return Outcome::OutOfWork;
            } else if current.forced > self.members.len() {
                stack.pop();
                continue;
            }
            *work -= self.members.len() as i64;
            pibt.seed = super::mix(pibt.seed);
            let Some(next) = self.successor(current, &mut board, &mut pibt) else { continue };
            let found = *known.entry(next).or_insert_with_key(|next| {
                states.push(state(next.clone(), &states[index as usize].order));
                states.len() as u32 - 1
            });
            if found != index {
                states[index as usize].successors.push(found);
                // An occasional return to the start gets the search out of a hopeless branch.
                stack.push(if pibt.seed.is_multiple_of(512) { 0 } else { found });
            }
        }
        Outcome::Impossible
    }

    /// Makes a state's next attempt at a joint move.
    fn successor(
        &self,
        state: &mut State,
        board: &mut Board,
        pibt: &mut Pibt,
    ) -> Option<Configuration> {
        for (unit, &node) in state.configuration.iter().enumerate() {
            board.put(unit, node.into());
        }
        let mut preferences = self;
        let exits = |unit: u8| {
            let unit = usize::from(unit);
            &self.exits[self.members[unit].kind][usize::from(state.configuration[unit])]
        };
        let forced = &state.order[..state.forced];
        let attempts =
            forced.iter().fold(1u64, |all, &unit| all.saturating_mul(exits(unit).len() as u64 + 1));
        // When a forced move collides, so does every attempt that begins with the same digits.
        let mut place_value = attempts;
        let is_valid = forced.iter().all(|&unit| {
            let (exits, unit) = (exits(unit), usize::from(unit));
            place_value = (place_value / (exits.len() as u64 + 1)).max(1);
            let digit = state.attempt / place_value % (exits.len() as u64 + 1);
            let (exit, at) = (*exits.get(digit as usize).unwrap_or(&WAIT), board.at[unit]);
            let is_free = preferences.may_take(unit, at, exit) && board.is_free_for(unit, exit);
            if is_free {
                board.claim(unit, exit.end(at));
            }
            is_free
        });
        state.attempt = (state.attempt / place_value + 1) * place_value;
        if state.attempt >= attempts {
            (state.forced, state.attempt) = (state.forced + 1, 0);
        }
        let mut units = state.order.iter().map(|&unit| usize::from(unit));
        let is_valid = is_valid
            && units.all(|unit| {
                !board.is_undecided(unit) || pibt.choose(board, &mut preferences, unit)
            });
        let next = is_valid.then(|| board.next.iter().map(|&node| node as u16).collect());
        (0..self.members.len()).for_each(|unit| _ = board.withdraw(unit));
        next
    }
}

/// The depth-first search wanders, so this finds the shortest way among the moves that it has seen.
fn shortest_way(states: &[State], goal: u32) -> Vec<Configuration> {
    let (mut parents, mut queue) = (vec![None; states.len()], VecDeque::from([0]));
    while let Some(index) = queue.pop_front() {
        for &next in &states[index as usize].successors {
            if next != 0 && parents[next as usize].is_none() {
                parents[next as usize] = Some(index);
                queue.push_back(next);
            }
        }
    }
    let back = std::iter::successors(Some(goal), |&index| parents[index as usize]);
    let mut way: Vec<_> = back.map(|index| states[index as usize].configuration.clone()).collect();
    way.pop();
    way.reverse();
    way
}
