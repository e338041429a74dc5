//! The editor's help. The engine adds these descriptions to the signatures that it already knows.

mod source;

use std::collections::BTreeMap;

use godot::classes::ClassDb;
use godot::prelude::*;
use source::ClassHelp;

pub fn load() {
    match source::parse(source::FILES) {
        Ok(classes) => {
            for (class, help) in classes {
                crate::ffi::load_help(&class_xml(&class, &help));
            }
        }
        Err(problem) => godot_error!("FastGrid cannot load its help: {problem}."),
    }
}

fn text_xml(text: &str) -> String {
    let escaped = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    // The engine takes spaces, and not tabs, as the indentation of code.
    escaped.replace('\t', "    ").replace("\n* ", "\n• ")
}

fn class_xml(class: &str, help: &ClassHelp) -> String {
    let (classes, mut lists) = (ClassDb::singleton(), BTreeMap::<_, String>::new());
    let properties: Vec<_> = classes
        .class_get_property_list(class)
        .iter_shared()
        .map(|property| property.at("name").to_string())
        .collect();
    for (name, text) in &help.members {
        let text = text_xml(text);
        let described = format!("<description>{text}</description>");
        let (kind, attribute, body) = if classes.class_has_integer_constant(class, name) {
            ("constant", r#"value="""#, text)
        } else if classes.class_has_signal(class, name) {
            ("signal", "", described)
        } else if properties.contains(name) {
            ("member", r#"type="""#, text)
        } else {
            ("method", "", described)
        };
        *lists.entry(kind).or_default() +=
            &format!(r#"<{kind} name="{name}" {attribute}>{body}</{kind}>"#);
    }
    let lists: String =
        lists.into_iter().map(|(kind, list)| format!("<{kind}s>{list}</{kind}s>")).collect();
    let (summary, description) = (text_xml(&help.summary), text_xml(&help.description));
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?><class name="{class}"><brief_description>{summary}</brief_description><description>{description}</description>{lists}</class>"#
    )
}
