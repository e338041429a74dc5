class_name CallJobs
extends RefCounted
## The fixed cost of a call from GDScript. Each row times a call in a hard case against the same
## call in the easy case, in nanoseconds.

const CALLS := 10_000
const GOAL := Vector2i(3, 0)

var _bench: Bench


func _init(bench: Bench) -> void:
	_bench = bench


func run() -> void:
	_bench.once("Call: set_point_solid, alone and among 10,000 paths (ns)", "1", _among_paths)
	_bench.once("Call: is_reachable, without and with an agent (ns)", "0.8", _with_agent)


## The second grid is made after the paths, as a game's next level would be.
func _among_paths() -> Vector2:
	var alone := _toggle.bind(_grid())
	var before := _bench.race(alone, alone).x
	var map := _map()
	var paths := range(10_000).map(func(_index): return map.find_path(Vector2i.ZERO, GOAL))
	_bench.agree(paths.all(func(path): return path.cost == 3.0), "the cost of a short path")
	var crowded := _toggle.bind(_grid())
	return Vector2(before, _bench.race(crowded, crowded).x) * 1000 / CALLS


func _with_agent() -> Vector2:
	var map := _map()
	var agent := FastGridAgent.new()
	_bench.agree(map.is_reachable(Vector2i.ZERO, GOAL, agent), "a goal in the open")
	return _bench.race(_ask.bind(map, null), _ask.bind(map, agent)) * 1000 / CALLS


static func _grid() -> FastAStarGrid2D:
	var grid := FastAStarGrid2D.new()
	grid.region = Rect2i(0, 0, 16, 16)
	grid.update()
	return grid


static func _map() -> FastGridMap:
	var map := FastGridMap.new()
	map.region = Rect2i(0, 0, 16, 16)
	return map


static func _toggle(grid: FastAStarGrid2D) -> void:
	for turn in CALLS:
		grid.set_point_solid(GOAL, turn % 2 == 0)


static func _ask(map: FastGridMap, agent: FastGridAgent) -> void:
	for _turn in CALLS:
		map.is_reachable(Vector2i.ZERO, GOAL, agent)
