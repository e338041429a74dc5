//! The shape of a range as runs of cells, which can be added to a set many cells at a time.

use std::ops::Range;

use super::cell_set::CellSet;
use super::distance::{Metric, Span};
use crate::geometry::{Lattice, LocalCell, LocalPlace};

/// A longer range is likely to be cut by the edges of the map, so its whole shape is not worth finding.
const MAX_RANGE: f64 = 128.0;

pub(super) struct Stencil {
    /// For a centre on an even line and on an odd line, the offsets of each run: a row and its columns.
    runs: [Vec<(i32, Range<i32>)>; 2],
}

impl Stencil {
    /// Returns `None` if the range is very long, or could meet itself around a map that wraps.
    pub fn new(metric: &Metric, span: Span) -> Option<Self> {
        let (lattice, mut runs) = (&metric.lattice, [Vec::new(), Vec::new()]);
        (span.most <= MAX_RANGE && metric.is_short(span.most)).then_some(())?;
        let window = LocalCell::default().window().grown(span.most as i32 * lattice.reach);
        let parities = 1 + lattice.parity(LocalCell::new(1, 1));
        for (runs, line) in runs.iter_mut().zip(0..).take(parities) {
            let centre = LocalCell::new(line, line);
            let length = |to| metric.length(lattice.point(centre + to) - lattice.point(centre));
            for LocalCell { x, y } in window.cells().filter(|&to| span.contains(length(to))) {
                match runs.last_mut() {
                    Some((row, Range { end, .. })) if (*row, *end) == (y, x) => *end += 1,
                    _ => runs.push((y, x..x + 1)),
                }
            }
        }
        Some(Self { runs })
    }

    /// Adds the cells of the map that are in range of `centre`.
    #[inline]
    pub fn add_to(&self, cells: &mut CellSet, lattice: &Lattice, centre: LocalPlace) {
        let (LocalCell { x, y }, width) = (centre.cell, lattice.size.width);
        let laps: &[i32] = if lattice.wraps[0] { &[-1, 0, 1] } else { &[0] };
        for (row, columns) in &self.runs[lattice.parity(centre.cell)] {
            let Some(y) = lattice.wrapped(1, y + row) else { continue };
            for x in laps.iter().map(|lap| x + lap * width) {
                let (start, end) = ((x + columns.start).max(0), (x + columns.end).min(width));
                cells.insert_run(centre.at(LocalCell::new(start, y)), end - start);
            }
        }
    }
}
