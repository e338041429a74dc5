extends SceneTree
## Saves the pictures that show measured times. Run `cargo xtask pictures` on an idle machine.

var _studio := Studio.new()


func _initialize() -> void:
	root.add_child(_studio)
	await process_frame
	var playground := await _studio.show_sample("playground")
	while playground.is_timing():
		await process_frame
	await _studio.save("playground")
	await _frame_budget()
	quit()


## Without a graphics card, drawing a frame takes longer than everything that the scene measures.
## So the scene runs with drawing turned off, and the picture says so.
func _frame_budget() -> void:
	var scene := await _studio.show_sample("frame_budget")
	while not scene.is_map_drawn():
		await process_frame
	RenderingServer.render_loop_enabled = false
	Engine.max_fps = 60
	await create_timer(0.5).timeout
	_studio.press(KEY_SPACE)
	while scene.is_running:
		await process_frame
	RenderingServer.render_loop_enabled = true
	var help: Label = scene.hud.get_node("Help")
	help.text = "These frames were measured with drawing turned off, at up to 60 frames per second."
	await _studio.save("frame-budget")
