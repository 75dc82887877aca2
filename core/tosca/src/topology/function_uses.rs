//! Lists the calls of functions such as `get_attribute` that are evaluated for each node and relationship.
//!
//! Unlike the [sites](super::ValueSite), which follow the text, this lists a call in a type once for each template that
//! inherits it.

use std::sync::Arc;

use tela_text::Span;
use tela_text::collections::HashMap;
use tela_yaml::{Name, Node};

use super::operations::interface_inputs;
use super::{NodeId, Owner, SemanticModel};
use crate::ast::{Assignments, Call, FunctionKind};
use crate::types::{Members, Properties};

/// What a value is used for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValuePurpose<'a> {
    /// It is the value of a property.
    Property,
    /// It is passed to an operation.
    Input {
        /// The name of the interface.
        interface: &'a str,
        /// The name of the operation, or `None` for an input that all the operations of the interface share.
        operation: Option<&'a str>,
    },
}

/// A call that reads something from the service, in a property or an operation input of one node or relationship.
#[derive(Clone, Debug)]
pub struct FunctionUse<'a> {
    /// The call.
    pub call: Call<'a>,
    /// The node or the relationship that the call is evaluated for.
    pub owner: Owner,
    /// What the value that contains the call is used for.
    pub purpose: ValuePurpose<'a>,
    /// The name of the property or the input.
    pub name: &'a Name,
    /// Whether the call is written in the type, as opposed to the template.
    pub is_inherited: bool,
}

/// The value of a property or of an operation input.
#[derive(Clone, Copy)]
struct NamedValue<'a> {
    purpose: ValuePurpose<'a>,
    name: &'a Name,
    yaml: &'a Node,
    is_inherited: bool,
}

impl<'a> SemanticModel<'a> {
    /// The calls in the properties and operation inputs of all nodes, capabilities and relationships.
    pub fn function_uses(self) -> Vec<FunctionUse<'a>> {
        let mut finder = FunctionUseFinder::new(self);
        self.topology.node_ids().flat_map(|node| finder.uses_of(node)).collect()
    }

    /// The call that some YAML is, according to the TOSCA version of its file.
    pub fn call_at(self, yaml: &Node) -> Option<Call<'_>> {
        Call::from_node(yaml, self.version_at(yaml.span()))
    }

    /// The calls in a value that read something from the service, such as `get_input` and `get_attribute`.
    pub fn getter_calls_in(self, value: &Node) -> Vec<Call<'_>> {
        if value.scalar().is_some() {
            return Vec::new();
        }
        let mut calls = Call::all_in(value, self.version_at(value.span()));
        calls.retain(|call| call.function() != FunctionKind::Other);
        calls
    }

    /// Where to report a problem with a call: at the call, or if it is inherited, at the template that inherits it.
    pub fn span_to_report(self, function_use: &FunctionUse) -> Span {
        match function_use.owner {
            Owner::Node(node) if function_use.is_inherited => self.topology.name(node).span(),
            Owner::Relationship(id) if function_use.is_inherited => {
                self.topology.relationship(id).assignment.name.span()
            }
            _ => function_use.call.node.span(),
        }
    }
}

/// Lists the [`FunctionUse`]s of one node after another.
pub struct FunctionUseFinder<'a> {
    model: SemanticModel<'a>,
    /// The values with calls that the members of a type give. Most nodes share a few types.
    values_by_members: HashMap<*const Members, Vec<NamedValue<'a>>>,
}

impl<'a> FunctionUseFinder<'a> {
    /// Creates a finder for the nodes of a service.
    pub fn new(model: SemanticModel<'a>) -> Self {
        Self {
            model,
            values_by_members: HashMap::default(),
        }
    }

    /// The calls in the properties and operation inputs of a node, and of its capabilities and relationships.
    pub fn uses_of(&mut self, node: NodeId) -> Vec<FunctionUse<'a>> {
        let model = self.model;
        let template = &model.topology[node].template;
        let node_type = model.type_of(node);
        let mut uses = Vec::new();

        let members = node_type.map(|node_type| &node_type.members);
        self.add(Owner::Node(node), members, Some(&template.assignments), &mut uses);
        for (name, capability) in node_type.iter().flat_map(|node_type| &node_type.capabilities) {
            self.add(
                Owner::Node(node),
                Some(&capability.members),
                template.capability(name),
                &mut uses,
            );
        }
        for relationship in model.topology.relationships_of(node) {
            let owner = Owner::Relationship(relationship.id);
            self.add(
                owner,
                Some(&relationship.members),
                Some(&relationship.assignments),
                &mut uses,
            );
        }
        uses
    }

    fn add(
        &mut self,
        owner: Owner,
        members: Option<&'a Arc<Members>>,
        assignments: Option<&'a Arc<Assignments>>,
        uses: &mut Vec<FunctionUse<'a>>,
    ) {
        let model = self.model;
        let assigned = assignments
            .map(|assignments| assigned_values(assignments))
            .unwrap_or_default();
        let defined = match members {
            Some(members) => self
                .values_by_members
                .entry(Arc::as_ptr(members))
                .or_insert_with(|| defined_values_with_calls(model, members))
                .as_slice(),
            None => &[],
        };
        let is_overridden = |defined: &NamedValue| {
            assigned
                .iter()
                .any(|value| value.purpose == defined.purpose && value.name == defined.name)
        };

        for value in assigned
            .iter()
            .chain(defined.iter().filter(|value| !is_overridden(value)))
        {
            for call in model.getter_calls_in(value.yaml) {
                uses.push(FunctionUse {
                    call,
                    owner,
                    purpose: value.purpose,
                    name: value.name,
                    is_inherited: value.is_inherited,
                });
            }
        }
    }
}

fn assigned_values(assignments: &Assignments) -> Vec<NamedValue<'_>> {
    let assigned = |purpose, name, yaml| NamedValue {
        purpose,
        name,
        yaml,
        is_inherited: false,
    };
    let mut values = Vec::new();
    for (name, yaml) in &assignments.properties {
        values.push(assigned(ValuePurpose::Property, name, yaml));
    }
    for interface in &assignments.interfaces {
        for (operation, input) in interface_inputs(interface) {
            if let Some(yaml) = &input.value {
                let purpose = ValuePurpose::Input {
                    interface: &interface.name,
                    operation: operation.map(Name::as_str),
                };
                values.push(assigned(purpose, &input.name, yaml));
            }
        }
    }
    values
}

/// The defaults and fixed values of a type that contain calls.
fn defined_values_with_calls<'a>(model: SemanticModel, members: &'a Members) -> Vec<NamedValue<'a>> {
    let mut values = Vec::new();
    let mut add_values = |purpose: ValuePurpose<'a>, definitions: &'a Properties| {
        for (name, definition) in definitions {
            if let Some(yaml) = definition.fixed_or_default()
                && !model.getter_calls_in(yaml).is_empty()
            {
                values.push(NamedValue {
                    purpose,
                    name,
                    yaml,
                    is_inherited: true,
                });
            }
        }
    };

    add_values(ValuePurpose::Property, &members.properties);
    for (interface_name, interface) in &members.interfaces {
        let input_of = |operation| ValuePurpose::Input {
            interface: interface_name,
            operation,
        };
        add_values(input_of(None), &interface.properties);
        for (name, operation) in &interface.operations {
            add_values(input_of(Some(name.as_str())), &operation.inputs);
        }
    }
    values
}
