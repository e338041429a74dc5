extends Suite
## Tables, and when they take effect.


func test_tables_hold_again_once_an_edit_is_undone() -> void:
	for weighted in [false, true]:
		var map := Maps.noisy(80, weighted)
		check(not map.is_baked() and map.get_baked_size() == 0)
		map.bake()
		check(map.is_baked() and map.get_baked_size() > 0 and map.get_baked_size() <= 32 * 80 * 80)
		map.set_solid(Vector2i(0, 0))
		check(not map.is_baked())
		map.set_solid(Vector2i(0, 0), false)
		check(map.is_baked())


func test_a_background_bake_reports_progress() -> void:
	var map := Maps.noisy(100, true)
	var fractions := []
	map.bake_progressed.connect(func(fraction): fractions.append(fraction))
	map.bake_async()
	map.bake_async()
	check(map.is_baking() and not map.is_baked())
	await map.bake_finished
	check(map.is_baked() and not map.is_baking())
	var sorted := fractions.duplicate()
	sorted.sort()
	same(fractions, sorted)
	check(fractions.size() > 5 and fractions[0] > 0 and fractions.count(1.0) == 1)


func test_a_lockstep_game_chooses_when_tables_take_effect() -> void:
	var map := Maps.noisy(100)
	var finishes := [0]
	map.bake_finished.connect(func(): finishes[0] += 1)
	map.bake_async(false)
	await map.bake_finished
	check(not map.is_baked() and map.is_baking())
	map.finish_bake()
	check(map.is_baked())
	map.set_solid(Vector2i(0, 0))
	map.bake_async(false)
	map.finish_bake()
	map.finish_bake()
	check(map.is_baked())
	await tree.process_frame
	same(finishes, [2])


func test_a_map_may_be_edited_or_freed_while_it_bakes() -> void:
	Maps.noisy(200).bake_async()
	var map := Maps.winding(21)
	map.bake_async()
	map.fill_solid_region(Rect2i(10, 0, 1, 21), false)
	await map.bake_finished
	same([map.is_baked(), map.find_path(Vector2i(10, 0), Vector2i(10, 20)).cost], [false, 20.0])


func test_a_map_too_large_to_bake_is_refused() -> void:
	var map := Maps.open(9000, 9000)
	for method in ["bake", "bake_async"]:
		map.call(method)
		refused(["FastGridMap." + method, "8192", "without baking"])
	await map.bake_finished
	check(not map.is_baking() and map.find_path(Vector2i(0, 0), Vector2i(8999, 0)).is_found())
