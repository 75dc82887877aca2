//! The names in the arguments of functions.

use std::sync::Arc;

use tela_yaml::Node;

use super::interfaces::InterfaceOwner;
use super::{Collector, Context, Word, as_items};
use crate::ast::{Call, FunctionKind, TypeKind};
use crate::project::TypeId;
use crate::topology::paths::without_all_keyword;
use crate::topology::{Feature, NodeId, Owner, PathError, PathResolution, PropertyHolder, SelfBinding, TracedStep};
use crate::types::{Schema, ValueShape};

/// The node that the first argument of a function refers to.
#[derive(Clone, Copy)]
struct NodeArgument {
    /// The node template, unless the argument means any node of a type.
    id: Option<NodeId>,
    type_id: Option<TypeId>,
}

impl NodeArgument {
    fn of_type(type_id: Option<TypeId>) -> Self {
        Self { id: None, type_id }
    }
}

impl<'a> Collector<'a> {
    /// `expected` is the schema that the result must have. Returns the schema of what the call reads, if that is known.
    pub(super) fn visit_call(
        &mut self,
        call: &Call,
        expected: &Arc<Schema>,
        context: Context<'a>,
    ) -> Option<Arc<Schema>> {
        let self_binding = context.self_binding;
        let schema = match call.function() {
            FunctionKind::GetInput => self.visit_get_input(call, expected, context),
            FunctionKind::GetProperty | FunctionKind::AvailableAllocation => {
                self.visit_path(FunctionKind::GetProperty, call.arguments, self_binding)
            }
            FunctionKind::GetAttribute => self.visit_path(FunctionKind::GetAttribute, call.arguments, self_binding),
            FunctionKind::GetArtifact => {
                self.visit_get_artifact(call, self_binding);
                None
            }
            FunctionKind::GetOperationOutput => {
                self.visit_get_operation_output(call, self_binding);
                None
            }
            FunctionKind::Other if call.name.as_str() == "$value" => context
                .validated
                .map(|schema| self.visit_nested_steps(schema, call.arguments)),
            FunctionKind::Other => {
                self.visit_arguments(call, expected, context);
                return None;
            }
        };

        // A step of a path may be a call itself.
        for step in call.arguments {
            self.visit_value(step, Schema::unknown(), context);
        }
        schema
    }

    fn visit_get_input(&mut self, call: &Call, expected: &Arc<Schema>, context: Context) -> Option<Arc<Schema>> {
        let topology = self.model.topology;
        let name = call.head()?;
        let workflow_input = match context.owner {
            Owner::Workflow(position) => topology.workflow_inputs[position].get(&name),
            _ => None,
        };
        let input = workflow_input.or(topology.inputs.get(&name))?;
        self.add_property(&name, Some(input));

        let nested = &call.arguments[1..];
        if workflow_input.is_none() && nested.is_empty() {
            self.input_uses.push((name, expected.clone()));
        }
        Some(self.visit_nested_steps(&input.schema, nested))
    }

    /// Visits the arguments of a function that has no path. The schema of a literal argument comes from the signature
    /// of the function, or else from what another argument reads.
    fn visit_arguments(&mut self, call: &Call, expected: &Arc<Schema>, context: Context<'a>) {
        let types = self.model.types;
        let file = call.name.span().file;
        let returns_argument_type = matches!(call.bare_name(), "concat" | "union" | "intersection");
        let fallback = if returns_argument_type {
            expected
        } else {
            Schema::unknown()
        };

        let mut literals = Vec::new();
        let mut schema_read = None;
        for (position, argument) in call.arguments.iter().enumerate() {
            match Call::from_node(argument, types.scope.version(file)) {
                Some(inner) => schema_read = self.visit_call(&inner, fallback, context).or(schema_read),
                None => literals.push((position, argument)),
            }
        }

        let definition = types.scope.function(file, call.bare_name()).found();
        let signatures = definition.and_then(|function| types.functions.get(&function.name.span()));
        for (position, literal) in literals {
            if let Some(signatures) = signatures {
                for signature in signatures {
                    self.visit_value(literal, signature.argument(position).unwrap_or(fallback), context);
                }
            } else if let Some(schema) = &schema_read {
                self.visit_compared_literal(call, literal, schema, context);
            } else {
                self.visit_value(literal, fallback, context);
            }
        }
    }

    /// Visits a literal that a function compares with a value of `schema`, or looks for in such a value.
    fn visit_compared_literal(&mut self, call: &Call, literal: &Node, schema: &Arc<Schema>, context: Context<'a>) {
        match (call.bare_name(), self.model.types.shape(schema)) {
            ("has_key" | "has_all_keys" | "has_any_key", ValueShape::Record(_)) => {
                for key in as_items(literal) {
                    self.visit_nested_steps(schema, std::slice::from_ref(key));
                }
            }
            ("has_entry" | "has_all_entries" | "has_any_entry", ValueShape::Map { entry, .. }) => {
                self.visit_operand(literal, entry, context)
            }
            _ => self.visit_operand(literal, schema, context),
        }
    }

    /// Visits the path to a property or an attribute. Returns the schema of what it reads, if that is known.
    pub(super) fn visit_path(
        &mut self,
        function: FunctionKind,
        path: &[Node],
        self_binding: SelfBinding,
    ) -> Option<Arc<Schema>> {
        // The steps after `ALL` mean the same for each of the nodes or relationships.
        let is_2 = self.model.version_at(path.first()?.span()).is_2();
        let path = if is_2 { without_all_keyword(path) } else { path.to_vec() };

        let certain = self
            .visit_path_from_group(&path)
            .or_else(|| self.visit_steps(function, &path, self_binding, None));
        if certain.is_some() {
            return certain;
        }

        let mut first_schema = None;
        self.for_each_candidate_type(None, |collector, candidate| {
            let schema = collector.visit_steps(function, &path, self_binding, Some(candidate));
            if first_schema.is_none() {
                first_schema = schema;
            }
        });
        self.visit_path_through_incoming_relationships(function, &path);
        first_schema
    }

    /// Resolves a path once, assuming that a node which is chosen at deployment has the type `candidate`.
    fn visit_steps(
        &mut self,
        function: FunctionKind,
        path: &[Node],
        self_binding: SelfBinding,
        candidate: Option<TypeId>,
    ) -> Option<Arc<Schema>> {
        let model = self.model;
        let (steps, resolution) = model.trace_leniently(function, path, self_binding, candidate);
        // A path is not meant for a candidate that lacks one of the members in it.
        if candidate.is_some() && matches!(resolution, PathResolution::Error(PathError::MissingMember { .. })) {
            return None;
        }

        for step in steps {
            match step {
                TracedStep::Capability(name, node_type) => self.add_feature(Feature::Capability, &name, node_type),
                TracedStep::Requirement(name, node_type) => self.add_feature(Feature::Requirement, &name, node_type),
                TracedStep::Value(name, holder) => {
                    self.add_property(&name, model.members_of_holder(holder).attribute(&name))
                }
                TracedStep::RelationshipEnd(_) => {}
            }
        }
        match resolution {
            PathResolution::Value { schema, .. } => Some(schema),
            _ => None,
        }
    }

    /// Visits a path that reads a property of a group. Returns `None` for any other path.
    fn visit_path_from_group(&mut self, path: &[Node]) -> Option<Arc<Schema>> {
        let model = self.model;
        let [start, name, nested @ ..] = path else {
            return None;
        };
        let start = start.name().filter(|start| model.topology.node_id(start).is_none())?;
        let group = model.topology.service.groups.iter().find(|group| group.name == start)?;
        let group_type = model.grouping_type(group, TypeKind::Group)?;

        let name = name.name()?;
        let property = model.types[group_type].members.attribute(&name)?;
        self.add_property(&name, Some(property));
        Some(self.visit_nested_steps(&property.schema, nested))
    }

    /// Visits the rest of a path after `CAPABILITY, name, RELATIONSHIP`, once for each relationship that ends at a
    /// capability of that name (2.0 section 10.3).
    fn visit_path_through_incoming_relationships(&mut self, function: FunctionKind, path: &[Node]) {
        let model = self.model;
        let goes_to_incoming =
            |steps: &[Node]| steps[0].text() == Some("CAPABILITY") && steps[2].text() == Some("RELATIONSHIP");
        let Some(position) = path.windows(3).position(goes_to_incoming) else {
            return;
        };
        let capability = path[position + 1].text();
        let rest = &path[position + 2..];

        self.tentatively(|collector| {
            for relationship in &model.topology.relationships {
                if model
                    .target_capabilities(relationship)
                    .first()
                    .map(|name| name.as_str())
                    == capability
                {
                    let self_binding = SelfBinding::Template(Owner::Relationship(relationship.id));
                    collector.visit_steps(function, rest, self_binding, None);
                }
            }
        });
    }

    fn visit_get_artifact(&mut self, call: &Call, self_binding: SelfBinding<'a>) {
        let (node, name) = match call.arguments {
            [_, _, .., name] if self.model.version_at(name.span()).is_2() => {
                (Some(self.visit_path_to_artifact(call.arguments, self_binding)), name)
            }
            [start, name, ..] => (self.resolve_node_argument(start, self_binding), name),
            _ => return,
        };
        if let Some(node) = node
            && let Some(name) = name.name()
        {
            self.add_artifact(&name, node.type_id, node.id);
        }
    }

    /// A 2.0 path to an artifact has the same steps as a path to an attribute of the same node.
    fn visit_path_to_artifact(&mut self, path: &[Node], self_binding: SelfBinding<'a>) -> NodeArgument {
        let (steps, _) = self
            .model
            .trace_leniently(FunctionKind::GetAttribute, path, self_binding, None);
        let mut last_type = None;
        for step in steps {
            match step {
                TracedStep::Requirement(name, node_type) => self.add_feature(Feature::Requirement, &name, node_type),
                TracedStep::Value(_, PropertyHolder::Node(node_type)) => last_type = Some(node_type),
                _ => {}
            }
        }
        NodeArgument::of_type(last_type)
    }

    /// The arguments are `[node, interface, operation, output]` (1.3 section 4.6.1).
    fn visit_get_operation_output(&mut self, call: &Call, self_binding: SelfBinding<'a>) {
        if let [start, interface, operation, output] = call.arguments
            && let Some(owner) = self.resolve_interface_owner(start, self_binding)
            && let Some(interface) = interface.name()
            && let Some(operation) = operation.name()
        {
            let interface = self.add_interface(Word::from(&interface), owner);
            self.add_operation(Word::from(&operation), interface);
            if let Some(output) = output.name() {
                self.add_operation_output(&output, &operation, interface);
            }
        }
    }

    fn resolve_interface_owner(&self, argument: &Node, self_binding: SelfBinding<'a>) -> Option<InterfaceOwner<'a>> {
        let model = self.model;
        match (argument.text()?, self_binding) {
            ("SELF", SelfBinding::Template(Owner::Relationship(id))) => {
                let relationship = model.topology.relationship(id);
                Some(InterfaceOwner::new(&relationship.members, &relationship.assignments))
            }
            ("SELF", SelfBinding::Requirement(_, requirement)) => {
                Some(InterfaceOwner::without_template(&requirement.relationship))
            }
            _ => {
                let node = self.resolve_node_argument(argument, self_binding)?;
                Some(InterfaceOwner {
                    members: &model.types[node.type_id?].members,
                    assignments: node.id.map(|id| &*model.topology[id].template.assignments),
                })
            }
        }
    }

    /// Resolves an argument that is the name of a node template, or a keyword such as `SELF`.
    fn resolve_node_argument(&self, argument: &Node, self_binding: SelfBinding) -> Option<NodeArgument> {
        let topology = self.model.topology;
        let node = match (argument.text()?, self_binding) {
            ("SELF", SelfBinding::Type(id)) | ("SOURCE", SelfBinding::Requirement(id, _)) => {
                return Some(NodeArgument::of_type(Some(id)));
            }
            ("TARGET", SelfBinding::Requirement(_, requirement)) => {
                return Some(NodeArgument::of_type(requirement.node));
            }
            ("SELF", SelfBinding::Template(Owner::Node(node))) => node,
            ("SOURCE", SelfBinding::Template(Owner::Relationship(id))) => topology.relationship(id).source,
            ("TARGET", SelfBinding::Template(Owner::Relationship(id))) => topology.relationship(id).target.node()?,
            (name, _) => topology.node_id(name)?,
        };
        Some(NodeArgument {
            id: Some(node),
            type_id: topology[node].type_id,
        })
    }
}
