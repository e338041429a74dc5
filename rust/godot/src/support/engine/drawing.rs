//! Fonts, `Geometry2D`, and the drawing methods of `CanvasItem` that the bindings leave out.

use godot::classes::CanvasItem;
use godot::prelude::*;

use super::{ImageTexture, call, engine_class, singleton};

engine_class!(ThemeDB: Object {
    var fallback_font: Option<Gd<Resource>>;
});

engine_class!(Geometry2D: Object {
    fn triangulate_polygon(polygon: &PackedVector2Array) -> PackedInt32Array;
});

impl Geometry2D {
    pub fn singleton() -> Option<Self> {
        singleton()
    }
}

pub struct Font(Option<Gd<Resource>>);

impl Font {
    /// Returns the font that the engine uses where a theme has none.
    pub fn fallback() -> Self {
        Self(singleton::<ThemeDB>().and_then(|themes| themes.fallback_font()))
    }
}

/// The engine's `HorizontalAlignment`.
#[derive(Clone, Copy)]
pub enum Align {
    Left,
    Centre,
    Right,
}

pub trait Canvas {
    fn draw_image_texture(&mut self, texture: &ImageTexture, position: Vector2);

    fn fill_polygon(&mut self, corners: &PackedVector2Array, colour: Color);

    /// Draws text on a baseline, which is given as its left end and its width.
    fn draw_text(
        &mut self,
        font: &Font,
        text: &str,
        baseline: (Vector2, f32),
        align: Align,
        size: i64,
        colour: Color,
    );
}

impl Canvas for Gd<CanvasItem> {
    fn draw_image_texture(&mut self, texture: &ImageTexture, position: Vector2) {
        call(self, "draw_texture", vslice![texture.0, position])
    }

    fn fill_polygon(&mut self, corners: &PackedVector2Array, colour: Color) {
        call(self, "draw_colored_polygon", vslice![*corners, colour])
    }

    fn draw_text(
        &mut self,
        font: &Font,
        text: &str,
        (left, width): (Vector2, f32),
        align: Align,
        size: i64,
        colour: Color,
    ) {
        call(self, "draw_string", vslice![font.0, left, text, align as i64, width, size, colour])
    }
}
