extends Node
## Runs each sample of GDScript in the checkout that the argument names. An error shows in the log.

const BLOCKS := r"(?s)(?:```gdscript|\[codeblock\])\n(.*?)(?:```|\[/codeblock\])"
const BASE := 'extends "res://sample.gd"\n'


func _ready() -> void:
	var root := OS.get_cmdline_user_args()[0]
	var files := [root.path_join("README.md")]
	for folder in ["docs", "rust/godot/help"].map(root.path_join):
		files += Array(DirAccess.get_files_at(folder)).map(folder.path_join)
	var count := 0
	for file in files:
		for block in RegEx.create_from_string(BLOCKS).search_all(
			FileAccess.get_file_as_string(file)
		):
			print("sample in ", file)
			await _run(block.get_string(1))
			count += 1
	if count > 30:
		print("Every sample ran.")
	get_tree().quit()


func _run(code: String) -> void:
	if code.begins_with("extends SceneTree"):
		_run_apart(code)
	elif code.begins_with("extends ") or "\nfunc " in code:
		await _run_script(code if code.begins_with("extends ") else BASE + code)
	else:
		await _run_lines(code)


## A main loop needs a process of its own.
func _run_apart(code: String) -> void:
	FileAccess.open("res://apart.gd", FileAccess.WRITE).store_string(code)
	var arguments := [
		"--headless", "--quit-after", "9", "--path", ProjectSettings.globalize_path("res://")
	]
	var output := []
	var status := OS.execute(OS.get_executable_path(), arguments + ["-s", "apart.gd"], output, true)
	assert(status == 0 and "ERROR" not in output[0], output[0])


## Lines run within `_draw`, so that they may draw, and must come to their end.
func _run_lines(code: String) -> void:
	var ending := "\tset_meta(&'is_done', true)\n"
	var node := _node(BASE + "func _draw():\n" + code.indent("\t") + ending)
	add_child(node)
	for _frame in 20_000:
		if not node.has_meta("is_done"):
			await get_tree().process_frame
	assert(node.has_meta("is_done"), "the sample never ended")
	node.queue_free()


## A whole script gets a follower, a sync and a click. Its `send` must give a unit a path.
func _run_script(code: String) -> void:
	var fixtures: Node = preload("res://sample.gd").new()
	var node := _node(code)
	var follower := FastGridFollower.new()
	follower.name = "FastGridFollower"
	node.add_child(follower)
	fixtures.layer.add_child(FastGridTileSync.new())
	node.set("tiles", fixtures.layer.get_child(0))
	fixtures.add_child(node)
	add_child(fixtures)
	var click := InputEventMouseButton.new()
	click.button_index = MOUSE_BUTTON_LEFT
	click.pressed = true
	get_viewport().push_input(click)
	var unit := _node("extends Node2D\nvar path")
	fixtures.add_child(unit)
	if node.has_method("send"):
		await node.send(unit, Vector2i.ZERO, Vector2i.ONE)
		assert(unit.path.is_found())
	for _frame in 5:
		await get_tree().process_frame
	fixtures.queue_free()


func _node(source: String) -> Node:
	var script := GDScript.new()
	script.source_code = source
	script.reload()
	return script.new()
