class_name TacticsJobs
extends RefCounted
## Sight, threat maps and areas beside scripts, and smooth directions beside plain ones.

var _bench: Bench


func _init(bench: Bench) -> void:
	_bench = bench


func run() -> void:
	_bench.each_level("Tactics: fog of war for 200 viewers, against a script", "50", _fog)
	_bench.each_level("Tactics: a threat map for 30 units, against a script", "", _threats)
	_bench.each_level("Tactics: 30 ranges against their threat map with sight", "", _threats_seen)
	_bench.once("Tactics: all area ids at 256² after an edit, against a script", "", _areas)
	var smooth := "Smooth: plain against smooth directions, "
	_bench.each_level(smooth + "5,000 units, asked again", "0.33", _directions.bind(5000, 0))
	_bench.each_level(smooth + "5,000 units, 60 ticks", "0.33", _directions.bind(5000, 60))
	_bench.each_level(smooth + "500 units, a new flood each tick", "0.33", _moving_goal)
	_bench.each_level(smooth + "5,000 units, the first call", "", _directions.bind(5000, 1))
	_bench.growth("Tactics: fog of war, 100 viewers", _grow.bind(_fog_for))
	_bench.growth("Tactics: a field of view, by the map's cells", _grow.bind(_view_on))
	_bench.growth("Tactics: a room's cells, by the map's cells", _grow.bind(_room_on))
	_bench.growth("Tactics: attackable cells with sight, by cells in range", _grow.bind(_attack))
	_bench.growth("Tactics: a path to a firing position, by cells in range", _grow.bind(_firing))
	_bench.growth("Tactics: a sum of three fields, by their cells", _grow.bind(_sum))


func _fog(level: Level) -> Vector2:
	var map := level.map()
	var script := TacticsScripts.new(level)
	var viewers := _open_cells(level, 200 / _bench.shrink)
	_bench.agree(script.fog_of_war(viewers, 12) == map.get_fog_of_war(viewers, 12), level.title)
	return _bench.race(script.fog_of_war.bind(viewers, 12), map.get_fog_of_war.bind(viewers, 12))


## Both sides get the finished movement ranges.
func _threats(level: Level) -> Vector2:
	var map := level.map()
	map.diagonal_mode = FastGridMap.DIAGONAL_MODE_NEVER
	var fields := _open_cells(level, 30).map(func(cell): return map.flood([cell], 6))
	var script := TacticsScripts.new(level)
	var ours := map.get_threat_map.bind(fields, 3, 0, false)
	_bench.agree(script.threat_map(fields, 3) == ours.call(), level.title)
	return _bench.race(script.threat_map.bind(fields, 3), ours)


func _threats_seen(level: Level) -> Vector2:
	var map := level.map()
	var starts := _open_cells(level, 30)
	var flood := func(): return starts.map(func(cell): return map.flood([cell], 6))
	return _bench.race(flood, map.get_threat_map.bind(flood.call(), 3))


func _areas() -> Vector2:
	var level := Generated.caves(_bench.side(256), 1)
	var map := level.map()
	var script := TacticsScripts.new(level)
	var lists := [script.area_ids(), map.get_area_ids()]
	var matches := [{}, {}]
	for index in level.solids.size():
		for side in 2:
			var other: int = lists[1 - side][index]
			_bench.agree(matches[side].get_or_add(lists[side][index], other) == other, "areas")
	var ours := func():
		map.set_solid(level.starts[0], not map.is_solid(level.starts[0]))
		map.get_area_ids()
	return _bench.race(script.area_ids, ours)


## Times only the calls for directions, while units walk over a new field for some ticks. They move
## a fifth of a cell in each. With 0 ticks, it times a call that has been made before.
func _directions(level: Level, count: int, ticks: int) -> Vector2:
	var map := level.map()
	var starts := _positions(level, count)
	var times := [[], []]
	for attempt in 10 if _bench.shrink == 1 else 2:
		var field := map.flood_toward([level.goals[attempt / 2 % level.goals.size()]])
		var ask: Callable = [field.get_directions, field.get_smooth_directions][attempt % 2]
		var positions := starts.duplicate()
		var usec := 0
		if ticks == 0:
			ask.call(positions)
		for _tick in maxi(ticks, 1):
			var began := Time.get_ticks_usec()
			var directions: PackedVector2Array = ask.call(positions)
			usec += maxi(Time.get_ticks_usec() - began, 1)
			for index in positions.size():
				positions[index] += directions[index] * 0.2
		times[attempt % 2].append(usec)
		_bench.agree(not Array(positions).map(map.get_cell_at).any(map.is_solid), level.title)
	return Vector2(Bench.median(times[0]), Bench.median(times[1]))


func _moving_goal(level: Level) -> Vector2:
	var field := level.map().flood_toward([])
	var positions := _positions(level, 500)
	var chase := func(ask: Callable):
		for goal in level.goals.slice(0, 2):
			field.set_seeds([goal])
			field.update()
			ask.call(positions)
	return _bench.race(chase.bind(field.get_directions), chase.bind(field.get_smooth_directions))


## `prepare` takes a factor for the size, and returns the call to time.
func _grow(prepare: Callable) -> Vector2:
	return _bench.race(prepare.call(1), prepare.call(10))


func _fog_for(factor: int) -> Callable:
	var level := Generated.caves(_bench.side(256), 1)
	var map := level.map()
	var viewers := _open_cells(level, 100 * factor)
	return func(): map.get_fog_of_war(viewers, 12)


func _view_on(factor: int) -> Callable:
	var map := _walled_room(factor)
	return func(): map.get_visible_cells(Vector2i(9, 9))


func _room_on(factor: int) -> Callable:
	var map := _walled_room(factor)
	return func(): map.get_room_cells(Vector2i(9, 9), 1)


func _attack(factor: int) -> Callable:
	var level := Generated.caves(_bench.side(256), 1)
	var field := level.map().flood([level.starts[0]], 6)
	return func(): field.get_attackable_cells(5 * sqrt(factor))


func _firing(factor: int) -> Callable:
	var level := Generated.caves(_bench.side(256), 1)
	var map := level.map()
	return func(): map.find_path_to_range(level.starts[0], level.goals[0], 5 * sqrt(factor))


func _sum(factor: int) -> Callable:
	var map := Level.open_field(roundi(_bench.side(128) * sqrt(factor))).map()
	var fields := range(3).map(func(x): return map.flood_toward([Vector2i(x, 0)]))
	return func(): FastGridField.combine(fields)


## A room of 20 by 20 cells in the corner of an open map.
func _walled_room(factor: int) -> FastGridMap:
	var map := Level.open_field(roundi(_bench.side(512) * sqrt(factor))).map()
	map.fill_solid_region(Rect2i(0, 0, 22, 22))
	map.fill_solid_region(Rect2i(1, 1, 20, 20), false)
	return map


func _positions(level: Level, count: int) -> PackedVector2Array:
	var cells := _open_cells(level, count / _bench.shrink)
	return PackedVector2Array(cells.map(func(cell): return Vector2(cell) + Vector2(0.4, 0.55)))


static func _open_cells(level: Level, count: int) -> Array[Vector2i]:
	var dice := Bench.dice()
	var cells: Array[Vector2i] = []
	for _cell in count:
		cells.append(level.open_cell(dice))
	return cells
