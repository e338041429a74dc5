//! The way from a cell back to its seed. A flood keeps no parents, so the way depends on the
//! labels alone, and not on the order in which they were found.

use std::collections::HashSet;

use super::flood::Flood;
use super::labels::FAR;
use crate::Result;
use crate::geometry::{Direction, Directions, LocalPlace};
use crate::graph::Move;
use crate::grid::{index_in_tile, tile_window};

/// A cell with a label, and its lane; none for a seed's own cost.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Node {
    pub place: LocalPlace,
    lane: Option<usize>,
}

/// A node that is one move nearer to the seed, and that move.
pub(super) type Stride = (Node, Move);

pub(super) type Strides = smallvec::SmallVec<[Stride; 1]>;

impl Flood {
    /// A cell's cost, if that is final.
    #[inline]
    pub fn cost(&self, place: LocalPlace) -> f64 {
        Some(self.labels.get(place)).filter(|&cost| cost < self.settled_below()).unwrap_or(FAR)
    }

    /// Its cheapest node, if it has a cost.
    pub fn node(&self, place: LocalPlace) -> Option<Node> {
        let (lanes, cost) = (self.labels.lanes(self.labels.places.find(place)?), self.cost(place));
        let exists = |&lane: &usize| {
            lanes.len() == 1 || self.graph.lattice(place.floor).directions.0 >> lane & 1 != 0
        };
        let lane =
            (0..lanes.len()).filter(exists).find(|&lane| lanes[lane] == cost && cost < FAR)?;
        Some(Node { place, lane: Some(lane) })
    }

    /// The best way out of a cell that has no label, toward a seed, and the cost that it gives.
    pub fn way_out(&self, place: LocalPlace) -> Result<Option<(Stride, f64)>> {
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
        let lanes = self.labels.places.find(node.place).map(|cell| self.labels.lanes(cell));
        lanes.zip(node.lane).map_or_else(|| self.seeds.get(node.place), |(lanes, lane)| lanes[lane])
    }

    fn is_seed(&self, node: Node) -> bool {
        self.seeds.get(node.place) <= self.label(node)
    }

    /// Each stride that accounts for a node's label, and whether it leads to a lower one.
    #[inline]
    fn each_stride(&self, node: Node, mut visit: impl FnMut(Stride, bool)) -> Result<()> {
        let label = self.label(node);
        self.each_source(node.place, |source, cost, lane| {
            if cost <= label && node.lane.is_some_and(|own| self.lanes_of(source.by).contains(&own))
            {
                // Lanes can tie, and across a link that costs nothing only one of them may lead on.
                let turn = |lane| {
                    self.graph.turn_cost(
                        source.place.floor,
                        Move::Step(Direction::from_index(lane)),
                        source.by,
                    )
                };
                let lanes = Directions(if self.labels.lane_bits > 0 {
                    self.graph.lattice(source.place.floor).directions.0
                } else {
                    0
                });
                let others = lanes
                    .map(Direction::index)
                    .filter(|&other| lane.is_some_and(|lane| other > lane));
                for lane in std::iter::once(lane).chain(others.map(Some)) {
                    let next = Node { place: source.place, lane };
                    if self.label(next) + lane.map_or(0.0, turn) + source.cost <= label {
                        visit((next, source.by), self.label(next) < label);
                    }
                }
            }
        })
    }

    /// The first stride that leads lower.
    #[inline]
    fn first_lower(&self, node: Node) -> Result<Option<Stride>> {
        let (place, agent_costs) = (node.place, self.graph.costs(node.place.floor));
        let (cost_tile, slot) = (agent_costs.cost_tile(place.cell)?, index_in_tile(place.cell));
        let is_inner = tile_window(place.cell, agent_costs.lattice().size)
            .grown(-agent_costs.lattice().reach)
            .contains(place.cell);
        let is_simple =
            is_inner && self.labels.lane_bits == 0 && !self.graph.has_links && node.lane.is_some();
        let ring = agent_costs.neighbour_indices(place.cell);
        // With nothing special in or round the cell, all its neighbours are taken at once.
        if let Some(cell) = self.labels.places.find(place).filter(|_| {
            is_simple
                && ring.iter().fold(cost_tile.steps[slot], |all, &at| all | cost_tile.steps[at])
                    <= 0xFF
        }) {
            let (labels, lengths) = (self.labels.page(cell), agent_costs.lattice().lengths());
            let accounts = |lane: usize| {
                let (exits, entered) = if self.is_toward {
                    (cost_tile.steps[slot] >> lane, ring[lane])
                } else {
                    (cost_tile.steps[ring[lane]] >> (lane ^ 2), slot)
                };
                let cost =
                    labels[ring[lane]] + f64::from(cost_tile.weights[entered]) * lengths[lane];
                u8::from((cost <= labels[slot]) & (labels[ring[lane]] < labels[slot])) & exits as u8
            };
            let lanes = (0..8).fold(0, |lanes, lane| lanes | accounts(lane) << lane)
                & agent_costs.lattice().directions.0;
            return Ok(lanes.checked_ilog2().map(|lane| {
                let direction = Direction::from_index(lane as usize);
                let next = Node {
                    place: place.at(agent_costs.lattice().beside(place.cell, direction)),
                    lane: Some(0),
                };
                (next, Move::Step(if self.is_toward { direction } else { direction.opposite() }))
            }));
        }
        let mut first = None;
        self.each_stride(node, |stride, is_lower| first = first.or(is_lower.then_some(stride)))?;
        Ok(first)
    }

    /// Adds the next stride, or all those across ground that costs nothing. None leaves a seed.
    pub fn go_back(&self, node: Node, strides: &mut Strides) -> Result<()> {
        if self.is_seed(node) {
            return Ok(());
        }
        if let Some(stride) = self.first_lower(node)? {
            strides.push(stride);
            return Ok(());
        }
        // Breadth first, so that the way off the level is shorter from each next node than from the last.
        let (mut found, mut seen) = (vec![(node, None, 0)], HashSet::from([node]));
        for index in 0.. {
            let (at, ..) = *found.get(index).expect("every label leads back to a seed");
            let mut is_way_off = self.is_seed(at);
            self.each_stride(at, |(next, by), is_lower| {
                is_way_off |= is_lower;
                found.extend((!is_lower && seen.insert(next)).then_some((next, Some(by), index)));
            })?;
            if is_way_off {
                let back = std::iter::successors(Some(found[index]), |&(_, _, parent)| {
                    Some(found[parent])
                });
                let start = strides.len();
                strides.extend(back.map_while(|(node, by, _)| Some((node, by?))));
                strides[start..].reverse();
                break;
            }
        }
        Ok(())
    }
}
