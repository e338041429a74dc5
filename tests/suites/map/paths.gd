extends Suite
## What a map answers in one call.

const ROOM := ["..#..", "..#3.", "..#..", ".....", "####.", "..#.."]


func test_costs_are_those_of_the_engines_paths() -> void:
	for number in 150:
		var engine: AStarGrid2D = Grids.random(AStarGrid2D.new(), number, 50)
		engine.default_compute_heuristic = AStarGrid2D.HEURISTIC_EUCLIDEAN
		engine.default_estimate_heuristic = AStarGrid2D.HEURISTIC_EUCLIDEAN
		var map := FastGridMap.new()
		map.copy_from_grid(engine)
		# The engine is optimal only for moderate weights from 1 up.
		if Array(map.get_weights()).any(func(weight): return weight < 1 or weight > 9):
			continue
		var dice := seeded(number)
		for trip in 16:
			if trip == 8:
				map.bake()
			var ends := [cell_in(dice, map.region), cell_in(dice, map.region)]
			var path := map.find_path(ends[0], ends[1])
			var expected := Maps.cost_on(engine, engine.get_id_path(ends[0], ends[1]))
			check(is_equal_approx(path.cost, expected), "seed %d" % number)
			check(is_equal_approx(Maps.cost_on(engine, path.get_cells()), expected))
			same(map.is_reachable(ends[0], ends[1]), expected < INF)


func test_a_path_gives_cells_positions_and_turns() -> void:
	var map := Maps.drawn(["...", "##.", "##2"])
	map.cell_size = Vector2(10, 20)
	var path: FastGridPath = map.find_path(Vector2i(0, 0), Vector2i(2, 2))
	var status: FastGridPath.Status = path.status
	same([status, path.is_found(), path.is_partial()], [FastGridPath.STATUS_FOUND, true, false])
	same([path.cost, path.get_cell_count(), path.get_goal()], [5.0, 5, Vector2i(2, 2)])
	same(path.get_cells(), cells([0, 0, 1, 0, 2, 0, 2, 1, 2, 2]))
	same(path.get_turning_cells(), cells([0, 0, 2, 0, 2, 2]))
	same(path.get_points()[3], Vector2(20, 20))
	same(
		path.get_turning_points(), PackedVector2Array([Vector2(), Vector2(20, 0), Vector2(20, 40)])
	)
	same(map.find_path(Vector2i(1, 0), Vector2i(1, 0)).get_cells(), cells([1, 0]))


func test_the_status_says_why_there_is_no_path() -> void:
	var map := Maps.drawn(ROOM)
	map.set_weight(Vector2i(4, 5), INF)
	var cases := [
		[[-1, 0, 0, 0], {}, FastGridPath.STATUS_START_OUTSIDE],
		[[0, 0, 0, 6], {}, FastGridPath.STATUS_GOAL_OUTSIDE],
		[[2, 0, 0, 0], {}, FastGridPath.STATUS_START_SOLID],
		[[0, 0, 2, 0], {}, FastGridPath.STATUS_GOAL_SOLID],
		[[0, 0, 4, 5], {}, FastGridPath.STATUS_GOAL_SOLID],
		[[0, 0, 0, 5], {}, FastGridPath.STATUS_UNREACHABLE],
		[[0, 0, 4, 0], {"max_cost": 8}, FastGridPath.STATUS_COST_LIMIT],
		[[0, 0, 4, 0], {"max_cells": 3}, FastGridPath.STATUS_CELL_LIMIT],
	]
	for case in cases:
		var ends := cells(case[0])
		var path := map.find_path(ends[0], ends[1], Maps.agent(case[1]))
		same([path.status, path.is_found(), path.cost], [case[2], false, INF], str(case))
		check(path.get_cells().is_empty() and path.get_points().is_empty() and not path.is_stale())
	same(
		FastGridMap.new().find_path(Vector2i(), Vector2i()).status,
		FastGridPath.STATUS_START_OUTSIDE
	)


func test_an_agent_settles_for_less() -> void:
	var map := Maps.drawn(ROOM)
	var partial := map.find_path(
		Vector2i(0, 0), Vector2i(0, 5), Maps.agent({"allow_partial_path": true})
	)
	check(partial.is_partial() and not partial.is_found())
	same(partial.get_turning_cells(), cells([0, 0, 0, 3]))
	var capped := Maps.agent({"allow_partial_path": true, "max_cost": 2})
	same(map.find_path(Vector2i(0, 0), Vector2i(0, 3), capped).get_cells()[-1], Vector2i(0, 2))
	var leaver := Maps.agent({"leave_solid_start": true})
	same(map.find_path(Vector2i(2, 0), Vector2i(4, 0), leaver).cost, 2.0)
	check(map.is_reachable(Vector2i(2, 0), Vector2i(4, 0), leaver))
	var miner := Maps.agent({"stop_beside_solid_goal": true})
	var beside := map.find_path_to_nearest(Vector2i(0, 0), [Vector2i(3, 4), Vector2i(2, 0)], miner)
	same(
		[beside.is_found(), beside.get_goal(), beside.get_cells()],
		[true, Vector2i(2, 0), cells([0, 0, 1, 0])]
	)
	var stored: FastGridAgent = Maps.agent({"cell_by_cell": true, "max_cost": 3.5}).duplicate()
	same([stored.cell_by_cell, stored.max_cost, stored.leave_solid_start], [true, 3.5, false])


func test_nearest_goals_closest_cells_and_cuts() -> void:
	var map := Maps.drawn(ROOM)
	same(map.find_path_to_nearest(Vector2i(1, 0), cells([3, 0, 0, 3])).get_goal(), Vector2i(0, 3))
	same(map.find_path_to_nearest(Vector2i(1, 0), []).status, FastGridPath.STATUS_GOAL_OUTSIDE)
	same(map.get_closest_open_cell(Vector2i(3, 4)), Vector2i(3, 3))
	same(map.get_closest_open_cell(Vector2i(-99, 1)), Vector2i(0, 1))
	same(Maps.drawn(["#"]).get_closest_open_cell(Vector2i(4, 4)), Vector2i(4, 4))
	check(map.would_cut_off(cells([9, 9, 2, 3]), Vector2i(0, 0), Vector2i(4, 0)))
	check(not map.would_cut_off([Vector2i(1, 1)], Vector2i(0, 0), Vector2i(4, 0)))
	check(map.is_reachable(Vector2i(0, 0), Vector2i(4, 0)))


func test_a_path_knows_when_an_edit_touches_it() -> void:
	var map := Maps.open(5, 5)
	map.diagonal_mode = FastGridMap.DIAGONAL_MODE_ONLY_IF_NO_OBSTACLES
	var path := map.find_path(Vector2i(0, 0), Vector2i(4, 4))
	for case in [[0, 4, false], [2, 2, true], [2, 1, true], [0, 0, true]]:
		map.set_solid(Vector2i(case[0], case[1]))
		same(path.is_stale(), case[2], str(case))
		map.set_solid(Vector2i(case[0], case[1]), false)
	check(not path.is_stale())
	map.set_weight(Vector2i(3, 3), 2)
	check(path.is_stale())


func test_a_batch_gives_the_single_answers_in_order() -> void:
	var map := Maps.noisy(60)
	var dice := seeded(1)
	var froms := range(300).map(func(_trip): return cell_in(dice, map.region))
	var tos := range(300).map(func(_trip): return cell_in(dice, map.region.grow(1)))
	var paths: Array[FastGridPath] = map.find_paths(froms, tos)
	same(paths.size(), 300)
	for trip in 300:
		var alone := map.find_path(froms[trip], tos[trip])
		same([paths[trip].status, paths[trip].get_cells()], [alone.status, alone.get_cells()])
	check(map.find_paths([], []).is_empty())


func test_turning_centers_are_the_middles_of_the_ends_and_the_turns() -> void:
	var map := FastGridMap.from_text(["...", "##.", "##."])
	map.diagonal_mode = FastGridMap.DIAGONAL_MODE_NEVER
	map.cell_size = Vector2(16, 16)
	var centers := map.find_path(Vector2i.ZERO, Vector2i(2, 2)).get_turning_centers()
	same(centers, PackedVector2Array([Vector2(8, 8), Vector2(40, 8), Vector2(40, 40)]))
