class_name Physics
## Asks the physics server what lies on a cell, and makes bodies.


## Waits until the server knows about every change to the scene.
static func settle(tree: SceneTree) -> void:
	for _frame in 2:
		await tree.process_frame
		await tree.physics_frame


## Whether a body overlaps a convex polygon that is given in the coordinates of `node`.
static func overlaps(node: Node2D, polygon: PackedVector2Array, mask := 0xffffffff) -> bool:
	var query := PhysicsShapeQueryParameters2D.new()
	query.shape = ConvexPolygonShape2D.new()
	query.shape.points = node.global_transform * polygon
	query.collision_mask = mask
	return not node.get_world_2d().direct_space_state.intersect_shape(query, 1).is_empty()


## The outline of a tile of a layer, scaled around its middle.
static func outline(layer: TileMapLayer, cell: Vector2i, scale: float) -> PackedVector2Array:
	var tiles := layer.tile_set
	var quarters := [-2, -2, 2, -2, 2, 2, -2, 2]
	if tiles.tile_shape == TileSet.TILE_SHAPE_ISOMETRIC:
		quarters = [0, -2, 2, 0, 0, 2, -2, 0]
	elif tiles.tile_shape == TileSet.TILE_SHAPE_HEXAGON:
		quarters = [0, -2, 2, -1, 2, 1, 0, 2, -2, 1, -2, -1]
	var polygon := PackedVector2Array()
	for corner in Suite.cells(quarters):
		var turned := Vector2(corner.y, corner.x) if tiles.tile_offset_axis else Vector2(corner)
		polygon.append(layer.map_to_local(cell) + turned * Vector2(tiles.tile_size) / 4 * scale)
	return polygon


static func box(size: Vector2) -> RectangleShape2D:
	var shape := RectangleShape2D.new()
	shape.size = size
	return shape


## Gives a body one shape, which is a `Shape2D` or the corners of a polygon.
static func with_shape(body: Node2D, shape: Variant, position := Vector2.ZERO) -> Node2D:
	var node: Node2D = CollisionShape2D.new() if shape is Shape2D else CollisionPolygon2D.new()
	node.set("shape" if shape is Shape2D else "polygon", shape)
	body.add_child(node)
	body.position = position
	return body


static func cells_of(region: Rect2i) -> Array[Vector2i]:
	var all: Array[Vector2i] = []
	for index in region.get_area():
		all.append(region.position + Vector2i(index % region.size.x, index / region.size.x))
	return all
