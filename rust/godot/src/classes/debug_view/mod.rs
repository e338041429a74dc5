//! `FastGridDebugView`: draws a map, a path, a field, a running search, walls or units.

mod chunks;
mod colours;
mod content;
mod overlay;
mod search;
mod units;

use std::time::{Duration, Instant};

use chunks::Chunks;
use content::{Content, Settings};
use godot::classes::rendering_server::CanvasItemTextureFilter;
use godot::classes::{CanvasItem, RenderingServer};
use godot::prelude::*;
use overlay::Overlay;
use parking_lot::Mutex;

use crate::ffi::{Api, Handle, class};
use crate::support::node::{call_every_frame, connect_own_signals, inverse};

/// The time that colouring cells may take in each frame.
const BUDGET: Duration = Duration::from_millis(3);

class!(FastGridDebugView(DebugViewState): Node2D; INode2D::init = DebugViewState::new);

pub struct DebugViewState {
    node: Handle<Node2D>,
    settings: Mutex<Settings>,
    shown: Mutex<Shown>,
}

#[derive(Default)]
struct Shown {
    content: Content,
    chunks: Chunks,
    view: View,
    is_complete: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct View {
    /// `to_screen` maps the content to the screen, and `to_node` maps the screen to the node.
    to_screen: Transform2D,
    to_node: Transform2D,
    screen: Rect2,
}

type This = DebugViewState;

pub fn register() {
    let api = Api::<FastGridDebugView>::new();
    content::register(&api);
    api.getter("is_complete()", |this: &This| this.shown.lock().is_complete);
    api.getter("get_cell_color(cell)", |this: &This, cell| {
        let shown = this.shown.lock();
        shown.chunks.colour(&shown.content.map, cell).unwrap_or(Color::TRANSPARENT_BLACK)
    });
    api.method("_on_entered()", |this: &This| call_every_frame(this.node));
    api.method("_on_frame()", |this: &This| {
        if this.node.get().is_some_and(|node| node.is_visible_in_tree() && this.refresh(&node))
            && let Some(mut node) = this.node.get()
        {
            node.queue_redraw();
        }
    });
    api.method("_on_draw()", This::draw);
}

impl DebugViewState {
    fn new(node: Handle<Node2D>) -> Self {
        connect_own_signals(node, &[("tree_entered", "_on_entered"), ("draw", "_on_draw")]);
        Self { node, settings: Mutex::default(), shown: Mutex::default() }
    }

    fn draw(&self) {
        let Some(mut canvas) = self.node.get().map(Gd::upcast::<CanvasItem>) else { return };
        let shown = self.shown.lock();
        if shown.view.to_node.is_finite() && shown.view.to_screen.is_finite() {
            RenderingServer::singleton().canvas_item_set_default_texture_filter(
                canvas.get_canvas_item(),
                CanvasItemTextureFilter::NEAREST,
            );
            shown.chunks.draw(&mut canvas, &shown.content, shown.view);
            Overlay::new(canvas, &shown.content, shown.view).draw();
        }
    }

    /// Does one frame's share of the work, and returns whether there is anything new to draw.
    fn refresh(&self, node: &Gd<Node2D>) -> bool {
        let (settings, deadline) = (self.settings.lock().clone(), Instant::now() + BUDGET);
        let Some(viewport) = node.get_viewport() else { return false };
        // The editor zooms by the global transform, and a game by its camera.
        let from_node =
            viewport.get_global_canvas_transform() * node.get_global_transform_with_canvas();
        let from_global = from_node * inverse(node.get_global_transform());
        let (content, frame) = settings.content(from_global);
        let view = View {
            to_screen: frame.map_or(from_node, |frame| from_global * frame),
            to_node: inverse(from_node),
            screen: viewport.get_visible_rect(),
        };
        let mut shown = self.shown.lock();
        let Shown { chunks, content: old, .. } = &mut *shown;
        let is_new = !content.is_same_as(old);
        if is_new {
            chunks.invalidate(old, &content);
        }
        let (has_painted, is_complete) = chunks.paint(&content, view, deadline);
        let has_moved = std::mem::replace(&mut shown.view, view) != view;
        (shown.content, shown.is_complete) = (content, is_complete);
        is_new || has_painted || has_moved
    }
}
