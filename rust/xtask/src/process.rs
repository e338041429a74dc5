//! Runs other programs.

use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use wait_timeout::ChildExt;

pub struct Run {
    /// `None` if it was stopped at its time limit.
    pub status: Option<ExitStatus>,
    /// Both streams, interleaved.
    pub output: String,
}

pub fn cargo(arguments: &str) -> Command {
    let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.current_dir(crate::files::workspace()).args(arguments.split(' '));
    cargo
}

/// Runs to the end with its output shown, and fails if it does.
pub fn run(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| cannot_start(command))?;
    ensure!(status.success(), "{} failed ({status})", command.get_program().display());
    Ok(())
}

pub fn capture(command: &mut Command, limit: Duration) -> Result<Run> {
    let log = tempfile::NamedTempFile::new()?;
    command
        .stdin(Stdio::null())
        .stdout(log.as_file().try_clone()?)
        .stderr(log.as_file().try_clone()?);
    let mut child = command.spawn().with_context(|| cannot_start(command))?;
    let status = child.wait_timeout(limit)?;
    if status.is_none() {
        child.kill()?;
        child.wait()?;
    }
    Ok(Run { status, output: String::from_utf8_lossy(&std::fs::read(log.path())?).into_owned() })
}

fn cannot_start(command: &Command) -> String {
    format!("cannot start {}; is it installed?", command.get_program().display())
}
