@tool
extends Node
## Saves the picture of the tutorial's scene in the editor. `cargo xtask pictures` opens
## `editor.tscn` in the editor, which runs this script.

const LEVEL := "res://click_to_move/level.tscn"
const PAGE_LENGTH := "interface/inspector/max_array_dictionary_items_per_page"


func _ready() -> void:
	if get_parent() == get_tree().root:
		_take_picture()
	else:
		# This scene will be closed, so a new node outside it does the work.
		get_tree().root.add_child.call_deferred(get_script().new())


func _take_picture() -> void:
	await _wait_frames(10)
	# Godot 4.6 leaks the unused rows of an expanded array, so leave no row unused.
	var settings := EditorInterface.get_editor_settings()
	var page_length: int = settings.get_setting(PAGE_LENGTH)
	settings.set_setting(PAGE_LENGTH, 1)
	# This needs Godot 4.5, so the pictures do too.
	EditorInterface.call("close_scene")
	await _wait_frames(3)
	EditorInterface.open_scene_from_path(LEVEL)
	await _wait_frames(10)
	var window := get_window()
	window.mode = Window.MODE_WINDOWED
	window.size = Studio.SCENE_SIZE
	EditorInterface.set_main_screen_editor("2D")
	(EditorInterface.get_file_system_dock().get_parent() as Control).hide()
	EditorInterface.get_inspector().custom_minimum_size.x = 440
	var sync := EditorInterface.get_edited_scene_root().get_node("FastGridTileSync")
	EditorInterface.get_selection().clear()
	EditorInterface.get_selection().add_node(sync)
	await _wait_frames(10)
	_expand_property("tile_map_layers")
	await _wait_frames(20)
	RenderingServer.force_draw()
	var image := window.get_texture().get_image().get_region(Rect2i(0, 0, window.size.x, 520))
	image.save_png(Studio.get_output_path("tutorial-scene"))
	settings.set_setting(PAGE_LENGTH, page_length)
	get_tree().quit()


func _expand_property(property: String) -> void:
	var inspector := EditorInterface.get_inspector()
	for row: EditorProperty in inspector.find_children("*", "EditorProperty", true, false):
		if row.get_edited_property() == property:
			var button: Button = row.find_children("*", "Button", true, false)[0]
			button.button_pressed = true
			button.pressed.emit()


func _wait_frames(count: int) -> void:
	for _frame: int in count:
		await get_tree().process_frame
