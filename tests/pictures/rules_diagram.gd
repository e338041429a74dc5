class_name RulesDiagram
extends Node2D
## Shows four movement rules side by side. Each has a small map and the path that FastGrid finds.

const AREA := Rect2(0, 0, 1128, 380)
const MAP_SIZE := Vector2i(8, 8)
const CELL_SIZE := Vector2(32, 32)
const WATER := 1

var _count := 0


func _ready() -> void:
	var map := _new_map()
	var agent := FastGridAgent.new()
	map.fill_terrain_region(Rect2i(2, 2, 4, 6), WATER)
	agent.set_terrain_cost(WATER, 5)
	_add("Terrain", "Water costs this unit 5 times\nas much, so it walks around.", map, agent)

	map = _new_map()
	for y: int in range(2, 8):
		map.set_edge_blocked(Vector2i(3, y), Vector2i(4, y))
	_add("Thin wall", "A fence blocks the step\nbetween two open cells.", map)

	map = _new_map()
	map.fill_solid_region(Rect2i(3, 0, 2, 8))
	map.add_link(Vector2i(1, 1), Vector2i(6, 2), 1)
	_add("Link", "A portal joins two cells\nthat are far apart.", map)

	map = _new_map()
	agent = FastGridAgent.new()
	agent.size = 2
	map.fill_solid_region(Rect2i(3, 2, 2, 6))
	map.fill_solid_region(Rect2i(3, 5, 2, 1), false)
	_add("Large unit", "A unit of 2 × 2 cells does not\nfit through the narrow gap.", map, agent)


func _new_map() -> FastGridMap:
	var map := FastGridMap.new()
	map.region = Rect2i(Vector2i.ZERO, MAP_SIZE)
	map.cell_size = CELL_SIZE
	map.offset = Vector2(16 + 280 * _count, 52)
	map.diagonal_mode = FastGridMap.DIAGONAL_MODE_ONLY_IF_NO_OBSTACLES
	_count += 1
	return map


func _add(title: String, caption: String, map: FastGridMap, agent := FastGridAgent.new()) -> void:
	_add_label(title, map.offset + Vector2(0, -40), 22)
	_add_label(caption, map.offset + Vector2(0, 264), 17)
	var background := Node2D.new()
	background.draw.connect(_draw_cells.bind(background, map))
	add_child(background)

	# A path lists the top left cell of a large unit. The line follows the unit's centre instead.
	var to_centre := CELL_SIZE * agent.size / 2
	var path := map.find_path(Vector2i(0, 5), Vector2i(MAP_SIZE.x - agent.size, 5), agent)
	var view := FastGridDebugView.new()
	view.map = map
	if agent.size == 1:
		view.path = path
	else:
		view.points = Transform2D(0, to_centre) * path.get_points()
	add_child(view)

	var unit := Sprite2D.new()
	unit.texture = load("res://click_to_move/unit.svg")
	unit.scale = CELL_SIZE * agent.size / unit.texture.get_size()
	unit.position = path.get_points()[0] + to_centre
	add_child(unit)


func _add_label(text: String, corner: Vector2, font_size: int) -> void:
	var label := Label.new()
	label.text = text
	label.position = corner
	label.add_theme_font_size_override("font_size", font_size)
	add_child(label)


func _draw_cells(canvas: Node2D, map: FastGridMap) -> void:
	for y: int in MAP_SIZE.y:
		for x: int in MAP_SIZE.x:
			var cell := Rect2(map.get_cell_position(Vector2i(x, y)), CELL_SIZE)
			canvas.draw_rect(cell.grow(-1), Color("262d38"))
