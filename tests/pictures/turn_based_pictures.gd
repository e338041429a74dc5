class_name TurnBasedPictures
## Plays the tactics scene and the roguelike scene a little, and saves a picture of each.


static func save(studio: Studio) -> void:
	var tactics: Node = await studio.show_sample("tactics")
	var motion := InputEventMouseMotion.new()
	motion.position = tactics.sync.cell_to_global(Vector2i(17, 10))
	studio.push_input(motion, true)
	await studio.wait_frames(2)
	await studio.save("tactics")

	var roguelike: Node = await studio.show_sample("roguelike")
	for cell: Vector2i in [Vector2i(4, 9), Vector2i(14, 4)]:
		while roguelike.dungeon.hero != cell:
			studio.click(roguelike.dungeon.map.get_cell_center(cell))
	await studio.wait_frames(2)
	await studio.save("roguelike")
