//! What the addon's nodes have in common.

use godot::prelude::*;

/// Has each of a node's own signals call a method of it. A script on the node could override a
/// virtual method such as `_enter_tree`, and would then stop it from working.
pub fn listen(mut node: Gd<Node>, methods: &[(&str, &str)]) {
    for &(signal, method) in methods {
        let callable = node.callable(method);
        node.connect(signal, &callable);
    }
}

/// Has `_on_frame` called in each frame from now on.
pub fn follow_frames(node: &Gd<Node>) {
    let callable = node.callable("_on_frame");
    if let Some(mut tree) =
        node.get_tree_or_null().filter(|tree| !tree.is_connected("process_frame", &callable))
    {
        tree.connect("process_frame", &callable);
    }
}

/// Where there is none, one that takes every point to NaN.
pub fn inverse(transform: Transform2D) -> Transform2D {
    let determinant = transform.determinant();
    if determinant.is_normal() { transform.affine_inverse() } else { transform * f32::NAN }
}

/// A problem, as a configuration warning.
pub fn sentence(problem: &str) -> GString {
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

/// Refuses a number that is negative or not finite.
pub fn amount(name: &'static str, value: f64) -> fast_grid::Result<f64> {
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
