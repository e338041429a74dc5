# Godot's web build has no exceptions, so the library brings what Rust needs to catch its own panics.

	.tagtype __cpp_exception i32
	.globl __cpp_exception
	.hidden __cpp_exception
__cpp_exception:

	.text
	.globl _Unwind_RaiseException
	.hidden _Unwind_RaiseException
_Unwind_RaiseException:
	.functype _Unwind_RaiseException (i32) -> (i32)
	local.get 0
	throw __cpp_exception
	unreachable
	end_function

# Only for another language's exception, which cannot have this library's tag.
	.globl _Unwind_DeleteException
	.hidden _Unwind_DeleteException
_Unwind_DeleteException:
	.functype _Unwind_DeleteException (i32) -> ()
	end_function
