class_name PlaygroundBoard
extends Control
## Draws the grid and the path of each mode, and converts mouse positions to cells.

signal painted(cell: Vector2i, erase: bool)
signal ends_moved

const FLOOR := Color("20262e")
const WALL := Color("4a5366")
const COSTLY := Color("7a5626")
const CHEAP := Color("2c6f8f")
const END_COLORS: Array[Color] = [Color("4ddb7a"), Color("ff5d5d")]
const END_RADIUS := 8.0

var grid: FastAStarGrid2D
var ends: Array[Vector2i] = [Vector2i.ZERO, Vector2i.ZERO]
var modes: Array[PlaygroundMode] = []

var _image: Image
var _texture: ImageTexture
var _dragged_end := -1
var _last_cell := Vector2i.ZERO


func _draw() -> void:
	if _texture == null:
		_texture = ImageTexture.create_from_image(_image)
	draw_set_transform_matrix(_world_to_screen() * _cell_to_world())
	draw_texture(_texture, Vector2(grid.region.position) - Vector2(0.5, 0.5))
	draw_set_transform_matrix(Transform2D.IDENTITY)
	for mode: PlaygroundMode in modes:
		if mode.path.size() > 1:
			draw_polyline(_world_to_screen() * mode.path, mode.color, mode.line_width, true)
	for end: int in 2:
		draw_circle(screen_position(ends[end]), END_RADIUS, END_COLORS[end])


func _gui_input(event: InputEvent) -> void:
	var mouse := event as InputEventMouse
	if mouse == null or mouse.button_mask & (MOUSE_BUTTON_MASK_LEFT | MOUSE_BUTTON_MASK_RIGHT) == 0:
		return
	var to_cell := (_world_to_screen() * _cell_to_world()).affine_inverse()
	var cell := Vector2i((to_cell * mouse.position).round())
	if mouse is InputEventMouseButton:
		_last_cell = cell
		_dragged_end = -1
		for end: int in 2:
			if screen_position(ends[end]).distance_to(mouse.position) <= END_RADIUS:
				_dragged_end = end
	if _dragged_end >= 0:
		ends[_dragged_end] = cell.clamp(grid.region.position, grid.region.end - Vector2i.ONE)
		ends_moved.emit()
		return
	# A fast mouse movement skips cells, so paint the whole line from the previous event.
	var steps := ceili((cell - _last_cell).length()) + 1
	for step: int in steps + 1:
		var between := Vector2i(Vector2(_last_cell).lerp(cell, float(step) / steps).round())
		painted.emit(between, mouse.button_mask & MOUSE_BUTTON_MASK_RIGHT != 0)
	_last_cell = cell


func screen_position(cell: Vector2i) -> Vector2:
	return _world_to_screen() * grid.get_point_position(cell)


## Returns the cell at each position of a path.
func get_cells(path: PackedVector2Array) -> Array[Vector2i]:
	var cells: Array[Vector2i] = []
	for point: Vector2 in _cell_to_world().affine_inverse() * path:
		cells.append(Vector2i(point.round()))
	return cells


## Resizes the picture to match the grid, and shows every cell as open.
func reset() -> void:
	_image = Image.create(grid.region.size.x, grid.region.size.y, false, Image.FORMAT_RGB8)
	_image.fill(FLOOR)
	_texture = null


func recolor(cell: Vector2i) -> void:
	var weight := grid.get_point_weight_scale(cell)
	var color := FLOOR.lerp(COSTLY, 1 - 1 / weight) if weight >= 1 else CHEAP.lerp(FLOOR, weight)
	_image.set_pixelv(cell - grid.region.position, WALL if grid.is_point_solid(cell) else color)
	_texture = null


func _cell_to_world() -> Transform2D:
	var first := grid.region.position
	var corner := grid.get_point_position(first)
	var across := grid.get_point_position(first + Vector2i.RIGHT) - corner
	var down := grid.get_point_position(first + Vector2i.DOWN) - corner
	return Transform2D(across, down, corner - across * first.x - down * first.y)


## Fits the grid into this control. The fit ignores the grid's offset, so that changing the offset
## visibly moves the grid.
func _world_to_screen() -> Transform2D:
	var bounds := _cell_to_world() * Rect2(grid.region)
	var zoom := 0.98 * minf(size.x / bounds.size.x, size.y / bounds.size.y)
	var centre := bounds.get_center() - grid.offset
	return Transform2D(0.0, Vector2(zoom, zoom), 0.0, size / 2 - centre * zoom)
