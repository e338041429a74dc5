class_name Trips
extends RefCounted
## The path queries of one timed pass.

var starts: Array[Vector2i] = []
var goals: Array[Vector2i] = []
## The published length of each trip, or NAN if it has none.
var lengths := PackedFloat64Array()


func size() -> int:
	return starts.size()


## Moves each end that is blocked on `map` to the closest open cell.
func move_to_open_cells(map: FastGridMap) -> Trips:
	starts.assign(starts.map(map.get_closest_open_cell))
	goals.assign(goals.map(map.get_closest_open_cell))
	lengths.fill(NAN)
	return self


## Returns the cells of the engine's path for each trip.
func ask_engine(grid: AStarGrid2D) -> Array:
	var paths := []
	for trip in starts.size():
		paths.append(grid.get_id_path(starts[trip], goals[trip]))
	return paths


## Returns the cost of each trip. It also reads the cells of each path, as a game would.
func ask_map(map: FastGridMap, agent: FastGridAgent = null) -> Array:
	var costs := []
	for trip in starts.size():
		var path := map.find_path(starts[trip], goals[trip], agent)
		path.get_cells()
		costs.append(path.cost)
	return costs


## Like `ask_map`, but every trip goes from floor 0 of a world to floor 1.
func ask_world(world: FastGridWorld, agent: FastGridAgent = null) -> Array:
	var costs := []
	for trip in starts.size():
		var from := Vector3i(starts[trip].x, starts[trip].y, 0)
		var path := world.find_path(from, Vector3i(goals[trip].x, goals[trip].y, 1), agent)
		path.get_cells()
		costs.append(path.cost)
	return costs
