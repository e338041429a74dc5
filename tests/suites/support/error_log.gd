class_name ErrorLog
extends Logger
## Collects what any thread logs as an error. Warnings are let pass.

var _mutex := Mutex.new()
var _messages := []


func _log_error(_function, _file, _line, code, rationale, _notify, error_type, _traces) -> void:
	if error_type != ERROR_TYPE_WARNING:
		_mutex.lock()
		_messages.append(rationale if rationale else code)
		_mutex.unlock()


## The errors since the last call.
func take() -> Array:
	_mutex.lock()
	var messages := _messages
	_messages = []
	_mutex.unlock()
	return messages
