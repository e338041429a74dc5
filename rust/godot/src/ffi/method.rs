//! The two entry points through which the engine calls a Rust function: with typed pointers, and
//! with Variants.

use std::ffi::c_void;
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use godot::builtin::{Variant, VariantType};
use godot::global::godot_error;
use godot::meta::shape::GodotShape;
use godot::meta::{FromGodot, GodotConvert, GodotType, ToGodot};
use godot::sys::{self, ExtVariantType, GodotFfi, PtrcallType};

use super::instance::Receiver;
use super::timing;
use super::variant::plain_value;

type Ffi<T> = <<T as GodotConvert>::Via as GodotType>::Ffi;

/// What a method's entry points are given. It lives as long as the library.
pub(super) struct Method<F> {
    pub function: F,
    pub name: &'static str,
    /// Of the last arguments. Only values that own nothing.
    pub defaults: Vec<Variant>,
    /// The queries that a call counts as, if the monitors time it.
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

/// A function of `&C` and up to four arguments. `Signature` only tells the cases apart.
pub trait Function<C, Signature>: 'static {
    type Value: ToGodot + Default;
    type Error: Display;
    const ARITY: usize;

    fn shapes() -> Vec<GodotShape>;

    /// Fails with the index and the type of an argument that could not be converted.
    fn call(
        &self,
        this: &C,
        source: impl Source,
    ) -> Result<Result<Self::Value, Self::Error>, (usize, VariantType)>;
}

macro_rules! impl_function {
    ($($argument:ident $index:tt),*) => {
        impl<C, F, R, Marker, $($argument: FromGodot),*> Function<C, (R, Marker, $($argument),*)> for F
        where
            F: Fn(&C, $($argument),*) -> R + 'static,
            R: Outcome<Marker>,
        {
            type Value = R::Value;
            type Error = R::Error;
            const ARITY: usize = <[usize]>::len(&[$($index),*]);

            fn shapes() -> Vec<GodotShape> {
                vec![$($argument::godot_shape()),*]
            }

            #[inline]
            fn call(&self, this: &C, _source: impl Source) -> Result<Result<R::Value, R::Error>, (usize, VariantType)> {
                Ok(self(this, $(_source.get($index).ok_or(($index, kind_of::<$argument>()))?),*).into_result())
            }
        }
    };
}

impl_function!();
impl_function!(A0 0);
impl_function!(A0 0, A1 1);
impl_function!(A0 0, A1 1, A2 2);
impl_function!(A0 0, A1 1, A2 2, A3 3);

#[inline]
fn kind_of<T: GodotConvert>() -> VariantType {
    match Ffi::<T>::VARIANT_TYPE {
        ExtVariantType::Concrete(kind) => kind,
        ExtVariantType::Variant => VariantType::NIL,
    }
}

/// The arguments of one call.
pub trait Source {
    fn get<T: FromGodot>(&self, index: usize) -> Option<T>;
}

/// # Safety
/// `pointer` is to a `T` as the engine passes it in a typed call.
#[inline]
unsafe fn read<T: FromGodot>(pointer: sys::GDExtensionTypePtr) -> Option<T> {
    // SAFETY: the caller's promise.
    let ffi = unsafe { Ffi::<T>::from_arg_ptr(pointer, PtrcallType::Standard) };
    T::try_from_godot(T::Via::try_from_ffi(ffi).ok()?).ok()
}

struct Typed(*const sys::GDExtensionConstTypePtr);

impl Source for Typed {
    #[inline]
    fn get<T: FromGodot>(&self, index: usize) -> Option<T> {
        // SAFETY: a typed call has every argument, of the type that was registered.
        unsafe { read(self.0.add(index).read().cast_mut()) }
    }
}

struct Untyped<'a> {
    given: &'a [&'a Variant],
    /// The defaults of the arguments after those.
    rest: &'a [Variant],
}

impl Source for Untyped<'_> {
    #[inline]
    fn get<T: FromGodot>(&self, index: usize) -> Option<T> {
        let variant =
            self.given.get(index).copied().unwrap_or_else(|| &self.rest[index - self.given.len()]);
        match plain_value(variant, kind_of::<T>()) {
            // SAFETY: a plain value lies in its Variant just as a typed call passes it.
            Some(pointer) => unsafe { read(pointer) },
            None => variant.try_to_relaxed().ok(),
        }
    }
}

impl<F> Method<F> {
    /// Runs the function. After an error or a panic, which gdext's hook logs, the script goes on
    /// with the empty value of the result's type.
    #[inline]
    fn run<C: Receiver, S>(
        &self,
        this: &C,
        source: impl Source,
    ) -> Result<F::Value, (usize, VariantType)>
    where
        F: Function<C, S>,
    {
        let _timer = self.queries.and_then(timing::time);
        let call = || {
            Ok(self
                .function
                .call(this, source)?
                .unwrap_or_else(|error| report::<C::Class, _>(self.name, &error)))
        };
        catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|_| Ok(F::Value::default()))
    }
}

/// Logs why a call was refused, and gives the empty value of its result's type.
#[cold]
pub fn report<C: godot::obj::GodotClass, T: Default>(method: &str, problem: &dyn Display) -> T {
    godot_error!("{}.{method}: {problem}.", C::class_id());
    T::default()
}

pub(super) unsafe extern "C" fn typed_call<C: Receiver, S, F: Function<C, S>>(
    method: *mut c_void,
    instance: sys::GDExtensionClassInstancePtr,
    arguments: *const sys::GDExtensionConstTypePtr,
    result: sys::GDExtensionTypePtr,
) {
    // SAFETY: the engine passes what was registered, a live object and room for the result.
    unsafe {
        let method = &*method.cast::<Method<F>>();
        let value =
            method.run(C::resolve(instance), Typed(arguments)).unwrap_or_else(|(index, _)| {
                report::<C::Class, _>(
                    method.name,
                    &format_args!("argument {} is freed or of the wrong type", index + 1),
                )
            });
        value.to_godot_owned().into_ffi().move_return_ptr(result, PtrcallType::Standard);
    }
}

pub(super) unsafe extern "C" fn untyped_call<C: Receiver, S, F: Function<C, S>>(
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
            match method.run(
                C::resolve(instance),
                Untyped { given, rest: &method.defaults[count - required..] },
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
