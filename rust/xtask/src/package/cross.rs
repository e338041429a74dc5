//! Builds for other platforms. Zig links for the desktop systems, the NDK for Android, and Xcode
//! for iOS.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use super::targets::{GLIBC, System, Target};
use super::{tools, web};
use crate::{addon, files, process, python};

/// Builds the addon's library in release, and returns its path.
pub fn library(target: &Target) -> Result<PathBuf> {
    let subcommand = match target.system {
        System::Web { .. } => "rustc",
        System::Android | System::Ios => "build",
        _ => "zigbuild",
    };
    let mut build = cargo(subcommand, target)?;
    addon::select_package(&mut build, addon::double_api()?.as_deref());
    let folder = folder().join(triple(target)).join("release");
    if let System::Web { has_threads } = target.system {
        process::run(build.args(["--crate-type", "staticlib"]))?;
        return web::link(&folder, has_threads);
    }
    process::run(&mut build)?;
    Ok(folder.join(target.file_name("fast_grid_godot")))
}

/// A cargo command for the target, in release. It builds in a folder apart, and leaves the
/// builder's own folders out of the library's messages.
pub fn cargo(subcommand: &str, target: &Target) -> Result<Command> {
    let mut command = match target.system {
        System::Linux | System::Windows | System::MacOs => cargo_zigbuild(subcommand)?,
        _ => process::cargo(subcommand),
    };
    let mut triple = triple(target).to_owned();
    let mut flags = [std::env::home_dir().unwrap_or_default(), files::target()]
        .map(|folder| format!("--remap-path-prefix={}=", folder.display()))
        .to_vec();
    match target.system {
        System::Linux => triple += &format!(".{GLIBC}"),
        System::Android => {
            command.env(target.cargo_variable("LINKER"), tools::android_linker(target)?);
        }
        System::Web { has_threads: true } => flags.push("-Ctarget-feature=+atomics".into()),
        _ => {}
    }
    if tools::builds_std(target)? {
        // The variable lets a stable cargo accept the option.
        command.arg("-Zbuild-std=std,panic_unwind").env("RUSTC_BOOTSTRAP", "1");
    }
    command
        .args(["--locked", "--release", "--target", &triple])
        .env("CARGO_TARGET_DIR", folder())
        .env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"))
        .env("CARGO_PROFILE_RELEASE_STRIP", "symbols");
    Ok(command)
}

pub fn zig() -> Result<Command> {
    let mut command = Command::new(zig_tools()?.join("python"));
    command.args(["-m", "ziglang"]);
    Ok(command)
}

fn cargo_zigbuild(subcommand: &str) -> Result<Command> {
    let (tools, path) = (zig_tools()?, std::env::var_os("PATH").unwrap_or_default());
    let mut command = Command::new(tools.join("cargo-zigbuild"));
    let path = std::env::join_paths([tools].into_iter().chain(std::env::split_paths(&path)))?;
    command.current_dir(files::workspace()).env("PATH", path).arg(subcommand);
    Ok(command)
}

fn zig_tools() -> Result<PathBuf> {
    python::tools(&["cargo-zigbuild==0.24.1", "ziglang==0.15.2"])
}

/// `cargo-zigbuild` has a name of its own for a library with both of a Mac's processors.
fn triple(target: &Target) -> &'static str {
    if target.system == System::MacOs { "universal2-apple-darwin" } else { target.triples[0] }
}

fn folder() -> PathBuf {
    files::target().join("cross")
}
