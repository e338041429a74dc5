//! A unit's way to its target: a distance table for the next stretch, and a path for the rest.
//!
//! A table of the whole map for each goal would be slow to build, and every edit would outdate it.
//! This table is small. It moves along the path with the unit, and follows the unit when others
//! push it aside.

use super::moves::{Exit, Moves, STEP};
use super::nodes::{Node, Nodes};
use super::table::{DistanceTable, TableScratch, UNKNOWN};

/// The number of cells of the route that one table covers.
const STRETCH: usize = 28;
/// The table moves on when the unit is this many steps from its end.
const LOOK_AHEAD: usize = 6;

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

    /// Builds the table for the stretch that starts at `from`. Returns false if no known path leads
    /// from there to the route.
    pub fn renew_table(
        &mut self,
        from: Node,
        moves: &mut Moves,
        scratch: &mut TableScratch,
        is_parked: impl Fn(Node) -> bool,
    ) -> bool {
        let Some(mut stretch) = self.descend(moves, from) else { return false };
        let mut cost = |from, to| moves.exit_to(from, to).map_or(0, |exit| i64::from(exit.cost));
        // The first stretches differ in length, so that units which start together do not all
        // need their next tables in the same step.
        let is_first = self.table.blocks.is_empty();
        let length =
            STRETCH - if is_first { self.rest.len() % (STRETCH - 2 * LOOK_AHEAD) } else { 0 };
        while stretch.len() > 2 * STRETCH {
            stretch.pop();
            let end = stretch[stretch.len() - 1];
            self.rest_cost += cost(end, std::mem::replace(&mut self.table_end, end));
            self.rest.push(end);
        }
        while stretch.len() < length && self.rest.len() > 1 {
            self.rest.pop();
            let end = self.rest[self.rest.len() - 1];
            self.rest_cost -= cost(std::mem::replace(&mut self.table_end, end), end);
            stretch.push(end);
        }
        self.table = DistanceTable::build(&stretch, moves, scratch, is_parked);
        self.renew_below = match self.rest.len() {
            1 => 0,
            _ => self.distance(moves.nodes, stretch[stretch.len() - LOOK_AHEAD]).max(1),
        };
        self.visit(moves.nodes, from) != UNKNOWN
    }

    /// Reacts to an edit that changed the nodes for which `has_changed` is true. Returns false if
    /// the edit has broken the path.
    pub fn survives(&mut self, moves: &mut Moves, has_changed: impl Fn(Node) -> bool) -> bool {
        if self.table.blocks.iter().any(|&block| has_changed(block)) {
            self.renew_below = UNKNOWN;
        }
        self.rest.windows(2).filter(|pair| has_changed(pair[0])).all(|pair| {
            moves.exit_to(pair[1], pair[0]).is_some_and(|exit| self.allows(pair[1], exit))
        })
    }

    pub fn bytes(&self) -> usize {
        self.rest.capacity() * size_of::<Node>() + self.table.bytes()
    }
}
