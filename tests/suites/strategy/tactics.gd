extends Suite
## Sight, ranges, attacks and areas. The core's tests compare them with slow versions.


func test_sight_follows_opacity_and_ignores_layers() -> void:
	var map := Maps.drawn(["..#.."])
	var ends := [Vector2i(0, 0), Vector2i(4, 0)]
	map.set_layer(Vector2i(1, 0), 1)
	same(map.get_visible_cells(ends[0]), cells([0, 0, 1, 0, 2, 0]))
	same(map.can_see(ends[0], ends[1]), false)
	map.set_opacity(Vector2i(2, 0), FastGridMap.OPACITY_TRANSPARENT)
	same([map.can_see(ends[0], ends[1]), map.can_see(ends[0], ends[1], 3.9)], [true, false])
	map.set_opacity(Vector2i(3, 0), FastGridMap.OPACITY_OPAQUE)
	same(map.get_visible_cells(ends[1], 9), cells([3, 0, 4, 0]))


func test_the_fog_holds_what_each_viewer_sees_and_remembers_it() -> void:
	var map := Maps.noisy(24)
	map.region = Rect2i(-3, 2, 24, 20)
	var first := map.get_fog_of_war([Vector2i(0, 3)], 6)
	var copy := first.duplicate()
	var viewers := {Vector2i(9, 9): 4, Vector2i(20, 20): 7.5}
	var fog := map.get_fog_of_war(viewers, 0, first)
	var expected := PackedByteArray()
	for index in 24 * 20:
		var cell := map.region.position + Vector2i(index % 24, index / 24)
		var is_seen := viewers.keys().any(func(from): return map.can_see(from, cell, viewers[from]))
		expected.append(255 if is_seen else 128 if map.can_see(Vector2i(0, 3), cell, 6) else 0)
	same([fog, first], [expected, copy])
	check(fog.count(128) > 9 and fog.count(255) > 9)
	var image := map.get_fog_of_war_image([Vector2i(0, 3)], 6)
	var later := map.get_fog_of_war_image(viewers, 0, image)
	same([later.get_data(), later.get_size(), image.get_data()], [fog, Vector2i(24, 20), first])


func test_distances_and_rings_on_hexagons_follow_the_neighbours_of_the_engine() -> void:
	for layout in 6:
		var layer := Tiles.layer(Rect2i(-8, -8, 17, 17))
		layer.tile_set.tile_shape = TileSet.TILE_SHAPE_HEXAGON
		layer.tile_set.tile_layout = layout as TileSet.TileLayout
		var map := FastGridMap.from_tile_map_layer(layer)
		var steps := {Vector2i(0, 1): 0}
		var steps_to := func(cell): return steps.get(cell)
		for radius in range(1, 4):
			for cell in steps.keys():
				layer.get_surrounding_cells(cell).map(func(next): steps.get_or_add(next, radius))
			var ring := map.get_ring(Vector2i(0, 1), radius)
			same(ring.map(steps_to).count(radius), 6 * radius)
			same(ring, map.get_cells_in_range(Vector2i(0, 1), radius, radius))
		for cell in steps:
			same(map.get_distance(Vector2i(0, 1), cell), float(steps[cell]))
			same(map.get_line(Vector2i(0, 1), cell).map(steps_to), range(steps[cell] + 1))
		layer.free()


func test_ranges_follow_the_diagonal_rules() -> void:
	var map := Maps.open(9, 9)
	var counts := []
	for cost in [1.0, 1.5, 2.0]:
		map.diagonal_cost = cost
		counts.append(map.get_cells_in_range(Vector2i(4, 4), 3).size())
	map.diagonal_cost = 1
	map.diagonal_mode = FastGridMap.DIAGONAL_MODE_NEVER
	same(counts + [map.get_cells_in_range(Vector2i(4, 4), 3, 2).size()], [49, 29, 25, 20])
	same(map.get_line(Vector2i(0, 0), Vector2i(2, 1)), cells([0, 0, 1, 0, 1, 1, 2, 1]))


func test_attacks_threats_and_firing_positions() -> void:
	var map := Maps.drawn(["...#...."])
	var left := map.flood([Vector2i(0, 0)], 1)
	var right := map.flood([Vector2i(7, 0)], 0)
	same(left.get_attackable_cells(4, 2), cells([2, 0, 3, 0]))
	same(left.get_attackable_cells(4, 2, false), cells([2, 0, 3, 0, 4, 0, 5, 0]))
	same(Array(map.get_threat_map([left, right])), [1, 1, 1, 0, 0, 0, 1, 1])
	var weapons := {left: 4, right: Vector2i(2, 3)}
	same(Array(map.get_threat_map(weapons, 0, 3, false)), [0, 0, 0, 1, 2, 2, 0, 0])
	var path := map.find_path_to_range(Vector2i(0, 0), Vector2i(5, 0), 4, 0, false)
	same([path.get_cells(), path.get_goal()], [cells([0, 0, 1, 0]), Vector2i(1, 0)])
	same(map.find_path_to_range(Vector2i(0, 0), Vector2i(5, 0), 4).status, path.STATUS_UNREACHABLE)
	same(map.find_path_to_range(Vector2i(0, 0), Vector2i(9, 0), 4).status, path.STATUS_GOAL_OUTSIDE)


func test_an_attack_crosses_barriers_that_a_step_does_not() -> void:
	var fence := Maps.open(2, 1)
	fence.set_edge_blocked(Vector2i(0, 0), Vector2i(1, 0))
	var cliff := Maps.open(2, 1)
	cliff.set_height(Vector2i(1, 0), 5)
	var sword := Maps.agent({"max_climb": 1.0, "blocking_layers": 0})
	var knight := Maps.agent({"max_climb": 1.0, "stop_beside_solid_goal": true})
	for map in [fence, cliff, Maps.drawn([".#", "#."], 3), Maps.open(2, 1)]:
		var target: Vector2i = map.region.end - Vector2i.ONE
		var is_open: bool = map.is_reachable(Vector2i.ZERO, target, sword)
		map.set_layer(target, 1)
		check(target in map.flood([Vector2i.ZERO], 0).get_attackable_cells(1.5))
		same(target in map.get_neighbors(Vector2i.ZERO, sword), is_open)
		same(map.find_path(Vector2i.ZERO, target, knight).is_found(), is_open)


func test_a_world_has_attacks_and_areas_across_its_floors() -> void:
	var world := FastGridWorld.new()
	world.add_floor(Maps.drawn(["..#."]))
	world.add_floor(Maps.drawn(["...."]))
	var start := Vector3i(1, 0, 0)
	check(world.get_area_id(start) != world.get_area_id(Vector3i(0, 0, 1)))
	world.add_link(Vector3i(0, 0, 0), Vector3i(0, 0, 1), 1.0)
	same(world.get_area_cells(start).size(), 6)
	same(world.get_area_ids(1).count(world.get_area_id(start)), 4)
	same(world.flood([start], 2).get_attackable_cells(1)[-1], Vector3i(1, 0, 1))
	same(world.find_path_to_range(start, Vector3i(3, 0, 1), 2).get_goal(), Vector3i(1, 0, 1))
	same(world.get_area_ids(2), PackedInt32Array())
	refused(["FastGridWorld.get_area_ids", "no floor 2"])


func test_areas_and_rooms_follow_edits() -> void:
	var map := Maps.drawn(["...#..."])
	var same_as_first := func(ids): return Array(ids).map(func(id): return id == ids[0]).count(true)
	same([same_as_first.call(map.get_area_ids()), map.get_area_id(Vector2i(3, 0))], [3, -1])
	map.set_solid(Vector2i(3, 0), false)
	same(map.get_area_id(Vector2i(6, 0)), map.get_area_id(Vector2i(0, 0)))
	map.set_layer(Vector2i(4, 0), 2)
	map.set_layer(Vector2i(1, 0), 1)
	map.add_link(Vector2i(0, 0), Vector2i(6, 0), 1.0)
	same(map.get_area_cells(Vector2i(0, 0)), cells([0, 0, 5, 0, 6, 0]))
	same(same_as_first.call(map.get_area_ids(Maps.agent({"blocking_layers": 0}))), 7)
	same(map.get_room_cells(Vector2i(0, 0), 2), cells([0, 0, 1, 0, 2, 0, 3, 0]))
	same([same_as_first.call(map.get_room_ids(2)), map.get_room_id(Vector2i(4, 0), 2)], [4, -1])
	same(map.get_room_id(Vector2i(6, 0), 2), map.get_room_ids(2)[5])


func test_bad_arguments_are_refused() -> void:
	var map := Maps.open(2, 2)
	var cell := Vector2i.ZERO
	var outside := Vector2i(2, 0)
	var field := map.flood([cell])
	for case in [
		["can_see", [cell, outside], "(2, 0)"],
		["get_visible_cells", [cell, -1], "-1"],
		["get_fog_of_war", [cell], "Array of cells"],
		["get_fog_of_war", [{cell: NAN}], "NaN"],
		["get_fog_of_war", [[cell], 1, PackedByteArray([1])], "4 cells"],
		["get_fog_of_war", [[cell], 1, "x"], "PackedByteArray"],
		["get_fog_of_war_image", [[cell], 1, Maps.open(1, 4).to_image()], "(2, 2)"],
		["get_distance", [outside, cell], "(2, 0)"],
		["get_cells_in_range", [cell, 1, 2], "minimum range 2"],
		["get_ring", [cell, NAN], "NaN"],
		["get_line", [cell, outside], "(2, 0)"],
		["get_threat_map", [[map]], "fields[0]"],
		["get_threat_map", [{field: "far"}], "values()[0]"],
		["get_threat_map", [[Maps.open(4, 1).flood([cell])]], "another region"],
		["get_threat_map", [[map.start_flood([cell])]], "finish()"],
		["find_path_to_range", [cell, cell, -1], "-1"],
		["get_area_id", [outside], "(2, 0)"],
		["get_room_id", [cell, 1 << 40], "mask"],
	]:
		map.callv(case[0], case[1])
		refused(["FastGridMap." + case[0], case[2]])
