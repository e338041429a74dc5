class_name AgentGrowthJobs
extends RefCounted
## Jobs whose time must not grow with the kinds of agent, an agent's size or the rules of a map.
## Each runs at a usual size, and on a map with at least ten times the cells.

const TRIPS := 200

var _bench: Bench


func _init(bench: Bench) -> void:
	_bench = bench


func run() -> void:
	for side: int in [512, 2048]:
		for has_edits: bool in [false, true]:
			var job := "Agents: 2 kinds against 100 at %d²" % side
			job += ", with edits" if has_edits else ""
			_bench.once(job, "0.33", _kinds.bind(_bench.side(side), has_edits))
	for side: int in [1024, 3240]:
		for size: int in [1, 32]:
			var job := "Agents: first query at %d², size 2 against size %d, 32 from walls"
			_bench.once(job % [side, size], "0.33", _large.bind(_bench.side(side), size))
	for side: int in [256, 810]:
		for rule: String in ["a link", "a thin wall", "a wall of thin walls", "hexes"]:
			var job := "Agents: 200 partial paths at %d², plain against %s" % [side, rule]
			_bench.once(job, "0.5", _partial.bind(_bench.side(side), rule))


## The time of one trip of 30 cells that was not asked before, for 2 kinds and for 100.
func _kinds(side: int, has_edits: bool) -> Vector2:
	var sides: Array[Callable] = []
	for count: int in [2, 100]:
		var dice := _dice()
		var map := _open_map(side)
		for _patch in side * side / 100:
			var size := Vector2i(dice.randi_range(1, 15), dice.randi_range(1, 15))
			map.fill_terrain_region(Rect2i(_cell(dice, side), size), dice.randi_range(0, 3))
		var kinds: Array[FastGridAgent] = []
		for kind in count:
			var extra := kind * 0.0002
			kinds.append(FastGridAgent.new())
			kinds[-1].terrain_costs = [1, 1.02 + extra, 1.04 + extra, 1.06 + extra]
		sides.append(_short_trips.bind(map, kinds, dice, has_edits))
	return _bench.race(sides[0], sides[1]) / TRIPS


func _short_trips(
	map: FastGridMap, kinds: Array[FastGridAgent], dice: RandomNumberGenerator, has_edits: bool
) -> void:
	var side := map.region.size.x
	for trip in TRIPS:
		if has_edits:
			map.set_terrain(_cell(dice, side), dice.randi_range(0, 3))
		var from := _cell(dice, side - 30)
		var to := from + Vector2i(30, dice.randi_range(0, 2))
		var path := map.find_path(from, to, kinds[trip % kinds.size()])
		_bench.agree(path.cost >= 30 and path.cost < 35, "kinds of agent")


## The time of the first query on a map, which is four steps long.
func _large(side: int, size: int) -> Vector2:
	var agents: Array[FastGridAgent] = [FastGridAgent.new(), FastGridAgent.new()]
	agents[0].size = 2
	agents[1].size = size
	agents[1].wall_distance = 32
	agents[1].wall_cost = 2
	var dice := _dice()
	var times := [[], []]
	for attempt in 10:
		var map := _open_map(side)
		for _wall in side * side / 300:
			map.set_solid(_cell(dice, side))
		var from := _cell(dice, side - 40)
		map.fill_solid_region(Rect2i(from, Vector2i(36, 32)), false)
		var began := Time.get_ticks_usec()
		var path := map.find_path(from, from + Vector2i(4, 0), agents[attempt % 2])
		times[attempt % 2].append(maxi(Time.get_ticks_usec() - began, 1))
		_bench.agree(path.cost >= 4 and path.cost <= 12, "a large agent")
	return Vector2(Bench.median(times[0]), Bench.median(times[1]))


## The time of an unrelated edit and 200 partial paths toward a goal behind a full wall.
func _partial(side: int, rule: String) -> Vector2:
	var wall := side * 3 / 4
	var plain := _open_map(side)
	var map := _open_map(side)
	plain.fill_solid_region(Rect2i(wall, 0, 1, side))
	map.fill_solid_region(Rect2i(wall, 0, 1, side), rule != "a wall of thin walls")
	match rule:
		"a link":
			map.add_link(Vector2i(1, 1), Vector2i(5, 5), 9.0)
		"a thin wall":
			map.set_edge_blocked(Vector2i(1, 1), Vector2i(2, 1))
		"hexes":
			map.tile_shape = TileSet.TILE_SHAPE_HEXAGON
		_:
			for y in side:
				map.set_edge_blocked(Vector2i(wall - 1, y), Vector2i(wall, y))
	return _bench.race(_chase.bind(plain, wall, _dice()), _chase.bind(map, wall, _dice()))


func _chase(map: FastGridMap, wall: int, dice: RandomNumberGenerator) -> void:
	var side := map.region.size.x
	var agent := FastGridAgent.new()
	agent.allow_partial_path = true
	map.set_solid(Vector2i(0, 7), not map.is_solid(Vector2i(0, 7)))
	for _trip in TRIPS:
		var from := Vector2i(dice.randi_range(1, wall - 1), dice.randi_range(0, side - 1))
		var cells := map.find_path(from, Vector2i(side * 7 / 8, side / 2), agent).get_cells()
		_bench.agree(cells[-1].x == wall - 1, "a partial path")


static func _open_map(side: int) -> FastGridMap:
	var map := FastGridMap.new()
	map.region = Rect2i(0, 0, side, side)
	return map


static func _dice() -> RandomNumberGenerator:
	var dice := RandomNumberGenerator.new()
	dice.seed = 1
	return dice


static func _cell(dice: RandomNumberGenerator, side: int) -> Vector2i:
	return Vector2i(dice.randi_range(0, side - 1), dice.randi_range(0, side - 1))
