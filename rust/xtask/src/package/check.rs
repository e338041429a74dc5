//! Checks that are too slow for the everyday tests.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::targets::{self, System, TARGETS};
use super::{FOLDER, cross, inspect, tools};
use crate::project::{Project, check};
use crate::{addon, files, process, test};

/// The targets whose programs Linux can run, and the command that runs them.
const RUNNERS: [(&str, &str); 3] = [
    ("linux.arm64", "qemu-aarch64 -L /usr/aarch64-linux-gnu"),
    ("linux.arm32", "qemu-arm -L /usr/arm-linux-gnueabihf"),
    ("windows.x86_64", "wine"),
];

/// Runs the core's tests for other platforms. One of them holds the digest of a fixed set of
/// answers.
pub fn platforms(names: &[String]) -> Result<()> {
    let runner = |name| RUNNERS.iter().find(|runner| runner.0 == name).map(|runner| runner.1);
    let runnable: Vec<_> = TARGETS.into_iter().filter(|it| runner(it.name).is_some()).collect();
    let targets = targets::select(&runnable, names)?;
    tools::require(&targets)?;
    for target in &targets {
        let mut cargo = cross::cargo("test", target)?;
        cargo.envs(runner(target.name).map(|runner| (target.cargo_variable("RUNNER"), runner)));
        // A sum that fits in 64 bits may overflow where a `usize` has 32.
        cargo.env("CARGO_PROFILE_RELEASE_OVERFLOW_CHECKS", "true");
        let shims = tempfile::tempdir()?;
        if target.system == System::Windows {
            build_wine_shim(shims.path())?;
            cargo.env("WINEDEBUG", "-all").env("WINEPATH", shims.path());
        }
        process::run(cargo.args(["--package", "fast-grid", "--tests", "--no-fail-fast"]))?;
    }
    Ok(())
}

/// Rust's standard library needs this one function, which Debian 12's Wine lacks.
fn build_wine_shim(folder: &Path) -> Result<()> {
    let source = "int __stdcall SystemFunction036(void *, unsigned);\n\
        __declspec(dllexport) int ProcessPrng(void *bytes, unsigned count) { return SystemFunction036(bytes, count); }";
    fs::write(folder.join("shim.c"), source)?;
    let arguments =
        "cc -target x86_64-windows-gnu -shared shim.c -ladvapi32 -o bcryptprimitives.dll";
    process::run(cross::zig()?.current_dir(folder).args(arguments.split(' ')))
}

/// Checks the zip's libraries. Then imports, runs and exports a project that has only the zip and
/// one script.
pub fn unpacked(zip: &Path) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let folder = scratch.path().join("game");
    fs::create_dir(&folder)?;
    let file = File::open(zip).with_context(|| format!("cannot open {}", zip.display()))?;
    zip::ZipArchive::new(file)?.extract(&folder)?;
    libraries(&folder.join(FOLDER))?;
    files::copy_folder(&files::workspace().join("tests/fresh"), &folder)?;
    let project = Project::at(folder)?;
    let mut log = check(project.headless().args(["--import", "--frame-delay", "1000"]))?;
    log += &check(&mut project.headless())?;
    log += &check(Command::new(project.export()?).arg("--headless"))?;
    test::expect_quiet(&log)?;
    ensure!(log.matches("The path has 4 cells.").count() == 2, "the game found no path:\n{log}");
    Ok(())
}

/// Checks that the manifest lists exactly the libraries that are present, and inspects each.
fn libraries(addon: &Path) -> Result<()> {
    let manifest = fs::read_to_string(addon.join(addon::MANIFEST))?;
    let mut listed: Vec<_> =
        manifest.lines().filter_map(addon::library_in).map(|path| addon.join(path)).collect();
    listed.sort();
    let present = files::list(&addon.join("bin"))?;
    ensure!(listed == present, "the manifest lists {listed:#?}, but the zip has {present:#?}");
    for path in present {
        let target = TARGETS.iter().find(|target| path.ends_with(target.library()));
        let target = target.with_context(|| format!("{} is for no target", path.display()))?;
        println!("{}", inspect::library(target, &fs::read(&path)?)?);
    }
    Ok(())
}
