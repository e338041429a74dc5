class_name FrameGraph
extends Control
## Draws a bar for each frame. The coloured part of a bar is the time spent on searches.

const MIN_BARS := 90
const MAX_BARS := 300
const BACKGROUND := Color("20262e")
const FRAME_COLOR := Color("69748a")
const TEXT_COLOR := Color("b3bac7")
const USEC_AT_60_FPS := 1e6 / 60

## For each frame, x is the whole time and y is the search time, both in microseconds.
var frames: Array[Vector2i] = []
var search_color := Color.WHITE
var full_height_usec := 0:
	set(value):
		if value != full_height_usec:
			full_height_usec = value
			queue_redraw()


func _draw() -> void:
	draw_rect(Rect2(Vector2.ZERO, size), BACKGROUND)
	var pixels_per_usec := size.y / maxf(full_height_usec, 4 * USEC_AT_60_FPS)
	var shown := frames.slice(-MAX_BARS)
	var width := size.x / maxi(shown.size(), MIN_BARS)
	for index: int in shown.size():
		var heights := Vector2(shown[index]) * pixels_per_usec
		draw_rect(Rect2(index * width, size.y - heights.x, width - 1, heights.x), FRAME_COLOR)
		draw_rect(Rect2(index * width, size.y - heights.y, width - 1, heights.y), search_color)
	var y := size.y - USEC_AT_60_FPS * pixels_per_usec
	draw_line(Vector2(0, y), Vector2(size.x, y), Color.WHITE)
	_draw_note(20, "Each bar is one frame. Its coloured part is search time.")
	_draw_note(40, "The white line is 16.7 ms, or 60 frames per second.")


func add_frame(frame_usec: int, search_usec: int) -> void:
	frames.append(Vector2i(frame_usec, search_usec))
	queue_redraw()


func clear() -> void:
	frames.clear()
	queue_redraw()


func _draw_note(y: float, text: String) -> void:
	var font := ThemeDB.fallback_font
	draw_string(font, Vector2(0, y), text, HORIZONTAL_ALIGNMENT_RIGHT, size.x - 8, 14, TEXT_COLOR)
