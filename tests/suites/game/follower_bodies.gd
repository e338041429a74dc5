extends Suite
## Followers that guide bodies which move themselves, and the radius that keeps them off corners.

const DELTA := 1 / 60.0


func test_the_target_is_reached_only_within_its_own_distance() -> void:
	var units := Units.on(tree)
	for number in 40:
		var dice := seeded(number)
		var map := Units.cluttered(dice, 20)
		var ends := Units.trip(dice, map).get_centers()
		var reach: float = [10.0, 0.0, 3.0][number % 3]
		var settings := {"map": map, "move_parent": false, "target_position": ends[-1]}
		settings.merge({"path_desired_distance": 20, "target_desired_distance": reach})
		var follower := units.add(ends[0], settings)
		var unit: Node2D = follower.get_parent()
		for _tick in 900:
			var next: Vector2 = follower.get_next_path_position()
			if follower.is_navigation_finished():
				break
			unit.position += unit.position.direction_to(next) * 1.7
		check(follower.is_target_reached() and follower.distance_to_target() <= maxf(reach, 1.7))
		unit.free()
	units.free()


func test_a_fast_unit_does_not_swing_to_and_fro() -> void:
	var units := Units.on(tree)
	for number in 200:
		var dice := seeded(number)
		var map := Units.cluttered(dice, 30)
		var path := Units.trip(dice, map)
		var settings := {"map": map, "move_parent": false, "smooth_path": number % 2 == 0}
		var follower := units.add(path.get_centers()[0], settings)
		follower.target_position = path.get_centers()[-1]
		follower.target_desired_distance = [0, 0, 4][number % 3]
		var unit: Node2D = follower.get_parent()
		var stride := dice.randf_range(1200, 3000) * DELTA
		for _tick in 2 * path.get_cell_count():
			if not follower.is_navigation_finished():
				unit.position += (
					unit.position.direction_to(follower.get_next_path_position()) * stride
				)
		check(follower.is_target_reached(), "seed %d" % number)
		unit.free()
	units.free()


func test_a_fast_body_arrives() -> void:
	await _race(CircleShape2D.new(), 8, {}, 1200, 2000)


func test_a_body_nearly_as_wide_as_a_tile_does_not_catch_on_corners() -> void:
	for shape in [CircleShape2D.new(), RectangleShape2D.new()]:
		for settings in [{}, {"radius": 7.9}, {"radius": 11.2, "smooth_path": true}]:
			await _race(shape, 15.8, settings)
	await _race(CircleShape2D.new(), 15.8, {}, 100, 200)


func test_a_body_arrives_at_a_target_that_is_too_close_to_a_wall() -> void:
	for settings in [{}, {"smooth_path": true}, {"target_desired_distance": 1}]:
		await _race(CircleShape2D.new(), 12, settings.merged({"radius": 6}), 0, 0, 7.9)


func test_paths_keep_a_radius_from_every_wall() -> void:
	var units := Units.on(tree)
	var grazes := 0
	for number in 96:
		var dice := seeded(number)
		var map := Units.cluttered(dice, 16, number % 4)
		map.diagonal_mode = [3, 1, 2][number % 3]
		var path := Units.trip(dice, map)
		var ends := path.get_centers()
		# A single step between bricks passes a corner at 3.58 pixels.
		var radius := 3.5 if map.tile_shape == TileSet.TILE_SHAPE_HALF_OFFSET_SQUARE else 4.0
		var settings := {"map": map, "radius": radius, "smooth_path": number % 5 > 0}
		var follower := units.add(ends[0] + Vector2(1, 0.5), settings)
		follower.target_position = ends[-1] + Vector2(-0.5, 1)
		for way in [follower.get_current_navigation_path(), path.get_smooth_centers(radius)]:
			check(_clearance(map, way) > radius - 0.01, "seed %d: %s" % [number, way])
		grazes += int(_clearance(map, path.get_smooth_centers()) < 3.4)
		follower.get_parent().free()
	check(grazes > 20, "without a radius, only %d paths came close" % grazes)
	var open := Units.drawn(".....\n.....\n.....").find_path(Vector2i.ZERO, Vector2i(4, 1))
	same_cells(open.get_smooth_cells(1000), cells([0, 0, 4, 1]))
	open.get_smooth_points(-1)
	refused(["radius", "-1"])
	units.free()


## The least distance from a line of points to a corner of a solid cell.
func _clearance(map: FastGridMap, way: PackedVector2Array) -> float:
	var corners: Array = [
		[-8, -8, 8, -8, 8, 8, -8, 8],
		[0, -8, 8, 0, 0, 8, -8, 0],
		[-8, -8, 8, -8, 8, 8, -8, 8],
		[0, -8, 8, -4, 8, 4, 0, 8, -8, 4, -8, -4],
	][map.tile_shape]
	var least := INF
	for index in map.region.get_area():
		var cell := Vector2i(index % map.region.size.x, index / map.region.size.x)
		for offset in cells(corners) if map.is_solid(cell) else []:
			var corner := map.get_cell_center(cell) + Vector2(offset)
			for end in range(1, way.size()):
				var closest := Geometry2D.get_closest_point_to_segment(
					corner, way[end - 1], way[end]
				)
				least = minf(least, closest.distance_to(corner))
	return least


## Sends 40 physics bodies across a level. With a range of speeds, they are steered at the next
## position instead of taking the follower's velocity. Each gets a second target on the way, which
## lies up to `spread` from the centre of its cell.
func _race(
	shape: Shape2D, width: float, settings: Dictionary, least := 0.0, most := 0.0, spread := 0.0
) -> void:
	var units := Units.on(tree)
	var dice := seeded(7)
	var map := Units.cluttered(dice, 20)
	var walls := StaticBody2D.new()
	for index in 22 * 22:
		var cell := Vector2i(index % 22 - 1, index / 22 - 1)
		if not map.region.has_point(cell) or map.is_solid(cell):
			var block := CollisionShape2D.new()
			block.shape = RectangleShape2D.new()
			block.shape.size = Vector2(16, 16)
			block.position = Vector2(cell) * 16 + Vector2(8, 8)
			walls.add_child(block)
	units.add_child(walls)
	shape.set("radius", width / 2)
	shape.set("size", Vector2(width, width))
	var body := CharacterBody2D.new()
	body.motion_mode = CharacterBody2D.MOTION_MODE_FLOATING
	body.add_child(CollisionShape2D.new())
	body.get_child(0).shape = shape
	var follower := units.add(
		Vector2.ZERO, settings.merged({"map": map, "move_parent": false}), body
	)
	await tree.physics_frame
	await tree.physics_frame
	var stuck := []
	for trip in 40:
		var ends := Units.trip(dice, map).get_centers()
		var speed := dice.randf_range(least, most)
		if spread > 0:
			ends[-1] += Vector2(dice.randf_range(-1, 1), dice.randf_range(-1, 1)) * spread
		body.position = ends[0]
		follower.stop()
		follower.speed = dice.randf_range(100, 200)
		follower.target_position = map.get_cell_center(cell_in(dice, map.region))
		for tick in 1500:
			if tick == 13:
				follower.target_position = ends[-1]
			elif tick > 13 and follower.is_navigation_finished():
				break
			if speed > 0:
				body.velocity = (
					body.position.direction_to(follower.get_next_path_position()) * speed
				)
			else:
				body.velocity = follower.get_next_velocity(DELTA)
			body.move_and_slide()
		var is_far: bool = spread > 0 and follower.distance_to_target() > 0.75 * width
		if is_far or not follower.is_target_reached():
			stuck.append([trip, body.position, follower.get_next_path_position()])
	same(stuck, [], "%s with %s at %d" % [shape.get_class(), settings, most])
	units.free()
