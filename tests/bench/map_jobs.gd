class_name MapJobs
extends RefCounted
## `FastGridMap` beside `AStarGrid2D`. Each of our queries includes `get_cells()`.

var _bench: Bench


func _init(bench: Bench) -> void:
	_bench = bench


func run() -> void:
	_bench.each_level("Map: unweighted, baked", "500", _paths.bind(false, true))
	_bench.each_level("Map: unweighted, nothing baked", "100", _paths.bind(false, false))
	_bench.each_level("Map: weighted, baked", "60", _paths.bind(true, true))
	_bench.each_level("Map: weighted, nothing baked", "8", _paths.bind(true, false))
	_bench.each_level("Map: 10 cells toggled, then 10 queries", "100", _toggles)
	_bench.once("Map: unreachable goal at 1024²", "10000", _unreachable.bind(false))
	_bench.once("Map: is_reachable at 1024²", "10000", _unreachable.bind(true))
	_bench.each_level("Map: 100 engine queries against bake()", "1", _bake.bind(false))
	_bench.each_level("Map: the same, weighted", "1", _bake.bind(true))
	_bench.each_level("Map: 32 bytes a cell against the tables", "1", _size.bind(false))
	_bench.each_level("Map: the same, weighted tables", "1", _size.bind(true))
	_bench.each_level("Map: 1,000 paths one by one against a batch", "1.8", _batch)
	_bench.each_level("Map: 50 µs against a slice's overrun, 99th percentile", "1", _overrun)
	for side in [256, 512, 1024, 2048, 4096]:
		_growth(side)


## Leaves each level where the jobs in Rust can read it.
func dump(folder: String) -> void:
	for level in _bench.levels if _bench.wants("Native: the pathfinding crate, and events") else []:
		var numbers := []
		for trip in level.starts.size():
			numbers += [
				level.starts[trip].x, level.starts[trip].y, level.goals[trip].x, level.goals[trip].y
			]
		var path := folder.path_join(level.title)
		FileAccess.open(path + ".bytes", FileAccess.WRITE).store_buffer(level.map().to_bytes())
		FileAccess.open(path + ".trips", FileAccess.WRITE).store_string(" ".join(numbers))


func _paths(level: Level, weighted: bool, baked: bool) -> Vector2:
	var map := level.map(weighted)
	if baked:
		map.bake()
	for trip in 0 if weighted else level.lengths.size():
		var cost := map.find_path(level.starts[trip], level.goals[trip]).cost
		_bench.agree(absf(cost - level.lengths[trip]) < 0.01, "a length of " + level.title)
	return _race(level.fill(AStarGrid2D.new(), weighted), map, level)


func _race(grid: AStarGrid2D, map: FastGridMap, level: Level) -> Vector2:
	var paths := [[], []]
	var times := _bench.race(
		func(): paths[0] = _trips_engine(grid, level, range(level.starts.size())),
		func(): paths[1] = _trips_ours(map, level, range(level.starts.size()))
	)
	_agree(grid, paths, level)
	return times / level.starts.size()


## Each pass toggles the same cells twice over, so both sides see the same maps.
func _toggles(level: Level) -> Vector2:
	var grid: AStarGrid2D = level.fill(AStarGrid2D.new())
	var map := level.map()
	var random := RandomNumberGenerator.new()
	random.seed = 1
	var rounds := maxi(level.starts.size() / 20, 1)
	var cells := range(rounds * 10).map(
		func(_index): return Vector2i(random.randi() % level.size.x, random.randi() % level.size.y)
	)
	var paths := [[], []]
	var play := func(side: int, toggle: Callable, ask: Callable):
		paths[side] = []
		for turn in rounds * 2:
			cells.slice(turn % rounds * 10, turn % rounds * 10 + 10).map(toggle)
			var trips := range(turn * 10, turn * 10 + 10).map(
				func(trip): return trip % level.starts.size()
			)
			paths[side] += ask.call(trips)
	var times := _bench.race(
		play.bind(
			0,
			func(cell): grid.set_point_solid(cell, not grid.is_point_solid(cell)),
			func(trips): return _trips_engine(grid, level, trips)
		),
		play.bind(
			1,
			func(cell): map.set_solid(cell, not map.is_solid(cell)),
			func(trips): return _trips_ours(map, level, trips)
		)
	)
	_agree(grid, paths, level)
	return times / (rounds * 20)


func _unreachable(only_ask: bool) -> Vector2:
	var level := Level.walled_goal(_bench.side(1024))
	var grid: AStarGrid2D = level.fill(AStarGrid2D.new())
	var map := level.map()
	var ours := func():
		for _repeat in 1000:
			if only_ask:
				map.is_reachable(level.starts[0], level.goals[0])
			else:
				map.find_path(level.starts[0], level.goals[0]).get_cells()
	var times := _bench.race(_trips_engine.bind(grid, level, [0]), ours)
	_bench.agree(not map.is_reachable(level.starts[0], level.goals[0]), "a walled goal")
	return times / Vector2(1, 1000)


func _bake(level: Level, weighted: bool) -> Vector2:
	var grid: AStarGrid2D = level.fill(AStarGrid2D.new(), weighted)
	var engine := _trips_engine.bind(grid, level, range(level.starts.size()))
	return _bench.race(engine, level.map(weighted).bake) * Vector2(100.0 / level.starts.size(), 1)


func _size(level: Level, weighted: bool) -> Vector2:
	var map := level.map(weighted)
	map.bake()
	return Vector2(32, float(map.get_baked_size()) / level.solids.size())


func _batch(level: Level) -> Vector2:
	var map := level.map()
	var trips := range(1000 / _bench.shrink).map(func(trip): return trip % level.starts.size())
	var froms := trips.map(func(trip): return level.starts[trip])
	var tos := trips.map(func(trip): return level.goals[trip])
	var one_by_one := func():
		var paths := []
		for trip in froms.size():
			paths.append(map.find_path(froms[trip], tos[trip]))
	return _bench.race(one_by_one, func(): map.find_paths(froms, tos))


## Each trip is in flight on both the plain and the weighted map, on a budget of 200 µs.
func _overrun(level: Level) -> Vector2:
	var scheduler := FastGridScheduler.new()
	for map in [level.map(), level.map(true)]:
		for trip in 500 / _bench.shrink:
			var index: int = trip % level.starts.size()
			scheduler.add(map.start_search(level.starts[index], level.goals[index]))
	var overruns := []
	while scheduler.get_count() > 0:
		var began := Time.get_ticks_usec()
		scheduler.advance_usec(200)
		overruns.append(maxi(Time.get_ticks_usec() - began - 200, 1))
	overruns.sort()
	return Vector2(50, overruns[overruns.size() * 99 / 100])


func _growth(side: int) -> void:
	var titles := ["nothing baked", "baked"].map(
		func(state): return "Growth: caves at %d², %s" % [side, state]
	)
	if not titles.any(_bench.wants):
		return
	var level := Generated.caves(_bench.side(side), 6)
	var grid: AStarGrid2D = level.fill(AStarGrid2D.new())
	var map := level.map()
	_bench.once(titles[0], "", _race.bind(grid, map, level))
	map.bake()
	_bench.once(titles[1], "", _race.bind(grid, map, level))


func _agree(grid: AStarGrid2D, paths: Array, level: Level) -> void:
	for trip in paths[0].size():
		var costs := [cost_on(grid, paths[0][trip]), cost_on(grid, paths[1][trip])]
		_bench.agree(absf(costs[0] - costs[1]) <= costs[0] * 1e-4, level.title)


static func cost_on(grid: AStarGrid2D, path: Array) -> float:
	var cost := 0.0
	for at in range(1, path.size()):
		cost += path[at].distance_to(path[at - 1]) * grid.get_point_weight_scale(path[at])
	return cost


static func _trips_engine(grid: AStarGrid2D, level: Level, trips: Array) -> Array:
	var paths := []
	for trip: int in trips:
		paths.append(grid.get_id_path(level.starts[trip], level.goals[trip]))
	return paths


static func _trips_ours(map: FastGridMap, level: Level, trips: Array) -> Array:
	var paths := []
	for trip: int in trips:
		paths.append(map.find_path(level.starts[trip], level.goals[trip]).get_cells())
	return paths
