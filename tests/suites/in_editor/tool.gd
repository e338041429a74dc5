@tool
extends Node
## Opened in the editor by `cargo xtask test`, which looks for the line that this prints.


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
