//! Adds and removes units, and gives them orders. A call that fails changes nothing.

use super::moves::Moves;
use super::nodes::{NOWHERE, Node};
use super::unit::Unit;
use super::{Kind, Traffic, UnitStatus};
use crate::graph::AgentGraph;
use crate::{Agent, Cell, Error, Map, Result, World};

const MAX_UNITS: usize = 1 << 20;
const MAX_KINDS: usize = 256;

impl Traffic {
    /// Adds a unit that keeps to `cell` until it gets a goal. Ids start at 1 and are never reused.
    pub fn add_unit(&mut self, map: &Map, cell: Cell, agent: &Agent) -> Result<i64> {
        if self.count() >= MAX_UNITS {
            return Err(Error::TooManyUnits(MAX_UNITS));
        }
        if self.last_id == i32::MAX.into() {
            return Err(Error::BadUnitRequest(
                "all ids have been used; create a new traffic".into(),
            ));
        }
        check_size(agent)?;
        check_standing(map, cell, agent)?;
        let node = self.free_node(map, cell, None)?;
        let kind = self.kind_of(map, agent)?;
        self.last_id += 1;
        let mut unit = Unit::new(self.last_id, kind, cell, node);
        let slot = self.free_slots.pop().unwrap_or(self.units.len());
        match self.units.get_mut(slot) {
            Some(old) => {
                // The slot may still be in the list of priorities, which drops it in the next step.
                unit.under_way_since = old.under_way_since;
                *old = unit;
            }
            None => self.units.push(unit),
        }
        self.slots.insert(self.last_id, slot);
        self.board.put(slot, node);
        Ok(self.last_id)
    }

    /// Removes a unit.
    pub fn remove_unit(&mut self, id: i64) -> Result<()> {
        self.set_pinned(id, false)?;
        let slot = self.slot(id)?;
        self.interrupt(slot);
        self.kinds[self.units[slot].kind].users -= 1;
        self.units[slot].settle(NOWHERE);
        self.units[slot].paused_until = 0;
        self.board.put(slot, NOWHERE);
        self.slots.remove(&id);
        self.free_slots.push(slot);
        Ok(())
    }

    /// Removes every unit.
    pub fn clear(&mut self) {
        let Self { max_routes_per_step, last_id, steps, .. } = *self;
        *self = Self { max_routes_per_step, last_id, steps, ..Self::default() };
    }

    /// Sends each unit to a cell of the map.
    pub fn set_goals(&mut self, map: &Map, orders: &[(i64, Cell)]) -> Result<()> {
        for &(id, goal) in orders {
            self.slot(id).and(map.region().to_local(goal))?;
        }
        for &(id, goal) in orders {
            let slot = self.slot(id)?;
            let (unit, at) = (&mut self.units[slot], self.board.at[slot]);
            (unit.has_goal, unit.reported) = (true, UnitStatus::Moving);
            if std::mem::replace(&mut unit.goal, goal) != goal {
                unit.drop_route(at);
                self.interrupt(slot);
            }
        }
        Ok(())
    }

    /// Stops a unit, which then keeps to the cell that it is on.
    pub fn clear_goal(&mut self, id: i64) -> Result<()> {
        let slot = self.slot(id)?;
        self.units[slot].settle(self.board.at[slot]);
        self.interrupt(slot);
        Ok(())
    }

    /// Puts a unit on another cell at once. It keeps its goal, if it has one.
    pub fn set_cell(&mut self, map: &Map, id: i64, cell: Cell) -> Result<()> {
        let slot = self.slot(id)?;
        check_standing(map, cell, &self.kinds[self.units[slot].kind].moves.agent)?;
        let node = self.free_node(map, cell, Some(id))?;
        self.board.put(slot, node);
        let unit = &mut self.units[slot];
        (unit.cell, unit.previous_cell) = (cell, cell);
        match unit.has_goal {
            true => unit.drop_route(node),
            false => unit.settle(node),
        }
        if unit.is_pinned {
            self.source = None;
        }
        self.interrupt(slot);
        Ok(())
    }

    /// A pinned unit never moves, and the others treat its cell as solid.
    pub fn set_pinned(&mut self, id: i64, is_pinned: bool) -> Result<()> {
        let slot = self.slot(id)?;
        if std::mem::replace(&mut self.units[slot].is_pinned, is_pinned) != is_pinned {
            self.source = None;
            self.interrupt(slot);
        }
        Ok(())
    }

    /// Keeps a unit on its cell for the next `steps` steps. Unlike a pin, a pause changes no route.
    pub fn pause(&mut self, id: i64, steps: u64) -> Result<()> {
        let (slot, until) = (self.slot(id)?, self.steps.saturating_add(steps));
        if until < std::mem::replace(&mut self.units[slot].paused_until, until) {
            self.note_change();
        }
        Ok(())
    }

    /// Gives a unit the rules of another agent.
    pub fn set_agent(&mut self, map: &Map, id: i64, agent: &Agent) -> Result<()> {
        let slot = self.slot(id)?;
        check_size(agent)?;
        self.follow_region(map)?;
        let kind = self.kind_of(map, agent)?;
        let unit = &mut self.units[slot];
        self.kinds[unit.kind].users -= 1;
        if std::mem::replace(&mut unit.kind, kind) != kind {
            unit.drop_route(self.board.at[slot]);
            self.interrupt(slot);
        }
        Ok(())
    }

    /// The node of a cell, if no unit but `owner` stands there.
    fn free_node(&mut self, map: &Map, cell: Cell, owner: Option<i64>) -> Result<Node> {
        self.follow_region(map)?;
        match self.unit_at(cell).filter(|&id| Some(id) != owner) {
            Some(id) => Err(Error::BadUnitRequest(format!(
                "unit {id} already stands on cell {cell}; choose a free cell"
            ))),
            None => Ok(self.nodes.of(cell)),
        }
    }

    /// Finds or adds the kind of an agent, and counts one more user of it.
    fn kind_of(&mut self, map: &Map, agent: &Agent) -> Result<usize> {
        // A unit can always walk out of a cell that was closed under it.
        let mut agent = agent.clone();
        (agent.leave_solid_start, agent.cell_by_cell) = (true, false);
        if let Some(index) = self.kinds.iter().position(|kind| kind.moves.agent == agent) {
            self.kinds[index].users += 1;
            return Ok(index);
        }
        let index = self.kinds.iter().position(|kind| kind.users == 0).unwrap_or(self.kinds.len());
        if index == MAX_KINDS {
            return Err(Error::BadUnitRequest(format!(
                "the units already have {MAX_KINDS} agents with different settings, which is the \
                 limit; use the settings of one of them"
            )));
        }
        let kind = Kind { moves: Moves::new(&map.clone().into(), agent, self.nodes)?, users: 1 };
        match self.kinds.get_mut(index) {
            Some(unused) => *unused = kind,
            None => self.kinds.push(kind),
        }
        // The new moves do not know of the pinned units yet.
        self.source = None;
        Ok(index)
    }
}

fn check_size(agent: &Agent) -> Result<()> {
    match agent.rules.body().count() {
        1 => Ok(()),
        cells => Err(Error::BadUnitRequest(format!(
            "the agent covers {cells} cells, but a unit covers only one; use an agent of size 1"
        ))),
    }
}

fn check_standing(map: &Map, cell: Cell, agent: &Agent) -> Result<()> {
    let (local, world) = (map.region().to_local(cell)?, World::from(map.clone()));
    match AgentGraph::lazy(world, &agent.rules).is_open(local.into())? {
        true => Ok(()),
        false => Err(Error::BadUnitRequest(format!(
            "the unit cannot stand on cell {cell}; choose a cell that is open to its agent"
        ))),
    }
}
