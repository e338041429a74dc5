//! Helpers that the addon's nodes share.

use godot::prelude::*;

use crate::ffi::Handle;

/// Connects signals of a node to its own methods. The nodes do not override virtual methods such as
/// `_enter_tree`, because a script on the node could replace those.
pub fn connect_own_signals<T: Inherits<Node>>(node: Handle<T>, methods: &[(&str, &str)]) {
    let Some(mut node) = node.get().map(Gd::upcast::<Node>) else { return };
    for &(signal, method) in methods {
        let callable = node.callable(method);
        node.connect(signal, &callable);
    }
}

/// Makes the scene tree call the node's `_on_frame` in every frame from now on.
pub fn call_every_frame<T: Inherits<Node>>(node: Handle<T>) {
    let Some(node) = node.get().map(Gd::upcast::<Node>) else { return };
    let callable = node.callable("_on_frame");
    if let Some(mut tree) =
        node.get_tree_or_null().filter(|tree| !tree.is_connected("process_frame", &callable))
    {
        tree.connect("process_frame", &callable);
    }
}

/// Returns the inverse of a transform. If it has no inverse, the result maps every point to NaN.
pub fn inverse(transform: Transform2D) -> Transform2D {
    let determinant = transform.determinant();
    if determinant.is_normal() { transform.affine_inverse() } else { transform * real::NAN }
}

/// Turns an error message into a configuration warning, with a capital letter and a full stop.
pub fn as_warning(problem: &str) -> GString {
    let mut letters = problem.chars();
    let text: String = letters
        .next()
        .into_iter()
        .flat_map(char::to_uppercase)
        .chain(letters)
        .chain(['.'])
        .collect();
    text.as_str().into()
}

/// Checks a speed, a distance or a time, which must be from 0 to a billion.
pub fn check_amount(name: &'static str, value: f64) -> fast_grid::Result<f64> {
    let (least, most) = (0.0, 1e9);
    if (least..=most).contains(&value) {
        Ok(value)
    } else {
        Err(fast_grid::Error::BadNumber { name, value, least, most })
    }
}

/// Registers a property from a function that checks and stores its value, and one that reads it.
macro_rules! property {
    ($api:expr, $name:ident, $set:expr, $get:expr) => {
        $api.property(
            stringify!($name),
            (concat!("set_", stringify!($name), "(", stringify!($name), ")"), $set),
            (concat!("get_", stringify!($name), "()"), $get),
        )
    };
}
pub(crate) use property;
