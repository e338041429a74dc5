extends Suite
## `FastGridMap.auto_bake`.

const SIDE := 48
const GOAL := Vector2i(SIDE - 1, SIDE - 1)
const PATIENCE := 20_000


func test_it_is_off_at_first_and_is_saved_beside_the_bytes() -> void:
	var map := Maps.noisy(SIDE)
	var bytes := map.to_bytes()
	check(not map.auto_bake and not reloaded(map, "tres").auto_bake)
	map.auto_bake = true
	same(map.to_bytes(), bytes)
	map.load_bytes(bytes)
	check(map.auto_bake and map.duplicate().auto_bake)
	check(reloaded(map, "tres").auto_bake and reloaded(map, "res").auto_bake)


func test_a_map_bakes_itself_again_after_digging() -> void:
	var map := _map()
	var plain := Maps.noisy(SIDE)
	var signals := []
	map.bake_finished.connect(func(): signals.append("finished"))
	var ask := func():
		var cost := plain.find_path(Vector2i.ZERO, GOAL).cost
		check(is_equal_approx(map.find_path(Vector2i.ZERO, GOAL).cost, cost))
		check(not map.is_baking())
	check(_count(map, ask) > 10)
	for one: FastGridMap in [map, plain]:
		one.fill_solid_region(Rect2i(10, 10, 20, 20), false)
	check(_count(map, ask) > 0)
	await frames()
	same([signals, plain.get_baked_size()], [[], 0])


func test_workers_slices_and_failed_searches_do_not_move_the_bake() -> void:
	var quiet := _map()
	var busy := _map()
	var partial := Maps.agent({"allow_partial_path": true})
	for map: FastGridMap in [quiet, busy]:
		map.fill_solid_region(Rect2i(20, 20, 5, 5))
		map.set_solid(Vector2i(22, 22), false)
	var requests := []
	var ask := func():
		requests.append(busy.request_path(GOAL, Vector2i.ZERO))
		busy.start_search(GOAL, Vector2i.ZERO).finish()
		check(not busy.find_path(Vector2i.ZERO, Vector2i(22, 22), partial).is_found())
		busy.find_path(Vector2i.ZERO, GOAL)
	same(_count(busy, ask), _count(quiet, quiet.find_path.bind(Vector2i.ZERO, GOAL)))
	requests.map(func(request): request.finish())
	await frames()


func test_loading_a_map_starts_the_count_again() -> void:
	var map := _map()
	var ask := map.find_path.bind(Vector2i.ZERO, GOAL)
	var expected := _count(map, ask)
	map.load_bytes(map.to_bytes())
	for _search in expected - 1:
		ask.call()
	map.load_bytes(map.to_bytes())
	same(_count(map, ask), expected)


func test_a_running_bake_never_replaces_newer_data_or_outlives_the_setting() -> void:
	var first := _map()
	var count := _count(first, first.find_path.bind(Vector2i.ZERO, GOAL))
	var baked := _map()
	var switched_off := _map()
	for map: FastGridMap in [baked, switched_off]:
		for _search in count - 1:
			map.find_path(Vector2i.ZERO, GOAL)
	baked.set_solid(Vector2i(0, 20))
	baked.bake()
	switched_off.auto_bake = false
	for _search in count:
		baked.find_path(Vector2i.ZERO, GOAL)
		switched_off.find_path(Vector2i.ZERO, GOAL)
		check(baked.is_baked() and not switched_off.is_baked())


func test_batches_nearest_goals_and_followers_count() -> void:
	var map := _map()
	var froms := range(16).map(func(_index): return Vector2i.ZERO)
	check(_count(map, map.find_paths.bind(froms, froms.map(func(_from): return GOAL))) > 1)
	map = _map()
	check(_count(map, map.find_path_to_nearest.bind(Vector2i.ZERO, [GOAL])) > 1)
	map = _map()
	var unit := Node2D.new()
	var follower := FastGridFollower.new()
	follower.map = map
	follower.process_callback = FastGridFollower.PROCESS_CALLBACK_MANUAL
	unit.add_child(follower)
	tree.root.add_child(unit)
	var turns := [0]
	var retarget := func():
		turns[0] += 1
		follower.target_position = map.get_cell_center(GOAL - Vector2i(turns[0] % 2, 0))
		follower.advance(0.0)
	check(_count(map, retarget) > 1)
	unit.free()


func test_an_agent_gets_its_own_data() -> void:
	var map := Maps.open(SIDE, SIDE)
	map.auto_bake = true
	map.fill_terrain_region(Rect2i(5, 0, 30, 40), 1)
	var wader := Maps.agent({"terrain_costs": PackedFloat32Array([1, 3])})
	check(_count(map, map.find_path.bind(Vector2i.ZERO, Vector2i(40, 0), wader), wader) > 1)
	check(not map.is_baked())


func test_the_searches_of_a_world_bake_the_floors_that_ask_for_it() -> void:
	var world := FastGridWorld.new()
	world.floors = [_map(), Maps.noisy(SIDE), _map()]
	for below in 2:
		world.add_link(Vector3i(GOAL.x, GOAL.y, below), Vector3i(GOAL.x, GOAL.y, below + 1), 1.0)
	var ask := world.find_path.bind(Vector3i.ZERO, Vector3i(0, 0, 2))
	check(_count(world.get_floor(0), ask) > 1)
	same(world.floors.map(func(map): return map.is_baked()), [true, false, true])


static func _map() -> FastGridMap:
	var map := Maps.noisy(SIDE)
	map.auto_bake = true
	return map


## Returns how many calls of `ask` it takes until the map is baked.
func _count(map: FastGridMap, ask: Callable, agent: FastGridAgent = null) -> int:
	var count := 0
	while not map.is_baked(agent) and count < PATIENCE:
		ask.call()
		count += 1
	check(map.is_baked(agent), "the map was never baked")
	return count
