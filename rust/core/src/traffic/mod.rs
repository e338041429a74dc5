//! Units that move in turns, one to a cell, and get past each other (multi-agent pathfinding).
//!
//! The map's own searches give each unit a path, and a small distance table along that path tells
//! the unit how good each cell around it is. PIBT chooses all moves from those tables, one step at
//! a time. Where it makes no progress, a LaCAM search plans for the units nearby.

mod area;
mod board;
mod congestion;
mod detour;
mod edits;
mod guidance;
mod lacam;
mod moves;
mod nodes;
mod orders;
mod pibt;
mod planning;
mod plans;
mod priorities;
mod progress;
mod queues;
mod rescue;
mod route;
mod step;
mod swap;
mod table;
mod unit;
mod watchdog;

use std::collections::BTreeMap;

use board::Board;
use congestion::Flows;
use detour::DetourSearch;
use moves::Moves;
use nodes::{NOWHERE, Nodes};
use pibt::Pibt;
use rescue::Rescues;
pub use step::StepReport;
use table::TableScratch;
pub use unit::UnitStatus;
use unit::{Role, RouteState, Unit};
use watchdog::Watchdog;

use crate::{Cell, Error, Map, Result, World};

/// Units on one map. The methods that need the map take its current state.
#[derive(Default)]
pub struct Traffic {
    /// The most routes that one step may find. 0 means no limit.
    pub max_routes_per_step: usize,
    nodes: Nodes,
    /// The state of the map that the routes are up to date with. Pinning a unit clears it.
    source: Option<World>,
    kinds: Vec<Kind>,
    /// The units by slot. The slot of a removed unit is off the board until it is used again.
    units: Vec<Unit>,
    slots: BTreeMap<i64, usize>,
    free_slots: Vec<usize>,
    last_id: i64,
    board: Board,
    /// The units that are under way, from the highest priority to the lowest.
    priorities: Vec<usize>,
    roles: Vec<Role>,
    next_to_route: usize,
    steps: u64,
    has_long_pauses: bool,
    has_moved: bool,
    flows: Flows,
    detours: DetourSearch,
    scratch: TableScratch,
    pibt: Pibt,
    rescues: Rescues,
    watchdog: Watchdog,
}

/// The moves that units with equal agents share.
struct Kind {
    moves: Moves,
    users: usize,
}

/// What can be read of a unit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct UnitView {
    /// The id that the unit got when it was added.
    pub id: i64,
    /// Where the unit stands.
    pub cell: Cell,
    /// Where the unit stood before the last step.
    pub previous_cell: Cell,
    /// The unit's goal. For a unit without one, this is the cell that it keeps to.
    pub goal: Cell,
    /// Whether the unit never moves.
    pub is_pinned: bool,
    /// The number of steps for which the unit is still paused.
    pub pause: u64,
    /// How the unit is getting on.
    pub status: UnitStatus,
}

impl Traffic {
    /// The number of units.
    pub fn count(&self) -> usize {
        self.slots.len()
    }

    /// The number of steps so far.
    pub fn step_count(&self) -> u64 {
        self.steps
    }

    /// The unit with this id.
    pub fn unit(&self, id: i64) -> Result<UnitView> {
        self.slot(id).map(|slot| self.view(slot))
    }

    /// Every unit, oldest first.
    pub fn units(&self) -> impl ExactSizeIterator<Item = UnitView> {
        self.slots.values().map(|&slot| self.view(slot))
    }

    /// The id of the unit on a cell.
    pub fn unit_at(&self, cell: Cell) -> Option<i64> {
        let node = Some(self.nodes.of(cell)).filter(|&node| node != NOWHERE)?;
        self.board.occupant(node).map(|slot| self.units[slot].id)
    }

    /// The cells that a unit would pass if no other were in its way, starting with its own.
    pub fn route(&mut self, id: i64) -> Result<Vec<Cell>> {
        let slot = self.slot(id)?;
        let (unit, at) = (&mut self.units[slot], self.board.at[slot]);
        let has_route = at != NOWHERE && unit.route_state != RouteState::Missing;
        let path = has_route.then(|| unit.route.path(&mut self.kinds[unit.kind].moves, at));
        let cells = |path: Vec<_>| path.into_iter().map(|node| self.nodes.cell(node)).collect();
        Ok(path.flatten().map_or_else(|| vec![unit.cell], cells))
    }

    /// Whether further steps would move no unit and report nothing, unless the map or the units are
    /// changed.
    pub fn is_settled(&self, map: &Map) -> bool {
        let is_current = self.has_seen(map);
        let is_done = |&slot: &usize| {
            let (unit, at) = (&self.units[slot], self.board.at[slot]);
            if unit.outcome_to_report(at).is_some() {
                return false;
            }
            // A patient unit still moves if a cell ahead of it becomes free.
            let is_blocked = unit.is_patient()
                && [0, queues::QUEUE_STEPS].contains(&unit.queue_steps)
                && !self.has_moved
                && !self.has_changed_since_step()
                && self.retry_step(slot).is_none();
            let has_stopped = at == NOWHERE || at == unit.route.target() || is_blocked;
            unit.cell == unit.goal
                || unit.is_pinned
                || (is_current
                    && has_stopped
                    && (unit.route_state == RouteState::Current || at == NOWHERE))
        };
        self.rescues.plans.is_empty()
            && !self.units.iter().any(|unit| unit.is_paused(self.steps))
            && self.slots.values().all(is_done)
    }

    /// The bytes that the units, their routes and the arrays over the map take up, at most.
    pub fn bytes(&self) -> usize {
        let routes: usize = self.units.iter().map(|unit| unit.route.bytes()).sum();
        let moves: usize = self.kinds.iter().map(|kind| kind.moves.bytes()).sum();
        let arrays =
            self.board.bytes() + self.flows.bytes() + size_of_val(&self.scratch.labels[..]);
        self.units.capacity() * size_of::<Unit>() + routes + moves + arrays
    }

    fn slot(&self, id: i64) -> Result<usize> {
        self.slots.get(&id).copied().ok_or(Error::NoSuchUnit(id))
    }

    #[inline]
    fn view(&self, slot: usize) -> UnitView {
        let unit @ &Unit { id, cell, previous_cell, goal, is_pinned, .. } = &self.units[slot];
        let status = unit.status(self.board.at[slot]);
        let pause = unit.paused_until.saturating_sub(self.steps);
        UnitView { id, cell, previous_cell, goal, is_pinned, pause, status }
    }
}

impl std::fmt::Debug for Traffic {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Traffic").field("units", &self.count()).finish_non_exhaustive()
    }
}

/// Scrambles a number, for hashing and for breaking ties in the same way on every machine.
#[inline]
fn mix(number: u64) -> u64 {
    let product = u128::from(number ^ 0x2545_f491_4f6c_dd1d) * 0x9e37_79b9_7f4a_7c15;
    let folded = (product >> 64) as u64 ^ product as u64;
    (folded ^ folded >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9).rotate_left(27)
}
