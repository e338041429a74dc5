class_name PlaygroundSettings
extends GridContainer
## Shows a labelled control for each setting, and stores the current values.

signal changed(setting: String)

var values: Dictionary = {}
var controls: Dictionary = {}


func add_choice(setting: String, title: String, choices: PackedStringArray, initial: int) -> void:
	var button := OptionButton.new()
	for choice: String in choices:
		button.add_item(choice)
	button.select(initial)
	button.item_selected.connect(_change.bind(setting))
	_add(setting, title, button, initial)


func add_switch(setting: String, title: String) -> void:
	var button := CheckButton.new()
	button.toggled.connect(_change.bind(setting))
	_add(setting, title, button, false)


func add_number(setting: String, title: String, initial: float, low: float, high: float) -> void:
	var box := SpinBox.new()
	box.min_value = low
	box.max_value = high
	box.step = 0.25
	box.value = initial
	box.value_changed.connect(_change.bind(setting))
	_add(setting, title, box, initial)


## Adds two boxes for whole numbers, side by side.
func add_vector(setting: String, title: String, initial: Vector2, low: int, high: int) -> void:
	var row := HBoxContainer.new()
	for axis: int in 2:
		var box := SpinBox.new()
		box.min_value = low
		box.max_value = high
		box.value = initial[axis]
		box.size_flags_horizontal = SIZE_EXPAND_FILL
		box.value_changed.connect(_change_axis.bind(setting, axis))
		row.add_child(box)
	_add(setting, title, row, initial)


func _add(setting: String, title: String, control: Control, initial: Variant) -> void:
	var label := Label.new()
	label.text = title
	label.size_flags_horizontal = SIZE_EXPAND_FILL
	add_child(label)
	add_child(control)
	controls[setting] = control
	values[setting] = initial


func _change_axis(value: float, setting: String, axis: int) -> void:
	var vector: Vector2 = values[setting]
	vector[axis] = value
	_change(vector, setting)


func _change(value: Variant, setting: String) -> void:
	values[setting] = value
	changed.emit(setting)
