//! Chooses the kernel for a problem.

use std::ops::{Deref, DerefMut};

use super::block_search::BlockSearch;
use super::cell_astar::CellAStar;
use super::jump_point::JumpPointSearch;
use super::rule_jumps::RuleJumpSearch;
use super::subgoal::SubgoalQuery;
use super::{Kernel, Problem, Scope, block_rules};
use crate::Result;
use crate::bake::BakedData;
use crate::map::MapFeatures;
use crate::scratch::Lease;

/// A kernel that has started. It is an enum so that starting one allocates nothing.
pub(crate) enum AnyKernel {
    Subgoals(Lease<SubgoalQuery>),
    JumpPoints(Lease<JumpPointSearch>),
    RuleJumps(Lease<RuleJumpSearch>),
    Blocks(Lease<BlockSearch>),
    Cells(Lease<CellAStar>),
}

impl AnyKernel {
    /// Starts the fastest kernel that can solve the problem. If that needs the agent's weights as a
    /// plain grid, it does `work` toward those, and returns `None` until they are ready.
    pub fn start(problem: &Problem, work: usize) -> Result<Option<Self>> {
        let Problem { graph, agent, scope, .. } = problem;
        let cells = || Ok(Some(Self::Cells(CellAStar::start(problem)?)));
        let states = || graph.world.floors().iter().map(|map| map.state());
        let has_own_weights =
            || states().any(|state| graph.rules.profile().has_own_weights(&state.overlay));
        if problem.needs_every_cell()
            || (*scope != Scope::Whole && (problem.is_few_steps() || has_own_weights()))
        {
            return cells();
        }
        let has_rules = graph.features == MapFeatures::Rules;
        let may_jump = |floor, grid| graph.map(floor).state().suits_jumps(&graph.rules, grid);
        // An agent's weights are worked out for the whole map only if something will use them.
        let may_sweep = has_rules && agent.max_cells == 0 && block_rules::suits(problem);
        let needs_weights = !has_rules || graph.floors().all(|floor| may_jump(floor, None));
        for floor in graph.floors() {
            let is_needed = needs_weights
                || may_sweep
                || graph.map(floor).state().best_tables(&graph.rules).is_some();
            if is_needed && graph.advance_plain(floor, work)?.is_none() {
                return Ok(None);
            }
        }
        let suits_jumps = || {
            needs_weights
                && graph
                    .floors()
                    .all(|floor| may_jump(floor, graph.plain(floor).map(|plain| &plain.grid)))
        };
        let rule_jumps = || Ok(Some(Self::RuleJumps(RuleJumpSearch::start(problem)?)));
        let blocks = || Ok(Some(Self::Blocks(BlockSearch::start(problem)?)));
        if has_rules {
            return if agent.max_cells == 0 && suits_jumps() {
                rule_jumps()
            } else if may_sweep && problem.plain().grid.weight_range().suits_blocks() {
                blocks()
            } else {
                cells()
            };
        } else if let Some(query) = SubgoalQuery::solve(problem)? {
            return Ok(Some(Self::Subgoals(query)));
        }
        let plain = problem.plain();
        let data = plain.tables.as_ref().map(|in_use| in_use.tables().data());
        if plain.grid.is_uniform() {
            let is_edited = data.is_some() && !plain.is_baked() && problem.suits_subgoals();
            if is_edited && graph.lower_bounds(0).is_some() {
                return rule_jumps();
            }
            return Ok(Some(Self::JumpPoints(JumpPointSearch::start(problem)?)));
        }
        let has_cell_landmarks =
            matches!(data, Some(BakedData::Cells(..))) && graph.lower_bounds(0).is_some();
        let has_block_landmarks = matches!(plain.baked_data(), Some(BakedData::Blocks(_)));
        if agent.max_cells > 0 {
            cells()
        } else if !has_block_landmarks && suits_jumps() {
            rule_jumps()
        } else if has_cell_landmarks || !plain.grid.weight_range().suits_blocks() {
            cells()
        } else {
            blocks()
        }
    }
}

impl Deref for AnyKernel {
    type Target = dyn Kernel;

    #[inline]
    fn deref(&self) -> &Self::Target {
        match self {
            Self::Subgoals(kernel) => &**kernel,
            Self::JumpPoints(kernel) => &**kernel,
            Self::RuleJumps(kernel) => &**kernel,
            Self::Blocks(kernel) => &**kernel,
            Self::Cells(kernel) => &**kernel,
        }
    }
}

impl DerefMut for AnyKernel {
    #[inline]
    fn deref_mut(&mut self) -> &mut Self::Target {
        match self {
            Self::Subgoals(kernel) => &mut **kernel,
            Self::JumpPoints(kernel) => &mut **kernel,
            Self::RuleJumps(kernel) => &mut **kernel,
            Self::Blocks(kernel) => &mut **kernel,
            Self::Cells(kernel) => &mut **kernel,
        }
    }
}
