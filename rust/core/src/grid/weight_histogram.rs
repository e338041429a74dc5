//! A running summary of a grid's weights, so that no search has to read them all.

use super::{Tile, Value, Weights};

/// A float's bits without its sign and all but three bits of its fraction.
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

    /// Whether every step adds to a cost, even at the end of the dearest route. Blocks need that
    /// to find their way back.
    pub fn suits_blocks(self) -> bool {
        self.least > 0.0 && self.greatest <= self.least * 4e6
    }
}

/// Counts the weights other than 1, in bins an eighth of an octave wide. Zero has a bin to itself.
///
/// It depends on what the weights are, never on the edits that made them so.
#[derive(Clone)]
pub(crate) struct WeightHistogram {
    counts: [u32; BINS],
    occupied: [u64; BINS.div_ceil(64)],
    total: usize,
}

impl Default for WeightHistogram {
    fn default() -> Self {
        Self { counts: [0; BINS], occupied: [0; _], total: 0 }
    }
}

impl WeightHistogram {
    /// Records `change` more cells, or fewer, of this weight.
    #[inline]
    pub fn record(&mut self, weight: f32, change: i32) {
        if weight != 1.0 {
            let bin = (weight.abs().to_bits() >> DROPPED_BITS).max((weight > 0.0).into()) as usize;
            self.counts[bin] = self.counts[bin].wrapping_add_signed(change);
            self.total = self.total.wrapping_add_signed(change as isize);
            let word = &mut self.occupied[bin / 64];
            *word = *word & !(1 << (bin % 64)) | u64::from(self.counts[bin] > 0) << (bin % 64);
        }
    }

    /// The number of cells whose weight is not 1.
    pub fn total(&self) -> usize {
        self.total
    }

    pub fn infinite(&self) -> usize {
        self.counts[INFINITE] as usize
    }

    pub fn has_zero(&self) -> bool {
        self.counts[0] > 0
    }

    /// For a grid of this many cells.
    pub fn weight_range(&self, cells: usize) -> WeightRange {
        let floor = |bin: usize| match bin {
            0 | 1 => 0.0,
            _ => f64::from(f32::from_bits((bin as u32) << DROPPED_BITS)),
        };
        let ones = cells - self.total;
        let counted = || self.finite_bins().map(|bin| (bin, self.counts[bin] as usize));
        let below = counted().take_while(|&(bin, _)| bin < ONE);
        let above = counted().skip_while(|&(bin, _)| bin < ONE);
        let bins = below.chain([(ONE, ones)]).chain(above);
        let mut positive = bins.filter(|&(bin, count)| bin > 0 && count > 0).peekable();
        let least_positive = positive.peek().map_or(1.0, |&(bin, _)| floor(bin));
        let (half, mut passed) = ((cells - self.infinite() - self.counts[0] as usize) / 2, 0);
        let middle = positive.find(|&(_, count)| {
            passed += count;
            passed > half
        });
        WeightRange {
            least: if self.counts[0] > 0 { 0.0 } else { least_positive },
            greatest: floor(self.finite_bins().last().unwrap_or(ONE).max(if ones > 0 {
                ONE
            } else {
                0
            })),
            usual: middle.map_or(1.0, |(bin, _)| floor(bin)),
        }
    }

    /// No less than the sum of the finite weights that are counted.
    pub fn finite_sum_bound(&self) -> f64 {
        let top = |bin: usize| f64::from(f32::from_bits(((bin as u32 + 1) << DROPPED_BITS) - 1));
        self.finite_bins().map(|bin| f64::from(self.counts[bin]) * top(bin)).sum()
    }

    fn finite_bins(&self) -> impl Iterator<Item = usize> {
        let bins = self.occupied.iter().enumerate().flat_map(|(index, &word)| {
            crate::base::bits::set_bits(word).map(move |bit| index * 64 + bit)
        });
        bins.filter(|&bin| bin != INFINITE)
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
        histogram.record(self, change);
    }
}

impl Weights {
    /// The summary of the weights, unless they are all 1.
    #[inline]
    pub fn histogram(&self) -> Option<&WeightHistogram> {
        self.tally().filter(|histogram| histogram.total() > 0)
    }
}
