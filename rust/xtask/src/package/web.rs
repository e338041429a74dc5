//! Links the libraries for the web. Rust's own linker makes the side module that Emscripten would,
//! and Godot gives it the C library as it loads it.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use super::{cross, tools};
use crate::process;

/// Links the static library in `folder`, and returns the path of the result.
pub fn link(folder: &Path, has_threads: bool) -> Result<PathBuf> {
    let mut linker = Command::new(tools::rust_lld()?);
    let options = "-flavor wasm -shared --experimental-pic -Bsymbolic --no-export-dynamic \
        --strip-all --unresolved-symbols=import-dynamic --export=fast_grid_init";
    linker.current_dir(folder).args(options.split(' '));
    linker.arg(compile(folder, "unwind.s", include_str!("unwind.s"), "-mexception-handling")?);
    if has_threads {
        let options = "-O2 -fPIC -matomics -mbulk-memory";
        linker.arg(compile(folder, "thread_locals.c", include_str!("thread_locals.c"), options)?);
        // An imported memory may not be able to grow beyond the limit that the library declares.
        linker.args(["--shared-memory", "--max-memory=4294967296"]);
    }
    process::run(linker.args(["libfast_grid_godot.a", "-o", "fast_grid_godot.wasm"]))?;
    Ok(folder.join("fast_grid_godot.wasm"))
}

fn compile(folder: &Path, name: &str, source: &str, options: &str) -> Result<PathBuf> {
    let (file, object) = (folder.join(name), folder.join(name).with_extension("o"));
    std::fs::write(&file, source)?;
    let mut clang = cross::zig()?;
    clang.args(["clang", "--target=wasm32-emscripten", "-c"]).args(options.split(' '));
    process::run(clang.arg(file).arg("-o").arg(&object))?;
    Ok(object)
}
