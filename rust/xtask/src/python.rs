//! Tools that come as Python packages.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use crate::{files, process};

/// Installs packages, unless they are in the cache, and gives the folder of their programs.
pub fn tools(packages: &[&str]) -> Result<PathBuf> {
    let environment = files::cache()?.join(packages[0].replace("==", "-"));
    let (programs, done) = (
        environment.join(if cfg!(windows) { "Scripts" } else { "bin" }),
        environment.join("installed"),
    );
    if !done.exists() {
        let python = if cfg!(windows) { "python" } else { "python3" };
        process::run(Command::new(python).args(["-m", "venv"]).arg(&environment))
            .with_context(|| format!("{} needs Python 3 with its venv module", packages[0]))?;
        process::run(
            Command::new(programs.join("python"))
                .args(["-m", "pip", "install", "--quiet"])
                .args(packages),
        )?;
        std::fs::write(done, "")?;
    }
    Ok(programs)
}
