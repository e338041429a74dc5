extends RefCounted
## Checks that a whole script does what its page says, after a click on the level's goal.

const Level := preload("res://level.gd")


static func is_as_promised(page: String, level: Level) -> bool:
	var has_arrived := level.unit.position.distance_to(level.position_of(Level.GOAL)) < 2.0
	var scripted := level.scripted
	var holds := true
	match page.get_file():
		"click-to-move.md":
			holds = has_arrived
		"moving-units.md":
			holds = has_arrived if scripted is CharacterBody2D else _is_patrolling(level)
		"movement-range.md":
			holds = has_arrived and scripted.reach.get_cost(Level.GOAL) == 0.0
		"flow-fields.md":
			var cells := Array(scripted.positions).map(level.layer.local_to_map)
			holds = cells.count(Level.GOAL) == 500
		"walls.md":
			holds = level.unit.position.is_equal_approx(Vector2(900, 500))
		"time-and-threads.md":
			holds = scripted.paths.filter(func(path): return path.is_found()).size() == 200
		"lockstep.md":
			holds = scripted.map.is_baked()
	return holds


## The unit is still walking, long after it first reached its destination.
static func _is_patrolling(level: Level) -> bool:
	return level.follower.is_target_reachable() and not level.follower.is_navigation_finished()
