//! The class reference in `docs/reference/classes`, and the C# classes in the addon. Their text comes
//! from `rust/godot/help`, and their signatures come from the running extension.

mod api;
mod csharp;
mod page;
#[path = "../../../godot/src/help/source.rs"]
mod source;
#[cfg(test)]
mod tests;
mod text;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Error, Result, ensure};
use api::Api;

use crate::addon::Profile;
use crate::files;
use crate::project::Project;

/// The text of each page, by the name of its file.
type Pages = BTreeMap<String, String>;

fn folder() -> PathBuf {
    files::workspace().join("docs/reference/classes")
}

fn csharp_folder() -> PathBuf {
    files::workspace().join("addons/fast_grid/csharp/classes")
}

/// Replaces the reference and the C# classes, and returns the folder of the reference.
pub fn write() -> Result<PathBuf> {
    let api = Api::of(&Project::stage(&["tests/fresh"], Profile::Debug)?)?;
    write_pages(&pages(&api, source::FILES)?, &folder())?;
    write_pages(&csharp::classes(&api, source::FILES)?, &csharp_folder()).map(|()| folder())
}

/// Fails if the help does not match the extension in `project`, or a generated file is out of date.
pub fn check(project: &Project) -> Result<()> {
    let api = Api::of(project)?;
    compare_pages(&pages(&api, source::FILES)?, &folder())?;
    compare_pages(&csharp::classes(&api, source::FILES)?, &csharp_folder())
}

/// Fails with a list of every mistake in the help.
fn pages(api: &Api, help_files: &[&str]) -> Result<Pages> {
    let help = source::parse(help_files).map_err(Error::msg)?;
    let (mut pages, mut problems) = (Pages::new(), Vec::new());
    for name in help.keys().filter(|name| !api.addon_classes().any(|class| class.name == **name)) {
        problems.push(format!("{name} is described, but the addon has no such class"));
    }
    for class in api.addon_classes() {
        match help.get(&class.name).filter(|help| !help.description.is_empty()) {
            Some(help) => {
                let page = page::class(api, class, help, &mut problems);
                pages.insert(format!("{}.md", class.name), page);
            }
            None => problems.push(format!("{} has no description", class.name)),
        }
    }
    ensure!(problems.is_empty(), "correct these in rust/godot/help:\n{}", problems.join("\n"));
    pages.insert("README.md".into(), page::index(api, &help));
    Ok(pages)
}

fn write_pages(pages: &Pages, folder: &Path) -> Result<()> {
    fs::create_dir_all(folder)?;
    files::list(folder)?.into_iter().try_for_each(fs::remove_file)?;
    Ok(pages.iter().try_for_each(|(name, text)| fs::write(folder.join(name), text))?)
}

fn compare_pages(pages: &Pages, folder: &Path) -> Result<()> {
    let changed = pages
        .iter()
        .map(|(name, text)| (folder.join(name), text))
        .filter(|(file, text)| !fs::read_to_string(file).is_ok_and(|old| old == **text))
        .map(|(file, _)| file);
    let extra = files::list(folder)?
        .into_iter()
        .filter(|file| !pages.keys().any(|name| folder.join(name) == *file));
    let outdated: Vec<_> = changed.chain(extra).map(|file| file.display().to_string()).collect();
    ensure!(
        outdated.is_empty(),
        "these files are out of date; run `cargo xtask reference`:\n{}",
        outdated.join("\n")
    );
    Ok(())
}
