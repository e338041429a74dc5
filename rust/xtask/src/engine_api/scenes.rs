//! Checks the classes and properties that scenes and resources store.

use super::model::GLOBAL;
use super::{Checker, Finding, pattern};

impl Checker {
    pub(super) fn scene(&self, text: &str) -> Vec<Finding> {
        let (heading, property) = (pattern(r#"^\[\w+ .*?\btype="(\w+)""#), pattern(r"^(\w+) = "));
        let (mut findings, mut class, mut offset) = (Vec::new(), String::new(), 0);
        for line in text.split_inclusive('\n') {
            if let Some(found) = heading.captures(line) {
                class = found[1].to_owned();
                if self.is_new(GLOBAL, &class) {
                    findings.push((offset, class.clone()));
                } else if class == "Script" && line.contains("uid://") {
                    findings.push((offset, "the UID of a script".to_owned()));
                }
            } else if line.starts_with("[node ") {
                class.clear();
            } else if let Some(found) = property.captures(line)
                && self.is_new(&class, &found[1])
            {
                findings.push((offset, format!("{class}.{}", &found[1])));
            }
            offset += line.len();
        }
        findings
    }
}
