//! Node templates and relationship templates.

use std::sync::Arc;

use tela_yaml::{Name, Node};

use super::interface::Setting;
use super::reader::{Fields, Reader};
use super::{ArtifactDefinition, CountRange, Interface, NodeFilter, PropertyDefinition};
use crate::grammar::{Section, sections};

/// The values that a template, or a capability or relationship of one, gives to the members of its type.
#[derive(Clone, Debug, Default)]
pub struct Assignments {
    pub properties: Vec<(Name, Node)>,
    pub attributes: Vec<(Name, Node)>,
    pub interfaces: Vec<Interface>,
    /// Whether part of the template could not be read.
    pub is_flawed: bool,
}

#[derive(Clone, Debug)]
pub struct NodeTemplate {
    pub name: Name,
    pub body: Node,
    pub type_name: Option<Name>,
    pub copy: Option<Name>,
    pub directives: Vec<Name>,
    pub assignments: Arc<Assignments>,
    pub capabilities: Vec<(Name, Arc<Assignments>)>,
    pub requirements: Vec<Arc<RequirementAssignment>>,
    /// Whether it has a list of requirements, even an empty one, as opposed to those that it copies.
    pub has_requirements: bool,
    pub artifacts: Vec<ArtifactDefinition>,
    pub count: Option<Node>,
    pub node_filter: Option<NodeFilter>,
}

#[derive(Clone, Debug)]
pub struct RelationshipTemplate {
    pub name: Name,
    pub type_name: Option<Name>,
    pub copy: Option<Name>,
    pub assignments: Arc<Assignments>,
}

#[derive(Clone, Debug)]
pub struct RequirementAssignment {
    /// The name of its requirement.
    pub name: Name,
    /// The key that it is written under, which only a dialect lets differ from the name.
    pub key: Name,
    /// The whole item of the list.
    pub item: Node,
    /// A node template or a node type.
    pub node: Option<Name>,
    /// A capability of the target, or a capability type.
    pub capability: Option<Name>,
    /// A relationship type or a relationship template.
    pub relationship: Option<Name>,
    pub assignments: Arc<Assignments>,
    pub node_filter: Option<NodeFilter>,
    /// Which of the nodes that are made from the target's template it is.
    pub index: Option<Node>,
    pub count: Option<Node>,
    /// The 1.x form of the count.
    pub occurrences: Option<CountRange>,
    pub is_optional: bool,
    pub allocation: Vec<(Name, Node)>,
}

impl Assignments {
    pub fn interface(&self, name: &str) -> Option<&Interface> {
        self.interfaces.iter().find(|interface| interface.name.as_str() == name)
    }

    /// The values that an operation is given for its inputs, and then those that its whole interface is given.
    pub fn inputs_of(&self, interface: &str, operation: &str) -> impl Iterator<Item = &PropertyDefinition> + use<'_> {
        let interface = self.interface(interface);
        let of_operation = interface
            .and_then(|interface| interface.handler(operation))
            .map(|handler| &handler.inputs);
        of_operation
            .into_iter()
            .chain(interface.map(|interface| &interface.inputs))
            .flatten()
    }

    pub fn property(&self, name: &str) -> Option<&Node> {
        self.properties
            .iter()
            .find(|(other, _)| other.as_str() == name)
            .map(|(_, value)| value)
    }

    /// These assignments, and those of `source` that they do not replace.
    pub fn over(&self, source: &Self) -> Self {
        Self {
            properties: over(&self.properties, &source.properties, |(name, _)| name),
            attributes: over(&self.attributes, &source.attributes, |(name, _)| name),
            interfaces: over(&self.interfaces, &source.interfaces, |interface| &interface.name),
            is_flawed: self.is_flawed || source.is_flawed,
        }
    }
}

impl RequirementAssignment {
    /// What is written after its name.
    pub fn body(&self) -> &Node {
        self.item.get(&self.key).unwrap_or(&self.item)
    }
}

impl NodeTemplate {
    pub fn has_directive(&self, directives: &[&str]) -> bool {
        self.directives
            .iter()
            .any(|directive| directives.contains(&directive.as_str()))
    }

    /// Whether an existing node is chosen for it, so that its values are not its template's.
    pub fn is_selected(&self) -> bool {
        self.has_directive(&["select", "selectable"]) || self.node_filter.is_some()
    }

    pub fn asks_for_substitution(&self) -> bool {
        self.has_directive(&["substitute", "substitutable"])
    }

    pub fn capability(&self, name: &str) -> Option<&Arc<Assignments>> {
        self.capabilities
            .iter()
            .find(|(other, _)| other.as_str() == name)
            .map(|(_, assignments)| assignments)
    }

    /// This template with what it takes from the one that it copies. Its own `requirements` replace the whole list.
    pub fn over(&self, source: &Self) -> Self {
        let is_flawed = self.assignments.is_flawed || source.assignments.is_flawed || source.copy.is_some();
        let mut capabilities = over(&self.capabilities, &source.capabilities, |(name, _)| name);
        for (name, assignments) in &mut capabilities {
            if let Some(inherited) = source.capability(name) {
                *assignments = Arc::new(assignments.over(inherited));
            }
        }
        Self {
            name: self.name.clone(),
            body: self.body.clone(),
            type_name: self.type_name.clone().or(source.type_name.clone()),
            copy: self.copy.clone(),
            directives: if self.directives.is_empty() {
                &source.directives
            } else {
                &self.directives
            }
            .clone(),
            assignments: Arc::new(Assignments {
                is_flawed,
                ..self.assignments.over(&source.assignments)
            }),
            capabilities,
            requirements: if self.has_requirements {
                &self.requirements
            } else {
                &source.requirements
            }
            .clone(),
            has_requirements: true,
            artifacts: over(&self.artifacts, &source.artifacts, |artifact| &artifact.name),
            count: self.count.clone().or(source.count.clone()),
            node_filter: self.node_filter.clone().or(source.node_filter.clone()),
        }
    }
}

fn over<T: Clone>(own: &[T], inherited: &[T], name: fn(&T) -> &Name) -> Vec<T> {
    let is_replaced = |item: &T| own.iter().any(|replacement| name(replacement) == name(item));
    inherited
        .iter()
        .filter(|item| !is_replaced(item))
        .chain(own)
        .cloned()
        .collect()
}

impl Reader {
    pub(super) fn assignments(&mut self, fields: &Fields) -> Arc<Assignments> {
        let pair = |_: &mut Self, name: Name, value: &Node| (name, value.clone());
        Arc::new(Assignments {
            properties: self.each(fields.entries("properties"), pair),
            attributes: self.each(fields.entries("attributes"), pair),
            interfaces: self.interfaces(fields.entries("interfaces"), Setting::Template),
            is_flawed: fields.is_flawed,
        })
    }

    /// A template names its type, unless it copies one that does.
    fn template_fields<'a>(&mut self, section: &Section, name: &Name, node: &'a Node) -> Fields<'a> {
        let fields = self.fields_without_strays(section, name, node);
        let has = |keyname: &str| fields.node(keyname).is_some() || node.get(keyname).is_some();
        if !has("type") && !has("copy") && !fields.is_flawed {
            self.missing(name.span(), section, "type");
        }
        fields
    }

    pub(super) fn node_template(&mut self, name: Name, node: &Node) -> NodeTemplate {
        let fields = self.template_fields(&sections::NODE_TEMPLATE, &name, node);
        let capability = |reader: &mut Self, name: Name, node: &Node| {
            let fields = reader.fields(&sections::CAPABILITY_ASSIGNMENT, name.span(), node);
            (name, reader.assignments(&fields))
        };
        let mut requirements = Vec::new();
        for (item, entry) in self.named_items(fields.items("requirements"), "a requirement") {
            requirements.extend(self.each([entry], |reader, name, node| {
                Arc::new(reader.requirement(name, item, node))
            }));
        }
        NodeTemplate {
            name,
            body: node.clone(),
            type_name: fields.name("type"),
            copy: fields.name("copy"),
            directives: fields.names("directives").unwrap_or_default(),
            assignments: self.assignments(&fields),
            capabilities: self.each(fields.entries("capabilities"), capability),
            requirements,
            has_requirements: fields.node("requirements").is_some(),
            artifacts: self.artifacts(&fields),
            count: fields.value("count").or(fields.value("instance_count")),
            node_filter: self.node_filter(fields.node("node_filter")),
        }
    }

    pub(super) fn relationship_template(&mut self, name: Name, node: &Node) -> RelationshipTemplate {
        let fields = self.template_fields(&sections::RELATIONSHIP_TEMPLATE, &name, node);
        RelationshipTemplate {
            name,
            type_name: fields.name("type"),
            copy: fields.name("copy"),
            assignments: self.assignments(&fields),
        }
    }

    fn requirement(&mut self, name: Name, item: &Node, node: &Node) -> RequirementAssignment {
        let fields = match node.scalar().is_some() || self.indexed_target(node).is_some() {
            true => Fields::default(),
            false => self.fields(&sections::REQUIREMENT_ASSIGNMENT, name.span(), node),
        };
        let written = if node.as_map().is_some() {
            fields.node("node")
        } else {
            Some(node)
        };
        let indexed = written.and_then(|target| self.indexed_target(target));
        let target = indexed.map(|[target, _]| target).or(written);
        if let Some(target) = target.filter(|target| target.scalar().is_none() && node.as_map().is_some()) {
            self.wrong_shape(target, "`node`", "the name of a node template or a node type");
        }
        let (relationship, relationship_fields) = fields
            .node("relationship")
            .map(|node| self.short_or_fields(&sections::RELATIONSHIP_ASSIGNMENT, &name, node, "type"))
            .unwrap_or_default();
        // One dialect gives the relationship's values beside its type.
        let has_values_beside = fields.node("properties").or(fields.node("interfaces")).is_some();
        RequirementAssignment {
            name: fields.name("type_requirement").unwrap_or_else(|| name.clone()),
            key: name,
            item: item.clone(),
            node: target.and_then(Node::name),
            capability: fields.name("capability"),
            relationship,
            assignments: self.assignments(if has_values_beside {
                &fields
            } else {
                &relationship_fields
            }),
            node_filter: self.node_filter(fields.node("node_filter")),
            index: indexed.map(|[_, index]| index.clone()),
            count: fields
                .value("count")
                .or(fields.value("occurrences").filter(|count| count.scalar().is_some())),
            occurrences: self.count_range(fields.node("occurrences").filter(|range| range.scalar().is_none())),
            is_optional: fields.node("optional").and_then(Node::boolean).unwrap_or_default(),
            allocation: self.each(fields.entries("allocation"), |_, name, value| (name, value.clone())),
        }
    }

    /// In 2.0 a target may be one of the nodes made from a template: `[server, 0]`.
    fn indexed_target<'a>(&self, node: &'a Node) -> Option<&'a [Node; 2]> {
        node.items().try_into().ok().filter(|_| self.version.is_2())
    }
}
