extends Control
## Runs the same searches twice, and measures every frame. The first run does all the searches in
## one frame. The second run gives a `FastGridScheduler` a time budget in each frame.
##
## The runs take turns, because a slow frame in one run would also delay the other.

const MAP_SIZE := Vector2i(616, 310)
const SEARCH_COUNT := 150
## Each run records some frames before and after its searches, for comparison.
const FRAMES_BEFORE := 15
const FRAMES_AFTER := 15

var budget_usec := 4000
var is_running := false

var _map: FastGridMap
var _starts: Array[Vector2i] = []
var _goals: Array[Vector2i] = []
var _scheduler := FastGridScheduler.new()
## The panel of the run that is in progress.
var _panel: FrameBudgetPanel
var _frame_began := 0
var _search_usec := 0

@onready var all_at_once: FrameBudgetPanel = $AllAtOnce
@onready var budgeted: FrameBudgetPanel = $Budgeted
@onready var hud: SampleHud = $Hud


func _ready() -> void:
	var noise := FastNoiseLite.new()
	noise.frequency = 0.02
	noise.fractal_octaves = 2
	var options := {"threshold": 0.36, "max_weight": 2.0}
	_map = FastGridMap.from_image(noise.get_image(MAP_SIZE.x, MAP_SIZE.y), options)
	all_at_once.view.map = _map
	budgeted.view.map = _map
	for _search: int in SEARCH_COUNT:
		_starts.append(_random_open_cell())
		_goals.append(_random_open_cell())
	# The first search on a map also prepares the map. Neither run should pay for that.
	_map.find_path(_starts[0], _goals[0])
	_restart()


func _process(_delta: float) -> void:
	if not is_running or not is_map_drawn():
		return
	if _frame_began > 0:
		_record_previous_frame()
	_frame_began = Time.get_ticks_usec()
	if _panel == all_at_once:
		_search_all_at_once()
	else:
		_search_within_budget()
	_search_usec = Time.get_ticks_usec() - _frame_began


func _unhandled_input(event: InputEvent) -> void:
	match SampleHud.get_pressed(event):
		KEY_SPACE:
			_restart()
		KEY_UP:
			budget_usec = mini(budget_usec * 2, 8000)
			_restart()
		KEY_DOWN:
			budget_usec = maxi(budget_usec >> 1, 125)
			_restart()


## The views take a few frames to draw the map. The runs wait for that, so as not to measure it.
func is_map_drawn() -> bool:
	return all_at_once.view.is_complete() and budgeted.view.is_complete()


func _search_all_at_once() -> void:
	if _panel.get_frame_count() == FRAMES_BEFORE:
		for index: int in SEARCH_COUNT:
			_panel.add_path(_map.find_path(_starts[index], _goals[index]))
		_panel.search_frames = 1


func _search_within_budget() -> void:
	if _panel.get_frame_count() == FRAMES_BEFORE:
		for index: int in SEARCH_COUNT:
			var search := _map.start_search(_starts[index], _goals[index])
			search.completed.connect(_panel.add_path)
			_scheduler.add(search)
	elif _scheduler.get_count() > 0:
		_scheduler.advance_usec(budget_usec)
	else:
		return
	_panel.search_frames += 1


func _record_previous_frame() -> void:
	_panel.add_frame(Time.get_ticks_usec() - _frame_began, _search_usec)
	# Both graphs use the same scale, so that their bars can be compared.
	var longest_usec := maxi(all_at_once.longest_frame_usec, budgeted.longest_frame_usec)
	all_at_once.graph.full_height_usec = longest_usec
	budgeted.graph.full_height_usec = longest_usec
	var frames_needed := FRAMES_BEFORE + _panel.search_frames + FRAMES_AFTER
	if _panel.get_frame_count() < maxi(frames_needed, FrameGraph.MIN_BARS):
		return
	_panel.is_active = false
	if _panel == all_at_once:
		_start_run(budgeted)
	else:
		is_running = false
		hud.status.text = "Both sides ran the same %d searches." % SEARCH_COUNT


func _restart() -> void:
	_scheduler = FastGridScheduler.new()
	all_at_once.reset("All searches in one frame")
	budgeted.reset("With a budget of %s ms per frame" % String.num(budget_usec / 1000.0))
	is_running = true
	_frame_began = 0
	_start_run(all_at_once)


func _start_run(panel: FrameBudgetPanel) -> void:
	_panel = panel
	_panel.is_active = true
	hud.status.text = "Watch the moving ball. It stops when a frame is slow."


func _random_open_cell() -> Vector2i:
	return _map.get_closest_open_cell(Vector2i(randi() % MAP_SIZE.x, randi() % MAP_SIZE.y))
