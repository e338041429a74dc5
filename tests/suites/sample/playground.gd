extends Suite
## Plays the sample project's playground with synthetic input.

var _scene: Control


func test_painting_dragging_and_settings_change_both_paths_alike() -> void:
	_scene = load("res://playground/playground.tscn").instantiate()
	tree.root.add_child(_scene)
	await frames()
	var board: PlaygroundBoard = _scene.board
	await _drag(board.ends[1], Vector2i(60, 4), MOUSE_BUTTON_MASK_LEFT)
	same([board.ends[1], board.our_path.size()], [Vector2i(60, 4), 58])

	await _drag(Vector2i(30, 0), Vector2i(30, 123), MOUSE_BUTTON_MASK_LEFT)
	check("Neither" in _scene.result.text, _scene.result.text)
	await _drag(Vector2i(25, 1), Vector2i(35, 1), MOUSE_BUTTON_MASK_RIGHT)
	check("identical" in _scene.result.text, _scene.result.text)

	var controls: Dictionary = _scene.settings.controls
	controls.brush.item_selected.emit(1)
	await _drag(Vector2i(45, 2), Vector2i(45, 5), MOUSE_BUTTON_MASK_LEFT)
	same(_scene.ours.get_point_weight_scale(Vector2i(45, 4)), 4.0)

	controls.cell_shape.item_selected.emit(2)
	controls.diagonal_mode.item_selected.emit(1)
	controls.jumping_enabled.button_pressed = true
	controls.extent.get_child(0).value = 50
	await frames()
	same([_scene.ours.cell_shape, _scene.ours.diagonal_mode, board.ends[1].x], [2, 1, 49])
	check(_scene.ours.jumping_enabled and _scene.ours.is_point_solid(Vector2i(30, 50)))
	check("identical" in _scene.result.text, _scene.result.text)
	_scene.free()


func _drag(from: Vector2i, to: Vector2i, buttons: int) -> void:
	for step in [[InputEventMouseButton.new(), from], [InputEventMouseMotion.new(), to]]:
		step[0].button_mask = buttons
		step[0].position = _scene.board.screen_position(step[1])
		_scene.board._gui_input(step[0])
	await frames()
