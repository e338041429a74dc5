//! The two entry points through which the engine calls a Rust function: with typed pointers, and
//! with Variants.

use std::ffi::c_void;
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use godot::builtin::{Variant, VariantType};
use godot::global::godot_error;
use godot::meta::shape::GodotShape;
use godot::meta::{GodotType, ToGodot};
use godot::sys::{self, GodotFfi, PtrcallType};

use super::argument::{Argument, Arguments, Pointers, Variants};
use super::class::Receiver;
use super::timing;

/// The data that the engine passes back to a method's entry points. It is never freed.
pub(super) struct Method<F> {
    pub function: F,
    pub name: &'static str,
    /// The default values of the last arguments. They are never dropped, so they must own no
    /// memory.
    pub defaults: Vec<Variant>,
    /// The number of queries that one call counts as, if the monitors time the method.
    pub queries: Option<u64>,
}

/// What a method may return: a value, or a `Result` whose error is logged.
pub trait Outcome<Marker> {
    type Value: ToGodot + Default;
    type Error: Display;

    fn into_result(self) -> Result<Self::Value, Self::Error>;
}

impl<T: ToGodot + Default> Outcome<()> for T {
    type Value = T;
    type Error = std::convert::Infallible;

    #[inline]
    fn into_result(self) -> Result<T, Self::Error> {
        Ok(self)
    }
}

impl<T: ToGodot + Default, E: Display> Outcome<Result<(), ()>> for Result<T, E> {
    type Value = T;
    type Error = E;

    #[inline]
    fn into_result(self) -> Self {
        self
    }
}

/// The index of an argument that could not be converted, and the type that it should have had.
type BadArgument = (usize, VariantType);

/// A function that takes `&State` and up to six arguments. `Signature` is only there to keep the
/// implementations for different signatures from overlapping.
pub trait Function<State, Signature>: 'static {
    type Value: ToGodot + Default;
    type Error: Display;
    const ARITY: usize;

    fn shapes() -> Vec<GodotShape>;

    /// # Safety
    /// `arguments` must come from a call to a method that was registered with [`Self::shapes`].
    unsafe fn call(
        &self,
        this: &State,
        arguments: impl Arguments,
    ) -> Result<Result<Self::Value, Self::Error>, BadArgument>;
}

macro_rules! impl_function {
    ($($argument:ident $index:tt),*) => {
        impl<State, F, R, Marker, $($argument: Argument),*>
            Function<State, (R, Marker, $($argument),*)> for F
        where
            F: Fn(&State, $($argument),*) -> R + 'static,
            R: Outcome<Marker>,
        {
            type Value = R::Value;
            type Error = R::Error;
            const ARITY: usize = <[usize]>::len(&[$($index),*]);

            fn shapes() -> Vec<GodotShape> {
                vec![$($argument::shape()),*]
            }

            #[inline]
            unsafe fn call(
                &self,
                this: &State,
                _arguments: impl Arguments,
            ) -> Result<Result<R::Value, R::Error>, BadArgument> {
                let outcome = self(this, $({
                    // SAFETY: `shapes` lists this type at this index.
                    let value = unsafe { _arguments.get($index) };
                    value.ok_or(($index, $argument::KIND))?
                }),*);
                Ok(outcome.into_result())
            }
        }
    };
}

impl_function!();
impl_function!(A0 0);
impl_function!(A0 0, A1 1);
impl_function!(A0 0, A1 1, A2 2);
impl_function!(A0 0, A1 1, A2 2, A3 3);
impl_function!(A0 0, A1 1, A2 2, A3 3, A4 4);
impl_function!(A0 0, A1 1, A2 2, A3 3, A4 4, A5 5);

impl<F> Method<F> {
    /// Runs the function. An error is logged here, and a panic by gdext's panic hook. After either,
    /// the script continues with the default value of the result's type.
    ///
    /// # Safety
    /// `instance` and `arguments` must come from the engine's call to this method.
    #[inline]
    unsafe fn run<C: Receiver, S>(
        &self,
        instance: sys::GDExtensionClassInstancePtr,
        arguments: impl Arguments,
    ) -> Result<F::Value, BadArgument>
    where
        F: Function<C::State, S>,
    {
        let _timer = self.queries.and_then(timing::time);
        let call = || {
            // SAFETY: the caller guarantees both the object and the arguments.
            let outcome = unsafe { C::enter(instance, |this| self.function.call(this, arguments)) };
            Ok(outcome?.unwrap_or_else(|error| report::<C::Class, _>(self.name, &error)))
        };
        catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|_| Ok(F::Value::default()))
    }
}

/// Logs why a call was refused, and returns the default value of the result's type.
#[cold]
pub fn report<C: godot::obj::GodotClass, T: Default>(method: &str, problem: &dyn Display) -> T {
    godot_error!("{}.{method}: {problem}.", C::class_id());
    T::default()
}

pub(super) unsafe extern "C" fn typed_call<C: Receiver, S, F: Function<C::State, S>>(
    method: *mut c_void,
    instance: sys::GDExtensionClassInstancePtr,
    arguments: *const sys::GDExtensionConstTypePtr,
    result: sys::GDExtensionTypePtr,
) {
    // SAFETY: the engine passes what was registered, a live object and room for the result.
    unsafe {
        let method = &*method.cast::<Method<F>>();
        let value =
            method.run::<C, S>(instance, Pointers(arguments)).unwrap_or_else(|(index, _)| {
                let problem = format!(
                    "argument {} has been freed or has the wrong type; pass a value of the type \
                 that the help lists",
                    index + 1
                );
                report::<C::Class, _>(method.name, &problem)
            });
        value.to_godot_owned().into_ffi().move_return_ptr(result, PtrcallType::Standard);
    }
}

pub(super) unsafe extern "C" fn untyped_call<C: Receiver, S, F: Function<C::State, S>>(
    method: *mut c_void,
    instance: sys::GDExtensionClassInstancePtr,
    arguments: *const sys::GDExtensionConstVariantPtr,
    count: sys::GDExtensionInt,
    result: sys::GDExtensionVariantPtr,
    status: *mut sys::GDExtensionCallError,
) {
    // SAFETY: the engine passes what was registered, a live object, `count` Variants, a null
    // Variant for the result and room for the status.
    unsafe {
        let (method, count) = (&*method.cast::<Method<F>>(), count as usize);
        let required = F::ARITY - method.defaults.len();
        let (error, argument, expected) = if count > F::ARITY {
            (sys::GDEXTENSION_CALL_ERROR_TOO_MANY_ARGUMENTS, 0, F::ARITY as i32)
        } else if count < required {
            (sys::GDEXTENSION_CALL_ERROR_TOO_FEW_ARGUMENTS, 0, required as i32)
        } else {
            let given =
                if count == 0 { &[] } else { std::slice::from_raw_parts(arguments.cast(), count) };
            match method.run::<C, S>(
                instance,
                Variants { given, defaults: &method.defaults[count - required..] },
            ) {
                Ok(value) => {
                    if size_of::<F::Value>() > 0 {
                        result.cast::<Variant>().write(value.to_variant());
                    }
                    (sys::GDEXTENSION_CALL_OK, 0, 0)
                }
                Err((index, kind)) => {
                    (sys::GDEXTENSION_CALL_ERROR_INVALID_ARGUMENT, index as i32, kind.ord)
                }
            }
        };
        status.write(sys::GDExtensionCallError { error, argument, expected });
    }
}
