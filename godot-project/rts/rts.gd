extends Node2D
## Moves 5,000 units with one crowd, and draws them with one MultiMesh. The player selects units,
## gives them orders, and builds walls in their way.

const UNIT_COUNT := 5000
const RADIUS := 2.8
const SPEED := 45.0
const SELECTED := Color("7fd4ff")

var map := FastGridMap.new()
var crowd: FastGridCrowd
var selection := PackedInt32Array()
## Where the left button was pressed, and where the mouse is now.
var _drag := Rect2()
var _is_selecting := false
var _is_building := false
## Whether the present drag builds walls. If not, it removes them.
var _makes_solid := true
var _units := MultiMesh.new()
var _view := FastGridDebugView.new()

@onready var hud: SampleHud = $Hud


func _ready() -> void:
	map.region = Rect2i(0, 0, 156, 76)
	map.cell_size = Vector2(8, 8)
	map.offset = Vector2(16, 64)
	map.diagonal_mode = FastGridMap.DIAGONAL_MODE_ONLY_IF_NO_OBSTACLES
	for wall: Rect2i in [Rect2i(76, 0, 3, 14), Rect2i(76, 24, 3, 24), Rect2i(76, 60, 3, 16)]:
		map.fill_solid_region(wall)
	map.fill_solid_region(Rect2i(98, 30, 8, 12))
	_view.map = map
	_view.show_behind_parent = true
	add_child(_view)

	crowd = FastGridCrowd.from_map(map)
	for unit: int in UNIT_COUNT:
		var row := unit % 80
		var place := Vector2(floorf(unit / 80.0), row) * 7.4 + Vector2(10, 10)
		crowd.add_unit(map.offset + place, RADIUS, SPEED * randf_range(0.9, 1.1))
	_units.mesh = _make_arrowhead()
	_units.instance_count = UNIT_COUNT
	($Units as MultiMeshInstance2D).multimesh = _units
	crowd.set_targets(crowd.get_unit_ids().slice(2000), Vector2(1030, 360))


func _physics_process(delta: float) -> void:
	var began := Time.get_ticks_usec()
	crowd.advance(delta)
	_units.buffer = crowd.get_multimesh_buffer()
	var msec := (Time.get_ticks_usec() - began) / 1000.0
	if Engine.get_physics_frames() % 30 == 0 and selection:
		hud.status.text = "%d units are selected. A tick takes %.1f ms." % [selection.size(), msec]
	queue_redraw()


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventMouse:
		_use_mouse(make_input_local(event) as InputEventMouse)
	elif SampleHud.get_pressed(event) == KEY_H:
		for id: int in selection:
			crowd.hold(id)


func _draw() -> void:
	draw_rect(Rect2(map.offset, Vector2(map.region.size) * map.cell_size), Color("69748a"), false)
	var marks := PackedVector2Array()
	for id: int in selection:
		var center := crowd.get_position(id)
		marks.append_array([center + Vector2(-2, 0), center + Vector2(2, 0)])
	if marks:
		draw_multiline(marks, SELECTED, 4)
	if _is_selecting:
		draw_rect(_drag.abs(), SELECTED, false)


func _use_mouse(event: InputEventMouse) -> void:
	var cell := map.get_cell_at(event.position)
	match SampleHud.get_pressed(event):
		MOUSE_BUTTON_RIGHT:
			crowd.set_targets(selection, event.position, event.shift_pressed)
		MOUSE_BUTTON_LEFT:
			_drag = Rect2(event.position, Vector2.ZERO)
			_is_building = event.is_command_or_control_pressed()
			_is_selecting = not _is_building
			_makes_solid = not (map.is_in_bounds(cell) and map.is_solid(cell))
	if _is_building:
		_build(_drag.end, event.position)
	_drag.end = event.position
	if _is_selecting:
		selection = crowd.get_units_in_rect(_drag)
	if event is InputEventMouseButton and not event.is_pressed():
		_is_selecting = false
		_is_building = false


## Changes the cells along a line. The crowd notices the edits by itself.
func _build(from: Vector2, to: Vector2) -> void:
	var steps := ceili(from.distance_to(to) / map.cell_size.x) + 1
	for step: int in steps + 1:
		var cell := map.get_cell_at(from.lerp(to, float(step) / steps))
		map.fill_solid_region(Rect2i(cell, Vector2i(2, 2)), _makes_solid)


func _make_arrowhead() -> ArrayMesh:
	var arrays: Array = []
	arrays.resize(Mesh.ARRAY_MAX)
	var corners := PackedVector2Array([Vector2(1.1, 0), Vector2(-0.8, 0.8), Vector2(-0.8, -0.8)])
	arrays[Mesh.ARRAY_VERTEX] = Transform2D.IDENTITY.scaled(Vector2.ONE * RADIUS) * corners
	var mesh := ArrayMesh.new()
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
	return mesh
