//! What differs between two and three dimensions. The walker always works in a plane, and the height
//! is handled here.

use fast_grid::follow::{Location, Position, Transform};
use fast_grid::{Place, World};
use godot::meta::PackedElement;
use godot::prelude::*;

use super::{FastGridFollower, FollowerState, Inner};
use crate::classes::common::map_or_world::MapOrWorld;
use crate::classes::follower_3d::FastGridFollower3D;
use crate::classes::world::Placement;
use crate::ffi::{Class, GetState, Handle};
use crate::support::node::inverse;
use crate::support::real::VectorConv;

/// `FastGridFollower` or `FastGridFollower3D`.
pub trait FollowerClass: Class<Base = Node, State = FollowerState> + Inherits<Node> {
    type Vector: PackedElement + FromGodot + ToGodot + Default + Copy;
    /// The class of the node that it moves.
    type Parent: Inherits<Node>;
    const IS_3D: bool;

    fn point(vector: Self::Vector) -> Point;

    fn vector(point: Point) -> Self::Vector;

    fn body(node: Option<&Gd<Self::Parent>>) -> Body;
}

/// A global position. In three dimensions, `position` holds x and z, and `height` holds y.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Point {
    pub position: Position,
    pub height: f32,
}

/// A node that a follower moves or chases.
#[derive(Clone, Copy)]
pub enum Body {
    Flat(Handle<Node2D>),
    Spatial(Handle<Node3D>),
}

impl Default for Body {
    fn default() -> Self {
        Self::Flat(Handle::default())
    }
}

impl Body {
    #[inline]
    pub(super) fn is_set(self) -> bool {
        match self {
            Self::Flat(node) => node.is_set(),
            Self::Spatial(node) => node.is_set(),
        }
    }

    pub(super) fn node(self) -> Option<Gd<Node>> {
        match self {
            Self::Flat(node) => node.get().map(Gd::upcast),
            Self::Spatial(node) => node.get().map(Gd::upcast),
        }
    }

    /// A `Node3D` must be in the tree.
    #[inline]
    pub(super) fn point(self) -> Option<Point> {
        match self {
            Self::Flat(node) => node.global_position().map(FastGridFollower::point),
            Self::Spatial(node) => node.global_position().map(FastGridFollower3D::point),
        }
    }

    #[inline]
    pub(super) fn move_to(self, point: Point) {
        match self {
            Self::Flat(node) => node.set_global_position(FastGridFollower::vector(point)),
            Self::Spatial(node) => node.set_global_position(FastGridFollower3D::vector(point)),
        }
    }
}

/// Where the source lies in global space.
pub struct SourceTransform {
    pub flat: Transform2D,
    /// Only a world in three dimensions has heights.
    placement: Option<Placement>,
}

impl Default for SourceTransform {
    fn default() -> Self {
        Self { flat: Transform2D::IDENTITY, placement: None }
    }
}

impl From<Placement> for SourceTransform {
    fn from(placement: Placement) -> Self {
        // A long axis loses less to rounding when the origin is far away.
        const LENGTH: f32 = 1024.0;
        let [origin, x, y] = [[0.0; 2], [LENGTH, 0.0], [0.0, LENGTH]].map(|point| {
            let global = placement.to_global(point, 0.0);
            Vector2::new(global.x, global.z)
        });
        let [x, y] = [x, y].map(|end| (end - origin) / real::from_f32(LENGTH));
        Self { flat: Transform2D::from_cols(x, y, origin), placement: Some(placement) }
    }
}

impl Transform for SourceTransform {
    #[inline]
    fn to_global(&self, position: Position) -> Position {
        (self.flat * Vector2::from_f32(position)).as_f32()
    }

    fn to_local(&self, position: Position) -> Position {
        (inverse(self.flat) * Vector2::from_f32(position)).as_f32()
    }

    fn height(&self, world: &World, place: Place) -> Option<f32> {
        let placement = self.placement?;
        Some(placement.to_global([0.0; 2], placement.surface_height(world, place)).y.as_f32())
    }
}

/// The parent's height when the follower last set or examined it.
#[derive(Clone, Copy)]
pub(super) struct Height {
    seen: f32,
    /// How far the parent is above the ground.
    clearance: f32,
    /// How far the true ground is above that of the walker, once the follower has moved the parent.
    /// The two can differ where the parent starts on a ramp.
    correction: Option<f32>,
}

impl Inner {
    /// Returns a point with its floor. In two dimensions, the floor is `otherwise`.
    pub(super) fn locate(&self, point: Point, otherwise: i32) -> Location {
        let floor = match (self.walker.transform.placement, &self.settings.world) {
            (Some(placement), Some(world)) => {
                let (world, vector) = (world.state().world(), FastGridFollower3D::vector(point));
                placement.global_to_cell(&world, vector).map_or(0, |place| place.floor)
            }
            _ => otherwise,
        };
        Location { position: point.position, floor }
    }

    /// Returns the point on the ground at a location. Without heights, it is level with `beside`.
    pub(super) fn ground_point(&self, at: Location, beside: Point) -> Point {
        let height = self.walker.transform.placement.and_then(|_| self.walker.height_of(at));
        Point { position: at.position, height: height.unwrap_or(beside.height) }
    }

    /// Reads where the world lies in three dimensions.
    pub(super) fn read_placement(&mut self) {
        if let Some(world) = &self.settings.world {
            self.walker.transform = world.state().source().placement().into();
        }
    }

    /// Finds the parent's floor again if something else has changed its height.
    #[inline]
    pub(super) fn watch_height(&mut self, at: Point) {
        let tolerance = self.walker.settings.precision / 10.0;
        if self.walker.transform.placement.is_some()
            && self.height.is_none_or(|height| (height.seen - at.height).abs() > tolerance)
            && !self.walker.is_at_link()
        {
            self.walker.set_floor(self.locate(at, 0).floor);
            let clearance = self.height.map_or(0.0, |height| height.clearance);
            self.height = Some(Height { seen: at.height, clearance, correction: None });
        }
    }

    /// Returns how far a parent that something else has placed is above the ground. The ground of a
    /// ramp is only an estimate, so the `last` clearance is kept there if it can be right.
    #[cold]
    fn clearance_at(&self, at: Point, last: f32) -> Option<f32> {
        let (placement, world) =
            self.walker.transform.placement.zip(self.settings.world.as_ref())?;
        let (world, vector) = (world.state().world(), FastGridFollower3D::vector(at));
        let place = placement.global_to_cell(&world, vector).ok()?;
        let above_middle = at.height - self.walker.transform.height(&world, place)?;
        let [rise, limit] = placement.rise_in_cell(&world, vector).unwrap_or_default();
        // The range from 0 to the limit is widened a little, to allow for rounding.
        let can_be_right = (above_middle - last - limit / 2.0).abs() <= limit.abs() * 0.52;
        Some(if can_be_right { last } else { above_middle - rise })
    }

    /// Lets the walker move the unit, and keeps the unit as high above the ground as it was.
    #[inline]
    pub(super) fn travel(
        &mut self,
        at: Point,
        go: impl FnOnce(&mut super::Walker) -> Position,
    ) -> Point {
        let Some(Height { mut clearance, mut correction, .. }) = self.height else {
            return Point { position: go(&mut self.walker), ..at };
        };
        if correction.is_none()
            && let Some(ground) = self.walker.height(at.position)
        {
            clearance = self.clearance_at(at, clearance).unwrap_or(at.height - ground);
            correction = Some(at.height - clearance - ground);
        }
        let position = go(&mut self.walker);
        // The correction fades as the unit walks, so that the unit does not jump.
        let walked = (position[0] - at.position[0]).abs() + (position[1] - at.position[1]).abs();
        let correction = correction.map(|own| own - own.max(-walked).min(walked));
        let ground = self.walker.height(position).zip(correction);
        let height = ground.map_or(at.height, |(ground, own)| ground + own + clearance);
        self.height = Some(Height { seen: height, clearance, correction });
        Point { position, height }
    }
}
