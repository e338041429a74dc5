//! Shows that each kind of mistake in the help fails the check.

use super::*;

const ENGINE_CLASS: &str = r#"<class name="Node">
    <members><member name="process_mode" type="int"/></members>
</class>"#;

const DOOR: &str = r#"<class name="FastGridDoor" inherits="Node">
    <methods><method name="open" qualifiers="const">
        <return type="FastGridDoor[]"/><param name="speed" type="float" default="inf"/>
    </method></methods>
    <members><member name="state" type="int" enum="FastGridDoor.State" default="0"/></members>
    <signals><signal name="opened"/></signals>
    <constants><constant name="STATE_SHUT" value="0" enum="State"/></constants>
</class>"#;

const HELP: &str = "= FastGridDoor
A door.
It obeys [member Node.process_mode].
[codeblock]
print([1])

- 1: 2
[/codeblock]

- open: Opens at [param speed], and emits [signal opened].
It changes [member state]:
* From [code]list[0][/code].
* To [enum State].
- state: At first it is [constant STATE_SHUT].
- opened: Emitted by [method open].
- STATE_SHUT: The door is shut.
";

fn pages_of(help: &str) -> Result<Pages> {
    let mut api = Api::default();
    api.add_class(ENGINE_CLASS).and(api.add_class(DOOR))?;
    pages(&api, &[help])
}

pub fn assert_fails(outcome: Result<impl std::fmt::Debug>, message: &str) {
    let error = outcome.expect_err(message).to_string();
    assert!(error.contains(message), "{message:?} is not in {error:?}");
}

#[test]
fn a_page_has_signatures_anchors_and_links() {
    let page = &pages_of(HELP).unwrap()["FastGridDoor.md"];
    for expected in [
        "class_node.html#class-node-property-process-mode).\n\n```gdscript\nprint([1])\n\n- 1: 2\n```\n",
        "### open\n\n**open**(speed: float = `INF`) → Array\\[[FastGridDoor](FastGridDoor.md)\\] *const*\n",
        "Opens at `speed`, and emits [`opened`](#opened).\n\nIt changes",
        ":\n\n* From `list[0]`.\n* To [State](#enum-state).\n",
        "**state**: [FastGridDoor.State](#enum-state) = `0`\n",
        "[`STATE_SHUT`](#state_shut)",
        "## Enum State\n\n### STATE_SHUT\n",
    ] {
        assert!(page.contains(expected), "{expected:?} is not in:\n{page}");
    }
}

#[test]
fn a_member_or_class_without_a_description_fails() {
    for name in ["open", "state", "opened", "STATE_SHUT"] {
        let help = HELP.replace(&format!("- {name}: "), "");
        assert_fails(pages_of(&help), &format!("FastGridDoor.{name}: it has no description"));
    }
    assert_fails(pages_of(""), "FastGridDoor has no description");
}

#[test]
fn a_description_of_nothing_or_a_second_one_fails() {
    for (more, message) in [
        ("- lock: Locks.", "FastGridDoor.lock is described, but does not exist"),
        ("= FastGridGate\nA gate.", "FastGridGate is described, but the addon has no such class"),
        ("- open: Opens.", "FastGridDoor.open: it has two descriptions"),
    ] {
        assert_fails(pages_of(&format!("{HELP}{more}")), message);
    }
}

#[test]
fn a_link_that_points_nowhere_fails() {
    for link in [
        "[method shut]",
        "[method state]",
        "[member open]",
        "[member Node.state]",
        "[member Gate.state]",
        "[constant STATE_OPEN]",
        "[signal closed]",
        "[enum Mode]",
        "[param speed]",
        "[FastGridGate]",
        "[code]",
    ] {
        let message = format!("FastGridDoor.STATE_SHUT: {link} points nowhere");
        assert_fails(pages_of(&format!("{HELP}See {link}.")), &message);
    }
}

#[test]
fn each_class_gets_its_own_alternative_of_a_shared_text() {
    let help = source::parse(&["+ A B\n- cost: Of the {map|world}{|s}, not {this}."]).unwrap();
    assert_eq!(help["A"].members, [("cost".into(), "Of the map, not {this}.".into())]);
    assert_eq!(help["B"].members, [("cost".into(), "Of the worlds, not {this}.".into())]);
    assert_fails(pages_of("+ A B\n- cost: {a|b|c}"), "{a|b|c} needs 2 alternatives");
    assert_fails(pages_of("+ A B\nText."), "belongs to no class or member");
}

#[test]
fn a_changed_missing_or_extra_page_fails() {
    let (pages, folder) = (pages_of(HELP).unwrap(), tempfile::tempdir().unwrap());
    for (name, text) in
        [("FastGridDoor.md", Some("Old.")), ("README.md", None), ("Gate.md", Some(""))]
    {
        let file = folder.path().join(name);
        write_pages(&pages, folder.path()).and(compare_pages(&pages, folder.path())).unwrap();
        text.map_or_else(|| fs::remove_file(&file), |text| fs::write(&file, text)).unwrap();
        assert_fails(compare_pages(&pages, folder.path()), name);
    }
}
