extends Node2D
## Robots fetch parcels from the shelves and carry them to the docks at the sides. One
## FastGridTraffic moves all of them, one cell in each turn.

const ROBOT_COUNT := 200
const TURNS_PER_SECOND := 8.0
const SIZE := Vector2i(77, 37)
const SHELF := Vector2i(6, 2)
const SHELVES := Rect2i(11, 1, 55, 35)

var map := FastGridMap.new()
var traffic := FastGridTraffic.from_map(map)
var deliveries := 0
var _docks: Array[Vector2i] = []
var _aisles: Array[Vector2i] = []
## The ids of the robots that carry a parcel, as keys.
var _loaded := {}
## How much of the current turn has passed, from 0 to 1.
var _turn := 0.0

@onready var view: FastGridDebugView = $View
@onready var hud: SampleHud = $Hud


func _ready() -> void:
	_build_warehouse()
	view.map = map
	traffic.unit_arrived.connect(_on_arrived)
	traffic.unit_blocked.connect(_send)
	while traffic.get_unit_count() < ROBOT_COUNT:
		var cell := Vector2i(randi() % SIZE.x, randi() % SIZE.y)
		if not map.is_solid(cell) and traffic.get_unit_at(cell) == 0:
			_send(traffic.add_unit(cell))


func _physics_process(delta: float) -> void:
	_turn += delta * TURNS_PER_SECOND
	if _turn >= 1.0:
		_turn = fmod(_turn, 1.0)
		var moved := traffic.step()
		hud.status.text = "%d robots are moving. Parcels delivered: %d." % [moved, deliveries]
	queue_redraw()


func _unhandled_input(event: InputEvent) -> void:
	match SampleHud.get_pressed(event):
		KEY_G:
			view.traffic = null if view.traffic else traffic
		MOUSE_BUTTON_LEFT:
			_toggle(map.get_cell_at((make_input_local(event) as InputEventMouse).position))


func _draw() -> void:
	draw_rect(Rect2(map.offset, Vector2(SIZE) * map.cell_size), Color("69748a"), false)
	for dock: Vector2i in _docks:
		draw_rect(Rect2(map.get_cell_position(dock), map.cell_size).grow(-1), Color("4ddb7a50"))
	if view.traffic:
		return
	var ids := traffic.get_unit_ids()
	var positions := traffic.get_positions(_turn)
	for index: int in ids.size():
		var color := Color("ffb259") if ids[index] in _loaded else Color("7fd4ff")
		var body := Rect2(positions[index], Vector2.ZERO).grow(5)
		draw_rect(body, Color("ff5d5d") if traffic.is_pinned(ids[index]) else color)


func _build_warehouse() -> void:
	map.region = Rect2i(Vector2i.ZERO, SIZE)
	map.cell_size = Vector2(16, 16)
	map.offset = Vector2(24, 72)
	map.diagonal_mode = FastGridMap.DIAGONAL_MODE_NEVER
	for y: int in range(SHELVES.position.y, SHELVES.end.y, SHELF.y + 1):
		for x: int in range(SHELVES.position.x, SHELVES.end.x, SHELF.x + 1):
			map.fill_solid_region(Rect2i(Vector2i(x, y), SHELF))
			for along: int in SHELF.x:
				_aisles.append(Vector2i(x + along, y + SHELF.y))
	for y: int in range(0, SIZE.y, 2):
		_docks.append_array([Vector2i(0, y), Vector2i(SIZE.x - 1, y)])


func _on_arrived(robot: int) -> void:
	if _loaded.erase(robot):
		deliveries += 1
	else:
		_loaded[robot] = true
	_send(robot)


## Sends a robot to a dock if it carries a parcel, and otherwise to a shelf.
func _send(robot: int) -> void:
	traffic.set_goal(robot, (_docks if robot in _loaded else _aisles).pick_random())


func _toggle(cell: Vector2i) -> void:
	var robot := traffic.get_unit_at(cell)
	if robot != 0:
		traffic.set_pinned(robot, not traffic.is_pinned(robot))
	elif map.is_in_bounds(cell):
		map.set_solid(cell, not map.is_solid(cell))
