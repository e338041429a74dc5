//! Checks the engine members that the Rust binding finds by name. The compiler checks the others,
//! because gdext is built for the oldest version.

use super::{Checker, Finding, pattern};

impl Checker {
    pub(super) fn binding(&self, text: &str) -> Vec<Finding> {
        [self.wrappers(text), self.hashes(text), self.quoted_names(text)].concat()
    }

    /// The members that `engine_class!` declares.
    fn wrappers(&self, text: &str) -> Vec<Finding> {
        let mut findings = Vec::new();
        let member = pattern(r"(?m)^\s*(?:var|fn) (\w+)(\([^;]*)?");
        for wrapper in pattern(r"(?s)engine_class!\((\w+): \w+ \{(.*?)\}\);").captures_iter(text) {
            let (class, start) = (&wrapper[1], wrapper.get(2).map_or(0, |body| body.start()));
            if !self.oldest.has_class(class) {
                findings.push((start, class.to_owned()));
            }
            // Every object has a script, but the API file does not list it as a property.
            for found in member.captures_iter(&wrapper[2]).filter(|found| &found[1] != "script") {
                let offset = start + found.get(1).map_or(0, |name| name.start());
                let given = found.get(2).map(|arguments| arguments.as_str().matches(": ").count());
                match (self.oldest.member(class, &found[1]).map(|it| &it.arguments), given) {
                    (Some(Some(allowed)), Some(given)) if !allowed.contains(&given) => findings
                        .push((offset, format!("{class}.{} with {given} arguments", &found[1]))),
                    (Some(_), _) => {}
                    (None, _) => findings.push((offset, format!("{class}.{}", &found[1]))),
                }
            }
        }
        findings
    }

    /// The methods that are looked up with the hash of their signature.
    fn hashes(&self, text: &str) -> Vec<Finding> {
        let lookup = pattern(r#"method\(\s*"(\w+)",\s*"(\w+)",\s*(\d+)"#);
        let check = |found: regex_lite::Captures| {
            let (class, name, hash) = (&found[1], &found[2], &found[3]);
            let expected = self.oldest.member(class, name).and_then(|member| member.hash);
            let finding = (found.get(0)?.start(), format!("{class}.{name} with the hash {hash}"));
            (expected != hash.parse().ok()).then_some(finding)
        };
        lookup.captures_iter(text).filter_map(check).collect()
    }
}
