extends Suite
## Searches in slices, on a shared budget and on the workers.

const CORNER := Vector2i(0, 0)


func test_a_search_shows_each_step() -> void:
	var map := Maps.drawn(["...", ".#.", "..."], FastGridMap.DIAGONAL_MODE_NEVER)
	map.set_weight(Vector2i(0, 1), 3)
	var search := map.start_search(CORNER, Vector2i(2, 2), Maps.agent({"cell_by_cell": true}))
	same(
		[search.status, search.get_path().status],
		[FastGridSearch.STATUS_READY, FastGridPath.STATUS_PENDING]
	)
	check(not search.step() and not search.is_done())
	same([search.status, search.get_current_cell()], [FastGridSearch.STATUS_SEARCHING, CORNER])
	same([search.get_closed_cells(), search.get_open_cells()], [cells([0, 0]), cells([1, 0, 0, 1])])
	var dear := Vector2i(0, 1)
	same([search.get_g(dear), search.get_h(dear), search.get_f(dear)], [3.0, 3.0, 6.0])
	search.advance(2)
	same([search.get_step_count(), search.get_current_cell()], [3, Vector2i(2, 0)])
	same(search.get_parent_cell(Vector2i(2, 1)), Vector2i(2, 0))
	check(search.is_visited(dear) and not search.is_visited(Vector2i(0, 2)))
	same(search.get_g(Vector2i(0, 2)), INF)
	search.get_parent_cell(Vector2i(0, 2))
	refused(["FastGridSearch.get_parent_cell", "(0, 2)", "is_visited"])
	same([search.finish().cost, search.status], [4.0, FastGridSearch.STATUS_FOUND])
	same(search.get_open_cells(), cells([0, 1]))


func test_slices_see_the_map_as_it_was_and_a_search_can_be_reused() -> void:
	for weighted in [false, true]:
		var map := Maps.noisy(200, weighted)
		var goal := Vector2i(199, 199)
		var expected := map.find_path(CORNER, goal)
		var search := map.start_search(CORNER, goal)
		var heard := []
		search.completed.connect(func(path): heard.append(path.status))
		check(not search.advance(3) and not search.get_open_cells().is_empty())
		map.fill_solid_region(Rect2i(0, 100, 200, 1))
		while not search.advance_usec(20):
			pass
		same(search.get_path().get_cells(), expected.get_cells())
		check(search.step() and search.get_path().is_stale())
		search.restart(CORNER, goal)
		same(search.status, FastGridSearch.STATUS_READY)
		search.finish()
		same(search.status, FastGridSearch.STATUS_IMPOSSIBLE)
		search.restart(CORNER, goal)
		search.cancel()
		same(search.status, FastGridSearch.STATUS_CANCELLED)
		same(
			heard,
			[
				FastGridPath.STATUS_FOUND,
				FastGridPath.STATUS_UNREACHABLE,
				FastGridPath.STATUS_CANCELLED
			]
		)


func test_bad_ends_and_budgets_are_rejected_before_any_work() -> void:
	var search := Maps.drawn([".#"]).start_search(CORNER, Vector2i(1, 0))
	same([search.status, search.get_step_count()], [FastGridSearch.STATUS_IMPOSSIBLE, 0])
	same(search.get_path().status, FastGridPath.STATUS_GOAL_SOLID)
	for object in [search, FastGridScheduler.new()]:
		for method in ["advance", "advance_usec"]:
			object.call(method, -1)
			refused([object.get_class() + "." + method, "-1"])
			check(object.call(method, 9223372036854775807))
	FastGridScheduler.new().add(null)
	refused(["FastGridScheduler.add", "start_search"])


func test_a_thousand_searches_share_a_budget_fairly() -> void:
	var map := Maps.winding(41)
	var scheduler := FastGridScheduler.new()
	var searches := range(1000).map(func(_unit): return map.start_search(CORNER, Vector2i(5, 40)))
	var costs := []
	for search in searches:
		scheduler.add(search)
		scheduler.add(search)
		search.completed.connect(func(path): costs.append(path.cost))
	for _frame in 10:
		check(not scheduler.advance(350))
	var steps := searches.map(func(search): return search.get_step_count())
	same([steps.min(), steps.max(), scheduler.get_count()], [3, 4, 1000])
	while not scheduler.advance_usec(500):
		pass
	same(
		[costs.count(map.find_path(CORNER, Vector2i(5, 40)).cost), scheduler.get_count()], [1000, 0]
	)


func test_a_handler_may_send_its_search_round_again() -> void:
	var scheduler := FastGridScheduler.new()
	var search := Maps.open(9, 9).start_search(CORNER, Vector2i(1, 0))
	var costs := []
	var again := func(path):
		costs.append(path.cost)
		if costs.size() < 3:
			search.restart(CORNER, Vector2i(costs.size() + 1, 0))
			scheduler.add(search)
	search.completed.connect(again)
	scheduler.add(search)
	check(scheduler.advance(1000))
	same(costs, [1.0, 2.0, 3.0])
	search.completed.disconnect(again)
	var retry := func(_path):
		search.restart(CORNER, Vector2i(-1, 0))
		scheduler.add(search)
	search.completed.connect(retry)
	retry.call(null)
	check(not scheduler.advance(5) and not scheduler.advance_usec(100))
	search.completed.disconnect(retry)


func test_requests_signal_on_the_main_thread_even_if_the_map_is_gone() -> void:
	var map := Maps.noisy(150)
	var goal := Vector2i(149, 149)
	map.bake()
	var expected := map.find_path(CORNER, goal).get_cells()
	var path: FastGridPath = await map.request_path(CORNER, goal).completed
	same([path.get_cells(), OS.get_thread_caller_id()], [expected, OS.get_main_thread_id()])
	path = await map.request_path(CORNER, -goal).completed
	same(path.status, FastGridPath.STATUS_GOAL_OUTSIDE)

	var request := map.request_path(CORNER, goal)
	same(request.finish().get_cells(), expected)
	same((await request.completed).get_cells(), expected)
	request.restart(goal, goal)
	same((await request.completed).cost, 0.0)

	var heard := []
	for index in 200:
		request = map.request_path(CORNER, goal)
		request.completed.connect(func(answer): heard.append(answer.status))
		if index % 2 == 0:
			request.cancel()
	map = null
	while heard.size() < 200:
		await tree.process_frame
	check(heard.count(FastGridPath.STATUS_FOUND) >= 100)
