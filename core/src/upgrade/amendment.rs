//! Changes to an upgraded service that only a comparison with the old one shows the need for.

use super::{defaults, strictness, tolerance};
use crate::grammar::Version;
use crate::project::TypeId;
use crate::text::{FileId, Span};
use crate::topology::{Facts, NodeId};
use crate::yaml::{Path, Value};

/// Some values to put into an upgraded file, and why.
pub(super) struct Amendment {
    pub file: FileId,
    /// With None, what is at the path is removed.
    pub changes: Vec<(Path, Option<Value>)>,
    /// In the old text.
    pub place: Option<Span>,
    pub message: String,
}

/// A service as it was, and as it is after the amendments so far.
#[derive(Clone, Copy)]
pub(super) struct Versions<'a> {
    pub before: Facts<'a>,
    pub after: Facts<'a>,
}

pub(super) type Amender = fn(Versions) -> Vec<Amendment>;

/// What a type is given, its templates need not be, so types come first.
pub(super) const FOR_THE_PROFILE: [Amender; 4] =
    [strictness::parents, strictness::members, defaults::in_types, defaults::in_templates];

/// These would hide the mistakes of a service that has errors.
pub(super) const FOR_A_CLEAN_SERVICE: [Amender; 1] = [tolerance::absent_values];

impl Versions<'_> {
    pub fn is_built_in(self, id: TypeId) -> bool {
        let types = self.after.types;
        types.scope.file(types.name(id).span().file).is_builtin()
    }

    /// The type that one of the upgraded project was. A built-in type that is written out keeps its name.
    pub fn old_type(self, id: TypeId) -> Option<TypeId> {
        let (old, new) = (&self.before.types.scope, &self.after.types.scope);
        let definition = new.definition(id);
        let home = old.files().find(|file| file.path == new.file(definition.name.span().file).path);
        old.lookup(home.unwrap_or(old.entry()).id, definition.kind, &definition.name).found()
    }

    pub fn old_node(self, id: NodeId) -> Option<NodeId> {
        self.before.topology.node_id(self.after.topology.name(id))
    }

    pub fn old_place_of_type(self, id: TypeId) -> Option<Span> {
        Some(self.before.types.name(self.old_type(id)?).span())
    }

    pub fn old_place_of_node(self, id: NodeId) -> Option<Span> {
        Some(self.before.topology.name(self.old_node(id)?).span())
    }

    pub fn path_of_type(self, id: TypeId) -> Path {
        let definition = self.after.types.scope.definition(id);
        Path::of(&[definition.kind.keyname(), &definition.name])
    }

    pub fn path_of_node(self, id: NodeId) -> Path {
        Path::of(&[Version::V2_0.service_keyname(), "node_templates", self.after.topology.name(id)])
    }

    /// The path of what is written at a place in an upgraded file.
    pub fn path_to(self, span: Span) -> Option<Path> {
        self.after.types.scope.file(span.file).document().root.as_ref()?.path_to(span)
    }
}
