extends Node2D
## Searches take turns within a budget of time in each frame, and signal when they are done.

const SIZE := Vector2i(624, 310)

var map: FastGridMap
var scheduler := FastGridScheduler.new()
var budget_usec := 1000
var paths: Array[PackedVector2Array] = []

@onready var view: FastGridDebugView = $View
@onready var hud: SampleHud = $Hud


func _ready() -> void:
	var noise := FastNoiseLite.new()
	noise.frequency = 0.02
	noise.fractal_octaves = 2
	var options := {"threshold": 0.36, "max_weight": 2.0}
	map = FastGridMap.from_image(noise.get_image(SIZE.x, SIZE.y), options)
	map.cell_size = Vector2(2, 2)
	view.map = map
	_ask()


func _process(_delta: float) -> void:
	var began := Time.get_ticks_usec()
	scheduler.advance_usec(budget_usec)
	var figures := [scheduler.get_count(), paths.size(), Time.get_ticks_usec() - began, budget_usec]
	hud.status.text = "%d searching, %d found, %d of %d µs this frame" % figures


func _unhandled_input(event: InputEvent) -> void:
	match SampleHud.pressed(event):
		KEY_SPACE:
			_ask()
		KEY_UP:
			budget_usec = mini(budget_usec * 2, 8000)
		KEY_DOWN:
			budget_usec = maxi(budget_usec >> 1, 125)


func _draw() -> void:
	draw_set_transform_matrix(view.transform)
	for path: PackedVector2Array in paths:
		draw_polyline(path, Color(0.5, 0.85, 1.0, 0.25), 1.5)


func _ask() -> void:
	paths.clear()
	for _trip: int in 400:
		var search := map.start_search(_anywhere(), _anywhere())
		search.completed.connect(_show)
		scheduler.add(search)


func _anywhere() -> Vector2i:
	return map.get_closest_open_cell(Vector2i(randi() % SIZE.x, randi() % SIZE.y))


func _show(path: FastGridPath) -> void:
	if path.get_cell_count() > 1:
		paths.append(path.get_turning_points())
		queue_redraw()
