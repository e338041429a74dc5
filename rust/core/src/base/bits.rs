//! Small operations on words of bits.

/// The indices of the set bits, lowest first.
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

/// The indices of the set bits in several words, lowest first.
#[inline]
pub(crate) fn set_bits_of(words: impl IntoIterator<Item = u64>) -> impl Iterator<Item = usize> {
    words
        .into_iter()
        .enumerate()
        .flat_map(|(at, word)| set_bits(word).map(move |bit| 64 * at + bit))
}

/// Sets or clears one bit in an array of words.
#[inline]
pub(crate) fn put_bit(words: &mut [u64], index: usize, value: bool) {
    let (word, bit) = (&mut words[index / 64], index % 64);
    *word = *word & !(1 << bit) | u64::from(value) << bit;
}
