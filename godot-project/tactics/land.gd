class_name TacticsLand
## Draws a tile set and paints a layer with it, as you would in the editor.

enum Terrain { GRASS, FOREST, HILLS, WATER }

const TILE := Vector2i(56, 64)
const COLORS: Array[Color] = [Color("5f8f4e"), Color("2f6141"), Color("93805a"), Color("35689c")]
const ROWS: Array[String] = [
	"ggggffggggwwgggghhhgg",
	"gggfffgggwwggggghhggg",
	"ggggffggggwgggfgghggg",
	"ggggggggggwggfffggggg",
	"gghgggggggggggffggggg",
	"ghhggggfggwgggggggfgg",
	"gghhggffggwwggggggffg",
	"gggggggfgggwwgghggggg",
	"gggggggggggwwghhhgggg",
	"gffgggghggwwggghggggg",
	"gfffgghhggwwggggggfgg",
	"ggfggggggwwwgggggfffg",
]


static func paint(layer: TileMapLayer) -> void:
	var tiles := TileSet.new()
	tiles.tile_shape = TileSet.TILE_SHAPE_HEXAGON
	tiles.tile_size = TILE
	tiles.add_custom_data_layer()
	tiles.set_custom_data_layer_name(0, "terrain")
	tiles.set_custom_data_layer_type(0, TYPE_INT)
	var atlas := TileSetAtlasSource.new()
	atlas.texture = ImageTexture.create_from_image(_picture())
	atlas.texture_region_size = TILE
	tiles.add_source(atlas)
	for terrain: int in COLORS.size():
		atlas.create_tile(Vector2i(terrain, 0))
		atlas.get_tile_data(Vector2i(terrain, 0), 0).set_custom_data("terrain", terrain)
	layer.tile_set = tiles
	for y: int in ROWS.size():
		for x: int in ROWS[y].length():
			layer.set_cell(Vector2i(x, y), 0, Vector2i("gfhw".find(ROWS[y][x]), 0))


static func _picture() -> Image:
	var image := Image.create_empty(TILE.x * COLORS.size(), TILE.y, false, Image.FORMAT_RGBA8)
	for y: int in image.get_height():
		for x: int in image.get_width():
			var off := (Vector2(x % TILE.x + 0.5, y + 0.5) / Vector2(TILE) * 2 - Vector2.ONE).abs()
			var inside := (1 - maxf(off.x, off.y + off.x / 2)) * TILE.x / 2
			var color := COLORS[floori(float(x) / TILE.x)]
			image.set_pixel(x, y, Color(color, clampf(inside - 0.3, 0, 1)))
	return image
