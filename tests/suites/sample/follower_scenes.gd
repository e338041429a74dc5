extends Suite
## Plays the chase and the colony of the sample project.


func test_chasers_catch_the_player_and_keep_out_of_walls() -> void:
	var scene := await _open("chase")
	var wall: Vector2i = scene.map.get_closest_open_cell(Vector2i(3, 5))
	_click(scene, scene.map.get_cell_center(wall), MOUSE_BUTTON_RIGHT)
	_click(scene, Vector2(1230, 650), MOUSE_BUTTON_LEFT)
	check(scene.map.is_solid(wall) and scene.runner.target_position == Vector2(1230, 650))
	await until(func(): return scene.catches > 20)
	for follower in scene.chasers:
		var cell: Vector2i = scene.map.get_cell_at(follower.get_parent().position)
		check(not scene.map.is_solid(cell) or cell.distance_to(wall) < 2, str(cell))
	_close(scene)


func test_colonists_serve_meals_by_the_other_stairs_when_doors_close() -> void:
	var scene := await _open("colony")
	var doors := [Vector3i(3, 4, 0), Vector3i(6, 2, 0)]
	var prisoner: Colonist = scene.colonists[0]
	prisoner.position = scene.get_center(Vector3i(3, 2, 0))
	prisoner.is_carrying = true
	prisoner._set_out()
	prisoner.follower.speed = 0
	for door in doors:
		await until(
			func():
				if not scene.is_closed(door):
					_click(scene, scene.get_center(door), MOUSE_BUTTON_LEFT)
				return scene.is_closed(door)
		)
	prisoner.follower.speed = 200
	await until(func(): return prisoner.meals > 0)
	check(scene.colonists.any(func(one): return one.follower.current_floor == Colony.CELLAR))
	await until(func(): return scene.colonists.slice(1).any(func(one): return one.meals > 0))
	_close(scene)


func _open(sample: String) -> Node:
	var scene: Node = load("res://%s/%s.tscn" % [sample, sample]).instantiate()
	tree.root.add_child(scene)
	FastGridFollower.set_planning_budget(2000)
	Engine.time_scale = 8
	await frames()
	return scene


func _close(scene: Node) -> void:
	Engine.time_scale = 1
	scene.free()


func _click(scene: Node, point: Vector2, button: MouseButton) -> void:
	var event := InputEventMouseButton.new()
	event.button_index = button
	event.position = point
	event.pressed = true
	scene.get_viewport().push_input(event, true)
