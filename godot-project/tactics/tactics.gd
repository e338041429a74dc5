extends Node2D
## A small tactics game. Movement ranges come from `FastGridMap.flood()`, and attack ranges and the
## enemies' threat from those fields. Map layers hold the units and the enemies' zones of control.

const ALLIES := 1
const ENEMIES := 2
const ENEMY_ZONE := 3
const ENEMY_COLOR := Color("ff5d5d")

var units: Array[TacticsUnit] = [
	TacticsUnit.new("Scout", Vector2i(7, 3), 6, Vector2(2, 3), Color("7fd4ff")),
	TacticsUnit.new("Knight", Vector2i(5, 5), 4, Vector2(1, 1), Color("f2f2f2")),
	TacticsUnit.new("Giant", Vector2i(13, 5), 4, Vector2(1, 1), Color("ffc76b")),
]
var enemies: Array[TacticsUnit] = [
	TacticsUnit.new("Orc", Vector2i(5, 9), 2, Vector2(1, 1), ENEMY_COLOR),
	TacticsUnit.new("Wolf", Vector2i(19, 9), 3, Vector2(1, 1), ENEMY_COLOR),
	TacticsUnit.new("Archer", Vector2i(19, 1), 2, Vector2(2, 3), ENEMY_COLOR),
]
var selected: TacticsUnit
## This is null while a unit walks.
var movement_range: FastGridField
var attack_range: Array[Vector2i] = []
## For each cell, the number of enemies that could attack it in their next turn.
var threats := PackedByteArray()
## The route to the cell under the mouse, with one path for each turn.
var turns: Array[FastGridPath] = []

@onready var ground: TileMapLayer = $Ground
@onready var sync: FastGridTileSync = $Ground/Sync
@onready var hud: SampleHud = $Hud


func _ready() -> void:
	TacticsLand.paint(ground)
	for cell: Vector2i in ground.get_used_cells():
		if sync.map.get_terrain(cell) == TacticsLand.Terrain.FOREST:
			sync.map.set_opacity(cell, FastGridMap.OPACITY_OPAQUE)
	units[2].agent.size = 2
	units[2].agent.terrain_costs = [1, 2, 3, 1]
	for unit: TacticsUnit in units:
		unit.agent.pass_through_layers = 1 << (ALLIES - 1)
		unit.agent.stopping_layers = 1 << (ENEMY_ZONE - 1)
	for enemy: TacticsUnit in enemies:
		enemy.agent.pass_through_layers = 1 << (ENEMIES - 1)
		enemy.agent.set_layer_cost(ENEMY_ZONE, 0)
	for unit: TacticsUnit in units + enemies:
		add_child(unit)
		unit.follower.tile_sync = sync
		var cells := _get_footprint(unit)
		unit.position = sync.cell_to_global(cells[0]).lerp(sync.cell_to_global(cells[-1]), 0.5)
	_select(units[0])


func _unhandled_input(event: InputEvent) -> void:
	if movement_range == null:
		return
	if SampleHud.get_pressed(event) == KEY_SPACE:
		_move_enemies()
	elif event is InputEventMouse:
		var cell := sync.global_to_cell((make_input_local(event) as InputEventMouse).position)
		_preview(cell)
		if SampleHud.get_pressed(event) == MOUSE_BUTTON_LEFT:
			_click(cell)


func _draw() -> void:
	if movement_range == null:
		return
	draw_set_transform_matrix(ground.transform)
	TacticsOverlay.draw_threats(self, sync.map, threats)
	TacticsOverlay.draw_ranges(self, sync.map, movement_range, attack_range)
	TacticsOverlay.draw_turns(self, turns)


func _select(unit: TacticsUnit) -> void:
	selected = unit
	_update_layers(unit)
	movement_range = sync.map.flood([unit.cell], unit.movement_points, unit.agent)
	attack_range = movement_range.get_attackable_cells(unit.weapon.y, unit.weapon.x)
	var weapons := {}
	for enemy: TacticsUnit in enemies:
		weapons[sync.map.flood([enemy.cell], enemy.movement_points, enemy.agent)] = enemy.weapon
	threats = sync.map.get_threat_map(weapons)
	turns = []
	hud.status.text = "%s has %d movement points." % [unit.name, unit.movement_points]
	queue_redraw()


func _preview(cell: Vector2i) -> void:
	turns = sync.map.find_turns(selected.cell, cell, selected.movement_points, selected.agent)
	queue_redraw()


func _click(cell: Vector2i) -> void:
	for unit: TacticsUnit in units:
		if unit != selected and cell in _get_footprint(unit):
			_select(unit)
			return
	for enemy: TacticsUnit in enemies:
		if enemy.cell == cell and cell in attack_range:
			await _walk(selected, _find_firing_path(selected, cell))
			enemies.erase(enemy)
			enemy.queue_free()
			_select(selected)
			return
	if not turns.is_empty():
		await _walk(selected, turns[0])
		_select(selected)


## Each enemy walks toward the closest place from which it can attack one of the player's units.
func _move_enemies() -> void:
	var attacks := 0
	for enemy: TacticsUnit in enemies:
		_update_layers(enemy)
		var best: FastGridPath = null
		for unit: TacticsUnit in units:
			for target: Vector2i in _get_footprint(unit):
				var path := _find_firing_path(enemy, target)
				if path.is_found() and (best == null or path.cost < best.cost):
					best = path
		if best != null:
			var part := best.get_part_within(enemy.movement_points)
			await _walk(enemy, part)
			attacks += int(part.is_found())
	_select(selected)
	hud.status.text = "Enemies in range of your units: %d." % attacks


func _find_firing_path(unit: TacticsUnit, target: Vector2i) -> FastGridPath:
	var weapon := unit.weapon
	return sync.map.find_path_to_range(unit.cell, target, weapon.y, weapon.x, true, unit.agent)


func _walk(unit: TacticsUnit, path: FastGridPath) -> void:
	movement_range = null
	queue_redraw()
	if path.get_cells().size() > 1:
		unit.cell = path.get_cells()[-1]
		unit.follower.follow_path(path)
		await unit.follower.navigation_finished


## Fills the layers afresh, because the zones of two enemies can overlap. The unit that is about to
## move is left out.
func _update_layers(mover: TacticsUnit) -> void:
	var map := sync.map
	for layer: int in [ALLIES, ENEMIES, ENEMY_ZONE]:
		map.fill_layer_region(map.region, layer, false)
	for unit: TacticsUnit in units + enemies:
		for cell: Vector2i in _get_footprint(unit):
			map.set_layer(cell, ALLIES if unit in units else ENEMIES, unit != mover)
	for enemy: TacticsUnit in enemies:
		for cell: Vector2i in map.get_ring(enemy.cell, 1):
			map.set_layer(cell, ENEMY_ZONE)


func _get_footprint(unit: TacticsUnit) -> Array[Vector2i]:
	return sync.map.get_footprint(unit.cell, unit.agent)
