//! Everything that talks to the engine's C interface, or to private parts of gdext. All of the
//! addon's `unsafe` that concerns Godot is here.
//!
//! Classes are declared with gdext's derive, but their members are registered through [`Api`]
//! instead of `#[func]`, for three reasons. A `#[func]` call makes a system call, and so takes ten
//! times as long as the engine's own `set_point_solid`. It cannot have a named enum as a type. And
//! it marks every `&self` method as const.

mod api;
mod deferred;
mod enums;
mod handle;
mod instance;
mod method;
mod script;
pub mod timing;
mod variant;

pub use api::Api;
pub use deferred::Deferred;
pub use enums::{BadEnum, Enum, ScriptEnum};
use godot::builtin::Callable;
use godot::meta::ToGodot;
pub use godot::register::info::{PropertyHint as Hint, PropertyUsageFlags as Usage};
pub use handle::Handle;
pub(crate) use instance::impl_class;
pub use instance::{Class, Counted, Shortcut, Static};
pub use method::report;
pub use script::ScriptMethod;
pub use variant::{Plain, dictionary_array, plain_array};

/// A closure that any thread may call or drop.
pub fn callable<R: ToGodot>(
    name: &'static str,
    function: impl Fn() -> R + Send + Sync + 'static,
) -> Callable {
    #[cfg(not(target_family = "wasm"))]
    return Callable::from_sync_fn(name, move |_| function());
    #[cfg(target_family = "wasm")]
    return Callable::from_fn(name, move |_| function());
}

/// Gives the editor a class's help, in the format of the engine's own.
pub fn load_help(xml: &str) {
    // SAFETY: the text is UTF-8 of that length, and the engine copies it.
    unsafe {
        godot::sys::interface_fn!(editor_help_load_xml_from_utf8_chars_and_len)(
            xml.as_ptr().cast(),
            xml.len() as i64,
        )
    }
}
