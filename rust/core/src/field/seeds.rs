//! Turns the seeds that a caller names into those that a flood starts from.

use super::flood::Flood;
use super::labels::FAR;
use super::{FloodKind, Stage};
use crate::geometry::{LocalPlace, Place};
use crate::graph::AgentGraph;
use crate::map::MapFeatures;
use crate::scratch::limit_for;
use crate::{Agent, Result, World};

/// In fleeing, each unit of distance from the seeds is worth this much walking. Being over 1, it
/// pays to leave a short dead end, even past a seed, for somewhere much farther.
const FEAR: f64 = 1.25;

pub(super) struct Question {
    pub kind: FloodKind,
    pub seeds: Vec<(Place, f64)>,
    pub max_cost: f64,
    pub agent: Agent,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Sown {
    pub place: LocalPlace,
    cost: f64,
    pub named: Place,
}

impl Question {
    /// Seeds are treated as a query treats its start, or else its goals. The list is in order of
    /// site, with the cheapest for each.
    pub fn sow(&self, world: &World) -> Result<(AgentGraph, Vec<Sown>)> {
        let (mut world, agent, is_toward) =
            (world.clone(), &self.agent, self.kind == FloodKind::Toward);
        let may_leave = self.seeds.iter().map(|&(seed, _)| {
            Ok(!is_toward
                && (agent.rules.clear_start(&mut world, seed)? || agent.leave_solid_start))
        });
        let may_leave: Vec<bool> = may_leave.collect::<Result<_>>()?;
        let (graph, mut sown) = (AgentGraph::new(&world, &agent.rules), Vec::new());
        for (&(named, cost), may_leave) in self.seeds.iter().zip(may_leave) {
            let Some(place) = graph.locate(named) else { continue };
            let mut sow = |place| {
                sown.extend((!is_toward || graph.may_enter(place)?).then_some(Sown {
                    place,
                    cost: cost + 0.0,
                    named,
                }));
                Ok(())
            };
            // What is fled from is often a thing that blocks the way.
            if may_leave || self.kind == FloodKind::Away || graph.is_open(place)? {
                sow(place)?;
            } else if is_toward && agent.stop_beside_solid_goal {
                graph.ends_beside(place, sow)?;
            }
        }
        sown.sort_by(|a, b| a.place.cmp(&b.place).then(a.cost.total_cmp(&b.cost)));
        sown.dedup_by_key(|sown| sown.place);
        Ok((graph, sown))
    }

    pub fn begin(&self, graph: AgentGraph, sown: &[Sown]) -> Result<Stage> {
        let mut flood =
            Flood::new(graph, self.kind == FloodKind::Toward, limit_for(self.max_cost))?;
        sown.iter().try_for_each(|sown| flood.add_seed(sown.place, sown.cost))?;
        Ok(if self.kind == FloodKind::Away {
            Stage::Scouting(flood, 0, 0.0)
        } else {
            Stage::Flooding(flood)
        })
    }
}

/// One tile's worth of making the second half of a field that flees. Every cell of the first is a
/// seed of that, and the farther it is the less it costs.
pub(super) fn turn(stage: Stage) -> Result<Stage> {
    Ok(match stage {
        Stage::Scouting(scout, tile, greatest) if tile < scout.labels.places.corners().len() => {
            let greatest =
                scout.labels.in_tile(tile).fold(greatest, |greatest, (_, cost)| greatest.max(cost));
            Stage::Scouting(scout, tile + 1, greatest)
        }
        Stage::Scouting(scout, _, greatest) => {
            let mut flight = Flood::new(scout.graph.clone(), true, FAR)?;
            flight.is_confined = scout.limit < FAR || scout.need() == MapFeatures::Rules;
            Stage::Turning(scout, 0, greatest, flight.into())
        }
        Stage::Turning(scout, tile, greatest, mut flight)
            if tile < scout.labels.places.corners().len() =>
        {
            for (cell, cost) in scout.labels.in_tile(tile) {
                let place = scout.labels.places.place_of(cell);
                if scout.seeds.get(place) == FAR || scout.graph.may_enter(place)? {
                    // A cell is no farther off for being dear to enter.
                    let least = scout.graph.costs(place.floor).least_weight;
                    let distance =
                        (cost - (f64::from(scout.graph.cell_cost(place)?.weight) - least)).max(0.0);
                    flight.add_seed(place, FEAR * (greatest - distance.min(cost)))?;
                }
            }
            Stage::Turning(scout, tile + 1, greatest, flight)
        }
        Stage::Turning(.., flight) => Stage::Flooding(*flight),
        other => other,
    })
}
