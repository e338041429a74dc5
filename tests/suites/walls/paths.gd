extends Suite
## `FastGridWalls` and `FastGridCursor`.

const FROM := Vector2(0, 50)
const TO := Vector2(100, 50)


static func room(rects := [Rect2(40, 20, 20, 50)]) -> FastGridWalls:
	var walls := FastGridWalls.new()
	walls.bounds = Rect2(0, 0, 100, 100)
	rects.map(walls.add_rect)
	return walls


static func points(numbers: Array) -> PackedVector2Array:
	return PackedVector2Array(cells(numbers))


func test_a_path_grazes_corners_baked_or_not() -> void:
	var walls := room()
	for baked in [false, true]:
		same(walls.is_baked(), baked)
		same(walls.find_path(FROM, TO), points([0, 50, 40, 70, 60, 70, 100, 50]))
		check(is_equal_approx(walls.get_path_length(FROM, TO), 20 + 2 * sqrt(2000)))
		same(
			[walls.get_next_waypoint(FROM, TO), walls.get_next_waypoint(Vector2(40, 70), TO)],
			[Vector2(40, 70), Vector2(60, 70)]
		)
		same(
			[
				walls.has_line_of_sight(FROM, TO),
				walls.has_line_of_sight(Vector2(0, 20), Vector2(99, 20))
			],
			[false, true]
		)
		same_cells(
			walls.find_paths([FROM, TO], [TO, TO]), [walls.find_path(FROM, TO), points([100, 50])]
		)
		walls.bake()
	same(
		[walls.get_nodes(), walls.get_arcs().size()], [points([40, 20, 40, 70, 60, 20, 60, 70]), 8]
	)
	check(walls.get_baked_size() > 96)


func test_no_path_slips_between_walls_that_touch() -> void:
	var seams := [
		[Rect2(40, -9, 20, 59), Rect2(40, 50, 20, 50)],
		[Rect2(30, 0, 20, 50), Rect2(50, 50, 20, 50)],
		[Rect2(40, 0, 20, 100)],
	]
	for rects in seams:
		var walls := room(rects)
		same(
			[walls.get_path_status(FROM, TO), walls.find_path(FROM, TO)],
			[FastGridWalls.STATUS_UNREACHABLE, points([])]
		)
		same(
			[
				walls.get_path_length(FROM, TO),
				walls.get_next_waypoint(FROM, TO),
				walls.get_nodes().size()
			],
			[INF, FROM, 2 if rects == seams[1] else 0]
		)
		walls.move_wall(rects.size(), Vector2(0, 0.001))
		same(walls.get_path_status(FROM, TO), FastGridWalls.STATUS_FOUND)


func test_bad_ends_say_why_and_can_be_mended() -> void:
	var walls := room()
	var inside := Vector2(45, 50)
	var outside := Vector2(-1, 5)
	var statuses := [[inside, TO], [FROM, inside], [outside, TO], [FROM, outside]].map(
		func(ends): return walls.callv("get_path_status", ends)
	)
	same(
		statuses,
		[
			FastGridWalls.STATUS_START_SOLID,
			FastGridWalls.STATUS_GOAL_SOLID,
			FastGridWalls.STATUS_START_OUTSIDE,
			FastGridWalls.STATUS_GOAL_OUTSIDE
		]
	)
	same([inside, outside, TO].map(walls.is_point_open), [false, false, true])
	same(
		[inside, outside, TO].map(walls.get_closest_open_point),
		[Vector2(40, 50), Vector2(0, 5), TO]
	)
	walls.add_rect(walls.bounds)
	same(walls.get_closest_open_point(inside), inside)


func test_each_edit_shows_in_the_next_answer() -> void:
	var walls := room()
	var changes := []
	walls.changed.connect(changes.append.bind(true))
	walls.bake()
	walls.set_rect(1, Rect2(40, 45, 20, 50))
	same([walls.find_path(FROM, TO)[1], walls.is_baked()], [Vector2(40, 45), false])
	walls.set_polygon(1, points([50, 40, 40, 90, 60, 90, 50, 40]))
	same(
		[walls.find_path(FROM, TO)[1], walls.get_polygon(1)],
		[Vector2(50, 40), points([60, 90, 40, 90, 50, 40])]
	)
	var second := walls.add_polygon(points([0, 0, 9, 0, 0, 9]))
	walls.remove_wall(1)
	same(
		[walls.find_path(FROM, TO).size(), walls.get_wall_ids(), walls.has_wall(1)],
		[2, PackedInt32Array([second]), false]
	)
	walls.clear()
	same(
		[walls.get_wall_ids().size(), walls.add_rect(Rect2(1, 1, 1, 1)), changes.size()], [0, 3, 6]
	)


func test_a_radius_closes_narrow_doors() -> void:
	var walls := room([Rect2(40, 0, 20, 45), Rect2(40, 55, 20, 45)])
	for case in [
		[4.99, FastGridWalls.STATUS_FOUND],
		[5.0, FastGridWalls.STATUS_UNREACHABLE],
		[11.0, FastGridWalls.STATUS_START_OUTSIDE]
	]:
		walls.agent_radius = case[0]
		same(walls.get_path_status(Vector2(10, 10), Vector2(90, 90)), case[1])
	same(walls.agent_radius, 11.0)


func test_a_cursor_moves_by_distances_and_arrives() -> void:
	var cursor := FastGridCursor.new()
	check(cursor.has_arrived() and cursor.advance(1.0))
	cursor.start(points([0, 0, 3, 0, 3, 0, 3, 4]))
	same(
		[cursor.advance(1.0), cursor.position, cursor.get_direction(), cursor.get_next_index()],
		[false, Vector2(1, 0), Vector2.RIGHT, 1]
	)
	same(
		[cursor.advance(3.5), cursor.position, cursor.get_remaining_distance()],
		[false, Vector2(3, 1.5), 2.5]
	)
	cursor.advance(NAN)
	refused(["FastGridCursor.advance", "NaN"])
	cursor.start([Vector2.INF])
	refused(["FastGridCursor.start", "inf"])
	same(
		[cursor.advance(INF), cursor.position, cursor.get_direction(), cursor.has_arrived()],
		[true, Vector2(3, 4), Vector2.ZERO, true]
	)


func test_bad_input_is_refused_and_changes_nothing() -> void:
	var walls := room()
	var cases := [
		["set_bounds", [Rect2(0, 0, -1, 5)], "negative"],
		["set_bounds", [Rect2(0, 0, NAN, 5)], "NaN"],
		["set_agent_radius", [-1.0], "-1"],
		["add_rect", [Rect2(0, 0, 5, -2)], "(5, -2)"],
		["add_rect", [Rect2(0, 0, 5, 0)], "no area"],
		["add_rect", [Rect2(2e9, 0, 5, 5)], "1e9"],
		["add_polygon", [points([0, 0, 9, 9, 9, 0, 0, 9])], "crosses"],
		["add_polygon", [points([])], "no area"],
		["add_polygon", [points(range(2 * 16385))], "16384"],
		["move_wall", [1, Vector2(NAN, 0)], "NaN"],
		["set_polygon", [2, points([0, 0, 9, 0, 0, 9])], "no wall 2"],
		["remove_wall", [1 << 32 | 1], "no wall"],
		["add_from_node", [null], "null"],
		["add_from_map", [null], "null"],
		["find_path", [FROM, Vector2.INF], "inf"],
		["find_paths", [[FROM], []], "one goal"],
		["find_paths", [[FROM], [Vector2.INF]], "inf"],
		["load_bytes", [FastGridMap.new().to_bytes()], "not a"],
		["load_bytes", [walls.to_bytes().slice(0, 30)], "cut short"],
	]
	for case in cases:
		walls.callv(case[0], case[1])
		refused(["FastGridWalls." + case[0], case[2]])
		same(walls.to_bytes(), room().to_bytes())
	same(walls.get_path_status(FROM, Vector2.INF), FastGridWalls.STATUS_REFUSED)
	refused(["get_path_status"])


func test_one_who_walks_its_waypoints_along_a_slanted_side_arrives() -> void:
	for radius in [0.0, 4.0]:
		var walls := FastGridWalls.new()
		walls.bounds = Rect2(0, 0, 300, 300)
		walls.agent_radius = radius
		walls.add_polygon([Vector2(100, 100), Vector2(200, 130), Vector2(150, 280)])
		for y in range(110, 170, 7):
			var at := Vector2(40, y)
			for _step in 400:
				at = at.move_toward(walls.get_next_waypoint(at, Vector2(260, 170)), 1.3)
			same(at, Vector2(260, 170))
