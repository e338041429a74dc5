//! The C# type of each Godot type, its conversions, and its default values.

use anyhow::{Context, Result, bail, ensure};

use super::{Writer, names};
use crate::reference::api::{Variable, is_addon_class};

const STRUCTS: [(&str, &str); 15] = [
    ("AABB", "Aabb"),
    ("Basis", "Basis"),
    ("Callable", "Callable"),
    ("Color", "Color"),
    ("Quaternion", "Quaternion"),
    ("RID", "Rid"),
    ("Rect2", "Rect2"),
    ("Rect2i", "Rect2I"),
    ("Transform2D", "Transform2D"),
    ("Transform3D", "Transform3D"),
    ("Vector2", "Vector2"),
    ("Vector2i", "Vector2I"),
    ("Vector3", "Vector3"),
    ("Vector3i", "Vector3I"),
    ("Vector4i", "Vector4I"),
];

const CLASSES: [(&str, &str); 12] = [
    ("Dictionary", "Collections.Dictionary"),
    ("NodePath", "NodePath"),
    ("PackedByteArray", "byte[]"),
    ("PackedColorArray", "Color[]"),
    ("PackedFloat32Array", "float[]"),
    ("PackedFloat64Array", "double[]"),
    ("PackedInt32Array", "int[]"),
    ("PackedInt64Array", "long[]"),
    ("PackedStringArray", "string[]"),
    ("PackedVector2Array", "Vector2[]"),
    ("PackedVector3Array", "Vector3[]"),
    ("StringName", "StringName"),
];

pub struct Type {
    /// The name in C#.
    pub name: String,
    pub form: Form,
}

pub enum Form {
    Void,
    /// A `bool`, an integer or a string, whose values C# writes as GDScript does.
    Literal,
    Float,
    Enum,
    Struct,
    /// Any other reference type that Godot converts to a Variant.
    Class,
    Variant,
    /// A class of the addon.
    Wrapper,
    UntypedArray,
    /// Has the element's name in GDScript, and its type.
    Array(String, Box<Type>),
}

/// An optional parameter.
pub struct Default {
    /// What follows the `=`.
    pub constant: String,
    /// The value that null stands for, if the real default cannot be a constant.
    pub fallback: Option<String>,
}

impl Writer<'_> {
    pub fn type_of(&self, name: &str) -> Result<Type> {
        let find = |table: &[(&str, &'static str)]| {
            table.iter().find(|(godot, _)| *godot == name).map(|(_, csharp)| *csharp)
        };
        let (csharp, form) = match name {
            "void" => ("void", Form::Void),
            "bool" => ("bool", Form::Literal),
            "String" => ("string", Form::Literal),
            "int" => (if self.is_in_engine_grid() { "int" } else { "long" }, Form::Literal),
            "float" => (if self.is_in_engine_grid() { "real_t" } else { "double" }, Form::Float),
            "Error" => ("Error", Form::Enum),
            "Variant" => ("Variant", Form::Variant),
            "Array" => ("Collections.Array", Form::UntypedArray),
            _ => match (find(&STRUCTS), find(&CLASSES)) {
                (Some(csharp), _) => (csharp, Form::Struct),
                (_, Some(csharp)) => (csharp, Form::Class),
                _ => return self.declared_type(name),
            },
        };
        Ok(Type { name: csharp.into(), form })
    }

    /// Numbers have 64 bits as in GDScript, except where `AStarGrid2D` has fewer in C#.
    fn is_in_engine_grid(&self) -> bool {
        let engine = self.scope.api.classes.get("AStarGrid2D");
        let engine = engine.filter(|_| self.scope.class.name == "FastAStarGrid2D");
        engine.zip(self.scope.member).is_some_and(|(engine, ours)| {
            engine.members.iter().any(|member| member.variable.name == ours.variable.name)
        })
    }

    /// A typed array, an enum or a class.
    fn declared_type(&self, name: &str) -> Result<Type> {
        if let Some(element_name) = name.strip_suffix("[]") {
            let element = self.type_of(element_name)?;
            let name = match element.form {
                Form::Wrapper => format!("{}[]", element.name),
                Form::Enum => bail!("an array of the enum {element_name} has no C# type"),
                _ => format!("Collections.Array<{}>", element.name),
            };
            return Ok(Type { name, form: Form::Array(element_name.into(), element.into()) });
        }
        let (class_name, enum_name) = name.split_once('.').unwrap_or((name, ""));
        let class = self.scope.api.classes.get(class_name);
        // The engine's reference lists its value types too. They inherit nothing.
        let class = class.filter(|class| !class.parent.is_empty() || class.name == "Object");
        let class = class.with_context(|| format!("the type {name} has no C# type"))?;
        let (owner, form) = match is_addon_class(class_name) {
            true => (class_name.into(), Form::Wrapper),
            false => (names::engine_class(class_name)?, Form::Class),
        };
        if enum_name.is_empty() {
            return Ok(Type { name: owner, form });
        }
        ensure!(names::enums(class).contains(&enum_name), "{class_name} has no enum {enum_name}");
        Ok(Type {
            name: format!("{owner}.{}", names::enumeration(class, enum_name)),
            form: Form::Enum,
        })
    }

    pub fn default_of(&self, parameter: &Variable, kind: &Type) -> Result<Option<Default>> {
        let Some(value) = parameter.value.as_deref() else { return Ok(None) };
        let unknown = || format!("the default {value} of {} has no C# form", parameter.name);
        let is_empty = value == "null"
            || ["[]", "([])", "()", "\"\"", "(\"\")"].iter().any(|end| value.ends_with(end));
        let (constant, fallback) = match kind.form {
            Form::Literal => (value.into(), None),
            Form::Float => (float(value, &kind.name).with_context(unknown)?, None),
            Form::Enum => (self.enum_value(&parameter.type_name, kind, value), None),
            Form::Variant if value == "null" => ("default".into(), None),
            Form::Struct if is_empty => ("default".into(), None),
            Form::Struct => ("null".into(), Some(construct(value, kind).with_context(unknown)?)),
            Form::Class if value == "{}" => ("null".into(), Some(format!("new {}()", kind.name))),
            Form::Class | Form::Wrapper | Form::UntypedArray | Form::Array(..) if is_empty => {
                ("null".into(), None)
            }
            _ => bail!(unknown()),
        };
        Ok(Some(Default { constant, fallback }))
    }

    fn enum_value(&self, godot_name: &str, kind: &Type, value: &str) -> String {
        let named = self.scope.split(godot_name).and_then(|(class, name)| {
            let mut constants = names::constants(class, name);
            let found = constants.find(|member| member.variable.value.as_deref() == Some(value));
            found.filter(|_| is_addon_class(&class.name)).map(|found| names::constant(class, found))
        });
        named.map_or(format!("({})({value})", kind.name), |name| format!("{}.{name}", kind.name))
    }
}

impl Type {
    /// Returns an expression that converts `value` to a new Variant, which the call disposes of.
    pub fn write(&self, value: &str) -> String {
        match &self.form {
            Form::Enum => format!("(long){value}"),
            Form::Variant => format!("Variant.From({value})"),
            Form::UntypedArray => format!("ToArray({value})"),
            Form::Array(name, element) => {
                let natives =
                    if element.has_wrappers() { "?.Select(item => item?.Native)" } else { "" };
                format!("ToTypedArray(\"{name}\", {value}{natives})")
            }
            _ => value.into(),
        }
    }

    /// Returns an expression that converts a Variant to this type, and disposes of it.
    pub fn read(&self, variant: &str) -> String {
        match &self.form {
            Form::Void | Form::Variant => variant.into(),
            Form::Wrapper => format!("{}.ReadWrapper({variant})", self.name),
            Form::Array(_, element) if element.has_wrappers() => {
                format!("ReadWrappers({variant}, {}.ReadWrapper)", element.name)
            }
            _ => format!("Read<{}>({variant})", self.name),
        }
    }

    pub fn has_wrappers(&self) -> bool {
        match &self.form {
            Form::Array(_, element) => element.has_wrappers(),
            form => matches!(form, Form::Wrapper),
        }
    }
}

fn float(value: &str, type_name: &str) -> Option<String> {
    let number: f64 = value.parse().ok()?;
    Some(match value {
        "inf" => format!("{type_name}.PositiveInfinity"),
        "-inf" => format!("{type_name}.NegativeInfinity"),
        "nan" => format!("{type_name}.NaN"),
        _ => format!("{number:?}{}", if type_name == "double" { "" } else { "f" }),
    })
}

/// Converts a value such as `Vector2i(1, 2)`. C# takes the same numbers in the same order.
fn construct(value: &str, kind: &Type) -> Option<String> {
    let numbers = value.split_once('(')?.1.strip_suffix(')')?.split(", ");
    let convert = |number: &str| match kind.name.ends_with('I') {
        true => Some(number.to_owned()),
        false => float(number, "float"),
    };
    let numbers: Option<Vec<_>> = numbers.map(convert).collect();
    Some(format!("new {}({})", kind.name, numbers?.join(", ")))
}
