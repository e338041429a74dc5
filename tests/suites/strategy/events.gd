extends Suite
## `FastGridEvents` and `FastGridRoute`.

const WORLD := preload("res://rules/world.gd")
const HOME := Vector2i(3, 0)


## Events 1, 2 and 3 on a corridor, at distances of 3, 2 and 6 from home.
static func corridor(map := Maps.open(12, 1)) -> FastGridEvents:
	var events := FastGridEvents.from_map(map)
	for case in [[0, 5.0], [5, 1.0], [9, 20.0]]:
		events.add_event(Vector2i(case[0], 0), case[1])
	return events


func test_events_come_nearest_first_and_follow_edits() -> void:
	var map := Maps.open(12, 1)
	var events := corridor(map)
	same(
		[events.get_nearest(HOME, 3.0), events.get_nearest_distances(HOME)],
		[PackedInt32Array([2, 1]), PackedFloat64Array([2, 3, 6])]
	)
	same(
		[
			events.get_nearest(2, INF, null, 1),
			events.get_distance(1, 3),
			events.get_distance(HOME, 3)
		],
		[PackedInt32Array([3]), 9.0, 6.0]
	)
	map.set_weight(Vector2i(4, 0), 10.0)
	same(events.get_distance(1, 3), 18.0)
	events.move_event(3, Vector2i(2, 0))
	events.remove_event(1)
	events.set_value(2, 7.0)
	same(
		[events.get_nearest(HOME), events.get_event_ids(), events.has_event(1)],
		[PackedInt32Array([3, 2]), PackedInt32Array([2, 3]), false]
	)
	same(
		[events.get_cell(3), events.get_value(2), events.add_event(HOME)], [Vector2i(2, 0), 7.0, 4]
	)


func test_each_player_skips_what_is_visited_checked_or_forbidden() -> void:
	var events := corridor()
	var rival := Maps.agent({"player": 63})
	events.set_visited(1)
	events.set_checked(2)
	events.set_forbidden(3, true, 63)
	same(
		[
			events.is_visited(1),
			events.is_checked(2),
			events.is_checked(2, 63),
			events.is_forbidden(3, 63)
		],
		[true, true, false, true]
	)
	same(
		[events.get_nearest(HOME), events.get_nearest(HOME, INF, rival)],
		[PackedInt32Array([3]), PackedInt32Array([2])]
	)
	same(events.plan_route(HOME, 99.0, rival), PackedInt32Array([2]))
	events.clear_checked()
	same([events.get_nearest(HOME), rival.player], [PackedInt32Array([2, 3]), 63])


func test_a_guard_blocks_the_way_until_it_is_visited() -> void:
	var events := corridor()
	events.set_blocking(2)
	events.set_value(2, -3.0)
	same(
		[events.is_blocking(2), events.get_distance(HOME, 3), events.get_nearest(HOME)],
		[true, INF, PackedInt32Array([2, 1])]
	)
	same(events.plan_route(HOME, 6.0), PackedInt32Array([2, 3]))
	events.set_approached(2)
	same([events.is_approached(2), events.get_distance(HOME, 2)], [true, 1.0])
	var route := events.find_route(HOME, 12.0)
	same(
		[route.get_ids(), route.value, route.cost, route.is_best()],
		[PackedInt32Array([1, 2, 3]), 22.0, 12.0, true]
	)
	same(
		[route.get_cells().map(func(cell): return cell.x), route.get_visit_indices()],
		[[3, 2, 1] + range(10), PackedInt32Array([3, 7, 12])]
	)
	same([route.get_points()[-1], route.get_centers()[-1]], [Vector2(9, 0), Vector2(9.5, 0.5)])
	events.set_visited(2)
	same(events.get_distance(HOME, 3), 6.0)


func test_a_callable_gives_values_and_may_allow_a_second_visit() -> void:
	var events := corridor()
	# The chest is worth nothing without the key, and the well can be drawn twice.
	var value := func(id: int, visited: PackedInt32Array):
		return [0, 1, 50 if 1 in visited else 0][id - 1]
	same(events.plan_route(HOME, 12.0, null, value), PackedInt32Array([1, 2, 3]))
	events.set_repeatable(2)
	check(events.is_repeatable(2))
	same(events.plan_route(HOME, 16.0, null, value).count(2), 2)
	var meddle := func(id, _visited):
		events.set_value(id, events.get_distance(HOME, id))
		return 1
	same(events.plan_route(HOME, 3.0, null, meddle).size(), 1)


func test_more_effort_gives_more_valuable_routes() -> void:
	var totals := {1: 0.0, 10: 0.0}
	var dice := RandomNumberGenerator.new()
	dice.seed = 1
	var events := FastGridEvents.from_map(Maps.open(64, 64))
	for _each in 150:
		events.add_event(Vector2i(dice.randi() % 64, dice.randi() % 64), 1 + dice.randi() % 100)
	same(events.route_effort, 1)
	for effort in totals:
		events.route_effort = effort
		for row in range(0, 64, 16):
			var route := events.find_route(Vector2i(0, row), 200.0)
			check(route.cost <= 200.0 and not route.is_best())
			totals[effort] += route.value
	check(totals[10] > totals[1])
	for effort in [0, 101]:
		events.set_route_effort(effort)
		refused(["FastGridEvents.set_route_effort", "1 to 100"])
	same(events.route_effort, 10)


func test_relays_give_upper_bounds_and_say_so() -> void:
	var events := FastGridEvents.from_map(Maps.noisy(80))
	var dice := seeded(0)
	for _event in 400:
		events.add_event(cell_in(dice, Rect2i(0, 0, 80, 80)))
	var ids := events.get_nearest(Vector2i.ZERO)
	var exact := events.get_nearest_distances(Vector2i.ZERO)
	events.use_relays = true
	var longer := 0
	for index in ids.size():
		var excess := events.get_distance(Vector2i.ZERO, ids[index]) - exact[index]
		same(events.is_distance_exact(Vector2i.ZERO, ids[index]), index < 32)
		check(excess > -1e-4 and (excess == 0 or index >= 32))
		longer += int(excess > 0.01)
	check(longer > 0 and events.use_relays)


func test_tables_and_routes_are_built_in_slices_and_on_workers() -> void:
	var events := corridor()
	same(events.get_table_count(), 0)
	while not events.build_tables_usec(1):
		pass
	var swimmer := Maps.agent({"turn_cost": 1.0})
	same([events.get_table_count(), events.get_table_count(swimmer)], [3, 0])
	events.build_tables_async(swimmer)
	await events.tables_built
	same(events.get_table_count(swimmer), 3)
	var routes := range(5).map(func(_each): return events.start_route(HOME, 12.0))
	events.remove_event(3)
	check(not routes[0].advance(1) and not routes[0].is_done() and routes[0].get_step_count() > 0)
	routes[0].finish()
	check(routes[1].advance_usec(10_000_000))
	var scheduler := FastGridScheduler.new()
	scheduler.add(routes[2])
	scheduler.advance(1 << 40)
	routes[3].finish_async()
	await routes[3].completed
	routes[4].cancel()
	same(routes.map(func(route): return route.value), [26.0, 26.0, 26.0, 26.0, 0.0])


func test_events_lie_on_any_floor() -> void:
	var events := FastGridEvents.from_world(WORLD.sample())
	var upstairs := events.add_event(Vector3i(4, 0, 1), 1.0)
	var beyond := events.add_event(WORLD.TO, 1.0)
	same(
		[events.get_nearest_distances(WORLD.FROM), events.get_distance(beyond, upstairs)],
		[PackedFloat64Array([5.5, 8.5]), INF]
	)
	same(
		[events.find_route(WORLD.FROM, 10.5).get_cells()[-1], events.get_cell(beyond)],
		[WORLD.TO, WORLD.TO]
	)


func test_bad_input_is_refused() -> void:
	var events := corridor()
	var cases := [
		["add_event", [Vector2i(12, 0)], "outside"],
		["add_event", [Vector3i.ZERO], "Vector2i"],
		["add_event", [HOME, NAN], "NaN"],
		["move_event", [1, Vector2i(-1, 0)], "outside"],
		["set_value", [1, INF], "inf"],
		["remove_event", [4], "no event 4"],
		["set_visited", [0], "no event 0"],
		["set_checked", [1, true, 64], "0 to 63"],
		["get_nearest", [HOME, -1.0], "-1"],
		["get_nearest", [HOME, 1.0, null, -1], "max_count is -1"],
		["get_nearest", [Vector2i(0, 5)], "outside"],
		["get_distance", [1, -7], "no event -7"],
		["plan_route", [HOME, NAN], "NaN"],
		["plan_route", [HOME, 9.0, null, 5], "Callable"],
		["plan_route", [HOME, 9.0, null, func(_id, _visited): return "x"], "return a number"],
		["plan_route", [HOME, 9.0, null, func(_id, _visited): return NAN], "NaN"],
	]
	for case in cases:
		events.callv(case[0], case[1])
		refused(["FastGridEvents." + case[0], case[2]])
	same(
		[events.get_nearest_distances(HOME), events.get_value(1)],
		[PackedFloat64Array([2, 3, 6]), 5.0]
	)
	same(
		[FastGridEvents.from_map(null), errors.take().size(), FastGridEvents.from_world(null)],
		[null, 1, null]
	)
	refused(["FastGridEvents.from_world", "null"])


func test_the_order_of_adding_values_never_makes_a_route_longer() -> void:
	var events := FastGridEvents.from_map(Maps.open(12, 1))
	for case in [[1, 0.3], [2, 0.2], [3, 0.1]]:
		events.add_event(Vector2i(case[0], 0), case[1])
	same(events.find_route(Vector2i.ZERO, 50.0).cost, 3.0)


func test_a_hero_on_a_blocking_layer_can_come_back_through_its_own_cell() -> void:
	var map := Maps.open(12, 1)
	var hero := FastGridAgent.new()
	hero.blocking_layers = 1
	map.set_layer(HOME, 1)
	var route := corridor(map).find_route(HOME, 12.0, hero)
	same([route.get_ids(), route.get_cells().size()], [PackedInt32Array([1, 2, 3]), 13])


func test_a_distance_heeds_the_agents_cap() -> void:
	var agent := FastGridAgent.new()
	agent.max_cost = 3.0
	same([1, 3].map(func(id): return corridor().get_distance(HOME, id, agent)), [3.0, INF])


func test_a_callable_decides_which_of_many_events_are_looked_at() -> void:
	var events := FastGridEvents.from_map(Maps.open(200, 1))
	for x in range(1, 200):
		events.add_event(Vector2i(x, 0))
	var value := func(id, _visited): return 9 if id == 190 else 0
	same(events.find_route(Vector2i.ZERO, INF, null, value).value, 9.0)


func test_two_kinds_of_agent_can_build_their_tables_in_turn() -> void:
	var events := FastGridEvents.from_map(Maps.open(64, 64))
	for x in 40:
		events.add_event(Vector2i(x, x))
	var waiting := [null, FastGridAgent.new()]
	waiting[1].turn_cost = 1.0
	for _frame in 200_000:
		waiting = waiting.filter(func(agent): return not events.build_tables_usec(1, agent))
	same(waiting, [])
