extends Suite
## Smooth directions, moving seeds and desire maps.


func test_units_on_a_circle_walk_straight_to_the_middle() -> void:
	var map := Maps.open(101, 101)
	map.cell_size = Vector2(16, 16)
	var middle := map.get_cell_center(Vector2i(50, 50))
	var field := map.flood_toward([Vector2i(50, 50)])
	var starts := range(360).map(func(angle): return Vector2.from_angle(deg_to_rad(angle)))
	var positions := PackedVector2Array(starts.map(func(start): return middle + start * 700))
	for _tick in 150:
		var directions := field.get_smooth_directions(positions)
		for index in 360:
			positions[index] += directions[index] * 4
	for index in 360:
		check(positions[index].distance_to(middle + starts[index] * 100) < 0.5, str(index))


func test_a_large_unit_is_steered_by_its_middle() -> void:
	var world := FastGridWorld.new()
	world.add_floor(Maps.open(12, 12))
	var field := world.flood_toward([Vector3i(8, 6, 0)], INF, Maps.agent({"size": 3}))
	var directions := field.get_smooth_directions([Vector2(9.5, 7.5), Vector2(1.5, 1.5)], 0)
	check(directions[0] == Vector2.ZERO and directions[1].is_equal_approx(Vector2(0.8, 0.6)))
	same(field.get_smooth_directions([], 1), PackedVector2Array())
	refused(["FastGridWorldField.get_smooth_directions", "no floor 1"])


func test_seeds_move_at_the_next_update() -> void:
	var map := Maps.noisy(40, true)
	var field := map.flood_toward([Vector2i(0, 0)], 30)
	var before := field.get_costs()
	var seeds := {Vector2i(39, 39): -4.5, Vector2i(39, 0): 0}
	field.set_seeds(seeds)
	same([field.is_stale(), field.get_costs()], [true, before])
	field.update()
	same([field.is_stale(), field.get_cost(Vector2i(39, 39))], [false, -4.5])
	field.set_seeds([Vector2i(40, 0)])
	refused(["FastGridField.set_seeds", "(40, 0)"])
	field.update()
	same(field.get_costs(), map.flood_toward(seeds, 30).get_costs())


func test_bravery_decides_whether_a_unit_leaves_a_dead_end() -> void:
	var map := Maps.open(30, 1)
	var field := map.flood_away([Vector2i(4, 0)], INF, null, 0.1)
	same(field.get_seed(Vector2i(2, 0)), Vector2i(0, 0))
	field.set_bravery(1)
	field.update()
	same(field.get_seed(Vector2i(2, 0)), Vector2i(29, 0))
	same(field.get_next_cell(Vector2i(3, 0)), Vector2i(4, 0))
	same(field.get_next_free_cell(Vector2i(3, 0), []), Vector2i(3, 0))
	same(map.flood_away([], INF, null, 0), null)
	refused(["FastGridMap.flood_away", "bravery 0"])


func test_occupied_cells_can_be_a_mask_an_array_or_a_dictionary() -> void:
	var map := Maps.open(4, 2)
	var field := map.flood_toward([Vector2i(0, 0)])
	var cell := Vector2i(3, 0)
	map.set_layer(Vector2i(2, 0), 3)
	for occupied in [4, cells([2, 0, 3, 0]), {Vector2i(2, 0): "orc"}]:
		same(field.get_next_free_cell(cell, occupied), Vector2i(2, 1))
	same(field.get_next_free_cell(cell, 3), Vector2i(2, 0))
	same(field.get_next_free_cell(cell, cells([2, 0, 2, 1])), cell)
	field.get_next_free_cell(cell, "orc")
	refused(["FastGridField.get_next_free_cell", "mask of layers"])


func test_a_sum_weighs_its_parts_and_avoids_new_walls() -> void:
	var map := Maps.open(5, 1)
	var left := map.flood_toward([Vector2i(0, 0)])
	var right := map.flood_toward([Vector2i(4, 0)], 2)
	var sum := FastGridField.combine({left: -1, right: 0.5})
	same(Array(sum.get_costs()), [1.0, 0.0, -1.0, -2.5, -4.0])
	same(sum.get_cells(), cells([4, 0, 3, 0, 2, 0, 1, 0, 0, 0]))
	same(Array(FastGridField.combine([sum, left]).get_costs()), [1.0, 1.0, 1.0, 0.5, 0.0])
	map.set_solid(Vector2i(3, 0))
	sum.update()
	same(sum.get_path(Vector2i(0, 0)).get_cells(), cells([0, 0, 1, 0, 2, 0]))
	sum.set_seeds([])
	refused(["FastGridField.set_seeds", "combine them again"])
	for case in [
		[[], "at least one"],
		[[map], "fields[0]"],
		[{left: INF}, "inf"],
		[[left, map.start_flood([])], "finish()"],
		[[left, Maps.open(1, 5).flood([])], "different regions"],
	]:
		same(FastGridField.combine(case[0]), null)
		refused(["FastGridField.combine", case[1]])


func test_fields_of_a_world_are_summed_across_floors() -> void:
	var world := FastGridWorld.new()
	world.floors = [Maps.open(2, 1), Maps.open(2, 1)]
	world.add_link(Vector3i(0, 0, 0), Vector3i(0, 0, 1), 1.0)
	var field := world.flood_toward([Vector3i(1, 0, 0)])
	field.set_seeds([Vector3i(1, 0, 1)])
	field.update()
	var sum := FastGridWorldField.combine({field: 2})
	same(sum.get_cost(Vector3i(1, 0, 0)), 6.0)
	same(sum.get_next_free_cell(Vector3i(0, 0, 0), 0), Vector3i(0, 0, 1))


func test_fields_pass_through_allies_but_do_not_end_on_them() -> void:
	var map := Maps.open(5, 1)
	var agent := Maps.agent({"pass_through_layers": 1})
	cells([0, 0, 2, 0, 4, 0]).map(map.set_layer.bind(1))
	var reach := map.flood([Vector2i(0, 0)], 9, agent)
	same(Array(reach.get_costs()), [0.0, 1.0, INF, 3.0, INF])
	same([reach.get_cells(), reach.get_outline().size()], [cells([0, 0, 1, 0, 3, 0]), 2])
	same([reach.is_reached(Vector2i(2, 0)), reach.get_path(Vector2i(3, 0)).cost], [false, 3.0])
	same(reach.get_attackable_cells(0), reach.get_cells())
	same(map.flood_toward([Vector2i(4, 0)], INF, agent).get_cell_count(), 0)
	same(map.flood_away([Vector2i(0, 0)], 9, agent).get_seed(Vector2i(1, 0)), Vector2i(3, 0))
	agent.stop_beside_solid_goal = true
	same(map.flood_toward([Vector2i(4, 0)], INF, agent).get_cost(Vector2i(0, 0)), 3.0)


func test_a_range_reports_no_cost_above_its_budget() -> void:
	var map := Maps.open(4, 1)
	map.fill_weight_region(map.region, 1.0 / 3)
	var reach := map.flood([Vector2i(0, 0)], 1)
	same([reach.get_cost(Vector2i(3, 0)), reach.get_path(Vector2i(3, 0)).cost], [1.0, 1.0])
