class_name FrameBudgetPanel
extends Control
## Shows one run: the paths that it found, its frame times, and a ball that makes a stall visible.

const BALL_Y := 362.0
const BALL_RADIUS := 9.0

@export var color := Color.WHITE

var paths: Array[FastGridPath] = []
## The number of frames in which this run worked on its searches.
var search_frames := 0
var longest_frame_usec := 0
## The ball moves only while this panel's run is in progress.
var is_active := false:
	set(value):
		is_active = value
		queue_redraw()

## The two ends of every straight part of every path. One draw call shows them all.
var _segments := PackedVector2Array()
var _drawn_path_count := 0

@onready var view: FastGridDebugView = $View
@onready var graph: FrameGraph = $Graph
@onready var _title: Label = $Title
@onready var _summary: Label = $Summary


func _ready() -> void:
	_title.self_modulate = color
	graph.search_color = color


func _draw() -> void:
	if is_active:
		var x := pingpong(Time.get_ticks_msec() * 0.6, size.x - 2 * BALL_RADIUS) + BALL_RADIUS
		draw_circle(Vector2(x, BALL_Y), BALL_RADIUS, color, true, -1, true)
	if not _segments.is_empty():
		draw_set_transform_matrix(view.transform)
		draw_multiline(_segments, Color(color, 0.45))


func reset(title: String) -> void:
	_title.text = title
	_summary.text = ""
	paths.clear()
	_segments.clear()
	_drawn_path_count = 0
	search_frames = 0
	longest_frame_usec = 0
	is_active = false
	graph.clear()


func add_path(path: FastGridPath) -> void:
	paths.append(path)


## Records how long a whole frame took, and how much of that time went to the searches.
func add_frame(frame_usec: int, search_usec: int) -> void:
	graph.add_frame(frame_usec, search_usec)
	longest_frame_usec = maxi(longest_frame_usec, frame_usec)
	var frames := "1 frame" if search_frames == 1 else "%d frames" % search_frames
	var figures := [longest_frame_usec / 1000.0, paths.size(), frames]
	_summary.text = "Longest frame: %.0f ms.   %d searches finished in %s." % figures
	_add_new_segments()
	queue_redraw()


func get_frame_count() -> int:
	return graph.frames.size()


func _add_new_segments() -> void:
	for path: FastGridPath in paths.slice(_drawn_path_count):
		var points := path.get_turning_points()
		for index: int in range(1, points.size()):
			_segments.append(points[index - 1])
			_segments.append(points[index])
	_drawn_path_count = paths.size()
