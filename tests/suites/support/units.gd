class_name Units
extends Node
## Makes units with followers for a test. Freeing this node frees them.


static func on(tree: SceneTree) -> Units:
	var units := Units.new()
	tree.root.add_child(units)
	return units


## Returns a manual follower, whose parent is `body` or else a new node.
func add(at, settings: Dictionary, body: Node = null) -> Node:
	var follower: Node = FastGridFollower3D.new() if at is Vector3 else FastGridFollower.new()
	follower.process_callback = FastGridFollower.PROCESS_CALLBACK_MANUAL
	for title in settings:
		assert(title in follower)
		follower.set(title, settings[title])
	if body == null:
		body = Node3D.new() if at is Vector3 else Node2D.new()
	body.position = at
	body.add_child(follower)
	add_child(body)
	return follower


## Advances a follower until it finishes, and returns its positions, with the first.
static func walk(follower: Node, delta := 0.02, max_ticks := 5000) -> Array:
	var trail := [follower.get_parent().position]
	while not follower.is_navigation_finished() and trail.size() <= max_ticks:
		follower.advance(delta)
		trail.append(follower.get_parent().position)
	return trail


## Returns an array that collects the argument of a signal, or `true` if it has none.
static func heard(source: Signal) -> Array:
	var log := []
	source.connect(func(argument = true): log.append(argument))
	return log


## A map with cells of 16 pixels and scattered walls.
static func cluttered(dice: RandomNumberGenerator, side: int, tile_shape := 0) -> FastGridMap:
	var map := Maps.open(side, side)
	map.cell_size = Vector2(16, 16)
	map.diagonal_mode = FastGridMap.DIAGONAL_MODE_ONLY_IF_NO_OBSTACLES
	map.tile_shape = tile_shape as TileSet.TileShape
	for _wall in side * side / 6:
		map.set_solid(Suite.cell_in(dice, map.region))
	return map


## A path of at least two steps between random cells.
static func trip(dice: RandomNumberGenerator, map: FastGridMap) -> FastGridPath:
	var path := FastGridPath.new()
	while path.get_cell_count() < 3:
		path = map.find_path(Suite.cell_in(dice, map.region), Suite.cell_in(dice, map.region))
	return path


static func drawn(text: String) -> FastGridMap:
	var map := FastGridMap.from_text(text)
	map.cell_size = Vector2(16, 16)
	return map
