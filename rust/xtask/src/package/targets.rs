//! The platforms that the zip has a library for.

use anyhow::{Result, ensure};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum System {
    Linux,
    Windows,
    MacOs,
    Ios,
    Android,
    Web { has_threads: bool },
}

#[derive(Clone, Copy)]
pub struct Target {
    /// The part of the library's file name that tells it from the others.
    pub name: &'static str,
    pub system: System,
    /// Rust's name for each processor that the library has code for.
    pub triples: &'static [&'static str],
}

const fn target(name: &'static str, system: System, triples: &'static [&'static str]) -> Target {
    Target { name, system, triples }
}

pub const TARGETS: [Target; 12] = [
    target("linux.x86_64", System::Linux, &["x86_64-unknown-linux-gnu"]),
    target("linux.arm64", System::Linux, &["aarch64-unknown-linux-gnu"]),
    target("linux.arm32", System::Linux, &["armv7-unknown-linux-gnueabihf"]),
    target("windows.x86_64", System::Windows, &["x86_64-pc-windows-gnu"]),
    target("windows.arm64", System::Windows, &["aarch64-pc-windows-gnullvm"]),
    target("macos", System::MacOs, &["x86_64-apple-darwin", "aarch64-apple-darwin"]),
    target("ios", System::Ios, &["aarch64-apple-ios"]),
    target("android.arm64", System::Android, &["aarch64-linux-android"]),
    target("android.arm32", System::Android, &["armv7-linux-androideabi"]),
    target("android.x86_64", System::Android, &["x86_64-linux-android"]),
    target("web.threads", System::Web { has_threads: true }, &["wasm32-unknown-emscripten"]),
    target("web.nothreads", System::Web { has_threads: false }, &["wasm32-unknown-emscripten"]),
];

/// The oldest glibc that the libraries for Linux work with.
pub const GLIBC: &str = "2.17";

impl Target {
    /// The library's file name, as `fast_grid.gdextension` has it.
    pub fn library(&self) -> String {
        self.file_name(&format!("fast_grid.{}", self.name))
    }

    /// The file name that this platform gives to a library called `stem`.
    pub fn file_name(&self, stem: &str) -> String {
        match self.system {
            System::Linux | System::Android => format!("lib{stem}.so"),
            System::MacOs | System::Ios => format!("lib{stem}.dylib"),
            System::Windows => format!("{stem}.dll"),
            System::Web { .. } => format!("{stem}.wasm"),
        }
    }

    /// The environment variable that holds one of cargo's settings for this target.
    pub fn cargo_variable(&self, setting: &str) -> String {
        format!("CARGO_TARGET_{}_{setting}", self.triples[0].to_uppercase().replace('-', "_"))
    }
}

/// The targets that `names` ask for, or all if there are no names. A name such as `android` asks
/// for each of that system's targets.
pub fn select(targets: &[Target], names: &[String]) -> Result<Vec<Target>> {
    let is_named = |target: &Target, name: &str| {
        target.name == name || target.name.split('.').next() == Some(name)
    };
    for name in names {
        ensure!(
            targets.iter().any(|target| is_named(target, name)),
            "{name:?} is not a target; choose from {}",
            targets.iter().map(|target| target.name).collect::<Vec<_>>().join(", ")
        );
    }
    let is_wanted = |target: &&Target| names.iter().any(|name| is_named(target, name));
    Ok(targets.iter().filter(|target| names.is_empty() || is_wanted(target)).copied().collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::addon;

    #[test]
    fn a_name_selects_a_target_or_a_whole_system() {
        let selected = select(&TARGETS, &["web".into(), "linux.arm64".into()]).unwrap();
        let names: Vec<_> = selected.iter().map(|target| target.name).collect();
        assert_eq!(names, ["linux.arm64", "web.threads", "web.nothreads"]);
        assert_eq!(select(&TARGETS, &[]).unwrap().len(), TARGETS.len());
        let error = select(&TARGETS, &["linux.arm".into()]).err().unwrap().to_string();
        assert!(error.contains("linux.arm32"), "{error}");
    }

    #[test]
    fn the_manifest_lists_each_target() {
        let manifest = String::from_utf8(addon::files(|_| true).unwrap()[addon::MANIFEST].clone());
        let manifest = manifest.unwrap();
        let listed: Vec<_> = manifest.lines().filter_map(addon::library_in).collect();
        assert_eq!(listed, TARGETS.map(|target| addon::library_path(&target.library())));
    }
}
