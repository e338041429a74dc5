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
		_journeys(title + "1,000 units", "1", func(): return _journey(_trips(1000, mode), _map(mode)))
		_journeys(title + "100 units each way in a corridor", "", _corridor.bind(mode))
		_journeys(title + "300 units in a warehouse", "1", _warehouse.bind(mode))
		_bench.once(title + "MB for 10,000 goals, beside 64", "1", _memory.bind(mode))
		_bench.growth(title + "a step of 1,000 units (target: 20 or less)", _growth.bind(mode, false))
		_bench.growth(title + "an edit and a step of 1,000 units", _growth.bind(mode, true))
		_bench.growth(title + "the first step of 1,000 units", _first_steps.bind(mode))


## Adds the rows for one scene. `play` returns what `_journey()` does.
func _journeys(title: String, cost_target: String, play: Callable) -> void:
	var jobs := [title + ", sent and arrived", title + ", cost over shortest paths, beside 1.4"]
	if jobs.any(_bench.wants):
		var outcome: Vector3 = play.call()
		_bench.agree(outcome.y > 0 and outcome.x == outcome.y, title + ", not all of which arrived")
		_bench.once(jobs[0], "1", func(): return Vector2(outcome.x, outcome.y))
		_bench.once(jobs[1], cost_target, func(): return Vector2(1.4, outcome.z))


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


## Returns the number of units, the number that arrived, and their total cost over the steps of
## their cheapest paths. A unit's cost is the time after which it stays on its goal.
func _journey(trips: Trips, map: FastGridMap) -> Vector3:
	var traffic := _traffic(trips, map)
	var times := trips.starts.map(func(_start): return 0)
	while not traffic.is_settled() and traffic.get_step_count() < MAX_STEPS:
		var cells := traffic.get_cells()
		traffic.step()
		for unit in cells.size():
			if cells[unit] != trips.goals[unit]:
				times[unit] = traffic.get_step_count()
	var ends := traffic.get_cells()
	var arrived := 0
	var cost := 0.0
	var shortest := 0
	for unit in trips.size():
		arrived += int(ends[unit] == trips.goals[unit])
		cost += times[unit]
		shortest += map.find_path(trips.starts[unit], trips.goals[unit]).get_cells().size() - 1
	return Vector3(trips.size(), arrived, cost / shortest)


## Two rooms are joined by a corridor that is one cell wide and 20 long. Only one unit can enter it
## in a turn, so no plan comes near the cost of the shortest paths.
func _corridor(mode: int) -> Vector3:
	var map := _open_map(Vector2i(60, 20), mode)
	map.fill_solid_region(Rect2i(20, 0, 20, 10))
	map.fill_solid_region(Rect2i(20, 11, 20, 9))
	var cells := map.flood([Vector2i.ZERO]).get_cells()
	var left := cells.filter(func(cell): return cell.x < 20)
	var sides := [left, cells.filter(func(cell): return cell.x >= 40)]
	var trips := Trips.new()
	var dice := Bench.dice()
	for side in 2:
		trips.starts.append_array(_pick(sides[side], 100, dice))
		trips.goals.append_array(_pick(sides[1 - side], 100, dice))
	return _journey(trips, map)


## Ten by twenty shelves of 10 by 2 cells, with aisles of one cell and a hall at each end.
func _warehouse(mode: int) -> Vector3:
	var map := _open_map(Vector2i(159, 61), mode)
	for shelf in 200:
		map.fill_solid_region(Rect2i(25 + shelf % 10 * 11, 1 + shelf / 10 * 3, 10, 2))
	return _journey(_trips_among(map.flood([Vector2i.ZERO]).get_cells(), 300), map)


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


## Trips within one connected area of the level.
func _trips(full_count: int, mode: int) -> Trips:
	var map := _map(mode)
	return _trips_among(map.flood([_level.starts[0]]).get_cells(), full_count)


## No two trips have the same start or the same goal.
func _trips_among(cells: Array[Vector2i], full_count: int) -> Trips:
	var trips := Trips.new()
	var dice := Bench.dice()
	trips.starts = _pick(cells, full_count, dice)
	trips.goals = _pick(cells, full_count, dice)
	return trips


## Returns different cells, and reorders `cells` to do so.
func _pick(cells: Array, full_count: int, dice: RandomNumberGenerator) -> Array[Vector2i]:
	var picked: Array[Vector2i] = []
	for index in clampi(full_count / _bench.shrink / _bench.shrink, 1, cells.size() / 2):
		var other := dice.randi_range(index, cells.size() - 1)
		picked.append(cells[other])
		cells[other] = cells[index]
		cells[index] = picked[-1]
	return picked


static func _open_map(size: Vector2i, mode: int) -> FastGridMap:
	var map := FastGridMap.new()
	map.region = Rect2i(Vector2i.ZERO, size)
	map.diagonal_mode = mode as FastGridMap.DiagonalMode
	return map


static func _traffic(trips: Trips, map: FastGridMap) -> FastGridTraffic:
	var traffic := FastGridTraffic.from_map(map)
	traffic.set_goals(trips.starts.map(traffic.add_unit), trips.goals)
	return traffic
