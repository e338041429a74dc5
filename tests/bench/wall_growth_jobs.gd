class_name WallGrowthJobs
extends RefCounted
## How the work of `FastGridWalls` grows. Each row compares a usual scene with a harder one.

const TRIPS := 20
const TOWN_BOUNDS := Rect2(0, 0, 1e6, 1e6)

var _bench: Bench


## Walls, and the ends of some trips among them.
class Scene:
	var walls := FastGridWalls.new()
	var side: float
	var ends: Array[Vector2] = []

	func _init(count: int, spacing: float, sizes: Vector2, radius: float) -> void:
		var dice := RandomNumberGenerator.new()
		dice.seed = count
		side = spacing * sqrt(count)
		walls.bounds = Rect2(0, 0, side, side)
		walls.agent_radius = radius
		for _wall in count:
			var width := dice.randf_range(sizes.x, sizes.y)
			var height := dice.randf_range(sizes.x, sizes.y)
			walls.add_rect(Rect2(dice.randf() * side, dice.randf() * side, width, height))
		while ends.size() < 2 * TRIPS:
			var point := Vector2(dice.randf(), dice.randf()) * side
			if walls.is_point_open(point):
				ends.append(point)

	func first_path() -> void:
		walls.move_wall(1, Vector2.ZERO)
		walls.find_path(ends[0], ends[1])

	func bake() -> void:
		walls.move_wall(1, Vector2.ZERO)
		walls.bake()

	func queries() -> void:
		for trip in TRIPS:
			walls.find_path(ends[2 * trip], ends[2 * trip + 1])

	func closest_points() -> void:
		for trip in TRIPS:
			walls.get_closest_open_point(ends[trip] - Vector2(2 * side, 0))

	## Adds a wall that runs down the middle, over this fraction of the scene's height.
	func divide(fraction: float) -> void:
		walls.add_rect(Rect2(side / 2, side * (1 - fraction) / 2, 20, side * fraction))
		ends[0] = walls.get_closest_open_point(Vector2(0.25, 0.5) * side)
		ends[1] = walls.get_closest_open_point(Vector2(0.75, 0.5) * side)


func _init(bench: Bench) -> void:
	_bench = bench


func run() -> void:
	_compare("Tenfold walls", _town.bind(250), _town.bind(2500))
	_compare("Tenfold sparse walls", _forest.bind(250), _forest.bind(2500))
	_compare("One more of 2,000 walls, far away", _wide_town.bind(false), _wide_town.bind(true))
	for job in [["a detour", 0.25], ["an unreachable goal", 1.0]]:
		var measure := func():
			var scenes := [_forest(250), _forest(2500)]
			scenes.map(func(scene): scene.divide(job[1]))
			return _bench.race(scenes[0].first_path, scenes[1].first_path)
		_bench.growth("Tenfold sparse walls: an edit and " + job[0], measure)


func _compare(change: String, make_usual: Callable, make_harder: Callable) -> void:
	var jobs := ["an edit and a query", "baking", "kB once baked", "a query", "a closest point"]
	var titles := jobs.map(func(job): return "%s: %s" % [change, job])
	if not titles.any(_bench.wants):
		return
	var usual: Scene = make_usual.call()
	var harder: Scene = make_harder.call()
	_bench.growth(titles[0], _bench.race.bind(usual.first_path, harder.first_path))
	_bench.growth(titles[1], _bench.race.bind(usual.bake, harder.bake))
	usual.walls.bake()
	harder.walls.bake()
	var sizes := Vector2(usual.walls.get_baked_size(), harder.walls.get_baked_size())
	_bench.growth(titles[2], func(): return sizes / 1000)
	_bench.growth(titles[3], func(): return _bench.race(usual.queries, harder.queries) / TRIPS)
	var closest := func(): return _bench.race(usual.closest_points, harder.closest_points) / TRIPS
	_bench.growth(titles[4], closest)


func _shrunk(count: int) -> int:
	return maxi(count / _bench.shrink / _bench.shrink, 3)


func _town(count: int) -> Scene:
	return Scene.new(_shrunk(count), 49.2, Vector2(5, 30), 0)


func _forest(count: int) -> Scene:
	return Scene.new(_shrunk(count), 200, Vector2(8, 8), 8)


func _wide_town(has_distant_wall: bool) -> Scene:
	var scene := _town(2000)
	scene.walls.bounds = TOWN_BOUNDS
	if has_distant_wall:
		scene.walls.add_rect(Rect2(9e5, 9e5, 10, 10))
	return scene
