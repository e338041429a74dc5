extends Suite
## Every member of `FastGridCrowd`. The core's tests cover crowded scenes and the rules of maps.

const ROOMS := """
.....#.....
.....#.....
.....#.....
.....#.....
...........
"""


func test_units_keep_their_ids_and_their_order() -> void:
	var crowd := FastGridCrowd.from_map(Maps.open(12, 12))
	var ids := range(4).map(func(at): return crowd.add_unit(Vector2(1.5 + at, 2), 0.4, 3))
	same(ids, [1, 2, 3, 4])
	crowd.remove_unit(2)
	same([crowd.get_unit_count(), crowd.has_unit(2), crowd.has_unit(3)], [3, false, true])
	same(crowd.get_unit_ids(), PackedInt32Array([1, 3, 4]))
	var positions := PackedVector2Array([Vector2(1.5, 2), Vector2(3.5, 2), Vector2(4.5, 2)])
	same(crowd.get_positions(), positions)
	crowd.set_position(3, Vector2(8, 8))
	same(crowd.get_position(3), Vector2(8, 8))
	crowd.clear()
	same([crowd.get_unit_count(), crowd.add_unit(Vector2(-50, 1.5), 0.4, 3)], [0, 5])
	check(crowd.get_position(5).is_equal_approx(Vector2(0.4, 1.5)), "it is put on the map")


func test_settings_are_kept_and_bad_ones_are_refused() -> void:
	var crowd := FastGridCrowd.from_map(Maps.open(12, 12))
	var id := crowd.add_unit(Vector2(2, 2), 0.25, 3)
	var settings := {
		"radius": [0.25, 0.5, 0.0],
		"speed": [3.0, 7.0, NAN],
		"acceleration": [INF, 2.0, -1.0],
		"priority": [0.5, 1.0, 2.0],
		"avoidance_layers": [1, 1 << 31, 1 << 40],
		"avoidance_mask": [1, 6, 1 << 40],
	}
	for name in settings:
		same(crowd.call("get_" + name, id), settings[name][0], name)
		crowd.call("set_" + name, id, settings[name][1])
		crowd.call("set_" + name, id, settings[name][2])
		refused(["FastGridCrowd.set_" + name, "not allowed"])
		same(crowd.call("get_" + name, id), settings[name][1], name)
	same([crowd.planning_budget, crowd.use_threads], [2000, true])
	crowd.use_threads = false
	crowd.planning_budget = -1
	refused(["planning budget -1"])
	same([crowd.planning_budget, crowd.use_threads], [2000, false])


func test_bad_calls_change_nothing() -> void:
	same(FastGridCrowd.from_map(null) == null, true)
	refused(["from_map", "null"])
	var map := Maps.open(12, 12)
	var crowd := FastGridCrowd.from_map(map)
	crowd.add_unit(Vector2(2, 2), 0.4, 3)
	var before := crowd.save_state()
	for bad in [
		["add_unit", [Vector2(NAN, 0), 0.4, 3], "point"],
		["add_unit", [Vector2.ONE, -1, 3], "radius -1"],
		["remove_unit", [9], "no unit 9"],
		["get_position", [0], "no unit 0"],
		["set_targets", [[1, 9], Vector2.ONE], "no unit 9"],
		["set_target", [1, Vector2.INF], "point"],
		["set_velocities", [[1], []], "one velocity for each id"],
		["set_velocities", [[1, 1], [Vector2.ONE, Vector2.INF]], "velocity inf"],
		["follow_path", [1, FastGridPath.new()], "no cells"],
		["follow_path", [1, null], "null"],
		["follow_field", [[1], map.flood([Vector2i.ZERO])], "outward"],
		["follow_field", [[1], Maps.open(12, 12).flood_toward([Vector2i.ZERO])], "another map"],
		["advance", [-1], "delta -1"],
		["get_units_in_radius", [Vector2.ONE, NAN], "radius"],
		["restore_state", [map.to_bytes()], "not the state of a crowd"],
		["restore_state", [before.slice(0, 30)], "damaged"],
		["restore_state", [before, [map]], "FastGridField"],
	]:
		crowd.callv(bad[0], bad[1])
		refused(["FastGridCrowd." + bad[0], bad[2]])
	same(crowd.save_state(), before)


func test_a_unit_walks_around_a_wall_and_reports_its_arrival_once() -> void:
	var crowd := FastGridCrowd.from_map(_rooms())
	var id := crowd.add_unit(Vector2(1.5, 0.5), 0.4, 3)
	var heard := []
	crowd.units_arrived.connect(heard.append)
	same([crowd.get_status(id), crowd.get_target(id)], [crowd.STATUS_IDLE, Vector2(1.5, 0.5)])
	crowd.set_target(id, Vector2(9.25, 0.75))
	same([crowd.get_status(id), crowd.get_target(id)], [crowd.STATUS_WAITING, Vector2(9.25, 0.75)])
	_run(crowd, 1)
	same([crowd.get_status(id), crowd.has_arrived(id)], [crowd.STATUS_MOVING, false])
	check(is_equal_approx(crowd.get_velocity(id).length(), 3), "it walks at its speed")
	same(crowd.get_velocities(), PackedVector2Array([crowd.get_velocity(id)]))
	_run(crowd, 3.3)
	crowd.set_target(id, Vector2(9.25, 0.75))
	_run(crowd, 1)
	same([crowd.get_status(id), crowd.has_arrived(id)], [crowd.STATUS_ARRIVED, true])
	check(crowd.get_position(id).distance_to(Vector2(9.25, 0.75)) < 0.01)
	same(heard, [PackedInt32Array([id])])


func test_units_follow_the_edits_of_the_map() -> void:
	for count in [1, 10]:
		var map := _rooms()
		var crowd := FastGridCrowd.from_map(map)
		for at in count:
			crowd.add_unit(Vector2(0.5 + at % 2, 0.5 + at / 2), 0.3, 3)
		crowd.set_targets(crowd.get_unit_ids(), Vector2(9.5, 1.5))
		_run(crowd, 0.3)
		var under := map.get_cell_at(crowd.get_position(1))
		map.set_solid(under)
		map.set_solid(Vector2i(5, 4))
		crowd.advance(0)
		check(map.get_cell_at(crowd.get_position(1)) != under, "it is moved out of the wall")
		_run(crowd, 8)
		same(_statuses(crowd), [crowd.STATUS_UNREACHABLE], "%d units" % count)
		map.set_solid(Vector2i(5, 0), false)
		_run(crowd, 12)
		same(_statuses(crowd), [crowd.STATUS_ARRIVED], "%d units" % count)


func test_the_budget_spreads_searches_over_ticks() -> void:
	var ticks := []
	for budget in [0, 5]:
		var crowd := FastGridCrowd.from_map(_rooms())
		crowd.planning_budget = budget
		for at in 15:
			var start := Vector2(0.5 + at % 5, 0.5 + at / 5)
			crowd.set_target(crowd.add_unit(start, 0.3, 0.1), start + Vector2(6, 0))
		ticks.append(0)
		while crowd.STATUS_WAITING in _statuses(crowd) and ticks[-1] < 500:
			crowd.advance(0.01)
			ticks[-1] += 1
	check(ticks[0] == 1 and ticks[1] > 5 and ticks[1] < 500, str(ticks))


func test_an_agent_decides_where_a_unit_may_go() -> void:
	var map := Maps.open(9, 3)
	map.fill_terrain_region(Rect2i(4, 0, 1, 3), 1)
	var walker := FastGridAgent.new()
	walker.set_terrain_cost(1, INF)
	var crowd := FastGridCrowd.from_map(map)
	var id := crowd.add_unit(Vector2(1.5, 1.5), 0.4, 3, walker)
	crowd.set_velocity(id, Vector2(99, 0))
	_run(crowd, 2)
	check(crowd.get_position(id).is_equal_approx(Vector2(3.6, 1.5)), "it stops at the river")
	crowd.set_agent(id, null)
	_run(crowd, 1)
	check(absf(crowd.get_position(id).x - 6.6) < 0.01, "it crosses at its own speed")


func test_velocities_acceleration_stopping_and_holding() -> void:
	var crowd := FastGridCrowd.from_map(Maps.open(30, 12))
	var ids := range(3).map(func(at): return crowd.add_unit(Vector2(2, 2 + 3 * at), 0.4, 4))
	crowd.set_acceleration(ids[0], 2)
	crowd.set_velocities(ids, [Vector2(4, 0), Vector2(1, 0), Vector2(2, 0)])
	_run(crowd, 1)
	for at in 3:
		check(absf(crowd.get_velocities()[at].x - [2, 1, 2][at]) < 0.01, "unit %d" % at)
	crowd.stop(ids[1])
	crowd.hold(ids[2])
	crowd.set_target(ids[0], Vector2(20, 2))
	var held := crowd.get_position(ids[2])
	crowd.set_velocity(crowd.add_unit(held - Vector2(1, 0), 0.4, 4), Vector2(4, 0))
	_run(crowd, 8)
	same(ids.map(crowd.get_status), [crowd.STATUS_ARRIVED, crowd.STATUS_IDLE, crowd.STATUS_HOLDING])
	same([crowd.get_position(ids[2]), crowd.get_velocity(ids[1])], [held, Vector2.ZERO])
	check(crowd.get_positions()[3].x > 20, "the fourth unit gets around the one that holds")


func test_priority_and_layers_decide_who_gives_way() -> void:
	for winner in [1, 2, 0]:
		var crowd := FastGridCrowd.from_map(Maps.open(20, 1))
		crowd.set_target(crowd.add_unit(Vector2(8.5, 0.5), 0.45, 3), Vector2(14.5, 0.5))
		crowd.set_target(crowd.add_unit(Vector2(11.5, 0.5), 0.45, 3), Vector2(5.5, 0.5))
		if winner:
			crowd.set_priority(winner, 0.6)
		else:
			crowd.set_avoidance_layers(1, 2)
			crowd.set_avoidance_mask(1, 2)
		_run(crowd, 2.05 if winner == 0 else 4.0)
		same([1, 2].map(crowd.has_arrived), [winner != 2, winner != 1], "winner %d" % winner)


func test_a_formation_keeps_its_shape() -> void:
	var crowd := FastGridCrowd.from_map(Maps.open(20, 12))
	var ids := [Vector2(1, 2), Vector2(3, 6)].map(func(at): return crowd.add_unit(at, 0.4, 9))
	crowd.set_targets(ids, Vector2(15, 7), true)
	same(ids.map(crowd.get_target), [Vector2(14, 5), Vector2(16, 9)])
	_run(crowd, 2)
	check(crowd.get_position(ids[1]).distance_to(Vector2(16, 9)) < 0.01)


func test_a_unit_keeps_to_a_given_path_until_it_is_blocked() -> void:
	for is_blocked in [false, true]:
		var map := Maps.open(12, 12)
		map.fill_solid_region(Rect2i(5, 0, 1, 10))
		var path := map.find_path(Vector2i(1, 1), Vector2i(10, 1))
		map.fill_solid_region(Rect2i(5, 0, 1, 10), false)
		var crowd := FastGridCrowd.from_map(map)
		var id := crowd.add_unit(Vector2(0.5, 0.5), 0.4, 5)
		crowd.follow_path(id, path)
		map.fill_solid_region(Rect2i(0, 6, 12, 1), is_blocked)
		var lowest := 0.0
		for _tick in 400:
			crowd.advance(0.02)
			lowest = maxf(lowest, crowd.get_position(id).y)
		same([lowest > 8, crowd.has_arrived(id)], [not is_blocked, true])
		check(crowd.get_position(id).distance_to(Vector2(10.5, 1.5)) < 0.01)


func test_units_follow_a_field_as_it_changes() -> void:
	var map := _rooms()
	var field := map.flood_toward([Vector2i(9, 0)])
	var crowd := FastGridCrowd.from_map(map)
	var id := crowd.add_unit(Vector2(1.5, 0.5), 0.4, 6)
	crowd.follow_field([id], field)
	check(crowd.get_fields() == [field])
	map.set_solid(Vector2i(5, 0), false)
	_run(crowd, 1.5)
	same([map.get_cell_at(crowd.get_position(id)), crowd.has_arrived(id)], [Vector2i(9, 0), true])
	field.set_seeds([Vector2i(0, 4)])
	field.update()
	_run(crowd, 3)
	same([map.get_cell_at(crowd.get_position(id)), crowd.has_arrived(id)], [Vector2i(0, 4), true])
	crowd.follow_field([id], map.flood_away([Vector2i(0, 3)]))
	_run(crowd, 3)
	check(crowd.get_position(id).x > 9, "it flees")
	crowd.stop(id)
	check(crowd.get_fields().is_empty())


func test_units_are_found_by_area_and_by_distance() -> void:
	var crowd := FastGridCrowd.from_map(Maps.open(12, 12))
	for at in [Vector2(1, 1), Vector2(4, 5), Vector2(9, 9)]:
		crowd.add_unit(at, 0.4, 3)
	crowd.set_avoidance_layers(2, 2)
	same(crowd.get_units_in_radius(Vector2(1, 1), 5), PackedInt32Array([1, 2]))
	same(crowd.get_units_in_radius(Vector2(1, 1), INF, 1), PackedInt32Array([1, 3]))
	same(crowd.get_units_in_rect(Rect2(9, 9, -5, -5)), PackedInt32Array([2, 3]))
	same(crowd.get_units_in_rect(Rect2(0, 0, 12, 12), 2), PackedInt32Array([2]))
	same(crowd.get_nearest_unit(Vector2(8, 8)), 3)
	same(crowd.get_nearest_unit(Vector2(8, 8), 1), 0)
	same(crowd.get_nearest_unit(Vector2(8, 8), INF, 1, 3), 1)


func test_the_buffer_holds_a_transform_for_each_unit() -> void:
	var crowd := FastGridCrowd.from_map(Maps.open(12, 12))
	var id := crowd.add_unit(Vector2(2, 3), 0.25, 4)
	crowd.set_velocity(id, Vector2(0, 4))
	crowd.advance(0.015625)
	same(crowd.get_multimesh_buffer(), PackedFloat32Array([0, -1, 0, 2, 1, 0, 0, 3.0625]))
	var upright := Array(crowd.get_multimesh_buffer(false, true))
	check(upright == [0.25, 0.0, 0.0, 2.0, 0.0, 0.25, 0.0, 3.0625], str(upright))


func test_a_restored_crowd_repeats_the_same_ticks() -> void:
	var map := _rooms()
	var crowd := _busy(map)
	var state := crowd.save_state()
	var fields := crowd.get_fields()
	_run(crowd, 1)
	var later := crowd.save_state()
	same(crowd.restore_state(state), true)
	_run(crowd, 1)
	same(crowd.save_state(), later)
	var other := FastGridCrowd.from_map(map)
	same(other.restore_state(state), false)
	refused(["restore_state", "get_fields()"])
	other.restore_state(state, fields)
	check(other.get_fields() == fields)
	_run(other, 1)
	same(other.save_state(), later)


func test_a_view_draws_a_crowd_again_only_when_it_changes() -> void:
	var crowd := FastGridCrowd.from_map(_rooms())
	var view := FastGridDebugView.new()
	view.crowd = crowd
	view.show_goals = true
	view.scale = Vector2(40, 40)
	tree.root.add_child(view)
	await until(view.is_complete)
	check(view.crowd == crowd and view.get_cell_color(Vector2i(5, 0)).a > 0.8, "it draws the map")
	var draws := Units.heard(view.draw)
	for case in [
		[crowd.add_unit.bind(Vector2(1.5, 1.5), 0.4, 3), true],
		[crowd.set_target.bind(1, Vector2(9, 2)), true],
		[crowd.advance.bind(0.1), true],
		[crowd.get_positions, false],
	]:
		await frames()
		draws.clear()
		case[0].call()
		await frames()
		same(not draws.is_empty(), case[1], str(case[0]))
	view.free()


func test_a_state_of_the_first_format_still_loads() -> void:
	var map := _rooms()
	var crowd := FastGridCrowd.from_map(map)
	var state := FileAccess.get_file_as_string("res://crowd/format_1.txt").strip_edges()
	crowd.restore_state(Marshalls.base64_to_raw(state), [map.flood_toward([Vector2i(0, 0)])])
	same([crowd.get_unit_count(), crowd.get_target(1)], [12, Vector2(9, 2)])
	_run(crowd, 15)
	same(_statuses(crowd), [crowd.STATUS_ARRIVED])


## Nine units share a target, and the others have a target, a path and a field.
static func _busy(map: FastGridMap) -> FastGridCrowd:
	var crowd := FastGridCrowd.from_map(map)
	var agent := FastGridAgent.new()
	agent.set_terrain_cost(3, 2)
	for at in 12:
		crowd.add_unit(Vector2(0.5 + at % 4, 0.5 + at / 4), 0.3, 3, agent)
	crowd.set_targets(range(1, 10), Vector2(9, 2))
	crowd.set_target(10, Vector2(6.5, 0.5))
	crowd.follow_path(11, map.find_path(Vector2i(2, 2), Vector2i(0, 4)))
	crowd.follow_field([12], map.flood_toward([Vector2i(0, 0)]))
	_run(crowd, 0.5)
	return crowd


static func _rooms() -> FastGridMap:
	return FastGridMap.from_text(ROOMS.strip_edges())


static func _run(crowd: FastGridCrowd, seconds: float) -> void:
	for _tick in roundi(seconds * 60):
		crowd.advance(1.0 / 60)


## The statuses that occur among the units.
static func _statuses(crowd: FastGridCrowd) -> Array:
	var seen := {}
	for id in crowd.get_unit_ids():
		seen[crowd.get_status(id)] = true
	return seen.keys()
