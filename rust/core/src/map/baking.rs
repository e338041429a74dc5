//! Building tables, and putting them to use.

use std::sync::atomic::AtomicBool;

use super::Map;
use crate::derived::{Fitted, Progress, Tables};
use crate::rules::Mover;
use crate::{Agent, Result};

impl Map {
    /// The most kinds of agent that keep tables of their own. One more drops the oldest.
    pub(crate) const MAX_BAKED_AGENTS: usize = 16;

    /// Builds the tables that speed up searches, and puts them to use.
    pub fn bake(&mut self) -> Result<()> {
        self.use_tables(self.make_tables()?);
        Ok(())
    }

    /// Builds them, for [`use_tables`](Self::use_tables).
    pub fn make_tables(&self) -> Result<Tables> {
        self.make_tables_for(&Agent::default())
    }

    /// The same for the size, wall distance and terrain costs of an agent, and of any like it.
    pub fn make_tables_for(&self, agent: &Agent) -> Result<Tables> {
        let never = AtomicBool::new(false);
        self.build_tables(agent, &mut Progress::new(&|_| {}, [&never; 2]))
    }

    /// The agent without layers, unless the map's own prices are then its.
    fn baked_mover(&self, agent: &Agent) -> Option<Mover> {
        let (state, profile) = (self.state(), agent.mover.profile().without_layers());
        (state.is_square_like() && profile.has_own_prices(&state.overlay))
            .then(|| Mover::of(profile))
    }

    /// Whether the tables of two agents would take each other's place.
    pub(crate) fn bakes_alike(&self, one: &Agent, other: &Agent) -> bool {
        match (self.baked_mover(one), self.baked_mover(other)) {
            (Some(one), Some(other)) => one.profile().prices_alike(other.profile()),
            (one, other) => one.is_none() && other.is_none(),
        }
    }

    pub(crate) fn build_tables(&self, agent: &Agent, progress: &mut Progress) -> Result<Tables> {
        Tables::check_limits(self.region())?;
        let Some(mover) = self.baked_mover(agent) else {
            let tables = Tables::build(self.state(), None, progress)?;
            return self.state().whole_areas().map(|_| tables);
        };
        let sheet = self.state().sheet(&mover);
        while sheet.advance_view(256)?.is_none() {
            progress.check()?;
        }
        Tables::build(sheet.whole_view()?.state(), Some(mover.profile()), progress)
    }

    /// Puts tables to use, as far as they fit the map as it is now. Answers stay right regardless.
    pub fn use_tables(&mut self, tables: Tables) {
        let state = self.edit();
        let Some(profile) = tables.profile() else {
            return state.tables = Fitted::new(tables, state.region, &state.grid);
        };
        state
            .agent_tables
            .retain(|old| !old.profile().is_some_and(|old| old.prices_alike(profile)));
        state.agent_tables.extend((tables.region() == state.region).then_some(tables));
        state.agent_tables.drain(..state.agent_tables.len().saturating_sub(Self::MAX_BAKED_AGENTS));
    }

    /// Whether the map has tables, and its solids and weights are as when those were built.
    pub fn is_baked(&self) -> bool {
        self.state().is_baked()
    }

    /// The same for an agent's prices, leaving layers aside.
    pub fn is_baked_for(&self, agent: &Agent) -> Result<bool> {
        match self.baked_mover(agent) {
            Some(mover) if self.state().tables_for(mover.profile()).is_some() => {
                Ok(self.state().sheet(&mover).whole_view()?.is_baked())
            }
            Some(_) => Ok(false),
            None => Ok(self.is_baked()),
        }
    }

    /// The memory that its tables take.
    pub fn baked_bytes(&self) -> usize {
        let state = self.state();
        state.tables.iter().map(Fitted::tables).chain(&state.agent_tables).map(Tables::bytes).sum()
    }
}
