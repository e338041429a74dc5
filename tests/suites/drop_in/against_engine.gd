extends Suite
## Seeded grids and calls, with the engine's class in the same process as the judge.


func test_paths_on_small_grids() -> void:
	for number in 1500:
		_compare_paths(number, 14, 6)


## Large enough to cross tiles and chunks, and for hopeless searches to be cut short.
func test_paths_on_large_grids() -> void:
	for number in 250:
		_compare_paths(10000 + number, 170, 8)


## These settings allow the certified search. Its proof must fail where mirrored routes tie.
func test_long_trips_with_the_default_heuristics() -> void:
	for number in 60:
		var grids := [AStarGrid2D.new(), FastAStarGrid2D.new()]
		for grid in grids:
			var walls := seeded(number)
			Grids.open(grid, 151, 151).diagonal_mode = [0, 2, 3][number % 3]
			for _block in 120:
				var corner := cell_in(walls, grid.region)
				var sides := Vector2i(walls.randi_range(1, 12), walls.randi_range(1, 12))
				var mirrored := Vector2i(corner.x, 151 - corner.y - sides.y)
				var weight: float = pick(walls, [0.0, 0.0, 1.001, 3.0, 900.0]) * (number % 2)
				for block in [Rect2i(corner, sides), Rect2i(mirrored, sides)]:
					if weight == 0:
						grid.fill_solid_region(block)
					else:
						grid.fill_weight_scale_region(block, weight)
		var dice := seeded(-number)
		for trip in 10:
			var rows := Rect2i(0, 75, 151, 1) if trip % 2 == 0 else Rect2i(0, 0, 151, 151)
			var ends := [cell_in(dice, rows), cell_in(dice, rows), trip % 3 == 0]
			var context := "seed %d, %s" % [number, ends]
			same(grids[1].get_id_path.callv(ends), grids[0].get_id_path.callv(ends), context)


func test_random_sequences_of_calls() -> void:
	for number in 150:
		var dice := seeded(number)
		var engine := AStarGrid2D.new()
		var ours := FastAStarGrid2D.new()
		for step in 120:
			var call := _random_call(dice, engine)
			var expected = [engine.callv.callv(call), errors.take().size()]
			var actual = [ours.callv.callv(call), errors.take().size()]
			var context := "seed %d, step %d, %s" % [number, step, call]
			if not same([actual, _settings(ours)], [expected, _settings(engine)], context):
				return


func test_solid_ends_follow_the_running_version() -> void:
	var engine: AStarGrid2D = Grids.drawn(AStarGrid2D.new(), ["#.."])
	var ours: FastAStarGrid2D = Grids.drawn(FastAStarGrid2D.new(), ["#.."])
	for mode in 2:
		ours.set("fast_path_mode", mode)
		for ends in [cells([0, 0, 2, 0]), cells([0, 0, 0, 0]), cells([2, 0, 0, 0])]:
			for partial in [false, true]:
				var expected := engine.get_id_path(ends[0], ends[1], partial)
				same(ours.get_id_path(ends[0], ends[1], partial), expected, str(ends, partial))
	same(ours.get_id_path(Vector2i(0, 0), Vector2i(2, 0)).size(), 3 if Grids.is_before(6) else 0)


func test_point_data_agrees_with_the_engines_getters() -> void:
	for number in 20:
		var engine: AStarGrid2D = Grids.random(AStarGrid2D.new(), number, 12)
		var ours: FastAStarGrid2D = Grids.random(FastAStarGrid2D.new(), number, 12)
		var listed := ours.get_point_data_in_region(ours.region)
		same([] + listed, Grids.point_data(engine, engine.region), "seed %d" % number)


func test_long_thin_regions() -> void:
	for size in [Vector2i(70000, 2), Vector2i(1, 70000)]:
		var paths := []
		for grid in [AStarGrid2D.new(), FastAStarGrid2D.new()]:
			paths.append(
				Grids.open(grid, size.x, size.y).get_id_path(Vector2i.ZERO, size - Vector2i.ONE)
			)
		check(paths[0] == paths[1] and paths[0].size() == 70000, str(size))


func test_each_call_returns_arrays_and_dictionaries_of_its_own() -> void:
	var grid: FastAStarGrid2D = Grids.open(FastAStarGrid2D.new(), 2, 1)
	grid.get_id_path(Vector2i(0, 0), Vector2i(1, 0)).clear()
	same(grid.get_id_path(Vector2i(0, 0), Vector2i(1, 0)), cells([0, 0, 1, 0]))
	var data := grid.get_point_data_in_region(grid.region)
	data[0].clear()
	same(data[1].keys(), ["id", "position", "solid", "weight_scale"])


func _compare_paths(number: int, side: int, trips: int) -> void:
	var engine: AStarGrid2D = Grids.random(AStarGrid2D.new(), number, side)
	var ours: FastAStarGrid2D = Grids.random(FastAStarGrid2D.new(), number, side)
	var dice := seeded(-number)
	for trip in trips:
		var from := cell_in(dice, engine.region)
		var to := cell_in(dice, engine.region)
		var context := "seed %d, %s to %s" % [number, from, to]
		var walked := engine.get_id_path(from, to, true)
		same(ours.get_id_path(from, to, true), walked, context)
		same(ours.get_point_path(from, to), engine.get_point_path(from, to), context)
		engine.jumping_enabled = true
		ours.jumping_enabled = true
		same(ours.get_id_path(from, to), engine.get_id_path(from, to), context + ", jumping")
		_compare_partial_jump(ours, engine.get_id_path(from, to, true), walked, to, context)
		var door := Rect2i(
			cell_in(dice, engine.region), pick(dice, cells([1, side, side, 1, 1, 1]))
		)
		for grid in [engine, ours]:
			grid.jumping_enabled = false
			grid.fill_solid_region(door, trip % 2 == 0)


## The engine's path where that ends on the right cell; else another that does, by straight lines.
func _compare_partial_jump(ours, jumped: Array, walked: Array, to: Vector2i, context: String):
	if walked.is_empty():
		return
	var path: Array[Vector2i] = ours.get_id_path(walked[0], to, true)
	if jumped[-1] == walked[-1]:
		same(path, jumped, context + ", partial")
		return
	same([path[0], path[-1]], [walked[0], walked[-1]], context + ", partial")
	for index in range(1, path.size()):
		var leg := path[index] - path[index - 1]
		var steps := maxi(absi(leg.x), absi(leg.y))
		var is_solid := func(step): return ours.is_point_solid(path[index] - leg.sign() * step)
		check(leg == leg.sign() * steps and not range(steps).any(is_solid), context + ", a leg")


func _settings(grid) -> Array:
	var names := ClassDB.class_get_property_list("AStarGrid2D", true).map(
		func(one): return one.name
	)
	return names.map(grid.get) + [grid.is_dirty()]


func _random_call(dice: RandomNumberGenerator, engine: AStarGrid2D) -> Array:
	var cell := func(): return cell_in(dice, engine.region.grow(dice.randi() % 8 / 7))
	var area := Rect2i(cell.call() - Vector2i.ONE, Vector2i(dice.randi() % 6, dice.randi() % 6))
	var size := Vector2i(dice.randi_range(-1, 9), dice.randi_range(-1, 9))
	var vector = pick(dice, [engine.offset * 1.000001, engine.cell_size * 1.00002, Vector2.ZERO])
	vector = pick(dice, [vector, Vector2(1e-6, 0), Vector2(-3.3, 7.1), Vector2(INF, 1)])
	var weight = pick(dice, [0.0, -0.0, 0.1, 1.0, 2.5, -1.0, -1e-60, 1e39, INF])
	var flag := dice.randf() < 0.6
	if engine.is_dirty() and dice.randf() < 0.5:
		return ["update", []]
	if dice.randf() < 0.15 or not engine.region.has_area():
		var shaping := [
			["set_region", [Rect2i(cell_in(dice, Rect2i(-5, -5, 10, 10)), size)]],
			["set_size", [size]],
			["set_offset", [vector]],
			["set_cell_size", [vector]],
			["set_cell_shape", [dice.randi_range(-1, 3)]],
			[pick(dice, ["clear", "update", "update"]), []],
		]
		return pick(dice, shaping)
	var calls := [
		["set_jumping_enabled", [not flag]],
		["set_diagonal_mode", [dice.randi_range(-1, 4)]],
		["set_default_compute_heuristic", [dice.randi_range(-1, 4)]],
		["set_default_estimate_heuristic", [dice.randi_range(-1, 4)]],
		["is_in_bounds", [cell.call().x + pick(dice, [0, 1 << 32]), cell.call().y]],
		["set_point_solid", [cell.call(), flag].slice(0, dice.randi_range(1, 2))],
		["set_point_weight_scale", [cell.call(), weight]],
		["fill_solid_region", [area, flag and dice.randf() < 0.5]],
		["fill_weight_scale_region", [area, weight]],
		[pick(dice, ["is_point_solid", "get_point_weight_scale"]), [cell.call()]],
		[pick(dice, ["is_in_boundsv", "get_point_position"]), [cell.call()]],
		["get_id_path", [cell.call(), cell.call(), flag and not engine.jumping_enabled]],
		["get_point_path", [cell.call(), cell.call()]],
	]
	if not Grids.is_before(4):
		# Godot 4.4 added this method.
		calls.append(["get_point_data_in_region", [area]])
	return pick(dice, calls)
