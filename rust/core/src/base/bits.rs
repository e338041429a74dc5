//! Small operations on words of bits.

/// The places of the set bits, lowest first.
#[inline]
pub(crate) fn set_bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        bit
    })
}

/// The lowest bit of each run of set bits.
#[inline]
pub(crate) fn run_starts(word: u64) -> u64 {
    word & !(word << 1)
}

/// Bits 0 to `bit`, both included.
#[inline]
pub(crate) fn up_to(bit: usize) -> u64 {
    u64::MAX >> (63 - bit)
}
