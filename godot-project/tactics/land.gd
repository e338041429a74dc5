class_name TacticsLand
## Creates a tile set of hexagons and paints a layer with it. In a real game, you would do both in
## the editor.

enum Terrain { GRASS, FOREST, HILLS, WATER }

const TILE_SIZE := Vector2i(56, 64)
const COLORS: Array[Color] = [Color("5f8f4e"), Color("2f6141"), Color("93805a"), Color("35689c")]
## Each letter is the first letter of a terrain's name.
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
	tiles.tile_size = TILE_SIZE
	tiles.add_custom_data_layer()
	tiles.set_custom_data_layer_name(0, "terrain")
	tiles.set_custom_data_layer_type(0, TYPE_INT)
	var atlas := TileSetAtlasSource.new()
	atlas.texture = ImageTexture.create_from_image(_draw_atlas())
	atlas.texture_region_size = TILE_SIZE
	tiles.add_source(atlas)
	for terrain: int in COLORS.size():
		atlas.create_tile(Vector2i(terrain, 0))
		atlas.get_tile_data(Vector2i(terrain, 0), 0).set_custom_data("terrain", terrain)
	layer.tile_set = tiles
	for y: int in ROWS.size():
		for x: int in ROWS[y].length():
			layer.set_cell(Vector2i(x, y), 0, Vector2i("gfhw".find(ROWS[y][x]), 0))


static func _draw_atlas() -> Image:
	var width := TILE_SIZE.x * COLORS.size()
	var image := Image.create_empty(width, TILE_SIZE.y, false, Image.FORMAT_RGBA8)
	for y: int in image.get_height():
		for x: int in image.get_width():
			var in_tile := Vector2(x % TILE_SIZE.x + 0.5, y + 0.5) / Vector2(TILE_SIZE)
			var offset := (in_tile * 2 - Vector2.ONE).abs()
			var edge_distance := (1 - maxf(offset.x, offset.y + offset.x / 2)) * TILE_SIZE.x / 2
			var color := COLORS[floori(float(x) / TILE_SIZE.x)]
			image.set_pixel(x, y, Color(color, clampf(edge_distance - 0.3, 0, 1)))
	return image
