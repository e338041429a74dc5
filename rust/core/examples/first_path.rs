//! A path on a map from text, with no engine.

use fast_grid::{Agent, Cell, Legend, Map};

fn main() -> fast_grid::Result<()> {
    let map = Map::from_text("..#.\n.3#.\n....", &Legend::new())?;
    let path = map.find_path(Cell::new(0, 0), Cell::new(3, 0), &Agent::default());
    println!("{:?} at a cost of {:.2}, by {:?}", path.status(), path.cost(), path.turning_cells());
    Ok(())
}
