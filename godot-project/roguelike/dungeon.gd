class_name RoguelikeDungeon
## The rules of a small roguelike: a hero, doors, gold, and goblins that share three fields.

const DOORS := 1
const SIGHT_RADIUS := 9.0
const GOBLIN_HEALTH := 2
## `@` is the hero, `g` a goblin, `$` gold, `+` a door and `=` a window.
const ROWS: Array[String] = [
	"#######################################",
	"#.......#...............#.............#",
	"#.......#...............#...$.....g...#",
	"#..@....+...#...#...#...+.............#",
	"#.......#...............#....##.##....#",
	"#.......=...............#....#...#....#",
	"#.......=...#...#...#...=....#.$.#....#",
	"####+####............g..=....#####....#",
	"#.......#...............#.............#",
	"#.......#...#...#...#...#######+#######",
	"#..$....#..........g....#.............#",
	"#.......#...............#..g..........#",
	"#.......#######+###==####......#......#",
	"#.......#...............#.....###.....#",
	"#...g...+...............+......#......#",
	"#.......#....#.....$....#.............#",
	"#.......#....#..........#..........$..#",
	"#.......#....#..........#.............#",
	"#######################################",
]

var map: FastGridMap
var hero: Vector2i
## The health of each goblin, by its cell.
var goblins := {}
var gold: Array[Vector2i] = []
## The result of `FastGridMap.get_fog_of_war_image()`.
var fog: Image
var gold_collected := 0
var hits_taken := 0
## Doors are in a layer only so that they separate rooms. Everyone can walk through them.
var _walker := FastGridAgent.new()


func _init() -> void:
	map = FastGridMap.from_text(ROWS, {"@": false, "g": false, "$": false, "+": false, "=": true})
	map.diagonal_mode = FastGridMap.DIAGONAL_MODE_ONLY_IF_NO_OBSTACLES
	_walker.blocking_layers = 0
	for y: int in ROWS.size():
		for x: int in ROWS[y].length():
			_add(ROWS[y][x], Vector2i(x, y))
	_look()


func is_closed_door(cell: Vector2i) -> bool:
	return map.is_opaque(cell) and not map.is_solid(cell)


func get_step_toward(cell: Vector2i) -> Vector2i:
	var cells := map.find_path(hero, cell, _walker).get_cells()
	return cells[1] if cells.size() > 1 else hero


## The hero attacks or enters a neighbouring cell, or waits on its own. Then the goblins act.
func take_turn(cell: Vector2i) -> void:
	if cell in goblins:
		goblins[cell] -= 1
		if goblins[cell] == 0:
			goblins.erase(cell)
	elif not map.is_solid(cell):
		hero = cell
		gold_collected += int(cell in gold)
		_enter(cell)
	_move_goblins()
	_look()


func _add(letter: String, cell: Vector2i) -> void:
	match letter:
		"@":
			hero = cell
		"g":
			goblins[cell] = GOBLIN_HEALTH
		"$":
			gold.append(cell)
		"+":
			map.set_layer(cell, DOORS)
			map.set_opacity(cell, FastGridMap.OPACITY_OPAQUE)
		"=":
			map.set_opacity(cell, FastGridMap.OPACITY_TRANSPARENT)


func _move_goblins() -> void:
	var chase := map.flood_toward([hero], 20, _walker)
	var greed := map.flood_toward(gold, 6, _walker)
	var desire := FastGridField.combine({chase: 1.0, greed: 2.0})
	var flee := map.flood_away([hero], 20, _walker)
	var hero_room := map.get_room_id(hero, 1 << (DOORS - 1))
	for cell: Vector2i in goblins.keys():
		var is_hurt: bool = goblins[cell] < GOBLIN_HEALTH
		var shares_room := map.get_room_id(cell, 1 << (DOORS - 1)) == hero_room and hero_room >= 0
		if not (is_hurt or shares_room or map.can_see(cell, hero, SIGHT_RADIUS)):
			continue
		var next := (flee if is_hurt else desire).get_next_free_cell(cell, goblins)
		if next == hero or (next == cell and chase.get_next_cell(cell) == hero):
			hits_taken += 1
		elif next != cell:
			goblins[next] = goblins[cell]
			goblins.erase(cell)
			_enter(next)


## Takes any gold on the cell, and opens any door.
func _enter(cell: Vector2i) -> void:
	gold.erase(cell)
	map.set_opacity(cell, FastGridMap.OPACITY_AUTO)


func _look() -> void:
	fog = map.get_fog_of_war_image([hero], SIGHT_RADIUS, fog)
