extends Node2D
## Finds the shortest path around walls, without a grid. A `FastGridCursor` moves a dot along
## the path again and again.

const BOUNDS := Rect2(16, 64, 1248, 608)
const RADIUS := 8.0

var walls := FastGridWalls.new()
var cursor := FastGridCursor.new()
var ends: Array[Vector2] = [Vector2(70, 360), Vector2(1210, 380)]
var path := PackedVector2Array()
var _new_wall := Rect2()
var _dragged_end := -1

@onready var view: FastGridDebugView = $View
@onready var hud: SampleHud = $Hud


func _ready() -> void:
	walls.bounds = BOUNDS
	walls.agent_radius = RADIUS
	for rect: Rect2 in [
		Rect2(220, 200, 30, 340), Rect2(520, 64, 30, 360), Rect2(980, 250, 90, 260)
	]:
		walls.add_rect(rect)
	walls.add_polygon([Vector2(680, 600), Vector2(780, 300), Vector2(880, 560)])
	view.walls = walls
	walls.changed.connect(_find_path)
	_find_path()


func _process(delta: float) -> void:
	if cursor.advance(240 * delta):
		cursor.start(path)
	queue_redraw()


func _unhandled_input(event: InputEvent) -> void:
	match SampleHud.get_pressed(event):
		KEY_C:
			walls.clear()
		KEY_G:
			view.show_graph = not view.show_graph
		KEY_T:
			_test_random_paths(2000)
	if event is InputEventMouse:
		_handle_mouse(make_input_local(event) as InputEventMouse)


func _draw() -> void:
	draw_rect(_new_wall.abs(), Color("69748a80"))
	draw_circle(ends[0], 10, Color("4ddb7a"), true, -1, true)
	draw_circle(ends[1], 10, Color("ff5d5d"), true, -1, true)
	if not path.is_empty():
		draw_circle(cursor.position, RADIUS, Color.WHITE, true, -1, true)


func _handle_mouse(mouse: InputEventMouse) -> void:
	if SampleHud.get_pressed(mouse) == MOUSE_BUTTON_RIGHT:
		for id: int in walls.get_wall_ids():
			if Geometry2D.is_point_in_polygon(mouse.position, walls.get_polygon(id)):
				walls.remove_wall(id)
	elif SampleHud.get_pressed(mouse) == MOUSE_BUTTON_LEFT:
		_new_wall = Rect2(mouse.position, Vector2.ZERO)
		for end: int in 2:
			if ends[end].distance_to(mouse.position) < 16:
				_dragged_end = end
	elif mouse.button_mask & MOUSE_BUTTON_MASK_LEFT and _dragged_end >= 0:
		ends[_dragged_end] = walls.get_closest_open_point(mouse.position)
		_find_path()
	elif mouse.button_mask & MOUSE_BUTTON_MASK_LEFT:
		_new_wall.end = mouse.position
	elif mouse is InputEventMouseButton:
		if _new_wall.abs().get_area() > 16:
			walls.add_rect(_new_wall.abs())
		_new_wall = Rect2()
		_dragged_end = -1


func _find_path() -> void:
	path = walls.find_path(ends[0], ends[1])
	cursor.start(path)
	view.points = path
	if path.is_empty():
		hud.status.text = "There is no path."
	else:
		hud.status.text = "The path is %.0f pixels long." % cursor.get_remaining_distance()


func _test_random_paths(count: int) -> void:
	var starts := PackedVector2Array(range(count).map(_random_open_point))
	var goals := PackedVector2Array(range(count).map(_random_open_point))
	var began := Time.get_ticks_usec()
	walls.bake()
	var results := walls.find_paths(starts, goals)
	var msec := (Time.get_ticks_usec() - began) / 1000.0
	var found := results.filter(func(points: PackedVector2Array) -> bool: return len(points) > 0)
	var figures := [count, msec, found.size(), found.size() - found.filter(_clears_walls).size()]
	hud.status.text = "%d searches took %.1f ms and found %d paths. %d touch a wall." % figures


func _random_open_point(_index: int) -> Vector2:
	return walls.get_closest_open_point(BOUNDS.position + BOUNDS.size * Vector2(randf(), randf()))


## Uses Godot's own geometry to check that a path stays at least `RADIUS` away from every wall.
func _clears_walls(points: PackedVector2Array) -> bool:
	for id: int in walls.get_wall_ids():
		var corners := walls.get_polygon(id)
		for side: int in corners.size():
			for index: int in range(1, points.size()):
				var nearest := Geometry2D.get_closest_points_between_segments(
					corners[side - 1], corners[side], points[index - 1], points[index]
				)
				if nearest[0].distance_to(nearest[1]) < RADIUS - 0.1:
					return false
	return true
