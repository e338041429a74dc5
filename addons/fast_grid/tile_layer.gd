@tool
class_name FastGridTileLayer
extends TileMapLayer
## A [TileMapLayer] that tells a [FastGridTileSync] which of its cells have changed.
##
## A layer with no script is given this one when the game runs. Let your own layer's script extend
## it, so that the sync need not compare every tile.
## [codeblock]
## extends FastGridTileLayer
## [/codeblock]

## Emitted at the end of a frame in which [param cells] were edited. It needs Godot 4.4 or later.
signal cells_updated(cells: Array[Vector2i])


# Godot 4.4 added this callback.
func _update_cells(coords: Array[Vector2i], _forced_cleanup: bool) -> void:
	cells_updated.emit(coords)
