class_name TacticsScripts
extends RefCounted
## What a game would write in GDScript without FastGrid's sight, threat maps and areas.

var _size: Vector2i
var _solids: PackedByteArray
var _fog := PackedByteArray()
var _viewer: Vector2i
var _radius: int
var _forward: Vector2i
var _sideways: Vector2i


func _init(level: Level) -> void:
	_size = level.size
	_solids = level.solids


## Symmetric shadowcasting in four quadrants.
func fog_of_war(viewers: Array[Vector2i], radius: int) -> PackedByteArray:
	_fog = PackedByteArray()
	_fog.resize(_solids.size())
	_radius = radius
	for viewer in viewers:
		_viewer = viewer
		_fog[viewer.y * _size.x + viewer.x] = 255
		for forward in Level.STEPS:
			_forward = forward
			_sideways = Vector2i(forward.y, forward.x)
			_scan(1, -1.0, 1.0)
	return _fog


## Counts the units that could attack each cell over any walls, within a Manhattan distance.
func threat_map(fields: Array, reach: int) -> PackedByteArray:
	var counts := PackedByteArray()
	counts.resize(_solids.size())
	var bounds := Rect2i(Vector2i.ZERO, _size)
	var offsets: Array[Vector2i] = []
	for y in range(-reach, reach + 1):
		for x in range(absi(y) - reach, reach - absi(y) + 1):
			offsets.append(Vector2i(x, y))
	for field: FastGridField in fields:
		var targets := {}
		for cell in field.get_cells():
			for offset in offsets:
				targets[cell + offset] = true
		for target: Vector2i in targets:
			if bounds.has_point(target):
				counts[target.y * _size.x + target.x] += 1
	return counts


## Numbers the areas with a flood fill. Solid cells get -1.
func area_ids() -> PackedInt32Array:
	var ids := PackedInt32Array()
	ids.resize(_solids.size())
	ids.fill(-1)
	var bounds := Rect2i(Vector2i.ZERO, _size)
	for first in ids.size():
		if ids[first] >= 0 or _solids[first] != 0:
			continue
		ids[first] = first
		var pending: Array[Vector2i] = [Vector2i(first % _size.x, first / _size.x)]
		while pending:
			var cell: Vector2i = pending.pop_back()
			for step in Level.STEPS:
				var next := cell + step
				var index := next.y * _size.x + next.x
				if bounds.has_point(next) and ids[index] < 0 and _solids[index] == 0:
					ids[index] = first
					pending.append(next)
	return ids


func _scan(depth: int, start: float, end: float) -> void:
	# The margin settles ties in the same way as exact fractions would.
	const MARGIN := 1e-9
	var was_wall := true
	var first := floori(depth * start + 0.5 + MARGIN)
	var row := _viewer + _forward * depth
	for column in range(first, ceili(depth * end - 0.5 - MARGIN) + 1):
		var cell := row + _sideways * column
		var is_wall := true
		if cell.x >= 0 and cell.y >= 0 and cell.x < _size.x and cell.y < _size.y:
			var index := cell.y * _size.x + cell.x
			is_wall = _solids[index] != 0
			if depth * depth + column * column <= _radius * _radius:
				if is_wall or (column >= depth * start - MARGIN and column <= depth * end + MARGIN):
					_fog[index] = 255
		if is_wall and not was_wall and depth < _radius:
			_scan(depth + 1, start, (column - 0.5) / depth)
		elif was_wall and not is_wall and column > first:
			start = (column - 0.5) / depth
		was_wall = is_wall
	if not was_wall and depth < _radius:
		_scan(depth + 1, start, end)
