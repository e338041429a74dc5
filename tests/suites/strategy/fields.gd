extends Suite
## `FastGridField` and `FastGridWorldField`.

const WORLD := preload("res://rules/world.gd")


func test_costs_are_the_engines_both_ways() -> void:
	for number in 40:
		var map := Maps.noisy(20 + number, number % 3 > 0)
		map.diagonal_mode = (number % 4) as FastGridMap.DiagonalMode
		var grid := AStarGrid2D.new()
		grid.region = map.region
		grid.diagonal_mode = (number % 4) as AStarGrid2D.DiagonalMode
		grid.update()
		for index in map.region.get_area():
			var cell := Vector2i(index % map.region.size.x, index / map.region.size.x)
			grid.set_point_solid(cell, map.is_solid(cell))
			grid.set_point_weight_scale(cell, map.get_weight(cell))
		var fields := [map.flood([Vector2i.ZERO]), map.flood_toward([Vector2i.ZERO])]
		var dice := seeded(number)
		for _trip in 10:
			var cell := map.get_closest_open_cell(cell_in(dice, map.region))
			var paths := [
				grid.get_id_path(Vector2i.ZERO, cell), grid.get_id_path(cell, Vector2i.ZERO)
			]
			for way in 2:
				check(
					is_equal_approx(fields[way].get_cost(cell), Maps.cost_on(grid, paths[way])),
					"seed %d" % number
				)


func test_a_cell_has_a_cost_a_next_cell_a_seed_and_a_path() -> void:
	var map := Maps.drawn(["..3...#."])
	var seeds := {Vector2i(0, 0): 0, Vector2i(5, 0): 1.5}
	var outward := map.flood(seeds)
	var toward := map.flood_toward(seeds)
	same(outward.get_costs(), PackedFloat32Array([0, 1, 4, 3.5, 2.5, 1.5, INF, INF]))
	same(toward.get_costs(), PackedFloat32Array([0, 1, 2, 3.5, 2.5, 1.5, INF, INF]))
	var at := Vector2i(3, 0)
	for field in [outward, toward]:
		same(
			[field.get_next_cell(at), field.get_seed(at), field.get_direction(at)],
			[Vector2i(4, 0), Vector2i(5, 0), Vector2.RIGHT]
		)
		for lost in [Vector2i(7, 0), Vector2i(-9, 9)]:
			same(
				[
					field.get_cost(lost),
					field.is_reached(lost),
					field.get_next_cell(lost),
					field.get_seed(lost)
				],
				[INF, false, lost, lost]
			)
			same(
				[field.get_direction(lost), field.get_path(lost).status],
				[Vector2.ZERO, FastGridPath.STATUS_UNREACHABLE]
			)
	same(
		[outward.get_path(at).get_cells(), toward.get_path(at).get_cells()],
		[cells([5, 0, 4, 0, 3, 0]), cells([3, 0, 4, 0, 5, 0])]
	)


func test_a_range_has_cells_an_outline_and_an_image() -> void:
	var map := Maps.drawn(["....", "....", "...."], FastGridMap.DIAGONAL_MODE_NEVER)
	map.cell_size = Vector2(10, 10)
	var field := map.flood([Vector2i(0, 0)], 1.0)
	same(
		[field.get_cells(), field.get_cell_count(), field.get_region()],
		[cells([0, 0, 1, 0, 0, 1]), 3, map.region]
	)
	var corners := cells([20, 0, 20, 10, 10, 10, 10, 20, 0, 20, 0, 0, 20, 0])
	same_cells(field.get_outline(), [PackedVector2Array(corners)])
	var image: Image = field.get_image()
	same(
		[image.get_size(), image.get_format(), image.get_pixel(1, 0).r, image.get_pixel(3, 2).r],
		[Vector2i(4, 3), Image.FORMAT_RF, 1.0, INF]
	)
	same(
		(
			map
			. flood([Vector2i(0, 0)], INF, Maps.agent({"allowed_region": Rect2i(0, 0, 2, 2)}))
			. get_cell_count()
		),
		4
	)


func test_a_loop_takes_cells_cheapest_first_and_floods_no_further_than_it_must() -> void:
	var map := Maps.open(4000, 4000)
	var field := map.start_flood([Vector2i(2000, 2000)])
	var costs := []
	for cell: Vector2i in field:
		costs.append(field.get_cost(cell))
		if costs.size() == 9:
			break
	check(costs.slice(0, 5) == [0.0, 1.0, 1.0, 1.0, 1.0] and is_equal_approx(costs[8], sqrt(2)))
	check(not field.is_done() and field.get_cell_count() < 20000)
	var small := map.flood([Vector2i(0, 0)], 1.0)
	var pairs := 0
	for _outer in small:
		for _inner in small:
			pairs += 1
	same(pairs, 9)


func test_a_crowd_is_steered_round_walls_to_the_goal() -> void:
	var map := Maps.noisy(32, true)
	map.diagonal_mode = FastGridMap.DIAGONAL_MODE_ONLY_IF_NO_OBSTACLES
	map.cell_size = Vector2(16, 8)
	var field := map.flood_toward([Vector2i.ZERO])
	var crowd := PackedVector2Array(field.get_cells().slice(-60).map(map.get_cell_center))
	var angles := {}
	for _frame in 700:
		var directions := field.get_directions(crowd)
		for unit in crowd.size():
			crowd[unit] += directions[unit] * 2
			angles[snappedf(directions[unit].angle(), 0.05)] = true
			if map.is_solid(map.get_cell_at(crowd[unit])):
				check(false, "unit %d is in a wall" % unit)
	check(
		(
			Array(crowd).all(func(at): return map.get_cell_at(at) == Vector2i.ZERO)
			and angles.size() > 40
		)
	)
	same(
		field.get_directions([Vector2(NAN, 0), Vector2(-99, 0)]),
		PackedVector2Array([Vector2.ZERO, Vector2.ZERO])
	)


func test_a_unit_on_its_own_layer_still_has_a_way() -> void:
	var map := Maps.open(4, 1)
	map.set_layer(Vector2i(2, 0), 1)
	var field := map.flood_toward([Vector2i(0, 0)])
	same(
		[
			field.get_cost(Vector2i(2, 0)),
			field.get_direction(Vector2i(2, 0)),
			field.get_cost(Vector2i(3, 0))
		],
		[2.0, Vector2.LEFT, INF]
	)


func test_fleeing_passes_up_a_dead_end_for_the_open() -> void:
	var map := Maps.drawn(
		[".....#" + "#".repeat(34), ".".repeat(40)], FastGridMap.DIAGONAL_MODE_NEVER
	)
	var threat := Vector2i(4, 1)
	same(map.flood_away([threat]).get_seed(Vector2i(2, 0)), Vector2i(39, 1))
	same(map.flood_away([threat], 6.0).get_seed(Vector2i(2, 0)), Vector2i(0, 0))


func test_a_field_is_repaired_after_edits() -> void:
	var map := Maps.noisy(64, true)
	var field := map.flood_toward([Vector2i.ZERO])
	var dice := seeded(3)
	for turn in 20:
		var cell := cell_in(dice, map.region.grow(-1))
		check(not field.is_stale())
		map.set_solid(cell, not map.is_solid(cell))
		check(field.is_stale())
		field.update(turn % 2 == 0)
		same(field.is_done(), turn % 2 == 0)
		field.finish()
		same(field.get_costs(), map.flood_toward([Vector2i.ZERO]).get_costs())
	map.region = Rect2i(1, 1, 9, 9)
	field.update()
	same([field.get_cell_count(), field.get_region()], [0, map.region])


func test_a_flood_runs_in_slices_on_a_scheduler_and_on_workers() -> void:
	var map := Maps.noisy(64)
	var expected := map.flood_toward([Vector2i.ZERO]).get_costs()
	var fields := range(5).map(
		func(_each): return map.start_flood([Vector2i.ZERO], INF, null, FastGridField.KIND_TOWARD)
	)
	map.fill_solid_region(map.region)
	var heard := []
	for index in fields.size():
		fields[index].completed.connect(heard.append.bind(index))
	check(
		not fields[0].advance(5) and fields[0].get_step_count() == 5 and fields[0].advance(1 << 40)
	)
	while not fields[1].advance_usec(50):
		pass
	var scheduler := FastGridScheduler.new()
	scheduler.add(fields[2])
	scheduler.advance(1 << 40)
	fields[3].finish_async()
	await fields[3].completed
	fields[4].cancel()
	same([heard, fields[4].get_cell_count(), fields[4].is_done()], [range(5), 0, true])
	for field in fields.slice(0, 4):
		same(field.get_costs(), expected)


func test_a_field_crosses_floors() -> void:
	var world: FastGridWorld = WORLD.sample()
	var field := world.flood_toward([WORLD.TO])
	var foot := Vector3i(1, 0, 0)
	same(
		[field.get_cost(WORLD.FROM), field.get_next_cell(foot), field.get_seed(foot)],
		[8.5, Vector3i(0, 0, 1), WORLD.TO]
	)
	same(
		[
			field.get_direction(foot),
			field.get_path(foot).get_link_ids().size(),
			field.is_reached(foot)
		],
		[Vector2.ZERO, 3, true]
	)
	same(
		[field.get_costs(1), field.get_region(1)],
		[PackedFloat32Array([5.5, INF, 5, 4, 5]), Rect2i(0, 0, 5, 1)]
	)
	same([field.get_image(1).get_pixel(3, 0).r, field.get_outline(1).size()], [4.0, 2])
	same(field.get_directions([Vector2(4.5, 100.5)], 1)[0], Vector2.LEFT)
	var listed := []
	for cell in world.start_flood([WORLD.FROM]):
		listed.append(cell)
	same_cells(listed, world.flood([WORLD.FROM]).get_cells())
	same([world.flood_away([WORLD.TO]).get_cell_count(), field.get_cell_count()], [2, 8])
	world.set_link_cost(1, 3.0)
	check(field.is_stale())
	field.update(false)
	check(not field.advance(0) and not field.is_done())
	field.finish_async()
	await field.completed
	field.finish()
	field.cancel()
	check(field.advance_usec(1) and field.get_step_count() > 0)
	same(field.get_cost(WORLD.FROM), 9.5)
	field.get_costs(2)
	refused(["FastGridWorldField.get_costs", "no floor 2"])


func test_bad_seeds_are_refused() -> void:
	var map := Maps.open(2, 2)
	var cases := [
		[[[Vector2i(2, 0)]], "(2, 0)"],
		[[Vector2i(0, 0)], "Array of cells"],
		[[["x"]], "seeds[0]"],
		[[{Vector2i(0, 0): "x"}], "values()[0]"],
		[[{Vector2i(0, 0): -INF}], "-inf"],
		[[[], NAN], "NaN"],
		[[[], 1.0, null, 3], "KIND_AWAY"],
	]
	for case in cases:
		same(map.callv("start_flood", case[0]), null)
		refused(["FastGridMap.start_flood", case[1]])
	FastGridMap.new().flood([]).get_image()
	refused(["no cells"])


func test_fleeing_is_not_drawn_to_a_dear_cell() -> void:
	var map := Maps.open(20, 3)
	map.set_weight(Vector2i(4, 0), 1000.0)
	same(map.flood_away([Vector2i(0, 1)]).get_seed(Vector2i(2, 1)).x, 19)


func test_a_loop_that_ends_a_flood_signals_and_a_new_cell_size_makes_it_stale() -> void:
	var map := Maps.open(4, 4)
	var field := map.start_flood([Vector2i.ZERO])
	var seen := []
	field.completed.connect(func(): seen.append("completed"))
	for cell in field:
		seen.append(cell)
	map.cell_size = Vector2(1, 9)
	same([seen.size(), seen.count("completed"), field.is_stale()], [17, 1, true])
