extends Suite
## Followers with `avoidance_enabled`, which join a crowd.

const DELTA := 1 / 60.0
const RADIUS := 6.0
## The least distance between two centres: an overlap is at most a tenth of the diameter.
const APART := 1.8 * RADIUS
const DOOR := """
.......#.......
.......#.......
.......#.......
...............
...............
.......#.......
.......#.......
.......#.......
"""


func test_settings_are_kept_and_bad_ones_are_refused() -> void:
	for follower: Node in [FastGridFollower.new(), FastGridFollower3D.new()]:
		same(follower.avoidance_enabled, false)
		var settings := {
			"avoidance_layers": [1, 1 << 31, 1 << 40],
			"avoidance_mask": [1, 0, 1 << 40],
			"avoidance_priority": [1.0, 0.25, NAN],
		}
		for name in settings:
			same(follower.get(name), settings[name][0], name)
			follower.set(name, settings[name][1])
			follower.set(name, settings[name][2])
			refused([name])
			same(follower.get(name), settings[name][1], name)
		follower.free()


func test_two_groups_swap_rooms_through_a_door() -> void:
	for smooth in [false, true]:
		var units := Units.on(tree)
		var map := Units.drawn(DOOR.strip_edges())
		var followers := _two_groups(units, {"map": map, "smooth_path": smooth})
		var least := _run(followers, 30, map)
		check(least > APART, "two units were %f apart" % least)
		same(followers.filter(func(one): return one.distance_to_target() > 2 * RADIUS).size(), 0)
		check(followers.all(func(one): return one.is_target_reached()))
		units.free()


func test_character_bodies_swap_rooms_through_a_door() -> void:
	for bodies_collide in [false, true]:
		var units := Units.on(tree)
		var map := Units.drawn(DOOR.strip_edges())
		units.add_child(_solid_body(map))
		var settings := {"map": map, "move_parent": false, "smooth_path": true}
		settings.process_callback = FastGridFollower.PROCESS_CALLBACK_PHYSICS
		var followers := _two_groups(units, settings, _body.bind(bodies_collide))
		var least := INF
		await _hurry(100)
		for _tick in 1500:
			await tree.physics_frame
			for follower in followers:
				var body: CharacterBody2D = follower.get_parent()
				body.velocity = follower.get_next_velocity(DELTA)
				body.move_and_slide()
			least = minf(least, _least_distance(followers))
			if followers.all(func(one): return one.is_target_reached()):
				break
		await _hurry(1)
		check(least > APART, "two bodies were %f apart" % least)
		var late := followers.filter(func(one): return not one.is_target_reached())
		same(late.map(func(one): return one.get_parent().position), [], str(bodies_collide))
		same(followers.filter(func(one): return one.distance_to_target() > 3 * RADIUS).size(), 0)
		units.free()


func test_a_group_gathers_around_one_target_and_rests() -> void:
	for source in ["map", "field", "walls"]:
		var units := Units.on(tree)
		var map := Units.drawn(DOOR.strip_edges())
		var target := map.get_cell_center(Vector2i(11, 2))
		var settings := {"map": map, "target_position": target}
		if source == "field":
			settings = {"field": map.flood_toward([Vector2i(11, 2)])}
		elif source == "walls":
			settings = {"walls": _polygon_door(), "target_position": target}
		var followers := []
		for index in 20:
			followers.append(_add(units, Vector2(8 + index / 5 * 16, 8 + index % 5 * 16), settings))
		var heard := followers.map(func(one): return Units.heard(one.target_reached))
		var least := _run(followers, 15, map)
		check(least > APART, "%s: two units were %f apart" % [source, least])
		var resting := _positions(followers)
		_run(followers, 1, map)
		same(_positions(followers), resting, source)
		same(heard.filter(func(log): return log != [true]), [], source)
		same(resting.filter(func(at): return at.distance_to(target) > 8 * RADIUS), [], source)
		units.free()


func test_settings_decide_who_avoids_whom() -> void:
	for case in [
		[{}, true],
		[{"avoidance_enabled": false}, false],
		[{"avoidance_layers": 2, "avoidance_mask": 2}, false],
		[{"map": Units.drawn(DOOR.strip_edges())}, false],
		[{"avoidance_mask": 0}, true],
	]:
		var units := Units.on(tree)
		var map := Units.drawn(DOOR.strip_edges())
		var ends := [Vector2(24, 56), Vector2(88, 56)]
		var one := _add(units, ends[0], {"map": map, "target_position": ends[1]})
		var other := _add(units, ends[1], case[0].merged({"map": map, "target_position": ends[0]}))
		same(_run([one, other], 3, map) > RADIUS, case[1], str(case[0]))
		check(one.is_target_reached() and other.is_target_reached(), str(case[0]))
		units.free()


func test_the_higher_priority_goes_first_in_a_corridor() -> void:
	for winner in 2:
		var units := Units.on(tree)
		var map := Units.drawn("....................")
		var followers := [
			_add(units, Vector2(136, 8), {"map": map, "target_position": Vector2(232, 8)}),
			_add(units, Vector2(184, 8), {"map": map, "target_position": Vector2(88, 8)}),
		]
		followers[1 - winner].avoidance_priority = 0.5
		_run(followers, 4, map)
		same(followers.map(func(one): return one.is_target_reached()), [winner == 0, winner == 1])
		units.free()


func test_an_idle_unit_makes_way_and_returns() -> void:
	var units := Units.on(tree)
	var map := Units.drawn("..........\n..........")
	var idle := _add(units, Vector2(80, 16), {"map": map})
	var large := _add(units, Vector2(16, 16), {"map": map, "radius": 12.0, "smooth_path": true})
	large.target_position = Vector2(144, 16)
	var farthest := 0.0
	for _tick in 400:
		check(_run([idle, large], DELTA, map) > 18 - 0.2 * RADIUS)
		farthest = maxf(farthest, idle.get_parent().position.distance_to(Vector2(80, 16)))
	check(farthest > 1 and large.is_target_reached(), "it moved %f" % farthest)
	check(idle.get_parent().position.distance_to(Vector2(80, 16)) < 0.5)
	units.free()


func test_units_leave_the_crowd_and_follow_edits() -> void:
	for way in ["free", "remove", "disable"]:
		var units := Units.on(tree)
		var map := Units.drawn(".....#....")
		var idle := _add(units, Vector2(120, 8), {"map": map})
		var walker := _add(units, Vector2(8, 8), {"map": map, "target_position": Vector2(152, 8)})
		_run([idle, walker], 2, map)
		same([walker.is_navigation_finished(), walker.is_target_reached()], [true, false])
		var parent := idle.get_parent()
		match way:
			"free":
				idle.free()
			"remove":
				units.remove_child(parent)
			"disable":
				idle.avoidance_enabled = false
		map.set_solid(Vector2i(5, 0), false)
		_run([walker], 2, map)
		check(walker.is_target_reached() and walker.distance_to_target() < 0.1, way)
		same(parent.position, Vector2(120, 8), way)
		parent.free()
		units.free()


func test_units_take_links_and_squeeze_between_corners() -> void:
	var units := Units.on(tree)
	var map := Units.drawn("...#...#...\n...#...#...\n....#..#...")
	map.diagonal_mode = FastGridMap.DIAGONAL_MODE_ALWAYS
	map.add_link(Vector2i(6, 0), Vector2i(8, 0), 2)
	var settings := {"map": map, "target_position": map.get_cell_center(Vector2i(10, 2))}
	var followers := range(3).map(func(y): return _add(units, Vector2(8, 8 + 16 * y), settings))
	_run(followers, 20)
	same(followers.map(func(one): return one.is_target_reached()), [true, true, true])
	same(_positions(followers).filter(func(at): return at.x < 128), [])
	units.free()


func test_units_cross_cluttered_maps_of_every_tiling() -> void:
	for number in 16:
		var units := Units.on(tree)
		var dice := seeded(number)
		var map := Units.cluttered(dice, 14, number % 4)
		var followers := []
		for _unit in 6:
			var ends := Units.trip(dice, map).get_centers()
			var settings := {"map": map, "radius": 3.0, "smooth_path": number >= 8}
			followers.append(_add(units, ends[0], settings.merged({"target_position": ends[-1]})))
		_run(followers, 12, map)
		var late := followers.filter(func(one): return not one.is_target_reached())
		same(_positions(late), [], "seed %d" % number)
		units.free()


func test_followers_in_3d_avoid_each_other() -> void:
	var units := Units.on(tree)
	var settings := {"map": Maps.open(12, 5), "avoidance_enabled": true, "speed": 3.0}
	var ends := [Vector3(1.5, 0, 2.5), Vector3(10.5, 0, 2.5)]
	var followers := [0, 1].map(
		func(side): return units.add(ends[side], settings.merged({"target_position": ends[1 - side]}))
	)
	var least := _run(followers, 4)
	check(least > 0.72 and least < 1.5, "the default radius is 0.4 cells, but got %f" % least)
	check(followers.all(func(one): return one.is_target_reached()))
	units.free()


func _add(units: Units, at: Vector2, settings: Dictionary, body: Node = null) -> Node:
	var usual := {"avoidance_enabled": true, "radius": RADIUS, "speed": 60.0}
	return units.add(at, settings.merged(usual), body)


## Twelve units in each room, which go to each other's places.
func _two_groups(units: Units, settings: Dictionary, make_body := func(): return null) -> Array:
	var followers := []
	for index in 24:
		var place := Vector2(8 + index / 2 % 3 * 32, 8 + index / 6 * 32)
		var ends := [place, place + Vector2(160, 0)]
		var own := settings.merged({"target_position": ends[1 - index % 2]})
		followers.append(_add(units, ends[index % 2], own, make_body.call()))
	return followers


## Advances manual followers, and returns the least distance between two of them. With a map, it
## also checks that they stay on its open cells.
func _run(followers: Array, seconds: float, map: FastGridMap = null) -> float:
	var least := INF
	var strays := []
	for _tick in roundi(seconds * 60):
		for follower in followers:
			follower.advance(DELTA)
		least = minf(least, _least_distance(followers))
		for at in _positions(followers) if map else []:
			if not map.is_in_bounds(map.get_cell_at(at)) or map.is_solid(map.get_cell_at(at)):
				strays.append(at)
	same(strays.slice(0, 3), [], "units in walls")
	return least


## Runs physics ticks of the usual length this many times as often.
func _hurry(factor: int) -> void:
	Engine.physics_ticks_per_second = 60 * factor
	Engine.time_scale = factor
	await frames(2)


static func _positions(followers: Array) -> Array:
	return followers.map(func(one): return one.get_parent().position)


static func _least_distance(followers: Array) -> float:
	var positions := _positions(followers)
	var least := INF
	for one in positions.size():
		for other in one:
			least = minf(least, positions[one].distance_to(positions[other]))
	return least


static func _body(collides_with_bodies: bool) -> CharacterBody2D:
	var body := CharacterBody2D.new()
	body.motion_mode = CharacterBody2D.MOTION_MODE_FLOATING
	body.collision_layer = 1 if collides_with_bodies else 2
	body.add_child(CollisionShape2D.new())
	body.get_child(0).shape = CircleShape2D.new()
	body.get_child(0).shape.radius = RADIUS
	return body


static func _solid_body(map: FastGridMap) -> StaticBody2D:
	var body := StaticBody2D.new()
	for y in map.region.size.y:
		if map.is_solid(Vector2i(7, y)):
			var block := CollisionShape2D.new()
			block.shape = RectangleShape2D.new()
			block.shape.size = map.cell_size
			block.position = map.get_cell_center(Vector2i(7, y))
			body.add_child(block)
	return body


## The walls of `DOOR` as polygons.
static func _polygon_door() -> FastGridWalls:
	var walls := FastGridWalls.new()
	walls.bounds = Rect2(0, 0, 240, 128)
	walls.agent_radius = RADIUS
	for top in [0, 80]:
		walls.add_rect(Rect2(112, top, 16, 48))
	return walls
