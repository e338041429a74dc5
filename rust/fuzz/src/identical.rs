//! Compares the drop-in's fast searches with the plain copy of the engine's search, which is the
//! one that runs when a script may override the costs.

#![no_main]

use fast_grid::compat::{AStarGrid, Overrides};
use fast_grid::{Cell, DiagonalMode, Region};

/// The map is large enough for a trip to reach the certified search, and has a middle row and
/// column.
const SIDE: i32 = 129;

const WEIGHTS: [f32; 10] = [1.0, 1.000_01, 1.5, 2.0, 3.3, 100.0, 5e3, 1e5, f32::INFINITY, 0.5];

struct NoOverrides;

impl Overrides for NoOverrides {
    fn compute_cost(&mut self, _from: Cell, _to: Cell) -> Option<f32> {
        None
    }

    fn estimate_cost(&mut self, _from: Cell, _end: Cell) -> Option<f32> {
        None
    }

    fn changed_grid(&mut self) -> Option<AStarGrid> {
        None
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&[settings, x1, y1, x2, y2], rectangles)) = bytes.split_first_chunk() else { return };
    let at = |byte: u8| i32::from(byte) % SIDE;
    let mut grid = AStarGrid::default();
    grid.set_region(Region::new(0, 0, SIDE, SIDE)).unwrap();
    grid.update().unwrap();
    grid.set_diagonal_mode(match settings % 4 {
        0 => DiagonalMode::Always,
        1 => DiagonalMode::Never,
        2 => DiagonalMode::AtLeastOneWalkable,
        _ => DiagonalMode::OnlyIfNoObstacles,
    });
    let (is_mirrored, partial) = (settings & 4 != 0, settings & 8 != 0);
    grid.jumping = settings >> 4 == 15;

    for &[x, y, sides, kind] in rectangles.as_chunks().0 {
        let (width, height) = (1 + i32::from(sides % 16), 1 + i32::from(sides / 16));
        for top in [at(y), if is_mirrored { SIDE - at(y) - height } else { at(y) }] {
            let region = Region::new(at(x), top, width, height);
            match WEIGHTS.get(usize::from(kind % 16)) {
                Some(&weight) => grid.map_mut().fill_weight(region, weight).unwrap(),
                None => grid.map_mut().fill_solid(region, true),
            }
        }
    }
    let (from, to) = (Cell::new(at(x1), at(y1)), Cell::new(at(x2), at(y2)));
    let expected = grid.find_path_with(&mut NoOverrides, from, to, partial).unwrap();
    assert_eq!(grid.find_path(from, to, partial).unwrap(), expected);
});
