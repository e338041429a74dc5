extends Suite
## Plays the tactics scene and the roguelike scene.


func test_a_far_click_walks_one_turn_and_a_click_on_an_enemy_attacks_it() -> void:
	var scene := await _open("tactics")
	var scout: TacticsUnit = scene.units[0]
	var motion := InputEventMouseMotion.new()
	motion.position = scene.sync.cell_to_global(Vector2i(17, 10))
	tree.root.push_input(motion, true)
	var end_of_turn: Vector2i = scene.turns[0].get_cells()[-1]
	check(scene.turns.size() > 1 and scene.movement_range.is_reached(end_of_turn))
	await _click_and_wait(scene, Vector2i(17, 10))
	same([scout.cell, scene.sync.global_to_cell(scout.position)], [end_of_turn, end_of_turn])

	await _click_and_wait(scene, scene.units[1].cell)
	await _click_and_wait(scene, Vector2i(5, 9))
	same(scene.enemies.size(), 2)
	same(scene.sync.map.get_distance(scene.selected.cell, Vector2i(5, 9)), 1.0)
	scene.free()


func test_enemies_close_in_and_attack_only_threatened_cells() -> void:
	var scene := await _open("tactics")
	var map: FastGridMap = scene.sync.map
	Engine.time_scale = 20
	for _turn in 5:
		var occupied := []
		for unit in scene.units:
			occupied += map.get_footprint(unit.cell, unit.agent)
		var is_threatened := func(cell): return scene.threats[cell.y * map.region.size.x + cell.x] > 0
		var expects_attack := occupied.any(is_threatened)
		_press(KEY_SPACE)
		await until(func(): return scene.movement_range != null)
		same(not scene.hud.status.text.ends_with("0."), expects_attack)
		occupied += scene.enemies.map(func(enemy): return enemy.cell)
		check(occupied.all(func(cell): return occupied.count(cell) == 1))
	Engine.time_scale = 1
	same(scene.hud.status.text, "Enemies in range of your units: 3.")
	scene.free()


func test_the_hero_explores_the_dungeon_and_fights_its_goblins() -> void:
	var scene := await _open("roguelike")
	var dungeon: RoguelikeDungeon = scene.dungeon
	var light := func(x, y): return dungeon.fog.get_pixel(x, y).r8
	same([light.call(8, 3), light.call(9, 3), light.call(9, 6)], [255, 0, 255])
	_press(KEY_RIGHT)
	same(dungeon.hero, Vector2i(4, 3))
	var hurt := 0
	for goal in cells([3, 10, 20, 10, 30, 2, 31, 6, 35, 16, 19, 15]):
		for _turn in 200:
			if dungeon.hero != goal:
				_click(dungeon.map.get_cell_center(goal))
			check(not dungeon.hero in dungeon.goblins)
			check(not dungeon.goblins.keys().any(dungeon.map.is_solid))
			hurt += dungeon.goblins.values().count(1)
		same(dungeon.hero, goal)
	await frames()
	check(hurt > 0 and dungeon.hits_taken > 0 and dungeon.gold.is_empty(), scene.hud.status.text)
	same(light.call(3, 3), 128)
	scene.free()


func _open(title: String) -> Node:
	var scene: Node = load("res://%s/%s.tscn" % [title, title]).instantiate()
	tree.root.add_child(scene)
	await frames()
	return scene


func _press(key: Key) -> void:
	var event := InputEventKey.new()
	event.keycode = key
	event.pressed = true
	tree.root.push_input(event, true)


func _click(point: Vector2) -> void:
	var event := InputEventMouseButton.new()
	event.button_index = MOUSE_BUTTON_LEFT
	event.pressed = true
	event.position = point
	tree.root.push_input(event, true)


func _click_and_wait(scene: Node, cell: Vector2i) -> void:
	_click(scene.sync.cell_to_global(cell))
	await until(func(): return scene.movement_range != null)
