extends Suite
## Plays the manual's recipes for a tactics game and a roguelike, with several units on random maps.

const ALLIES := 1
const ENEMIES := 2
const ZONE := 3


func test_units_respect_every_zone_and_never_share_a_cell() -> void:
	var soldier := Maps.agent({"pass_through_layers": 1, "stopping_layers": 4})
	var orc := Maps.agent({"pass_through_layers": 2})
	orc.set_layer_cost(ZONE, 0)
	var attacks := 0
	for number in 8:
		var dice := seeded(number)
		var map := Maps.noisy(10 + number)
		map.tile_shape = [TileSet.TILE_SHAPE_SQUARE, TileSet.TILE_SHAPE_HEXAGON][number % 2]
		map.diagonal_cost = 1
		var units := _scatter(map, dice, 8)
		for turn in 40:
			var index := turn % 8
			var enemies := units.slice(4)
			_fill_layers(map, units.slice(0, 4), enemies)
			if index < 4:
				var reach := map.flood([units[index]], 5, soldier)
				for cell in reach.get_cells().slice(1):
					var passed := reach.get_path(cell).get_cells().slice(1, -1)
					var is_in_zone := func(at): return enemies.any(_is_beside.bind(at, map))
					check(not cell in units and not passed.any(is_in_zone), "map %d" % number)
				units[index] = pick(dice, reach.get_cells())
				continue
			var path := map.find_path_to_range(units[index], units[index - 4], 1, 0, true, orc)
			if path.is_found():
				var part := path.get_part_within(4)
				units[index] = part.get_cells()[-1]
				same(part.is_found(), _is_beside(units[index], units[index - 4], map))
				same(units.count(units[index]), 1)
				attacks += int(part.is_found())
	check(attacks > 40, str(attacks))


func test_a_unit_among_zones_moves_whenever_a_route_to_a_firing_position_exists() -> void:
	var soldier := Maps.agent({"pass_through_layers": 1, "stopping_layers": 4})
	var stops := 0
	for number in 100:
		var map := Maps.noisy(8 + number % 6)
		map.diagonal_cost = 1
		var units := _scatter(map, seeded(number), 9)
		for turn in 20:
			var index := turn % 4
			var target: Vector2i = units[4 + index]
			_fill_layers(map, units.slice(0, 4), units.slice(4))
			var has_route := func(cell):
				var turns := map.find_turns(units[index], cell, INF, soldier)
				return not turns.is_empty() and turns[-1].is_found()
			var path := map.find_path_to_range(units[index], target, 1, 1, true, soldier)
			same(path.get_cell_count() > 0, map.get_ring(target, 1).any(has_route), str(number))
			if path.get_cell_count() > 0:
				var end := path.get_part_within(5).get_cells()[-1]
				check(map.flood([units[index]], 5, soldier).is_reached(end))
				check(path.is_found() or end != units[index])
				units[index] = end
			stops += int(path.is_partial())
	check(stops > 20, str(stops))


func test_monsters_in_a_layer_surround_the_hero_and_then_flee() -> void:
	var walker := FastGridAgent.new()
	walker.set_layer_cost(1, 0)
	for number in 8:
		var map := Maps.noisy(12 + number)
		map.diagonal_cost = 1
		var units := _scatter(map, seeded(number), 7)
		units.map(map.set_layer.bind(1))
		for flood in [map.flood_toward, map.flood_away]:
			for turn in 40:
				var field: FastGridField = flood.call([units[0]], 60, walker)
				for index in range(1, 7):
					var next := field.get_next_free_cell(units[index], 1)
					if next != units[index]:
						check(next in map.get_neighbors(units[index], walker) and not next in units)
					map.set_layer(units[index], 1, false)
					map.set_layer(next, 1)
					units[index] = next
			var beside := units.slice(1).filter(_is_beside.bind(units[0], map)).size()
			check(beside >= 2 if flood == map.flood_toward else beside == 0, "map %d" % number)


static func _is_beside(cell: Vector2i, other: Vector2i, map: FastGridMap) -> bool:
	return map.get_distance(cell, other) <= 1


## Different cells of one area.
static func _scatter(map: FastGridMap, dice: RandomNumberGenerator, count: int) -> Array:
	var open := Array(map.get_area_cells(Vector2i.ZERO))
	return range(count).map(func(_index): return open.pop_at(dice.randi() % open.size()))


static func _fill_layers(map: FastGridMap, allies: Array, enemies: Array) -> void:
	for layer in [ALLIES, ENEMIES, ZONE]:
		map.fill_layer_region(map.region, layer, false)
	allies.map(map.set_layer.bind(ALLIES))
	for enemy in enemies:
		map.set_layer(enemy, ENEMIES)
		map.get_ring(enemy, 1).map(map.set_layer.bind(ZONE))
