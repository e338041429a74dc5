class_name Suite
extends RefCounted
## The base of every suite. An error that a test does not expect fails it.

var errors: ErrorLog
var tree: SceneTree
var problems := []
var checks := 0


func check(holds: bool, context := "") -> bool:
	checks += 1
	if not holds:
		var callers := get_stack().filter(func(at): return "support/" not in at.source)
		problems.append("line %d: %s" % [callers[0].line if callers else 0, context])
	return holds


## Equal in type and value; floats bit for bit.
func same(actual, expected, context := "") -> bool:
	if var_to_bytes(actual) == var_to_bytes(expected):
		return check(true)
	return check(false, "%s: got %s, expected %s" % [context, actual, expected])


## The same cells, whether or not the arrays are typed.
func same_cells(actual: Array, expected: Array, context := "") -> bool:
	return same([] + actual, [] + expected, context)


## Exactly one error has been logged since the last look, and it has each of these words.
func refused(words: Array) -> void:
	var logged := errors.take()
	if check(logged.size() == 1, "expected one error with %s, got %s" % [words, logged]):
		for word in words:
			check(word in logged[0], "'%s' is not in '%s'" % [word, logged[0]])


func reloaded(resource: Resource, extension: String) -> Resource:
	var path := "res://saved_by_test." + extension
	same(ResourceSaver.save(resource, path), OK)
	var loaded := ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE)
	DirAccess.remove_absolute(path)
	return loaded


func frames(count := 3) -> void:
	for _frame in count:
		await tree.process_frame


## Waits for something to come true, and fails if it never does.
func until(is_so: Callable) -> void:
	for _frame in 6000:
		if is_so.call():
			break
		await tree.process_frame
	check(is_so.call(), "it never came true")


static func seeded(number: int) -> RandomNumberGenerator:
	var random := RandomNumberGenerator.new()
	random.seed = hash(number)
	return random


static func pick(random: RandomNumberGenerator, choices: Array):
	return choices[random.randi() % choices.size()]


static func cell_in(random: RandomNumberGenerator, region: Rect2i) -> Vector2i:
	var size := region.size.max(Vector2i.ONE)
	return region.position + Vector2i(random.randi() % size.x, random.randi() % size.y)


## A path from pairs of numbers.
static func cells(numbers: Array) -> Array[Vector2i]:
	var path: Array[Vector2i] = []
	for index in range(0, numbers.size(), 2):
		path.append(Vector2i(numbers[index], numbers[index + 1]))
	return path
