//! The names in values: the keys of a value of a data type, and what `SELF` is in each place where a value counts.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use tela_yaml::Node;

use super::Collector;
use crate::ast::{Call, Clause, Function, Interface, TypeKind};
use crate::topology::{Feature, Owner, Role, SelfBinding, SemanticModel, Site};
use crate::types::{Form, Members, Properties, Schema};

/// What the functions in a value refer to.
#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    /// Tells whether the inputs of a workflow are in sight.
    pub owner: Owner,
    pub this: SelfBinding<'a>,
    /// The schema of `$value`.
    pub subject: Option<&'a Arc<Schema>>,
}

impl<'a> Context<'a> {
    pub fn new(owner: Owner) -> Self {
        Self {
            owner,
            this: SelfBinding::Template(owner),
            subject: None,
        }
    }

    pub fn with_self(self, this: SelfBinding<'a>) -> Self {
        Self { this, ..self }
    }
}

/// What a type writes once, and what has a meaning of its own for each of the type's users.
#[derive(Clone, Copy)]
enum Inherited<'a> {
    Value(&'a Node, &'a Arc<Schema>),
    OutputMapping(&'a Node),
}

/// Most types give no function, and most nodes share a few types.
type InheritedByType<'a> = HashMap<*const Members, Vec<Inherited<'a>>>;

impl<'a> SemanticModel<'a> {
    /// What `SELF` is in a value, as far as the place where it is written tells.
    pub fn self_at(self, site: &Site) -> SelfBinding<'a> {
        let (topology, scope, span) = (self.topology, &self.types.scope, site.value.span());
        let of_type = match (site.owner, &site.role) {
            (Owner::Service, Role::Filter) => match topology.node_at(span) {
                Some(node) => topology[node].type_id,
                None => topology.boundary.as_ref().and_then(|boundary| boundary.node_type),
            },
            (Owner::Type, _) => scope.type_around(span),
            _ => None,
        };
        let Some(id) = of_type else {
            return SelfBinding::Template(site.owner);
        };
        let definition = scope.definition(id);
        let listed = definition
            .body
            .get("requirements")
            .map_or(&[][..], Node::items)
            .iter()
            .flat_map(Node::entries);
        let around = { listed }
            .find(|entry| entry.value.span().contains(span))
            .and_then(|entry| entry.key.text());
        match (
            around.and_then(|name| self.types[id].requirements.get(name)),
            definition.kind,
        ) {
            (Some(requirement), _) => SelfBinding::Requirement(id, requirement),
            (_, TypeKind::Node | TypeKind::Relationship) => SelfBinding::Type(id),
            (_, TypeKind::Capability | TypeKind::Group | TypeKind::Policy | TypeKind::Artifact) => {
                SelfBinding::Members(&self.types[id].members)
            }
            _ => SelfBinding::Template(site.owner),
        }
    }
}

impl<'a> Collector<'a> {
    pub(super) fn sites(&mut self) {
        let model = self.model;
        for site in &model.topology.sites {
            if self.focus.is_within(&site.value) {
                let subject = if let Role::Validation(schema) = &site.role {
                    Some(schema)
                } else {
                    None
                };
                self.value(
                    &site.value,
                    &site.schema,
                    Context {
                        owner: site.owner,
                        this: model.self_at(site),
                        subject,
                    },
                );
            }
        }
        for (path, owner) in &model.topology.output_paths {
            self.path(Function::GetAttribute, path.items(), SelfBinding::Template(*owner));
        }
        for (written, schema) in &model.index.schemas {
            for clause in &written.clauses {
                if let Clause::Constraint { operand, .. } = clause {
                    self.operand(operand, schema, Context::new(Owner::Type));
                }
            }
        }
    }

    /// A path in a type leads where each derived type, each requirement and each template takes it.
    pub(super) fn inherited_values(&mut self) {
        let SemanticModel { types, topology, .. } = self.model;
        let mut known = InheritedByType::new();
        for id in types
            .scope
            .type_ids()
            .filter(|&id| !types.scope.file(types.name(id).span().file).is_builtin())
        {
            if !matches!(types.scope.definition(id).kind, TypeKind::Node | TypeKind::Relationship) {
                continue;
            }
            let of_capabilities = types[id].capabilities.values().map(|capability| &capability.members);
            for members in of_capabilities.chain([&types[id].members]) {
                self.inherit(members, SelfBinding::Type(id), &mut known);
            }
            for requirement in types[id].requirements.values() {
                let this = SelfBinding::Requirement(id, requirement);
                self.inherit(&requirement.relationship, this, &mut known);
                for filter in &requirement.filters {
                    self.value(filter, Schema::unknown(), Context::new(Owner::Type).with_self(this));
                }
            }
        }
        for node in topology.node_ids() {
            let Some(of) = self.model.type_of(node) else { continue };
            for members in of
                .capabilities
                .values()
                .map(|capability| &capability.members)
                .chain([&of.members])
            {
                self.inherit(members, SelfBinding::Template(Owner::Node(node)), &mut known);
            }
        }
        for relationship in &topology.relationships {
            let context = Context::new(Owner::Relationship(relationship.id));
            self.inherit(&relationship.members, context.this, &mut known);
            for filter in relationship
                .requirement
                .iter()
                .flat_map(|requirement| &requirement.filters)
            {
                self.value(filter, Schema::unknown(), context);
            }
            if relationship.template.is_some() {
                let given = &relationship.assignments;
                for (_, value) in given.properties.iter().chain(&given.attributes) {
                    self.value(value, Schema::unknown(), context);
                }
                for interface in &given.interfaces {
                    self.assigned_parameters(interface, context);
                }
            }
        }
    }

    fn assigned_parameters(&mut self, interface: &Interface, context: Context<'a>) {
        let of_operations = interface
            .handlers()
            .flat_map(|operation| operation.inputs.iter().chain(&operation.outputs));
        for parameter in interface.inputs.iter().chain(of_operations) {
            if let Some(value) = &parameter.value {
                self.value(value, Schema::unknown(), context);
            }
            if let Some(mapping) = &parameter.mapping {
                self.path(Function::GetAttribute, mapping.items(), context.this);
            }
        }
    }

    fn inherit(&mut self, members: &'a Members, this: SelfBinding<'a>, known: &mut InheritedByType<'a>) {
        for &inherited in known
            .entry(std::ptr::from_ref(members))
            .or_insert_with(|| self.written_in(members))
            .iter()
        {
            match inherited {
                Inherited::Value(value, schema) => self.value(value, schema, Context::new(Owner::Type).with_self(this)),
                Inherited::OutputMapping(path) => _ = self.path(Function::GetAttribute, path.items(), this),
            }
        }
    }

    /// The paths and the values with functions in some members, with those in the data types of their properties.
    fn written_in(&self, members: &'a Members) -> Vec<Inherited<'a>> {
        let types = self.model.types;
        let mut pending: Vec<&Properties> = vec![&members.properties, &members.attributes];
        for interface in members.interfaces.values() {
            pending.push(&interface.properties);
            pending.extend(
                interface
                    .operations
                    .values()
                    .flat_map(|handler| [&handler.inputs, &handler.outputs]),
            );
        }
        let (mut found, mut seen) = (Vec::new(), HashSet::new());
        while let Some(properties) = pending.pop() {
            for property in properties.values() {
                let has_calls = |value: &&Node| !self.model.references_in(value).is_empty();
                let value = property
                    .given()
                    .filter(|value| self.focus.is_within(value))
                    .filter(has_calls);
                found.extend(value.map(|value| Inherited::Value(value, &property.schema)));
                let mappings = property
                    .refinements()
                    .filter_map(|refined| refined.definition.mapping.as_ref());
                found.extend(
                    mappings
                        .filter(|path| self.focus.is_within(path))
                        .map(Inherited::OutputMapping),
                );
                let form = types.form(&property.schema);
                for form in [form, types.form(form.entry(None))] {
                    if let Form::Record(record) = form
                        && seen.insert(std::ptr::from_ref(record))
                    {
                        pending.push(&record.properties);
                    }
                }
            }
        }
        found
    }

    /// An input of no type, or a plain map, holds what its readers or its mapping say that it does.
    pub(super) fn loosely_typed_inputs(&mut self) {
        let SemanticModel { types, topology, .. } = self.model;
        let is_loose = |schema: &Schema| match types.form(schema) {
            Form::List(entry) | Form::Map { entry, .. } => matches!(types.form(entry), Form::Unknown),
            form => matches!(form, Form::Unknown),
        };
        if !topology.inputs.values().any(|input| is_loose(&input.schema)) {
            return;
        }
        let mut implied = std::mem::take(&mut self.implied_schemas);
        for flow in self.model.flows(Feature::Property) {
            let property = self
                .model
                .substituted()
                .and_then(|outer| flow.member.definition(outer, Feature::Property));
            implied.extend(property.map(|property| (flow.parameter.name().clone(), property.schema.clone())));
        }
        let mut reads = Vec::new();
        for site in &topology.sites {
            for call in site
                .calls(types)
                .into_iter()
                .filter(|call| call.function() == Function::GetInput)
            {
                let Some(name) = call.head() else { continue };
                if call.arguments.len() > 1 {
                    reads.push((name, &call.arguments[1..]));
                } else if call.node.span() == site.value.span() {
                    implied.push((name, site.schema.clone()));
                }
            }
        }
        let mut seen = HashSet::new();
        for (name, schema) in implied {
            let Some(input) = topology.inputs.get(&name).filter(|input| is_loose(&input.schema)) else {
                continue;
            };
            if !seen.insert((name.clone(), Arc::as_ptr(&schema))) {
                continue;
            }
            let tried = topology
                .trial
                .iter()
                .filter(|(tried, _)| *tried == name)
                .map(|(_, value)| value);
            for value in input.given().into_iter().chain(tried) {
                self.value(value, &schema, Context::new(Owner::Service));
            }
            for (_, steps) in reads.iter().filter(|(read, _)| *read == name) {
                self.steps_into(&schema, steps);
            }
        }
    }

    pub(super) fn value(&mut self, node: &Node, schema: &Arc<Schema>, context: Context<'a>) {
        if self.focus.is_within(node) {
            self.typed_value(node, schema, context);
        }
    }

    pub(super) fn typed_value(&mut self, node: &Node, schema: &Arc<Schema>, context: Context<'a>) {
        if let Some(call) = Call::of(node, self.model.version(node.span())) {
            self.call(&call, schema, context);
            return;
        }
        let form = self.model.types.form(schema);
        for item in node.items() {
            self.typed_value(item, form.entry(None), context);
        }
        for entry in node.entries() {
            if let (Form::Record(members), Some(name)) = (form, entry.key.name()) {
                self.property(&name, members.properties.get(&name));
            }
            self.typed_value(&entry.value, form.entry(entry.key.text()), context);
        }
    }

    /// What a value of a schema is compared with: another such value, a list of them, or one of its entries.
    pub(super) fn operand(&mut self, node: &Node, schema: &Arc<Schema>, context: Context<'a>) {
        match (self.model.types.form(schema), node.as_list()) {
            (Form::List(entry), None) => self.value(node, entry, context),
            (Form::List(_), Some(items)) if items.iter().all(|item| item.as_list().is_none()) => {
                self.value(node, schema, context);
            }
            (_, Some(items)) => {
                for item in items {
                    self.value(item, schema, context);
                }
            }
            (_, None) => self.value(node, schema, context),
        }
    }

    /// Follows the steps of a path into a value, and gives the schema of the part at their end.
    pub(super) fn steps_into(&mut self, whole: &Arc<Schema>, steps: &[Node]) -> Arc<Schema> {
        let mut schema = whole;
        for step in steps {
            let form = self.model.types.form(schema);
            if let (Form::Record(members), Some(name)) = (form, step.name()) {
                self.property(&name, members.properties.get(&name));
            }
            schema = form.entry(step.text());
        }
        schema.clone()
    }
}
