//! Everything that takes assignments, and every place where a value stands.

use std::sync::Arc;

use tela_yaml::{Name, Node};

use super::builder::Builder;
use super::{NodeId, RelationshipId, Target};
use crate::ast::{
    Activity, ArtifactDefinition, Assignments, Clause, Grouping, Interface, PropertyDefinition, TypeKind,
};
use crate::types::{Form, Members, Properties, Property, Schema, Symbol};

/// What `SELF` is in a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Owner {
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
pub struct Entity {
    /// Where to report what it lacks.
    pub name: Name,
    /// For a capability that the template does not mention, and so has no name of its own in the file.
    pub capability: Option<Name>,
    pub owner: Owner,
    pub members: Arc<Members>,
    pub assignments: Arc<Assignments>,
    /// False where values come from elsewhere, as for a node that is selected rather than created.
    pub needs_values: bool,
}

#[derive(Debug)]
pub struct Site {
    /// What the value is given to.
    pub name: Option<Name>,
    pub value: Node,
    pub schema: Arc<Schema>,
    pub owner: Owner,
    pub role: Role,
}

#[derive(Clone, Debug)]
pub enum Role {
    Value,
    /// A number of nodes or relationships, or an index among them.
    Count,
    /// A condition, which in 2.0 must give a boolean.
    Condition,
    /// A condition that picks a node or an implementation.
    Filter,
    /// A validation clause on values of a schema.
    Validation(Arc<Schema>),
}

impl Site {
    fn new(value: &Node, owner: Owner, role: Role) -> Self {
        Self {
            name: None,
            value: value.clone(),
            schema: Schema::unknown().clone(),
            owner,
            role,
        }
    }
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
            self.entity(&assignment.key, owner, members, &assignment.assignments, needs_values);
            self.sites(
                assignment.node_filter.iter().map(|filter| &filter.node),
                owner,
                &Role::Filter,
            );
            self.sites(assignment.count.iter().chain(&assignment.index), owner, &Role::Count);
            self.expressions(assignment.allocation.iter().map(|(_, amount)| amount), owner);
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
            let mut inputs = Properties::default();
            self.resolver().properties(&mut inputs, &workflow.inputs);
            self.topology.workflow_inputs.push(inputs);
            self.sites(&workflow.precondition, owner, &Role::Condition);
            let filters = workflow.steps.iter().flat_map(|step| &step.filter);
            self.sites(filters.flat_map(Node::items), owner, &Role::Condition);
            self.activities(workflow.steps.iter().flat_map(|step| &step.activities), owner);
            self.parameters(&workflow.outputs, owner);
            for output in &workflow.outputs {
                self.resolver().schema(&output.schema, None);
            }
            self.artifacts(&workflow.artifacts, owner);
        }
        let filters = service
            .substitution_mappings
            .iter()
            .flat_map(|mappings| &mappings.filter);
        self.sites(filters.map(|filter| &filter.node), Owner::Service, &Role::Filter);
        self.trial_values();
        self.definitions();
    }

    fn node(&mut self, id: NodeId) {
        let (template, type_id) = (self.topology[id].template.clone(), self.topology[id].type_id);
        let (types, owner) = (self.types, Owner::Node(id));
        let is_2 = types.scope.entry().document().version.is_2();
        let needs_values = !template.is_selected();
        self.entity(
            &template.name,
            owner,
            types.members(type_id),
            &template.assignments,
            needs_values,
        );
        let capabilities = type_id.map(|id| &types[id].capabilities);
        for (name, assignments) in &template.capabilities {
            let members = capabilities
                .and_then(|all| all.get(name))
                .map_or_else(Arc::default, |capability| capability.members.clone());
            self.entity(
                name,
                owner,
                members,
                assignments,
                needs_values && !template.assignments.is_flawed,
            );
        }
        // Tools for 1.x ask nothing of a capability that a template leaves out.
        let is_silent = |name: &Name| {
            is_2 && needs_values && !template.assignments.is_flawed && template.capability(name).is_none()
        };
        for capability in capabilities
            .into_iter()
            .flat_map(|all| all.values())
            .filter(|capability| is_silent(&capability.name))
        {
            if capability.members.needs_values() {
                let (name, members) = (template.name.clone(), capability.members.clone());
                let capability = Some(capability.name.clone());
                self.topology.entities.push(Entity {
                    name,
                    capability,
                    owner,
                    members,
                    assignments: Arc::default(),
                    needs_values,
                });
            }
        }
        self.artifacts(&template.artifacts, owner);
        self.sites(&template.count, owner, &Role::Count);
        self.sites(
            template.node_filter.iter().map(|filter| &filter.node),
            Owner::Service,
            &Role::Filter,
        );
    }

    fn trial_values(&mut self) {
        let root = self
            .types
            .scope
            .trial
            .as_ref()
            .and_then(|file| file.document().root.as_ref());
        for entry in root.map_or(&[][..], Node::entries) {
            let Some(name) = entry.key.name() else { continue };
            self.refer(&name, (Symbol::Input, None), None);
            self.site(
                Some(&name),
                &entry.value,
                self.topology.inputs.get(&name).cloned().as_ref(),
                Owner::Service,
            );
            self.topology.trial.push((name, entry.value.clone()));
        }
    }

    fn groupings(&mut self, groupings: &[Grouping], kind: TypeKind) {
        for grouping in groupings {
            let type_id = self.type_of(grouping.type_name.as_ref(), kind);
            let members = self.types.members(type_id);
            self.entity(&grouping.name, Owner::Service, members, &grouping.assignments, true);
            self.sites(
                grouping.triggers.iter().flat_map(|trigger| &trigger.condition),
                Owner::Service,
                &Role::Condition,
            );
            self.activities(
                grouping.triggers.iter().flat_map(|trigger| &trigger.activities),
                Owner::Service,
            );
        }
    }

    /// The values that stand in definitions: defaults, fixed values, and what types give their artifacts.
    fn definitions(&mut self) {
        let types = self.types;
        for definition in types.scope.files().flat_map(|file| &file.document().types) {
            self.artifacts(&definition.artifacts, Owner::Type);
            for interface in &definition.members.interfaces {
                self.implementations(interface, Owner::Type, |name| {
                    let id = types.lookup(&definition.name, definition.kind).found();
                    id.is_some_and(|id| types[id].artifacts.contains(name))
                });
            }
            let of_relationships = definition
                .requirements
                .iter()
                .flat_map(|it| &it.relationship_members.interfaces);
            for operation in of_relationships
                .chain(&definition.interface)
                .flat_map(Interface::handlers)
            {
                self.artifacts(&operation.artifacts, Owner::Type);
            }
            self.sites(
                definition
                    .requirements
                    .iter()
                    .flat_map(|requirement| &requirement.node_filter),
                Owner::Type,
                &Role::Filter,
            );
            self.sites(
                definition.triggers.iter().flat_map(|trigger| &trigger.condition),
                Owner::Type,
                &Role::Condition,
            );
            self.activities(
                definition.triggers.iter().flat_map(|trigger| &trigger.activities),
                Owner::Type,
            );
        }
        for function in types.scope.files().flat_map(|file| file.document().all_functions()) {
            self.artifacts(
                function.signatures.iter().flat_map(|signature| &signature.artifacts),
                Owner::Type,
            );
        }
        // The validation of a service's input or output may read its other inputs.
        let service = types.scope.entry().document().service_node();
        let parameters = ["inputs", "outputs"].map(|keyname| Some(service?.get(keyname)?.span()));
        for (definition, schema) in &self.index.schemas {
            for clause in definition
                .clauses
                .iter()
                .filter(|clause| !types.scope.file(clause.span().file).is_builtin())
            {
                if let Clause::Validation(value) = clause {
                    let is_of_service = parameters
                        .iter()
                        .flatten()
                        .any(|section| section.contains(value.span()));
                    let owner = if is_of_service { Owner::Service } else { Owner::Type };
                    self.topology
                        .sites
                        .push(Site::new(value, owner, Role::Validation(schema.clone())));
                }
            }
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
            // Where a map is wanted and `value` holds none, that is one of its keys.
            let form = members
                .attribute(name)
                .map(|attribute| self.types.form(&attribute.schema));
            let is_key =
                |inner: &Node| matches!(form, Some(Form::Map { .. } | Form::Record(_))) && inner.as_map().is_none();
            let value = value
                .get("value")
                .filter(|inner| is_long && !is_2 && !is_key(inner))
                .unwrap_or(value);
            self.site(Some(name), value, members.attribute(name), owner);
        }
        for interface in &assignments.interfaces {
            self.interface(interface, members.interfaces.get(&interface.name), owner);
        }
        self.topology.entities.push(Entity {
            name: name.clone(),
            capability: None,
            owner,
            members,
            assignments: assignments.clone(),
            needs_values,
        });
    }

    fn interface(&mut self, interface: &Interface, defined: Option<&Arc<Members>>, owner: Owner) {
        self.type_of(interface.type_name.as_ref(), TypeKind::Interface);
        let inputs = interface.inputs.iter().map(|input| (None, input));
        for (operation, input) in inputs.chain(
            interface
                .handlers()
                .flat_map(|operation| operation.inputs.iter().map(move |input| (Some(&operation.name), input))),
        ) {
            let Some(value) = &input.value else { continue };
            // In 1.x, people define an input again where they give it a value.
            let is_definition = value
                .get("type")
                .or(value.get("value"))
                .or(value.get("default"))
                .is_some();
            let definition = defined
                .and_then(|defined| defined.input(operation, &input.name))
                .filter(|_| !is_definition);
            self.site(Some(&input.name), value, definition, owner);
        }
        self.parameters(interface.handlers().flat_map(|operation| &operation.outputs), owner);
        let node = if let Owner::Node(id) = owner {
            Some(&self.topology[id])
        } else {
            None
        };
        let own = node
            .iter()
            .flat_map(|node| &node.template.artifacts)
            .map(|artifact| &artifact.name);
        let inherited = node
            .and_then(|node| node.type_id)
            .into_iter()
            .flat_map(|id| &self.types[id].artifacts);
        let named: Vec<Name> = own.chain(inherited).cloned().collect();
        self.implementations(interface, owner, |name| named.contains(name));
    }

    fn implementations(&mut self, interface: &Interface, owner: Owner, is_artifact: impl Fn(&Name) -> bool) {
        for operation in interface.handlers() {
            self.artifacts(&operation.artifacts, owner);
            self.topology
                .artifact_files
                .extend(operation.named_parts().filter(|name| !is_artifact(name)));
        }
    }

    fn parameters<'a>(&mut self, parameters: impl IntoIterator<Item = &'a PropertyDefinition>, owner: Owner) {
        for parameter in parameters {
            self.expressions(&parameter.value, owner);
            self.mapping(parameter, owner);
        }
    }

    /// The attribute that an output goes to is named by a path, as in a function.
    fn mapping(&mut self, parameter: &PropertyDefinition, owner: Owner) {
        if let Some(head) = parameter
            .mapping
            .as_ref()
            .and_then(|path| path.items().first())
            .and_then(Node::name)
        {
            self.refer_to_template(&head, owner);
            self.topology
                .output_paths
                .extend(parameter.mapping.clone().map(|path| (path, owner)));
        }
    }

    fn artifacts<'a>(&mut self, artifacts: impl IntoIterator<Item = &'a ArtifactDefinition>, owner: Owner) {
        for artifact in artifacts {
            let type_id = self.type_of(artifact.type_name.as_ref(), TypeKind::Artifact);
            self.expressions(&artifact.computed_file, owner);
            let members = self.types.members(type_id);
            self.topology.repositories.extend(artifact.repository.clone());
            self.topology
                .artifact_files
                .extend(artifact.file.clone().filter(|_| artifact.repository.is_none()));
            self.entity(
                &artifact.name,
                owner,
                members,
                &artifact.assignments,
                owner != Owner::Type,
            );
        }
    }

    fn activities<'a>(&mut self, activities: impl Iterator<Item = &'a Activity>, owner: Owner) {
        self.expressions(activities.flat_map(|activity| &activity.inputs), owner);
    }

    fn expressions<'a>(&mut self, values: impl IntoIterator<Item = &'a Node>, owner: Owner) {
        self.sites(values, owner, &Role::Value);
    }

    fn sites<'a>(&mut self, values: impl IntoIterator<Item = &'a Node>, owner: Owner, role: &Role) {
        self.topology
            .sites
            .extend(values.into_iter().map(|value| Site::new(value, owner, role.clone())));
    }

    fn site(&mut self, name: Option<&Name>, value: &Node, property: Option<&Arc<Property>>, owner: Owner) {
        let schema = property.map_or(Schema::unknown(), |property| &property.schema).clone();
        self.topology.sites.push(Site {
            name: name.cloned(),
            schema,
            ..Site::new(value, owner, Role::Value)
        });
    }
}
