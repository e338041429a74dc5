//! Finds what has changed between two states of a map.
//!
//! Edits keep no journal, so they cost nothing extra on a map that is never compared. Parts that
//! the two states share are recognised by their addresses and stamps, and are skipped.

use std::ops::Range;

use crate::DiagonalMode;
use crate::agent::CostProfile;
use crate::geometry::{DiagonalCost, Lattice, LocalCell, Region, Tiling, Window};
use crate::grid::{Grid, Overlay, TILE};
use crate::plain_grid::PlainGrid;

/// With more changed tile rows than this, rebuilding everything is just as fast.
const MAX_ROWS: usize = 1 << 13;

/// The parts of a map's state that an agent's costs depend on.
#[derive(Clone, Copy)]
pub(crate) struct MapRef<'a> {
    pub plain: &'a PlainGrid,
    pub overlay: &'a Overlay,
    pub tiling: Tiling,
    pub wraps: [bool; 2],
}

impl MapRef<'_> {
    pub fn lattice(self) -> Lattice {
        let mut lattice = Lattice::new(self.tiling, self.plain.region, self.wraps);
        lattice.diagonal = self.plain.diagonal;
        lattice
    }
}

/// A snapshot of everything that cell costs are computed from.
pub(super) struct CostInputs {
    shape: (Region, Tiling, [bool; 2], DiagonalCost),
    pub mode: DiagonalMode,
    pub grid: Grid,
    pub overlay: Overlay,
}

impl CostInputs {
    pub fn of(map: MapRef) -> Self {
        let shape = (map.plain.region, map.tiling, map.wraps, map.plain.diagonal);
        Self {
            shape,
            mode: map.plain.mode,
            grid: map.plain.grid.clone(),
            overlay: map.overlay.clone(),
        }
    }

    pub fn region(&self) -> Region {
        self.shape.0
    }

    /// A quick test for changes. If it returns true, nothing has changed.
    #[inline]
    pub fn is_copy_of(&self, map: MapRef) -> bool {
        self.shape == (map.plain.region, map.tiling, map.wraps, map.plain.diagonal)
            && self.mode == map.plain.mode
            && self.grid.solid().is_copy_of(map.plain.grid.solid())
            && self.grid.weights().is_copy_of(map.plain.grid.weights())
            && self.overlay.terrain.is_copy_of(&map.overlay.terrain)
            && self.overlay.layers.is_copy_of(&map.overlay.layers)
            && self.overlay.marks.is_copy_of(&map.overlay.marks)
            && self.overlay.heights.is_copy_of(&map.overlay.heights)
            && self.overlay.edge_kinds.is_copy_of(&map.overlay.edge_kinds)
    }

    /// Returns windows that cover each cell that differs in `other`, ignoring what cannot affect
    /// the agent. Returns `None` if too much has changed.
    pub fn changes(&self, other: &Self, profile: &CostProfile) -> Option<Vec<Window>> {
        (self.shape == other.shape && self.mode == other.mode).then_some(())?;
        let (mut windows, mut rows) = (Vec::<Window>::new(), 0..MAX_ROWS);
        let mut note = |LocalCell { x, y }: LocalCell, bits: u32| {
            if bits == 0 {
                return Some(());
            }
            let columns =
                x + bits.trailing_zeros() as i32..x + TILE as i32 - bits.leading_zeros() as i32;
            match windows.last_mut() {
                Some(last)
                    if last.rows.end == y && (x..x + TILE as i32).contains(&last.columns.start) =>
                {
                    last.include(&Window { columns, rows: y..y + 1 });
                }
                _ => windows.push(Window { columns, rows: y..y + 1 }),
            }
            rows.next().map(drop)
        };
        let (old, new, layers) = (&self.overlay, &other.overlay, profile.relevant_layers());
        self.grid.solid().differences(other.grid.solid(), &mut note)?;
        self.grid.weights().differences(other.grid.weights(), |a, b| a != b, &mut note)?;
        old.terrain.differences(&new.terrain, |a, b| a != b, &mut note)?;
        old.layers.differences(&new.layers, |a, b| (a ^ b) & layers != 0, &mut note)?;
        old.marks.differences(&new.marks, |a, b| a != b, &mut note)?;
        if profile.has_height_limits() {
            old.heights.differences(&new.heights, |a, b| a != b, &mut note)?;
        }
        if profile.passable_edges() != 0 {
            old.edge_kinds.differences(&new.edge_kinds, self.grid.size(), &mut note)?;
        }
        Some(windows)
    }
}

/// The cells of the map within `reach` of a window: one window, or more across seams.
pub(crate) fn around(
    lattice: &Lattice,
    window: &Window,
    reach: i32,
) -> impl Iterator<Item = Window> + use<> {
    let parts = |span: Range<i32>, length: i32, wraps: bool| {
        let (inside, none) = (span.start.max(0)..span.end.min(length), 0..0);
        match wraps {
            false => [inside, none.clone(), none],
            true if span.len() as i32 >= length => [0..length, none.clone(), none],
            true => {
                [inside, (span.start + length).min(length)..length, 0..(span.end - length).max(0)]
            }
        }
        .into_iter()
        .filter(|span| !span.is_empty())
    };
    let grown = window.grown(reach);
    let columns = parts(grown.columns, lattice.size.width, lattice.wraps[0]);
    parts(grown.rows, lattice.size.height, lattice.wraps[1]).flat_map(move |rows| {
        columns.clone().map(move |columns| Window { columns, rows: rows.clone() })
    })
}
