class_name Bench
extends RefCounted
## Times two sides of a job in turn, and keeps the table.

## Each side runs until it has had this long, in microseconds, so that short passes are repeated.
const PATIENCE := 300_000
const MAX_TRIP_PASSES := 15

var levels: Array[Level] = []
var shrink: int
var _only := PackedStringArray()
var _rows: Array[String] = []
var _baking_rows: Array[String] = []
var _growth_rows: Array[String] = []
## For each `[level, weighted]`, the times of an engine query that have been measured so far.
var _engine_times := {}
var _disagreements := 0


func _init(only: String, divisor: int) -> void:
	for text in only.to_lower().split(","):
		if text.strip_edges():
			_only.append(text.strip_edges())
	shrink = divisor


func side(full: int) -> int:
	return full / shrink


func wants(job: String) -> bool:
	return _only.is_empty() or Array(_only).any(job.to_lower().contains)


## The median microseconds of a pass of each side. They take turns, so that drift hits both.
func race(engine: Callable, ours: Callable) -> Vector2:
	var times := [[], []]
	var spent := [0, 0]
	while spent.min() < PATIENCE / shrink / shrink and times.map(len).max() < 99:
		var side_index := int(spent[1] < spent[0])
		var began := Time.get_ticks_usec()
		[engine, ours][side_index].call()
		times[side_index].append(maxi(Time.get_ticks_usec() - began, 1))
		spent[side_index] += times[side_index][-1]
	return Vector2(median(times[0]), median(times[1]))


## Returns the median microseconds of a query on each side. Each pass takes new `Trips` from
## `next_trips`, and gives them to both sides. `check` gets the trips and what each side returned.
func race_trips(
	next_trips: Callable, baseline: Callable, ours: Callable, check: Callable
) -> Vector2:
	var times := [[], []]
	var spent := 0.0
	while spent < PATIENCE / shrink / shrink and times[0].size() < MAX_TRIP_PASSES:
		var trips: Trips = next_trips.call()
		var answers := []
		for side_index in 2:
			var ask: Callable = [baseline, ours][side_index]
			# A few other trips come first, to take up the costs that a game pays only once.
			ask.call(next_trips.call(mini(trips.size(), 2)))
			var usec := time(func(): answers.append(ask.call(trips)))
			times[side_index].append(usec / trips.size())
			spent += usec
		check.call(trips, answers[0], answers[1])
	return Vector2(median(times[0]), median(times[1]))


## Like `race_trips`, for one side alone.
func time_trips(next_trips: Callable, ask: Callable) -> float:
	var nothing := func(_trips): return null
	return race_trips(next_trips, nothing, ask, func(_trips, _none, _answers): pass).y


## Returns the microseconds of an engine query on the level. Rows share this figure, because the
## engine is slow. It is the mean of two measurements, which are made here if no job has made them.
func engine_time(level: Level, weighted := false) -> float:
	while _engine_times.get([level, weighted], []).size() < 2:
		var grid: AStarGrid2D = level.fill(AStarGrid2D.new(), weighted)
		var ask := func(trips: Trips): return trips.ask_engine(grid)
		add_engine_time(level, weighted, time_trips(level.new_trips, ask))
	return (_engine_times[[level, weighted]][0] + _engine_times[[level, weighted]][1]) / 2


func add_engine_time(level: Level, weighted: bool, usec: float) -> void:
	_engine_times.get_or_add([level, weighted], []).append(usec)


## Returns the microseconds that one call of `job` takes.
static func time(job: Callable) -> float:
	var began := Time.get_ticks_usec()
	job.call()
	return maxi(Time.get_ticks_usec() - began, 1)


static func dice(number := 1) -> RandomNumberGenerator:
	var random := RandomNumberGenerator.new()
	random.seed = number
	return random


static func median(values: Array) -> float:
	values.sort()
	return values[values.size() / 2]


func agree(is_same: bool, what: String) -> void:
	if not is_same:
		_disagreements += 1
		printerr("The answers differ: ", what)


func agree_on_costs(theirs: Array, ours: Array, what: String) -> void:
	agree(theirs.size() == ours.size(), what)
	for trip in mini(theirs.size(), ours.size()):
		var margin := minf(theirs[trip], ours[trip]) * 1e-4
		agree(theirs[trip] == ours[trip] or absf(theirs[trip] - ours[trip]) <= margin, what)


## Adds a row. `measure` gives the engine's figure and ours for a level, as a `Vector2`. It may give
## a `Vector4` instead, which adds the milliseconds of baking and the baked bytes for each cell.
func each_level(job: String, target: String, measure: Callable) -> void:
	if not wants(job):
		return
	print("\n", job)
	var logs := Vector2.ZERO
	var worst := INF
	var bakes := []
	for level in levels:
		var figures = measure.call(level)
		var pair := Vector2(figures.x, figures.y)
		if figures is Vector4:
			bakes.append(Vector2(figures.z, figures.w))
		print("  %-16s %12.2f %10.2f %9.2fx" % [level.title, pair.x, pair.y, pair.x / pair.y])
		logs += Vector2(log(pair.x), log(pair.y)) / levels.size()
		worst = minf(worst, pair.x / pair.y)
	_add_row(job, target, Vector2(exp(logs.x), exp(logs.y)), "%.2f" % worst)
	if bakes:
		var mean: Vector2 = bakes.reduce(func(sum, one): return sum + one) / bakes.size()
		var most: Vector2 = bakes.reduce(func(high, one): return high.max(one))
		_baking_rows.append(_row(job, [mean.x, most.x, mean.y, most.y]))


func once(job: String, target: String, measure: Callable) -> void:
	if wants(job):
		_add_row(job, target, measure.call(), "")


## Adds a row to the growth table. `measure` gives the microseconds of a job at its usual size and
## at ten times that size.
func growth(job: String, measure: Callable) -> void:
	if wants(job):
		var pair: Vector2 = measure.call()
		_growth_rows.append(_row(job, [pair.x, pair.y, pair.y / pair.x]))


func report() -> bool:
	if _rows.is_empty() and _growth_rows.is_empty():
		printerr("No job has '%s' in its name." % "' or '".join(_only))
		return false
	print("\nMicroseconds unless stated; geometric means over %d maps." % levels.size())
	_print_table("| Job | Baseline | FastGrid | Ratio | Worst map | Target |", _rows)
	_print_table("| Job | Mean bake, ms | Longest | Mean bytes a cell | Most |", _baking_rows)
	_print_table("| Job | Usual size | Ten times the size | Growth |", _growth_rows)
	print("\nAll answers agreed." if _disagreements == 0 else "\nSome answers differed.")
	return _disagreements == 0


## The memory that the process holds, in bytes; NAN where `ps` is missing.
static func resident_bytes() -> float:
	var output := []
	var status := OS.execute("ps", ["-o", "rss=", "-p", str(OS.get_process_id())], output)
	return float(output[0]) * 1024 if status == 0 else NAN


func _add_row(job: String, target: String, pair: Vector2, worst: String) -> void:
	_rows.append(_row(job, [pair.x, pair.y, pair.x / pair.y]) + " %s | %s |" % [worst, target])


static func _row(job: String, figures: Array) -> String:
	return "| %s | %s |" % [job, " | ".join(figures.map(_three_digits))]


static func _print_table(heading: String, rows: Array[String]) -> void:
	if rows:
		print("\n%s\n%s|\n%s" % [heading, "| --- ".repeat(heading.count("|") - 1), "\n".join(rows)])


static func _three_digits(value: float) -> String:
	return "%.*f" % [0 if value >= 100 else 1 if value >= 10 else 2 if value >= 1 else 3, value]
