//! Finds the cells at which a flood by runs must stop and expand every move.
//!
//! A run skips a step when the previous cell has another route to the same neighbour that costs no
//! more. That route stays among the neighbours of the current cell. It is sure to exist only if
//! each of those cells is blocked, or has weight 1 and no rule. Any other cell is *irregular*, and
//! so is each end of a link.

use std::ops::Range;

use crate::geometry::{LocalCell, LocalPlace, Window};
use crate::graph::AgentGraph;
use crate::grid::{Grid, Plane, TILE, Value, parts_by_tile, tile_window};

/// A bit for each cell of a tile, row by row.
pub(super) type TileBits = [u32; TILE];

/// A row of a tile fits in 64 bits with this many cells on either side.
const MAX_MARGIN: i32 = 16;

/// The agent's weights on a floor.
pub(super) fn grid_of(graph: &AgentGraph, floor: usize) -> &Grid {
    &graph.plain(floor).expect("a flood by runs starts only when its grids are ready").grid
}

/// Whether adding step lengths to a cost gives the same bits in any order, as runs require.
///
/// Lengths are multiples of 2⁻²³, so a sum is rounded only where it passes a power of two. From 2
/// upward no step passes more than one, and so every order rounds in the same way.
#[inline(always)]
pub(super) fn may_start_run(cost: f64) -> bool {
    cost < f64::from(1 << 26) && (cost >= 2.0 || (cost * f64::from(1 << 23)).fract() == 0.0)
}

/// Whether more than a third of the tiles have weights, judging by an even sample of 64.
pub(super) fn has_scattered_weights(grid: &Grid) -> bool {
    let size = grid.size();
    let has_weights = |index: &i32| {
        let [x, y] = [index % 8, index / 8].map(|at| 2 * at + 1);
        let tile =
            grid.weights().tile_at(LocalCell::new(x * size.width / 16, y * size.height / 16));
        !std::ptr::eq(tile, f32::plain()) && tile != f32::plain()
    };
    (0..64).filter(has_weights).count() > 64 / 3
}

/// The irregular cells of the tile that holds `place`. Some regular cells may be included.
pub(super) fn irregular_cells(graph: &AgentGraph, place: LocalPlace) -> TileBits {
    let (lattice, profile) = (graph.lattice(place.floor), graph.rules.profile());
    let overlay = &graph.map(place.floor).state().overlay;
    let window = tile_window(place.cell, lattice.size);
    let mut tile = Marker { window: window.clone(), map: lattice.size.window(), bits: [0; _] };
    let weights = grid_of(graph, place.floor).weights();
    tile.mark_near(weights, lattice.reach, |weight| (weight != 1.0) & (weight < f32::INFINITY));

    // A rule applies to an agent when it applies to any cell that the agent covers.
    let axes = if lattice.tiling().is_square_like() { 1 } else { 2 };
    let body = axes * (i32::from(profile.size) - 1);
    let margin = lattice.reach * (1 + body + i32::from(profile.has_travel_modes()));
    let (relevant, gentle) = (profile.relevant_marks(overlay), profile.gentle_slope());
    if relevant != 0 {
        tile.mark_near(&overlay.marks, margin, |marks| marks & relevant != 0);
    }
    if profile.steep_cells(overlay) > 0 {
        tile.mark_near(&overlay.slopes, margin, |slope| slope > gentle);
    }
    if overlay.layers.present() & profile.stopping_layers != 0 {
        tile.mark_near(&overlay.layers, margin, |layers| layers & profile.stopping_layers != 0);
    }
    if profile.has_travel_modes() {
        // Only the borders between modes matter, so any one mode can count as the usual one.
        let usual = profile.travel_mode(overlay.terrain.get(window.middle_and_corners().0));
        let differs = |terrain| profile.travel_mode(terrain) != usual;
        tile.mark_near(&overlay.terrain, margin, differs);
    }
    if lattice.wraps != [false; 2] {
        let inner = tile.map.grown(-margin);
        for cell in window.cells() {
            if (lattice.wraps[0] && !inner.columns.contains(&cell.x))
                || (lattice.wraps[1] && !inner.rows.contains(&cell.y))
            {
                tile.mark(cell);
            }
        }
    }
    for by_end in [false, true].into_iter().filter(|_| graph.has_links) {
        for edge in graph.links_at(place.floor, window.clone(), by_end) {
            tile.mark(if by_end { edge.to.cell } else { edge.from.cell });
        }
    }
    tile.bits
}

/// Collects the irregular cells of one tile.
struct Marker {
    window: Window,
    map: Window,
    bits: TileBits,
}

impl Marker {
    fn mark(&mut self, cell: LocalCell) {
        self.bits[cell.y as usize % TILE] |= 1 << (cell.x as usize % TILE);
    }

    /// Marks each cell that is within `margin` of a cell whose value `is_special`.
    #[inline]
    fn mark_near<T: Value>(
        &mut self,
        plane: &Plane<T>,
        margin: i32,
        is_special: impl Fn(T) -> bool,
    ) {
        let clip = |a: Range<i32>, b: &Range<i32>| a.start.max(b.start)..a.end.min(b.end);
        let Window { columns, rows } = self.window.grown(margin);
        let near =
            Window { columns: clip(columns, &self.map.columns), rows: clip(rows, &self.map.rows) };
        for (corner, part) in parts_by_tile(&near) {
            let values = plane.tile_at(corner);
            if std::ptr::eq(values, T::plain()) && !is_special(values[0]) {
                continue;
            }
            for y in part.rows {
                let row = &values.as_chunks::<TILE>().0[y as usize % TILE];
                let row = &row[corner.x as usize % TILE..][..part.columns.len()];
                // This test is vectorised, and most rows fail it.
                if !row.iter().fold(false, |any, &value| any | is_special(value)) {
                    continue;
                } else if margin > MAX_MARGIN {
                    return self.bits.fill(u32::MAX);
                }
                let bits =
                    row.iter().rfold(0, |bits, &value| bits << 1 | u64::from(is_special(value)));
                let bits = bits << (corner.x - self.window.columns.start + MAX_MARGIN);
                let grown = (0..margin).fold(bits, |bits, _| bits << 1 | bits | bits >> 1);
                for y in clip(y - margin..y + margin + 1, &self.window.rows) {
                    self.bits[y as usize % TILE] |= (grown >> MAX_MARGIN) as u32;
                }
            }
        }
    }
}
