//! Types with everything that they inherit, and what it takes for values and targets to fit them.

mod datum;
mod derivation;
mod fit;
mod index;
mod members;
mod operators;
mod pattern;
mod primitive;
mod resolver;
mod schema;
mod signatures;
mod timestamp;
mod writing;

use std::collections::HashMap;
use std::sync::Arc;

pub use datum::Datum;
pub use derivation::Lineage;
pub use fit::{Demand, Misfit};
pub use index::{Index, Meaning, Reference, Symbol};
pub use members::{Capability, Handler, Members, Properties, Property, Requirement, Wanted};
pub use operators::Operators;
pub use pattern::{PatternError, Patterns};
pub use primitive::{Primitive, Units};
pub use resolver::Resolver;
pub use schema::{Form, Schema};
pub use signatures::{DefinedSignature, Kinds, NAMES_2, Signature, built_in};
use tela_text::collections::{IndexMap, IndexSet};
use tela_text::{FileId, Span};
use tela_yaml::Name;
pub use timestamp::Timestamp;

use crate::ast::TypeKind;
use crate::project::{Scope, TypeId};

/// All the types in a scope.
#[derive(Debug)]
pub struct Types {
    pub scope: Scope,
    resolved: Vec<Type>,
    /// The type that a normative one counts as: its namesake in the 2.0 profile, or a project's copy of it.
    successors: HashMap<TypeId, TypeId>,
    /// The signatures of each defined function, by the place of its name.
    pub functions: HashMap<Span, Vec<DefinedSignature>>,
}

#[derive(Clone, Debug, Default)]
pub struct Type {
    pub lineage: Lineage,
    pub members: Arc<Members>,
    pub capabilities: IndexMap<Name, Arc<Capability>>,
    pub requirements: IndexMap<Name, Arc<Requirement>>,
    pub artifacts: IndexSet<Name>,
    /// What a data type is at its root, unless it is made of properties.
    pub primitive: Option<Primitive>,
    /// A data type's own conditions, and the schemas of its keys and entries.
    pub schema: Arc<Schema>,
    pub units: Units,
}

impl std::ops::Index<TypeId> for Types {
    type Output = Type;

    fn index(&self, id: TypeId) -> &Type {
        &self.resolved[id.0]
    }
}

impl Types {
    pub fn name(&self, id: TypeId) -> &Name {
        &self.scope.definition(id).name
    }

    /// The type itself, then its parent, and so on.
    pub fn ancestry(&self, id: TypeId) -> impl Iterator<Item = TypeId> {
        std::iter::successors(Some(id), |&id| self[id].lineage.parent())
    }

    /// Whether a type is another one or derives from it. A type whose ancestry is broken might, so it counts.
    pub fn is_a(&self, id: TypeId, ancestor: TypeId) -> bool {
        let modern = |id: TypeId| self.successors.get(&id).copied().unwrap_or(id);
        self.ancestry(id)
            .any(|id| modern(id) == modern(ancestor) || self[id].lineage.is_broken())
    }

    /// Whether the last part of the name of a type, or of one of its ancestors, is one of some words.
    ///
    /// TOSCA 2.0 has no normative types, so names are all that tells what a profile's types are for.
    pub fn is_called(&self, id: TypeId, words: &[&str]) -> bool {
        self.ancestry(id).any(|id| {
            self.name(id)
                .rsplit('.')
                .next()
                .is_some_and(|last| words.contains(&last))
        })
    }

    /// The interface that a name in a file means among some members. 1.x also names one by its type.
    pub fn interface<'a>(&self, members: &'a Members, name: &str, file: FileId) -> Option<&'a Arc<Members>> {
        let of_type = self.scope.lookup(file, TypeKind::Interface, name).found();
        members.interfaces.get(name).or_else(|| {
            members
                .interfaces
                .values()
                .find(|interface| interface.of.is_some() && interface.of == of_type)
        })
    }

    pub fn is_hosting(&self, relationship: TypeId) -> bool {
        self.is_called(relationship, &["HostedOn", "RunsOn", "ContainedBy"])
    }
}
