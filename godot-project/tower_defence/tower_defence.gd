extends Node2D
## Steers every unit with one flow field, and updates the field when a tower is built or removed.
## A tower is not allowed where it would block the only path to the base.

const UNIT_COUNT := 5000
const GATE := Vector2i(0, 9)
const BASE := Vector2i(38, 9)

var map := FastGridMap.new()
var flow: FastGridField
var positions := PackedVector2Array()
var arrivals := 0
var _towers: Array[Vector2i] = []
var _speeds := PackedFloat32Array()
## Units do not avoid each other, so each one is drawn with a small offset to keep it visible.
var _draw_offsets := PackedVector2Array()
var _crowd := MultiMesh.new()

@onready var view: FastGridDebugView = $View
@onready var hud: SampleHud = $Hud


func _ready() -> void:
	map.region = Rect2i(0, 0, 39, 19)
	map.cell_size = Vector2(32, 32)
	map.offset = Vector2(16, 64)
	map.diagonal_mode = FastGridMap.DIAGONAL_MODE_ONLY_IF_NO_OBSTACLES
	for wall: Rect2i in [Rect2i(9, 4, 1, 11), Rect2i(18, 0, 1, 9), Rect2i(18, 10, 1, 9)]:
		map.fill_solid_region(wall)
	map.fill_solid_region(Rect2i(26, 5, 4, 9))
	var agent := FastGridAgent.new()
	agent.leave_solid_start = true
	flow = map.flood_toward([BASE], INF, agent)
	view.field = flow
	var dot := QuadMesh.new()
	dot.size = Vector2(3, 3)
	_crowd.mesh = dot
	_crowd.instance_count = UNIT_COUNT
	($Crowd as MultiMeshInstance2D).multimesh = _crowd
	for _unit: int in UNIT_COUNT:
		positions.append(_random_spawn_position())
		_draw_offsets.append(Vector2.from_angle(randf() * TAU) * sqrt(randf()) * 13)
		_speeds.append(randf_range(70, 190))


func _physics_process(delta: float) -> void:
	var directions := flow.get_directions(positions)
	for unit: int in UNIT_COUNT:
		positions[unit] += directions[unit] * _speeds[unit] * delta
		# A unit has no direction when it has reached the base or is enclosed by towers.
		if directions[unit] == Vector2.ZERO:
			arrivals += int(map.get_cell_at(positions[unit]) == BASE)
			positions[unit] = _random_spawn_position()
		var drawn_at := positions[unit] + _draw_offsets[unit]
		_crowd.set_instance_transform_2d(unit, Transform2D(0, drawn_at))


func _unhandled_input(event: InputEvent) -> void:
	match SampleHud.get_pressed(event):
		KEY_F:
			view.show_heat = not view.show_heat
		MOUSE_BUTTON_LEFT:
			_toggle_tower(map.get_cell_at((make_input_local(event) as InputEventMouse).position))


func _draw() -> void:
	draw_rect(Rect2(map.offset, Vector2(map.region.size) * map.cell_size), Color("69748a"), false)
	for tower: Vector2i in _towers:
		draw_rect(Rect2(map.get_cell_position(tower), map.cell_size).grow(-2), Color("7fd4ff"))
	draw_circle(map.get_cell_center(GATE), 13, Color("ff5d5d"), true, -1, true)
	draw_circle(map.get_cell_center(BASE), 13, Color("4ddb7a"), true, -1, true)


func _toggle_tower(cell: Vector2i) -> void:
	if not map.is_in_bounds(cell):
		return
	if not map.is_solid(cell) and map.would_cut_off([cell], GATE, BASE):
		hud.status.text = "You cannot build there, because the tower would block the only path."
		return
	map.set_solid(cell, not map.is_solid(cell))
	if map.is_solid(cell):
		_towers.append(cell)
	else:
		_towers.erase(cell)
	queue_redraw()
	var began := Time.get_ticks_usec()
	flow.update()
	hud.status.text = "The flow field was updated in %d µs." % (Time.get_ticks_usec() - began)


func _random_spawn_position() -> Vector2:
	return map.offset + Vector2(randf_range(0, 3), randf_range(0, 19)) * map.cell_size
