extends Node2D
## What the samples in the manual take for granted.

## The number of calls to `expect_output`.
static var outputs := 0

var map := _open()
var cellar := _open()
var hall := _open()
var world := FastGridWorld.new()
var grid := FastAStarGrid2D.new()
var agent := FastGridAgent.new()
var layer := TileMapLayer.new()
var image := Image.create(64, 48, false, Image.FORMAT_L8)
var unit := Node2D.new()
var from := Vector2i(0, 0)
var to := Vector2i(20, 10)
var base := Vector2i(30, 30)
var tower := Vector2i(12, 12)
var unit_cell := Vector2i(2, 2)
var hero_cell := Vector2i(8, 8)
var positions := PackedVector2Array([Vector2(1.5, 1.5)])


func _init() -> void:
	world.add_floor(map)
	image.fill(Color.WHITE)
	layer.tile_set = TileSet.new()
	layer.tile_set.add_custom_data_layer()
	layer.tile_set.set_custom_data_layer_name(0, "cost")
	layer.tile_set.set_custom_data_layer_type(0, TYPE_FLOAT)
	layer.tile_set.add_custom_data_layer()
	layer.tile_set.set_custom_data_layer_name(1, "terrain")
	layer.tile_set.set_custom_data_layer_type(1, TYPE_INT)
	var atlas := TileSetAtlasSource.new()
	atlas.texture = ImageTexture.create_from_image(image)
	atlas.create_tile(Vector2i.ZERO)
	layer.tile_set.add_source(atlas)
	layer.set_cell(Vector2i.ZERO, 0, Vector2i.ZERO)
	add_child(layer)
	add_child(unit)


## Takes the place of a `print` call that has a "Prints" comment.
static func expect_output(values: Array, expected: String) -> void:
	outputs += 1
	var actual := "".join(values.map(func(value): return str(value)))
	# Godot 4.3 prints a whole float without its ".0".
	var point_zero := RegEx.create_from_string(r"\.0\b")
	if point_zero.sub(actual, "", true) != point_zero.sub(expected, "", true):
		push_error("The sample prints %s, but its comment says %s." % [actual, expected])


static func _open() -> FastGridMap:
	var open := FastGridMap.new()
	open.region = Rect2i(0, 0, 48, 48)
	return open
