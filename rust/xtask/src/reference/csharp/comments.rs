//! Turns the help into C#'s documentation comments.

use super::{Writer, names};
use crate::reference::api::{Kind, Member, is_addon_class};
use crate::reference::text::{Span, spans};

impl Writer<'_> {
    pub fn member_comment(&self, member: &Member) -> String {
        let help = self.help.members.iter().find(|(name, _)| *name == member.variable.name);
        self.comment(help.map_or("", |(_, text)| text))
    }

    pub fn comment(&self, text: &str) -> String {
        let (mut lines, mut is_in_code) = (vec!["<summary>".to_owned()], false);
        for line in text.trim().lines() {
            lines.push(match line {
                "[codeblock]" => "<para>In GDScript:</para><code>".into(),
                "[/codeblock]" => "</code>".into(),
                _ if is_in_code => escape(line).replace('\t', "    "),
                "" => continue,
                _ => match line.strip_prefix("* ") {
                    Some(item) => format!("<para>- {}</para>", self.paragraph(item)),
                    None => format!("<para>{}</para>", self.paragraph(line)),
                },
            });
            is_in_code = (is_in_code || line == "[codeblock]") && line != "[/codeblock]";
        }
        lines.push("</summary>".into());
        lines.iter().map(|line| format!("/// {line}").trim_end().to_owned() + "\n").collect()
    }

    fn paragraph(&self, text: &str) -> String {
        let convert = |span| match span {
            Span::Text(text) => escape(text),
            Span::Code(word @ ("true" | "false" | "null")) => format!("<see langword=\"{word}\"/>"),
            Span::Code(text) => code(text),
            Span::Link(tag) => {
                self.link(tag).unwrap_or_else(|| code(tag.rsplit(' ').next().unwrap_or(tag)))
            }
        };
        spans(text).into_iter().map(convert).collect()
    }

    /// Returns `None` for something that exists only in GDScript.
    fn link(&self, tag: &str) -> Option<String> {
        let see = |target: String| format!("<see cref=\"{target}\"/>");
        let Some((keyword, target)) = tag.split_once(' ') else {
            let name = self.type_of(tag).ok()?.name;
            return Some(if name.starts_with(char::is_uppercase) && !name.ends_with(']') {
                see(name)
            } else {
                code(&name)
            });
        };
        if keyword == "param" {
            let name = names::parameter(target).replace('@', "");
            let is_method = self.scope.member?.kind == Kind::Method;
            return Some(if is_method {
                format!("<paramref name=\"{name}\"/>")
            } else {
                code(&name)
            });
        }
        let (class, name) = self.scope.split(target)?;
        let member = match keyword {
            "enum" => names::enumeration(class, name),
            "constant" => {
                let constant =
                    class.members_of(Kind::Constant).find(|it| it.variable.name == name)?;
                match constant.variable.type_name.as_str() {
                    "" => names::constant(class, constant),
                    name => format!(
                        "{}.{}",
                        names::enumeration(class, name),
                        names::constant(class, constant)
                    ),
                }
            }
            _ => names::pascal(name),
        };
        // A link to a member of the engine could be ambiguous, or missing from an older version.
        let target = format!("{}.{member}", class.name);
        Some(if is_addon_class(&class.name) { see(target) } else { code(&target) })
    }
}

fn code(text: &str) -> String {
    format!("<c>{}</c>", escape(text))
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
