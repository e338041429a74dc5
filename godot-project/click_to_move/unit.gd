extends Sprite2D
## Walks to wherever the player clicks.

@onready var follower: FastGridFollower = $FastGridFollower


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventMouseButton and event.pressed and event.button_index == MOUSE_BUTTON_LEFT:
		follower.target_position = get_global_mouse_position()
