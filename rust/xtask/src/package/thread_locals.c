// Emscripten's loader calls this whenever a thread starts, so that the library can set up that
// thread's thread-local variables.

void *aligned_alloc(unsigned long alignment, unsigned long size);
void __wasm_init_tls(void *block);

// A browser's worker runs one thread at a time, so each thread reuses the block of the one before.
__attribute__((export_name("_emscripten_tls_init"))) void *set_up_thread_locals(void) {
	void *block = __builtin_wasm_tls_base();
	if (!block) {
		unsigned long alignment = __builtin_wasm_tls_align();
		block = aligned_alloc(alignment, (__builtin_wasm_tls_size() / alignment + 1) * alignment);
	}
	__wasm_init_tls(block);
	return block;
}
