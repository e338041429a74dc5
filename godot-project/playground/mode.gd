class_name PlaygroundMode
extends PanelContainer
## Times the searches on one grid, and shows the result on a card.

@export var title := ""
@export var color := Color.WHITE
@export var line_width := 2.0

## Either an `AStarGrid2D` or a `FastAStarGrid2D`. Both classes have the same methods.
var grid: Object
var path := PackedVector2Array()
var cost := 0.0
## The time that each search took since the grid last changed.
var times_usec: Array[int] = []

@onready var _time: Label = %Time
@onready var _bar: ProgressBar = %Bar
@onready var _result: Label = %Result


func _ready() -> void:
	var label: Label = %Title
	label.text = title
	label.self_modulate = color
	_bar.self_modulate = color


func search(from: Vector2i, to: Vector2i, allow_partial_path: bool) -> void:
	var began := Time.get_ticks_usec()
	path = grid.call("get_point_path", from, to, allow_partial_path)
	times_usec.append(Time.get_ticks_usec() - began)


## Returns the median time of the searches. The clock cannot measure less than 1 µs.
func get_median_usec() -> float:
	times_usec.sort()
	return maxf(times_usec[times_usec.size() >> 1], 1)


## Shows this mode's time, and how it compares with the time of the `baseline` mode.
func show_result(baseline: PlaygroundMode, comparison: String) -> void:
	var speedup := baseline.get_median_usec() / get_median_usec()
	_time.text = "%.3f ms" % (get_median_usec() / 1000)
	if baseline != self:
		_time.text += " (%.1f times as fast)" % speedup
	_bar.value = 1 / speedup
	_result.text = "There is no path." if path.is_empty() else "Cost: %.1f." % cost
	_result.text += " " + comparison


## Returns the text of the card as one line.
func get_report() -> String:
	return "%s: %s. %s" % [title, _time.text, _result.text]
