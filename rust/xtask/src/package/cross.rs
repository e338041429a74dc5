//! Builds for other platforms, with Zig as the linker.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use crate::{files, process, python};

pub struct Target {
    pub triple: &'static str,
    /// The oldest glibc that it needs, after a dot.
    glibc: &'static str,
    built: &'static str,
    /// As `fast_grid.gdextension` names it.
    pub library: &'static str,
}

pub const LINUX_ARM64: Target = Target {
    triple: "aarch64-unknown-linux-gnu",
    glibc: ".2.17",
    built: "libfast_grid_godot.so",
    library: "libfast_grid.linux.arm64.so",
};
pub const WINDOWS: Target = Target {
    triple: "x86_64-pc-windows-gnu",
    glibc: "",
    built: "fast_grid_godot.dll",
    library: "fast_grid.windows.x86_64.dll",
};
pub const TARGETS: [Target; 4] = [
    Target {
        triple: "x86_64-unknown-linux-gnu",
        library: "libfast_grid.linux.x86_64.so",
        ..LINUX_ARM64
    },
    WINDOWS,
    LINUX_ARM64,
    Target {
        triple: "universal2-apple-darwin",
        glibc: "",
        built: "libfast_grid_godot.dylib",
        library: "libfast_grid.macos.dylib",
    },
];

/// The standard libraries that those take.
const STANDARD: [&str; 6] = [
    "x86_64-unknown-linux-gnu",
    LINUX_ARM64.triple,
    "aarch64-apple-darwin",
    "x86_64-apple-darwin",
    WINDOWS.triple,
    super::web::TRIPLE,
];

pub struct Cross {
    zig: PathBuf,
}

impl Cross {
    pub fn new() -> Result<Self> {
        process::run(Command::new("rustup").args(["target", "add"]).args(STANDARD))
            .context("rustup could not add the other platforms' standard libraries")?;
        Ok(Self { zig: python::tools(&["cargo-zigbuild==0.24.1", "ziglang==0.15.2"])? })
    }

    pub fn zig(&self) -> Command {
        let mut command = Command::new(self.zig.join("python"));
        command.args(["-m", "ziglang"]);
        command
    }

    /// `cargo-zigbuild`'s version of a cargo command, in release.
    pub fn cargo(&self, subcommand: &str, target: &Target) -> Result<Command> {
        let path = std::env::var_os("PATH").unwrap_or_default();
        let path = std::iter::once(self.zig.clone()).chain(std::env::split_paths(&path));
        let mut command = Command::new(self.zig.join("cargo-zigbuild"));
        command.current_dir(files::workspace()).env("PATH", std::env::join_paths(path)?);
        command.args([
            subcommand,
            "--locked",
            "--release",
            "--target",
            &format!("{}{}", target.triple, target.glibc),
        ]);
        for_release(&mut command);
        Ok(command)
    }

    pub fn library(&self, target: &Target) -> Result<PathBuf> {
        process::run(self.cargo("zigbuild", target)?.args(["--package", "fast-grid-godot"]))?;
        Ok(built_in(target.triple).join(target.built))
    }
}

/// Has cargo build in a folder apart, and leave the builder's own folders out of the messages.
pub fn for_release(cargo: &mut Command) -> &mut Command {
    let flags = [std::env::home_dir().unwrap_or_default(), files::target()]
        .map(|folder| format!("--remap-path-prefix={}=", folder.display()));
    cargo
        .env("CARGO_TARGET_DIR", folder())
        .env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"))
        .env("CARGO_PROFILE_RELEASE_STRIP", "symbols")
}

/// Where [`for_release`] has cargo put what it builds for a platform.
pub fn built_in(triple: &str) -> PathBuf {
    folder().join(triple).join("release")
}

fn folder() -> PathBuf {
    files::target().join("cross")
}
