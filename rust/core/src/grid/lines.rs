//! The rows, or the columns, of a grid of bits.

use std::ops::Range;

use triomphe::Arc;

use crate::{Error, Result};

/// The number of lines in a band. While a snapshot exists, an edit copies one band, not the grid.
pub(crate) const BAND: usize = 64;
/// The number of set bits before and after each line, so that a scan needs no test for the edge.
const MARGIN: usize = 64;

/// Lines of bits, set where a cell is blocked and everywhere outside the grid.
///
/// A band also holds a copy of the line on either side of it, so any line lies between its two
/// neighbours in one slice.
#[derive(Clone, Default)]
pub(crate) struct Lines {
    bands: Vec<Arc<[u8]>>,
    /// Bytes from one line to the next.
    stride: usize,
}

impl Lines {
    /// `count` lines of `length` bits. `words` holds each line padded to whole words, or is empty
    /// for clear lines.
    pub fn new(length: usize, count: usize, words: &[u64]) -> Result<Self> {
        let stride = (length.next_multiple_of(64) + 2 * MARGIN) / 8;
        let mut clear = vec![u8::MAX; stride];
        fill_bits(&mut clear, MARGIN..MARGIN + length, false);
        let across = length.div_ceil(64);
        let append = |bytes: &mut Vec<u8>, line: usize| {
            let start = bytes.len() + MARGIN / 8;
            bytes.extend_from_slice(&clear);
            let words = words.get(line * across..(line + 1) * across).unwrap_or_default();
            for (bytes, word) in bytes[start..].as_chunks_mut().0.iter_mut().zip(words) {
                *bytes = (u64::from_le_bytes(*bytes) | word).to_le_bytes();
            }
        };

        let (mut bands, mut bytes) = (Vec::new(), Vec::new());
        bands.try_reserve_exact(count.div_ceil(BAND))?;
        bytes.try_reserve_exact((count.min(BAND) + 2) * stride)?;
        for first in (0..count).step_by(BAND) {
            bytes.clear();
            for line in first as isize - 1..=(first + BAND).min(count) as isize {
                match (0..count as isize).contains(&line) {
                    true => append(&mut bytes, line as usize),
                    false => bytes.resize(bytes.len() + stride, u8::MAX),
                }
            }
            let band = Arc::try_from_header_and_slice((), &bytes);
            bands.push(band.map_err(|_| Error::OutOfMemory)?.into());
        }
        Ok(Self { bands, stride })
    }

    /// The line `line`, which must exist, with its two neighbours.
    #[inline]
    pub fn three_lines(&self, line: i32) -> ThreeLines<'_> {
        let (band, start) = (line as usize / BAND, line as usize % BAND * self.stride);
        ThreeLines { bytes: &self.bands[band][start..], stride: self.stride }
    }

    #[inline]
    pub fn get(&self, line: i32, at: i32) -> bool {
        let (line, bit) = (line as usize, at as usize + MARGIN);
        self.bands[line / BAND][(line % BAND + 1) * self.stride + bit / 8] >> (bit % 8) & 1 != 0
    }

    /// Bits `64 * index` and up of a line.
    #[inline]
    pub fn word(&self, line: i32, index: usize) -> u64 {
        self.three_lines(line).load(1, MARGIN / 8 + index * 8)
    }

    /// At least 57 bits of a line, with `at` as the lowest.
    #[inline]
    pub fn bits_from(&self, line: i32, at: i32) -> u64 {
        let bit = at as usize + MARGIN;
        self.three_lines(line).load(1, bit / 8) >> (bit % 8)
    }

    #[inline]
    pub fn flip(&mut self, line: i32, at: i32) {
        let bit = at as usize + MARGIN;
        self.edit(line, |bytes| bytes[bit / 8] ^= 1 << (bit % 8));
    }

    pub fn fill(&mut self, line: i32, span: &Range<i32>, value: bool) {
        let bits = span.start as usize + MARGIN..span.end as usize + MARGIN;
        self.edit(line, |bytes| fill_bits(bytes, bits.clone(), value));
    }

    /// Applies `change` to each copy of a line.
    #[inline(always)]
    fn edit(&mut self, line: i32, change: impl Fn(&mut [u8])) {
        let (band, index) = (line as usize / BAND, line as usize % BAND);
        change(self.line_mut(band, index + 1));
        if index == 0 && band > 0 {
            change(self.line_mut(band - 1, BAND + 1));
        } else if index == BAND - 1 && band + 1 < self.bands.len() {
            change(self.line_mut(band + 1, 0));
        }
    }

    #[inline(always)]
    fn line_mut(&mut self, band: usize, index: usize) -> &mut [u8] {
        let band = &mut self.bands[band];
        if !band.is_unique() {
            unshare(band);
        }
        let bytes = Arc::get_mut(band).expect("the band has one owner");
        &mut bytes[index * self.stride..]
    }
}

#[cold]
fn unshare(band: &mut Arc<[u8]>) {
    *band = Arc::from(&band[..]);
}

fn fill_bits(bytes: &mut [u8], bits: Range<usize>, value: bool) {
    let whole = bits.start.div_ceil(8)..bits.end / 8;
    let mut set = |bit: usize| {
        bytes[bit / 8] = bytes[bit / 8] & !(1 << (bit % 8)) | u8::from(value) << (bit % 8);
    };
    if whole.is_empty() {
        bits.for_each(set);
    } else {
        (bits.start..whole.start * 8).chain(whole.end * 8..bits.end).for_each(&mut set);
        bytes[whole].fill(if value { u8::MAX } else { 0 });
    }
}

/// A line between its two neighbours.
#[derive(Clone, Copy)]
pub(crate) struct ThreeLines<'a> {
    bytes: &'a [u8],
    stride: usize,
}

impl ThreeLines<'_> {
    pub fn middle(&self) -> &[u8] {
        &self.bytes[self.stride..2 * self.stride]
    }

    #[inline]
    fn load(self, line: usize, byte: usize) -> u64 {
        let start = line * self.stride + byte;
        u64::from_le_bytes(self.bytes[start..start + 8].try_into().expect("eight bytes"))
    }

    /// Counts the clear bits of the middle line after `at`, in the direction of `sign`. Counting
    /// may stop at `enough`.
    #[inline(always)]
    pub fn clear_run(self, at: i32, sign: i32, enough: i32) -> i32 {
        const REACH: i32 = 56;
        let mut passed = 0;
        loop {
            let bit = (at + sign * (passed + 1) + MARGIN as i32) as usize;
            let clear = match sign {
                1 => (self.load(1, bit / 8) >> (bit % 8) | 1 << REACH).trailing_zeros(),
                _ => {
                    (self.load(1, bit / 8 - 7) << (7 - bit % 8) | 1 << (63 - REACH)).leading_zeros()
                }
            } as i32;
            passed += clear;
            if clear < REACH || passed >= enough {
                return passed;
            }
        }
    }

    /// At least 57 bits of each line, with `at` as the lowest.
    #[inline]
    pub fn upward_from(self, at: i32) -> [u64; 3] {
        let bit = (at + MARGIN as i32) as u32 as usize;
        let (byte, shift) = (bit / 8, bit % 8);
        [self.load(0, byte) >> shift, self.load(1, byte) >> shift, self.load(2, byte) >> shift]
    }

    /// At least 57 bits of each line, with `at` as the highest.
    #[inline]
    pub fn downward_from(self, at: i32) -> [u64; 3] {
        let bit = (at + MARGIN as i32) as u32 as usize;
        let (byte, shift) = (bit / 8 - 7, 7 - bit % 8);
        [self.load(0, byte) << shift, self.load(1, byte) << shift, self.load(2, byte) << shift]
    }
}
