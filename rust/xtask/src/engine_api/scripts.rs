//! Checks GDScript.
//!
//! The check follows types through declarations and chains of members. Where it does not know the
//! type of an object, it reports only the methods whose names no class of the oldest version has.

use std::collections::HashMap;

use super::model::GLOBAL;
use super::{Checker, Finding, pattern};

const TOKEN: &str =
    r#"(?s)#[^\n]*|""".*?"""|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|@?\w+|\.\.\.|:=|\n|\S"#;

const NEWER_SYNTAX: [&str; 5] =
    ["@abstract", "@export_file_path", "@export_tool_button", "@warning_ignore_start", "..."];

/// An open bracket.
struct Bracket<'a> {
    /// The class, the name and the offset of the method, if the bracket begins a call.
    call: Option<(&'a str, &'a str, usize)>,
    arguments: usize,
    /// The type of the expression that the closing bracket ends.
    result: Option<&'a str>,
}

impl Checker {
    pub(super) fn script(&self, text: &str) -> Vec<Finding> {
        let token = pattern(TOKEN);
        let tokens: Vec<_> =
            token.find_iter(text).filter(|it| !it.as_str().starts_with('#')).collect();
        let at = |index: usize| tokens.get(index).map_or("", |token| token.as_str());
        let (mut findings, mut brackets) = (self.quoted_names(text), Vec::<Bracket>::new());
        let (mut variables, mut base) = (HashMap::<&str, Option<&str>>::new(), "RefCounted");
        // The type of the expression so far, the member that ends it, and the variable it is for.
        let (mut current, mut member, mut assigned) = (None::<&str>, None, None);
        for (index, token) in tokens.iter().enumerate() {
            let (word, offset) = (token.as_str(), token.start());
            let (before, after) = (at(index.wrapping_sub(1)), at(index + 1));
            if let Some(bracket) = brackets.last_mut() {
                let is_argument = !matches!(word, ")" | "\n" | ",");
                let mut earlier = (0..index).rev().map(at).filter(|&word| word != "\n");
                bracket.arguments +=
                    usize::from(is_argument && matches!(earlier.next(), Some("(" | ",")));
            }
            match word {
                "." => {}
                "(" | "[" | "{" => {
                    let is_index =
                        before.ends_with(|it: char| it.is_alphanumeric() || ")]".contains(it));
                    let result = match word {
                        "(" => current,
                        "[" => (!is_index).then_some("Array"),
                        _ => Some("Dictionary"),
                    };
                    brackets.push(Bracket {
                        call: member.take().filter(|_| word == "("),
                        arguments: 0,
                        result,
                    });
                    current = None;
                }
                ")" | "]" | "}" => {
                    let Some(Bracket { call, arguments, result }) = brackets.pop() else {
                        continue;
                    };
                    (current, member) = (result, None);
                    if let Some((class, name, offset)) = call
                        && self.has_new_arguments(class, name, arguments)
                    {
                        findings
                            .push((offset, format!("{class}.{name} with {arguments} arguments")));
                    }
                }
                "\n" => {
                    if let Some((name, _)) = assigned.take_if(|(_, depth)| *depth == brackets.len())
                    {
                        variables.insert(name, current);
                    }
                    (current, member) = (None, None);
                }
                "Dictionary" if after == "[" => {
                    findings.push((offset, "typed dictionaries".into()))
                }
                _ if NEWER_SYNTAX.contains(&word) => findings.push((offset, word.to_owned())),
                _ if before == "func" && self.is_new_callback(word) => {
                    findings.push((offset, format!("the callback {word}")))
                }
                _ if before == "." => {
                    let is_new = match current {
                        Some(class) if self.newest.has_class(class) => self.is_new(class, word),
                        Some(class) if class.starts_with("Fast") => false,
                        _ => after == "(" && self.is_new_name(word),
                    };
                    if is_new {
                        findings.push((offset, format!("{}.{word}", current.unwrap_or_default())));
                    }
                    member = current.map(|class| (class, word, offset));
                    if word != "new" {
                        current = current.and_then(|class| self.result(class, word));
                    }
                }
                _ if after == ":"
                    && at(index + 2).starts_with(char::is_uppercase)
                    && matches!(before, "var" | "for" | "(" | "," | "\n") =>
                {
                    variables.insert(word, Some(at(index + 2)));
                }
                _ if matches!(before, "var" | "const" | "for") => {
                    variables.insert(word, None);
                    assigned = Some((word, brackets.len())).filter(|_| before != "for");
                }
                _ if variables.contains_key(word) => (current, member) = (variables[word], None),
                _ => {
                    base = if before == "extends" { word } else { base };
                    let is_own = before == "func" || self.own_names.contains(word);
                    let scope = [GLOBAL, base]
                        .into_iter()
                        .find(|scope| self.newest.member(scope, word).is_some());
                    let scope = scope.filter(|_| !is_own);
                    if scope.is_some_and(|scope| self.is_new(scope, word)) {
                        findings.push((offset, word.to_owned()));
                    }
                    member = scope.map(|scope| (scope, word, offset));
                    current = match word {
                        _ if word.starts_with(['"', '\'']) => Some("String"),
                        _ if word.starts_with("Fast") => Some(word),
                        _ => scope.and_then(|scope| self.result(scope, word)),
                    };
                }
            }
        }
        findings
    }

    fn result(&self, class: &str, name: &str) -> Option<&str> {
        self.newest.member(class, name)?.result.as_deref()
    }

    /// Whether only a later version calls a function of this name.
    fn is_new_callback(&self, name: &str) -> bool {
        name.starts_with('_') && self.newest.has_name(name) && !self.oldest.has_name(name)
    }

    /// Whether only a later version allows a call with this many arguments.
    fn has_new_arguments(&self, class: &str, name: &str, count: usize) -> bool {
        let allows = [&self.oldest, &self.newest]
            .map(|api| Some(api.member(class, name)?.arguments.as_ref()?.contains(&count)));
        allows == [Some(false), Some(true)]
    }
}
