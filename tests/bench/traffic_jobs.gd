class_name TrafficJobs
extends RefCounted
## `FastGridTraffic` with random starts and goals. The jobs use the map den520d if it is among the
## levels, and otherwise caves with about as many open cells.

const TIMED_STEPS := 60
const MAX_STEPS := 5000

var _bench: Bench
var _level: Level


func _init(bench: Bench) -> void:
	_bench = bench


func run() -> void:
	for mode in [FastGridMap.DIAGONAL_MODE_NEVER, FastGridMap.DIAGONAL_MODE_ONLY_IF_NO_OBSTACLES]:
		var title := "Traffic, %d neighbours: " % (4 if mode == FastGridMap.DIAGONAL_MODE_NEVER else 8)
		_bench.once(title + "a turn of 1,000 units", "", _race.bind(mode))
		_bench.once(title + "turns for each trip, of 1,000", "0.71", _trip_lengths.bind(mode))
		_bench.once(title + "MB for 10,000 goals, beside 64", "1", _memory.bind(mode))
		_bench.growth(title + "a step of 1,000 units", _growth.bind(mode, false))
		_bench.growth(title + "an edit and a step of 1,000 units", _growth.bind(mode, true))
		_bench.growth(title + "the first step of 1,000 units", _first_steps.bind(mode))


## The baseline is what games write: a unit follows its path, and searches again with the other
## units as walls when the next cell is taken. Both sides include their first searches.
func _race(mode: int) -> Vector2:
	var trips := _trips(1000, mode)
	var grid: AStarGrid2D = _level.fill(AStarGrid2D.new())
	grid.diagonal_mode = mode as AStarGrid2D.DiagonalMode
	var traffic := _traffic(trips, _map(mode))
	var ours := func():
		for _step in TIMED_STEPS:
			traffic.step()
			traffic.get_cells()
	return Vector2(Bench.time(_scripted.bind(grid, trips)), Bench.time(ours)) / TIMED_STEPS


func _scripted(grid: AStarGrid2D, trips: Trips) -> void:
	var cells := trips.starts.duplicate()
	var paths := cells.map(func(_cell): return [])
	cells.map(grid.set_point_solid)
	for _step in TIMED_STEPS:
		for unit in cells.size():
			grid.set_point_solid(cells[unit], false)
			if paths[unit].is_empty() or grid.is_point_solid(paths[unit][-1]):
				# A search for a taken goal would read the whole map, so the unit waits instead.
				var is_free := not grid.is_point_solid(trips.goals[unit])
				paths[unit] = grid.get_id_path(cells[unit], trips.goals[unit]) if is_free else []
				paths[unit].reverse()
				paths[unit].pop_back()
			if not paths[unit].is_empty():
				cells[unit] = paths[unit].pop_back()
			grid.set_point_solid(cells[unit], true)


## The mean steps of a cheapest path, and the mean time after which a unit stays on its goal.
func _trip_lengths(mode: int) -> Vector2:
	var trips := _trips(1000, mode)
	var map := _map(mode)
	var traffic := _traffic(trips, map)
	var times := trips.starts.map(func(_start): return 0)
	while not traffic.is_settled() and traffic.get_step_count() < MAX_STEPS:
		var cells := traffic.get_cells()
		traffic.step()
		for unit in cells.size():
			if cells[unit] != trips.goals[unit]:
				times[unit] = traffic.get_step_count()
	_bench.agree(traffic.get_cells() == trips.goals, "not every unit of the traffic arrived")
	var sums := Vector2.ZERO
	for unit in trips.size():
		var shortest := map.find_path(trips.starts[unit], trips.goals[unit]).get_cells().size() - 1
		sums += Vector2(shortest, times[unit])
	return sums / trips.size()


func _memory(mode: int) -> Vector2:
	var traffic := _traffic(_trips(10_000, mode), _map(mode))
	var most := 0
	for _step in TIMED_STEPS:
		traffic.step()
		most = maxi(most, traffic.get_memory_usage())
	return Vector2(64, most / 1e6)


func _growth(mode: int, has_edits: bool) -> Vector2:
	var times := Vector2.ZERO
	for index in 2:
		var trips := _trips([1000, 10_000][index], mode)
		var map := _map(mode)
		var traffic := _traffic(trips, map)
		var dice := Bench.dice()
		traffic.step()
		var steps := func():
			for _step in TIMED_STEPS / 2:
				var door := _level.open_cell(dice)
				for is_closed in [true, false]:
					map.set_solid(door, has_edits and is_closed)
					traffic.step()
		times[index] = Bench.time(steps) / TIMED_STEPS
	return times


func _first_steps(mode: int) -> Vector2:
	var time := func(count): return Bench.time(_traffic(_trips(count, mode), _map(mode)).step)
	return Vector2(time.call(1000), time.call(10_000))


func _map(mode: int) -> FastGridMap:
	if _level == null:
		var named := _bench.levels.filter(func(level): return level.title == "den520d")
		_level = named[0] if named else Generated.caves(maxi(_bench.side(192), 32), 1)
	var map := _level.map()
	map.diagonal_mode = mode as FastGridMap.DiagonalMode
	return map


## Trips within one connected area. No two have the same start or the same goal.
func _trips(full_count: int, mode: int) -> Trips:
	var cells := _map(mode).flood([_level.starts[0]]).get_cells()
	var count := mini(full_count / _bench.shrink / _bench.shrink, cells.size() / 2)
	var trips := Trips.new()
	var dice := Bench.dice()
	for ends in [trips.starts, trips.goals]:
		for index in count:
			var other := dice.randi_range(index, cells.size() - 1)
			ends.append(cells[other])
			cells[other] = cells[index]
			cells[index] = ends[-1]
	return trips


static func _traffic(trips: Trips, map: FastGridMap) -> FastGridTraffic:
	var traffic := FastGridTraffic.from_map(map)
	traffic.set_goals(trips.starts.map(traffic.add_unit), trips.goals)
	return traffic
