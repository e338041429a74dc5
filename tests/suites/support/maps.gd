class_name Maps
## Sets up a `FastGridMap`, and checks its paths.


static func open(width: int, height: int) -> FastGridMap:
	var map := FastGridMap.new()
	map.region = Rect2i(0, 0, width, height)
	return map


## `#` is solid, and a digit is a weight.
static func drawn(rows: Array, diagonal_mode := 3) -> FastGridMap:
	var map := open(rows[0].length(), rows.size())
	map.diagonal_mode = diagonal_mode as FastGridMap.DiagonalMode
	for y in rows.size():
		for x in rows[y].length():
			var letter: String = rows[y][x]
			map.set_solid(Vector2i(x, y), letter == "#")
			map.set_weight(Vector2i(x, y), float(letter) if letter.is_valid_int() else 1.0)
	return map


## One long corridor, from the top left corner to the bottom row.
static func winding(side: int) -> FastGridMap:
	var map := open(side, side)
	for y in range(1, side - 1, 2):
		map.fill_solid_region(Rect2i(y / 2 % 2, y, side - 1, 1))
	return map


## Scattered walls, with the corners left open.
static func noisy(side: int, weighted := false) -> FastGridMap:
	var map := open(side, side)
	var dice := Suite.seeded(side)
	for _wall in side * side / 6:
		map.set_solid(Suite.cell_in(dice, map.region.grow(-1)))
	for _swamp in side if weighted else 0:
		map.fill_weight_region(Rect2i(Suite.cell_in(dice, map.region), Vector2i(9, 9)), 2.5)
	return map


static func agent(settings: Dictionary) -> FastGridAgent:
	var made := FastGridAgent.new()
	for name in settings:
		made.set(name, settings[name])
	return made


## What a list of neighbouring cells costs on either grid class; infinite if it is empty.
static func cost_on(grid, path: Array) -> float:
	var cost := INF if path.is_empty() else 0.0
	for index in range(1, path.size()):
		var length: float = path[index].distance_to(path[index - 1])
		if length > 1.0:
			length = [length, 2.0, length, 1.0][grid.default_compute_heuristic] if length < 1.5 else NAN
		cost += length * grid.get_point_weight_scale(path[index])
	return cost
