@tool
extends "tile_layer.gd"
# A FastGridTileSync gives this script to a layer that has none. Do not attach it yourself.


# PackedScene.pack() and Node.duplicate() read the script from this property, so answering for it
# keeps the script out of their copies. A plain null would mean that the property is not handled
# here, but a null object does not.
func _get(property: StringName) -> Variant:
	if property == &"script":
		return instance_from_id(0)
	return null
