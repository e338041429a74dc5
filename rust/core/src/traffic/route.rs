//! A unit's way to its target: a distance table for the next stretch, and a path for the rest.
//!
//! A table of the whole map for each goal would be slow to build, and every edit would outdate it.
//! This table is small. It moves along the path with the unit, and follows the unit when others
//! push it aside.

use smallvec::SmallVec;

use super::congestion::Congestion;
use super::moves::{Exit, Moves, STEP};
use super::nodes::{Node, Nodes};
use super::table::{DistanceTable, TableScratch, UNKNOWN};

/// The number of cells of the route that one table covers.
const STRETCH: usize = 28;
/// The table moves on when the unit is this many steps from its end.
const LOOK_AHEAD: usize = 6;
/// Congestion counts on this many cells of the route.
const HORIZON: usize = 128;

pub(super) struct Route {
    /// The path from the end of the table to the target, with the target first. It is never empty.
    rest: Vec<Node>,
    /// Copies of the two ends of `rest`, which each step reads many times.
    target: Node,
    table_end: Node,
    /// The cost of `rest`. It only measures progress, so it need not follow edits.
    rest_cost: i64,
    table: DistanceTable,
    /// The table is built again when the unit's distance is below this.
    renew_below: u32,
}

impl Route {
    /// The route of a unit that stays where it is.
    pub fn at(node: Node) -> Self {
        Self::along(vec![node], 0.0)
    }

    /// The route along a path that has at least one node.
    pub fn along(mut path: Vec<Node>, cost: f64) -> Self {
        path.reverse();
        Self {
            renew_below: if path.len() > 1 { UNKNOWN } else { 0 },
            target: path[0],
            table_end: path[path.len() - 1],
            rest: path,
            rest_cost: (cost.min(1e12) * f64::from(STEP)) as i64,
            table: DistanceTable::default(),
        }
    }

    #[inline]
    pub fn target(&self) -> Node {
        self.target
    }

    /// Whether the route has no table yet.
    #[inline]
    pub fn is_new(&self) -> bool {
        self.table.blocks.is_empty()
    }

    /// The number of steps that lie beyond the table.
    #[inline]
    pub fn steps_beyond_table(&self) -> usize {
        self.rest.len() - 1
    }

    /// The cost from a node to the end of the table, or [`UNKNOWN`].
    #[inline]
    pub fn distance(&self, nodes: Nodes, node: Node) -> u32 {
        if node == self.table_end { 0 } else { self.table.distance(nodes, node) }
    }

    /// Like [`distance`](Self::distance), for the node that the unit has moved to.
    #[inline]
    pub fn visit(&mut self, nodes: Nodes, node: Node) -> u32 {
        self.table.focus_on(nodes, node);
        self.distance(nodes, node)
    }

    /// An estimate of the cost that remains for a unit with this [distance](Self::distance).
    #[inline]
    pub fn remaining(&self, distance: u32) -> i64 {
        self.rest_cost + i64::from(distance)
    }

    /// Whether a unit with this [distance](Self::distance) needs a new table.
    #[inline]
    pub fn needs_table(&self, distance: u32) -> bool {
        distance == UNKNOWN || distance < self.renew_below
    }

    /// Whether the route may use a move. It may enter a stop cell only to end there.
    #[inline]
    pub fn allows(&self, from: Node, exit: Exit) -> bool {
        !exit.ends_on_stop || exit.end(from) == self.target()
    }

    /// The best next node, unless the table knows none.
    pub fn next(&self, moves: &mut Moves, from: Node) -> Option<Node> {
        let nodes = moves.nodes;
        let here = self.distance(nodes, from);
        let closer = moves.exits(from).iter().filter_map(|&exit| {
            let distance = self.distance(nodes, exit.end(from));
            (distance < here && self.allows(from, exit))
                .then(|| (distance + exit.cost, exit.end(from)))
        });
        closer.min_by_key(|&(cost, _)| cost).map(|(_, node)| node)
    }

    /// The path from a node to the end of the table.
    fn descend(&mut self, moves: &mut Moves, mut node: Node) -> Option<Vec<Node>> {
        let mut path = Vec::with_capacity(STRETCH);
        path.push(node);
        while node != self.table_end {
            self.table.focus_on(moves.nodes, node);
            node = self.next(moves, node)?;
            path.push(node);
        }
        Some(path)
    }

    /// The path from a node to the target, unless the node has lost touch with the route.
    pub fn path(&mut self, moves: &mut Moves, from: Node) -> Option<Vec<Node>> {
        let mut path = self.descend(moves, from)?;
        path.extend(self.rest.iter().rev().skip(1));
        Some(path)
    }

    /// Makes the path start at `from` again, so that a new table can be built. Returns false if no
    /// known path leads from there to the route.
    pub fn rewind(&mut self, moves: &mut Moves, from: Node) -> bool {
        let Some(way) = self.descend(moves, from) else { return false };
        self.rest_cost += moves.cost_of(&way) as i64;
        self.rest.extend(way.iter().rev().skip(1));
        self.table_end = from;
        true
    }

    /// The part of the path in which congestion counts, with the farthest node first.
    pub fn horizon(&self) -> &[Node] {
        &self.rest[self.rest.len().saturating_sub(HORIZON)..]
    }

    /// Replaces the [horizon](Self::horizon) with another path between its ends.
    pub fn take_detour(&mut self, moves: &mut Moves, detour: Vec<Node>) {
        let [old, new] = [self.horizon(), &detour].map(|path| moves.cost_of(path.iter().rev()));
        self.rest_cost += new as i64 - old as i64;
        self.rest.truncate(self.rest.len() - self.horizon().len());
        self.rest.extend(detour);
    }

    /// Moves the first stretch of the path into a new table. Call [`rewind`](Self::rewind) first.
    pub fn build_table(
        &mut self,
        moves: &mut Moves,
        scratch: &mut TableScratch,
        congestion: Congestion,
    ) {
        // The first stretches differ in length, so that units which start together do not all
        // need their next tables in the same step.
        let length =
            STRETCH - if self.is_new() { self.rest.len() % (STRETCH - 2 * LOOK_AHEAD) } else { 0 };
        let end = self.rest.len().saturating_sub(length);
        let stretch: SmallVec<[Node; 32]> = self.rest[end..].iter().rev().copied().collect();
        self.rest.truncate(end + 1);
        self.table_end = self.rest[end];
        self.rest_cost -= moves.cost_of(&stretch[..]) as i64;
        self.table = DistanceTable::build(&stretch, moves, scratch, congestion);
        self.renew_below = match end {
            0 => 0,
            _ => self.distance(moves.nodes, stretch[stretch.len() - LOOK_AHEAD]).max(1),
        };
    }

    /// Makes the next step build the table again.
    pub fn outdate_table(&mut self) {
        self.renew_below = UNKNOWN;
    }

    /// Reacts to an edit that changed the nodes for which `has_changed` is true. Returns false if
    /// the edit has broken the path.
    pub fn survives(&mut self, moves: &mut Moves, has_changed: impl Fn(Node) -> bool) -> bool {
        if self.table.blocks.iter().any(|&block| has_changed(block)) {
            self.outdate_table();
        }
        self.rest.windows(2).filter(|pair| has_changed(pair[0])).all(|pair| {
            moves.exit_to(pair[1], pair[0]).is_some_and(|exit| self.allows(pair[1], exit))
        })
    }

    pub fn bytes(&self) -> usize {
        self.rest.capacity() * size_of::<Node>() + self.table.bytes()
    }
}
