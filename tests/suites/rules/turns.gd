extends Suite
## Allies, budgets and turns.

const ALLIES := 1
const ZONE := 2
const START := Vector2i.ZERO


func test_a_unit_passes_an_ally_but_never_ends_on_it() -> void:
	var map := Maps.open(6, 1)
	var ally := Vector2i(2, 0)
	map.set_layer(START, ALLIES)
	map.set_layer(ally, ALLIES)
	var agent := Maps.agent({"pass_through_layers": 1})
	var reach := map.flood([START], 3.0, agent)
	same_cells(reach.get_cells(), cells([0, 0, 1, 0, 3, 0]))
	same([reach.is_reached(ally), reach.get_outline().size()], [false, 2])
	same(reach.get_path(Vector2i(3, 0)).get_cell_count(), 4)
	same(map.find_path(START, ally, agent).status, FastGridPath.STATUS_GOAL_SOLID)
	same(map.find_path_to_nearest(START, [ally, Vector2i(4, 0)], agent).get_goal(), Vector2i(4, 0))
	same(map.find_path(START, Vector2i(5, 0), agent).get_part_within(2.0).cost, 1.0)
	agent.allow_partial_path = true
	agent.max_cost = 2.0
	same(map.find_path(START, Vector2i(5, 0), agent).get_cells()[-1], Vector2i(1, 0))


func test_the_part_within_a_budget_follows_the_whole_path_out_of_a_dead_end() -> void:
	var map := Maps.drawn([".....", ".###.", "...#.", ".###.", "#...."], 1)
	var whole := map.find_path(Vector2i(1, 2), Vector2i(4, 2))
	var part := whole.get_part_within(3.0)
	same_cells(part.get_cells(), cells([1, 2, 0, 2, 0, 1, 0, 0]))
	same_cells(part.get_turning_cells(), cells([1, 2, 0, 2, 0, 0]))
	same([part.cost, part.is_partial(), part.is_stale()], [3.0, true, false])
	same([whole.get_part_within(INF).is_found(), whole.get_part_within(0).cost], [true, 0.0])
	same(FastGridPath.new().get_part_within(1.0).get_cell_count(), 0)
	same(whole.get_part_within(-1.0), null)
	refused(["get_part_within", "-1"])


func test_a_zone_of_control_ends_the_turn_and_not_the_route() -> void:
	var map := Maps.open(10, 1)
	map.set_layer(Vector2i(2, 0), ZONE)
	var agent := Maps.agent({"stopping_layers": 2})
	var goal := Vector2i(9, 0)
	same(_ends(map.find_turns(START, goal, 4.0, agent)), [2, 6, 9])
	same(_ends(map.find_turns(START, goal, 4.0, agent, 1.0)), [1, 2, 6, 9])
	check(map.find_turns(START, goal, 4.0, agent)[-1].is_found())
	same(map.find_turns(START, goal, 4.0).size(), 0)
	same(map.find_turns(START, goal, NAN, agent).size(), 0)
	refused(["find_turns", "NaN"])


func test_a_cell_in_range_takes_one_turn_whichever_side_the_zone_is_on() -> void:
	var agent := Maps.agent({"stopping_layers": 2})
	for zone in cells([1, 0, 0, 1, 1, 1, 2, 0, 2, 1]):
		var map := Maps.open(4, 4)
		map.diagonal_mode = FastGridMap.DIAGONAL_MODE_NEVER
		map.set_layer(zone, ZONE)
		for cell in map.flood([START], 6.0, agent).get_cells():
			same(map.find_turns(START, cell, 6.0, agent).size(), 1, "%s, %s" % [zone, cell])


func test_turns_lead_across_floors() -> void:
	var world := FastGridWorld.new()
	world.add_floor(Maps.open(4, 1))
	world.add_floor(Maps.open(4, 1))
	var stairs := world.add_link(Vector3i(3, 0, 0), Vector3i(3, 0, 1), 2.0)
	world.set_link_kind(stairs, 5)
	var turns := world.find_turns(Vector3i.ZERO, Vector3i(0, 0, 1), 4.0)
	same(turns.map(func(turn): return turn.cost), [3.0, 4.0, 1.0])
	same(turns[1].get_step_kinds(), PackedInt32Array([5, 0, 0]))
	same(turns[1].get_part_within(2.0).get_cells()[-1], Vector3i(3, 0, 1))
	same(reloaded(world, "tres").get_link_kind(stairs), 5)


func test_the_last_step_may_overspend() -> void:
	var map := Maps.drawn(["..9.9."])
	var agent := Maps.agent({"allow_overspend": true})
	same(map.flood([START], 2.0, agent).get_cost(Vector2i(2, 0)), 10.0)
	same(map.flood([START], 1.0, agent).get_cells().size(), 2)
	same(_ends(map.find_turns(START, Vector2i(5, 0), 2.0, agent)), [2, 4, 5])
	agent.max_cost = 2.0
	same(map.find_path(START, Vector2i(2, 0), agent).cost, 10.0)
	same(map.find_path(START, Vector2i(3, 0), agent).status, FastGridPath.STATUS_COST_LIMIT)


func test_a_range_includes_a_cell_that_costs_exactly_the_budget() -> void:
	for weight in [1.0 / 3.0, 0.1, 0.2, 1.2]:
		var map := Maps.open(9, 1)
		map.fill_weight_region(map.region, weight)
		var reach := map.flood([START], 3 * weight)
		same(reach.get_cells().size(), 4, str(weight))
		check(reach.get_cost(Vector2i(3, 0)) <= 3 * weight, str(weight))


static func _ends(turns: Array) -> Array:
	return turns.map(func(turn): return turn.get_cells()[-1].x)
