//! Result types for which a refused call must return something other than the usual empty value.

use godot::meta::conv::ByValue;
use godot::meta::shape::GodotShape;
use godot::prelude::*;

macro_rules! result {
    ($(#[$doc:meta])* $name:ident($inner:ty) = $refused:expr) => {
        $(#[$doc])*
        pub struct $name(pub $inner);

        impl Default for $name {
            fn default() -> Self {
                Self($refused)
            }
        }

        impl GodotConvert for $name {
            type Via = $inner;

            fn godot_shape() -> GodotShape {
                <$inner>::godot_shape()
            }
        }

        impl ToGodot for $name {
            type Pass = ByValue;

            #[inline]
            fn to_godot(&self) -> $inner {
                Clone::clone(&self.0)
            }
        }
    };
}

result! {
    /// A cost. A refused call returns infinity, because 0 would mean that the goal has been
    /// reached.
    Cost(f64) = f64::INFINITY
}
result! {
    /// A count or an index. A refused call returns -1, because 0 is a valid answer.
    IntOrMinusOne(i64) = -1
}
result! {
    /// An array of `Vector2i` or of `Vector3i`. gdext has no default value for `AnyArray`.
    AnyCells(AnyArray) = VarArray::new().upcast_any_array()
}
