//! What each word of a path was looked up in, for renaming, completion and upgrading.

use tela_yaml::{Name, Node};

use super::{Found, Walk};
use crate::ast::{Call, Function, TypeKind};
use crate::project::TypeId;
use crate::topology::{Owner, SemanticModel};
use crate::types::Members;

/// One step along a path, whether or not it led anywhere.
#[derive(Clone, Debug)]
pub enum Hop<'a> {
    /// To a capability of a node type.
    Capability(Name, TypeId),
    /// To the relationship of a requirement of a node type.
    Requirement(Name, TypeId),
    /// From a relationship to one of its ends, by the word that 2.0 has for that.
    End(&'static str),
    /// To a property or an attribute.
    Value(Name, ValueOwner<'a>),
}

/// What defines the property or the attribute that a path reads.
#[derive(Clone, Copy, Debug)]
pub enum ValueOwner<'a> {
    Node(TypeId),
    Relationship(&'a Members),
    /// A capability, or a value of a data type.
    Part(&'a Members),
}

impl<'a> SemanticModel<'a> {
    /// The steps of a call's path. Here `SELF` also has a meaning in a type and in a node's filter.
    pub fn trail(self, call: &Call<'a>, owner: Owner) -> Vec<Hop<'a>> {
        self.trail_of(call.function(), call.arguments, owner)
    }

    /// The same for a path that stands alone.
    pub fn trail_of(self, function: Function, path: &'a [Node], owner: Owner) -> Vec<Hop<'a>> {
        let Some(span) = path.first().map(Node::span) else {
            return Vec::new();
        };
        let (topology, scope) = (self.topology, &self.types.scope);
        let this = match owner {
            Owner::Type => scope
                .type_around(span)
                .filter(|&id| matches!(scope.definition(id).kind, TypeKind::Node | TypeKind::Relationship)),
            Owner::Service => match topology.node_at(span) {
                Some(node) => topology[node].type_id,
                None => topology.boundary.as_ref().and_then(|boundary| boundary.node_type),
            },
            _ => None,
        };
        let walk = Walk {
            this,
            trail: Some(Default::default()),
            ..Walk::new(topology, self.types, function)
        };
        walk.follow(function, path, owner);
        walk.trail.unwrap_or_default().into_inner()
    }

    pub fn members_at(self, value_owner: ValueOwner<'a>) -> &'a Members {
        match value_owner {
            ValueOwner::Node(id) => &self.types[id].members,
            ValueOwner::Relationship(members) | ValueOwner::Part(members) => members,
        }
    }
}

impl<'a> Walk<'a> {
    pub(super) fn note(&self, hop: impl FnOnce() -> Hop<'a>) {
        if let Some(trail) = &self.trail {
            trail.borrow_mut().push(hop());
        }
    }

    /// Tries one of several readings. Its steps are on the trail only once it is [taken](Self::take).
    pub(super) fn attempt(&self, reading: impl FnOnce() -> Found<'a>) -> (Found<'a>, Vec<Hop<'a>>) {
        let before = self.trail.as_ref().map_or(0, |trail| trail.borrow().len());
        (
            reading(),
            self.trail
                .as_ref()
                .map_or_else(Vec::new, |trail| trail.borrow_mut().split_off(before)),
        )
    }

    pub(super) fn take(&self, (found, hops): (Found<'a>, Vec<Hop<'a>>)) -> Found<'a> {
        hops.into_iter().for_each(|hop| self.note(|| hop));
        found
    }
}
