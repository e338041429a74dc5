//! Converts between the core's `f32` and the engine's `real`, which is an `f64` in a
//! double-precision build of Godot.

use godot::builtin::{RealConv, Vector2, Vector3, real};

/// Does for vectors what gdext's [`RealConv`] does for single numbers.
pub trait VectorConv<const N: usize> {
    fn from_f32(parts: [f32; N]) -> Self;

    fn as_f32(&self) -> [f32; N];
}

macro_rules! impl_vector_conv {
    ($vector:ident, $parts:literal) => {
        impl VectorConv<$parts> for $vector {
            #[inline]
            fn from_f32(parts: [f32; $parts]) -> Self {
                Self::from_array(parts.map(real::from_f32))
            }

            #[inline]
            fn as_f32(&self) -> [f32; $parts] {
                self.to_array().map(RealConv::as_f32)
            }
        }
    };
}

impl_vector_conv!(Vector2, 2);
impl_vector_conv!(Vector3, 3);
