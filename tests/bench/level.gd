class_name Level
extends RefCounted
## A map with the trips to make on it.

var title: String
var size: Vector2i
## One byte a cell, row by row; 1 where solid.
var solids := PackedByteArray()
var starts: Array[Vector2i] = []
var goals: Array[Vector2i] = []
## The published length of each trip, if there are any.
var lengths := PackedFloat64Array()


static func open_field(side: int) -> Level:
	var level := Level.new()
	level.title = "open %d" % side
	level.size = Vector2i(side, side)
	level.solids.resize(side * side)
	return level


## An open field with one trip, to a goal that is walled in.
static func walled_goal(side: int) -> Level:
	var level := open_field(side)
	level.starts = [level.size / 2]
	level.goals = [level.size / 2 + Vector2i(3, 0)]
	for ring in [-side - 1, -side, -side + 1, -1, 1, side - 1, side, side + 1]:
		level.solids[level.goals[0].y * side + level.goals[0].x + ring] = 1
	return level


func is_open(cell: Vector2i) -> bool:
	return Rect2i(Vector2i.ZERO, size).has_point(cell) and solids[cell.y * size.x + cell.x] == 0


## Loads the level into either grid class, with patches of weights 1 to 5 if asked.
func fill(grid, weighted := false):
	grid.region = Rect2i(Vector2i.ZERO, size)
	grid.diagonal_mode = AStarGrid2D.DIAGONAL_MODE_ONLY_IF_NO_OBSTACLES
	grid.update()
	var index := solids.find(1)
	while index >= 0:
		grid.set_point_solid(Vector2i(index % size.x, index / size.x), true)
		index = solids.find(1, index + 1)
	if weighted:
		for y in range(0, size.y, 16):
			for x in range(0, size.x, 16):
				var mixed := ((x / 16 * 73856093) ^ (y / 16 * 19349663)) * 2654435761
				grid.fill_weight_scale_region(Rect2i(x, y, 16, 16), 1 + (mixed >> 16 & 0xFFFF) % 5)
	return grid


func map(weighted := false) -> FastGridMap:
	return fill(FastAStarGrid2D.new(), weighted).fast_get_map()


## The same map with trips of 4 to 32 steps, cut from the paths of its own.
func with_short_trips() -> Level:
	var short := Level.new()
	short.title = title
	short.size = size
	short.solids = solids
	var grid = fill(FastAStarGrid2D.new())
	for trip in starts.size():
		var path: Array[Vector2i] = grid.get_id_path(starts[trip], goals[trip])
		for part in 5:
			var first := path.size() * part / 5
			short.starts.append(path[first])
			short.goals.append(path[mini(first + 4 + (trip * 5 + part) % 29, path.size() - 1)])
	return short
