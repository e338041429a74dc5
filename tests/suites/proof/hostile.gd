extends Suite
## Calls every method of every class with hostile values. Errors are fine, but a panic, a hang or a
## crash is not, and the object must work afterwards.

## Of each method in a round. Rounds are short, since hostile edits soon leave little to work on.
const CALLS := 4
const BIG := 2147483647
const HUGE := 9223372036854775807
const NUMBERS := [0.0, -0.0, 1.0, 0.5, 3.0, -1.0, 1e-40, 1e30, -1e30, 1e300, INF, -INF, NAN]
const INTEGERS := [0, 1, 1, 2, 3, 31, 32, 33, 256, -1, BIG, -BIG - 1, 1 << 40, -HUGE - 1, HUGE]
const COORDINATES := [0, 0, 1, 2, 5, 11, 12, -1, BIG, BIG - 1, -BIG - 1]

var _dice: RandomNumberGenerator
var _objects := {}
var _freed: Variant
var _depth := 0


func test_no_call_panics_and_each_object_works_afterwards() -> void:
	var titles := Array(ClassDB.get_class_list()).filter(
		func(title): return title.begins_with("FastGrid")
	)
	var rounds := maxi(int(OS.get_environment("HOSTILE_ROUNDS")), 10)
	var budget := FastGridFollower.get_planning_budget()
	for number in rounds:
		for title in (
			titles.filter(func(title): return title != "FastGridTicker") + ["FastAStarGrid2D"]
		):
			_dice = seeded(hash(title) + number)
			var stage := _set_stage()
			if check(title in _objects, "add a %s to the stage" % title):
				await _abuse(title, "%s, round %d" % [title, number])
			stage.free()
			_objects.clear()
			FastGridFollower.set_planning_budget(budget)
			await frames(2)
			errors.take()


func _abuse(title: String, context: String) -> void:
	var object: Object = _objects[title]
	var methods := ClassDB.class_get_method_list(title, true).filter(
		func(method): return method.flags & METHOD_FLAG_VIRTUAL == 0
	)
	var again := func(_first = null): _call_within(title, methods)
	var signals := ClassDB.class_get_signal_list(title, true).map(func(one): return one.name)
	signals += ["changed"] if object is Resource else []
	signals.map(func(one): object.connect(one, again))
	_objects.callback = func(_id = 0, _visited = 0): return _call_within(title, methods)
	for turn in CALLS:
		for _method in methods:
			var method: Dictionary = pick(_dice, methods)
			var arguments := _call(object, method)
			var panics := errors.take().filter(func(text): return "panic" in text)
			check(panics.is_empty(), "%s: %s%s: %s" % [context, method.name, arguments, panics])
		if turn == 1:
			await frames(1)
	signals.map(func(one): object.disconnect(one, again))
	await frames(2)
	same(errors.take().filter(func(text): return "panic" in text), [], context)
	_check_works(object, context)


func _call(object: Object, method: Dictionary) -> Array:
	var arguments: Array = method.args.map(_value)
	arguments.resize(arguments.size() - _dice.randi() % (method.default_args.size() + 1))
	object.callv(method.name, arguments)
	return arguments


func _call_within(title: String, methods: Array) -> Variant:
	_depth += 1
	if _depth < 3 and title in _objects:
		_call(_objects[title], pick(_dice, methods))
	_depth -= 1
	return pick(_dice, [1, 1, 1, 2.5, NAN, null])


func _value(argument: Dictionary) -> Variant:
	var type: int = argument.type
	if type == TYPE_NIL or _dice.randi() % 30 == 0:
		type = pick(_dice, [0, 2, 4, 6, 6, 10, 24, 25, 27, 28, 28])
	var cell := func(_index = 0):
		return Vector2i(pick(_dice, COORDINATES), pick(_dice, COORDINATES))
	var point := func(_index = 0):
		return Vector2(pick(_dice, NUMBERS + [9.0, 5.0]), pick(_dice, NUMBERS + [9.0]))
	var place := func(_index = 0): return Vector3i(cell.call().x, cell.call().y, cell.call().x)
	var spot := func(_index = 0): return Vector3(point.call().x, point.call().y, point.call().x)
	var some := range(pick(_dice, [0, 1, 2, 3, 5, 144]))
	var numbers := some.map(func(_index): return pick(_dice, NUMBERS))
	var integers := some.map(func(_index): return pick(_dice, INTEGERS))
	var objects := _objects.values().filter(func(one): return one is Object)
	var fitting := objects.filter(func(one): return one.is_class(argument.class_name))
	var choices := {
		TYPE_NIL: [null],
		TYPE_BOOL: [true, false],
		TYPE_INT: INTEGERS,
		TYPE_FLOAT: NUMBERS,
		TYPE_STRING: ["", "cost", ".#\n#.", "%s{0}", "é".repeat(300), "res://run.gd"],
		TYPE_VECTOR2: [point.call()],
		TYPE_VECTOR2I: [cell.call()],
		TYPE_VECTOR3: [spot.call()],
		TYPE_TRANSFORM2D: [Transform2D(), Transform2D(point.call(), point.call(), point.call())],
		TYPE_TRANSFORM3D:
		[Transform3D(), Transform3D(spot.call(), spot.call(), spot.call(), spot.call())],
		TYPE_COLOR: [Color.RED, Color(NAN, INF, -1.0)],
		TYPE_STRING_NAME: [&"", &"cost"],
		TYPE_PACKED_INT32_ARRAY: [PackedInt32Array(integers), PackedInt32Array(some)],
		TYPE_PACKED_INT64_ARRAY: [PackedInt64Array(integers), PackedInt64Array(some)],
		TYPE_PACKED_FLOAT64_ARRAY: [PackedFloat64Array(numbers)],
		TYPE_PACKED_VECTOR3_ARRAY: [PackedVector3Array(some.map(spot))],
		TYPE_VECTOR3I: [place.call()],
		TYPE_RECT2: [Rect2(point.call(), point.call())],
		TYPE_RECT2I: [Rect2i(cell.call(), cell.call())],
		TYPE_OBJECT: fitting + fitting + [null, _freed, pick(_dice, objects)],
		TYPE_CALLABLE: [_objects.get("callback"), Callable()],
		TYPE_DICTIONARY:
		[{}, {cell.call(): pick(_dice, NUMBERS)}, {"thicken": pick(_dice, INTEGERS)}],
		TYPE_ARRAY:
		[some.map(cell), some.map(place), numbers, [null, _freed], fitting, objects.slice(0, 2)],
		TYPE_PACKED_BYTE_ARRAY: [PackedByteArray(some), _objects.FastGridMap.to_bytes()],
		TYPE_PACKED_FLOAT32_ARRAY: [PackedFloat32Array(numbers)],
		TYPE_PACKED_VECTOR2_ARRAY: [PackedVector2Array(some.map(point))],
	}
	return pick(_dice, choices[type])


## One working object of each class, and the node that holds those that are nodes.
func _set_stage() -> Node:
	_freed = Node.new()
	_freed.free()
	var map := Maps.open(12, 12)
	var world := FastGridWorld.new()
	world.add_floor(map)
	var grid := FastAStarGrid2D.new()
	grid.region = map.region
	grid.update()
	var walls := FastGridWalls.new()
	walls.bounds = map.region
	walls.add_rect(Rect2(2, 2, 2, 2))
	var events := FastGridEvents.from_map(map)
	cells([1, 1, 5, 5, 9, 2]).map(events.add_event)
	var layer := Tiles.layer(Rect2i(0, 0, 3, 3))
	var objects := [
		map, world, grid, walls, events, layer, Tiles.synced(layer, tree.root), map.to_image()
	]
	for trip in [[map, Vector2i.ZERO, Vector2i(9, 5)], [world, Vector3i.ZERO, Vector3i(9, 5, 0)]]:
		objects += [trip[0].find_path(trip[1], trip[2]), trip[0].start_search(trip[1], trip[2])]
		objects.append(trip[0].start_flood([trip[1]], INF, null, FastGridField.KIND_TOWARD))
	objects += [events.start_route(Vector2i.ZERO, 30), FastGridAgent.new()]
	objects += [FastGridScheduler.new(), FastGridCursor.new(), Node2D.new()]
	objects[-1].add_child(FastGridFollower.new())
	objects[-1].get_child(0).map = map
	layer.add_child(objects[-1])
	layer.add_child(FastGridDebugView.new())
	objects += [objects[-1].get_child(0), layer.get_child(-1), Node3D.new(), FastGridFollower3D.new()]
	objects[-1].map = map
	objects[-2].add_child(objects[-1])
	layer.add_child(objects[-2])
	objects += _units_and_obstacle(map, layer)
	for object in objects:
		_objects[object.get_class()] = object
	return layer


func _units_and_obstacle(map: FastGridMap, parent: Node) -> Array:
	var crowd := FastGridCrowd.from_map(map)
	var traffic := FastGridTraffic.from_map(map)
	for cell in cells([1, 1, 2, 1, 5, 5]):
		crowd.set_target(crowd.add_unit(cell, 0.4, 4), Vector2(9, 9))
		traffic.set_goal(traffic.add_unit(cell), cell + Vector2i(4, 4))
	var obstacle := FastGridObstacle.new()
	obstacle.map = map
	obstacle.shape = CircleShape2D.new()
	obstacle.shape.radius = 1
	obstacle.position = Vector2(2, 9)
	parent.add_child(obstacle)
	return [crowd, traffic, obstacle, obstacle.shape]


func _check_works(object: Object, context: String) -> void:
	var row := Maps.open(4, 1)
	var goal := Vector2i(3, 0)
	var cost := 3.0
	match object.get_class():
		"FastAStarGrid2D":
			object.clear()
			object.region = row.region
			object.update()
			object.jumping_enabled = false
			cost = object.get_id_path(Vector2i.ZERO, goal).size() - 1.0
		"FastGridMap":
			object.load_bytes(row.to_bytes())
			cost = object.find_path(Vector2i.ZERO, goal).cost
		"FastGridWorld":
			object.floors = [row]
			Array(object.get_link_ids()).map(object.remove_link)
			cost = object.find_path(Vector3i.ZERO, Vector3i(3, 0, 0)).cost
		"FastGridWalls":
			object.clear()
			object.agent_radius = 0
			object.bounds = Rect2(-1, -1, 9, 9)
			cost = object.get_path_length(Vector2.ZERO, goal)
		"FastGridEvents":
			Array(object.get_event_ids()).map(object.remove_event)
			cost = object.get_distance(Vector2i.ZERO, object.add_event(goal))
		"FastGridSearch":
			object.restart(Vector2i.ZERO, goal)
			cost = object.finish().cost
		"FastGridField":
			object.set_seeds([Vector2i.ZERO])
			object.update()
			cost = object.get_cost(goal)
		"FastGridCrowd":
			object.clear()
			object.planning_budget = 0
			var unit = object.add_unit(Vector2(0.5, 0.5), 0.25, 1)
			var start = object.get_position(unit)
			object.set_velocity(unit, Vector2.RIGHT)
			object.advance(3)
			cost = roundf(object.get_position(unit).x - start.x)
		"FastGridTraffic":
			object.clear()
			object.set_goal(object.add_unit(Vector2i.ZERO), goal)
			cost = object.step() + object.step() + object.step() + object.step()
		"FastGridCursor":
			object.start([Vector2.ZERO, goal])
			cost = object.get_remaining_distance()
		_:
			# The rest have no one answer to check, but must still give every property.
			object.get_property_list().map(func(property): object.get(property.name))
	same([cost, errors.take()], [3.0, []], context)
