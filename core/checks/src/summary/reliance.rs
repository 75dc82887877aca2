//! The parts of its libraries that a service relies on.

use std::collections::HashSet;
use std::sync::Arc;

use tela_text::Span;
use tela_tosca::ast::Call;
use tela_tosca::project::TypeId;
use tela_tosca::topology::{Entity, Owner, Read, SemanticModel};
use tela_tosca::types::{Form, Members, Property, Schema};
use tela_yaml::{Name, Node};

#[derive(Default)]
pub(super) struct Reliance {
    /// The keys of the definitions that are relied on as a whole, and the values that are.
    parts: HashSet<Span>,
    /// The keys of the types in use. Of these, only the keynames that stand right under them are relied on.
    types: HashSet<Span>,
}

struct Collector<'a> {
    model: SemanticModel<'a>,
    reliance: Reliance,
}

impl Reliance {
    pub fn of(model: SemanticModel) -> Self {
        let (topology, entry) = (model.topology, model.entry().id);
        let mut collector = Collector {
            model,
            reliance: Self::default(),
        };
        for entity in topology.entities.iter().filter(|entity| entity.owner != Owner::Type) {
            collector.entity(entity);
        }
        for node in topology.node_ids() {
            for (name, _) in &topology[node].template.capabilities {
                collector.feature(topology[node].type_id, name);
            }
        }
        for relationship in &topology.relationships {
            collector.feature(topology[relationship.source].type_id, &relationship.assignment.name);
            if let Some(capability) = model.capabilities_for(relationship).first() {
                collector.feature(topology.target_type(relationship.target), capability);
            }
        }
        for site in topology.sites.iter().filter(|site| site.value.span().file == entry) {
            collector.value(&site.value, &site.schema);
            for call in site.calls(model.types) {
                collector.read(&call, site.owner);
            }
        }
        collector.use_type(topology.boundary.as_ref().and_then(|boundary| boundary.node_type));
        collector.reliance
    }

    /// Whether the service relies on the text at a span in the file that has a root.
    pub fn reaches(&self, root: &Node, span: Span) -> bool {
        let steps = root.steps_around(span);
        let is_part = |&(key, value): &(Option<&Node>, &Node)| {
            key.into_iter()
                .chain([value])
                .any(|node| self.parts.contains(&node.span()))
        };
        let is_keyname_of_type = match steps.as_slice() {
            [_, (Some(name), _)] | [_, (Some(name), _), _] => self.types.contains(&name.span()),
            // A section that cannot be read may hold any type.
            [] | [_] => true,
            _ => false,
        };
        is_keyname_of_type || steps.iter().any(is_part)
    }
}

impl Collector<'_> {
    fn entity(&mut self, entity: &Entity) {
        self.use_type(entity.members.of);
        self.properties(&entity.members, |name| entity.assignments.property(name).is_some());
        for (name, _) in &entity.assignments.attributes {
            self.property(entity.members.attribute(name));
        }
    }

    /// The operations of a type run for each of its templates.
    fn use_type(&mut self, id: Option<TypeId>) {
        let types = self.model.types;
        for ancestor in id.into_iter().flat_map(|id| types.ancestry(id)) {
            let definition = types.scope.definition(ancestor);
            if !self.reliance.types.insert(definition.name.span()) {
                break;
            }
            self.reliance.parts.extend(
                definition
                    .members
                    .interfaces
                    .iter()
                    .map(|interface| interface.name.span()),
            );
        }
    }

    /// A property that is given relies on its definition, and one that is left out on its default.
    fn properties(&mut self, members: &Members, is_given: impl Fn(&Name) -> bool) {
        for (name, property) in &members.properties {
            match is_given(name) {
                true => self.property(Some(property)),
                false => self.reliance.parts.extend(property.form_value().map(Node::span)),
            }
        }
    }

    fn property(&mut self, property: Option<&Arc<Property>>) {
        let refinements = std::iter::successors(property, |property| property.refines.as_ref());
        for property in refinements {
            let schema = &property.definition.schema;
            let entry = schema.entry.as_ref().and_then(|entry| entry.type_name.as_ref());
            self.reliance
                .parts
                .extend(schema.type_name.iter().chain(entry).map(Name::span));
            self.reliance
                .parts
                .extend(schema.clauses.iter().flat_map(|clause| clause.nodes()).map(Node::span));
        }
    }

    /// A capability or a requirement, in a node type and in each ancestor.
    fn feature(&mut self, node_type: Option<TypeId>, name: &Name) {
        let types = self.model.types;
        for definition in node_type
            .into_iter()
            .flat_map(|id| types.ancestry(id))
            .map(|id| types.scope.definition(id))
        {
            let capabilities = definition
                .capabilities
                .iter()
                .filter(|capability| capability.name == *name);
            self.reliance.parts.extend(
                capabilities
                    .flat_map(|capability| &capability.type_name)
                    .map(Name::span),
            );
            for requirement in definition
                .requirements
                .iter()
                .filter(|requirement| requirement.name == *name)
            {
                let named = [&requirement.capability, &requirement.node, &requirement.relationship];
                self.reliance.parts.extend(named.into_iter().flatten().map(Name::span));
            }
        }
    }

    fn value(&mut self, value: &Node, schema: &Schema) {
        self.use_type(schema.data_type);
        let form = self.model.types.form(schema);
        if let Form::Record(members) = form {
            self.properties(members, |name| value.get(name).is_some());
        }
        for item in value.items() {
            self.value(item, form.entry(None));
        }
        for entry in value.entries() {
            self.value(&entry.value, form.entry(entry.key.text()));
        }
    }

    fn read(&mut self, call: &Call, owner: Owner) {
        if let Read::Value { schema, .. } = self.model.topology.read(self.model.types, call, owner) {
            self.use_type(schema.data_type);
        }
    }
}
