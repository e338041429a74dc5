//! Checks that the project uses only what the oldest supported Godot has.
//!
//! A line that is guarded in some other way is exempt if it, or the line above it, has a comment
//! that names the version which it needs, such as `# Godot 4.4 added this.`

mod binding;
mod model;
mod scenes;
mod scripts;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::fs;

use anyhow::{Result, ensure};
use gdextension_api::{version_4_3, version_4_7};
use model::Api;
use regex_lite::Regex;

use crate::files;

const FOLDERS: [&str; 6] =
    ["addons", "docs", "godot-project", "tests", "rust/godot/help", "rust/godot/src"];

/// A byte offset in a file, and what is used there.
type Finding = (usize, String);

struct Checker {
    oldest: Api,
    newest: Api,
    /// The names that the project's own scripts and classes declare.
    own_names: HashSet<String>,
}

/// The `extension_api.json` of the oldest supported Godot.
pub fn oldest_json() -> std::borrow::Cow<'static, str> {
    version_4_3::load_extension_api_json()
}

pub fn check() -> Result<()> {
    let (workspace, mut checker) = (files::workspace(), Checker::new()?);
    let (mut paths, mut sources) = (vec![workspace.join("README.md")], Vec::new());
    for folder in FOLDERS {
        paths.extend(files::list(&workspace.join(folder))?);
    }
    for path in paths {
        let name = path.strip_prefix(&workspace)?.display().to_string();
        if [".gd", ".md", ".txt", ".rs", ".tscn", ".tres"].iter().any(|end| name.ends_with(end)) {
            sources.push((name, fs::read_to_string(path)?));
        }
    }
    sources.iter().for_each(|(name, text)| checker.learn(name, text));
    let problems: Vec<_> =
        sources.iter().flat_map(|(name, text)| checker.problems(name, text)).collect();
    ensure!(
        problems.is_empty(),
        "Godot 4.3 lacks these. Use something else, or guard the line and name the version that it \
         needs in a comment above it:\n{}",
        problems.join("\n")
    );
    Ok(())
}

impl Checker {
    fn new() -> Result<Self> {
        let newest = Api::parse(&version_4_7::load_extension_api_json())?;
        Ok(Self { oldest: Api::parse(&oldest_json())?, newest, own_names: HashSet::new() })
    }

    fn learn(&mut self, file: &str, text: &str) {
        let declaration = match file.rsplit('.').next() {
            Some("gd" | "md") => pattern(r"\b(?:func|const|signal|class|class_name|enum) (\w+)"),
            Some("txt") => pattern(r"(?m)^- (\w+)"),
            _ => return,
        };
        let names = declaration.captures_iter(text).map(|found| found[1].to_owned());
        // Scripts call these on the engine's grid as well as on the addon's.
        self.own_names
            .extend(names.filter(|name| self.newest.member("AStarGrid2D", name).is_none()));
    }

    fn problems(&self, file: &str, text: &str) -> Vec<String> {
        let findings = match file.rsplit('.').next() {
            Some("gd") => self.script(text),
            Some("md") => self.samples(text, r"(?s)```gdscript\n(.*?)```"),
            Some("txt") => self.samples(text, r"(?s)\[codeblock\](.*?)\[/codeblock\]"),
            Some("rs") => self.binding(text),
            _ => self.scene(text),
        };
        let (lines, guard) = (text.lines().collect::<Vec<_>>(), pattern(r"(#|//).*Godot 4\.[4-9]"));
        let describe = |(offset, what): Finding| {
            let index = text[..offset].matches('\n').count();
            let is_guarded =
                lines[index.saturating_sub(1)..=index].iter().any(|line| guard.is_match(line));
            (!is_guarded).then(|| format!("{file}:{}: {what}", index + 1))
        };
        findings.into_iter().filter_map(describe).collect()
    }

    fn samples(&self, text: &str, block: &str) -> Vec<Finding> {
        let mut findings = Vec::new();
        for sample in pattern(block).captures_iter(text).filter_map(|found| found.get(1)) {
            let found = self.script(sample.as_str()).into_iter();
            findings.extend(found.map(|(offset, what)| (sample.start() + offset, what)));
        }
        findings
    }

    /// The strings that are the name of a newer member. Single words are mostly something else.
    fn quoted_names(&self, text: &str) -> Vec<Finding> {
        (pattern(r#""[a-z]+_\w+""#).find_iter(text))
            .map(|quoted| (quoted.start(), quoted.as_str().trim_matches('"').to_owned()))
            .filter(|(_, name)| self.is_new_name(name))
            .collect()
    }

    /// Whether a later version added this member to this class.
    fn is_new(&self, class: &str, name: &str) -> bool {
        self.oldest.member(class, name).is_none() && self.newest.member(class, name).is_some()
    }

    /// Whether the name can only be that of a member which a later version added.
    fn is_new_name(&self, name: &str) -> bool {
        self.newest.has_name(name) && !self.oldest.has_name(name) && !self.own_names.contains(name)
    }
}

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the patterns are constants")
}
