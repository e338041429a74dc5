extends Suite
## Terrain, travel modes, layers, stop cells and bounds.

const WATER := 7


func test_each_agent_pays_its_own_price_for_terrain() -> void:
	var map := Maps.drawn(["..2..", "....."], FastGridMap.DIAGONAL_MODE_NEVER)
	map.fill_terrain_region(Rect2i(2, -5, 1, 50), WATER)
	same([map.get_terrain(Vector2i(2, 1)), map.get_terrain(Vector2i(1, 1))], [WATER, 0])
	var agent := FastGridAgent.new()
	for case in [[1.0, 5.0], [0.25, 3.5], [3.0, 8.0], [INF, INF]]:
		agent.set_terrain_cost(WATER, case[0])
		same(agent.get_terrain_cost(WATER), case[0])
		same(map.get_cell_cost(Vector2i(2, 0), agent), 2 * case[0])
		same(map.find_path(Vector2i(0, 0), Vector2i(4, 0), agent).cost, case[1])
	check(not map.is_reachable(Vector2i(0, 0), Vector2i(4, 0), agent))
	same(map.get_closest_open_cell(Vector2i(2, 1), agent), Vector2i(1, 1))
	map.set_terrain(Vector2i(2, 1), 255)
	check(map.is_reachable(Vector2i(0, 0), Vector2i(4, 0), agent))
	same(map.get_terrains(), PackedByteArray([0, 0, WATER, 0, 0, 0, 0, 255, 0, 0]))
	map.set_terrains(PackedByteArray([0, 0, 0, 0, 0, 0, 0, 0, 0, 1]))
	same([map.get_terrain(Vector2i(2, 0)), map.get_terrain(Vector2i(4, 1))], [0, 1])


func test_water_is_entered_and_left_only_at_crossings() -> void:
	var map := Maps.open(5, 3)
	map.fill_terrain_region(Rect2i(1, 0, 3, 3), WATER)
	var sailor := Maps.agent({"crossing_cost": 10.0})
	sailor.set_travel_mode(WATER, 1)
	same([sailor.get_travel_mode(WATER), sailor.crossing_cost], [1, 10.0])
	check(not map.is_reachable(Vector2i(0, 0), Vector2i(4, 0), sailor))
	map.set_crossing(Vector2i(0, 2))
	map.set_crossing(Vector2i(4, 0))
	check(map.is_crossing(Vector2i(0, 2)) and not map.is_crossing(Vector2i(0, 1)))
	var path := map.find_path(Vector2i(0, 0), Vector2i(4, 0), sailor)
	check(
		is_equal_approx(path.cost, 2 + 20 + 2 + 2 * sqrt(2)) and Vector2i(0, 2) in path.get_cells()
	)
	same(map.find_path(Vector2i(0, 0), Vector2i(4, 0)).cost, 4.0)
	sailor.crossing_cost = INF
	check(not map.is_reachable(Vector2i(0, 0), Vector2i(4, 0), sailor))


func test_a_layer_blocks_costs_stops_or_is_ignored() -> void:
	var map := Maps.open(5, 1)
	map.set_layer_name(32, "doors")
	same(
		[map.find_layer("doors"), map.find_layer("none"), map.get_layer_name(32)], [32, 0, "doors"]
	)
	map.set_layer(Vector2i(2, 0), 32)
	same([map.get_layers(Vector2i(2, 0)), map.is_in_layer(Vector2i(2, 0), 1)], [1 << 31, false])
	var cost := func(agent): return map.find_path(Vector2i(0, 0), Vector2i(4, 0), agent).cost
	same(cost.call(null), INF)
	var agent := Maps.agent({"blocking_layers": ~(1 << 31)})
	same(
		[cost.call(agent), agent.blocking_layers, agent.get_layer_cost(32)], [4.0, 0x7FFFFFFF, 0.0]
	)
	agent.set_layer_cost(32, 2.5)
	same(cost.call(agent), 6.5)
	var wary := Maps.agent({"stopping_layers": 1 << 31})
	same([cost.call(wary), map.find_path(Vector2i(0, 0), Vector2i(2, 0), wary).cost], [INF, 2.0])
	map.fill_layer_region(map.region, 32, false)
	same(cost.call(null), 4.0)


func test_a_unit_is_not_held_up_by_its_own_occupancy() -> void:
	for size in [1, 2]:
		var map := Maps.open(8, size)
		var unit := Maps.agent({"size": size})
		for cell in map.get_footprint(Vector2i(1, 0), unit):
			map.set_layer(cell, 1)
		var path := map.find_path(Vector2i(1, 0), Vector2i(5, 0), unit)
		same([path.cost, path.is_stale()], [4.0, false])
		map.set_layer(Vector2i(1 + size, 0), 1)
		check(path.is_stale() and path.is_blocked_from(0) and not path.is_blocked_from(1))
		map.set_layer(Vector2i(1 + size, 0), 1, false)
		map.set_solid(Vector2i(1, 0))
		check(path.is_stale())
		path.is_blocked_from(5)
		refused(["index 5", "0 to 4"])


func test_moving_occupancy_keeps_the_tables_and_the_answers_right() -> void:
	var map := Maps.noisy(64)
	var plain := Maps.noisy(64)
	var solids := plain.get_solids()
	map.bake()
	var bytes := map.get_baked_size()
	var dice := seeded(1)
	for frame in 30:
		map.fill_layer_region(map.region, 3, false)
		plain.set_solids(solids)
		for _unit in 200:
			var cell := cell_in(dice, map.region.grow(-1))
			map.set_layer(cell, 3)
			plain.set_solid(cell)
		var costs := [map, plain].map(
			func(own): return own.find_path(Vector2i.ZERO, Vector2i(63, 63)).cost
		)
		check(is_equal_approx(costs[0], costs[1]), "frame %d" % frame)
	same([map.is_baked(), map.get_baked_size()], [true, bytes])
	map.bake()
	same([map.is_baked(), map.get_baked_size()], [true, bytes])


func test_an_agent_can_have_tables_of_its_own() -> void:
	var map := Maps.noisy(64)
	map.fill_terrain_region(Rect2i(0, 20, 64, 9), WATER)
	var agents := [FastGridAgent.new(), FastGridAgent.new()]
	agents.map(func(agent): agent.set_terrain_cost(WATER, 0.5))
	var before := map.find_path(Vector2i.ZERO, Vector2i(63, 63), agents[0]).cost
	map.bake()
	check(map.is_baked() and not map.is_baked(agents[0]))
	map.bake(agents[0])
	check(map.is_baked() and map.is_baked(agents[1]))
	check(is_equal_approx(map.find_path(Vector2i.ZERO, Vector2i(63, 63), agents[1]).cost, before))
	agents[1].size = 2
	map.set_solid(Vector2i(0, 5))
	agents.map(func(agent): map.bake_async(true, agent))
	await map.bake_finished
	check(map.is_baked(agents[1]) and map.is_baked(agents[0]))


func test_a_stop_cell_ends_a_path() -> void:
	var map := Maps.open(5, 1)
	map.set_stop(Vector2i(2, 0))
	check(map.is_stop(Vector2i(2, 0)))
	for case in [[0, 2, 2.0], [2, 4, 2.0], [0, 4, INF]]:
		same(map.find_path(Vector2i(case[0], 0), Vector2i(case[1], 0)).cost, case[2])
	var partial := Maps.agent({"allow_partial_path": true})
	same(map.find_path(Vector2i(0, 0), Vector2i(4, 0), partial).get_cells()[-1], Vector2i(2, 0))
	map.set_stop(Vector2i(2, 0), false)
	check(map.is_reachable(Vector2i(0, 0), Vector2i(4, 0)))


func test_a_query_is_kept_within_a_region_or_cells() -> void:
	var map := Maps.drawn([".9.", "..."], FastGridMap.DIAGONAL_MODE_NEVER)
	for settings in [
		{"allowed_region": Rect2i(0, 0, 3, 1)}, {"allowed_cells": cells([1, 0, 2, 0])}
	]:
		var agent := Maps.agent(settings)
		same(map.find_path(Vector2i(0, 0), Vector2i(2, 0), agent).cost, 10.0)
		same(
			map.find_path(Vector2i(0, 0), Vector2i(2, 1), agent).status,
			FastGridPath.STATUS_GOAL_OUTSIDE
		)
		agent.allowed_region = Rect2i()
		agent.allowed_cells = []
		same(map.find_path(Vector2i(0, 0), Vector2i(2, 0), agent).cost, 4.0)


func test_the_drop_in_grid_ignores_rules_as_the_engine_would() -> void:
	var grid = Grids.drawn(FastAStarGrid2D.new(), ["S..G"])
	grid.fast_get_map().set_layer(Vector2i(1, 0), 1)
	grid.fast_get_map().add_link(Vector2i(0, 0), Vector2i(3, 0), 0.0)
	for mode in 2:
		grid.fast_path_mode = mode
		same(grid.get_id_path(Vector2i(0, 0), Vector2i(3, 0)).size(), 4)
	grid.fast_get_map().tile_shape = TileSet.TILE_SHAPE_HEXAGON
	same(
		[
			grid.get_point_position(Vector2i(1, 0)),
			grid.get_point_path(Vector2i(1, 0), Vector2i(1, 0))[0]
		],
		[Vector2(1, 0), Vector2(1, 0)]
	)
	grid.offset = Vector2.ONE
	grid.update()
	same(
		[
			grid.fast_get_map().tile_shape,
			grid.fast_get_map().add_link(Vector2i(0, 0), Vector2i(3, 0), 0.0)
		],
		[0, 2]
	)


func test_a_large_agent_may_leave_the_stop_cells_that_it_starts_on() -> void:
	var map := Maps.open(9, 3)
	map.set_stop(Vector2i(2, 1))
	same(map.find_path(Vector2i(0, 0), Vector2i(6, 0), Maps.agent({"size": 3})).cost, 6.0)


func test_a_partial_path_under_a_cap_on_cells_makes_for_the_goal() -> void:
	var map := Maps.open(200, 200)
	map.fill_solid_region(Rect2i(100, 0, 1, 200))
	map.set_stop(Vector2i(199, 199))
	for case in [[INF, 99], [50.0, 35]]:
		var agent := Maps.agent(
			{"allow_partial_path": true, "max_cells": 1000, "max_cost": case[0]}
		)
		var search := map.start_search(Vector2i(0, 0), Vector2i(150, 150), agent)
		same([search.finish().get_cells()[-1].x, search.get_step_count()], [case[1], 1000])
