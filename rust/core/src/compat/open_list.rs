//! The engine's binary heap, move for move. Any other heap breaks ties another way.

use std::hint::select_unpredictable;

use crate::scratch::Node;

/// An entry's total `f` and cost so far `g`, and the engine's order on them.
pub(super) trait Rank: Copy + Default + Send + 'static {
    fn new(f: f32, g: f32) -> Self;
    fn f(self) -> f32;
    fn g(self) -> f32;
    fn is_worse_than(self, other: Self) -> bool;
}

/// The order as one integer compare, for costs that are neither negative nor NaN.
#[derive(Clone, Copy, Default)]
pub(super) struct Packed(u64);

impl Rank for Packed {
    #[inline]
    fn new(f: f32, g: f32) -> Self {
        Self(u64::from(f.to_bits()) << 32 | u64::from(!g.to_bits()))
    }

    #[inline]
    fn f(self) -> f32 {
        f32::from_bits((self.0 >> 32) as u32)
    }

    #[inline]
    fn g(self) -> f32 {
        f32::from_bits(!self.0 as u32)
    }

    #[inline]
    fn is_worse_than(self, other: Self) -> bool {
        self.0 > other.0
    }
}

/// The order for whatever a script returns.
#[derive(Clone, Copy, Default)]
pub(super) struct Unchecked {
    f: f32,
    g: f32,
}

impl Rank for Unchecked {
    fn new(f: f32, g: f32) -> Self {
        Self { f, g }
    }

    fn f(self) -> f32 {
        self.f
    }

    fn g(self) -> f32 {
        self.g
    }

    #[inline]
    fn is_worse_than(self, other: Self) -> bool {
        let is_better = self.f < other.f;
        (self.f > other.f) | (!is_better & (self.g < other.g))
    }
}

/// What is kept about a node once it has been seen.
#[derive(Clone, Copy, Default)]
pub(super) struct Link {
    /// While it is open, its slot in the open list or one below that. Moves toward the front go
    /// unrecorded, because they are most of the moves.
    pub slot: u32,
    pub parent: Node,
}

/// Slots count from 1, so the children of slot `i` are `2i` and `2i + 1`.
#[derive(Default)]
pub(super) struct OpenList<R> {
    ranks: Vec<R>,
    nodes: Vec<Node>,
    len: usize,
}

impl<R: Rank> OpenList<R> {
    pub fn clear(&mut self) {
        self.len = 0;
    }

    /// Makes room for the successors of one node.
    #[inline]
    pub fn make_room(&mut self) -> crate::Result<()> {
        if self.len + 10 > self.ranks.len() { self.grow() } else { Ok(()) }
    }

    #[cold]
    fn grow(&mut self) -> crate::Result<()> {
        let extra = self.ranks.len().max(256);
        self.ranks.try_reserve_exact(extra)?;
        self.nodes.try_reserve_exact(extra)?;
        self.ranks.resize(self.ranks.len() + extra, R::default());
        self.nodes.resize(self.ranks.len(), Node::default());
        Ok(())
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.ranks[..]) + size_of_val(&self.nodes[..])
    }

    #[inline]
    pub fn front(&self) -> Option<(Node, R)> {
        (self.len > 0).then(|| (self.nodes[1], self.ranks[1]))
    }

    pub fn rank(&self, links: &[Link], node: Node) -> R {
        self.ranks[self.slot_of(links, node)]
    }

    #[inline(always)]
    fn slot_of(&self, links: &[Link], node: Node) -> usize {
        let mut slot = links[node.index()].slot as usize;
        while self.nodes[slot] != node {
            slot /= 2;
        }
        slot
    }

    /// Adds a node, or gives an open one a new rank. That one never sinks, even where rounding
    /// has made it worse.
    #[inline(always)]
    pub fn put(&mut self, links: &mut [Link], node: Node, rank: R, is_new: bool) {
        self.len += usize::from(is_new);
        let slot = if is_new { self.len } else { self.slot_of(links, node) };
        self.heap(links).rise(slot, node, rank);
    }

    /// The gap goes all the way down before the last entry is put in it; the right child wins ties.
    #[inline(always)]
    pub fn remove_front(&mut self, links: &mut [Link]) {
        let last = self.len;
        self.len -= 1;
        let mut heap = self.heap(links);
        let (node, rank) = (std::mem::replace(&mut heap.nodes[last], Node::NONE), heap.ranks[last]);
        if last == 1 {
            return;
        }
        // A fixed count of full levels, and then the ragged one without a branch.
        let mut gap = 1;
        let levels = (last - 1).ilog2().saturating_sub(1);
        if levels % 2 == 1 {
            gap = heap.better_child(1);
            heap.lift(gap, 1);
        }
        // Two at a time, since the three compares do not wait for each other.
        for _ in 0..levels / 2 {
            let [child, left, right] = [gap, 2 * gap, 2 * gap + 1].map(|at| heap.better_child(at));
            let grandchild = select_unpredictable(child == 2 * gap, left, right);
            heap.lift(child, gap);
            heap.lift(grandchild, child);
            gap = grandchild;
        }
        let left = (2 * gap).min(last);
        let child = select_unpredictable(left + 1 < last, heap.better_child(left / 2), left);
        let child = select_unpredictable(left < last, child, gap);
        heap.lift(child, gap);
        heap.rise(child, node, rank);
    }

    #[inline(always)]
    fn heap<'a>(&'a mut self, links: &'a mut [Link]) -> Heap<'a, R> {
        let nodes = &mut self.nodes[..self.ranks.len()];
        Heap { ranks: &mut self.ranks, nodes, links }
    }
}

struct Heap<'a, R> {
    ranks: &'a mut [R],
    nodes: &'a mut [Node],
    links: &'a mut [Link],
}

impl<R: Rank> Heap<'_, R> {
    #[inline(always)]
    fn rise(&mut self, mut slot: usize, node: Node, rank: R) {
        while slot > 1 && self.ranks[slot / 2].is_worse_than(rank) {
            self.place(slot, self.nodes[slot / 2], self.ranks[slot / 2]);
            slot /= 2;
        }
        self.place(slot, node, rank);
    }

    #[inline(always)]
    fn better_child(&self, slot: usize) -> usize {
        let [left, right] = self.ranks.as_chunks::<2>().0[slot];
        2 * slot + usize::from(!right.is_worse_than(left))
    }

    #[inline(always)]
    fn lift(&mut self, from: usize, to: usize) {
        self.ranks[to] = self.ranks[from];
        self.nodes[to] = self.nodes[from];
    }

    #[inline(always)]
    fn place(&mut self, slot: usize, node: Node, rank: R) {
        self.ranks[slot] = rank;
        self.nodes[slot] = node;
        self.links[node.index()].slot = slot as u32;
    }
}
