extends Node2D
## What the samples in the manual take for granted.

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
	var atlas := TileSetAtlasSource.new()
	atlas.texture = ImageTexture.create_from_image(image)
	atlas.create_tile(Vector2i.ZERO)
	layer.tile_set.add_source(atlas)
	layer.set_cell(Vector2i.ZERO, 0, Vector2i.ZERO)
	add_child(layer)
	add_child(unit)


static func _open() -> FastGridMap:
	var open := FastGridMap.new()
	open.region = Rect2i(0, 0, 48, 48)
	return open
