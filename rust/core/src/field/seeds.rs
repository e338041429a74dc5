//! Turns the seeds that a caller names into those that a flood starts from.

use super::flood::Flood;
use super::labels::FAR;
use super::{FloodKind, Stage};
use crate::geometry::{LocalPlace, Place};
use crate::graph::AgentGraph;
use crate::map::MapFeatures;
use crate::scratch::limit_for;
use crate::{Agent, Error, Result, World};

/// The starting cost of a cell that a fleeing agent may only pass through. The cell must be a seed,
/// because a confined flood enters no other cells, but any route out of it costs less than this.
const PASSING_DANGER: f64 = 1e100;

pub(super) struct Settings {
    pub kind: FloodKind,
    pub seeds: Vec<(Place, f64)>,
    pub max_cost: f64,
    pub bravery: f64,
    pub agent: Agent,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Seed {
    pub place: LocalPlace,
    cost: f64,
    pub requested: Place,
}

/// Refuses a number so large, in either direction, that a sum along a path could be infinite.
pub(super) fn check_value(value: f64) -> Result<()> {
    if value.abs() <= 1e38 { Ok(()) } else { Err(Error::BadValue(value)) }
}

pub(super) fn check(world: &World, seeds: &[(Place, f64)]) -> Result<()> {
    seeds.iter().try_for_each(|&(seed, cost)| world.locate(seed).and(check_value(cost)))
}

/// The value of [`Flood::base`] for these seeds.
fn base_cost(seeds: &[Seed]) -> f64 {
    seeds.iter().map(|seed| seed.cost).fold(0.0, f64::min)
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
                let is_usable = !is_toward || (graph.may_enter(place)? && graph.may_end_on(place));
                seeds.extend(is_usable.then_some(Seed { place, cost: cost + 0.0, requested }));
                Ok(())
            };
            // Agents often flee from something that blocks its own cell.
            let is_open = graph.is_open(place)? && (!is_toward || graph.may_end_on(place));
            if may_leave || self.kind == FloodKind::Away || is_open {
                add(place)?;
            } else if is_toward && agent.stop_beside_solid_goal {
                graph.ends_beside(place, add)?;
            }
        }
        seeds.sort_by(|a, b| a.place.cmp(&b.place).then(a.cost.total_cmp(&b.cost)));
        seeds.dedup_by_key(|seed| seed.place);
        Ok((graph, seeds))
    }

    fn overspends(&self) -> bool {
        self.kind == FloodKind::Outward && self.agent.rules.allow_overspend
    }

    pub fn begin(&self, graph: AgentGraph, seeds: &[Seed]) -> Result<Stage> {
        let (is_toward, base) = (self.kind == FloodKind::Toward, base_cost(seeds));
        let mut flood = Flood::new(graph, is_toward, limit_for(self.max_cost - base))?;
        flood.base = base;
        seeds.iter().try_for_each(|seed| flood.add_seed(seed.place, seed.cost - base))?;
        if self.overspends() {
            flood.overspend(self.max_cost - base);
        } else if self.kind != FloodKind::Away {
            flood.ceiling = self.max_cost;
        }
        Ok(if self.kind == FloodKind::Away {
            Stage::Measuring(flood, 0, 0.0)
        } else {
            Stage::Flooding(flood)
        })
    }

    /// Each place whose seed differs between two lists, with its new starting cost. Returns `None`
    /// if a new flood is needed, or is likely to be faster than a repair.
    pub fn seeds_to_repair(&self, old: &[Seed], new: &[Seed]) -> Option<Vec<(LocalPlace, f64)>> {
        let has_same_rules = base_cost(old) == base_cost(new) && (old == new || !self.overspends());
        (self.kind != FloodKind::Away && has_same_rules).then_some(())?;
        let cost_in = |seeds: &[Seed], place| {
            let found = seeds.binary_search_by_key(&place, |seed| seed.place);
            found.map_or(FAR, |index| seeds[index].cost)
        };
        let differs = |seed: &&Seed, others| cost_in(others, seed.place) != seed.cost;
        let lost = old.iter().filter(|seed| differs(seed, new));
        let gained = new.iter().filter(|seed| differs(seed, old));
        // Each seed that is lost takes its share of the labels with it.
        (8 * lost.clone().count() <= old.len()).then(|| {
            lost.chain(gained).map(|seed| (seed.place, cost_in(new, seed.place))).collect()
        })
    }

    /// Does one tile's worth of preparing the second flood of a flee field. Every cell of the first
    /// flood becomes a seed of the second, and more distant cells get lower costs.
    pub fn advance_flee(&self, stage: Stage) -> Result<Stage> {
        // Because this is above 1, an agent leaves a short dead end, even past a seed, for a place much
        // farther away.
        let factor = 1.0 + self.bravery;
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
                flee.is_confined =
                    distances.limit < FAR || distances.features() == MapFeatures::Rules;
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
                        let danger = factor * (greatest - distance.min(cost));
                        let may_end = distances.graph.may_end_on(place);
                        flee.add_seed(place, if may_end { danger } else { PASSING_DANGER })?;
                    }
                }
                Stage::Inverting(distances, tile + 1, greatest, flee)
            }
            Stage::Inverting(.., flee) => Stage::Flooding(*flee),
            other => other,
        })
    }
}
