//! Two sides make independent edits to a random service, and the merge must be the service with all of them.
//!
//! The service is a plain model whose text is written anew for each version, so the expected result owes nothing to the
//! merge or to Tela's edits.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_yaml::Value;

use super::{data, merge};

const NODES: usize = 6;
const INPUTS: usize = 2;

/// Things refer to each other by their keys here, which a rename leaves alone.
#[derive(Clone, Default)]
struct Service {
    nodes: BTreeMap<usize, Node>,
    inputs: BTreeMap<usize, String>,
    imports: Vec<usize>,
    group: (String, Vec<usize>),
    /// Each with the node that it targets.
    policies: Vec<(usize, usize)>,
    type_name: String,
}

#[derive(Clone, Default)]
struct Node {
    name: String,
    comments: Vec<usize>,
    numbers: BTreeMap<String, usize>,
    input: Option<usize>,
    dependencies: Vec<usize>,
}

#[derive(Clone, Copy, Debug)]
enum Change {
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
    /// Of the node that nothing else refers to or changes.
    RemoveSpare,
    RenameNode(usize),
    RenameInput(usize),
    RenameGroup,
    RenameType,
}

fn change() -> impl Strategy<Value = Change> {
    (0..15, 0..NODES, 0..NODES).prop_map(|(kind, node, target)| match kind {
        0 => Change::AddNode { target },
        1 => Change::AddDependency { node, target },
        2 => Change::AddMember(node),
        3 => Change::AddPolicy(node),
        4 => Change::AddImport,
        5 => Change::AddProperty(node),
        6 => Change::Comment(node),
        7 => Change::SetSize(node),
        8 => Change::ReadInput {
            node,
            input: target % INPUTS,
        },
        9 => Change::RemoveDependency(node),
        10 => Change::RemoveSpare,
        11 => Change::RenameNode(node),
        12 => Change::RenameInput(node % INPUTS),
        13 => Change::RenameGroup,
        _ => Change::RenameType,
    })
}

impl Change {
    /// What it sets. Two changes that set the same thing are not independent.
    fn subject(self) -> Option<(&'static str, usize)> {
        match self {
            Self::SetSize(node) => Some(("size", node)),
            Self::ReadInput { node, .. } => Some(("input", node)),
            Self::AddDependency { node, target } => Some(("dependency", node * NODES + target)),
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
    fn new(targets: &[Option<usize>]) -> Self {
        let mut service = Self {
            group: ("tier".into(), vec![0]),
            type_name: "Thing".into(),
            ..Self::default()
        };
        service
            .inputs
            .extend((0..INPUTS).map(|key| (key, format!("input{key}"))));
        for key in 0..=NODES {
            let numbers = [("id".into(), key), ("rack".into(), key), ("size".into(), 1)].into();
            let dependencies = Vec::from_iter(targets.get(key).copied().flatten());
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

    /// `serial` is unique to the change, and is in all that it adds.
    fn apply(&mut self, change: Change, serial: usize, base: &Self) {
        match change {
            Change::AddNode { target } => {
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
            Change::AddDependency { node, target } if base.nodes[&node].dependencies.contains(&target) => {}
            Change::AddDependency { node, target } => self.node(node).dependencies.push(target),
            Change::AddMember(node) => self.group.1.extend((node != 0).then_some(node)),
            Change::AddPolicy(node) => self.policies.push((serial, node)),
            Change::AddImport => self.imports.push(serial),
            Change::AddProperty(node) => _ = self.node(node).numbers.insert(format!("extra{serial}"), serial),
            Change::Comment(node) => self.node(node).comments.push(serial),
            Change::SetSize(node) => _ = self.node(node).numbers.insert("size".into(), serial),
            Change::ReadInput { node, input } => self.node(node).input = Some(input),
            Change::RemoveDependency(node) => {
                self.node(node)
                    .dependencies
                    .retain(|target| !base.nodes[&node].dependencies.contains(target));
            }
            Change::RemoveSpare => _ = self.nodes.remove(&NODES),
            Change::RenameNode(node) => self.node(node).name = format!("renamed{serial}"),
            Change::RenameInput(input) => _ = self.inputs.insert(input, format!("renamed{serial}")),
            Change::RenameGroup => self.group.0 = format!("renamed{serial}"),
            Change::RenameType => self.type_name = format!("Renamed{serial}"),
        }
    }

    fn text(&self, is_2: bool, style: Style) -> String {
        let (version, service, sigil) = if is_2 {
            ("2_0", "service", "$")
        } else {
            ("simple_yaml_1_3", "topology", "")
        };
        let name = |key: &usize| self.nodes[key].name.as_str();
        let mut lines = vec![format!("tosca_definitions_version: tosca_{version}")];
        let mut section = |keyname: &str, entries: Vec<String>| {
            lines.extend((!entries.is_empty()).then(|| format!("{keyname}:")));
            lines.extend(entries);
        };
        section(
            "imports",
            self.imports
                .iter()
                .map(|serial| format!("\t- file{serial}.yaml"))
                .collect(),
        );
        section(
            "node_types",
            vec![format!("\t{}:\n\t\tderived_from: Imported", self.type_name)],
        );
        let inputs = self
            .inputs
            .iter()
            .map(|(key, name)| format!("\t\t{name}: {{ type: integer, default: {key} }}"));
        section(&format!("{service}_template:\n\tinputs"), inputs.collect());
        for (key, node) in &self.nodes {
            let mut head = Vec::from_iter(node.comments.iter().map(|serial| format!("\t\t# Comment {serial}.\n")));
            head.insert(
                0,
                if *key == 0 {
                    "\tnode_templates:\n".into()
                } else {
                    String::new()
                },
            );
            let mut properties = Vec::from_iter(node.numbers.iter().map(|(name, value)| format!("{name}: {value}")));
            properties.extend(
                node.input
                    .map(|input| format!("read: {{ {sigil}get_input: {} }}", self.inputs[&input])),
            );
            let properties = match style.is_flow {
                true => format!(" {{ {} }}", properties.join(", ")),
                false => format!("\n\t\t\t\t{}", properties.join("\n\t\t\t\t")),
            };
            let body = format!("\t\t\ttype: {}\n\t\t\tproperties:{properties}", self.type_name);
            section(&format!("{}\t\t{}", head.concat(), node.name), vec![body]);
            let requirement = |target| match style.is_long {
                true => format!("\t\t\t- dependency:\n\t\t\t\t\tnode: {}", name(target)),
                false => format!("\t\t\t\t- dependency: {}", name(target)),
            };
            section(
                "\t\t\trequirements",
                node.dependencies.iter().map(requirement).collect(),
            );
        }
        let members = Vec::from_iter(self.group.1.iter().map(name)).join(", ");
        section(
            "\tgroups",
            vec![format!(
                "\t\t{}:\n\t\t\ttype: Tier\n\t\t\tmembers: [{members}]",
                self.group.0
            )],
        );
        let policy = |(serial, node): &(usize, usize)| {
            format!(
                "\t\t- policy{serial}: {{ type: Rule, targets: [{}, {}] }}",
                name(node),
                self.group.0
            )
        };
        section("\tpolicies", self.policies.iter().map(policy).collect());
        (lines.join("\n") + "\n").replace('\t', &" ".repeat(style.indent))
    }
}

#[derive(Clone, Copy, Debug)]
struct Style {
    indent: usize,
    is_flow: bool,
    is_long: bool,
}

fn style() -> impl Strategy<Value = Style> {
    (2..5_usize, any::<bool>(), any::<bool>()).prop_map(|(indent, is_flow, is_long)| Style {
        indent,
        is_flow,
        is_long,
    })
}

/// The data with each requirement in short notation, and lists sorted, since either side's additions may come first.
fn normalised(value: Value) -> Value {
    match value {
        Value::Mapping(map) if map.contains_key("node") => map["node"].clone(),
        Value::Mapping(map) => Value::Mapping(map.into_iter().map(|(key, value)| (key, normalised(value))).collect()),
        Value::Sequence(items) => {
            let mut items = Vec::from_iter(items.into_iter().map(normalised));
            items.sort_by_cached_key(|item| serde_yaml::to_string(item).unwrap());
            Value::Sequence(items)
        }
        scalar => scalar,
    }
}

fn comments(text: &str) -> Vec<&str> {
    let mut comments = Vec::from_iter(text.lines().map(str::trim).filter(|line| line.starts_with('#')));
    comments.sort_unstable();
    comments
}

proptest! {
    #![proptest_config(Config { cases: 150, rng_seed: RngSeed::Fixed(16), failure_persistence: None, ..Config::default() })]

    #[test]
    fn independent_edits_merge_to_the_same_as_doing_both(
        targets in prop::collection::vec(proptest::option::of(0..NODES), NODES),
        changes in prop::collection::vec((change(), any::<bool>()), 2..9),
        styles in [style(), style(), style()],
        is_2: bool,
    ) {
        let base = Service::new(&targets);
        let (mut ours, mut theirs, mut both) = (base.clone(), base.clone(), base.clone());
        let mut subjects = Vec::new();
        for (index, (change, is_ours)) in changes.into_iter().enumerate() {
            if change.subject().is_some_and(|subject| subjects.contains(&subject)) {
                continue;
            }
            subjects.extend(change.subject());
            for service in [if is_ours { &mut ours } else { &mut theirs }, &mut both] {
                service.apply(change, 100 + index, &base);
            }
        }
        let merged = merge(&base.text(is_2, styles[0]), &ours.text(is_2, styles[1]), &theirs.text(is_2, styles[2]));
        let (merged, expected) = (merged.text(), both.text(is_2, styles[1]));
        prop_assert!(!merged.contains("<<<<<<<"), "{merged}");
        prop_assert!(normalised(data(merged)) == normalised(data(&expected)), "{merged}\nis not\n{expected}");
        prop_assert_eq!(comments(merged), comments(&expected));
    }
}
