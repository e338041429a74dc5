extends Suite
## `FastGridObstacle`, and maps that are filled from physics bodies.

const AREA := Rect2i(-6, -6, 13, 13)


func test_a_door_blocks_the_cells_under_its_parents_shapes() -> void:
	var layer := Tiles.layer(Rect2i(0, 0, 5, 1))
	var sync := Tiles.synced(layer, tree.root)
	var door := Physics.with_shape(StaticBody2D.new(), Physics.box(Vector2(16, 16)), Vector2(24, 8))
	var shape: CollisionShape2D = door.get_child(0)
	var obstacle := FastGridObstacle.new()
	door.add_child(obstacle)
	layer.add_child(door)
	same([Tiles.drawing(sync.map), obstacle.get_warnings().size()], [".#...", 0])
	same(obstacle.get_cells(), cells([1, 0]))
	obstacle.enabled = false
	same(Tiles.drawing(sync.map), ".....")
	var polygon := Tiles.corners(Rect2(-8, -8, 16, 16))
	for case in [
		[obstacle.set_enabled.bind(true), ".#..."],
		[door.translate.bind(Vector2(20, 0)), "..##."],
		[obstacle.set_coverage.bind(0.5), "..#.."],
		[shape.set_disabled.bind(true), "....."],
		[shape.set_disabled.bind(false), "..#.."],
		[shape.shape.set_size.bind(Vector2(44, 16)), ".###."],
		[shape.set_shape.bind(Physics.box(Vector2(16, 16))), "..#.."],
		[shape.translate.bind(Vector2(32, 0)), "....#"],
		[Physics.with_shape.bind(door, polygon, Vector2(8, 8)), "#.#.."],
		[shape.queue_free, "#...."],
		[layer.remove_child.bind(door), "....."],
		[layer.add_child.bind(door), "#...."],
		[door.queue_free, "....."],
	]:
		case[0].call()
		await frames(2)
		same(Tiles.drawing(sync.map), case[1], case[0].get_method())
	layer.free()


func test_a_crate_that_is_pushed_against_a_wall_keeps_to_its_own_cell() -> void:
	var layer := Tiles.row([Tiles.GRASS, Tiles.GRASS, Tiles.GRASS, Tiles.MUD])
	Tiles.add_box(layer, Tiles.MUD, Rect2(-8, -8, 16, 16))
	var sync := Tiles.synced(layer, tree.root)
	var crate := CharacterBody2D.new()
	Physics.with_shape(crate, Physics.box(Vector2(16, 16)), Vector2(8, 8))
	crate.add_child(FastGridObstacle.new())
	layer.add_child(crate)
	await Physics.settle(tree)
	check(crate.move_and_collide(Vector2(33, 0)) != null and crate.position.x != 40)
	crate.get_child(1).update()
	same(Tiles.drawing(sync.map), "..##", str(crate.position))
	for case in [[39.6, "..##"], [39.4, ".###"], [24.4, ".#.#"]]:
		crate.position.x = case[0]
		crate.get_child(1).update()
		same(Tiles.drawing(sync.map), case[1], str(case[0]))
	# A thin wall on the line between two cells still blocks them.
	crate.get_child(0).shape = Physics.box(Vector2(0.2, 16))
	crate.position.x = 16
	await frames(2)
	same(Tiles.drawing(sync.map), "##.#")
	layer.free()


func test_overlapping_obstacles_and_edits_undo_in_any_order() -> void:
	var dice := seeded(5)
	var map := Maps.open(8, 8)
	var bare := Maps.open(8, 8)
	var root := Node2D.new()
	tree.root.add_child(root)
	for number in 6:
		_add_box(root, map, Vector2(2 + number % 2 * 2, 2)).extra_weight = 0.25 * (number + 1)
	for turn in 300:
		var obstacle: FastGridObstacle = pick(dice, root.get_children())
		var cell := cell_in(dice, bare.region)
		obstacle.position = cell_in(dice, bare.region.grow(1))
		obstacle.update()
		if turn % 3 == 0:
			obstacle.set(pick(dice, ["enabled", "solid"]), dice.randi() % 3 > 0)
		var edit: Array = pick(
			dice,
			[
				["set_solid", cell, turn % 2 == 0],
				["set_weight", cell, turn % 4 + 1],
				["fill_solid_region", Rect2i(cell, Vector2i(3, 2)), turn % 3 == 0],
				["fill_weight_region", Rect2i(cell, Vector2i(2, 3)), turn % 5 + 1],
				["set_solids", bare.get_solids()],
				["set_weights", bare.get_weights()],
				["load_bytes", bare.to_bytes()],
				["set_region", Rect2i(turn % 2, 0, 8, 8)],
			]
		)
		for own in [map, bare]:
			own.callv(edit[0], edit.slice(1))
		var expected := FastGridMap.new()
		expected.load_bytes(bare.to_bytes())
		for own in root.get_children().filter(func(child): return child.enabled):
			own.update()
			var under := Rect2i(own.position - own.shape.size / 2, own.shape.size)
			for covered in Physics.cells_of(under.intersection(bare.region)):
				if own.solid:
					expected.set_solid(covered)
				else:
					expected.set_weight(covered, expected.get_weight(covered) + own.extra_weight)
		same(_values(map), _values(expected), "turn %d" % turn)
		same(map.to_bytes(), bare.to_bytes(), "turn %d" % turn)
	root.free()
	same(_values(map), _values(bare))


func test_tiles_can_change_under_an_obstacle() -> void:
	var layer := Tiles.row([Tiles.GRASS, Tiles.ROCK, Tiles.GRASS])
	var sync := Tiles.synced(layer, tree.root)
	var obstacles := [0, 1].map(func(_number): return _add_box(layer, null, Vector2(900, 16)))
	obstacles[1].solid = false
	for edit in [[0, Tiles.ROCK], [1, Tiles.MUD], [3, Tiles.GRASS]]:
		Tiles.paint(layer, Vector2i(edit[0], 0), edit[1])
	await frames()
	same(_values(sync.map), [[1, 1, 1, 1], [2.0, 4.0, 2.0, 2.0]])
	obstacles.map(func(obstacle): obstacle.free())
	same(_values(sync.map), [[1, 0, 0, 0], [1.0, 3.0, 1.0, 1.0]])
	layer.free()


func test_an_obstacle_takes_the_nearest_sync_unless_it_names_one() -> void:
	var layers := [Tiles.row([0, 0]), Tiles.row([0, 0])]
	var syncs := layers.map(Tiles.synced.bind(tree.root))
	var drawings := func(): return syncs.map(func(sync): return Tiles.drawing(sync.map))
	layers[1].position.x = 16
	var obstacle := _add_box(layers[1], null, Vector2(8, 8))
	obstacle.position = Vector2(8, 8)
	obstacle.update()
	same(drawings.call(), ["..", "#."])
	obstacle.tile_sync = syncs[0]
	same(drawings.call(), [".#", ".."])
	layers[0].position.x = 16
	await frames(2)
	same(drawings.call(), ["#.", ".."])
	layers[0].free()
	await frames(2)
	check(obstacle.get_cells().is_empty() and "no map" in obstacle.get_warnings()[0])
	layers[1].free()


func test_obstacles_and_fills_agree_with_physics_on_every_tiling() -> void:
	var layer := Tiles.layer(AREA)
	layer.tile_set.tile_size = Vector2i(20, 14)
	layer.transform = Transform2D(0.3, Vector2(30, -20))
	var sync := Tiles.synced(layer, tree.root)
	var dice := seeded(6)
	for number in 48:
		layer.tile_set.tile_shape = number / 12
		layer.tile_set.tile_layout = number / 2 % 6
		layer.tile_set.tile_offset_axis = number % 2
		var body := Physics.with_shape(StaticBody2D.new(), _random_shape(dice, number % 7))
		body.transform = Transform2D(dice.randf() * TAU, Vector2(dice.randf(), dice.randf()) * 30)
		layer.add_child(body)
		var filled := FastGridMap.from_tile_map_layer(layer)
		filled.fill_from_bodies(layer, {"transform": layer.global_transform})
		body.add_child(FastGridObstacle.new())
		await Physics.settle(tree)
		var differences := Physics.cells_of(AREA).filter(
			func(cell): return filled.is_solid(cell) != sync.map.is_solid(cell)
		)
		same(differences.size(), 0, "tiling %d" % number)
		check(filled.get_solids().has(1))
		# Round shapes are read as polygons around them, and segments as thin capsules. A shape may
		# enter an open cell by 1/32 of its width.
		for cell in Physics.cells_of(AREA):
			var scale := 1.25 if filled.is_solid(cell) else 0.95 - 2.0 / 32
			var overlaps := Physics.overlaps(layer, Physics.outline(layer, cell, scale))
			same(filled.is_solid(cell), overlaps, "tiling %d, %s" % [number, cell])
		body.free()
	layer.free()


func test_a_fill_takes_only_the_bodies_and_cells_that_it_is_asked_for() -> void:
	var root := Node2D.new()
	var bodies := [StaticBody2D.new(), RigidBody2D.new(), CharacterBody2D.new(), Area2D.new()]
	bodies += [StaticBody2D.new(), StaticBody2D.new(), StaticBody2D.new()]
	for x in bodies.size():
		var size := Vector2(0.4 if x == 6 else 1.0, 1)
		root.add_child(Physics.with_shape(bodies[x], Physics.box(size), Vector2(x + 0.5, 0.5)))
	bodies[1].collision_layer = 2
	bodies[4].get_child(0).disabled = true
	bodies[5].add_child(FastGridObstacle.new())
	for case in [
		[{}, "##....#"],
		[{"collision_mask": 2}, ".#....."],
		[{"collision_coverage": 0.5}, "##....."],
		[{"region": Rect2i(1, -5, 99, 99)}, ".#....#"],
		[{"transform": Transform2D(0, Vector2(-1, 0))}, ".##...."],
	]:
		var filled := Maps.open(7, 1)
		filled.fill_from_bodies(root, case[0])
		same(Tiles.drawing(filled), case[1], str(case[0]))
	var map := Maps.open(7, 1)
	for case in [
		[{"mask": 1}, "collision_mask"],
		[{"transform": Transform2D() * 0}, "scale"],
		[{"region": Rect2i(0, 0, -1, 1)}, "region"],
	]:
		map.fill_from_bodies(root, case[0])
		refused(["fill_from_bodies", case[1]])
	map.fill_from_bodies(null)
	refused(["root"])
	FastGridMap.new().fill_from_bodies(root)
	refused(["region"])
	same(Tiles.drawing(map), ".......")
	root.free()


func test_a_wrong_obstacle_is_refused_or_warns() -> void:
	var obstacle := FastGridObstacle.new()
	check("no shape" in obstacle.get_warnings()[0] and "no map" in obstacle.get_warnings()[1])
	obstacle.extra_weight = -1
	refused(["extra_weight"])
	obstacle.coverage = 2
	refused(["coverage", "0 to 1"])
	obstacle.call("set_shape", Curve.new())
	refused(["Shape2D"])
	same([obstacle.extra_weight, obstacle.coverage, obstacle.shape == null], [1.0, 0.0, true])
	obstacle.map = Maps.open(2000, 2000)
	obstacle.shape = Physics.box(Vector2(9000, 9000))
	tree.root.add_child(obstacle)
	await frames()
	refused(["FastGridObstacle", "4000000", "smaller"])
	same(obstacle.map.is_solid(Vector2i.ZERO), false)
	obstacle.shape.size = Vector2(2, 2)
	await frames()
	same([obstacle.get_cells(), obstacle.get_warnings().size()], [cells([0, 0]), 0])
	obstacle.free()


func _add_box(parent: Node, map: FastGridMap, size: Vector2) -> FastGridObstacle:
	var obstacle := FastGridObstacle.new()
	obstacle.map = map
	obstacle.shape = Physics.box(size)
	parent.add_child(obstacle)
	return obstacle


func _random_shape(dice: RandomNumberGenerator, kind: int) -> Variant:
	var length := dice.randf_range(20, 50)
	var shapes := [CircleShape2D.new(), CapsuleShape2D.new(), SegmentShape2D.new()]
	shapes[0].radius = length
	shapes[1].height = length * 3
	shapes[2].b = Vector2(length * 2, 0)
	shapes += [Physics.box(Vector2(length * 3, length)), WorldBoundaryShape2D.new()]
	shapes[4].distance = length / 2
	var star := PackedVector2Array()
	for corner in 14:
		star.append(Vector2.from_angle(corner * TAU / 14) * dice.randf_range(20, 110))
	return shapes[kind] if kind < shapes.size() else star


func _values(map: FastGridMap) -> Array:
	return [Array(map.get_solids()), Array(map.get_weights())]
