extends Suite
## The warehouse sample, and the debug view's units.


func test_the_warehouse_delivers_and_takes_input() -> void:
	var scene: Node2D = load("res://warehouse/warehouse.tscn").instantiate()
	tree.root.add_child(scene)
	scene.set_physics_process(false)
	var traffic: FastGridTraffic = scene.traffic
	var pinned_cell := traffic.get_cell(1)
	for cell in [pinned_cell, Vector2i(12, 1)]:
		var click := InputEventMouseButton.new()
		click.button_index = MOUSE_BUTTON_LEFT
		click.pressed = true
		click.position = scene.map.get_cell_center(cell)
		tree.root.push_input(click, true)
		await frames()
	for _turn in 400:
		scene._physics_process(1.0 / scene.TURNS_PER_SECOND)
	same([traffic.get_cell(1), scene.map.is_solid(Vector2i(12, 1))], [pinned_cell, false])
	check(scene.deliveries > 100, str(scene.deliveries))
	check(str(scene.deliveries) in scene.hud.status.text)
	var key := InputEventKey.new()
	key.keycode = KEY_G
	key.pressed = true
	tree.root.push_input(key, true)
	await frames()
	check(scene.view.traffic == traffic)
	scene.free()


func test_a_view_draws_a_traffic_again_only_when_it_changes() -> void:
	var map := Maps.drawn(["..#", "..."])
	var traffic := FastGridTraffic.from_map(map)
	var view := _view()
	view.traffic = traffic
	await until(view.is_complete)
	check(view.traffic == traffic and view.get_cell_color(Vector2i(2, 0)).a > 0.8)
	check(await _draws(view, traffic.add_unit.bind(Vector2i.ZERO)))
	check(await _draws(view, traffic.set_goal.bind(1, Vector2i(2, 1))))
	check(await _draws(view, traffic.step))
	check(not await _draws(view, traffic.get_route.bind(1)))
	view.free()


func _view() -> FastGridDebugView:
	var view := FastGridDebugView.new()
	view.show_goals = true
	view.scale = Vector2(40, 40)
	tree.root.add_child(view)
	return view


func _draws(view: FastGridDebugView, action: Callable) -> bool:
	await frames()
	var draws := []
	var count := func(): draws.append(true)
	view.draw.connect(count)
	action.call()
	await frames()
	view.draw.disconnect(count)
	return not draws.is_empty()
