//! The top-level modules form layers, with no cycle between them.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

/// A module may use only those that are listed before it.
const LAYERS: &str = "base runtime geometry grid movement scratch agent components bake plain_grid \
    costs map graph path kernel query schedule compat field tactics events walls follow crowd \
    traffic debug_info";

fn is_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

fn names(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter| !is_name(letter)).filter(|name| !name.is_empty())
}

fn files(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| files(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.to_owned()],
    }
}

/// The names that some code takes from the crate's root, which it calls `root`.
fn names_from_root<'a>(code: &'a str, root: &str) -> Vec<&'a str> {
    let first_names = |rest: &'a str| match rest.strip_prefix('{') {
        Some(list) => {
            list[..list.find(';').unwrap()].split(',').flat_map(|item| names(item).next()).collect()
        }
        None => Vec::from_iter(names(rest).next()),
    };
    code.split(root).skip(1).flat_map(first_names).collect()
}

#[test]
fn each_module_uses_only_lower_layers() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut ranks: HashMap<_, _> = names(LAYERS).zip(0..).collect();
    // A type that the root exports belongs to the layer that it comes from.
    let root = fs::read_to_string(source.join("lib.rs")).unwrap();
    for export in root.split("pub use ").skip(1) {
        let mut names = names(&export[..export.find(';').unwrap()]);
        let rank = ranks[names.next().unwrap()];
        ranks.extend(names.map(|name| (name, rank)));
    }

    let (mut faults, mut uses) = (Vec::new(), 0);
    for file in files(&source).into_iter().filter(|file| !file.ends_with("lib.rs")) {
        let relative = file.strip_prefix(&source).unwrap();
        let module = names(relative.to_str().unwrap()).next().unwrap();
        let rank = *ranks.get(module).unwrap_or_else(|| panic!("add {module} to LAYERS"));
        let text = fs::read_to_string(&file).unwrap();
        let code: String = text.lines().map(|line| line.split("//").next().unwrap()).collect();
        let depth = relative.components().count() - usize::from(file.ends_with("mod.rs"));
        for root in ["crate::".to_owned(), "super::".repeat(depth)] {
            for name in names_from_root(&code, &root) {
                uses += 1;
                if ranks.get(name).is_some_and(|&other| other > rank) {
                    faults.push(format!("{} uses {name}", relative.display()));
                }
            }
        }
    }
    assert!(uses > 500, "only {uses} uses were found");
    assert_eq!(faults, Vec::<String>::new());
}
