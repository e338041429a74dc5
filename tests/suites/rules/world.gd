extends Suite
## Floors.

const FROM := Vector3i(0, 0, 0)
const TO := Vector3i(4, 0, 0)


## The wall on floor 0 is passed by way of floor 1, which has a portal of its own.
static func sample() -> FastGridWorld:
	var world := FastGridWorld.new()
	world.floors = [Maps.drawn(["..#.."]), Maps.drawn([".#..."])]
	world.get_floor(1).offset = Vector2(0, 100)
	world.get_floor(1).add_link(Vector2i(0, 0), Vector2i(2, 0), 0.5)
	world.add_link(Vector3i(1, 0, 0), Vector3i(0, 0, 1), 2.0)
	world.add_link(Vector3i(3, 0, 1), Vector3i(3, 0, 0), 3.0, true)
	return world


func test_a_path_crosses_floors() -> void:
	var world := sample()
	var path := world.find_path(FROM, TO)
	same([path.status, path.cost, path.get_goal()], [FastGridWorldPath.STATUS_FOUND, 8.5, TO])
	check(path.is_found() and not path.is_partial() and path.get_cell_count() == 7)
	same(path.get_cells().map(func(cell): return cell.z), [0, 0, 1, 1, 1, 0, 0])
	same([path.get_cells()[3], path.get_points()[3]], [Vector3i(2, 0, 1), Vector2(2, 100)])
	same([path.get_turning_cells(), path.get_smooth_cells()], [path.get_cells(), path.get_cells()])
	same(
		[path.get_turning_points(), path.get_smooth_points()],
		[path.get_points(), path.get_points()]
	)
	same(
		[path.get_link_indices(), path.get_link_floors()],
		[PackedInt32Array([1, 2, 4]), PackedInt32Array([-1, 1, -1])]
	)
	same(
		[path.get_link_ids(), path.get_wrap_indices()],
		[PackedInt32Array([1, 1, 2]), PackedInt32Array()]
	)
	world.get_floor(1).set_solid(Vector2i(3, 0))
	check(path.is_stale() and not world.is_reachable(FROM, TO))


func test_it_answers_what_a_map_does() -> void:
	var world := sample()
	var upstairs := Vector3i(4, 0, 1)
	same(world.find_path_to_nearest(FROM, [TO, upstairs]).get_goal(), upstairs)
	same(world.find_paths([FROM, TO], [TO, FROM]).map(func(path): return path.cost), [8.5, INF])
	check(
		(
			world.would_cut_off([Vector3i(2, 0, 1)], FROM, TO)
			and not world.would_cut_off([upstairs], FROM, TO)
		)
	)
	same(world.get_closest_open_cell(Vector3i(1, 0, 1)), Vector3i(0, 0, 1))
	same_cells(world.get_neighbors(Vector3i(1, 0, 0)), [FROM, Vector3i(0, 0, 1)])
	same(
		[world.get_step_cost(Vector3i(3, 0, 1), Vector3i(3, 0, 0)), world.get_cell_cost(TO)],
		[3.0, 1.0]
	)
	same(
		[world.has_line_of_sight(TO, Vector3i(3, 0, 0)), world.has_line_of_sight(TO, upstairs)],
		[true, false]
	)
	same([world.get_clearance(upstairs), world.get_footprint(upstairs, null)[0]], [2, upstairs])
	same(world.find_path(FROM, Vector3i(0, 0, 2)).status, FastGridWorldPath.STATUS_GOAL_OUTSIDE)
	var kept := Maps.agent(
		{"allowed_cells": [Vector3i(1, 0, 0), Vector3i(0, 0, 1)], "allow_partial_path": true}
	)
	same(world.find_path(FROM, upstairs, kept).get_cells()[-1], Vector3i(0, 0, 1))


func test_its_searches_run_in_slices_and_on_workers() -> void:
	var world := sample()
	var search := world.start_search(FROM, TO, Maps.agent({"cell_by_cell": true}))
	search.advance(2)
	same([search.status, search.get_step_count()], [FastGridWorldSearch.STATUS_SEARCHING, 2])
	var top := Vector3i(0, 0, 1)
	same_cells(
		search.get_open_cells() + search.get_closed_cells(), [top, FROM, search.get_current_cell()]
	)
	same([search.is_visited(top), search.get_parent_cell(top)], [true, Vector3i(1, 0, 0)])
	same([search.get_g(top), search.get_f(top)], [3.0, 3.0 + search.get_h(top)])
	check(not search.step() and search.advance_usec(1000000) and search.is_done())
	search.restart(TO, FROM)
	search.cancel()
	same(search.get_path().status, FastGridWorldPath.STATUS_CANCELLED)
	search.restart(FROM, TO)
	var heard := []
	search.completed.connect(func(path): heard.append(path.cost))
	var scheduler := FastGridScheduler.new()
	scheduler.add(search)
	scheduler.advance(1000)
	same(
		[heard, search.finish().cost, (await world.request_path(FROM, TO).completed).cost],
		[[8.5], 8.5, 8.5]
	)


func test_floors_and_links_are_edited() -> void:
	var world := sample()
	var lower := world.get_floor(0)
	same(
		[world.add_floor(lower), world.get_floor_count(), world.get_link_ids()],
		[2, 3, PackedInt32Array([1, 2])]
	)
	world.set_link_cost(1, 1.0)
	same([world.find_path(FROM, TO).cost, world.get_link(1).to], [7.5, Vector3i(0, 0, 1)])
	world.set_link_enabled(1, false)
	world.remove_link(2)
	same(
		[world.get_link(1).enabled, world.has_link(2), world.floors.is_read_only()],
		[false, false, true]
	)
	world = sample()
	var upper := world.get_floor(1)
	for floors in [[lower], [lower, null], [], [lower, upper]]:
		world.floors = floors
		same(world.is_reachable(FROM, TO), upper in floors)
