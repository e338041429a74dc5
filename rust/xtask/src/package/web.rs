//! The library for the web, without threads. Rust's own linker makes the side module that
//! Emscripten would, and Godot gives it the C library as it loads it.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use super::cross::{Cross, built_in, for_release};
use crate::process;

pub const TRIPLE: &str = "wasm32-unknown-emscripten";
pub const LIBRARY: &str = "fast_grid.web.nothreads.wasm";

pub fn library(cross: &Cross) -> Result<PathBuf> {
    let build =
        "rustc --locked --release --package fast-grid-godot --crate-type staticlib --target";
    process::run(for_release(process::cargo(build).arg(TRIPLE)))?;
    let folder = built_in(TRIPLE);
    std::fs::write(folder.join("unwind.s"), include_str!("unwind.s"))?;
    let assemble = "clang --target=wasm32-emscripten -mexception-handling -c unwind.s -o unwind.o";
    process::run(cross.zig().current_dir(&folder).args(assemble.split(' ')))?;
    let link = "-flavor wasm -shared --experimental-pic -Bsymbolic --no-export-dynamic --strip-all \
        --unresolved-symbols=import-dynamic --export=fast_grid_init unwind.o libfast_grid_godot.a -o";
    process::run(Command::new(linker()?).current_dir(&folder).args(link.split(' ')).arg(LIBRARY))?;
    Ok(folder.join(LIBRARY))
}

fn linker() -> Result<PathBuf> {
    let output = Command::new("rustc").args(["--print", "target-libdir"]).output();
    let folder = String::from_utf8(output.context("cannot start rustc")?.stdout)?;
    Ok(Path::new(folder.trim()).with_file_name("bin").join("rust-lld"))
}
