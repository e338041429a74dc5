//! The nodes and the shape resources that walls can be read from.

use godot::prelude::*;

use super::engine_class;

engine_class!(Polygon2D: Node2D {
    var polygon: PackedVector2Array;
    var offset: Vector2;
    var internal_vertex_count: i64;
    var invert_enabled: bool;
});

engine_class!(CollisionPolygon2D: Node2D {
    var polygon: PackedVector2Array;
    var build_mode: i64;
    var disabled: bool;
});

impl CollisionPolygon2D {
    pub const BUILD_SEGMENTS: i64 = 1;
}

engine_class!(CollisionShape2D: Node2D {
    var shape: Option<Gd<Resource>>;
    var disabled: bool;
});

engine_class!(Area2D: Node2D {});
engine_class!(CharacterBody2D: Node2D {});

engine_class!(RectangleShape2D: Resource {
    var size: Vector2;
});

engine_class!(CircleShape2D: Resource {
    var radius: f32;
});

engine_class!(CapsuleShape2D: Resource {
    var radius: f32;
    var height: f32;
});

engine_class!(SegmentShape2D: Resource {
    var a: Vector2;
    var b: Vector2;
});

engine_class!(ConvexPolygonShape2D: Resource {
    var points: PackedVector2Array;
});

engine_class!(ConcavePolygonShape2D: Resource {
    var segments: PackedVector2Array;
});

engine_class!(WorldBoundaryShape2D: Resource {
    var normal: Vector2;
    var distance: real;
});

engine_class!(Shape2D: Resource {
    fn draw(canvas_item: Rid, colour: Color);
});

engine_class!(PhysicsBody2D: Node2D {
    var collision_layer: i64;
});
