//! From the pointer that the engine passes with a call to the Rust value behind it.
//!
//! gdext's way there takes two mutexes and a system call, to guard against `&mut` borrows that
//! these classes never make. So an object takes that way once and notes the answer in a table.

use std::marker::PhantomData;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicPtr, AtomicUsize, Ordering};

use godot::classes::{Object, RefCounted};
use godot::obj::bounds::DeclUser;
use godot::obj::{Bounds, GodotClass, Inherits};
use godot::private::{Storage, as_storage};
use godot::sys::GDExtensionClassInstancePtr;

/// A class whose state is behind its own locks. It must never be borrowed with `bind_mut`.
pub trait Class: GodotClass {
    fn shortcut(&self) -> &Shortcut;
}

/// One that is declared here and freed by its count of references.
pub trait Counted:
    Class + Inherits<RefCounted> + Inherits<Object> + Bounds<Declarer = DeclUser>
{
}

impl<C: Class + Inherits<RefCounted> + Inherits<Object> + Bounds<Declarer = DeclUser>> Counted
    for C
{
}

/// For a class that has a field named `shortcut`.
macro_rules! impl_class {
    ($class:ty) => {
        impl $crate::ffi::Class for $class {
            fn shortcut(&self) -> &$crate::ffi::Shortcut {
                &self.shortcut
            }
        }
    };
}
pub(crate) use impl_class;

/// What a method is called on.
pub trait Receiver: 'static {
    type Class: GodotClass;
    const IS_STATIC: bool;

    /// # Safety
    /// Unless it is static, `instance` is that of an object of its class that stays alive for `'a`.
    unsafe fn resolve<'a>(instance: GDExtensionClassInstancePtr) -> &'a Self;
}

impl<C: Class> Receiver for C {
    type Class = C;
    const IS_STATIC: bool = false;

    #[inline]
    unsafe fn resolve<'a>(instance: GDExtensionClassInstancePtr) -> &'a C {
        // SAFETY: the caller's promise.
        unsafe { resolve(instance) }
    }
}

/// The class `C` itself, for its static methods.
pub struct Static<C>(PhantomData<fn() -> C>);

impl<C: GodotClass> Receiver for Static<C> {
    type Class = C;
    const IS_STATIC: bool = true;

    unsafe fn resolve<'a>(_: GDExtensionClassInstancePtr) -> &'a Self {
        &Self(PhantomData)
    }
}

const BITS: u32 = 12;
const PROBES: usize = 4;

struct Entry {
    instance: AtomicUsize,
    value: AtomicPtr<()>,
}

static TABLE: [Entry; 1 << BITS] = [const {
    Entry { instance: AtomicUsize::new(0), value: AtomicPtr::new(std::ptr::null_mut()) }
}; _];

/// An object's entry in the table, if there was room. It is given up when the object is freed.
#[derive(Default)]
pub struct Shortcut(OnceLock<Option<&'static Entry>>);

impl Drop for Shortcut {
    fn drop(&mut self) {
        if let Some(Some(entry)) = self.0.get() {
            entry.value.store(std::ptr::null_mut(), Ordering::Relaxed);
            entry.instance.store(0, Ordering::Release);
        }
    }
}

#[inline]
fn entries(instance: usize) -> impl Iterator<Item = &'static Entry> {
    let first = ((instance as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - BITS)) as usize;
    (0..PROBES).map(move |probe| &TABLE[first ^ probe])
}

/// # Safety
/// `instance` is that of an object of class `C` that stays alive for `'a`.
#[inline]
unsafe fn resolve<'a, C: Class>(instance: GDExtensionClassInstancePtr) -> &'a C {
    let key = instance as usize;
    let entry = entries(key).find(|entry| entry.instance.load(Ordering::Acquire) == key);
    let value = entry.map_or(std::ptr::null_mut(), |entry| entry.value.load(Ordering::Acquire));
    // SAFETY: an entry with this key is this object's for as long as it lives. gdext keeps the
    // value pinned, and `Class` rules out a mutable borrow.
    unsafe { value.cast::<C>().as_ref().unwrap_or_else(|| &*look_up(instance)) }
}

/// # Safety
/// As for [`resolve`].
#[cold]
unsafe fn look_up<C: Class>(instance: GDExtensionClassInstancePtr) -> *const C {
    // SAFETY: the caller's promise.
    let guard = unsafe { as_storage::<C>(instance) }.get();
    let (value, key) = (std::ptr::from_ref::<C>(&guard), instance as usize);
    guard.shortcut().0.get_or_init(|| {
        let claim = |entry: &&Entry| {
            entry.instance.compare_exchange(0, key, Ordering::AcqRel, Ordering::Relaxed).is_ok()
        };
        entries(key)
            .find(claim)
            .inspect(|entry| entry.value.store(value.cast_mut().cast(), Ordering::Release))
    });
    value
}
