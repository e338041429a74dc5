//! The classes and members that Godot reports, both the engine's and the addon's.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use anyhow::{Context, Result};
use roxmltree::{Document, Node};

use crate::files;
use crate::project::{Project, check};

#[derive(Default)]
pub struct Api {
    pub classes: BTreeMap<String, Class>,
    /// The file name of each class that the addon defines in GDScript.
    pub scripts: BTreeMap<String, String>,
    /// The classes that have `new()`.
    pub instantiable: BTreeSet<String>,
}

pub struct Class {
    pub name: String,
    pub parent: String,
    pub members: Vec<Member>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Property,
    Method,
    Signal,
    Constant,
}

pub struct Member {
    pub kind: Kind,
    /// A method has the type that it returns, and a constant has its enum and its value.
    pub variable: Variable,
    pub parameters: Vec<Variable>,
    /// Words such as `static` and `const`.
    pub qualifiers: String,
    /// The accessors of a property. Their names are empty if it has none.
    pub setter: String,
    pub getter: String,
}

pub struct Variable {
    pub name: String,
    pub type_name: String,
    pub value: Option<String>,
}

impl Api {
    pub fn of(project: &Project) -> Result<Self> {
        let (dump, cache) = (tempfile::tempdir()?, tempfile::tempdir()?);
        // `--doctool` deletes the editor's cache of help, so it gets a cache folder of its own.
        let mut godot = project.headless();
        check(godot.env("XDG_CACHE_HOME", cache.path()).arg("--doctool").arg(dump.path()))?;
        let mut api = Self { instantiable: instantiable_classes(project)?, ..Self::default() };
        for file in files::list(dump.path())? {
            api.add_class(&fs::read_to_string(&file)?)
                .with_context(|| format!("cannot read Godot's {}", file.display()))?;
        }
        let addon = files::list(&project.folder.join("addons/fast_grid"))?;
        for file in addon.iter().filter(|file| file.extension().is_some_and(|end| end == "gd")) {
            let (script, name) = (fs::read_to_string(file)?, file.file_name().unwrap_or_default());
            let class = script.lines().find_map(|line| line.strip_prefix("class_name "));
            api.scripts.extend(class.map(|class| (class.into(), name.display().to_string())));
        }
        Ok(api)
    }

    /// Reads one class in the XML format of Godot's class reference.
    pub fn add_class(&mut self, xml: &str) -> Result<()> {
        let document = Document::parse(xml)?;
        let root = document.root_element();
        let class = Class {
            name: attribute(root, "name"),
            parent: attribute(root, "inherits"),
            members: root.descendants().filter_map(member).collect(),
        };
        self.classes.insert(class.name.clone(), class);
        Ok(())
    }

    pub fn addon_classes(&self) -> impl Iterator<Item = &Class> {
        self.classes.values().filter(|class| is_addon_class(&class.name))
    }
}

/// Asks the engine, because its class reference does not say.
fn instantiable_classes(project: &Project) -> Result<BTreeSet<String>> {
    const SCRIPT: &str = "extends SceneTree
func _init() -> void:
\tfor name: String in ClassDB.get_class_list():
\t\tif ClassDB.can_instantiate(name):
\t\t\tprint('new ', name)
\tquit()
";
    let folder = tempfile::tempdir()?;
    let script = folder.path().join("instantiable.gd");
    fs::write(&script, SCRIPT)?;
    let output = check(project.headless().arg("--script").arg(script))?;
    Ok(output.lines().filter_map(|line| line.strip_prefix("new ")).map(String::from).collect())
}

pub fn is_addon_class(name: &str) -> bool {
    name.starts_with("FastGrid") || name == "FastAStarGrid2D"
}

impl Class {
    pub fn members_of(&self, kind: Kind) -> impl Iterator<Item = &Member> {
        self.members.iter().filter(move |member| member.kind == kind)
    }
}

impl Member {
    pub fn is(&self, qualifier: &str) -> bool {
        self.qualifiers.split_whitespace().any(|word| word == qualifier)
    }

    /// The setter and the getter of a property, if scripts are meant to call them.
    pub fn public_accessors(&self) -> impl Iterator<Item = &String> {
        [&self.setter, &self.getter]
            .into_iter()
            .filter(|name| !name.is_empty() && !name.starts_with('_'))
    }
}

fn attribute(node: Node, name: &str) -> String {
    node.attribute(name).unwrap_or_default().into()
}

fn member(node: Node) -> Option<Member> {
    let kind = match node.tag_name().name() {
        "member" => Kind::Property,
        "method" => Kind::Method,
        "signal" => Kind::Signal,
        "constant" => Kind::Constant,
        _ => return None,
    };
    let typed = node.children().find(|child| child.has_tag_name("return")).unwrap_or(node);
    Some(Member {
        kind,
        variable: Variable { type_name: variable(typed).type_name, ..variable(node) },
        parameters: node
            .children()
            .filter(|child| child.has_tag_name("param"))
            .map(variable)
            .collect(),
        qualifiers: attribute(node, "qualifiers"),
        setter: attribute(node, "setter"),
        getter: attribute(node, "getter"),
    })
}

fn variable(node: Node) -> Variable {
    Variable {
        name: attribute(node, "name"),
        type_name: node.attribute("enum").or(node.attribute("type")).unwrap_or_default().into(),
        value: node.attribute("default").or(node.attribute("value")).map(String::from),
    }
}
