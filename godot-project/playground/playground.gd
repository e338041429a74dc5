extends Control
## Runs the same search on `AStarGrid2D` and on both modes of `FastAStarGrid2D`, and shows the
## three paths with their times.

enum Brush { WALL, WEIGHT }

## The enum properties that both classes have, with the label of each one's control.
const CHOICES: Dictionary = {
	"diagonal_mode": "Diagonals",
	"default_compute_heuristic": "Step cost",
	"default_estimate_heuristic": "Heuristic",
	"cell_shape": "Cell shape",
}
const LEVEL_SIZE := Vector2i(640, 360)
## The number of rows at the top and at the bottom of the level that start out empty.
const OPEN_ROWS := 16
const BRUSH_SIZE := 6
## The search is repeated once per frame, this many times, because a single time is unreliable.
const REPEATS := 9

var _walls: Dictionary = {}
var _weights: Dictionary = {}

@onready var engine: PlaygroundMode = %Engine
@onready var identical: PlaygroundMode = %Identical
@onready var equal_cost: PlaygroundMode = %EqualCost
@onready var modes: Array[PlaygroundMode] = [engine, identical, equal_cost]
@onready var board: PlaygroundBoard = %Board
@onready var settings: PlaygroundSettings = %Settings
@onready var hud: SampleHud = $Hud


func _ready() -> void:
	engine.grid = AStarGrid2D.new()
	identical.grid = FastAStarGrid2D.new()
	var equal_cost_grid := FastAStarGrid2D.new()
	equal_cost_grid.fast_path_mode = FastAStarGrid2D.FAST_PATH_EQUAL_COST
	equal_cost.grid = equal_cost_grid
	board.grid = identical.grid
	board.modes = modes
	board.ends = [Vector2i(10, 8), LEVEL_SIZE - Vector2i(10, 8)]
	board.painted.connect(_paint)
	board.ends_moved.connect(_restart_timing)
	_add_settings()
	settings.changed.connect(func(_setting: String) -> void: _apply_settings())
	_generate_level()
	_apply_settings()
	_search()
	if SampleHud.is_unattended():
		_print_results()
		get_tree().quit()


func _process(_delta: float) -> void:
	if is_timing():
		_search()


## Returns true until the search has been repeated `REPEATS` times.
func is_timing() -> bool:
	return engine.times_usec.size() < REPEATS


func _restart_timing() -> void:
	for mode: PlaygroundMode in modes:
		mode.times_usec.clear()


func _search() -> void:
	for mode: PlaygroundMode in modes:
		mode.search(board.ends[0], board.ends[1], settings.values.partial)
		mode.cost = _get_path_cost(board.get_cells(mode.path))
	engine.show_result(engine, "This is Godot's own class.")
	identical.show_result(engine, _compare_with_engine(identical))
	equal_cost.show_result(engine, _compare_with_engine(equal_cost))
	var figures := [board.grid.region.size.x, board.grid.region.size.y, engine.times_usec.size()]
	hud.status.text = "The grid has %d × %d cells. Each time is the median of %d runs." % figures
	board.queue_redraw()


func _compare_with_engine(mode: PlaygroundMode) -> String:
	if mode.path == engine.path:
		return "" if mode.path.is_empty() else "The paths are identical."
	if mode.path.is_empty() or engine.path.is_empty() or mode.path[-1] != engine.path[-1]:
		return "This partial path ends on another cell."
	if is_equal_approx(mode.cost, engine.cost):
		return "This is another path of the same cost."
	return "This path costs less." if mode.cost < engine.cost else "This path costs more."


## Adds up a path's steps in the way that `AStarGrid2D` does, which ignores weights when jumping.
func _get_path_cost(cells: Array[Vector2i]) -> float:
	var cost := 0.0
	for index: int in range(1, cells.size()):
		var weight := board.grid.get_point_weight_scale(cells[index])
		var length := _get_step_length((cells[index] - cells[index - 1]).abs())
		cost += length if board.grid.jumping_enabled else length * weight
	return cost


func _get_step_length(step: Vector2i) -> float:
	match board.grid.default_compute_heuristic:
		FastAStarGrid2D.HEURISTIC_MANHATTAN:
			return step.x + step.y
		FastAStarGrid2D.HEURISTIC_OCTILE:
			return maxi(step.x, step.y) + (sqrt(2) - 1) * mini(step.x, step.y)
		FastAStarGrid2D.HEURISTIC_CHEBYSHEV:
			return maxi(step.x, step.y)
	return step.length()


func _print_results() -> void:
	while is_timing():
		_search()
	var cells := board.get_cells(identical.path)
	print("Path: ", cells.slice(0, 4), " ... ", cells.slice(-2), "\n", hud.status.text)
	for mode: PlaygroundMode in modes:
		print(mode.get_report())


func _add_settings() -> void:
	settings.add_choice("brush", "Brush", ["Wall", "Weight"], Brush.WALL)
	settings.add_number("weight", "Brush weight", 4, 0, 50)
	for property: Dictionary in board.grid.get_property_list():
		if property.name in CHOICES:
			var choices: PackedStringArray = property.hint_string.split(",")
			settings.add_choice(property.name, CHOICES[property.name], choices, 0)
	settings.add_switch("jumping_enabled", "Jumping")
	settings.add_switch("partial", "Partial paths")
	settings.add_vector("origin", "Region position", Vector2.ZERO, -512, 512)
	settings.add_vector("extent", "Region size", LEVEL_SIZE, 2, 1024)
	settings.add_vector("cell_size", "Cell size", Vector2(4, 4), 1, 128)
	settings.add_vector("offset", "Offset", Vector2.ZERO, -999, 999)


func _apply_settings() -> void:
	_restart_timing()
	var region := Rect2i(settings.values.origin, settings.values.extent)
	for mode: PlaygroundMode in modes:
		mode.grid.set("region", region)
		for property: String in CHOICES.keys() + ["jumping_enabled", "cell_size", "offset"]:
			mode.grid.set(property, settings.values[property])
	if not board.grid.is_dirty():
		return
	# In both classes, update() clears every cell, so the walls and weights must be set again.
	for mode: PlaygroundMode in modes:
		mode.grid.call("update")
	board.reset()
	for cell: Vector2i in _walls.keys() + _weights.keys():
		_write_cell(cell)
	for end: int in 2:
		board.ends[end] = board.ends[end].clamp(region.position, region.end - Vector2i.ONE)


func _paint(centre: Vector2i, erase: bool) -> void:
	var corner := centre - Vector2i.ONE * (BRUSH_SIZE >> 1)
	for y: int in BRUSH_SIZE:
		for x: int in BRUSH_SIZE:
			_paint_cell(corner + Vector2i(x, y), erase)
	_restart_timing()


func _paint_cell(cell: Vector2i, erase: bool) -> void:
	if erase:
		_walls.erase(cell)
		_weights.erase(cell)
	elif settings.values.brush == Brush.WALL:
		_walls[cell] = true
	else:
		_weights[cell] = settings.values.weight
	_write_cell(cell)


func _write_cell(cell: Vector2i) -> void:
	if not board.grid.is_in_boundsv(cell):
		return
	for mode: PlaygroundMode in modes:
		mode.grid.call("set_point_solid", cell, cell in _walls)
		mode.grid.call("set_point_weight_scale", cell, _weights.get(cell, 1.0))
	board.recolor(cell)


## Uses noise to place rocks, which are solid, and mud, which has a weight of 3.
func _generate_level() -> void:
	var noise := FastNoiseLite.new()
	noise.frequency = 0.02
	noise.fractal_octaves = 2
	for y: int in range(OPEN_ROWS, LEVEL_SIZE.y - OPEN_ROWS):
		for x: int in LEVEL_SIZE.x:
			var height := noise.get_noise_2d(x, y)
			if height > 0.12:
				_walls[Vector2i(x, y)] = true
			elif height < -0.45:
				_weights[Vector2i(x, y)] = 3.0
