//! Everything that takes assignments, and every place where a value stands.

use std::sync::Arc;

use super::builder::Builder;
use super::{NodeId, RelationshipId, Target};
use crate::model::{Activity, ArtifactDefinition, Assignments, Grouping, Interface, PropertyDefinition, TypeKind};
use crate::types::{Members, Properties, Property, Schema};
use crate::yaml::{Name, Node};

/// What `SELF` is in a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Owner {
    Node(NodeId),
    Relationship(RelationshipId),
    /// A relationship template, by its position.
    RelationshipTemplate(usize),
    /// An output, a policy, a filter or the like. What `SELF` is there is not checked.
    Service,
    /// A workflow, by its position. It has inputs of its own.
    Workflow(usize),
    /// A type, which other services may use too, so that the names in it need not be defined in this one.
    Type,
}

/// A template, or a capability, relationship or artifact of one.
#[derive(Debug)]
pub(crate) struct Entity {
    /// Where to report what it lacks.
    pub name: Name,
    /// For a capability that the template does not mention, and so has no name of its own in the file.
    pub capability: Option<Name>,
    pub members: Arc<Members>,
    pub assignments: Arc<Assignments>,
    /// False where values come from elsewhere, as for a node that is selected rather than created.
    pub needs_values: bool,
}

#[derive(Debug)]
pub(crate) struct Site {
    /// What the value is given to.
    pub name: Option<Name>,
    pub value: Node,
    pub schema: Arc<Schema>,
    pub owner: Owner,
}

impl Builder<'_> {
    pub fn entities(&mut self) {
        let (types, service) = (self.types, self.topology.service.clone());
        for id in self.topology.node_ids() {
            self.node(id);
        }
        for position in 0..self.topology.relationships.len() {
            let relationship = &self.topology.relationships[position];
            let (assignment, members) = (relationship.assignment.clone(), relationship.members.clone());
            let needs_values = matches!(relationship.target, Target::Node(_)) && relationship.template.is_none();
            let owner = Owner::Relationship(RelationshipId(position));
            self.entity(&assignment.name, owner, members, &assignment.assignments, needs_values);
            self.expressions(&assignment.expressions, owner);
        }
        for position in 0..self.topology.relationship_templates.len() {
            let typed = &self.topology.relationship_templates[position];
            let (members, assignments) = (types.members(typed.type_id), typed.template.clone());
            self.entity(
                &service.relationship_templates[position].name,
                Owner::RelationshipTemplate(position),
                members,
                &assignments,
                true,
            );
        }
        self.groupings(&service.groups, TypeKind::Group);
        self.groupings(&service.policies, TypeKind::Policy);
        for (position, workflow) in service.workflows.iter().enumerate() {
            let owner = Owner::Workflow(position);
            self.resolver().properties(&mut Properties::new(), &workflow.inputs);
            self.expressions(
                workflow.precondition.iter().chain(workflow.steps.iter().flat_map(|step| &step.filter)),
                owner,
            );
            self.activities(workflow.steps.iter().flat_map(|step| &step.activities), owner);
            self.parameters(&workflow.outputs, owner);
        }
        self.expressions(service.substitution_mappings.iter().flat_map(|mappings| &mappings.filter), Owner::Service);
        self.definitions();
    }

    fn node(&mut self, id: NodeId) {
        let (template, type_id) = (self.topology[id].template.clone(), self.topology[id].type_id);
        let (types, owner) = (self.types, Owner::Node(id));
        let is_2 = types.scope.entry().document().version.is_2();
        let needs_values = !template.has_directive(&["select", "selectable"]) && template.node_filter.is_none();
        self.entity(&template.name, owner, types.members(type_id), &template.assignments, needs_values);
        let capabilities = type_id.map(|id| &types[id].capabilities);
        for (name, assignments) in &template.capabilities {
            let members = capabilities
                .and_then(|all| all.get(name))
                .map_or_else(Arc::default, |capability| capability.members.clone());
            self.entity(name, owner, members, assignments, needs_values);
        }
        // Tools for 1.x ask nothing of a capability that a template leaves out.
        let is_silent = |name: &Name| {
            is_2 && needs_values && !template.assignments.is_flawed && template.capability(name).is_none()
        };
        for capability in
            capabilities.into_iter().flat_map(|all| all.values()).filter(|capability| is_silent(&capability.name))
        {
            if capability.members.properties.values().any(|property| property.needs_value()) {
                let (name, members) = (template.name.clone(), capability.members.clone());
                let capability = Some(capability.name.clone());
                self.topology.entities.push(Entity {
                    name,
                    capability,
                    members,
                    assignments: Arc::default(),
                    needs_values,
                });
            }
        }
        self.artifacts(&template.artifacts, owner);
        self.expressions(&template.count, owner);
        self.expressions(&template.node_filter, Owner::Service);
    }

    fn groupings(&mut self, groupings: &[Grouping], kind: TypeKind) {
        for grouping in groupings {
            let type_id = self.type_of(grouping.type_name.as_ref(), kind);
            let members = self.types.members(type_id);
            self.entity(&grouping.name, Owner::Service, members, &grouping.assignments, true);
            self.expressions(grouping.triggers.iter().flat_map(|trigger| &trigger.condition), Owner::Service);
            self.activities(grouping.triggers.iter().flat_map(|trigger| &trigger.activities), Owner::Service);
        }
    }

    /// The values that stand in definitions: defaults, fixed values, and what types give their artifacts.
    fn definitions(&mut self) {
        let types = self.types;
        for definition in types.scope.files().flat_map(|file| &file.document().types) {
            self.artifacts(&definition.artifacts, Owner::Type);
            for interface in &definition.members.interfaces {
                self.artifacts(interface.handlers().flat_map(|operation| &operation.artifacts), Owner::Type);
            }
            self.expressions(
                definition.requirements.iter().flat_map(|requirement| &requirement.node_filter),
                Owner::Type,
            );
            self.expressions(definition.triggers.iter().flat_map(|trigger| &trigger.condition), Owner::Type);
            self.activities(definition.triggers.iter().flat_map(|trigger| &trigger.activities), Owner::Type);
        }
        for property in self.index.properties.clone() {
            if types.scope.file(property.name().span().file).is_builtin() {
                continue;
            }
            let is_it = |other: &Arc<Property>| Arc::ptr_eq(other, &property);
            let is_parameter = [&self.topology.inputs, &self.topology.outputs]
                .iter()
                .any(|all| all.get(property.name()).is_some_and(is_it));
            let owner = if is_parameter { Owner::Service } else { Owner::Type };
            for value in property.definition.default.iter().chain(&property.definition.value) {
                self.site(Some(property.name()), value, Some(&property), owner);
            }
            self.mapping(&property.definition, owner);
        }
    }

    fn entity(
        &mut self,
        name: &Name,
        owner: Owner,
        members: Arc<Members>,
        assignments: &Arc<Assignments>,
        needs_values: bool,
    ) {
        for (name, value) in &assignments.properties {
            self.site(Some(name), value, members.properties.get(name), owner);
        }
        for (name, value) in &assignments.attributes {
            // In 1.x an attribute's value may come with a description (1.3 section 3.6.13).
            let is_long = value.get("value").is_some()
                && value.entries().len() == 1 + usize::from(value.get("description").is_some());
            let is_2 = self.types.scope.version(name.span().file).is_2();
            let value = value.get("value").filter(|_| is_long && !is_2).unwrap_or(value);
            self.site(Some(name), value, members.attribute(name), owner);
        }
        for interface in &assignments.interfaces {
            self.interface(interface, owner);
        }
        self.topology.entities.push(Entity {
            name: name.clone(),
            capability: None,
            members,
            assignments: assignments.clone(),
            needs_values,
        });
    }

    fn interface(&mut self, interface: &Interface, owner: Owner) {
        self.type_of(interface.type_name.as_ref(), TypeKind::Interface);
        self.parameters(interface.parameters(), owner);
        self.artifacts(interface.handlers().flat_map(|operation| &operation.artifacts), owner);
    }

    fn parameters<'a>(&mut self, parameters: impl IntoIterator<Item = &'a PropertyDefinition>, owner: Owner) {
        for parameter in parameters {
            self.expressions(&parameter.value, owner);
            self.mapping(parameter, owner);
        }
    }

    /// The attribute that an output goes to is named by a path, as in a function.
    fn mapping(&mut self, parameter: &PropertyDefinition, owner: Owner) {
        if let Some(head) = parameter.mapping.as_ref().and_then(|path| path.items().first()).and_then(Node::name) {
            self.refer_to_template(&head, owner);
        }
    }

    fn artifacts<'a>(&mut self, artifacts: impl IntoIterator<Item = &'a ArtifactDefinition>, owner: Owner) {
        for artifact in artifacts {
            let type_id = self.type_of(artifact.type_name.as_ref(), TypeKind::Artifact);
            let members = self.types.members(type_id);
            self.entity(&artifact.name, owner, members, &artifact.assignments, owner != Owner::Type);
        }
    }

    fn activities<'a>(&mut self, activities: impl Iterator<Item = &'a Activity>, owner: Owner) {
        self.expressions(activities.flat_map(|activity| &activity.inputs), owner);
    }

    fn expressions<'a>(&mut self, values: impl IntoIterator<Item = &'a Node>, owner: Owner) {
        for value in values {
            self.site(None, value, None, owner);
        }
    }

    fn site(&mut self, name: Option<&Name>, value: &Node, property: Option<&Arc<Property>>, owner: Owner) {
        let schema = property.map_or(Schema::unknown(), |property| &property.schema).clone();
        self.topology.sites.push(Site { name: name.cloned(), value: value.clone(), schema, owner });
    }
}
