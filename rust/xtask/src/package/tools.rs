//! Finds what a build for another platform needs, or says what to install.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::targets::{System, Target};

/// The oldest Android that Godot 4.3 runs on.
const ANDROID_API: u32 = 21;

/// Fails unless all of the targets can be built, and lists everything that is missing.
pub fn require(targets: &[Target]) -> Result<()> {
    let mut missing = String::new();
    for target in targets {
        let linker = match target.system {
            System::Android => android_linker(target).map(drop),
            System::Ios => ios_sdk(),
            _ => Ok(()),
        };
        for error in [builds_std(target).err(), linker.err()].into_iter().flatten() {
            missing += &format!("\n  {} {error}", target.name);
        }
    }
    ensure!(
        missing.is_empty(),
        "some tools are missing; install them, or choose other targets with --targets:{missing}"
    );
    Ok(())
}

/// Whether Rust's standard library must be built from its source.
pub fn builds_std(target: &Target) -> Result<bool> {
    // The ready-made library for the web is built without threads.
    let is_ready_made = target.system != System::Web { has_threads: true };
    let sysroot = PathBuf::from(rustc("sysroot")?).join("lib/rustlib");
    if is_ready_made && target.triples.iter().all(|triple| has_std(&sysroot.join(triple))) {
        return Ok(false);
    }
    let add = format!("`rustup target add {}` or ", target.triples.join(" "));
    ensure!(
        sysroot.join("src/rust/library/Cargo.lock").is_file(),
        "needs Rust's standard library: run {}`rustup component add rust-src`",
        if is_ready_made { &add } else { "" }
    );
    Ok(true)
}

fn has_std(folder: &Path) -> bool {
    let mut files = folder.join("lib").read_dir().into_iter().flatten().flatten();
    files.any(|file| file.file_name().as_encoded_bytes().starts_with(b"libstd-"))
}

/// The linker that comes with Rust.
pub fn rust_lld() -> Result<PathBuf> {
    Ok(Path::new(&rustc("target-libdir")?).with_file_name("bin").join("rust-lld"))
}

fn rustc(question: &str) -> Result<String> {
    let output = Command::new("rustc").args(["--print", question]).output();
    Ok(String::from_utf8(output.context("cannot start rustc")?.stdout)?.trim().to_owned())
}

pub fn android_linker(target: &Target) -> Result<PathBuf> {
    let triple = target.triples[0].replace("armv7-", "armv7a-");
    let name = format!("{triple}{ANDROID_API}-clang{}", if cfg!(windows) { ".cmd" } else { "" });
    let ndks = ["ANDROID_NDK_HOME", "ANDROID_NDK_ROOT"].into_iter().filter_map(std::env::var_os);
    ndks.filter_map(|ndk| Path::new(&ndk).join("toolchains/llvm/prebuilt").read_dir().ok())
        .flatten()
        .filter_map(|host| Some(host.ok()?.path().join("bin").join(&name)))
        .find(|linker| linker.is_file())
        .context("needs the Android NDK: install it, and set $ANDROID_NDK_HOME to its folder")
}

/// rustc looks for the SDK in the same two ways.
fn ios_sdk() -> Result<()> {
    let xcrun = || Command::new("xcrun").args(["--sdk", "iphoneos", "--show-sdk-path"]).output();
    ensure!(
        std::env::var_os("SDKROOT").is_some_and(|sdk| Path::new(&sdk).is_dir())
            || xcrun().is_ok_and(|output| output.status.success()),
        "needs the iOS SDK: build it on a Mac that has Xcode"
    );
    Ok(())
}
