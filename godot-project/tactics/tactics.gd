extends Node2D
## Shows a unit's movement range, which comes from `FastGridMap.flood()`. Each unit puts its cells
## in a map layer, so that other units cannot walk through it.

const UNITS_LAYER := 1

var units: Array[TacticsUnit] = [
	TacticsUnit.new("Scout", Vector2i(7, 3), 6, Color("7fd4ff")),
	TacticsUnit.new("Knight", Vector2i(4, 8), 4, Color("f2f2f2")),
	TacticsUnit.new("Giant", Vector2i(13, 5), 4, Color("ff9d6b")),
]
var selected: TacticsUnit
var movement_range: FastGridField

@onready var ground: TileMapLayer = $Ground
@onready var sync: FastGridTileSync = $Ground/Sync
@onready var hud: SampleHud = $Hud


func _ready() -> void:
	TacticsLand.paint(ground)
	units[2].agent.size = 2
	units[2].agent.terrain_costs = [1, 2, 3, 1]
	for unit: TacticsUnit in units:
		add_child(unit)
		unit.follower.tile_sync = sync
		unit.position = _get_centre(unit)
		_set_occupied(unit, true)
	_select(units[0])


func _unhandled_input(event: InputEvent) -> void:
	if SampleHud.get_pressed(event) != MOUSE_BUTTON_LEFT or movement_range == null:
		return
	var cell := sync.global_to_cell((make_input_local(event) as InputEventMouse).position)
	for unit: TacticsUnit in units:
		if unit != selected and cell in sync.map.get_footprint(unit.cell, unit.agent):
			_select(unit)
			return
	if movement_range.is_reached(cell):
		_move(cell)


func _draw() -> void:
	if movement_range == null:
		return
	draw_set_transform_matrix(ground.transform)
	for line: PackedVector2Array in movement_range.get_outline():
		draw_polyline(line, Color("ffd84d"), 3, true)
	for cell: Vector2i in movement_range:
		var corner := ground.map_to_local(cell) + Vector2(-20, 6)
		var cost := "%d" % movement_range.get_cost(cell)
		draw_string(ThemeDB.fallback_font, corner, cost, HORIZONTAL_ALIGNMENT_CENTER, 40)


func _select(unit: TacticsUnit) -> void:
	selected = unit
	movement_range = sync.map.flood([unit.cell], unit.movement_points, unit.agent)
	hud.status.text = "%s has %d movement points." % [unit.name, unit.movement_points]
	queue_redraw()


func _move(cell: Vector2i) -> void:
	movement_range = null
	queue_redraw()
	_set_occupied(selected, false)
	selected.cell = cell
	selected.follower.target_position = _get_centre(selected)
	await selected.follower.navigation_finished
	_set_occupied(selected, true)
	_select(selected)


func _set_occupied(unit: TacticsUnit, is_occupied: bool) -> void:
	for cell: Vector2i in sync.map.get_footprint(unit.cell, unit.agent):
		sync.map.set_layer(cell, UNITS_LAYER, is_occupied)


func _get_centre(unit: TacticsUnit) -> Vector2:
	var cells := sync.map.get_footprint(unit.cell, unit.agent)
	return sync.cell_to_global(cells[0]).lerp(sync.cell_to_global(cells[-1]), 0.5)
