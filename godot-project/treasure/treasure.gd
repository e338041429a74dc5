extends Node2D
## Uses `FastGridEvents` to plan the route that collects the most gold in one day, on two floors.

const POINTS_PER_DAY := 48.0
const WATER := 1
const CELL_SIZE := 36.0
const FLOORS: Array[String] = [
	"""
	......#.....~~~.....
	......#.....~~~.....
	............~~~.....
	...33.......~~~.....
	..3333.....~~~~..###
	...33.....~~~~~.....
	..........~~~~~~....
	###.####...~~~~~~~~~
	.......#....~~~~~~~~
	.......#.....~~~~~~~
	.......#......~~~...
	.......#......~~~...
	.......#..33..~~~...
	.......#.333..~~~...
	.......#......~~~...
	""",
	"""
	#############
	#.....#.....#
	#.....#.....#
	#...........#
	#.....#.....#
	###.#####.###
	#.....#.....#
	#.....#.....#
	#.....#.....#
	#.....###.###
	###.###.....#
	#.....#.....#
	#.....#.....#
	#.....#.....#
	#############
	""",
]
const CHESTS: Dictionary = {
	Vector3i(8, 1, 0): 20,
	Vector3i(18, 1, 0): 90,
	Vector3i(1, 13, 0): 30,
	Vector3i(18, 13, 0): 70,
	Vector3i(9, 10, 0): 10,
	Vector3i(10, 1, 1): 40,
	Vector3i(2, 12, 1): 50,
	Vector3i(10, 12, 1): 150,
}
const GUARD := Vector3i(9, 9, 1)

var world := FastGridWorld.new()
var hero := FastGridAgent.new()
var hero_cell := Vector3i(1, 1, 0)
var events: FastGridEvents
var route: FastGridRoute
var gold := 0.0
var is_walking := false

@onready var hud: SampleHud = $Hud


func _ready() -> void:
	for rows: String in FLOORS:
		var map := FastGridMap.from_text(rows, {"~": {"terrain": WATER}})
		map.cell_size = Vector2(CELL_SIZE, CELL_SIZE)
		map.offset = Vector2(28 + 756 * world.add_floor(map), 100)
	world.add_link(Vector3i(8, 5, 0), Vector3i(2, 2, 1), 2.0)
	world.add_link(Vector3i(8, 13, 1), Vector3i(18, 5, 0), 1.0, true)
	for harbour: Vector2i in [Vector2i(11, 2), Vector2i(15, 2), Vector2i(17, 11)]:
		world.get_floor(0).set_crossing(harbour)
	hero.set_travel_mode(WATER, 1)
	hero.set_terrain_cost(WATER, 0.5)
	hero.crossing_cost = 2.0
	events = FastGridEvents.from_world(world)
	for cell: Vector3i in CHESTS:
		events.add_event(cell, CHESTS[cell])
	events.set_blocking(events.add_event(GUARD, -40))
	for view: FastGridDebugView in [$Surface, $Caves]:
		view.world = world
	_plan()


func _unhandled_input(event: InputEvent) -> void:
	if SampleHud.get_pressed(event) == KEY_SPACE and not is_walking:
		_walk()


func _draw() -> void:
	var cells: Array[Vector3i] = route.get_cells()
	for index: int in range(1, cells.size()):
		var from := _get_position(cells[index - 1])
		var to := _get_position(cells[index])
		if cells[index].z == cells[index - 1].z:
			draw_line(from, to, Color("7fd4ff"), 3, true)
		else:
			draw_dashed_line(from, to, Color("d98cffa0"), 2, 6)
	for id: int in events.get_event_ids():
		if not events.is_visited(id):
			var color := Color("ff5d5d") if events.is_blocking(id) else Color("ffd84d")
			_draw_marker(events.get_cell(id), "%d" % events.get_value(id), color)
	_draw_marker(hero_cell, "H", Color("7fd4ff"))
	draw_string(ThemeDB.fallback_font, Vector2(28, 90), "Surface")
	draw_string(ThemeDB.fallback_font, Vector2(784, 90), "Caves")
	draw_rect(Rect2(28, 100, 20 * CELL_SIZE, 15 * CELL_SIZE), Color("69748a"), false, 1)


func _plan() -> void:
	route = events.find_route(hero_cell, POINTS_PER_DAY, hero)
	var figures := [gold, route.value, route.cost, POINTS_PER_DAY]
	hud.status.text = "You have %d gold. This route gains %d and uses %.1f of %d points." % figures
	queue_redraw()


func _walk() -> void:
	is_walking = true
	var cells: Array[Vector3i] = route.get_cells()
	for index: int in cells.size():
		hero_cell = cells[index]
		var visit := route.get_visit_indices().find(index)
		if visit >= 0:
			events.set_visited(route.get_ids()[visit])
		queue_redraw()
		await create_tween().tween_interval(0.06).finished
	gold += route.value
	is_walking = false
	_plan()


func _get_position(cell: Vector3i) -> Vector2:
	return world.get_floor(cell.z).get_cell_center(Vector2i(cell.x, cell.y))


func _draw_marker(cell: Vector3i, text: String, color: Color) -> void:
	draw_circle(_get_position(cell), 15, color, true, -1, true)
	var corner := _get_position(cell) + Vector2(-15, 5)
	var font := ThemeDB.fallback_font
	draw_string(font, corner, text, HORIZONTAL_ALIGNMENT_CENTER, 30, 14, Color("181c24"))
