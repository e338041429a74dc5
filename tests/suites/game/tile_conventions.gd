extends Suite
## Each way in which a level can mark its walls, and the warnings about a wrong choice.

const GRASS := Tiles.GRASS
const ROCK := Tiles.ROCK
const MUD := Tiles.MUD
const WATER := Tiles.WATER


func test_every_tile_of_a_wall_layer_is_a_wall() -> void:
	var walls := Tiles.row([GRASS, -1, MUD])
	_reads(walls, {}, ".#.")
	_reads(walls, {"wall_layers": [walls]}, "#.#")
	var ground := Tiles.row([GRASS, GRASS, GRASS, -1, GRASS])
	_reads(ground, {"wall_layers": [walls]}, "#.##.")
	var map := FastGridMap.from_tile_map_layers([walls, ground], {"wall_layer_indices": [1]})
	same(Tiles.drawing(map), "#####")
	walls.free()
	ground.free()


func test_custom_data_of_any_type_marks_walls() -> void:
	var layer := Tiles.row([GRASS, MUD, WATER])
	Tiles.add_data(layer, "walkable", {GRASS: true, MUD: true})
	Tiles.add_data(layer, "type", {GRASS: "grass", MUD: "wall", WATER: "water"})
	Tiles.add_data(layer, "moves", {MUD: 2, WATER: 1})
	_reads(layer, {"solid_data": "walkable", "solid_values": [false]}, "..#")
	_reads(layer, {"solid_data": "type", "solid_values": ["wall", &"water"]}, ".##")
	_reads(layer, {"solid_data": "moves", "solid_values": [0]}, "#..")
	_reads(layer, {"solid_data": "moves", "solid_values": [2.0]}, ".#.")
	var options := {"weight_data": "type", "weight_values": {"grass": 0.5, "water": 4}}
	options.merge({"terrain_data": "type", "terrain_values": {&"wall": 9}})
	var map := _reads(layer, options, "...")
	same([Array(map.get_weights()), Array(map.get_terrains())], [[0.5, 1.0, 4.0], [0, 9, 0]])
	layer.free()


func test_a_tile_without_navigation_or_with_a_scene_can_be_solid() -> void:
	var layer := Tiles.row([GRASS, MUD, WATER])
	_add_navigation(layer)
	Tiles.data(layer, WATER).set_navigation_polygon(0, NavigationPolygon.new())
	Tiles.paint_scene(layer, Vector2i(3, 0), Node2D.new())
	_reads(layer, {}, "....")
	_reads(layer, {"require_navigation": true}, ".###")
	_reads(layer, {"scene_tile_is_solid": true}, "...#")
	layer.free()


func test_collision_counts_by_its_physics_layer_and_its_share_of_the_tile() -> void:
	var layer := Tiles.row([GRASS, MUD, WATER, Tiles.FENCE])
	layer.tile_set.add_physics_layer()
	layer.tile_set.set_physics_layer_collision_layer(1, 0b100)
	Tiles.add_box(layer, GRASS, Rect2(-4, -4, 8, 8))
	Tiles.add_box(layer, MUD, Rect2(-8, -8, 16, 16), 1)
	# These two halves overlap, and cover three quarters together.
	Tiles.add_box(layer, WATER, Rect2(-8, -8, 16, 8))
	Tiles.add_box(layer, WATER, Rect2(-8, -8, 8, 16), 1)
	_reads(layer, {}, "###.")
	_reads(layer, {"collision_mask": 1}, "#.#.")
	_reads(layer, {"collision_mask": ~1}, ".##.")
	_reads(layer, {"collision_mask": 2}, "....")
	_reads(layer, {"collision_mask": 1, "collision_coverage": 0.5}, "..#.")
	_reads(layer, {"collision_coverage": 0.75}, ".##.")
	_reads(layer, {"collision_coverage": 0.76}, ".#..")
	layer.free()


func test_a_callback_decides_once_for_each_distinct_tile() -> void:
	var layer := Tiles.row([GRASS, ROCK, MUD, WATER, GRASS, ROCK])
	var asked := []
	var decide := func(data: TileData, source: int, coords: Vector2i, alternative: int, own: Node):
		asked.append(coords.x)
		same([data, source, alternative, own], [Tiles.data(layer, coords.x), 0, 0, layer])
		return [true, false, 2.5, {"terrain": 3, "weight": 4}][coords.x]
	var map := FastGridMap.from_tile_map_layer(layer, {"tile_callback": decide})
	same([Tiles.drawing(map), asked], ["#...#.", [GRASS, ROCK, MUD, WATER]])
	same([Array(map.get_weights()).slice(2, 4), map.get_terrain(Vector2i(3, 0))], [[2.5, 4.0], 3])
	var mud := func(data: TileData): return true if data.get_custom_data("cost") > 1 else null
	_reads(layer, {"tile_callback": mud}, ".##..#")
	layer.free()


func test_a_callback_may_use_the_sync_or_free_a_layer() -> void:
	var layer := Tiles.row([GRASS, MUD])
	var sync := Tiles.synced(layer, tree.root)
	sync.tile_callback = func(data: TileData):
		sync.update()
		return sync.map != null and data.get_custom_data("cost") > 1
	same(Tiles.drawing(sync.map), ".#")
	Tiles.paint(layer, Vector2i(2, 0), WATER)
	await frames()
	same(Tiles.drawing(sync.map), ".#.")
	var doomed := [Tiles.row([ROCK, MUD, WATER])]
	sync.tile_map_layers = [doomed[0], layer]
	sync.tile_callback = func():
		if doomed:
			doomed.pop_back().free()
	await frames()
	same([doomed, Tiles.drawing(sync.map)], [[], "..."])
	layer.free()


func test_a_bad_setting_is_refused_with_its_cure() -> void:
	var layer := Tiles.row([GRASS, MUD])
	for case in [
		[{"solid_values": [0]}, "solid_data is empty"],
		[{"solid_data": "solid", "solid_values": ["wall"]}, "change solid_values"],
		[{"solid_data": "kind"}, "solid_values"],
		[{"solid_values": "wall"}, "Array"],
		[{"weight_data": "kind", "weight_values": {1: -2}}, "weight_values[1]"],
		[{"terrain_data": "kind", "terrain_values": {1: 256}}, "255"],
		[{"require_navigation": true}, "Navigation Layers"],
		[{"collision_coverage": NAN}, "from 0 to 1"],
		[{"collision_mask": 1 << 40}, "collision_mask"],
		[{"wall_layers": ["walls"]}, "wall_layers[0]"],
		[{"wall_layers": [1]}, "no layer 1"],
		[{"ignored_layer_indices": [1]}, "ignored_layer_indices"],
		[{"ignored_layer_indices": [0]}, "every layer"],
		[{"tile_callback": 1}, "Callable"],
		[{"tile_callback": func(): return "wall"}, "a bool"],
		[{"tile_callback": func(): return -1}, "from 0 up"],
		[{"tile_callback": func(_cell: Vector2i): return true}, "argument 1 has the wrong type"],
		[{"tile_callback": func(_tiles: TileSet): return true}, "(data: TileData, source: int"],
		[{"tile_callback": func(_data, _cell: Vector2i): return true}, "argument 2"],
		[{"tile_callback": Callable(layer, "missing")}, "cannot be called"],
	]:
		same(FastGridMap.from_tile_map_layer(layer, case[0]), null)
		refused([case[1]])
	var other := Node2D.new()
	same(FastGridMap.from_tile_map(other), null)
	refused(["tile_map", "Node2D", "TileMap"])
	other.free()
	layer.free()


func test_the_new_settings_are_saved_with_a_scene() -> void:
	var layer := Tiles.row([GRASS, MUD, WATER])
	var walls := Tiles.row([GRASS])
	var sync := FastGridTileSync.new()
	for node in [walls, sync]:
		layer.add_child(node, true)
		node.owner = layer
	sync.wall_layers += [walls]
	check(sync.wall_layers.is_read_only(), "append() would be lost, so it must be an error")
	sync.solid_data = "kind"
	sync.solid_values = [7]
	sync.weight_data = "cost"
	sync.weight_values = {3.0: 5}
	var scene := PackedScene.new()
	scene.pack(layer)
	var copy: Node = reloaded(scene, "tscn").instantiate()
	var map: FastGridMap = copy.get_child(1).map
	same([Tiles.drawing(map), map.get_weight(Vector2i(1, 0))], ["#.#", 5.0])
	layer.free()
	copy.free()


func test_the_older_tile_map_is_read_and_followed() -> void:
	var tile_map := TileMap.new()
	var model := Tiles.layer()
	tile_map.tile_set = model.tile_set
	tile_map.add_layer(1)
	tile_map.position = Vector2(100, 0)
	# A child of the game's own is not one of the layers.
	tile_map.add_child(model)
	Tiles.paint(model, Vector2i(0, 0), ROCK)
	for x in 4:
		tile_map.set_cell(0, Vector2i(x, 0), 0, Vector2i(ROCK if x == 1 else GRASS, 0))
	tile_map.set_cell(1, Vector2i(3, 0), 0, Vector2i(MUD, 0))
	same(Tiles.drawing(FastGridMap.from_tile_map(tile_map)), ".#..")
	same(Tiles.drawing(FastGridMap.from_tile_map_layers([tile_map, model])), "##..")
	_reads(tile_map, {"wall_layers": [1]}, ".#.#")
	_reads(tile_map, {"wall_layers": [1], "ignored_layer_indices": [0]}, "#")
	var sync := FastGridTileSync.new()
	tile_map.add_child(sync)
	tree.root.add_child(tile_map)
	same(sync.cell_to_global(Vector2i(1, 0)), Vector2(124, 8))
	for case in [
		[tile_map.set_cell.bind(1, Vector2i(2, 0), 0, Vector2i(ROCK, 0)), ".##."],
		[tile_map.set_layer_enabled.bind(0, false), "..#."],
		[tile_map.add_layer.bind(2), "..#."],
		[tile_map.set_cell.bind(2, Vector2i(4, 0), 0, Vector2i(ROCK, 0)), "..#.#"],
		[tile_map.remove_layer.bind(1), "....#"],
		[sync.set_wall_layer_indices.bind([0]), "#####"],
		[tile_map.move_layer.bind(1, 0), "....#"],
		[tile_map.erase_cell.bind(1, Vector2i(0, 0)), "#...#"],
		[sync.set_ignored_layer_indices.bind([0]), "..."],
		[tile_map.set_cell.bind(0, Vector2i(2, 0), 0, Vector2i(ROCK, 0)), "..."],
		[sync.set_ignored_layer_indices.bind([]), ".#.#"],
	]:
		case[0].call()
		await frames()
		same(Tiles.drawing(sync.map), case[1], case[0].get_method())
	tile_map.free()


func test_the_centres_of_a_path_are_the_middles_of_its_tiles() -> void:
	var layer := Tiles.layer(Rect2i(-3, -3, 7, 7))
	Tiles.paint(layer, Vector2i.ZERO, ROCK)
	for shape in 4:
		layer.tile_set.tile_shape = shape
		var path := FastGridMap.from_tile_map_layer(layer).find_path(
			Vector2i(-3, 0), Vector2i(3, 0)
		)
		check(path.get_turning_cells().size() > 2)
		for kind in ["get_", "get_turning_", "get_smooth_"]:
			var middles := Array(path.call(kind + "cells")).map(layer.map_to_local)
			same(path.call(kind + "centers"), PackedVector2Array(middles), kind)
	layer.free()


func test_tiles_beyond_16_bits_are_read_and_followed() -> void:
	var layer := Tiles.layer(Rect2i(32766, -40000, 4, 1))
	var sync := Tiles.synced(layer, tree.root)
	same(sync.map.region, Rect2i(32766, -40000, 4, 1))
	Tiles.paint(layer, Vector2i(32769, -40000), ROCK)
	sync.update()
	same(Tiles.drawing(sync.map), "...#")
	layer.free()


func test_a_map_that_looks_wrong_warns_with_the_setting_to_try() -> void:
	_warns(Tiles.row([GRASS, GRASS, ROCK, GRASS, GRASS]), [])
	_warns(Tiles.row([GRASS, GRASS, -1, GRASS, GRASS]), [])
	_warns(Tiles.row([GRASS, GRASS, MUD, GRASS, GRASS]), ["No cell", "wall_layers"])
	_warns(Tiles.row([ROCK, -1, -1, ROCK, ROCK]), ["Every cell", "empty_is_solid"])
	_warns(Tiles.row([ROCK, ROCK, ROCK, ROCK, ROCK]), ["Every cell", "collision_mask"])
	_warns(Tiles.row([GRASS, -1, -1, GRASS, -1, -1, GRASS]), ["wall_layers"])
	_warns(Tiles.row([GRASS, ROCK, Tiles.FENCE]), ['solid_data to "solid".'])
	for case in [
		["is_walkable", {GRASS: true}, "solid_values to [false]"],
		["not_walkable", {MUD: true}, 'solid_data to "not_walkable".'],
		["type", {MUD: "Wall"}, 'solid_values to ["Wall"]'],
	]:
		var marked := Tiles.row([GRASS, ROCK, MUD])
		Tiles.add_data(marked, case[0], case[1])
		_warns(marked, [case[0], case[2]])
	var layer := Tiles.row([GRASS, ROCK, MUD])
	_add_navigation(layer)
	_warns(layer, ["require_navigation"])
	layer = Tiles.row([GRASS, ROCK, MUD])
	Tiles.add_data(layer, "blocks_sight", {MUD: true})
	_warns(layer, [])
	layer = Tiles.row([GRASS, GRASS, -1, GRASS, GRASS])
	layer.name = "Walls"
	_warns(layer, ['"Walls"', "wall_layers"])


func test_a_layer_of_walls_that_is_not_read_is_reported() -> void:
	for case in [
		["Rocks", ROCK, "tile_map_layers"], ["Walls", MUD, "wall_layers"], ["Bushes", MUD]
	]:
		for is_sibling in [true, false]:
			var level := Node2D.new()
			var ground := Tiles.row([GRASS, GRASS, -1, GRASS, GRASS])
			var other := Tiles.row([case[1]])
			other.name = case[0]
			tree.root.add_child(level)
			var sync := Tiles.synced(ground, level)
			(level if is_sibling else ground).add_child(other)
			var warnings := sync.get_warnings()
			if same(warnings.size(), case.size() - 2, str(warnings)) and warnings:
				check(case[0] in warnings[0] and case[2] in warnings[0], warnings[0])
			sync.tile_map_layers = [ground, other]
			sync.ignored_layer_indices = [1]
			same(Array(sync.get_warnings()), [])
			sync.ignored_layer_indices = []
			sync.tile_map_layers = []
			other.add_child(FastGridTileSync.new())
			same(Array(sync.get_warnings()), [], "another sync reads the layer")
			level.free()


## Checks the options on a map that is read once, and as the properties of a sync.
func _reads(layer: Node2D, options: Dictionary, expected: String) -> FastGridMap:
	var map := FastGridMap.from_tile_map_layer(layer, options)
	same(Tiles.drawing(map), expected, str(options))
	var sync := FastGridTileSync.new()
	layer.add_child(sync)
	for name in options:
		sync.set(name, options[name])
	same(sync.map.to_bytes(), map.to_bytes(), str(options))
	sync.free()
	return map


func _warns(layer: TileMapLayer, words: Array) -> void:
	var sync := FastGridTileSync.new()
	layer.add_child(sync)
	var warnings := sync.get_warnings()
	if same(warnings.size(), mini(words.size(), 1), str(warnings)):
		for word in words:
			check(word in warnings[0], warnings[0])
	layer.free()


func _add_navigation(layer: TileMapLayer) -> void:
	layer.tile_set.add_navigation_layer()
	var polygon := NavigationPolygon.new()
	polygon.vertices = Tiles.corners(Rect2(-8, -8, 16, 16))
	polygon.add_polygon([0, 1, 2, 3])
	Tiles.data(layer, GRASS).set_navigation_polygon(0, polygon)
