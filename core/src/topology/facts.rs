//! Everything that is known about one entry file, for the layers that check, edit and show it.

use indexmap::IndexMap;

use super::Topology;
use crate::grammar::Version;
use crate::model::TypeKind;
use crate::project::{File, TypeId};
use crate::text::Span;
use crate::types::{Index, Type, Types};

#[derive(Clone, Copy)]
pub(crate) struct Facts<'a> {
    pub types: &'a Types,
    pub index: &'a Index,
    pub topology: &'a Topology,
}

impl<'a> Facts<'a> {
    pub fn entry(self) -> &'a File {
        self.types.scope.entry()
    }

    pub fn entry_version(self) -> Version {
        self.entry().document().version
    }

    /// The version of the file that a span is in.
    pub fn version(self, span: Span) -> Version {
        self.types.scope.version(span.file)
    }

    /// The types of a kind that the entry file can name, with their names there.
    pub fn visible(self, kind: TypeKind) -> IndexMap<TypeId, String> {
        self.types.scope.visible(self.entry().id, kind)
    }

    /// The node type that the service implements.
    pub fn substituted(self) -> Option<&'a Type> {
        self.topology.boundary.as_ref()?.node_type.map(|id| &self.types[id])
    }
}
