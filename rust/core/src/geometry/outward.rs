//! Finds the cells of a set that are closest to a given cell, by scanning rows of bits outward.

use crate::base::bits::{set_bits, up_to};
use crate::geometry::{LocalCell, Size};

/// What an outward scan is looking for.
pub(crate) trait OutwardScan {
    /// The cells of the set in row `y`, from column `64 * index`.
    fn word(&self, y: i32, index: usize) -> u64;

    /// Whether `cell` is close enough to matter. Once this is false, it must stay false further
    /// from the centre along the same row or column.
    fn is_in_reach(&self, cell: LocalCell) -> bool;

    fn visit(&mut self, cell: LocalCell);
}

/// Visits the cells of the set that are in reach, nearest rows first. `centre` is in the grid.
pub(crate) fn scan_outward(size: Size, centre: LocalCell, closest: &mut impl OutwardScan) {
    let mut distance = 0;
    while scan_rows(size, centre, distance, closest) {
        distance += 1;
    }
}

/// Scans the rows at `distance` from the centre. Returns false if they are out of reach.
pub(crate) fn scan_rows(
    size: Size,
    centre: LocalCell,
    distance: i32,
    closest: &mut impl OutwardScan,
) -> bool {
    let rows = [centre.y - distance, centre.y + distance];
    let mut any = false;
    for &y in &rows[..if distance == 0 { 1 } else { 2 }] {
        if (0..size.height).contains(&y) && closest.is_in_reach(LocalCell::new(centre.x, y)) {
            scan_half_row(size, LocalCell::new(centre.x, y), -1, closest);
            scan_half_row(size, LocalCell::new(centre.x, y), 1, closest);
            any = true;
        }
    }
    any
}

/// The middle cell belongs to the left half.
fn scan_half_row(size: Size, middle: LocalCell, sign: i32, closest: &mut impl OutwardScan) {
    let mut x = middle.x + sign.max(0);
    while (0..size.width).contains(&x) && closest.is_in_reach(LocalCell::new(x, middle.y)) {
        let (word, bit) = (closest.word(middle.y, x as usize / 64), x as usize % 64);
        let (outward, length) = match sign {
            1 => (word >> bit, 64 - bit),
            _ => ((word & up_to(bit)).reverse_bits() >> (63 - bit), bit + 1),
        };
        for steps in set_bits(outward) {
            let cell = LocalCell::new(x + sign * steps as i32, middle.y);
            if !closest.is_in_reach(cell) {
                return;
            }
            closest.visit(cell);
        }
        x += sign * length as i32;
    }
}
