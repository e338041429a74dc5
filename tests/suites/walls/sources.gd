extends Suite
## Walls from scenes, maps and files.

const PATHS := preload("res://walls/paths.gd")


static func sample() -> FastGridWalls:
	var walls: FastGridWalls = PATHS.room([Rect2(1, 1, 1, 1), Rect2(40, 20, 20, 50)])
	walls.add_polygon(PATHS.points([70, 70, 90, 70, 75, 75, 70, 90]))
	walls.remove_wall(1)
	walls.agent_radius = 0.1
	return walls


func test_walls_from_a_scene_are_where_physics_has_them() -> void:
	var level := StaticBody2D.new()
	level.transform = Transform2D(0.3, Vector2(200, 100))
	var triangle: PackedVector2Array = PATHS.points([0, 0, 30, 0, 0, 30])
	var shapes := [
		[RectangleShape2D, {"size": Vector2(30, 10)}],
		[CircleShape2D, {"radius": 15.0}],
		[CapsuleShape2D, {"radius": 8.0, "height": 40.0}],
		[ConvexPolygonShape2D, {"points": triangle}],
	]
	for shape in shapes:
		_child(level, CollisionShape2D.new(), {"shape": _with(shape[0].new(), shape[1])})
	_child(level, CollisionPolygon2D.new(), {"polygon": PATHS.points([0, 0, 30, 0, 9, 9, 0, 30])})
	_child(level, CollisionShape2D.new(), {"shape": CircleShape2D.new(), "disabled": true})
	_child(level, CollisionShape2D.new(), {})
	_child(_child(level, Area2D.new(), {}), CollisionShape2D.new(), {"shape": CircleShape2D.new()})
	tree.root.add_child(level)
	await tree.physics_frame
	await tree.physics_frame
	var walls := FastGridWalls.new()
	walls.bounds = Rect2(-1000, -1000, 2000, 2000)
	same(walls.add_from_node(level).size(), 5)
	var dice := seeded(0)
	var query := PhysicsPointQueryParameters2D.new()
	var counts := {true: 0, false: 0}
	for _sample in 3000:
		query.position = level.to_global(
			Vector2(dice.randf_range(-30, 400), dice.randf_range(-30, 30))
		)
		var is_solid := not (
			level.get_world_2d().direct_space_state.intersect_point(query).is_empty()
		)
		var depth := walls.get_closest_open_point(query.position).distance_to(query.position)
		check(depth > 0 if is_solid else depth < 0.31, str(query.position))
		counts[is_solid] += 1
	check(counts[true] > 100)
	level.free()


func test_drawn_polygons_and_segments_are_walls_and_a_bad_one_is_named() -> void:
	var level := Node2D.new()
	var corners: PackedVector2Array = PATHS.points([0, 0, 30, 0, 0, 30])
	_child(
		level,
		Polygon2D.new(),
		{
			"polygon": corners + PATHS.points([5, 5]),
			"internal_vertex_count": 1,
			"offset": Vector2(0, 1)
		}
	)
	_child(
		level,
		CollisionPolygon2D.new(),
		{"build_mode": CollisionPolygon2D.BUILD_SEGMENTS, "polygon": corners}
	)
	_child(level, CollisionShape2D.new(), {"shape": SegmentShape2D.new()})
	_child(
		level,
		CollisionShape2D.new(),
		{"shape": _with(ConcavePolygonShape2D.new(), {"segments": corners.slice(0, 2)})}
	)
	var walls := FastGridWalls.new()
	walls.bounds = Rect2(-99, -99, 400, 400)
	same(
		[walls.add_from_node(level).size(), walls.get_polygon(1)],
		[6, PATHS.points([0, 1, 30, 1, 0, 31])]
	)
	same(walls.get_path_status(Vector2(55, 5), Vector2(-9, -9)), FastGridWalls.STATUS_UNREACHABLE)
	same([Vector2(100, 5), Vector2(160, 0)].map(walls.is_point_open), [false, false])
	_child(
		level, Polygon2D.new(), {"name": "Bow", "polygon": PATHS.points([0, 0, 9, 9, 9, 0, 0, 9])}
	)
	walls.add_from_node(level)
	refused(["Bow", "crosses"])
	same(walls.get_wall_ids().size(), 6)
	level.free()


func test_walls_from_a_map_cover_its_solids_and_leave_no_cracks() -> void:
	for number in 30:
		var map := Maps.noisy(16)
		map.diagonal_mode = FastGridMap.DIAGONAL_MODE_ONLY_IF_NO_OBSTACLES
		map.fill_solid_region(Rect2i(0, 7, 16, 2), number % 2 == 0)
		map.region = map.region.grow(2)
		for side in [
			Rect2i(-2, -2, 20, 2),
			Rect2i(-2, 16, 20, 2),
			Rect2i(-2, -2, 2, 20),
			Rect2i(16, -2, 2, 20)
		]:
			map.fill_solid_region(side)
		_with(
			map,
			{"cell_size": Vector2(7.3, 5.1), "offset": Vector2(0.1, 3), "cell_shape": number % 3}
		)
		_with(
			map,
			{
				"tile_shape": maxi(number / 6 - 1, 0),
				"tile_layout": number % 6,
				"tile_offset_axis": number / 2 % 2
			}
		)
		var walls := FastGridWalls.new()
		walls.bounds = Rect2(-999, -999, 2000, 2000)
		walls.add_from_map(map)
		var dice := seeded(number)
		for _trip in 20:
			var cell := cell_in(dice, Rect2i(0, 0, 16, 16))
			var grid_path := map.find_path(Vector2i.ZERO, cell)
			var length := walls.get_path_length(
				map.get_cell_center(Vector2i.ZERO), map.get_cell_center(cell)
			)
			var centres := grid_path.get_cells().map(map.get_cell_center)
			var stepped: float = range(1, centres.size()).reduce(
				func(sum, at): return sum + centres[at].distance_to(centres[at - 1]), 0.0
			)
			check(
				length <= stepped + 0.001 if grid_path.is_found() else length == INF,
				"map %d, %s" % [number, cell]
			)


func test_walls_survive_files_and_copies_and_the_stored_sample_opens() -> void:
	var walls := sample()
	var loaded := FastGridWalls.new()
	check(loaded.load_bytes(walls.to_bytes()))
	for copy in [
		load("res://walls/format_1.tres"),
		loaded,
		walls.duplicate(),
		reloaded(walls, "tres"),
		reloaded(walls, "res")
	]:
		same(
			[copy.bounds, copy.agent_radius, copy.get_wall_ids()],
			[walls.bounds, walls.agent_radius, PackedInt32Array([2, 3])]
		)
		same(
			copy.find_path(Vector2(5, 5), Vector2(95, 95)),
			walls.find_path(Vector2(5, 5), Vector2(95, 95))
		)
		same(copy.add_rect(Rect2(1, 1, 1, 1)), 4)
	var newer := walls.to_bytes()
	newer[4] = 99
	walls = FastGridWalls.new()
	walls.data = newer
	refused(["format 99"])
	same(walls.data, newer)


static func _with(object: Object, settings: Dictionary):
	for name in settings:
		object.set(name, settings[name])
	return object


static func _child(parent: Node, node: Node2D, settings: Dictionary) -> Node2D:
	node.position.x = 50 * parent.get_child_count()
	parent.add_child(_with(node, settings))
	return node
