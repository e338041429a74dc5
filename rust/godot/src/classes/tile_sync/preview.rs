//! Shows the map over the level while the sync is selected in the editor.

use godot::classes::node::InternalMode;
use godot::prelude::*;

use crate::classes::debug_view::FastGridDebugView;
use crate::support::engine::is_selected;

/// The highest `z_index` of a canvas item.
const TOP: i32 = 4096;

/// This turns the view's grey into a translucent red, because the tiles of walls are often grey too.
const TINT: Color = Color::from_rgba(2.4, 0.5, 0.35, 0.6);

/// Adds or removes a debug view. The view is an internal child with no owner, so it is neither
/// listed in the scene dock nor saved.
pub fn update(sync: &mut Gd<Node>) {
    let first = sync.get_children_ex().include_internal(true).done().front();
    let view = first.filter(|child| {
        child.is_class("FastGridDebugView") && !sync.get_children().contains(child)
    });
    match (view, is_selected(sync)) {
        (None, true) => {
            let mut view = FastGridDebugView::new_alloc().upcast::<Node2D>();
            view.set("tile_sync", &sync.to_variant());
            for switch in ["show_weights", "show_terrain"] {
                view.set(switch, &false.to_variant());
            }
            view.set_modulate(TINT);
            view.set_z_index(TOP);
            sync.add_child_ex(&view).internal(InternalMode::FRONT).done();
            // The warnings also depend on layers that the sync does not watch.
            sync.update_configuration_warnings();
        }
        (Some(mut view), false) => view.queue_free(),
        _ => {}
    }
}
