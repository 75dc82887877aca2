//! The parts of a resolved service that are deployed: nodes, relationships, operations and artifacts.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use tela_text::Span;

use super::comparison::Places;
use super::{Expression, Parameter, Path, Policy, Subject, Type, Workflow};

/// Things by their names. The order in which a file has them means nothing.
pub type Named<T> = BTreeMap<String, T>;

/// What a service means. What is empty or absent is left out when it is serialised.
#[derive(Clone, Debug, Default, Serialize)]
pub struct ResolvedService {
    /// Its inputs.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub inputs: Named<Parameter>,
    /// Its node templates.
    pub nodes: Named<Node>,
    /// The relationship templates that a function reads, or that no requirement uses. The others are part of the
    /// relationships that are made from them.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub relationship_templates: Named<Values>,
    /// Its groups.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub groups: Named<Group>,
    /// Its policies. The second of one name is `NAME (2)`.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub policies: Named<Policy>,
    /// Its workflows.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub workflows: Named<Workflow>,
    /// Its outputs.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub outputs: Named<Parameter>,
    /// How it stands in for a node of another service.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub substitution_mappings: Option<SubstitutionMappings>,
    /// The types that it has and that are not built in, under keys such as `node_types`.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub types: BTreeMap<&'static str, Named<Type>>,
    #[serde(skip)]
    pub places: Places,
}

/// What a node, a capability, a relationship, a group or a policy has by its template and its type together.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Values {
    /// The name of its type's definition. That of a profile follows the profile's name and a colon.
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub type_name: Option<String>,
    /// The properties that have a value, if only by default.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub properties: Named<Expression>,
    /// The attributes that start with a value.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub attributes: Named<Expression>,
    /// The interfaces in which something is implemented or given a value.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub interfaces: Named<Interface<Expression>>,
    /// Other keynames, such as those of a dialect, which a tool may act on.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub extensions: Named<Expression>,
    /// What no deployment acts on, such as `description` and `metadata`.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub annotations: Named<Expression>,
}

/// A node template.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Node {
    /// Its type, properties, attributes and operations.
    #[serde(flatten)]
    pub values: Values,
    /// How many nodes are made from it.
    pub count: Expression,
    /// Such as `select` and `substitute`.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub directives: BTreeSet<String>,
    /// What must hold of the node that is selected for it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub node_filter: Option<Expression>,
    /// The capabilities that have values.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub capabilities: Named<Values>,
    /// The relationships of each requirement in their order, also the one that a mandatory requirement implies.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub requirements: Named<Vec<Relationship>>,
    /// Its artifacts and those of its type.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub artifacts: Named<Artifact>,
}

/// A requirement assignment.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Relationship {
    /// Where it ends.
    #[serde(flatten)]
    pub target: Target,
    /// The capability at which it ends: its name if the type of the target decides that, and else its type.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub capability: Option<String>,
    /// How many relationships are made from it.
    pub count: Expression,
    /// Whether it may stay unfulfilled.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub optional: bool,
    /// What must hold of its target, by the assignment and by the requirement's definition.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub node_filter: Option<Expression>,
    /// How much of each property of the capability it takes.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub allocation: Named<Expression>,
    /// Its type, properties, attributes and operations. The built-in root type counts as none.
    #[serde(flatten)]
    pub values: Values,
    /// Whether no assignment is written for it. That is a matter of notation, so it is neither serialised nor a change.
    #[serde(skip)]
    pub is_implied: bool,
    #[serde(skip)]
    pub(crate) statement: Statement,
}

/// What the assignment of a relationship says itself, which decides what a requirement mapping passes on. It is known
/// only of a service that is resolved for substitution.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Statement {
    /// Whether it is no relationship yet, but what a mapped requirement would make of one that is passed to it.
    pub is_pattern: bool,
    /// Whether a mapping has passed it in.
    pub is_passed: bool,
    pub names_target: bool,
    pub names_capability: bool,
    /// The place of the name of its type.
    pub relationship_type: Option<Span>,
    /// The properties, attributes and interfaces that it assigns, each after that keyname.
    pub values: BTreeSet<(&'static str, String)>,
}

/// The target of a [`Relationship`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Target {
    /// A node of a template.
    Node {
        /// The template.
        node: String,
        /// Which of its nodes, if it makes several and the assignment picks one.
        #[serde(skip_serializing_if = "Option::is_none")]
        index: Option<Expression>,
    },
    /// A node that is chosen at deployment.
    Open {
        /// The type that it must have.
        #[serde(skip_serializing_if = "Option::is_none")]
        node_type: Option<String>,
    },
    /// A name that is neither a template nor a type.
    Unresolved {
        /// The name.
        unresolved: String,
    },
}

/// An interface. Its parameters are values in a template, and definitions in a type.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Interface<P> {
    /// The type that a definition names.
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub type_name: Option<String>,
    /// The inputs that all its operations get.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub inputs: Named<P>,
    /// Its operations and notifications.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub operations: Named<Operation<P>>,
}

/// An operation or a notification.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Operation<P> {
    /// What carries it out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub implementation: Option<Implementation>,
    /// Its own inputs.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub inputs: Named<P>,
    /// Its outputs. The value of one is the attribute that it goes to.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub outputs: Named<P>,
    /// Other keynames.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub extensions: Named<Expression>,
    /// Its description.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub annotations: Named<Expression>,
}

/// The artifacts that carry out an operation or a workflow. One that is named is written out.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Implementation {
    /// The one that is run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub primary: Option<Artifact>,
    /// Those that it needs.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub dependencies: Vec<Artifact>,
    /// Other keynames, such as `timeout` and `operation_host`.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub extensions: Named<Expression>,
}

/// An artifact.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Artifact {
    /// A path in the project starts from the folder of the service, whichever file names it.
    pub file: Expression,
    /// The URL of the repository that has the file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repository: Option<String>,
    /// Its type and properties. Its checksum, its version and its `deploy_path` are among the extensions.
    #[serde(flatten)]
    pub values: Values,
}

/// A group.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Group {
    /// Its type and values.
    #[serde(flatten)]
    pub values: Values,
    /// What it holds directly.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub members: BTreeSet<Subject>,
}

/// How a service stands in for a node. The mappings that 1.x implies by equal names are among them.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct SubstitutionMappings {
    /// The type of that node.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub node_type: Option<String>,
    /// What must hold of that node. A property that 1.x maps to a constant must have that value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub substitution_filter: Option<Expression>,
    /// Where each property goes: to inputs, or in 1.x to properties of nodes.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub properties: Named<ValueMapping>,
    /// Where each attribute comes from. An output is replaced by its value.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub attributes: Named<ValueMapping>,
    /// The inner capability of each outer one.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub capabilities: Named<Port>,
    /// The mappings of each requirement, in their order.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub requirements: Named<Vec<RequirementMapping>>,
    /// The workflow that carries out each `Interface.operation`.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub operations: Named<String>,
    /// Mappings that have no standard form.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub extensions: Named<Expression>,
}

/// The mapping of one property or attribute.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(transparent)]
pub struct ValueMapping {
    /// The way from the substituted node to what has it, and its name. Its key says the same in words.
    #[serde(skip)]
    pub outer: (Path, String),
    /// What it is joined to.
    pub inner: Vec<Expression>,
}

/// One mapping of a requirement.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct RequirementMapping {
    /// How many of the node's assignments it takes, if it says so: a number, or `UNBOUNDED`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub count: Option<String>,
    /// Where they go.
    pub targets: Vec<Port>,
}

/// A capability or a requirement of a node template.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Port {
    /// The template.
    pub node: String,
    /// The capability or requirement. A selectable node that takes the place of a target has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
}

impl ResolvedService {
    /// As indented JSON, with a line break at the end.
    pub fn to_json(&self) -> String {
        // Only a map whose keys are not strings could fail, and there is none.
        serde_json::to_string_pretty(self).unwrap_or_default() + "\n"
    }
}

impl Values {
    /// Whether it has nothing but a type.
    pub fn is_empty(&self) -> bool {
        let Self {
            type_name: _,
            properties,
            attributes,
            interfaces,
            extensions,
            annotations,
        } = self;
        interfaces.is_empty()
            && [properties, attributes, extensions, annotations]
                .iter()
                .all(|all| all.is_empty())
    }
}
