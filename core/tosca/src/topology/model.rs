//! Everything that is known about one entry file, for the layers that check, edit and show it.

use std::sync::Arc;

use tela_text::collections::IndexMap;
use tela_text::{Cursor, Region, Span};
use tela_yaml::Name;

use super::{Catalog, NodeId, Relationship, Topology};
use crate::ast::TypeKind;
use crate::grammar::{Language, Version};
use crate::project::{File, TypeId};
use crate::types::{Capability, Datum, Demand, Index, Type, Types};

#[derive(Clone, Copy)]
pub struct SemanticModel<'a> {
    pub types: &'a Types,
    pub index: &'a Index,
    pub topology: &'a Topology,
    /// The project's other services.
    pub catalog: &'a Catalog,
    pub arguments: &'a Arguments,
}

/// The values that a substituted node passes to the inputs of its implementation, by input.
pub type Arguments = IndexMap<String, Datum>;

impl<'a> SemanticModel<'a> {
    pub fn entry(self) -> &'a File {
        self.types.scope.entry()
    }

    pub fn entry_version(self) -> Version {
        self.entry().document().version
    }

    /// What the version of the entry file can say.
    pub fn language(self) -> &'static Language {
        self.entry_version().language()
    }

    /// What the version of the file that a span is in can say.
    pub fn language_at(self, span: Span) -> &'static Language {
        self.version(span).language()
    }

    /// The empty span at a cursor. Returns `None` if the service does not import that file, or the file lacks that line.
    pub fn place(self, cursor: &Cursor) -> Option<Span> {
        let file = self.types.scope.all_files().find(|file| file.path == cursor.file)?;
        let offset = file.offset(cursor)?;
        Some(Span::new(file.id, offset..offset))
    }

    /// The file of the parent that a node, a relationship or an input comes from. None if it is the service's own.
    pub fn parent_defining(self, definition: &Name) -> Option<&'a File> {
        let file = definition.span().file;
        (file != self.entry().id).then(|| &**self.types.scope.file(file))
    }

    /// The file that a span is in, which may be one of the project that this service does not import.
    pub fn file_of(self, span: Span) -> &'a File {
        let (scope, id) = (&self.types.scope, span.file);
        let imported = scope.all_files().find(|file| file.id == id);
        imported
            .or_else(|| scope.project.files().find(|file| file.id == id))
            .unwrap_or_else(|| scope.file(id))
    }

    pub fn region(self, span: Span) -> Region {
        self.types.scope.file(span.file).region(span)
    }

    /// The type that the entry file means by a name.
    pub fn type_named(self, kind: TypeKind, name: &str) -> Option<TypeId> {
        self.types.scope.lookup(self.entry().id, kind, name).found()
    }

    /// The version of the file that a span is in.
    pub fn version(self, span: Span) -> Version {
        self.types.scope.version(span.file)
    }

    /// The types of a kind that the entry file can name, with their names there.
    pub fn visible(self, kind: TypeKind) -> IndexMap<TypeId, String> {
        self.types.scope.visible(self.entry().id, kind)
    }

    pub fn type_of(self, node: NodeId) -> Option<&'a Type> {
        self.topology[node].type_id.map(|id| &self.types[id])
    }

    /// The capabilities of a node that fulfil a demand. A namesake of the requirement is the likeliest, and comes first.
    pub fn fitting(self, demand: Demand, target: NodeId) -> Vec<&'a Name> {
        let Some(of) = self.topology[target].type_id else {
            return Vec::new();
        };
        // Tools for 1.x look for the capability, and pass over the restrictions around it.
        let is_wanted = |capability: &&Arc<Capability>| {
            [&demand.requirement.capability, demand.capability]
                .iter()
                .all(|wanted| self.types.is_wanted(capability, wanted))
        };
        let fitting = self
            .types
            .fit(demand, of)
            .unwrap_or_else(|_| self.types[of].capabilities.values().filter(is_wanted).collect());
        let mut names: Vec<&Name> = fitting.into_iter().map(|capability| &capability.name).collect();
        names.sort_by_key(|name| **name != demand.requirement.name);
        names
    }

    /// The capabilities at which a relationship may end, the likeliest first.
    pub fn capabilities_for(self, relationship: &Relationship) -> Vec<&'a Name> {
        let ends = self.topology.demand(relationship).zip(relationship.target.node());
        ends.map(|(demand, target)| self.fitting(demand, target))
            .unwrap_or_default()
    }

    /// Whether a type is, or derives from, one that another service has.
    pub fn is_a(self, id: TypeId, other: SemanticModel, ancestor: TypeId) -> bool {
        let ancestor = self.types.scope.counterpart(&other.types.scope, ancestor);
        ancestor.is_some_and(|ancestor| self.types.is_a(id, ancestor))
    }

    /// The node type that the service implements.
    pub fn substituted(self) -> Option<&'a Type> {
        self.topology.boundary.as_ref()?.node_type.map(|id| &self.types[id])
    }
}
