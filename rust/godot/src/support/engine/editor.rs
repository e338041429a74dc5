//! The editor's selection.

use godot::prelude::*;

use super::{Nullable, engine_class, singleton};

engine_class!(EditorInterface: Object {
    fn get_selection() -> Nullable<EditorSelection>;
});

engine_class!(EditorSelection: Object {
    fn get_selected_nodes() -> Array<Gd<Node>>;
});

/// Whether a node is selected in the editor. Call this only in the editor.
pub fn is_selected(node: &Gd<Node>) -> bool {
    let selection = singleton::<EditorInterface>().and_then(|mut own| own.get_selection().get());
    selection.is_some_and(|mut selection| selection.get_selected_nodes().contains(node))
}
