extends Control
## Makes every call on both `FastAStarGrid2D` and `AStarGrid2D`, and shows their paths and times.

enum Brush { WALL, WEIGHT }

## The settings that are properties of both classes, by the titles of their controls.
const CHOICES: Dictionary = {
	"diagonal_mode": "Diagonals",
	"default_compute_heuristic": "Step cost",
	"default_estimate_heuristic": "Estimate",
	"cell_shape": "Cell shape",
}

var ours := FastAStarGrid2D.new()
var engine := AStarGrid2D.new()

var _walls: Dictionary = {}
var _weights: Dictionary = {}
var _is_stale := true

@onready var board: PlaygroundBoard = %Board
@onready var settings: PlaygroundSettings = %Settings
@onready var result: RichTextLabel = %Result


func _ready() -> void:
	_add_settings()
	_sketch_level()
	board.grid = ours
	board.ends = [Vector2i(3, 4), Vector2i(155, 118)]
	board.painted.connect(_paint)
	board.ends_moved.connect(func() -> void: _is_stale = true)
	settings.changed.connect(func(_setting: String) -> void: _apply_settings())
	_apply_settings()
	_search()
	if SampleHud.is_unattended():
		var path := ours.get_id_path(board.ends[0], board.ends[1])
		print("Path: ", path.slice(0, 4), " ... ", path.slice(-2), "\n", result.get_parsed_text())
		get_tree().quit()


func _process(_delta: float) -> void:
	if _is_stale:
		_search()


func _search() -> void:
	_is_stale = false
	var partial: bool = settings.values.partial
	var began := Time.get_ticks_usec()
	board.our_path = ours.get_point_path(board.ends[0], board.ends[1], partial)
	var between := Time.get_ticks_usec()
	board.engine_path = engine.get_point_path(board.ends[0], board.ends[1], partial)
	var engine_usec := Time.get_ticks_usec() - between
	var verdict := "The paths are identical."
	if board.our_path != board.engine_path:
		verdict = "The paths differ: ours goes on to the closest cell."
	elif board.our_path.is_empty():
		verdict = "Neither finds a path."
	result.text = (
		_line("FastAStarGrid2D", board.OURS, between - began, board.our_path.size())
		+ _line("AStarGrid2D", board.ENGINE, engine_usec, board.engine_path.size())
		+ verdict
	)
	board.queue_redraw()


func _line(title: String, color: Color, usec: int, points: int) -> String:
	return "[color=#%s]%s[/color]: %d µs, %d points\n" % [color.to_html(), title, usec, points]


func _add_settings() -> void:
	settings.add_choice("brush", "Brush", ["Wall", "Weight"], Brush.WALL)
	settings.add_number("weight", "Brush weight", 4, 0, 50)
	for property: Dictionary in ours.get_property_list():
		if property.name in CHOICES:
			var choices: PackedStringArray = property.hint_string.split(",")
			settings.add_choice(property.name, CHOICES[property.name], choices, 0)
	settings.add_switch("jumping_enabled", "Jumping")
	settings.add_switch("partial", "Partial paths")
	settings.add_vector("origin", "Region origin", Vector2.ZERO, -512, 512)
	settings.add_vector("extent", "Region size", Vector2(160, 124), 2, 1024)
	settings.add_vector("cell_size", "Cell size", Vector2(16, 16), 1, 128)
	settings.add_vector("offset", "Offset", Vector2.ZERO, -999, 999)


func _apply_settings() -> void:
	_is_stale = true
	var region := Rect2i(settings.values.origin, settings.values.extent)
	for grid: Object in [ours, engine]:
		grid.set("region", region)
		for property: String in CHOICES.keys() + ["jumping_enabled", "cell_size", "offset"]:
			grid.set(property, settings.values[property])
	if not ours.is_dirty():
		return
	# A new shape loses every cell, in both classes.
	ours.update()
	engine.update()
	board.reset()
	for cell: Vector2i in _walls.keys() + _weights.keys():
		_write_cell(cell)
	for end: int in 2:
		board.ends[end] = board.ends[end].clamp(region.position, region.end - Vector2i.ONE)


func _paint(centre: Vector2i, erase: bool) -> void:
	for corner: Vector2i in [Vector2i.ZERO, Vector2i.RIGHT, Vector2i.DOWN, Vector2i.ONE]:
		var cell := centre + corner
		if erase:
			_walls.erase(cell)
			_weights.erase(cell)
		elif settings.values.brush == Brush.WALL:
			_walls[cell] = true
		else:
			_weights[cell] = settings.values.weight
		_write_cell(cell)
	_is_stale = true


func _write_cell(cell: Vector2i) -> void:
	if ours.is_in_boundsv(cell):
		ours.set_point_solid(cell, cell in _walls)
		ours.set_point_weight_scale(cell, _weights.get(cell, 1.0))
		engine.set_point_solid(cell, cell in _walls)
		engine.set_point_weight_scale(cell, _weights.get(cell, 1.0))
		board.recolor(cell)


## Rocks and marshes to start from.
func _sketch_level() -> void:
	var noise := FastNoiseLite.new()
	noise.frequency = 0.045
	noise.fractal_octaves = 2
	for y: int in range(8, 114):
		for x: int in 160:
			var height := noise.get_noise_2d(x, y)
			if height > 0.17:
				_walls[Vector2i(x, y)] = true
			elif height < -0.35:
				_weights[Vector2i(x, y)] = 3.0
