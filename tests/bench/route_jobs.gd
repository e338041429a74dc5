class_name RouteJobs
extends RefCounted
## Routes, the growth of event queries, and the sharing of time between long and short work.

var _bench: Bench


func _init(bench: Bench) -> void:
	_bench = bench


func run(tree: SceneTree) -> void:
	_bench.once("Routes: 2,000 events at 810², with blockers against none", "2 at most", _blockers)
	_bench.once("Routes: 200 events at 256², effort 10 against 1", "", _effort)
	_bench.once("Routes: the same, in value", "", _effort_value)
	var queries := {
		"a route": func(events): events.find_route(1, 600.0 / _bench.shrink),
		"the 24 nearest": func(events): events.get_nearest(1, INF, null, 24),
		"an edit and the 24 nearest": _edit_and_ask,
	}
	for title: String in queries:
		var job := "Events: %s, with 200 or 2,000 events at one density" % title
		_bench.growth(job, _growth.bind(queries[title]))
	_bench.growth("Events: the 24 nearest by relays, after 2,000 or 20,000 removals", _removals)
	_bench.growth("Sharing: 150 or 1,500 searches in a scheduler", _scheduler_growth)
	_bench.once("Sharing: 150 searches in a scheduler against one by one", "", _scheduler.bind(150))
	var waits := "Sharing: a short request behind 8 or 80 long ones"
	if _bench.wants(waits):
		var few := await _behind_long_requests(tree, 8)
		var many := await _behind_long_requests(tree, 80)
		_bench.growth(waits, func(): return Vector2(few, many))


## Events on an open map. The first one is in the middle, and one in five blocks if asked.
func _scatter(side: int, count: int, has_blockers := false) -> FastGridEvents:
	side = _bench.side(side)
	var events := FastGridEvents.from_map(Level.open_field(side).map())
	var dice := Bench.dice()
	events.add_event(Vector2i(side / 2, side / 2))
	for index in count / _bench.shrink:
		var cell := Vector2i(dice.randi() % side, dice.randi() % side)
		var id := events.add_event(cell, 1 + dice.randi() % 100)
		events.set_blocking(id, has_blockers and index % 5 == 0)
	return events


## Each route starts from another event, so that no distance table is ready for it.
func _blockers() -> Vector2:
	var sides := [true, false].map(func(has_blockers): return _scatter(810, 2000, has_blockers))
	var times := [[], []]
	for id in range(1, 6):
		for side in 2:
			times[side].append(Bench.time(sides[side].find_route.bind(id, 1200.0 / _bench.shrink)))
	return Vector2(Bench.median(times[0]), Bench.median(times[1]))


func _effort() -> Vector2:
	var events := _scatter(256, 200)
	return _bench.race(_total_value.bind(events, 10), _total_value.bind(events, 1)) / 5


func _effort_value() -> Vector2:
	var events := _scatter(256, 200)
	return Vector2(_total_value(events, 10), _total_value(events, 1)) / 5


func _total_value(events: FastGridEvents, effort: int) -> float:
	events.route_effort = effort
	var total := 0.0
	for id in range(1, 6):
		total += events.find_route(id, 600.0 / _bench.shrink).value
	return total


func _growth(query: Callable) -> Vector2:
	return _per_call(query.bind(_scatter(256, 200)), query.bind(_scatter(810, 2000)))


func _edit_and_ask(events: FastGridEvents) -> void:
	events.set_blocking(2, not events.is_blocking(2))
	events.get_nearest(1, INF, null, 24)


func _removals() -> Vector2:
	var queries := []
	for count: int in [2000, 20_000]:
		var events := _scatter(256, 200)
		for _each in count / _bench.shrink:
			events.remove_event(events.add_event(Vector2i.ZERO))
		events.use_relays = true
		queries.append(func(): events.get_nearest(1, INF, null, 24))
	return _per_call(queries[0], queries[1])


## Some calls are shorter than a tick of the clock, so each pass makes ten.
func _per_call(one: Callable, other: Callable) -> Vector2:
	var repeat := func(query: Callable):
		for _each in 10:
			query.call()
	return _bench.race(repeat.bind(one), repeat.bind(other)) / 10


func _scheduler_growth() -> Vector2:
	return Vector2(_scheduler(150).x, _scheduler(1500).x)


func _scheduler(count: int) -> Vector2:
	count /= _bench.shrink
	var level := Generated.caves(_bench.side(512), count)
	var map := level.map(true)
	var start := func(trip: int): return map.start_search(level.starts[trip], level.goals[trip])
	var shared := func():
		var scheduler := FastGridScheduler.new()
		range(count).map(start).map(scheduler.add)
		while not scheduler.advance_usec(1000):
			pass
	var in_turn := func():
		for trip in count:
			start.call(trip).advance_usec(1 << 40)
	return _bench.race(shared, in_turn)


## The long searches flood most of the map, because the cells around their goal are very expensive.
func _behind_long_requests(tree: SceneTree, count: int) -> float:
	var side := _bench.side(2048)
	var map := Level.open_field(side).map()
	map.fill_weight_region(Rect2i(side - 10, side - 10, 10, 10), 1000.0)
	var small := Level.open_field(16).map()
	var goal := Vector2i(side - 1, side - 1)
	var searches := range(count).map(func(_each): return map.request_path(Vector2i.ZERO, goal))
	await tree.create_timer(0.1 / _bench.shrink).timeout
	var began := Time.get_ticks_usec()
	var short := small.request_path(Vector2i.ZERO, Vector2i(8, 0))
	while not short.is_done():
		OS.delay_usec(20)
	var short_time := maxi(Time.get_ticks_usec() - began, 1)
	for search: FastGridSearch in searches:
		search.cancel()
	await tree.process_frame
	return short_time
