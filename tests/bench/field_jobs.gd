class_name FieldJobs
extends RefCounted
## Floods and events.

var _bench: Bench


func _init(bench: Bench) -> void:
	_bench = bench


func run() -> void:
	_bench.each_level("Field: ns a cell, 8 neighbours", "10 ns", _flood.bind(3, false))
	_bench.each_level("Field: ns a cell, 4 neighbours", "4 ns", _flood.bind(1, false))
	_bench.each_level("Field: ns a cell, weighted", "20 ns", _flood.bind(3, true))
	_bench.each_level("Field: ns a cell, weighted, toward", "20 ns", _flood.bind(3, true, true))
	_exception_rows("50 thin walls", "0.5", _add_thin_walls)
	_exception_rows("8 links", "0.5", _add_links)
	_exception_rows("20 stop cells and a weight of 0", "0.5", _add_stop_cells)
	_exception_rows("10 patches of weight 3", "0.5", _add_patches)
	_exception_rows("a second floor and 8 stairs", "0.5", _add_floor)
	_exception_rows("hexagons", "0.33", _use_hexagons)
	_bench.once("Field: 500 units at 256², directions", "1000", _crowd.bind(false))
	_bench.once("Field: 500 units at 256², whole paths", "", _crowd.bind(true))
	_bench.each_level("Field: a rebuild against a repair, median", "20", _repair.bind(false))
	_bench.each_level("Field: the same, weighted", "20", _repair.bind(true))
	_bench.each_level("Events: exact distances against relays", "", _relays.bind(false))
	_bench.each_level("Events: the same, weighted", "", _relays.bind(true))
	_bench.each_level("Events: relayed distances against exact ones, in cells", "", _relay_error)


## The engine searches for a goal that is walled in, and so visits the cells that a flood does.
func _flood(level: Level, mode: int, weighted: bool, toward := false) -> Vector2:
	var grid: AStarGrid2D = level.fill(AStarGrid2D.new(), weighted)
	var map := level.map(weighted)
	var goal := Vector2i.ZERO
	for target in [grid, map]:
		target.diagonal_mode = mode
	grid.fill_solid_region(Rect2i(goal, Vector2i(2, 2)))
	grid.set_point_solid(goal, false)
	map.fill_solid_region(Rect2i(goal, Vector2i(2, 2)))
	var seeds := level.starts.slice(0, 3)
	var flood := map.flood_toward if toward else map.flood
	var times := _bench.race(
		func(): seeds.map(grid.get_id_path.bind(goal)),
		func(): seeds.map(func(seed): flood.call([seed]))
	)
	var ends := [level.goals[0], seeds[0]] if toward else [seeds[0], level.goals[0]]
	var cost := MapJobs.cost_on(grid, grid.get_id_path(ends[0], ends[1]))
	var ours: float = flood.call([seeds[0]]).get_cost(level.goals[0])
	_bench.agree(cost == 0 or absf(cost - ours) <= cost * 1e-4, level.title)
	return (
		times
		* 1000
		/ seeds.reduce(func(sum, seed): return sum + flood.call([seed]).get_cell_count(), 0)
	)


func _exception_rows(title: String, target: String, change: Callable) -> void:
	for toward in [false, true]:
		var job := "Field: ns a cell, plain against %s%s" % [title, ", toward" if toward else ""]
		_bench.each_level(job, target, _beside_plain.bind(change, toward))


## Floods the plain map, and the same map after `change`. That function gets a world of one floor,
## and a function that picks an open cell at random.
func _beside_plain(level: Level, change: Callable, toward: bool) -> Vector2:
	var worlds := [FastGridWorld.new(), FastGridWorld.new()]
	for world: FastGridWorld in worlds:
		world.add_floor(level.map())
	change.call(worlds[1], level.open_cell.bind(Bench.dice()))
	var seeds := level.starts.slice(0, 3).map(_on_floor.bind(0))
	var flood := func(seed: Vector3i, world: FastGridWorld):
		return world.flood_toward([seed]) if toward else world.flood([seed])
	var flood_all := func(world: FastGridWorld): seeds.map(flood.bind(world))
	var times := _bench.race(flood_all.bind(worlds[0]), flood_all.bind(worlds[1]))
	var goal := _on_floor(level.goals[0], worlds[1].get_floor_count() - 1)
	var ends := [goal, seeds[0]] if toward else [seeds[0], goal]
	var cost: float = worlds[1].find_path(ends[0], ends[1]).cost
	var ours: float = flood.call(seeds[0], worlds[1]).get_cost(goal)
	_bench.agree(is_equal_approx(cost, ours), level.title)
	var cells := Vector2.ZERO
	for side in 2:
		for seed: Vector3i in seeds:
			cells[side] += flood.call(seed, worlds[side]).get_cell_count()
	return times * 1000 / cells


static func _add_thin_walls(world: FastGridWorld, pick: Callable) -> void:
	for _wall in 50:
		var cell: Vector2i = pick.call()
		world.get_floor(0).set_edge_blocked(cell, cell + Vector2i.RIGHT)


static func _add_links(world: FastGridWorld, pick: Callable) -> void:
	for _link in 8:
		world.get_floor(0).add_link(pick.call(), pick.call(), 5.3)


static func _add_stop_cells(world: FastGridWorld, pick: Callable) -> void:
	for _stop in 20:
		world.get_floor(0).set_stop(pick.call())
	world.get_floor(0).set_weight(pick.call(), 0.0)


## Each side of a patch is from 4 to 16 cells long.
static func _add_patches(world: FastGridWorld, pick: Callable) -> void:
	for patch in 10:
		var size := Vector2i(4 + patch * 5 % 13, 4 + patch * 4 % 13)
		world.get_floor(0).fill_weight_region(Rect2i(pick.call(), size), 3.0)


static func _add_floor(world: FastGridWorld, pick: Callable) -> void:
	world.add_floor(world.get_floor(0).duplicate())
	for _stairs in 8:
		var cell: Vector2i = pick.call()
		world.add_link(_on_floor(cell, 0), _on_floor(cell, 1), 1.0)


static func _use_hexagons(world: FastGridWorld, _pick: Callable) -> void:
	world.get_floor(0).tile_shape = TileSet.TILE_SHAPE_HEXAGON


static func _on_floor(cell: Vector2i, floor_number: int) -> Vector3i:
	return Vector3i(cell.x, cell.y, floor_number)


func _crowd(whole_paths: bool) -> Vector2:
	var level := Generated.caves(_bench.side(256), 500 / _bench.shrink)
	var grid: AStarGrid2D = level.fill(AStarGrid2D.new())
	var map := level.map()
	var goal := level.goals[0]
	var positions := PackedVector2Array(level.starts.map(map.get_cell_center))
	var ours := func():
		var field := map.flood_toward([goal])
		if whole_paths:
			level.starts.map(func(start): return field.get_path(start).get_cells())
		else:
			field.get_directions(positions)
	return _bench.race(func(): level.starts.map(grid.get_id_path.bind(goal)), ours)


## Each edit walls up a cell that was reached, or opens it again.
func _repair(level: Level, weighted: bool) -> Vector2:
	var map := level.map(weighted)
	var seeds := [level.starts[0]]
	var field := map.flood_toward(seeds)
	var cells := field.get_cells()
	var times := [[], []]
	for edit in 202 / _bench.shrink:
		var cell := cells[(edit / 2 + 1) * 2654435761 % cells.size()]
		map.set_solid(cell, edit % 2 == 0)
		for side in [1, 0] if edit % 20 == 0 else [1]:
			var began := Time.get_ticks_usec()
			[map.flood_toward.bind(seeds), field.update][side].call()
			times[side].append(maxi(Time.get_ticks_usec() - began, 1))
	_bench.agree(field.get_costs() == map.flood_toward(seeds).get_costs(), level.title)
	return Vector2(Bench.median(times[0]), Bench.median(times[1]))


func _relays(level: Level, weighted: bool) -> Vector2:
	var events := _scatter(level, weighted)
	return _bench.race(_distances.bind(events, false), _distances.bind(events, true)) / 100


## Also prints the most by which one is too long.
func _relay_error(level: Level) -> Vector2:
	var events := _scatter(level)
	var lists := [true, false].map(func(uses_relays): return _distances(events, uses_relays))
	var ratios := range(100).map(
		func(pair): return (lists[0][pair] + 1e-9) / (lists[1][pair] + 1e-9)
	)
	_bench.agree(ratios.min() > 0.9999, level.title)
	print("  at worst %.1f%% too long on:" % (100 * ratios.max() - 100))
	var sums := lists.map(func(list): return list.reduce(func(sum, cost): return sum + cost))
	return Vector2(sums[0], sums[1]) / 100


## 2,000 events on cells that are joined, with their tables built.
func _scatter(level: Level, weighted := false) -> FastGridEvents:
	var map := level.map(weighted)
	var cells := map.flood([level.starts[0]]).get_cells()
	var events := FastGridEvents.from_map(map)
	for index in 2000 / _bench.shrink:
		events.add_event(cells[index * 2654435761 % cells.size()], 1.0)
	events.build_tables_usec(1 << 40)
	return events


static func _distances(events: FastGridEvents, uses_relays: bool) -> Array:
	events.use_relays = uses_relays
	return range(1, 101).map(func(id): return events.get_distance(id, id + 100))
