extends Suite
## Size, distance from walls, edges, links, wrapping, and the shape of a path.


func test_a_large_agent_needs_a_wide_gap_and_follows_edits() -> void:
	var map := Maps.drawn(["...#...", ".......", "...#...", "...#..."])
	var ogre := Maps.agent({"size": 2})
	same(map.get_footprint(Vector2i(0, 0), ogre), cells([0, 0, 1, 0, 0, 1, 1, 1]))
	check(not map.is_reachable(Vector2i(0, 1), Vector2i(5, 1), ogre))
	map.set_solid(Vector2i(3, 2), false)
	same(map.find_path(Vector2i(0, 1), Vector2i(5, 1), ogre).cost, 5.0)
	same(map.find_path(Vector2i(0, 1), Vector2i(6, 1), ogre).status, FastGridPath.STATUS_GOAL_SOLID)
	map.set_edge_blocked(Vector2i(3, 1), Vector2i(3, 2))
	check(not map.is_reachable(Vector2i(0, 1), Vector2i(5, 1), ogre))


func test_a_distance_from_walls_is_kept_or_preferred() -> void:
	var map := Maps.open(11, 5)
	map.fill_solid_region(Rect2i(5, 0, 1, 2))
	same([4, 3, 0, 5].map(func(x): return map.get_clearance(Vector2i(x, 0))), [0, 1, 4, -1])
	var lowest := func(agent):
		var rows := map.find_path(Vector2i(0, 0), Vector2i(10, 0), agent).get_cells()
		return rows.map(func(cell): return cell.y).max()
	same(
		[0, 1, 2, 3].map(func(gap): return lowest.call(Maps.agent({"wall_distance": gap}))),
		[2, 3, 4, null]
	)
	var shy := Maps.agent({"wall_distance": 4, "wall_cost": 8.0})
	same([lowest.call(shy), map.get_cell_cost(Vector2i(3, 0), shy)], [4, 7.0])
	map.fill_solid_region(map.region, false)
	same(map.get_clearance(Vector2i(4, 0)), 32)


func test_no_diagonal_slips_through_a_thin_wall() -> void:
	for mode in 4:
		var map := Maps.drawn(["..", "..", "#."], mode)
		for y in 2:
			map.set_edge_blocked(Vector2i(0, y), Vector2i(1, y))
		check(map.is_edge_blocked(Vector2i(1, 0), Vector2i(0, 0)))
		same(map.get_neighbors(Vector2i(0, 1)), cells([0, 0]), "mode %d" % mode)
		map.set_edge_blocked(Vector2i(0, 0), Vector2i(1, 0), false, true)
		check(map.is_reachable(Vector2i(0, 0), Vector2i(1, 0)))
		check(not map.is_reachable(Vector2i(1, 0), Vector2i(0, 0)))
		same(map.get_step_cost(Vector2i(0, 0), Vector2i(1, 1)), sqrt(2) if mode % 2 == 0 else INF)


func test_a_path_says_where_it_takes_a_link() -> void:
	var map := Maps.drawn(["..#......"])
	var portal := map.add_link(Vector2i(1, 0), Vector2i(7, 0), 5.0, true)
	var fields := {
		"from": Vector2i(1, 0), "to": Vector2i(7, 0), "cost": 5.0, "one_way": true, "enabled": true
	}
	same([map.get_link(portal), map.get_link_ids()], [fields, PackedInt32Array([portal])])
	var path := map.find_path(Vector2i(0, 0), Vector2i(5, 0))
	same([path.cost, path.get_cells()], [8.0, cells([0, 0, 1, 0, 7, 0, 6, 0, 5, 0])])
	same(
		[path.get_link_indices(), path.get_link_ids()], [PackedInt32Array([1]), map.get_link_ids()]
	)
	same(
		[path.get_turning_cells(), path.get_smooth_cells()],
		[0, 0].map(func(_each): return cells([0, 0, 1, 0, 7, 0, 5, 0]))
	)
	check(not map.is_reachable(Vector2i(5, 0), Vector2i(0, 0)))
	map.set_link_enabled(portal, false)
	check(path.is_stale() and not map.is_reachable(Vector2i(0, 0), Vector2i(5, 0)))
	map.set_link_enabled(portal)
	check(not path.is_stale())
	map.set_link_cost(portal, 0.0)
	same(map.start_search(Vector2i(0, 0), Vector2i(5, 0)).finish().cost, 3.0)
	map.remove_link(portal)
	check(not map.has_link(portal) and map.add_link(Vector2i(0, 0), Vector2i(8, 0), 1.0) > portal)


func test_a_map_wraps() -> void:
	var map := Maps.open(10, 10)
	map.wrap_x = true
	var path := map.find_path(Vector2i(1, 0), Vector2i(8, 0))
	same(
		[path.get_cells(), path.get_wrap_indices()],
		[cells([1, 0, 0, 0, 9, 0, 8, 0]), PackedInt32Array([1])]
	)
	same(map.find_path(Vector2i(0, 0), Vector2i(0, 9)).cost, 9.0)
	map.set_edge_blocked(Vector2i(0, 5), Vector2i(9, 5))
	map.region = Rect2i(0, 0, 10, 11)
	check(map.is_edge_blocked(Vector2i(9, 5), Vector2i(0, 5)))
	map.region = Rect2i(0, 0, 10, 10)
	map.wrap_y = true
	same(
		[map.find_path(Vector2i(0, 0), Vector2i(9, 9)).cost, map.wrap_x, map.wrap_y],
		[sqrt(2), true, true]
	)


func test_a_resize_keeps_the_rules_of_the_cells_that_remain() -> void:
	var map := Maps.open(4, 1)
	map.set_terrain(Vector2i(1, 0), 9)
	map.set_layer(Vector2i(1, 0), 2)
	map.set_edge_blocked(Vector2i(1, 0), Vector2i(2, 0))
	map.set_edge_blocked(Vector2i(2, 0), Vector2i(3, 0))
	var links := [2, 3].map(func(x): return map.add_link(Vector2i(0, 0), Vector2i(x, 0), 1.0))
	map.region = Rect2i(-40, -40, 43, 50)
	map.region = Rect2i(0, 0, 4, 1)
	same([map.get_terrain(Vector2i(1, 0)), map.get_layers(Vector2i(1, 0))], [9, 2])
	same(links.map(map.has_link), [true, false])
	same(
		[1, 2].map(func(x): return map.is_edge_blocked(Vector2i(x, 0), Vector2i(x + 1, 0))),
		[true, false]
	)


func test_a_cost_for_turning_buys_straight_runs() -> void:
	var map := Maps.drawn(["..#.", "#...", "....", "...."], FastGridMap.DIAGONAL_MODE_NEVER)
	map.set_weight(Vector2i(1, 3), 2.0)
	map.set_weight(Vector2i(3, 1), 9.0)
	same(map.find_path(Vector2i(0, 0), Vector2i(3, 3)).cost, 6.0)
	var path := map.find_path(Vector2i(0, 0), Vector2i(3, 3), Maps.agent({"turn_cost": 4.0}))
	same([path.cost, path.get_turning_cells()], [15.0, cells([0, 0, 1, 0, 1, 3, 3, 3])])


func test_sight_and_smoothing_heed_the_agent_and_dear_ground() -> void:
	var map := Maps.open(9, 4)
	map.cell_size = Vector2(10, 10)
	var ends := [Vector2i(0, 0), Vector2i(8, 3)]
	same(
		map.callv("find_path", ends).get_smooth_points(),
		PackedVector2Array([Vector2.ZERO, Vector2(80, 30)])
	)
	map.set_weight(Vector2i(4, 1), 1.01)
	check(map.callv("has_line_of_sight", ends))
	same(map.callv("find_path", ends).get_smooth_cells().size(), 3)
	map.set_layer(Vector2i(4, 2), 1)
	check(not map.callv("has_line_of_sight", ends))
	check(map.callv("has_line_of_sight", ends + [Maps.agent({"blocking_layers": 0})]))
	check(
		map.has_line_of_sight(ends[0], Vector2i(4, 2), Maps.agent({"stop_beside_solid_goal": true}))
	)


func test_a_search_under_rules_can_be_watched() -> void:
	var map := Maps.open(6, 6)
	map.add_link(Vector2i(0, 0), Vector2i(4, 4), 1.0)
	var search := map.start_search(
		Vector2i(0, 0), Vector2i(5, 5), Maps.agent({"cell_by_cell": true})
	)
	search.step()
	same([search.get_closed_cells(), search.get_open_cells()[0]], [cells([0, 0]), Vector2i(4, 4)])
	same(
		[search.get_parent_cell(Vector2i(4, 4)), search.get_g(Vector2i(4, 4))],
		[Vector2i(0, 0), 1.0]
	)
	check(is_equal_approx(search.get_f(Vector2i(0, 0)), 1 + sqrt(2)))
	map.set_solid(Vector2i(5, 5))
	for agent in [null, Maps.agent({"size": 2})]:
		same(
			map.start_search(Vector2i(0, 0), Vector2i(5, 5), agent).status,
			FastGridSearch.STATUS_IMPOSSIBLE
		)
