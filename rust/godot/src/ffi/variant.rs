//! Reads and writes small Variants in place, where the C interface costs a call or two for each.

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
        // SAFETY: it fits, and no `Plain` type has padding or needs more alignment than a `u64`.
        unsafe { variant.value.as_mut_ptr().cast::<T>().write(value) };
        variant
    }
}

/// A value that lies within its Variant and owns nothing.
pub trait Plain: Copy {
    const KIND: VariantType;
}

impl Plain for bool {
    const KIND: VariantType = VariantType::BOOL;
}

impl Plain for f64 {
    const KIND: VariantType = VariantType::FLOAT;
}

impl Plain for Vector2 {
    const KIND: VariantType = VariantType::VECTOR2;
}

impl Plain for Vector2i {
    const KIND: VariantType = VariantType::VECTOR2I;
}

impl Plain for Vector3i {
    const KIND: VariantType = VariantType::VECTOR3I;
}

/// The value within `variant`, if it is of type `kind` and that is a type up to `Rect2i` that owns
/// nothing.
#[inline]
pub(super) fn plain_value(variant: &Variant, kind: VariantType) -> Option<sys::GDExtensionTypePtr> {
    let plain = std::ptr::from_ref(variant).cast::<PlainVariant>();
    let is_plain = (VariantType::BOOL.ord..=VariantType::RECT2I.ord).contains(&kind.ord)
        && kind != VariantType::STRING;
    // SAFETY: the layouts agree, and the type is always initialised.
    let (found, value) = unsafe { ((*plain).kind, &raw const (*plain).value) };
    (is_plain && found == kind.ord as u32).then_some(value.cast_mut().cast())
}

/// A new array of `len` elements, with the address of the first. `len` is not 0.
fn sized_array<T: Element>(len: usize) -> Option<(Array<T>, *mut Variant)> {
    let mut array = Array::<T>::new();
    // gdext's own `resize` would go on to set each element by a call.
    let resized = InnerArray::from_outer_typed(&array).resize(len as i64) == 0;
    // SAFETY: the array has an element 0, and its elements are contiguous.
    let first =
        resized.then(|| unsafe { interface_fn!(array_operator_index)(array.sys_mut(), 0) })?;
    Some((array, first.cast()))
}

/// A typed array of these values; an empty one if the engine had no memory, which it reports.
pub fn plain_array<T: Plain + Element>(values: impl ExactSizeIterator<Item = T>) -> Array<T> {
    let len = values.len();
    let Some((array, first)) = (len > 0).then(|| sized_array::<T>(len)).flatten() else {
        return Array::new();
    };
    for (index, value) in (0..len).zip(values) {
        // SAFETY: in bounds of an array that nobody else has, over a default that owns nothing.
        unsafe { first.add(index).cast::<PlainVariant>().write(PlainVariant::new(value)) };
    }
    array
}

/// An array of dictionaries that have the same keys and plain values.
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
