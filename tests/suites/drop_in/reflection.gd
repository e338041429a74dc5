extends Suite
## The class looks like the engine's to ClassDB, apart from members that begin with `fast_`.

const OURS := "FastAStarGrid2D"
const ENGINE := "AStarGrid2D"


func test_methods() -> void:
	var expected := _by_name(ClassDB.class_get_method_list(ENGINE, true))
	var actual := _by_name(ClassDB.class_get_method_list(OURS, true))
	if Grids.is_before(4):
		# Godot 4.4 added a method and renamed an argument.
		check(actual.erase("get_point_data_in_region"))
		actual._estimate_cost = actual._estimate_cost.replace("end_id", "to_id")
	same(expected.size(), 34 if Grids.is_before(4) else 35)
	same(actual.size(), expected.size())
	for name in expected:
		same(actual.get(name), expected[name], name)


func test_properties_in_order_with_their_defaults_and_accessors() -> void:
	var expected := ClassDB.class_get_property_list(ENGINE, true)
	var actual := ClassDB.class_get_property_list(OURS, true).filter(_is_shared)
	# Older engines label the first two diagonal modes in the wrong order.
	same(str(actual), str(expected).replace("Never,Always", "Always,Never"))
	for property in expected:
		for query in ["default_value"] + ([] if Grids.is_before(4) else ["getter", "setter"]):
			var ask := Callable(ClassDB, "class_get_property_" + query).bind(property.name)
			same(ask.call(OURS), ask.call(ENGINE), property.name)


func test_enums_signals_and_base() -> void:
	var names := Array(ClassDB.class_get_enum_list(OURS, true))
	var shared := names.filter(func(name): return not name.begins_with("Fast"))
	same(shared, Array(ClassDB.class_get_enum_list(ENGINE, true)))
	for name in shared:
		var constants := ClassDB.class_get_enum_constants(ENGINE, name)
		same(ClassDB.class_get_enum_constants(OURS, name), constants)
		for constant in constants:
			var value := Callable(ClassDB.class_get_integer_constant).bind(constant)
			same(value.call(OURS), value.call(ENGINE), constant)
	same(ClassDB.class_get_signal_list(OURS, true), ClassDB.class_get_signal_list(ENGINE, true))
	same(ClassDB.get_parent_class(OURS), ClassDB.get_parent_class(ENGINE))
	check(not FastAStarGrid2D.new().has_method("_compute_cost"))


func test_typed_calls_reach_every_member() -> void:
	var grid := FastAStarGrid2D.new()
	var mode: FastAStarGrid2D.DiagonalMode = FastAStarGrid2D.DIAGONAL_MODE_NEVER
	grid.set_diagonal_mode(mode)
	grid.set_cell_shape(FastAStarGrid2D.CellShape.CELL_SHAPE_ISOMETRIC_DOWN)
	grid.set_default_compute_heuristic(FastAStarGrid2D.HEURISTIC_OCTILE)
	grid.set_default_estimate_heuristic(FastAStarGrid2D.HEURISTIC_CHEBYSHEV)
	grid.set_region(Rect2i(1, 1, 9, 9))
	grid.set_size(Vector2i(3, 2))
	grid.set_offset(Vector2(1, 2))
	grid.set_cell_size(Vector2(4, 2))
	grid.set_jumping_enabled(true)
	same([grid.get_diagonal_mode(), grid.get_cell_shape(), grid.is_jumping_enabled()], [1, 2, true])
	same([grid.get_default_compute_heuristic(), grid.get_default_estimate_heuristic()], [2, 3])
	same([grid.get_region(), grid.get_size()], [Rect2i(1, 1, 3, 2), Vector2i(3, 2)])
	same([grid.get_offset(), grid.get_cell_size()], [Vector2(1, 2), Vector2(4, 2)])
	check(grid.is_dirty() and grid.is_in_bounds(3, 2) and not grid.is_in_boundsv(Vector2i(4, 2)))
	grid.update()
	grid.fill_solid_region(Rect2i(1, 2, 3, 1), true)
	grid.set_point_solid(Vector2i(1, 2), false)
	grid.fill_weight_scale_region(Rect2i(1, 1, 2, 1), 2.0)
	grid.set_point_weight_scale(Vector2i(1, 1), 0.5)
	check(grid.is_point_solid(Vector2i(2, 2)) and not grid.is_point_solid(Vector2i(1, 2)))
	same(grid.get_point_weight_scale(Vector2i(1, 1)), 0.5)
	same(grid.get_point_position(Vector2i(2, 1)), Vector2(5, 6))
	same(grid.get_point_data_in_region(Rect2i(2, 1, 1, 1))[0].weight_scale, 2.0)
	same(grid.get_id_path(Vector2i(1, 1), Vector2i(3, 1), false), cells([1, 1, 3, 1]))
	var points := PackedVector2Array([Vector2(3, 5), Vector2(7, 7)])
	same(grid.get_point_path(Vector2i(1, 1), Vector2i(3, 1), false), points)
	grid.clear()
	same(grid.get_region(), Rect2i())


func test_untyped_calls_convert_and_count_arguments_as_the_engine_does() -> void:
	var calls := [
		["set_point_solid", [Vector2(1.7, 1.2), 1]],
		["set_point_weight_scale", [Vector2i(2, 2), 3]],
		["fill_solid_region", [Rect2(0, 0, 1, 1)]],
		["is_in_bounds", [1.5, true]],
		["set_point_solid", []],
		["update", [1]],
		["is_point_solid", ["text"]],
	]
	var grids := [Grids.open(AStarGrid2D.new(), 3, 3), Grids.open(FastAStarGrid2D.new(), 3, 3)]
	for call in calls:
		var results := grids.map(func(grid): return [grid.callv.callv(call), errors.take().size()])
		same(results[1], results[0], str(call))
	same(Grids.point_data(grids[1], grids[1].region), Grids.point_data(grids[0], grids[0].region))


func test_thousands_of_grids_keep_their_own_state() -> void:
	var grids := []
	for index in 20000:
		grids.append(FastAStarGrid2D.new())
		grids[-1].offset = Vector2(index, 1)
		if index % 3 == 2:
			grids[index - 1] = null
	check(range(20000).all(func(index): return not grids[index] or grids[index].offset.x == index))


func _is_shared(member: Dictionary) -> bool:
	return not member.name.begins_with("fast_")


func _by_name(methods: Array) -> Dictionary:
	var found := {}
	for method in methods.filter(_is_shared):
		method.erase("id")
		found[str(method.name)] = str(method).replace(OURS, ENGINE)
	return found
