class_name NodeJobs
extends RefCounted
## Followers beside `NavigationAgent2D` nodes on the same level, and what the other nodes cost.

const SIDE := 128
const CELL := 16
const SPEED := 100.0

var _bench: Bench
var _tree: SceneTree
var _bare_units: Array[Node2D] = []
var _dice := RandomNumberGenerator.new()


class Walker:
	extends Node2D
	## The least script that makes an agent move.

	var agent := NavigationAgent2D.new()

	func _physics_process(delta: float) -> void:
		if not agent.is_navigation_finished():
			var next := agent.get_next_path_position()
			global_position = global_position.move_toward(next, SPEED * delta)


class Last:
	extends Node
	## Notes the time after every other node's physics.

	signal ticked

	func _physics_process(_delta: float) -> void:
		ticked.emit()


func _init(bench: Bench) -> void:
	_bench = bench


func run(tree: SceneTree) -> void:
	_tree = tree
	_dice.seed = 1
	var titles := ["setting out", "a tick", "120 ticks with edits", "120 ticks", "floor"].map(
		func(job): return "Nodes: 1,000 followers, " + job
	)
	if titles.any(_bench.wants):
		await _followers(titles)
	if _bench.wants("Nodes: a frame against the view's worst at 1024²"):
		await _view("Nodes: a frame against the view's worst at 1024²")
	_bench.once("Nodes: reading 512² tiles against syncing one", "", _sync.bind(512))
	var syncs := []
	var sync_growth := func(axis: int):
		if syncs.is_empty():
			syncs.assign([128, 405].map(_sync))
		return Vector2(syncs[0][axis], syncs[1][axis])
	_bench.growth("Tenfold tiles: reading them all", sync_growth.bind(0))
	_bench.growth("Tenfold tiles: syncing one", sync_growth.bind(1))
	titles = ["Tenfold followers: setting out", "Tenfold followers: a tick with edits"]
	if titles.any(_bench.wants):
		await _follower_growth(titles)


func _obstacle_course() -> FastGridMap:
	var map := FastGridMap.new()
	map.region = Rect2i(0, 0, SIDE, SIDE)
	map.cell_size = Vector2.ONE * CELL
	map.diagonal_mode = FastGridMap.DIAGONAL_MODE_ONLY_IF_NO_OBSTACLES
	for index in 256:
		var corner := Vector2i(
			index % 16 * 8 + _dice.randi() % 3, index / 16 * 8 + _dice.randi() % 3
		)
		map.fill_solid_region(
			Rect2i(
				corner + Vector2i.ONE, Vector2i(_dice.randi_range(1, 5), _dice.randi_range(1, 5))
			)
		)
	return map


## Returns a start and a target for each unit.
func _ends(map: FastGridMap, units: int) -> Array:
	var ends := []
	for _end in maxi(units / _bench.shrink / _bench.shrink, 1) * 2:
		var cell := Vector2i(_dice.randi() % SIDE, _dice.randi() % SIDE)
		ends.append(map.get_cell_center(map.get_closest_open_cell(cell)))
	return ends


func _toggle(map: FastGridMap) -> void:
	var cell := Vector2i(_dice.randi() % SIDE, _dice.randi() % SIDE)
	map.set_solid(cell, not map.is_solid(cell))


## Compares 100 followers with 1,000.
func _follower_growth(titles: Array) -> void:
	var firsts := Vector2.ZERO
	var means := Vector2.ZERO
	for axis in 2:
		var map := _obstacle_course()
		var ends := _ends(map, [100, 1000][axis])
		var times := await _ticks(ends, _follower.bind(map), _toggle.bind(map))
		firsts[axis] = times.pop_front()
		means[axis] = times.reduce(func(sum, time): return sum + time) / float(times.size())
	_bench.growth(titles[0], func(): return firsts)
	_bench.growth(titles[1], func(): return means)


func _followers(titles: Array) -> void:
	var map := _obstacle_course()
	var walls := FastGridWalls.new()
	var polygons := Array(walls.add_from_map(map)).map(walls.get_polygon)
	var mesh := WallJobs.mesh_of(Rect2(Vector2.ZERO, Vector2.ONE * SIDE * CELL), polygons)
	var navigation := await WallJobs.navigation_map(_tree, mesh)
	var ends := _ends(map, 1000)
	var theirs := await _ticks(ends, _agent.bind(navigation), func(): pass)
	# Any change to its map makes every agent ask its way again. Baking a new mesh is left out.
	var region := NavigationServer2D.map_get_regions(navigation)[0]
	var touch := func(): NavigationServer2D.region_set_navigation_polygon(region, mesh)
	var touched := await _ticks(ends, _agent.bind(navigation), touch)
	var ours := await _ticks(ends, _follower.bind(map), func(): pass)
	var edited := await _ticks(ends, _follower.bind(map), _toggle.bind(map))
	var bare := await _ticks(ends, _bare, func(): pass)
	var sum := func(total, time): return total + time
	var usual := Bench.median(theirs.slice(1))
	_bench.once(titles[0], "10", func(): return Vector2(theirs[0], ours[0]))
	_bench.once(titles[1], "10", func(): return Vector2(usual, Bench.median(ours.slice(1))))
	_bench.once(titles[2], "", func(): return Vector2(touched.reduce(sum), edited.reduce(sum)))
	_bench.once(titles[3], "10", func(): return Vector2(theirs.reduce(sum), ours.reduce(sum)))
	_bench.once(titles[4], "", func(): return Vector2(usual, Bench.median(bare.slice(1))))
	NavigationServer2D.map_get_regions(navigation).map(NavigationServer2D.free_rid)
	NavigationServer2D.free_rid(navigation)


func _agent(target: Vector2, navigation: RID) -> Node2D:
	var unit := Walker.new()
	unit.agent.set_navigation_map(navigation)
	unit.agent.path_desired_distance = 2
	unit.agent.target_position = target
	unit.add_child(unit.agent)
	return unit


## It only has its position changed, by one loop for all: the least that moving it can cost.
func _bare(_target: Vector2) -> Node2D:
	_bare_units.append(Node2D.new())
	_bare_units[-1].add_child(Node.new())
	return _bare_units[-1]


func _follower(target: Vector2, map: FastGridMap) -> Node2D:
	var follower := FastGridFollower.new()
	follower.map = map
	follower.speed = SPEED
	follower.target_position = target
	var unit := Node2D.new()
	unit.add_child(follower)
	return unit


## The microseconds of each physics tick, from its signal to the last node. Every sixth has an edit.
func _ticks(ends: Array, make: Callable, edit: Callable) -> Array:
	var crowd := Node.new()
	var began := [0]
	var begin := func():
		if Engine.get_physics_frames() % 6 == 0:
			edit.call()
		began[0] = Time.get_ticks_usec()
		for unit in _bare_units:
			unit.global_position += Vector2.ONE
	# Followers move on the tree's signal, so this must hear it first.
	var others := _tree.physics_frame.get_connections().map(func(one): return one.callable)
	others.map(_tree.physics_frame.disconnect)
	([begin] + others).map(_tree.physics_frame.connect)
	for index in range(0, ends.size(), 2):
		crowd.add_child(make.call(ends[index + 1]))
		crowd.get_child(-1).position = ends[index]
	await _tree.process_frame
	crowd.add_child(Last.new())
	_tree.root.add_child(crowd)
	var times := []
	for _tick in 120 / _bench.shrink:
		await crowd.get_child(-1).ticked
		times.append(Time.get_ticks_usec() - began[0])
	_tree.physics_frame.disconnect(begin)
	var moved := range(ends.size() / 2).filter(
		func(at): return crowd.get_child(at).position != ends[2 * at]
	)
	_bench.agree(moved.size() > 0.49 * ends.size(), "units that moved")
	await _tree.process_frame
	crowd.free()
	_bare_units.clear()
	return times


## All of a weighted map is in view, with a field, its areas and an edit in each frame.
func _view(title: String) -> void:
	var view := FastGridDebugView.new()
	view.map = Generated.caves(_bench.side(1024), 1).map(true)
	view.field = view.map.flood([view.map.get_closest_open_cell(Vector2i.ZERO)])
	view.show_areas = true
	view.scale = Vector2.ONE * _tree.root.get_visible_rect().size.y / 1024
	_tree.root.add_child(view)
	_tree.process_frame.disconnect(view._on_frame)
	var times := []
	for frame in 200 / _bench.shrink:
		view.map.set_solid(Vector2i(frame, frame))
		var began := Time.get_ticks_usec()
		view._on_frame()
		times.append(Time.get_ticks_usec() - began)
		await _tree.process_frame
	_bench.once(title, "1", func(): return Vector2(16_667, times.max()))
	view.free()


## Returns the times to read all the tiles of a square layer, and to sync one of them.
func _sync(side: int) -> Vector2:
	var atlas := TileSetAtlasSource.new()
	atlas.texture = ImageTexture.create_from_image(Image.create(16, 16, false, Image.FORMAT_L8))
	atlas.create_tile(Vector2i.ZERO)
	var layer := TileMapLayer.new()
	layer.tile_set = TileSet.new()
	layer.tile_set.add_source(atlas)
	layer.visible = false
	var width := _bench.side(side)
	for index in width * width:
		layer.set_cell(Vector2i(index % width, index / width), 0, Vector2i.ZERO)
	var sync := FastGridTileSync.new()
	layer.add_child(sync)
	_tree.root.add_child(layer)
	sync.update()
	var report: Array[Vector2i] = [Vector2i.ONE]
	var one := func():
		layer.set_cell(Vector2i.ONE, 0 if sync.map.is_solid(Vector2i.ONE) else -1, Vector2i.ZERO)
		if layer.has_signal("cells_updated"):
			layer.emit_signal("cells_updated", report)
		else:
			sync.update()
	var all := func(): FastGridMap.from_tile_map_layer(layer)
	var times := _bench.race(all, one)
	layer.free()
	return times
