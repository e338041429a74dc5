//! A bucket queue, the open list of searches that may break ties in any order.
//!
//! Entries near the front lie in a ring of narrow buckets, each last in, first out. The rest wait
//! in a heap. A bucket is not sorted, so a search must reopen a node that it improves, and must
//! continue until no key is below its best answer.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::Result;
use crate::base::bits::set_bits_of;

const WORDS: usize = 8;
const BUCKETS: usize = 64 * WORDS;

#[derive(Clone, Copy)]
struct Entry {
    key: f64,
    id: u32,
}

#[derive(Clone)]
pub(crate) struct Queue {
    /// Only entries with a key below this come out. A search may lower it as it finds answers.
    pub limit: f64,
    /// The key at which the front bucket begins.
    floor: f64,
    width: f64,
    per_unit: f64,
    front: usize,
    occupied: [u64; WORDS],
    buckets: Box<[Vec<Entry>; BUCKETS]>,
    /// Keys as bits, which sort as the keys do because none is negative.
    overflow: BinaryHeap<Reverse<(u64, u32)>>,
    /// The total capacity of the buckets.
    bucket_capacity: usize,
    has_dropped: bool,
    /// Counted by [`tighten_after`](Self::tighten_after).
    visits: usize,
}

impl Default for Queue {
    fn default() -> Self {
        Self {
            limit: f64::INFINITY,
            floor: 0.0,
            width: 0.0,
            per_unit: 0.0,
            front: 0,
            occupied: [0; _],
            buckets: Box::new([const { Vec::new() }; _]),
            overflow: BinaryHeap::new(),
            bucket_capacity: 0,
            has_dropped: false,
            visits: 0,
        }
    }
}

impl Queue {
    /// Empties the queue for keys from about `first` up. With a bucket `width` of 0 the order is
    /// exact, as long as no key is pushed below the last one taken.
    pub fn reset(&mut self, first: f64, width: f64) {
        set_bits_of(std::mem::take(&mut self.occupied)).for_each(|at| self.buckets[at].clear());
        self.overflow.clear();
        (self.limit, self.front, self.has_dropped, self.visits) = (f64::INFINITY, 0, false, 0);
        (self.floor, self.width, self.per_unit) = (first, width, (1.0 / width).min(1e200));
    }

    #[inline(always)]
    pub fn push(&mut self, key: f64, id: u32) {
        let ahead = (key - self.floor) * self.per_unit;
        if ahead >= (BUCKETS - 1) as f64 {
            return self.push_overflow(key, id);
        }
        // Adding 2⁵² leaves the nearest whole number in the low bits, faster than a checked cast.
        let ahead = (if ahead > 0.0 { ahead } else { 0.0 } + (1u64 << 52) as f64).to_bits();
        let index = (self.front + ahead as u32 as usize) % BUCKETS;
        self.occupied[index / 64] |= 1 << (index % 64);
        let bucket = &mut self.buckets[index];
        if bucket.len() == bucket.capacity() {
            self.bucket_capacity += grow(bucket);
        }
        bucket.push(Entry { key, id });
    }

    #[inline(never)]
    fn push_overflow(&mut self, key: f64, id: u32) {
        self.overflow.push(Reverse((key.to_bits(), id)));
    }

    /// Takes the key and id of an entry near the front. Entries at or over the limit are dropped.
    #[inline(always)]
    fn pop(&mut self) -> Option<(f64, u32)> {
        loop {
            match self.buckets[self.front % BUCKETS].pop() {
                Some(entry) if entry.key < self.limit => return Some((entry.key, entry.id)),
                Some(_) => self.has_dropped = true,
                None => self.next_bucket()?,
            }
        }
    }

    /// Counts an expansion in a search of `nodes` nodes. When many paths differ by less than a
    /// bucket's width, unsorted buckets can reopen nodes very often. The order therefore becomes
    /// exact after an average of two expansions per node.
    #[inline(always)]
    pub fn tighten_after(&mut self, nodes: usize) {
        self.visits += 1;
        if self.visits > 2 * nodes && self.width > 0.0 {
            self.tighten();
        }
    }

    #[cold]
    fn tighten(&mut self) {
        let entries = self.buckets.iter_mut().flat_map(|bucket| bucket.drain(..));
        self.overflow.extend(entries.map(|Entry { key, id }| Reverse((key.to_bits(), id))));
        (self.occupied, self.floor, self.width, self.per_unit) = ([0; _], -1.0, 0.0, 1e200);
    }

    /// A lower bound on the keys in the queue, if no key was pushed below one that had been taken.
    pub fn least(&self) -> f64 {
        (self.floor - self.width) * (1.0 - 1e-9)
    }

    /// Whether `limit` has excluded any entry.
    pub fn has_dropped(&self) -> bool {
        self.has_dropped
    }

    /// Moves from an empty front bucket to the next. Returns `None` if no bucket is left within
    /// `limit`.
    #[inline]
    fn next_bucket(&mut self) -> Option<()> {
        let (index, bit) = (self.front / 64 % WORDS, self.front % 64);
        self.occupied[index] &= !(1 << bit);
        let ahead = match self.occupied[index] >> bit {
            0 => (1..=WORDS).find_map(|further| {
                let word = self.occupied[(index + further) % WORDS];
                (word != 0).then(|| further * 64 + word.trailing_zeros() as usize - bit)
            }),
            word => Some(word.trailing_zeros() as usize),
        };
        if let Some(ahead) = ahead {
            self.front = (self.front + ahead) % BUCKETS;
            self.floor += ahead as i32 as f64 * self.width;
        } else {
            self.floor = f64::from_bits(self.overflow.peek()?.0.0);
        }
        while let Some(&Reverse((bits, id))) = self.overflow.peek()
            && (f64::from_bits(bits) - self.floor) * self.per_unit < (BUCKETS - 1) as f64
        {
            self.overflow.pop();
            self.push(f64::from_bits(bits), id);
        }
        let is_past = self.floor - self.width > self.limit;
        self.has_dropped |= is_past;
        (!is_past).then_some(())
    }

    /// Every id, in the order in which they would come out.
    pub fn in_order(&self) -> Vec<u32> {
        let mut rest = Self { limit: f64::INFINITY, ..self.clone() };
        std::iter::from_fn(|| Some(rest.pop()?.1)).collect()
    }
}

impl super::Scratch for Queue {
    fn bytes(&self) -> usize {
        size_of_val(&*self.buckets)
            + size_of::<Entry>() * (self.bucket_capacity + self.overflow.capacity())
    }
}

#[cold]
fn grow(bucket: &mut Vec<Entry>) -> usize {
    bucket.reserve(1);
    bucket.capacity() - bucket.len()
}

/// The share by which a cost may miss a budget and still count as equal to it. Weights are rounded
/// to 32 bits, and so are their products and sums with an agent's costs. This covers eight roundings.
const TOLERANCE: f64 = 4.0 * f32::EPSILON as f64;

/// Some of a budget is left only while the cost so far is below this.
pub(crate) fn spent_at(budget: f64) -> f64 {
    budget * (1.0 - TOLERANCE)
}

/// The queue limit for a maximum cost. It is slightly higher, so that rounding cannot hide a path
/// of exactly that cost.
pub(crate) fn limit_for(max_cost: f64) -> f64 {
    (max_cost * (1.0 + TOLERANCE)).next_up()
}

/// The best-first loop of A* and of Dijkstra's algorithm. Every search over a [`Queue`] runs in it.
pub(crate) trait BestFirst {
    fn queue(&mut self) -> &mut Queue;

    /// Gives `expand` the key and id of each entry in turn. `expand` returns false for an entry
    /// that it skips, and each other entry takes one from `steps`. The result is true if the queue
    /// ran out, and false if the steps did.
    #[inline(always)]
    fn best_first(
        &mut self,
        steps: &mut u64,
        mut expand: impl FnMut(&mut Self, f64, u32) -> Result<bool>,
    ) -> Result<bool> {
        while *steps > 0 {
            let Some((key, id)) = self.queue().pop() else { return Ok(true) };
            *steps -= u64::from(expand(self, key, id)?);
        }
        Ok(false)
    }
}

impl BestFirst for Queue {
    #[inline(always)]
    fn queue(&mut self) -> &mut Queue {
        self
    }
}
