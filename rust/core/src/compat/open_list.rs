//! The open list: a binary heap that makes exactly the same moves as the engine's heap.
//!
//! Any other heap would break ties differently, and so return other paths.

use std::hint::select_unpredictable;

use crate::scratch::Node;

/// An entry's estimated total `f` and cost so far `g`. The engine prefers the lower `f`, and then
/// the higher `g`.
pub(super) trait Key: Copy + Default + Send + 'static {
    fn new(f: f32, g: f32) -> Self;
    /// Returns `(f, g)`.
    fn costs(self) -> (f32, f32);
    fn is_worse_than(self, other: Self) -> bool;
}

/// A key that is compared as one integer. Its costs must not be negative or NaN.
#[derive(Clone, Copy, Default)]
pub(super) struct Packed(u64);

impl Key for Packed {
    #[inline]
    fn new(f: f32, g: f32) -> Self {
        Self(u64::from(f.to_bits()) << 32 | u64::from(!g.to_bits()))
    }

    #[inline]
    fn costs(self) -> (f32, f32) {
        (f32::from_bits((self.0 >> 32) as u32), f32::from_bits(!self.0 as u32))
    }

    #[inline]
    fn is_worse_than(self, other: Self) -> bool {
        self.0 > other.0
    }
}

/// A key for any costs that a script may return, including negative costs and NaN.
#[derive(Clone, Copy, Default)]
pub(super) struct Unchecked {
    f: f32,
    g: f32,
}

impl Key for Unchecked {
    fn new(f: f32, g: f32) -> Self {
        Self { f, g }
    }

    fn costs(self) -> (f32, f32) {
        (self.f, self.g)
    }

    #[inline]
    fn is_worse_than(self, other: Self) -> bool {
        let is_better = self.f < other.f;
        (self.f > other.f) | (!is_better & (self.g < other.g))
    }
}

/// What the search stores for each node that it has reached.
#[derive(Clone, Copy, Default)]
pub(super) struct Record {
    /// The slot of an open node in the heap, or a descendant of that slot. Most moves are toward
    /// the root, so it is faster not to record them and to search upward when the slot is needed.
    pub slot: u32,
    pub parent: Node,
}

/// Slots count from 1, so the children of slot `i` are `2i` and `2i + 1`.
#[derive(Default)]
pub(super) struct OpenList<K> {
    keys: Vec<K>,
    nodes: Vec<Node>,
    len: usize,
}

impl<K: Key> OpenList<K> {
    pub fn clear(&mut self) {
        self.len = 0;
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// Makes room for the successors of one node.
    #[inline]
    pub fn make_room(&mut self) -> crate::Result<()> {
        if self.len + 10 > self.keys.len() { self.grow() } else { Ok(()) }
    }

    #[cold]
    fn grow(&mut self) -> crate::Result<()> {
        let extra = self.keys.len().max(256);
        self.keys.try_reserve_exact(extra)?;
        self.nodes.try_reserve_exact(extra)?;
        self.keys.resize(self.keys.len() + extra, K::default());
        self.nodes.resize(self.keys.len(), Node::default());
        Ok(())
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.keys[..]) + size_of_val(&self.nodes[..])
    }

    #[inline]
    pub fn front(&self) -> Option<(Node, K)> {
        (self.len > 0).then(|| (self.nodes[1], self.keys[1]))
    }

    pub fn key(&self, records: &[Record], node: Node) -> K {
        self.keys[self.slot_of(records, node)]
    }

    #[inline(always)]
    fn slot_of(&self, records: &[Record], node: Node) -> usize {
        let mut slot = records[node.index()].slot as usize;
        while self.nodes[slot] != node {
            slot /= 2;
        }
        slot
    }

    /// Adds a node, or gives an open node a new key. As in the engine, an open node never moves
    /// down, even if rounding has made its key worse.
    #[inline(always)]
    pub fn put(&mut self, records: &mut [Record], node: Node, key: K, is_new: bool) {
        self.len += usize::from(is_new);
        let slot = if is_new { self.len } else { self.slot_of(records, node) };
        self.heap(records).rise(slot, node, key);
    }

    /// Removes the root. The gap moves down to a leaf, and the right child wins ties. Then the last
    /// entry is put in the gap and moves up.
    #[inline(always)]
    pub fn remove_front(&mut self, records: &mut [Record]) {
        let last = self.len;
        self.len -= 1;
        let mut heap = self.heap(records);
        let (node, key) = (std::mem::replace(&mut heap.nodes[last], Node::NONE), heap.keys[last]);
        if last == 1 {
            return;
        }
        // The full levels come first. The last, incomplete level is handled without a branch.
        let mut gap = 1;
        let levels = (last - 1).ilog2().saturating_sub(1);
        if levels % 2 == 1 {
            gap = heap.better_child(1);
            heap.lift(gap, 1);
        }
        // Each turn descends two levels, because the three comparisons can run in parallel.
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
        heap.rise(child, node, key);
    }

    #[inline(always)]
    fn heap<'a>(&'a mut self, records: &'a mut [Record]) -> Heap<'a, K> {
        let nodes = &mut self.nodes[..self.keys.len()];
        Heap { keys: &mut self.keys, nodes, records }
    }
}

struct Heap<'a, K> {
    keys: &'a mut [K],
    nodes: &'a mut [Node],
    records: &'a mut [Record],
}

impl<K: Key> Heap<'_, K> {
    #[inline(always)]
    fn rise(&mut self, mut slot: usize, node: Node, key: K) {
        while slot > 1 && self.keys[slot / 2].is_worse_than(key) {
            self.place(slot, self.nodes[slot / 2], self.keys[slot / 2]);
            slot /= 2;
        }
        self.place(slot, node, key);
    }

    #[inline(always)]
    fn better_child(&self, slot: usize) -> usize {
        let [left, right] = self.keys.as_chunks::<2>().0[slot];
        2 * slot + usize::from(!right.is_worse_than(left))
    }

    #[inline(always)]
    fn lift(&mut self, from: usize, to: usize) {
        self.keys[to] = self.keys[from];
        self.nodes[to] = self.nodes[from];
    }

    #[inline(always)]
    fn place(&mut self, slot: usize, node: Node, key: K) {
        self.keys[slot] = key;
        self.nodes[slot] = node;
        self.records[node.index()].slot = slot as u32;
    }
}
