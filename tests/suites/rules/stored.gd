extends Suite
## Rules, agents and worlds as resources.

const WORLD := preload("res://rules/world.gd")
const SETTINGS := {
	"size": 2,
	"wall_distance": 3,
	"wall_cost": 1.5,
	"turn_cost": 0.25,
	"crossing_cost": INF,
	"blocking_layers": 5,
	"stopping_layers": 2,
	"allowed_region": Rect2i(1, 2, 3, 4),
	"allowed_cells": [Vector2i(1, 2)],
}


static func sample() -> FastGridWorld:
	var world: FastGridWorld = WORLD.sample()
	var map := Maps.open(40, 2)
	map.tile_shape = TileSet.TILE_SHAPE_HEXAGON
	map.tile_layout = TileSet.TILE_LAYOUT_STAIRS_DOWN
	map.tile_offset_axis = TileSet.TILE_OFFSET_AXIS_VERTICAL
	map.wrap_x = true
	map.set_terrain(Vector2i(39, 1), 200)
	map.set_layer(Vector2i(1, 0), 32)
	map.set_layer_name(32, 'Türen "门"\n')
	map.set_edge_blocked(Vector2i(0, 0), Vector2i(39, 0), true, true)
	map.set_stop(Vector2i(2, 0))
	map.set_crossing(Vector2i(3, 0))
	map.remove_link(map.add_link(Vector2i(0, 0), Vector2i(1, 1), 1.0))
	map.set_link_enabled(map.add_link(Vector2i(0, 0), Vector2i(9, 1), 0.1, true), false)
	world.add_floor(map)
	world.set_meta("agent", _agent())
	return world


func test_a_world_survives_files_and_copies_and_the_stored_sample_opens() -> void:
	var world := sample()
	var copies := [load("res://rules/format_2.tres"), world.duplicate(), world.duplicate(true)]
	for copy in copies + ["tres", "res"].map(func(extension): return reloaded(world, extension)):
		same(copy.data, world.data)
		same(copy.find_path(WORLD.FROM, WORLD.TO).cost, 8.5)
		var map: FastGridMap = copy.get_floor(2)
		same(map.to_bytes(), world.get_floor(2).to_bytes())
		same(
			[map.tile_shape, map.tile_layout, map.tile_offset_axis, map.wrap_x, map.wrap_y],
			[3, 3, 1, true, false]
		)
		same([map.get_terrain(Vector2i(39, 1)), map.get_layers(Vector2i(1, 0))], [200, 1 << 31])
		check(map.is_stop(Vector2i(2, 0)) and map.is_crossing(Vector2i(3, 0)))
		check(map.is_edge_blocked(Vector2i(0, 0), Vector2i(39, 0)))
		same(
			[map.get_layer_name(32), map.get_link(2)],
			['Türen "门"\n', world.get_floor(2).get_link(2)]
		)
		var agent: FastGridAgent = copy.get_meta("agent")
		for name in SETTINGS:
			same(agent.get(name), SETTINGS[name], name)
		same([agent.terrain_costs[9], agent.travel_modes[255], agent.layer_costs[3]], [INF, 4, 2.0])


func test_links_that_cannot_be_read_are_not_lost() -> void:
	var newer: PackedByteArray = sample().data
	newer[4] = 99
	var world := FastGridWorld.new()
	world.data = newer
	refused(["format 99"])
	same(world.data, newer)


static func _agent() -> FastGridAgent:
	var agent := Maps.agent(SETTINGS)
	agent.set_terrain_cost(9, INF)
	agent.set_travel_mode(255, 4)
	agent.set_layer_cost(4, 2.0)
	return agent
