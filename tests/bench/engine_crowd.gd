class_name EngineCrowd
extends RefCounted
## The units of a `CrowdScene` as avoidance agents of `NavigationServer2D`, with no nodes. The
## server steers them in each physics tick, and calls back with each velocity.

const THREADS := "navigation/avoidance/thread_model/avoidance_use_multiple_threads"

var positions: PackedVector2Array
var _scene: CrowdScene
var _map: RID
var _agents: Array[RID] = []
var _obstacles: Array[RID] = []
## The flow fields that lead past the walls to the left and to the right.
var _flows: Array[FastGridField] = []


func _init(scene: CrowdScene, uses_threads: bool) -> void:
	_scene = scene
	positions = scene.starts.duplicate()
	var setting: bool = ProjectSettings.get_setting(THREADS)
	ProjectSettings.set_setting(THREADS, uses_threads)
	_map = NavigationServer2D.map_create()
	ProjectSettings.set_setting(THREADS, setting)
	NavigationServer2D.map_set_active(_map, true)
	for unit in positions.size():
		_add_agent(unit)
	for wall in scene.walls:
		_add_obstacle(Rect2(wall.position * CrowdScene.CELL, wall.size * CrowdScene.CELL))
	if scene.walls:
		for x in [0, scene.map.region.end.x - 1]:
			var edge := range(scene.map.region.end.y).map(func(y): return Vector2i(x, y))
			_flows.append(scene.map.flood_toward(edge))


## Gives each agent its position and the velocity that it wants.
func steer() -> void:
	var targets := _scene.targets
	var directions := _flows.map(func(flow): return flow.get_directions(positions))
	for unit in positions.size():
		var at := positions[unit]
		var wanted := ((targets[unit] - at) * 4).limit_length(CrowdScene.SPEED)
		if directions and not _scene.has_crossed(unit, at):
			wanted = directions[int(targets[unit].x > _scene.starts[unit].x)][unit]
			wanted *= CrowdScene.SPEED
		NavigationServer2D.agent_set_position(_agents[unit], at)
		NavigationServer2D.agent_set_velocity(_agents[unit], wanted)


func remove() -> void:
	for rid in _agents + _obstacles + [_map]:
		NavigationServer2D.free_rid(rid)


func _add_agent(unit: int) -> void:
	var agent := NavigationServer2D.agent_create()
	NavigationServer2D.agent_set_map(agent, _map)
	NavigationServer2D.agent_set_avoidance_enabled(agent, true)
	NavigationServer2D.agent_set_position(agent, positions[unit])
	NavigationServer2D.agent_set_radius(agent, _scene.radii[unit])
	NavigationServer2D.agent_set_max_speed(agent, CrowdScene.SPEED)
	# The engine's default of 500 pixels would be much slower.
	NavigationServer2D.agent_set_neighbor_distance(agent, 3 * CrowdScene.CELL)
	NavigationServer2D.agent_set_max_neighbors(agent, 10)
	NavigationServer2D.agent_set_time_horizon_agents(agent, 1.0)
	NavigationServer2D.agent_set_time_horizon_obstacles(agent, 0.2)
	NavigationServer2D.agent_set_avoidance_callback(agent, _move.bind(unit))
	_agents.append(agent)


func _add_obstacle(rect: Rect2) -> void:
	var obstacle := NavigationServer2D.obstacle_create()
	NavigationServer2D.obstacle_set_map(obstacle, _map)
	NavigationServer2D.obstacle_set_avoidance_enabled(obstacle, true)
	var corners := [Vector2.ZERO, Vector2.RIGHT, Vector2.ONE, Vector2.DOWN].map(
		func(corner): return rect.position + rect.size * corner
	)
	NavigationServer2D.obstacle_set_vertices(obstacle, corners)
	_obstacles.append(obstacle)


## Some versions of Godot pass a `Vector3`.
func _move(velocity, unit: int) -> void:
	positions[unit] += (velocity if velocity is Vector2 else Vector2(velocity.x, velocity.z)) / 60
