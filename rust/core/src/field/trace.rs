//! Traces the route from a cell back to its seed. A flood stores no parents, so the route depends
//! only on the labels, and not on the order in which they were found.

use std::collections::HashSet;

use super::flood::Flood;
use super::labels::FAR;
use crate::Result;
use crate::geometry::{Direction, Directions, LocalPlace};
use crate::graph::Move;
use crate::grid::{index_in_tile, tile_window};

/// A labelled cell and its lane. The lane is `None` for a seed's own cost.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Node {
    pub place: LocalPlace,
    pub lane: Option<usize>,
}

/// A node that is one move nearer to the seed, and that move.
pub(super) type TraceStep = (Node, Move);

pub(super) type Trail = smallvec::SmallVec<[TraceStep; 1]>;

impl Flood {
    /// A cell's cost, if that is final.
    #[inline]
    pub fn cost(&self, place: LocalPlace) -> f64 {
        Some(self.labels.get(place)).filter(|&cost| cost < self.settled_below()).unwrap_or(FAR)
    }

    /// The cheapest node of a cell, if the cell has a final cost.
    pub fn node(&self, place: LocalPlace) -> Option<Node> {
        let (lanes, cost) = (self.labels.lanes_at(place), self.cost(place));
        let exists = |&lane: &usize| {
            lanes.len() == 1 || self.graph.lattice(place.floor).directions.0 >> lane & 1 != 0
        };
        let lane =
            (0..lanes.len()).filter(exists).find(|&lane| lanes[lane] == cost && cost < FAR)?;
        Some(Node { place, lane: Some(lane) })
    }

    /// The best move toward a seed from a cell that has no label, and the resulting cost.
    pub fn best_exit(&self, place: LocalPlace) -> Result<Option<(TraceStep, f64)>> {
        let (mut best, mut least) = (None, self.settled_below());
        self.each_source(place, |source, cost, lane| {
            if cost < least {
                (best, least) =
                    (Some(((Node { place: source.place, lane }, source.by), cost)), cost);
            }
        })?;
        Ok(best)
    }

    fn label(&self, node: Node) -> f64 {
        let label = node.lane.and_then(|lane| self.labels.lanes_at(node.place).get(lane));
        label.copied().unwrap_or_else(|| self.seeds.get(node.place))
    }

    fn is_seed(&self, node: Node) -> bool {
        self.seeds.get(node.place) <= self.label(node)
    }

    /// Visits each step that explains a node's label, and says whether it leads to a lower label.
    #[inline]
    fn each_parent(&self, node: Node, mut visit: impl FnMut(TraceStep, bool)) -> Result<()> {
        let label = self.label(node);
        self.each_source(node.place, |source, cost, lane| {
            if cost <= label && node.lane.is_some_and(|own| self.lanes_of(source.by).contains(&own))
            {
                // Lanes can tie, and across a link that costs nothing only one of them may lead on.
                let (floor, has_lanes) = (source.place.floor, self.labels.lane_bits > 0);
                let step = |lane| Move::Step(Direction::from_index(lane));
                let turn = |lane| self.graph.turn_cost(floor, step(lane), source.by);
                let lanes =
                    if has_lanes { self.graph.lattice(floor).directions } else { Directions(0) };
                let others = lanes
                    .map(Direction::index)
                    .filter(|&other| lane.is_some_and(|lane| other > lane));
                for lane in std::iter::once(lane).chain(others.map(Some)) {
                    let next = Node { place: source.place, lane };
                    if self.label(next) < self.spent
                        && self.label(next) + lane.map_or(0.0, turn) + source.cost <= label
                    {
                        visit((next, source.by), self.label(next) < label);
                    }
                }
            }
        })
    }

    /// The first step that leads to a lower label.
    #[inline]
    fn first_lower(&self, node: Node) -> Result<Option<TraceStep>> {
        let (place, agent_costs) = (node.place, self.graph.costs(node.place.floor));
        let (cost_tile, index) = (agent_costs.cost_tile(place.cell)?, index_in_tile(place.cell));
        let lattice = agent_costs.lattice();
        let is_inner =
            tile_window(place.cell, lattice.size).grown(-lattice.reach).contains(place.cell);
        let is_simple = is_inner
            && self.spent == FAR
            && self.labels.lane_bits == 0
            && !self.graph.has_links
            && node.lane.is_some();
        let neighbours = agent_costs.neighbour_indices(place.cell);
        // If no special rule applies in or around the cell, all its neighbours are tested at once.
        if let Some(cell) = self.labels.places.find(place).filter(|_| {
            is_simple
                && neighbours
                    .iter()
                    .fold(cost_tile.steps[index], |all, &at| all | cost_tile.steps[at])
                    <= 0xFF
        }) {
            let (labels, lengths) = (self.labels.page(cell), lattice.lengths());
            let is_parent = |lane: usize| {
                let (exits, entered) = if self.is_toward {
                    (cost_tile.steps[index] >> lane, neighbours[lane])
                } else {
                    (cost_tile.steps[neighbours[lane]] >> (lane ^ 2), index)
                };
                let cost = labels[neighbours[lane]]
                    + f64::from(cost_tile.weights[entered]) * lengths[lane];
                u8::from((cost <= labels[index]) & (labels[neighbours[lane]] < labels[index]))
                    & exits as u8
            };
            let lanes = (0..8).fold(0, |lanes, lane| lanes | is_parent(lane) << lane)
                & lattice.directions.0;
            return Ok(lanes.checked_ilog2().map(|lane| {
                let direction = Direction::from_index(lane as usize);
                let next =
                    Node { place: place.at(lattice.beside(place.cell, direction)), lane: Some(0) };
                (next, Move::Step(if self.is_toward { direction } else { direction.opposite() }))
            }));
        }
        let mut first = None;
        self.each_parent(node, |trace_step, is_lower| {
            first = first.or(is_lower.then_some(trace_step))
        })?;
        Ok(first)
    }

    /// Adds the next step toward the seed, or all the steps across cells that cost nothing. It adds
    /// nothing at a seed.
    pub fn extend_trail(&self, node: Node, trail: &mut Trail) -> Result<()> {
        if self.unreached_sum.is_some() {
            return self.descend(node, trail);
        } else if self.is_seed(node) {
            return Ok(());
        }
        if let Some(trace_step) = self.first_lower(node)? {
            trail.push(trace_step);
            return Ok(());
        }
        // The search is breadth-first, so that each step gets closer to an exit from the cells of
        // equal cost.
        let (mut found, mut seen) = (vec![(node, None, 0)], HashSet::from([node]));
        for index in 0.. {
            let (at, ..) = *found.get(index).expect("every label leads back to a seed");
            let mut is_exit = self.is_seed(at);
            self.each_parent(at, |(next, by), is_lower| {
                is_exit |= is_lower;
                found.extend((!is_lower && seen.insert(next)).then_some((next, Some(by), index)));
            })?;
            if is_exit {
                let back = std::iter::successors(Some(found[index]), |&(_, _, parent)| {
                    Some(found[parent])
                });
                let start = trail.len();
                trail.extend(back.map_while(|(node, by, _)| Some((node, by?))));
                trail[start..].reverse();
                break;
            }
        }
        Ok(())
    }
}
