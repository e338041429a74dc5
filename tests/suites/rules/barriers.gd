extends Suite
## Heights, kinds of thin wall and link, digging, rectangles, opacity and the cost of a diagonal.

const A := Vector2i(0, 0)
const B := Vector2i(1, 0)
const C := Vector2i(2, 0)
const SETTINGS := {
	"footprint": Vector2i(1, 3),
	"solid_cost": 2.5,
	"max_climb": 1.0,
	"max_drop": 3.0,
	"pass_through_layers": 6,
	"allow_overspend": true,
}


static func sample() -> FastGridMap:
	var map := Maps.open(40, 2)
	map.diagonal_cost = 1.4
	map.set_height(B, -2.5)
	map.set_opacity(C, FastGridMap.OPACITY_OPAQUE)
	map.set_edge_kind(A, B, 31, true)
	map.set_link_kind(map.add_link(A, C, 1.0), 7)
	var agent := Maps.agent(SETTINGS)
	agent.set_edge_cost(31, 2.0)
	agent.set_link_cost(7, INF)
	map.set_meta("agent", agent)
	return map


func test_everything_is_stored_and_the_stored_sample_opens() -> void:
	var copies := [load("res://rules/format_3.tres"), sample().duplicate(true)]
	for map in copies + ["tres", "res"].map(func(extension): return reloaded(sample(), extension)):
		same([map.diagonal_cost, map.get_height(B), map.get_opacity(C)], [1.4, -2.5, 1])
		same([map.get_edge_kind(A, B), map.get_edge_kind(B, A), map.get_link_kind(1)], [31, -1, 7])
		var agent: FastGridAgent = map.get_meta("agent")
		for name in SETTINGS:
			same(agent.get(name), SETTINGS[name], name)
		same([agent.size, agent.edge_costs[31], agent.link_costs[7]], [3, 2.0, INF])


func test_each_agent_has_its_own_climb_and_drop() -> void:
	var map := Maps.open(3, 1)
	map.set_heights(PackedFloat32Array([0, 1, 3]))
	var agent := Maps.agent({"max_climb": 1.0, "max_drop": 2.0})
	same([map.is_reachable(A, C, agent), map.is_reachable(C, A, agent)], [false, true])
	same([map.is_reachable(A, C), map.flood([A], INF, agent).get_cells().size()], [true, 2])
	var path := map.find_path(C, A, agent)
	map.fill_height_region(Rect2i(2, 0, 9, 9), 4.0)
	same([map.get_heights(), path.is_stale()], [PackedFloat32Array([0, 1, 4]), true])
	map.set_height(A, NAN)
	refused(["set_height", "NaN"])
	agent.max_drop = -1.0
	refused(["drop", "-1"])
	same([map.get_height(A), agent.max_drop], [0.0, 2.0])


func test_a_diagonal_step_passes_a_cliff_only_if_it_always_may() -> void:
	var map := Maps.open(2, 2)
	map.set_heights(PackedFloat32Array([0, 5, 5, 0]))
	var agent := Maps.agent({"max_climb": 1.0})
	for mode in 4:
		map.diagonal_mode = mode as FastGridMap.DiagonalMode
		same(map.is_reachable(A, Vector2i.ONE, agent), mode == FastGridMap.DIAGONAL_MODE_ALWAYS)


func test_a_fence_and_a_ladder_cost_each_agent_its_own_price() -> void:
	var map := Maps.open(3, 1)
	map.set_edge_kind(A, B, 1)
	var agent := FastGridAgent.new()
	for cost in [INF, 0.0, 2.5]:
		agent.set_edge_cost(1, cost)
		same([agent.get_edge_cost(1), map.find_path(A, C, agent).cost], [cost, 2.0 + cost])
	map.set_edge_blocked(A, B)
	same([map.get_edge_kind(A, B), map.is_reachable(A, C, agent)], [0, false])
	map.set_link_kind(map.add_link(A, C, 3.0), 2)
	for factor in [1.0, INF, 0.5]:
		agent.set_link_cost(2, factor)
		same([agent.get_link_cost(2), map.find_path(A, C, agent).cost], [factor, 3.0 * factor])
	map.set_edge_kind(A, B, 32)
	refused(["set_edge_kind", "32"])
	agent.set_link_cost(2, -1.0)
	refused(["set_link_cost", "-1"])


func test_a_digger_pays_for_walls_and_does_not_squeeze_between_them() -> void:
	var digger := Maps.agent({"solid_cost": 10.0})
	for mode in [2, 3]:
		var map := Maps.drawn([".#", "#."], mode)
		same(map.find_path(A, Vector2i.ONE, digger).cost, 12.0)
		same(map.flood([A], INF, digger).get_cost(Vector2i.ONE), 12.0)
		map.set_weight(B, INF)
		same(map.find_path(A, B, digger).status, FastGridPath.STATUS_GOAL_SOLID)


func test_a_rectangle_fits_only_one_way_round() -> void:
	var map := Maps.drawn(["...#...", ".......", "...#..."])
	var agent := Maps.agent({"footprint": Vector2i(3, 1)})
	check(map.is_reachable(A, Vector2i(4, 0), agent))
	same_cells(map.get_footprint(A, agent), [A, B, C])
	agent.footprint = Vector2i(1, 2)
	check(not map.is_reachable(A, Vector2i(4, 0), agent))
	agent.footprint = Vector2i(2, 0)
	refused(["set_footprint", "0"])
	agent.size = 2
	same(agent.footprint, Vector2i(2, 2))


func test_opacity_follows_solid_cells_until_it_is_set() -> void:
	var map := Maps.drawn(["##."])
	map.set_opacity(A, FastGridMap.OPACITY_TRANSPARENT)
	same([A, B, C].map(map.is_opaque), [false, true, false])
	map.fill_opacity_region(map.region, FastGridMap.OPACITY_OPAQUE)
	map.set_opacity(C, FastGridMap.OPACITY_AUTO)
	same([A, B, C].map(map.is_opaque), [true, true, false])
	map.call("set_opacity", A, 3)
	refused(["set_opacity", "3"])


func test_paths_fields_followers_and_baked_data_notice_a_new_diagonal_cost() -> void:
	# The upper route is straight, and the lower one has eight diagonal steps.
	var map := Maps.drawn(["....4....", ".#.#.#.#.", "#.#.#.#.#"], 0)
	map.fill_weight_region(Rect2i(1, 0, 7, 1), 1.5)
	map.diagonal_cost = 2.0
	map.bake()
	var ends := [Vector2i(0, 1), Vector2i(8, 1)]
	var path := map.find_path(ends[0], ends[1])
	var field := map.flood([ends[0]])
	var unit := Node2D.new()
	var follower := FastGridFollower.new()
	unit.position = map.get_cell_center(ends[0])
	follower.process_callback = FastGridFollower.PROCESS_CALLBACK_MANUAL
	unit.add_child(follower)
	tree.root.add_child(unit)
	follower.map = map
	follower.speed = 1.0
	follower.target_position = map.get_cell_center(ends[1])
	follower.advance(0.001)
	var plans := []
	follower.path_changed.connect(func(): plans.append(true))
	check(map.is_baked() and Vector2i(4, 0) in path.get_cells())

	map.diagonal_cost = 1.0
	same([map.is_baked(), field.is_stale()], [false, true])
	field.update()
	follower.advance(0.001)
	same([map.find_path(ends[0], ends[1]).cost, field.get_cost(ends[1])], [8.0, 8.0])
	same(plans.size(), 1)
	path = map.find_path(ends[0], ends[1])
	map.diagonal_cost = 2.5
	refused(["set_diagonal_cost", "2.5"])
	check(not path.is_stale())
	map.diagonal_cost = 2.0
	check(path.is_stale() and map.is_baked())
	unit.free()


func test_a_copy_of_a_grid_measures_steps_as_the_grid_does() -> void:
	for grid in [AStarGrid2D.new(), FastAStarGrid2D.new()]:
		grid.region = Rect2i(0, 0, 4, 4)
		grid.update()
		for heuristic in 4:
			grid.default_compute_heuristic = heuristic
			var map := FastGridMap.new()
			map.copy_from_grid(grid)
			same(map.diagonal_cost, [sqrt(2.0), 2.0, sqrt(2.0), 1.0][heuristic])


func test_a_jump_onto_a_hanging_ladder_needs_both_jumps_and_ladders() -> void:
	var level := FastGridMap.from_text(["H.", "..", "..", "##"], {"H": {"terrain": 1}})
	var moves := level.to_side_view({"ladder_terrain": 1})
	for map in [moves, reloaded(moves, "tres")]:
		same(Array(map.find_path(Vector2i(0, 2), A).get_step_kinds()), [map.LINK_KIND_JUMP])
		for kind in [map.LINK_KIND_LADDER, map.LINK_KIND_JUMP]:
			var dog := FastGridAgent.new()
			dog.set_link_cost(kind, INF)
			same_cells(map.flood([Vector2i(0, 2)], INF, dog).get_cells(), cells([0, 2, 1, 2]))
			same(map.is_reachable(Vector2i(0, 2), A, dog), false)


func test_a_side_view_tells_the_kind_of_each_move() -> void:
	var legend := {"H": {"terrain": 1}, "=": {"terrain": 2, "solid": true}}
	var rows := [".......", ".H#..=.", ".H.....", ".H.....", "###..##"]
	var level := FastGridMap.from_text(rows, legend)
	var options := {"jump_height": 1, "ladder_terrain": 1, "platform_terrain": 2}
	var moves := level.to_side_view(options)
	var path := moves.find_path(Vector2i(0, 3), Vector2i(5, 0))
	same(path.get_step_kinds(), PackedInt32Array([0, 2, 2, 2, 0, 3]))
	same(moves.find_path(Vector2i(5, 0), Vector2i(5, 3)).get_step_kinds(), PackedInt32Array([1]))
	for change in [{"jump_reach": 2}, {"max_fall": 0}]:
		var limited := level.to_side_view(options.merged(change))
		check(not limited.is_reachable(Vector2i(0, 3), Vector2i(5, 0)), str(change))
	check(level.to_side_view(options.merged({"unit_height": 3})).is_solid(Vector2i(2, 3)))
	same(level.to_side_view({"jump_height": 17}), null)
	refused(["to_side_view", "jump_height", "17"])
	level.tile_shape = TileSet.TILE_SHAPE_HEXAGON
	same(level.to_side_view(), null)
	refused(["to_side_view", "square"])
