//! Results for which a refused call must not give their type's empty value.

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
    /// A cost of 0 would read as "already there".
    Cost(f64) = f64::INFINITY
}
result! {
    /// A number of which 0 is a good value.
    Whole(i64) = -1
}
result! {
    /// Cells of either type, for which gdext has no empty value.
    AnyCells(AnyArray) = VarArray::new().upcast_any_array()
}
