extends Suite
## `fast_path_mode` and `fast_get_map()`.


func test_equal_cost_paths_cost_no_more_than_the_engines() -> void:
	for number in 200:
		var engine: AStarGrid2D = Grids.random(AStarGrid2D.new(), number, 40)
		var ours: FastAStarGrid2D = _fast(Grids.random(FastAStarGrid2D.new(), number, 40))
		var weights := ours.fast_get_map().get_weights()
		var dice := seeded(number)
		for trip in 10:
			var ends := [cell_in(dice, ours.region), cell_in(dice, ours.region), trip % 2 == 0]
			var expected: Array = engine.callv("get_id_path", ends)
			var path: Array = ours.callv("get_id_path", ends)
			var context := "seed %d, trip %d" % [number, trip]
			if INF in weights:
				same(path, expected, context)
			elif same(path.is_empty(), expected.is_empty(), context) and path:
				check(path[-1].distance_to(ends[1]) <= expected[-1].distance_to(ends[1]), context)
				if path[-1] == expected[-1]:
					check(
						Maps.cost_on(ours, path) <= Maps.cost_on(ours, expected) * 1.00001, context
					)
				var points := PackedVector2Array(path.map(ours.get_point_position))
				same(ours.callv("get_point_path", ends), points, context)


func test_jumping_gives_turns_and_overrides_give_the_engines_path() -> void:
	var grid = _fast(Grids.drawn(FastAStarGrid2D.new(), ["S..G", ".#.."]))
	grid.jumping_enabled = true
	same(grid.get_id_path(Vector2i(0, 0), Vector2i(3, 0)), cells([0, 0, 3, 0]))
	grid.get_id_path(Vector2i(0, 0), Vector2i(4, 0))
	refused(["get_id_path", "(4, 0)"])
	grid.fast_path_mode = 2
	refused(["fast_set_path_mode", "FAST_PATH_EQUAL_COST"])
	var cost := func(_grid, _from, to): return 9.0 if to.y == 0 else 1.0
	var grids := [_fast(Hooked.make("FastAStarGrid2D", cost)), Hooked.make("AStarGrid2D", cost)]
	var paths := grids.map(
		func(each): return Grids.open(each, 6, 3).get_id_path(Vector2i(), Vector2i(5, 0))
	)
	same([paths[0], grids[0].calls], [paths[1], grids[1].calls])


func test_tables_are_built_at_the_same_call_every_time() -> void:
	var calls := []
	for _run in 2:
		var grid = _fast(FastAStarGrid2D.new())
		var map: FastGridMap = grid.fast_get_map()
		map.load_bytes(Maps.noisy(100).to_bytes())
		calls.append(0)
		while not map.is_baked() and calls[-1] < 99999:
			grid.get_id_path(Vector2i(0, 0), Vector2i(99, 50))
			calls[-1] += 1
	check(calls[0] == calls[1] and calls[0] > 10 and calls[0] < 99999, str(calls))


func test_the_map_is_the_grids_own_cells() -> void:
	var grid: FastAStarGrid2D = Grids.open(FastAStarGrid2D.new(), 3, 3)
	var map: FastGridMap = grid.fast_get_map()
	check(map == grid.fast_get_map())
	same(grid.fast_get_path_mode(), FastAStarGrid2D.FAST_PATH_IDENTICAL)
	grid.set_point_solid(Vector2i(1, 1))
	map.set_weight(Vector2i(2, 2), 4)
	map.region = Rect2i(0, 0, 4, 4)
	same([map.is_solid(Vector2i(1, 1)), grid.get_point_weight_scale(Vector2i(2, 2))], [true, 4.0])
	same([grid.region, grid.is_dirty()], [map.region, false])
	Grids.open(grid, 7, 1)
	grid = null
	same(map.find_path(Vector2i(0, 0), Vector2i(6, 0)).cost, 6.0)


func test_the_map_measures_steps_as_the_grid_does() -> void:
	var grid: FastAStarGrid2D = Grids.open(FastAStarGrid2D.new(), 9, 9)
	var counts := {
		AStarGrid2D.HEURISTIC_CHEBYSHEV: 49,
		AStarGrid2D.HEURISTIC_MANHATTAN: 25,
		AStarGrid2D.HEURISTIC_EUCLIDEAN: 29,
	}
	for heuristic in counts:
		grid.default_compute_heuristic = heuristic
		same(grid.fast_get_map().flood([Vector2i(4, 4)], 3).get_cells().size(), counts[heuristic])


func _fast(grid):
	grid.fast_path_mode = FastAStarGrid2D.FAST_PATH_EQUAL_COST
	return grid
