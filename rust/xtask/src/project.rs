//! A Godot project with the addon in it.

use std::env::consts::OS;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::addon::{self, Profile};
use crate::test::TIME_LIMIT;
use crate::{files, godot, process};

pub struct Project {
    pub folder: PathBuf,
    editor: PathBuf,
}

impl Project {
    pub fn at(folder: PathBuf) -> Result<Self> {
        Ok(Self { folder, editor: godot::editor()? })
    }

    /// Installs the addon in a project and imports it.
    pub fn open(folder: PathBuf, profile: Profile) -> Result<Self> {
        addon::install(&folder, profile)?;
        let project = Self::at(folder)?;
        check(project.headless().arg("--import"))?;
        Ok(project)
    }

    /// Opens a fresh copy of folders in the workspace, each laid over the last.
    pub fn stage(sources: &[&str], profile: Profile) -> Result<Self> {
        let folder = files::target().join("projects").join(sources.join("+").replace('/', "-"));
        remove(&folder)?;
        for source in sources {
            files::copy_folder(&files::workspace().join(source), &folder)?;
        }
        Self::open(folder, profile)
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.editor);
        command.arg("--path").arg(&self.folder);
        command
    }

    pub fn headless(&self) -> Command {
        let mut command = self.command();
        command.args(["--headless", "--no-header"]);
        command
    }

    /// Exports a release build, and returns its program.
    pub fn export(self) -> Result<PathBuf> {
        let (editor, template) = godot::exporter()?;
        let project = Self { editor, ..self };
        let (platform, file, program) = match OS {
            "windows" => ("Windows Desktop", "game.exe", "game.exe"),
            "macos" => ("macOS", "game.app", "game.app/Contents/MacOS/FastGrid"),
            _ => ("Linux", "game", "game"),
        };
        let preset = format!(
            "[preset.0]\nname=\"game\"\nplatform={platform:?}\nrunnable=true\n\
             export_filter=\"all_resources\"\ninclude_filter=\"\"\nexclude_filter=\"\"\n\
             [preset.0.options]\ncustom_template/release={template:?}\n\
             binary_format/architecture={:?}\napplication/bundle_identifier=\"org.example.fastgrid\"\n\
             application/modify_resources=false\n",
            if OS == "macos" { "universal" } else { addon::architecture() },
        );
        fs::write(project.folder.join("export_presets.cfg"), preset)?;
        let out = project.folder.with_extension("exported");
        remove(&out)?;
        fs::create_dir_all(&out)?;
        check(project.headless().args(["--export-release", "game"]).arg(out.join(file)))?;
        Ok(out.join(program))
    }
}

/// Runs Godot quietly, and gives its output. That is part of the error if anything went wrong.
pub fn check(command: &mut Command) -> Result<String> {
    let run = process::capture(command, TIME_LIMIT)?;
    godot::judge(&run).with_context(|| format!("{command:?} printed:\n{}", run.output))?;
    Ok(run.output)
}

fn remove(folder: &Path) -> Result<()> {
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    Ok(())
}
