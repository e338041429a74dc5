class_name CrowdJobs
extends RefCounted
## `FastGridCrowd` beside the avoidance agents of `NavigationServer2D`.

const DELTA := 1.0 / 60
## A crossing that takes longer than this many seconds counts as this long.
const PATIENCE := 240
## Physics ticks run this many times as often as usual, so that they follow without a pause.
const HURRY := 1000

var _bench: Bench
var _tree: SceneTree


func _init(bench: Bench) -> void:
	_bench = bench


func run(tree: SceneTree) -> void:
	_tree = tree
	await _hurry(HURRY)
	for kind in [["in the open", CrowdScene.open, "10"], ["packed", CrowdScene.packed, "4"]]:
		for uses_threads in [false, true]:
			var cores := "all cores" if uses_threads else "one core"
			var title := "Crowd speed: a tick of 10,000 %s, %s" % [kind[0], cores]
			if _bench.wants(title):
				var pair := await _race(kind[1].call(_units(10_000)), uses_threads)
				_bench.once(title, "" if uses_threads else kind[2], func(): return pair)
	for is_mixed in [false, true]:
		await _cross("500 through a door", CrowdScene.door, 500, is_mixed)
		await _cross("100 each way, 4 wide", CrowdScene.corridor.bind(4), 200, is_mixed)
		await _cross("100 each way, 2 wide", CrowdScene.corridor.bind(2), 200, is_mixed)
		await _cross("a circle of 200", CrowdScene.circle, 200, is_mixed)
		await _cross("two head on", CrowdScene.circle, 2, is_mixed)
	await _hurry(1)
	_growth("a tick in the open", func(crowd): crowd.advance(DELTA))
	_growth("saving and restoring", func(crowd): crowd.restore_state(crowd.save_state()))
	_growth("a query", func(crowd): crowd.get_units_in_radius(Vector2(99, 99), 99))


func _hurry(factor: int) -> void:
	Engine.physics_ticks_per_second = 60 * factor
	Engine.time_scale = factor
	await _tree.process_frame
	await _tree.process_frame


func _units(full: int) -> int:
	return maxi(full / _bench.shrink / _bench.shrink, 2)


## The mean microseconds of a tick on each side, until the script has the new positions.
func _race(scene: CrowdScene, uses_threads: bool) -> Vector2:
	var ticks := 120 / _bench.shrink
	var theirs := EngineCrowd.new(scene, uses_threads)
	var began := 0
	for tick in range(-10, ticks + 1):
		await _tree.physics_frame
		began = Time.get_ticks_usec() if tick == 0 else began
		if tick < ticks:
			theirs.steer()
	var their_usec := Time.get_ticks_usec() - began
	theirs.remove()

	var crowd := scene.crowd()
	crowd.use_threads = uses_threads
	crowd.planning_budget = 0
	var positions := PackedVector2Array()
	for tick in range(-10, ticks):
		began = Time.get_ticks_usec() if tick == 0 else began
		crowd.advance(DELTA)
		positions = crowd.get_positions()
	var our_usec := Time.get_ticks_usec() - began
	_bench.agree(theirs.positions != scene.starts and positions != scene.starts, "units that moved")
	return Vector2(their_usec, our_usec) / ticks


func _cross(name: String, make: Callable, units: int, is_mixed: bool) -> void:
	var title := "Crowd scene: %s%s" % [name, ", mixed radii" if is_mixed else ""]
	if not _bench.wants(title):
		return
	var scene: CrowdScene = make.call(_units(units), 1, is_mixed)
	var agents := EngineCrowd.new(scene, false)
	var their_tick := func():
		agents.steer()
		await _tree.physics_frame
		return agents.positions
	var theirs := await _watch(scene, their_tick)
	agents.remove()
	var crowd := scene.crowd()
	var our_tick := func():
		crowd.advance(DELTA)
		return crowd.get_positions()
	var ours := await _watch(scene, our_tick)
	_bench.agree(ours.x < PATIENCE and ours.y <= 0.1, title)
	_bench.once(title + ": seconds", "1", func(): return Vector2(theirs.x, ours.x))
	if units > 2:
		_bench.once(title + ": overlap, %", "", func(): return Vector2(theirs.y, ours.y) * 100)


## Returns the seconds until all units have crossed, and the deepest overlap that was seen.
func _watch(scene: CrowdScene, tick: Callable) -> Vector2:
	var deepest := 0.0
	for count in range(1, 60 * PATIENCE):
		var positions: PackedVector2Array = await tick.call()
		if count % 60 == 0:
			deepest = maxf(deepest, scene.overlap(positions))
		if scene.is_crossed(positions):
			return Vector2(count * DELTA, deepest)
	return Vector2(PATIENCE, deepest)


## Compares 10,000 units with 100,000, on one core.
func _growth(name: String, job: Callable) -> void:
	var measure := func(units: int) -> float:
		var crowd := CrowdScene.open(_units(units)).crowd()
		crowd.use_threads = false
		crowd.planning_budget = 0
		crowd.advance(DELTA)
		job.call(crowd)
		return Bench.time(func(): range(8).map(func(_round): job.call(crowd))) / 8
	var both := func(): return Vector2(measure.call(10_000), measure.call(100_000))
	_bench.growth("Tenfold crowd: " + name, both)
