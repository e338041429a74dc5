extends Suite
## `FastGridDebugView` and the monitors. With no display, nothing here can look at pixels.


func test_a_view_draws_each_kind_of_subject_once_for_each_change() -> void:
	for shape in 4:
		var map := Maps.noisy(20)
		map.tile_shape = shape
		map.cell_size = Vector2(48, 48)
		map.set_edge_blocked(Vector2i(1, 1), Vector2i(1, 2), true, true)
		map.add_link(Vector2i(2, 2), Vector2i(9, 9), 1.0)
		map.set_stop(Vector2i(3, 3))
		var view := _view()
		var walls := FastGridWalls.new()
		walls.add_from_map(map)
		var world := FastGridWorld.new()
		world.add_floor(map)
		var goal := map.get_closest_open_cell(Vector2i(19, 19))
		var subjects := {
			"grid": FastAStarGrid2D.new(),
			"map": map,
			"world": world,
			"walls": walls,
			"agent": FastGridAgent.new(),
			"path": map.find_path(Vector2i.ZERO, goal),
			"field": world.flood_toward([Vector3i.ZERO]),
			"search": map.start_search(Vector2i.ZERO, goal),
			"points": PackedVector2Array([Vector2.ZERO, Vector2.ONE]),
			"floor": 0,
		}
		for property in view.get_property_list().filter(
			func(one): return one.name.begins_with("show_")
		):
			subjects[property.name] = true
		subjects.erase("show_behind_parent")
		for property in subjects:
			check(await _draws(view, view.set.bind(property, subjects[property])), property)
			same(view.get(property), subjects[property])
		check(await _draws(view, subjects.search.step))
		check(await _draws(view, map.set_weight.bind(Vector2i(5, 5), 3.0)))
		check(await _draws(view, subjects.field.update))
		check(await _draws(view, walls.clear))
		check(not await _draws(view, map.get_solids))
		view.free()


func test_the_colour_of_a_cell_follows_the_map() -> void:
	var view := _view()
	view.map = FastGridMap.from_text(".#3\n.#.")
	await until(view.is_complete)
	var colors := func(): return cells([0, 0, 1, 0, 2, 0, 0, 1, 2, 1]).map(view.get_cell_color)
	var before: Array = colors.call()
	check(before[0].a == 0 and before[1].a > 0.8 and before[2].r > before[2].b, str(before))
	await _draws(view, view.map.set_solid.bind(Vector2i(2, 0)))
	same(colors.call()[2], before[1])
	view.show_areas = true
	await until(view.is_complete)
	var areas: Array = colors.call()
	check(areas[0] == areas[3] and areas[0] != areas[4] and areas[4].a > 0, str(areas))
	view.free()


func test_a_view_of_a_follower_or_a_sync_outlives_it_and_refuses_other_objects() -> void:
	var layer := Tiles.layer(Rect2i(0, 0, 4, 4), Tiles.ROCK)
	var view := _view()
	view.follower = _follower_on(layer)
	await until(view.is_complete)
	check(view.get_cell_color(Vector2i.ONE).a > 0)
	view.tile_sync = view.follower.tile_sync
	check(await _draws(view, func(): layer.queue_free()))
	same([view.follower, view.tile_sync, view.get_cell_color(Vector2i.ONE).a], [null, null, 0.0])
	view.path = FastGridAgent.new()
	refused(["set_path", "FastGridPath"])
	view.free()


func test_the_monitors_count_and_time_queries() -> void:
	var map := Maps.noisy(64)
	var read := func(): return ["queries_per_frame", "query_msec_per_frame"].map(_monitor)
	await tree.process_frame
	read.call()
	map.find_paths(cells([0, 0, 0, 0]), cells([5, 5, 9, 9]))
	map.find_path(Vector2i.ZERO, Vector2i(63, 63))
	await tree.process_frame
	var busy: Array = read.call()
	await tree.process_frame
	same([busy[0], busy[1] > 0, read.call()], [3.0, true, [0.0, 0.0]])


func _monitor(title: String) -> float:
	return Performance.get_custom_monitor("FastGrid/" + title)


func _follower_on(layer: TileMapLayer) -> FastGridFollower:
	var follower := FastGridFollower.new()
	follower.tile_sync = Tiles.synced(layer, tree.root)
	layer.add_child(follower)
	return follower


func _view() -> FastGridDebugView:
	var view := FastGridDebugView.new()
	tree.root.add_child(view)
	return view


func _draws(view: FastGridDebugView, change: Callable) -> bool:
	await frames(2)
	await until(view.is_complete)
	var draws := []
	var note := func(): draws.append(true)
	await frames(1)
	view.draw.connect(note)
	change.call()
	await frames()
	view.draw.disconnect(note)
	return not draws.is_empty()
