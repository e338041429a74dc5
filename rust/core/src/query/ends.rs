//! Checks the start and the goals that a caller names, and finds the cells where a path may end.

use smallvec::SmallVec;

use super::closest::gap;
use crate::geometry::{LocalPlace, Place};
use crate::graph::AgentGraph;
use crate::kernel::Places;
use crate::{Agent, PathStatus, Result};

pub(super) struct Ends {
    pub start: LocalPlace,
    /// The goals as the caller named them.
    pub asked: SmallVec<[Place; 2]>,
    /// Each place where a path meets a goal, in order, with that goal.
    goals: SmallVec<[(LocalPlace, Place); 2]>,
    /// Why no goal can be met, if that is so.
    pub refusal: Option<PathStatus>,
}

impl Ends {
    /// Returns the status of a bad start as the inner error. Goals that cannot be met are left out.
    #[inline]
    pub fn new(
        graph: &AgentGraph,
        from: Place,
        asked: &[Place],
        agent: &Agent,
        may_leave: bool,
    ) -> Result<std::result::Result<Self, PathStatus>> {
        let Some(start) = graph.locate(from) else { return Ok(Err(PathStatus::StartOutside)) };
        if !(may_leave || agent.leave_solid_start || graph.is_open(start)?) {
            return Ok(Err(PathStatus::StartSolid));
        }
        let may_end_on =
            |place| Ok(place == start || (graph.may_enter(place)? && graph.may_end_on(place)));
        let (mut goals, mut refusal) = (SmallVec::new(), PathStatus::GoalOutside);
        for (place, goal) in asked.iter().filter_map(|&goal| Some((graph.locate(goal)?, goal))) {
            if may_end_on(place)? {
                goals.push((place, goal));
            } else if graph.is_open(place)? && graph.may_end_on(place) {
                // The goal is outside the cells that the agent is allowed.
                continue;
            } else if agent.stop_beside_solid_goal {
                refusal = PathStatus::Unreachable;
                graph.ends_beside(place, |end| {
                    may_end_on(end).map(|may| goals.extend(may.then_some((end, goal))))
                })?;
            } else {
                refusal = PathStatus::GoalSolid;
            }
        }
        goals.sort_by_key(|&(place, goal)| (place, graph.place(place) != goal));
        goals.dedup_by_key(|&mut (place, _)| place);
        let refusal = goals.is_empty().then_some(refusal);
        Ok(Ok(Self { start, asked: SmallVec::from_slice(asked), goals, refusal }))
    }

    #[inline]
    pub fn places(&self) -> Places {
        self.goals.iter().map(|&(place, _)| place).collect()
    }

    pub fn is_goal(&self, place: LocalPlace) -> bool {
        self.goals.binary_search_by_key(&place, |&(place, _)| place).is_ok()
    }

    /// The status of a path to `end`, and the goal that it ends on, beside or closest to.
    pub fn outcome(&self, graph: &AgentGraph, end: LocalPlace) -> (PathStatus, Place) {
        let closest = || self.asked.iter().copied().min_by_key(|&goal| gap(graph, end, goal));
        match self.goals.binary_search_by_key(&end, |&(place, _)| place) {
            Ok(index) => (PathStatus::Found, self.goals[index].1),
            Err(_) => (PathStatus::Partial, closest().unwrap_or_default()),
        }
    }
}
