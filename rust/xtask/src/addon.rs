//! Builds the library and puts the addon in a project.

use std::env::consts::{ARCH, DLL_PREFIX, DLL_SUFFIX, OS};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::{files, process};

#[derive(Clone, Copy, PartialEq)]
pub enum Profile {
    /// With overflow checks and gdext's own.
    Debug,
    Release,
}

/// The processor, as Godot names it.
pub fn architecture() -> &'static str {
    if ARCH == "aarch64" { "arm64" } else { ARCH }
}

/// Returns the folder that it filled.
pub fn install(project: &Path, profile: Profile) -> Result<PathBuf> {
    ensure!(
        project.join("project.godot").is_file(),
        "{} has no project.godot; give the folder of a Godot project",
        project.display()
    );
    let (name, built_in) = match profile {
        Profile::Debug => ("dev", "debug"),
        Profile::Release => ("release", "release"),
    };
    process::run(process::cargo("build --locked --package fast-grid-godot --profile").arg(name))?;

    let built =
        files::target().join(built_in).join(format!("{DLL_PREFIX}fast_grid_godot{DLL_SUFFIX}"));
    let platform = if OS == "macos" { OS.to_owned() } else { format!("{OS}.{}", architecture()) };
    let library = format!("bin/{DLL_PREFIX}fast_grid.{platform}{DLL_SUFFIX}");
    let (source, folder) =
        (files::workspace().join("addons/fast_grid"), project.join("addons/fast_grid"));
    if profile == Profile::Release {
        files::copy(&built, &source.join(&library))?;
    }
    files::copy_folder(&source, &folder)?;
    files::copy(&built, &folder.join(library))?;
    files::copy(&files::workspace().join("LICENSE"), &folder.join("LICENSE"))?;
    list_extension(project)?;
    Ok(folder)
}

/// Godot aborts a first headless import if it comes upon an extension that is not on this list.
fn list_extension(project: &Path) -> Result<()> {
    const ENTRY: &str = "res://addons/fast_grid/fast_grid.gdextension";
    let path = project.join(".godot/extension_list.cfg");
    let list = if path.exists() { std::fs::read_to_string(&path)? } else { String::new() };
    let others = list.lines().filter(|&line| line != ENTRY);
    std::fs::create_dir_all(project.join(".godot"))?;
    Ok(std::fs::write(path, others.chain([ENTRY, ""]).collect::<Vec<_>>().join("\n"))?)
}
