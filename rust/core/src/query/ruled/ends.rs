//! Turns the places that a caller names into the sites between which a search runs.

use crate::geometry::{Place, Site};
use crate::rules::Ways;
use crate::{Agent, PathStatus, Result};

pub(crate) struct Ends {
    pub start: Site,
    /// The goals as the caller named them.
    pub asked: Vec<Place>,
    /// Each site at which a path may end, in order, with the goal that it meets.
    pub goals: Vec<(Site, Place)>,
}

impl Ends {
    /// Goals that cannot be met are left out. If that is all of them, it says why, unless the agent
    /// takes partial paths.
    pub fn new(
        ways: &Ways,
        from: Place,
        asked: &[Place],
        agent: &Agent,
    ) -> Result<std::result::Result<Self, PathStatus>> {
        let Some(start) = ways.site(from) else { return Ok(Err(PathStatus::StartOutside)) };
        if !ways.footing(start)?.is_open() && !agent.leave_solid_start {
            return Ok(Err(PathStatus::StartSolid));
        }
        let (mut ends, mut problem) =
            (Self { start, asked: asked.into(), goals: Vec::new() }, PathStatus::GoalOutside);
        for (site, goal) in asked.iter().filter_map(|&goal| Some((ways.site(goal)?, goal))) {
            if ends.may_end_on(ways, site)? {
                ends.goals.push((site, goal));
            } else if ways.footing(site)?.is_open() {
                continue;
            } else if agent.stop_beside_solid_goal {
                problem = PathStatus::Unreachable;
                ways.ends_beside(site, |end| {
                    ends.may_end_on(ways, end)
                        .map(|may_end| ends.goals.extend(may_end.then_some((end, goal))))
                })?;
            } else {
                problem = PathStatus::GoalSolid;
            }
        }
        ends.goals.sort_by_key(|&(site, goal)| (site.order(), ways.place(site) != goal));
        ends.goals.dedup_by_key(|&mut (site, _)| site);
        let may_go = !ends.goals.is_empty() || (agent.allow_partial_path && !asked.is_empty());
        Ok(if may_go { Ok(ends) } else { Err(problem) })
    }

    pub fn may_end_on(&self, ways: &Ways, site: Site) -> Result<bool> {
        Ok(site == self.start || ways.may_enter(site)?)
    }

    /// The asked goal that a path ends on, or else beside, or else closest to.
    pub fn goal_met(&self, ways: &Ways, end: Site) -> (Place, bool) {
        let met = self.goals.binary_search_by_key(&end.order(), |(site, _)| site.order());
        let closest =
            || self.asked.iter().copied().min_by_key(|&goal| super::closest::gap(ways, end, goal));
        met.map_or_else(
            |_| (closest().unwrap_or_default(), false),
            |index| (self.goals[index].1, true),
        )
    }
}
