//! Properties and methods, including static and virtual ones.

use anyhow::{Result, ensure};

use super::types::{Form, Type};
use super::{Writer, indent, list, names};
use crate::reference::api::{Kind, Member, Variable};

impl<'a> Writer<'a> {
    /// As in the engine's classes, the accessors exist too, but code completion hides them.
    pub fn property(&self, property: &Member) -> Result<String> {
        let kind = self.type_of(&property.variable.type_name)?;
        let (name, type_name) = (names::pascal(&property.variable.name), &kind.name);
        ensure!(!property.getter.is_empty(), "it has no getter");
        let get = kind.read(&call("Native", &property.getter, &[]));
        let set = call("Native", &property.setter, &[kind.write("value")]);
        let mut code = format!("{}public {type_name} {name}", self.member_comment(property));
        code += &match property.setter.is_empty() {
            true => format!(" => {get};"),
            false => format!("\n{{\n    get => {get};\n    set => {set};\n}}"),
        };
        let is_listed = |name: &String| {
            self.scope.class.members_of(Kind::Method).any(|method| method.variable.name == *name)
        };
        for accessor in property.public_accessors().filter(|accessor| !is_listed(accessor)) {
            let method = names::pascal(accessor);
            code += &format!(
                "\n\n/// <inheritdoc cref=\"{name}\"/>\n\
                 [EditorBrowsable(EditorBrowsableState.Never)]\n"
            );
            code += &match *accessor == property.getter {
                true => format!("public {type_name} {method}() => {name};"),
                false => format!("public void {method}({type_name} value) => {name} = value;"),
            };
        }
        Ok(code)
    }

    pub fn method(&self, method: &Member) -> Result<String> {
        ensure!(!method.is("vararg"), "it takes any number of arguments");
        let result = self.type_of(&method.variable.type_name)?;
        let (mut generics, mut declarations, mut arguments) = (Vec::new(), Vec::new(), Vec::new());
        let mut constraints = String::new();
        for parameter in &method.parameters {
            let kind = self.type_of(&parameter.type_name)?;
            let (name, default) =
                (names::parameter(&parameter.name), self.default_of(parameter, &kind)?);
            let fallback = default.as_ref().and_then(|default| default.fallback.as_ref());
            let element = format!("T{}", names::pascal(&parameter.name));
            let mut argument = fallback.map_or(name.clone(), |value| format!("{name} ?? {value}"));
            // A game keeps its cells in all kinds of collection, so an array can be any of them.
            let type_name = match &kind.form {
                Form::UntypedArray if default.is_none() => {
                    generics.push(format!("[MustBeVariant] {element}"));
                    format!("IEnumerable<{element}>")
                }
                // An ID is a `long` on its own, but an `int` in an array that a method returns.
                _ if parameter.type_name == "PackedInt32Array" && default.is_none() => {
                    constraints += &format!(" where {element} : struct, IConvertible");
                    argument = format!("ToInt32Array({name})");
                    generics.push(element.clone());
                    format!("IEnumerable<{element}>")
                }
                Form::Array(_, element) => format!("IEnumerable<{}>", element.name),
                Form::Struct if fallback.is_some() => format!("{}?", kind.name),
                _ => kind.name.clone(),
            };
            arguments.push(kind.write(&argument));
            let default = default.map(|default| format!(" = {}", default.constant));
            declarations.push(format!("{type_name} {name}{}", default.unwrap_or_default()));
        }
        let (modifier, body) = if method.is("virtual") {
            ("virtual ", "default".into())
        } else if method.is("static") {
            let script = self.static_script(method);
            ("static ", result.read(&call(&script, &method.variable.name, &arguments)))
        } else {
            ("", result.read(&call("Native", &method.variable.name, &arguments)))
        };
        let generics =
            if generics.is_empty() { String::new() } else { format!("<{}>", generics.join(", ")) };
        Ok(format!(
            "{}public {modifier}{} {}{generics}({}){constraints} =>\n    {body};",
            self.member_comment(method),
            result.name,
            names::pascal(&method.variable.name),
            declarations.join(", "),
        ))
    }

    /// Returns an expression for a script whose static function calls `method`.
    fn static_script(&self, method: &Member) -> String {
        let class = &self.scope.class.name;
        let function = gdscript_function(method, &format!("{class}.{}", method.variable.name));
        format!("FastGridScripts.Compile(\"{class}\", {:?})", format!("static {function}"))
    }

    /// In a subclass, the constructor connects the overrides of virtual methods to the object.
    pub fn constructor_body(&self) -> Result<String> {
        let class = self.scope.class;
        let virtuals = class.members_of(Kind::Method).filter(|method| method.is("virtual"));
        let virtuals: Vec<_> =
            virtuals.map(|method| self.at(method).virtual_method(method)).collect::<Result<_>>()?;
        if virtuals.is_empty() {
            return Ok(" { }".into());
        }
        let (name, virtuals) = (&class.name, indent(&virtuals.join(",\n")));
        let body = format!(
            "if (GetType() == typeof({name}))\n    return;\n\
             var weak = new WeakReference<{name}>(this);\n\
             FastGridScripts.Override(Native, typeof({name}),\n{virtuals});"
        );
        Ok(format!("\n{{\n{}\n}}", indent(&body)))
    }

    fn virtual_method(&self, method: &Member) -> Result<String> {
        let variables = method.parameters.iter().chain([&method.variable]);
        let types: Vec<_> =
            variables.map(|variable| self.type_of(&variable.type_name)).collect::<Result<_>>()?;
        let is_simple =
            |kind: &Type| matches!(kind.form, Form::Literal | Form::Float | Form::Struct);
        ensure!(
            types.iter().all(is_simple),
            "the virtual method {} must take and return numbers, strings or vectors",
            method.variable.name
        );
        let (name, variable) =
            (names::pascal(&method.variable.name), format!("{}_override", method.variable.name));
        let source = format!(
            "var {variable}: Callable\n{}",
            gdscript_function(method, &format!("{variable}.call"))
        );
        let types = list(&types, |kind| kind.name.clone());
        let arguments = list(&method.parameters, |parameter| names::parameter(&parameter.name));
        Ok(format!(
            "new FastGridScripts.Virtual(new Func<{types}>({name}), {variable:?},\n    {source:?},\n    \
             Callable.From<{types}>(({arguments}) => \
             weak.TryGetTarget(out var self) ? self.{name}({arguments}) : default))"
        ))
    }
}

fn call(target: &str, method: &str, arguments: &[String]) -> String {
    let arguments: String = arguments.iter().map(|argument| format!(", {argument}")).collect();
    format!("Call({target}, MethodName.{}{arguments})", names::pascal(method))
}

/// Returns a function with the signature of `method` that calls `callee`. It has every type
/// annotation, because a project can make the warnings about missing ones into errors.
fn gdscript_function(method: &Member, callee: &str) -> String {
    let type_of = |variable: &Variable| match variable.type_name.strip_suffix("[]") {
        Some(element) => format!("Array[{element}]"),
        None => variable.type_name.clone(),
    };
    let parameters = list(&method.parameters, |it| format!("{}: {}", it.name, type_of(it)));
    let arguments = list(&method.parameters, |parameter| parameter.name.clone());
    let (name, result) = (&method.variable.name, type_of(&method.variable));
    let keyword = if result == "void" { "" } else { "return " };
    format!("func {name}({parameters}) -> {result}:\n\t{keyword}{callee}({arguments})\n")
}
