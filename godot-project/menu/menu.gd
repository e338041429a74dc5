extends CenterContainer
## Shows a button for each scene. With no display, the menu opens the playground, which prints a
## path and its times.

const SCENES: Dictionary = {
	"click_to_move": "A unit walks across a tile map to wherever you click.",
	"playground": "Paint a large grid, and compare FastGrid's speed with AStarGrid2D's.",
	"stepping": "Watch A* search one cell at a time, on a map made from an image.",
	"frame_budget": "Keep the frame rate steady while many searches run.",
	"robot": "A robot stays away from walls, and finds a new path when a door closes.",
	"tactics": "See movement ranges, attack ranges and turns on hexagons.",
	"roguelike": "Explore a dungeon with sight, fog of war and monsters that chase or flee.",
	"platformer": "A hero walks, falls, climbs and jumps through a side-view level.",
	"treasure": "A hero plans the route that collects the most gold in one day.",
	"tower_defence": "Build towers while 5,000 units follow one flow field.",
	"chase": "500 units chase the player, and share one planning budget.",
	"colony": "Colonists use doors and stairs on two floors.",
	"terraces": "A unit walks over the steps and ramps of a 3D GridMap.",
	"rts": "Select some of 5,000 units, give them orders and build walls.",
	"warehouse": "Robots pass each other in aisles that are one cell wide.",
	"free_space": "Draw walls, and see the shortest path around them without a grid.",
}


func _ready() -> void:
	for scene: String in SCENES:
		var button := Button.new()
		button.text = scene.capitalize().replace("Rts", "RTS")
		button.custom_minimum_size = Vector2(220, 30)
		button.pressed.connect(_open.bind(scene))
		var label := Label.new()
		label.text = SCENES[scene]
		$Column/Scenes.add_child(button)
		$Column/Scenes.add_child(label)
	if SampleHud.is_unattended():
		_open.call_deferred("playground")


func _open(scene: String) -> void:
	get_tree().change_scene_to_file("res://%s/%s.tscn" % [scene, scene])
