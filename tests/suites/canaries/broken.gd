extends Suite
## Broken on purpose. `cargo xtask test` runs each alone, and expects that run to fail.


func test_that_is_wrong() -> void:
	same(1, 2)


func test_that_checks_nothing() -> void:
	pass


func test_that_logs_an_error() -> void:
	check(not FastAStarGrid2D.new().is_point_solid(Vector2i.ZERO))


func test_that_has_a_script_error() -> void:
	check(true)
	var nothing = null
	nothing.update()


func test_that_leaks() -> void:
	check(Node.new() != null)


func test_that_quits() -> void:
	check(true)
	tree.quit(0)
	await tree.create_timer(5.0).timeout


func test_that_crashes() -> void:
	check(true)
	OS.crash("on purpose")


func test_that_hangs() -> void:
	while check(true):
		OS.delay_msec(100)
