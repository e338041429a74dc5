//! C# names. They follow the conventions of the engine's C# classes, so that code for `AStarGrid2D`
//! needs only the new class name.

use anyhow::{Result, ensure};

use crate::reference::api::{Class, Kind, Member};

const KEYWORDS: &str = "abstract as base bool break byte case catch char checked class const \
    continue decimal default delegate do double else enum event explicit extern false finally \
    fixed float for foreach goto if implicit in int interface internal is lock long namespace new \
    null object operator out override params private protected public readonly ref return sbyte \
    sealed short sizeof stackalloc static string struct switch this throw true try typeof uint \
    ulong unchecked unsafe ushort using virtual void volatile while";

/// Converts `get_id_path` to `GetIdPath`, `_compute_cost` to `_ComputeCost` and `ON_3D` to `On3D`.
pub fn pascal(name: &str) -> String {
    let mut converted = String::from(if name.starts_with('_') { "_" } else { "" });
    let mut starts_word = true;
    for letter in name.chars() {
        match letter {
            '_' => {}
            _ if starts_word => converted.push(letter.to_ascii_uppercase()),
            _ => converted.push(letter.to_ascii_lowercase()),
        }
        starts_word = !letter.is_ascii_alphabetic();
    }
    converted
}

pub fn parameter(name: &str) -> String {
    let mut name = pascal(name);
    name[..1].make_ascii_lowercase();
    if KEYWORDS.split_whitespace().any(|word| word == name) { format!("@{name}") } else { name }
}

/// Refuses a name with an acronym, because the engine respells each of those in its own way.
pub fn engine_class(name: &str) -> Result<String> {
    let has_acronym = name.as_bytes().windows(3).any(|run| run.iter().all(u8::is_ascii_uppercase));
    ensure!(!has_acronym, "the C# spelling of the class {name} is unknown");
    Ok(match name {
        "Object" | "Thread" => format!("Godot{name}"),
        "BitMap" => "Bitmap".into(),
        _ => name.into(),
    })
}

/// The enums that a class declares, in order.
pub fn enums(class: &Class) -> Vec<&str> {
    let mut names = Vec::new();
    for name in class.members_of(Kind::Constant).map(|constant| &*constant.variable.type_name) {
        if !name.is_empty() && !names.contains(&name) {
            names.push(name);
        }
    }
    names
}

pub fn constants<'a>(class: &'a Class, enum_name: &'a str) -> impl Iterator<Item = &'a Member> {
    class.members_of(Kind::Constant).filter(move |member| member.variable.type_name == enum_name)
}

/// An enum gives way to a member with the same name: `DiagonalMode` is a `DiagonalModeEnum`.
pub fn enumeration(class: &Class, name: &str) -> String {
    let mut others = class.members.iter().filter(|member| member.kind != Kind::Constant);
    let is_taken = others.any(|member| pascal(&member.variable.name) == name);
    format!("{name}{}", if is_taken { "Enum" } else { "" })
}

/// A constant loses the first words that it shares with the rest of its enum.
pub fn constant(class: &Class, constant: &Member) -> String {
    let (name, enum_name) = (&constant.variable.name, &constant.variable.type_name);
    let is_shared = |prefix: &str| {
        !enum_name.is_empty()
            && constants(class, enum_name).all(|other| other.variable.name.starts_with(prefix))
    };
    let cuts = name.rmatch_indices('_').map(|(index, _)| name.split_at(index + 1));
    let mut cuts = cuts.filter(|(_, rest)| rest.starts_with(|first: char| first.is_alphabetic()));
    pascal(cuts.find(|(prefix, _)| is_shared(prefix)).map_or(name, |(_, rest)| rest))
}
