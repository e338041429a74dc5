extends Suite
## Objects that are freed while they are in use, and objects that outlive their map.

const GOAL := Vector2i(5, 0)

## The only reference to the object under test. A call on a member adds no reference of its own.
var _only: Variant


## Runs some code when the addon reads the layer's tile set.
class TrappedLayer:
	extends TileMapLayer

	var trap := Callable()

	func _use_tile_data_runtime_update(_coords: Vector2i) -> bool:
		if trap.is_valid():
			var once := trap
			trap = Callable()
			once.call()
		return false

	func _tile_data_runtime_update(_coords: Vector2i, _tile_data: TileData) -> void:
		pass


class OverridingGrid:
	extends FastAStarGrid2D

	var on_step: Callable

	func _compute_cost(_from_id: Vector2i, _to_id: Vector2i) -> float:
		on_step.call()
		return 1.0


class ScriptedAgent:
	extends FastGridAgent


func test_a_path_is_still_smoothed_after_its_map_or_world_is_freed() -> void:
	var map := Maps.open(9, 4)
	var world := FastGridWorld.new()
	world.add_floor(map)
	var goal := Vector2i(8, 3)
	var paths := [
		map.find_path(Vector2i.ZERO, goal),
		map.find_paths([Vector2i.ZERO], [goal])[0],
		map.start_search(Vector2i.ZERO, goal).finish(),
		map.flood_toward([goal]).get_path(Vector2i.ZERO),
		world.find_path(Vector3i.ZERO, Vector3i(8, 3, 0)),
	]
	var owners := [weakref(map), weakref(world)]
	map = null
	world = null
	same(owners.map(func(owner): return owner.get_ref()), [null, null])
	for path in paths:
		check(path.get_turning_cells().size() > 2)
		same(path.get_smooth_points(), PackedVector2Array([Vector2.ZERO, goal]))
		same([path.is_stale(), path.is_blocked_from(0)], [false, false])


func test_a_signal_handler_may_drop_the_last_reference() -> void:
	var map := Maps.open(6, 1)
	var watched := _drop_on(map.start_search(Vector2i.ZERO, GOAL), "completed")
	same([_only.finish().cost, watched.get_ref()], [5.0, null])
	watched = _drop_on(map.start_flood([GOAL]), "completed")
	same([_only.advance(1000), watched.get_ref()], [true, null])
	watched = _drop_on(FastGridMap.new(), "changed")
	same([_only.load_bytes(map.to_bytes()), watched.get_ref()], [true, null])
	watched = _drop_on(FastGridWorld.new(), "changed")
	same([_only.add_floor(map), watched.get_ref()], [0, null])
	watched = _drop_on(FastGridWalls.new(), "changed")
	same([_only.add_rect(Rect2(0, 0, 1, 1)), watched.get_ref()], [1, null])


func test_a_scheduler_finishes_its_turn_after_a_handler_drops_it() -> void:
	var map := Maps.open(6, 1)
	var searches := [0, 1].map(func(_index): return map.start_search(Vector2i.ZERO, GOAL))
	_only = FastGridScheduler.new()
	for search in searches:
		search.completed.connect(_drop)
		_only.add(search)
	same(_only.advance(1000), true)
	same([_only, searches.map(func(search): return search.get_path().cost)], [null, [5.0, 5.0]])


func test_a_valuer_or_an_override_may_drop_the_last_reference() -> void:
	_only = FastGridEvents.from_map(Maps.open(6, 1))
	_only.add_event(GOAL)
	var valuer := func(_id, _visited):
		_drop()
		return 2.0
	var route: FastGridRoute = _only.find_route(Vector2i.ZERO, 9, null, valuer)
	same([_only, route.value, route.get_cells()[-1]], [null, 2.0, GOAL])
	_only = OverridingGrid.new()
	_only.region = Rect2i(0, 0, 6, 1)
	_only.update()
	_only.on_step = _drop
	var watched: WeakRef = weakref(_only)
	same([_only.get_id_path(Vector2i.ZERO, GOAL).size(), watched.get_ref()], [6, null])


func test_a_layer_may_free_the_sync_that_is_reading_it() -> void:
	var layer := Tiles.layer(Rect2i(0, 0, 6, 1))
	layer.set_script(TrappedLayer)
	tree.root.add_child(layer)
	var holder := Node.new()
	var sync := FastGridTileSync.new()
	holder.add_child(sync)
	sync.tile_map_layers = [layer]
	layer.trap = func(): holder.free()
	var map := sync.get_map()
	same([is_instance_valid(sync), map.find_path(Vector2i.ZERO, GOAL).cost], [false, 5.0])
	layer.free()


func test_a_follower_may_be_freed_while_it_moves_its_parent() -> void:
	var layer := Tiles.layer(Rect2i(0, 0, 6, 1))
	layer.set_script(TrappedLayer)
	tree.root.add_child(layer)
	var follower := FastGridFollower.new()
	var unit := Node2D.new()
	unit.add_child(follower)
	tree.root.add_child(unit)
	follower.tile_sync = FastGridTileSync.new()
	follower.add_child(follower.tile_sync)
	follower.tile_sync.tile_map_layers = [layer]
	follower.target_position = Vector2(80, 8)
	layer.trap = func(): unit.free()
	same([follower.get_next_velocity(1.0), is_instance_valid(follower)], [Vector2.ZERO, false])
	layer.free()


func test_each_of_many_objects_keeps_its_own_state_as_others_come_and_go() -> void:
	var map := Maps.open(64, 1)
	var agents := []
	for turn in 30_000:
		var agent := ScriptedAgent.new() if turn % 7 == 0 else FastGridAgent.new()
		agent.set_terrain_cost(0, turn + 1)
		agents.append([agent, map.find_path(Vector2i.ZERO, Vector2i(turn % 64, 0)), turn])
		if turn % 3 == 0:
			agents[turn / 2] = null
	var wrong := agents.filter(
		func(entry):
			if entry == null:
				return false
			var agent: FastGridAgent = entry[0]
			var costs := [
				map.get_cell_cost(GOAL, agent),
				map.call("get_cell_cost", GOAL, agent),
				entry[1].cost
			]
			return costs != [entry[2] + 1.0, entry[2] + 1.0, float(entry[2] % 64)]
	)
	same(wrong, [])


func test_another_class_of_the_addon_is_not_taken_for_an_agent() -> void:
	var map := Maps.open(6, 1)
	same(map.callv("get_cell_cost", [GOAL, map]), null)
	refused(["get_cell_cost", "argument 2"])


func _drop_on(object: RefCounted, signal_name: String) -> WeakRef:
	_only = object
	object.connect(signal_name, _drop)
	return weakref(object)


func _drop(_argument = null) -> void:
	_only = null
