extends Suite
## Plays the 3D scene of the sample project.


func test_the_unit_walks_over_the_bridge_and_back_under_it() -> void:
	var viewport := SubViewport.new()
	viewport.size = Vector2i(1280, 720)
	var scene: Node3D = load("res://terraces/terraces.tscn").instantiate()
	viewport.add_child(scene)
	tree.root.add_child(viewport)
	scene.follower.process_callback = FastGridFollower3D.PROCESS_CALLBACK_MANUAL
	await Physics.settle(tree)
	var walked := _walk(scene)
	check(walked[-1] == Vector3i(13, 2, 2) and Vector3i(7, 1, 2) in walked, str(walked))
	check(Vector3i(5, 5, 1) in walked and Vector3i(2, 3, 2) in walked, "it takes both ramps")
	_click(scene, Vector3i(12, 5, 1))
	same(scene.hud.status.text, "No ramp leads there.")
	_click(scene, Vector3i(7, 2, 0))
	same(_walk(scene)[-1], Vector3i(7, 2, 0))
	var under: FastGridWorldPath = scene.world.find_path(Vector3i(7, 2, 0), Vector3i(7, 0, 0))
	same(under.cost, 2.0)
	viewport.free()


func _walk(scene: Node3D) -> Array:
	var walked := []
	for _tick in 400:
		scene.follower.advance(0.03)
		var cell: Vector3i = scene.world.global_to_cell(scene.unit.global_position)
		if cell not in walked:
			walked.append(cell)
	return walked


func _click(scene: Node3D, cell: Vector3i) -> void:
	var click := InputEventMouseButton.new()
	click.button_index = MOUSE_BUTTON_LEFT
	click.pressed = true
	click.position = scene.camera.unproject_position(scene.world.cell_to_global(cell))
	scene.get_viewport().push_input(click, true)
