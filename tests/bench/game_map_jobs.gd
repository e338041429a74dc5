class_name GameMapJobs
extends RefCounted
## Baked searches on maps that have what games add: fences, portals, mud, hexagons and floors. Every
## row has the same baseline, which is the engine's search of the bare map.

const CHECKED_TRIPS := 3

var _bench: Bench
var _dice: RandomNumberGenerator


func _init(bench: Bench) -> void:
	_bench = bench


func run() -> void:
	var nothing := func(_level, _map): pass
	var turning := FastGridAgent.new()
	turning.turn_cost = 1.0
	_row("nothing but walls", "300", _search.bind(nothing))
	_row("20 wall cells opened after baking", "100", _search.bind(nothing, null, _open_walls))
	_row("10 patches of weight 3", "100", _search.bind(_add_patches))
	_row("50 thin walls", "100", _search.bind(_add_thin_walls.bind(50)))
	_row("8 links", "100", _search.bind(_add_links))
	_row("20 stop cells and a weight of 0", "100", _search.bind(_add_stop_cells))
	_row("a thin wall on 1 open cell in 20", "25", _search.bind(_add_many_thin_walls))
	_row("hexagons", "25", _search.bind(_use_hexagons))
	_row("a second floor and 8 stairs", "50", _two_floors)
	_row("a turn cost of 1", "5", _search.bind(nothing, turning))
	var open := _short_trips_in_a_corner()
	for count in [50, 500, 50_000]:
		var job := "Links: a 4-step trip with 0 against %d distant links" % count
		_bench.once(job, "0.2", _distant_links.bind(open, count))


func _row(title: String, target: String, measure: Callable) -> void:
	_bench.each_level("Game map: " + title, target, measure)


## `before` and `after` get the level and its map, and edit the map before and after baking.
func _search(
	level: Level, before: Callable, agent: FastGridAgent = null, after := Callable()
) -> Vector4:
	_dice = Bench.dice()
	var map := level.map()
	before.call(level, map)
	var bake_usec := Bench.time(map.bake.bind(agent))
	if after:
		after.call(level, map)
	var ask := func(trips: Trips, which: FastGridMap): return trips.ask_map(which, agent)
	var times := _times(level, ask.bind(map), ask.bind(map.duplicate()))
	var bytes := float(map.get_baked_size()) / level.solids.size()
	return Vector4(times.x, times.y, bake_usec / 1000, bytes)


## Both floors have the level's walls, and every trip goes from one floor to the other.
func _two_floors(level: Level) -> Vector4:
	_dice = Bench.dice()
	var worlds := [FastGridWorld.new(), FastGridWorld.new()]
	var stairs := range(8).map(func(_index): return level.open_cell(_dice))
	for world: FastGridWorld in worlds:
		world.floors = [level.map(), level.map()]
		for cell: Vector2i in stairs:
			world.add_link(Vector3i(cell.x, cell.y, 0), Vector3i(cell.x, cell.y, 1), 1.0)
	var bake_usec := Bench.time(worlds[0].bake)
	var ask := func(trips: Trips, world: FastGridWorld): return trips.ask_world(world)
	var times := _times(level, ask.bind(worlds[0]), ask.bind(worlds[1]))
	var bytes: float = worlds[0].get_baked_size()
	return Vector4(times.x, times.y, bake_usec / 1000, bytes / 2 / level.solids.size())


func _times(level: Level, ask_baked: Callable, ask_unbaked: Callable) -> Vector2:
	var ours := _bench.time_trips(level.new_trips, ask_baked)
	var trips := level.new_trips(CHECKED_TRIPS)
	_bench.agree_on_costs(ask_unbaked.call(trips), ask_baked.call(trips), level.title)
	return Vector2(_bench.engine_time(level), ours)


## Opens solid cells that are next to open ones, as a digger would.
func _open_walls(level: Level, map: FastGridMap) -> void:
	var opened := 0
	# The limit is for a map that has too few walls.
	for _attempt in 100_000:
		var cell := level.open_cell(_dice) + Level.STEPS[_dice.randi() % 4]
		if map.is_solid(cell):
			map.set_solid(cell, false)
			opened += 1
			if opened == 20:
				return


func _add_patches(level: Level, map: FastGridMap) -> void:
	for _patch in 10:
		var sides := Vector2i(_dice.randi_range(4, 12), _dice.randi_range(4, 12))
		map.fill_weight_region(Rect2i(level.open_cell(_dice) - sides / 2, sides), 3.0)


func _add_thin_walls(level: Level, map: FastGridMap, count: int) -> void:
	for _wall in count:
		var cell := level.open_cell(_dice)
		map.set_edge_blocked(cell, cell + Level.STEPS[_dice.randi() % 4])


func _add_many_thin_walls(level: Level, map: FastGridMap) -> void:
	_add_thin_walls(level, map, level.solids.count(0) / 20)


func _add_links(level: Level, map: FastGridMap) -> void:
	for _link in 8:
		map.add_link(level.open_cell(_dice), level.open_cell(_dice), 5.0)


func _add_stop_cells(level: Level, map: FastGridMap) -> void:
	for _stop in 20:
		map.set_stop(level.open_cell(_dice))
	map.set_weight(level.open_cell(_dice), 0.0)


func _use_hexagons(_level: Level, map: FastGridMap) -> void:
	map.set("tile_shape", TileSet.TILE_SHAPE_HEXAGON)


## The trips are in the top left corner of an open map, and the links in its bottom right quarter.
func _distant_links(level: Level, count: int) -> Vector2:
	_dice = Bench.dice()
	var maps: Array[FastGridMap] = [level.map(), level.map()]
	var far := func(): return level.size / 2 + level.open_cell(_dice) / 2
	for _link in count / _bench.shrink / _bench.shrink + int(_bench.shrink > 1):
		var from: Vector2i = far.call()
		var to: Vector2i = far.call()
		maps[1].add_link(from, to if to != from else from + Vector2i.LEFT, 5.0)
	return _bench.race_trips(
		func(trips := 100): return level.new_trips(trips),
		func(trips: Trips): return trips.ask_map(maps[0]),
		func(trips: Trips): return trips.ask_map(maps[1]),
		func(_trips, theirs, ours): _bench.agree_on_costs(theirs, ours, "distant links")
	)


static func _short_trips_in_a_corner() -> Level:
	var level := Level.open_field(512)
	for index in 128 * 128:
		var start := Vector2i(index % 128, index / 128)
		level.scenarios.append([start, start + Vector2i(4, index % 5), NAN])
	return level
