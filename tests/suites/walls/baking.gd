extends Suite
## Baking walls in the background.

const PATHS := preload("res://walls/paths.gd")


func test_walls_bake_in_the_background_and_report_progress() -> void:
	var walls := _orchard()
	var length := walls.get_path_length(PATHS.FROM, PATHS.TO)
	var fractions := []
	walls.bake_progressed.connect(func(fraction): fractions.append(fraction))
	walls.bake_async()
	walls.bake_async()
	check(walls.is_baking() and not walls.is_baked())
	await walls.bake_finished
	check(walls.is_baked() and not walls.is_baking())
	check(is_equal_approx(walls.get_path_length(PATHS.FROM, PATHS.TO), length))
	var sorted := fractions.duplicate()
	sorted.sort()
	same(fractions, sorted)
	check(fractions.size() > 5 and fractions[0] > 0 and fractions.count(1.0) == 1)


func test_a_lockstep_game_chooses_when_baked_walls_take_effect() -> void:
	var walls := _orchard()
	var finishes := [0]
	walls.bake_finished.connect(func(): finishes[0] += 1)
	walls.bake_async(false)
	await walls.bake_finished
	check(walls.is_baking() and not walls.is_baked())
	walls.finish_bake()
	walls.finish_bake()
	same([walls.is_baking(), walls.is_baked(), finishes[0]], [false, true, 1])


func test_baking_walls_at_once_replaces_a_background_bake() -> void:
	var walls := _orchard()
	var finishes := [0]
	walls.bake_finished.connect(func(): finishes[0] += 1)
	walls.bake_async()
	walls.bake()
	await frames()
	same([walls.is_baking(), walls.is_baked(), finishes[0]], [false, true, 1])


func test_an_edit_discards_a_background_bake_of_walls() -> void:
	var walls := _orchard()
	walls.bake_async()
	walls.add_rect(Rect2(50, 0, 1, 100))
	await walls.bake_finished
	same([walls.is_baking(), walls.is_baked()], [false, false])
	check(not walls.is_reachable(PATHS.FROM, PATHS.TO))


func test_walls_can_be_freed_while_they_bake() -> void:
	var walls := _orchard()
	var reference: WeakRef = weakref(walls)
	walls.bake_async()
	walls = null
	await frames()
	same(reference.get_ref(), null)


func _orchard() -> FastGridWalls:
	var rects := range(81).map(func(at): return Rect2(at % 9 * 10 + 8, at / 9 * 10 + 8, 4, 4))
	return PATHS.room(rects)
