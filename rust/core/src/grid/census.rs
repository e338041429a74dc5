//! A running summary of a grid's weights, so that no search has to read them all.

/// A float's bits without its sign and all but three bits of its fraction.
const DROPPED_BITS: u32 = 20;
const INFINITE: usize = (f32::INFINITY.to_bits() >> DROPPED_BITS) as usize;
const BINS: usize = INFINITE + 1;

/// Counts the weights other than 1, in bins an eighth of an octave wide.
///
/// It depends on what the weights are, never on the edits that made them so.
#[derive(Clone)]
pub(crate) struct Census {
    counts: [u32; BINS],
    occupied: [u64; BINS.div_ceil(64)],
    total: usize,
}

impl Default for Census {
    fn default() -> Self {
        Self { counts: [0; BINS], occupied: [0; _], total: 0 }
    }
}

impl Census {
    /// Records `change` more cells, or fewer, of this weight.
    #[inline]
    pub fn record(&mut self, weight: f32, change: i32) {
        if weight != 1.0 {
            let bin = (weight.abs().to_bits() >> DROPPED_BITS) as usize;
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

    /// No less than the sum of the finite weights that are counted.
    pub fn finite_sum_bound(&self) -> f64 {
        let top = |bin: usize| f64::from(f32::from_bits(((bin as u32 + 1) << DROPPED_BITS) - 1));
        self.finite_bins().map(|bin| f64::from(self.counts[bin]) * top(bin)).sum()
    }

    fn finite_bins(&self) -> impl Iterator<Item = usize> {
        let bins = self.occupied.iter().enumerate().flat_map(|(index, &word)| {
            crate::bit_tricks::set_bits(word).map(move |bit| index * 64 + bit)
        });
        bins.filter(|&bin| bin != INFINITE)
    }
}
