extends Suite
## What scripts do to a synced map and to its layer.


class Echo:
	extends FastGridTileLayer

	var calls_super_first := false

	# Godot 4.4 added this callback.
	func _update_cells(coords: Array[Vector2i], forced_cleanup: bool) -> void:
		if calls_super_first:
			super(coords, forced_cleanup)
		for cell in coords.filter(func(own): return own.y == 0):
			set_cell(cell + Vector2i.DOWN, 0, get_cell_atlas_coords(cell))
		if not calls_super_first:
			super(coords, forced_cleanup)


func test_what_a_script_sets_when_ready_lasts() -> void:
	# The larger layer is read in bulk when the engine reports all of its cells.
	for side in [3, 20]:
		var layer := Tiles.layer(Rect2i(0, 0, side, side))
		Tiles.paint(layer, Vector2i(2, 2), Tiles.ROCK)
		var edit := func(map: FastGridMap):
			map.set_solid(Vector2i(0, 0))
			map.set_solid(Vector2i(2, 2), false)
			map.set_weight(Vector2i(1, 0), 5.0)
		var expected := FastGridMap.from_tile_map_layer(layer)
		edit.call(expected)
		layer.ready.connect(func(): edit.call(layer.get_child(0).map))
		var sync := Tiles.synced(layer, tree.root)
		await frames()
		same(sync.map.to_bytes(), expected.to_bytes())
		layer.tile_set.emit_changed()
		sync.top_layer_decides = true
		await frames()
		same(sync.map.to_bytes(), expected.to_bytes())
		Tiles.paint(layer, Vector2i(0, 0), Tiles.MUD)
		sync.update()
		same([sync.map.is_solid(Vector2i(0, 0)), sync.map.get_weight(Vector2i(1, 0))], [false, 5.0])
		layer.free()


func test_a_level_can_paint_and_edit_when_ready_after_an_obstacle_read_it() -> void:
	var layer := Tiles.row([Tiles.ROCK])
	var obstacle := FastGridObstacle.new()
	obstacle.shape = Physics.box(Vector2(8, 8))
	obstacle.position = Vector2(56, 8)
	layer.add_child(obstacle)
	var generate := func():
		for x in 4:
			Tiles.paint(layer, Vector2i(x, 0), Tiles.GRASS)
		for x in 2:
			layer.get_child(1).map.set_solid(Vector2i(x, 0))
	layer.ready.connect(generate)
	var sync := Tiles.synced(layer, tree.root)
	await frames()
	same(Tiles.drawing(sync.map), "##.#")
	layer.free()


func test_bytes_that_are_loaded_when_ready_last() -> void:
	var saved := Maps.noisy(16).to_bytes()
	for side in [4, 16, 24]:
		var layer := Tiles.layer(Rect2i(0, 0, side, side))
		layer.ready.connect(func(): layer.get_child(0).map.load_bytes(saved))
		var sync := Tiles.synced(layer, tree.root)
		await frames()
		same(sync.map.to_bytes(), saved, str(side))
		layer.free()


func test_a_tile_that_is_set_during_an_update_reaches_the_map() -> void:
	if Grids.is_before(4):
		check(not ClassDB.class_has_method("TileMapLayer", "_update_cells"))  # Godot 4.4 added it.
		return
	for kind in 3:
		var layer := Tiles.layer(Rect2i(0, 0, 3, 2))
		layer.set_script(Echo if kind < 2 else FastGridTileLayer)
		if kind < 2:
			layer.calls_super_first = kind == 1
		else:
			var echo := func(cell):
				layer.set_cell(Vector2i(cell.x, 1), 0, layer.get_cell_atlas_coords(cell))
			layer.cells_updated.connect(func(edited): edited.map(echo))
		var sync := Tiles.synced(layer, tree.root)
		await frames()
		Tiles.paint(layer, Vector2i(0, 0), Tiles.ROCK)
		sync.update()
		same(Tiles.drawing(sync.map), "#..#..")
		Tiles.paint(layer, Vector2i(2, 0), Tiles.ROCK)
		await until(func(): return Tiles.drawing(sync.map) == "#.##.#")
		layer.free()


func test_a_tile_that_a_scene_tile_sets_reaches_the_map() -> void:
	var layer := Tiles.layer(Rect2i(0, 0, 3, 1))
	var sync := Tiles.synced(layer, tree.root)
	layer.child_entered_tree.connect(func(_scene): Tiles.paint(layer, Vector2i(2, 0), Tiles.ROCK))
	Tiles.paint_scene(layer, Vector2i(0, 0), Node2D.new())
	await until(func(): return Tiles.drawing(sync.map) == "..#")
	var source := layer.get_cell_source_id(Vector2i(0, 0))
	Tiles.paint(layer, Vector2i(2, 0), Tiles.GRASS)
	await until(func(): return Tiles.drawing(sync.map) == "...")
	layer.set_cell(Vector2i(1, 0), source, Vector2i.ZERO, 1)
	await until(func(): return Tiles.drawing(sync.map) == "..#")
	layer.free()


func test_only_a_script_that_the_game_chose_is_packed() -> void:
	for script in [null, FastGridTileLayer]:
		var layer := Tiles.layer(Rect2i(0, 0, 2, 1))
		layer.set_script(script)
		var sync := Tiles.synced(layer, tree.root)
		sync.owner = layer
		await frames()
		same(layer is FastGridTileLayer, script != null or not Grids.is_before(4))
		var scene := PackedScene.new()
		scene.pack(layer)
		for copy in [reloaded(scene, "tscn").instantiate(), layer.duplicate()]:
			check(copy.get_script() == script, str(copy.get_script()))
			tree.root.add_child(copy)
			await frames()
			Tiles.paint(copy, Vector2i(1, 0), Tiles.ROCK)
			await frames()
			same(Tiles.drawing(copy.get_child(0).map), ".#")
			copy.free()
		layer.free()


func test_many_edits_at_once_do_not_shrink_the_map() -> void:
	var layer := Tiles.layer(Rect2i(0, 0, 20, 20))
	var sync := Tiles.synced(layer, tree.root)
	await frames()
	layer.clear()
	Tiles.paint(layer, Vector2i(20, 0), Tiles.MUD)
	await frames()
	same([sync.map.region, sync.map.get_solids().count(0)], [Rect2i(0, 0, 21, 20), 1])
	same(sync.map.get_weight(Vector2i(20, 0)), 3.0)
	layer.free()
