//! `Image` and `ImageTexture`.

use godot::prelude::*;

use super::{Nullable, engine_class, instantiate};
use crate::support::error::{Error, Result};

engine_class!(Image: Resource {
    fn set_data(width: i32, height: i32, use_mipmaps: bool, format: i64, data: &PackedByteArray);
    fn get_data() -> PackedByteArray;
    fn get_format() -> i64;
    fn get_size() -> Vector2i;
    fn get_region(region: Rect2i) -> Nullable<Image>;
    fn is_empty() -> bool;
    fn is_compressed() -> bool;
    fn decompress() -> i64;
    fn duplicate() -> Nullable<Image>;
    fn convert(format: i64);
});

engine_class!(ImageTexture: Resource {
    fn set_image(image: &Nullable<Image>);
    fn update(image: &Nullable<Image>);
});

impl Image {
    // These are values of `Image.Format`.
    pub const L8: i64 = 0;
    pub const RGBA8: i64 = 5;
    pub const RF: i64 = 8;
    pub const RGBAF: i64 = 11;
    /// The formats that have only a red channel.
    pub const RED_FORMATS: [i64; 8] = [2, 8, 12, 20, 26, 27, 39, 43];
    /// The formats that have only a red and a green channel.
    pub const RED_GREEN_FORMATS: [i64; 10] = [3, 9, 13, 21, 28, 29, 33, 34, 40, 44];

    pub fn create(
        width: i32,
        height: i32,
        format: i64,
        bytes: &PackedByteArray,
    ) -> Result<Nullable<Self>> {
        if bytes.is_empty() {
            return Err(Error::NoCells);
        }
        let mut image = instantiate::<Self>();
        image.set_data(width, height, false, format, bytes);
        Ok(Nullable(Some(image.0)))
    }
}

impl ImageTexture {
    pub fn create(image: &Nullable<Image>) -> Self {
        let mut texture = instantiate::<Self>();
        texture.set_image(image);
        texture
    }
}
