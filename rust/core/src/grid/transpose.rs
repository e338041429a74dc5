//! Transposes a matrix of bits.

/// `rows` holds `height` rows of `width` bits, each padded to whole words. The result holds the
/// columns in the same form.
pub(super) fn transpose(rows: &[u64], width: usize, height: usize) -> crate::Result<Vec<u64>> {
    let (across, down) = (width.div_ceil(64), height.div_ceil(64));
    let mut columns = crate::base::memory::zeroed(width * down)?;
    for (top, left) in (0..down).flat_map(|top| (0..across).map(move |left| (top, left))) {
        let word = |y: usize| rows.get((top * 64 + y) * across + left).copied().unwrap_or(0);
        let mut block: [u64; 64] = std::array::from_fn(word);
        transpose_block(&mut block);
        for (x, word) in (left * 64..width).zip(block) {
            columns[x * down + top] = word;
        }
    }
    Ok(columns)
}

/// Swaps the two off-diagonal quarters of ever smaller squares.
fn transpose_block(block: &mut [u64; 64]) {
    for half in [32, 16, 8, 4, 2, 1] {
        let low_halves = u64::MAX / ((1 << half) + 1);
        for upper in (0..64).filter(|row| row & half == 0) {
            let differing = (block[upper] >> half ^ block[upper + half]) & low_halves;
            block[upper] ^= differing << half;
            block[upper + half] ^= differing;
        }
    }
}
