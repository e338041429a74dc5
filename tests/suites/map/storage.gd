extends Suite
## A map as a resource and as bytes.


func test_a_map_survives_files_scenes_copies_and_bytes() -> void:
	var map := _sample()
	var loaded := FastGridMap.new()
	check(loaded.load_bytes(map.to_bytes()))
	var copies := [loaded, map.duplicate(), map.duplicate(true)]
	for extension in ["tres", "res"]:
		copies.append(reloaded(map, extension))
	var node := Node.new()
	node.set_meta("map", map)
	var scene := PackedScene.new()
	scene.pack(node)
	node.free()
	node = reloaded(scene, "tscn").instantiate()
	copies.append(node.get_meta("map"))
	node.free()
	for copy in copies:
		for name in ["region", "offset", "cell_size", "cell_shape", "diagonal_mode"]:
			same(copy.get(name), map.get(name), name)
		same([copy.get_solids(), copy.get_weights()], [map.get_solids(), map.get_weights()])
		copy.set_solid(Vector2i(0, 0))
	check(not map.is_solid(Vector2i(0, 0)))


func test_the_stored_sample_opens() -> void:
	same(load("res://map/format_1.tres").to_bytes(), _sample().to_bytes())


func test_damaged_bytes_are_refused_and_change_nothing() -> void:
	var map := Maps.drawn(["#."])
	var before := map.to_bytes()
	var good := _sample().to_bytes()
	var altered := good.duplicate()
	altered[9] ^= 1
	var newer := good.duplicate()
	newer[4] = 99
	var cases := [
		[good.slice(0, 30), "cut short"], [altered, "altered"], [newer, "update FastGrid"]
	]
	for case in cases + [[PackedByteArray(), "cut short"], ["hello".to_utf8_buffer(), "not a"]]:
		check(not map.load_bytes(case[0]))
		refused(["FastGridMap.load_bytes", case[1]])
		map.data = case[0]
		refused([case[1]])
		same(map.data, before)


func test_saving_a_map_that_could_not_be_read_loses_nothing() -> void:
	var newer := _sample().to_bytes()
	newer[4] = 99
	var map := FastGridMap.new()
	map.data = newer
	refused(["format 99"])
	same(reloaded(map, "tres").data, newer)
	refused(["format 99"])


func test_stored_data_that_is_not_bytes_is_reported_and_kept() -> void:
	var path := "res://damaged_by_test.tres"
	for type in ["FastGridMap", "FastGridWorld", "FastGridWalls"]:
		for text in ['"oops"', "null", "7"]:
			var file := FileAccess.open(path, FileAccess.WRITE)
			file.store_line('[gd_resource type="%s" format=3]' % type)
			file.store_line("[resource]\ndata = " + text)
			file.close()
			var loaded := ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE)
			refused([type, "damaged", text + " instead of bytes"])
			same(var_to_str(bytes_to_var(reloaded(loaded, "tres").data)), text)
			refused([type])
	DirAccess.remove_absolute(path)
	var map := _sample()
	map.set("data", "oops")
	refused(["instead of bytes"])
	same(map.data, _sample().data)


func _sample() -> FastGridMap:
	var map := Maps.drawn([".#3", "0.#"], FastGridMap.DIAGONAL_MODE_NEVER)
	map.region = Rect2i(-40, -1, 45, 3)
	map.offset = Vector2(0.5, -7)
	map.cell_size = Vector2(32, 16)
	map.cell_shape = FastGridMap.CELL_SHAPE_ISOMETRIC_DOWN
	map.set_weight(Vector2i(-40, 1), INF)
	return map
