//! Calls a method of an object's script, at half the cost of `Object::call`.

use std::mem::MaybeUninit;

use godot::builtin::{StringName, Variant, VariantType, Vector2i};
use godot::classes::RefCounted;
use godot::obj::Gd;
use godot::sys::{self, interface_fn};

use super::Handle;
use super::layout::is_layout_known;
use super::variant::{PlainVariant, plain_value};

/// A script's method that takes two cells and returns a number.
pub struct ScriptMethod<'a> {
    /// This reference keeps the object alive if the method drops every other one.
    object: Gd<RefCounted>,
    name: &'a StringName,
}

impl<'a> ScriptMethod<'a> {
    /// Looks for each method in the object's script and in the scripts that it extends.
    pub fn find<const N: usize>(
        object: Handle<RefCounted>,
        names: &'a [StringName; N],
    ) -> [Option<Self>; N] {
        let pointer = object.pointer();
        names.each_ref().map(|name| {
            // SAFETY: the object is alive, because no script has run since it was looked up.
            let exists =
                unsafe { godot::private::has_virtual_script_method(pointer?, name.string_sys()) };
            Some(Self { object: exists.then(|| object.get())??, name })
        })
    }

    /// Calls the method, and returns `None` if it could not be called.
    #[inline]
    pub fn call(&self, a: Vector2i, b: Vector2i) -> Option<f32> {
        let values = [a, b].map(PlainVariant::new);
        let ordinary = (!is_layout_known()).then(|| values.map(PlainVariant::to_variant));
        let arguments = match &ordinary {
            Some(values) => values.each_ref().map(Variant::var_sys),
            None => values.each_ref().map(|value| std::ptr::from_ref(value).cast()),
        };
        let mut result = MaybeUninit::<Variant>::uninit();
        let mut status = sys::default_call_error();
        // SAFETY: the engine initialises the result, whether or not the call succeeds. A float
        // owns nothing, so it need not be dropped.
        let result = unsafe {
            interface_fn!(object_call_script_method)(
                self.object.obj_sys(),
                self.name.string_sys(),
                arguments.as_ptr(),
                2,
                result.as_mut_ptr().cast(),
                &raw mut status,
            );
            if let Some(float) = plain_value(result.assume_init_ref(), VariantType::FLOAT) {
                return Some(float.cast::<f64>().read() as f32);
            }
            result.assume_init()
        };
        (status.error == sys::GDEXTENSION_CALL_OK).then(|| to_real(&result))
    }
}

/// Converts any Variant to a float, in the way that the engine does.
fn to_real(variant: &Variant) -> f32 {
    match variant.get_type() {
        VariantType::FLOAT => variant.to::<f64>() as f32,
        VariantType::INT => variant.to::<i64>() as f32,
        VariantType::BOOL => f32::from(variant.booleanize()),
        VariantType::STRING => variant.stringify().to_float() as f32,
        _ => 0.0,
    }
}
