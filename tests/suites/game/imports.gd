extends Suite
## Maps from images, text and Moving AI files.

const FILE := "type octile\nheight 2\nwidth 4\nmap\n.G@T\nSOW.\n"


func test_an_image_of_any_format_gives_the_same_walls() -> void:
	var source := Image.create(16, 72, true, Image.FORMAT_RGBA8)
	source.fill(Color.WHITE)
	source.fill_rect(Rect2i(4, 60, 4, 8), Color.BLACK)
	var expected := FastGridMap.from_image(source).get_solids()
	same([expected.count(1), expected[60 * 16 + 4]], [32, 1])
	var formats := {}
	for number in Image.FORMAT_MAX + 15:
		var image: Image = source.duplicate()
		if number >= Image.FORMAT_MAX:
			var packing := number - Image.FORMAT_MAX
			image.compress_from_channels([0, 2, 3][packing / 5], packing % 5 + 1)
		elif number < Image.FORMAT_DXT1 or number > Image.FORMAT_ASTC_8x8_HDR:
			image.clear_mipmaps()
			image.convert(number)
		errors.take()
		var before := image.get_data()
		var map := FastGridMap.from_image(image)
		if map:
			same(map.get_solids(), expected, "format %d" % image.get_format())
			formats[image.get_format()] = true
		else:
			check("decompress" in errors.take()[-1])
		same(image.get_data(), before)
	check(formats.size() >= 22, str(formats.keys()))


func test_options_choose_the_channel_the_threshold_and_the_cost() -> void:
	var image := Image.create(4, 1, false, Image.FORMAT_RGBAF)
	var colors := [Color.RED, Color(0, 0, 0, 0), Color(0.75, 0.75, 0.75), Color(0, 1, 1)]
	for x in 4:
		image.set_pixel(x, 0, colors[x])
	for case in [
		[{}, [1, 0, 0, 0]],
		[{"threshold": 0.77}, [1, 0, 1, 0]],
		[{"light_is_wall": true}, [0, 0, 1, 1]],
		[{"channel": "red"}, [0, 0, 0, 1]],
		[{"channel": "alpha"}, [0, 1, 0, 0]],
	]:
		same(Array(FastGridMap.from_image(image, case[0]).get_solids()), case[1], str(case[0]))
	var map := FastGridMap.from_image(image, {"max_weight": 5})
	same([map.get_weight(Vector2i(1, 0)), map.get_weight(Vector2i(2, 0))], [1.0, 3.0])
	var again := FastGridMap.from_image(map.to_image(5), {"max_weight": 5})
	same(again.get_solids(), map.get_solids())
	check(absf(again.get_weight(Vector2i(2, 0)) - 3) < 0.05)
	for bad in [{"threshold": NAN}, {"channel": "hue"}, {"downscale": 0}, {"thicken": 1.5}]:
		same(FastGridMap.from_image(image, bad), null)
		refused(["from_image", bad.keys()[0]])
	FastGridMap.from_image(Image.new())
	refused(["no pixels"])


func test_thickening_and_downscaling_are_those_of_trying_every_pixel() -> void:
	for number in 24:
		var dice := seeded(number)
		var image := Image.create(23, 17, false, Image.FORMAT_L8)
		image.fill(Color.WHITE)
		var walls := [0, 1, 2].map(func(_wall): return cell_in(dice, Rect2i(0, 0, 23, 17)))
		walls.map(func(wall): image.set_pixelv(wall, Color.BLACK))
		var options := {"thicken": number % 6, "downscale": 1 + number / 6}
		var map := FastGridMap.from_image(image, options)
		var expected := {}
		for index in 23 * 17:
			var pixel := Vector2i(index % 23, index / 23)
			if walls.any(func(wall): return wall.distance_to(pixel) <= options.thicken):
				expected[map.get_cell_at(Vector2(pixel))] = true
		check(expected.keys().all(map.is_solid), str(options))
		same(map.get_solids().count(1), expected.size(), str(options))


func test_a_slanted_line_one_pixel_wide_is_a_wall_at_any_scale() -> void:
	var image := Image.create(40, 40, false, Image.FORMAT_L8)
	for at in 40:
		image.set_pixel(at, at, Color.WHITE)
	for scale in [1, 3, 8]:
		var map := FastGridMap.from_image(image, {"downscale": scale, "light_is_wall": true})
		var ends := [Vector2(38, 1), Vector2(1, 38)].map(map.get_cell_at)
		same(map.find_path(ends[0], ends[1]).status, FastGridPath.STATUS_UNREACHABLE)


func test_text_reads_the_same_however_it_is_typed() -> void:
	var map := FastGridMap.from_text([".#3", "~x."], {"~": {"terrain": 2}, "x": true, "3": 0.5})
	same(Array(map.get_solids()), [0, 1, 0, 0, 1, 0])
	same([map.get_weight(Vector2i(2, 0)), map.get_terrain(Vector2i(0, 1))], [0.5, 2])
	var clean := FastGridMap.from_text(".#9\n#..").to_bytes()
	for text in [char(0xFEFF) + ".#9\r\n#..\r\n", "\n\t.#9 \n\n\t#..\n\t", ".#9\r#.."]:
		same(FastGridMap.from_text(text).to_bytes(), clean, text)
	same(FastGridMap.from_text(" #\n  ", {" ": false}).region, Rect2i(0, 0, 2, 2))
	for case in [["..\n\n...", "line 3"], ["..\n.x", "'x'"], ["", "no rows"], [5, "String"]]:
		same(FastGridMap.from_text(case[0]), null)
		refused(["from_text", case[1]])
	for legend in [[{"ab": 1}, "one letter"], [{"a": -1}, "-1"], [{"a": {"cost": 1}}, "weight"]]:
		FastGridMap.from_text(".", legend[0])
		refused([legend[1]])


func test_a_moving_ai_file_reads_the_same_however_it_is_saved() -> void:
	var clean := _read(FILE.to_utf8_buffer())
	same([clean.region, Array(clean.get_solids())], [Rect2i(0, 0, 4, 2), [0, 0, 1, 1, 0, 1, 1, 0]])
	for text in [
		char(0xFEFF) + FILE.replace("\n", "\r\n"),
		"\n" + FILE.replace("\n", " \r\r\n"),
		FILE.to_upper().replace(" ", "\t").strip_edges(),
	]:
		same(_read(text.to_utf8_buffer()).to_bytes(), clean.to_bytes(), text)
	for case in [
		[FILE.replace("SOW.", "SOW"), "line 6"],
		[FILE.replace("@", "?"), "line 5"],
		[FILE.replace("2", "two"), "line 2"],
		[FILE.replace("2", "999999999"), "2 rows"],
		[FILE.replace("2", "99999999999"), "2 rows" if OS.has_feature("64") else "is not a valid height"],
		[FILE.replace("width 4\n", ""), "missing"],
		["", "map"],
	]:
		same(_read(case[0].to_utf8_buffer()), null)
		refused(["from_moving_ai_file", "saved_by_test.map", case[1]])
	_read((char(0xFEFF) + FILE).to_utf16_buffer())
	refused(["UTF-8"])
	FastGridMap.from_moving_ai_file("res://nowhere.map")
	refused(["does not exist"])


func _read(bytes: PackedByteArray) -> FastGridMap:
	var path := "res://saved_by_test.map"
	FileAccess.open(path, FileAccess.WRITE).store_buffer(bytes)
	var map := FastGridMap.from_moving_ai_file(path)
	DirAccess.remove_absolute(path)
	return map
