@tool
extends Node
## Opened in the editor by `cargo xtask test`, which looks for the lines that this prints.


class Counting:
	extends FastAStarGrid2D

	var calls := 0

	func _compute_cost(_from_id: Vector2i, _to_id: Vector2i) -> float:
		calls += 1
		return 1.0


func _ready() -> void:
	var grid := Counting.new()
	grid.region = Rect2i(0, 0, 3, 2)
	grid.update()
	grid.set_point_solid(Vector2i(1, 0))
	var path := grid.get_id_path(Vector2i(0, 0), Vector2i(2, 0))
	print(
		"in the editor: %s, %s, overrides ran: %s" % [Engine.is_editor_hint(), path, grid.calls > 0]
	)
	await _follow_tiles()
	await _read_help()
	get_tree().quit()


func _follow_tiles() -> void:
	var layer := Tiles.layer(Rect2i(0, 0, 3, 3))
	var view := FastGridDebugView.new()
	view.tile_sync = Tiles.synced(layer, self)
	add_child(view)
	var was_solid := view.tile_sync.map.is_solid(Vector2i.ONE)
	Tiles.paint(layer, Vector2i.ONE, Tiles.ROCK)
	for _frame in 20:
		await get_tree().process_frame
	var is_solid := view.tile_sync.map.is_solid(Vector2i.ONE)
	print("tiles: %s, then %s, with the script %s" % [was_solid, is_solid, layer.get_script()])
	await _select(view.tile_sync)


func _select(sync: FastGridTileSync) -> void:
	var selection: Object = Engine.get_singleton("EditorInterface").get_selection()
	var counts := []
	sync.owner = self
	for change in [selection.add_node.bind(sync), selection.clear]:
		change.call()
		for _frame in 10:
			await get_tree().process_frame
		var views := sync.get_children(true)
		counts.append(
			views.filter(func(view): return view.get_cell_color(Vector2i.ONE).a > 0).size()
		)
	print("preview: %d when selected, then %d" % counts)


## Opens each class's page as F1 does, and looks for what the editor says of a missing description.
func _read_help() -> void:
	var editor: Object = Engine.get_singleton("EditorInterface").get_script_editor()
	var classes := Array(ClassDB.get_class_list()).filter(
		func(title): return title.begins_with("FastGrid")
	)
	var lacking := []
	# This waits for the editor's own help, to which it then adds that of extensions.
	editor.goto_help("class_name:Object")
	await get_tree().process_frame
	await get_tree().process_frame
	for title in (
		classes.filter(func(title): return title != "FastGridTicker") + ["FastAStarGrid2D"]
	):
		editor.goto_help("class_name:" + title)
		await get_tree().process_frame
		var text := ""
		for label in editor.find_children("*", "RichTextLabel", true, false):
			if label.get_parsed_text().left(40).contains(title + "\n"):
				text = label.get_parsed_text()
		if "no description" in text or "\nvar " not in text.replace("\u200b", ""):
			lacking.append(title)
			printerr(text.substr(maxi(text.find("no description") - 200, 0), 300))
	print(
		"help is lacking for %s of %s classes" % [lacking, "many" if classes.size() > 15 else "few"]
	)
