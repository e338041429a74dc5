//! A uniform grid of bins: a spatial index that finds what lies near a point or a segment. The
//! outermost bins extend to infinity.

use std::ops::RangeInclusive;

use super::point::Point;
use crate::Result;
use crate::base::memory;

/// The position and size of the bins.
#[derive(Clone, Copy)]
pub(super) struct BinGrid {
    origin: [f64; 2],
    pub bin_size: f64,
    per_unit: f64,
    pub counts: [usize; 2],
}

/// A margin, as a fraction of a bin, that is larger than any rounding error.
const SLACK: f64 = 1e-4;

impl BinGrid {
    /// Covers a box with about `count` bins. `length` is the total length of the segments to store:
    /// the bins are made larger if those segments would cross too many.
    pub fn new([min, max]: [Point; 2], count: usize, length: f64) -> Self {
        let (size, count) = (max - min, count.max(1) as f64);
        let farthest = [min.x, min.y, max.x, max.y].map(f64::abs).into_iter().fold(1e-20, f64::max);
        let floors = [size.x.max(size.y) / count, length / count / 16.0, 1e-8 * farthest];
        let bin_size = floors.into_iter().fold((size.x * size.y / count).sqrt(), f64::max);
        Self {
            origin: [min.x, min.y],
            bin_size,
            per_unit: 1.0 / bin_size,
            counts: [size.x, size.y].map(|side| (side / bin_size) as usize + 1),
        }
    }

    /// The column or the row of a coordinate.
    #[inline(always)]
    pub fn line(&self, axis: usize, at: f64) -> usize {
        (((at - self.origin[axis]) * self.per_unit) as i32).clamp(0, self.counts[axis] as i32 - 1)
            as usize
    }

    /// The columns or rows that the interval between two coordinates may touch.
    #[inline(always)]
    pub fn lines(&self, axis: usize, a: f64, b: f64) -> RangeInclusive<usize> {
        let (low, high) = if a < b { (a, b) } else { (b, a) };
        self.line(axis, low - SLACK * self.bin_size)..=self.line(axis, high + SLACK * self.bin_size)
    }

    /// The coordinates that a column or a row may hold.
    #[inline(always)]
    pub fn span(&self, axis: usize, line: usize) -> [f64; 2] {
        let low = self.origin[axis] + line as i32 as f64 * self.bin_size;
        [
            if line == 0 { -1e30 } else { low - SLACK * self.bin_size },
            if line + 1 == self.counts[axis] { 1e30 } else { low + (1.0 + SLACK) * self.bin_size },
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

    /// Calls `visit` with each bin that a segment may touch, in order, until it returns false.
    #[inline(always)]
    pub fn all_along(&self, from: Point, to: Point, mut visit: impl FnMut(usize) -> bool) -> bool {
        let axis = usize::from((to.y - from.y).abs() > (to.x - from.x).abs());
        let [from, to] =
            [from, to].map(|point| if axis == 0 { point } else { Point::new(point.y, point.x) });
        let slope = if from.x == to.x { 0.0 } else { (to.y - from.y) / (to.x - from.x) };
        let (low, high) = (from.x.min(to.x), from.x.max(to.x));
        let (first, last) = (self.line(axis, from.x), self.line(axis, to.x));
        (0..first.abs_diff(last) + 1).all(|passed| {
            let along = if first <= last { first + passed } else { first - passed };
            let [start, end] = self.span(axis, along);
            let ends = [if start > low { start } else { low }, if end < high { end } else { high }];
            let [a, b] = ends.map(|x| from.y + (x - from.x) * slope);
            let lines = self.lines(1 - axis, a, b);
            (*lines.start()..*lines.end() + 1).all(|across| visit(self.bin(axis, along, across)))
        })
    }
}

/// A list of items for each bin, stored in one array.
pub(super) struct Bins<T> {
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T: Copy> Bins<T> {
    /// `each` is called twice, and must report every item with its bin.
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
