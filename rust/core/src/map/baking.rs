//! Bakes a map, and attaches the baked data to it.

use std::sync::atomic::AtomicBool;

use super::{Map, MapFeatures};
use crate::agent::MoveRules;
use crate::bake::{BakedData, Tables, TablesInUse};
use crate::runtime::Progress;
use crate::{Agent, Result};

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

    /// Bakes data for all agents with this agent's size, wall distance and terrain costs.
    pub fn make_tables_for(&self, agent: &Agent) -> Result<Tables> {
        let never = AtomicBool::new(false);
        self.build_tables(agent, &mut Progress::new(&|_| {}, [&never; 2]))
    }

    /// The agent's rules without layers, or `None` if the map's own baked data is used instead.
    fn rules_to_bake(&self, agent: &Agent) -> Option<MoveRules> {
        let (state, profile) = (self.state(), agent.rules.profile().without_layers());
        (state.is_square_like() && profile.has_own_weights(&state.overlay))
            .then(|| MoveRules::of(profile))
    }

    /// Whether baking for one agent would replace the baked data of the other.
    pub(crate) fn bakes_alike(&self, one: &Agent, other: &Agent) -> bool {
        match (self.rules_to_bake(one), self.rules_to_bake(other)) {
            (Some(one), Some(other)) => one.profile().has_weights_of(other.profile()),
            (one, other) => one.is_none() && other.is_none(),
        }
    }

    pub(crate) fn build_tables(&self, agent: &Agent, progress: &mut Progress) -> Result<Tables> {
        let (region, state) = (self.region(), self.state());
        Tables::check_limits(region)?;
        let Some(rules) = self.rules_to_bake(agent) else {
            let graph = state.plain.grid_graph();
            let tables = Tables::build(region, graph, state.is_square_like(), None, progress)?;
            return state.plain.all_components().map(|_| tables);
        };
        let costs = state.agent_costs(&rules);
        while costs.advance_resolved(256)?.is_none() {
            progress.check()?;
        }
        Tables::build(region, costs.resolved()?.grid_graph(), true, Some(rules.profile()), progress)
    }

    /// Starts using baked data, as far as it fits the current map. Paths stay correct even if the
    /// map has changed since the bake.
    pub fn use_tables(&mut self, tables: Tables) {
        let state = self.edit();
        let Some(profile) = tables.profile() else {
            return state.plain.tables =
                TablesInUse::new(tables, state.plain.region, &state.plain.grid);
        };
        state
            .agent_tables
            .retain(|old| !old.profile().is_some_and(|old| old.has_weights_of(profile)));
        state.agent_tables.extend((tables.region() == state.plain.region).then_some(tables));
        state.agent_tables.drain(..state.agent_tables.len().saturating_sub(Self::MAX_BAKED_AGENTS));
    }

    /// Whether searches with the default agent use baked data, and the map's solid cells and weights
    /// are as they were when that data was built.
    pub fn is_baked(&self) -> bool {
        self.is_baked_for(&Agent::default()) == Ok(true)
    }

    /// Whether searches with this agent use baked data that matches its weights. Layers are ignored.
    pub fn is_baked_for(&self, agent: &Agent) -> Result<bool> {
        let (state, features) = (self.state(), MapFeatures::of(&self.clone().into(), &agent.rules));
        let costs = match self.rules_to_bake(agent) {
            _ if features == MapFeatures::Rules => return Ok(false),
            Some(rules) if state.tables_for(rules.profile()).is_none() => return Ok(false),
            rules => rules.map(|rules| state.agent_costs(&rules)),
        };
        let plain = costs.as_ref().map_or(Ok(&state.plain), |costs| costs.resolved())?;
        Ok(plain.is_baked() && !matches!(plain.baked_data(), Some(BakedData::None)))
    }

    /// The memory that the map's baked data takes, in bytes.
    pub fn baked_bytes(&self) -> usize {
        let own = self.plain().tables.iter().map(TablesInUse::tables);
        own.chain(&self.state().agent_tables).map(Tables::bytes).sum()
    }
}
