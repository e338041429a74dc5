class_name GrowthJobs
extends RefCounted
## How the time of each main job of a map grows. Each runs on caves of 256 by 256 cells, and on
## caves with ten times as many cells. A job that is local should not grow at all.

var _bench: Bench
var _levels: Array[Level] = []


func _init(bench: Bench) -> void:
	_bench = bench


func run() -> void:
	_row("a path across the map", _paths.bind(false))
	_row("a path across the map when baked", _paths.bind(true))
	_row("a path of up to 30 steps", _short_paths.bind(false))
	_row("an edit and a short path when baked", _short_paths.bind(true))
	_row("an edit and is_reachable", _edits)
	_row("a flood of the map", _floods.bind(INF))
	_row("a flood up to a cost of 20", _floods.bind(20.0))
	_row("baking", _bake.bind(false))
	_row("baking with weights", _bake.bind(true))


func _row(title: String, measure: Callable) -> void:
	var both := func():
		if _levels.is_empty():
			_levels.assign(
				[256, 810].map(func(side): return Generated.caves(_bench.side(side), 40))
			)
		return Vector2(measure.call(_levels[0]), measure.call(_levels[1]))
	_bench.growth("Tenfold cells: " + title, both)


func _paths(level: Level, baked: bool) -> float:
	var map := level.map()
	if baked:
		map.bake()
	return _bench.time_trips(level.new_trips, func(trips: Trips): return trips.ask_map(map))


func _short_paths(level: Level, edits: bool) -> float:
	var map := level.map()
	var guide := level.map()
	var next_trips := func(count := level.starts.size()):
		var trips := level.new_trips(count)
		for trip in count:
			var cells := guide.find_path(trips.starts[trip], trips.goals[trip]).get_cells()
			trips.goals[trip] = cells[mini(30, cells.size() - 1)]
		return trips
	if not edits:
		return _bench.time_trips(next_trips, func(trips: Trips): return trips.ask_map(map))
	map.bake()
	var ask := func(from, to): return map.find_path(from, to).get_cells()
	return _bench.time_trips(next_trips, _with_edits.bind(level, map, ask))


func _edits(level: Level) -> float:
	var map := level.map()
	return _bench.time_trips(level.new_trips, _with_edits.bind(level, map, map.is_reachable))


## Closes a random cell before each query, and opens it again afterwards.
static func _with_edits(trips: Trips, level: Level, map: FastGridMap, ask: Callable) -> void:
	var dice := Bench.dice(hash(trips.starts[0]))
	for trip in trips.size():
		var cell := level.open_cell(dice)
		map.set_solid(cell)
		ask.call(trips.starts[trip], trips.goals[trip])
		map.set_solid(cell, false)


func _floods(level: Level, max_cost: float) -> float:
	var map := level.map()
	return _bench.time_trips(
		func(count := 8): return level.new_trips(count),
		func(trips: Trips): return trips.starts.map(func(cell): map.flood([cell], max_cost))
	)


static func _bake(level: Level, weighted: bool) -> float:
	var map := level.map(weighted)
	return Bench.time(map.bake)
