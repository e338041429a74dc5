class_name TacticsUnit
extends Node2D
## A unit on the board. Its agent holds its movement rules, and its follower moves it.

var agent := FastGridAgent.new()
var follower := FastGridFollower.new()
var cell: Vector2i
var movement_points: float
## The shortest and the longest distance of the unit's attack.
var weapon: Vector2
var color: Color


func _init(title: String, start: Vector2i, points: float, reach: Vector2, tint: Color) -> void:
	name = title
	cell = start
	movement_points = points
	weapon = reach
	color = tint
	agent.terrain_costs = [1, 2, 3, INF]
	follower.agent = agent
	follower.speed = 420
	add_child(follower)


func _draw() -> void:
	var radius := 19.0 if agent.size == 1 else 42.0
	draw_circle(Vector2.ZERO, radius + 3, Color("181c24"), true, -1, true)
	draw_circle(Vector2.ZERO, radius, color, true, -1, true)
	var corner := Vector2(-radius, radius * 0.4)
	var font := ThemeDB.fallback_font
	var align := HORIZONTAL_ALIGNMENT_CENTER
	draw_string(font, corner, name.left(1), align, 2 * radius, int(radius * 1.1), Color("181c24"))
