//! Nodes by id, with the four calls that a follower makes in every tick. Through a `Gd`, each takes a global lock and
//! builds a message in case it fails, which costs more than the call does.

use std::marker::PhantomData;
use std::sync::LazyLock;

use godot::builtin::{StringName, Transform2D, Vector2};
use godot::classes::{Node, Node2D};
use godot::obj::{Gd, GodotClass, InstanceId};
use godot::sys::interface_fn;

/// A node that may be freed at any time. Its methods then give `None`.
pub struct Handle<T>(Option<InstanceId>, PhantomData<T>);

impl<T> Default for Handle<T> {
    fn default() -> Self {
        Self(None, PhantomData)
    }
}

impl<T> Clone for Handle<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Handle<T> {}

/// The address of a method of the engine's. The hash stands for its signature, in every Godot 4.
fn method(class: &str, name: &str, hash: i64) -> usize {
    let [class, name] = [class, name].map(StringName::from);
    // SAFETY: both names outlive the call.
    unsafe {
        interface_fn!(classdb_get_method_bind)(class.string_sys(), name.string_sys(), hash) as usize
    }
}

static CAN_PROCESS: LazyLock<usize> = LazyLock::new(|| method("Node", "can_process", 36873697));
static GET_POSITION: LazyLock<usize> =
    LazyLock::new(|| method("Node2D", "get_global_position", 3341600327));
static SET_POSITION: LazyLock<usize> =
    LazyLock::new(|| method("Node2D", "set_global_position", 743155724));
static GET_TRANSFORM: LazyLock<usize> =
    LazyLock::new(|| method("CanvasItem", "get_global_transform", 3814499831));

impl<T: GodotClass> Handle<T> {
    pub fn to(node: Option<&Gd<T>>) -> Self {
        Self(node.map(Gd::instance_id), PhantomData)
    }

    pub fn get(&self) -> Option<Gd<T>> {
        Gd::try_from_instance_id(self.0?).ok()
    }

    pub fn is_set(&self) -> bool {
        self.0.is_some()
    }

    /// # Safety
    /// `method` is one of `T`'s, which takes an `A` or nothing and gives an `R`.
    #[inline]
    unsafe fn call<A, R: Default>(&self, method: usize, argument: A) -> Option<R> {
        let (mut result, arguments) = (R::default(), [std::ptr::from_ref(&argument).cast()]);
        // SAFETY: an id is never reused, so an object that has it is the `T` that had it.
        unsafe {
            let object = interface_fn!(object_get_instance_from_id)(self.0?.to_i64() as u64);
            (!object.is_null() && method != 0).then_some(())?;
            interface_fn!(object_method_bind_ptrcall)(
                method as _,
                object,
                arguments.as_ptr(),
                (&raw mut result).cast(),
            );
        }
        Some(result)
    }
}

impl Handle<Node> {
    #[inline]
    pub fn can_process(&self) -> bool {
        // SAFETY: that is its signature.
        unsafe { self.call::<_, u8>(*CAN_PROCESS, ()) == Some(1) }
    }
}

impl Handle<Node2D> {
    #[inline]
    pub fn global_position(&self) -> Option<Vector2> {
        // SAFETY: that is its signature.
        unsafe { self.call(*GET_POSITION, ()) }
    }

    #[inline]
    pub fn set_global_position(&self, position: Vector2) {
        // SAFETY: that is its signature.
        unsafe { self.call::<_, ()>(*SET_POSITION, position) };
    }

    #[inline]
    pub fn global_transform(&self) -> Option<Transform2D> {
        // SAFETY: that is its signature.
        unsafe { self.call(*GET_TRANSFORM, ()) }
    }
}
