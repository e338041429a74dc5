//! Reads and writes small Variants directly. The C interface would take one or two calls for each.

use godot::builtin::inner::InnerArray;
use godot::builtin::{
    Array, GString, VarDictionary, Variant, VariantType, Vector2, Vector2i, Vector3i,
};
use godot::meta::{Element, ToGodot};
use godot::sys::{self, GodotFfi, interface_fn};

/// A Variant as every Godot 4 with 32-bit reals lays it out: a type, then the value.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct PlainVariant {
    kind: u32,
    value: [u64; 2],
}

const _: () = assert!(size_of::<PlainVariant>() == size_of::<Variant>());

impl PlainVariant {
    #[inline]
    pub(super) fn new<T: Plain>(value: T) -> Self {
        const { assert!(size_of::<T>() <= size_of::<[u64; 2]>()) };
        let mut variant = Self { kind: T::KIND.ord as u32, value: [0; 2] };
        // SAFETY: the value fits, and `Plain` guarantees its alignment and that it has no padding.
        unsafe { variant.value.as_mut_ptr().cast::<T>().write(value) };
        variant
    }
}

/// A value that is stored inside its Variant and owns no memory.
///
/// # Safety
/// The type must have exactly the layout that the engine gives to a value of type `KIND` inside a
/// Variant. It must have no padding, and need no more alignment than a `u64`.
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

// SAFETY: the engine stores two `f32`, and so does the `repr(C)` struct of gdext.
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

/// Returns the number of a Variant's type.
#[inline]
pub(super) fn kind_of(variant: &Variant) -> i32 {
    // SAFETY: the layouts agree, and the type is always initialised.
    unsafe { (*std::ptr::from_ref(variant).cast::<PlainVariant>()).kind as i32 }
}

#[inline]
fn value_of(variant: &Variant) -> *const u64 {
    std::ptr::from_ref(variant).wrapping_byte_add(std::mem::offset_of!(PlainVariant, value)).cast()
}

/// Returns a pointer to the value in `variant`, if the value is of type `kind` and that is one of
/// the types from `bool` to `Rect2i` that own no memory.
#[inline]
pub(super) fn plain_value(variant: &Variant, kind: VariantType) -> Option<sys::GDExtensionTypePtr> {
    let is_plain = (VariantType::BOOL.ord..=VariantType::RECT2I.ord).contains(&kind.ord)
        && kind != VariantType::STRING;
    (is_plain && kind_of(variant) == kind.ord).then(|| value_of(variant).cast_mut().cast())
}

/// Returns the instance id of the object in `variant`, even if that object has been freed.
#[inline]
pub(super) fn object_id(variant: &Variant) -> Option<u64> {
    // SAFETY: the value of an object's Variant begins with the instance id.
    (kind_of(variant) == VariantType::OBJECT.ord).then(|| unsafe { value_of(variant).read() })
}

/// Returns a new array of `len` elements and the address of the first. `len` must not be 0.
fn sized_array<T: Element>(len: usize) -> Option<(Array<T>, *mut Variant)> {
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
    let len = values.len();
    let Some((array, first)) = (len > 0).then(|| sized_array::<T>(len)).flatten() else {
        return Array::new();
    };
    for (index, value) in (0..len).zip(values) {
        // SAFETY: the index is in bounds, the array is not shared, and the default value that is
        // overwritten owns no memory.
        unsafe { first.add(index).cast::<PlainVariant>().write(PlainVariant::new(value)) };
    }
    array
}

/// Returns an array of dictionaries, which all have the same keys and hold plain values.
pub fn dictionary_array<const KEYS: usize>(
    keys: [&str; KEYS],
    rows: impl ExactSizeIterator<Item = [PlainVariant; KEYS]>,
) -> Array<VarDictionary> {
    let len = rows.len();
    let Some((array, first)) = (len > 0).then(|| sized_array::<VarDictionary>(len)).flatten()
    else {
        return Array::new();
    };
    let keys = keys.map(|key| GString::from(key).to_variant());
    for (index, row) in (0..len).zip(rows) {
        // SAFETY: resizing a typed array makes each element a dictionary of its own, which lies
        // within its Variant. Indexing one with a new key gives a null that owns nothing.
        unsafe {
            let dictionary = &raw mut (*first.add(index).cast::<PlainVariant>()).value;
            for (key, value) in keys.iter().zip(row) {
                let slot =
                    interface_fn!(dictionary_operator_index)(dictionary.cast(), key.var_sys());
                slot.cast::<PlainVariant>().write(value);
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
