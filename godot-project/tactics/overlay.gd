class_name TacticsOverlay
## Draws ranges, threats and turn markers in the positions of a map.

const RANGE_COLOR := Color("ffd84d")
const THREAT_COLOR := Color("ff4050")
const DARK := Color("181c24")
## The corners of a hexagon, as shares of its size.
const CORNERS: Array[Vector2] = [
	Vector2(0, -0.5),
	Vector2(0.5, -0.25),
	Vector2(0.5, 0.25),
	Vector2(0, 0.5),
	Vector2(-0.5, 0.25),
	Vector2(-0.5, -0.25),
]


static func draw_threats(canvas: CanvasItem, map: FastGridMap, threats: PackedByteArray) -> void:
	var width := map.region.size.x
	for index: int in threats.size():
		if threats[index] > 0:
			var cell := map.region.position + Vector2i(index % width, floori(float(index) / width))
			var corners := PackedVector2Array()
			for corner: Vector2 in CORNERS + [CORNERS[0]]:
				corners.append(map.get_cell_center(cell) + corner * map.cell_size * 0.8)
			canvas.draw_polyline(corners, THREAT_COLOR, 2.0 * threats[index], true)


static func draw_ranges(
	canvas: CanvasItem, map: FastGridMap, moves: FastGridField, attacks: Array[Vector2i]
) -> void:
	for cell: Vector2i in attacks:
		if not moves.is_reached(cell):
			canvas.draw_circle(map.get_cell_center(cell), 7, RANGE_COLOR, false, 2, true)
	for line: PackedVector2Array in moves.get_outline():
		canvas.draw_polyline(line, RANGE_COLOR, 3, true)
	for cell: Vector2i in moves:
		_draw_number(canvas, map.get_cell_center(cell), roundi(moves.get_cost(cell)), Color.WHITE)


static func draw_turns(canvas: CanvasItem, turns: Array[FastGridPath]) -> void:
	for path: FastGridPath in turns:
		if path.get_cells().size() > 1:
			canvas.draw_polyline(path.get_centers(), Color(1, 1, 1, 0.7), 3, true)
	for index: int in turns.size():
		var end := turns[index].get_centers()[-1]
		canvas.draw_circle(end, 14, Color.WHITE, true, -1, true)
		_draw_number(canvas, end, index + 1, DARK)


static func _draw_number(canvas: CanvasItem, centre: Vector2, number: int, color: Color) -> void:
	var corner := centre + Vector2(-20, 6)
	var font := ThemeDB.fallback_font
	canvas.draw_string(font, corner, str(number), HORIZONTAL_ALIGNMENT_CENTER, 40, 16, color)
