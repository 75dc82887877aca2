//! The types of a service with everything that they inherit, and the rules by which values and nodes conform to them.
//!
//! The [`ast`](crate::ast) says what each type definition declares. This module follows `derived_from`, applies each
//! refinement, and stores the result in [`Types`], so that no later code has to walk up a chain of parents. It knows
//! nothing of templates, which are the job of [`topology`](crate::topology).
//!
//! ```
//! use tela_tosca::ast::TypeKind;
//! use tela_tosca::project::ProjectFiles;
//!
//! let mut files = ProjectFiles::new();
//! files.insert("types.yaml", "
//! tosca_definitions_version: tosca_2_0
//! node_types:
//!   Server:
//!     properties:
//!       port: { type: integer }
//!   WebServer:
//!     derived_from: Server
//!     properties:
//!       port: { default: 80 }
//! ");
//! let service = files.load_service("types.yaml").unwrap();
//! let model = service.model();
//! let server = model.type_named(TypeKind::Node, "Server").unwrap();
//! let web_server = model.type_named(TypeKind::Node, "WebServer").unwrap();
//!
//! assert!(model.types.is_a(web_server, server));
//! assert!(model.types[server].members.properties["port"].needs_value());
//! assert!(!model.types[web_server].members.properties["port"].needs_value());
//! ```
//!
//! # Files
//!
//! | Job | Files |
//! |---|---|
//! | What a type consists of | `members`, `shape` |
//! | Building [`Types`] | `derivation` orders the types, `resolver` refines each, `index` records the names used, `cache` keeps the result |
//! | Literals | `primitive`, `timestamp`, `units`, `version_number` |
//! | Computing with values | `value`, `comparison`, `operators`, `pattern`, `logic` |
//! | The types of functions | `signatures`, `kinds` |
//! | Whether a node can fulfil a requirement | `target_matching` |
//! | YAML for edits to insert | `new_yaml` |

mod cache;
mod comparison;
mod derivation;
mod index;
mod kinds;
mod logic;
mod members;
mod new_yaml;
mod operators;
mod pattern;
mod primitive;
mod resolver;
mod shape;
mod signatures;
mod target_matching;
mod timestamp;
mod units;
mod value;
mod version_number;

use std::any::Any;
use std::collections::HashMap;
use std::sync::Arc;

use tela_text::collections::{IndexMap, IndexSet};
use tela_text::{FileId, Span};
use tela_yaml::Name;

pub use self::index::{NameResolution, Reference, ReferenceIndex, SymbolKind};
pub use self::kinds::ValueKinds;
pub use self::members::{
    Capability, CapabilitySelector, InterfaceOperation, Members, Properties, Property, Requirement, Schema,
};
pub use self::operators::Operators;
pub use self::pattern::{PatternError, PatternMatcher};
pub use self::primitive::Primitive;
pub(crate) use self::resolver::DefinitionResolver;
pub use self::shape::ValueShape;
pub use self::signatures::{BUILT_IN_FUNCTIONS_2_0, DefinedSignature, Signature, built_in_signature};
pub use self::target_matching::{TargetCriteria, TargetMismatch};
pub use self::timestamp::Timestamp;
pub use self::units::Units;
pub use self::value::ConstValue;
use crate::ast::TypeKind;
use crate::project::{Lookup, Scope, TypeId};

/// The longest chain of `derived_from` that is followed. Each type stores all that it inherits, so the cost of a chain
/// grows with the square of its length.
const MAX_ANCESTORS: usize = 128;

/// All the types that a service can use. Index it with a [`TypeId`] to get one [`Type`].
#[derive(Debug)]
pub struct Types {
    /// The files that define the types, and what each name means in each file.
    pub scope: Scope,
    by_id: Arc<Vec<Type>>,
    derived_facts: Arc<cache::DerivedFacts>,
    /// For a normative type, the type that counts as the same: the one of that name in the 2.0 profile, or a project's
    /// copy of it.
    equivalents: HashMap<TypeId, TypeId>,
    /// The signatures of each function that a file defines, by the span of the function's name.
    pub functions: HashMap<Span, Vec<DefinedSignature>>,
}

/// A type of any kind, with all that it inherits. The fields that its kind does not have are empty.
#[derive(Clone, Debug, Default)]
pub struct Type {
    /// The parent of the type, or why it has none.
    pub derivation: Derivation,
    /// The properties, attributes, interfaces and operations.
    pub members: Arc<Members>,
    /// The capabilities of a node type. Each key is the name in the first definition, even after a refinement.
    pub capabilities: IndexMap<Name, Arc<Capability>>,
    /// The requirements of a node type. Each key is the name in the first definition, even after a refinement.
    pub requirements: IndexMap<Name, Arc<Requirement>>,
    /// The names of the artifacts of a node type.
    pub artifacts: IndexSet<Name>,
    /// The primitive type that a data type derives from. A data type that is made of properties has none.
    pub primitive: Option<Primitive>,
    /// The constraints of a data type, and the schemas of its keys and entries.
    pub schema: Arc<Schema>,
    /// The units of a scalar type.
    pub units: Units,
}

/// Where the `derived_from` of a type leads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Derivation {
    /// The type has no parent.
    #[default]
    Root,
    /// The type derives from this one.
    Parent(TypeId),
    /// The parent is not defined, or the part of the definition that may name it cannot be read.
    UnknownParent,
    /// The type would be its own ancestor, so its parent is ignored.
    Cycle,
    /// The type has too many ancestors, so its parent is ignored.
    TooDeep,
}

impl Derivation {
    /// The type that is inherited from, if there is one.
    pub fn parent(self) -> Option<TypeId> {
        match self {
            Self::Parent(id) => Some(id),
            _ => None,
        }
    }

    /// Whether the type should have a parent, but that parent cannot be used.
    pub fn is_broken(self) -> bool {
        !matches!(self, Self::Root | Self::Parent(_))
    }
}

impl std::ops::Index<TypeId> for Types {
    type Output = Type;

    fn index(&self, id: TypeId) -> &Type {
        &self.by_id[id.0]
    }
}

impl Types {
    /// The name of a type in its definition.
    pub fn name(&self, id: TypeId) -> &Name {
        &self.scope.definition(id).name
    }

    /// Whether another service has the very same types, with the same ids. What depends on the types alone then needs to be
    /// worked out for only one of the two.
    pub fn are_shared_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.by_id, &other.by_id)
    }

    /// Works out a fact once for all the services that [share](Self::are_shared_with) these types. The fact is known by its
    /// Rust type, and must depend on nothing but the definitions of the types.
    pub fn shared_fact<T: Any + Send + Sync>(&self, compute: impl FnOnce() -> T) -> Arc<T> {
        self.derived_facts.get_or_compute(compute)
    }

    /// The type that a name refers to in the file where the name is written.
    pub fn lookup(&self, name: &Name, kind: TypeKind) -> Lookup {
        self.scope.lookup(name.span().file, kind, name)
    }

    /// The result of a lookup in the form that the [`ReferenceIndex`] stores.
    pub(crate) fn name_resolution(&self, lookup: Lookup) -> NameResolution {
        match lookup {
            Lookup::Found(id) => NameResolution::Defined(self.name(id).span()),
            Lookup::Unknown => NameResolution::Unknown,
            Lookup::Undefined => NameResolution::Undefined,
        }
    }

    /// The members of a type. For an unknown type they are empty and marked as incomplete.
    pub fn members(&self, id: Option<TypeId>) -> Arc<Members> {
        id.map_or_else(Arc::default, |id| self[id].members.clone())
    }

    /// The type itself, then its parent, and so on.
    pub fn ancestry(&self, id: TypeId) -> impl Iterator<Item = TypeId> {
        std::iter::successors(Some(id), |&id| self[id].derivation.parent())
    }

    /// Whether a type is `ancestor` or derives from it. This is also true if a parent on the way is unknown, since that
    /// parent might derive from it.
    pub fn is_a(&self, id: TypeId, ancestor: TypeId) -> bool {
        let canonical = |id: TypeId| self.equivalents.get(&id).copied().unwrap_or(id);
        self.ancestry(id)
            .any(|id| canonical(id) == canonical(ancestor) || self[id].derivation.is_broken())
    }

    /// Whether a type or one of its ancestors has one of the given names, counting only the part after the last dot.
    ///
    /// TOSCA 2.0 has no normative types, so only their names tell what the types of a profile are for.
    pub fn has_ancestor_named(&self, id: TypeId, short_names: &[&str]) -> bool {
        self.ancestry(id).any(|ancestor| {
            let last_part = self.name(ancestor).rsplit('.').next();
            last_part.is_some_and(|part| short_names.contains(&part))
        })
    }

    /// The name of a type's nearest ancestor in the built-in profile for Docker Compose. That may be the type itself.
    pub fn compose_name(&self, id: Option<TypeId>) -> Option<&str> {
        let mut ancestry = self.ancestry(id.filter(|_| self.scope.has_compose_profile())?);
        Some(self.name(ancestry.find(|&ancestor| self.scope.is_compose_type(ancestor))?))
    }

    /// Whether a relationship type says that its source runs on its target, as `HostedOn` does.
    pub fn is_hosting(&self, relationship: TypeId) -> bool {
        self.has_ancestor_named(relationship, &["HostedOn", "RunsOn", "ContainedBy"])
    }

    /// The interface among `members` that `name` refers to in a file. In 1.x, that may be the name of its type.
    pub fn interface<'a>(&self, members: &'a Members, name: &str, file: FileId) -> Option<&'a Arc<Members>> {
        if let Some(interface) = members.interfaces.get(name) {
            return Some(interface);
        }
        let interface_type = self.scope.lookup(file, TypeKind::Interface, name).found()?;
        members
            .interfaces
            .values()
            .find(|interface| interface.type_id == Some(interface_type))
    }

    /// Whether a type could derive from `parent` without making a cycle or losing anything that it now inherits.
    pub fn can_change_parent(&self, id: TypeId, parent: TypeId) -> bool {
        let current_parent = self[id].derivation.parent();
        !self.is_a(parent, id) && current_parent.is_none_or(|current| self.is_a(parent, current))
    }
}
