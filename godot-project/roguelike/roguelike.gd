extends Node2D
## Draws a `RoguelikeDungeon` as far as the hero has seen it, and turns input into steps.

const STEPS := {
	KEY_UP: Vector2i.UP,
	KEY_DOWN: Vector2i.DOWN,
	KEY_LEFT: Vector2i.LEFT,
	KEY_RIGHT: Vector2i.RIGHT,
	KEY_SPACE: Vector2i.ZERO,
}
const DARK := Color("181c24")

var dungeon := RoguelikeDungeon.new()

@onready var hud: SampleHud = $Hud


func _ready() -> void:
	dungeon.map.cell_size = Vector2(32, 32)
	dungeon.map.offset = Vector2(16, 64)
	_refresh()


func _unhandled_input(event: InputEvent) -> void:
	var pressed := SampleHud.get_pressed(event)
	if pressed in STEPS:
		dungeon.take_turn(dungeon.hero + STEPS[pressed])
		_refresh()
	elif pressed == MOUSE_BUTTON_LEFT:
		var cell := dungeon.map.get_cell_at((make_input_local(event) as InputEventMouse).position)
		dungeon.take_turn(dungeon.get_step_toward(cell))
		_refresh()


func _draw() -> void:
	var map := dungeon.map
	for y: int in map.region.size.y:
		for x: int in map.region.size.x:
			var cell := Vector2i(x, y)
			var light := dungeon.fog.get_pixelv(cell).r
			var tile := Rect2(map.get_cell_center(cell) - map.cell_size / 2, map.cell_size)
			draw_rect(tile.grow(-1), DARK.lerp(_get_color(cell), light * light))
			if light > 0 and cell in dungeon.gold:
				_draw_letter(cell, "$", Color("ffd84d"))
			if light == 1 and cell in dungeon.goblins:
				var is_hurt: bool = dungeon.goblins[cell] < RoguelikeDungeon.GOBLIN_HEALTH
				_draw_letter(cell, "g", Color("ff5d5d") if is_hurt else Color("8fe06b"))
	_draw_letter(dungeon.hero, "@", Color.WHITE)


func _refresh() -> void:
	var counts := [dungeon.gold_collected, dungeon.goblins.size(), dungeon.hits_taken]
	hud.status.text = "Gold: %d   Goblins left: %d   Hits taken: %d" % counts
	queue_redraw()


func _get_color(cell: Vector2i) -> Color:
	if dungeon.is_closed_door(cell):
		return Color("c9803f")
	if dungeon.map.is_solid(cell):
		return Color("c4bba8") if dungeon.map.is_opaque(cell) else Color("7fd4ff")
	return Color("5c5646")


func _draw_letter(cell: Vector2i, letter: String, color: Color) -> void:
	var corner := dungeon.map.get_cell_center(cell) + Vector2(-16, 7)
	draw_string(ThemeDB.fallback_font, corner, letter, HORIZONTAL_ALIGNMENT_CENTER, 32, 24, color)
