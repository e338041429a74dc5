//! A grid of bins, for finding what lies near a point or a line. The outer bins reach to infinity.

use std::ops::RangeInclusive;

use super::point::Point;
use crate::Result;
use crate::base::memory;

#[derive(Clone, Copy)]
pub(super) struct Frame {
    origin: [f64; 2],
    pitch: f64,
    per_unit: f64,
    pub counts: [usize; 2],
}

/// A share of a bin that covers any rounding.
const SLACK: f64 = 1e-4;

impl Frame {
    /// About `count` bins over a box, but none so small that lines of this length in all would
    /// cross many more than that.
    pub fn new([least, most]: [Point; 2], count: usize, length: f64) -> Self {
        let (size, count) = (most - least, count.max(1) as f64);
        let pitch = (size.x * size.y / count)
            .sqrt()
            .max(size.x.max(size.y) / count)
            .max(length / count / 16.0);
        let pitch = pitch.max(
            1e-8 * [least.x, least.y, most.x, most.y]
                .into_iter()
                .fold(1e-20, |far, part| part.abs().max(far)),
        );
        Self {
            origin: [least.x, least.y],
            pitch,
            per_unit: 1.0 / pitch,
            counts: [size.x, size.y].map(|side| (side / pitch) as usize + 1),
        }
    }

    pub fn pitch(&self) -> f64 {
        self.pitch
    }

    /// The column or the row of a coordinate.
    #[inline(always)]
    pub fn line(&self, axis: usize, at: f64) -> usize {
        (((at - self.origin[axis]) * self.per_unit) as i32).clamp(0, self.counts[axis] as i32 - 1)
            as usize
    }

    /// Those that a span between two coordinates may touch.
    #[inline(always)]
    pub fn lines(&self, axis: usize, a: f64, b: f64) -> RangeInclusive<usize> {
        let (low, high) = if a < b { (a, b) } else { (b, a) };
        self.line(axis, low - SLACK * self.pitch)..=self.line(axis, high + SLACK * self.pitch)
    }

    /// The coordinates that a column or a row may hold.
    #[inline(always)]
    pub fn span(&self, axis: usize, line: usize) -> [f64; 2] {
        let low = self.origin[axis] + line as i32 as f64 * self.pitch;
        [
            if line == 0 { -1e30 } else { low - SLACK * self.pitch },
            if line + 1 == self.counts[axis] { 1e30 } else { low + (1.0 + SLACK) * self.pitch },
        ]
    }

    /// The bin in line `along` of one axis and line `across` of the other.
    #[inline(always)]
    pub fn bin(&self, axis: usize, along: usize, across: usize) -> usize {
        if axis == 0 { across * self.counts[0] + along } else { along * self.counts[0] + across }
    }

    pub fn bin_of(&self, point: Point) -> usize {
        self.bin(0, self.line(0, point.x), self.line(1, point.y))
    }

    /// Gives `visit` each bin that a segment may touch, from its start, until that returns false.
    #[inline(always)]
    pub fn all_along(&self, from: Point, to: Point, mut visit: impl FnMut(usize) -> bool) -> bool {
        let axis = usize::from((to.y - from.y).abs() > (to.x - from.x).abs());
        let [from, to] =
            [from, to].map(|point| if axis == 0 { point } else { Point::new(point.y, point.x) });
        let (slope, low, high) = (
            if from.x == to.x { 0.0 } else { (to.y - from.y) / (to.x - from.x) },
            from.x.min(to.x),
            from.x.max(to.x),
        );
        let (first, last) = (self.line(axis, from.x), self.line(axis, to.x));
        (0..first.abs_diff(last) + 1)
            .map(|passed| if first <= last { first + passed } else { first - passed })
            .all(|along| {
                let [start, end] = self.span(axis, along);
                let across = |x: f64| from.y + (x - from.x) * slope;
                let lines = self.lines(
                    1 - axis,
                    across(if start > low { start } else { low }),
                    across(if end < high { end } else { high }),
                );
                (*lines.start()..*lines.end() + 1)
                    .all(|across| visit(self.bin(axis, along, across)))
            })
    }
}

/// A list for each of some bins.
pub(super) struct Bins<T> {
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T: Copy> Bins<T> {
    /// `each` is called twice, and gives every item with its bin.
    pub fn new(count: usize, each: impl Fn(&mut dyn FnMut(usize, T))) -> Result<Self> {
        let (mut starts, mut any) = (memory::zeroed::<u32>(count + 2)?, None);
        each(&mut |bin, item| (starts[bin + 2], any) = (starts[bin + 2] + 1, Some(item)));
        (1..starts.len()).for_each(|bin| starts[bin] += starts[bin - 1]);
        let mut items = any
            .map_or(Ok(Vec::new()), |item| memory::collect((0..starts[count + 1]).map(|_| item)))?;
        each(&mut |bin, item| {
            (items[starts[bin + 1] as usize], starts[bin + 1]) = (item, starts[bin + 1] + 1)
        });
        Ok(Self { starts, items })
    }

    #[inline(always)]
    pub fn get(&self, bin: usize) -> &[T] {
        &self.items[self.starts[bin] as usize..self.starts[bin + 1] as usize]
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.starts[..]) + size_of_val(&self.items[..])
    }
}
