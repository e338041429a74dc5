//! `FastGridWorld.from_grid_map`: a world with one floor for each level of a `GridMap`.

mod geometry;
mod options;
mod profile;
mod surfaces;

use std::collections::BTreeMap;

use fast_grid::{DiagonalMode, Layout, Link, Links, Map, Place, Region, World};
use geometry::ItemGeometry;
use godot::builtin::RealConv;
use godot::prelude::*;
use options::GridOptions;
use profile::Profile;
use surfaces::Surface;

use super::placement::{check_floor_height, check_transform};
use super::{FastGridWorld, Placement};
use crate::classes::map::FastGridMap;
use crate::ffi::{Api, GetState, Static};
use crate::support::engine::{GridMap, MeshLibrary, Nullable, PlacedItem};
use crate::support::error::{Error, Result};
use crate::support::real::VectorConv;

/// Heights that differ by less than this many levels are equal.
const TOLERANCE: f32 = 1e-3;

pub(super) fn register() {
    Api::<Static<FastGridWorld>>::new().method_with(
        "from_grid_map(grid_map, options)",
        |(): &(), grid: Nullable<GridMap>, options| {
            from_grid_map(grid.require("grid_map", "a GridMap")?, &options).map(Some)
        },
        &[Variant::nil()],
    );
}

/// Returns the value that occurs most often, and the highest one of several.
fn commonest<T: Ord>(values: impl Iterator<Item = T>) -> Option<T> {
    let mut counts = BTreeMap::<T, usize>::new();
    values.for_each(|value| *counts.entry(value).or_default() += 1);
    counts.into_iter().max_by_key(|&(_, count)| count).map(|(value, _)| value)
}

fn from_grid_map(mut grid: GridMap, options: &Variant) -> Result<Gd<FastGridWorld>> {
    let transform = if grid.0.is_inside_tree() {
        grid.0.get_global_transform()
    } else {
        grid.0.get_transform()
    };
    let transform = check_transform("the transform of the GridMap", transform)?;
    let (size, mut library) = (grid.cell_size(), grid.mesh_library().get());
    let floor_height = check_floor_height("the height of a cell", size.y.as_f64())?;
    let options = GridOptions::of(options, &mut library)?;
    let mut items = grid.placed_items();
    items.retain(|placed| !options.ignored_items.contains(&placed.item));
    items.sort_unstable_by_key(|placed| (surfaces::column_of(placed.cell), placed.cell.y));
    let (region, lowest_level, floor_count) = measure(&items)?;
    let (profiles, stand) = profiles(&mut grid, &mut library, &items, &options);
    let surfaces = surfaces::find(&items, |own| profiles[&(own.item, own.orientation)], &options);

    let ([width, height, depth], mut layout) = (size.as_f32(), Layout::default());
    layout.cell_size = [width, depth];
    layout.offset = [(stand[0] - 0.5) * width, (stand[1] - 0.5) * depth];
    let mut blank = Map::new(region)?;
    blank.set_layout(layout)?;
    blank.set_diagonal_mode(DiagonalMode::OnlyIfNoObstacles);
    blank.fill_solid(region, true);
    let mut world = World::new(vec![blank; floor_count], Links::default())?;
    // The floors lie at the usual height of a surface, so that most cells store no height.
    let usual =
        commonest(surfaces.iter().map(|own| own.middle.to_bits())).map_or(0.0, f32::from_bits);
    let place = |own: &Surface| Place::new(own.cell.x, own.cell.z, own.cell.y - lowest_level);
    for surface in &surfaces {
        let Place { cell, floor } = place(surface);
        let map = world.floor_mut(floor)?;
        map.set_solid(cell, false)?;
        if surface.weight != 1.0 {
            map.set_weight(cell, surface.weight)?;
        }
        if (surface.middle - usual).abs() > TOLERANCE {
            map.set_height(cell, (surface.middle - usual) * height)?;
        }
    }
    join(&mut world, &surfaces, place, &options)?;

    let object = FastGridWorld::new_gd();
    let maps = world.floors().iter().map(|map| Some(FastGridMap::from_core(map.clone())));
    object.state().edit_floors(|floors| floors.extend(maps))?;
    let transform = transform.translated_local(Vector3::from_f32([0.0, usual * height, 0.0]));
    object.state().shared.edit(|shared| {
        shared.links = world.links().clone();
        shared.placement = Placement { transform, floor_height, lowest_level };
    });
    Ok(object)
}

/// Returns the region of every floor, the level of floor 0, and the number of floors.
fn measure(items: &[PlacedItem]) -> Result<(Region, i32, usize)> {
    let bounds = (items.iter().map(|placed| [placed.cell; 2]))
        .reduce(|[low, high], [cell, _]| [low.coord_min(cell), high.coord_max(cell)]);
    let [low, high] = bounds.ok_or_else(|| {
        Error::Other("the GridMap has no items that are not ignored; place some first".into())
    })?;
    let size = high - low + Vector3i::ONE;
    // Where it can, a floor has the number of its level.
    let lowest_level = if high.y < World::MAX_FLOORS as i32 { low.y.min(0) } else { low.y };
    let floor_count = (high.y - lowest_level + 1) as usize;
    if floor_count > World::MAX_FLOORS
        || size.x as u64 * size.z as u64 * size.y as u64 > Region::MAX_CELLS
    {
        return Err(Error::Other(format!(
            "the items span {} by {} cells on {} levels, but the limits are {} levels and {} cells \
             in all; remove the items that lie far from the others",
            size.x,
            size.z,
            size.y,
            World::MAX_FLOORS,
            Region::MAX_CELLS
        )));
    }
    Ok((Region::new(low.x, low.z, size.x, size.z), lowest_level, floor_count))
}

/// Measures each item in each orientation that is used. Also returns the point of a cell at which
/// a unit stands, as a share of the cell's width and depth.
fn profiles(
    grid: &mut GridMap,
    library: &mut Option<MeshLibrary>,
    items: &[PlacedItem],
    options: &GridOptions,
) -> (BTreeMap<(u16, u8), Profile>, [f32; 2]) {
    let mut shapes = BTreeMap::new();
    for &placed in items {
        let geometry = || ItemGeometry::of(grid, library, placed);
        shapes.entry((placed.item, placed.orientation)).or_insert_with(geometry);
    }
    // A GridMap that does not centre its items suits meshes that begin at their origin, but it is
    // also used with meshes that lie around their origin.
    let origin = (grid.map_to_local(Vector3i::ZERO) / grid.cell_size()).as_f32();
    let usual = commonest(items.iter().map(|placed| (placed.item, placed.orientation)));
    let stand = [0, 2].map(|axis| {
        let [low, high] = usual.map_or([0.0; 2], |key| shapes[&key].extent(axis));
        if low.midpoint(high) > 0.25 { 0.5 } else { origin[axis] }
    });
    let profiles = shapes.iter().map(|(&key, geometry)| {
        let own = Profile::of(geometry, stand, options);
        (key, if options.ramp_items.contains(&key.0) { own.climbable(geometry) } else { own })
    });
    (profiles.collect(), stand)
}

/// Blocks the steps within a floor that a unit cannot take, and links those between floors that
/// it can.
fn join(
    world: &mut World,
    surfaces: &[Surface],
    place: impl Fn(&Surface) -> Place,
    options: &GridOptions,
) -> fast_grid::Result<()> {
    let sides = surfaces.iter().flat_map(|own| [(own, 0), (own, 2)]);
    let steps = sides.flat_map(|(own, side)| {
        own.beside(side, surfaces).map(move |other| (own, other, own.steps(side, other, options)))
    });
    let ladders = surfaces.windows(2).filter(|pair| pair[0].leads_up_to(&pair[1]));
    for (own, other, allowed) in steps.chain(ladders.map(|pair| (&pair[0], &pair[1], [true; 2]))) {
        let is_one_link = allowed == [true; 2] && own.weight == other.weight;
        for (index, [from, to]) in [[own, other], [other, own]].into_iter().enumerate() {
            let (start, end) = (place(from), place(to));
            if start.floor == end.floor && !allowed[index] {
                world.floor_mut(start.floor)?.set_edge_blocked(start.cell, end.cell, true, true)?;
            } else if start.floor != end.floor && allowed[index] && (index == 0 || !is_one_link) {
                let mut link = Link::new(start, end, to.weight.into());
                link.is_one_way = !is_one_link;
                world.add_link(link)?;
            }
        }
    }
    Ok(())
}
