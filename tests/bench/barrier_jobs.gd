class_name BarrierJobs
extends RefCounted
## Heights, kinds of thin wall, digging, rectangles, allies, turns and side views. Each job's name
## begins with "Barriers". A rule that is used once is timed beside the same map without it.

const ALLIES := 1
const SOLID_COST := 4.0

var _bench: Bench


## Heights as a game scripts them, with a climb and a drop of 1.
class Hills:
	extends AStarGrid2D

	var heights := PackedFloat32Array()
	var width: int

	func _compute_cost(from: Vector2i, to: Vector2i) -> float:
		var rise := heights[to.y * width + to.x] - heights[from.y * width + from.x]
		return INF if absf(rise) > 1.0 else from.distance_to(to)


func _init(bench: Bench) -> void:
	_bench = bench


func run() -> void:
	for rule in ["cliff", "fence", "ally"]:
		var job: String = "Barriers: no rule against one " + rule
		_bench.each_level(job, "0.5", _one_use.bind(rule, false))
		_bench.each_level(job + ", with weights", "0.5", _one_use.bind(rule, true))
	for cost in [1.0, 1.5, 2.0]:
		var job := "Barriers: the usual diagonal cost against %.1f" % cost
		_bench.each_level(job, "0.5", _diagonal.bind(cost))
	_bench.each_level("Barriers: hills against a scripted engine", "20", _hills)
	_bench.each_level("Barriers: plain weights against digging", "0.33", _digging)
	_bench.each_level("Barriers: plain solids against 2 by 1", "0.67", _rectangle)
	_bench.each_level("Barriers: a path against its turns", "0.2", _turns)
	_bench.growth("Barriers: setting the heights of a map", _grown.bind(_time_heights))
	_bench.growth("Barriers: building a side view", _grown.bind(_time_side_view))


## The rule is in a corner of the map, where it changes no cheapest path.
func _one_use(level: Level, rule: String, weighted: bool) -> Vector2:
	var maps := [level.map(weighted), level.map(weighted)]
	for each: FastGridMap in maps:
		each.fill_solid_region(Rect2i(0, 0, 3, 2))
		each.fill_solid_region(Rect2i(0, 0, 2, 1), false)
	var map: FastGridMap = maps[1]
	var agent := FastGridAgent.new()
	match rule:
		"cliff":
			map.set_height(Vector2i.ZERO, 5.0)
			agent.max_climb = 1.0
		"fence":
			map.set_edge_kind(Vector2i.ZERO, Vector2i.RIGHT, 1)
			agent.set_edge_cost(1, 2.0)
		"ally":
			map.set_layer(Vector2i.ZERO, ALLIES)
			agent.pass_through_layers = 1
	return _beside_plain(maps[0], map, agent, level)


## The usual costs bound the new ones on both sides.
func _diagonal(level: Level, cost: float) -> Vector2:
	var plain := level.map()
	var map := level.map()
	map.diagonal_cost = cost
	var factor := cost / sqrt(2.0)
	var check := func(_trips, usual: Array, costs: Array):
		for trip in costs.size():
			_bench.agree(costs[trip] >= usual[trip] * minf(factor, 1.0) * 0.9999, level.title)
			_bench.agree(costs[trip] <= usual[trip] * maxf(factor, 1.0) * 1.0001, level.title)
	return _bench.race_trips(
		level.new_trips,
		func(trips: Trips): return trips.ask_map(plain),
		func(trips: Trips): return trips.ask_map(map),
		check
	)


func _hills(level: Level) -> Vector2:
	var grid: Hills = level.fill(Hills.new())
	grid.width = level.size.x
	grid.heights = _heights(level.size)
	var map := level.map()
	map.set_heights(grid.heights)
	# In this mode, both sides test only the two cells of a step.
	grid.diagonal_mode = AStarGrid2D.DIAGONAL_MODE_ALWAYS
	map.diagonal_mode = FastGridMap.DIAGONAL_MODE_ALWAYS
	var agent := FastGridAgent.new()
	agent.max_climb = 1.0
	agent.max_drop = 1.0
	var cost := func(path: Array):
		var sum := INF if path.is_empty() else 0.0
		for at in range(1, path.size()):
			sum += grid._compute_cost(path[at - 1], path[at])
		return sum
	return _bench.race_trips(
		func(count := 4): return level.new_trips(count),
		func(trips: Trips): return trips.ask_engine(grid),
		func(trips: Trips): return trips.ask_map(map, agent),
		func(_trips, paths, costs): _bench.agree_on_costs(paths.map(cost), costs, level.title)
	)


## Plain weights let a path cut the corners of walls, so its cost is only a lower bound.
func _digging(level: Level) -> Vector2:
	var plain := FastGridMap.new()
	plain.region = Rect2i(Vector2i.ZERO, level.size)
	var weights := Array(level.solids).map(func(solid): return 1.0 + SOLID_COST * solid)
	plain.set_weights(PackedFloat32Array(weights))
	var map := level.map()
	var agent := FastGridAgent.new()
	agent.solid_cost = SOLID_COST
	var check := func(_trips, bounds: Array, costs: Array):
		for trip in costs.size():
			_bench.agree(costs[trip] < INF and costs[trip] >= bounds[trip] * 0.9999, level.title)
	return _bench.race_trips(
		level.new_trips,
		func(trips: Trips): return trips.ask_map(plain),
		func(trips: Trips): return trips.ask_map(map, agent),
		check
	)


func _rectangle(level: Level) -> Vector2:
	var plain := level.map()
	plain.fill_solid_region(Rect2i(level.size.x - 1, 0, 1, level.size.y))
	for index in level.solids.size():
		if level.solids[index]:
			plain.fill_solid_region(Rect2i(index % level.size.x - 1, index / level.size.x, 2, 1))
	var agent := FastGridAgent.new()
	agent.footprint = Vector2i(2, 1)
	return _beside_plain(plain, level.map(), agent, level)


func _turns(level: Level) -> Vector2:
	var map := level.map()
	var ask := func(trips: Trips):
		var costs := []
		for trip in trips.size():
			var turns := map.find_turns(trips.starts[trip], trips.goals[trip], 20.0)
			costs.append(turns.reduce(func(sum, turn): return sum + turn.cost, 0.0) if turns else INF)
		return costs
	return _bench.race_trips(
		level.new_trips,
		func(trips: Trips): return trips.ask_map(map),
		ask,
		func(_trips, theirs, ours): _bench.agree_on_costs(theirs, ours, level.title)
	)


func _beside_plain(
	plain: FastGridMap, map: FastGridMap, agent: FastGridAgent, level: Level
) -> Vector2:
	return _bench.race_trips(
		func(count := level.starts.size()): return level.new_trips(count).move_to_open_cells(plain),
		func(trips: Trips): return trips.ask_map(plain),
		func(trips: Trips): return trips.ask_map(map, agent),
		func(_trips, theirs, ours): _bench.agree_on_costs(theirs, ours, level.title)
	)


## Times a job on a map of 256 by 256 cells, and on one with ten times as many.
func _grown(job: Callable) -> Vector2:
	var times := [256, 810].map(
		func(side):
			var map := FastGridMap.new()
			map.region = Rect2i(Vector2i.ZERO, Vector2i.ONE * _bench.side(side))
			return job.call(map)
	)
	return Vector2(times[0], times[1])


func _time_heights(map: FastGridMap) -> float:
	return Bench.time(map.set_heights.bind(_heights(map.region.size)))


func _time_side_view(map: FastGridMap) -> float:
	var dice := Bench.dice()
	var size := map.region.size
	for _platform in size.x * size.y / 60:
		var corner := Vector2i(dice.randi() % size.x, dice.randi() % size.y)
		map.fill_solid_region(Rect2i(corner, Vector2i(dice.randi_range(3, 12), 1)))
	return Bench.time(func(): _bench.agree(map.to_side_view() != null, "side view"))


## Terraces, with cliffs on the steep sides of each hill.
static func _heights(size: Vector2i) -> PackedFloat32Array:
	var heights := PackedFloat32Array()
	for y in size.y:
		for x in size.x:
			heights.append(roundf(7.0 * sin(x / 9.0) * sin(y / 13.0) + 4.0 * sin((x + y) / 7.0)))
	return heights
