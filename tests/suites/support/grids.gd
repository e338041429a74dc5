class_name Grids
## Sets up either grid class.


## Whether the running engine is older than Godot 4.`minor`.
static func is_before(minor: int) -> bool:
	return Engine.get_version_info().minor < minor


## What `get_point_data_in_region()` returns, from calls that every version of the engine has.
static func point_data(grid, region: Rect2i) -> Array:
	var points := []
	for y in range(region.position.y, region.end.y):
		for x in range(region.position.x, region.end.x):
			var id := Vector2i(x, y)
			var point := {"id": id, "position": grid.get_point_position(id)}
			point["solid"] = grid.is_point_solid(id)
			point["weight_scale"] = grid.get_point_weight_scale(id)
			points.append(point)
	return points


static func open(grid, width: int, height: int):
	grid.region = Rect2i(0, 0, width, height)
	grid.update()
	return grid


## `#` and `X` are solid, and `w` has the weight.
static func drawn(grid, rows: Array, weight := 1.0):
	open(grid, rows[0].length(), rows.size())
	for y in rows.size():
		for x in rows[y].length():
			grid.set_point_solid(Vector2i(x, y), rows[y][x] in "#X")
			grid.set_point_weight_scale(Vector2i(x, y), weight if rows[y][x] == "w" else 1.0)
	return grid


## The same seed gives the same settings and cells on either class.
static func random(grid, number: int, longest_side: int):
	var dice := Suite.seeded(number)
	var size := Vector2i(dice.randi_range(1, longest_side), dice.randi_range(1, longest_side))
	grid.region = Rect2i(Vector2i(dice.randi_range(-40, 40), dice.randi_range(-40, 40)), size)
	grid.offset = Vector2(dice.randf(), dice.randf()) * 100
	grid.cell_size = Vector2(dice.randf(), dice.randf()) * 33
	grid.cell_shape = dice.randi() % 3
	grid.diagonal_mode = dice.randi() % 4
	grid.default_compute_heuristic = maxi(dice.randi_range(-2, 3), 0)
	grid.default_estimate_heuristic = maxi(dice.randi_range(-2, 3), 0)
	grid.update()
	var patch := func(reach: int) -> Rect2i:
		var extent := Vector2i(dice.randi_range(1, reach), dice.randi_range(1, reach))
		return Rect2i(Suite.cell_in(dice, grid.region), extent)
	for _wall in int(size.x * size.y * Suite.pick(dice, [0.0, 0.002, 0.05, 0.2, 0.5])):
		grid.set_point_solid(Suite.cell_in(dice, grid.region))
	for _block in dice.randi() % 6:
		grid.fill_solid_region(patch.call(longest_side / 2), dice.randf() < 0.7)
	var weights: Array = Suite.pick(dice, [[], [], [2, 3, 5], [0, 0.1, 0.7, 1.3], [1e8, INF, 4]])
	for _swamp in 0 if weights.is_empty() else 12:
		grid.fill_weight_scale_region(patch.call(longest_side / 2), Suite.pick(dice, weights))
		grid.set_point_weight_scale(Suite.cell_in(dice, grid.region), Suite.pick(dice, weights))
	return grid
