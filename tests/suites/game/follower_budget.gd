extends Suite
## The planning budget that followers share.

const SIDE := 96
const GATE := Rect2i(48, 44, 1, 8)
const DELTA := 1 / 60.0


func test_followers_take_turns_and_all_get_a_cheapest_path() -> void:
	for goal_count in [1, 150]:
		for is_open in [true, false]:
			var units := Units.on(tree)
			var map := _level()
			map.fill_solid_region(Rect2i(48, 0, 1, SIDE), not is_open)
			await _set_budget(300)
			var followers := _army(units, map, goal_count)
			var counts := _serve(followers, 0.0)
			check(counts[0] > 100 and counts[-1] == 0, str(counts))
			for follower in followers:
				var ends := [follower.get_parent().position, follower.target_position]
				ends = ends.map(map.get_cell_at)
				var best := map.find_path(
					ends[0], ends[1], Maps.agent({"allow_partial_path": true})
				)
				same(follower.is_target_reachable(), best.is_found())
				var length := _length(follower.get_current_navigation_path())
				check(absf(length - best.cost * 16) < 0.1, "%s for %s" % [length, best.cost * 16])
			_end(units)


func test_followers_with_one_goal_share_their_work() -> void:
	var ticks := []
	for goal_count in [1, 150]:
		var units := Units.on(tree)
		await _set_budget(300)
		ticks.append(_serve(_army(units, _level(), goal_count), 0.0).size())
		_end(units)
	check(ticks[0] * 1.5 < ticks[1], str(ticks))


func test_one_that_waits_walks_on_but_never_into_a_wall() -> void:
	for moves_parent in [true, false]:
		var units := Units.on(tree)
		var map := _level()
		var followers := _army(units, map, 150, {"smooth_path": true, "move_parent": moves_parent})
		FastGridFollower.set_planning_budget(0)
		for _tick in 50:
			_tick(followers, 0.1)
		FastGridFollower.set_planning_budget(20)
		var dice := seeded(3)
		var walked := 0
		for tick in 60:
			var taken := followers.map(func(one): return map.get_cell_at(one.get_parent().position))
			for cell in [Vector2i(48, 44 + tick % 8), cell_in(dice, Rect2i(30, 30, 30, 30))]:
				if not taken.any(func(other): return other.distance_to(cell) < 1.5):
					map.set_solid(cell)
			var before := followers.map(func(one): return one.get_parent().position)
			_tick(followers, 0.1)
			for index in followers.size():
				var at: Vector2 = followers[index].get_parent().position
				check(not map.is_solid(map.get_cell_at(at)), "tick %d" % tick)
				walked += int(followers[index].is_waiting_for_path() and at != before[index])
		check(walked > 1000, str(walked))
		FastGridFollower.set_planning_budget(2000)
		for _tick in 300:
			_tick(followers, 0.1)
		for follower in followers:
			same(follower.is_target_reached(), follower.is_target_reachable())
		_end(units)


func test_the_nearest_to_a_closed_gate_plans_first() -> void:
	var units := Units.on(tree)
	var map := _level()
	map.fill_solid_region(Rect2i(0, 47, 48, 3), false)
	var order := []
	var followers := []
	for index in 20:
		var settings := {"map": map, "speed": 1000, "process_callback": 0}
		settings.target_position = Vector2(49.5, 48.5) * 16
		followers.append(units.add(Vector2(25.5 + index, 48.5) * 16, settings))
		followers[-1].get_current_navigation_path()
		followers[-1].path_changed.connect(func(): order.append(index))
	FastGridFollower.set_planning_budget(100)
	map.fill_solid_region(GATE)
	await until(func(): return order.size() >= 20)
	check(order.find(19) < order.find(0), str(order))
	_end(units)


func test_asking_for_a_path_and_a_few_followers_never_wait() -> void:
	var units := Units.on(tree)
	await _set_budget(1)
	same(FastGridFollower.get_planning_budget(), 1)
	FastGridFollower.set_planning_budget(-1)
	refused(["set_planning_budget", "-1"])
	var followers := _army(units, _level(), 150)
	_tick(followers, DELTA)
	check(followers[-1].is_waiting_for_path() and not followers[-1].is_navigation_finished())
	same(followers[-1].get_current_navigation_path()[-1], followers[-1].target_position)
	check(not followers[-1].is_waiting_for_path())
	for follower in followers.slice(16):
		follower.get_parent().free()
	same(_serve(followers.slice(0, 16), DELTA), [0])
	_end(units)


func test_the_same_calls_give_the_same_moves() -> void:
	var runs := []
	for run in 2:
		var units := Units.on(tree)
		var map := _level()
		await _set_budget(150)
		var followers := _army(units, map, 9, {"smooth_path": true})
		var counts := []
		for tick in 60:
			map.fill_solid_region(Rect2i(48, 0, 1, SIDE), tick % 30 > 14)
			if run == 1:
				# Neither frames nor the components that another query has found may matter.
				map.is_reachable(Vector2i.ZERO, Vector2i.ONE)
				await frames(tick % 2)
			_tick(followers, 0.1)
			counts.append(followers.filter(func(one): return one.is_waiting_for_path()).size())
		runs.append([counts, followers.map(func(one): return one.get_parent().position)])
		_end(units)
	same(runs[0], runs[1])
	check(runs[0][0].max() > 50)


func test_many_chasers_keep_their_paths_and_still_catch_their_prey() -> void:
	var units := Units.on(tree)
	var map := _level()
	var prey := units.add(Vector2(90.5, 4.5) * 16, {"map": map, "speed": 60})
	prey.target_position = Vector2(90.5, 90.5) * 16
	var settings := {"smooth_path": true, "speed": 200, "target_desired_distance": 8}
	var followers := _army(units, map, 1, settings)
	var plans := Units.heard(followers[0].path_changed)
	for follower in followers:
		follower.target_node = prey.get_parent()
	for tick in 500:
		_tick([prey] + followers, 0.05)
		if tick == 60:
			check(plans.size() < 6, "%d plans" % plans.size())
		for follower in followers.slice(0, 20):
			check(not map.is_solid(map.get_cell_at(follower.get_parent().position)))
	check(followers.all(func(one): return one.distance_to_target() < 8.01))
	_end(units)


## Two halves, joined by a gate and by a gap at the top.
func _level() -> FastGridMap:
	var map := Units.cluttered(seeded(1), SIDE)
	map.fill_solid_region(Rect2i(46, 0, 5, SIDE), false)
	map.fill_solid_region(Rect2i(48, 3, 1, SIDE - 3))
	map.fill_solid_region(GATE, false)
	for cell in [Vector2i(90, 4), Vector2i(90, 90)]:
		map.fill_solid_region(Rect2i(cell, Vector2i.ONE).grow(2), false)
	return map


## Adds 150 followers on the left, with targets on the right.
func _army(units: Units, map: FastGridMap, goal_count: int, settings := {}) -> Array:
	var dice := seeded(2)
	var pick_in := func(area: Rect2i):
		var cell := cell_in(dice, area)
		while not map.is_reachable(cell, Vector2i(47 if area.position.x == 0 else 49, 0)):
			cell = cell_in(dice, area)
		return map.get_cell_center(cell)
	var goals := range(goal_count).map(func(_goal): return pick_in.call(Rect2i(70, 30, 20, 60)))
	var followers := []
	for index in 150:
		var own := settings.merged({"map": map, "target_position": goals[index % goal_count]})
		followers.append(units.add(pick_in.call(Rect2i(0, 30, 30, 60)), own))
	return followers


func _tick(followers: Array, delta: float) -> void:
	for follower in followers:
		if follower.move_parent:
			follower.advance(delta)
		else:
			follower.get_parent().position += follower.get_next_velocity(delta) * delta


## Ticks until no follower waits, and returns the number that waited after each tick.
func _serve(followers: Array, delta: float) -> Array:
	var counts := []
	while counts.size() < 300 and (counts.is_empty() or counts[-1] > 0):
		_tick(followers, delta)
		counts.append(followers.filter(func(one): return one.is_waiting_for_path()).size())
	return counts


## A new budget applies from the next tick.
func _set_budget(budget: int) -> void:
	FastGridFollower.set_planning_budget(budget)
	await frames(2)


func _end(units: Units) -> void:
	units.free()
	FastGridFollower.set_planning_budget(2000)


static func _length(path: PackedVector2Array) -> float:
	var length := 0.0
	for index in range(1, path.size()):
		length += path[index].distance_to(path[index - 1])
	return length
