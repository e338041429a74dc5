extends Suite
## Plays the sample project's playground with synthetic input.

var _scene: Control


func test_the_three_modes_find_paths_of_one_cost() -> void:
	await _open()
	var ends: Array = _scene.board.ends
	var expected: float = _scene.identical.grid.fast_get_map().find_path(ends[0], ends[1]).cost
	check(is_finite(expected))
	for mode: PlaygroundMode in _scene.modes:
		check(absf(mode.cost - expected) < 0.01, "%s: %f" % [mode.title, mode.cost])
	same(_scene.engine.grid.get_class(), "AStarGrid2D")
	same(_scene.equal_cost.grid.fast_path_mode, FastAStarGrid2D.FAST_PATH_EQUAL_COST)
	check("The paths are identical." in _report() and "same cost" in _report(), _report())
	_scene.free()


func test_painting_dragging_and_settings_apply_to_every_mode() -> void:
	await _open()
	var board: PlaygroundBoard = _scene.board
	await _drag(board.ends[1], Vector2i(100, 8), MOUSE_BUTTON_MASK_LEFT)
	same([board.ends[1], _path_sizes()], [Vector2i(100, 8), [91, 91, 91]])

	var bottom: int = _scene.LEVEL_SIZE.y - 1
	await _drag(Vector2i(40, 0), Vector2i(40, bottom), MOUSE_BUTTON_MASK_LEFT)
	same(_path_sizes(), [0, 0, 0])
	check("There is no path." in _report(), _report())
	await _drag(Vector2i(30, 2), Vector2i(50, 2), MOUSE_BUTTON_MASK_RIGHT)
	check("The paths are identical." in _report() and 0 not in _path_sizes(), _report())

	var controls: Dictionary = _scene.settings.controls
	controls.brush.item_selected.emit(1)
	await _drag(Vector2i(60, 2), Vector2i(60, 5), MOUSE_BUTTON_MASK_LEFT)
	for mode: PlaygroundMode in _scene.modes:
		same(mode.grid.get_point_weight_scale(Vector2i(60, 4)), 4.0)

	controls.cell_shape.item_selected.emit(2)
	controls.diagonal_mode.item_selected.emit(1)
	controls.jumping_enabled.button_pressed = true
	controls.extent.get_child(0).value = 80
	await frames()
	same(board.ends[1].x, 79)
	for mode: PlaygroundMode in _scene.modes:
		same([mode.grid.cell_shape, mode.grid.diagonal_mode], [2, 1])
		check(mode.grid.jumping_enabled and mode.grid.is_point_solid(Vector2i(40, 50)))
	check("The paths are identical." in _report(), _report())
	_scene.free()


func _open() -> void:
	_scene = load("res://playground/playground.tscn").instantiate()
	tree.root.add_child(_scene)
	await frames()


func _report() -> String:
	return "\n".join(_scene.modes.map(func(mode): return mode.get_report()))


func _path_sizes() -> Array:
	return _scene.modes.map(func(mode): return mode.path.size())


func _drag(from: Vector2i, to: Vector2i, buttons: int) -> void:
	for step in [[InputEventMouseButton.new(), from], [InputEventMouseMotion.new(), to]]:
		step[0].button_mask = buttons
		step[0].position = _scene.board.screen_position(step[1])
		_scene.board._gui_input(step[0])
	await frames()
