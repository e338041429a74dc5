//! The zip that users download, and the checks that it works.

mod check;
mod cross;
mod inspect;
mod notices;
mod targets;
mod tools;
mod web;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
pub use check::{platforms, unpacked};
use targets::TARGETS;
use zip::write::SimpleFileOptions;

use crate::addon;

/// The addon's folder inside the zip.
const FOLDER: &str = "addons/fast_grid/";

/// Builds the named targets, or all of them, and returns the zip's path.
pub fn run(out: &Path, names: &[String]) -> Result<PathBuf> {
    let targets = targets::select(&TARGETS, names)?;
    tools::require(&targets)?;
    fs::create_dir_all(out)?;
    let mut libraries = BTreeMap::new();
    for target in &targets {
        let bytes = fs::read(cross::library(target)?)?;
        println!("{}", inspect::library(target, &bytes)?);
        libraries.insert(addon::library_path(&target.library()), bytes);
    }
    let mut entries = addon::files(|library| libraries.contains_key(library))?;
    entries.append(&mut libraries);
    entries.insert("NOTICES.txt".into(), notices::text()?.into_bytes());

    let precision = if addon::double_api()?.is_some() { "-double" } else { "" };
    let path = out.join(format!("fast_grid-{}{precision}.zip", env!("CARGO_PKG_VERSION")));
    let mut zip = zip::ZipWriter::new(File::create(&path)?);
    for (name, bytes) in entries {
        let options = SimpleFileOptions::default().unix_permissions(0o644);
        zip.start_file(format!("{FOLDER}{name}"), options)?;
        zip.write_all(&bytes)?;
    }
    zip.finish()?;
    Ok(path)
}
