extends Suite
## Maps from tile map layers, and `FastGridTileSync`.


class Scripted:
	extends TileMapLayer

	var score := 7


class Telling:
	extends FastGridTileLayer


func test_each_option_decides_what_a_tile_is() -> void:
	var layer := Tiles.layer()
	for tile in 5:
		Tiles.paint(layer, Vector2i(tile - 2, 3), tile)
	Tiles.paint(layer, Vector2i(4, 3), Tiles.GRASS)
	var plain := FastGridMap.from_tile_map_layer(layer)
	same([plain.region, Array(plain.get_solids())], [Rect2i(-2, 3, 7, 1), [0, 1, 0, 0, 0, 1, 0]])
	var options := Tiles.DATA.merged({"empty_is_solid": false, "collision_is_solid": false})
	var map := FastGridMap.from_tile_map_layer(layer, options)
	same(Array(map.get_solids()), [0, 0, 0, 0, 1, 0, 0])
	same([map.get_weight(Vector2i(0, 3)), map.get_terrain(Vector2i(1, 3))], [3.0, 7])
	map = FastGridMap.from_tile_map_layer(layer, {"region": Rect2i(-3, 3, 2, 1)})
	same(Array(map.get_solids()), [1, 0])

	var bridge := Tiles.layer(Rect2i(-1, 3, 2, 1))
	for case in [[false, true, 3.0], [true, false, 1.0]]:
		options = Tiles.DATA.merged({"top_layer_decides": case[0]})
		map = FastGridMap.from_tile_map_layers([layer, bridge], options)
		same([map.is_solid(Vector2i(-1, 3)), map.get_weight(Vector2i(0, 3))], case.slice(1))
	layer.free()
	bridge.free()


func test_a_wrong_set_up_is_refused_with_its_cure() -> void:
	var layer := Tiles.layer(Rect2i(0, 0, 2, 1), Tiles.BROKEN)
	for case in [
		[{"weight_data": "speed"}, "speed"],
		[{"solid_data": "cost"}, "bool"],
		[{"terrain_data": "kind"}, "300"],
		[{"solids": true}, "solid_data"],
		[{"region": 3}, "Rect2i"],
		[7, "Dictionary"],
	]:
		same(FastGridMap.from_tile_map_layer(layer, case[0]), null)
		refused(["from_tile_map_layer", case[1]])
	Tiles.paint(layer, Vector2i(30000, 30000), Tiles.GRASS)
	FastGridMap.from_tile_map_layer(layer)
	refused(["limit"])
	layer.tile_set = null
	FastGridMap.from_tile_map_layer(layer)
	refused(["tile_set"])
	FastGridMap.from_tile_map_layer(null)
	refused(["null"])
	FastGridMap.from_tile_map_layers([layer, 3])
	refused(["layers[1]"])
	layer.free()


func test_the_map_follows_edits_to_any_kind_of_layer() -> void:
	for script in [null, Scripted, Telling]:
		var layer := Tiles.layer(Rect2i(0, 0, 6, 6))
		layer.set_script(script)
		var sync := Tiles.synced(layer, tree.root)
		var map := sync.map
		var link := map.add_link(Vector2i(1, 1), Vector2i(4, 4), 1.0)
		var signals := []
		sync.map_changed.connect(func(): signals.append(true))
		var dice := seeded(1)
		for turn in 12:
			layer.visible = turn % 3 > 0
			for _edit in 6:
				Tiles.paint(
					layer, cell_in(dice, Rect2i(0, 0, 6, 6).grow(turn)), dice.randi() % 6 - 1
				)
			if turn % 2:
				sync.update()
			else:
				await frames()
			var fresh := FastGridMap.from_tile_map_layer(
				layer, Tiles.DATA.merged({"region": map.region})
			)
			check(map.region.encloses(layer.get_used_rect()), "turn %d" % turn)
			same(_cells(map), _cells(fresh), "turn %d" % turn)
		check(signals.size() >= 6 and map.has_link(link) and sync.map == map)
		check(script == null or layer.get_script() == script)
		layer.free()


func test_an_edit_touches_only_its_own_cell_and_a_new_tile_set_all() -> void:
	var layer := Tiles.layer(Rect2i(0, 0, 9, 9))
	var sync := Tiles.synced(layer, tree.root)
	await frames()
	sync.map.set_solid(Vector2i(8, 8))
	Tiles.paint(layer, Vector2i.ONE, Tiles.ROCK)
	await frames()
	same(sync.map.get_solids().count(1), 2)
	layer.tile_set.get_source(0).get_tile_data(Vector2i.ZERO, 0).set_custom_data("cost", 2.0)
	await frames()
	same([sync.map.get_solids().count(1), sync.map.get_weight(Vector2i(5, 5))], [1, 2.0])
	layer.free()


func test_positions_follow_the_layers_shape_and_transform() -> void:
	var layer := Tiles.layer(Rect2i(-4, -4, 9, 9))
	layer.transform = Transform2D(0.7, Vector2(2, 3), 0.1, Vector2(40, -9))
	var sync := Tiles.synced(layer, tree.root)
	var dice := seeded(2)
	for number in 48:
		layer.tile_set.tile_shape = number / 12
		layer.tile_set.tile_layout = number / 2 % 6
		layer.tile_set.tile_offset_axis = number % 2
		var cell := cell_in(dice, Rect2i(-2, -2, 5, 5))
		var centre := layer.to_global(layer.map_to_local(cell))
		check(sync.cell_to_global(cell).is_equal_approx(centre), "tiling %d" % number)
		same(sync.global_to_cell(centre + Vector2(2, 1)), cell)
		check(layer.get_surrounding_cells(cell).all(sync.map.get_neighbors(cell).has))
	layer.free()


func test_settings_are_saved_with_a_scene_and_mistakes_become_warnings() -> void:
	var root := Node2D.new()
	var sync := FastGridTileSync.new()
	var layers := [Tiles.layer(Rect2i(0, 0, 3, 1)), Tiles.layer(Rect2i(1, 0, 1, 1), Tiles.ROCK)]
	for node in layers + [sync]:
		root.add_child(node, true)
		node.owner = root
	check("no TileMapLayer" in sync.get_warnings()[0])
	sync.tile_map_layers = [layers[0], layers[1]]
	sync.diagonal_mode = FastGridMap.DIAGONAL_MODE_NEVER
	sync.region = Rect2i(0, 0, 4, 1)
	sync.empty_is_solid = false
	var scene := PackedScene.new()
	scene.pack(root)
	var copy: Node = reloaded(scene, "tscn").instantiate()
	var map: FastGridMap = copy.get_child(2).map
	same([Array(map.get_solids()), map.diagonal_mode], [[0, 1, 0, 0], 1])
	same(sync.get_warnings(), PackedStringArray())
	layers[1].position.x = 5
	check("transform" in sync.get_warnings()[0])
	layers[1].tile_set.tile_size = Vector2i(8, 8)
	check("sizes" in sync.get_warnings()[0])
	layers[1].free()
	sync.update()
	same([sync.get_warnings().size(), sync.map.get_solids().count(1)], [0, 0])
	root.free()
	copy.free()


func test_a_handler_may_paint_and_update() -> void:
	var layer := Tiles.layer(Rect2i(0, 0, 4, 4))
	var sync := Tiles.synced(layer, tree.root)
	await frames()
	sync.map_changed.connect(Tiles.paint.bind(layer, Vector2i(3, 3), Tiles.ROCK))
	sync.map_changed.connect(sync.update)
	Tiles.paint(layer, Vector2i(2, 2), Tiles.ROCK)
	await frames(5)
	same(sync.map.get_solids().count(1), 2)
	layer.free()


func test_only_what_bears_on_the_tiles_has_them_read_again() -> void:
	var holder := Node.new()
	var layer := Tiles.layer(Rect2i(0, 0, 4, 1), Tiles.MUD)
	var sync := Tiles.synced(layer, holder)
	same(sync.map.get_weight(Vector2i.ZERO), 3.0)
	Tiles.paint(layer, Vector2i(3, 0), Tiles.BROKEN)
	sync.update()
	check("300" in sync.get_warnings()[0])
	tree.root.add_child(holder)
	Tiles.paint(layer, Vector2i(3, 0), Tiles.ROCK)
	sync.weight_data = ""
	await frames()
	same([sync.get_warnings().size(), sync.map.get_weight(Vector2i.ZERO)], [0, 1.0])
	sync.map.set_solid(Vector2i.ZERO)
	layer.self_modulate = Color.RED
	layer.reparent(tree.root)
	await frames()
	same(Array(sync.map.get_solids()), [1, 0, 0, 1])
	layer.free()
	holder.free()


func _cells(map: FastGridMap) -> Array:
	return [map.get_solids(), map.get_weights(), map.get_terrains()]
