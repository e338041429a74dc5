//! Weak references to objects, with direct versions of the engine calls that a follower makes
//! in every frame. Through a `Gd`, each of those calls takes a global lock and prepares an error
//! message, which costs more than the call itself.

use std::marker::PhantomData;
use std::sync::LazyLock;

use godot::builtin::{StringName, Transform2D, Variant, Vector2, Vector3};
use godot::classes::{Node, Node2D, Node3D, Object, Resource};
use godot::obj::{Gd, GodotClass, Inherits, InstanceId};
use godot::sys::{self, interface_fn};

/// A weak reference to an object. Once the object is freed, the methods return `None` or do
/// nothing.
pub struct Handle<T>(Option<InstanceId>, PhantomData<fn() -> T>);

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

/// Returns the address of an engine method. The hash identifies its signature in every Godot 4.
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
static GET_POSITION_3D: LazyLock<usize> =
    LazyLock::new(|| method("Node3D", "get_global_position", 3360562783));
static SET_POSITION_3D: LazyLock<usize> =
    LazyLock::new(|| method("Node3D", "set_global_position", 3460891852));
static GET_TRANSFORM: LazyLock<usize> =
    LazyLock::new(|| method("CanvasItem", "get_global_transform", 3814499831));

impl<T: GodotClass> Handle<T> {
    pub fn to(node: Option<&Gd<T>>) -> Self {
        Self(node.map(Gd::instance_id), PhantomData)
    }

    /// `id` must belong to a `T`, because the direct calls rely on the class.
    pub(super) fn from_id(id: u64) -> Self {
        Self(InstanceId::try_from_i64(id as i64), PhantomData)
    }

    /// Returns the engine's pointer to the object, which is valid until a script runs.
    #[inline]
    pub(super) fn pointer(&self) -> Option<sys::GDExtensionObjectPtr> {
        // SAFETY: the engine accepts any id, and returns null if no live object has it.
        let object = unsafe { interface_fn!(object_get_instance_from_id)(self.0?.to_i64() as u64) };
        (!object.is_null()).then_some(object)
    }

    pub fn get(&self) -> Option<Gd<T>> {
        Gd::try_from_instance_id(self.0?).ok()
    }

    pub fn is_set(&self) -> bool {
        self.0.is_some()
    }

    /// # Safety
    ///
    /// `method` must be a method of `T` that takes an `A`, or nothing, and returns an `R`.
    #[inline]
    unsafe fn call<A, R: Default>(&self, method: usize, argument: A) -> Option<R> {
        let object = self.pointer().filter(|_| method != 0)?;
        let (mut result, arguments) = (R::default(), [std::ptr::from_ref(&argument).cast()]);
        // SAFETY: ids are never reused, so the object is still a `T`. The caller guarantees the
        // signature.
        unsafe {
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

impl<T: Inherits<Object>> Handle<T> {
    /// Emits a signal of the object, unless the object has been freed.
    pub fn emit(&self, signal: &str, arguments: &[Variant]) {
        if let Some(object) = self.get() {
            object.upcast::<Object>().emit_signal(signal, arguments);
        }
    }
}

impl Handle<Resource> {
    pub fn emit_changed(&self) {
        if let Some(mut resource) = self.get() {
            resource.emit_changed();
        }
    }
}

impl Handle<Node> {
    #[inline]
    pub fn can_process(&self) -> bool {
        // SAFETY: the method takes nothing and returns a bool.
        unsafe { self.call::<_, u8>(*CAN_PROCESS, ()) == Some(1) }
    }
}

impl Handle<Node2D> {
    #[inline]
    pub fn global_position(&self) -> Option<Vector2> {
        // SAFETY: the method takes nothing and returns a `Vector2`.
        unsafe { self.call(*GET_POSITION, ()) }
    }

    #[inline]
    pub fn set_global_position(&self, position: Vector2) {
        // SAFETY: the method takes a `Vector2` and returns nothing.
        unsafe { self.call::<_, ()>(*SET_POSITION, position) };
    }

    #[inline]
    pub fn global_transform(&self) -> Option<Transform2D> {
        // SAFETY: the method takes nothing and returns a `Transform2D`.
        unsafe { self.call(*GET_TRANSFORM, ()) }
    }
}

impl Handle<Node3D> {
    #[inline]
    pub fn global_position(&self) -> Option<Vector3> {
        // SAFETY: the method takes nothing and returns a `Vector3`.
        unsafe { self.call(*GET_POSITION_3D, ()) }
    }

    #[inline]
    pub fn set_global_position(&self, position: Vector3) {
        // SAFETY: the method takes a `Vector3` and returns nothing.
        unsafe { self.call::<_, ()>(*SET_POSITION_3D, position) };
    }
}
