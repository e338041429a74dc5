//! Reads and writes small Variants directly. The C interface would take one or two calls for each.
//!
//! The interface does not promise how a Variant or an array is laid out, so everything here uses
//! the ordinary calls unless [the check](super::layout) of the layout has passed.

use std::mem::{MaybeUninit, offset_of};

use godot::builtin::inner::InnerArray;
use godot::builtin::{
    Array, GString, VarDictionary, Variant, VariantType, Vector2, Vector2i, Vector3, Vector3i, real,
};
use godot::meta::{Element, ToGodot};
use godot::sys::{self, GodotFfi, interface_fn};

use super::layout::is_layout_known;

/// A Variant as Godot 4.3 to 4.7 lay it out: a type, then the value.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct PlainVariant {
    kind: u32,
    value: Value,
}

/// The engine aligns this to 8 bytes on 32-bit systems too. gdext's `Variant` has only a pointer's
/// alignment, so a `Variant` must be read and written as if it were unaligned.
#[derive(Clone, Copy)]
#[repr(C, align(8))]
struct Value([u8; 4 * size_of::<real>()]);

impl PlainVariant {
    #[inline]
    pub(super) fn new<T: Plain>(value: T) -> Self {
        const { assert!(size_of::<T>() <= size_of::<Value>()) };
        let mut variant = Self { kind: T::KIND.ord as u32, value: Value([0; _]) };
        // SAFETY: the value fits, and `Plain` guarantees that it has no padding.
        unsafe { (&raw mut variant.value).cast::<T>().write_unaligned(value) };
        variant
    }

    /// Has the engine make the Variant, which works with any layout.
    #[cold]
    pub(super) fn to_variant(mut self) -> Variant {
        let mut variant = MaybeUninit::<Variant>::uninit();
        // SAFETY: the value is of the type `kind`, and the constructor initialises the Variant.
        unsafe {
            let construct = interface_fn!(get_variant_from_type_constructor)(self.kind as _);
            let construct = construct.expect("every plain type has a constructor");
            construct(variant.as_mut_ptr().cast(), (&raw mut self.value).cast());
            variant.assume_init()
        }
    }
}

/// A value that is stored inside its Variant and owns no memory.
///
/// # Safety
/// The type must have exactly the layout that the engine gives to a value of type `KIND` inside a
/// Variant. It must have no padding, and be no larger than four reals.
pub unsafe trait Plain: Copy {
    const KIND: VariantType;
}

// SAFETY: the engine stores a bool as one byte, which is 0 or 1.
unsafe impl Plain for bool {
    const KIND: VariantType = VariantType::BOOL;
}

// SAFETY: the engine stores a float as a double.
unsafe impl Plain for f64 {
    const KIND: VariantType = VariantType::FLOAT;
}

// SAFETY: the engine stores two reals, and so does the `repr(C)` struct of gdext.
unsafe impl Plain for Vector2 {
    const KIND: VariantType = VariantType::VECTOR2;
}

// SAFETY: the engine stores two `i32`, and so does the `repr(C)` struct of gdext.
unsafe impl Plain for Vector2i {
    const KIND: VariantType = VariantType::VECTOR2I;
}

// SAFETY: the engine stores three `i32`, and so does the `repr(C)` struct of gdext.
unsafe impl Plain for Vector3i {
    const KIND: VariantType = VariantType::VECTOR3I;
}

// SAFETY: the engine stores three reals, and so does the `repr(C)` struct of gdext.
unsafe impl Plain for Vector3 {
    const KIND: VariantType = VariantType::VECTOR3;
}

/// Returns the number of a Variant's type.
#[inline]
pub(super) fn kind_of(variant: &Variant) -> i32 {
    if !is_layout_known() {
        return variant.get_type().ord;
    }
    // SAFETY: the layouts agree, and the type is always initialised.
    unsafe { std::ptr::from_ref(variant).cast::<i32>().read() }
}

#[inline]
pub(super) fn value_of(variant: &Variant) -> *const u8 {
    std::ptr::from_ref(variant).cast::<u8>().wrapping_add(offset_of!(PlainVariant, value))
}

/// Returns a pointer to the value in `variant`, if the value is of type `kind`, that is one of the
/// types from `bool` to `Rect2i` that own no memory, and the value can be read directly.
#[inline]
pub(super) fn plain_value(variant: &Variant, kind: VariantType) -> Option<sys::GDExtensionTypePtr> {
    let is_plain = (VariantType::BOOL.ord..=VariantType::RECT2I.ord).contains(&kind.ord)
        && kind != VariantType::STRING;
    let value = value_of(variant).cast::<Value>();
    (is_plain && is_layout_known() && value.is_aligned() && kind_of(variant) == kind.ord)
        .then(|| value.cast_mut().cast())
}

/// Returns the instance id of the object in `variant`, even if that object has been freed. Returns
/// `None` if the id cannot be read directly.
#[inline]
pub(super) fn object_id(variant: &Variant) -> Option<u64> {
    (is_layout_known() && kind_of(variant) == VariantType::OBJECT.ord)
        // SAFETY: the value of an object's Variant begins with the instance id.
        .then(|| unsafe { value_of(variant).cast::<u64>().read_unaligned() })
}

/// Returns a new array of `len` elements and the address of the first. `len` must not be 0.
pub(super) fn sized_array<T: Element>(len: usize) -> Option<(Array<T>, *mut Variant)> {
    let mut array = Array::<T>::new();
    // gdext's own `resize` would go on to set each element by a call.
    let resized = InnerArray::from_outer_typed(&array).resize(len as i64) == 0;
    // SAFETY: the array has an element 0, and its elements are contiguous.
    let first =
        resized.then(|| unsafe { interface_fn!(array_operator_index)(array.sys_mut(), 0) })?;
    Some((array, first.cast()))
}

/// Returns a typed array of these values. If the engine runs out of memory, it logs that and the
/// array is empty.
pub fn plain_array<T: Plain + Element>(values: impl ExactSizeIterator<Item = T>) -> Array<T> {
    if !is_layout_known() {
        return values.collect();
    }
    let len = values.len();
    let Some((array, first)) = (len > 0).then(|| sized_array::<T>(len)).flatten() else {
        return Array::new();
    };
    for (index, value) in (0..len).zip(values) {
        // SAFETY: the index is in bounds, the array is not shared, and the default value that is
        // overwritten owns no memory.
        unsafe { first.add(index).cast::<PlainVariant>().write_unaligned(value.into()) };
    }
    array
}

/// Returns an array of dictionaries, which all have the same keys and hold plain values.
pub fn dictionary_array<const KEYS: usize>(
    keys: [&str; KEYS],
    rows: impl ExactSizeIterator<Item = [PlainVariant; KEYS]>,
) -> Array<VarDictionary> {
    let keys = keys.map(|key| GString::from(key).to_variant());
    if !is_layout_known() {
        let dictionary = |row: [PlainVariant; KEYS]| {
            let mut dictionary = VarDictionary::new();
            keys.iter().zip(row).for_each(|(key, value)| dictionary.set(key, &value.to_variant()));
            dictionary
        };
        return rows.map(dictionary).collect();
    }
    let len = rows.len();
    let Some((array, first)) = (len > 0).then(|| sized_array::<VarDictionary>(len)).flatten()
    else {
        return Array::new();
    };
    for (index, row) in (0..len).zip(rows) {
        // SAFETY: resizing a typed array makes each element a dictionary of its own, which lies
        // within its Variant. Indexing one with a new key gives a null that owns nothing.
        unsafe {
            let dictionary = &raw mut (*first.add(index).cast::<PlainVariant>()).value;
            for (key, value) in keys.iter().zip(row) {
                let slot =
                    interface_fn!(dictionary_operator_index)(dictionary.cast(), key.var_sys());
                slot.cast::<PlainVariant>().write_unaligned(value);
            }
        }
    }
    array
}

impl<T: Plain> From<T> for PlainVariant {
    fn from(value: T) -> Self {
        Self::new(value)
    }
}
