extends Suite
## Run in a process of its own, which must then end promptly and cleanly.


func test_quitting_with_work_in_flight() -> void:
	var map := Maps.noisy(400, true)
	var scheduler := FastGridScheduler.new()
	for _unit in 3000:
		map.request_path(Vector2i(0, 0), Vector2i(399, 399)).completed.connect(func(_path): pass)
		scheduler.add(map.start_search(Vector2i(0, 0), Vector2i(399, 399)))
	scheduler.advance(500)
	map.bake_async()
	var events := FastGridEvents.from_map(map)
	for index in 300:
		events.add_event(Vector2i(index, index), 1.0)
		map.start_flood([Vector2i(0, 0)]).finish_async()
	events.build_tables_async()
	events.start_route(Vector2i(0, 0), INF).finish_async()
	tree.root.set_meta("kept", [map, scheduler])
	check(map.is_baking())
