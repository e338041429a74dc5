use std::sync::LazyLock;

use super::Checker;

static CHECKER: LazyLock<Checker> = LazyLock::new(|| Checker::new().unwrap());

#[track_caller]
fn expect(file: &str, text: &str, problems: &[&str]) {
    let problems: Vec<_> = problems.iter().map(|problem| format!("{file}:{problem}")).collect();
    assert_eq!(CHECKER.problems(file, text), problems);
}

#[test]
fn newer_members_are_found_with_or_without_a_type() {
    expect("a.gd", "grid.get_point_data_in_region(area)", &["1: .get_point_data_in_region"]);
    expect("a.gd", "var seen := {}\nseen.sort()\n[1].sort()", &["2: Dictionary.sort"]);
    expect(
        "a.gd",
        "func f(seen: Dictionary):\n\tseen.keys().find_custom(f)",
        &["2: Array.find_custom"],
    );
    expect("a.gd", "extends Logger\nOS.add_logger(self)", &["1: Logger", "2: OS.add_logger"]);
    expect("a.gd", "extends Node\nget_orphan_node_ids()", &["2: get_orphan_node_ids"]);
    expect("a.gd", "func _update_cells(a, b):\nfunc _ready():", &["1: the callback _update_cells"]);
    expect("a.gd", "FastAStarGrid2D.new().get_point_data_in_region(area)", &[]);
    expect("a.gd", "# OS.add_logger()\nprint(\"OS.add_logger()\")", &[]);
}

#[test]
fn newer_arguments_and_syntax_are_found() {
    let call = "var node := Node2D.new()\nnode.draw_char(font, Vector2(0, 0), \"a\", 16, colour";
    expect("a.gd", &format!("{call},\n)"), &[]);
    expect("a.gd", &format!("{call}, 2.0)"), &["2: Node2D.draw_char with 6 arguments"]);
    expect("a.gd", "var seen: Dictionary[int, int]", &["1: typed dictionaries"]);
    expect("a.gd", "@abstract\nfunc f(...rest)", &["1: @abstract", "2: ..."]);
}

#[test]
fn a_comment_exempts_only_the_next_line() {
    expect(
        "a.gd",
        "# Godot 4.5 added it.\nOS.add_logger(a)\nOS.add_logger(b)",
        &["3: OS.add_logger"],
    );
}

#[test]
fn samples_and_scenes_are_checked() {
    expect("a.md", "Logger\n```gdscript\nLogger.new()\n```", &["3: Logger"]);
    expect("a.txt", "Logger\n[codeblock]\nLogger.new()\n[/codeblock]", &["3: Logger"]);
    expect("a.tscn", "[node name=\"A\" type=\"FoldableContainer\"]", &["1: FoldableContainer"]);
    let layer =
        "[node name=\"A\" type=\"TileMapLayer\"]\nenabled = false\nphysics_quadrant_size = 1";
    expect("a.tscn", layer, &["3: TileMapLayer.physics_quadrant_size"]);
}

#[test]
fn the_binding_is_checked() {
    let wrapper = "engine_class!(TileData: Object {\n var z_index: i64;\n \
        fn has_custom_data(name: &str);\n fn get_custom_data();\n});";
    let problems = ["3: TileData.has_custom_data", "4: TileData.get_custom_data with 0 arguments"];
    expect("a.rs", wrapper, &problems);
    expect("a.rs", r#"method("Node", "can_process", 36873697)"#, &[]);
    expect("a.rs", r#"method("Node", "can_process", 7)"#, &["1: Node.can_process with the hash 7"]);
    expect("a.rs", r#"call(layer, "is_cell_transposed")"#, &["1: is_cell_transposed"]);
}
