extends Node2D
## A flood gives a unit's range. Units block each other by standing in a layer.

const UNITS := 1

var units: Array[TacticsUnit] = [
	TacticsUnit.new("Scout", Vector2i(7, 3), 6, Color("7fd4ff")),
	TacticsUnit.new("Knight", Vector2i(4, 8), 4, Color("f2f2f2")),
	TacticsUnit.new("Giant", Vector2i(13, 5), 4, Color("ff9d6b")),
]
var chosen: TacticsUnit
var reach: FastGridField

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
		unit.position = _middle(unit)
		_occupy(unit, true)
	_choose(units[0])


func _unhandled_input(event: InputEvent) -> void:
	if SampleHud.pressed(event) != MOUSE_BUTTON_LEFT or reach == null:
		return
	var cell := sync.global_to_cell((make_input_local(event) as InputEventMouse).position)
	for unit: TacticsUnit in units:
		if unit != chosen and cell in sync.map.get_footprint(unit.cell, unit.agent):
			_choose(unit)
			return
	if reach.is_reached(cell):
		_move(cell)


func _draw() -> void:
	if reach == null:
		return
	draw_set_transform_matrix(ground.transform)
	for line: PackedVector2Array in reach.get_outline():
		draw_polyline(line, Color("ffd84d"), 3, true)
	for cell: Vector2i in reach:
		var corner := ground.map_to_local(cell) + Vector2(-20, 6)
		var cost := "%d" % reach.get_cost(cell)
		draw_string(ThemeDB.fallback_font, corner, cost, HORIZONTAL_ALIGNMENT_CENTER, 40)


func _choose(unit: TacticsUnit) -> void:
	chosen = unit
	reach = sync.map.flood([unit.cell], unit.moves, unit.agent)
	hud.status.text = "%s: %d moves" % [unit.name, unit.moves]
	queue_redraw()


func _move(cell: Vector2i) -> void:
	reach = null
	queue_redraw()
	_occupy(chosen, false)
	chosen.cell = cell
	chosen.follower.target_position = _middle(chosen)
	await chosen.follower.navigation_finished
	_occupy(chosen, true)
	_choose(chosen)


func _occupy(unit: TacticsUnit, is_there: bool) -> void:
	for cell: Vector2i in sync.map.get_footprint(unit.cell, unit.agent):
		sync.map.set_layer(cell, UNITS, is_there)


func _middle(unit: TacticsUnit) -> Vector2:
	var cells := sync.map.get_footprint(unit.cell, unit.agent)
	return sync.cell_to_global(cells[0]).lerp(sync.cell_to_global(cells[-1]), 0.5)
