class_name CrowdScene
extends RefCounted
## A map, and units that have to cross it. Lengths are given in cells and kept in pixels.

const CELL := 16.0
const SPEED := 3 * CELL

var map := FastGridMap.new()
var walls: Array[Rect2i] = []
var starts := PackedVector2Array()
var targets := PackedVector2Array()
var radii := PackedFloat32Array()
var _dice: RandomNumberGenerator
var _is_mixed: bool


func _init(size: Vector2i, number: int, is_mixed := false) -> void:
	map.region = Rect2i(Vector2i.ZERO, size)
	map.cell_size = Vector2.ONE * CELL
	map.diagonal_mode = FastGridMap.DIAGONAL_MODE_ONLY_IF_NO_OBSTACLES
	_dice = Bench.dice(number)
	_is_mixed = is_mixed


static func door(units: int, number: int, is_mixed: bool) -> CrowdScene:
	var scene := CrowdScene.new(Vector2i(90, 50), number, is_mixed)
	scene._add_walls([Rect2i(45, 0, 1, 24), Rect2i(45, 27, 1, 23)])
	for unit in units:
		var at := Vector2(unit / 25, unit % 25) * 1.3
		scene._add(at + Vector2(15, 9), at + Vector2(60, 9))
	return scene


static func corridor(units: int, number: int, is_mixed: bool, width: int) -> CrowdScene:
	var scene := CrowdScene.new(Vector2i(90, 30), number, is_mixed)
	scene._add_walls([Rect2i(30, 0, 30, 13), Rect2i(30, 13 + width, 30, 17 - width)])
	for unit in units / 2:
		var at := Vector2(unit / 10, unit % 10) * 1.3
		scene._add(at + Vector2(10, 9), at + Vector2(68, 9))
		scene._add(at + Vector2(68, 9), at + Vector2(10, 9))
	return scene


static func circle(units: int, number: int, is_mixed: bool) -> CrowdScene:
	var scene := CrowdScene.new(Vector2i(90, 90), number, is_mixed)
	for unit in units:
		var spoke := Vector2.from_angle(TAU * unit / units) * 41
		scene._add(Vector2(45, 45) + spoke, Vector2(45, 45) - spoke)
	return scene


## The units stand 4 cells apart, and each crosses the others' ways to a target of its own.
static func open(units: int) -> CrowdScene:
	var side := ceili(sqrt(units))
	var scene := CrowdScene.new(Vector2i.ONE * (4 * side + 2), 1)
	for unit in units:
		var target := Vector2(scene._dice.randf(), scene._dice.randf()) * 4 * side
		scene._add(Vector2(unit / side, unit % side) * 4 + Vector2.ONE, target + Vector2.ONE)
	return scene


## The units almost touch, and two halves push against each other.
static func packed(units: int) -> CrowdScene:
	var side := ceili(sqrt(units))
	var scene := CrowdScene.new(Vector2i.ONE * (3 * side), 1)
	for unit in units:
		var at := Vector2(unit / side, unit % side) * 0.9 + Vector2.ONE * side
		scene._add(at, Vector2(3 * side - 1 if unit < units / 2 else 1, at.y))
	return scene


func crowd() -> FastGridCrowd:
	var made := FastGridCrowd.from_map(map)
	for unit in starts.size():
		made.set_target(made.add_unit(starts[unit], radii[unit], SPEED), targets[unit])
	return made


## Whether each unit is past the walls or, if there are none, within two cells of its target.
func is_crossed(positions: PackedVector2Array) -> bool:
	for unit in positions.size():
		if not has_crossed(unit, positions[unit]):
			return false
	return true


func has_crossed(unit: int, position: Vector2) -> bool:
	if walls.is_empty():
		return position.distance_to(targets[unit]) < 2 * CELL
	if targets[unit].x > starts[unit].x:
		return position.x > (walls[0].end.x + 0.5) * CELL
	return position.x < (walls[0].position.x - 0.5) * CELL


## The deepest overlap of two units, as a share of the smaller diameter.
func overlap(positions: PackedVector2Array) -> float:
	var order := range(positions.size())
	order.sort_custom(func(one, other): return positions[one].x < positions[other].x)
	var deepest := 0.0
	for index in order.size():
		var one: int = order[index]
		for later in range(index + 1, order.size()):
			var other: int = order[later]
			if positions[other].x - positions[one].x > CELL:
				break
			var depth := radii[one] + radii[other] - positions[one].distance_to(positions[other])
			deepest = maxf(deepest, depth / 2 / minf(radii[one], radii[other]))
	return deepest


func _add_walls(regions: Array[Rect2i]) -> void:
	walls = regions
	for wall in walls:
		map.fill_solid_region(wall)


func _add(start: Vector2, target: Vector2) -> void:
	starts.append((start + Vector2(_dice.randf(), _dice.randf()) * 0.1) * CELL)
	targets.append(target * CELL)
	radii.append((_dice.randf_range(0.25, 0.5) if _is_mixed else 0.4) * CELL)
