//! Converts the arguments of a call, which the engine passes as typed pointers or as Variants.

use std::sync::Arc;

use godot::builtin::{Variant, VariantType};
use godot::meta::shape::GodotShape;
use godot::meta::{FromGodot, GodotConvert, GodotType};
use godot::obj::Gd;
use godot::sys::{self, ExtVariantType, GodotFfi, PtrcallType, interface_fn};

use super::variant::{kind_of, object_id, plain_value};
use super::{Class, GetState, state_table};

type Ffi<T> = <<T as GodotConvert>::Via as GodotType>::Ffi;

/// A type that a method can take. A conversion returns `None` for a value of another type.
pub trait Argument: Sized {
    const KIND: VariantType;

    fn shape() -> GodotShape;

    /// # Safety
    /// `pointer` must point to a value of type `KIND`, as the engine passes it in a typed call.
    unsafe fn from_pointer(pointer: sys::GDExtensionTypePtr) -> Option<Self>;

    fn from_variant(variant: &Variant) -> Option<Self>;
}

impl<T: FromGodot> Argument for T {
    const KIND: VariantType = match Ffi::<T>::VARIANT_TYPE {
        ExtVariantType::Concrete(kind) => kind,
        ExtVariantType::Variant => VariantType::NIL,
    };

    fn shape() -> GodotShape {
        T::godot_shape()
    }

    #[inline]
    unsafe fn from_pointer(pointer: sys::GDExtensionTypePtr) -> Option<T> {
        // SAFETY: the caller guarantees the type.
        let ffi = unsafe { Ffi::<T>::from_arg_ptr(pointer, PtrcallType::Standard) };
        T::try_from_godot(T::Via::try_from_ffi(ffi).ok()?).ok()
    }

    #[inline]
    fn from_variant(variant: &Variant) -> Option<T> {
        match plain_value(variant, Self::KIND) {
            // SAFETY: a plain value has the same layout in a Variant as in a typed call.
            Some(pointer) => unsafe { Self::from_pointer(pointer) },
            None => variant.try_to_relaxed().ok(),
        }
    }
}

/// An argument that is null or an object of class `C`, for a method that needs only its state.
/// Making and dropping a `Gd` takes several engine calls, which cost more than a short query.
pub struct StateOf<C: Class>(pub Option<Arc<C::State>>);

impl<C: Class> StateOf<C> {
    /// Uses the table where it can. gdext judges the rest: freed objects and other classes.
    #[inline]
    fn find(id: Option<u64>, convert: impl FnOnce() -> Option<Option<Gd<C>>>) -> Option<Self> {
        match id.and_then(state_table::get::<C>) {
            Some(state) => Some(Self(Some(state))),
            None => Some(Self(convert()?.map(|object| object.state()))),
        }
    }
}

impl<C: Class> Argument for StateOf<C> {
    const KIND: VariantType = VariantType::OBJECT;

    fn shape() -> GodotShape {
        Option::<Gd<C>>::godot_shape()
    }

    #[inline]
    unsafe fn from_pointer(pointer: sys::GDExtensionTypePtr) -> Option<Self> {
        // SAFETY: a typed call passes an object as null, or as a pointer to its pointer.
        unsafe {
            let object = pointer.cast::<sys::GDExtensionObjectPtr>().as_ref();
            let Some(&object) = object.filter(|object| !object.is_null()) else {
                return Some(Self(None));
            };
            let id = interface_fn!(object_get_instance_id)(object);
            Self::find(Some(id), || Argument::from_pointer(pointer))
        }
    }

    #[inline]
    fn from_variant(variant: &Variant) -> Option<Self> {
        if kind_of(variant) == VariantType::NIL.ord {
            return Some(Self(None));
        }
        Self::find(object_id(variant), || Argument::from_variant(variant))
    }
}

/// The arguments of one call.
pub trait Arguments {
    /// # Safety
    /// The method must have been registered with a `T` as its argument at `index`.
    unsafe fn get<T: Argument>(&self, index: usize) -> Option<T>;
}

/// The arguments of a typed call, which has every argument in the type that was registered.
pub(super) struct Pointers(pub *const sys::GDExtensionConstTypePtr);

impl Arguments for Pointers {
    #[inline]
    unsafe fn get<T: Argument>(&self, index: usize) -> Option<T> {
        // SAFETY: the caller guarantees the index and the type.
        unsafe { T::from_pointer(self.0.add(index).read().cast_mut()) }
    }
}

/// The arguments of an untyped call.
pub(super) struct Variants<'a> {
    pub given: &'a [&'a Variant],
    /// The default values of the arguments that follow the given ones.
    pub defaults: &'a [Variant],
}

impl Arguments for Variants<'_> {
    #[inline]
    unsafe fn get<T: Argument>(&self, index: usize) -> Option<T> {
        let given = self.given.get(index).copied();
        T::from_variant(given.unwrap_or_else(|| &self.defaults[index - self.given.len()]))
    }
}
