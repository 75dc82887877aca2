//! The names in the arguments of functions.

use std::sync::Arc;

use tela_yaml::Node;

use super::definitions::Performer;
use super::values::Context;
use super::{Collector, Word};
use crate::ast::{Call, Function, TypeKind};
use crate::project::TypeId;
use crate::topology::{Fault, Feature, Hop, NodeId, Owner, Read, SelfBinding, ValueOwner};
use crate::types::{Form, Schema};

impl<'a> Collector<'a> {
    /// `wanted` is the schema of the place where the call stands. Gives that of what it reads, if that is known.
    pub(super) fn call(&mut self, call: &Call, wanted: &Arc<Schema>, context: Context<'a>) -> Option<Arc<Schema>> {
        let read = match call.function() {
            Function::GetInput => self.input(call, wanted, context),
            Function::GetProperty | Function::AvailableAllocation => {
                self.path(Function::GetProperty, call.arguments, context.this)
            }
            Function::GetAttribute => self.path(Function::GetAttribute, call.arguments, context.this),
            Function::GetArtifact => {
                self.named_artifact(call, context.this);
                None
            }
            Function::GetOperationOutput => {
                self.named_output(call, context.this);
                None
            }
            Function::Other if call.name.as_str() == "$value" => {
                context.subject.map(|subject| self.steps_into(subject, call.arguments))
            }
            Function::Other => {
                self.arguments(call, wanted, context);
                return None;
            }
        };
        // A step of a path may be computed.
        for step in call.arguments {
            self.value(step, Schema::unknown(), context);
        }
        read
    }

    fn input(&mut self, call: &Call, wanted: &Arc<Schema>, context: Context) -> Option<Arc<Schema>> {
        let (topology, name) = (self.model.topology, call.head()?);
        let of_workflow = match context.owner {
            Owner::Workflow(position) => topology.workflow_inputs[position].get(&name),
            _ => None,
        };
        let input = of_workflow.or(topology.inputs.get(&name))?;
        self.property(&name, Some(input));
        if of_workflow.is_none() && call.arguments.len() == 1 {
            self.implied_schemas.push((name, wanted.clone()));
        }
        Some(self.steps_into(&input.schema, &call.arguments[1..]))
    }

    /// The literal arguments of a function are of the types that its signature or its other arguments tell.
    fn arguments(&mut self, call: &Call, wanted: &Arc<Schema>, context: Context<'a>) {
        let (types, file) = (self.model.types, call.name.span().file);
        let (mut literals, mut compared) = (Vec::new(), None);
        let is_joining = matches!(call.bare_name(), "concat" | "union" | "intersection");
        let shared = if is_joining { wanted } else { Schema::unknown() };
        for (position, argument) in call.arguments.iter().enumerate() {
            match Call::of(argument, types.scope.version(file)) {
                Some(inner) => compared = self.call(&inner, shared, context).or(compared),
                None => literals.push((position, argument)),
            }
        }
        let defined = types.scope.function(file, call.bare_name()).found();
        let signatures = defined.and_then(|function| types.functions.get(&function.name.span()));
        for (position, literal) in literals {
            match (signatures, &compared) {
                (Some(signatures), _) => {
                    for arguments in signatures.iter().map(|signature| &signature.arguments) {
                        self.value(
                            literal,
                            arguments.get(position).or(arguments.last()).unwrap_or(shared),
                            context,
                        );
                    }
                }
                (None, Some(schema)) => self.compared_literal(call, literal, schema, context),
                (None, None) => self.value(literal, shared, context),
            }
        }
    }

    fn compared_literal(&mut self, call: &Call, literal: &Node, schema: &Arc<Schema>, context: Context<'a>) {
        match (call.bare_name(), self.model.types.form(schema)) {
            ("has_key" | "has_all_keys" | "has_any_key", Form::Record(_)) => {
                for key in literal.as_list().unwrap_or(std::slice::from_ref(literal)) {
                    self.steps_into(schema, std::slice::from_ref(key));
                }
            }
            ("has_entry" | "has_all_entries" | "has_any_entry", Form::Map { entry, .. }) => {
                self.operand(literal, entry, context);
            }
            _ => self.operand(literal, schema, context),
        }
    }

    /// Gives the schema of what the path reads, if that is known.
    pub(super) fn path(&mut self, function: Function, path: &[Node], this: SelfBinding) -> Option<Arc<Schema>> {
        let model = self.model;
        // `ALL` takes the same way for each of several nodes or relationships.
        let is_2 = model.version(path.first()?.span()).is_2();
        let is_step =
            |&(position, step): &(usize, &Node)| !is_2 || position + 1 == path.len() || step.text() != Some("ALL");
        let path = Vec::from_iter(path.iter().enumerate().filter(is_step).map(|(_, step)| step.clone()));
        if let Some(schema) = self.path_from_group(&path) {
            return Some(schema);
        }

        let mut schema = self.walk(function, &path, this, None);
        if schema.is_none() {
            self.try_candidates(None, |collector, candidate| {
                let read = collector.walk(function, &path, this, Some(candidate));
                schema = schema.take().or(read);
            });
            self.path_from_incoming(function, &path);
        }
        schema
    }

    fn walk(
        &mut self,
        function: Function,
        path: &[Node],
        this: SelfBinding,
        candidate: Option<TypeId>,
    ) -> Option<Arc<Schema>> {
        let model = self.model;
        let (hops, read) = model.walk(function, path, this, candidate);
        // The path is not meant for a type in which it leads nowhere.
        if candidate.is_some() && matches!(read, Read::Fault(Fault::Lacks { .. })) {
            return None;
        }
        for hop in hops {
            match hop {
                Hop::Capability(name, of) => _ = self.port(Feature::Capability, &name, of),
                Hop::Requirement(name, of) => _ = self.port(Feature::Requirement, &name, of),
                Hop::Value(name, value_owner) => self.property(&name, model.members_at(value_owner).attribute(&name)),
                Hop::End(_) => {}
            }
        }
        if let Read::Value { schema, .. } = read {
            Some(schema)
        } else {
            None
        }
    }

    fn path_from_group(&mut self, path: &[Node]) -> Option<Arc<Schema>> {
        let (model, [head, name, steps @ ..]) = (self.model, path) else {
            return None;
        };
        let (head, name) = (
            head.name().filter(|head| model.topology.node_id(head).is_none())?,
            name.name()?,
        );
        let group = model.topology.service.groups.iter().find(|group| group.name == head)?;
        let property = model.types[model.grouping_type(group, TypeKind::Group)?]
            .members
            .attribute(&name)?;
        self.property(&name, Some(property));
        Some(self.steps_into(&property.schema, steps))
    }

    /// The rest of a path that goes from a capability to the relationships that end at it (2.0 section 10.3).
    fn path_from_incoming(&mut self, function: Function, path: &[Node]) {
        let model = self.model;
        let turns_back =
            |steps: &[Node]| steps[0].text() == Some("CAPABILITY") && steps[2].text() == Some("RELATIONSHIP");
        let Some(at) = path.windows(3).position(turns_back) else {
            return;
        };
        let was_trying = std::mem::replace(&mut self.is_trying_candidates, true);
        for relationship in &model.topology.relationships {
            if model.capabilities_for(relationship).first().map(|name| name.as_str()) == path[at + 1].text() {
                let this = SelfBinding::Template(Owner::Relationship(relationship.id));
                self.walk(function, &path[at + 2..], this, None);
            }
        }
        self.is_trying_candidates = was_trying;
    }

    /// The node template that a path starts at, if it is one, and the type of what it starts at.
    fn start(&self, head: &Node, this: SelfBinding<'a>) -> Option<(Option<NodeId>, Option<TypeId>)> {
        let topology = self.model.topology;
        let node = match (head.text()?, this) {
            ("SELF", SelfBinding::Type(id)) | ("SOURCE", SelfBinding::Requirement(id, _)) => {
                return Some((None, Some(id)));
            }
            ("TARGET", SelfBinding::Requirement(_, requirement)) => return Some((None, requirement.node)),
            ("SELF", SelfBinding::Template(Owner::Node(node))) => node,
            ("SOURCE", SelfBinding::Template(Owner::Relationship(id))) => topology.relationships[id.0].source,
            ("TARGET", SelfBinding::Template(Owner::Relationship(id))) => topology.relationships[id.0].target.node()?,
            (name, _) => topology.node_id(name)?,
        };
        Some((Some(node), topology[node].type_id))
    }

    fn named_artifact(&mut self, call: &Call, this: SelfBinding<'a>) -> Option<()> {
        let model = self.model;
        let (name, start) = match call.arguments {
            [_, _, .., name] if model.version(name.span()).is_2() => {
                // The way to an artifact is that to an attribute of the same node.
                let (hops, _) = model.walk(Function::GetAttribute, call.arguments, this, None);
                let mut of = None;
                for hop in hops {
                    match hop {
                        Hop::Requirement(name, of) => _ = self.port(Feature::Requirement, &name, of),
                        Hop::Value(_, ValueOwner::Node(id)) => of = Some(id),
                        _ => {}
                    }
                }
                (name, (None, of))
            }
            [head, name, ..] => (name, self.start(head, this)?),
            _ => return None,
        };
        self.artifact(&name.name()?, start.1, start.0);
        Some(())
    }

    /// `[node, interface, operation, output]` (1.3 section 4.6.1)
    fn named_output(&mut self, call: &Call, this: SelfBinding<'a>) -> Option<()> {
        let (model, [head, interface, operation, output]) = (self.model, call.arguments) else {
            return None;
        };
        let performer = match (head.text()?, this) {
            ("SELF", SelfBinding::Template(owner @ Owner::Relationship(_))) => {
                let (members, assignments) = model.halves(owner)?;
                Performer {
                    members: members?,
                    assignments: Some(assignments),
                }
            }
            ("SELF", SelfBinding::Requirement(_, requirement)) => Performer {
                members: &requirement.relationship,
                assignments: None,
            },
            _ => {
                let (node, of) = self.start(head, this)?;
                let assignments = node.map(|node| &*model.topology[node].template.assignments);
                Performer {
                    members: &model.types[of?].members,
                    assignments,
                }
            }
        };
        let (interface, operation) = (interface.name()?, operation.name()?);
        let parts = self.interface(Word::from(&interface), performer);
        self.operation(Word::from(&operation), parts);
        self.operation_output(&output.name()?, &operation, parts);
        Some(())
    }
}
