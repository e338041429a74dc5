class_name FollowerJobs
extends RefCounted
## The planning budget of followers, and chasers beside `NavigationAgent2D` nodes.

const CELL := 16
const SPEED := 100.0
## The ticks after an order or an edit within which every follower should have a path.
const TICKS := 60

var _bench: Bench
var _tree: SceneTree


class Chaser:
	extends Node2D
	## The least script that makes an agent chase a node.

	var agent := NavigationAgent2D.new()
	var prey: Node2D

	func chase(delta: float) -> void:
		agent.target_position = prey.global_position
		global_position = global_position.move_toward(agent.get_next_path_position(), SPEED * delta)


func _init(bench: Bench) -> void:
	_bench = bench


func run(tree: SceneTree) -> void:
	_tree = tree
	await tree.process_frame
	for kind in ["caves", "rooms", "weighted caves"]:
		for goals in ["one goal", "own goals"]:
			var title := "Budget: %s, %s" % [kind, goals]
			if _bench.wants(title):
				_budget(title, kind, goals == "one goal")
	for is_smooth in [false, true]:
		var title := "Chasing: 500 chasers" + (", smoothed" if is_smooth else "")
		if _bench.wants(title):
			await _chase(title, is_smooth)


## Returns a map whose halves are joined by a gate in the middle, and by a gap at the top.
func _gated(kind: String) -> FastGridMap:
	var side := _bench.side(256)
	var level := Generated.rooms(side, 1) if kind == "rooms" else Generated.caves(side, 1)
	var map := level.map(kind.begins_with("weighted"))
	map.cell_size = Vector2.ONE * CELL
	map.fill_solid_region(Rect2i(side / 2 - 2, 0, 5, side), false)
	map.fill_solid_region(Rect2i(side / 2, 4, 1, side - 4))
	map.fill_solid_region(_gate(map), false)
	return map


func _gate(map: FastGridMap) -> Rect2i:
	return Rect2i(map.region.size / 2, Vector2i(1, 4))


## Returns positions in one half of the map that are connected to the gate.
func _positions(map: FastGridMap, half: int, count: int) -> Array:
	var dice := Bench.dice(half + 1)
	var width := map.region.size.x / 2 - 3
	var positions := []
	while positions.size() < count:
		var cell := Vector2i(
			dice.randi() % width + half * (width + 6), dice.randi() % map.region.size.y
		)
		if map.is_reachable(cell, _gate(map).position):
			positions.append(map.get_cell_center(cell))
	return positions


## 1,000 smoothed followers set out together, and then lose their route when the gate closes.
func _budget(title: String, kind: String, has_one_goal: bool) -> void:
	var map := _gated(kind)
	var count := maxi(1000 / _bench.shrink / _bench.shrink, 20)
	var starts := _positions(map, 0, count)
	var goals := _positions(map, 1, 1 if has_one_goal else count)
	# Every run does the same work in each tick, so the least time of a tick leaves out the noise.
	var least := []
	var waits := []
	for _run in maxi(5 / _bench.shrink, 1):
		# A map that has been searched before has baked data, which would make the run easier.
		map = _gated(kind)
		var units := Node.new()
		for index in count:
			units.add_child(_follower(map, starts[index], true))
			units.get_child(-1).get_child(0).target_position = goals[index % goals.size()]
		_tree.root.add_child(units)
		var phases := [_ticks_until_served(units)]
		var run_waits := [phases[0].size()]
		# Followers with provisional paths go on planning.
		phases[0].append_array(_time_ticks(10))
		map.fill_solid_region(_gate(map))
		phases.append(_ticks_until_served(units))
		run_waits.append(phases[1].size())
		phases[1].append_array(_time_ticks(10))
		_bench.agree(waits.is_empty() or waits == run_waits, title + ": the waits")
		waits = run_waits
		for unit in units.get_children():
			var follower: FastGridFollower = unit.get_child(0)
			_bench.agree(follower.get_final_position() == follower.target_position, title)
		# Those calls have finished all planning, so these ticks only walk.
		phases.append(_time_ticks(10))
		for phase in 3:
			if least.size() == phase:
				least.append(phases[phase])
			for tick in mini(phases[phase].size(), least[phase].size()):
				least[phase][tick] = minf(least[phase][tick], phases[phase][tick])
		units.free()
		# A tick without followers drops their shared floods.
		_time_tick()
	var walking := Bench.median(least[2])
	for phase in 2:
		var row: String = title + (", setting out" if phase == 0 else ", the gate closes")
		var planning := maxf(least[phase].max() - walking, 1)
		var budget := FastGridFollower.get_planning_budget()
		_bench.once(
			row + ": the budget against the worst tick",
			"0.67",
			func(): return Vector2(budget, planning)
		)
		_bench.once(
			row + ": 60 ticks against the wait", "1", func(): return Vector2(TICKS, waits[phase])
		)


## Returns the microseconds of each tick until no follower waits for a path.
func _ticks_until_served(units: Node) -> Array:
	var times := [_time_tick()]
	var is_waiting := func(unit): return unit.get_child(0).is_waiting_for_path()
	while times.size() < 20 * TICKS and units.get_children().any(is_waiting):
		times.append(_time_tick())
	return times


func _time_ticks(count: int) -> Array:
	return range(count).map(func(_tick): return _time_tick())


## Runs the followers' part of a physics tick.
func _time_tick() -> float:
	return Bench.time(_tree.get_meta("_fast_grid_ticker")._tick_physics)


func _follower(map: FastGridMap, at: Vector2, is_smooth: bool) -> Node2D:
	var follower := FastGridFollower.new()
	follower.map = map
	follower.speed = SPEED
	follower.smooth_path = is_smooth
	var unit := Node2D.new()
	unit.position = at
	unit.add_child(follower)
	return unit


## Both kinds of chaser run after a player who walks across a level with obstacles.
func _chase(title: String, is_smooth: bool) -> void:
	var course := NodeJobs.new(_bench)
	course._dice.seed = 1
	var map := course._obstacle_course()
	var walls := FastGridWalls.new()
	var polygons := Array(walls.add_from_map(map)).map(walls.get_polygon)
	var bounds := Rect2(Vector2.ZERO, map.region.size * CELL)
	var navigation := await WallJobs.navigation_map(_tree, WallJobs.mesh_of(bounds, polygons))
	var units := Node.new()
	var player := _follower(map, map.get_cell_center(Vector2i(40, 40)), true)
	player.get_child(0).speed = 1.2 * SPEED
	player.get_child(0).process_callback = FastGridFollower.PROCESS_CALLBACK_MANUAL
	player.get_child(0).target_position = map.get_cell_center(Vector2i(104, 88))
	units.add_child(player)
	var chasers := [[], []]
	for start in course._ends(map, 250):
		var chaser := Chaser.new()
		chaser.prey = player
		chaser.position = start
		chaser.agent.set_navigation_map(navigation)
		chaser.agent.path_desired_distance = 2
		chaser.add_child(chaser.agent)
		chasers[0].append(chaser)
		chasers[1].append(_follower(map, start, is_smooth))
		chasers[1][-1].get_child(0).target_node = player
	(chasers[0] + chasers[1]).map(units.add_child)
	_tree.root.add_child(units)
	var delta := 1.0 / Engine.physics_ticks_per_second
	var chase := func():
		for chaser in chasers[0]:
			chaser.chase(delta)
	var times := Vector2.ZERO
	var ticks := 120 / _bench.shrink
	for _tick in ticks:
		player.get_child(0).advance(delta)
		times += Vector2(Bench.time(chase), _time_tick()) / ticks
	var gap := func(sum, unit): return sum + unit.position.distance_to(player.position)
	var gaps: Array = chasers.map(func(side): return side.reduce(gap, 0.0))
	_bench.agree(
		absf(gaps[0] - gaps[1]) < 0.1 * gaps[0], "%s: the distance left, %s" % [title, gaps]
	)
	_bench.once(title + ", a tick", "5", func(): return times)
	units.free()
	NavigationServer2D.map_get_regions(navigation).map(NavigationServer2D.free_rid)
	NavigationServer2D.free_rid(navigation)
