//! Works out which parts of its libraries a service depends on.
//!
//! A service that uses a node type depends on that type's parent and interfaces, on the definitions of the properties
//! that it assigns, and on the defaults of those that it does not. A mistake anywhere else in the type is harmless.

use std::collections::HashSet;
use std::iter::successors;
use std::sync::Arc;

use tela_text::Span;
use tela_tosca::project::TypeId;
use tela_tosca::topology::{Entity, Owner, PathResolution, SemanticModel};
use tela_tosca::types::{Members, Property, Schema, ValueShape};
use tela_yaml::{Name, Node};

/// The places in type definitions that a service depends on.
#[derive(Default)]
pub(super) struct UsedDefinitions {
    /// The keys and the values that the service depends on with everything below them.
    subtrees: HashSet<Span>,
    /// The names of the types in use. The service depends only on the keynames directly below them, like `derived_from`.
    type_names: HashSet<Span>,
}

impl UsedDefinitions {
    pub(super) fn of(model: SemanticModel) -> Self {
        let mut collector = UseCollector {
            model,
            used: Self::default(),
        };
        collector.add_service();
        collector.used
    }

    /// Whether the service depends on the text at a span. `root` is the root of the file that the span is in.
    pub(super) fn contains(&self, root: &Node, span: Span) -> bool {
        let steps = root.steps_around(span);
        let is_directly_in_used_type = match steps.as_slice() {
            // The problem is with a whole section, such as `node_types`, which may contain any type.
            [] | [_] => true,
            [_, (Some(type_name), _)] | [_, (Some(type_name), _), _] => self.type_names.contains(&type_name.span()),
            _ => false,
        };
        let is_used = |node: &Node| self.subtrees.contains(&node.span());
        is_directly_in_used_type
            || steps
                .iter()
                .any(|&(key, value)| key.is_some_and(is_used) || is_used(value))
    }
}

/// Walks a service, and records the definitions that it meets.
struct UseCollector<'a> {
    model: SemanticModel<'a>,
    used: UsedDefinitions,
}

impl UseCollector<'_> {
    fn add_service(&mut self) {
        let model = self.model;
        let topology = model.topology;

        for entity in &topology.entities {
            if entity.owner != Owner::Type {
                self.add_entity(entity);
            }
        }
        for node in topology.nodes.values() {
            for (capability, _) in &node.template.capabilities {
                self.add_capability_or_requirement(node.type_id, capability);
            }
        }
        for relationship in &topology.relationships {
            self.add_capability_or_requirement(topology[relationship.source].type_id, &relationship.assignment.name);
            if let Some(capability) = model.target_capabilities(relationship).first() {
                self.add_capability_or_requirement(topology.target_type(relationship.target), capability);
            }
        }
        for site in &topology.sites {
            if site.value.span().file != model.entry().id {
                continue;
            }
            self.add_value(&site.value, &site.schema);
            for call in site.calls(model.types) {
                if let PathResolution::Value { schema, .. } = topology.resolve_call(model.types, &call, site.owner) {
                    self.add_type(schema.data_type);
                }
            }
        }
        self.add_type(topology.mapping_table.as_ref().and_then(|boundary| boundary.node_type));
    }

    fn add_entity(&mut self, entity: &Entity) {
        self.add_type(entity.members.type_id);
        self.add_properties(&entity.members, |name| entity.assignments.property(name).is_some());
        for (name, _) in &entity.assignments.attributes {
            if let Some(attribute) = entity.members.attribute(name) {
                self.add_property_definition(attribute);
            }
        }
    }

    /// Adds a type and its ancestors with their interfaces, since the operations of a type run for each template.
    fn add_type(&mut self, id: Option<TypeId>) {
        let Some(id) = id else { return };
        let types = self.model.types;
        for ancestor in types.ancestry(id) {
            let definition = types.scope.definition(ancestor);
            let is_new = self.used.type_names.insert(definition.name.span());
            if !is_new {
                break;
            }
            for interface in &definition.members.interfaces {
                self.used.subtrees.insert(interface.name.span());
            }
        }
    }

    /// Adds the definition of each property that is assigned, and the default or fixed value of each that is not.
    fn add_properties(&mut self, members: &Members, is_assigned: impl Fn(&Name) -> bool) {
        for (name, property) in &members.properties {
            if is_assigned(name) {
                self.add_property_definition(property);
            } else if let Some(value) = property.fixed_or_default() {
                self.used.subtrees.insert(value.span());
            }
        }
    }

    /// Adds the types and the constraints of a property, and of each definition that it refines.
    fn add_property_definition(&mut self, property: &Arc<Property>) {
        for refinement in successors(Some(property), |refinement| refinement.refines.as_ref()) {
            let schema = &refinement.definition.schema;
            self.add_type_name(schema.type_name.as_ref());
            self.add_type_name(schema.entry.as_ref().and_then(|entry| entry.type_name.as_ref()));
            for clause in &schema.clauses {
                self.used.subtrees.extend(clause.nodes().map(Node::span));
            }
        }
    }

    /// Adds the types that a capability or a requirement names, in a node type and in each of its ancestors.
    fn add_capability_or_requirement(&mut self, node_type: Option<TypeId>, name: &Name) {
        let Some(node_type) = node_type else { return };
        let types = self.model.types;
        for ancestor in types.ancestry(node_type) {
            let definition = types.scope.definition(ancestor);
            for capability in &definition.capabilities {
                if capability.name == *name {
                    self.add_type_name(capability.type_name.as_ref());
                }
            }
            for requirement in &definition.requirements {
                if requirement.name == *name {
                    self.add_type_name(requirement.capability.as_ref());
                    self.add_type_name(requirement.node.as_ref());
                    self.add_type_name(requirement.relationship.as_ref());
                }
            }
        }
    }

    /// Adds a place where a definition refers to a type.
    fn add_type_name(&mut self, name: Option<&Name>) {
        self.used.subtrees.extend(name.map(Name::span));
    }

    /// Adds the data types of a value and of all its parts.
    fn add_value(&mut self, value: &Node, schema: &Schema) {
        self.add_type(schema.data_type);
        let form = self.model.types.shape(schema);
        if let ValueShape::Record(members) = form {
            self.add_properties(members, |name| value.get(name).is_some());
        }
        for item in value.items() {
            self.add_value(item, form.entry_schema(None));
        }
        for entry in value.entries() {
            self.add_value(&entry.value, form.entry_schema(entry.key.text()));
        }
    }
}
