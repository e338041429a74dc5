//! Declares Godot classes, and keeps the Rust state of an object alive while a method uses it.
//!
//! A method can run a script: it emits a signal, calls a `Callable` or logs an error. That script
//! can free the object whose method is running. So the struct that gdext owns holds only an
//! [`Instance`], which points to the state, and a method borrows only the state. If the object is
//! freed during a call, the call takes over the state and drops it when it returns.

use std::any::Any;
use std::cell::Cell;
use std::marker::PhantomData;
use std::sync::Arc;

use godot::classes::Object;
use godot::obj::bounds::DeclUser;
use godot::obj::{Base, Bounds, Gd, GodotClass, Inherits};
use godot::private::{Storage, as_storage};
use godot::sys::{GDExtensionClassInstancePtr, interface_fn};

use super::Handle;
use super::state_table::{self, Registration};

/// A Godot class of this addon. Declare one with [`class!`].
///
/// # Safety
/// Scripts may call the methods of one object from several threads at once, so whatever changes in
/// its state must be behind a lock or in an atomic. A `Sync` bound cannot say this, because states
/// hold references to engine objects, which gdext does not mark as `Sync`.
pub unsafe trait Class: Inherits<Object> + Bounds<Declarer = DeclUser> {
    /// What the methods of the class work on.
    type State: 'static;

    fn instance(&self) -> &Instance<Self>;

    fn from_parts(base: Base<Self::Base>, instance: Instance<Self>) -> Self;

    /// Builds the Rust side of a new object. `make` receives a handle to that object.
    #[inline]
    fn with_state(
        base: Base<Self::Base>,
        make: impl FnOnce(Handle<Self::Base>) -> Self::State,
    ) -> Self {
        let id = id_of(&base);
        let state = Arc::new(make(Handle::from_id(id)));
        let registration = state_table::add::<Self>(id, &state);
        Self::from_parts(base, Instance { registration, state })
    }

    /// Creates an object of the class. `make` receives a handle to that object.
    #[inline]
    fn create(make: impl FnOnce(Handle<Self::Base>) -> Self::State) -> Gd<Self> {
        Gd::from_init_fn(|base| Self::with_state(base, make))
    }
}

/// Declares `Name(State): Base`, followed by any flags of gdext's `#[class]`. The state must keep the
/// safety contract of [`Class`], so it may hold no `Cell` or `RefCell`.
///
/// If scripts can create the class, end with `; Interface::init = function`, where the function
/// makes the state from a handle to the object, or implement that interface by hand.
macro_rules! class {
    (
        $name:ident($state:ty): $base:ident $(, $flag:ident)*
        $(; $interface:ident::init = $init:expr)?
    ) => {
        #[derive(GodotClass)]
        #[class(base = $base, tool $(, $flag)*)]
        pub struct $name {
            base: Base<$base>,
            instance: $crate::ffi::Instance<$name>,
        }

        // SAFETY: whoever declares the class keeps the contract, as the macro's documentation asks.
        #[allow(unsafe_code)]
        unsafe impl $crate::ffi::Class for $name {
            type State = $state;

            fn instance(&self) -> &$crate::ffi::Instance<Self> {
                &self.instance
            }

            fn from_parts(base: Base<$base>, instance: $crate::ffi::Instance<Self>) -> Self {
                Self { base, instance }
            }
        }

        $(
            #[godot_api]
            impl $interface for $name {
                fn init(base: Base<$base>) -> Self {
                    <Self as $crate::ffi::Class>::with_state(base, $init)
                }
            }
        )?
    };
}
pub(crate) use class;

#[inline]
fn id_of<T: GodotClass>(base: &Base<T>) -> u64 {
    // SAFETY: a `Base` is only used while its object is being built or is called by the engine.
    unsafe { interface_fn!(object_get_instance_id)(base.obj_sys()) }
}

/// An object's reference to its state.
pub struct Instance<C: Class> {
    registration: Option<Registration>,
    state: Arc<C::State>,
}

impl<C: Class> Drop for Instance<C> {
    fn drop(&mut self) {
        self.registration = None;
        let mut next = INNERMOST_CALL.get();
        // SAFETY: the list holds only calls that are still on this thread's stack.
        while let Some(call) = unsafe { next.as_ref() } {
            if call.state == Arc::as_ptr(&self.state).cast() {
                call.kept.set(Some(self.state.clone()));
            }
            next = call.outer;
        }
    }
}

/// A method call that is running on this thread. A list of these needs no atomic operation, where
/// cloning the state's `Arc` would add two to every `set_point_solid`.
struct Call {
    state: *const (),
    outer: *const Call,
    /// Owns the state once its object has been freed.
    kept: Cell<Option<Arc<dyn Any>>>,
}

thread_local! {
    static INNERMOST_CALL: Cell<*const Call> = const { Cell::new(std::ptr::null()) };
}

impl Drop for Call {
    #[inline]
    fn drop(&mut self) {
        INNERMOST_CALL.set(self.outer);
    }
}

/// Gives access to the state of another object.
pub trait GetState<C: Class> {
    /// Returns the state, which stays valid if the object is freed. Use this instead of gdext's
    /// `bind()`, which is slower and stops the program if the object is freed while it is bound.
    fn state(&self) -> Arc<C::State>;
}

impl<C: Class> GetState<C> for Gd<C> {
    #[inline]
    fn state(&self) -> Arc<C::State> {
        state_table::get::<C>(self.instance_id_unchecked().to_i64() as u64)
            .unwrap_or_else(|| self.bind().instance().state.clone())
    }
}

/// What a method is called on: an object of a [`Class`], or the class itself ([`Static`]).
pub trait Receiver: 'static {
    type Class: GodotClass;
    type State;
    const IS_STATIC: bool;

    /// Runs `method` on the state of an object. The method may free the object.
    ///
    /// # Safety
    /// Unless the receiver is static, `instance` must belong to a live object of the class, which
    /// no other thread frees during the call. The engine's own classes need the same.
    unsafe fn enter<R>(
        instance: GDExtensionClassInstancePtr,
        method: impl FnOnce(&Self::State) -> R,
    ) -> R;
}

impl<C: Class> Receiver for C {
    type Class = C;
    type State = <C as Class>::State;
    const IS_STATIC: bool = false;

    #[inline]
    unsafe fn enter<R>(
        instance: GDExtensionClassInstancePtr,
        method: impl FnOnce(&Self::State) -> R,
    ) -> R {
        // SAFETY: the object is alive, and `storage` is not used once the method has begun.
        let storage = unsafe { as_storage::<C>(instance) };
        let state = state_table::find::<C>(id_of(storage.base()))
            .unwrap_or_else(|| Arc::as_ptr(&storage.get().instance().state));
        let call = Call { state: state.cast(), outer: INNERMOST_CALL.get(), kept: Cell::new(None) };
        INNERMOST_CALL.set(&raw const call);
        // SAFETY: the object's `Instance` owns the state, and passes it to `call` if it is dropped.
        method(unsafe { &*state })
    }
}

/// The class `C` itself, as the receiver of its static methods.
pub struct Static<C>(PhantomData<fn() -> C>);

impl<C: GodotClass> Receiver for Static<C> {
    type Class = C;
    type State = ();
    const IS_STATIC: bool = true;

    unsafe fn enter<R>(_: GDExtensionClassInstancePtr, method: impl FnOnce(&()) -> R) -> R {
        method(&())
    }
}
