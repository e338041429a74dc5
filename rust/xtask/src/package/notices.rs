//! The licences of the crates that are linked into the addon.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::process;

fn output(arguments: &str) -> Result<String> {
    let output = process::cargo(arguments).output()?;
    ensure!(
        output.status.success(),
        "cargo {arguments} failed:\n{}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(String::from_utf8(output.stdout)?)
}

pub fn text() -> Result<String> {
    let tree = output(
        "tree --locked --package fast-grid-godot --target all --edges normal,no-proc-macro --prefix none",
    )?;
    let linked: BTreeSet<_> = tree.lines().map(|line| line.trim_end_matches(" (*)")).collect();
    let metadata: serde_json::Value =
        serde_json::from_str(&output("metadata --locked --format-version 1")?)?;
    let mut list = String::from(
        "FastGrid's libraries contain Rust's standard library (MIT OR Apache-2.0,\n\
         https://github.com/rust-lang/rust) and these crates, unchanged. The source of each is at its address.\n\n",
    );
    let mut licences = BTreeMap::<String, Vec<String>>::new();
    for package in metadata["packages"].as_array().context("cargo listed no packages")? {
        let field = |name: &str| package[name].as_str().unwrap_or_default();
        let title = format!("{} v{}", field("name"), field("version"));
        if !linked.contains(title.as_str()) {
            continue;
        }
        list += &format!("{title}: {}, {}\n", field("license"), field("repository"));
        for file in fs::read_dir(Path::new(field("manifest_path")).with_file_name(""))? {
            let (name, path) =
                file.map(|file| (file.file_name().to_string_lossy().to_uppercase(), file.path()))?;
            if path.is_file()
                && ["LICEN", "COPYING", "NOTICE"].iter().any(|start| name.starts_with(start))
            {
                licences
                    .entry(fs::read_to_string(path)?.trim().to_owned())
                    .or_default()
                    .push(title.clone());
            }
        }
    }
    Ok(licences.into_iter().fold(list, |all, (text, users)| {
        format!("{all}\n==== {} ====\n\n{text}\n", users.join(", "))
    }))
}
