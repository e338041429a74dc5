//! Checks that are too slow for the everyday tests.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use super::cross::{Cross, LINUX_ARM64, WINDOWS};
use crate::project::{Project, check};
use crate::{files, process, test};

/// Runs the core's tests for Windows under Wine and for arm64 under QEMU. One of them holds the
/// digest of a fixed set of answers.
pub fn platforms() -> Result<()> {
    let (cross, shims) = (Cross::new()?, tempfile::tempdir()?);
    // Rust's standard library needs this one function, which Debian 12's Wine lacks.
    let source = "int __stdcall SystemFunction036(void *, unsigned);\n\
        __declspec(dllexport) int ProcessPrng(void *bytes, unsigned count) { return SystemFunction036(bytes, count); }";
    fs::write(shims.path().join("shim.c"), source)?;
    let arguments =
        "cc -target x86_64-windows-gnu -shared shim.c -ladvapi32 -o bcryptprimitives.dll";
    process::run(cross.zig().current_dir(&shims).args(arguments.split(' ')))?;
    for (target, runner) in
        [(WINDOWS, "wine"), (LINUX_ARM64, "qemu-aarch64 -L /usr/aarch64-linux-gnu")]
    {
        let variable =
            format!("CARGO_TARGET_{}_RUNNER", target.triple.to_uppercase().replace('-', "_"));
        process::run(
            cross
                .cargo("test", &target)?
                .env(variable, runner)
                .env("WINEDEBUG", "-all")
                .env("WINEPATH", shims.path())
                .args(["--package", "fast-grid", "--tests", "--no-fail-fast"]),
        )?;
    }
    Ok(())
}

/// Imports, runs and exports a project that has only the zip and one script.
pub fn unpacked(zip: &Path) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let folder = scratch.path().join("game");
    fs::create_dir(&folder)?;
    zip::ZipArchive::new(File::open(zip)?)?.extract(&folder)?;
    files::copy_folder(&files::workspace().join("tests/fresh"), &folder)?;
    let project = Project::at(folder)?;
    let mut log = check(project.headless().args(["--import", "--frame-delay", "1000"]))?;
    log += &check(&mut project.headless())?;
    log += &check(Command::new(project.export()?).arg("--headless"))?;
    test::expect_quiet(&log)?;
    ensure!(log.matches("The path has 4 cells.").count() == 2, "the game found no path:\n{log}");
    Ok(())
}
