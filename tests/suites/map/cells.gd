extends Suite
## Reading and writing a map's cells and shape.


func test_cells_read_back() -> void:
	var map := Maps.open(4, 2)
	map.set_solid(Vector2i(1, 0))
	map.set_weight(Vector2i(2, 1), 2.5)
	map.fill_solid_region(Rect2i(3, -5, 9, 99))
	map.fill_solid_region(Rect2i(3, 1, 1, 1), false)
	map.fill_weight_region(Rect2i(0, 0, 2, 1), 0)
	same(map.get_solids(), PackedByteArray([0, 1, 0, 1, 0, 0, 0, 0]))
	same(map.get_weights(), PackedFloat32Array([0, 0, 1, 1, 1, 1, 2.5, 1]))
	map.set_solids([0, 0, 0, 0, 7, 0, 0, 0])
	map.set_weights([1, 2, 3, 4, 5, 6, 7, INF])
	check(map.is_solid(Vector2i(0, 1)) and not map.is_solid(Vector2i(1, 0)))
	same([map.get_weight(Vector2i(1, 1)), map.get_weight(Vector2i(3, 1))], [6.0, INF])
	check(map.is_in_bounds(Vector2i(3, 1)) and not map.is_in_bounds(Vector2i(4, 1)))


func test_a_resize_keeps_the_cells_that_remain() -> void:
	var map := Maps.drawn(["#2.", ".#3"])
	var changes := [0]
	map.changed.connect(func(): changes[0] += 1)
	map.region = Rect2i(1, -1, 3, 3)
	same(map.get_solids(), PackedByteArray([0, 0, 0, 0, 0, 0, 1, 0, 0]))
	same(map.get_weights(), PackedFloat32Array([1, 1, 1, 2, 1, 1, 1, 3, 1]))
	same(changes, [1])


func test_positions_are_the_engines_and_lead_back_to_their_cells() -> void:
	for number in 30:
		var engine: AStarGrid2D = Grids.random(AStarGrid2D.new(), number, 12)
		var map := FastGridMap.new()
		map.copy_from_grid(engine)
		for name in ["region", "offset", "cell_size", "cell_shape", "diagonal_mode"]:
			same(map.get(name), engine.get(name), name)
		for point in Grids.point_data(engine, engine.region):
			same(
				[map.is_solid(point.id), map.get_weight(point.id)],
				[point.solid, point.weight_scale]
			)
			same(map.get_cell_position(point.id), point.position)
			same(map.get_cell_at(point.position), point.id, "seed %d" % number)
			for corner in [
				Vector2(0.45, 0), Vector2(-0.45, 0), Vector2(0, 0.45), Vector2(0, -0.45)
			]:
				same(
					map.get_cell_at(map.get_cell_center(point.id) + corner * map.cell_size),
					point.id
				)
		var copy := FastGridMap.new()
		copy.copy_from_grid(Grids.random(FastAStarGrid2D.new(), number, 12))
		same(copy.to_bytes(), map.to_bytes())


func test_bad_input_is_refused_and_changes_nothing() -> void:
	var map := Maps.drawn(["#2", ".."])
	var before := map.to_bytes()
	var dirty := AStarGrid2D.new()
	dirty.region = Rect2i(0, 0, 1, 1)
	var cases := [
		["set_solid", [Vector2i(2, 0)], "(2, 0) is outside"],
		["is_solid", [Vector2i(-1, 0)], "outside"],
		["get_weight", [Vector2i(0, 2)], "outside"],
		["set_weight", [Vector2i.ZERO, -1], "-1 is not allowed"],
		["fill_weight_region", [map.region, NAN], "NaN"],
		["set_solids", [PackedByteArray([1])], "1 values were given for 4 cells"],
		["set_weights", [PackedFloat32Array([5, 5, 5, NAN])], "NaN"],
		["set_region", [Rect2i(0, 0, -1, 1)], "negative"],
		["set_region", [Rect2i(0, 0, 20000, 20000)], "over the limit"],
		["set_cell_size", [Vector2(0, 1)], "(0, 1)"],
		["set_offset", [Vector2(INF, 1)], "finite"],
		["set_cell_shape", [3], "CELL_SHAPE_SQUARE"],
		["set_diagonal_mode", [-1], "DIAGONAL_MODE_ALWAYS"],
		["get_cell_at", [Vector2(NAN, 0)], "not in any cell"],
		["copy_from_grid", [null], "null"],
		["copy_from_grid", [AStar2D.new()], "class AStar2D; pass an AStarGrid2D"],
		["copy_from_grid", [dirty], "update()"],
		["find_paths", [[Vector2i.ZERO], []], "is 1, but the size of tos is 0"],
		["find_path_to_nearest", [Vector2i.ZERO, [Vector2i.ONE, "x"]], 'goals[1] is "x"'],
	]
	for case in cases:
		map.callv(case[0], case[1])
		refused(["FastGridMap." + case[0], case[2]])
		same(map.to_bytes(), before, case[0])
	var agent := Maps.agent({"max_cost": 5.0, "max_cells": 6})
	agent.max_cost = NAN
	refused(["FastGridAgent.set_max_cost", "NaN"])
	agent.max_cells = -2
	refused(["FastGridAgent.set_max_cells", "-2"])
	same([agent.max_cost, agent.max_cells], [5.0, 6])
