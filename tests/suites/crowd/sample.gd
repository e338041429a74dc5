extends Suite
## Plays the RTS scene of the sample project with synthetic input.


func test_the_player_selects_units_orders_them_and_builds_a_wall() -> void:
	var viewport := SubViewport.new()
	viewport.size = Vector2i(1280, 720)
	var scene: Node2D = load("res://rts/rts.tscn").instantiate()
	viewport.add_child(scene)
	tree.root.add_child(viewport)
	scene.set_physics_process(false)
	var crowd: FastGridCrowd = scene.crowd
	same(crowd.get_unit_count(), 5000)

	_drag(viewport, MOUSE_BUTTON_LEFT, [Vector2(53, 101), Vector2(20, 68)])
	same(scene.selection.size(), 16)
	_drag(viewport, MOUSE_BUTTON_RIGHT, [Vector2(560, 100), Vector2(560, 100)])
	same(crowd.get_target(scene.selection[-1]), Vector2(560, 100))

	_drag(viewport, MOUSE_BUTTON_LEFT, [Vector2(300, 200), Vector2(300, 400)], true)
	check(scene.map.is_solid(scene.map.get_cell_at(Vector2(300, 300))), "the wall is built")
	scene._physics_process(1.0 / 60)
	var is_in_wall := func(at): return scene.map.is_solid(scene.map.get_cell_at(at))
	same(Array(crowd.get_positions()).filter(is_in_wall), [])

	var key := InputEventKey.new()
	key.keycode = KEY_H
	key.pressed = true
	viewport.push_input(key, true)
	same(crowd.get_status(scene.selection[0]), FastGridCrowd.STATUS_HOLDING)
	await frames(1)
	viewport.free()


func _drag(viewport: Viewport, button: MouseButton, ends: Array, holds_control := false) -> void:
	for end in 2:
		var event := InputEventMouseButton.new()
		event.button_index = button
		event.pressed = end == 0
		event.position = ends[end]
		event.ctrl_pressed = holds_control
		event.meta_pressed = holds_control
		viewport.push_input(event, true)
