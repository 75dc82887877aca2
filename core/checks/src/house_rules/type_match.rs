//! Which types of a service a name in a house rule means.
//!
//! One `tela.yaml` serves files of different versions and with different imports. So a name means what it would in the entry
//! file, and also the type that is defined under it, whatever namespace that is imported into. A normative type of 1.x and
//! its successor in the 2.0 simple profile count as one, so that an upgrade does not free a service from a rule.

use tela_tosca::ast::TypeKind;
use tela_tosca::project::TypeId;
use tela_tosca::topology::SemanticModel;
use tela_tosca::types::Types;

pub(super) struct TypeMatch<'a> {
    types: &'a Types,
    pub name: String,
    pub kind: TypeKind,
    /// The types that have the name, without those that derive from them.
    named: Vec<TypeId>,
}

impl<'a> TypeMatch<'a> {
    pub fn new(model: SemanticModel<'a>, kind: TypeKind, name: &str) -> Self {
        let types = model.types;
        let has_name = |&id: &TypeId| {
            let names = [
                Some(types.name(id)),
                types.scope.successor(id),
                types.scope.predecessor(id),
            ];
            names.into_iter().flatten().any(|known| known.as_str() == name)
        };
        let defined = types.scope.type_ids_of_kind(kind).filter(has_name);
        Self {
            types,
            name: name.to_owned(),
            kind,
            named: defined.chain(model.type_named(kind, name)).collect(),
        }
    }

    /// The name under `for` is that of a node type, or else of a relationship type.
    pub fn of_subject(model: SemanticModel<'a>, name: &str) -> Self {
        let node_type = Self::new(model, TypeKind::Node, name);
        if node_type.is_found() {
            node_type
        } else {
            Self::new(model, TypeKind::Relationship, name)
        }
    }

    pub fn is_found(&self) -> bool {
        !self.named.is_empty()
    }

    /// Whether a type has the name, or derives from one that does. Returns `None` if the type or an ancestor is unknown.
    pub fn test(&self, id: Option<TypeId>) -> Option<bool> {
        for ancestor in self.types.ancestry(id?) {
            if self.named.contains(&ancestor) {
                return Some(true);
            }
            if self.types[ancestor].derivation.is_broken() {
                return None;
            }
        }
        Some(false)
    }

    pub fn includes(&self, id: Option<TypeId>) -> bool {
        self.test(id) == Some(true)
    }
}
