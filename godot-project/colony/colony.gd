class_name Colony
extends Node2D
## Colonists carry food between the two floors of a `FastGridWorld`. They take other doors and other
## stairs when a door closes, and they slow down in the flooded part of the cellar.

const GROUND_FLOOR := 0
const CELLAR := 1
const CELL_SIZE := 32
const COLONIST_COUNT := 24
const WATER_WEIGHT := 3.0
## `#` is a wall, `D` a door, `S` stairs, `T` a table, `C` a crate and `~` water.
const PLANS: Array[String] = [
	"""
	##################
	#S....#.....#....#
	#.....D.....D..T.#
	#.....#.....#....#
	###D###.....#....#
	#.....###D###..T.#
	#.....#.....#....#
	#.T...D.....###D##
	#.....#..T..#....#
	#.....#.....D....#
	#.T...#.....#....#
	#.....###D###....#
	###D###.....###D##
	#.....#.....#....#
	#.....D.....D....#
	#.....#.....#...S#
	##################
	""",
	"""
	##################
	#S...#......#..CC#
	#....D......D....#
	#....#..~~..#....#
	#....#.~~~~.###D##
	##D###~~~~~~#....#
	#....#~~~~~~D....#
	#.~~.##~~~###....#
	#~~~~~~~~~#......#
	#~~~~###D##...####
	#.~~.#....#...#..#
	#....#.CC.#...D..#
	##D###.CC.#...#..#
	#....#....##D##..#
	#....D....D...#..#
	#CC..#....#...D.S#
	##################
	""",
]
const COLORS: Dictionary = {
	"#": Color("69748a"),
	"S": Color("ffd75e"),
	"T": Color("54483c"),
	"C": Color("b5651d"),
	"~": Color("23466b"),
	".": Color("20262e"),
}

var world := FastGridWorld.new()
var colonists: Array[Colonist] = []
## The letter of each cell of the world.
var _letters := {}

@onready var hud: SampleHud = $Hud


func _ready() -> void:
	for plan: String in PLANS:
		_add_floor(plan.strip_edges().replace("\t", "").split("\n"))
	for stairs: Vector3i in _find("S", GROUND_FLOOR):
		world.add_link(stairs, Vector3i(stairs.x, stairs.y, CELLAR), 3.0)
	var crates := PackedVector2Array(_find("C", CELLAR).map(get_center))
	var tables := _find("T", GROUND_FLOOR)
	var free_cells := _find(".", GROUND_FLOOR)
	for index: int in COLONIST_COUNT:
		var colonist := Colonist.new(world, crates, get_center(tables[index % tables.size()]))
		colonist.position = get_center(free_cells[index * 37 % free_cells.size()])
		colonist.follower.speed = 90 + 3 * index
		colonists.append(colonist)
		add_child(colonist)


func _process(_delta: float) -> void:
	var meals := 0
	for colonist: Colonist in colonists:
		meals += colonist.meals
	hud.status.text = "Meals served: %d. The cellar is on the right." % meals


func _unhandled_input(event: InputEvent) -> void:
	if SampleHud.get_pressed(event) == MOUSE_BUTTON_LEFT:
		var point := (make_input_local(event) as InputEventMouse).position
		for door: Vector3i in _find("D", GROUND_FLOOR) + _find("D", CELLAR):
			if _get_rect(door).has_point(point):
				_toggle_door(door)


func _draw() -> void:
	for cell: Vector3i in _letters:
		var door_color := Color("ff5d5d") if is_closed(cell) else Color("2a5a43")
		var color: Color = COLORS.get(_letters[cell], door_color)
		draw_rect(_get_rect(cell), color)


func get_center(cell: Vector3i) -> Vector2:
	return world.get_floor(cell.z).get_cell_center(Vector2i(cell.x, cell.y))


func is_closed(cell: Vector3i) -> bool:
	return world.get_floor(cell.z).is_solid(Vector2i(cell.x, cell.y))


## Each floor has its own offset, so that both can be seen side by side.
func _add_floor(rows: PackedStringArray) -> void:
	var map := FastGridMap.new()
	var number := world.add_floor(map)
	map.region = Rect2i(0, 0, rows[0].length(), rows.size())
	map.cell_size = Vector2.ONE * CELL_SIZE
	map.diagonal_mode = FastGridMap.DIAGONAL_MODE_ONLY_IF_NO_OBSTACLES
	map.offset = Vector2(48 + 608 * number, 96)
	for y: int in rows.size():
		for x: int in rows[y].length():
			var letter := rows[y][x]
			_letters[Vector3i(x, y, number)] = letter
			map.set_solid(Vector2i(x, y), letter in "#TC")
			map.set_weight(Vector2i(x, y), WATER_WEIGHT if letter == "~" else 1.0)


func _toggle_door(door: Vector3i) -> void:
	# A door must not close while a colonist is in the doorway.
	for colonist: Colonist in colonists:
		if _get_rect(door).has_point(colonist.position):
			return
	world.get_floor(door.z).set_solid(Vector2i(door.x, door.y), not is_closed(door))
	queue_redraw()


func _find(letter: String, number: int) -> Array[Vector3i]:
	var cells: Array[Vector3i] = []
	for cell: Vector3i in _letters:
		if _letters[cell] == letter and cell.z == number:
			cells.append(cell)
	return cells


func _get_rect(cell: Vector3i) -> Rect2:
	return Rect2(get_center(cell), Vector2.ZERO).grow(CELL_SIZE / 2.0)
