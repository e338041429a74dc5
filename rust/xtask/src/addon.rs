//! Builds the library and puts the addon in a project.

use std::collections::BTreeMap;
use std::env::consts::{ARCH, DLL_PREFIX, DLL_SUFFIX, OS};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::{files, process};

pub const MANIFEST: &str = "fast_grid.gdextension";
const DOUBLE_API: &str = "GODOT_DOUBLE_API";

/// Makes the editor scale an icon with its interface, and recolour it for a light theme. Godot adds
/// the other settings when it imports the icon.
const ICON_IMPORT: &str = "[remap]\n\nimporter=\"texture\"\ntype=\"CompressedTexture2D\"\n\n\
    [params]\n\neditor/scale_with_editor_scale=true\neditor/convert_colors_with_editor_theme=true\n";

#[derive(Clone, Copy, PartialEq)]
pub enum Profile {
    /// With overflow checks and gdext's own.
    Debug,
    Release,
}

/// The processor, as Godot names it.
pub fn architecture() -> &'static str {
    match ARCH {
        "aarch64" => "arm64",
        "arm" => "arm32",
        other => other,
    }
}

/// The `extension_api.json` of a double-precision Godot, if the addon is to be built for one.
pub fn double_api() -> Result<Option<PathBuf>> {
    let Some(path) = double_api_variable() else { return Ok(None) };
    let cure = "have your double-precision editor write it with --dump-extension-api";
    let problem = || format!("${DOUBLE_API} is {}, which is no API file; {cure}", path.display());
    let api: serde_json::Value =
        serde_json::from_slice(&fs::read(&path).with_context(problem)?).with_context(problem)?;
    // Older versions do not state their precision.
    ensure!(api["header"].is_object(), problem());
    ensure!(
        api["header"]["precision"] != "single",
        "${DOUBLE_API} is {}, which is from a single-precision Godot; {cure}",
        path.display()
    );
    Ok(Some(std::path::absolute(path)?))
}

fn double_api_variable() -> Option<PathBuf> {
    std::env::var_os(DOUBLE_API).filter(|path| !path.is_empty()).map(PathBuf::from)
}

/// Makes a cargo command work on the binding, in double precision if there is an API file for that.
pub fn select_package<'a>(cargo: &'a mut Command, double_api: Option<&Path>) -> &'a mut Command {
    if let Some(api) = double_api {
        cargo.args(["--no-default-features", "--features", "double-precision"]);
        cargo.env("GDRUST_GODOT_API_JSON", api);
    }
    cargo.args(["--package", "fast-grid-godot"])
}

/// The path of a library within the addon. Each precision has a folder of its own, because the
/// wrong library would crash the engine.
pub fn library_path(file_name: &str) -> String {
    format!("bin/{}{file_name}", if double_api_variable().is_some() { "double/" } else { "" })
}

/// The path of the library that a line of the manifest names, if it names one.
pub fn library_in(line: &str) -> Option<&str> {
    line.split('"').nth(1).filter(|path| path.starts_with("bin/"))
}

/// The contents of the addon's files by their paths, without the libraries. The manifest names only
/// the libraries whose paths pass `is_listed`.
pub fn files(is_listed: impl Fn(&str) -> bool) -> Result<BTreeMap<String, Vec<u8>>> {
    let source = source();
    let mut all =
        BTreeMap::from([("LICENSE".into(), fs::read(files::workspace().join("LICENSE"))?)]);
    for file in files::list(&source)?.iter().filter(|file| !file.starts_with(source.join("bin"))) {
        let path = file.strip_prefix(&source)?.to_string_lossy().replace('\\', "/");
        if path.starts_with("icons/") && path.ends_with(".svg") {
            all.insert(format!("{path}.import"), ICON_IMPORT.into());
        }
        all.insert(path, fs::read(file)?);
    }
    let mut manifest = fs::read_to_string(source.join(MANIFEST))?;
    if double_api_variable().is_some() {
        manifest = manifest.replace(".single = \"bin/", ".double = \"bin/double/");
    }
    let lines =
        manifest.split_inclusive('\n').filter(|line| library_in(line).is_none_or(&is_listed));
    all.insert(MANIFEST.into(), lines.collect::<String>().into_bytes());
    Ok(all)
}

fn source() -> PathBuf {
    files::workspace().join("addons/fast_grid")
}

/// Returns the folder that it filled.
pub fn install(project: &Path, profile: Profile) -> Result<PathBuf> {
    ensure!(
        project.join("project.godot").is_file(),
        "{} has no project.godot; give the folder of a Godot project",
        project.display()
    );
    let (name, built_in) = match profile {
        Profile::Debug => ("dev", "debug"),
        Profile::Release => ("release", "release"),
    };
    let build = &mut process::cargo("build --locked --profile");
    process::run(select_package(build.arg(name), double_api()?.as_deref()))?;

    let built =
        files::target().join(built_in).join(format!("{DLL_PREFIX}fast_grid_godot{DLL_SUFFIX}"));
    let platform = if OS == "macos" { OS.to_owned() } else { format!("{OS}.{}", architecture()) };
    let library = library_path(&format!("{DLL_PREFIX}fast_grid.{platform}{DLL_SUFFIX}"));
    let folder = project.join("addons/fast_grid");
    if profile == Profile::Release {
        files::copy(&built, &source().join(&library))?;
    }
    if source().join("bin").is_dir() {
        files::copy_folder(&source().join("bin"), &folder.join("bin"))?;
    }
    files::copy(&built, &folder.join(library))?;
    // Every library stays listed, so that an export fails if its library has not been built.
    for (path, bytes) in files(|_| true)? {
        let path = folder.join(path);
        fs::create_dir_all(path.parent().context("a file has a folder")?)?;
        fs::write(&path, bytes).with_context(|| format!("cannot write {}", path.display()))?;
    }
    list_extension(project)?;
    Ok(folder)
}

/// Godot aborts a first headless import if it comes upon an extension that is not on this list.
fn list_extension(project: &Path) -> Result<()> {
    const ENTRY: &str = "res://addons/fast_grid/fast_grid.gdextension";
    let path = project.join(".godot/extension_list.cfg");
    let list = if path.exists() { fs::read_to_string(&path)? } else { String::new() };
    let others = list.lines().filter(|&line| line != ENTRY);
    fs::create_dir_all(project.join(".godot"))?;
    Ok(fs::write(path, others.chain([ENTRY, ""]).collect::<Vec<_>>().join("\n"))?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manifest_names_only_the_chosen_libraries() {
        let files = files(|path| path.ends_with(".dll")).unwrap();
        let manifest = std::str::from_utf8(&files[MANIFEST]).unwrap();
        let wanted = ["fast_grid.windows.x86_64.dll", "fast_grid.windows.arm64.dll"];
        let listed: Vec<_> = manifest.lines().filter_map(library_in).collect();
        assert_eq!(listed, wanted.map(library_path));
        assert!(manifest.contains("entry_symbol = \"fast_grid_init\""));
    }

    #[test]
    fn the_manifest_names_exactly_the_icons_and_each_has_import_settings() {
        let files = files(|_| true).unwrap();
        let quoted = std::str::from_utf8(&files[MANIFEST]).unwrap().split('"');
        let listed: std::collections::BTreeSet<_> =
            quoted.filter(|it| it.ends_with(".svg")).collect();
        let imported = files.keys().filter_map(|path| path.strip_suffix(".import"));
        assert_eq!(listed, imported.collect());
    }

    #[test]
    fn every_class_has_an_icon() {
        let manifest = fs::read_to_string(source().join(MANIFEST)).unwrap();
        let classes = files::list(&source().join("csharp/classes")).unwrap();
        assert!(!classes.is_empty());
        for class in classes.iter().map(|file| file.file_stem().unwrap().display()) {
            assert!(manifest.contains(&format!("\n{class} = \"icons/")), "{class} has no icon");
        }
    }
}
