extends Suite
## What the classes have in common is the same in each.

const OFF := Vector2i(9, 9)


func test_a_refused_cost_is_infinite() -> void:
	var map := Maps.open(2, 2)
	var field := map.start_flood([Vector2i.ZERO])
	var calls := [
		[map, "get_cell_cost", [OFF], INF],
		[map, "get_step_cost", [OFF, Vector2i.ZERO], INF],
		[FastGridEvents.from_map(map), "get_distance", [Vector2i.ZERO, 7], INF],
		[FastGridWalls.new(), "get_path_length", [Vector2(NAN, 0), Vector2.ZERO], INF],
		[map, "get_clearance", [OFF], -1],
		[FastGridWorld.new(), "add_floor", [null], -1],
	]
	for each in calls:
		same(each[0].callv(each[1], each[2]), each[3], each[1])
		refused([each[1]])
	field.cancel()
	same(field.get_cost(Vector2i.ONE), INF)


func test_walls_have_the_statuses_of_a_path() -> void:
	var names := ClassDB.class_get_enum_constants("FastGridWalls", "Status")
	same(names.size(), 7)
	for status in names.slice(1):
		same(
			ClassDB.class_get_integer_constant("FastGridWalls", status),
			ClassDB.class_get_integer_constant("FastGridPath", status),
			status
		)


func test_walls_say_what_is_reachable() -> void:
	var walls := FastGridWalls.new()
	walls.bounds = Rect2(0, 0, 30, 30)
	walls.add_rect(Rect2(10, 0, 5, 30))
	var goals := [Vector2(5, 25), Vector2(12, 5), Vector2(25, 5)]
	same(goals.map(walls.is_reachable.bind(Vector2(5, 5))), [true, false, false])


func test_results_and_arguments_have_types_that_a_script_can_use() -> void:
	var map := Maps.open(3, 1)
	var world := FastGridWorld.new()
	world.add_floor(map)
	var field := world.start_flood([Vector3i.ZERO], INF, null, FastGridWorldField.KIND_TOWARD)
	field.finish()
	same(field.get_next_cell(Vector3i(2, 0, 0)), Vector3i(1, 0, 0))
	var events := FastGridEvents.from_map(map)
	events.add_event(Vector2i(1, 0), 5.0)
	var way := events.find_route(Vector2i.ZERO, 9.0).get_cells()
	same(way, cells([0, 0, 1, 0]))
	same(map.get_footprint(Vector2i(1, 0)), cells([1, 0]))


func test_work_that_was_done_at_once_never_signals() -> void:
	var map := Maps.open(3, 1)
	var field := map.flood([Vector2i.ZERO])
	var route := FastGridEvents.from_map(map).find_route(Vector2i.ZERO, 9.0)
	var heard := []
	for task in [field, route]:
		task.completed.connect(heard.append.bind(1))
	map.set_solid(Vector2i(2, 0))
	field.update()
	route.finish()
	same(heard, [])
	map.set_solid(Vector2i(2, 0), false)
	field.update(false)
	field.finish()
	same(heard, [1])
