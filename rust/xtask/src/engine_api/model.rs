//! The classes and members of one version of Godot, from its `extension_api.json`.

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;

use anyhow::Result;
use serde_json::Value;

/// The class that stands for the global scope. Its members include the names of all classes.
pub const GLOBAL: &str = "@GlobalScope";

#[derive(Default)]
pub struct Member {
    /// The type of a property, or of a method's result.
    pub result: Option<String>,
    /// The numbers of arguments that a method takes.
    pub arguments: Option<RangeInclusive<usize>>,
    pub hash: Option<u64>,
}

#[derive(Default)]
struct Class {
    parent: Option<String>,
    members: HashMap<String, Member>,
}

pub struct Api {
    classes: HashMap<String, Class>,
    /// The names of the members of all classes.
    names: HashSet<String>,
}

impl Api {
    pub fn parse(json: &str) -> Result<Self> {
        let api: Value = serde_json::from_str(json)?;
        let (mut classes, mut global) = (HashMap::new(), Class::default());
        global.add(&api, &["utility_functions", "global_enums", "global_constants"]);
        for source in list(&api, "classes").chain(list(&api, "builtin_classes")) {
            let mut class = Class { parent: text(&source["inherits"]), ..Class::default() };
            class.add(
                source,
                &["methods", "properties", "members", "signals", "constants", "enums"],
            );
            let name = text(&source["name"]).unwrap_or_default();
            let member = Member { result: Some(name.clone()), ..Member::default() };
            global.members.insert(name.clone(), member);
            classes.insert(name, class);
        }
        classes.insert(GLOBAL.to_owned(), global);
        let names = classes.values().flat_map(|class| class.members.keys().cloned()).collect();
        Ok(Self { classes, names })
    }

    pub fn has_class(&self, class: &str) -> bool {
        self.classes.contains_key(class)
    }

    pub fn has_name(&self, name: &str) -> bool {
        self.names.contains(name)
    }

    /// Looks in the class and in those that it extends.
    pub fn member(&self, class: &str, name: &str) -> Option<&Member> {
        let class = self.classes.get(class)?;
        class.members.get(name).or_else(|| self.member(class.parent.as_ref()?, name))
    }
}

impl Class {
    fn add(&mut self, source: &Value, sections: &[&str]) {
        let entries = sections.iter().flat_map(|section| list(source, section));
        for entry in entries.flat_map(|entry| list(entry, "values").chain([entry])) {
            let types = [&entry["type"], &entry["return_type"], &entry["return_value"]["type"]];
            let result = types.into_iter().find_map(text);
            let is_array = result.as_ref().is_some_and(|name| name.starts_with("typedarray::"));
            let is_required = |argument: &&Value| argument["default_value"].is_null();
            let least = list(entry, "arguments").filter(is_required).count();
            let arguments = entry["is_vararg"].as_bool().map(|is_vararg| {
                least..=if is_vararg { usize::MAX } else { list(entry, "arguments").count() }
            });
            let result = if is_array { Some("Array".to_owned()) } else { result };
            let member = Member { result, arguments, hash: entry["hash"].as_u64() };
            self.members.entry(text(&entry["name"]).unwrap_or_default()).or_insert(member);
        }
    }
}

fn list<'a>(value: &'a Value, key: &str) -> impl Iterator<Item = &'a Value> + use<'a> {
    value[key].as_array().into_iter().flatten()
}

fn text(value: &Value) -> Option<String> {
    value.as_str().map(str::to_owned)
}
