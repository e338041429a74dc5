class_name MovingAi
## Reads the `.map` and `.map.scen` files of the Moving AI benchmarks.


## Every map of the folder with `trips` evenly spaced scenarios, or none after an error.
static func read_folder(folder: String, trips: int) -> Array[Level]:
	var levels: Array[Level] = []
	for file in DirAccess.get_files_at(folder):
		if file.get_extension().to_lower() != "map":
			continue
		var level := Level.new()
		level.title = file.get_basename()
		var path := folder.path_join(file)
		var map := FastGridMap.from_moving_ai_file(path)
		if map == null:
			return []
		level.size = map.region.size
		level.solids = map.get_solids()
		path += ".scen"
		var problem := _read_trips(level, _words_by_line(path), trips)
		if problem:
			printerr("%s: %s." % [path, problem])
			return []
		levels.append(level)
	if levels.is_empty():
		printerr("%s has no .map files; give a folder of Moving AI maps." % folder)
	return levels


## The words of each line that has any, by line number.
static func _words_by_line(path: String) -> Dictionary:
	var text := FileAccess.get_file_as_string(path).replace("\r\n", "\n").replace("\r", "\n")
	var lines := {}
	var number := 0
	for line in text.replace("\t", " ").split("\n"):
		number += 1
		if line.strip_edges():
			lines[number] = line.split(" ", false)
	return lines


static func _read_trips(level: Level, lines: Dictionary, trips: int) -> String:
	var rows := []
	for number in lines:
		var words := Array(lines[number])
		if words[0].to_lower() == "version":
			continue
		var last := words.slice(-5)
		if words.size() < 9 or not last.all(func(word): return word.is_valid_float()):
			return "line %d does not end in a start, a goal and a length" % number
		var row := [Vector2i(int(last[0]), int(last[1])), Vector2i(int(last[2]), int(last[3]))]
		if not row.all(level.is_open):
			return "line %d has an end that is no open cell of the map" % number
		rows.append(row + [float(last[4])])
	if rows.is_empty():
		return "no scenarios; each .map needs its .map.scen, in UTF-8"
	for trip in trips:
		var row: Array = rows[(2 * trip + 1) * rows.size() / (2 * trips)]
		level.starts.append(row[0])
		level.goals.append(row[1])
	rows.sort_custom(func(one, other): return one[2] < other[2])
	level.scenarios = rows
	return ""
