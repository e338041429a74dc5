//! A table that says, for each cell and straight direction, whether a scan finds a jump point.
//!
//! A diagonal jump makes two such scans at every step, and they take most of a search's time. The
//! table is built for 32 cells at a time, so a long search can afford to build its own.

use crate::Result;
use crate::base::memory;
use crate::geometry::LocalCell;
use crate::grid::{BitGrid, Lines};
use crate::movement::Forced;

pub(super) struct SideScans {
    /// The bits of the rows and of the columns. Each entry covers 32 cells, first for scans toward
    /// lower coordinates and then for scans toward higher ones.
    axes: [Vec<[u32; 2]>; 2],
    /// The number of entries in a row and in a column.
    strides: [usize; 2],
}

impl SideScans {
    /// Each scan uses the rule `forced`, and begins `skip` steps beyond its cell.
    pub fn new(solid: &BitGrid, forced: Forced, skip: i32) -> Result<Self> {
        let size = solid.size();
        let strides = [size.width, size.height].map(|length| (length as usize).div_ceil(32));
        let build = |lines: &Lines, count: i32, stride: usize| -> Result<_> {
            let mut entries = memory::zeroed(count as usize * stride)?;
            for (line, entries) in (0..).zip(entries.chunks_mut(stride)) {
                fill::<false>(lines, line, entries, forced, skip);
                fill::<true>(lines, line, entries, forced, skip);
            }
            Ok(entries)
        };
        let rows = build(solid.rows(), size.height, strides[0])?;
        Ok(Self { axes: [rows, build(solid.columns(), size.width, strides[1])?], strides })
    }

    #[inline(always)]
    pub fn finds(&self, cell: LocalCell, step: LocalCell) -> bool {
        let (axis, line, at) = if step.y == 0 { (0, cell.y, cell.x) } else { (1, cell.x, cell.y) };
        let entry = self.axes[axis][line as usize * self.strides[axis] + at as usize / 32];
        entry[usize::from(step.x + step.y > 0)] >> (at as u32 % 32) & 1 != 0
    }
}

/// Fills in one direction of a line, working against the direction of the scans.
fn fill<const UP: bool>(
    lines: &Lines,
    line: i32,
    entries: &mut [[u32; 2]],
    rule: Forced,
    skip: i32,
) {
    let (three_lines, mut carry) = (lines.three_lines(line), 0);
    let orient = |bits: u32| if UP { bits.reverse_bits() } else { bits };
    for passed in 0..entries.len() {
        let index = if UP { entries.len() - 1 - passed } else { passed };
        let first = 32 * index as i32 + if UP { skip } else { -skip };
        let [left, middle, right] = three_lines.upward_from(first - 1);
        let turns = |side: u64| {
            let (behind, ahead) = if UP { (side, side >> 2) } else { (side >> 2, side) };
            match rule {
                Forced::Ahead => side >> 1 & !ahead,
                Forced::Behind => !(side >> 1) & behind,
            }
        };
        let free = orient(!(middle >> 1) as u32);
        let seeds = (orient((turns(left) | turns(right)) as u32) | carry) & free;
        // The carries of this addition spread each jump point back over the free cells before it.
        let found = (free.wrapping_add(seeds) ^ free | seeds) & free;
        (entries[index][usize::from(UP)], carry) = (orient(found), found >> 31);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::{Direction, Size};
    use crate::movement::scan_from;

    #[test]
    fn the_table_agrees_with_scanning() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..60 {
            let size = Size { width: rng.i32(1..140), height: rng.i32(1..140) };
            let (mut solid, rarity) = (BitGrid::new(size).unwrap(), 2 << rng.u32(..9));
            size.window().cells().for_each(|cell| solid.set(cell, rng.u32(..rarity) == 0));
            for (forced, skip) in [(Forced::Ahead, 0), (Forced::Ahead, 1), (Forced::Behind, 1)] {
                let table = SideScans::new(&solid, forced, skip).unwrap();
                for step in (0..4).map(|index| Direction::from_index(index).offset()) {
                    for cell in size.window().cells() {
                        let stop = scan_from(&solid, cell + step * skip, step, forced);
                        assert_eq!(table.finds(cell, step), !stop.is_wall);
                    }
                }
            }
        }
    }
}
