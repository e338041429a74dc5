class_name Level
extends RefCounted
## A map with the trips to make on it.

const STEPS: Array[Vector2i] = [Vector2i.LEFT, Vector2i.RIGHT, Vector2i.UP, Vector2i.DOWN]

var title: String
var size: Vector2i
## One byte a cell, row by row; 1 where solid.
var solids := PackedByteArray()
## A fixed set of trips. To time path queries, use `new_trips()` instead.
var starts: Array[Vector2i] = []
var goals: Array[Vector2i] = []
## Every known trip as `[start, goal, published length or NAN]`, from the shortest to the longest.
var scenarios := []
var _asked := {}
var _passes := 0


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


## Returns trips that the level has not given out before, spread evenly over its scenarios. The
## default count is that of the fixed set. A scenario that is needed again has both its ends moved.
func new_trips(count := starts.size()) -> Trips:
	if _passes == 0:
		for trip in starts.size():
			_asked[[starts[trip], goals[trip]]] = true
	_passes += 1
	var dice := Bench.dice(_passes)
	var trips := Trips.new()
	for trip in count:
		var first := trip * scenarios.size() / count
		var choices := maxi((trip + 1) * scenarios.size() / count - first, 1)
		# A prime stride takes every choice once before it takes any of them again.
		var scenario: Array = scenarios[first + (_passes + trip * trip) * 7919 % choices]
		var ends := scenario.slice(0, 2)
		trips.lengths.append(NAN if _asked.has(ends) else scenario[2])
		# The limit is for a pocket of a few cells, whose trips can run out.
		for _attempt in 100:
			if not _asked.has(ends):
				break
			ends = [_wander(ends[0], dice), _wander(ends[1], dice)]
		_asked[ends] = true
		trips.starts.append(ends[0])
		trips.goals.append(ends[1])
	return trips


## Returns a random open cell that is not on the border.
func open_cell(dice: RandomNumberGenerator) -> Vector2i:
	var cell := -Vector2i.ONE
	while not is_open(cell):
		cell = Vector2i(dice.randi_range(1, size.x - 2), dice.randi_range(1, size.y - 2))
	return cell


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
		_add_patches(grid.fill_weight_scale_region)
	return grid


func map(weighted := false) -> FastGridMap:
	var made := FastGridMap.new()
	made.region = Rect2i(Vector2i.ZERO, size)
	made.diagonal_mode = FastGridMap.DIAGONAL_MODE_ONLY_IF_NO_OBSTACLES
	made.set_solids(solids)
	if weighted:
		_add_patches(made.fill_weight_region)
	return made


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


## The patches have sides of 4 to 32 cells, lie anywhere, and cover nine tenths of the map.
func _add_patches(fill_weight: Callable) -> void:
	var dice := Bench.dice()
	for _patch in solids.size() / 128:
		var sides := Vector2i(dice.randi_range(4, 32), dice.randi_range(4, 32))
		var middle := Vector2i(dice.randi() % size.x, dice.randi() % size.y)
		fill_weight.call(Rect2i(middle - sides / 2, sides), dice.randi_range(1, 5))


## Takes a short random walk, so the result is connected to `cell`.
func _wander(cell: Vector2i, dice: RandomNumberGenerator) -> Vector2i:
	for _step in 12:
		var next := cell + STEPS[dice.randi() % 4]
		if is_open(next):
			cell = next
	return cell
