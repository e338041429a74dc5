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
	var map := level.map()
	var dice := Bench.dice(side)
	while level.scenarios.size() < maxi(trips, 1000):
		var start := Vector2i(dice.randi() % side, dice.randi() % side)
		var goal := Vector2i(dice.randi() % side, dice.randi() % side)
		if start != goal and level.is_open(start) and map.is_reachable(start, goal):
			level.scenarios.append([start, goal, NAN])
	for scenario in level.scenarios.slice(0, trips):
		level.starts.append(scenario[0])
		level.goals.append(scenario[1])
	var span := func(scenario): return scenario[0].distance_squared_to(scenario[1])
	level.scenarios.sort_custom(func(one, other): return span.call(one) < span.call(other))
	return level
