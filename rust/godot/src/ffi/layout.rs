//! Checks, when the library loads, that the engine lays out Variants and arrays as
//! [`variant`](super::variant) expects.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use godot::prelude::*;
use godot::sys::{GodotFfi, interface_fn};

use super::variant::{PlainVariant, sized_array, value_of};

static IS_LAYOUT_KNOWN: AtomicBool = AtomicBool::new(false);

#[inline]
pub(super) fn is_layout_known() -> bool {
    IS_LAYOUT_KNOWN.load(Relaxed)
}

/// Turns direct access on if the engine's layout is the expected one.
pub fn check_layout() {
    let is_forced_off =
        cfg!(debug_assertions) && std::env::var_os("FAST_GRID_UNKNOWN_LAYOUT").is_some();
    let is_known = !is_forced_off && variants_match() && arrays_match().is_some();
    IS_LAYOUT_KNOWN.store(is_known, Relaxed);
    if !is_known {
        godot_warn!(
            "This build of Godot stores values in an unknown way, so FastGrid's calls are slower."
        );
    }
}

fn variants_match() -> bool {
    fn matches<T: ToGodot>(value: T) -> bool {
        holds(&value.to_variant(), &value)
    }
    let object = RefCounted::new_gd();
    size_of::<PlainVariant>() == size_of::<Variant>()
        && holds(&Variant::nil(), &())
        && holds(&object.to_variant(), &object.instance_id().to_i64())
        && matches(true)
        && matches(0x0102_0304_0506_0708_i64)
        && matches(0.1_f64)
        && matches(Vector2::new(0.1, 0.2))
        && matches(Vector2i::new(1, -2))
        && matches(Vector3::new(0.1, 0.2, 0.3))
        && matches(Vector3i::new(1, -2, 3))
        && matches(Rect2::from_components(0.1, 0.2, 0.3, 0.4))
        && matches(Rect2i::from_components(1, -2, 3, 4))
}

/// Checks that the elements of a resized array are contiguous, and are separate dictionaries.
fn arrays_match() -> Option<()> {
    let (mut array, first) = sized_array::<VarDictionary>(3)?;
    for index in 0..3 {
        // SAFETY: the index is in bounds, so the result points to a Variant of the array.
        let element = unsafe {
            &*interface_fn!(array_operator_index)(array.sys_mut(), index as i64).cast::<Variant>()
        };
        let mut dictionary = element.try_to::<VarDictionary>().ok()?;
        // SAFETY: the engine's dictionary is one pointer.
        let pointer = unsafe { dictionary.sys().cast::<usize>().read() };
        let is_in_place = std::ptr::eq(element, first.wrapping_add(index));
        (is_in_place && holds(element, &pointer) && dictionary.is_empty()).then_some(())?;
        dictionary.set(0, 0);
    }
    Some(())
}

/// Whether the Variant has its type and the bytes of `value` where a [`PlainVariant`] has them.
/// `T` must have no padding, and must fit there.
fn holds<T>(variant: &Variant, value: &T) -> bool {
    let (stored, expected) = (value_of(variant), std::ptr::from_ref(value).cast::<u8>());
    // SAFETY: the sizes have been compared, so the reads are within the Variant. They are volatile
    // because the engine need not have written these bytes if its layout differs.
    unsafe {
        std::ptr::from_ref(variant).cast::<i32>().read_volatile() == variant.get_type().ord
            && (0..size_of::<T>()).all(|at| stored.add(at).read_volatile() == *expected.add(at))
    }
}
