//! Lets a worker thread have a method called on the main thread.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicI64, Ordering};

use godot::builtin::{Callable, Variant};
use godot::classes::{Engine, MainLoop};
use godot::meta::ToGodot;
use godot::obj::{Gd, GodotClass, Singleton};
use parking_lot::Mutex;

use super::Handle;

/// A method to call later, on an object that may be freed meanwhile. The method receives a ticket,
/// and optionally a number.
pub struct Deferred {
    callable: Option<Callable>,
    ticket: i64,
}

// SAFETY: the callable holds only an object's id and a name, and the engine's message queue is
// locked. Neither calling it deferred nor dropping it touches the object.
unsafe impl Send for Deferred {}

struct Kept(Variant);

// SAFETY: it holds only a reference count, which is atomic, and nothing reads through it.
unsafe impl Send for Kept {}

static KEPT: Mutex<BTreeMap<i64, Kept>> = Mutex::new(BTreeMap::new());

const RELEASER: &str = "_fast_grid";

/// Whether the main loop has been given a [`Releaser`].
static HAS_RELEASER: AtomicBool = AtomicBool::new(false);

/// Releases every kept object when the main loop is freed. By the time the library is unloaded,
/// scripts are gone, and freeing an object that is connected to a lambda corrupts the heap.
struct Releaser;

impl Releaser {
    fn install() {
        if !HAS_RELEASER.load(Ordering::Relaxed)
            && let Some(mut main_loop) = Engine::singleton().get_main_loop()
            && !HAS_RELEASER.swap(true, Ordering::Relaxed)
        {
            let releaser = Self;
            let holder = super::callable("FastGrid", move || {
                let _ = &releaser;
            });
            if godot::init::is_main_thread() {
                main_loop.set_meta(RELEASER, &holder.to_variant());
            } else {
                main_loop.call_deferred("set_meta", &[RELEASER.to_variant(), holder.to_variant()]);
            }
        }
    }
}

impl Drop for Releaser {
    fn drop(&mut self) {
        let kept = std::mem::take(&mut *KEPT.lock());
        drop(kept);
    }
}

impl Deferred {
    pub fn new<T: GodotClass>(object: Handle<T>, method: &str) -> Self {
        static TICKETS: AtomicI64 = AtomicI64::new(1);
        let callable = object.get().map(|object| Callable::from_object_method(&object, method));
        Self { callable, ticket: TICKETS.fetch_add(1, Ordering::Relaxed) }
    }

    /// Prepares a call, and keeps the object alive until the ticket is passed to [`Self::release`].
    pub fn keeping<T: GodotClass>(object: Handle<T>, method: &str) -> Self {
        Releaser::install();
        let deferred = Self::new(object, method);
        KEPT.lock().insert(deferred.ticket, Kept(object.get().to_variant()));
        deferred
    }

    /// Returns the number that identifies this call.
    pub fn ticket(&self) -> i64 {
        self.ticket
    }

    pub fn call(&self, number: Option<f64>) {
        let arguments = [self.ticket.to_variant(), number.unwrap_or_default().to_variant()];
        if let Some(callable) = &self.callable {
            callable.call_deferred(&arguments[..1 + usize::from(number.is_some())]);
        }
    }

    /// Releases every kept object. This is for a reload, where the main loop outlives the library.
    pub fn release_all(main_loop: &mut Gd<MainLoop>) {
        HAS_RELEASER.store(false, Ordering::Relaxed);
        main_loop.remove_meta(RELEASER);
    }

    /// Hands over the reference that [`Self::keeping`] took. Dropping it may free the object.
    #[must_use]
    pub fn release(ticket: i64) -> Option<Variant> {
        KEPT.lock().remove(&ticket).map(|kept| kept.0)
    }
}
