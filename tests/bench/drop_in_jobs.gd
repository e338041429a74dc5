class_name DropInJobs
extends RefCounted
## `FastAStarGrid2D` beside `AStarGrid2D`. Where the cost of a call matters, each side has a typed
## function of its own, as a game would.

var _bench: Bench


class EngineScripted:
	extends AStarGrid2D

	func _compute_cost(from_id: Vector2i, to_id: Vector2i) -> float:
		return Vector2(from_id - to_id).length()


class OursScripted:
	extends FastAStarGrid2D

	func _compute_cost(from_id: Vector2i, to_id: Vector2i) -> float:
		return Vector2(from_id - to_id).length()


func _init(bench: Bench) -> void:
	_bench = bench


func run() -> void:
	# First, while the allocator has no freed memory to hand out again.
	_bench.once("Memory at 4096², bytes a cell", "10", _memory)
	var modes := {
		"ONLY_IF_NO_OBSTACLES": AStarGrid2D.DIAGONAL_MODE_ONLY_IF_NO_OBSTACLES,
		"ALWAYS": AStarGrid2D.DIAGONAL_MODE_ALWAYS,
	}
	for title in modes:
		var job := "Identical paths, %s" % title
		var plain := {"diagonal_mode": modes[title]}
		var jumping := {"diagonal_mode": modes[title], "jumping_enabled": true}
		_bench.each_level(job + ", unweighted", "10", _paths.bind(plain, false, false))
		_bench.each_level(job + ", weighted", "8", _paths.bind(plain, true, false))
		_bench.each_level(job + ", an edit before each", "8", _paths.bind(plain, false, true))
		job = "Jumping, %s" % title
		_bench.each_level(job + ", no edits", "15", _paths.bind(jumping, false, false))
		_bench.each_level(job + ", an edit before each", "12", _paths.bind(jumping, false, true))
	var never := {"diagonal_mode": AStarGrid2D.DIAGONAL_MODE_NEVER}
	_bench.each_level("Identical paths, NEVER", "", _paths.bind(never, false, false))
	_bench.once("Unreachable goal at 1024², asked again", "1000", _unreachable)
	_bench.once("Three cells with jumping at 1024²", "", _short_jump)
	_bench.once("update() at 1024²", "50", _update)
	_bench.each_level("Loading a level: update() and a set_point_solid loop", "1", _load.bind(true))
	_bench.each_level("Loading a level: the loop alone", "1", _load.bind(false))
	_bench.each_level("Short paths", "1", _short_paths.bind(false))
	_bench.each_level("An edit before each short path", "1", _short_paths.bind(true))
	# Godot 4.4 added this method.
	if ClassDB.class_has_method("AStarGrid2D", "get_point_data_in_region"):
		_bench.once("get_point_data_in_region, 64²", "1", _point_data)
	_bench.each_level("A scripted _compute_cost", "1", _scripted)


## Times trips that have not been asked before. `settings` holds properties for both grids.
func _paths(level: Level, settings: Dictionary, weighted: bool, edit: bool) -> Vector2:
	var grids := _both(level, weighted)
	for grid in grids:
		for property in settings:
			grid.set(property, settings[property])
	var ask := func(trips: Trips, grid) -> Array:
		var paths := []
		# Both sides make the same edits, anywhere on the map.
		var dice := Bench.dice(hash(trips.starts))
		for trip in trips.size():
			var cell := level.open_cell(dice) if edit else Vector2i.ZERO
			if edit:
				grid.set_point_solid(cell, true)
			paths.append(grid.get_id_path(trips.starts[trip], trips.goals[trip]))
			if edit:
				grid.set_point_solid(cell, false)
		return paths
	var check := func(_trips, engine, ours): _bench.agree(engine == ours, level.title)
	return _bench.race_trips(level.new_trips, ask.bind(grids[0]), ask.bind(grids[1]), check)


func _short_paths(level: Level, edit: bool) -> Vector2:
	return _race_trips(_both(level), level.with_short_trips(), edit)


func _scripted(level: Level) -> Vector2:
	var grids := [level.fill(EngineScripted.new()), level.fill(OursScripted.new())]
	return _race_trips(grids, level.with_short_trips(), false)


func _unreachable() -> Vector2:
	var level := Level.walled_goal(_bench.side(1024))
	return _race_calls(_both(level), level, 1000)


func _short_jump() -> Vector2:
	var level := Level.open_field(_bench.side(1024))
	level.starts = [level.size / 2]
	level.goals = [level.size / 2 + Vector2i(3, 0)]
	var grids := _both(level)
	for grid in grids:
		grid.diagonal_mode = AStarGrid2D.DIAGONAL_MODE_ALWAYS
		grid.jumping_enabled = true
	return _race_calls(grids, level, 100)


func _update() -> Vector2:
	var rebuild := func(grid):
		grid.region = Rect2i(grid.region.position.x + 1, 0, _bench.side(1024), _bench.side(1024))
		grid.update()
	return _bench.race(rebuild.bind(AStarGrid2D.new()), rebuild.bind(FastAStarGrid2D.new()))


func _load(level: Level, with_update: bool) -> Vector2:
	var grids := _both(Level.open_field(1))
	var prepare := func(grid):
		if with_update or grid.region.size != level.size:
			grid.clear()
			grid.region = Rect2i(Vector2i.ZERO, level.size)
			grid.update()
		else:
			grid.fill_solid_region(grid.region, false)
	var engine := func():
		prepare.call(grids[0])
		_load_engine(grids[0], level)
	var ours := func():
		prepare.call(grids[1])
		_load_ours(grids[1], level)
	grids.map(prepare)
	return _bench.race(engine, ours)


func _point_data() -> Vector2:
	var grids := _both(_bench.levels[0])
	# This job runs only in Godot 4.4 and later.
	var list := func(grid): return grid.get_point_data_in_region(Rect2i(0, 0, 64, 64))
	_bench.agree(list.call(grids[0]) == list.call(grids[1]), "point data")
	return _bench.race(list.bind(grids[0]), list.bind(grids[1]))


func _memory() -> Vector2:
	var side := _bench.side(4096)
	var bytes := []
	var kept := []
	# Many of ours, since a few would fit in memory that the process already holds.
	for grids in [range(64).map(func(_index): return FastAStarGrid2D.new()), [AStarGrid2D.new()]]:
		var before := Bench.resident_bytes()
		for grid in grids:
			grid.region = Rect2i(0, 0, side, side)
			grid.update()
			grid.get_id_path(Vector2i(5, 5), Vector2i(25, 15))
		bytes.append((Bench.resident_bytes() - before) / side / side / grids.size())
		kept.append(grids)
	return Vector2(bytes[1], bytes[0])


func _both(level: Level, weighted := false) -> Array:
	return [level.fill(AStarGrid2D.new(), weighted), level.fill(FastAStarGrid2D.new(), weighted)]


func _race_trips(grids: Array, level: Level, edit: bool) -> Vector2:
	var paths := [[], []]
	var times := _bench.race(
		func(): paths[0] = _trips_engine(grids[0], level, edit),
		func(): paths[1] = _trips_ours(grids[1], level, edit)
	)
	_bench.agree(paths[0] == paths[1], level.title)
	return times / level.starts.size()


## For one trip that we answer too quickly for the clock.
func _race_calls(grids: Array, level: Level, repeats: int) -> Vector2:
	var paths := [[], []]
	var ours := func():
		for _repeat in repeats:
			paths[1] = _trips_ours(grids[1], level, false)
	var times := _bench.race(func(): paths[0] = _trips_engine(grids[0], level, false), ours)
	_bench.agree(paths[0] == paths[1], level.title)
	return times / Vector2(1, repeats)


static func _trips_engine(grid: AStarGrid2D, level: Level, edit: bool) -> Array:
	var paths := []
	for trip in level.starts.size():
		if edit:
			grid.set_point_solid(Vector2i.ZERO, trip % 2 == 0)
		paths.append(grid.get_id_path(level.starts[trip], level.goals[trip]))
	return paths


static func _trips_ours(grid: FastAStarGrid2D, level: Level, edit: bool) -> Array:
	var paths := []
	for trip in level.starts.size():
		if edit:
			grid.set_point_solid(Vector2i.ZERO, trip % 2 == 0)
		paths.append(grid.get_id_path(level.starts[trip], level.goals[trip]))
	return paths


static func _load_engine(grid: AStarGrid2D, level: Level) -> void:
	var solids := level.solids
	var width := level.size.x
	for y in level.size.y:
		for x in width:
			grid.set_point_solid(Vector2i(x, y), solids[y * width + x] == 1)


static func _load_ours(grid: FastAStarGrid2D, level: Level) -> void:
	var solids := level.solids
	var width := level.size.x
	for y in level.size.y:
		for x in width:
			grid.set_point_solid(Vector2i(x, y), solids[y * width + x] == 1)
