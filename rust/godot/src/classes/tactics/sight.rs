//! What can be seen from a cell, and fog of war.

use fast_grid::Map;
use godot::prelude::*;

use super::byte_for_each_cell;
use crate::classes::field::keyed;
use crate::classes::map::{FastGridMap, MapState};
use crate::ffi::Api;
use crate::support::convert::{self, cell};
use crate::support::engine::{Image, Nullable};
use crate::support::error::{Error, Result};

pub(super) fn register() {
    let (api, no_limit) = (Api::<FastGridMap>::new().timed(1), vslice![f64::INFINITY]);
    api.getter_with(
        "can_see(from, to, radius)",
        |this: &MapState, from, to, radius| {
            this.cells.snapshot().can_see(cell(from), cell(to), radius)
        },
        no_limit,
    );
    api.getter_with(
        "get_visible_cells(from, radius)",
        |this: &MapState, from, radius| {
            let cells = this.cells.snapshot().visible_cells(cell(from), radius);
            cells.map(|cells| convert::ids(cells.into_iter()))
        },
        no_limit,
    );
    let defaults = vslice![f64::INFINITY, Variant::nil()];
    api.getter_with("get_fog_of_war(viewers, radius, previous)", fog_bytes, defaults);
    api.getter_with("get_fog_of_war_image(viewers, radius, previous)", fog_image, defaults);
}

fn fog_bytes(
    this: &MapState,
    viewers: Variant,
    radius: f64,
    previous: Variant,
) -> Result<PackedByteArray> {
    let bytes = match previous.is_nil() {
        true => PackedByteArray::new(),
        // The strict conversion of gdext accepts any value as a packed array.
        false => previous
            .try_to_relaxed()
            .map_err(|_| Error::bad_value("previous", &previous, "a PackedByteArray or null"))?,
    };
    fog(&this.cells.snapshot(), &viewers, radius, bytes)
}

fn fog_image(
    this: &MapState,
    viewers: Variant,
    radius: f64,
    previous: Nullable<Image>,
) -> Result<Nullable<Image>> {
    let (map, mut bytes) = (this.cells.snapshot(), PackedByteArray::new());
    let size = convert::rect(map.region()).size;
    if previous.0.is_some() {
        let mut image = previous.require("previous", "an Image or null")?;
        if (image.get_size(), image.get_format()) != (size, Image::L8) {
            return Err(Error::Other(format!(
                "previous is not an image of size {size} in the format FORMAT_L8; pass an earlier \
                 result of this method, or null"
            )));
        }
        // Any mipmaps follow the pixels.
        bytes = image.get_data();
        bytes.resize(size.x as usize * size.y as usize);
    }
    Image::create(size.x, size.y, Image::L8, &fog(&map, &viewers, radius, bytes)?)
}

/// `viewers` is an array of cells, or a dictionary from each cell to its own radius.
fn fog(
    map: &Map,
    viewers: &Variant,
    radius: f64,
    previous: PackedByteArray,
) -> Result<PackedByteArray> {
    let expected = "an Array of cells, or a Dictionary from cells to radii";
    let (cells, radii) = keyed("viewers", viewers, expected)?;
    let radii =
        radii.map(|radii| convert::elements("viewers.values()", "float", &radii, convert::number));
    let radii = radii.transpose()?.into_iter().flatten().chain(std::iter::repeat(radius));
    let cells = convert::places::<Vector2i>("viewers", &cells)?.into_iter().map(|place| place.cell);
    let mut fog = if previous.is_empty() { byte_for_each_cell(map)? } else { previous };
    map.update_fog(&cells.zip(radii).collect::<Vec<_>>(), fog.as_mut_slice())?;
    Ok(fog)
}
