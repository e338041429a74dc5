extends Suite
## Maps that are read from collision polygons, against the physics server.

const AREA := Rect2i(-4, -4, 9, 9)
const FULL := Rect2(-8, -8, 16, 16)


class Gates:
	extends TileMapLayer

	var closed := []
	@onready var open := [Vector2i(1, 0)]

	func _use_tile_data_runtime_update(_cell: Vector2i) -> bool:
		return open != null

	func _tile_data_runtime_update(cell: Vector2i, data: TileData) -> void:
		if open.has(cell):
			data.set_collision_polygons_count(0, 0)
			data.set_custom_data("cost", data.get_custom_data("cost") + 1)
		elif cell in closed:
			data.add_collision_polygon(0)
			data.set_collision_polygon_points(0, 0, Tiles.corners(FULL))


class OldGates:
	extends TileMap

	func _use_tile_data_runtime_update(layer: int, cell: Vector2i) -> bool:
		return layer == 1 and cell.x == 1

	func _tile_data_runtime_update(_layer: int, _cell: Vector2i, data: TileData) -> void:
		data.set_collision_polygons_count(0, 0)


func test_what_has_no_body_does_not_block() -> void:
	var layer := Tiles.row([Tiles.GRASS, Tiles.ROCK, Tiles.WATER])
	Tiles.data(layer, Tiles.WATER).add_collision_polygon(0)
	var sync := Tiles.synced(layer, tree.root)
	await _agrees(layer, sync, ".#.")
	for property in ["enabled", "collision_enabled"]:
		layer.set(property, false)
		await _agrees(layer, sync, "...")
		layer.set(property, true)
		await _agrees(layer, sync, ".#.")
	layer.tile_set.set_physics_layer_collision_layer(0, 0)
	await _agrees(layer, sync, "...")
	layer.free()


func test_a_runtime_update_changes_the_map_and_not_the_tile_set() -> void:
	var layer := Tiles.row([Tiles.MUD, Tiles.MUD, Tiles.GRASS])
	Tiles.add_box(layer, Tiles.MUD, FULL)
	layer.set_script(Gates)
	var sync := FastGridTileSync.new()
	sync.weight_data = "cost"
	# The layer's script is not ready to be called yet.
	sync.ready.connect(sync.get_map)
	layer.add_child(sync)
	tree.root.add_child(layer)
	await _agrees(layer, sync, "#..")
	same(Array(sync.map.get_weights()), [3.0, 4.0, 1.0])
	same(Tiles.drawing(FastGridMap.from_tile_map_layer(layer)), "#..")
	layer.open = [Vector2i(0, 0)]
	layer.closed = [Vector2i(2, 0)]
	layer.notify_runtime_tile_data_update()
	await _agrees(layer, sync, ".##")
	same(Tiles.data(layer, Tiles.MUD).get_collision_polygons_count(0), 1)

	var old := OldGates.new()
	old.tile_set = layer.tile_set
	layer.free()
	old.add_layer(1)
	for x in 3:
		old.set_cell(1, Vector2i(x, 0), 0, Vector2i(Tiles.MUD, 0))
	sync = FastGridTileSync.new()
	old.add_child(sync)
	tree.root.add_child(old)
	await _agrees(old, sync, "#.#")
	old.free()


func test_a_large_polygon_blocks_the_cells_under_it_as_tiles_change() -> void:
	var layer := Tiles.layer(AREA)
	# Where the engine merges the polygons of many tiles, it can lose a part in which they overlap.
	# Godot 4.5 added this property, and older versions ignore it.
	layer.set("physics_quadrant_size", 1)
	Tiles.add_box(layer, Tiles.MUD, FULL.grow(16))
	Tiles.add_box(layer, Tiles.WATER, Rect2(8, -8, 32, 32))
	# This one sticks out by too little to count.
	Tiles.add_box(layer, Tiles.BROKEN, FULL.grow(1))
	var sync := FastGridTileSync.new()
	layer.add_child(sync)
	tree.root.add_child(layer)
	var dice := seeded(3)
	var placed := []
	for turn in 16:
		placed.append(cell_in(dice, AREA))
		var tile: int = pick(dice, [Tiles.MUD, Tiles.WATER, Tiles.WATER, Tiles.BROKEN])
		layer.set_cell(placed[-1], 0, Vector2i(tile, 0), turn % 8 << 12)
		if turn > 2:
			Tiles.paint(layer, placed.pop_front(), Tiles.GRASS)
		await _agrees(layer, sync)
		same(sync.map.get_solids(), FastGridMap.from_tile_map_layer(layer).get_solids())
	layer.free()


func test_a_large_polygon_agrees_with_physics_on_every_tiling() -> void:
	var layer := Tiles.layer(AREA)
	Tiles.add_box(layer, Tiles.MUD, Rect2(-19, -30, 45, 41))
	for cell in cells([-3, -2, 2, 3]):
		Tiles.paint(layer, cell, Tiles.MUD)
	tree.root.add_child(layer)
	for number in range(12, 48):
		_set_tiling(layer, number)
		await Physics.settle(tree)
		var map := FastGridMap.from_tile_map_layer(layer)
		for cell in Physics.cells_of(AREA):
			var scale := 1.0 if map.is_solid(cell) else 0.1
			var overlaps := Physics.overlaps(layer, Physics.outline(layer, cell, scale))
			same(map.is_solid(cell), overlaps, "tiling %d, %s" % [number, cell])
	layer.free()


func test_thin_walls_block_the_steps_that_a_ray_cannot_take() -> void:
	var layer := Tiles.layer(AREA)
	var sync := FastGridTileSync.new()
	sync.thin_walls = true
	layer.add_child(sync)
	tree.root.add_child(layer)
	var dice := seeded(4)
	for number in [0, 1, 12, 13, 22, 24, 27, 36, 37, 41, 43]:
		_set_tiling(layer, number)
		# The wall runs along one side of the tile, or two.
		var inner := Physics.outline(layer, Vector2i.ZERO, 0.75)
		var outer := Physics.outline(layer, Vector2i.ZERO, 0.98)
		for side in 2:
			var polygon := PackedVector2Array(
				[outer[side], outer[side + 1], inner[side + 1], inner[side]]
			)
			for tile in [Tiles.MUD, Tiles.WATER].slice(side):
				var data := Tiles.data(layer, tile)
				data.set_collision_polygons_count(0, side + 1)
				data.set_collision_polygon_points(
					0, side, Transform2D(0, -layer.map_to_local(Vector2i.ZERO)) * polygon
				)
		sync.update()
		for _edit in 20:
			var tile: int = pick(dice, [Tiles.GRASS, Tiles.MUD, Tiles.WATER])
			var flips := dice.randi() % (8 if number < 12 else 4) << 12
			layer.set_cell(cell_in(dice, AREA.grow(1)), 0, Vector2i(tile, 0), flips)
		await Physics.settle(tree)
		var blocked := 0
		for cell in layer.get_used_cells():
			same(sync.map.is_solid(cell), false)
			for other in layer.get_surrounding_cells(cell).filter(sync.map.is_in_bounds):
				var ray := PhysicsRayQueryParameters2D.create(
					layer.map_to_local(cell), layer.map_to_local(other)
				)
				var is_hit := not (
					layer.get_world_2d().direct_space_state.intersect_ray(ray).is_empty()
				)
				same(
					sync.map.is_edge_blocked(cell, other),
					is_hit,
					"%d: %s" % [number, [cell, other]]
				)
				blocked += int(is_hit)
		check(blocked > 10)
	sync.thin_walls = false
	for cell in Physics.cells_of(AREA):
		for other in layer.get_surrounding_cells(cell).filter(AREA.has_point):
			same(sync.map.is_edge_blocked(cell, other), false)
	check(layer.get_used_cells_by_id(0, Vector2i(Tiles.MUD, 0)).all(sync.map.is_solid))
	layer.free()


func _set_tiling(layer: TileMapLayer, number: int) -> void:
	layer.tile_set.tile_shape = number / 12
	layer.tile_set.tile_layout = number / 2 % 6
	layer.tile_set.tile_offset_axis = number % 2


func _agrees(layer: Node2D, sync: FastGridTileSync, expected := "") -> void:
	await Physics.settle(tree)
	var drawing := ""
	for cell in Physics.cells_of(sync.map.region):
		var inside := Tiles.corners(Rect2(cell * 16, FULL.size).grow(-2))
		drawing += "#" if Physics.overlaps(layer, inside) else "."
	same(Tiles.drawing(sync.map), drawing)
	check(expected in ["", drawing], "physics gives " + drawing)
