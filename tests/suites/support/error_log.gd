class_name ErrorLog
extends RefCounted
## Collects what any thread logs as an error. Warnings are let pass.
##
## It reads the log file, because the `Logger` class is too new for some supported versions.

const HEADING := "(?:USER )?(?:SCRIPT |SHADER )?ERROR: "

var _entry := RegEx.create_from_string("(?ms)^%s(.*?)\\n(?= *at: |%s|\\z)" % [HEADING, HEADING])
var _file := FileAccess.open(
	ProjectSettings.get_setting("debug/file_logging/log_path"), FileAccess.READ
)
var _offset := _file.get_length()


## The errors since the last call.
func take() -> Array:
	var length := _file.get_length()
	if length == _offset:
		return []
	_file.seek(_offset)
	var text := _file.get_buffer(length - _offset).get_string_from_utf8()
	_offset = length
	return _entry.search_all(text).map(func(found): return found.get_string(1))
