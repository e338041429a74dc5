//! The length of a diagonal step. The random maps of the other tests check paths and fields with it.

use fast_grid::compat::{AStarGrid, Heuristic};
use fast_grid::{Agent, Cell, Map, Region};

fn open_map(diagonal_cost: f64) -> Map {
    let mut map = Map::new(Region::new(0, 0, 120, 90)).unwrap();
    map.set_diagonal_cost(diagonal_cost).unwrap();
    map
}

#[test]
fn a_cost_outside_the_range_changes_nothing() {
    let mut map = open_map(1.5);
    for cost in [0.99, 2.01, f64::NAN, f64::INFINITY] {
        let message = map.set_diagonal_cost(cost).unwrap_err().to_string();
        assert!(message.contains("diagonal cost") && message.contains("from 1 to 2"), "{message}");
        assert_eq!(map.diagonal_cost(), 1.5);
    }
}

#[test]
fn baked_data_and_paths_are_stale_after_a_change() {
    let (mut map, agent) = (open_map(2.0), Agent::default());
    map.fill_solid(Region::new(60, 0, 1, 80), true);
    map.bake().unwrap();
    let (from, to) = (Cell::new(0, 0), Cell::new(119, 0));
    let before = map.find_path(from, to, &agent);
    assert_eq!(before.cost(), 119.0 + 2.0 * 80.0);
    map.set_diagonal_cost(1.0).unwrap();
    assert!(!map.is_baked() && before.is_stale(&map));
    assert_eq!(map.find_path(from, to, &agent).cost(), 2.0 * 80.0);
    map.set_diagonal_cost(2.0).unwrap();
    assert!(map.is_baked() && !before.is_stale(&map));
}

#[test]
fn king_moves_cross_open_ground_without_swinging_aside() {
    for (weight, cell_by_cell) in [(1.0, false), (1.0, true), (2.5, false), (2.5, true)] {
        let (mut map, mut agent) = (open_map(1.0), Agent::default());
        map.fill_weight(map.region(), weight).unwrap();
        agent.cell_by_cell = cell_by_cell;
        for (to, turns) in [(Cell::new(110, 45), 2), (Cell::new(110, 60), 3), (Cell::new(9, 45), 2)]
        {
            let path = map.find_path(Cell::new(3, 45), to, &agent);
            assert_eq!(path.turning_cells().len(), turns, "{weight}, {cell_by_cell}: {path:?}");
        }
    }
}

#[test]
fn the_map_of_a_grid_measures_steps_as_the_grid_does() {
    let mut grid = AStarGrid::default();
    for (heuristic, cost) in
        [(Heuristic::Chebyshev, 1.0), (Heuristic::Manhattan, 2.0), (Heuristic::Octile, 2f64.sqrt())]
    {
        grid.set_compute_heuristic(heuristic);
        grid.set_region(Region::new(0, 0, grid.region().width + 4, 4)).unwrap();
        grid.update().unwrap();
        assert_eq!(grid.map().diagonal_cost(), cost);
    }
}
