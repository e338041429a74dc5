class_name Tiles
## Layers with one row of tiles, whose numbers are these.

enum { GRASS, ROCK, MUD, WATER, FENCE, BROKEN }

const DATA := {"solid_data": "solid", "weight_data": "cost", "terrain_data": "kind"}


static func layer(rect := Rect2i(), tile := GRASS) -> TileMapLayer:
	var tiles := TileSet.new()
	tiles.add_physics_layer()
	for data in [["solid", TYPE_BOOL], ["cost", TYPE_FLOAT], ["kind", TYPE_INT]]:
		tiles.add_custom_data_layer()
		tiles.set_custom_data_layer_name(tiles.get_custom_data_layers_count() - 1, data[0])
		tiles.set_custom_data_layer_type(tiles.get_custom_data_layers_count() - 1, data[1])
	var atlas := TileSetAtlasSource.new()
	atlas.texture = ImageTexture.create_from_image(Image.create(96, 16, false, Image.FORMAT_L8))
	tiles.add_source(atlas)
	for number in 6:
		atlas.create_tile(Vector2i(number, 0))
	var data := func(number): return atlas.get_tile_data(Vector2i(number, 0), 0)
	data.call(ROCK).add_collision_polygon(0)
	data.call(ROCK).set_collision_polygon_points(0, 0, [Vector2(-8, 8), Vector2(8, 8), Vector2()])
	data.call(MUD).set_custom_data("cost", 3.0)
	data.call(WATER).set_custom_data("kind", 7)
	data.call(FENCE).set_custom_data("solid", true)
	data.call(BROKEN).set_custom_data("kind", 300)
	var node := TileMapLayer.new()
	node.tile_set = tiles
	for index in rect.get_area():
		paint(node, rect.position + Vector2i(index % rect.size.x, index / rect.size.x), tile)
	return node


## -1 erases.
static func paint(node: TileMapLayer, cell: Vector2i, tile: int) -> void:
	node.set_cell(cell, 0 if tile >= 0 else -1, Vector2i(tile, 0))


static func synced(node: TileMapLayer, parent: Node) -> FastGridTileSync:
	var sync := FastGridTileSync.new()
	for option in DATA:
		sync.set(option, DATA[option])
	node.add_child(sync)
	parent.add_child(node)
	return sync


static func data(node: Node2D, tile: int) -> TileData:
	return node.tile_set.get_source(0).get_tile_data(Vector2i(tile, 0), 0)


## Paints one row from (0, 0).
static func row(tiles: Array) -> TileMapLayer:
	var node := layer()
	for x in tiles.size():
		paint(node, Vector2i(x, 0), tiles[x])
	return node


## Adds custom data, and gives it a value for each tile in `values`.
static func add_data(node: Node2D, name: String, values: Dictionary) -> void:
	var index: int = node.tile_set.get_custom_data_layers_count()
	node.tile_set.add_custom_data_layer()
	node.tile_set.set_custom_data_layer_name(index, name)
	node.tile_set.set_custom_data_layer_type(index, typeof(values.values()[0]))
	for tile in values:
		data(node, tile).set_custom_data(name, values[tile])


## Adds a collision rectangle, which is measured from the middle of the tile.
static func add_box(node: Node2D, tile: int, box: Rect2, physics_layer := 0) -> void:
	var own := data(node, tile)
	var index := own.get_collision_polygons_count(physics_layer)
	own.add_collision_polygon(physics_layer)
	own.set_collision_polygon_points(physics_layer, index, corners(box))


static func corners(box: Rect2) -> PackedVector2Array:
	return [
		box.position,
		Vector2(box.end.x, box.position.y),
		box.end,
		Vector2(box.position.x, box.end.y)
	]


## Places a scene tile, whose scene is a copy of `root`. This frees `root`.
static func paint_scene(node: TileMapLayer, cell: Vector2i, root: Node) -> void:
	var scene := PackedScene.new()
	scene.pack(root)
	root.free()
	var source := TileSetScenesCollectionSource.new()
	var tile := source.create_scene_tile(scene)
	node.set_cell(cell, node.tile_set.add_source(source), Vector2i.ZERO, tile)


## The solid cells of a map as `#` and the others as `.`, row after row.
static func drawing(map: FastGridMap) -> String:
	return "".join(Array(map.get_solids()).map(func(solid): return "#" if solid else "."))
