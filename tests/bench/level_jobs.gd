class_name LevelJobs
extends RefCounted
## Reading tile maps, bodies and grid maps, and moving obstacles. The baseline is the script that a
## game would write for an `AStarGrid2D`.

const CELL := 16

var _bench: Bench
var _tree: SceneTree


func _init(bench: Bench) -> void:
	_bench = bench


func run(tree: SceneTree) -> void:
	_tree = tree
	_bench.once("Levels: reading 512² mixed tiles against a script", "", _tiles)
	var title := "Levels: filling 256² cells from 300 bodies against a query for each cell"
	if _bench.wants(title):
		var times: Vector2 = await _bodies()
		_bench.once(title, "", func(): return times)
	_bench.growth("Levels, tenfold map: moving an obstacle", _pair(_move, [128, 3, 1], [405, 3, 1]))
	_bench.growth("Levels, tenfold obstacle: moving it", _pair(_move, [405, 30, 1], [405, 95, 1]))
	_bench.growth(
		"Levels, tenfold obstacles: moving all", _pair(_move, [405, 3, 100], [405, 3, 1000])
	)
	_bench.growth("Levels, tenfold obstacles: an idle frame", _pair(_idle, [100], [1000]))
	_bench.growth("Levels, tenfold GridMap: reading it", _pair(_grid_map, [64], [202]))


func _pair(measure: Callable, usual: Array, tenfold: Array) -> Callable:
	return func(): return Vector2(measure.callv(usual), measure.callv(tenfold))


func _median_time(job: Callable) -> float:
	return Bench.median(range(9).map(func(_pass): return Bench.time(job)))


## The layer has 64 distinct tiles in a random order. A quarter are walls, and a quarter cost more.
func _tiles() -> Vector2:
	var layer := TileMapLayer.new()
	layer.tile_set = TileSet.new()
	layer.tile_set.add_physics_layer()
	layer.tile_set.add_custom_data_layer()
	layer.tile_set.set_custom_data_layer_name(0, "cost")
	layer.tile_set.set_custom_data_layer_type(0, TYPE_FLOAT)
	var atlas := TileSetAtlasSource.new()
	atlas.texture = ImageTexture.create_from_image(
		Image.create(64 * CELL, CELL, false, Image.FORMAT_L8)
	)
	layer.tile_set.add_source(atlas)
	for tile in 64:
		atlas.create_tile(Vector2i(tile, 0))
		var data := atlas.get_tile_data(Vector2i(tile, 0), 0)
		data.set_custom_data("cost", 3.0 if tile % 4 == 1 else 1.0)
		if tile % 4 == 0:
			data.add_collision_polygon(0)
			data.set_collision_polygon_points(0, 0, [Vector2(-8, 8), Vector2(8, 8), Vector2(0, -8)])
	var side := _bench.side(512)
	var dice := Bench.dice()
	for index in side * side:
		layer.set_cell(Vector2i(index % side, index / side), 0, Vector2i(dice.randi() % 64, 0))
	var results := [null, null]
	var theirs := func(): results[0] = _read_by_script(layer)
	var ours := func(): results[1] = FastGridMap.from_tile_map_layer(layer, {"weight_data": "cost"})
	var times := _bench.race(theirs, ours)
	var copy := FastGridMap.new()
	copy.copy_from_grid(results[0])
	_bench.agree(copy.get_solids() == results[1].get_solids(), "solid tiles")
	_bench.agree(copy.get_weights() == results[1].get_weights(), "the weights of tiles")
	layer.free()
	return times


func _read_by_script(layer: TileMapLayer) -> AStarGrid2D:
	var grid := AStarGrid2D.new()
	grid.region = layer.get_used_rect()
	grid.update()
	for cell in layer.get_used_cells():
		var data := layer.get_cell_tile_data(cell)
		grid.set_point_solid(cell, data.get_collision_polygons_count(0) > 0)
		grid.set_point_weight_scale(cell, data.get_custom_data_by_layer_id(0))
	return grid


func _bodies() -> Vector2:
	var level := Node2D.new()
	var map := _open(_bench.side(256))
	var dice := Bench.dice()
	for _body in 300 / _bench.shrink / _bench.shrink:
		var shape := CollisionShape2D.new()
		shape.shape = _box(Vector2(dice.randi_range(1, 12), dice.randi_range(1, 12)))
		level.add_child(StaticBody2D.new())
		level.get_child(-1).add_child(shape)
		# No edge lies on the side of a cell, where a query would count a touch as an overlap.
		var cell := Vector2i(dice.randi(), dice.randi()).abs() % map.region.size
		level.get_child(-1).position = cell * CELL + Vector2i(3, 3)
	_tree.root.add_child(level)
	for _frame in 2:
		await _tree.physics_frame
	var grid := AStarGrid2D.new()
	grid.region = map.region
	grid.update()
	var times := _bench.race(_query_cells.bind(grid, level), map.fill_from_bodies.bind(level))
	var copy := FastGridMap.new()
	copy.copy_from_grid(grid)
	_bench.agree(copy.get_solids() == map.get_solids(), "the cells under bodies")
	level.free()
	return times


func _query_cells(grid: AStarGrid2D, level: Node2D) -> void:
	var space := level.get_world_2d().direct_space_state
	var query := PhysicsShapeQueryParameters2D.new()
	query.shape = _box(Vector2.ONE)
	for y in grid.region.size.y:
		for x in grid.region.size.x:
			query.transform = Transform2D(0, Vector2(x + 0.5, y + 0.5) * CELL)
			grid.set_point_solid(Vector2i(x, y), not space.intersect_shape(query, 1).is_empty())


## Returns the time to move every obstacle by one cell and to update the map.
func _move(side: int, width: int, count: int) -> float:
	var level := _obstacles(side, width, count)
	var obstacles := level.get_children()
	var move := func():
		for _step in 10:
			level.position.x = CELL - level.position.x
			for obstacle: FastGridObstacle in obstacles:
				obstacle.update()
	var usec := _median_time(move) / 10
	level.free()
	return usec


## Each obstacle watches the collision shape of a body, which takes longer than a shape of its own.
func _idle(count: int) -> float:
	var level := _obstacles(405, 3, count)
	var obstacles := level.get_children()
	for obstacle in obstacles:
		var body := StaticBody2D.new()
		body.position = obstacle.position
		body.add_child(CollisionShape2D.new())
		body.get_child(0).shape = obstacle.shape
		level.add_child(body)
		obstacle.reparent(body)
		obstacle.shape = null
	var usec := _median_time(func(): obstacles.map(func(obstacle): obstacle.update()))
	level.free()
	return usec


func _obstacles(side: int, width: int, count: int) -> Node2D:
	var level := Node2D.new()
	var map := _open(side)
	var dice := Bench.dice()
	for _obstacle in maxi(count / _bench.shrink, 1):
		var obstacle := FastGridObstacle.new()
		obstacle.map = map
		obstacle.shape = _box(Vector2(width, width))
		obstacle.position = (
			(Vector2(dice.randf(), dice.randf()) / 2 + Vector2.ONE / 4) * side * CELL
		)
		level.add_child(obstacle)
	_tree.root.add_child(level)
	return level


## The level has terraces of 16 by 16 blocks, on four levels.
func _grid_map(side: int) -> float:
	var grid := GridMap.new()
	for z in _bench.side(side):
		for x in _bench.side(side):
			grid.set_cell_item(Vector3i(x, (x / 16 + z / 16) % 4, z), 0)
	var usec := _median_time(func(): FastGridWorld.from_grid_map(grid, {"max_step": 1}))
	grid.free()
	return usec


func _open(side: int) -> FastGridMap:
	var map := FastGridMap.new()
	map.region = Rect2i(0, 0, side, side)
	map.cell_size = Vector2.ONE * CELL
	return map


func _box(cells: Vector2) -> RectangleShape2D:
	var shape := RectangleShape2D.new()
	shape.size = cells * CELL
	return shape
