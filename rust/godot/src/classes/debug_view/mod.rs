//! `FastGridDebugView`: draws a map, a path, a field, a search in flight or walls.

mod chunks;
mod colours;
mod marks;
mod search;
mod subject;

use std::time::{Duration, Instant};

use chunks::Chunks;
use godot::classes::rendering_server::CanvasItemTextureFilter;
use godot::classes::{CanvasItem, RenderingServer};
use godot::prelude::*;
use marks::Pen;
use parking_lot::Mutex;
use subject::{Given, Subject};

use crate::ffi::{Api, Shortcut, impl_class};
use crate::support::node::{follow_frames, inverse, listen};

/// The time in each frame that may go on colouring cells.
const BUDGET: Duration = Duration::from_millis(3);

#[derive(GodotClass)]
#[class(base = Node2D, tool)]
pub struct FastGridDebugView {
    base: Base<Node2D>,
    shortcut: Shortcut,
    given: Mutex<Given>,
    shown: Mutex<Shown>,
}

impl_class!(FastGridDebugView);

#[derive(Default)]
struct Shown {
    subject: Subject,
    chunks: Chunks,
    view: View,
    is_complete: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct View {
    /// From the subject's coordinates to the screen's, and from those to the node's.
    to_screen: Transform2D,
    to_node: Transform2D,
    screen: Rect2,
}

type This = FastGridDebugView;

#[godot_api]
impl INode2D for FastGridDebugView {
    fn init(base: Base<Node2D>) -> Self {
        listen(
            base.to_init_gd().upcast(),
            &[("tree_entered", "_on_entered"), ("draw", "_on_draw")],
        );
        Self {
            base,
            shortcut: Shortcut::default(),
            given: Mutex::default(),
            shown: Mutex::default(),
        }
    }
}

pub fn register() {
    let api = Api::<This>::new();
    subject::register(&api);
    api.getter("is_complete()", |this: &This| this.shown.lock().is_complete);
    api.getter("get_cell_color(cell)", |this: &This, cell| {
        let shown = this.shown.lock();
        shown.chunks.colour(&shown.subject.map, cell).unwrap_or(Color::TRANSPARENT_BLACK)
    });
    api.method("_on_entered()", |this: &This| follow_frames(&this.to_gd().upcast()));
    api.method("_on_frame()", |this: &This| {
        if this.to_gd().is_visible_in_tree() && this.refresh() {
            this.to_gd().queue_redraw();
        }
    });
    api.method("_on_draw()", This::draw);
}

impl FastGridDebugView {
    fn draw(&self) {
        let (shown, mut canvas) = (self.shown.lock(), self.to_gd().upcast::<CanvasItem>());
        if shown.view.to_node.is_finite() && shown.view.to_screen.is_finite() {
            RenderingServer::singleton().canvas_item_set_default_texture_filter(
                canvas.get_canvas_item(),
                CanvasItemTextureFilter::NEAREST,
            );
            shown.chunks.draw(&mut canvas, &shown.subject, shown.view);
            Pen::new(canvas, &shown.subject, shown.view).draw();
        }
    }

    /// Does a frame's share of the work, and says whether there is anything new to draw.
    fn refresh(&self) -> bool {
        let (node, given, deadline) =
            (self.to_gd(), self.given.lock().clone(), Instant::now() + BUDGET);
        let Some(viewport) = node.get_viewport() else { return false };
        // The editor zooms by the global transform, and a game by its camera.
        let from_node =
            viewport.get_global_canvas_transform() * node.get_global_transform_with_canvas();
        let from_global = from_node * inverse(node.get_global_transform());
        let (subject, frame) = given.subject(from_global);
        let view = View {
            to_screen: frame.map_or(from_node, |frame| from_global * frame),
            to_node: inverse(from_node),
            screen: viewport.get_visible_rect(),
        };
        let mut shown = self.shown.lock();
        let Shown { chunks, subject: old, .. } = &mut *shown;
        let is_new = !subject.is_same_as(old);
        if is_new {
            chunks.take_in(old, &subject);
        }
        let (has_painted, is_complete) = chunks.paint(&subject, view, deadline);
        let has_moved = std::mem::replace(&mut shown.view, view) != view;
        (shown.subject, shown.is_complete) = (subject, is_complete);
        is_new || has_painted || has_moved
    }
}
