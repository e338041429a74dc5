//! The formatters and linters.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::project::{self, Project};
use crate::{addon, engine_api, files, process, python};

const GDTOOLKIT: &str = "gdtoolkit==4.5.0";
const DOWNLOAD_LIMIT: Duration = Duration::from_secs(120);

pub fn rustfmt() -> Result<()> {
    need_component("fmt", "rustfmt")?;
    process::run(&mut process::cargo("fmt --all --check"))
}

pub fn clippy() -> Result<()> {
    need_component("clippy", "clippy")?;
    process::run(&mut process::cargo("clippy --locked --workspace --all-targets -- -D warnings"))
}

/// Compiles the binding with 64-bit reals. The standard API file serves, because nothing is run.
pub fn double_precision() -> Result<()> {
    let (api, json) = (files::target().join("extension_api.json"), engine_api::oldest_json());
    // Writing the file again would make cargo generate the bindings again.
    if !fs::read_to_string(&api).is_ok_and(|old| old == json) {
        fs::write(&api, &*json)?;
    }
    process::run(addon::select_package(&mut process::cargo("check --locked"), Some(&api)))
}

pub fn gdlint() -> Result<()> {
    let mut gdlint = Command::new(python::tools(&[GDTOOLKIT])?.join("gdlint"));
    for folder in ["addons", "godot-project", "tests"] {
        gdlint.args(scripts(&files::workspace().join(folder))?);
    }
    process::run(gdlint.current_dir(files::workspace()))
}

/// Has Godot compile each script of a project whose settings make untyped declarations errors.
pub fn types(project: &Project) -> Result<()> {
    scripts(&project.folder)?.iter().try_for_each(|script| {
        project::check(project.headless().args(["--check-only", "--script"]).arg(script)).map(drop)
    })
}

fn scripts(folder: &Path) -> Result<Vec<PathBuf>> {
    Ok(files::list(folder)?
        .into_iter()
        .filter(|file| file.extension().is_some_and(|end| end == "gd"))
        .collect())
}

fn need_component(subcommand: &str, component: &str) -> Result<()> {
    if process::cargo(subcommand).arg("--version").output()?.status.success() {
        return Ok(());
    }
    // rustup waits for a long time where it cannot download.
    let mut rustup = Command::new("rustup");
    let run = process::capture(rustup.args(["component", "add", component]), DOWNLOAD_LIMIT)?;
    ensure!(
        run.status.is_some_and(|status| status.success()),
        "{component} is missing; install it with `rustup component add {component}`\n{}",
        run.output
    );
    Ok(())
}
