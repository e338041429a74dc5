class_name Generated
## Seeded maps of the kinds that games have, for when no real ones are given.


static func levels(side: int, trips: int) -> Array[Level]:
	return [
		caves(side, trips), rooms(side, trips), _noise(side, trips, 10), _noise(side, trips, 30)
	]


static func caves(side: int, trips: int) -> Level:
	var noise := FastNoiseLite.new()
	noise.frequency = 0.015
	noise.fractal_octaves = 3
	return _make("caves", side, trips, func(x, y): return noise.get_noise_2d(x, y) > 0.2)


static func rooms(side: int, trips: int) -> Level:
	var is_wall := func(x, y):
		var door := 1 + hash(Vector3i(x / 16, y / 16, int(x % 16 == 0))) % 19
		return (x % 16 == 0 and y % 16 != door) or (y % 16 == 0 and x % 16 != door)
	return _make("rooms", side, trips, is_wall)


static func _noise(side: int, trips: int, percent: int) -> Level:
	var is_wall := func(x, y): return hash(Vector2i(x, y)) % 100 < percent
	return _make("noise%d" % percent, side, trips, is_wall)


static func _make(title: String, side: int, trips: int, is_wall: Callable) -> Level:
	var level := Level.open_field(side)
	level.title = title
	for y in side:
		for x in side:
			level.solids[y * side + x] = int(is_wall.call(x, y))
	var grid = level.fill(FastAStarGrid2D.new())
	var random := RandomNumberGenerator.new()
	random.seed = side
	while level.starts.size() < trips:
		var start := Vector2i(random.randi() % side, random.randi() % side)
		var goal := Vector2i(random.randi() % side, random.randi() % side)
		if grid.get_id_path(start, goal).size() > 1:
			level.starts.append(start)
			level.goals.append(goal)
	return level
