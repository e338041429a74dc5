//! Where a straight scan from each cell ends, so that jump point search need not scan.

use crate::derived::progress::Progress;
use crate::geometry::{Direction, Spot};
use crate::movement::Ground;
use crate::search::{LONGEST_BRANCH, Stop, scan_within};
use crate::{Result, memory};

pub(crate) struct Branches {
    width: usize,
    /// For each cell and straight direction: twice the distance, plus 1 if it ends on a wall.
    stops: Vec<[u16; 4]>,
}

impl Branches {
    pub(super) const BYTES_PER_CELL: usize = size_of::<[u16; 4]>();

    pub(super) fn build(ground: Ground, progress: &Progress) -> Result<Self> {
        let (blocked, size) = (ground.grid.blocked(), ground.grid.size());
        let mut table = Self { width: size.width as usize, stops: memory::zeroed(size.cells())? };
        for direction in (0..4).map(Direction::from_index) {
            let step = direction.offset();
            let far_edge = Spot::new(
                (size.width - 1) * i32::from(step.x < 0),
                (size.height - 1) * i32::from(step.y < 0),
            );
            let across = Spot::new(step.y.abs(), step.x.abs());
            for mut from in
                (0..).map(|line| far_edge + across * line).take_while(|&spot| size.contains(spot))
            {
                progress.check()?;
                while size.contains(from) {
                    // Every cell up to a stop has that same stop.
                    let stop = scan_within(
                        blocked,
                        from + step,
                        step,
                        ground.mode.forced(),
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
    fn index(&self, spot: Spot) -> usize {
        spot.y as usize * self.width + spot.x as usize
    }

    /// The end of a scan that begins one `step` beyond `from`.
    #[inline(always)]
    pub fn stop(&self, from: Spot, step: Spot) -> Stop {
        let stop = self.stops[self.index(from)][Direction::of(step).index() % 4];
        Stop { distance: i32::from(stop / 2), is_wall: stop & 1 != 0 }
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.stops[..])
    }
}
