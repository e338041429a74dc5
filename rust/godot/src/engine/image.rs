//! The engine's `Image` as a result. The bindings that this builds leave the class out.

use godot::builtin::{PackedFloat32Array, VariantType, vslice};
use godot::classes::{ClassDb, Resource};
use godot::meta::conv::ByValue;
use godot::meta::shape::GodotShape;
use godot::meta::{GodotConvert, ToGodot};
use godot::obj::{Gd, Singleton};
use godot::register::info::{ParamMetadata, PropertyHintInfo, PropertyUsageFlags};

#[derive(Default)]
pub struct Image(Option<Gd<Resource>>);

impl Image {
    /// One channel, row by row.
    pub fn of_floats(width: i32, height: i32, values: &PackedFloat32Array) -> Self {
        const FORMAT_RF: i64 = 8;
        let mut image = ClassDb::singleton().instantiate("Image").to::<Gd<Resource>>();
        image.call("set_data", vslice![width, height, false, FORMAT_RF, values.to_byte_array()]);
        Self(Some(image))
    }
}

impl GodotConvert for Image {
    type Via = Option<Gd<Resource>>;

    fn godot_shape() -> GodotShape {
        GodotShape::Custom {
            variant_type: VariantType::OBJECT,
            var_hint: PropertyHintInfo::none(),
            export_hint: PropertyHintInfo::none(),
            class_name: Some("Image".into()),
            usage_flags: PropertyUsageFlags::NONE,
            metadata: ParamMetadata::NONE,
        }
    }
}

impl ToGodot for Image {
    type Pass = ByValue;

    fn to_godot(&self) -> Self::Via {
        self.0.clone()
    }
}
