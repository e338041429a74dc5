extends Suite
## What a game can ask of a `FastGridFollower`: paths, cells, speeds, several targets and links.

const YARD := """
	..........
	....###...
	....###...
	....###...
	..........
	"""


func test_it_walks_the_very_path_that_it_is_given_and_reports_each_cell_at_any_speed() -> void:
	var units := Units.on(tree)
	for number in 64:
		var dice := seeded(number)
		var map := Units.cluttered(dice, 16, number % 4)
		map.tile_layout = dice.randi() % 6
		map.diagonal_mode = dice.randi() % 4
		var goal := Units.trip(dice, map).get_goal()
		# The route of a field often differs from that of a search.
		var field := map.flood_toward([goal])
		var path := field.get_path(pick(dice, field.get_cells()))
		var offset := Vector2(dice.randf_range(-3, 3), dice.randf_range(-3, 3))
		var follower := units.add(path.get_centers()[0] + offset, {})
		var entered := Units.heard(follower.cell_entered)
		follower.follow_path(path)
		Units.walk(follower, pick(dice, [0.01, 0.08, 0.5, 100.0]))
		same_cells(entered, path.get_cells().slice(1), "seed %d" % number)
		same(follower.get_parent().position, map.get_cell_center(goal))
		check(follower.is_target_reached() and follower.target_position == path.get_centers()[-1])
		follower.get_parent().free()
	units.free()


func test_a_given_path_is_kept_until_it_is_blocked() -> void:
	var units := Units.on(tree)
	for blocked in [Vector2i(1, 4), Vector2i(7, 4)]:
		var map := Units.drawn(YARD)
		var path := map.find_path(Vector2i(0, 4), Vector2i(9, 4))
		var follower := units.add(Vector2(8, 8), {})
		var entered := Units.heard(follower.cell_entered)
		follower.follow_path(path)
		follower.advance(1.1)
		map.fill_weight_region(Rect2i(0, 4, 10, 1), 9.0)
		map.set_solid(blocked)
		Units.walk(follower)
		check(follower.is_target_reached() and entered[3] == Vector2i(0, 4))
		same(entered.slice(3) == [] + path.get_cells(), blocked.x == 1, str(entered))
	var follower := units.add(Vector2(56, 72), {})
	var entered := Units.heard(follower.cell_entered)
	follower.follow_path(Units.drawn(YARD).find_path(Vector2i(0, 4), Vector2i(5, 4)))
	Units.walk(follower)
	same_cells(entered, cells([4, 4, 5, 4]))
	for mistake in [[null, "null"], [FastGridPath.new(), "no cells"], [RefCounted.new(), "class"]]:
		follower.follow_path(mistake[0])
		refused(["follow_path", mistake[1]])
	units.free()


func test_a_smooth_walk_reports_the_cells_that_it_crosses() -> void:
	var units := Units.on(tree)
	for number in 40:
		var dice := seeded(number)
		var map := Units.cluttered(dice, 16, number % 4)
		var ends := Units.trip(dice, map).get_centers()
		var logs := []
		for delta in [0.002, 50.0]:
			var follower := units.add(
				ends[0] + Vector2(1.3, 2.1), {"map": map, "smooth_path": true}
			)
			logs.append(Units.heard(follower.cell_entered))
			follower.target_position = ends[-1] + Vector2(-2.2, 0.7)
			var seen := {}
			for point in Units.walk(follower, delta):
				seen[map.get_cell_at(point)] = true
			check(not seen.keys().any(map.is_solid), "seed %d" % number)
			if delta < 1:
				# A first or last step may brush a third cell, and a sample may miss a corner.
				var missed := seen.keys().slice(1).filter(func(cell): return cell not in logs[0])
				check(missed.size() <= 2 and logs[0].size() <= seen.size() + 1, "seed %d" % number)
			follower.get_parent().free()
		same(logs[0], logs[1])
		var last := map.get_cell_at(ends[0])
		for cell in logs[0]:
			same(map.find_path(last, cell).get_cell_count(), 2, "seed %d" % number)
			last = cell
	units.free()


func test_costly_ground_slows_it_down() -> void:
	var units := Units.on(tree)
	var map := Units.drawn("......")
	map.set_weight(Vector2i(2, 0), 4.0)
	map.set_terrain(Vector2i(3, 0), 1)
	var agent := FastGridAgent.new()
	agent.set_terrain_cost(1, 2.0)
	var settings := {"map": map, "agent": agent, "speed": 16, "target_position": Vector2(88, 8)}
	same(Units.walk(units.add(Vector2(8, 8), settings), 0.25).size() - 1, 20)
	settings.cost_affects_speed = true
	same(Units.walk(units.add(Vector2(8, 8), settings), 0.25).size() - 1, 36)
	var follower := units.add(Vector2(8, 8), settings)
	follower.advance(6.5)
	same(follower.get_parent().position, Vector2(56, 8))
	settings.move_parent = false
	follower = units.add(Vector2(24, 8), settings)
	same(follower.get_next_velocity(0.1), Vector2(16, 0))
	follower.get_parent().position.x = 36
	same(follower.get_next_velocity(0.1), Vector2(4, 0))
	units.free()


func test_it_goes_to_the_nearest_target_or_beside_a_building() -> void:
	var units := Units.on(tree)
	var map := Units.drawn(YARD)
	var follower := units.add(Vector2(56, 40), {"map": map})
	same(follower.get_target_index(), -1)
	follower.target_positions = [Vector2(120, 40), Vector2(121, 73), Vector2(NAN, 0)]
	refused(["NaN"])
	follower.target_positions = [Vector2(120, 40), Vector2(121, 73)]
	same([follower.get_target_index(), follower.target_position], [1, Vector2(121, 73)])
	map.set_solid(Vector2i(5, 4))
	same([follower.get_target_index(), Units.walk(follower)[-1]], [0, Vector2(120, 40)])
	follower.target_positions = []
	same([follower.target_positions.size(), follower.is_navigation_finished()], [0, true])

	follower.agent = Maps.agent({"stop_beside_solid_goal": true})
	follower.get_parent().position = Vector2(152, 40)
	follower.target_positions = range(9).map(
		func(index): return map.get_cell_center(Vector2i(4 + index % 3, 1 + index / 3))
	)
	same([Units.walk(follower)[-1], follower.is_target_reached()], [Vector2(120, 40), true])

	follower.walls = FastGridWalls.new()
	follower.walls.bounds = Rect2(0, 0, 400, 400)
	follower.walls.add_rect(Rect2(130, 0, 4, 300))
	follower.target_positions = [Vector2(140, 40), Vector2(20, 40)]
	same(Units.walk(follower)[-1], Vector2(20, 40))
	units.free()


func test_it_can_refuse_a_partial_path() -> void:
	var units := Units.on(tree)
	var map := Units.drawn("....#.")
	var follower := units.add(Vector2(8, 8), {"map": map, "allow_partial_path": false})
	var finished := Units.heard(follower.navigation_finished)
	follower.target_position = Vector2(88, 8)
	same([Units.walk(follower)[-1], follower.is_target_reached()], [Vector2(8, 8), false])
	same([finished.size(), follower.get_current_navigation_path().size()], [1, 0])
	map.set_solid(Vector2i(4, 0), false)
	same(Units.walk(follower)[-1], Vector2(88, 8))
	units.free()


func test_from_cell_to_cell_it_stays_on_the_lines_between_centres() -> void:
	var units := Units.on(tree)
	for number in 16:
		var dice := seeded(number)
		var map := Units.cluttered(dice, 12, number % 4)
		var start := Units.trip(dice, map).get_centers()[0]
		var follower := units.add(start, {"map": map, "cell_to_cell": true, "smooth_path": true})
		var stops := [start]
		follower.waypoint_reached.connect(func(details): stops.append(details.position))
		var trail := []
		for tick in 200:
			if tick % 7 == 0:
				follower.target_position = Vector2(dice.randf() * 150, dice.randf() * 90)
			follower.advance(0.031)
			trail.append([follower.get_parent().position, stops.size()])
		var end: Vector2 = Units.walk(follower)[-1]
		same(end, map.get_cell_center(map.get_cell_at(end)))
		stops.append(end)
		for sample in trail:
			var step := [stops[sample[1] - 1], stops[sample[1]]]
			var closest := Geometry2D.get_closest_point_to_segment(sample[0], step[0], step[1])
			var path := map.find_path(map.get_cell_at(step[0]), map.get_cell_at(step[1]))
			check(closest.distance_to(sample[0]) < 0.01 and path.get_cell_count() <= 2, str(number))
			same(step[1], path.get_centers()[-1])
		follower.get_parent().free()
	var map := Units.drawn("......")
	var settings := {"map": map, "cell_to_cell": true, "target_position": Vector2(90, 3)}
	var follower := units.add(Vector2(8, 8), settings.merged({"target_desired_distance": 20}))
	same([Units.walk(follower)[-1], follower.is_target_reached()], [Vector2(72, 8), true])
	follower = units.add(Vector2(8, 8), settings)
	follower.advance(0.2)
	map.set_solid(Vector2i(2, 0))
	same(Units.walk(follower)[-1], Vector2(24, 8))
	units.free()


func test_from_cell_to_cell_it_finishes_its_step_when_it_has_no_path() -> void:
	var units := Units.on(tree)
	for is_edit in [true, false]:
		var map := Units.drawn("......#.")
		var settings := {"map": map, "cell_to_cell": true, "allow_partial_path": false}
		var follower := units.add(Vector2(8, 8), settings)
		follower.target_position = Vector2(88, 8)
		follower.advance(0.2)
		if is_edit:
			map.set_solid(Vector2i(4, 0))
		else:
			follower.target_position = Vector2(120, 8)
		same([Units.walk(follower)[-1], follower.is_target_reached()], [Vector2(40, 8), false])
		map.fill_solid_region(map.region, false)
		same(Units.walk(follower)[-1], follower.target_position)
	units.free()


func test_an_order_for_a_parent_of_the_wrong_class_logs_an_error() -> void:
	var parent := Node3D.new()
	var follower := FastGridFollower.new()
	follower.map = Units.drawn("...")
	parent.add_child(follower)
	tree.root.add_child(parent)
	follower.target_position = Vector2(40, 8)
	refused(["FastGridFollower", "the parent is not a Node2D"])
	tree.root.remove_child(parent)
	tree.root.add_child(parent)
	refused(["FastGridFollower", "the parent is not a Node2D"])
	parent.free()


func test_without_diagonals_no_leg_is_slanted() -> void:
	var units := Units.on(tree)
	for number in 20:
		var dice := seeded(number)
		var map := Units.cluttered(dice, 10)
		map.diagonal_mode = FastGridMap.DIAGONAL_MODE_NEVER
		var follower := units.add(Units.trip(dice, map).get_centers()[0], {"map": map})
		for _order in 30:
			var target := Vector2(dice.randf(), dice.randf()) * 160
			for aim in [target, target + Vector2(0.7, 0.9)]:
				follower.target_position = aim
				var way: PackedVector2Array = follower.get_current_navigation_path()
				for index in range(1, way.size()):
					var leg := (way[index] - way[index - 1]).abs()
					check(minf(leg.x, leg.y) < 0.02, "seed %d: %s" % [number, way])
				follower.advance(dice.randf() * 0.4)
		follower.get_parent().free()
	units.free()


func test_it_waits_at_a_link_or_walks_along_it() -> void:
	var units := Units.on(tree)
	for moves_parent in [true, false]:
		var map := Units.drawn("..####...")
		map.add_link(Vector2i(1, 0), Vector2i(6, 0), 1.0)
		var settings := {
			"map": map, "target_position": Vector2(136, 8), "move_parent": moves_parent
		}
		var follower := units.add(Vector2(8, 8), settings)
		var unit: Node2D = follower.get_parent()
		var tick := func():
			if moves_parent:
				follower.advance(0.1)
			else:
				unit.position += follower.get_next_velocity(0.1) * 0.1
		follower.link_mode = FastGridFollower.LINK_MODE_WAIT
		var links := Units.heard(follower.link_reached)
		var plans := Units.heard(follower.path_changed)
		follower.finish_link()
		refused(["finish_link", "not waiting"])
		for _tick in 9:
			tick.call()
		same([unit.position, follower.is_waiting_at_link()], [Vector2(24, 8), true])
		unit.position = Vector2(60, -70)
		map.set_weight(Vector2i(7, 0), 2.0)
		follower.target_position = Vector2(120, 8)
		tick.call()
		follower.get_current_navigation_path()
		same([unit.position, plans.size(), links.size()], [Vector2(60, -70), 1, 1])
		if not moves_parent:
			unit.position = links[0].link_exit_position
		follower.finish_link()
		same(unit.position, Vector2(104, 8))
		for _tick in 9:
			tick.call()
		same([unit.position, follower.is_target_reached()], [Vector2(120, 8), true])

		for mode in [FastGridFollower.LINK_MODE_WALK, FastGridFollower.LINK_MODE_WAIT]:
			unit.position = Vector2(120, 8)
			follower.link_mode = mode
			follower.target_position = Vector2(8, 8)
			for _tick in 20:
				var before := unit.position
				tick.call()
				check(before.distance_to(unit.position) < 10.01)
				if follower.is_waiting_at_link():
					follower.finish_link(true)
			same([unit.position, follower.is_target_reached()], [Vector2(8, 8), true])
	units.free()


func test_any_new_order_starts_at_the_far_end_of_a_link() -> void:
	var units := Units.on(tree)
	var map := Units.drawn("..####...")
	map.add_link(Vector2i(1, 0), Vector2i(6, 0), 1.0)
	var goal := Vector2(120, 8)
	var prey := Node2D.new()
	prey.position = goal
	units.add_child(prey)
	var orders := [
		func(one): one.target_position = goal,
		func(one): one.target_node = prey,
		func(one): one.field = map.flood_toward([Vector2i(7, 0)]),
		func(one): one.follow_path(map.find_path(Vector2i(6, 0), Vector2i(7, 0))),
	]
	for mode in [FastGridFollower.LINK_MODE_WALK, FastGridFollower.LINK_MODE_WAIT]:
		for number in 16:
			var follower := units.add(Vector2(8, 8), {"map": map, "link_mode": mode})
			var entered := Units.heard(follower.cell_entered)
			var links := Units.heard(follower.link_reached)
			orders[number % 4].call(follower)
			follower.advance(0.3)
			orders[number / 4].call(follower)
			if number < 12:
				follower.agent = FastGridAgent.new()
			follower.advance(0.1)
			if mode == FastGridFollower.LINK_MODE_WAIT:
				follower.finish_link()
			same([Units.walk(follower)[-1], links.size()], [goal, 1], str([mode, number]))
			same_cells(entered, cells([1, 0, 6, 0, 7, 0]), str([mode, number]))
	for cancel in [func(one): one.stop(), func(one): one.map = Units.drawn("........")]:
		var follower := units.add(Vector2(8, 8), {"map": map, "link_mode": 2, "target_node": prey})
		follower.advance(1)
		check(follower.is_waiting_at_link())
		cancel.call(follower)
		check(not follower.is_waiting_at_link())
	units.free()


func test_a_chaser_that_is_knocked_back_returns_to_a_node_that_stands_still() -> void:
	var units := Units.on(tree)
	var prey := Node2D.new()
	prey.position = Vector2(150, 40)
	units.add_child(prey)
	for cell_to_cell in [false, true]:
		var settings := {"map": Units.drawn(YARD), "cell_to_cell": cell_to_cell}
		var follower := units.add(Vector2(8, 40), settings.merged({"target_node": prey}))
		var reached := Units.heard(follower.target_reached)
		var end: Vector2 = Units.walk(follower)[-1]
		follower.advance(1)
		follower.get_parent().position.y += 12
		same([Units.walk(follower)[-1], reached.size()], [end, 2])
	units.free()


func test_it_stops_before_a_new_wall_while_its_field_is_being_filled() -> void:
	var units := Units.on(tree)
	var map := Units.drawn(".......\n.......")
	var follower := units.add(Vector2(8, 8), {"field": map.flood_toward([Vector2i(6, 0)])})
	follower.advance(0.01)
	map.set_solid(Vector2i(3, 0))
	follower.field.update(false)
	follower.advance(9)
	same([follower.get_parent().position, follower.field.is_done()], [Vector2(40, 8), false])
	follower.field.finish()
	same(Units.walk(follower)[-1], Vector2(104, 8))
	follower.field.set_seeds([Vector2i(0, 1)])
	same(Units.walk(follower)[-1], Vector2(8, 24))
	units.free()


func test_it_chases_a_node_and_sets_out_again_when_that_moves_on() -> void:
	var units := Units.on(tree)
	var map := Units.drawn(YARD)
	var prey := Node2D.new()
	units.add_child(prey)
	prey.position = Vector2(150, 40)
	var settings := {"map": map, "target_node": prey, "target_desired_distance": 12}
	var follower := units.add(Vector2(8, 40), settings.merged({"smooth_path": true}))
	var reached := Units.heard(follower.target_reached)
	for tick in 40:
		prey.position.y += 0.5
		follower.advance(0.02)
		same(
			[follower.get_final_position(), follower.target_position],
			[prey.position, prey.position]
		)
	check(absf(Units.walk(follower)[-1].distance_to(prey.position) - 12) < 0.5)
	prey.position = prey.position.move_toward(follower.get_parent().position, 2)
	follower.advance(0.02)
	same([reached.size(), follower.target_node], [1, prey])
	prey.position = Vector2(8, 8)
	follower.advance(0.02)
	prey.free()
	check(Units.walk(follower)[-1].distance_to(Vector2(8, 8)) < 12.01 and reached.size() == 2)
	follower.target_node = follower.get_parent()
	follower.target_position = Vector2(8, 72)
	check(follower.target_node == null and Units.walk(follower)[-1].y > 59)
	units.free()


func test_a_unit_plans_again_only_if_it_is_pushed_beyond_path_max_distance() -> void:
	var units := Units.on(tree)
	for limit in [5.0, 20.0]:
		var settings := {
			"map": Maps.open(40, 40),
			"speed": 1.0,
			"path_desired_distance": 0.5,
			"path_max_distance": limit,
			"target_position": Vector2(38.5, 0.5),
		}
		var follower := units.add(Vector2(0.5, 0.5), settings)
		follower.advance(0.1)
		var changes := Units.heard(follower.path_changed)
		follower.get_parent().position.y += 10
		follower.advance(0.1)
		same(changes.size(), int(limit < 10), "a limit of %s" % limit)
	units.free()
