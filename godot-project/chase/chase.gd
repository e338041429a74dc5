extends Node2D
## Hundreds of units chase the player, each with a `FastGridFollower` and its `target_node`. They
## share one planning budget, so no tick takes long when the player moves or a wall is built.

const CHASER_COUNT := 500
const CELL_SIZE := 16
const REGION := Rect2i(2, 4, 76, 38)

var map := FastGridMap.new()
var chasers: Array[FastGridFollower] = []
var catches := 0
var _dice := RandomNumberGenerator.new()

@onready var player: Node2D = $Player
@onready var runner: FastGridFollower = $Player/Follower
@onready var hud: SampleHud = $Hud


func _ready() -> void:
	_dice.seed = 4
	_build_level()
	runner.map = map
	runner.navigation_finished.connect(_run_somewhere)
	player.position = _get_open_position()
	_run_somewhere()
	for _chaser: int in CHASER_COUNT:
		_add_chaser()


func _process(_delta: float) -> void:
	hud.status.text = "%d chasers have caught the player %d times." % [CHASER_COUNT, catches]
	queue_redraw()


func _unhandled_input(event: InputEvent) -> void:
	match SampleHud.get_pressed(event):
		MOUSE_BUTTON_LEFT:
			runner.target_position = (make_input_local(event) as InputEventMouse).position
		MOUSE_BUTTON_RIGHT:
			var cell := map.get_cell_at((make_input_local(event) as InputEventMouse).position)
			if REGION.has_point(cell):
				var block := Rect2i(cell, Vector2i.ONE).grow(1).intersection(REGION)
				map.fill_solid_region(block, not map.is_solid(cell))


func _draw() -> void:
	draw_rect(Rect2(REGION.position * CELL_SIZE, REGION.size * CELL_SIZE), Color("20262e"))
	for y: int in range(REGION.position.y, REGION.end.y):
		for x: int in range(REGION.position.x, REGION.end.x):
			if map.is_solid(Vector2i(x, y)):
				draw_rect(Rect2(Vector2(x, y) * CELL_SIZE, map.cell_size), Color("69748a"))


func _build_level() -> void:
	map.region = REGION
	map.cell_size = Vector2.ONE * CELL_SIZE
	for index: int in 40:
		@warning_ignore("integer_division")
		var corner := REGION.position + Vector2i(index % 10 * 7 + 3, index / 10 * 9 + 2)
		var size := Vector2i(_dice.randi_range(1, 5), _dice.randi_range(2, 7))
		map.fill_solid_region(Rect2i(corner, size))


func _add_chaser() -> void:
	var chaser := Polygon2D.new()
	chaser.polygon = [Vector2(0, -5), Vector2(5, 0), Vector2(0, 5), Vector2(-5, 0)]
	chaser.color = Color("ff5d5d").lerp(Color("ffb347"), _dice.randf())
	chaser.position = _get_open_position()
	var follower := FastGridFollower.new()
	follower.map = map
	follower.speed = _dice.randf_range(40, 110)
	follower.smooth_path = true
	follower.radius = 5
	follower.target_desired_distance = 12
	follower.target_node = player
	follower.target_reached.connect(_on_caught.bind(chaser))
	chaser.add_child(follower)
	$Chasers.add_child(chaser)
	chasers.append(follower)


## A chaser that has caught the player starts again somewhere else.
func _on_caught(chaser: Node2D) -> void:
	catches += 1
	chaser.position = _get_open_position()


func _run_somewhere() -> void:
	runner.target_position = _get_open_position()


func _get_open_position() -> Vector2:
	var offset := Vector2i(_dice.randi() % REGION.size.x, _dice.randi() % REGION.size.y)
	return map.get_cell_center(map.get_closest_open_cell(REGION.position + offset))
