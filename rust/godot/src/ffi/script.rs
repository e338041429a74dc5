//! Calls a method of an object's script, at half the cost of `Object::call`.

use std::mem::MaybeUninit;

use godot::builtin::{StringName, Variant, VariantType, Vector2i};
use godot::classes::RefCounted;
use godot::obj::Base;
use godot::sys::{self, interface_fn};

use super::variant::{PlainVariant, plain_value};

/// An override that takes two cells and returns a number.
pub struct ScriptMethod<'a> {
    object: &'a Base<RefCounted>,
    name: &'a StringName,
}

impl<'a> ScriptMethod<'a> {
    /// `None` if neither the object's script nor one that it extends has the method.
    pub fn find(object: &'a Base<RefCounted>, name: &'a StringName) -> Option<Self> {
        // SAFETY: a live object and a name.
        let exists = unsafe {
            godot::private::has_virtual_script_method(object.obj_sys(), name.string_sys())
        };
        exists.then_some(Self { object, name })
    }

    /// `None` if the method could not be called at all.
    #[inline]
    pub fn call(&self, a: Vector2i, b: Vector2i) -> Option<f32> {
        let values = [a, b].map(PlainVariant::new);
        let arguments = values.each_ref().map(|value| std::ptr::from_ref(value).cast());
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

/// Converts as the engine converts any Variant to a float.
fn to_real(variant: &Variant) -> f32 {
    match variant.get_type() {
        VariantType::INT => variant.to::<i64>() as f32,
        VariantType::BOOL => f32::from(variant.booleanize()),
        VariantType::STRING => variant.stringify().to_float() as f32,
        _ => 0.0,
    }
}
