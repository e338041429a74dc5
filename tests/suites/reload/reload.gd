extends SceneTree
## Unloads and loads the extension while workers are busy. It names no class of the addon, since a
## script that does must not outlive the class.

const EXTENSION := "res://addons/fast_grid/fast_grid.gdextension"


func _initialize() -> void:
	await process_frame
	for _turn in 3:
		_start_work()
		assert(GDExtensionManager.unload_extension(EXTENSION) == GDExtensionManager.LOAD_STATUS_OK)
		await process_frame
		assert(not ClassDB.class_exists("FastGridMap"))
		assert(GDExtensionManager.load_extension(EXTENSION) == GDExtensionManager.LOAD_STATUS_OK)
		await physics_frame
	var path: Object = await _map().request_path(Vector2i.ZERO, Vector2i(9, 0)).completed
	if path.cost == 9:
		print("It works after 3 reloads.")
	quit()


func _map() -> Object:
	var map: Object = ClassDB.instantiate("FastGridMap")
	map.region = Rect2i(0, 0, 512, 512)
	map.set_weight(Vector2i(99, 99), 2.0)
	return map


func _start_work() -> void:
	var map := _map()
	map.bake_async()
	for _unit in 200:
		map.request_path(Vector2i.ZERO, Vector2i(500, 400))
		map.start_flood([Vector2i.ZERO]).finish_async()
	var unit := Node2D.new()
	unit.add_child(ClassDB.instantiate("FastGridFollower"))
	root.add_child(unit)
	unit.free()
