//! Rules only take steps away from a floor of squares, so ends that its areas and the links do not
//! join are not joined for any agent.

use std::collections::BTreeSet;

use super::Ends;
use crate::Result;
use crate::geometry::Site;
use crate::query::plain::Home;
use crate::rules::Ways;

/// Whether the areas have anything to say.
pub(super) fn have_a_say(ways: &Ways) -> bool {
    ways.floors.iter().all(|floor| floor.map.state().is_square_like())
}

/// Whether solid cells leave a way from the start to some goal.
pub(crate) fn areas_join(ways: &Ways, ends: &Ends) -> Result<bool> {
    let areas: Vec<_> =
        ways.floors.iter().map(|floor| floor.map.state().whole_areas()).collect::<Result<_>>()?;
    let state = |site: Site| ways.floors[site.floor].map.state();
    let area = |site: Site| {
        (!state(site).grid.blocked().get(site.spot))
            .then(|| (site.floor, areas[site.floor].area_of(site.spot)))
    };
    let start = ends.start;
    let home = Home::of(state(start), areas[start.floor], start.spot);
    let mut waiting: Vec<_> = home.areas().map(|area| (start.floor, area)).collect();
    waiting.extend(ways.hops_from(start.floor, start.spot.window()).filter_map(|hop| area(hop.to)));
    let mut hops: Vec<_> = ways
        .hops()
        .filter_map(|hop| area(hop.from).zip(area(hop.to)))
        .filter(|(from, to)| from != to)
        .collect();
    hops.sort_unstable();
    let mut reached = BTreeSet::new();
    while let Some(next) = waiting.pop() {
        if reached.insert(next) {
            let onward = hops[hops.partition_point(|hop| hop.0 < next)..]
                .iter()
                .take_while(|hop| hop.0 == next);
            waiting.extend(onward.map(|hop| hop.1));
        }
    }
    Ok(ends
        .goals
        .iter()
        .any(|&(goal, _)| goal == start || area(goal).is_some_and(|area| reached.contains(&area))))
}
