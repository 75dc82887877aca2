//! [`SemanticModel`], with its basic methods about files, versions and types.
//!
//! The model only borrows. `catalog` has the structs that own its data, for one service and for a whole project.

mod catalog;

use tela_text::collections::IndexMap;
use tela_text::{Cursor, Region, Span};
use tela_yaml::Name;

pub use self::catalog::{CatalogEntry, ServiceCatalog, ServiceData};
use super::{NodeId, Topology};
use crate::ast::TypeKind;
use crate::grammar::{Language, Version};
use crate::project::{File, TypeId};
use crate::types::{ConstValue, ReferenceIndex, Type, Types};

/// Everything that is known about one service: its entry file, and all that the file imports.
///
/// It is a handful of references, and is passed by value. Get one from
/// [`LoadedService::model`](crate::service::LoadedService::model).
#[derive(Clone, Copy)]
pub struct SemanticModel<'a> {
    /// The types of the entry file and of its imports.
    pub types: &'a Types,
    /// Where each type, template and input is used.
    pub index: &'a ReferenceIndex,
    /// The service template of the entry file.
    pub topology: &'a Topology,
    /// The other services of the project.
    pub catalog: &'a ServiceCatalog,
    /// The values of the inputs, if the service is seen as the implementation of a certain node.
    pub arguments: &'a Arguments,
}

/// The values that a substituted node passes to the inputs of its implementation, by the name of the input.
pub type Arguments = IndexMap<String, ConstValue>;

impl<'a> SemanticModel<'a> {
    /// The same service, with these values passed to its inputs.
    pub fn with_arguments(self, arguments: &'a Arguments) -> Self {
        Self { arguments, ..self }
    }

    /// The file that the service was loaded from.
    pub fn entry(self) -> &'a File {
        self.types.scope.entry()
    }

    /// The TOSCA version of the entry file.
    pub fn entry_version(self) -> Version {
        self.entry().document().version
    }

    /// The TOSCA version of the file that a span is in.
    pub fn version_at(self, span: Span) -> Version {
        self.types.scope.version(span.file)
    }

    /// The features of the TOSCA version of the entry file.
    pub fn language(self) -> &'static Language {
        self.entry_version().language()
    }

    /// The features of the TOSCA version of the file that a span is in.
    pub fn language_at(self, span: Span) -> &'static Language {
        self.version_at(span).language()
    }

    /// The empty span at a cursor. Returns `None` if the service does not import the cursor's file, or if that file has
    /// no such line.
    pub fn span_at_cursor(self, cursor: &Cursor) -> Option<Span> {
        let file = self.types.scope.all_files().find(|file| file.path == cursor.file)?;
        let offset = file.offset(cursor)?;
        Some(Span::new(file.id, offset..offset))
    }

    /// The path, lines and columns of a span in one of the service's files.
    pub fn region(self, span: Span) -> Region {
        self.types.scope.file(span.file).region(span)
    }

    /// The file that a span is in. It may be a file of the project that this service does not import.
    pub fn file_of(self, span: Span) -> &'a File {
        let scope = &self.types.scope;
        let imported = scope.all_files().find(|file| file.id == span.file);
        imported
            .or_else(|| scope.project.files().find(|file| file.id == span.file))
            .unwrap_or_else(|| scope.file(span.file))
    }

    /// The file of the parent service from which this service inherits a node, a relationship or an input. Returns
    /// `None` if the entry file defines it.
    pub fn inherited_from(self, definition: &Name) -> Option<&'a File> {
        let file = definition.span().file;
        (file != self.entry().id).then(|| &**self.types.scope.file(file))
    }

    /// The type that a name refers to in the entry file.
    pub fn type_named(self, kind: TypeKind, name: &str) -> Option<TypeId> {
        self.types.scope.lookup(self.entry().id, kind, name).found()
    }

    /// The types of a kind that the entry file can refer to, each with the name that it has there.
    pub fn visible_types(self, kind: TypeKind) -> IndexMap<TypeId, String> {
        self.types.scope.visible_types(self.entry().id, kind)
    }

    /// The type of a node template, if that is known.
    pub fn type_of(self, node: NodeId) -> Option<&'a Type> {
        self.topology[node].type_id.map(|id| &self.types[id])
    }

    /// The node type that the service implements, if it has substitution mappings and the type is known.
    pub fn substituted_type(self) -> Option<&'a Type> {
        self.topology.substituted_type_id().map(|id| &self.types[id])
    }

    /// Like [`Types::is_a`], where `ancestor` is the id that a type has in another service.
    pub fn is_a_across_services(self, id: TypeId, other: SemanticModel, ancestor: TypeId) -> bool {
        let ancestor = self.types.scope.counterpart(&other.types.scope, ancestor);
        ancestor.is_some_and(|ancestor| self.types.is_a(id, ancestor))
    }
}
