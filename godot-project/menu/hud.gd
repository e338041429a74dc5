class_name SampleHud
extends CanvasLayer
## A scene's title, its status, its help and the way back to the menu.

@export var title := ""
@export var help := ""

@onready var status: Label = $Bar/Status


func _ready() -> void:
	($Bar/Title as Label).text = title
	($Help as Label).text = help


## Whether there is no display, and no test's main loop to give input either.
static func is_unattended() -> bool:
	return DisplayServer.get_name() == "headless" and Engine.get_main_loop().get_script() == null


## The key or the mouse button that an event presses, or 0.
static func pressed(event: InputEvent) -> int:
	if event.is_pressed() and event is InputEventKey:
		return (event as InputEventKey).keycode
	if event.is_pressed() and event is InputEventMouseButton:
		return (event as InputEventMouseButton).button_index
	return 0


func _go_back() -> void:
	get_tree().change_scene_to_file("res://menu/menu.tscn")
