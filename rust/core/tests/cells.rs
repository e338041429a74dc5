//! The map's packed, shared storage against plain arrays.

use fast_grid::{Cell, Map, Region};

fn cells_of(region: Region) -> impl Iterator<Item = Cell> {
    let rows = region.y..region.y + region.height;
    rows.flat_map(move |y| (region.x..region.x + region.width).map(move |x| Cell::new(x, y)))
}

#[test]
fn edits_read_back_and_leave_snapshots_alone() {
    for seed in 0..40 {
        let mut dice = fastrand::Rng::with_seed(seed);
        let region =
            Region::new(dice.i32(-9..9), dice.i32(-9..9), dice.i32(1..140), dice.i32(1..140));
        let mut map = Map::new(region).unwrap();
        let mut model: Vec<_> = cells_of(region).map(|cell| (cell, false, 1.0)).collect();
        let mut snapshots = Vec::new();
        for _ in 0..30 {
            let (cell, solid) = (model[dice.usize(..model.len())].0, dice.bool());
            let weight = dice.choice([0.0, 0.5, 1.0, 7.0, f32::INFINITY]).unwrap();
            let mut patch = Region::new(cell.x, cell.y, 1, 1);
            if dice.bool() {
                patch = Region::new(cell.x - 20, cell.y - 20, dice.i32(0..110), dice.i32(0..110));
                map.fill_solid(patch, solid);
                map.fill_weight(patch, weight).unwrap();
            } else {
                map.set_solid(cell, solid).unwrap();
                map.set_weight(cell, weight).unwrap();
            }
            for entry in model.iter_mut().filter(|entry| patch.contains(entry.0)) {
                *entry = (entry.0, solid, weight);
            }
            if dice.bool() {
                snapshots.push((map.clone(), model.clone()));
            }
        }
        for (map, model) in snapshots.into_iter().chain([(map, model)]) {
            for (cell, solid, weight) in model {
                assert_eq!(
                    (map.is_solid(cell), map.weight(cell)),
                    (Ok(solid), Ok(weight)),
                    "seed {seed}"
                );
            }
        }
    }
}
