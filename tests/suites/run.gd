extends SceneTree
## Runs every `test_` method of every script in the suites' folders.
## Arguments: a filter on `suite.test` names, then optionally other folders.

const FOLDERS := [
	"res://drop_in",
	"res://map",
	"res://rules",
	"res://strategy",
	"res://walls",
	"res://game",
	"res://crowd",
	"res://traffic",
	"res://proof",
	"res://sample"
]


func _initialize() -> void:
	var arguments := Array(OS.get_cmdline_user_args())
	var errors := ErrorLog.new()
	var counts := {true: 0, false: 0}
	await process_frame
	for folder in arguments.slice(1) if arguments.size() > 1 else FOLDERS:
		for file in DirAccess.get_files_at(folder):
			if file.get_extension() != "gd":
				continue
			var script: GDScript = load(folder.path_join(file))
			for method in script.get_script_method_list():
				var title := "%s.%s" % [file.get_basename(), method.name]
				if method.name.begins_with("test_") and arguments[0] in title:
					counts[await _passes(script.new(), method.name, title, errors)] += 1
	print("finished")
	quit(0 if counts[false] == 0 and counts[true] > 0 else 1)


func _passes(suite: Suite, method: String, title: String, errors: ErrorLog) -> bool:
	print("run  ", title)
	suite.errors = errors
	suite.tree = self
	await suite.call(method)
	var problems := suite.problems + errors.take().map(func(text): return "logged: " + text)
	if suite.checks == 0:
		problems.append("it checks nothing")
	for problem in problems.slice(0, 3):
		print("FAIL %s: %s" % [title, problem.left(600)])
	if problems.is_empty():
		print("ok   ", title)
	return problems.is_empty()
