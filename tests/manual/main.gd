extends Node
## Checks the manual of the checkout that the argument names: runs each sample of GDScript, and
## follows each link. A problem shows in the log as an error.

const Level := preload("res://level.gd")
const Links := preload("res://links.gd")
const Outcomes := preload("res://outcomes.gd")
const Sample := preload("res://sample.gd")

const BLOCKS := r"(?s)(?:```gdscript|\[codeblock\])\n(.*?)(?:```|\[/codeblock\])"
const PRINTS := r"(?m)print\((.*)\) +# Prints: (.*)$"
const BASE := 'extends "res://sample.gd"\n'
## A row of the table of lines that do not parse, in the page of differences.
const REPLACEMENT := r"(?m)^\| `(.*\bAStarGrid2D\..*)` \| `(.*)` \|$"
const SCRIPT_FRAMES := 600

var _problems := 0


func _ready() -> void:
	var root := OS.get_cmdline_user_args()[0].replace("\\", "/")
	var pages := [root.path_join("README.md")]
	pages += _files(root.path_join("docs")).filter(func(file): return file.ends_with(".md"))
	_check_links(pages)
	_check_replacements(root.path_join("docs/reference/differences.md"))
	# The class reference is generated from the help, so its samples would run twice.
	var files := pages.filter(func(page): return "/docs/reference/classes/" not in page)
	var count := 0
	for file in files + _files(root.path_join("rust/godot/help")):
		for block in _find_all(BLOCKS, file):
			print("sample in ", file)
			await _run(block.get_string(1), file)
			count += 1
	if count > 60 and _problems == 0:
		print("Every sample ran.")
	get_tree().quit()


func _check(holds: bool, problem: String) -> void:
	if not holds:
		_problems += 1
		push_error(problem)


func _check_links(pages: Array) -> void:
	var links := Links.new()
	var canary := "[a](LICENSE) [b](#speed) ![c](no.png) [d](#no) [e](docs/README.md#no) `[f](no)`"
	var found := links.find_broken(pages[0], canary)
	_check(found == ["no.png", "#no", "docs/README.md#no"], "The link check found %s." % [found])
	for page in pages:
		var broken := links.find_broken(page, FileAccess.get_file_as_string(page))
		_check(broken.is_empty(), "%s links to %s, which do not exist." % [page, broken])


## Each line with the engine's enum must fail to parse, and its replacement must parse.
func _check_replacements(page: String) -> void:
	var rows := _find_all(REPLACEMENT, page)
	_check(not rows.is_empty(), "%s has no table of replacements." % page)
	for row in rows:
		_check(not _parses(row.get_string(1)), "%s parses." % row.get_string(1))
		_check(_parses(row.get_string(2)), "%s does not parse." % row.get_string(2))


func _parses(line: String) -> bool:
	var script := GDScript.new()
	script.source_code = "func use(grid: FastAStarGrid2D):\n\t" + line
	Engine.print_error_messages = false
	var error := script.reload()
	Engine.print_error_messages = true
	return error == OK


func _run(sample: String, page: String) -> void:
	var checked_print := 'preload("res://sample.gd").expect_output([$1], r"""$2""")'
	var code := RegEx.create_from_string(PRINTS).sub(sample, checked_print, true)
	if code.begins_with("extends SceneTree"):
		_run_apart(code)
	elif code.begins_with("extends ") or "\nfunc " in code:
		await _run_script(code if code.begins_with("extends ") else BASE + code, page)
	else:
		await _run_lines(code)
	var expected := sample.count("# Prints:")
	_check(Sample.outputs >= expected, "A line with a Prints comment did not run.")
	Sample.outputs = 0


## A main loop needs a process of its own.
func _run_apart(code: String) -> void:
	FileAccess.open("res://apart.gd", FileAccess.WRITE).store_string(code)
	var arguments := [
		"--headless", "--quit-after", "9", "--path", ProjectSettings.globalize_path("res://")
	]
	var output := []
	var status := OS.execute(OS.get_executable_path(), arguments + ["-s", "apart.gd"], output, true)
	_check(status == 0 and "ERROR" not in output[0], output[0])


## Lines run within `_draw`, so that they may draw, and must come to their end.
func _run_lines(code: String) -> void:
	var ending := "\tset_meta(&'is_done', true)\n"
	var node := _node(BASE + "func _draw():\n" + code.indent("\t") + ending)
	add_child(node)
	for _frame in 20_000:
		if not node.has_meta("is_done"):
			await get_tree().process_frame
	_check(node.has_meta("is_done"), "The sample never ended.")
	node.queue_free()


## A whole script runs in the tutorial's scene, which gets a click.
func _run_script(code: String, page: String) -> void:
	var level := Level.new(_node(code))
	add_child(level)
	await get_tree().process_frame
	level.click(Level.GOAL)
	for _frame in SCRIPT_FRAMES:
		await get_tree().physics_frame
		if level.follower.walls == null:
			var cell := level.cell_at(level.unit.position)
			_check(level.is_floor(cell), "The unit left the floor at %s." % cell)
	_check(Outcomes.is_as_promised(page, level), "The script does not do what its page says.")
	level.queue_free()


static func _node(source: String) -> Node:
	var script := GDScript.new()
	script.source_code = source
	script.reload()
	return script.new()


static func _find_all(pattern: String, file: String) -> Array[RegExMatch]:
	return RegEx.create_from_string(pattern).search_all(FileAccess.get_file_as_string(file))


static func _files(folder: String) -> Array:
	var files := Array(DirAccess.get_files_at(folder)).map(folder.path_join)
	for child in DirAccess.get_directories_at(folder):
		files += _files(folder.path_join(child))
	return files
