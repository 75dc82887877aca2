//! The eight kinds of type, with the capabilities and requirements that node types define.

use std::fmt;

use serde::{Deserialize, Serialize};
use tela_text::Span;
use tela_yaml::{Entry, Name, Node, Value};

use super::interface::Setting;
use super::named_items::ListedThing;
use super::reader::{Fields, Reader};
use super::{ArtifactDefinition, Interface, NodeFilter, PropertyDefinition, SchemaDefinition, Trigger};
use crate::diagnostic::{Diagnostic, Remedy, Rule};
use crate::dialect::Habit;
use crate::grammar::{Section, Version, sections};

/// What a type is a type of. The members of a type come from types of earlier kinds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the names say it")]
pub enum TypeKind {
    Data,
    Artifact,
    Capability,
    Interface,
    Relationship,
    Node,
    Group,
    Policy,
}

impl TypeKind {
    /// In the order in which they are resolved.
    pub const ALL: [Self; 8] = [
        Self::Data,
        Self::Artifact,
        Self::Capability,
        Self::Interface,
        Self::Relationship,
        Self::Node,
        Self::Group,
        Self::Policy,
    ];

    pub fn grammar(self) -> (&'static str, &'static Section) {
        match self {
            Self::Data => ("data_types", &sections::DATA_TYPE),
            Self::Artifact => ("artifact_types", &sections::ARTIFACT_TYPE),
            Self::Capability => ("capability_types", &sections::CAPABILITY_TYPE),
            Self::Interface => ("interface_types", &sections::INTERFACE_TYPE),
            Self::Relationship => ("relationship_types", &sections::RELATIONSHIP_TYPE),
            Self::Node => ("node_types", &sections::NODE_TYPE),
            Self::Group => ("group_types", &sections::GROUP_TYPE),
            Self::Policy => ("policy_types", &sections::POLICY_TYPE),
        }
    }

    /// "node_types"
    pub fn keyname(self) -> &'static str {
        self.grammar().0
    }

    /// "a node type"
    pub fn with_article(self) -> &'static str {
        self.grammar().1.noun
    }

    /// "node type"
    pub fn noun(self) -> &'static str {
        self.with_article().split_once(' ').map_or("", |(_, noun)| noun)
    }
}

/// A list of types that limits what a type may be used with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Restriction {
    SourceNodes,
    TargetNodes,
    Capabilities,
    Relationships,
    Members,
    PolicyTargets,
}

const RESTRICTIONS: [(&str, Restriction); 8] = [
    ("valid_source_types", Restriction::SourceNodes),
    ("valid_source_node_types", Restriction::SourceNodes),
    ("valid_target_node_types", Restriction::TargetNodes),
    ("valid_target_types", Restriction::Capabilities),
    ("valid_capability_types", Restriction::Capabilities),
    ("valid_relationship_types", Restriction::Relationships),
    ("members", Restriction::Members),
    ("targets", Restriction::PolicyTargets),
];

/// The members that a type, a capability definition or a relationship definition adds or refines.
#[derive(Clone, Debug, Default)]
pub struct Definitions {
    pub properties: Vec<PropertyDefinition>,
    pub attributes: Vec<PropertyDefinition>,
    pub interfaces: Vec<Interface>,
    pub restrictions: Vec<(Restriction, Vec<Name>)>,
    /// Whether part of the definition could not be read.
    pub is_flawed: bool,
}

#[derive(Clone, Debug)]
pub struct TypeDefinition {
    pub kind: TypeKind,
    pub name: Name,
    pub body: Node,
    pub derived_from: Option<Name>,
    pub description: Option<Name>,
    pub version: Option<Node>,
    pub metadata: Option<Node>,
    pub members: Definitions,
    pub capabilities: Vec<CapabilityDefinition>,
    pub requirements: Vec<RequirementDefinition>,
    pub artifacts: Vec<ArtifactDefinition>,
    /// Of an interface type.
    pub interface: Option<Interface>,
    /// Of a data type. Its `type_name` is a scalar's `data_type`.
    pub schema: SchemaDefinition,
    pub units: Vec<Entry>,
    pub prefixes: Vec<Entry>,
    pub canonical_unit: Option<Name>,
    pub triggers: Vec<Trigger>,
}

impl TypeDefinition {
    pub fn span(&self) -> Span {
        self.name.span().to(self.body.span())
    }
}

#[derive(Clone, Debug)]
pub struct CapabilityDefinition {
    pub name: Name,
    pub type_name: Option<Name>,
    pub description: Option<Name>,
    pub members: Definitions,
    /// How many relationships may end at it, in 1.x.
    pub occurrences: Option<CountRange>,
}

#[derive(Clone, Debug)]
pub struct RequirementDefinition {
    pub name: Name,
    pub description: Option<Name>,
    /// A capability type, or the name of a capability of `node`.
    pub capability: Option<Name>,
    pub node: Option<Name>,
    pub relationship: Option<Name>,
    pub relationship_members: Definitions,
    pub count_range: Option<CountRange>,
    pub node_filter: Option<Node>,
    /// The filter that some dialects of 1.x allow here. It is not checked.
    pub dialect_filter: Option<NodeFilter>,
    pub is_flawed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CountRange {
    pub min: u64,
    /// None for `UNBOUNDED`.
    pub max: Option<u64>,
}

impl CountRange {
    /// None if it is malformed.
    pub fn read(node: &Node) -> Option<Self> {
        let count = |node: &Node| u64::try_from(node.integer()?).ok();
        let [min, max] = node.items() else { return None };
        let max = if max.text().is_some_and(|word| word.eq_ignore_ascii_case("UNBOUNDED")) {
            None
        } else {
            Some(count(max)?)
        };
        Some(Self { min: count(min)?, max }).filter(|range| range.max.is_none_or(|max| range.min <= max))
    }

    /// The range of a requirement that states none.
    pub fn usual(version: Version) -> Self {
        if version.is_2() {
            Self { min: 0, max: None }
        } else {
            Self { min: 1, max: Some(1) }
        }
    }
    /// The keyname under which a requirement definition has it.
    pub fn keyname(version: Version) -> &'static str {
        if version.is_2() { "count_range" } else { "occurrences" }
    }

    pub fn written(self) -> Value {
        Value::list([
            Value::literal(self.min),
            self.max.map_or(Value::text("UNBOUNDED"), Value::literal),
        ])
        .in_flow()
    }

    pub fn is_within(self, outer: Self) -> bool {
        self.min >= outer.min && outer.max.is_none_or(|most| self.max.is_some_and(|max| max <= most))
    }
}

impl fmt::Display for CountRange {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.written().fmt(formatter)
    }
}

impl Reader {
    pub(super) fn types(&mut self, file: &Fields) -> Vec<TypeDefinition> {
        let of_kind = |kind: TypeKind| {
            self.each(file.entries(kind.keyname()), |reader, name, node| {
                reader.type_definition(kind, name, node)
            })
        };
        TypeKind::ALL.into_iter().flat_map(of_kind).collect()
    }

    fn type_definition(&mut self, kind: TypeKind, name: Name, node: &Node) -> TypeDefinition {
        let section = kind.grammar().1;
        let (interface, fields) = if kind == TypeKind::Interface {
            let (interface, fields) = self.interface(section, name.clone(), node, Setting::Type);
            (Some(interface), fields)
        } else {
            (None, self.fields(section, name.span(), node))
        };
        let requirements = self.listed_or_mapped_things(&fields, "requirements", "a requirement");
        TypeDefinition {
            kind,
            name,
            body: node.clone(),
            derived_from: fields.name("derived_from"),
            description: fields.name("description"),
            version: fields.value("version"),
            metadata: fields.value("metadata"),
            members: self.members(&fields),
            capabilities: self.each(fields.entries("capabilities"), Self::capability_definition),
            requirements: requirements
                .into_iter()
                .map(|listed| self.requirement_definition(listed))
                .collect(),
            artifacts: self.artifacts(&fields),
            interface,
            schema: SchemaDefinition {
                type_name: fields.name("data_type"),
                ..self.schema_fields(&fields)
            },
            units: fields.entries("units").to_vec(),
            prefixes: fields.entries("prefixes").to_vec(),
            canonical_unit: fields.name("canonical_unit"),
            triggers: self.each(fields.entries("triggers"), Self::trigger),
        }
    }

    fn members(&mut self, fields: &Fields) -> Definitions {
        let restriction = |(keyname, restriction): (&str, Restriction)| Some((restriction, fields.names(keyname)?));
        Definitions {
            properties: self.definitions(&sections::PROPERTY, fields.entries("properties")),
            attributes: self.definitions(&sections::ATTRIBUTE, fields.entries("attributes")),
            interfaces: self.interfaces(fields.entries("interfaces"), Setting::Type),
            restrictions: RESTRICTIONS.into_iter().filter_map(restriction).collect(),
            is_flawed: fields.is_flawed,
        }
    }

    /// The fields of a map whose short notation is a single name, and that name.
    pub(super) fn short_or_fields<'a>(
        &mut self,
        section: &Section,
        owner: &Name,
        node: &'a Node,
        keyname: &str,
    ) -> (Option<Name>, Fields<'a>) {
        if let Some(name) = node.name() {
            return (Some(name), Fields::default());
        }
        let fields = self.fields(section, owner.span(), node);
        (fields.name(keyname), fields)
    }

    fn capability_definition(&mut self, name: Name, node: &Node) -> CapabilityDefinition {
        let (type_name, fields) = self.short_or_fields(&sections::CAPABILITY_DEFINITION, &name, node, "type");
        let occurrences = self.count_range(fields.node("occurrences"));
        let mut members = self.members(&fields);
        if self.dialect.has(Habit::CapabilityValuesAreDefaults) {
            for property in members.properties.iter_mut().filter(|property| property.is_short) {
                property.default = property.value.take();
            }
        }
        CapabilityDefinition {
            name,
            type_name,
            description: fields.name("description"),
            members,
            occurrences,
        }
    }

    fn requirement_definition(
        &mut self,
        ListedThing {
            name,
            body,
            beside_name,
        }: ListedThing,
    ) -> RequirementDefinition {
        let (capability, fields) = self.short_or_fields(&sections::REQUIREMENT_DEFINITION, &name, &body, "capability");
        let capability = capability.or(fields.name("type"));
        // The word beside the name is the capability type, unless a keyname gives that.
        let (capability, node) = match capability {
            Some(_) => (capability, fields.name("node").or(beside_name)),
            None => (beside_name, fields.name("node")),
        };
        let relationship = fields.node("relationship").or(fields.node("relationship_type"));
        let (relationship, relationship_fields) = relationship
            .map(|node| self.short_or_fields(&sections::RELATIONSHIP_DEFINITION, &name, node, "type"))
            .unwrap_or_default();
        let reported = self.diagnostics.len();
        let dialect_filter = self.node_filter(fields.node("node_filter").filter(|_| !self.version.is_2()));
        self.diagnostics.truncate(reported);
        RequirementDefinition {
            name,
            dialect_filter,
            description: fields.name("description"),
            capability,
            node,
            relationship,
            relationship_members: self.members(&relationship_fields),
            count_range: self.count_range(fields.node("count_range").or(fields.node("occurrences"))),
            node_filter: fields.value("node_filter").filter(|_| self.version.is_2()),
            is_flawed: fields.is_flawed,
        }
    }

    pub(super) fn count_range(&mut self, node: Option<&Node>) -> Option<CountRange> {
        let node = node?;
        let range = CountRange::read(node);
        let is_misspelt =
            |max: &&Node| range.is_some_and(|range| range.max.is_none()) && max.text() != Some("UNBOUNDED");
        if let Some(max) = node
            .items()
            .last()
            .filter(is_misspelt)
            .filter(|_| !self.declares_dialect)
        {
            let diagnostic = self.looseness(max.span(), "TOSCA writes `UNBOUNDED` in capitals".to_owned());
            self.report(diagnostic.remedy(Remedy::respell("UNBOUNDED", true)));
        }
        if range.is_none() {
            let message =
                "a range of counts is `[least, most]`: two whole numbers in order, or `UNBOUNDED` for the second";
            self.report(Diagnostic::error(Rule::WrongShape, node.span(), message));
        }
        range
    }
}
