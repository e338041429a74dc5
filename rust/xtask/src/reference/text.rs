//! Turns the tags of Godot's help into Markdown, and checks each link.

use super::api::{Api, Class, Kind, Member, is_addon_class};

const ENGINE_DOCS: &str = "https://docs.godotengine.org/en/stable/classes";

/// The place of a text, which decides what its links refer to.
pub struct Scope<'a> {
    pub api: &'a Api,
    pub class: &'a Class,
    pub member: Option<&'a Member>,
}

/// A part of a paragraph.
pub enum Span<'a> {
    Text(&'a str),
    Code(&'a str),
    /// The text between the brackets of any other tag.
    Link(&'a str),
}

pub fn spans(mut rest: &str) -> Vec<Span<'_>> {
    let mut spans = Vec::new();
    while let Some((before, tag_and_rest)) = rest.split_once('[') {
        let (tag, after) = tag_and_rest.split_once(']').unwrap_or((tag_and_rest, ""));
        let (span, after) = match after.split_once("[/code]") {
            Some((code, after)) if tag == "code" => (Span::Code(code), after),
            _ => (Span::Link(tag), after),
        };
        spans.extend([Span::Text(before), span]);
        rest = after;
    }
    spans.push(Span::Text(rest));
    spans
}

impl Scope<'_> {
    /// Adds a message to `problems` for each tag that points nowhere.
    pub fn markdown(&self, text: &str, problems: &mut Vec<String>) -> String {
        let (mut markdown, mut is_in_code, mut was_item) = (String::new(), false, false);
        for line in text.lines() {
            let is_item = line.starts_with("* ");
            markdown += if is_in_code || (is_item && was_item) { "\n" } else { "\n\n" };
            markdown += &match line {
                "[codeblock]" => "```gdscript".into(),
                "[/codeblock]" => "```".into(),
                _ if is_in_code => line.into(),
                _ => self.paragraph(line, problems),
            };
            is_in_code = (is_in_code || line == "[codeblock]") && line != "[/codeblock]";
            was_item = is_item;
        }
        problems.extend(is_in_code.then(|| self.problem("[codeblock] is not closed")));
        markdown.trim_start().into()
    }

    pub fn problem(&self, message: &str) -> String {
        let member = self.member.map(|member| format!(".{}", member.variable.name));
        format!("{}{}: {message}", self.class.name, member.unwrap_or_default())
    }

    fn paragraph(&self, text: &str, problems: &mut Vec<String>) -> String {
        let convert = |span| match span {
            Span::Text(text) => text.into(),
            Span::Code(code) => format!("`{code}`"),
            Span::Link(tag) => self.link(tag).unwrap_or_else(|| {
                problems.push(self.problem(&format!("[{tag}] points nowhere")));
                String::new()
            }),
        };
        spans(text).into_iter().map(convert).collect()
    }

    fn link(&self, tag: &str) -> Option<String> {
        let Some((keyword, target)) = tag.split_once(' ') else {
            return Some(format!("[{tag}]({})", self.class_url(tag)?));
        };
        let (kind, engine_word) = match keyword {
            "method" => (Kind::Method, "method"),
            "member" => (Kind::Property, "property"),
            "signal" => (Kind::Signal, "signal"),
            "constant" => (Kind::Constant, "constant"),
            "enum" => return Some(format!("[{target}]({})", self.enum_url(target)?)),
            "param" => {
                self.member?.parameters.iter().find(|parameter| parameter.name == target)?;
                return Some(format!("`{target}`"));
            }
            _ => return None,
        };
        let (class, name) = self.split(target)?;
        class.members_of(kind).find(|member| member.variable.name == name)?;
        let engine_anchor = format!("class-{}-{engine_word}-{name}", class.name);
        let call = if kind == Kind::Method { "()" } else { "" };
        Some(format!("[`{target}{call}`]({})", self.anchor_url(class, name, &engine_anchor)?))
    }

    /// Splits `Class.name`. A name without a class belongs to the class of this scope.
    pub fn split<'t>(&self, target: &'t str) -> Option<(&Class, &'t str)> {
        match target.split_once('.') {
            Some((class, name)) => Some((self.api.classes.get(class)?, name)),
            None => Some((self.class, target)),
        }
    }

    pub fn class_url(&self, name: &str) -> Option<String> {
        if let Some(file) = self.api.scripts.get(name) {
            return Some(format!("../../../addons/fast_grid/{file}"));
        }
        self.api.classes.get(name).map(|_| match is_addon_class(name) {
            true => format!("{name}.md"),
            false => format!("{ENGINE_DOCS}/class_{}.html", name.to_lowercase()),
        })
    }

    pub fn enum_url(&self, target: &str) -> Option<String> {
        let (class, name) = self.split(target)?;
        class.members_of(Kind::Constant).find(|constant| constant.variable.type_name == name)?;
        self.anchor_url(class, &format!("enum-{name}"), &format!("enum-{}-{name}", class.name))
    }

    fn anchor_url(&self, class: &Class, anchor: &str, engine_anchor: &str) -> Option<String> {
        let is_own = class.name == self.class.name;
        let page = if is_own { String::new() } else { self.class_url(&class.name)? };
        let anchor = match is_addon_class(&class.name) {
            true => anchor.into(),
            false => engine_anchor.replace('_', "-"),
        };
        Some(format!("{page}#{}", anchor.to_lowercase()))
    }
}
