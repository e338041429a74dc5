extends Suite
## Overrides are called in the engine's order, with its arguments, and may edit the grid.

const ODD_RESULTS := [-2.0, INF, NAN, 3, true, false, "1.5", "none", null, Vector2.ONE, &"4", 1e60]


class Parent:
	extends FastAStarGrid2D

	var map := "a name that users like"

	func _compute_cost(_from_id: Vector2i, to_id: Vector2i) -> float:
		return 100.0 if to_id.y == 0 else 1.0

	func find_path(to: Vector2i) -> Array[Vector2i]:
		return get_id_path(Vector2i.ZERO, to)


class Child:
	extends Parent


func test_calls_match_with_plain_costs() -> void:
	for number in 300:
		_compare(number, func(_grid, dice, from, to): return (to - from).length() * dice.randf())


func test_calls_match_with_odd_results() -> void:
	for number in 300:
		_compare(number, func(_grid, dice, _from, _to): return pick(dice, ODD_RESULTS + [1.0, 1.0]))


func test_calls_match_when_overrides_edit_the_grid() -> void:
	for number in 600:
		_compare(number, _edit)


func test_inherited_and_late_scripts_count() -> void:
	same(Grids.open(Child.new(), 4, 2).find_path(Vector2i(3, 0)), cells([0, 0, 1, 1, 2, 1, 3, 0]))
	var grid = Grids.open(FastAStarGrid2D.new(), 4, 2)
	same(grid.get_id_path(Vector2i.ZERO, Vector2i(3, 0)), cells([0, 0, 1, 0, 2, 0, 3, 0]))
	grid.set_script(Parent)
	same(grid.get_id_path(Vector2i.ZERO, Vector2i(3, 0)), cells([0, 0, 1, 1, 2, 1, 3, 0]))


func test_a_new_offset_in_mid_search_gives_the_old_positions() -> void:
	var move := func(grid, _from, _to):
		grid.offset = Vector2(50, 50)
		return 1.0
	var results := []
	for base in ["AStarGrid2D", "FastAStarGrid2D"]:
		var grid = Grids.open(Hooked.make(base, move), 4, 4)
		results.append([grid.get_point_path(Vector2i.ZERO, Vector2i(3, 2)), grid.is_dirty()])
	same(results[1], results[0])


func test_an_override_may_drop_the_last_reference() -> void:
	var holder := []
	var drop := func(_grid, _from, _to):
		holder.clear()
		return 1.0
	holder.append(Grids.open(Hooked.make("FastAStarGrid2D", drop), 4, 1))
	var search := Callable(holder[0], "get_id_path")
	same(search.call(Vector2i.ZERO, Vector2i(3, 0)).size(), 4)
	check(not search.is_valid())


func _compare(number: int, cost: Callable) -> void:
	var results := []
	for base in ["AStarGrid2D", "FastAStarGrid2D"]:
		var dice := seeded(-number)
		var hook := func(grid, from, to): return cost.call(grid, dice, from, to)
		var grid = Hooked.make(
			base, hook if number % 3 != 1 else Callable(), hook if number % 3 != 2 else Callable()
		)
		Grids.random(grid, number, 40 if number % 20 == 0 else 10)
		# Edits in the middle of a jumping search are a known difference in the oldest engine.
		var may_jump := not (Grids.is_before(4) and cost == _edit)
		grid.jumping_enabled = may_jump and number % 4 == 0
		# A partial path after any jump is a known difference, with a test of its own.
		var partial: bool = number % 2 == 1
		grid.set_meta("may_jump", may_jump and not partial)
		var paths := []
		for _trip in 3:
			var ends := [cell_in(dice, grid.region), cell_in(dice, grid.region)]
			paths.append(grid.get_id_path(ends[0], ends[1], partial))
		results.append([paths, grid.calls])
	same(results[1], results[0], "seed %d" % number)


func _edit(grid, dice: RandomNumberGenerator, from: Vector2i, to: Vector2i) -> float:
	var near := from + Vector2i(dice.randi_range(-2, 2), dice.randi_range(-2, 2))
	var cell: Vector2i = pick(dice, [to, near]) if grid.is_in_boundsv(near) else to
	match dice.randi() % 20:
		0, 1:
			grid.set_point_solid(cell, not grid.is_point_solid(cell))
		2, 3:
			grid.set_point_weight_scale(cell, dice.randf() * 4)
		4:
			grid.fill_solid_region(Rect2i(cell, Vector2i(2, 2)), false)
		5:
			grid.diagonal_mode = dice.randi() % 4
		6:
			grid.jumping_enabled = grid.get_meta("may_jump") and not grid.jumping_enabled
		7:
			grid.default_estimate_heuristic = dice.randi() % 4
			grid.default_compute_heuristic = dice.randi() % 4
		8:
			grid.update()
	return (to - from).length()
