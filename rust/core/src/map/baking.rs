//! Bakes a map, and attaches the baked data to it.

use std::sync::atomic::AtomicBool;

use super::{Map, MapFeatures};
use crate::agent::MoveRules;
use crate::bake::{BakeInput, BakedData, Tables, TablesInUse};

use crate::runtime::Progress;
use crate::{Agent, Result};

/// The rules that the map's own baked data is for. The default rules would also count the layers.
fn rules_of_the_map() -> MoveRules {
    MoveRules::of(MoveRules::default().profile().without_layers())
}

impl Map {
    /// The most kinds of agent that keep their own baked data. Adding another drops the oldest.
    pub(crate) const MAX_BAKED_AGENTS: usize = 16;

    /// Bakes the data that speeds up searches, and starts using it.
    pub fn bake(&mut self) -> Result<()> {
        self.use_tables(self.make_tables()?);
        Ok(())
    }

    /// Bakes the map and returns the data, which you can pass to [`use_tables`](Self::use_tables).
    pub fn make_tables(&self) -> Result<Tables> {
        self.make_tables_for(&Agent::default())
    }

    /// Bakes data for all agents with this agent's size, wall distance, terrain costs and turn cost.
    pub fn make_tables_for(&self, agent: &Agent) -> Result<Tables> {
        let never = AtomicBool::new(false);
        self.build_tables(agent, &mut Progress::new(&|_| {}, [&never; 2]), false)
    }

    /// The agent's weights and turn cost, or `None` if the map's own baked data is used instead.
    fn rules_to_bake(&self, agent: &Agent) -> Option<MoveRules> {
        let mut rules = MoveRules::of(agent.rules.profile().without_layers());
        rules.turn_cost = agent.turn_cost();
        (rules.turn_cost > 0.0 || rules.profile().has_own_weights(&self.state().overlay))
            .then_some(rules)
    }

    /// Whether baking for this agent would leave the baked data of all other kinds of agent in place.
    pub(crate) fn has_room_to_bake(&self, agent: &Agent) -> bool {
        let baked = &self.state().agent_tables;
        baked.len() < Self::MAX_BAKED_AGENTS
            || self.rules_to_bake(agent).is_none_or(|rules| {
                baked.iter().any(|tables| tables.is_for(rules.profile(), rules.turn_cost))
            })
    }

    /// Whether baking for one agent would replace the baked data of the other.
    pub(crate) fn bakes_alike(&self, one: &Agent, other: &Agent) -> bool {
        match (self.rules_to_bake(one), self.rules_to_bake(other)) {
            (Some(one), Some(other)) => {
                one.turn_cost == other.turn_cost && one.profile().has_weights_of(other.profile())
            }
            (one, other) => one.is_none() && other.is_none(),
        }
    }

    /// A map that `is_floor` of a world will be searched together with links.
    pub(crate) fn build_tables(
        &self,
        agent: &Agent,
        progress: &mut Progress,
        is_floor: bool,
    ) -> Result<Tables> {
        let (region, state, rules) = (self.region(), self.state(), self.rules_to_bake(agent));
        Tables::check_limits(region)?;
        let (own, mut plain) = (rules.clone().unwrap_or_else(rules_of_the_map), &state.plain);
        let costs = own.profile().has_own_weights(&state.overlay).then(|| state.agent_costs(&own));
        if let Some(costs) = &costs {
            while costs.advance_resolved(256)?.is_none() {
                progress.check()?;
            }
            plain = costs.resolved()?;
        }
        // Landmarks know only the rules that bind every agent who may use them. Thin walls bind
        // agents with a body in ways that depend on more than the marks, and do not bind those
        // that can cross them.
        let mut bare = Self::from_plain(plain.clone());
        let inner = bare.edit();
        (inner.layout, inner.wraps) = (state.layout, state.wraps);
        if !own.profile().has_body() && own.profile().passable_edges() == 0 {
            inner.overlay.marks = state.overlay.marks.clone();
        }
        let steps = bare.state().agent_costs(&MoveRules::default());
        let input = BakeInput {
            region,
            graph: plain.grid_graph(),
            lattice: state.lattice(),
            rules,
            suits_jumps: state.suits_jumps(&own, Some(&plain.grid)),
            has_rules: is_floor
                || MapFeatures::of(&self.clone().into(), &own) == MapFeatures::Rules,
            exits: &|cell| Ok(steps.cell_cost(cell)?.exits),
            marks: bare.state().overlay.marks.clone(),
        };
        Tables::build(input, progress)
            .and_then(|tables| state.plain.all_components().map(|_| tables))
    }

    /// Starts using baked data, as far as it fits the current map. Paths stay correct even if the
    /// map has changed since the bake.
    pub fn use_tables(&mut self, tables: Tables) {
        let state = self.edit();
        let Some(profile) = tables.profile() else {
            return state.plain.tables =
                TablesInUse::new(tables, state.plain.region, &state.plain.grid);
        };
        state.agent_tables.retain(|old| !old.is_for(profile, tables.turn_cost()));
        state.agent_tables.extend((tables.region() == state.plain.region).then_some(tables));
        state.agent_tables.drain(..state.agent_tables.len().saturating_sub(Self::MAX_BAKED_AGENTS));
    }

    /// Whether searches with the default agent use baked data, and the map's solid cells and weights
    /// are as they were when that data was built.
    pub fn is_baked(&self) -> bool {
        self.is_baked_for(&Agent::default()) == Ok(true)
    }

    /// Whether searches with this agent use baked data that matches its weights and its turn cost.
    /// Layers are ignored.
    pub fn is_baked_for(&self, agent: &Agent) -> Result<bool> {
        let (state, own) =
            (self.state(), self.rules_to_bake(agent).unwrap_or_else(rules_of_the_map));
        let Some(tables) =
            state.best_tables(&own).filter(|tables| tables.turn_cost() == own.turn_cost)
        else {
            return Ok(false);
        };
        let costs = own.profile().has_own_weights(&state.overlay).then(|| state.agent_costs(&own));
        let plain = costs.as_ref().map_or(Ok(&state.plain), |costs| costs.resolved())?;
        let has_rules = MapFeatures::of(&self.clone().into(), &agent.rules) == MapFeatures::Rules;
        let is_used = match tables.data() {
            BakedData::None => false,
            BakedData::Blocks(_) => !has_rules,
            BakedData::Cells(..) => has_rules || !plain.grid.is_uniform(),
            _ => state.suits_jumps(&agent.rules, Some(&plain.grid)),
        };
        let counts = || TablesInUse::new(tables.clone(), plain.region, &plain.grid);
        let is_exact = if own.turn_cost == 0.0 {
            plain.is_baked()
        } else {
            counts().is_some_and(|counts| counts.is_exact(plain.grid_graph()))
        };
        Ok(is_used && is_exact && tables.fits(plain.grid_graph(), &state.lattice()))
    }

    /// The memory that the map's baked data takes, in bytes.
    pub fn baked_bytes(&self) -> usize {
        let own = self.plain().tables.iter().map(TablesInUse::tables);
        own.chain(&self.state().agent_tables).map(Tables::bytes).sum()
    }
}
