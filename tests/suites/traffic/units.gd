extends Suite
## `FastGridTraffic` through its script interface. The core's tests cover the algorithms.

const STEPS := 500


func test_units_pass_in_a_corridor_and_signal_once() -> void:
	var traffic := FastGridTraffic.from_map(Maps.drawn(["#.###", "....."], 1))
	var arrived := []
	traffic.unit_arrived.connect(func(id): arrived.append(id))
	var ids := PackedInt32Array(cells([0, 1, 4, 1]).map(traffic.add_unit))
	same([traffic.get_unit_ids(), traffic.get_unit_count()], [PackedInt32Array([1, 2]), 2])
	check(traffic.is_settled() and traffic.has_arrived(1))
	traffic.set_goals(ids, cells([4, 1, 0, 1]))
	same([traffic.get_goal(1), traffic.get_status(1)], [Vector2i(4, 1), traffic.STATUS_MOVING])
	var steps := _settle(traffic)
	same(traffic.get_cells(), cells([4, 1, 0, 1]))
	arrived.sort()
	same([arrived, traffic.get_step_count(), traffic.has_arrived(2)], [[1, 2], steps, true])
	same(cells([0, 1, 1, 1, -5, 0]).map(traffic.get_unit_at), [2, 0, 0])


func test_units_keep_the_rules_on_every_tiling() -> void:
	for shape in 4:
		for layout in 6:
			var map := Maps.noisy(14)
			map.tile_shape = shape
			map.tile_layout = layout
			var traffic := FastGridTraffic.from_map(map)
			var dice := seeded(shape * 6 + layout)
			var goals := {}
			while traffic.get_unit_count() < 30:
				var from := cell_in(dice, map.region)
				var to := cell_in(dice, map.region)
				if not traffic.get_unit_at(from) and to not in goals and map.is_reachable(from, to):
					traffic.set_goal(traffic.add_unit(from), to)
					goals[to] = true
			_settle(traffic, map)
			same_cells(traffic.get_cells(), goals.keys(), "shape %d, layout %d" % [shape, layout])


func test_each_unit_has_the_rules_of_its_agent() -> void:
	var map := Maps.open(5, 2)
	map.fill_terrain_region(Rect2i(2, 0, 1, 2), 1)
	var walker := FastGridAgent.new()
	walker.set_terrain_cost(1, INF)
	var traffic := FastGridTraffic.from_map(map)
	var blocked := []
	traffic.unit_blocked.connect(func(id): blocked.append(id))
	traffic.set_goal(traffic.add_unit(Vector2i(0, 0)), Vector2i(4, 0))
	traffic.set_goal(traffic.add_unit(Vector2i(0, 1), walker), Vector2i(4, 1))
	_settle(traffic)
	same([traffic.get_cells(), blocked], [cells([4, 0, 0, 1]), [2]])
	same(traffic.get_blocked_units(), PackedInt32Array([2]))
	walker.allow_partial_path = true
	traffic.set_agent(2, walker)
	_settle(traffic)
	same([traffic.get_cell(2), traffic.get_status(2)], [Vector2i(1, 1), traffic.STATUS_UNREACHABLE])
	traffic.set_agent(2, null)
	_settle(traffic)
	check(traffic.has_arrived(2) and traffic.get_blocked_units().is_empty())


func test_heights_and_digging_are_obeyed_and_a_pin_stops_a_digger() -> void:
	var map := Maps.drawn(["..#.."])
	var traffic := FastGridTraffic.from_map(map)
	var digger := traffic.add_unit(Vector2i(0, 0), Maps.agent({"solid_cost": 5.0, "max_climb": 1.0}))
	var guard := traffic.add_unit(Vector2i(3, 0))
	traffic.set_pinned(guard)
	traffic.set_goal(digger, Vector2i(4, 0))
	_settle(traffic)
	same([traffic.is_pinned(guard), traffic.get_status(digger)], [true, traffic.STATUS_UNREACHABLE])
	traffic.remove_unit(guard)
	map.set_height(Vector2i(4, 0), 2.0)
	_settle(traffic)
	same(traffic.get_status(digger), traffic.STATUS_UNREACHABLE)
	map.set_height(Vector2i(3, 0), 1.0)
	same([_settle(traffic), traffic.has_arrived(digger)], [4, true])


func test_statuses_tell_why_a_unit_has_not_arrived() -> void:
	var traffic := FastGridTraffic.from_map(Maps.open(5, 1))
	cells([0, 0, 4, 0]).map(traffic.add_unit)
	traffic.set_goals([1, 2], cells([1, 0, 1, 0]))
	_settle(traffic)
	same([1, 2].map(traffic.get_status), [traffic.STATUS_ARRIVED, traffic.STATUS_WAITING])
	traffic.set_goal(2, Vector2i(0, 0))
	_settle(traffic)
	check(traffic.STATUS_STUCK in [1, 2].map(traffic.get_status))
	same(traffic.get_blocked_units().size(), 1)


func test_a_unit_can_be_stopped_moved_and_removed() -> void:
	var traffic := FastGridTraffic.from_map(Maps.open(9, 1))
	var unit := traffic.add_unit(Vector2i(0, 0))
	traffic.set_goal(unit, Vector2i(3, 0))
	same([traffic.get_route(unit), traffic.step()], [cells([0, 0]), 1])
	same(traffic.get_route(unit), cells([1, 0, 2, 0, 3, 0]))
	same(traffic.get_previous_cell(unit), Vector2i.ZERO)
	traffic.set_cell(unit, Vector2i(8, 0))
	same([traffic.step(), traffic.get_cell(unit)], [1, Vector2i(7, 0)])
	traffic.clear_goal(unit)
	same([traffic.step(), traffic.get_goal(unit)], [0, Vector2i(7, 0)])
	check(traffic.get_memory_usage() > 0)
	traffic.remove_unit(unit)
	check(not traffic.has_unit(unit))
	same([traffic.add_unit(Vector2i(7, 0)), traffic.has_unit(2)], [2, true])
	traffic.clear()
	same([traffic.get_cells().size(), traffic.add_unit(Vector2i(7, 0))], [0, 3])


func test_a_paused_unit_stays_and_blocks_no_route() -> void:
	var traffic := FastGridTraffic.from_map(Maps.open(4, 1))
	traffic.set_goals(cells([0, 0, 1, 0]).map(traffic.add_unit), cells([2, 0, 3, 0]))
	traffic.pause(2, 3)
	same([traffic.step(), traffic.get_pause(2), traffic.get_pause(1)], [0, 2, 0])
	same([traffic.get_status(1), traffic.is_settled()], [traffic.STATUS_MOVING, false])
	same([traffic.step(), traffic.step(), traffic.step()], [0, 0, 2])
	traffic.pause(2, 100)
	traffic.pause(2, 0)
	same([_settle(traffic), traffic.get_cells()], [1, cells([2, 0, 3, 0])])


func test_each_order_is_reported_before_the_traffic_settles() -> void:
	var traffic := FastGridTraffic.from_map(Maps.drawn(["..#"]))
	var signals := []
	traffic.unit_arrived.connect(func(_id): signals.append("arrived"))
	traffic.unit_blocked.connect(func(_id): signals.append("blocked"))
	var unit := traffic.add_unit(Vector2i.ZERO)
	for goal in cells([0, 0, 0, 0, 2, 0, 2, 0]):
		traffic.set_goal(unit, goal)
		same(_settle(traffic), 1)
	same(signals, ["arrived", "arrived", "blocked", "blocked"])


func test_units_queue_for_a_paused_worker() -> void:
	var traffic := FastGridTraffic.from_map(Maps.open(5, 2))
	traffic.set_goals(cells([4, 0, 0, 0]).map(traffic.add_unit), cells([4, 0, 4, 0]))
	traffic.pause(1, 200)
	for _step in 150:
		traffic.step()
	same([1, 2].map(traffic.get_status), [traffic.STATUS_ARRIVED, traffic.STATUS_WAITING])
	traffic.pause(1, 0)
	traffic.set_goal(1, Vector2i(0, 1))
	_settle(traffic)
	same(traffic.get_cells(), cells([0, 1, 4, 0]))


func test_a_unit_that_is_built_over_stays_until_it_is_sent_away() -> void:
	var map := Maps.open(3, 1)
	var traffic := FastGridTraffic.from_map(map)
	var unit := traffic.add_unit(Vector2i.ZERO)
	map.set_solid(Vector2i.ZERO, true)
	same(traffic.step(), 0)
	traffic.set_goal(unit, map.get_closest_open_cell(Vector2i.ZERO))
	same([_settle(traffic), traffic.get_cell(unit)], [1, Vector2i(1, 0)])


func test_positions_slide_along_a_step_and_jump_across_a_link() -> void:
	var map := Maps.open(9, 1)
	map.cell_size = Vector2(10, 10)
	map.add_link(Vector2i(1, 0), Vector2i(8, 0), 1.0)
	var traffic := FastGridTraffic.from_map(map)
	traffic.set_goal(traffic.add_unit(Vector2i.ZERO), Vector2i(8, 0))
	traffic.step()
	same(traffic.get_positions(0.25), PackedVector2Array([Vector2(7.5, 5)]))
	same([traffic.get_position(1), traffic.get_position(1, -3)], [Vector2(15, 5), Vector2(5, 5)])
	traffic.step()
	same([traffic.get_position(1, 0.4).x, traffic.get_position(1, 0.6).x], [15.0, 85.0])


func test_searches_can_be_spread_over_frames_or_steps() -> void:
	var traffic := FastGridTraffic.from_map(Maps.open(20, 6))
	for y in 6:
		traffic.set_goal(traffic.add_unit(Vector2i(0, y)), Vector2i(19, y))
	traffic.max_routes_per_step = 3
	same(traffic.max_routes_per_step, 3)
	same([0, 0, 0, 0].map(traffic.prepare_usec), [false, false, true, true])
	same([traffic.step(), traffic.step()], [3, 6])


func test_a_signal_handler_may_change_the_units() -> void:
	var traffic := FastGridTraffic.from_map(Maps.open(2, 2))
	cells([0, 0, 0, 1]).map(traffic.add_unit)
	traffic.set_goals([1, 2], cells([1, 0, 1, 1]))
	var arrived := []
	var handler := func(id):
		arrived.append(id)
		traffic.remove_unit(2)
	traffic.unit_arrived.connect(handler)
	same([traffic.step(), arrived], [2, [1]])
	traffic.unit_arrived.disconnect(handler)


func test_bad_input_is_refused_and_changes_nothing() -> void:
	check(FastGridTraffic.from_map(null) == null)
	refused(["from_map", "null"])
	var traffic := FastGridTraffic.from_map(Maps.drawn(["..#", "..."]))
	cells([0, 0, 1, 0]).map(traffic.add_unit)
	var large := Maps.agent({"size": 2})
	var calls := [
		["add_unit", [Vector2i(0, 0)], "unit 1 already stands"],
		["add_unit", [Vector2i(2, 0)], "cannot stand"],
		["add_unit", [Vector2i(3, 0)], "outside"],
		["add_unit", [Vector2i(0, 1), large], "covers 4 cells"],
		["set_agent", [1, large], "covers 4 cells"],
		["set_cell", [1, Vector2i(1, 0)], "unit 2 already stands"],
		["set_cell", [1, Vector2i(2, 0)], "cannot stand"],
		["set_goal", [1, Vector2i(9, 9)], "outside"],
		["set_goals", [[1, 2], cells([0, 1])], "size of goals is 1"],
		["set_goals", [[1, 7], cells([0, 1, 1, 1])], "no unit 7"],
		["set_goals", [[1], ["here"]], "goals[0]"],
		["pause", [1, -1], "0 or more"],
		["pause", [7, 1], "no unit 7"],
		["get_pause", [7], "no unit 7"],
		["set_max_routes_per_step", [-1], "0 or more"],
		["prepare_usec", [-1], "0 or more"],
		["get_positions", [NAN], "weight"],
	]
	for method in ["remove_unit", "clear_goal", "set_pinned", "get_cell", "get_status", "get_route"]:
		calls.append([method, [7], "no unit 7"])
	for one in calls:
		traffic.callv(one[0], one[1])
		refused([one[0], one[2]])
	same([traffic.step(), traffic.get_cells()], [0, cells([0, 0, 1, 0])])
	same(FastGridTraffic.from_map(Maps.open(8193, 8192)).add_unit(Vector2i.ZERO), 0)
	refused(["add_unit", "smaller map"])


## Steps until the traffic is settled, and returns the number of steps. Checks for collisions, and
## checks each move against the map if it is given.
func _settle(traffic: FastGridTraffic, map: FastGridMap = null) -> int:
	for step in STEPS:
		if traffic.is_settled():
			return step
		var before := traffic.get_cells()
		traffic.step()
		var after := traffic.get_cells()
		for index in after.size():
			var other := before.find(after[index])
			check(after.count(after[index]) == 1, "two units share a cell")
			check(other in [-1, index] or after[other] != before[index], "two units swap")
			if map and other != index:
				check(after[index] in map.get_neighbors(before[index]), "the move does not exist")
	check(false, "the traffic did not settle")
	return STEPS
