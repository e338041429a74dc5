class_name Bench
extends RefCounted
## Times two sides of a job in turn, and keeps the table.

## Each side runs until it has had this long, in microseconds, so that short passes are repeated.
const PATIENCE := 300_000

var levels: Array[Level] = []
var shrink: int
var _only: String
var _rows: Array[String] = []
var _disagreements := 0


func _init(only: String, divisor: int) -> void:
	_only = only.to_lower()
	shrink = divisor


func side(full: int) -> int:
	return full / shrink


func wants(job: String) -> bool:
	return _only.is_empty() or _only in job.to_lower()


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


static func median(values: Array) -> float:
	values.sort()
	return values[values.size() / 2]


func agree(is_same: bool, what: String) -> void:
	if not is_same:
		_disagreements += 1
		printerr("The answers differ: ", what)


## Adds a row. `measure` gives the engine's figure and ours for a level.
func each_level(job: String, target: String, measure: Callable) -> void:
	if not wants(job):
		return
	print("\n", job)
	var logs := Vector2.ZERO
	var worst := INF
	for level in levels:
		var pair: Vector2 = measure.call(level)
		print("  %-16s %12.2f %10.2f %9.2fx" % [level.title, pair.x, pair.y, pair.x / pair.y])
		logs += Vector2(log(pair.x), log(pair.y)) / levels.size()
		worst = minf(worst, pair.x / pair.y)
	_add_row(job, target, Vector2(exp(logs.x), exp(logs.y)), "%.2f" % worst)


func once(job: String, target: String, measure: Callable) -> void:
	if wants(job):
		_add_row(job, target, measure.call(), "")


func report() -> bool:
	if _rows.is_empty():
		printerr("No job has '%s' in its name." % _only)
		return false
	print("\nMicroseconds unless stated; geometric means over %d maps.\n" % levels.size())
	print("| Job | Baseline | FastGrid | Ratio | Worst map | Target |")
	print("| --- | --- | --- | --- | --- | --- |")
	print("\n".join(_rows))
	print("\nAll answers agreed." if _disagreements == 0 else "\nSome answers differed.")
	return _disagreements == 0


## The memory that the process holds, in bytes; NAN where `ps` is missing.
static func resident_bytes() -> float:
	var output := []
	var status := OS.execute("ps", ["-o", "rss=", "-p", str(OS.get_process_id())], output)
	return float(output[0]) * 1024 if status == 0 else NAN


func _add_row(job: String, target: String, pair: Vector2, worst: String) -> void:
	var figures := [pair.x, pair.y, pair.x / pair.y].map(_three_digits)
	_rows.append("| %s | %s | %s | %s | %s | %s |" % ([job] + figures + [worst, target]))


static func _three_digits(value: float) -> String:
	return "%.*f" % [0 if value >= 100 else 1 if value >= 10 else 2 if value >= 1 else 3, value]
