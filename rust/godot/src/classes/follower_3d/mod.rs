//! `FastGridFollower3D`: a follower that moves a `Node3D`. It shares all its logic with
//! `FastGridFollower`, and sees the XZ plane as the plane of the map.

use godot::prelude::*;

use super::follower::{self, Body, FollowerClass, FollowerState, Point};
use crate::ffi::{Class, GetState, Handle, class};
use crate::support::real::VectorConv;

class!(FastGridFollower3D(FollowerState): Node);

#[godot_api]
impl FastGridFollower3D {
    #[signal]
    fn path_changed();

    #[signal]
    fn waypoint_reached(details: VarDictionary);

    #[signal]
    fn cell_entered(cell: Vector3i);

    #[signal]
    fn floor_changed(floor: i64);

    #[signal]
    fn link_reached(details: VarDictionary);

    #[signal]
    fn target_reached();

    #[signal]
    fn navigation_finished();
}

#[godot_api]
impl INode for FastGridFollower3D {
    fn init(base: Base<Node>) -> Self {
        Self::with_state(base, FollowerState::new::<Self>)
    }

    #[func(gd_self)]
    fn get_configuration_warnings(this: Gd<Self>) -> PackedStringArray {
        this.state().warnings()
    }
}

impl FollowerClass for FastGridFollower3D {
    type Vector = Vector3;
    type Parent = Node3D;
    const IS_3D: bool = true;

    fn point(vector: Vector3) -> Point {
        let [x, height, z] = vector.as_f32();
        Point { position: [x, z], height }
    }

    fn vector(Point { position: [x, z], height }: Point) -> Vector3 {
        Vector3::from_f32([x, height, z])
    }

    fn body(node: Option<&Gd<Node3D>>) -> Body {
        Body::Spatial(Handle::to(node))
    }
}

pub fn register() {
    let api = follower::register_class::<FastGridFollower3D>();
    api.read_only("current_floor", "get_current_floor()", FollowerState::floor);
}
