extends Suite
## The engine's faults: those that are corrected, and those kept because games rely on the paths.

const LARGEST := 2147483647
const ORIGIN := Vector2i.ZERO
const CORNER := Vector2i(7, 7)


func test_a_partial_path_with_jumping_ends_where_the_walk_does() -> void:
	var distance := func(_grid, from, to): return (to - from).length()
	for mode in 4:
		for grid in [FastAStarGrid2D.new(), Hooked.make("FastAStarGrid2D", distance)]:
			grid.diagonal_mode = mode
			grid.jumping_enabled = true
			same(_partial(Grids.drawn(grid, ["S.X"])), _to_solid_goal([0, 0, 1, 0]))
			same(_partial(Grids.drawn(grid, ["S..#G"])), cells([0, 0, 2, 0]))


func test_rounding_still_decides_between_partial_paths() -> void:
	same(_partial(_drawn(["S.", "..", ".X"])), _to_solid_goal([0, 0, 0, 1, 0, 2]))
	same(_partial(_drawn(["Sw..X"], 1e8)), _to_solid_goal([0, 0, 1, 0]))


func test_weights_below_one_still_mislead() -> void:
	var grid := _drawn(["S.G", "www"], 0.25)
	grid.diagonal_mode = FastAStarGrid2D.DIAGONAL_MODE_NEVER
	same(grid.get_id_path(ORIGIN, Vector2i(2, 0)), cells([0, 0, 1, 0, 2, 0]))


func test_infinite_weights_can_still_be_crossed() -> void:
	same(_partial(_drawn(["SwG"], INF)), cells([0, 0, 1, 0, 2, 0]))
	same(_partial(_drawn(["Sw.X"], 1e39)), _to_solid_goal([0, 0]))


func test_nan_weights_are_refused() -> void:
	var grid := _drawn(["w"], 2.0)
	grid.set_point_weight_scale(ORIGIN, NAN)
	refused(["FastAStarGrid2D.set_point_weight_scale", "NaN", "from 0 up"])
	grid.fill_weight_scale_region(grid.region, NAN)
	refused(["fill_weight_scale_region", "NaN"])
	same(grid.get_point_weight_scale(ORIGIN), 2.0)


func test_jumping_still_ignores_weights_and_lists_straight_points() -> void:
	var dear := _drawn(["SwG", "..."], 100)
	dear.jumping_enabled = true
	same(dear.get_id_path(ORIGIN, Vector2i(2, 0)), cells([0, 0, 2, 0]))
	var beside := _drawn(["S..G", ".#.."])
	beside.jumping_enabled = true
	same(beside.get_id_path(ORIGIN, Vector2i(3, 0)), cells([0, 0, 1, 0, 3, 0]))


## A flood of this grid would take gigabytes, which the core's tests rule out with a cap.
func test_the_largest_grid_answers_short_and_hopeless_queries() -> void:
	var grid: FastAStarGrid2D = Grids.open(FastAStarGrid2D.new(), 16384, 16384)
	var start := Vector2i(8000, 8000)
	grid.fill_solid_region(Rect2i(8005, 7999, 3, 3))
	grid.set_point_solid(Vector2i(8006, 8000), false)
	for jumping in [false, true]:
		grid.jumping_enabled = jumping
		same(grid.get_id_path(start, Vector2i(8003, 8000)).size(), 2 if jumping else 4)
		same(grid.get_id_path(start, Vector2i(8006, 8000)), cells([]))
		var partial := grid.get_id_path(start, Vector2i(8005, 8000), true)
		same_cells(partial.slice(-1), _to_solid_goal([8004, 8000]))
	same(grid.get_point_data_in_region(grid.region).size(), 0)
	# The addon has this method of Godot 4.4 in every version.
	refused(["get_point_data_in_region", "268435456", "smaller region"])


func test_an_override_that_reshapes_the_grid_ends_the_search() -> void:
	var actions := [
		[["clear", []]],
		[["set_offset", [Vector2.ONE]], ["update", []]],
		[["set_region", [Rect2i(0, 0, 64, 64)]]],
		[["set_region", [Rect2i(1, 1, 8, 8)]]],
		[["set_region", [Rect2i(0, 0, 2, 2)]], ["set_region", [Rect2i(0, 0, 8, 8)]]],
	]
	for calls in actions:
		var grid = _on_call(1, func(grid, _from, _to): calls.map(grid.callv.callv))
		same(grid.get_id_path(ORIGIN, CORNER), cells([]), str(calls))
		refused(["get_id_path", "during a search"])
		same(Grids.open(grid, 8, 8).get_id_path(ORIGIN, CORNER).size(), 8)


func test_an_override_may_search_the_grid_again() -> void:
	var alone = _on_call(-1, Callable()).get_id_path(ORIGIN, CORNER)
	for number in [1, 10]:
		var inner := []
		var search := func(grid, _from, _to): inner.append_array(grid.get_id_path(CORNER, ORIGIN))
		same(_on_call(number, search).get_id_path(ORIGIN, CORNER), alone)
		same(inner.size(), 8)


func test_an_override_that_always_searches_is_stopped() -> void:
	var recurse := func(grid, _from, _to): return grid.get_id_path(CORNER, ORIGIN).size()
	var grid = Grids.open(Hooked.make("FastAStarGrid2D", recurse), 8, 8)
	same(grid.get_id_path(ORIGIN, CORNER), cells([]))
	var logged := errors.take()
	check(logged.size() == 17 and logged.all(func(text): return "recurse" in text), str(logged))
	grid.compute = func(_grid, _from, _to): return 1.0
	same(grid.get_id_path(ORIGIN, CORNER).size(), 8)


## A door opens and shuts all the while, so each path must be the engine's for one of its states.
func test_threads_search_while_another_edits() -> void:
	var door := Rect2i(30, 0, 1, 60)
	var ends := [cells([0, 0, 63, 40]), cells([63, 0, 0, 40]), cells([5, 5, 60, 5])]
	var engine: AStarGrid2D = Grids.open(AStarGrid2D.new(), 64, 64)
	var ours: FastAStarGrid2D = Grids.open(FastAStarGrid2D.new(), 64, 64)
	var when_open := ends.map(engine.get_id_path.callv)
	engine.fill_solid_region(door)
	var when_shut := ends.map(engine.get_id_path.callv)
	var count_wrong := func(trip):
		var wrong := 0
		for _repeat in 1500:
			var path := ours.get_id_path(ends[trip][0], ends[trip][1])
			wrong += int(path != when_open[trip] and path != when_shut[trip])
		return wrong
	var threads := ends.map(func(_trip): return Thread.new())
	for trip in threads.size():
		threads[trip].start(count_wrong.bind(trip))
	while threads.any(func(thread): return thread.is_alive()):
		ours.fill_solid_region(door, not ours.is_point_solid(door.position))
	same(threads.map(func(thread): return thread.wait_to_finish()), [0, 0, 0])


func test_a_region_may_end_at_the_largest_integer_but_not_past_it() -> void:
	var grid := FastAStarGrid2D.new()
	var left := LARGEST - 4
	grid.region = Rect2i(left, 0, 4, 4)
	grid.update()
	var diagonal := cells([left, 0, left + 1, 1, left + 2, 2, left + 3, 3])
	same(grid.get_id_path(diagonal[0], diagonal[3]), diagonal)
	grid.region = Rect2i(left, 0, 5, 4)
	refused(["set_region", "2147483643", "move it"])
	same([grid.region, grid.is_dirty()], [Rect2i(left, 0, 4, 4), false])


func test_a_rectangle_whose_end_overflows_is_clipped() -> void:
	var grid: FastAStarGrid2D = _drawn(["...", "..."])
	var vast := Rect2i(1, 1, LARGEST, LARGEST)
	grid.fill_solid_region(vast)
	grid.fill_weight_scale_region(vast, 3)
	var listed := grid.get_point_data_in_region(vast)
	var facts := listed.map(func(point): return [point.id, point.solid, point.weight_scale])
	same(facts, [[Vector2i(1, 1), true, 3.0], [Vector2i(2, 1), true, 3.0]])
	same(grid.get_point_data_in_region(Rect2i(2, 1, -2, 1)).size(), 0)


func test_a_region_over_the_limit_is_refused_and_the_grid_stays_usable() -> void:
	var grid := FastAStarGrid2D.new()
	for size in [Vector2i(20000, 20000), Vector2i(16385, 16384), Vector2i(LARGEST, 1)]:
		Grids.open(grid, size.x, size.y)
		refused(["FastAStarGrid2D.update", str(size.x), "smaller"])
		check(grid.is_dirty())
		same(Grids.open(grid, 8, 8).get_id_path(ORIGIN, CORNER).size(), 8)


func test_errors_name_the_call_the_value_and_the_cure() -> void:
	var grid := _drawn([".."])
	grid.set_point_solid(Vector2i(5, -6))
	refused(["FastAStarGrid2D.set_point_solid", "(5, -6)", "S: (2, 1)", "grow the region"])
	grid.call("set_diagonal_mode", 9)
	refused(["set_diagonal_mode", "9", "DIAGONAL_MODE_ALWAYS"])
	grid.region = Rect2i(0, 0, -3, 1)
	refused(["set_region", "-3", "0 or more"])
	grid.offset = Vector2.ONE
	grid.get_point_path(ORIGIN, ORIGIN)
	refused(["get_point_path", "call update()"])


func _drawn(rows: Array, weight := 1.0) -> FastAStarGrid2D:
	return Grids.drawn(FastAStarGrid2D.new(), rows, weight)


## From the first cell to the last.
func _partial(grid: FastAStarGrid2D) -> Array[Vector2i]:
	return grid.get_id_path(ORIGIN, grid.region.end - Vector2i.ONE, true)


## The oldest supported engine has no partial path to a solid goal.
func _to_solid_goal(numbers: Array) -> Array[Vector2i]:
	return cells([] if Grids.is_before(4) else numbers)


## An open grid whose `_compute_cost` returns 1, and acts on one of its calls.
func _on_call(number: int, action: Callable):
	var cost := func(grid, from, to):
		if grid.calls.size() == number:
			action.call(grid, from, to)
		return 1.0
	return Grids.open(Hooked.make("FastAStarGrid2D", cost), 8, 8)
