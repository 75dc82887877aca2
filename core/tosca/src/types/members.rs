//! The members of a type once inheritance and refinement are applied.

use std::sync::Arc;

use tela_text::collections::IndexMap;
use tela_yaml::{Name, Node};

use super::{Schema, Types};
use crate::ast::{CountRange, PropertyDefinition, Restriction};
use crate::project::{Lookup, TypeId};

pub type Properties = IndexMap<Name, Arc<Property>>;

/// What a type, a capability, a relationship or an interface offers.
#[derive(Clone, Debug, Default)]
pub struct Members {
    /// The type that they are of, or that they refine.
    pub of: Option<TypeId>,
    /// For an interface, its inputs.
    pub properties: Properties,
    pub attributes: Properties,
    pub interfaces: IndexMap<Name, Arc<Members>>,
    /// The operations and notifications of an interface.
    pub operations: IndexMap<Name, Handler>,
    pub restrictions: IndexMap<Restriction, Vec<Lookup>>,
    /// False where there may be more, because a type is unknown or partly unreadable.
    pub is_complete: bool,
}

/// An operation or a notification.
#[derive(Clone, Debug, Default)]
pub struct Handler {
    pub is_notification: bool,
    pub implementation: Option<Node>,
    pub inputs: Properties,
    pub outputs: Properties,
}

/// A property, attribute or parameter.
#[derive(Debug)]
pub struct Property {
    /// The last refinement.
    pub definition: PropertyDefinition,
    pub refines: Option<Arc<Property>>,
    pub schema: Arc<Schema>,
    pub description: Option<Name>,
    pub is_required: bool,
    pub default: Option<Node>,
    /// A value that cannot be changed.
    pub fixed: Option<Node>,
}

#[derive(Debug)]
pub struct Capability {
    pub name: Name,
    pub description: Option<Name>,
    pub members: Arc<Members>,
    /// How many relationships may end at it, if a 1.x definition says so.
    pub occurrences: Option<CountRange>,
}

#[derive(Clone, Debug)]
pub struct Requirement {
    pub name: Name,
    pub description: Option<Name>,
    pub capability: Wanted,
    pub node: Option<TypeId>,
    pub relationship: Arc<Members>,
    pub count: CountRange,
    /// The node filters of the definition and of those that it refines.
    pub filters: Vec<Node>,
}

/// The capability that a requirement asks for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Wanted {
    OfType(TypeId),
    Named(Name),
    Any,
}

impl Wanted {
    pub fn type_id(&self) -> Option<TypeId> {
        if let Self::OfType(id) = self { Some(*id) } else { None }
    }
}

impl Property {
    pub fn name(&self) -> &Name {
        &self.definition.name
    }

    /// The last refinement, then the one that it refines, and so on.
    pub fn refinements(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |property| property.refines.as_deref())
    }

    /// Its name where it is first defined.
    pub fn origin(&self) -> &Name {
        self.refinements().last().unwrap_or(self).name()
    }

    /// The value that it has where a template gives none.
    pub fn given(&self) -> Option<&Node> {
        self.fixed.as_ref().or(self.default.as_ref())
    }

    /// Whether a template has to give it a value.
    pub fn needs_value(&self) -> bool {
        self.is_required && self.default.is_none() && self.fixed.is_none() && !self.definition.is_flawed
    }
}

impl Members {
    /// An attribute, or a property, since each property is also an attribute (2.0 section 9.5).
    pub fn attribute(&self, name: &str) -> Option<&Arc<Property>> {
        self.attributes.get(name).or_else(|| self.properties.get(name))
    }

    /// Whether something of these members has to be given a value.
    pub fn needs_values(&self) -> bool {
        self.properties.values().any(|property| property.needs_value())
    }

    /// An input of an interface's operation, or of the interface as a whole.
    pub fn input(&self, operation: Option<&Name>, name: &str) -> Option<&Arc<Property>> {
        operation
            .and_then(|operation| self.operations.get(operation)?.inputs.get(name))
            .or_else(|| self.properties.get(name))
    }

    /// The inputs of an interface's operation, with those of the interface that it does not define again.
    pub fn inputs_of(&self, operation: &str) -> IndexMap<&Name, &Property> {
        let of_operation = self
            .operations
            .get(operation)
            .into_iter()
            .flat_map(|handler| &handler.inputs);
        let mut inputs = IndexMap::default();
        for (name, input) in of_operation.chain(&self.properties) {
            inputs.entry(name).or_insert(&**input);
        }
        inputs
    }

    /// Whether a type passes a restriction. One that is absent or empty lets all pass.
    pub fn allows(&self, restriction: Restriction, candidate: TypeId, types: &Types) -> bool {
        let allowed = self.restrictions.get(&restriction).map_or(&[][..], Vec::as_slice);
        allowed.is_empty()
            || allowed
                .iter()
                .any(|lookup| lookup.found().is_none_or(|id| types.is_a(candidate, id)))
    }

    /// These members, with their type exchanged for another and their own refinements kept.
    pub fn retyped(self: &Arc<Self>, new: TypeId, types: &Types) -> Arc<Self> {
        let Some(old) = self.of.map(|old| &types[old].members) else {
            return types[new].members.clone();
        };
        if self.of == Some(new) {
            return self.clone();
        }
        if Arc::ptr_eq(self, old) {
            return types[new].members.clone();
        }
        let mut members = Members::clone(&types[new].members);
        members.properties.extend(refined(&self.properties, &old.properties));
        members.attributes.extend(refined(&self.attributes, &old.attributes));
        members.interfaces.extend(refined(&self.interfaces, &old.interfaces));
        let is_own =
            |(restriction, allowed): &(Restriction, Vec<Lookup>)| old.restrictions.get(restriction) != Some(allowed);
        members
            .restrictions
            .extend(self.restrictions.clone().into_iter().filter(is_own));
        Arc::new(members)
    }
}

fn refined<T>(own: &IndexMap<Name, Arc<T>>, base: &IndexMap<Name, Arc<T>>) -> impl Iterator<Item = (Name, Arc<T>)> {
    let is_refined = |(name, member): &(&Name, &Arc<T>)| !base.get(*name).is_some_and(|base| Arc::ptr_eq(base, member));
    own.iter()
        .filter(is_refined)
        .map(|(name, member)| (name.clone(), member.clone()))
}
