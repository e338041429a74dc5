class_name RuleJobs
extends RefCounted
## Rules of movement: beside the same map written plainly, and beside the engine with a script.

const UNITS := 1
const TERRITORY := 2
const TERRITORY_COST := 2.0

var _bench: Bench


## Thin walls and layers as a game scripts them, in packed arrays for speed.
class Scripted:
	extends AStarGrid2D

	## For each cell, a bit for each of the nine offsets to which a step is barred.
	var barred := PackedInt32Array()
	var prices := PackedFloat32Array()
	var width: int

	func _compute_cost(from: Vector2i, to: Vector2i) -> float:
		var step := to - from
		if barred[from.y * width + from.x] >> (4 + 3 * step.y + step.x) & 1:
			return INF
		return step.length() * prices[to.y * width + to.x]


func _init(bench: Bench) -> void:
	_bench = bench


func run() -> void:
	for baked in [false, true]:
		var state := ", baked" if baked else ""
		_bench.each_level(
			"Rules: plain weights against terrain" + state, "0.67", _terrain.bind(baked)
		)
		_bench.each_level("Rules: plain solids against size 2" + state, "0.67", _size.bind(baked))
	_bench.each_level("Rules: edges, layers and links", "20", _scripted.bind(8))
	_bench.each_level("Rules: edges and layers", "", _scripted.bind(0))
	_bench.each_level("Rules: 500 units moved, then 10 queries", "", _occupancy)


func _terrain(level: Level, baked: bool) -> Vector2:
	var plain := level.map(true)
	var map := level.map()
	map.set_terrains(PackedByteArray(Array(plain.get_weights())))
	var agent := FastGridAgent.new()
	agent.terrain_costs = PackedFloat32Array([1, 1, 2, 3, 4, 5])
	return _beside_plain(plain, map, agent, level, baked)


func _size(level: Level, baked: bool) -> Vector2:
	var plain := level.map()
	plain.fill_solid_region(Rect2i(level.size.x - 1, 0, 1, level.size.y))
	plain.fill_solid_region(Rect2i(0, level.size.y - 1, level.size.x, 1))
	for index in level.solids.size():
		if level.solids[index]:
			plain.fill_solid_region(
				Rect2i(index % level.size.x - 1, index / level.size.x - 1, 2, 2)
			)
	var agent := FastGridAgent.new()
	agent.size = 2
	return _beside_plain(plain, level.map(), agent, level, baked)


func _beside_plain(
	plain: FastGridMap, map: FastGridMap, agent: FastGridAgent, level: Level, baked: bool
) -> Vector2:
	if baked:
		plain.bake()
		map.bake(agent)
	return _bench.race_trips(
		func(count := level.starts.size()): return level.new_trips(count).move_to_open_cells(plain),
		func(trips: Trips): return trips.ask_map(plain),
		func(trips: Trips): return trips.ask_map(map, agent),
		func(_trips, theirs, ours): _bench.agree_on_costs(theirs, ours, level.title)
	)


## The engine has no links, so its costs are compared with those of a copy of the map without them.
## A scripted search is slow, so a pass has half the usual number of trips.
func _scripted(level: Level, links: int) -> Vector2:
	var grid: Scripted = level.fill(Scripted.new())
	var map := level.map()
	var agent := FastGridAgent.new()
	agent.set_layer_cost(TERRITORY, TERRITORY_COST - 1)
	var dice := RandomNumberGenerator.new()
	dice.seed = 1
	grid.width = level.size.x
	grid.barred.resize(level.solids.size())
	grid.prices.resize(level.solids.size())
	grid.prices.fill(1)
	for top: Vector2i in _spare_cells(level, dice, level.solids.size() / 400):
		for y in range(top.y, mini(top.y + 4, level.size.y - 1)):
			map.set_edge_blocked(Vector2i(top.x, y), Vector2i(top.x + 1, y))
			_script_wall(grid, Vector2i(top.x, y))
	for cell: Vector2i in _spare_cells(level, dice, 500 / _bench.shrink / _bench.shrink):
		map.set_layer(cell, UNITS)
		grid.set_point_solid(cell)
	for cell: Vector2i in _spare_cells(level, dice, 4):
		var land := Rect2i(cell, level.size / 8).intersection(map.region)
		map.fill_layer_region(land, TERRITORY)
		for index in land.get_area():
			var at := cell + Vector2i(index % land.size.x, index / land.size.x)
			grid.prices[at.y * grid.width + at.x] = TERRITORY_COST
	var unlinked: FastGridMap = map.duplicate()
	for _link in links:
		map.callv("add_link", _spare_cells(level, dice, 2) + [5.0])
	var check := func(trips: Trips, paths: Array, costs: Array):
		var expected := trips.ask_map(unlinked, agent) if links else costs
		_bench.agree_on_costs(paths.map(_scripted_cost.bind(grid)), expected, level.title)
	var half := (level.starts.size() + 1) / 2
	return _bench.race_trips(
		func(count := half): return level.new_trips(count).move_to_open_cells(map),
		func(trips: Trips): return trips.ask_engine(grid),
		func(trips: Trips): return trips.ask_map(map, agent),
		check
	)


## The engine marks its units solid, and they move there or back before every tenth trip.
func _occupancy(level: Level) -> Vector2:
	var grid: AStarGrid2D = level.fill(AStarGrid2D.new())
	var map := level.map()
	map.bake()
	var dice := RandomNumberGenerator.new()
	dice.seed = 1
	var places := [0, 1].map(
		func(_frame): return _spare_cells(level, dice, 500 / _bench.shrink / _bench.shrink)
	)
	var play := func(trips: Trips, mark: Callable, ask: Callable):
		var paths := []
		for trip in trips.size():
			if trip % 10 == 0:
				places[trip / 10 % 2].map(mark.bind(false))
				places[1 - trip / 10 % 2].map(mark.bind(true))
			paths.append(ask.call(trips.starts[trip], trips.goals[trip]))
		return paths
	var crowded := level.map()
	(places[0] + places[1]).map(crowded.set_solid)
	var check := func(_trips, theirs: Array, ours: Array):
		var cost := func(path): return MapJobs.cost_on(grid, path)
		_bench.agree_on_costs(theirs.map(cost), ours.map(cost), level.title)
	var times := _bench.race_trips(
		func(count := level.starts.size()):
			return level.new_trips(count).move_to_open_cells(crowded),
		play.bind(grid.set_point_solid, grid.get_id_path),
		play.bind(
			func(cell, is_on): map.set_layer(cell, UNITS, is_on),
			func(from, to): return map.find_path(from, to).get_cells()
		),
		check
	)
	return times * 10


## Bars each step that touches the wall to the right of a cell.
static func _script_wall(grid: Scripted, cell: Vector2i) -> void:
	for rise in [[0, 0], [0, 1], [0, -1], [1, 0], [-1, 0]]:
		var ends := [cell + Vector2i(0, rise[0]), cell + Vector2i(1, rise[1])]
		for side in 2:
			var step: Vector2i = ends[1 - side] - ends[side]
			grid.barred[ends[side].y * grid.width + ends[side].x] |= 1 << (4 + 3 * step.y + step.x)


static func _scripted_cost(path: Array, grid: Scripted) -> float:
	var cost := INF if path.is_empty() else 0.0
	for at in range(1, path.size()):
		cost += grid._compute_cost(path[at - 1], path[at])
	return cost


## Open cells off the rim that are no trip's end.
static func _spare_cells(level: Level, dice: RandomNumberGenerator, count: int) -> Array:
	var cells := []
	while cells.size() < count:
		var cell := Vector2i(
			dice.randi_range(1, level.size.x - 2), dice.randi_range(1, level.size.y - 2)
		)
		if level.is_open(cell) and cell not in level.starts and cell not in level.goals:
			cells.append(cell)
	return cells
