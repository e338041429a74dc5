extends Node2D
## Runs A* one cell at a time. The map is made from an image, in which black pixels are walls and
## grey pixels cost more to cross.

const LEVEL: Image = preload("res://stepping/level.png")
const START := Vector2i(3, 3)

var map := FastGridMap.from_image(LEVEL, {"downscale": 8, "max_weight": 4.0})
var search: FastGridSearch
var _goal: Vector2i
var _is_running := false

@onready var view: FastGridDebugView = $View
@onready var hud: SampleHud = $Hud


func _ready() -> void:
	view.map = map
	_search_for(Vector2i(16, 6))


func _physics_process(_delta: float) -> void:
	if _is_running:
		_step()


func _unhandled_input(event: InputEvent) -> void:
	match SampleHud.get_pressed(event):
		KEY_SPACE:
			_step()
		KEY_ENTER:
			_is_running = not _is_running
		MOUSE_BUTTON_LEFT:
			_search_for(map.get_cell_at((view.make_input_local(event) as InputEventMouse).position))


func _draw() -> void:
	draw_rect(view.transform * Rect2(Vector2.ZERO, LEVEL.get_size()), Color("20262e"))
	draw_circle(view.transform * map.get_cell_center(START), 12, Color("4ddb7a"))
	draw_circle(view.transform * map.get_cell_center(_goal), 12, Color("ff5d5d"))


func _search_for(goal: Vector2i) -> void:
	var agent := FastGridAgent.new()
	agent.cell_by_cell = true
	search = map.start_search(START, goal, agent)
	view.search = search
	_goal = goal
	_step()
	queue_redraw()


func _step() -> void:
	if not search.step():
		hud.status.text = "Step %d" % search.get_step_count()
	elif search.get_path().is_found():
		hud.status.text = "Found a path that costs %.1f." % search.get_path().cost
	else:
		hud.status.text = "There is no path to that cell."
