//! The formatters and linters.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::project::{self, Project};
use crate::{files, process, python};

const GDTOOLKIT: &str = "gdtoolkit==4.5.0";

pub fn rustfmt() -> Result<()> {
    need_component("fmt", "rustfmt")?;
    process::run(&mut process::cargo("fmt --all --check"))
}

pub fn clippy() -> Result<()> {
    need_component("clippy", "clippy")?;
    process::run(&mut process::cargo("clippy --locked --workspace --all-targets -- -D warnings"))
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
    process::run(Command::new("rustup").args(["component", "add", component]))
}
