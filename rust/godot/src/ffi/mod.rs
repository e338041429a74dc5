//! The lowest layer: everything that calls the engine's C interface or private parts of gdext. All
//! `unsafe` code of the extension is here, apart from the entry point. This layer uses nothing from
//! the other two.
//!
//! Members are registered through [`Api`] instead of gdext's `#[func]`, for three reasons. A
//! `#[func]` method makes a system call, so it takes ten times as long as the engine's own
//! `set_point_solid`. It cannot use a named enum as a type. It also marks every `&self` method as
//! const.

mod api;
mod argument;
mod callable;
mod class;
mod deferred;
mod enums;
mod handle;
mod layout;
mod method;
mod script;
mod state_table;
pub mod timing;
mod variant;

pub use api::Api;
pub use argument::StateOf;
pub use callable::{CallFailure, try_call};
pub(crate) use class::class;
pub use class::{Class, GetState, Instance, Static};
pub use deferred::Deferred;
pub use enums::{BadEnum, Enum, ScriptEnum};
use godot::builtin::Callable;
use godot::meta::ToGodot;
pub use godot::register::info::{PropertyHint as Hint, PropertyUsageFlags as Usage};
pub use handle::Handle;
pub use layout::check_layout;
pub use method::report;
pub use script::ScriptMethod;
pub use variant::{Plain, dictionary_array, plain_array};

/// Wraps a closure in a `Callable` that any thread may call or drop.
pub fn callable<R: ToGodot>(
    name: &'static str,
    function: impl Fn() -> R + Send + Sync + 'static,
) -> Callable {
    #[cfg(any(not(target_family = "wasm"), target_feature = "atomics"))]
    return Callable::from_sync_fn(name, move |_| function());
    #[cfg(all(target_family = "wasm", not(target_feature = "atomics")))]
    return Callable::from_fn(name, move |_| function());
}

/// Gives the editor the help for one class, in the XML format of the engine's class reference.
pub fn load_help(xml: &str) {
    // SAFETY: the text is UTF-8 of that length, and the engine copies it.
    unsafe {
        godot::sys::interface_fn!(editor_help_load_xml_from_utf8_chars_and_len)(
            xml.as_ptr().cast(),
            xml.len() as i64,
        )
    }
}
