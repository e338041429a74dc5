//! Maps from images, and images from maps.

use fast_grid::{Map, Shading};
use godot::prelude::*;

use super::This;
use crate::ffi::{Api, Static};
use crate::support::engine::{Foreign, Image};
use crate::support::error::{Error, Result};
use crate::support::options::Options;

pub(super) fn register(api: &Api<This>) {
    let (statics, none) = (Api::<Static<This>>::new(), &[Variant::nil()]);
    statics.method_with(
        "from_image(image, options)",
        |_: &Static<This>, image, options| {
            from_image(image, &options).map(|map| Some(This::of(map)))
        },
        none,
    );
    let to_image = |this: &This, max_weight| {
        let map = this.cells.snapshot();
        Image::new(
            map.region().width,
            map.region().height,
            Image::L8,
            &map.to_picture(max_weight)?.into(),
        )
    };
    api.getter_with("to_image(max_weight)", to_image, vslice![1.0]);
}

/// The rows that are converted at a time, which bounds the memory.
const STRIP: usize = 64;

fn from_image(image: Image, options: &Variant) -> Result<Map> {
    let (mut image, mut options) = (image.get()?, Options::new(options)?);
    let (mut shading, mut channel) = (Shading::default(), String::from("brightness"));
    options.read("threshold", &mut shading.threshold)?;
    options.read("light_is_wall", &mut shading.light_is_wall)?;
    options.read("channel", &mut channel)?;
    options.read("max_weight", &mut shading.max_weight)?;
    options.read("thicken", &mut shading.thicken)?;
    options.read("downscale", &mut shading.downscale)?;
    options.finish()?;
    if image.call("is_empty", &[]).to() {
        return Err(Error::SetUp("the image has no pixels; load or create it first".into()));
    }
    let shares = shares(&channel, image.call("get_format", &[]).to())?;
    if image.call("is_compressed", &[]).to() {
        image = image.call("duplicate", &[]).to();
        if image.call("decompress", &[]).booleanize() {
            return Err(Error::SetUp(
                "this build of Godot cannot decompress the image; import it as Lossless".into(),
            ));
        }
    }
    let size: Vector2i = image.call("get_size", &[]).to();
    let has_bytes = image.call("get_format", &[]).to::<i64>() <= Image::RGBA8;
    // What is transparent counts as open ground.
    let open = if shading.light_is_wall { 0.0 } else { 1.0 };
    let shade = |[red, green, blue, alpha]: [f32; 4]| match shares {
        // Written so that a grey keeps its shade exactly.
        Some(_) if red == green && green == blue && alpha >= 1.0 => red,
        Some([a, b, c]) => (a * red + b * green + c * blue) * alpha + open * (1.0 - alpha),
        None => alpha,
    };
    let (mut y, mut strip, width) = (0, PackedByteArray::new(), size.x as usize);
    Ok(Map::from_picture(width, size.y as usize, shading, |row| {
        if y % STRIP == 0 {
            let rect =
                Rect2i::from_components(0, y as i32, size.x, (STRIP as i32).min(size.y - y as i32));
            let mut part: Gd<Resource> = image.call("get_region", vslice![rect]).to();
            part.call("convert", vslice![if has_bytes { Image::RGBA8 } else { Image::RGBAF }]);
            strip = part.call("get_data", &[]).to();
        }
        let words = strip.as_slice().as_chunks::<4>().0;
        if has_bytes {
            let pixels = words[y % STRIP * width..]
                .iter()
                .map(|pixel| pixel.map(|part| f32::from(part) / 255.0));
            row.iter_mut().zip(pixels).for_each(|(slot, pixel)| *slot = shade(pixel));
        } else {
            let pixels = words.as_chunks::<4>().0[y % STRIP * width..]
                .iter()
                .map(|pixel| pixel.map(f32::from_le_bytes));
            row.iter_mut().zip(pixels).for_each(|(slot, pixel)| *slot = shade(pixel));
        }
        y += 1;
    })?)
}

/// What red, green and blue count for in a shade; none if that is the alpha.
fn shares(channel: &str, format: i64) -> Result<Option<[f32; 3]>> {
    // The numbers in `Image.Format` of those that have only red, and only red and green.
    const RED: [i64; 8] = [2, 8, 12, 20, 26, 27, 39, 43];
    const RED_AND_GREEN: [i64; 10] = [3, 9, 13, 21, 28, 29, 33, 34, 40, 44];
    Ok(Some(match channel {
        "brightness" if RED.contains(&format) => [1.0, 0.0, 0.0],
        "brightness" if RED_AND_GREEN.contains(&format) => [0.5, 0.5, 0.0],
        "brightness" => [0.2126, 0.7152, 0.0722],
        "red" => [1.0, 0.0, 0.0],
        "green" => [0.0, 1.0, 0.0],
        "blue" => [0.0, 0.0, 1.0],
        "alpha" => return Ok(None),
        _ => {
            let kind = r#""brightness", "red", "green", "blue" or "alpha""#;
            return Err(Error::BadOption {
                name: "channel".into(),
                value: format!("{channel:?}"),
                kind,
            });
        }
    }))
}
