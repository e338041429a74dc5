extends SceneTree
## Saves the pictures that show no measured time. `cargo xtask pictures` runs this script with a
## fixed frame rate, so that the pictures are the same every time.

var _studio := Studio.new()


func _initialize() -> void:
	root.add_child(_studio)
	await process_frame
	await _samples()
	await _tutorial()
	await _studio.show_scene(RulesDiagram.new(), RulesDiagram.AREA)
	await _studio.save("rules")
	await _studio.show_scene(HexDiagram.new(), HexDiagram.AREA)
	await _studio.save("hexes")
	await DemoAnimation.new().record(_studio)
	quit()


func _samples() -> void:
	await TurnBasedPictures.save(_studio)

	for sample: String in ["treasure", "platformer"]:
		await _studio.show_sample(sample)
		await _studio.save(sample)

	await _studio.show_sample("free_space")
	await _studio.wait_frames(45)
	await _studio.save("free-space")

	var rts := await _studio.show_sample("rts")
	for _tick: int in 900:
		rts.crowd.advance(1.0 / 60)
	await _studio.wait_frames(2)
	await _studio.save("rts")

	await _studio.show_sample("robot")
	await _studio.wait_frames(45)
	await _studio.save("robot")

	await _studio.show_sample("terraces")
	await _studio.wait_frames(45)
	await _studio.save("terraces")

	await _studio.show_sample("warehouse")
	await _studio.wait_frames(300)
	await _studio.save("warehouse")

	await _studio.show_sample("stepping")
	for _step: int in 44:
		_studio.press(KEY_SPACE)
	await _studio.wait_frames(10)
	await _studio.save("stepping")

	DemoAnimation.simulate(await _studio.show_sample("tower_defence"), 30)
	await _studio.save("tower-defence")


func _tutorial() -> void:
	var level: Node2D = load("res://click_to_move/level.tscn").instantiate()
	var layer: TileMapLayer = level.get_node("TileMapLayer")
	var view: FastGridDebugView = level.get_node("FastGridDebugView")
	var unit: Sprite2D = level.get_node("Unit")
	view.hide()
	unit.hide()
	var area := Rect2(Vector2.ZERO, layer.get_used_rect().size * layer.tile_set.tile_size)
	await _studio.show_scene(level, area, 0.75)
	await _studio.save("tutorial-level")

	view.show()
	unit.show()
	await _studio.wait_frames(10)
	await _studio.save("tutorial-solid")

	_studio.click(layer.map_to_local(Vector2i(14, 2)))
	await _studio.wait_frames(65)
	await _studio.save("tutorial-walk")
