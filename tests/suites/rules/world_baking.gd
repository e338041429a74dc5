extends Suite
## Baking a `FastGridWorld`.

const FROM := Vector3i(0, 0, 0)
const TO := Vector3i(0, 39, 1)


func test_baking_a_world_bakes_every_floor_and_keeps_the_costs() -> void:
	var world := _house()
	var cost := world.find_path(FROM, TO).cost
	check(not world.is_baked() and world.get_baked_size() == 0 and cost < INF)
	world.floors.map(func(map): map.bake())
	check(not world.is_baked(), "a weighted map's own data does not suit a world")
	world.bake()
	check(world.is_baked() and not world.is_baking())
	var sizes := world.floors.map(func(map): return map.get_baked_size())
	check(sizes.min() > 0 and world.get_baked_size() == sizes[0] + sizes[1])
	check(is_equal_approx(world.find_path(FROM, TO).cost, cost))
	world.add_link(FROM, TO, 1.0)
	same([world.is_baked(), world.find_path(FROM, TO).cost], [true, 1.0])
	world.get_floor(1).set_solid(Vector2i.ZERO)
	check(not world.is_baked())


func test_a_world_is_baked_for_an_agent() -> void:
	var world := _house()
	var ogre := Maps.agent({"size": 2})
	world.bake()
	check(not world.is_baked(ogre))
	world.bake(ogre)
	check(world.is_baked(ogre) and world.is_baked())
	var troll := Maps.agent({"size": 3})
	world.bake_async(true, troll)
	await world.bake_finished
	check(world.is_baked(troll))


func test_a_background_bake_reports_one_progress_for_all_floors() -> void:
	var world := _house()
	var fractions := []
	world.bake_progressed.connect(func(fraction): fractions.append(fraction))
	world.bake_async()
	world.bake_async()
	check(world.is_baking() and not world.is_baked() and not world.get_floor(0).is_baking())
	await world.bake_finished
	check(world.is_baked() and not world.is_baking())
	var sorted := fractions.duplicate()
	sorted.sort()
	same(fractions, sorted)
	check(fractions.size() > 2 and fractions.count(1.0) == 1)


func test_a_lockstep_game_chooses_when_the_floors_use_their_data() -> void:
	var world := _house()
	var finishes := [0]
	world.bake_finished.connect(func(): finishes[0] += 1)
	world.bake_async(false)
	await world.bake_finished
	same([world.is_baking(), world.get_baked_size()], [true, 0])
	world.finish_bake()
	world.finish_bake()
	check(world.is_baked() and not world.is_baking())
	await frames()
	same(finishes, [1])


func test_floors_may_be_missing_repeated_or_removed_during_a_bake() -> void:
	var world := FastGridWorld.new()
	world.bake()
	world.bake_async()
	await world.bake_finished
	check(not world.is_baked() and not world.is_baking())
	var map := Maps.noisy(40)
	world.floors = [map, null, map]
	world.bake()
	same([world.is_baked(), world.get_baked_size()], [true, map.get_baked_size()])
	map.set_solid(Vector2i.ZERO)
	world.bake_async()
	world.floors = [Maps.noisy(30)]
	await world.bake_finished
	same([map.is_baked(), world.is_baked()], [true, false])
	_house().bake_async()


func test_no_floor_is_baked_if_one_is_too_large() -> void:
	var world := _house()
	world.add_floor(Maps.open(9000, 9000))
	for method in ["bake", "bake_async"]:
		world.call(method)
		refused(["FastGridWorld." + method, "8192"])
	await world.bake_finished
	same([world.is_baking(), world.get_baked_size()], [false, 0])


static func _house() -> FastGridWorld:
	var world := FastGridWorld.new()
	world.floors = [Maps.noisy(40), Maps.noisy(40, true)]
	world.add_link(Vector3i(39, 39, 0), Vector3i(39, 39, 1), 2.0)
	return world
