//! The forms that the addon's own classes may not have, and the members that must be refused.
//! `cargo xtask check-csharp` compiles and runs the real classes.

use super::*;
use crate::reference::tests::assert_fails;

const ENGINE_CLASSES: [&str; 4] = [
    r#"<class name="Node" inherits="Object"/>"#,
    r#"<class name="HTTPRequest" inherits="Node"/>"#,
    r#"<class name="Projection"/>"#,
    r#"<class name="AStarGrid2D" inherits="RefCounted">
        <method name="weigh"><return type="float"/></method>
    </class>"#,
];

fn generate(class: &str, members: &str, help: &str) -> Result<String> {
    let mut api = Api::default();
    ENGINE_CLASSES.iter().try_for_each(|class| api.add_class(class))?;
    api.add_class(&format!(r#"<class name="{class}" inherits="Node">{members}</class>"#))?;
    let help = format!("= {class}\nA door.\nIt opens.\n{help}");
    Ok(classes(&api, &[&help])?.remove(&format!("{class}.cs")).unwrap())
}

fn open(parameter: &str) -> Result<String> {
    let method =
        format!(r#"<method name="open"><return type="void"/><param {parameter}/></method>"#);
    generate("FastGridDoor", &method, "")
}

fn assert_has(code: &str, expected: &[&str]) {
    for expected in expected {
        assert!(code.contains(expected), "{expected:?} is not in:\n{code}");
    }
}

#[test]
fn each_kind_of_parameter_keeps_its_default() {
    for (type_name, default, declaration, argument) in [
        ("int", "4294967295", "long @in = 4294967295", "@in"),
        ("float", "-inf", "double @in = double.NegativeInfinity", "@in"),
        ("float", "1e+20", "double @in = 1e20", "@in"),
        ("String", "&quot;a&quot;", "string @in = \"a\"", "@in"),
        ("Vector2", "Vector2(0.5, 1)", "Vector2? @in = null", "@in ?? new Vector2(0.5f, 1.0f)"),
        ("Vector2i", "Vector2i(-1, 2)", "Vector2I? @in = null", "@in ?? new Vector2I(-1, 2)"),
        (
            "Dictionary",
            "{}",
            "Collections.Dictionary @in = null",
            "@in ?? new Collections.Dictionary()",
        ),
        ("Array", "[]", "Collections.Array @in = null", "ToArray(@in)"),
        ("Node[]", "[]", "IEnumerable<Node> @in = null", "ToTypedArray(\"Node\", @in)"),
        ("PackedInt32Array", "PackedInt32Array()", "int[] @in = null", "@in"),
        ("Variant", "null", "Variant @in = default", "Variant.From(@in)"),
    ] {
        let code = open(&format!(r#"name="in" type="{type_name}" default="{default}""#)).unwrap();
        assert_has(
            &code,
            &[&format!("Open({declaration})"), &format!("MethodName.Open, {argument});")],
        );
    }
}

#[test]
fn enums_are_named_as_in_the_engine() {
    let members = r#"
        <member name="state" type="int" enum="FastGridDoor.State" getter="get_state"/>
        <constant name="STATE_IS_SHUT" value="0" enum="State"/>
        <constant name="STATE_IS_WIDE_OPEN" value="1" enum="State"/>
        <constant name="SPACE_2D" value="0" enum="Space"/>
        <constant name="SPACE_NONE" value="1" enum="Space"/>
        <constant name="MOST_KEYS" value="9"/>"#;
    let help = "- state: At first it is [constant STATE_IS_SHUT], if 1 < [constant MOST_KEYS].";
    assert_has(
        &generate("FastGridDoor", members, help).unwrap(),
        &[
            "public enum StateEnum : long",
            " WideOpen = 1,",
            "public enum Space : long",
            " Space2D = 0,",
            " None = 1,",
            "public const long MostKeys = 9;",
            "public FastGridDoor.StateEnum State =>",
            r#"<see cref="FastGridDoor.StateEnum.Shut"/>, if 1 &lt; <see cref="FastGridDoor.MostKeys"/>."#,
        ],
    );
}

#[test]
fn only_the_members_of_the_engines_grid_have_narrow_numbers() {
    let members = r#"<method name="weigh"><return type="float"/></method>
        <method name="fast_weigh"><return type="float"/></method>"#;
    assert_has(
        &generate("FastAStarGrid2D", members, "").unwrap(),
        &["real_t Weigh()", "double FastWeigh()"],
    );
    assert_has(&generate("FastGridDoor", members, "").unwrap(), &["double Weigh()"]);
}

#[test]
fn a_signal_with_several_arguments_is_awaited_as_a_tuple() {
    let signal = r#"<signal name="met">
        <param name="other" type="FastGridDoor"/><param name="cell" type="Vector2i"/>
    </signal>"#;
    assert_has(
        &generate("FastGridDoor", signal, "").unwrap(),
        &[
            "event Action<FastGridDoor, Vector2I> Met",
            "Task<(FastGridDoor Other, Vector2I Cell)> WhenMet()",
        ],
    );
}

#[test]
fn a_member_with_no_form_in_csharp_fails() {
    for (parameter, message) in [
        (r#"type="Projection""#, "the type Projection has no C# type"),
        (r#"type="Gate[]""#, "the type Gate has no C# type"),
        (r#"type="HTTPRequest""#, "the C# spelling of the class HTTPRequest is unknown"),
        (r#"type="int" enum="Node.Mood""#, "Node has no enum Mood"),
        (r#"type="Array" default="[1]""#, "the default [1] of key has no C# form"),
        (r#"type="Variant" default="1""#, "the default 1 of key has no C# form"),
    ] {
        assert_fails(
            open(&format!(r#"name="key" {parameter}"#)),
            &format!("FastGridDoor.open: {message}"),
        );
    }
    for (members, name) in [
        (r#"<signal name="shut"/><method name="shut"><return type="void"/></method>"#, "Shut"),
        (r#"<method name="dispose"><return type="void"/></method>"#, "Dispose"),
    ] {
        assert_fails(
            generate("FastGridDoor", members, ""),
            &format!("C# name {name} is used twice"),
        );
    }
}
