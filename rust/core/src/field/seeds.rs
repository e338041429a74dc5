//! Turns the seeds that a caller names into those that a flood starts from.

use super::flood::Flood;
use super::labels::FAR;
use super::{FloodKind, Stage};
use crate::geometry::{LocalPlace, Place};
use crate::graph::AgentGraph;
use crate::map::MapFeatures;
use crate::scratch::limit_for;
use crate::{Agent, Result, World};

/// In a flee field, one unit of distance from the seeds is worth this much walking. Because it is
/// above 1, an agent leaves a short dead end, even past a seed, for a place much farther away.
const FLEE_FACTOR: f64 = 1.25;

pub(super) struct Settings {
    pub kind: FloodKind,
    pub seeds: Vec<(Place, f64)>,
    pub max_cost: f64,
    pub agent: Agent,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Seed {
    pub place: LocalPlace,
    cost: f64,
    pub requested: Place,
}

impl Settings {
    /// Checks the seeds as a query checks its start or, for a field toward the seeds, its goals.
    /// The result is sorted by place, and keeps the cheapest seed on each place.
    pub fn resolve_seeds(&self, world: &World) -> Result<(AgentGraph, Vec<Seed>)> {
        let (mut world, agent, is_toward) =
            (world.clone(), &self.agent, self.kind == FloodKind::Toward);
        let may_leave = self.seeds.iter().map(|&(seed, _)| {
            Ok(!is_toward
                && (agent.rules.clear_start(&mut world, seed)? || agent.leave_solid_start))
        });
        let may_leave: Vec<bool> = may_leave.collect::<Result<_>>()?;
        let (graph, mut seeds) = (AgentGraph::new(&world, &agent.rules), Vec::new());
        for (&(requested, cost), may_leave) in self.seeds.iter().zip(may_leave) {
            let Some(place) = graph.locate(requested) else { continue };
            let mut add = |place| {
                seeds.extend((!is_toward || graph.may_enter(place)?).then_some(Seed {
                    place,
                    cost: cost + 0.0,
                    requested,
                }));
                Ok(())
            };
            // Agents often flee from something that blocks its own cell.
            if may_leave || self.kind == FloodKind::Away || graph.is_open(place)? {
                add(place)?;
            } else if is_toward && agent.stop_beside_solid_goal {
                graph.ends_beside(place, add)?;
            }
        }
        seeds.sort_by(|a, b| a.place.cmp(&b.place).then(a.cost.total_cmp(&b.cost)));
        seeds.dedup_by_key(|seed| seed.place);
        Ok((graph, seeds))
    }

    pub fn begin(&self, graph: AgentGraph, seeds: &[Seed]) -> Result<Stage> {
        let mut flood =
            Flood::new(graph, self.kind == FloodKind::Toward, limit_for(self.max_cost))?;
        seeds.iter().try_for_each(|seed| flood.add_seed(seed.place, seed.cost))?;
        Ok(if self.kind == FloodKind::Away {
            Stage::Measuring(flood, 0, 0.0)
        } else {
            Stage::Flooding(flood)
        })
    }
}

/// Does one tile's worth of preparing the second flood of a flee field. Every cell of the first
/// flood becomes a seed of the second, and more distant cells get lower costs.
pub(super) fn advance_flee(stage: Stage) -> Result<Stage> {
    Ok(match stage {
        Stage::Measuring(distances, tile, greatest) if tile < distances.labels.tile_count() => {
            let greatest = distances
                .labels
                .in_tile(tile)
                .fold(greatest, |greatest, (_, cost)| greatest.max(cost));
            Stage::Measuring(distances, tile + 1, greatest)
        }
        Stage::Measuring(distances, _, greatest) => {
            let mut flee = Flood::new(distances.graph.clone(), true, FAR)?;
            flee.is_confined = distances.limit < FAR || distances.features() == MapFeatures::Rules;
            Stage::Inverting(distances, 0, greatest, flee.into())
        }
        Stage::Inverting(distances, tile, greatest, mut flee)
            if tile < distances.labels.tile_count() =>
        {
            for (cell, cost) in distances.labels.in_tile(tile) {
                let place = distances.labels.places.place_of(cell);
                if distances.seeds.get(place) == FAR || distances.graph.may_enter(place)? {
                    // A high weight must not make a cell count as farther away.
                    let least = distances.graph.costs(place.floor).least_weight;
                    let distance = (cost
                        - (f64::from(distances.graph.cell_cost(place)?.weight) - least))
                        .max(0.0);
                    flee.add_seed(place, FLEE_FACTOR * (greatest - distance.min(cost)))?;
                }
            }
            Stage::Inverting(distances, tile + 1, greatest, flee)
        }
        Stage::Inverting(.., flee) => Stage::Flooding(*flee),
        other => other,
    })
}
