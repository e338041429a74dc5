//! The editor's help. The engine adds these descriptions to the signatures that it already knows.
//!
//! In the files, `= Class` begins a class: a line of summary and then its description. `+ Classes`
//! begins members that several share. `- names: text` describes members.

use std::collections::BTreeMap;

use godot::classes::ClassDb;
use godot::prelude::*;

const FILES: [&str; 5] = [
    include_str!("../help/answers.txt"),
    include_str!("../help/drop_in.txt"),
    include_str!("../help/map.txt"),
    include_str!("../help/nodes.txt"),
    include_str!("../help/walls.txt"),
];

#[derive(Default)]
struct Page {
    lines: Vec<&'static str>,
    members: Vec<(&'static str, &'static str)>,
}

pub fn load() {
    let (mut pages, mut classes) = (BTreeMap::<_, Page>::new(), "");
    for line in FILES.iter().flat_map(|file| file.lines()).filter(|line| !line.is_empty()) {
        if let Some(names) = line.strip_prefix("= ").or(line.strip_prefix("+ ")) {
            classes = names;
            continue;
        }
        for class in classes.split(' ') {
            let page = pages.entry(class).or_default();
            match line.strip_prefix("- ").and_then(|line| line.split_once(": ")) {
                Some((names, text)) => {
                    page.members.extend(names.split(", ").map(|name| (name, text)))
                }
                None => page.lines.push(line),
            }
        }
    }
    pages.into_iter().for_each(|(class, page)| crate::ffi::load_help(&page.xml(class)));
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

impl Page {
    fn xml(&self, class: &str) -> String {
        let (classes, mut lists) = (ClassDb::singleton(), BTreeMap::<_, String>::new());
        let properties: Vec<_> = classes
            .class_get_property_list(class)
            .iter_shared()
            .map(|property| property.at("name").to_string())
            .collect();
        for &(name, text) in &self.members {
            let (text, described) =
                (escaped(text), format!("<description>{}</description>", escaped(text)));
            let (kind, attribute, body) = match () {
                () if classes.class_has_integer_constant(class, name) => {
                    ("constant", r#"value="""#, text)
                }
                () if classes.class_has_signal(class, name) => ("signal", "", described),
                () if properties.iter().any(|own| own == name) => ("member", r#"type="""#, text),
                () => ("method", "", described),
            };
            *lists.entry(kind).or_default() +=
                &format!(r#"<{kind} name="{name}" {attribute}>{body}</{kind}>"#);
        }
        let lists: String =
            lists.into_iter().map(|(kind, list)| format!("<{kind}s>{list}</{kind}s>")).collect();
        // The engine takes spaces, and not tabs, as the indentation of code.
        let (brief, description) =
            (escaped(self.lines[0]), escaped(&self.lines[1..].join("\n")).replace('\t', "    "));
        format!(
            r#"<?xml version="1.0" encoding="UTF-8"?><class name="{class}"><brief_description>{brief}</brief_description><description>{description}</description>{lists}</class>"#
        )
    }
}
