extends Suite
## Plays the menu and each scene of the sample project with synthetic input.

var _scene: Node


func test_the_menu_opens_each_scene_and_escape_leads_back() -> void:
	tree.change_scene_to_file("res://menu/menu.tscn")
	await frames()
	for index in tree.current_scene.SCENES.size():
		var button: Button = tree.current_scene.find_children("*", "Button", true, false)[index]
		var title := button.text.replace(" ", "")
		await _click(button.get_global_rect().get_center())
		same(String(tree.current_scene.name), title)
		await _key(KEY_ESCAPE)
	same(String(tree.current_scene.name), "Menu")
	tree.unload_current_scene()


func test_a_search_takes_one_step_for_each_key_press() -> void:
	await _open("stepping")
	var before: int = _scene.search.get_step_count()
	for _press in 5:
		await _key(KEY_SPACE)
	same(_scene.search.get_step_count(), before + 5)
	await _click(_scene.view.to_global(_scene.map.get_cell_center(Vector2i(7, 3))))
	await _key(KEY_ENTER)
	await until(_scene.search.is_done)
	same(_scene.search.get_path().cost, _scene.map.find_path(_scene.START, Vector2i(7, 3)).cost)
	check("Found" in _status() and _scene.map.is_solid(Vector2i(6, 3)), _status())
	_scene.free()


func test_the_unit_walks_around_walls_to_a_click() -> void:
	# Only a SubViewport takes its mouse position from synthetic events.
	var viewport := SubViewport.new()
	viewport.size = Vector2i(1280, 720)
	var level: Node2D = load("res://click_to_move/level.tscn").instantiate()
	viewport.add_child(level)
	tree.root.add_child(viewport)
	await frames()
	var layer: TileMapLayer = level.get_node("TileMapLayer")
	var unit: Sprite2D = level.get_node("Unit")
	var follower: FastGridFollower = unit.get_node("FastGridFollower")
	follower.process_callback = FastGridFollower.PROCESS_CALLBACK_MANUAL
	var click := InputEventMouseButton.new()
	click.button_index = MOUSE_BUTTON_LEFT
	click.pressed = true
	click.position = layer.map_to_local(Vector2i(15, 2))
	viewport.push_input(click, true)
	await frames()
	var walls_entered := 0
	for _tick in 1000:
		follower.advance(0.02)
		var tile := layer.get_cell_tile_data(layer.local_to_map(unit.position))
		walls_entered += tile.get_collision_polygons_count(0)
	same([unit.position, walls_entered], [click.position, 0])
	viewport.free()


func test_a_budget_spreads_the_same_searches_over_many_frames() -> void:
	await _open("frame_budget")
	await _key(KEY_UP)
	same(_scene.budget_usec, 8000)
	await until(func(): return not _scene.is_running)
	var panels := [_scene.all_at_once, _scene.budgeted]
	var costs := panels.map(func(panel): return panel.paths.map(func(path): return path.cost))
	same(costs.map(len), [_scene.SEARCH_COUNT, _scene.SEARCH_COUNT])
	costs[0].sort()
	costs[1].sort()
	for index in costs[0].size():
		check(is_equal_approx(costs[0][index], costs[1][index]), "path %d" % index)
	same(_scene.all_at_once.search_frames, 1)
	# One frame starts the searches, and more than one must then advance them.
	check(_scene.budgeted.search_frames > 2)
	_scene.free()


func test_the_robot_waits_at_closed_doors_and_continues_when_one_opens() -> void:
	await _open("robot")
	_scene.follower.speed = 3000
	await _click(_scene.DOORS[6].get_center())
	await until(_scene.follower.is_navigation_finished)
	same(_status(), "The target cannot be reached, so the robot stopped as close as it could.")
	await _click(_scene.DOORS[3].get_center())
	await until(_scene.follower.is_target_reached)
	await _click(Vector2(100, 600))
	await until(_scene.follower.is_navigation_finished)
	same(_scene.get_node("Robot").position, Vector2(100, 600))
	same(_status(), "The robot has arrived.")
	_scene.free()


func test_the_giant_can_enter_water_and_the_scout_cannot() -> void:
	await _open("tactics")
	var river: Vector2 = _scene.sync.cell_to_global(Vector2i(10, 5))
	await _click(river)
	same(_scene.units[0].cell, Vector2i(7, 3))
	await _click(_scene.units[2].position)
	await _click(river)
	await until(func(): return _scene.movement_range != null)
	same([_scene.units[2].cell, _status()], [Vector2i(10, 5), "Giant has 4 movement points."])
	check(_scene.units[2].position.distance_to(river) < 60)
	_scene.free()


func test_the_hero_gathers_every_chest_in_a_few_days() -> void:
	await _open("treasure")
	Engine.time_scale = 50
	check(_scene.route.is_best() and _scene.route.cost <= _scene.POINTS_PER_DAY)
	check(_scene.route.get_cells().any(func(cell): return cell.z == 1))
	for _day in 5:
		await _key(KEY_SPACE)
		await until(func(): return not _scene.is_walking)
	Engine.time_scale = 1
	same(_scene.gold, 420.0)
	_scene.free()


func test_a_tower_that_would_block_the_only_path_is_refused() -> void:
	await _open("tower_defence")
	for case in [[Vector2i(18, 9), false, "cannot"], [Vector2i(33, 9), true, "updated"]]:
		await _click(_scene.map.get_cell_center(case[0]))
		check(_scene.map.is_solid(case[0]) == case[1] and case[2] in _status(), _status())
	for _tick in 300:
		_scene._physics_process(0.05)
	check(_scene.arrivals > 2000, str(_scene.arrivals))
	same(Array(_scene.positions).map(_scene.map.get_cell_at).filter(_scene.map.is_solid), [])
	_scene.free()


func test_walls_are_drawn_checked_and_cleared() -> void:
	await _open("free_space")
	await _key(KEY_T)
	check("found 2000 paths. 0 touch a wall." in _status(), _status())
	await _drag(Vector2(1100, 66), Vector2(1120, 670))
	same(_status(), "There is no path.")
	await _click(Vector2(1110, 300), MOUSE_BUTTON_RIGHT)
	check(_scene.path.size() > 2 and _scene.cursor.position != _scene.ends[0])
	await _drag(_scene.ends[1], Vector2(1070, 360))
	await _key(KEY_C)
	check(_scene.path.size() == 2 and _scene.ends[1].x < 1100, _status())
	_scene.free()


func _open(title: String) -> void:
	_scene = load("res://%s/%s.tscn" % [title, title]).instantiate()
	tree.root.add_child(_scene)
	await frames()


func _status() -> String:
	return _scene.hud.status.text


func _send(event: InputEvent) -> void:
	tree.root.push_input(event, true)


func _key_event(key: Key) -> InputEventKey:
	var event := InputEventKey.new()
	event.keycode = key
	event.pressed = true
	return event


func _key(key: Key) -> void:
	_send(_key_event(key))
	await frames()


func _click(point: Vector2, button := MOUSE_BUTTON_LEFT) -> void:
	await _drag(point, point, button)


func _drag(from: Vector2, to: Vector2, button := MOUSE_BUTTON_LEFT) -> void:
	for step in 3:
		var event: InputEventMouse = InputEventMouseMotion.new()
		if step != 1:
			event = InputEventMouseButton.new()
			event.button_index = button
			event.pressed = step == 0
		event.position = from if step == 0 else to
		event.button_mask = 1 << button - 1 if step < 2 else 0
		_send(event)
	await frames()
