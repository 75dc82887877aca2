//! Renames in random services. All names come from a few words, so that unrelated things often share a name.

use indoc::formatdoc;
use tela_core::{Edit, MemberKind, NameKind};

use crate::harness::{
    HEADER_1_3, HEADER_2_0, SeededRng, TestProject, assert_contains, indent, rename, rename_member, rename_type,
};

const WORDS: [&str; 6] = ["size", "port", "main", "link", "load", "edge"];

/// Makes a name unique. It sorts before all letters and digits, so the name keeps its place in the resolved service.
const SUFFIX: &str = "+renamed";

fn random_word(rng: &mut SeededRng) -> &'static str {
    rng.pick(&WORDS)
}

fn distinct_words<const N: usize>(rng: &mut SeededRng) -> [&'static str; N] {
    let first = rng.below(WORDS.len());
    std::array::from_fn(|index| WORDS[(first + index) % WORDS.len()])
}

/// The names of the members of one node type.
struct MemberNames {
    property: &'static str,
    /// A second property, whose type is `Record`.
    record: &'static str,
    attribute: &'static str,
    capability: &'static str,
    requirement: &'static str,
}

impl MemberNames {
    fn random(rng: &mut SeededRng) -> Self {
        let [property, record, attribute, capability, requirement] = distinct_words(rng);
        Self {
            property,
            record,
            attribute,
            capability,
            requirement,
        }
    }
}

/// What kind of thing a rename is of.
#[derive(Clone, Copy)]
enum Renamable {
    Template(NameKind),
    Type,
    /// A member of the type with this name.
    Member(MemberKind, &'static str),
}

impl Renamable {
    fn rename(self, old: &str, new: &str) -> Edit {
        match self {
            Self::Template(kind) => rename(kind, old, new),
            Self::Type => rename_type(old, new),
            Self::Member(kind, type_name) => rename_member(kind, &format!("{type_name}/{old}"), new),
        }
    }
}

/// The version and the names of a random service. Its first node is of type `T0`, and all other nodes refer to that.
struct RandomService {
    is_2_0: bool,
    /// The property of the data type `Record`.
    field: &'static str,
    /// The property of the capability type `Plug`.
    plug_property: &'static str,
    operation: &'static str,
    input: &'static str,
    group: String,
    workflow_input: &'static str,
    /// The members of the node types `T0` and `T1`. A third type, `Heir`, derives from `T0`.
    members: [MemberNames; 2],
    nodes: [&'static str; 4],
}

impl RandomService {
    fn new(is_2_0: bool, rng: &mut SeededRng) -> Self {
        Self {
            is_2_0,
            field: random_word(rng),
            plug_property: random_word(rng),
            operation: random_word(rng),
            input: random_word(rng),
            // A group may not have the name of a node.
            group: format!("{}s", random_word(rng)),
            workflow_input: random_word(rng),
            members: [MemberNames::random(rng), MemberNames::random(rng)],
            nodes: distinct_words(rng),
        }
    }

    /// The YAML. Its parts write functions as 2.0 does, so for 1.3 each `$` is removed at the end.
    fn text(&self, rng: &mut SeededRng) -> String {
        let (header, section) = if self.is_2_0 {
            (HEADER_2_0, "service_template")
        } else {
            (HEADER_1_3, "topology_template")
        };
        let mut text = format!("{header}{}{section}:\n", self.types());
        text += &format!(
            "  inputs: {{ {}: {{ type: integer, default: 2 }} }}\n  node_templates:\n",
            self.input
        );
        text += &self.first_node(rng);
        for name in &self.nodes[1..] {
            text += &self.later_node(name, rng);
        }
        text += &indent(&self.sections_after_nodes(), 2);
        if self.is_2_0 { text } else { text.replace('$', "") }
    }

    fn types(&self) -> String {
        let Self {
            field,
            plug_property,
            operation,
            ..
        } = self;
        let range = if self.is_2_0 { "count_range" } else { "occurrences" };
        let mut text = formatdoc! {"
            data_types: {{ Record: {{ properties: {{ {field}: {{ type: integer, default: 1 }} }} }} }}
            capability_types: {{ Plug: {{ properties: {{ {plug_property}: {{ type: integer, default: 2 }} }} }} }}
            interface_types: {{ Life: {{ operations: {{ {operation}: {{ inputs: {{ by: {{ type: integer, default: 0 }} }} }} }} }} }}
            relationship_types: {{ Wire: {{}} }}
            group_types: {{ Bunch: {{}} }}
            policy_types: {{ Watch: {{}} }}
            node_types:
        "};
        for (index, members) in self.members.iter().enumerate() {
            let MemberNames {
                property,
                record,
                attribute,
                capability,
                requirement,
            } = members;
            let definition = formatdoc! {"
                T{index}:
                  properties:
                    {property}: {{ type: integer, default: 3 }}
                    {record}: {{ type: Record, default: {{ {field}: {{ $get_property: [SELF, {property}] }} }} }}
                  attributes: {{ {attribute}: {{ type: integer }} }}
                  capabilities: {{ {capability}: Plug }}
                  requirements: [{requirement}: {{ capability: Plug, node: T0, relationship: Wire, {range}: [0, 4] }}]
                  interfaces: {{ Ops: {{ type: Life, operations: {{ {operation}: {{ outputs: {{ out: [SELF, {attribute}] }} }} }} }} }}
            "};
            text += &indent(&definition, 2);
        }
        let inherited = self.members[0].property;
        text + &format!("  Heir: {{ derived_from: T0, properties: {{ {inherited}: {{ default: 4 }} }} }}\n")
    }

    /// The values that a node's property may have. The last two read from the first node.
    fn values(&self) -> [String; 4] {
        let Self {
            field,
            plug_property,
            input,
            ..
        } = self;
        let MemberNames { record, capability, .. } = self.members[0];
        let first = self.nodes[0];
        let keyword = if self.is_2_0 { "CAPABILITY, " } else { "" };
        [
            format!("{{ $get_input: {input} }}"),
            "7".to_owned(),
            format!("{{ $get_property: [{first}, {record}, {field}] }}"),
            format!("{{ $get_property: [{first}, {keyword}{capability}, {plug_property}] }}"),
        ]
    }

    fn first_node(&self, rng: &mut SeededRng) -> String {
        let (name, property) = (self.nodes[0], self.members[0].property);
        let value = &self.values()[rng.below(2)];
        format!("    {name}:\n      type: T0\n      properties: {{ {property}: {value} }}\n")
    }

    fn later_node(&self, name: &str, rng: &mut SeededRng) -> String {
        let type_name = rng.pick(&["T0", "T1", "Heir"]);
        let MemberNames {
            property, requirement, ..
        } = self.members[usize::from(type_name == "T1")];
        let value = &self.values()[rng.below(4)];
        let mut text = format!("    {name}:\n      type: {type_name}\n      properties: {{ {property}: {value} }}\n");
        if self.is_2_0 && rng.below(2) == 0 {
            text += &format!("      count: {{ $get_input: {} }}\n", self.input);
        }
        let target = &self.targets()[rng.below(3)];
        text + &format!("      requirements: [{requirement}: {target}]\n")
    }

    /// The ways in which a requirement may ask for the first node.
    fn targets(&self) -> [String; 3] {
        let MemberNames {
            property, capability, ..
        } = self.members[0];
        let (first, plug_property) = (self.nodes[0], self.plug_property);
        let filter = if self.is_2_0 {
            format!("{{ $less_than: [{{ $get_property: [SELF, TARGET, {property}] }}, 9] }}")
        } else {
            let capabilities = format!("[Plug: {{ properties: [{plug_property}: 2] }}]");
            format!("{{ properties: [{property}: {{ less_than: 9 }}], capabilities: {capabilities} }}")
        };
        [
            first.to_owned(),
            format!("{{ node: {first}, capability: {capability} }}"),
            format!("{{ node_filter: {filter} }}"),
        ]
    }

    fn sections_after_nodes(&self) -> String {
        let Self {
            operation,
            input,
            group,
            workflow_input,
            ..
        } = self;
        let (first, attribute) = (self.nodes[0], self.members[0].attribute);
        let condition = if self.is_2_0 {
            format!("{{ $greater_than: [{{ $get_attribute: [{first}, {attribute}] }}, 1] }}")
        } else {
            format!("{{ {attribute}: [greater_than: 1] }}")
        };
        let trigger_condition = if self.is_2_0 {
            condition.clone()
        } else {
            format!("[{condition}]")
        };
        formatdoc! {"
            groups: {{ {group}: {{ type: Bunch, members: [{first}] }} }}
            policies:
              - watch:
                  type: Watch
                  targets: [{first}]
                  triggers:
                    high: {{ event: e, condition: {trigger_condition}, action: [call_operation: Ops.{operation}] }}
            workflows:
              again:
                inputs: {{ {workflow_input}: {{ type: integer }} }}
                steps:
                  one:
                    target: {first}
                    filter: [{condition}]
                    on_success: [two]
                    activities:
                      - call_operation: {{ operation: Ops.{operation}, inputs: {{ by: {{ $get_input: {input} }} }} }}
                  two: {{ target: {group}, activities: [call_operation: Ops.{operation}] }}
            outputs: {{ result: {{ value: {{ $get_attribute: [{first}, {attribute}] }} }} }}
        "}
    }

    /// One thing of each kind that can be renamed, with its name.
    fn renamables(&self, rng: &mut SeededRng) -> Vec<(Renamable, &str)> {
        let [t0, t1] = &self.members;
        vec![
            (Renamable::Template(NameKind::Node), self.nodes[0]),
            (Renamable::Template(NameKind::Input), self.input),
            (Renamable::Template(NameKind::Output), "result"),
            (Renamable::Template(NameKind::Group), self.group.as_str()),
            (Renamable::Template(NameKind::Policy), "watch"),
            (Renamable::Type, rng.pick(&["T0", "Plug", "Life", "Record"])),
            (Renamable::Member(MemberKind::Property, "T0"), t0.property),
            (Renamable::Member(MemberKind::Property, "Record"), self.field),
            (Renamable::Member(MemberKind::Property, "Plug"), self.plug_property),
            (Renamable::Member(MemberKind::Attribute, "T0"), t0.attribute),
            (Renamable::Member(MemberKind::Capability, "T0"), t0.capability),
            (Renamable::Member(MemberKind::Requirement, "T1"), t1.requirement),
            (Renamable::Member(MemberKind::Operation, "Life"), self.operation),
        ]
    }
}

/// Each thing is first renamed to one of [`WORDS`], which may be refused, and then to its old name with [`SUFFIX`]. If
/// the first rename had confused it with something else of that name, the second would not restore the service.
#[test]
fn a_rename_to_an_unused_name_succeeds_and_no_rename_changes_the_meaning() {
    let mut rng = SeededRng::new();
    let (mut accepted, mut refused) = (0, 0);
    for round in 0..8 {
        let service = RandomService::new(round % 2 == 0, &mut rng);
        let text = service.text(&mut rng);
        let original = TestProject::with_main(&text);
        original.assert_no_errors("main.yaml");
        let meaning = original.analyse().resolve().to_json();

        for (renamable, old) in service.renamables(&mut rng) {
            let mut project = TestProject::with_main(&text);
            let word = random_word(&mut rng);
            let current_name = match project.try_edit(&renamable.rename(old, word)) {
                Ok(_) => {
                    accepted += 1;
                    word
                }
                Err(refusal) => {
                    // The only good reason is a clash with something else that has the name.
                    assert_contains(&refusal.to_string(), &[&format!("`{word}`")]);
                    refused += 1;
                    old
                }
            };

            let unique_name = format!("{old}{SUFFIX}");
            let edit = renamable.rename(current_name, &unique_name);
            project.edit(&edit);
            assert_contains(project.text("main.yaml"), &[&unique_name]);
            assert_eq!(project.text("main.yaml").replace(SUFFIX, ""), text, "{edit:?}");
            assert_eq!(
                project.analyse().resolve().to_json().replace(SUFFIX, ""),
                meaning,
                "{edit:?}\n{text}"
            );
        }
    }
    assert!(
        accepted > 30 && refused > 5,
        "{accepted} renames were accepted and {refused} refused"
    );
}
