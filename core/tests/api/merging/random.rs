//! Two sides make independent edits to a random service, and the merge must be the service with all of them.
//!
//! The service is a plain struct whose text is written anew for each version, so the expected result depends neither on
//! the merge nor on Tela's edits.

use std::collections::{BTreeMap, HashSet};

use proptest::prelude::*;
use serde_yaml::Value;

use super::merge;
use crate::harness::{HEADER_1_3, HEADER_2_0, assert_lacks, check_random_cases, parse_yaml};

const NODE_COUNT: usize = 6;
/// The key of one more node, which nothing refers to and no edit changes.
const SPARE_NODE: usize = NODE_COUNT;
const INPUT_COUNT: usize = 2;

/// Nodes and inputs are referred to by numeric keys, which a rename leaves alone.
#[derive(Clone, Default)]
struct Service {
    nodes: BTreeMap<usize, Node>,
    inputs: BTreeMap<usize, String>,
    imports: Vec<usize>,
    group_name: String,
    group_members: Vec<usize>,
    /// The serial number of each policy, and the key of the node that it targets.
    policies: Vec<(usize, usize)>,
    type_name: String,
}

#[derive(Clone, Default)]
struct Node {
    name: String,
    comments: Vec<usize>,
    /// The properties that have a number as their value.
    numbers: BTreeMap<String, usize>,
    /// The input that the property `read` reads.
    input: Option<usize>,
    dependencies: Vec<usize>,
}

#[derive(Clone, Copy, Debug)]
enum RandomEdit {
    AddNode {
        target: usize,
    },
    AddDependency {
        node: usize,
        target: usize,
    },
    AddMember(usize),
    AddPolicy(usize),
    AddImport,
    AddProperty(usize),
    Comment(usize),
    SetSize(usize),
    ReadInput {
        node: usize,
        input: usize,
    },
    RemoveDependency(usize),
    /// Removes [`SPARE_NODE`].
    RemoveSpare,
    RenameNode(usize),
    RenameInput(usize),
    RenameGroup,
    RenameType,
}

fn random_edit() -> impl Strategy<Value = RandomEdit> {
    (0..15, 0..NODE_COUNT, 0..NODE_COUNT).prop_map(|(kind, node, target)| match kind {
        0 => RandomEdit::AddNode { target },
        1 => RandomEdit::AddDependency { node, target },
        2 => RandomEdit::AddMember(node),
        3 => RandomEdit::AddPolicy(node),
        4 => RandomEdit::AddImport,
        5 => RandomEdit::AddProperty(node),
        6 => RandomEdit::Comment(node),
        7 => RandomEdit::SetSize(node),
        8 => RandomEdit::ReadInput {
            node,
            input: target % INPUT_COUNT,
        },
        9 => RandomEdit::RemoveDependency(node),
        10 => RandomEdit::RemoveSpare,
        11 => RandomEdit::RenameNode(node),
        12 => RandomEdit::RenameInput(node % INPUT_COUNT),
        13 => RandomEdit::RenameGroup,
        _ => RandomEdit::RenameType,
    })
}

impl RandomEdit {
    /// What the edit overwrites, if anything. Two edits that overwrite the same thing are not independent.
    fn overwrites(self) -> Option<(&'static str, usize)> {
        match self {
            Self::SetSize(node) => Some(("size", node)),
            Self::ReadInput { node, .. } => Some(("input", node)),
            Self::AddDependency { node, target } => Some(("dependency", node * NODE_COUNT + target)),
            Self::AddMember(node) => Some(("member", node)),
            Self::RenameNode(node) => Some(("node name", node)),
            Self::RenameInput(input) => Some(("input name", input)),
            Self::RenameGroup => Some(("group name", 0)),
            Self::RenameType => Some(("type name", 0)),
            _ => None,
        }
    }
}

impl Service {
    /// The base of the merge. `targets` has, for each node, the node that it depends on.
    fn new(targets: &[Option<usize>]) -> Self {
        let mut service = Self {
            group_name: "tier".into(),
            group_members: vec![0],
            type_name: "Thing".into(),
            ..Self::default()
        };
        service
            .inputs
            .extend((0..INPUT_COUNT).map(|key| (key, format!("input{key}"))));
        for key in 0..=SPARE_NODE {
            let numbers = [("id".into(), key), ("rack".into(), key), ("size".into(), 1)].into();
            let dependencies = targets.get(key).copied().flatten().into_iter().collect();
            service.nodes.insert(
                key,
                Node {
                    name: format!("node{key}"),
                    numbers,
                    dependencies,
                    ..Node::default()
                },
            );
        }
        service
    }

    fn node(&mut self, key: usize) -> &mut Node {
        self.nodes.get_mut(&key).unwrap()
    }

    /// `serial` is a number that is unique to the edit. It is part of every name and value that the edit adds.
    fn apply(&mut self, edit: RandomEdit, serial: usize, base: &Self) {
        match edit {
            RandomEdit::AddNode { target } => {
                let (name, numbers) = (format!("added{serial}"), [("id".into(), serial)].into());
                let node = Node {
                    name,
                    numbers,
                    comments: vec![serial],
                    dependencies: vec![target],
                    input: None,
                };
                self.nodes.insert(serial, node);
            }
            RandomEdit::AddDependency { node, target } if base.nodes[&node].dependencies.contains(&target) => {}
            RandomEdit::AddDependency { node, target } => self.node(node).dependencies.push(target),
            // Node 0 is a member from the start.
            RandomEdit::AddMember(0) => {}
            RandomEdit::AddMember(node) => self.group_members.push(node),
            RandomEdit::AddPolicy(node) => self.policies.push((serial, node)),
            RandomEdit::AddImport => self.imports.push(serial),
            RandomEdit::AddProperty(node) => {
                self.node(node).numbers.insert(format!("extra{serial}"), serial);
            }
            RandomEdit::Comment(node) => self.node(node).comments.push(serial),
            RandomEdit::SetSize(node) => {
                self.node(node).numbers.insert("size".into(), serial);
            }
            RandomEdit::ReadInput { node, input } => self.node(node).input = Some(input),
            RandomEdit::RemoveDependency(node) => {
                self.node(node)
                    .dependencies
                    .retain(|target| !base.nodes[&node].dependencies.contains(target));
            }
            RandomEdit::RemoveSpare => {
                self.nodes.remove(&SPARE_NODE);
            }
            RandomEdit::RenameNode(node) => self.node(node).name = format!("renamed{serial}"),
            RandomEdit::RenameInput(input) => {
                self.inputs.insert(input, format!("renamed{serial}"));
            }
            RandomEdit::RenameGroup => self.group_name = format!("renamed{serial}"),
            RandomEdit::RenameType => self.type_name = format!("Renamed{serial}"),
        }
    }

    /// The YAML of the service. It is built with a tab for each level, which the style then turns into spaces.
    fn text(&self, is_2_0: bool, style: Style) -> String {
        let mut text = (if is_2_0 { HEADER_2_0 } else { HEADER_1_3 }).to_owned();
        if !self.imports.is_empty() {
            text += "imports:\n";
        }
        for serial in &self.imports {
            text += &format!("\t- file{serial}.yaml\n");
        }
        text += &format!("node_types:\n\t{}:\n\t\tderived_from: Imported\n", self.type_name);

        text += if is_2_0 {
            "service_template:\n"
        } else {
            "topology_template:\n"
        };
        text += "\tinputs:\n";
        for (key, name) in &self.inputs {
            text += &format!("\t\t{name}: {{ type: integer, default: {key} }}\n");
        }
        text += "\tnode_templates:\n";
        for node in self.nodes.values() {
            text += &self.node_text(node, is_2_0, style);
        }

        let group = &self.group_name;
        let members: Vec<&str> = self
            .group_members
            .iter()
            .map(|key| self.nodes[key].name.as_str())
            .collect();
        text += &format!(
            "\tgroups:\n\t\t{group}:\n\t\t\ttype: Tier\n\t\t\tmembers: [{}]\n",
            members.join(", ")
        );
        if !self.policies.is_empty() {
            text += "\tpolicies:\n";
        }
        for (serial, key) in &self.policies {
            let target = &self.nodes[key].name;
            text += &format!("\t\t- policy{serial}: {{ type: Rule, targets: [{target}, {group}] }}\n");
        }
        text.replace('\t', &" ".repeat(style.indent))
    }

    fn node_text(&self, node: &Node, is_2_0: bool, style: Style) -> String {
        let mut text = String::new();
        for serial in &node.comments {
            text += &format!("\t\t# Comment {serial}.\n");
        }
        text += &format!("\t\t{}:\n\t\t\ttype: {}\n", node.name, self.type_name);

        let mut properties: Vec<String> = node
            .numbers
            .iter()
            .map(|(name, value)| format!("{name}: {value}"))
            .collect();
        if let Some(input) = node.input {
            let function = if is_2_0 { "$get_input" } else { "get_input" };
            properties.push(format!("read: {{ {function}: {} }}", self.inputs[&input]));
        }
        if style.has_flow_properties {
            text += &format!("\t\t\tproperties: {{ {} }}\n", properties.join(", "));
        } else {
            text += &format!("\t\t\tproperties:\n\t\t\t\t{}\n", properties.join("\n\t\t\t\t"));
        }

        if !node.dependencies.is_empty() {
            text += "\t\t\trequirements:\n";
        }
        for key in &node.dependencies {
            let target = &self.nodes[key].name;
            if style.has_long_requirements {
                text += &format!("\t\t\t- dependency:\n\t\t\t\t\tnode: {target}\n");
            } else {
                text += &format!("\t\t\t\t- dependency: {target}\n");
            }
        }
        text
    }
}

/// How one version is formatted. The base and the two sides each get a style of their own.
#[derive(Clone, Copy, Debug)]
struct Style {
    indent: usize,
    has_flow_properties: bool,
    has_long_requirements: bool,
}

fn random_style() -> impl Strategy<Value = Style> {
    (2..5_usize, any::<bool>(), any::<bool>()).prop_map(|(indent, has_flow_properties, has_long_requirements)| Style {
        indent,
        has_flow_properties,
        has_long_requirements,
    })
}

/// The data with each requirement in short notation, and lists sorted, since either side's additions may come first.
fn normalised(value: Value) -> Value {
    match value {
        Value::Mapping(map) if map.contains_key("node") => map["node"].clone(),
        Value::Mapping(map) => Value::Mapping(map.into_iter().map(|(key, value)| (key, normalised(value))).collect()),
        Value::Sequence(items) => {
            let mut items: Vec<_> = items.into_iter().map(normalised).collect();
            items.sort_by_cached_key(|item| serde_yaml::to_string(item).unwrap());
            Value::Sequence(items)
        }
        scalar => scalar,
    }
}

fn sorted_comments(text: &str) -> Vec<&str> {
    let mut comments: Vec<_> = text
        .lines()
        .map(str::trim)
        .filter(|line| line.starts_with('#'))
        .collect();
    comments.sort_unstable();
    comments
}

#[test]
fn independent_edits_merge_to_the_same_as_doing_both() {
    let cases = (
        prop::collection::vec(proptest::option::of(0..NODE_COUNT), NODE_COUNT),
        prop::collection::vec((random_edit(), any::<bool>()), 2..9),
        [random_style(), random_style(), random_style()],
        any::<bool>(),
    );
    check_random_cases(
        150,
        16,
        cases,
        |(targets, edits, [base_style, our_style, their_style], is_2_0)| {
            let base = Service::new(&targets);
            let (mut ours, mut theirs, mut both) = (base.clone(), base.clone(), base.clone());
            let mut overwritten = HashSet::new();
            for (index, (edit, is_ours)) in edits.into_iter().enumerate() {
                let is_independent = edit.overwrites().is_none_or(|target| overwritten.insert(target));
                if is_independent {
                    let side = if is_ours { &mut ours } else { &mut theirs };
                    side.apply(edit, 100 + index, &base);
                    both.apply(edit, 100 + index, &base);
                }
            }

            let merged = merge(
                &base.text(is_2_0, base_style),
                &ours.text(is_2_0, our_style),
                &theirs.text(is_2_0, their_style),
            );
            let (merged, expected) = (merged.text(), both.text(is_2_0, our_style));
            assert_lacks(merged, &["<<<<<<<"]);
            assert!(
                normalised(parse_yaml(merged)) == normalised(parse_yaml(&expected)),
                "{merged}\nis not\n{expected}"
            );
            assert_eq!(sorted_comments(merged), sorted_comments(&expected));
        },
    );
}
