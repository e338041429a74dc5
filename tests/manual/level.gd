extends SubViewport
## The scene of the tutorial, in which a whole script from the manual runs. It is a viewport so that
## it has a mouse position without a display.

const ROWS := [
	"############",
	"#...#......#",
	"#...#......#",
	"#...#......#",
	"#..........#",
	"############",
]
const TILE_SIZE := Vector2i(32, 32)
const START := Vector2i(2, 3)
## The wall hides this cell from the start. With the detour, it costs 3 + √2 to reach.
const GOAL := Vector2i(5, 3)

var layer := TileMapLayer.new()
var tile_sync := FastGridTileSync.new()
var follower := FastGridFollower.new()
var unit: Node2D
## The node that has the manual's script.
var scripted: Node


## A script for a sprite or a body goes on the unit. Any other goes on the level's last child.
func _init(node: Node) -> void:
	size = Vector2i(640, 360)
	scripted = node
	unit = node if node is Sprite2D or node is CharacterBody2D else Sprite2D.new()
	_paint()
	# A sample that confuses global positions with the layer's own must fail.
	layer.position = Vector2(70, 45)
	unit.position = position_of(START)
	tile_sync.tile_map_layers = [layer]
	follower.name = "FastGridFollower"
	follower.tile_sync = tile_sync
	follower.speed = 200.0
	unit.add_child(follower)
	var obstacles := _obstacles()
	for child in [layer, tile_sync, obstacles, unit]:
		add_child(child)
	if node != unit:
		for export in ["layer", "tile_sync", "follower", "unit"]:
			node.set(export, get(export))
		node.set("obstacles", obstacles)
		add_child(node)


func position_of(cell: Vector2i) -> Vector2:
	return layer.transform * layer.map_to_local(cell)


func cell_at(point: Vector2) -> Vector2i:
	return layer.local_to_map(layer.to_local(point))


func is_floor(cell: Vector2i) -> bool:
	return layer.get_cell_atlas_coords(cell) == Vector2i.ZERO


func click(cell: Vector2i) -> void:
	var event := InputEventMouseButton.new()
	event.button_index = MOUSE_BUTTON_LEFT
	event.pressed = true
	event.position = position_of(cell)
	push_input(event)


func _paint() -> void:
	var atlas := TileSetAtlasSource.new()
	atlas.texture = ImageTexture.create_from_image(Image.create(64, 32, false, Image.FORMAT_L8))
	atlas.texture_region_size = TILE_SIZE
	layer.tile_set = TileSet.new()
	layer.tile_set.tile_size = TILE_SIZE
	layer.tile_set.add_physics_layer()
	layer.tile_set.add_source(atlas)
	atlas.create_tile(Vector2i.ZERO)
	atlas.create_tile(Vector2i.RIGHT)
	var wall := atlas.get_tile_data(Vector2i.RIGHT, 0)
	wall.add_collision_polygon(0)
	wall.set_collision_polygon_points(0, 0, _square(16))
	for y in ROWS.size():
		for x in ROWS[y].length():
			layer.set_cell(Vector2i(x, y), 0, Vector2i(int(ROWS[y][x] == "#"), 0))


static func _obstacles() -> Node2D:
	var crate := Polygon2D.new()
	crate.polygon = _square(40)
	crate.position = Vector2(500, 330)
	return crate


static func _square(half: float) -> PackedVector2Array:
	return (
		Transform2D().scaled(Vector2(half, half))
		* PackedVector2Array([Vector2(-1, -1), Vector2(1, -1), Vector2(1, 1), Vector2(-1, 1)])
	)
