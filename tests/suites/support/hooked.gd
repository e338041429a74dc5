class_name Hooked
## Subclasses of either grid class whose overrides call a lambda, and keep a record.

const HEAD := "extends %s\nvar calls := []\nvar compute: Callable\nvar estimate: Callable\n"
const HOOK := """
func _{0}_cost(from, to):
	calls.append(["{0}", from, to])
	return {0}.call(self, from, to)
"""

static var _scripts := {}


## Overrides only the hooks for which a lambda is given. A lambda takes the grid and two cells.
static func make(base: String, compute := Callable(), estimate := Callable()):
	var source := HEAD % base
	source += HOOK.format(["compute"]) if compute else ""
	source += HOOK.format(["estimate"]) if estimate else ""
	if source not in _scripts:
		_scripts[source] = GDScript.new()
		_scripts[source].source_code = source
		_scripts[source].reload()
	var grid = _scripts[source].new()
	grid.compute = compute
	grid.estimate = estimate
	return grid
