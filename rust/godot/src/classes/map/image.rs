//! Creates a map from an image, and an image from a map.

use fast_grid::{Map, Shading};
use godot::prelude::*;

use super::{FastGridMap, This};
use crate::ffi::{Api, Static};
use crate::support::engine::{Image, Nullable};
use crate::support::error::{Error, Result};
use crate::support::options::Options;

pub(super) fn register(api: &Api<FastGridMap>) {
    let (statics, none) = (Api::<Static<FastGridMap>>::new(), &[Variant::nil()]);
    statics.method_with(
        "from_image(image, options)",
        |(): &(), image, options| {
            from_image(image, &options).map(|map| Some(FastGridMap::from_core(map)))
        },
        none,
    );
    let to_image = |this: &This, max_weight| {
        let map = this.cells.snapshot();
        Image::create(
            map.region().width,
            map.region().height,
            Image::L8,
            &map.to_picture(max_weight)?.into(),
        )
    };
    api.getter_with("to_image(max_weight)", to_image, vslice![1.0]);
}

/// The number of rows that are converted at a time. This limits the memory that is needed.
const STRIP: usize = 64;

fn from_image(image: Nullable<Image>, options: &Variant) -> Result<Map> {
    let (mut image, mut options) = (image.require("image", "an Image")?, Options::new(options)?);
    let (mut shading, mut channel) = (Shading::default(), String::from("brightness"));
    options.read("threshold", &mut shading.threshold)?;
    options.read("light_is_wall", &mut shading.light_is_wall)?;
    options.read("channel", &mut channel)?;
    options.read("max_weight", &mut shading.max_weight)?;
    options.read("thicken", &mut shading.thicken)?;
    options.read("downscale", &mut shading.downscale)?;
    options.finish()?;
    if image.is_empty() {
        return Err(Error::Other("the image has no pixels; load or create it first".into()));
    }
    let channel_weights = channel_weights(&channel, image.get_format())?;
    if image.is_compressed() {
        image = decompressed(&mut image)?;
    }
    let size = image.get_size();
    let has_bytes = image.get_format() <= Image::RGBA8;
    // Transparent pixels count as open ground.
    let open = if shading.light_is_wall { 0.0 } else { 1.0 };
    let shade = |[red, green, blue, alpha]: [f32; 4]| match channel_weights {
        // A grey pixel skips the weighted sum, so that rounding cannot change its value.
        Some(_) if red == green && green == blue && alpha >= 1.0 => red,
        Some([a, b, c]) => (a * red + b * green + c * blue) * alpha + open * (1.0 - alpha),
        None => alpha,
    };
    let (mut y, mut strip, width) = (0, PackedByteArray::new(), size.x as usize);
    Ok(Map::from_picture(width, size.y as usize, shading, |row| {
        if y % STRIP == 0 {
            let rect =
                Rect2i::from_components(0, y as i32, size.x, (STRIP as i32).min(size.y - y as i32));
            let mut part = image.get_region(rect).get().expect("the strip lies within the image");
            part.convert(if has_bytes { Image::RGBA8 } else { Image::RGBAF });
            strip = part.get_data();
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

fn decompressed(image: &mut Image) -> Result<Image> {
    let copy =
        image.duplicate().get().and_then(|mut copy| (copy.decompress() == 0).then_some(copy));
    copy.ok_or_else(|| {
        Error::Other(
            "the image is compressed in a format that this build of Godot cannot decompress; \
             import it as Lossless"
                .into(),
        )
    })
}

/// Returns the weights of red, green and blue in a pixel's value, or `None` to use its alpha.
fn channel_weights(channel: &str, format: i64) -> Result<Option<[f32; 3]>> {
    Ok(Some(match channel {
        "brightness" if Image::RED_FORMATS.contains(&format) => [1.0, 0.0, 0.0],
        "brightness" if Image::RED_GREEN_FORMATS.contains(&format) => [0.5, 0.5, 0.0],
        "brightness" => [0.2126, 0.7152, 0.0722],
        "red" => [1.0, 0.0, 0.0],
        "green" => [0.0, 1.0, 0.0],
        "blue" => [0.0, 0.0, 1.0],
        "alpha" => return Ok(None),
        _ => {
            let expected = r#""brightness", "red", "green", "blue" or "alpha""#;
            return Err(Error::bad_value("channel", &channel.to_variant(), expected));
        }
    }))
}
