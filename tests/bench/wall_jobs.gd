class_name WallJobs
extends RefCounted
## `FastGridWalls` beside `NavigationServer2D`, with a mesh baked from the same walls.

const TRIPS := 200
const JOBS := ["bake", "queries", "queries, nothing baked", "length", "an edit and a query", "kB"]

var _bench: Bench
var _polygons: Array[PackedVector2Array] = []
var _bounds: Rect2


func _init(bench: Bench) -> void:
	_bench = bench


func run(tree: SceneTree) -> void:
	for count in [25, 250, 2500]:
		var titles := JOBS.map(func(job): return "Walls: %d, %s" % [count, job])
		if titles.any(_bench.wants):
			await _jobs(tree, maxi(count / _bench.shrink / _bench.shrink, 3), titles)
	WallGrowthJobs.new(_bench).run()


func _jobs(tree: SceneTree, count: int, titles: Array) -> void:
	var dice := RandomNumberGenerator.new()
	dice.seed = count
	_scatter(dice, count)
	var walls := _walls()
	var ends := []
	while ends.size() < 2 * TRIPS:
		var point := Vector2(dice.randf(), dice.randf()) * _bounds.size
		if walls.get_path_status(point, Vector2.ZERO) == FastGridWalls.STATUS_FOUND:
			ends.append(point)
	var map := await navigation_map(tree, _mesh())
	var paths := [[], []]
	var theirs := func(): paths[0] = _navigate(map, ends)
	var ours := func(): paths[1] = _find(walls, ends)
	_bench.once(
		titles[0], "1" if count <= 250 else "", _bench.race.bind(_mesh, func(): _walls().bake())
	)
	_bench.once(titles[2], "", func(): return _bench.race(theirs, ours) / TRIPS)
	walls.bake()
	_bench.once(titles[1], "10", func(): return _bench.race(theirs, ours) / TRIPS)
	_bench.once(titles[5], "", func(): return Vector2(NAN, walls.get_baked_size() / 1000.0))
	_bench.once(titles[3], "1", func(): return _lengths(_navigate(map, ends), _find(walls, ends)))
	var edit := func():
		walls.move_wall(1, Vector2.ZERO)
		walls.find_path(ends[0], ends[1])
	_bench.once(titles[4], "", _bench.race.bind(_mesh, edit))
	NavigationServer2D.map_get_regions(map).map(NavigationServer2D.free_rid)
	NavigationServer2D.free_rid(map)


## Rectangles at any angle, which cover about a fifth of the ground and may overlap.
func _scatter(dice: RandomNumberGenerator, count: int) -> void:
	_bounds = Rect2(Vector2.ZERO, Vector2.ONE * 100 * sqrt(count))
	_polygons.clear()
	for _wall in count:
		var half := Vector2(dice.randf_range(20, 60), dice.randf_range(5, 20))
		var corners := PackedVector2Array(
			[-half, half * Vector2(1, -1), half, half * Vector2(-1, 1)]
		)
		var middle := (
			Vector2(65, 65)
			+ Vector2(dice.randf(), dice.randf()) * (_bounds.size - Vector2(130, 130))
		)
		corners = Transform2D(dice.randf() * PI, middle) * corners
		# Corners that the engine's baking has no need to round.
		_polygons.append(Array(corners).map(func(corner): return corner.snappedf(0.25)))


func _walls() -> FastGridWalls:
	var walls := FastGridWalls.new()
	walls.bounds = _bounds
	_polygons.map(walls.add_polygon)
	return walls


func _mesh() -> NavigationPolygon:
	return mesh_of(_bounds, _polygons)


static func mesh_of(bounds: Rect2, polygons: Array) -> NavigationPolygon:
	var source := NavigationMeshSourceGeometryData2D.new()
	source.add_traversable_outline(
		[Vector2.ZERO, Vector2(bounds.end.x, 0), bounds.end, Vector2(0, bounds.end.y)]
	)
	polygons.map(source.add_obstruction_outline)
	var mesh := NavigationPolygon.new()
	mesh.agent_radius = 0
	mesh.cell_size = 0.01
	NavigationServer2D.bake_from_source_geometry_data(mesh, source)
	return mesh


static func navigation_map(tree: SceneTree, mesh: NavigationPolygon) -> RID:
	var map := NavigationServer2D.map_create()
	NavigationServer2D.map_set_cell_size(map, 0.01)
	NavigationServer2D.map_set_use_edge_connections(map, false)
	NavigationServer2D.map_set_active(map, true)
	var region := NavigationServer2D.region_create()
	NavigationServer2D.region_set_navigation_polygon(region, mesh)
	NavigationServer2D.region_set_map(region, map)
	for _frame in 600:
		await tree.physics_frame
		if (
			NavigationServer2D.map_get_iteration_id(map) > 0
			and NavigationServer2D.map_get_closest_point_owner(map, Vector2.ONE).is_valid()
		):
			break
	return map


## With no cap on polygons, which would cut long paths short, and no extra data.
static func _navigate(map: RID, ends: Array) -> Array:
	var query := NavigationPathQueryParameters2D.new()
	var result := NavigationPathQueryResult2D.new()
	query.map = map
	query.metadata_flags = NavigationPathQueryParameters2D.PATH_METADATA_INCLUDE_NONE
	# The cap came with Godot 4.5. Older versions ignore this line.
	query.set("path_search_max_polygons", 0)
	var paths := []
	for trip in TRIPS:
		query.start_position = ends[2 * trip]
		query.target_position = ends[2 * trip + 1]
		NavigationServer2D.query_path(query, result)
		paths.append(result.path)
	return paths


static func _find(walls: FastGridWalls, ends: Array) -> Array:
	var paths := []
	for trip in TRIPS:
		paths.append(walls.find_path(ends[2 * trip], ends[2 * trip + 1]))
	return paths


## The mean length on each side. None of ours may be the longer.
func _lengths(theirs: Array, ours: Array) -> Vector2:
	var sums := Vector2.ZERO
	for trip in TRIPS:
		var pair := Vector2(_length(theirs[trip]), _length(ours[trip]))
		# The engine moves the ends by a few hundredths, which can shorten its path by as much.
		var moved := 0.0
		for end in [0, -1]:
			moved += theirs[trip][end].distance_to(ours[trip][end])
		_bench.agree(pair.y <= pair.x * 1.00001 + moved, "a length among walls, %s" % pair)
		sums += pair
	return sums / TRIPS


static func _length(path: PackedVector2Array) -> float:
	var length := 0.0
	for at in range(1, path.size()):
		length += path[at].distance_to(path[at - 1])
	return length
