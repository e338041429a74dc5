//! Typed wrappers for the engine classes that are called by name.
//!
//! The addon uses gdext's smallest set of bindings, which builds several times faster than the full
//! set. Each class or method that the small set lacks is wrapped once here, so no other module
//! passes the name of an engine method as text.

mod astar_grid;
mod drawing;
mod editor;
mod grid_map;
mod image;
mod outlines;
mod performance;
mod shapes;
mod tiles;

pub use astar_grid::AStarGrid2D;
pub use drawing::{Align, Canvas, Font, Geometry2D};
pub use editor::is_selected;
use godot::classes::ClassDb;
use godot::meta::conv::ByValue;
use godot::meta::shape::GodotShape;
use godot::prelude::*;
use godot::register::info::{ParamMetadata, PropertyHintInfo, PropertyUsageFlags};
pub use grid_map::{GridMap, MeshLibrary, PlacedItem, Volume};
pub use image::{Image, ImageTexture};
pub use outlines::{outlines, shape_outlines};
pub use performance::Performance;
pub use shapes::*;
pub use tiles::*;

use crate::support::error::{Error, Result};

/// A wrapper for an object of one engine class.
pub trait EngineClass: Sized {
    /// The nearest base class that gdext has bindings for.
    type Base: Inherits<Object>;
    const NAME: &str;

    /// Wraps an object without checking its class.
    fn wrap(object: Gd<Self::Base>) -> Self;

    /// Wraps an object if it is of this class.
    fn cast<T: Inherits<Object>>(object: &Gd<T>) -> Option<Self> {
        let object = object.clone().upcast::<Object>();
        object.is_class(Self::NAME).then(|| object.try_cast().ok().map(Self::wrap))?
    }
}

/// Declares a wrapper with typed methods (`fn`) and typed getters of properties (`var`).
///
/// A script can free the object, or replace a method with one that returns something else. The
/// wrapper then returns the default value of the type.
macro_rules! engine_class {
    ($class:ident: $base:ident {
        $(var $property:ident: $type:ty;)*
        $(fn $method:ident($($argument:ident: $kind:ty),*) $(-> $result:ty)?;)*
    }) => {
        #[derive(Clone, PartialEq)]
        pub struct $class(pub Gd<$base>);

        impl super::EngineClass for $class {
            type Base = $base;
            const NAME: &str = stringify!($class);

            fn wrap(object: Gd<$base>) -> Self {
                Self(object)
            }
        }

        impl $class {
            $(pub fn $property(&self) -> $type {
                super::get(&self.0, stringify!($property))
            })*

            $(pub fn $method(&mut self $(, $argument: $kind)*) $(-> $result)? {
                super::call(&mut self.0, stringify!($method), &[$($argument.to_variant()),*])
            })*
        }
    };
}
use engine_class;

fn get<T: Inherits<Object>, R: FromGodot + Default>(object: &Gd<T>, property: &str) -> R {
    let value = object.is_instance_valid().then(|| object.upcast_ref::<Object>().get(property));
    value.and_then(|value| value.try_to().ok()).unwrap_or_default()
}

fn call<T: Inherits<Object>, R: FromGodot + Default>(
    object: &mut Gd<T>,
    method: impl godot::meta::AsArg<StringName>,
    arguments: &[Variant],
) -> R {
    let value = object
        .is_instance_valid()
        .then(|| object.upcast_mut::<Object>().try_call(method, arguments));
    value.and_then(|value| value.ok()?.try_to().ok()).unwrap_or_default()
}

fn instantiate<T: EngineClass>() -> T {
    T::wrap(ClassDb::singleton().instantiate(T::NAME).to())
}

fn singleton<T: EngineClass<Base = Object>>() -> Option<T> {
    godot::classes::Engine::singleton().get_singleton(T::NAME).map(T::wrap)
}

/// An argument or a result that scripts see as a `T`. It may be null, or of another class.
pub struct Nullable<T: EngineClass>(pub Option<Gd<T::Base>>);

impl<T: EngineClass> Nullable<T> {
    /// Returns the object, or `None` if it is null or of another class.
    pub fn get(&self) -> Option<T> {
        T::cast(self.0.as_ref()?)
    }

    /// Returns the object, or an error about the argument `name`. `expected` is what to pass.
    pub fn require(&self, name: &'static str, expected: &'static str) -> Result<T> {
        let object = self.0.as_ref().ok_or(Error::Null { name, expected })?;
        T::cast(object).ok_or_else(|| Error::wrong_class(name, object, expected))
    }
}

impl<T: EngineClass> Default for Nullable<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: EngineClass> GodotConvert for Nullable<T> {
    type Via = Option<Gd<T::Base>>;

    fn godot_shape() -> GodotShape {
        GodotShape::Custom {
            variant_type: VariantType::OBJECT,
            var_hint: PropertyHintInfo::none(),
            export_hint: PropertyHintInfo::none(),
            class_name: Some(T::NAME.into()),
            usage_flags: PropertyUsageFlags::NONE,
            metadata: ParamMetadata::NONE,
        }
    }
}

impl<T: EngineClass> ToGodot for Nullable<T> {
    type Pass = ByValue;

    fn to_godot(&self) -> Self::Via {
        self.0.clone()
    }
}

impl<T: EngineClass> FromGodot for Nullable<T> {
    fn try_from_godot(object: Self::Via) -> std::result::Result<Self, ConvertError> {
        Ok(Self(object))
    }
}
