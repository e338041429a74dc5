//! Calls a `Callable`, and tells whether that worked. `Callable::call` returns null if it did not.

use std::mem::MaybeUninit;

use godot::builtin::{Callable, StringName, Variant};
use godot::meta::ToGodot;
use godot::sys::{self, SysPtr, interface_fn};

pub enum CallFailure {
    /// The function does not take the type of the argument with this index.
    WrongType(usize),
    Other,
}

pub fn try_call(callable: &Callable, arguments: &[Variant]) -> Result<Variant, CallFailure> {
    let (callable, method) = (callable.to_variant(), StringName::from("call"));
    let pointers: Vec<_> = arguments.iter().map(Variant::var_sys).collect();
    let mut result = MaybeUninit::<Variant>::uninit();
    let mut status = sys::default_call_error();
    // SAFETY: every pointer outlives the call, which does not change `callable`. The engine
    // initialises the result, whether or not the call succeeds.
    let result = unsafe {
        interface_fn!(variant_call)(
            SysPtr::force_mut(callable.var_sys()),
            method.string_sys(),
            pointers.as_ptr(),
            pointers.len() as i64,
            result.as_mut_ptr().cast(),
            &raw mut status,
        );
        result.assume_init()
    };
    match status.error {
        sys::GDEXTENSION_CALL_OK => Ok(result),
        sys::GDEXTENSION_CALL_ERROR_INVALID_ARGUMENT => {
            Err(CallFailure::WrongType(status.argument as usize))
        }
        _ => Err(CallFailure::Other),
    }
}
