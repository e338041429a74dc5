extends Node
## Runs each job and prints a table. Arguments are `name=value`: maps, trips, only, dump, and
## shrink, which divides every size so that a test can check the answers quickly.


func _ready() -> void:
	var options := {"maps": "", "trips": "40", "only": "", "shrink": "1", "dump": ""}
	for argument in OS.get_cmdline_user_args():
		options[argument.get_slice("=", 0)] = argument.substr(argument.find("=") + 1)
	var bench := Bench.new(options.only, int(options.shrink))
	if options.maps:
		bench.levels = MovingAi.read_folder(options.maps, int(options.trips))
	else:
		bench.levels = Generated.levels(bench.side(512), int(options.trips))
	if bench.levels.is_empty():
		get_tree().quit(1)
		return
	print("Godot %s on %s" % [Engine.get_version_info().string, OS.get_processor_name()])
	DropInJobs.new(bench).run()
	MapJobs.new(bench).run()
	CallJobs.new(bench).run()
	RuleJobs.new(bench).run()
	BarrierJobs.new(bench).run()
	AgentGrowthJobs.new(bench).run()
	GameMapJobs.new(bench).run()
	GrowthJobs.new(bench).run()
	FieldJobs.new(bench).run()
	TacticsJobs.new(bench).run()
	TrafficJobs.new(bench).run()
	# The remaining jobs add nodes to the root, which is busy until this scene is ready.
	await get_tree().process_frame
	await RouteJobs.new(bench).run(get_tree())
	await WallJobs.new(bench).run(get_tree())
	await NodeJobs.new(bench).run(get_tree())
	await FollowerJobs.new(bench).run(get_tree())
	await LevelJobs.new(bench).run(get_tree())
	await CrowdJobs.new(bench).run(get_tree())
	if options.dump:
		MapJobs.new(bench).dump(options.dump)
	get_tree().quit(0 if bench.report() else 1)
