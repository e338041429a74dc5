extends Node
## All that a new project has, besides the addon.


func _ready() -> void:
	var path := FastGridMap.from_text("..\n#.\n#.").find_path(Vector2i(0, 0), Vector2i(1, 2))
	print("The path has %d cells." % path.get_cell_count())
	get_tree().quit()
