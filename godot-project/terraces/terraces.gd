extends Node3D
## Moves a unit with a `FastGridFollower3D`, on a world made from a `GridMap`.

enum Item { GRASS, STONE, RAMP, PLANK }

## The height of each column. An arrow is a ramp that rises in its direction, and `=` is a bridge.
const PLAN: Array[String] = [
	"22222000002222200",
	"22222=====2222200",
	"22222000002222200",
	"11^11000002222200",
	"11111000000000000",
	"11111<00000011000",
	"11111000100011000",
	"00000000100000000",
	"00000000000000000",
]
const RAMP_TURNS: Dictionary = {">": 0, "^": 1, "<": 2, "v": 3}
const BRIDGE_LEVEL := 2

var world: FastGridWorld

@onready var grid_map: GridMap = $GridMap
@onready var camera: Camera3D = $Camera
@onready var unit: Node3D = $Unit
@onready var follower: FastGridFollower3D = $Unit/Follower
@onready var dots: MultiMesh = ($Dots as MultiMeshInstance3D).multimesh
@onready var hud: SampleHud = $Hud


func _ready() -> void:
	for z: int in PLAN.size():
		for x: int in PLAN[z].length():
			_build_column(x, z)
	world = FastGridWorld.from_grid_map(grid_map)
	follower.world = world
	unit.global_position = world.cell_to_global(Vector3i(15, 7, 0))
	_walk_to(Vector3i(13, 2, 2))


func _unhandled_input(event: InputEvent) -> void:
	if SampleHud.get_pressed(event) != MOUSE_BUTTON_LEFT:
		return
	var point := (event as InputEventMouse).position
	var from := camera.project_ray_origin(point)
	var ray := PhysicsRayQueryParameters3D.create(
		from, from + camera.project_ray_normal(point) * 99
	)
	var hit := get_world_3d().direct_space_state.intersect_ray(ray)
	if not hit.is_empty():
		var ground: Vector3 = hit.position + hit.normal * 0.1
		_walk_to(world.global_to_cell(ground))


func _walk_to(goal: Vector3i) -> void:
	var path := world.find_path(world.global_to_cell(unit.global_position), goal)
	if not path.is_found():
		hud.status.text = "No ramp leads there."
		return
	hud.status.text = "The path has %d cells." % path.get_cell_count()
	follower.target_position = world.cell_to_global(goal)
	var positions := world.cells_to_global(path.get_cells())
	dots.instance_count = positions.size()
	for index: int in positions.size():
		dots.set_instance_transform(index, Transform3D(Basis.IDENTITY, positions[index]))


## Places the items of one column. A real game would paint them in the editor.
func _build_column(x: int, z: int) -> void:
	var letter := PLAN[z][x]
	var height := letter.to_int()
	if letter in RAMP_TURNS:
		var turn := Basis(Vector3.UP, RAMP_TURNS[letter] * PI / 2)
		var ahead := Vector3i(turn.x.round())
		var level := PLAN[z + ahead.z][x + ahead.x].to_int()
		var orientation := grid_map.get_orthogonal_index_from_basis(turn)
		grid_map.set_cell_item(Vector3i(x, level, z), Item.RAMP, orientation)
		height = level - 1
	elif letter == "=":
		grid_map.set_cell_item(Vector3i(x, BRIDGE_LEVEL, z), Item.PLANK)
	for level: int in height + 1:
		grid_map.set_cell_item(Vector3i(x, level, z), Item.STONE if level > 0 else Item.GRASS)
