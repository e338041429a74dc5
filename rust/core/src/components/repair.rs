//! Updates the connected components after a grid has changed, a little at a time.

use std::sync::Arc;

use super::union_find::{contacts, flatten_next, join};
use super::{Band, CHUNK, Chunk, Components, new_id};
use crate::Result;
use crate::grid::BitGrid;

pub(super) struct Repair {
    joins_corners: bool,
    old: Option<Arc<Components>>,
    new: Components,
    /// The finished chunks of the current band.
    row: Vec<Arc<Chunk>>,
    /// How many chunks have been joined to those above them and to their left.
    joined: usize,
    /// How many labels point directly at their root.
    flattened: usize,
}

impl Repair {
    /// `old` holds the components of any earlier state with the same rule for corners.
    pub fn new(blocked: &BitGrid, joins_corners: bool, old: Option<Arc<Components>>) -> Self {
        let size = blocked.size();
        Self {
            joins_corners,
            old: old.filter(|old| old.size == size),
            new: Components { id: new_id(), size, ..Components::default() },
            row: Vec::new(),
            joined: 0,
            flattened: 0,
        }
    }

    /// Does at most a few microseconds of work, and returns the amount in steps of a search.
    /// Returns `None` if nothing is left to do.
    pub fn step(&mut self, blocked: &BitGrid) -> Result<Option<usize>> {
        let (across, down) = self.new.size.in_squares(CHUNK);
        Ok(if self.joined < self.new.bands.len() * across {
            Some(self.join_next(across)?)
        } else if self.new.bands.len() < down {
            Some(self.label_next(blocked, across))
        } else {
            flatten_next(&mut self.new.roots, &mut self.flattened)
        })
    }

    pub fn finish(self) -> Components {
        self.new
    }

    fn label_next(&mut self, blocked: &BitGrid, across: usize) -> usize {
        let (row, column) = (self.new.bands.len(), self.row.len());
        let stamp = blocked.stamp(row);
        let old_band = self.old.as_ref().map(|old| &old.bands[row]);
        if let Some(band) = old_band.filter(|band| band.stamp == stamp) {
            self.new.bands.push(band.clone());
            return 1;
        }
        let mut open = [0; CHUNK];
        for (word, y) in open.iter_mut().zip((row * CHUNK) as i32..self.new.size.height) {
            *word = !blocked.rows().word(y, column);
        }
        // Fully open and fully solid chunks repeat, so the chunk to the left may be reusable too.
        let alike = [old_band.map(|band| &band.chunks[column]), self.row.last()];
        let (chunk, work) = match alike.into_iter().flatten().find(|chunk| chunk.open == open) {
            Some(chunk) => (chunk.clone(), 2),
            None => {
                let chunk = Chunk::new(open, self.joins_corners);
                let work = 4 + chunk.run_count() / 4;
                (Arc::new(chunk), work)
            }
        };
        self.row.push(chunk);
        if self.row.len() == across {
            self.new.bands.push(Band { stamp, chunks: self.row.drain(..).collect() });
        }
        work
    }

    fn join_next(&mut self, across: usize) -> Result<usize> {
        const LAST: usize = CHUNK - 1;
        let (row, column) = (self.joined / across, self.joined % across);
        self.joined += 1;
        let Components { bands, firsts, roots, .. } = &mut self.new;
        let (chunk, first) = (&bands[row].chunks[column], roots.len() as u32);
        roots.try_reserve(chunk.label_count as usize)?;
        roots.extend(first..first + chunk.label_count);
        firsts.push(first);

        let mut touches = 0;
        let at = |column: usize, row: usize| {
            (&*bands[row].chunks[column], firsts[row * across + column])
        };
        let mut touch = |(x, y), (other, other_first): (&Chunk, u32), (other_x, other_y)| {
            join(roots, first + chunk.label(x, y), other_first + other.label(other_x, other_y));
            touches += 1;
        };
        if column > 0 {
            let left = at(column - 1, row);
            contacts(chunk.sides[0], left.0.sides[1], self.joins_corners, |y, left_y| {
                touch((0, y), left, (LAST, left_y));
            });
        }
        if row > 0 {
            let above = at(column, row - 1);
            contacts(chunk.open[0], above.0.open[LAST], self.joins_corners, |x, above_x| {
                touch((x, 0), above, (above_x, LAST));
            });
            for (x, beside) in [(0, column.wrapping_sub(1)), (LAST, column + 1)] {
                if self.joins_corners && beside < across {
                    let other = at(beside, row - 1);
                    if chunk.open[0] >> x & other.0.open[LAST] >> (LAST - x) & 1 != 0 {
                        touch((x, 0), other, (LAST - x, LAST));
                    }
                }
            }
        }
        Ok(1 + touches / 4)
    }
}
