//! Finds or fetches Godot, and tells a good run from a bad one.

mod official;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail};
use official::Release;

use crate::files;
use crate::process::{self, Run};

const DEBIAN_TEMPLATE: &str = "godot-template-release";

/// `$GODOT`, else the PATH, else a copy that is cached or can be fetched.
pub fn editor() -> Result<PathBuf> {
    if let Some(editor) = from_variable("GODOT")? {
        return Ok(editor);
    }
    match ["godot", "godot4"].into_iter().find_map(|name| which::which(name).ok()) {
        Some(editor) => Ok(editor),
        None => own_editor(),
    }
}

/// An editor, and a release template of the same version.
pub fn exporter() -> Result<(PathBuf, PathBuf)> {
    if let Some(template) = from_variable("GODOT_TEMPLATE")? {
        return Ok((editor()?, template));
    }
    for find in [editor, own_editor] {
        let editor = find()?;
        let template = editor.with_file_name(DEBIAN_TEMPLATE);
        if template.is_file() {
            return Ok((editor, template));
        }
    }
    let release = Release::pinned()?;
    Ok((release.editor()?, release.template()?))
}

fn from_variable(name: &str) -> Result<Option<PathBuf>> {
    let Some(value) = std::env::var_os(name).filter(|value| !value.is_empty()) else {
        return Ok(None);
    };
    let found =
        which::which(&value).ok().or(Some(PathBuf::from(&value)).filter(|path| path.is_file()));
    let problem =
        || format!("${name} is {}, which is no program; correct it or unset it", value.display());
    Ok(Some(std::path::absolute(found.with_context(problem)?)?))
}

fn own_editor() -> Result<PathBuf> {
    let release = Release::pinned()?;
    let system = std::fs::read_to_string(Path::new("/etc/os-release")).unwrap_or_default();
    if !release.has_editor()
        && std::env::var_os("GODOT_VERSION").is_none()
        && system.lines().any(|line| line == "ID=debian")
    {
        let folder = files::cache()?.join("debian-godot");
        let script = files::workspace().join("rust/xtask/debian-godot.sh");
        match process::run(Command::new("bash").arg(script).arg(&folder).stdout(Stdio::null())) {
            Ok(()) => return Ok(folder.join("bin/godot")),
            Err(error) => {
                eprintln!("No Godot from Debian's packages ({error}); trying the official release.")
            }
        }
    }
    release.editor()
}

/// A script error, a caught panic or a leak leaves Godot's exit status at 0, so the output counts too.
pub fn judge(run: &Run) -> Result<()> {
    const ALARMS: [&str; 4] = ["SCRIPT ERROR", "[panic", "leaked at exit", "still in use at exit"];
    // One test causes a panic on purpose, to show that the other followers keep moving. The
    // heading of a backtrace is ignored too, because each panic has a line of its own before it.
    const EXPECTED: [&str; 2] = ["a test asked for this panic", "[panic backtrace]"];
    let mut lines =
        run.output.lines().filter(|line| !EXPECTED.iter().any(|end| line.ends_with(end)));
    if let Some(line) = lines.find(|line| ALARMS.iter().any(|alarm| line.contains(alarm))) {
        bail!("Godot reported: {line}");
    }
    match run.status {
        None => bail!("Godot ran past its time limit"),
        Some(status) if !status.success() => bail!("Godot ended badly ({status})"),
        Some(_) => Ok(()),
    }
}
