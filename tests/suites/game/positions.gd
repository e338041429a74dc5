extends Suite
## The centres of a path's cells, and the 3D positions of a world's cells.


func test_centres_are_the_middles_of_the_tiles_on_every_tiling() -> void:
	var layer := Tiles.layer(Rect2i(-5, -5, 11, 11))
	for cell in cells([0, -1, 0, 0, 0, 1]):
		Tiles.paint(layer, cell, Tiles.ROCK)
	for number in 48:
		layer.tile_set.tile_shape = number / 12
		layer.tile_set.tile_layout = number / 2 % 6
		layer.tile_set.tile_offset_axis = number % 2
		var map := FastGridMap.from_tile_map_layer(layer)
		var world := FastGridWorld.new()
		world.add_floor(map)
		var path := map.find_path(Vector2i(-4, 0), Vector2i(4, 1))
		var twin := world.find_path(Vector3i(-4, 0, 0), Vector3i(4, 1, 0))
		check(path.is_found(), "tiling %d" % number)
		for found in [path, twin]:
			for kind in ["get_", "get_turning_", "get_smooth_"]:
				var middles := PackedVector2Array()
				for cell in found.call(kind + "cells"):
					middles.append(layer.map_to_local(Vector2i(cell.x, cell.y)))
				same(found.call(kind + "centers"), middles, "%s, tiling %d" % [kind, number])
	layer.free()


func test_a_world_converts_cells_to_3d_positions_and_back() -> void:
	var world := _house()
	same(world.cell_to_global(Vector3i(1, 0, 2)), Vector3(3, 2, 2))
	world.floor_height = 3.0
	world.lowest_level = -1
	world.transform = Transform3D(Basis(Vector3(1, 2, 3).normalized(), 0.4) * 2, Vector3(5, 6, 7))
	world = reloaded(world, "tres")
	var places := [Vector3i(0, 0, 0), Vector3i(2, 1, 1), Vector3i(1, 0, 2)]
	var local := [Vector3(1, -3, 2), Vector3(5, 0, 6), Vector3(3, 3, 2)]
	var positions := world.cells_to_global(places)
	for index in 3:
		check(positions[index].is_equal_approx(world.transform * local[index]))
		same(world.cell_to_global(places[index]), positions[index])
		same(world.global_to_cell(positions[index]), places[index])


func test_a_position_belongs_to_the_open_cell_under_it() -> void:
	var world := _house()
	world.get_floor(2).set_solid(Vector2i(0, 0))
	same(world.global_to_cell(Vector3(1, 9, 1)), Vector3i(0, 0, 1))
	same(world.global_to_cell(Vector3(3, 1.4, 1)), Vector3i(1, 0, 1))
	same(world.global_to_cell(Vector3(3, 1.6, 1)), Vector3i(1, 0, 2))
	same(world.global_to_cell(Vector3(3, -5, 1)), Vector3i(1, 0, 0))
	same(world.global_to_cell(Vector3(-1, 1.2, 1)), Vector3i(-1, 0, 1))


func test_a_bad_placement_is_refused() -> void:
	var world := _house()
	world.floor_height = 0.0
	refused(["floor_height"])
	world.transform = Transform3D(Basis.from_scale(Vector3(1, 0, 1)), Vector3.ZERO)
	refused(["transform"])
	world.lowest_level = 1 << 40
	refused(["lowest_level"])
	same([world.floor_height, world.transform, world.lowest_level], [1.0, Transform3D(), 0])
	world.cell_to_global(Vector3i(0, 0, 3))
	refused(["floor"])
	world.cells_to_global([Vector2i.ZERO])
	refused(["cells[0]"])
	world.global_to_cell(Vector3(0, NAN, 0))
	refused(["position", "finite"])
	FastGridWorld.new().global_to_cell(Vector3.ZERO)
	refused(["floor"])


func _house() -> FastGridWorld:
	var world := FastGridWorld.new()
	for _floor in 3:
		var map := Maps.open(3, 2)
		map.cell_size = Vector2(2, 4)
		world.add_floor(map)
	return world
