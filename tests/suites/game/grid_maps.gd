extends Suite
## Worlds from `GridMap` nodes.

enum { BLOCK, TILE, RAMP, SLAB, BARE, RAILED }

const SIZE := Vector3(2, 1, 4)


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
		"tile": _boxes([AABB(Vector3.ZERO, Vector3(1, 0.1, 1))]),
		"ramp": ramp,
		"slab": _boxes([AABB(Vector3.ZERO, Vector3(1, 0.5, 1))]),
		"bare": null,
		"railed":
		_boxes(
			[AABB(Vector3.ZERO, Vector3(1, 0.1, 1)), AABB(Vector3(0.9, 0, 0), Vector3(0.1, 0.6, 1))]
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
