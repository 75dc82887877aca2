//! What every part of a form is built from: the model and its diagnostics.

use tela_text::Span;
use tela_text::collections::IndexMap;
use tela_tosca::ast::TypeKind;
use tela_tosca::diagnostic::Diagnostic;
use tela_tosca::grammar::{Language, Version};
use tela_tosca::project::{File, TypeId};
use tela_tosca::topology::SemanticModel;
use tela_tosca::types::Schema;

use super::field::Field;
use crate::diagnostics::diagnostics_in;

/// Builds forms and their fields. Its methods are spread over the modules of `form`.
///
/// Many of them take a `holder` and a `path`. The holder is the YAML map of something that has a name, such as a node
/// template, and the path leads from there to the value that the field edits.
pub(crate) struct FormBuilder<'a> {
    pub model: SemanticModel<'a>,
    /// The diagnostics of the service, sorted by place.
    pub diagnostics: &'a [Diagnostic],
    /// The file that the form edits. It is the entry file, except in the form of an imported type.
    pub file: &'a File,
    /// The type that the form edits, if it edits one.
    pub edited_type: Option<TypeId>,
    /// The data types that the edited file can name, with their names in that file.
    pub data_types: IndexMap<TypeId, String>,
}

/// The parts of a form that depend on the kind of its subject.
pub(super) struct FormContent<'a> {
    pub title: String,
    /// The text below the title, which is usually the name of the subject's type.
    pub type_name: Option<&'a str>,
    /// The type whose description the form shows.
    pub type_id: Option<TypeId>,
    pub sections: Vec<Field>,
}

impl<'a> FormBuilder<'a> {
    /// A builder for forms that edit the entry file.
    pub fn new(model: SemanticModel<'a>, diagnostics: &'a [Diagnostic]) -> Self {
        Self {
            model,
            diagnostics,
            file: model.entry(),
            edited_type: None,
            data_types: model.visible_types(TypeKind::Data),
        }
    }

    /// The version of TOSCA that the edited file has.
    pub fn version(&self) -> Version {
        self.file.document().version
    }

    pub fn language(&self) -> &'static Language {
        self.version().language()
    }

    /// The diagnostics within a span.
    pub fn diagnostics_in(&self, span: Span) -> impl Iterator<Item = &'a Diagnostic> + use<'a> {
        diagnostics_in(self.diagnostics, span)
    }

    /// Adds the diagnostics within a span to a field. There is no span for a value that is not written.
    pub fn with_problems_in(&self, span: impl Into<Option<Span>>, field: Field) -> Field {
        match span.into() {
            Some(span) => field.with_problems(self.diagnostics_in(span)),
            None => field,
        }
    }

    /// The schema of a primitive type such as `integer`.
    pub fn primitive_schema(&self, type_name: &str) -> Schema {
        Schema {
            data_type: self.model.type_named(TypeKind::Data, type_name),
            ..Schema::default()
        }
    }

    /// The name of a type, or an empty string if it is unknown.
    pub fn type_name(&self, id: Option<TypeId>) -> &'a str {
        id.map_or("", |id| self.model.types.name(id))
    }
}
