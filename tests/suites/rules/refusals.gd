extends Suite
## Bad input gets one error, and changes nothing.

const HERE := Vector2i(0, 0)
const OUT := Vector2i(9, 0)


func test_a_map_refuses_bad_rules() -> void:
	var map := Maps.open(4, 3)
	map.tile_shape = TileSet.TILE_SHAPE_HEXAGON
	map.set_layer_name(1, "units")
	var link := map.add_link(HERE, Vector2i(3, 0), 1.0)
	var cases := [
		["set_terrain", [HERE, 256], ["256", "0 to 255"]],
		["set_terrain", [OUT, 1], ["(9, 0)"]],
		["fill_terrain_region", [map.region, -1], ["-1"]],
		["set_terrains", [PackedByteArray([1])], ["12 cells"]],
		["set_layer", [HERE, 0], ["1 to 32"]],
		["fill_layer_region", [map.region, 33], ["33"]],
		["set_layer_name", [2, "units"], ["layer 1", "another name"]],
		["set_layer_name", [2, "x".repeat(257)], ["256"]],
		["set_edge_blocked", [HERE, Vector2i(1, 1)], ["(1, 1)", "not neighbours"]],
		["set_edge_blocked", [HERE, HERE], ["not neighbours"]],
		["set_edge_blocked", [HERE, Vector2i(-1, 0)], ["outside"]],
		["set_stop", [OUT], ["outside"]],
		["set_crossing", [OUT], ["outside"]],
		["add_link", [HERE, OUT, 1.0], ["(9, 0)"]],
		["add_link", [HERE, HERE, -1.0], ["-1"]],
		["add_link", [HERE, HERE, NAN], ["NaN"]],
		["set_link_cost", [link, INF], ["inf"]],
		["set_link_enabled", [99], ["99", "add_link"]],
		["remove_link", [0], ["no link 0"]],
		["get_link", [-1], ["-1"]],
		["set_wrap_y", [true], ["3 staggered", "even"]],
		["set_tile_shape", [4], ["TileSet.TILE_SHAPE_HEXAGON"]],
		["get_clearance", [OUT], ["outside"]],
		["get_neighbors", [OUT], ["outside"]],
		["has_line_of_sight", [HERE, OUT], ["outside"]],
	]
	_refuses(map, cases)


func test_an_agent_refuses_bad_settings() -> void:
	var cases := [
		["set_size", [0], ["size 0", "1 to 32"]],
		["set_size", [1 << 40], ["1 to 32"]],
		["set_wall_distance", [-1], ["0 to 32"]],
		["set_wall_cost", [NAN], ["NaN"]],
		["set_turn_cost", [INF], ["inf"]],
		["set_crossing_cost", [-2.0], ["-2"]],
		["set_terrain_cost", [256, 1.0], ["256"]],
		["set_terrain_cost", [1, -0.5], ["-0.5"]],
		["get_terrain_cost", [-1], ["-1"]],
		["set_terrain_costs", [PackedFloat32Array([2.0, NAN])], ["NaN"]],
		["set_travel_mode", [1, 256], ["travel mode 256"]],
		["set_layer_cost", [0, 1.0], ["layer 0"]],
		["set_layer_costs", [PackedFloat32Array(range(33))], ["33", "32"]],
		["set_blocking_layers", [1 << 32], ["mask"]],
		["set_allowed_region", [Rect2i(0, 0, -1, 1)], ["negative"]],
		["set_allowed_cells", [[HERE, "x"]], ["cells[1]"]],
	]
	_refuses(FastGridAgent.new(), cases)


func test_a_world_refuses_bad_floors_and_links() -> void:
	var world := FastGridWorld.new()
	world.add_floor(Maps.open(2, 2))
	var cases := [
		["add_floor", [null], ["null"]],
		["get_floor", [1], ["no floor 1"]],
		["set_floors", [[Resource.new()]], ["floors[0]", "FastGridMap"]],
		["set_floors", [range(257).map(func(_floor): return null)], ["257", "256"]],
		["add_link", [Vector3i.ZERO, Vector3i(0, 0, -1), 1.0], ["no floor -1"]],
		["add_link", [Vector3i.ZERO, Vector3i(2, 0, 0), 1.0], ["outside"]],
		["find_path_to_nearest", [Vector3i.ZERO, [HERE]], ["goals[0]", "Vector3i"]],
	]
	_refuses(world, cases)
	FastGridScheduler.new().add(world)
	refused(["FastGridWorld", "start_search"])


func _refuses(object: Resource, cases: Array) -> void:
	var before := var_to_str(object)
	for case in cases:
		object.callv(case[0], case[1])
		refused(["%s.%s" % [object.get_class(), case[0]]] + case[2])
		same(var_to_str(object), before, case[0])
