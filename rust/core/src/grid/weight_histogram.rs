//! A running summary of a grid's weights, so that no search has to read them all.

use super::overlay::Counts;
use super::{Tile, Value, Weights};
use crate::base::bits::set_bits_of;

/// A weight's bin is its bits without these, which leaves the exponent and three fraction bits.
const DROPPED_BITS: u32 = 20;
const INFINITE: usize = (f32::INFINITY.to_bits() >> DROPPED_BITS) as usize;
const BINS: usize = INFINITE + 1;

const ONE: usize = (1f32.to_bits() >> DROPPED_BITS) as usize;

/// What a search needs to know of the finite weights. Each figure is rounded down.
#[derive(Clone, Copy)]
pub(crate) struct WeightRange {
    pub least: f64,
    /// The median of the weights above 0.
    pub usual: f64,
    pub greatest: f64,
}

impl WeightRange {
    pub const PLAIN: Self = Self { least: 1.0, usual: 1.0, greatest: 1.0 };

    /// Whether every step still raises the cost at the end of the most expensive path, despite
    /// rounding. Block sweeps need this to trace a path back.
    pub fn suits_blocks(self) -> bool {
        self.least > 0.0 && self.greatest <= self.least * 4e6
    }
}

/// Counts the weights other than 1, in eight bins for each power of two. Zero has its own bin.
///
/// The counts depend only on the current weights, not on the order of edits.
#[derive(Clone, Default)]
pub(crate) struct WeightHistogram {
    bins: Counts<BINS, { BINS.div_ceil(64) }>,
    total: usize,
}

impl WeightHistogram {
    /// The number of cells whose weight is not 1.
    pub fn total(&self) -> usize {
        self.total
    }

    pub fn infinite(&self) -> usize {
        self.bins.counts[INFINITE] as usize
    }

    pub fn has_zero(&self) -> bool {
        self.bins.counts[0] > 0
    }

    /// The range of the weights on a grid with this many cells.
    pub fn weight_range(&self, cells: usize) -> WeightRange {
        let floor = |bin: usize| match bin {
            0 | 1 => 0.0,
            _ => f64::from(f32::from_bits((bin as u32) << DROPPED_BITS)),
        };
        let ones = cells - self.total;
        let counted = || self.finite_bins().map(|bin| (bin, self.bins.counts[bin] as usize));
        let below = counted().take_while(|&(bin, _)| bin < ONE);
        let above = counted().skip_while(|&(bin, _)| bin < ONE);
        let bins = below.chain([(ONE, ones)]).chain(above);
        let mut positive = bins.filter(|&(bin, count)| bin > 0 && count > 0).peekable();
        let least_positive = positive.peek().map_or(1.0, |&(bin, _)| floor(bin));
        let (half, mut passed) = ((cells - self.infinite() - self.bins.counts[0] as usize) / 2, 0);
        let middle = positive.find(|&(_, count)| {
            passed += count;
            passed > half
        });
        let last = self.finite_bins().last().unwrap_or(ONE);
        WeightRange {
            least: if self.has_zero() { 0.0 } else { least_positive },
            greatest: floor(if ones > 0 { last.max(ONE) } else { last }),
            usual: middle.map_or(1.0, |(bin, _)| floor(bin)),
        }
    }

    /// An upper bound on the sum of the finite weights other than 1.
    pub fn finite_sum_bound(&self) -> f64 {
        let top = |bin: usize| f64::from(f32::from_bits(((bin as u32 + 1) << DROPPED_BITS) - 1));
        self.finite_bins().map(|bin| f64::from(self.bins.counts[bin]) * top(bin)).sum()
    }

    fn finite_bins(&self) -> impl Iterator<Item = usize> {
        set_bits_of(self.bins.present).filter(|&bin| bin != INFINITE)
    }
}

impl Value for f32 {
    type Tally = WeightHistogram;

    #[inline]
    fn plain() -> &'static Tile<f32> {
        static PLAIN: Tile<f32> = [1.0; _];
        &PLAIN
    }

    #[inline]
    fn record(self, histogram: &mut WeightHistogram, change: i32) {
        if self != 1.0 {
            let bin = (self.abs().to_bits() >> DROPPED_BITS).max((self > 0.0).into());
            histogram.bins.record(bin as usize, change);
            histogram.total = histogram.total.wrapping_add_signed(change as isize);
        }
    }
}

impl Weights {
    /// The summary of the weights, unless they are all 1.
    #[inline]
    pub fn histogram(&self) -> Option<&WeightHistogram> {
        self.tally().filter(|histogram| histogram.total() > 0)
    }
}
