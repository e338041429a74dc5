//! Reads the files in `rust/godot/help`, whose format is described in the README there.
//!
//! `cargo xtask reference` compiles this file too, so it may use only the standard library.

use std::collections::BTreeMap;

pub const FILES: &[&str] = &[
    include_str!("../../help/agent.txt"),
    include_str!("../../help/astar_grid.txt"),
    include_str!("../../help/crowd.txt"),
    include_str!("../../help/cursor.txt"),
    include_str!("../../help/debug_view.txt"),
    include_str!("../../help/events.txt"),
    include_str!("../../help/field.txt"),
    include_str!("../../help/follower.txt"),
    include_str!("../../help/map.txt"),
    include_str!("../../help/map_and_world.txt"),
    include_str!("../../help/obstacle.txt"),
    include_str!("../../help/levels.txt"),
    include_str!("../../help/path.txt"),
    include_str!("../../help/route.txt"),
    include_str!("../../help/scheduler.txt"),
    include_str!("../../help/search.txt"),
    include_str!("../../help/tactics.txt"),
    include_str!("../../help/tile_sync.txt"),
    include_str!("../../help/traffic.txt"),
    include_str!("../../help/walls.txt"),
    include_str!("../../help/world.txt"),
];

/// The help of one class. Each text has one line for each paragraph, list item or line of code.
#[derive(Default)]
pub struct ClassHelp {
    pub summary: String,
    pub description: String,
    /// Each member's name and description, in the order of the files.
    pub members: Vec<(String, String)>,
}

/// Returns the help of each class by its name, or a message about the first invalid line.
pub fn parse(files: &[&str]) -> Result<BTreeMap<String, ClassHelp>, String> {
    let mut help = BTreeMap::<String, ClassHelp>::new();
    for file in files {
        let (mut classes, mut is_in_member, mut is_in_code) = (Vec::new(), false, false);
        for line in file.lines() {
            is_in_code = (is_in_code || line == "[codeblock]") && line != "[/codeblock]";
            let after = |prefix| line.strip_prefix(prefix).filter(|_| !is_in_code);
            if line.is_empty() && !is_in_code {
                continue;
            } else if let Some(names) = after("= ").or(after("+ ")) {
                (classes, is_in_member) = (names.split(' ').collect(), false);
                continue;
            }
            let member = after("- ").and_then(|rest| rest.split_once(": "));
            is_in_member |= member.is_some();
            if !is_in_member && classes.len() != 1 {
                return Err(format!("{line:?} belongs to no class or member"));
            }
            for (index, &class) in classes.iter().enumerate() {
                let text = choose(member.map_or(line, |(_, text)| text), index, classes.len())?;
                let class = help.entry(class.into()).or_default();
                class.members.extend(member.map(|(name, _)| (name.into(), String::new())));
                let target = match class.members.last_mut() {
                    Some((_, description)) if is_in_member => description,
                    _ if class.summary.is_empty() => &mut class.summary,
                    _ => &mut class.description,
                };
                target.extend((!target.is_empty()).then_some('\n'));
                target.push_str(&text);
            }
        }
    }
    Ok(help)
}

/// Replaces each `{first|second}` with the alternative at `index`. Other braces are kept.
fn choose(line: &str, index: usize, count: usize) -> Result<String, String> {
    let mut parts = line.split('{');
    let mut text = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        match part.split_once('}').filter(|(inside, _)| count > 1 && inside.contains('|')) {
            Some((inside, rest)) => {
                let alternatives: Vec<_> = inside.split('|').collect();
                if alternatives.len() != count {
                    return Err(format!("{{{inside}}} needs {count} alternatives"));
                }
                text.extend([alternatives[index], rest]);
            }
            None => text.extend(["{", part]),
        }
    }
    Ok(text)
}
