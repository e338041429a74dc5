//! Named enums, such as `FastAStarGrid2D.DiagonalMode`, as the types of arguments and results.

use std::marker::PhantomData;

use godot::meta::conv::ByValue;
use godot::meta::error::ConvertError;
use godot::meta::shape::GodotShape;
use godot::meta::{FromGodot, GodotConvert, ToGodot};
use godot::obj::GodotClass;
use godot::register::info::{ParamMetadata, PropertyHintInfo, PropertyUsageFlags};

/// A number that is not a value of its enum.
#[derive(Debug, thiserror::Error)]
#[error("{value} is not a value of the enum {name}; use a constant from {first} to {last}")]
pub struct BadEnum {
    value: i64,
    name: &'static str,
    first: &'static str,
    last: &'static str,
}

pub trait ScriptEnum: Copy + PartialEq + 'static {
    const NAME: &str;
    /// Each value with the name of its constant. A value's number is its index in this list. An
    /// entry with an empty name skips a number.
    const VALUES: &[(Self, &str)];
    /// The name of a constant that counts the values.
    const COUNT_NAME: Option<&str> = None;
    /// The engine class that declares the enum, or `None` if a class of this addon does.
    const OWNER: Option<&str> = None;
    /// The labels that the inspector shows, separated by commas.
    const LABELS: &str = "";
}

/// A number that a script passes, or gets, as the enum `E` of the class `C`.
pub struct Enum<C, E>(i64, PhantomData<(C, E)>);

impl<C, E: ScriptEnum> Enum<C, E> {
    pub fn get(self) -> Result<E, BadEnum> {
        let found = usize::try_from(self.0).ok().and_then(|index| E::VALUES.get(index));
        found.map(|&(value, _)| value).ok_or(BadEnum {
            value: self.0,
            name: E::NAME,
            first: E::VALUES[0].1,
            last: E::VALUES[E::VALUES.len() - 1].1,
        })
    }
}

impl<C, E: ScriptEnum> From<E> for Enum<C, E> {
    fn from(value: E) -> Self {
        let index = E::VALUES.iter().position(|&(listed, _)| listed == value);
        Self(index.expect("every value is listed") as i64, PhantomData)
    }
}

impl<C, E> Default for Enum<C, E> {
    fn default() -> Self {
        Self(0, PhantomData)
    }
}

impl<C: GodotClass, E: ScriptEnum> GodotConvert for Enum<C, E> {
    type Via = i64;

    fn godot_shape() -> GodotShape {
        GodotShape::Custom {
            variant_type: godot::builtin::VariantType::INT,
            var_hint: PropertyHintInfo::none(),
            export_hint: PropertyHintInfo {
                hint: godot::register::info::PropertyHint::ENUM,
                hint_string: E::LABELS.into(),
            },
            class_name: Some(
                format!("{}.{}", E::OWNER.unwrap_or(&C::class_id().to_string()), E::NAME).into(),
            ),
            usage_flags: PropertyUsageFlags::CLASS_IS_ENUM,
            metadata: ParamMetadata::NONE,
        }
    }
}

impl<C: GodotClass, E: ScriptEnum> ToGodot for Enum<C, E> {
    type Pass = ByValue;

    fn to_godot(&self) -> i64 {
        self.0
    }
}

impl<C: GodotClass, E: ScriptEnum> FromGodot for Enum<C, E> {
    fn try_from_godot(value: i64) -> Result<Self, ConvertError> {
        Ok(Self(value, PhantomData))
    }
}
