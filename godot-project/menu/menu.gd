extends CenterContainer
## A button for each scene. With no display, it goes on to the playground, which prints a path.

const SCENES: Dictionary = {
	"playground": "Paint a grid, and race the engine's AStarGrid2D",
	"stepping": "Watch A* take one cell at a time, on a map from an image",
	"frame_budget": "Hundreds of searches share a millisecond a frame",
	"robot": "It keeps off the walls, and replans as doors open and close",
	"tactics": "Hex tiles, terrain, movement range and a large unit",
	"treasure": "The richest route of a day, over two floors",
	"tower_defence": "5,000 units on one flow field",
	"free_space": "Exact shortest paths round walls that you draw",
}


func _ready() -> void:
	for scene: String in SCENES:
		var button := Button.new()
		button.text = scene.capitalize()
		button.custom_minimum_size = Vector2(220, 44)
		button.pressed.connect(_open.bind(scene))
		var label := Label.new()
		label.text = SCENES[scene]
		$Column/Scenes.add_child(button)
		$Column/Scenes.add_child(label)
	if SampleHud.is_unattended():
		_open.call_deferred("playground")


func _open(scene: String) -> void:
	get_tree().change_scene_to_file("res://%s/%s.tscn" % [scene, scene])
