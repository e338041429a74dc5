extends Suite
## Worlds from `GridMap` nodes.

enum { BLOCK, TILE, RAMP, SLAB, BARE, RAILED, LADDER, STAIRS }

const SIZE := Vector3(2, 1, 4)
const FLOOR := AABB(Vector3.ZERO, Vector3(1, 0.1, 1))


func test_a_unit_stands_on_an_item_that_has_room_above_it() -> void:
	var grid := _grid([0, 0, BLOCK, 1, 0, BLOCK, 2, 0, BARE, 3, 0, BLOCK, 1, 1, BLOCK, 3, 2, SLAB])
	for case in [
		[{}, [".#..", "#.##", "###."]],
		[{"headroom": 2}, [".#.#", "#.##", "###."]],
		[{"wall_items": ["slab", BARE]}, [".##.", "#.##", "####"]],
		[{"floor_items": [BARE]}, ["##.#", "####", "####"]],
		[{"ignored_items": [SLAB], "headroom": 2}, [".#..", "#.##"]],
	]:
		var world := FastGridWorld.from_grid_map(grid, case[0])
		same(Array(world.floors).map(func(map): return Tiles.drawing(map)), case[1], str(case[0]))
	grid.free()


func test_thin_floors_leave_room_and_walls_among_them_block() -> void:
	var grid := _grid([])
	for cell in Physics.cells_of(Rect2i(0, 0, 3, 3)):
		for level in 2:
			var is_wall := level == 0 and cell.x == 1 and cell.y < 2
			grid.set_cell_item(Vector3i(cell.x, level, cell.y), SLAB if is_wall else TILE)
	grid.set_cell_item(Vector3i(1, 1, 1), RAILED)
	var world := FastGridWorld.from_grid_map(grid)
	same(world.find_path(Vector3i(0, 0, 0), Vector3i(2, 0, 0)).cost, 6.0)
	same(world.get_floor(1).is_edge_blocked(Vector2i(1, 1), Vector2i(2, 1)), true)
	same(world.get_floor(1).is_edge_blocked(Vector2i(1, 1), Vector2i(0, 1)), false)
	same(world.find_path(Vector3i(0, 0, 0), Vector3i(0, 0, 1)).is_found(), false)
	grid.free()


func test_a_ramp_joins_two_levels_only_at_its_ends() -> void:
	for turn in 4:
		var basis := Basis(Vector3.UP, turn * PI / 2)
		var grid := _grid([])
		grid.cell_size = Vector3(2, 1, 2)
		grid.mesh_library.set_item_shapes(RAMP, [])
		grid.mesh_library.set_item_mesh_transform(RAMP, Transform3D().scaled(Vector3(1, 1, 0.5)))
		for cell in Physics.cells_of(Rect2i(-1, -1, 3, 3)):
			grid.set_cell_item(Vector3i(cell.x, -2, cell.y), BARE)
		var up := Vector3i((basis * Vector3.RIGHT).round())
		grid.set_cell_item(Vector3i(0, -1, 0), RAMP, grid.get_orthogonal_index_from_basis(basis))
		grid.set_cell_item(up + Vector3i(0, -1, 0), BARE)
		var world := FastGridWorld.from_grid_map(grid)
		same([world.lowest_level, world.get_floor_count(), world.get_link_ids().size()], [-2, 2, 1])
		var path := world.find_path(Vector3i(up.z, up.x, 0), Vector3i(up.x, up.z, 1))
		var expected := [Vector3i(-up.x, -up.z, 0), Vector3i(0, 0, 1), Vector3i(up.x, up.z, 1)]
		same_cells(path.get_cells().slice(-3), expected)
		var heights := Array(world.cells_to_global(expected)).map(
			func(at): return snappedf(at.y, 0.01) + 1
		)
		same(heights, [0.0, 0.5, 1.0])
		grid.free()


func test_steps_and_drops_follow_the_options() -> void:
	var grid := _grid([0, 0, BLOCK, 1, 1, BARE, 2, 1, BLOCK, 3, -1, BLOCK])
	var ends := [Vector3i(0, 0, 1), Vector3i(2, 0, 2), Vector3i(3, 0, 0)]
	for case in [
		[{}, [INF, INF, INF, INF]],
		[{"max_step": 1}, [2.0, 2.0, INF, INF]],
		[{"max_drop": INF}, [INF, 2.0, 1.0, INF]],
		[{"ramp_items": [BARE], "item_weights": {"bare": 3}}, [4.0, 4.0, INF, INF]],
	]:
		var world := FastGridWorld.from_grid_map(grid, case[0])
		var trips := [[0, 1], [1, 0], [1, 2], [2, 1]]
		var costs := trips.map(
			func(trip): return world.find_path(ends[trip[0]], ends[trip[1]]).cost
		)
		same(costs, case[1], str(case[0]))
	# A unit cannot step up from under a low ceiling.
	grid.set_cell_item(Vector3i(0, 2, 0), BLOCK)
	same(FastGridWorld.from_grid_map(grid, {"max_step": 1}).find_path(ends[0], ends[1]).cost, INF)
	grid.free()


func test_a_ladder_leads_to_the_floors_that_it_reaches() -> void:
	var floored := [FLOOR, AABB(Vector3(0.9, 0, 0.2), Vector3(0.1, 1, 0.6))]
	var centred := [AABB(Vector3(0.45, 0, 0.2), Vector3(0.1, 1, 0.6))]
	# Each case has the items, the x and the level of the goal, and the cost from (0, 0).
	for case in [
		[[0, 0, BLOCK, 1, 0, BLOCK, 1, 1, LADDER, 2, 1, BLOCK], 2, 1, 2.0],
		[[0, 0, BLOCK, 1, 1, LADDER, 1, 2, LADDER, 1, 3, LADDER, 2, 3, BLOCK], 2, 3, 4.0],
		[[0, 0, TILE, 1, 0, LADDER, 2, 0, TILE, 2, 1, TILE], 2, 1, 2.0],
		[[0, 0, TILE, 1, 0, LADDER, 1, 1, LADDER, 0, 2, TILE], 0, 2, 3.0],
		[[0, 0, TILE, 1, 0, LADDER, 1, 1, TILE], 1, 1, 2.0],
		# A ladder does not reach through a block, across a gap or over a railing.
		[[0, 0, TILE, 1, 0, LADDER, 1, 1, BLOCK], 1, 1, INF],
		[[0, 0, BLOCK, 1, 1, LADDER, 1, 3, LADDER, 2, 3, BLOCK], 2, 3, INF],
		[[0, 0, BLOCK, 1, 1, LADDER, 2, 2, BLOCK], 2, 2, INF],
		[[0, 0, TILE, 1, 0, LADDER, 0, 1, RAILED], 0, 1, INF],
		# Stairs reach a thin floor too, but not the stairs above them.
		[[0, 0, TILE, 1, 0, STAIRS, 2, 1, TILE], 2, 1, 2.0],
		[[0, 0, TILE, 1, 0, STAIRS, 1, 2, STAIRS], 1, 2, INF],
	]:
		for boxes in [null, floored, centred, []]:
			var grid := _grid(case[0])
			if boxes != null:
				grid.mesh_library.set_item_shapes(LADDER, [])
				grid.mesh_library.set_item_mesh(LADDER, _boxes(boxes) if boxes else null)
			var world := FastGridWorld.from_grid_map(grid, {"ramp_items": ["ladder", "stairs"]})
			var ends := [Vector3i.ZERO, Vector3i(case[1], 0, case[2])]
			var costs := [world.find_path(ends[0], ends[1]), world.find_path(ends[1], ends[0])].map(
				func(path): return path.cost
			)
			same(costs, [case[3], case[3]], "%s with %s" % [case[0], boxes])
			grid.free()


func test_a_wall_in_a_floor_item_blocks_the_steps_that_a_ray_cannot_take() -> void:
	var grid := _grid([])
	for cell in Physics.cells_of(Rect2i(-1, -1, 3, 3)):
		grid.set_cell_item(Vector3i(cell.x, 0, cell.y), TILE if cell else RAILED)
	tree.root.add_child(grid)
	var parts := [
		AABB(Vector3(0.95, 0.8, 0), Vector3(0.05, 0.2, 1)),  # The top of a doorway
		AABB(Vector3(0.8, 0, 0), Vector3(0.05, 0.2, 1)),  # A doorstep
		AABB(Vector3(0.8, 0, 0), Vector3(0.2, 1, 0.2)),  # A pillar
		AABB(Vector3(0.8, 0.5, 0), Vector3(0.02, 0.06, 1)),  # A rail
	]
	for start in [0.02, 0.1, 0.3, 0.42, 0.52, 0.6, 0.75, 0.85, 0.97, 1.0]:
		for thickness in [0.002, 0.03]:
			parts.append(AABB(Vector3(start, 0, 0), Vector3(thickness, 1, 1)))
			parts.append(AABB(Vector3(0, 0, start), Vector3(1, 0.7, thickness)))
	var blocked := 0
	for number in parts.size():
		var shapes := [_boxes([FLOOR, parts[number]]).create_trimesh_shape(), Transform3D()]
		if number % 3 == 0:
			shapes = [_boxes([FLOOR]).create_trimesh_shape(), Transform3D(), BoxShape3D.new()]
			shapes[2].size = parts[number].size * SIZE
			shapes.append(
				Transform3D(Basis(), (parts[number].get_center() - Vector3.ONE / 2) * SIZE)
			)
		grid.mesh_library.set_item_shapes(RAILED, shapes)
		await Physics.settle(tree)
		var world := FastGridWorld.from_grid_map(grid)
		for other in cells([1, 0, -1, 0, 0, 1, 0, -1]):
			var ends := [Vector2i.ZERO, other].map(
				func(cell): return Vector3(cell.x + 0.5, 0.53, cell.y + 0.5) * SIZE
			)
			var ray := PhysicsRayQueryParameters3D.create(ends[0], ends[1])
			var is_hit := not grid.get_world_3d().direct_space_state.intersect_ray(ray).is_empty()
			var cost := world.find_path(Vector3i(other.x, other.y, 0), Vector3i.ZERO).cost
			same(cost > 2.0, is_hit, "%s, from %s" % [parts[number], other])
			blocked += int(is_hit)
	same(blocked, parts.size() - 3)
	grid.free()


func test_a_unit_that_starts_on_a_slope_ends_on_the_ground() -> void:
	var units := Units.on(tree)
	for item in [RAMP, STAIRS]:
		var grid := _grid([-1, 0, BLOCK, 0, 0, BLOCK, 1, 1, item, 2, 1, BLOCK, 3, 1, BLOCK])
		grid.scale = Vector3(1, 2, 1)
		units.add_child(grid)
		await Physics.settle(tree)
		var world := FastGridWorld.from_grid_map(grid)
		for x in [1.5, 2.1, 2.5, 2.75, 3.0, 3.4, 3.9, 4.5]:
			var ray := PhysicsRayQueryParameters3D.create(Vector3(x, 9, 2), Vector3(x, -9, 2))
			var start: Vector3 = grid.get_world_3d().direct_space_state.intersect_ray(ray).position
			# On stairs, only the height of a unit whose origin is at its feet can be known.
			for lift in (
				[Vector3.ZERO] if item == STAIRS or x > 3.9 else [Vector3.ZERO, Vector3.UP * 0.99]
			):
				for goal in [Vector3(-1, 2, 2), Vector3(7, 4, 2)]:
					var settings := {"world": world, "target_position": goal}
					var trail := Units.walk(units.add(start + lift, settings))
					var context := "%d from %s: %s" % [item, start + lift, trail[-1]]
					check(trail[-1].distance_to(goal + lift) < 0.01, context)
					check(trail[1].distance_to(start + lift) < 0.3, context)
		grid.free()
	units.free()


func test_positions_lie_where_the_physics_server_finds_the_ground() -> void:
	var dice := seeded(7)
	for number in 8:
		var grid := _grid([])
		grid.cell_center_x = number & 1
		grid.cell_center_y = number & 2
		grid.cell_center_z = number & 4
		grid.transform = Transform3D(Basis(Vector3.UP, number), Vector3(3, number, -5))
		for cell in Physics.cells_of(Rect2i(-2, -2, 5, 5)):
			var level := dice.randi_range(-3, 3)
			grid.set_cell_item(
				Vector3i(cell.x, level, cell.y), pick(dice, [BLOCK, TILE, RAMP, SLAB])
			)
		tree.root.add_child(grid)
		await Physics.settle(tree)
		var world: FastGridWorld = reloaded(FastGridWorld.from_grid_map(grid), "tres")
		for used in grid.get_used_cells():
			var cell := Vector3i(used.x, used.z, used.y - world.lowest_level)
			var middle := grid.to_global(grid.map_to_local(used))
			var ray := PhysicsRayQueryParameters3D.create(
				middle + Vector3.UP * 9, middle - Vector3.UP * 9
			)
			var ground: Vector3 = grid.get_world_3d().direct_space_state.intersect_ray(ray).position
			check(world.cell_to_global(cell).distance_to(ground) < 0.01, "%d: %s" % [number, used])
			same(world.global_to_cell(ground + Vector3(0.3, 0.2, -0.3)), cell)
		grid.free()


func test_collision_shapes_count_instead_of_the_mesh() -> void:
	var dice := seeded(8)
	var shapes := [BoxShape3D.new(), CylinderShape3D.new(), CapsuleShape3D.new()]
	shapes += [SphereShape3D.new(), BoxMesh.new().create_trimesh_shape()]
	for _hull in 20:
		var points := Tiles.corners(Rect2(-0.9, -0.9, 1.8, 1.8))
		for _point in 12:
			points.append(Vector2(dice.randf_range(-0.9, 0.9), dice.randf_range(-0.9, 0.9)))
		shapes.append(ConvexPolygonShape3D.new())
		shapes[-1].points = Array(points).map(func(at): return Vector3(at.x, dice.randf(), at.y))
	var grid := _grid([0, 0, TILE])
	tree.root.add_child(grid)
	for number in shapes.size():
		var turn := Basis(Vector3.FORWARD, 0.2 if number == 0 else 0.0)
		var shift := Vector3(0, -0.3, 0) if number < 5 else Vector3(0.1, 0, 0.05)
		grid.mesh_library.set_item_shapes(TILE, [shapes[number], Transform3D(turn, shift)])
		await Physics.settle(tree)
		var found := FastGridWorld.from_grid_map(grid).cell_to_global(Vector3i.ZERO)
		var ray := PhysicsRayQueryParameters3D.create(Vector3(1, 9, 2), Vector3(1, -9, 2))
		var ground: Vector3 = grid.get_world_3d().direct_space_state.intersect_ray(ray).position
		check(found.distance_to(ground) < 0.01, "%d: %s, %s" % [number, found, ground])
	for unread in [[], [HeightMapShape3D.new(), Transform3D()]]:
		grid.mesh_library.set_item_shapes(TILE, unread)
		var found := FastGridWorld.from_grid_map(grid).cell_to_global(Vector3i.ZERO)
		check(found.is_equal_approx(Vector3(1, 0.1, 2)), str(found))
	grid.free()


func test_a_bad_grid_map_or_option_is_refused() -> void:
	var grid := _grid([0, 0, BLOCK])
	for case in [
		[{"ramps": []}, "ramp_items"],
		[{"wall_items": ["door"]}, '"door"'],
		[{"wall_items": 1}, "Array"],
		[{"headroom": NAN}, "headroom"],
		[{"item_weights": {BLOCK: INF}}, "item_weights[0]"],
		[{"ignored_items": [BLOCK]}, "no items"],
	]:
		same(FastGridWorld.from_grid_map(grid, case[0]), null)
		refused(["from_grid_map", case[1]])
	for far in [Vector3i(0, 300, 0), Vector3i(30000, 0, -30000)]:
		grid.set_cell_item(far, BLOCK)
		same(FastGridWorld.from_grid_map(grid), null)
		refused(["limits"])
		grid.set_cell_item(far, -1)
	same(FastGridWorld.from_grid_map(null), null)
	refused(["grid_map"])
	grid.free()


## Makes one row of cells. `numbers` holds the x, the level and the item of each.
func _grid(numbers: Array) -> GridMap:
	var grid := GridMap.new()
	grid.cell_size = SIZE
	grid.mesh_library = MeshLibrary.new()
	var ramp := PrismMesh.new()
	ramp.size = SIZE
	ramp.left_to_right = 1.0
	var meshes := {
		"block": _boxes([AABB(Vector3.ZERO, Vector3.ONE)]),
		"tile": _boxes([FLOOR]),
		"ramp": ramp,
		"slab": _boxes([AABB(Vector3.ZERO, Vector3(1, 0.5, 1))]),
		"bare": null,
		"railed": _boxes([FLOOR, AABB(Vector3(0.9, 0, 0), Vector3(0.1, 0.6, 1))]),
		"ladder": _boxes([AABB(Vector3(0.9, 0, 0.2), Vector3(0.1, 1, 0.6))]),
		"stairs":
		_boxes(
			[0, 1, 2].map(
				func(step): return AABB(Vector3(step, 0, 0) / 3, Vector3(1, step + 1, 3) / 3)
			)
		),
	}
	for item in meshes.size():
		var mesh: Mesh = meshes.values()[item]
		grid.mesh_library.create_item(item)
		grid.mesh_library.set_item_name(item, meshes.keys()[item])
		if mesh:
			grid.mesh_library.set_item_mesh(item, mesh)
			grid.mesh_library.set_item_shapes(item, [mesh.create_trimesh_shape(), Transform3D()])
	for index in range(0, numbers.size(), 3):
		grid.set_cell_item(Vector3i(numbers[index], numbers[index + 1], 0), numbers[index + 2])
	return grid


## The boxes are measured in cells, from the low corner of the cell.
func _boxes(boxes: Array) -> Mesh:
	var tool := SurfaceTool.new()
	for box in boxes:
		var mesh := BoxMesh.new()
		mesh.size = box.size * SIZE
		tool.append_from(mesh, 0, Transform3D(Basis(), (box.get_center() - Vector3.ONE / 2) * SIZE))
	return tool.commit()
