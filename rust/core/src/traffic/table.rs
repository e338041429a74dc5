//! A distance table that covers only a band of cells along a short stretch of a route.

use super::congestion::Congestion;
use super::moves::Moves;
use super::nodes::{BLOCK, Node, Nodes};
use crate::geometry::LocalCell;

/// The distance of a cell that is not in the table, or that has no path within it.
pub(super) const UNKNOWN: u32 = u32::MAX;

/// The table holds at least the cells that are this close to the stretch.
const MARGIN: i32 = 2;

const BLOCK_CELLS: usize = (BLOCK * BLOCK) as usize;

/// The cost of getting to the end of the stretch, from each cell of some blocks.
#[derive(Default)]
pub(super) struct DistanceTable {
    pub blocks: Box<[Node]>,
    distances: Box<[Distances]>,
    /// The square of blocks around the unit, and their indices. Nearly all lookups are for those.
    focus: Option<(Node, [u16; 4])>,
}

/// The distances of one block, which fill one cache line.
#[repr(align(64))]
struct Distances([u32; BLOCK_CELLS]);

/// Memory that all tables are built in.
#[derive(Default)]
pub(super) struct TableScratch {
    /// A number for each node, which is 0 between uses.
    pub labels: Vec<u32>,
    queue: Vec<(Node, u32)>,
    blocks: Vec<Node>,
}

impl DistanceTable {
    /// Builds the table for a stretch. Its distances include the costs of congestion, so that units
    /// go around each other where there is room.
    pub fn build(
        stretch: &[Node],
        moves: &mut Moves,
        scratch: &mut TableScratch,
        congestion: Congestion,
    ) -> Self {
        let (TableScratch { labels, queue, blocks }, nodes) = (scratch, moves.nodes);
        let labels = &mut labels[..];
        blocks.clear();
        let mut include = |node: Node| {
            let block = nodes.block(node);
            if labels[block as usize] == 0 {
                blocks.push(block);
                (0..BLOCK_CELLS)
                    .for_each(|at| labels[nodes.in_block(block, at) as usize] = UNKNOWN);
            }
        };
        let lattice = moves.lattice();
        for &node in stretch {
            include(node);
            for (x, y) in [(-1, -1), (1, -1), (-1, 1), (1, 1)] {
                let corner = nodes.local(node) + LocalCell::new(x, y) * MARGIN;
                let clamped = |axis, at: i32, length: i32| {
                    lattice.wrapped(axis, at).unwrap_or(at.clamp(0, length - 1))
                };
                include(nodes.of_local(LocalCell::new(
                    clamped(0, corner.x, lattice.size.width),
                    clamped(1, corner.y, lattice.size.height),
                )));
            }
        }

        // A label is a distance plus 1, so no cell outside the band can be improved. On so few cells
        // a plain queue, which may visit a cell again, is faster than Dijkstra's algorithm.
        let end = stretch[stretch.len() - 1];
        labels[end as usize] = 1;
        queue.clear();
        queue.push((end, 1));
        let mut taken = 0;
        while let Some(&(node, label)) = queue.get(taken) {
            taken += 1;
            if label != labels[node as usize] {
                continue;
            }
            let (entrances, is_stop) = moves.entrances(node);
            let label = match node == end {
                true => label,
                false if is_stop => continue,
                false => label + congestion.parked_cost(node),
            };
            for entrance in entrances {
                let from = node.wrapping_add_signed(entrance.offset);
                let mut label = label + entrance.cost;
                if entrances.len() <= 2 {
                    label += congestion.contraflow_cost(node, entrance.offset);
                }
                if label < labels[from as usize] {
                    labels[from as usize] = label;
                    queue.push((from, label));
                }
            }
        }

        let mut take = |node: Node| match std::mem::take(&mut labels[node as usize]) {
            UNKNOWN => UNKNOWN,
            label => label - 1 + if node == end { 0 } else { congestion.parked_cost(node) },
        };
        let distances = blocks
            .iter()
            .map(|&block| Distances(std::array::from_fn(|at| take(nodes.in_block(block, at)))));
        Self { distances: distances.collect(), blocks: blocks[..].into(), focus: None }
    }

    /// Makes lookups near a node fast.
    #[inline]
    pub fn focus_on(&mut self, nodes: Nodes, node: Node) {
        let square = nodes.square_around(node);
        if self.focus.is_none_or(|(old, _)| old != square) {
            let indices = [0, 1, 2, 3].map(|at| self.index_of(nodes.quarter(square, at)));
            self.focus = Some((square, indices));
        }
    }

    /// The index of a block. It is past the end if the table lacks the block.
    fn index_of(&self, block: Node) -> u16 {
        self.blocks.iter().position(|&own| own == block).map_or(u16::MAX, |index| index as u16)
    }

    #[inline]
    pub fn distance(&self, nodes: Nodes, node: Node) -> u32 {
        let near = self
            .focus
            .as_ref()
            .and_then(|(square, indices)| Some(indices[nodes.quarter_of(*square, node)?]));
        let index = near.unwrap_or_else(|| self.index_of(nodes.block(node)));
        let distances = self.distances.get(usize::from(index));
        distances.map_or(UNKNOWN, |distances| distances.0[nodes.index_in_block(node)])
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.blocks) + size_of_val(&*self.distances)
    }
}
