extends Node2D
## Finds paths through a side-view level. `to_side_view()` turns the tiles into a map of walks,
## falls, climbs and jumps, and each step of a path tells which of these it is.

## The values of the tile set's "terrain" data.
const LADDER := 1
const PLATFORM := 2
const REGION := Rect2i(0, 0, 32, 16)
const START := Vector2i(1, 12)
const SPEED := 280.0
## The name and the colour of each kind of move, in the order of `FastGridMap.LinkKind`.
const NAMES: Array[String] = ["walk", "fall", "ladder", "jump"]
const COLOURS: Array[Color] = [Color("e8ecf4"), Color("ff7a7a"), Color("ffd166"), Color("7fd4ff")]

var level: FastGridMap
var moves: FastGridMap
var agent := FastGridAgent.new()
var jump_height := 2
var goal := Vector2i(27, 1)
## The cell that the hero stands on, or that its current move leads to.
var cell := START

var _cells: Array[Vector2i] = []
var _kinds := PackedInt32Array()
## The points of the current move that the hero has not reached yet.
var _points := PackedVector2Array()
var _shows_links := false

@onready var hero: Node2D = $Hero
@onready var hud: SampleHud = $Hud


func _ready() -> void:
	var options := {"empty_is_solid": false, "terrain_data": "terrain", "region": REGION}
	level = FastGridMap.from_tile_map_layer($Tiles as TileMapLayer, options)
	hero.position = level.get_cell_center(cell)
	_build_moves()


func _process(delta: float) -> void:
	if _points.is_empty() and not _kinds.is_empty():
		_points = _trace(_cells[0], _cells[1], _kinds[0])
		_cells.remove_at(0)
		_kinds.remove_at(0)
		cell = _cells[0]
		queue_redraw()
	var distance := SPEED * delta
	while distance > 0.0 and not _points.is_empty():
		var gap := hero.position.distance_to(_points[0])
		hero.position = hero.position.move_toward(_points[0], distance)
		if gap <= distance:
			_points.remove_at(0)
		distance -= gap


func _unhandled_input(event: InputEvent) -> void:
	match SampleHud.get_pressed(event):
		MOUSE_BUTTON_LEFT:
			var point := (make_input_local(event) as InputEventMouse).position
			var tile := level.get_cell_at(point)
			goal = _find_ground(tile.clamp(REGION.position, REGION.end - Vector2i.ONE))
			_find_path()
		KEY_J:
			jump_height = jump_height % 4 + 1
			_build_moves()
		KEY_L:
			var is_allowed := agent.get_link_cost(FastGridMap.LINK_KIND_LADDER) < INF
			agent.set_link_cost(FastGridMap.LINK_KIND_LADDER, INF if is_allowed else 1.0)
			_find_path()
		KEY_A:
			_shows_links = not _shows_links
			queue_redraw()


func _draw() -> void:
	if _shows_links:
		for id: int in moves.get_link_ids():
			var link := moves.get_link(id)
			var from: Vector2i = link["from"]
			var to: Vector2i = link["to"]
			var kind := moves.get_link_kind(id)
			draw_polyline(_trace(from, to, kind), Color(COLOURS[kind], 0.35), 1.0, true)
	for index: int in _kinds.size():
		var points := _trace(_cells[index], _cells[index + 1], _kinds[index])
		# A polyline would be drawn badly where a jump goes straight up and turns back.
		for at: int in range(1, points.size()):
			draw_line(points[at - 1], points[at], COLOURS[_kinds[index]], 3.0, true)
	draw_circle(level.get_cell_center(goal), 8.0, Color("6be39a"))


func _build_moves() -> void:
	var options := {
		"jump_height": jump_height,
		"jump_reach": 3,
		"ladder_terrain": LADDER,
		"platform_terrain": PLATFORM,
	}
	moves = level.to_side_view(options)
	_find_path()


## Returns the cell on top of a solid tile, or the first cell from an empty tile down where the hero
## can stay.
func _find_ground(tile: Vector2i) -> Vector2i:
	while tile.y > REGION.position.y and level.is_solid(tile):
		tile += Vector2i.UP
	while tile.y < REGION.end.y - 1 and moves.is_solid(tile) and not level.is_solid(tile):
		tile += Vector2i.DOWN
	return tile


func _find_path() -> void:
	var path := moves.find_path(cell, goal, agent)
	_cells = path.get_cells()
	_kinds = path.get_step_kinds()
	var counts := PackedStringArray()
	for kind: int in NAMES.size():
		counts.append("%s %d" % [NAMES[kind], _kinds.count(kind)])
	var result := "Moves: %s." % ", ".join(counts) if path.is_found() else "There is no path."
	hud.status.text = "Jump height: %d. %s" % [jump_height, result]
	queue_redraw()


## Returns the points of one move. A game with physics would press the hero's controls instead.
func _trace(from: Vector2i, to: Vector2i, kind: int) -> PackedVector2Array:
	var start := level.get_cell_center(from)
	var end := level.get_cell_center(to)
	if kind == FastGridMap.LINK_KIND_WALK or kind == FastGridMap.LINK_KIND_LADDER:
		return PackedVector2Array([start, end])
	var top := start.y
	if kind == FastGridMap.LINK_KIND_JUMP:
		top = level.get_cell_center(Vector2i(from.x, _top_of_jump(from, to))).y - 12.0
	var curve := Curve2D.new()
	curve.add_point(start, Vector2.ZERO, Vector2(0.0, top - start.y))
	var bend := Vector2((end.x - start.x) * 0.4, 0.0)
	curve.add_point(Vector2((start.x + end.x) / 2.0, top), -bend, bend)
	curve.add_point(end, Vector2(0.0, top - end.y))
	return curve.tessellate()


## Returns the lowest row in which a jump can move sideways without hitting a tile.
func _top_of_jump(from: Vector2i, to: Vector2i) -> int:
	var row := mini(from.y - 1, to.y)
	while _is_row_blocked(row, mini(from.x, to.x), maxi(from.x, to.x)):
		row -= 1
	return row


func _is_row_blocked(row: int, left: int, right: int) -> bool:
	for x: int in range(left, right + 1):
		var tile := Vector2i(x, row)
		if level.is_in_bounds(tile) and level.is_solid(tile) and level.get_terrain(tile) == 0:
			return true
	return false
