//! Stores where a straight scan from each cell ends, as JPS+ does, so that jump point search does
//! not have to scan.

use crate::Result;
use crate::base::memory;
use crate::geometry::{Direction, LocalCell};
use crate::movement::{GridGraph, LONGEST_BRANCH, Stop, scan_within};
use crate::runtime::Progress;

pub(crate) struct JumpTable {
    width: usize,
    /// For each cell and straight direction: twice the distance, plus 1 if it ends on a wall.
    stops: Vec<[u16; 4]>,
}

impl JumpTable {
    pub(super) const BYTES_PER_CELL: usize = size_of::<[u16; 4]>();

    pub(super) fn build(graph: GridGraph, progress: &Progress) -> Result<Self> {
        let (blocked, size) = (graph.grid.blocked(), graph.grid.size());
        let mut table = Self { width: size.width as usize, stops: memory::zeroed(size.area())? };
        for direction in (0..4).map(Direction::from_index) {
            let step = direction.offset();
            let far_edge = LocalCell::new(
                (size.width - 1) * i32::from(step.x < 0),
                (size.height - 1) * i32::from(step.y < 0),
            );
            let across = LocalCell::new(step.y.abs(), step.x.abs());
            for mut from in
                (0..).map(|line| far_edge + across * line).take_while(|&cell| size.contains(cell))
            {
                progress.check()?;
                while size.contains(from) {
                    // Every cell up to a stop has that same stop.
                    let stop = scan_within(
                        blocked,
                        from + step,
                        step,
                        graph.mode.forced(),
                        LONGEST_BRANCH,
                    );
                    for distance in (0..=stop.distance).rev() {
                        let index = table.index(from);
                        table.stops[index][direction.index()] =
                            2 * distance as u16 + u16::from(stop.is_wall);
                        from = from + step;
                    }
                }
            }
        }
        Ok(table)
    }

    #[inline(always)]
    fn index(&self, cell: LocalCell) -> usize {
        cell.y as usize * self.width + cell.x as usize
    }

    /// The end of a scan that begins one `step` beyond `from`.
    #[inline(always)]
    pub fn stop(&self, from: LocalCell, step: LocalCell) -> Stop {
        let stop = self.stops[self.index(from)][Direction::of(step).index() % 4];
        Stop { distance: i32::from(stop / 2), is_wall: stop & 1 != 0 }
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.stops[..])
    }
}
