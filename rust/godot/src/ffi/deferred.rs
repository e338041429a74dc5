//! Lets a worker thread have a method called on the main thread.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicI64, Ordering};

use godot::builtin::{Callable, Variant};
use godot::classes::{Engine, MainLoop};
use godot::meta::ToGodot;
use godot::obj::{Gd, GodotClass, Singleton};
use parking_lot::Mutex;

/// A method of an object that may be freed meanwhile. It is passed a ticket, and maybe a number.
pub struct Deferred {
    callable: Callable,
    ticket: i64,
}

// SAFETY: the callable holds only an object's id and a name, and the engine's message queue is
// locked. Neither calling it deferred nor dropping it touches the object.
unsafe impl Send for Deferred {}

struct Kept(#[expect(dead_code, reason = "held for its reference")] Variant);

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
    pub fn new<T: GodotClass>(object: &Gd<T>, method: &str) -> Self {
        static TICKETS: AtomicI64 = AtomicI64::new(1);
        let callable = Callable::from_object_method(object, method);
        Self { callable, ticket: TICKETS.fetch_add(1, Ordering::Relaxed) }
    }

    /// The same, keeping the object alive until its ticket is released.
    pub fn keeping<T: GodotClass>(object: &Gd<T>, method: &str) -> Self {
        Releaser::install();
        let deferred = Self::new(object, method);
        KEPT.lock().insert(deferred.ticket, Kept(object.to_variant()));
        deferred
    }

    /// A number that no other has.
    pub fn ticket(&self) -> i64 {
        self.ticket
    }

    pub fn call(&self, number: Option<f64>) {
        let arguments = [self.ticket.to_variant(), number.unwrap_or_default().to_variant()];
        self.callable.call_deferred(&arguments[..1 + usize::from(number.is_some())]);
    }

    /// For when the library is unloaded under a main loop that goes on.
    pub fn release_all(main_loop: &mut Gd<MainLoop>) {
        HAS_RELEASER.store(false, Ordering::Relaxed);
        main_loop.remove_meta(RELEASER);
    }

    pub fn release(ticket: i64) {
        let kept = KEPT.lock().remove(&ticket);
        drop(kept);
    }
}
