//! A grid of bins: a spatial index that finds what lies near a point or a segment.
//!
//! The bins are equal squares if the walls are spread evenly. If the walls form clusters, as when one
//! wall lies far from the rest, the borders of the columns and rows are placed at quantiles of the
//! corners' coordinates instead. The outermost bins extend to infinity.

use std::ops::RangeInclusive;

use super::point::{Point, Rect, extent};
use crate::Result;
use crate::base::memory;

/// The position and size of the bins.
pub(super) struct BinGrid {
    /// For each axis, the coordinates between which its lines lie.
    borders: [Vec<f64>; 2],
    /// If the bins are equal squares, the corner of the first one.
    origin: Option<[f64; 2]>,
    /// The width of a typical bin.
    pub bin_size: f64,
    per_unit: f64,
    pub counts: [usize; 2],
}

/// A margin, as a fraction of a bin, that is larger than any rounding error.
const SLACK: f64 = 1e-4;

/// Equal squares are kept unless their crowding is above the first number. Above the second, more
/// bins are tried too.
const CROWDED: [f64; 2] = [6.0, 24.0];

impl BinGrid {
    /// Makes a grid with about two of these segments in each bin.
    pub fn new(segments: &[[Point; 2]]) -> Self {
        let covered @ [min, max] = extent(segments.iter().map(|ends| ends[0])).unwrap_or_default();
        let farthest = [min.x, min.y, max.x, max.y].map(f64::abs).into_iter().fold(1e-20, f64::max);
        let (count, min_size) = ((segments.len() / 2).max(1) as f64, 1e-8 * farthest);
        let mut best = Self::of_squares(segments, covered, count, min_size);
        let mut crowding = best.crowding(segments);
        for (factor, limit) in [(1.0, CROWDED[0]), (4.0, CROWDED[1]), (16.0, CROWDED[1])] {
            if crowding > limit {
                let other = Self::of_quantiles(segments, count * factor, min_size);
                let own = other.crowding(segments);
                if 1.5 * own < crowding {
                    (best, crowding) = (other, own);
                }
            }
        }
        best
    }

    fn of_squares(segments: &[[Point; 2]], [min, max]: Rect, count: f64, min_size: f64) -> Self {
        // Long segments need larger bins, or they would cross too many.
        let length: f64 = segments.iter().map(|[from, to]| from.distance(*to)).sum();
        let size = max - min;
        let floors = [size.x.max(size.y) / count, length / count / 16.0, min_size];
        let bin_size = floors.into_iter().fold((size.x * size.y / count).sqrt(), f64::max);
        let borders = [(min.x, size.x), (min.y, size.y)].map(|(low, size)| {
            (1..=(size / bin_size) as i32).map(|line| low + f64::from(line) * bin_size).collect()
        });
        Self::with_borders(borders, Some([min.x, min.y]), bin_size)
    }

    fn of_quantiles(segments: &[[Point; 2]], count: f64, min_size: f64) -> Self {
        let total = segments.len() as f64;
        // The sorted coordinates, and the fraction of them that the average segment spans.
        let axes = [0, 1].map(|axis| {
            let of = |point: Point| [point.x, point.y][axis];
            let mut sorted: Vec<_> = segments.iter().map(|ends| of(ends[0])).collect();
            sorted.sort_unstable_by(f64::total_cmp);
            let rank = |point| sorted.partition_point(|&at| at < of(point));
            let spans: f64 = segments.iter().map(|&[a, b]| rank(a).abs_diff(rank(b)) as f64).sum();
            (sorted, (spans / total + 1.0) / total)
        });
        // The average segment crosses as many columns as rows, and at most four of each.
        let crossings = (count * axes[0].1 * axes[1].1).sqrt().min(4.0);
        let borders = axes.map(|(sorted, span)| {
            let lines = (crossings / span).min(count).min(total) as usize;
            let border = |line: usize| {
                let at = sorted[(line as f64 * total / lines as f64) as usize];
                let below = sorted[..sorted.partition_point(|&other| other < at)].last()?;
                Some((below + at) / 2.0)
            };
            let mut borders: Vec<_> = (1..lines).filter_map(border).collect();
            borders.dedup();
            borders
        });
        let mut widths: Vec<_> =
            borders.iter().flat_map(|own| own.windows(2)).map(|pair| pair[1] - pair[0]).collect();
        widths.sort_unstable_by(f64::total_cmp);
        let median = widths.get(widths.len() / 2).copied().unwrap_or(0.0);
        Self::with_borders(borders, None, median.max(min_size))
    }

    fn with_borders(inner: [Vec<f64>; 2], origin: Option<[f64; 2]>, bin_size: f64) -> Self {
        let counts = [inner[0].len() + 1, inner[1].len() + 1];
        let borders = inner.map(|inner| [&[-1e30], &inner[..], &[1e30]].concat());
        Self { borders, origin, bin_size, per_unit: 1.0 / bin_size, counts }
    }

    /// The number of segments that start in the same bin as the average segment.
    fn crowding(&self, segments: &[[Point; 2]]) -> f64 {
        let mut counts = vec![0u32; self.len()];
        segments.iter().for_each(|ends| counts[self.bin_of(ends[0])] += 1);
        let pairs: u64 = counts.into_iter().map(|count| u64::from(count).pow(2)).sum();
        pairs as f64 / segments.len().max(1) as f64
    }

    pub fn len(&self) -> usize {
        self.counts[0] * self.counts[1]
    }

    /// The column or the row of a coordinate.
    #[inline(always)]
    pub fn line(&self, axis: usize, at: f64) -> usize {
        let last = self.counts[axis] - 1;
        match self.origin {
            Some(origin) => {
                (((at - origin[axis]) * self.per_unit) as i32).clamp(0, last as i32) as usize
            }
            None => self.borders[axis][1..=last].partition_point(|&border| border <= at),
        }
    }

    /// The columns or rows that the interval between two coordinates may touch.
    #[inline(always)]
    pub fn lines(&self, axis: usize, a: f64, b: f64) -> RangeInclusive<usize> {
        let ((low, high), slack) = (if a < b { (a, b) } else { (b, a) }, SLACK * self.bin_size);
        self.line(axis, low - slack)..=self.line(axis, high + slack)
    }

    /// The coordinates that a column or a row may hold.
    #[inline(always)]
    pub fn span(&self, axis: usize, line: usize) -> [f64; 2] {
        let (borders, slack) = (&self.borders[axis][line..line + 2], SLACK * self.bin_size);
        [borders[0] - slack, borders[1] + slack]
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
