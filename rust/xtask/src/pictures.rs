//! Makes the manual's pictures from the sample project.
//!
//! The scripts in `tests/pictures` have Godot save full-colour screenshots. FFmpeg then reduces
//! their colours, to keep the files small, and joins the frames of the animation into a GIF.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::addon::Profile;
use crate::project::{self, Project};
use crate::{files, has_display, process};

const MAX_PNG_BYTES: u64 = 150_000;
const MAX_GIF_BYTES: u64 = 1_500_000;
/// This must match `FRAMES_PER_SECOND` in `tests/pictures/demo_animation.gd`.
const GIF_FRAME_RATE: &str = "20";

pub fn run() -> Result<()> {
    which::which("ffmpeg")
        .context("the pictures need FFmpeg; install it and put it on the PATH")?;
    if !has_display() {
        which::which("xvfb-run").context("there is no display; install xvfb and xauth")?;
    }
    let project = Project::stage(&["godot-project", "tests/pictures"], Profile::Release)?;
    let screenshots = tempfile::tempdir()?;
    let frames = screenshots.path().join("demo");
    fs::create_dir(&frames)?;
    for arguments in [
        "--script res://timings.gd",
        "--script res://scenes.gd --fixed-fps 60",
        "--editor res://editor.tscn",
    ] {
        take_screenshots(&project, arguments, screenshots.path())?;
    }

    let images = files::workspace().join("docs/images");
    for screenshot in files::list(screenshots.path())? {
        if !screenshot.starts_with(&frames) {
            let picture = images.join(screenshot.strip_prefix(screenshots.path())?);
            compress(ffmpeg().arg("-i").arg(&screenshot), 256, &picture, MAX_PNG_BYTES)?;
        }
    }
    compress(
        ffmpeg().args(["-framerate", GIF_FRAME_RATE, "-i"]).arg(frames.join("%03d.png")),
        32,
        &images.join("demo.gif"),
        MAX_GIF_BYTES,
    )
}

fn take_screenshots(project: &Project, arguments: &str, folder: &Path) -> Result<()> {
    let mut command = project.command();
    if !has_display() {
        let godot = std::mem::replace(&mut command, Command::new("xvfb-run"));
        command.args(["--auto-servernum", "--server-args=-screen 0 1280x720x24"]);
        command.arg(godot.get_program()).args(godot.get_args());
    }
    // On Linux, an empty settings folder gives the editor its default theme and layout.
    let settings = tempfile::tempdir()?;
    command.env("XDG_CONFIG_HOME", settings.path());
    command.args(["--audio-driver", "Dummy", "--language", "en"]).args(arguments.split(' '));
    project::check(command.arg("--").arg(folder)).map(drop)
}

fn ffmpeg() -> Command {
    let mut ffmpeg = Command::new("ffmpeg");
    ffmpeg.args(["-nostdin", "-loglevel", "error", "-y"]);
    ffmpeg
}

/// Writes FFmpeg's input to `picture`, with a palette of at most `colours` colours.
fn compress(ffmpeg: &mut Command, colours: u32, picture: &Path, max_bytes: u64) -> Result<()> {
    let filter = format!(
        "split[all][copy];[all]palettegen=max_colors={colours}[palette];\
         [copy][palette]paletteuse=dither=none"
    );
    process::run(ffmpeg.args(["-filter_complex", &filter]).arg(picture))?;
    let bytes = fs::metadata(picture)?.len();
    ensure!(
        bytes <= max_bytes,
        "{} has {bytes} bytes, but the limit is {max_bytes}; make the picture smaller or simpler",
        picture.display()
    );
    println!("Wrote {} ({} KB)", picture.display(), bytes / 1000);
    Ok(())
}
