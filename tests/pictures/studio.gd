class_name Studio
extends SubViewport
## Runs one scene at a time, gives it input, and saves what it draws.
##
## A `SubViewport` keeps its size whatever the desktop does to the window.

const SCENE_SIZE := Vector2i(1280, 720)

var _scene: Node
var _crop: Rect2i


func _init() -> void:
	render_target_update_mode = UPDATE_ALWAYS
	size_2d_override = SCENE_SIZE
	size_2d_override_stretch = true


## Replaces the current scene. Pictures will show the part of it in `area`, scaled by `zoom`.
func show_scene(scene: Node, area := Rect2(Vector2.ZERO, SCENE_SIZE), zoom := 1.0) -> void:
	if _scene != null:
		_scene.free()
	seed(1)
	size = SCENE_SIZE * zoom
	_crop = Rect2i(area.position * zoom, area.size * zoom)
	_scene = scene
	add_child(scene)
	await wait_frames(10)


## Shows one scene of the sample project at its full size, and returns it.
func show_sample(sample: String) -> Node:
	await show_scene(load_sample(sample))
	return _scene


func wait_frames(count: int) -> void:
	for _frame: int in count:
		await RenderingServer.frame_post_draw


func click(point: Vector2) -> void:
	for is_pressed: bool in [true, false]:
		var event := InputEventMouseButton.new()
		event.button_index = MOUSE_BUTTON_LEFT
		event.position = point
		event.pressed = is_pressed
		push_input(event, true)


func press(key: Key) -> void:
	var event := InputEventKey.new()
	event.keycode = key
	event.pressed = true
	push_input(event, true)


## Waits for the next frame and saves it as a PNG file.
func save(picture: String) -> void:
	await wait_frames(1)
	get_texture().get_image().get_region(_crop).save_png(get_output_path(picture))


## `cargo xtask pictures` gives the output folder as the only argument.
static func get_output_path(picture: String) -> String:
	return OS.get_cmdline_user_args()[0].path_join(picture + ".png")


static func load_sample(sample: String) -> Node:
	return load("res://%s/%s.tscn" % [sample, sample]).instantiate()
