class_name HexDiagram
extends Node2D
## Shows the cheapest path across the hexagons of the tactics scene.

const AREA := Rect2(0, 0, 1236, 624)
const START := Vector2i(1, 8)
const GOAL := Vector2i(19, 1)


func _ready() -> void:
	position = Vector2(16, 16)
	var ground := TileMapLayer.new()
	ground.show_behind_parent = true
	TacticsLand.paint(ground)
	add_child(ground)
	var unit := TacticsUnit.new("Scout", START, INF, Vector2.ONE, Color("7fd4ff"))
	unit.position = ground.map_to_local(START)
	add_child(unit)
	var map := FastGridMap.from_tile_map_layer(ground, {"terrain_data": "terrain"})
	draw.connect(_draw_path.bind(map.find_path(START, GOAL, unit.agent).get_points()))


func _draw_path(points: PackedVector2Array) -> void:
	draw_polyline(points, Color("ffd84d"), 5, true)
	for point: Vector2 in points:
		draw_circle(point, 7, Color("ffd84d"), true, -1, true)
	draw_circle(points[-1], 14, Color("ff5d5d"), true, -1, true)
