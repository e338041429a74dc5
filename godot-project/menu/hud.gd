class_name SampleHud
extends CanvasLayer
## Shows a scene's title, status and help text, and a button that returns to the menu.

@export var title := ""
@export var help := ""

@onready var status: Label = $Bar/Status


func _ready() -> void:
	($Bar/Title as Label).text = title
	($Help as Label).text = help


## Returns true if nobody can give input: there is no display, and no test is running.
static func is_unattended() -> bool:
	return DisplayServer.get_name() == "headless" and Engine.get_main_loop().get_script() == null


## Returns the key or mouse button that the event presses, or 0 for any other event.
static func get_pressed(event: InputEvent) -> int:
	if event.is_pressed() and event is InputEventKey:
		return (event as InputEventKey).keycode
	if event.is_pressed() and event is InputEventMouseButton:
		return (event as InputEventMouseButton).button_index
	return 0


func _go_back() -> void:
	get_tree().change_scene_to_file("res://menu/menu.tscn")
