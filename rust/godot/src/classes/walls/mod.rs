//! `FastGridWalls`: polygon obstacles in continuous space, and the shortest paths around them.

mod baking;
mod queries;
mod scene;

use fast_grid::{WallStatus, Walls};
use godot::builtin::RealConv;
use godot::prelude::*;

use crate::classes::common::baking::Bakes;
use crate::classes::common::data::{self, Stored, UnreadBytes};
use crate::classes::common::map_or_world::MapOrWorld;
use crate::classes::map::FastGridMap;
use crate::ffi::{Api, GetState, Handle, Usage, class};
use crate::support::convert::{self, packed};
use crate::support::error::{Error, Result};
use crate::support::real::VectorConv;
use crate::support::shared::Shared;

class!(FastGridWalls(WallsState): Resource; IResource::init = WallsState::new);

pub struct WallsState {
    object: Handle<Resource>,
    pub walls: Shared<Walls>,
    bakes: Bakes<fast_grid::WallBake>,
    unread: UnreadBytes,
}

#[godot_api]
impl FastGridWalls {
    #[signal]
    fn bake_progressed(fraction: f64);

    #[signal]
    fn bake_finished();
}

type This = WallsState;
type Polygon = Vec<[f32; 2]>;

fn numbers(rect: Rect2) -> [f32; 4] {
    [rect.position.x, rect.position.y, rect.size.x, rect.size.y].map(RealConv::as_f32)
}

fn polygon_of(points: &PackedVector2Array) -> Polygon {
    points.as_slice().iter().map(Vector2::as_f32).collect()
}

pub fn register() {
    let api = Api::<FastGridWalls>::new();
    api.enumeration::<Option<WallStatus>>();
    // The inspector shows these properties, but they are stored as part of `data`.
    let shown = api.with_usage(Usage::EDITOR);
    shown.property(
        "bounds",
        ("set_bounds(bounds)", |this: &This, rect| {
            this.edit(|walls| Ok(walls.set_bounds(numbers(rect))?))
        }),
        ("get_bounds()", |this: &This| {
            let [x, y, width, height] = this.walls.read(Walls::bounds).map(real::from_f32);
            Rect2::from_components(x, y, width, height)
        }),
    );
    shown.property(
        "agent_radius",
        ("set_agent_radius(radius)", |this: &This, radius| {
            this.edit(|walls| Ok(walls.set_agent_radius(radius)?))
        }),
        ("get_agent_radius()", |this: &This| this.walls.read(Walls::agent_radius)),
    );
    register_walls(&api);
    queries::register(&api);
    baking::register(&api);

    api.getter("to_bytes()", This::to_bytes);
    api.method("load_bytes(bytes)", |this: &This, bytes| this.load_bytes(&bytes).map(|()| true));
    data::register(&api);
}

fn register_walls(api: &Api<FastGridWalls>) {
    api.method("add_rect(rect)", |this: &This, rect| {
        this.edit(|walls| Ok(walls.add(&Walls::rect_polygon(numbers(rect))?)?))
    });
    api.method("add_polygon(polygon)", |this: &This, points| {
        this.edit(|walls| Ok(walls.add(&polygon_of(&points))?))
    });
    api.method("add_from_node(node)", |this: &This, node: Option<Gd<Node>>| {
        this.add_all(scene::polygons(
            &node.ok_or(Error::Null { name: "node", expected: "a Node" })?,
        )?)
    });
    api.method("add_from_map(map)", |this: &This, map: Option<Gd<FastGridMap>>| {
        let map = map
            .ok_or(Error::Null { name: "map", expected: "a FastGridMap" })?
            .state()
            .source()
            .snapshot();
        this.add_all(
            Walls::cell_polygons(&map)?.into_iter().map(|polygon| (None, polygon)).collect(),
        )
    });
    api.method("set_rect(id, rect)", |this: &This, id, rect| {
        this.edit(|walls| Ok(walls.set_polygon(id, &Walls::rect_polygon(numbers(rect))?)?))
    });
    api.method("set_polygon(id, polygon)", |this: &This, id, points| {
        this.edit(|walls| Ok(walls.set_polygon(id, &polygon_of(&points))?))
    });
    api.method("move_wall(id, offset)", |this: &This, id, offset: Vector2| {
        this.edit(|walls| {
            let [right, down] = offset.as_f32();
            let moved: Polygon =
                walls.polygon(id)?.into_iter().map(|[x, y]| [x + right, y + down]).collect();
            Ok(walls.set_polygon(id, &moved)?)
        })
    });
    api.method("remove_wall(id)", |this: &This, id| this.edit(|walls| Ok(walls.remove(id)?)));
    api.method("clear()", |this: &This| {
        this.edit(|walls| {
            walls.clear();
            Ok(())
        })
    });
    api.getter("has_wall(id)", |this: &This, id| {
        this.walls.read(|walls| walls.polygon(id).is_ok())
    });
    api.getter("get_wall_ids()", |this: &This| {
        this.walls.read(|walls| packed(walls.ids().map(|id| id as i32)))
    });
    api.getter("get_polygon(id)", |this: &This, id| {
        this.walls
            .read(|walls| walls.polygon(id))
            .map(|polygon| convert::vectors(polygon.into_iter()))
    });
}

impl WallsState {
    fn new(object: Handle<Resource>) -> Self {
        Self {
            object,
            walls: Shared::default(),
            bakes: Bakes::new(object),
            unread: UnreadBytes::default(),
        }
    }

    #[inline]
    fn snapshot(&self) -> Walls {
        self.walls.read(Walls::clone)
    }

    /// Edits the walls, and then emits `changed`.
    fn edit<R>(&self, edit: impl FnOnce(&mut Walls) -> Result<R>) -> Result<R> {
        let outcome = self.walls.edit(edit)?;
        self.object.emit_changed();
        Ok(outcome)
    }

    /// Adds all of the polygons, or none if one is refused. A polygon that comes from a node has
    /// that node's name, for the error message.
    fn add_all(&self, polygons: Vec<(Option<String>, Polygon)>) -> Result<PackedInt32Array> {
        self.edit(|walls| {
            let mut new = walls.clone();
            let add = |(name, polygon): (Option<String>, Polygon)| match (new.add(&polygon), name) {
                (Err(cause), Some(name)) => Err(Error::BadShape { name, cause }),
                (outcome, _) => Ok(outcome? as i32),
            };
            let ids = polygons.into_iter().map(add).collect::<Result<_>>()?;
            *walls = new;
            Ok(ids)
        })
    }
}

impl Stored for WallsState {
    fn unread(&self) -> &UnreadBytes {
        &self.unread
    }

    fn to_bytes(&self) -> Result<PackedByteArray> {
        Ok(self.snapshot().to_bytes()?.into())
    }

    fn load_bytes(&self, bytes: &PackedByteArray) -> Result<()> {
        let new = Walls::from_bytes(bytes.as_slice())?;
        self.unread.forget();
        self.edit(|walls| Ok(std::mem::replace(walls, new))).map(drop)
    }

    fn is_empty(&self) -> bool {
        self.walls.read(|walls| walls.ids().len() == 0 && walls.bounds() == [0.0; 4])
    }
}
