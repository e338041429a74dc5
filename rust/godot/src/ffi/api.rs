//! Registers a class's methods, properties and enums with the engine.

use std::marker::PhantomData;

use godot::builtin::{StringName, Variant};
use godot::meta::GodotConvert;
use godot::meta::shape::GodotShape;
use godot::obj::{EngineBitfield, GodotClass};
use godot::register::info::{
    MethodFlags, PropertyHint, PropertyHintInfo, PropertyInfo, PropertyUsageFlags,
};
use godot::register::private::constant::{ConstantKind, ExportConstant, IntegerConstant};
use godot::sys::{self, interface_fn};

use super::ScriptEnum;
use super::class::Receiver;
use super::method::{Function, Method, typed_call, untyped_call};

/// Registers the members of `C`. A signature is written as in GDScript, but without types:
/// `"set_solid(id, solid)"`. The types come from the Rust function.
pub struct Api<C> {
    usage: PropertyUsageFlags,
    hint: Option<(PropertyHint, &'static str)>,
    queries: Option<u64>,
    class: PhantomData<C>,
}

impl<C: Receiver> Api<C> {
    pub fn new() -> Self {
        Self { usage: PropertyUsageFlags::DEFAULT, hint: None, queries: None, class: PhantomData }
    }

    /// Returns a copy whose properties have this usage. By default a property is both stored and
    /// shown in the inspector.
    pub fn with_usage(&self, usage: PropertyUsageFlags) -> Self {
        Self { usage, ..*self }
    }

    /// Returns a copy whose properties give the inspector this hint.
    pub fn with_hint(&self, hint: PropertyHint, text: &'static str) -> Self {
        Self { hint: Some((hint, text)), ..*self }
    }

    /// Returns a copy whose methods are timed for the editor's monitors. Each call counts as this
    /// many queries.
    pub fn timed(&self, queries: u64) -> Self {
        Self { queries: Some(queries), ..*self }
    }

    pub fn method<S>(&self, signature: &'static str, function: impl Function<C::State, S>) {
        self.method_with(signature, function, &[]);
    }

    /// Registers a method whose last arguments have default values.
    pub fn method_with<S>(
        &self,
        signature: &'static str,
        function: impl Function<C::State, S>,
        defaults: &[Variant],
    ) {
        self.add_method(signature, function, defaults, MethodFlags::NORMAL);
    }

    /// Registers a const method.
    pub fn getter<S>(&self, signature: &'static str, function: impl Function<C::State, S>) {
        self.getter_with(signature, function, &[]);
    }

    /// Registers a const method whose last arguments have default values.
    pub fn getter_with<S>(
        &self,
        signature: &'static str,
        function: impl Function<C::State, S>,
        defaults: &[Variant],
    ) {
        self.add_method(signature, function, defaults, MethodFlags::NORMAL | MethodFlags::CONST);
    }

    /// Registers a property together with its setter and getter.
    pub fn property<Set, Get, G: Function<C::State, Get>>(
        &self,
        name: &str,
        setter: (&'static str, impl Function<C::State, Set>),
        getter: (&'static str, G),
    ) {
        self.method(setter.0, setter.1);
        self.getter(getter.0, getter.1);
        self.add_property::<G::Value>(name, [setter.0, getter.0]);
    }

    /// Registers a property that cannot be set, and is neither stored nor shown.
    pub fn read_only<S, G: Function<C::State, S>>(
        &self,
        name: &str,
        signature: &'static str,
        getter: G,
    ) {
        self.getter(signature, getter);
        self.with_usage(PropertyUsageFlags::NONE).add_property::<G::Value>(name, ["", signature]);
    }

    fn add_property<T: GodotConvert>(&self, name: &str, accessors: [&str; 2]) {
        let mut info = T::godot_shape().to_export_property(name);
        // As in the engine's classes, only the accessors carry an enum's name.
        if info.usage.is_set(PropertyUsageFlags::CLASS_IS_ENUM) {
            info.class_name = StringName::default();
        }
        info.usage = self.usage;
        if let Some((hint, text)) = self.hint {
            info.hint_info = PropertyHintInfo { hint, hint_string: text.into() };
        }
        let [setter, getter] = accessors.map(|signature| StringName::from(parse(signature).0));
        // SAFETY: every pointer is to a value that outlives the call.
        unsafe {
            interface_fn!(classdb_register_extension_class_property)(
                sys::get_library(),
                C::Class::class_id().string_sys(),
                &info.property_sys(),
                setter.string_sys(),
                getter.string_sys(),
            );
        }
    }

    pub fn enumeration<E: ScriptEnum>(&self) {
        let names = E::VALUES.iter().map(|&(_, name)| name).chain(E::COUNT_NAME);
        let enumerators = names
            .enumerate()
            .filter(|(_, name)| !name.is_empty())
            .map(|(value, name)| IntegerConstant::new(name, value))
            .collect();
        ExportConstant::new(
            C::Class::class_id(),
            ConstantKind::Enum { name: E::NAME.into(), enumerators },
        )
        .register();
    }

    /// Declares a virtual const method for scripts to override. All of its arguments are of type
    /// `A`.
    pub fn hook<A: GodotConvert, R: GodotConvert>(&self, signature: &'static str) {
        let (name, names) = parse(signature);
        let mut types = Types::new(names.map(|name| (name, A::godot_shape())), R::godot_shape());
        let name = StringName::from(name);
        let info = sys::GDExtensionClassVirtualMethodInfo {
            name: name.string_sys().cast_mut(),
            method_flags: (MethodFlags::VIRTUAL | MethodFlags::CONST).ord() as u32,
            return_value: types.infos[0],
            return_value_metadata: types.metadata[0],
            argument_count: types.infos.len() as u32 - 1,
            arguments: types.infos[1..].as_mut_ptr(),
            arguments_metadata: types.metadata[1..].as_mut_ptr(),
        };
        // SAFETY: every pointer is to a value that outlives the call.
        unsafe {
            let register = interface_fn!(classdb_register_extension_class_virtual_method);
            register(sys::get_library(), C::Class::class_id().string_sys(), &raw const info);
        }
    }

    fn add_method<S, F: Function<C::State, S>>(
        &self,
        signature: &'static str,
        function: F,
        defaults: &[Variant],
        flags: MethodFlags,
    ) {
        let (name, names) = parse(signature);
        assert_eq!(names.clone().count(), F::ARITY, "{signature} must name each argument");
        let mut types = Types::new(names.zip(F::shapes()), F::Value::godot_shape());
        let method = Box::leak(Box::new(Method {
            function,
            name,
            defaults: defaults.to_vec(),
            queries: self.queries,
        }));
        let flags = if C::IS_STATIC { flags | MethodFlags::STATIC } else { flags };
        let mut defaults: Vec<_> =
            defaults.iter().map(|value| value.var_sys().cast_mut()).collect();
        let name = StringName::from(name);
        let info = sys::GDExtensionClassMethodInfo {
            name: name.string_sys().cast_mut(),
            method_userdata: std::ptr::from_mut(method).cast(),
            call_func: Some(untyped_call::<C, S, F>),
            ptrcall_func: Some(typed_call::<C, S, F>),
            method_flags: flags.ord() as u32,
            has_return_value: u8::from(size_of::<F::Value>() > 0),
            return_value_info: types.infos.as_mut_ptr(),
            return_value_metadata: types.metadata[0],
            argument_count: F::ARITY as u32,
            arguments_info: types.infos.as_mut_ptr().wrapping_add(1),
            arguments_metadata: types.metadata[1..].as_mut_ptr(),
            default_argument_count: defaults.len() as u32,
            default_arguments: defaults.as_mut_ptr(),
        };
        // SAFETY: the entry points match the registered types. The engine copies everything except
        // `method`, which is leaked.
        unsafe {
            let register = interface_fn!(classdb_register_extension_class_method);
            register(sys::get_library(), C::Class::class_id().string_sys(), &raw const info);
        }
    }
}

/// Splits a signature into the name of the method and the names of its arguments.
fn parse(signature: &str) -> (&str, impl Iterator<Item = &str> + Clone) {
    let mut words = signature.split(['(', ',', ' ', ')']).filter(|word| !word.is_empty());
    (words.next().unwrap_or_default(), words)
}

/// The type of the result followed by the type of each argument, as the C interface takes them.
struct Types {
    infos: Vec<sys::GDExtensionPropertyInfo>,
    metadata: Vec<sys::GDExtensionClassMethodArgumentMetadata>,
    _pointed_at: Vec<PropertyInfo>,
}

impl Types {
    fn new<'a>(arguments: impl Iterator<Item = (&'a str, GodotShape)>, result: GodotShape) -> Self {
        let (owned, metadata): (Vec<_>, _) = std::iter::once(("", result))
            .chain(arguments)
            .map(|(name, shape)| {
                (shape.to_method_signature_property(name), shape.param_metadata().to_sys())
            })
            .unzip();
        Self {
            infos: owned.iter().map(PropertyInfo::property_sys).collect(),
            metadata,
            _pointed_at: owned,
        }
    }
}
