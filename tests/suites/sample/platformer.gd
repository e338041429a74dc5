extends Suite
## Plays the platformer scene of the sample project.

const SCENE := "res://platformer/platformer.tscn"


func test_the_hero_jumps_and_climbs_to_the_goal_and_never_enters_a_wall() -> void:
	var scene: Node2D = load(SCENE).instantiate()
	tree.root.add_child(scene)
	scene.set_process(false)
	var kinds: PackedInt32Array = scene.moves.find_path(scene.START, scene.goal).get_step_kinds()
	check(FastGridMap.LINK_KIND_JUMP in kinds and FastGridMap.LINK_KIND_LADDER in kinds, str(kinds))
	for goal in [scene.goal, Vector2i(20, 14)]:
		scene._unhandled_input(_click(scene.to_global(scene.level.get_cell_center(goal))))
		var walls := 0
		for _frame in 1500:
			scene._process(1.0 / 60.0)
			var cell: Vector2i = scene.level.get_cell_at(scene.hero.position)
			if scene.level.is_in_bounds(cell) and scene.level.get_terrain(cell) == 0:
				walls += int(scene.level.is_solid(cell))
		same([scene.hero.position, walls], [scene.level.get_cell_center(goal), 0])

	scene.goal = Vector2i(27, 1)
	for key in [KEY_L, KEY_J, KEY_J, KEY_J]:
		var event := InputEventKey.new()
		event.keycode = key
		event.pressed = true
		scene._unhandled_input(event)
	same(scene.hud.status.text, "Jump height: 1. There is no path.")
	scene.free()


func test_a_click_in_the_air_never_picks_a_goal_beyond_a_floor() -> void:
	var scene: Node2D = load(SCENE).instantiate()
	tree.root.add_child(scene)
	var level: FastGridMap = scene.level
	var drops := 0
	for index in level.region.get_area():
		var cell := Vector2i(index % level.region.size.x, index / level.region.size.x)
		if not level.is_solid(cell):
			scene._unhandled_input(_click(scene.to_global(level.get_cell_center(cell))))
			var column := level.get_line(cell, scene.goal)
			check(scene.goal.x == cell.x and not column.any(level.is_solid), str(cell))
			drops += int(column.size() > 2 and not scene.moves.is_solid(scene.goal))
	check(drops > 50, str(drops))
	scene.free()


static func _click(position: Vector2) -> InputEventMouseButton:
	var event := InputEventMouseButton.new()
	event.button_index = MOUSE_BUTTON_LEFT
	event.position = position
	event.pressed = true
	return event
