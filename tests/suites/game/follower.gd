extends Suite
## `FastGridFollower`.

const ROOMS := """
	.....#.....
	...........
	.....#.....
	.....#.....
	.....#.....
	...........
	"""
const DOOR := Vector2i(5, 1)
const START := Vector2(5, 15)
const TARGET := Vector2(103, 12)

var _unit: Node2D
var _signals := []


func test_it_arrives_exactly_at_any_frame_rate_and_signals_once() -> void:
	for delta in [0.001, 1 / 60.0, 0.37, 1000.0]:
		var follower := _follower(_rooms())
		follower.target_position = Vector2(103, 33)
		var length := _length(follower.get_current_navigation_path())
		same(
			[follower.is_target_reachable(), follower.get_final_position()],
			[true, Vector2(103, 33)]
		)
		same(_run(follower, delta), ceili(length / 100 / delta), str(delta))
		same([_unit.position, follower.distance_to_target()], [Vector2(103, 33), 0.0])
		same(_signals, ["path_changed", "target_reached", "navigation_finished"])
		_unit.free()


func test_it_keeps_out_of_walls_and_ends_on_the_best_way_under_random_edits() -> void:
	for number in 60:
		var dice := seeded(number)
		var map := Maps.open(24, 24)
		map.cell_size = Vector2(10, 10)
		map.diagonal_mode = FastGridMap.DIAGONAL_MODE_ONLY_IF_NO_OBSTACLES
		map.tile_shape = [0, 0, 1, 3][number % 4]
		for _wall in 130:
			map.set_solid(cell_in(dice, map.region))
		var goal := cell_in(dice, map.region)
		var followers := []
		for _one in 12:
			followers.append(_follower(map))
			_unit.position = map.get_cell_center(
				map.get_closest_open_cell(cell_in(dice, map.region))
			)
			followers[-1].target_position = map.get_cell_center(goal)
		for _turn in 12:
			var cell := cell_in(dice, map.region)
			map.set_solid(cell, not map.is_solid(cell))
			for follower in followers:
				_check_way(follower, map, goal, "seed %d" % number)
				follower.advance(0.047)
		followers.map(func(follower): follower.get_parent().free())


func test_doors_make_it_replan_and_an_edit_elsewhere_does_not() -> void:
	for source in ["map", "field"]:
		var map := _rooms()
		map.region = Rect2i(0, 0, 40, 40)
		var follower := _follower(map)
		follower.target_position = TARGET
		follower.field = map.flood_toward([Vector2i(10, 1)]) if source == "field" else null
		var lengths := []
		for edit in [
			[Vector2i(30, 30), true], [Vector2i(30, 30), false], [DOOR, true], [DOOR, false]
		]:
			follower.advance(0.001)
			_signals.clear()
			map.set_solid(edit[0], edit[1])
			lengths.append([_length(follower.get_current_navigation_path()) > 120, _signals.size()])
		same(lengths, [[false, 0], [false, 0], [true, 1], [false, 1]], source)
		_run(follower)
		same(_unit.position, TARGET if source == "map" else Vector2(105, 15))
		_unit.free()


func test_it_waits_at_a_shut_door_and_goes_on_when_that_opens() -> void:
	var map := _rooms()
	map.fill_solid_region(Rect2i(5, 0, 1, 6))
	var follower := _follower(map)
	follower.target_position = TARGET
	_run(follower)
	same([_unit.position, follower.is_target_reached()], [Vector2(45, 15), false])
	map.set_solid(DOOR, false)
	_run(follower)
	same([_unit.position, _signals.count("navigation_finished")], [TARGET, 2])
	_unit.free()


func test_it_goes_round_walls_as_they_change() -> void:
	var follower := _follower(null)
	follower.walls = FastGridWalls.new()
	follower.walls.bounds = Rect2(0, 0, 900, 900)
	follower.target_position = TARGET
	follower.advance(0.1)
	follower.walls.add_rect(Rect2(700, 700, 9, 9))
	follower.advance(0.1)
	var crate := follower.walls.add_polygon([Vector2(50, -1), Vector2(70, -1), Vector2(61, 47)])
	check(Vector2(61, 47) in follower.get_current_navigation_path())
	follower.advance(0.1)
	follower.walls.remove_wall(crate)
	same([follower.get_current_navigation_path().size(), _signals.count("path_changed")], [2, 3])
	_run(follower)
	same(_unit.position, TARGET)
	_unit.free()


func test_it_jumps_links_stops_short_and_smooths() -> void:
	var map := _rooms()
	var link := map.add_link(Vector2i(1, 1), Vector2i(9, 1), 0.5)
	var follower := _follower(map)
	var details := []
	follower.link_reached.connect(details.append)
	follower.waypoint_reached.connect(details.append)
	follower.target_position = TARGET
	same(_run(follower, 0.1), 2)
	same(
		[details[0].index, details[1].id, details[1].link_exit_position], [1, link, Vector2(95, 15)]
	)
	map.remove_link(link)
	follower.target_desired_distance = 30
	follower.target_position = Vector2(5, 12)
	_run(follower)
	check(follower.is_target_reached() and absf(follower.distance_to_target() - 30) < 1)
	_unit.position = Vector2(5, 5)
	follower.smooth_path = true
	follower.target_position = Vector2(45, 25)
	same(
		[
			follower.get_current_navigation_path().size(),
			follower.get_current_navigation_path_index()
		],
		[2, 1]
	)
	follower.stop()
	same(_run(follower), 0)
	_unit.free()


func test_it_only_offers_the_way_to_one_that_moves_itself() -> void:
	for uses_velocity in [false, true]:
		var follower := _follower(_rooms())
		follower.move_parent = false
		follower.target_position = Vector2(103, 43)
		for _tick in 400:
			if follower.is_navigation_finished():
				break
			var toward := _unit.position.direction_to(follower.get_next_path_position())
			_unit.position += follower.get_next_velocity(0.5) * 0.5 if uses_velocity else toward * 3
			check(not follower.map.is_solid(follower.map.get_cell_at(_unit.position)))
		check(
			(
				follower.is_target_reached()
				and follower.distance_to_target() <= (0.01 if uses_velocity else 3)
			)
		)
		_unit.free()


func test_a_target_that_moves_each_frame_or_a_push_does_not_hold_it_up() -> void:
	var follower := _follower(_rooms())
	for is_smooth in [false, true]:
		follower.smooth_path = is_smooth
		_unit.position = Vector2(7, 44)
		for tick in 90:
			follower.target_position = TARGET + Vector2(0, tick % 2)
			follower.advance(1 / 60.0)
			check(not follower.map.is_solid(follower.map.get_cell_at(_unit.position)))
		check(follower.distance_to_target() < 2)
	follower.target_position = START
	follower.advance(0.1)
	_unit.position = Vector2(65, 45)
	same(follower.get_current_navigation_path()[0], Vector2(65, 45))
	_unit.free()


func test_it_moves_by_itself_on_a_turned_tile_map_unless_paused() -> void:
	for callback in [0, 1]:
		var layer := Tiles.layer(Rect2i(0, 0, 6, 6))
		layer.transform = Transform2D(1.0, Vector2(2, 2), 0.0, Vector2(300, 0))
		var follower := _follower(null)
		follower.tile_sync = Tiles.synced(layer, tree.root)
		follower.process_callback = callback
		follower.speed = 900
		follower.agent = FastGridAgent.new()
		follower.agent.size = 2
		_unit.position = layer.to_global(Vector2(16, 16))
		follower.target_position = layer.to_global(Vector2(80, 80))
		tree.paused = true
		await frames(9)
		same(_signals, [])
		tree.paused = false
		await until(follower.is_target_reached)
		check(_unit.position.is_equal_approx(follower.target_position))
		layer.free()
		follower.target_position = Vector2.ZERO
		await frames()
		_unit.free()


func test_mistakes_are_refused_and_a_handler_may_free_the_unit() -> void:
	var follower := _follower(_rooms())
	follower.speed = -1
	refused(["speed", "-1"])
	follower.target_position = Vector2(NAN, 0)
	refused(["NaN"])
	follower.field = follower.map.flood([DOOR])
	refused(["flood_toward"])
	same(follower.get_warnings(), PackedStringArray())
	follower.walls = FastGridWalls.new()
	check("walls" in follower.get_warnings()[0])
	follower.walls = null
	follower.map = null
	follower.target_position = TARGET
	follower.advance(1)
	refused(["tile_sync"])
	follower.map = _rooms()
	follower.speed = 1e6
	follower.process_callback = FastGridFollower.PROCESS_CALLBACK_IDLE
	follower.target_reached.connect(_unit.queue_free)
	await frames()
	check(not is_instance_valid(_unit))


func test_a_panic_in_one_follower_stops_only_that_one() -> void:
	var followers := []
	for _one in 3:
		followers.append(_follower(_rooms()))
		followers[-1].process_callback = FastGridFollower.PROCESS_CALLBACK_IDLE
		followers[-1].speed = 1000
		followers[-1].target_position = TARGET
	var units := followers.map(func(follower): return follower.get_parent())
	# Only a debug build of the addon has this method.
	tree.get_meta("_fast_grid_ticker").call("_cause_panic", followers[1])
	await until(func(): return units[0].position == TARGET and units[2].position == TARGET)
	var logged := errors.take()
	check(logged.size() == 2 and "panic" in logged[0] and "has stopped" in logged[1], str(logged))
	same(units[1].position, START)
	followers[1].target_position = TARGET
	await until(func(): return units[1].position == TARGET)
	units.map(func(unit): unit.free())


func test_a_body_hears_of_each_jump_once_even_while_it_chases() -> void:
	for is_seam in [false, true]:
		for moves_parent in [false, true]:
			var map := _rooms()
			map.fill_solid_region(Rect2i(5, 0, 1, 6))
			map.wrap_x = is_seam
			var id := 0 if is_seam else map.add_link(Vector2i(0, 1), Vector2i(9, 1), 0.5)
			var follower := _follower(map)
			var heard := []
			follower.move_parent = moves_parent
			follower.link_reached.connect(func(details): heard.append([details.id, _unit.position]))
			var jump := func(details): _unit.position = details.link_exit_position + Vector2(0, 3)
			follower.link_reached.connect(heard.has if moves_parent else jump)
			for tick in 60:
				follower.target_position = Vector2(75, 15 + tick % 2)
				if moves_parent:
					follower.advance(0.02)
				else:
					var step := follower.get_next_velocity(0.02) * 0.02
					_unit.position += step
			check(heard == [[id, START]] and follower.distance_to_target() < 3, str(heard))
			_unit.free()


func test_a_handler_may_send_it_on_and_ask_about_that() -> void:
	var follower := _follower(_rooms())
	follower.move_parent = false
	follower.target_reached.connect(func(): follower.target_position = START)
	follower.target_reached.connect(follower.is_target_reachable)
	follower.target_position = START
	for _tick in 3:
		follower.is_navigation_finished()
	same([_signals.count("target_reached"), _signals.count("navigation_finished")], [3, 0])
	_unit.free()


func test_one_who_cannot_be_where_it_is_leaves_by_the_nearest_side() -> void:
	for start in [Vector2(50.2, 35), Vector2(-3, 35), Vector2(-90, 35)]:
		for uses_field in [false, true]:
			var follower := _follower(_rooms())
			_unit.position = start
			follower.target_position = Vector2(65, 35)
			follower.field = follower.map.flood_toward([Vector2i(6, 3)]) if uses_field else null
			var way := follower.get_current_navigation_path()
			check(way[1].x < 50 and _length(way) > 60 and way[-1] == Vector2(65, 35), str(way))
			_unit.free()


func test_it_sets_out_again_when_it_is_put_somewhere_else() -> void:
	var follower := _follower(_rooms())
	follower.map.fill_solid_region(Rect2i(5, 0, 1, 6))
	follower.target_position = TARGET
	_run(follower)
	_unit.position = Vector2(75, 45)
	_run(follower)
	same(_unit.position, TARGET)
	follower.field = follower.map.flood_toward([Vector2i(6, 0)])
	for _life in 2:
		_unit.position = TARGET
		_run(follower)
		same(_unit.position, Vector2(65, 5))
	follower.field = null
	follower.walls = FastGridWalls.new()
	follower.walls.bounds = Rect2(0, 0, 300, 100)
	follower.walls.add_rect(Rect2(100, 0, 20, 100))
	follower.target_position = Vector2(115, 5)
	check(follower.get_final_position().x > 95 and not follower.is_target_reachable())
	_unit.free()


## What is left of its way is open and, from its next waypoint on, as short as any.
func _check_way(follower: FastGridFollower, map: FastGridMap, goal: Vector2i, context: String):
	var way := follower.get_current_navigation_path()
	var cells := Array(way.slice(follower.get_current_navigation_path_index())).map(map.get_cell_at)
	if (
		follower.is_target_reached()
		or map.is_solid(map.get_cell_at(follower.get_parent().position))
	):
		return
	same(follower.is_target_reachable(), map.is_reachable(cells[0], goal), context)
	var cost := 0.0
	var open := Maps.open(24, 24)
	open.tile_shape = map.tile_shape
	for index in range(1, cells.size()):
		check(map.has_line_of_sight(cells[index - 1], cells[index]), context)
		cost += open.find_path(cells[index - 1], cells[index]).cost
	check(cost <= map.find_path(cells[0], cells[-1]).cost + 1e-4, context)


func _rooms() -> FastGridMap:
	var map := FastGridMap.from_text(ROOMS)
	map.cell_size = Vector2(10, 10)
	return map


func _follower(map: FastGridMap) -> FastGridFollower:
	var follower := FastGridFollower.new()
	follower.map = map
	follower.process_callback = FastGridFollower.PROCESS_CALLBACK_MANUAL
	_signals = []
	for title in ["path_changed", "target_reached", "navigation_finished"]:
		follower.connect(title, func(): _signals.append(title))
	_unit = Node2D.new()
	_unit.position = START
	_unit.add_child(follower)
	tree.root.add_child(_unit)
	return follower


## The ticks until it finishes, in each of which it goes no faster than its speed.
func _run(follower: FastGridFollower, delta := 0.02) -> int:
	var ticks := 0
	while not follower.is_navigation_finished() and ticks < 9999:
		var before := _unit.position
		follower.advance(delta)
		ticks += 1
		if follower.map and follower.map.get_link_ids().is_empty():
			check(before.distance_to(_unit.position) <= follower.speed * delta + 1e-4)
			check(not follower.map.is_solid(follower.map.get_cell_at(_unit.position)))
	return ticks


static func _length(path: PackedVector2Array) -> float:
	var cursor := FastGridCursor.new()
	cursor.start(path)
	return cursor.get_remaining_distance()
