//! Saves the state of a crowd as bytes, and restores it.
//!
//! The bytes hold a [`Header`], and then each unit with its [`Links`]. Agents and flow fields are
//! numbered in the order of their first use, so equal states give equal bytes.

use serde::{Deserialize, Serialize};

use super::flow::{FlowState, Goal};
use super::neighbours::MARGIN;
use super::planning::Turns;
use super::stored_agent::StoredAgent;
use super::unit::{Need, Order, Then, Unit, UnitStatus};
use super::vector::Vector;
use super::{Crowd, Gathering};
use crate::base::file_header::{self, append, take};
use crate::runtime::SharedJob;
use crate::{Cell, Error, Field, Result};

const MAGIC: [u8; 4] = *b"FGCR";
const VERSION: u16 = 1;
const DAMAGED: Error = Error::Damaged("it holds a unit that cannot exist");

#[derive(Default, Serialize, Deserialize)]
struct Header {
    planning_budget: u32,
    last_id: i32,
    last_field: u32,
    turns: [Turns; 2],
    margin_left: f32,
    agents: Vec<Vec<u8>>,
    flows: Vec<(Goal, FlowState)>,
    unit_count: u32,
}

/// The numbers of a unit's agent and flow field, counted from 1, and the cell that it is in.
#[derive(Serialize, Deserialize)]
struct Links {
    agent: u32,
    flow: u32,
    cell: Option<[i32; 2]>,
}

impl Crowd {
    /// The state of the units, without the map and without given fields.
    pub fn to_bytes(&mut self) -> Result<Vec<u8>> {
        self.drop_removed();
        self.notice_changed_fields();
        let Self { planning_budget, last_id, last_field, turns, margin_left, .. } = *self;
        let unit_count = self.units.len() as u32;
        let mut header = Header {
            planning_budget,
            last_id,
            last_field,
            turns,
            margin_left,
            unit_count,
            ..Header::default()
        };
        let (mut agents, mut flows) = (vec![0; self.grounds.end()], vec![0; self.flows.end()]);
        let mut units = Vec::new();
        units.try_reserve(160 * self.units.len())?;
        for unit in self.units.iter() {
            let (agent, flow) = (&mut agents[unit.ground as usize], &mut flows[unit.flow as usize]);
            if *agent == 0 {
                header.agents.push(self.grounds.key(unit.ground).to_vec());
                *agent = header.agents.len() as u32;
            }
            if *flow == 0 && unit.flow != 0 {
                header
                    .flows
                    .push((self.flows.key(unit.flow).1, self.flows[unit.flow].state.clone()));
                *flow = header.flows.len() as u32;
            }
            let cell = unit.spot.map(|spot| self.grounds[unit.ground].to_cell(spot.cell));
            append(
                &mut units,
                &(unit, Links { agent: *agent, flow: *flow, cell: cell.map(|at| [at.x, at.y]) }),
            )?;
        }
        let mut body = Vec::new();
        append(&mut body, &header)?;
        body.append(&mut units);
        Ok(file_header::wrap(MAGIC, VERSION, &body))
    }

    /// Replaces all units by those of a saved state. Give the crowd the map of that moment first.
    ///
    /// `fields` takes the place of what [`given_fields`](Self::given_fields) returned when the state
    /// was saved. It may be empty if the crowd is still using those fields.
    pub fn restore(&mut self, bytes: &[u8], fields: &[SharedJob<Field>]) -> Result<()> {
        let (_, mut body) =
            file_header::unwrap(MAGIC, VERSION, bytes).map_err(|error| match error {
                Error::NotAMap => Error::BadUnitRequest(
                    "these bytes are not the state of a crowd; pass what save_state() returned"
                        .into(),
                ),
                other => other,
            })?;
        let header: Header = take(&mut body)?;
        let fields = self.match_fields(&header, fields)?;
        let mut new = Self::new(&self.world.floors()[0]);
        (new.planning_budget, new.uses_threads) = (header.planning_budget, self.uses_threads);
        (new.last_id, new.last_field, new.turns) =
            (header.last_id, header.last_field, header.turns);
        new.margin_left = header.margin_left;
        let mut grounds = Vec::new();
        for agent in &header.agents {
            grounds.push(new.acquire_ground(&StoredAgent::read(agent).map_err(|_| DAMAGED)?)?);
        }
        if header.unit_count as usize > Self::MAX_UNITS.min(body.len())
            || header.last_id < 0
            || !(0.0..=MARGIN).contains(&header.margin_left)
            || !header.flows.iter().all(|(_, flow)| flow.is_valid())
        {
            return Err(DAMAGED);
        }

        for _ in 0..header.unit_count {
            let (mut unit, links): (Unit, Links) = take(&mut body)?;
            let flow = header.flows.get((links.flow as usize).wrapping_sub(1));
            let ids = new.units.last().map_or(0, |last| last.id)..header.last_id;
            let ground = grounds.get((links.agent as usize).wrapping_sub(1));
            let ground = ground.filter(|_| {
                unit.is_valid(flow.map(|(goal, _)| *goal)) && ids.contains(&unit.id.wrapping_sub(1))
            });
            unit.ground = new.grounds.share(*ground.ok_or(DAMAGED)?);
            let mut group = matches!(unit.order, Order::Target | Order::Path | Order::Steer(..))
                .then(|| Gathering::at(unit.target));
            if let Some(&(goal, ref state)) = flow {
                let field = fields.iter().find(|(number, _)| goal == Goal::Given(*number));
                group = field.map(|&(number, _)| Gathering::Field(number)).or(group);
                unit.flow =
                    new.acquire_flow(unit.ground, goal, field.map(|(_, field)| field.clone()));
                new.flows[unit.flow].state.clone_from(state);
            }
            unit.group = group.map_or(0, |key| new.groups.acquire(key, || ()));
            let ground = &new.grounds[unit.ground];
            unit.spot =
                links.cell.and_then(|[x, y]| ground.spot(ground.to_local(Cell::new(x, y))?));
            unit.refresh(ground);
            new.units.push(unit)?;
        }
        file_header::check_end(body)?;
        grounds.into_iter().for_each(|ground| new.grounds.release(ground));
        self.pass_floods_to(&mut new);
        *self = new;
        Ok(())
    }

    /// Pairs the number of each given field of a saved state with a field.
    fn match_fields(
        &self,
        header: &Header,
        fields: &[SharedJob<Field>],
    ) -> Result<Vec<(u32, SharedJob<Field>)>> {
        let numbers = header.flows.iter().filter_map(|(goal, _)| match goal {
            Goal::Given(number) => Some(*number),
            Goal::Cell(..) => None,
        });
        let mut numbers: Vec<_> = numbers.collect();
        numbers.sort_unstable();
        numbers.dedup();
        let (mut matched, count) = (self.given_fields(), numbers.len());
        matched.retain(|(number, _)| numbers.binary_search(number).is_ok());
        match fields.len() {
            0 if matched.len() == count => Ok(matched),
            given if given == count => {
                Ok(numbers.into_iter().zip(fields.iter().cloned()).collect())
            }
            given => Err(Error::BadUnitRequest(format!(
                "the saved units follow {count} fields, but {given} were passed; pass the fields that get_fields() returned when the state was saved"
            ))),
        }
    }

    /// Hands over the floods that a restored crowd can still use, so that a rollback repeats none.
    fn pass_floods_to(&mut self, new: &mut Self) {
        for (&(ground, goal), flow) in
            self.flows.entries_mut().filter(|(key, _)| matches!(key.1, Goal::Cell(..)))
        {
            let heir = new
                .grounds
                .find(self.grounds.key(ground))
                .and_then(|ground| new.flows.find(&(ground, goal)));
            if let Some(heir) = heir.map(|index| &mut new.flows[index])
                && (heir.state.reach, &heir.state.stand_ins)
                    == (flow.state.reach, &flow.state.stand_ins)
            {
                heir.field = flow.field.take();
            }
        }
    }
}

impl Unit {
    /// Whether a crowd could have saved this unit, which uses a flow field with this goal.
    fn is_valid(&self, goal: Option<Goal>) -> bool {
        let is_near = |vector: &Vector| vector.is_within(1e10);
        let is_amount = |amount: f32| amount >= 0.0;
        let is_moving_or_there =
            !matches!(self.status, UnitStatus::Idle | UnitStatus::Waiting | UnitStatus::Holding);
        let has_order = match (self.order, goal) {
            (Order::Rest, None) => self.status == UnitStatus::Idle,
            (Order::Hold, None) => self.status == UnitStatus::Holding && !self.is_returning,
            (Order::Velocity(velocity), None) => {
                is_near(&velocity) && self.status == UnitStatus::Moving
            }
            (Order::Steer(velocity, left), None) => {
                is_near(&velocity) && is_amount(left) && is_moving_or_there
            }
            (Order::Target, Some(Goal::Cell(..)))
            | (Order::Path, None)
            | (Order::Field, Some(Goal::Given(_))) => is_moving_or_there,
            _ => false,
        };
        let is_steered =
            matches!(self.order, Order::Steer(..)) && self.status == UnitStatus::Moving;
        let has_route = (self.waypoint.is_some() && !is_steered)
            || self.need != Need::Nothing
            || !self.route.is_empty();
        has_order
            && (self.is_travelling() || !has_route)
            && self.skirting != i8::MIN
            && is_amount(self.skirted_from)
            && self.swerve.is_finite()
            && (0.0..=1.0).contains(&self.keeps_right)
            && self.settings.check().is_ok()
            && [self.position, self.target, self.home, self.looked_from].iter().all(is_near)
            && [self.velocity, self.drive, self.tried, self.facing].iter().all(is_near)
            && [self.least_cost, self.stalled_for, self.waited_at_group, self.backs_for]
                .into_iter()
                .all(is_amount)
            && self.waypoint.iter().chain(&self.route).all(|waypoint| {
                let exit = if let Then::Jump(exit) = waypoint.then { exit } else { Vector::ZERO };
                is_near(&waypoint.position) && is_near(&exit) && is_amount(waypoint.cost_beyond)
            })
    }
}
