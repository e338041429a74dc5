//! Objects of the engine's classes that the bindings leave out, which are called by name.

use godot::builtin::{PackedByteArray, VariantType, vslice};
use godot::classes::{ClassDb, Node2D, Resource};
use godot::meta::conv::ByValue;
use godot::meta::error::ConvertError;
use godot::meta::shape::GodotShape;
use godot::meta::{FromGodot, GodotConvert, ToGodot};
use godot::obj::{Gd, GodotClass, Singleton};
use godot::register::info::{ParamMetadata, PropertyHintInfo, PropertyUsageFlags};

use crate::support::error::{Error, Result};

/// A new resource of a class.
pub fn make(class: &str) -> Gd<Resource> {
    ClassDb::singleton().instantiate(class).to()
}

pub trait Foreign {
    type Base: GodotClass;

    /// The object, unless it is null or of another class.
    fn get(self) -> Result<Gd<Self::Base>>;
}

macro_rules! foreign {
    ($class:ident, $base:ty, $described:literal) => {
        #[derive(Default)]
        pub struct $class(pub Option<Gd<$base>>);

        impl Foreign for $class {
            type Base = $base;

            fn get(self) -> Result<Gd<$base>> {
                let object = self.0.ok_or(Error::Null($described))?;
                match object.is_class(stringify!($class)) {
                    true => Ok(object),
                    false => Err(Error::WrongClass(object.get_class().to_string(), $described)),
                }
            }
        }

        impl GodotConvert for $class {
            type Via = Option<Gd<$base>>;

            fn godot_shape() -> GodotShape {
                GodotShape::Custom {
                    variant_type: VariantType::OBJECT,
                    var_hint: PropertyHintInfo::none(),
                    export_hint: PropertyHintInfo::none(),
                    class_name: Some(stringify!($class).into()),
                    usage_flags: PropertyUsageFlags::NONE,
                    metadata: ParamMetadata::NONE,
                }
            }
        }

        impl ToGodot for $class {
            type Pass = ByValue;

            fn to_godot(&self) -> Self::Via {
                self.0.clone()
            }
        }

        impl FromGodot for $class {
            fn try_from_godot(object: Self::Via) -> std::result::Result<Self, ConvertError> {
                Ok(Self(object))
            }
        }
    };
}

foreign!(Image, Resource, "an Image");
foreign!(TileMapLayer, Node2D, "a TileMapLayer");

impl Image {
    pub const L8: i64 = 0;
    pub const RGBA8: i64 = 5;
    pub const RF: i64 = 8;
    pub const RGBAF: i64 = 11;

    pub fn new(width: i32, height: i32, format: i64, bytes: &PackedByteArray) -> Result<Self> {
        if bytes.is_empty() {
            return Err(Error::NoCells);
        }
        let mut image = make("Image");
        image.call("set_data", vslice![width, height, false, format, *bytes]);
        Ok(Self(Some(image)))
    }
}
