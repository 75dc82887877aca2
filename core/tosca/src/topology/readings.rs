//! The calls in the properties and operation inputs of nodes and relationships, whether a template writes them or
//! takes them from its type.

use std::collections::HashMap;
use std::sync::Arc;

use tela_text::Span;
use tela_yaml::{Name, Node, Value};

use super::{NodeId, Owner, Relationship, SemanticModel};
use crate::ast::{Assignments, Call, Function};
use crate::grammar::Version;
use crate::types::{Members, Properties};

/// What a value is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Usage<'a> {
    Property,
    /// An input of an operation, or with None of every operation of an interface.
    Input {
        interface: &'a str,
        operation: Option<&'a str>,
    },
}

/// A call of a function that refers to something.
#[derive(Clone, Debug)]
pub struct Reading<'a> {
    pub call: Call<'a>,
    /// A node or a relationship.
    pub owner: Owner,
    pub usage: Usage<'a>,
    /// The property or the input.
    pub name: &'a Name,
    /// Whether it is written in the type.
    pub is_inherited: bool,
}

/// A value with what it is for.
type Slot<'a> = (Usage<'a>, &'a Name, &'a Node);

impl<'a> SemanticModel<'a> {
    pub fn readings(self) -> Vec<Reading<'a>> {
        // Most types give no function, and most nodes share a few types.
        let mut given: HashMap<*const Members, Vec<Slot>> = HashMap::new();
        let mut readings = Vec::new();
        let mut add = |owner: Owner, members: Option<&'a Arc<Members>>, assignments: Option<&'a Arc<Assignments>>| {
            let own = assignments.map(|given| assigned(given)).unwrap_or_default();
            let of_type = members.map_or(&[][..], |members| {
                given.entry(Arc::as_ptr(members)).or_insert_with(|| self.given(members))
            });
            let is_kept = |(usage, name, _): &&Slot| {
                own.iter()
                    .all(|(other, own_name, _)| (other, own_name) != (usage, name))
            };
            for (&(usage, name, value), is_inherited) in own
                .iter()
                .map(|slot| (slot, false))
                .chain(of_type.iter().filter(is_kept).map(|slot| (slot, true)))
            {
                readings.extend(self.references_in(value).into_iter().map(|call| Reading {
                    call,
                    owner,
                    usage,
                    name,
                    is_inherited,
                }));
            }
        };
        for node in self.topology.node_ids() {
            let (template, node_type) = (&self.topology[node].template, self.type_of(node));
            add(
                Owner::Node(node),
                node_type.map(|of| &of.members),
                Some(&template.assignments),
            );
            for (name, capability) in node_type.iter().flat_map(|of| &of.capabilities) {
                add(Owner::Node(node), Some(&capability.members), template.capability(name));
            }
        }
        for relationship in &self.topology.relationships {
            add(
                Owner::Relationship(relationship.id),
                Some(&relationship.members),
                Some(&relationship.assignments),
            );
        }
        readings
    }

    pub fn references_in(self, value: &Node) -> Vec<Call<'_>> {
        if value.scalar().is_some() {
            return Vec::new();
        }
        let mut calls = Call::all(value, self.version(value.span()));
        calls.retain(|call| call.function() != Function::Other);
        calls
    }

    fn given(self, members: &'a Members) -> Vec<Slot<'a>> {
        let of = |usage: Usage<'a>, all: &'a Properties| {
            all.iter()
                .filter_map(move |(name, property)| Some((usage, name, property.given()?)))
        };
        let mut slots: Vec<Slot> = of(Usage::Property, &members.properties).collect();
        for (interface, own) in &members.interfaces {
            slots.extend(of(
                Usage::Input {
                    interface,
                    operation: None,
                },
                &own.properties,
            ));
            slots.extend(own.operations.iter().flat_map(|(name, handler)| {
                of(
                    Usage::Input {
                        interface,
                        operation: Some(name),
                    },
                    &handler.inputs,
                )
            }));
        }
        slots.retain(|(.., value)| !self.references_in(value).is_empty());
        slots
    }

    /// The node that a value belongs to: its own, or the source of its relationship.
    pub fn node_of(self, owner: Owner) -> Option<NodeId> {
        match owner {
            Owner::Node(node) => Some(node),
            Owner::Relationship(id) => Some(self.topology.relationships[id.0].source),
            _ => None,
        }
    }

    /// Where to report a fault of a reading: at its text, or for one from a type, at the template that takes it.
    pub fn place_of(self, reading: &Reading) -> Span {
        match reading.owner {
            Owner::Node(node) if reading.is_inherited => self.topology.name(node).span(),
            Owner::Relationship(id) if reading.is_inherited => self.topology.relationships[id.0].assignment.name.span(),
            _ => reading.call.node.span(),
        }
    }

    /// The start of a path that leads from `SELF` to a node along relationships, if the version has one.
    pub fn path_from_self(self, owner: Owner, node: NodeId) -> Option<Vec<Value>> {
        let (topology, is_2) = (self.topology, self.entry_version() == Version::V2_0);
        let (words, from): (&[&str], NodeId) = match owner {
            Owner::Relationship(id) if topology.relationships[id.0].target.node() == Some(node) => {
                (&["SELF", "TARGET"], node)
            }
            Owner::Relationship(id) => (&["SELF", "SOURCE"], topology.relationships[id.0].source),
            _ => (&["SELF"], self.node_of(owner)?),
        };
        let mut path: Vec<Value> = words[if is_2 { 0 } else { words.len() - 1 }..]
            .iter()
            .map(|word| Value::text(word))
            .collect();
        let way = if from == node {
            Vec::new()
        } else {
            topology.way(from, node)?
        };
        for step in &way {
            let (
                name,
                Relationship {
                    source, requirement, ..
                },
            ) = (&step.assignment.name, step);
            let siblings: Vec<&Relationship> = topology.assignments(*source, name).collect();
            // 1.x takes one step, has no index, and looks for a capability of the name first.
            let is_shadowed = self.type_of(*source)?.capabilities.contains_key(name);
            if siblings.iter().any(|sibling| sibling.assignment.count.is_some())
                || (!is_2 && (way.len() > 1 || siblings.len() > 1 || is_shadowed))
            {
                return None;
            }
            let index = siblings.iter().position(|sibling| sibling.id == step.id).filter(|_| {
                requirement
                    .as_ref()
                    .is_none_or(|requirement| requirement.count.max != Some(1))
            });
            match is_2 {
                true => path.extend(
                    [Value::text("RELATIONSHIP"), Value::text(name)]
                        .into_iter()
                        .chain(index.map(Value::literal))
                        .chain([Value::text("TARGET")]),
                ),
                false => path.push(Value::text(name)),
            }
        }
        Some(path)
    }
}

fn assigned(assignments: &Assignments) -> Vec<Slot<'_>> {
    let mut slots: Vec<Slot> = assignments
        .properties
        .iter()
        .map(|(name, value)| (Usage::Property, name, value))
        .collect();
    for own in &assignments.interfaces {
        let handlers = own
            .handlers()
            .map(|operation| (Some(operation.name.as_str()), &operation.inputs));
        for (operation, inputs) in [(None, &own.inputs)].into_iter().chain(handlers) {
            let usage = Usage::Input {
                interface: &own.name,
                operation,
            };
            slots.extend(
                inputs
                    .iter()
                    .filter_map(|input| Some((usage, &input.name, input.value.as_ref()?))),
            );
        }
    }
    slots
}
