class_name Colonist
extends Node2D
## Fetches food from the nearest crate in the cellar, and carries it to a table on the ground floor.

const CLIMB_SECONDS := 0.8

var follower := FastGridFollower.new()
var is_carrying := false
var meals := 0
var _crates: PackedVector2Array
var _table: Vector2


func _init(world: FastGridWorld, crates: PackedVector2Array, table: Vector2) -> void:
	_crates = crates
	_table = table
	follower.world = world
	follower.agent = FastGridAgent.new()
	follower.agent.stop_beside_solid_goal = true  # Crates and tables are solid.
	follower.cell_to_cell = true
	follower.cost_affects_speed = true
	follower.allow_partial_path = false  # A colonist who is shut in waits for a door to open.
	follower.link_mode = FastGridFollower.LINK_MODE_WAIT
	follower.link_reached.connect(_climb)
	follower.target_reached.connect(_on_target_reached)
	add_child(follower)
	_set_out()


func _draw() -> void:
	draw_circle(Vector2.ZERO, 10, Color("80d4ff"))
	if is_carrying:
		draw_rect(Rect2(-5, -5, 10, 10), Color("b5651d"))


func _set_out() -> void:
	follower.target_floor = Colony.GROUND_FLOOR if is_carrying else Colony.CELLAR
	follower.target_positions = PackedVector2Array([_table]) if is_carrying else _crates


func _on_target_reached() -> void:
	meals += int(is_carrying)
	is_carrying = not is_carrying
	queue_redraw()
	_set_out()


## The follower waits at the stairs while this animation plays.
func _climb(details: Dictionary) -> void:
	var tween := create_tween()
	tween.tween_property(self, "scale", Vector2.ONE * 0.2, CLIMB_SECONDS / 2)
	tween.tween_property(self, "global_position", details.link_exit_position, 0)
	tween.tween_property(self, "scale", Vector2.ONE, CLIMB_SECONDS / 2)
	tween.tween_callback(follower.finish_link)
