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


func _paths(level: Level, weighted: bool, baked: bool) -> Variant:
	var map := level.map(weighted)
	var bake_usec := Bench.time(map.bake) if baked else 0.0
	var times := _race(level.fill(AStarGrid2D.new(), weighted), map, level, weighted)
	_bench.add_engine_time(level, weighted, times.x)
	if not baked:
		return times
	var bytes := float(map.get_baked_size()) / level.solids.size()
	return Vector4(times.x, times.y, bake_usec / 1000, bytes)


func _race(grid: AStarGrid2D, map: FastGridMap, level: Level, weighted := false) -> Vector2:
	var check := func(trips: Trips, paths: Array, costs: Array):
		_bench.agree_on_costs(paths.map(_cost_or_inf.bind(grid)), costs, level.title)
		for trip in 0 if weighted else trips.size():
			var error := absf(costs[trip] - trips.lengths[trip])
			_bench.agree(is_nan(error) or error < 0.01, "a length of " + level.title)
	return _bench.race_trips(
		level.new_trips,
		func(trips: Trips): return trips.ask_engine(grid),
		func(trips: Trips): return trips.ask_map(map),
		check
	)


## Each pass ends by restoring its cells, so both sides see the same maps.
func _toggles(level: Level) -> Vector2:
	var grid: AStarGrid2D = level.fill(AStarGrid2D.new())
	var map := level.map()
	var engine := func(trips: Trips):
		return _between_toggles(
			trips,
			level.size,
			func(cell): grid.set_point_solid(cell, not grid.is_point_solid(cell)),
			grid.get_id_path
		)
	var ours := func(trips: Trips):
		return _between_toggles(
			trips,
			level.size,
			func(cell): map.set_solid(cell, not map.is_solid(cell)),
			func(from, to): return map.find_path(from, to).get_cells()
		)
	var check := func(_trips, their_paths: Array, our_paths: Array):
		var cost := _cost_or_inf.bind(grid)
		_bench.agree_on_costs(their_paths.map(cost), our_paths.map(cost), level.title)
	return _bench.race_trips(level.new_trips, engine, ours, check)


## Toggles ten random cells before every tenth trip. The trips decide which cells those are.
static func _between_toggles(
	trips: Trips, size: Vector2i, toggle: Callable, ask: Callable
) -> Array:
	var dice := Bench.dice(hash(trips.starts[0]))
	var toggled := []
	var paths := []
	for trip in trips.size():
		for _cell in 10 if trip % 10 == 0 else 0:
			var cell := Vector2i(dice.randi() % size.x, dice.randi() % size.y)
			if cell not in trips.starts:
				toggled.append(cell)
				toggle.call(cell)
		paths.append(ask.call(trips.starts[trip], trips.goals[trip]))
	toggled.map(toggle)
	return paths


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
	var times := _bench.race(grid.get_id_path.bind(level.starts[0], level.goals[0]), ours)
	_bench.agree(not map.is_reachable(level.starts[0], level.goals[0]), "a walled goal")
	return times / Vector2(1, 1000)


## Each side has a map of its own, so that neither asks a map the same trips again.
func _batch(level: Level) -> Vector2:
	var maps: Array[FastGridMap] = [level.map(), level.map()]
	var one_by_one := func(trips: Trips):
		var paths := []
		for trip in trips.size():
			paths.append(maps[0].find_path(trips.starts[trip], trips.goals[trip]))
		return paths
	var check := func(_trips, singles: Array, batch: Array):
		var cost := func(path): return path.cost
		_bench.agree_on_costs(singles.map(cost), batch.map(cost), level.title)
	var times := _bench.race_trips(
		func(count := 1000 / _bench.shrink): return level.new_trips(count),
		one_by_one,
		func(trips: Trips): return maps[1].find_paths(trips.starts, trips.goals),
		check
	)
	return times * 1000


## Searches of both the plain and the weighted map share a budget of 200 µs.
func _overrun(level: Level) -> Vector2:
	var scheduler := FastGridScheduler.new()
	for map in [level.map(), level.map(true)]:
		var trips := level.new_trips(500 / _bench.shrink)
		for trip in trips.size():
			scheduler.add(map.start_search(trips.starts[trip], trips.goals[trip]))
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


static func cost_on(grid: AStarGrid2D, path: Array) -> float:
	var cost := 0.0
	for at in range(1, path.size()):
		cost += path[at].distance_to(path[at - 1]) * grid.get_point_weight_scale(path[at])
	return cost


static func _cost_or_inf(path: Array, grid: AStarGrid2D) -> float:
	return cost_on(grid, path) if path else INF
