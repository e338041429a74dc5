extends Node2D
## Moves a robot with a `FastGridFollower`, on a map made from an image. The follower finds a new
## path by itself when a door opens or closes.

const HOUSE := Rect2i(48, 72, 1184, 592)
const WALLS: Array[Rect2i] = [
	Rect2i(400, 72, 8, 592),
	Rect2i(840, 72, 8, 592),
	Rect2i(48, 368, 352, 8),
	Rect2i(408, 280, 432, 8),
	Rect2i(848, 424, 384, 8),
]
const FURNITURE: Array[Rect2i] = [
	Rect2i(56, 80, 96, 176),
	Rect2i(152, 480, 136, 80),
	Rect2i(544, 416, 168, 112),
	Rect2i(496, 80, 256, 48),
	Rect2i(976, 200, 72, 144),
	Rect2i(1112, 560, 112, 96),
]
const DOORS: Array[Rect2i] = [
	Rect2i(400, 152, 8, 72),
	Rect2i(840, 152, 8, 72),
	Rect2i(400, 552, 8, 72),
	Rect2i(840, 552, 8, 72),
	Rect2i(248, 368, 72, 8),
	Rect2i(584, 280, 72, 8),
	Rect2i(1104, 424, 72, 8),
]
const CELL_SIZE := 4

var map := FastGridMap.from_image(_draw_floor_plan(), {"downscale": CELL_SIZE})

@onready var follower: FastGridFollower = $Robot/Follower
@onready var view: FastGridDebugView = $View
@onready var hud: SampleHud = $Hud


func _ready() -> void:
	follower.map = map
	follower.agent = FastGridAgent.new()
	follower.agent.wall_distance = 4
	follower.path_changed.connect(func() -> void: hud.status.text = "The robot is moving.")
	follower.navigation_finished.connect(_show_result)
	follower.target_position = Vector2(1000, 560)
	_toggle_door(DOORS[3])


func _unhandled_input(event: InputEvent) -> void:
	match SampleHud.get_pressed(event):
		KEY_C:
			view.show_clearance = not view.show_clearance
		MOUSE_BUTTON_LEFT:
			_click((make_input_local(event) as InputEventMouse).position)


func _draw() -> void:
	draw_rect(HOUSE, Color("69748a"))
	draw_rect(HOUSE.grow(-8), Color("20262e"))
	for wall: Rect2i in WALLS:
		draw_rect(wall, Color("69748a"))
	for piece: Rect2i in FURNITURE:
		draw_rect(piece, Color("54483c"))
	for door: Rect2i in DOORS:
		draw_rect(door, Color("ff5d5d") if _is_closed(door) else Color("2a5a43"))


func _click(point: Vector2) -> void:
	for door: Rect2i in DOORS:
		if door.grow(14).has_point(point):
			_toggle_door(door)
			return
	follower.target_position = point


func _toggle_door(door: Rect2i) -> void:
	# A door must not close while the robot is in the doorway.
	if not door.grow(24).has_point(($Robot as Node2D).position):
		var cells := Rect2i(door.position / CELL_SIZE, door.size / CELL_SIZE)
		map.fill_solid_region(cells, not _is_closed(door))
		queue_redraw()


func _is_closed(door: Rect2i) -> bool:
	return map.is_solid(map.get_cell_at(door.position))


func _show_result() -> void:
	if follower.is_target_reached():
		hud.status.text = "The robot has arrived."
	else:
		hud.status.text = "The target cannot be reached, so the robot stopped as close as it could."


## Draws the floor plan with black pixels for walls. A real game would load an image file.
static func _draw_floor_plan() -> Image:
	var plan := Image.create_empty(1280, 720, false, Image.FORMAT_L8)
	plan.fill_rect(HOUSE.grow(-8), Color.WHITE)
	for rect: Rect2i in WALLS + FURNITURE:
		plan.fill_rect(rect, Color.BLACK)
	for door: Rect2i in DOORS:
		plan.fill_rect(door, Color.WHITE)
	return plan
