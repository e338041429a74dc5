extends Suite
## Every tiling, against a `TileMapLayer`.

const CORNERS := [3, 7, 11, 15]


func test_positions_and_neighbours_are_the_tile_maps() -> void:
	var layer := TileMapLayer.new()
	layer.tile_set = TileSet.new()
	layer.tile_set.tile_size = Vector2i(64, 40)
	var dice := seeded(0)
	for number in 48:
		var map := FastGridMap.new()
		map.region = Rect2i(-7 - number % 2, -6 - number / 2 % 2, 15, 15)
		map.cell_size = layer.tile_set.tile_size
		var settings := {
			"tile_shape": number / 12, "tile_layout": number / 2 % 6, "tile_offset_axis": number % 2
		}
		for name in settings:
			layer.tile_set.set(name, settings[name])
			map.set(name, layer.tile_set.get(name))
			same(map.get(name), settings[name])
		for _sample in 40:
			var cell := cell_in(dice, map.region.grow(-2))
			same(map.get_cell_center(cell), layer.map_to_local(cell), str(settings))
			var point := Vector2(dice.randf_range(-300, 300), dice.randf_range(-300, 300))
			same(map.get_cell_at(point), layer.local_to_map(point), "%s at %s" % [settings, point])
			_check_neighbours(map, layer, cell, str(settings))
	layer.free()


func test_a_path_on_hexes_is_as_short_as_a_flood_of_the_tile_map() -> void:
	var layer := TileMapLayer.new()
	layer.tile_set = TileSet.new()
	layer.tile_set.tile_shape = TileSet.TILE_SHAPE_HEXAGON
	var map := Maps.noisy(40)
	map.tile_shape = layer.tile_set.tile_shape
	map.cell_size = layer.tile_set.tile_size
	var steps := {Vector2i.ZERO: 0.0}
	var queue := [Vector2i.ZERO]
	for cell in queue:
		for next in layer.get_surrounding_cells(cell):
			if map.is_in_bounds(next) and not map.is_solid(next) and next not in steps:
				steps[next] = steps[cell] + 1
				queue.append(next)
	for index in range(0, queue.size(), 25):
		var path := map.find_path(Vector2i.ZERO, queue[index])
		same(
			[path.cost, path.get_points()[-1]],
			[steps[queue[index]], layer.map_to_local(queue[index])]
		)
	layer.free()


func _check_neighbours(
	map: FastGridMap, layer: TileMapLayer, cell: Vector2i, context: String
) -> void:
	var lengths := {}
	for side in layer.get_surrounding_cells(cell):
		lengths[side] = 1.0
	for corner in CORNERS if map.tile_shape < TileSet.TILE_SHAPE_HALF_OFFSET_SQUARE else []:
		lengths[layer.get_neighbor_cell(cell, corner - 2 * map.tile_shape)] = sqrt(2)
	same(map.get_neighbors(cell).size(), lengths.size(), context)
	for next in lengths:
		same(map.get_step_cost(cell, next), lengths[next], context)
