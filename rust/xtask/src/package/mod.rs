//! The zip that users download, and the checks that it works.

mod check;
mod cross;
mod notices;
mod web;

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
pub use check::{platforms, unpacked};
use cross::{Cross, TARGETS};
use zip::write::SimpleFileOptions;

use crate::files;

/// Gives the zip's path.
pub fn run(out: &Path) -> Result<PathBuf> {
    fs::create_dir_all(out)?;
    let (cross, addon) = (Cross::new()?, files::workspace().join("addons/fast_grid"));
    let mut entries = vec![
        ("LICENSE".to_owned(), fs::read(files::workspace().join("LICENSE"))?),
        ("NOTICES.txt".to_owned(), notices::text()?.into_bytes()),
    ];
    for file in files::list(&addon)?.into_iter().filter(|file| !file.starts_with(addon.join("bin")))
    {
        entries.push((
            file.strip_prefix(&addon)?.to_string_lossy().replace('\\', "/"),
            fs::read(&file)?,
        ));
    }
    for target in &TARGETS {
        entries.push((format!("bin/{}", target.library), fs::read(cross.library(target)?)?));
    }
    entries.push((format!("bin/{}", web::LIBRARY), fs::read(web::library(&cross)?)?));
    let path = out.join(concat!("fast_grid-", env!("CARGO_PKG_VERSION"), ".zip"));
    let mut zip = zip::ZipWriter::new(File::create(&path)?);
    for (name, bytes) in entries {
        zip.start_file(
            format!("addons/fast_grid/{name}"),
            SimpleFileOptions::default().unix_permissions(0o644),
        )?;
        zip.write_all(&bytes)?;
    }
    zip.finish()?;
    Ok(path)
}
