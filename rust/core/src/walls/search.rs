//! A* on the visibility graph, between two free points that do not see each other.
//!
//! A node whose arcs are stored is expanded as usual. Any other node is expanded lazily: the open
//! list holds branches of the tree of nodes, which are opened only once a path through them could be
//! the shortest, and a line of sight is tested only once a path depends on it. Among sparse walls
//! the search therefore looks only at a narrow ellipse around the path.
//!
//! Which arcs are stored depends on earlier queries and on other threads, so both kinds of expansion
//! must give the same path. They allow the same arcs, every branch and untested arc is handled
//! before the node that it could improve is closed, and ties go to the node that was expanded first.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::graph::{Graph, Node, Visibility};
use super::point::{Point, Rect, side};
use super::tree::BoxTree;
use crate::scratch::{Lease, Scratch};

/// The work of testing a branch and of testing a line of sight, where testing a node counts 1.
const BRANCH_WORK: usize = 4;
pub(super) const SIGHT_WORK: usize = 32;

/// After this many expansions, and each time that number doubles, the search checks whether the goal
/// is enclosed.
const FIRST_ENCLOSURE_CHECK: usize = 512;

/// A margin, relative to a cost or a product, that is larger than any rounding error.
const MARGIN: f64 = 1e-12;

/// The best known path to a node.
#[derive(Clone, Copy)]
struct Label {
    cost: f64,
    /// The index of the source before the node.
    source: u32,
    is_left: bool,
    is_closed: bool,
}

const UNSEEN: Label = Label { cost: f64::INFINITY, source: 0, is_left: false, is_closed: false };

/// The start, which has the index 0, or an expanded node.
#[derive(Clone, Copy, Default)]
struct Source {
    at: Point,
    cost: f64,
    node: u32,
    parent: u32,
    /// Whether the path arrives with the walls on its left.
    is_left: bool,
    /// Whether all its arcs have been followed, which makes its branches in the open list obsolete.
    is_done: bool,
}

/// What an entry of the open list stands for.
#[derive(Clone, Copy)]
enum Task {
    Close,
    TestSight,
    OpenBranch,
}

#[derive(Default)]
struct Memory {
    labels: Vec<Label>,
    /// The nodes whose labels are set.
    touched: Vec<u32>,
    sources: Vec<Source>,
    /// Each entry packs a key, a node or a branch, a source and a task, from the highest bits down.
    open: BinaryHeap<Reverse<u128>>,
}

impl Scratch for Memory {
    fn bytes(&self) -> usize {
        16 * (self.labels.len() + self.open.capacity())
            + size_of::<Source>() * self.sources.capacity()
    }
}

struct Search<'a> {
    graph: &'a Graph,
    goal: Point,
    memory: &'a mut Memory,
    /// The work that lazy expansion of the start has taken.
    start_work: usize,
}

/// Adds the corners of the shortest path to `corners`. Returns false if there is no path.
pub(super) fn search(
    graph: &Graph,
    [start, goal]: [Point; 2],
    corners: &mut impl Extend<Point>,
) -> bool {
    let mut memory = Lease::<Memory>::take();
    let mut search = Search::new(graph, [start, goal], &mut memory);
    let (mut limit, mut is_reachable) = (FIRST_ENCLOSURE_CHECK, None);
    let is_found = loop {
        if let Some(is_found) = search.run(limit) {
            break is_found;
        }
        is_reachable = is_reachable.or_else(|| match graph.barriers() {
            Some(barriers) => is_connected(barriers, [goal, start], limit),
            None => is_connected(graph, [goal, start], limit / 16),
        });
        if is_reachable == Some(false) {
            break false;
        }
        limit *= 2;
    };
    if is_found {
        let sources = &memory.sources;
        let back =
            std::iter::successors(sources.last(), |source| Some(&sources[source.parent as usize]));
        let path = back.take_while(|source| source.cost > 0.0).map(|source| source.at);
        corners.extend(path.collect::<smallvec::SmallVec<[_; 32]>>().into_iter().rev());
    }
    is_found
}

/// Whether a path exists, or `None` if `limit` expansions do not decide it.
fn is_connected(graph: &Graph, ends: [Point; 2], limit: usize) -> Option<bool> {
    if graph.obstacles.is_clear(ends[0], ends[1]) {
        return Some(true);
    }
    Search::new(graph, ends, &mut Lease::<Memory>::take()).run(limit)
}

impl<'a> Search<'a> {
    fn new(graph: &'a Graph, [start, goal]: [Point; 2], memory: &'a mut Memory) -> Self {
        let Memory { labels, touched, sources, open } = &mut *memory;
        touched.drain(..).for_each(|node| labels[node as usize] = UNSEEN);
        labels.resize(labels.len().max(graph.nodes.len()), UNSEEN);
        open.clear();
        sources.clear();
        sources.push(Source { at: start, ..Source::default() });
        let mut search = Self { graph, goal, memory, start_work: 0 };
        search.expand(0);
        search
    }

    /// Returns whether the goal was reached, or `None` after `limit` expansions in all. The last
    /// source is the node that sees the goal.
    fn run(&mut self, limit: usize) -> Option<bool> {
        while self.memory.sources.len() <= limit {
            let Some(Reverse(entry)) = self.memory.open.pop() else { return Some(false) };
            let (target, index) = ((entry >> 32) as u32, entry as u32 >> 2);
            match [Task::Close, Task::TestSight, Task::OpenBranch][entry as usize & 3] {
                Task::Close if self.close(target) => return Some(true),
                Task::Close => {}
                Task::TestSight => self.test_sight(index, target),
                Task::OpenBranch if self.memory.sources[index as usize].is_done => {}
                Task::OpenBranch => {
                    self.open_branch(index, target, f64::from_bits((entry >> 64) as u64))
                }
            }
        }
        None
    }

    #[inline(always)]
    fn push(&mut self, key: f64, target: u32, source: u32, task: Task) {
        let key = if matches!(task, Task::Close) { key } else { key * (1.0 - MARGIN) };
        let rest = u64::from(target) << 32 | u64::from(source) << 2 | task as u64;
        self.memory.open.push(Reverse(u128::from(key.to_bits()) << 64 | u128::from(rest)));
    }

    /// Closes and expands a node, unless it is closed. Returns whether it sees the goal.
    #[inline]
    fn close(&mut self, node: u32) -> bool {
        let Label { cost, source: parent, is_left, is_closed } = self.memory.labels[node as usize];
        if is_closed {
            return false;
        }
        self.memory.labels[node as usize].is_closed = true;
        let (graph, goal) = (self.graph, self.goal);
        let at = graph.nodes[node as usize].at;
        self.memory.sources.push(Source { at, cost, node, parent, is_left, is_done: false });
        // The heuristic is the straight line, so the first node that sees the goal is the best.
        let may_see = graph.stored_visibility(node).is_none_or(|own| own.horizon.may_see(goal));
        if may_see && graph.sees(goal, node) {
            return true;
        }
        self.expand(self.memory.sources.len() as u32 - 1);
        false
    }

    #[inline]
    fn expand(&mut self, index: u32) {
        if !self.spend(index, 1) {
            self.push(0.0, BoxTree::<u32>::ROOT as u32, index, Task::OpenBranch);
        }
    }

    /// Counts work on a source. If its full visibility is stored or has now been paid for, this
    /// follows all its arcs and returns true.
    #[inline]
    fn spend(&mut self, index: u32, work: usize) -> bool {
        let (graph, source) = (self.graph, self.memory.sources[index as usize]);
        let is_done = if index == 0 {
            let budget = graph.budget_earned(self.start_work, work);
            self.start_work += work;
            // The start looks all around, and a corner only along its tangents.
            budget.is_some_and(|budget| {
                graph.near(source.at, 4 * budget, |node| self.offer(0, &source, node))
            })
        } else {
            graph
                .visibility_after(source.node, work)
                .map(|own| self.follow_arcs(index, &source, own))
                .is_some()
        };
        self.memory.sources[index as usize].is_done = is_done;
        is_done
    }

    #[inline]
    fn follow_arcs(&mut self, index: u32, source: &Source, visibility: &Visibility) {
        for arc in visibility.onward(source.is_left) {
            let (cost, end) =
                (source.cost + arc.length, Point::new(arc.end[0].into(), arc.end[1].into()));
            if self.improves(arc.to, cost, index) && self.is_taut(source, end) {
                self.relax(
                    arc.to,
                    end,
                    Label { cost, source: index, is_left: arc.is_left, is_closed: false },
                );
            }
        }
    }

    #[inline(always)]
    fn improves(&self, node: u32, cost: f64, source: u32) -> bool {
        let label = &self.memory.labels[node as usize];
        cost <= label.cost && !label.is_closed && (cost < label.cost || source < label.source)
    }

    /// A shortest path only turns towards the wall that it touches.
    #[inline(always)]
    fn is_taut(&self, source: &Source, next: Point) -> bool {
        let turn = side(self.memory.sources[source.parent as usize].at, source.at, next);
        turn == 0 || (turn > 0) == source.is_left
    }

    #[inline(always)]
    fn relax(&mut self, node: u32, at: Point, label: Label) {
        if std::mem::replace(&mut self.memory.labels[node as usize], label).cost.is_infinite() {
            self.memory.touched.push(node);
        }
        self.push(label.cost + at.distance(self.goal), node, 0, Task::Close);
    }

    /// Adds the arc from a source to a node to the open list, untested, if a shortest path could use it.
    #[inline]
    fn offer(&mut self, index: u32, source: &Source, to: u32) {
        let other = &self.graph.nodes[to as usize];
        let leaves = |own: &Node| {
            self.is_taut(source, other.at)
                && own.is_tangent(other.at)
                && own.is_on_left(other.at) != source.is_left
        };
        if other.at != source.at
            && other.is_tangent(source.at)
            && (index == 0 || leaves(&self.graph.nodes[source.node as usize]))
        {
            let cost = source.cost + source.at.distance(other.at);
            if self.improves(to, cost, index) {
                self.push(cost + other.at.distance(self.goal), to, index, Task::TestSight);
            }
        }
    }

    fn test_sight(&mut self, index: u32, to: u32) {
        let (source, other) = (self.memory.sources[index as usize], &self.graph.nodes[to as usize]);
        let cost = source.cost + source.at.distance(other.at);
        // Only the start's arcs are still untested once it is done.
        if (source.is_done && index != 0) || !self.improves(to, cost, index) {
            return;
        }
        if self.graph.obstacles.is_clear(source.at, other.at) {
            let is_left = other.is_on_left(source.at);
            self.relax(to, other.at, Label { cost, source: index, is_left, is_closed: false });
        }
        if !source.is_done {
            self.spend(index, SIGHT_WORK);
        }
    }

    /// Offers the nodes below a branch whose detour is at most about twice that of `key`, and puts
    /// the other parts of the branch back in the open list.
    fn open_branch(&mut self, index: u32, branch: u32, key: f64) {
        let (source, tree) = (self.memory.sources[index as usize], self.graph.node_tree());
        let direct = source.cost + source.at.distance(self.goal);
        let limit = (2.0 * key - direct).max(direct * (1.0 + 1e-5));
        // A taut path leaves to the left of each of these directions.
        let [first, last] =
            if index == 0 { [source.at; 2] } else { self.graph.nodes[source.node as usize].rays };
        let before = self.memory.sources[source.parent as usize].at;
        let cone = [before, first, last]
            .map(|from| (source.at - from) * if source.is_left { 1.0 } else { -1.0 });
        let (mut stack, mut work) =
            (smallvec::SmallVec::<[usize; 32]>::from_elem(branch as usize, 1), 0);
        while let Some(branch) = stack.pop() {
            if let Some(nodes) = tree.leaf(branch) {
                work += nodes.len();
                nodes.iter().for_each(|&(_, node)| self.offer(index, &source, node));
                continue;
            }
            for child in [2 * branch, 2 * branch + 1] {
                work += BRANCH_WORK;
                let bounds = tree.bounds(child).map(|corner| corner - source.at);
                if cone.iter().all(|&direction| leftmost(direction, bounds) >= 0.0) {
                    match source.cost + shortest_through(bounds, self.goal - source.at) {
                        key if key <= limit => stack.push(child),
                        key => self.push(key, child as u32, index, Task::OpenBranch),
                    }
                }
            }
        }
        self.spend(index, work);
    }
}

/// An upper bound on the cross product of `direction` with any point of a box.
#[inline(always)]
fn leftmost(direction: Point, [min, max]: Rect) -> f64 {
    let one = direction.x * if direction.x > 0.0 { max.y } else { min.y };
    let other = direction.y * if direction.y > 0.0 { min.x } else { max.x };
    one - other + MARGIN * (one.abs() + other.abs())
}

/// A lower bound on the length of a path from the origin through a box to `goal`.
#[inline(always)]
fn shortest_through(bounds @ [min, max]: Rect, goal: Point) -> f64 {
    let to_box = |point: Point| point.distance(point.max(min).min(max));
    let squared = goal.dot(goal);
    // The distance of the box from the straight line, times the length of that line.
    let aside = -leftmost(goal, bounds).min(leftmost(goal * -1.0, bounds)).min(0.0);
    (squared + 4.0 * aside * aside / squared).sqrt().max(to_box(Point::default()) + to_box(goal))
}
