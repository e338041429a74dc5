extends Suite
## Followers on the floors of a world, and `FastGridFollower3D`.


func test_it_crosses_floors_and_takes_other_stairs_when_one_closes() -> void:
	var units := Units.on(tree)
	for moves_parent in [true, false]:
		var world := FastGridWorld.new()
		for _floor in 3:
			world.add_floor(Units.drawn("......"))
		world.floors[2].offset = Vector2(0, 100 if moves_parent else 0)
		var stairs := world.add_link(Vector3i(2, 0, 0), Vector3i(2, 0, 1), 1.0)
		world.add_link(Vector3i(5, 0, 0), Vector3i(5, 0, 1), 1.0)
		world.add_link(Vector3i(1, 0, 1), Vector3i(1, 0, 2), 1.0)
		var target := world.floors[2].get_cell_center(Vector2i.ZERO)
		var follower := units.add(Vector2(8, 8), {"world": world, "move_parent": moves_parent})
		var floors := Units.heard(follower.floor_changed)
		var links := Units.heard(follower.link_reached)
		var entered := Units.heard(follower.cell_entered)
		follower.target_desired_distance = 0 if moves_parent else 0.5
		follower.target_position = target
		follower.target_floor = 2
		same(follower.get_current_navigation_path_floors()[-1], 2)
		world.set_link_enabled(stairs, false)
		var unit: Node2D = follower.get_parent()
		for _tick in 200:
			if moves_parent:
				follower.advance(0.05)
			else:
				unit.position += follower.get_next_velocity(0.05) * 0.05
		same([floors, follower.current_floor, follower.is_target_reached()], [[1, 2], 2, true])
		check(unit.position.distance_to(target) < 0.51)
		same(
			links.map(func(link): return [link.link_entry_floor, link.link_exit_floor]),
			[[0, 1], [1, 2]]
		)
		same(entered.map(func(cell): return cell.x), [1, 2, 3, 4, 5, 5, 4, 3, 2, 1, 1, 0])
	units.free()


func test_floors_can_be_set_and_wrong_ones_are_refused() -> void:
	var units := Units.on(tree)
	var world := FastGridWorld.new()
	world.floors = [Units.drawn("..#.."), Units.drawn(".....")]
	world.add_link(Vector3i(4, 0, 0), Vector3i(4, 0, 1), 1.0)
	var follower := units.add(Vector2(8, 8), {"world": world, "target_position": Vector2(56, 8)})
	check(not follower.is_target_reachable())
	follower.current_floor = 1
	same([Units.walk(follower)[-1], follower.current_floor], [Vector2(56, 8), 0])
	follower.follow_path(world.find_path(Vector3i(3, 0, 0), Vector3i(0, 0, 1)))
	same(
		[Units.walk(follower)[-1], follower.current_floor, follower.target_floor],
		[Vector2(8, 8), 1, 1]
	)
	follower.current_floor = -1
	refused(["current_floor", "-1"])
	follower.target_floor = 7
	follower.advance(1)
	refused(["floor", "7"])
	follower.map = world.floors[0]
	check("world" in follower.get_warnings()[0])
	units.free()


func test_in_3d_it_takes_the_steps_of_the_2d_follower() -> void:
	var units := Units.on(tree)
	for number in 12:
		var dice := seeded(number)
		var map := Units.cluttered(dice, 14, number % 4)
		var ends := Units.trip(dice, map).get_centers()
		var settings := {"map": map, "speed": 90, "smooth_path": number % 3 == 0, "radius": 3}
		var flat := units.add(ends[0], settings.merged({"target_position": ends[-1]}))
		var follower := units.add(Vector3(ends[0].x, 2.5, ends[0].y), settings)
		var entered := Units.heard(follower.cell_entered)
		follower.target_position = Vector3(ends[-1].x, 0, ends[-1].y)
		same(Units.walk(follower), Units.walk(flat).map(func(at): return Vector3(at.x, 2.5, at.y)))
		var goal := map.get_cell_at(ends[-1])
		same([entered[-1], follower.distance_to_target()], [Vector3i(goal.x, goal.y, 0), 2.5])
		for unit in units.get_children():
			unit.free()
	units.free()


func test_in_3d_it_walks_up_ramps_and_keeps_its_height_above_the_ground() -> void:
	var units := Units.on(tree)
	var world := _terraces()
	world.transform = Transform3D(Basis(Vector3.UP, 0.7).scaled(Vector3.ONE * 2), Vector3(5, 1, -3))
	var lift := Vector3(0, 0.3, 0)
	var top := world.cell_to_global(Vector3i(5, 0, 1))
	var follower := units.add(world.cell_to_global(Vector3i.ZERO) + lift, {"world": world})
	var floors := Units.heard(follower.floor_changed)
	var waypoints := Units.heard(follower.waypoint_reached)
	follower.target_position = top
	check(follower.get_final_position().is_equal_approx(top) and follower.is_target_reachable())
	var trail := Units.walk(follower)
	for index in range(1, trail.size()):
		check(trail[index].distance_to(trail[index - 1]) < 0.1001, "a jump at %s" % trail[index])
	check(trail[-1].is_equal_approx(top + lift) and waypoints[-1].position.is_equal_approx(top))
	same([floors, follower.current_floor], [[1], 1])

	var prey := Node3D.new()
	units.add_child(prey)
	prey.position = world.cell_to_global(Vector3i(1, 0, 0))
	follower.target_node = prey
	check(Units.walk(follower)[-1].is_equal_approx(prey.position + lift))
	follower.get_parent().position = top
	same(follower.get_current_navigation_path_floors()[0], 1)
	follower.follow_path(world.find_path(Vector3i(5, 0, 1), Vector3i(2, 0, 0)))
	check(Units.walk(follower)[-1].is_equal_approx(world.cell_to_global(Vector3i(2, 0, 0))))
	check(follower.target_position.is_equal_approx(follower.get_parent().position))
	follower.reparent(units)
	refused(["FastGridFollower3D", "the parent is not a Node3D"])
	check("Node3D" in follower.get_warnings()[0])
	units.free()


func test_in_3d_a_body_is_steered_level_and_a_lift_waits() -> void:
	var units := Units.on(tree)
	var world := _terraces()
	var settings := {"world": world, "target_position": Vector3(5.5, 2, 0.5)}
	var follower := units.add(Vector3(0.5, 0, 0.5), settings.merged({"move_parent": false}))
	var body: Node3D = follower.get_parent()
	for _tick in 100:
		var velocity: Vector3 = follower.get_next_velocity(0.02)
		same(velocity.y, 0.0)
		body.position += velocity * 0.02
		body.position.y = clampf(body.position.x - 2.5, 0, 1) * 2
	check(follower.is_target_reached() and follower.distance_to_target() < 0.11)
	follower = units.add(Vector3(0.5, 0, 0.5), settings.merged({"link_mode": 2}))
	var links := Units.heard(follower.link_reached)
	follower.advance(9)
	same(
		[links[0].position, links[0].link_exit_position],
		[Vector3(2.5, 0, 0.5), Vector3(3.5, 2, 0.5)]
	)
	follower.finish_link()
	same(Units.walk(follower, 9), [Vector3(3.5, 2, 0.5), Vector3(5.5, 2, 0.5)])
	units.free()


func _terraces() -> FastGridWorld:
	var world := FastGridWorld.new()
	world.floors = [FastGridMap.from_text("...###"), FastGridMap.from_text("###...")]
	world.floor_height = 2
	world.add_link(Vector3i(2, 0, 0), Vector3i(3, 0, 1), 1.0)
	return world
