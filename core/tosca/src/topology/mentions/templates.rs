//! The names in templates, in 1.x node filters and in substitution mappings.

use std::sync::Arc;

use tela_yaml::{Name, Node};

use super::definitions::Performer;
use super::values::Context;
use super::{Collector, Word};
use crate::ast::{Clause, Interface, NodeFilter, PropertyFilter, TypeKind};
use crate::project::TypeId;
use crate::topology::{Entity, Feature, Inside, Member, NodeId, Owner, Relationship, Route, SelfBinding, Via};
use crate::types::{Members, Schema, Wanted};

impl<'a> Collector<'a> {
    pub(super) fn templates(&mut self) {
        let topology = self.model.topology;
        for entity in &topology.entities {
            self.entity(entity);
        }
        for node in topology.node_ids() {
            self.node(node);
        }
        for relationship in &topology.relationships {
            self.relationship(relationship);
        }
    }

    fn entity(
        &mut self,
        Entity {
            members,
            assignments,
            owner,
            ..
        }: &'a Entity,
    ) {
        for (name, _) in &assignments.properties {
            self.property(name, members.properties.get(name));
        }
        for (name, _) in &assignments.attributes {
            self.property(name, members.attribute(name));
        }
        self.interfaces(
            &assignments.interfaces,
            Performer {
                members,
                assignments: Some(assignments),
            },
        );
        for interface in &assignments.interfaces {
            self.redefined_inputs(interface, members, *owner);
        }
        // In a group or a policy, `SELF` can only be that.
        if *owner == Owner::Service {
            let context = Context::new(*owner).with_self(SelfBinding::Members(members));
            for (_, value) in assignments.properties.iter().chain(&assignments.attributes) {
                self.value(value, Schema::unknown(), context);
            }
        }
    }

    /// In 1.x, people define an input again where a template gives it a value.
    fn redefined_inputs(&mut self, interface: &'a Interface, members: &'a Members, owner: Owner) {
        let of_operations = interface
            .handlers()
            .map(|operation| (Some(&operation.name), &operation.inputs));
        for (operation, inputs) in of_operations.chain([(None, &interface.inputs)]) {
            for (name, body) in inputs
                .iter()
                .filter_map(|input| Some((&input.name, input.value.as_ref()?)))
            {
                if self.model.version(name.span()).is_2() || !self.focus.is_within(body) {
                    continue;
                }
                let defined = members
                    .interfaces
                    .get(&interface.name)
                    .and_then(|found| found.input(operation, name));
                let stated = self.stated_schema(body);
                let Some(schema) = stated.as_ref().or(defined.map(|input| &input.schema)) else {
                    continue;
                };
                for value in ["value", "default"].into_iter().filter_map(|keyname| body.get(keyname)) {
                    self.value(value, schema, Context::new(owner));
                }
            }
        }
    }

    fn stated_schema(&mut self, definition: &Node) -> Option<Arc<Schema>> {
        let entry = definition
            .get("entry_schema")
            .and_then(|entry| self.stated_schema(entry));
        let name = definition.name().or_else(|| definition.get("type")?.name())?;
        let data_type = Some(self.type_named(&name, TypeKind::Data)?);
        Some(
            Schema {
                data_type,
                entry,
                ..Schema::default()
            }
            .into(),
        )
    }

    fn node(&mut self, id: NodeId) {
        let node = &self.model.topology[id];
        let template = &node.template;
        for artifact in &template.artifacts {
            self.artifact(&artifact.name, node.type_id, Some(id));
        }
        for operation in template.assignments.interfaces.iter().flat_map(Interface::handlers) {
            for name in operation.named_parts() {
                self.artifact(&name, node.type_id, Some(id));
            }
        }
        let Some(of) = node.type_id else { return };
        for (name, _) in &template.capabilities {
            self.port(Feature::Capability, name, of);
        }
        for assignment in &template.requirements {
            self.port(Feature::Requirement, &assignment.name, of);
        }
        self.filter(template.node_filter.as_ref(), Some(of), Owner::Node(id));
    }

    /// An artifact of a node type, or else of a node.
    pub(super) fn artifact(&mut self, name: &Name, of: Option<TypeId>, node: Option<NodeId>) {
        let of_type = of.and_then(|of| self.model.types[of].artifacts.get(name));
        let of_node = || Some(&self.model.artifact(node?, name)?.name);
        if let Some(first) = of_type.or_else(of_node) {
            self.add_use(name, first);
        }
    }

    fn relationship(&mut self, relationship: &'a Relationship) {
        let (model, assignment) = (self.model, &relationship.assignment);
        let required = relationship.requirement.as_ref();
        let target = model
            .topology
            .target_type(relationship.target)
            .or_else(|| required?.node);
        if let Wanted::Named(name) = &relationship.capability {
            self.port_of_candidate(Feature::Capability, name, target);
        }
        self.filter(
            assignment.node_filter.as_ref(),
            target,
            Owner::Relationship(relationship.id),
        );

        if assignment.allocation.is_empty() {
            return;
        }
        let fitting = target
            .zip(model.topology.demand(relationship))
            .and_then(|(of, it)| model.types.fit(it, of).ok());
        let wanted = relationship
            .capability
            .type_id()
            .or_else(|| required?.capability.type_id());
        let all = fitting.into_iter().flatten().map(|capability| &capability.members);
        let all = Vec::from_iter(all.chain(wanted.map(|id| &model.types[id].members)));
        for (name, _) in &assignment.allocation {
            self.property(name, all.iter().find_map(|members| members.properties.get(name)));
        }
    }

    /// A 1.x filter, whose candidates are of a type if that is known.
    pub(super) fn filter(&mut self, filter: Option<&'a NodeFilter>, known: Option<TypeId>, owner: Owner) {
        let Some(filter) = filter.filter(|filter| self.focus.is_within(&filter.node)) else {
            return;
        };
        for name in filter
            .capabilities
            .iter()
            .chain(filter.properties.iter().flat_map(|tested| &tested.capability))
        {
            self.capability_or_its_type(name, known);
        }
        for tested in &filter.properties {
            let model = self.model;
            let members_in = |of: TypeId| Some(model.filtered_members(of, tested.capability.as_ref())?.1);
            let capability_type = tested
                .capability
                .as_ref()
                .and_then(|name| model.types.wanted(name, known).type_id());
            let certain = known
                .and_then(members_in)
                .or(capability_type.map(|id| &*model.types[id].members));
            if !self.tested_property(tested, certain, owner) {
                self.try_candidates(known, |collector, of| {
                    _ = collector.tested_property(tested, members_in(of), owner)
                });
            }
        }
    }

    pub(super) fn capability_or_its_type(&mut self, name: &Name, known: Option<TypeId>) {
        match self.model.types.wanted(name, known) {
            Wanted::OfType(_) => _ = self.type_named(name, TypeKind::Capability),
            _ => self.port_of_candidate(Feature::Capability, name, known),
        }
    }

    /// Says whether the members have the property.
    fn tested_property(&mut self, tested: &'a PropertyFilter, members: Option<&'a Members>, owner: Owner) -> bool {
        let Some(property) = members.and_then(|members| members.properties.get(&tested.name)) else {
            return false;
        };
        self.property(&tested.name, Some(property));
        for clause in &tested.clauses {
            if let Clause::Constraint { operand, .. } = clause {
                self.operand(operand, &property.schema, Context::new(owner));
            }
        }
        true
    }

    pub(super) fn boundary(&mut self) {
        let topology = self.model.topology;
        let Some(mappings) = &topology.service.substitution_mappings else {
            return self.imported_boundaries();
        };
        let outer = topology.boundary.as_ref().and_then(|boundary| boundary.node_type);
        self.filter(mappings.filter.as_ref(), outer, Owner::Service);
        for route in topology.routes() {
            self.inner_end(route);
            if let Some(outer) = outer {
                self.outer_end(route, outer);
            }
        }
        let Some(members) = outer.map(|of| &*self.model.types[of].members) else {
            return;
        };
        for mapping in &mappings.operations {
            let parts = self.interface(
                Word::from(&mapping.interface),
                Performer {
                    members,
                    assignments: None,
                },
            );
            self.operation(Word::from(&mapping.operation), parts);
            // The inputs of the operation go to those of the workflow by name.
            let position = topology
                .service
                .workflows
                .iter()
                .position(|workflow| workflow.name == mapping.workflow);
            for (name, input) in position
                .into_iter()
                .flat_map(|position| &topology.workflow_inputs[position])
            {
                self.link(
                    input,
                    parts
                        .defined
                        .and_then(|defined| defined.input(Some(&mapping.operation), name)),
                );
            }
        }
    }

    /// A 1.x implementation may count on the types of the file that imports it.
    fn imported_boundaries(&mut self) {
        let imported = self
            .model
            .types
            .scope
            .files()
            .filter_map(|file| file.document().substitution_mappings());
        for name in imported.filter_map(|mappings| mappings.node_type.as_ref()) {
            self.type_named(name, TypeKind::Node);
        }
    }

    fn inner_end(&mut self, route: &Route) {
        let Inside::Node(Some(node), path) = &route.inside else {
            return;
        };
        let Some(of) = self.model.topology[*node].type_id else {
            return;
        };
        let node_type = &self.model.types[of];
        match (route.feature, path.as_slice()) {
            (Feature::Capability | Feature::Requirement, [name, ..]) => _ = self.port(route.feature, name, of),
            (_, [capability, name, ..]) if let Some(found) = node_type.capabilities.get(capability) => {
                self.port(Feature::Capability, capability, of);
                self.property(name, found.members.attribute(name));
            }
            (_, [name, ..]) => self.property(name, node_type.members.attribute(name)),
            _ => {}
        }
    }

    fn outer_end(&mut self, route: &'a Route, outer: TypeId) {
        match (route.feature, route.outer.as_slice(), Member::from_key(&route.outer)) {
            (Feature::Capability | Feature::Requirement, [name, ..], _) => _ = self.port(route.feature, name, outer),
            (_, words @ [.., last], Some(member)) => {
                let property = member.definition(&self.model.types[outer], route.feature);
                self.property(last, property);
                if let Some(property) = property.filter(|_| matches!(route.inside, Inside::Constant)) {
                    self.value(&route.target, &property.schema, Context::new(Owner::Service));
                }
                match member.via {
                    Via::Node => {}
                    Via::Capability(_) => _ = self.port(Feature::Capability, &words[1], outer),
                    Via::Relationship(..) => _ = self.port(Feature::Requirement, &words[1], outer),
                }
            }
            _ => {}
        }
    }
}
