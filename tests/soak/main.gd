extends Node
## Threads search, edit and save one map, while others are freed in mid-search. The argument is the
## number of seconds.
##
## An editor only ever opens or shuts one door in a single call, so every snapshot of the shared map
## is one of a few states, whose costs the engine's class has worked out beforehand.

const SIDE := 96
const DOORS := 4
const TRIPS := 12

var _shared := FastGridMap.new()
var _states: Array[PackedByteArray] = []
var _ends: Array[Vector2i] = []
## For each trip, its cost in each state.
var _costs := []
var _mutex := Mutex.new()
var _counts := {true: 0, false: 0}
var _is_over := false


func _ready() -> void:
	var seconds := float(OS.get_cmdline_user_args()[0])
	_build()
	var threads := []
	for work in [_search, _search, _edit, _save, _abandon]:
		threads.append(Thread.new())
		threads[-1].start(_repeat.bind(work, threads.size()))
	var began := Time.get_ticks_msec()
	var megabytes := []
	var dice := RandomNumberGenerator.new()
	while Time.get_ticks_msec() - began < seconds * 1000:
		var trip := dice.randi() % TRIPS
		var path: FastGridPath = await _shared.request_path(_ends[trip], _ends[trip + 1]).completed
		_note(_is_among(path.cost, _costs[trip]))
		if Time.get_ticks_msec() - began > megabytes.size() * seconds * 100:
			megabytes.append(_megabytes())
	_is_over = true
	threads.map(func(thread): thread.wait_to_finish())
	print("%d answers, %d wrong. MB at each tenth: %s" % [_counts[true], _counts[false], megabytes])
	# Pools and caches fill in the first minute.
	var is_flat: bool = seconds < 300 or megabytes[-1] <= megabytes[2] * 1.1
	if _counts[false] == 0 and _counts[true] > 0 and is_flat:
		print("Every answer was right.")
	get_tree().quit()


func _build() -> void:
	var dice := RandomNumberGenerator.new()
	dice.seed = 1
	var grid := AStarGrid2D.new()
	grid.region = Rect2i(0, 0, SIDE, SIDE)
	grid.update()
	for _rock in SIDE * SIDE / 5:
		grid.set_point_solid(Vector2i(dice.randi() % SIDE, dice.randi() % SIDE))
	grid.fill_solid_region(Rect2i(SIDE / 2, 0, 2, SIDE))
	for end in TRIPS + 1:
		_ends.append(Vector2i(end % 2 * (SIDE - 1), dice.randi() % SIDE))
		grid.set_point_solid(_ends[-1], false)
		_costs.append([])
	for state in 1 << DOORS:
		for door in DOORS:
			grid.fill_solid_region(_door(door), state >> door & 1 == 0)
		_shared.copy_from_grid(grid)
		_states.append(_shared.get_solids())
		for trip in TRIPS:
			var points := grid.get_point_path(_ends[trip], _ends[trip + 1])
			var cost := INF if points.is_empty() else 0.0
			for at in range(1, points.size()):
				cost += points[at].distance_to(points[at - 1])
			_costs[trip].append(cost)


static func _door(number: int) -> Rect2i:
	return Rect2i(SIDE / 2, 8 + number * 24, 2, 4)


func _repeat(work: Callable, number: int) -> void:
	var dice := RandomNumberGenerator.new()
	dice.seed = number
	while not _is_over:
		work.call(dice, dice.randi() % TRIPS)
		OS.delay_usec(100)


func _search(dice: RandomNumberGenerator, trip: int) -> void:
	var search := _shared.start_search(_ends[trip], _ends[trip + 1])
	while not search.advance(dice.randi_range(1, 50)):
		pass
	_note(_is_among(search.get_path().cost, _costs[trip]))
	_note(_is_among(_shared.flood([_ends[trip]]).get_cost(_ends[trip + 1]), _costs[trip]))


func _edit(dice: RandomNumberGenerator, _trip: int) -> void:
	_shared.fill_solid_region(_door(dice.randi() % DOORS), dice.randf() < 0.5)
	if dice.randi() % 200 == 0:
		_shared.bake_async()


## A saved map is one whole state, and has that state's costs.
func _save(_dice: RandomNumberGenerator, trip: int) -> void:
	var copy := FastGridMap.new()
	copy.load_bytes(_shared.to_bytes())
	var state := _states.find(copy.get_solids())
	var cost := copy.find_path(_ends[trip], _ends[trip + 1]).cost
	_note(state >= 0 and _is_among(cost, [_costs[trip][state]]))


## A search keeps its snapshot, though its map is edited and then freed.
func _abandon(dice: RandomNumberGenerator, trip: int) -> void:
	var state := dice.randi() % _states.size()
	var map := FastGridMap.new()
	map.region = _shared.region
	map.set_solids(_states[state])
	var sliced := map.start_search(_ends[trip], _ends[trip + 1])
	sliced.advance(5)
	var requested := map.request_path(_ends[trip], _ends[trip + 1])
	map.fill_solid_region(map.region)
	map = null
	for search in [sliced, requested]:
		_note(_is_among(search.finish().cost, [_costs[trip][state]]))


static func _is_among(cost: float, costs: Array) -> bool:
	return costs.any(func(other): return cost == other or absf(cost - other) < 1e-3)


func _note(is_right: bool) -> void:
	_mutex.lock()
	_counts[is_right] += 1
	_mutex.unlock()


## 0 where `ps` is missing.
static func _megabytes() -> int:
	var output := [""]
	if OS.get_name() != "Windows":
		OS.execute("ps", ["-o", "rss=", "-p", str(OS.get_process_id())], output)
	return int(output[-1]) >> 10
