class_name DemoAnimation
extends Node2D
## Records the README's animation. A pointer builds walls in the tower defence scene, and the crowd
## finds new paths around them. The pointer then removes the walls, so that the animation can loop.

## This must match the frame rate that `cargo xtask pictures` gives the GIF.
const FRAMES_PER_SECOND := 20.0
## The crowd moves faster than in the sample, to keep the animation short.
const SPEED := 2.0
## Each wall is given as its first and last cell.
const WALLS: Array[Array] = [
	[Vector2i(23, 18), Vector2i(23, 6)],
	[Vector2i(34, 0), Vector2i(34, 13)],
]
const POINTER: PackedVector2Array = [
	Vector2(0, 0),
	Vector2(24, 24),
	Vector2(14, 25),
	Vector2(19, 36),
	Vector2(13, 38),
	Vector2(8, 27),
	Vector2(0, 34),
	Vector2(0, 0),
]

var _studio: Studio
var _scene: Node2D
var _frame_count := 0


func _draw() -> void:
	draw_colored_polygon(POINTER.slice(1), Color.WHITE)
	draw_polyline(POINTER, Color.BLACK, 2, true)


func record(studio: Studio) -> void:
	_studio = studio
	_scene = Studio.load_sample("tower_defence")
	await studio.show_scene(_scene, Rect2(0, 0, 1280, 688), 0.625)
	_scene.add_child(self)
	_scene.set_physics_process(false)
	var hud: SampleHud = _scene.hud
	(hud.get_node("Bar/Back") as Button).hide()
	var title: Label = hud.get_node("Bar/Title")
	title.text = "5,000 units find new paths as soon as the map changes"
	title.add_theme_font_size_override("font_size", 28)
	hud.status.hide()
	(hud.get_node("Help") as Label).hide()
	simulate(_scene, 30)
	var rest: Vector2 = _scene.map.get_cell_center(Vector2i(28, 17))
	position = rest
	await _record_frames(6)
	for wall: Array in WALLS:
		await _click_along(wall[0], wall[1])
		await _record_frames(20)
	await _record_frames(10)
	await _click_along(WALLS[1][1], WALLS[1][0], 2)
	await _click_along(WALLS[0][1], WALLS[0][0], 2)
	await _move_to(rest)
	await _record_frames(34)


## Advances the crowd of the tower defence scene without drawing it.
static func simulate(scene: Node, seconds: float) -> void:
	var steps := ceili(seconds / 0.05)
	for _step: int in steps:
		scene.call("_physics_process", seconds / steps)


func _click_along(first: Vector2i, last: Vector2i, clicks_per_frame := 1) -> void:
	var map: FastGridMap = _scene.map
	await _move_to(map.get_cell_center(first))
	for index: int in int(first.distance_to(last)) + 1:
		position = map.get_cell_center(first + (last - first).sign() * index)
		_studio.click(position)
		if index % clicks_per_frame == 0:
			await _record_frames(1)


func _move_to(point: Vector2) -> void:
	var start := position
	for step: int in 6:
		position = start.lerp(point, smoothstep(0, 6, step + 1))
		await _record_frames(1)


func _record_frames(count: int) -> void:
	for _frame: int in count:
		simulate(_scene, SPEED / FRAMES_PER_SECOND)
		await _studio.save("demo/%03d" % _frame_count)
		_frame_count += 1
