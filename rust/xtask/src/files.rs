//! Where things are kept.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

pub fn workspace() -> PathBuf {
    // `cargo run` sets this afresh, so a checkout that has moved is still found.
    let manifest =
        std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or(env!("CARGO_MANIFEST_DIR").into());
    Path::new(&manifest).ancestors().nth(2).expect("xtask is two folders down").to_owned()
}

pub fn target() -> PathBuf {
    workspace().join(std::env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

/// Downloaded tools, shared by all checkouts.
pub fn cache() -> Result<PathBuf> {
    let base = std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from);
    let base = base.or_else(|| Some(std::env::home_dir()?.join(".cache")));
    Ok(base.context("there is no home folder; set XDG_CACHE_HOME")?.join("fast-grid"))
}

/// The files below `folder`, sorted, without an installed `addons` folder. Of the hidden files, it
/// keeps only `.gdignore`.
pub fn list(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in
        fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))?
    {
        let entry = entry?;
        let name = entry.file_name();
        if name == "addons" || (name.as_encoded_bytes().starts_with(b".") && name != ".gdignore") {
            continue;
        }
        match entry.file_type()?.is_dir() {
            true => files.extend(list(&entry.path())?),
            false => files.push(entry.path()),
        }
    }
    files.sort();
    Ok(files)
}

pub fn copy_folder(from: &Path, to: &Path) -> Result<()> {
    list(from)?.iter().try_for_each(|file| copy(file, &to.join(file.strip_prefix(from)?)))
}

/// Puts a new file in place of any old one: writing into a library would crash an editor that has
/// it loaded.
pub fn copy(from: &Path, to: &Path) -> Result<()> {
    let copy = || -> Result<()> {
        let folder = to.parent().context("it has no folder")?;
        fs::create_dir_all(folder)?;
        let fresh = tempfile::NamedTempFile::new_in(folder)?.into_temp_path();
        fs::copy(from, &fresh)?;
        Ok(fresh.persist(to)?)
    };
    copy().with_context(|| format!("cannot copy {} to {}", from.display(), to.display()))
}
