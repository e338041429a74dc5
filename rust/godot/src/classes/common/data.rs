//! The `data` property, in which Godot stores a map, a world or walls.

use godot::global::var_to_bytes;
use godot::prelude::*;
use parking_lot::Mutex;

use crate::ffi::{Api, Class, Usage};
use crate::support::error::{Error, Result, describe};

pub trait Stored: 'static {
    fn unread(&self) -> &UnreadBytes;
    fn is_empty(&self) -> bool;
    fn to_bytes(&self) -> Result<PackedByteArray>;
    fn load_bytes(&self, bytes: &PackedByteArray) -> Result<()>;
}

/// The stored bytes of a resource that could not be read.
///
/// Godot loads a resource even if one of its properties is refused. The resource keeps the bytes
/// for as long as it is empty, so that saving its scene again loses nothing.
#[derive(Default)]
pub struct UnreadBytes(Mutex<Option<Vec<u8>>>);

impl UnreadBytes {
    pub fn forget(&self) {
        self.0.lock().take();
    }
}

pub fn register<S: Stored, C: Class<State = S>>(api: &Api<C>) {
    api.with_usage(Usage::STORAGE).property(
        "data",
        ("_set_data(data)", set::<S>),
        ("_get_data()", get::<S>),
    );
}

/// This takes a Variant, because Godot silently skips a setter whose argument has the wrong type.
fn set<S: Stored>(this: &S, value: Variant) -> Result<()> {
    this.unread().forget();
    let (outcome, bytes) = match value.try_to_relaxed::<PackedByteArray>() {
        Ok(bytes) => (this.load_bytes(&bytes), bytes),
        // Typed scripts rely on the getter returning bytes, so any other value is kept encoded.
        Err(_) => (Err(Error::NotBytes(describe(&value))), var_to_bytes(&value)),
    };
    outcome.inspect_err(|_| *this.unread().0.lock() = this.is_empty().then(|| bytes.to_vec()))
}

fn get<S: Stored>(this: &S) -> Result<PackedByteArray> {
    let unread = this.unread().0.lock().as_deref().map(PackedByteArray::from);
    unread.filter(|_| this.is_empty()).map_or_else(|| this.to_bytes(), Ok)
}
