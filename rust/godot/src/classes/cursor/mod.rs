//! `FastGridCursor`: a point that moves along a path.

use fast_grid::Cursor;
use godot::prelude::*;

use crate::ffi::{Api, class};
use crate::support::real::VectorConv;
use crate::support::shared::Shared;

class!(FastGridCursor(CursorState): RefCounted; IRefCounted::init = |_| CursorState::default());

#[derive(Default)]
pub struct CursorState {
    cursor: Shared<Cursor>,
}

type This = CursorState;

pub fn register() {
    let api = Api::<FastGridCursor>::new();
    api.method("start(points)", |this: &This, points: PackedVector2Array| {
        Cursor::new(points.as_slice().iter().map(Vector2::as_f32))
            .map(|new| this.cursor.edit(|cursor| *cursor = new))
    });
    api.method("advance(distance)", |this: &This, distance| {
        this.cursor.edit(|cursor| cursor.advance(distance).map(|()| cursor.remaining() == 0.0))
    });
    api.read_only("position", "get_position()", |this: &This| {
        Vector2::from_f32(this.cursor.read(Cursor::position))
    });
    api.getter("has_arrived()", |this: &This| this.cursor.read(Cursor::remaining) == 0.0);
    api.getter("get_direction()", |this: &This| {
        Vector2::from_f32(this.cursor.read(Cursor::direction))
    });
    api.getter("get_remaining_distance()", |this: &This| this.cursor.read(Cursor::remaining));
    api.getter("get_next_index()", |this: &This| this.cursor.read(Cursor::next_index) as i64);
}
