//! The world that release 0.1 wrote to the `.bin` files in this folder. It uses every section of
//! versions 1 and 2.

use fast_grid::{
    Cell, CellShape, DiagonalMode, Link, Links, Map, Place, Region, TileLayout, TileOffsetAxis,
    TileShape, World,
};

pub const REGION: Region = Region { x: -5, y: 3, width: 70, height: 36 };

pub fn cells() -> impl Iterator<Item = (i32, Cell)> {
    let Region { x, y, width, height } = REGION;
    (0..width * height).map(move |index| (index, Cell::new(x + index % width, y + index / width)))
}

fn plain_map() -> fast_grid::Result<Map> {
    let mut map = Map::new(REGION)?;
    let mut layout = map.layout();
    (layout.shape, layout.cell_size) = (CellShape::IsometricDown, [16.0, 8.5]);
    layout.offset = [-3.0, 0.25];
    map.set_layout(layout)?;
    map.set_diagonal_mode(DiagonalMode::AtLeastOneWalkable);
    for (index, cell) in cells() {
        map.set_solid(cell, index % 11 == 0)?;
        map.set_weight(cell, [1.0, 0.1, 0.0, 2.5, f32::INFINITY][index as usize / 9 % 5])?;
    }
    Ok(map)
}

/// A floor of version 1, a floor of version 2, and links between them.
pub fn world() -> fast_grid::Result<World> {
    let mut map = plain_map()?;
    let mut layout = map.layout();
    layout.tiling.shape = TileShape::Hexagon;
    layout.tiling.layout = TileLayout::StackedOffset;
    layout.tiling.offset_axis = TileOffsetAxis::Vertical;
    map.set_layout(layout)?;
    map.set_wraps([true, true])?;
    map.set_layer_name(32, "Türen")?;
    for (index, cell) in cells() {
        map.set_terrain(cell, (index / 7) as u8)?;
        map.set_layer(cell, 1 + (index % 32) as u8, index % 5 == 0)?;
        map.set_stop(cell, index % 97 == 0)?;
        map.set_crossing(cell, index % 89 == 0)?;
        if index % 13 == 0 && cell.y > REGION.y {
            map.set_edge_blocked(cell, Cell::new(cell.x, cell.y - 1), true, index % 2 == 0)?;
        }
    }
    let mut link = Link::new(Cell::new(0, 4), Cell::new(60, 30), 0.1);
    let removed = map.add_link(link)?;
    map.add_link(link)?;
    (link.is_one_way, link.is_enabled) = (true, false);
    map.add_link(link)?;
    map.links_mut().remove(removed)?;
    let mut world = World::new([plain_map()?, map], Links::default())?;
    world.add_link(Link::new(Place::new(1, 4, 0), Place::new(2, 5, 1), 3.5))?;
    Ok(world)
}
