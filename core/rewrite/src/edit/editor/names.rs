//! Invents names that are free, and checks the names that a user enters.

use std::collections::HashSet;

use tela_text::{FileId, Span, free_name};
use tela_tosca::ast::TypeKind;
use tela_tosca::topology::PATH_KEYWORDS;
use tela_tosca::types::{NameResolution, SymbolKind};

use super::Editor;
use crate::edit::error::{EditError, EditResult, invalid};
use crate::edit::excerpts::named_entries;
use crate::edit::request::NameKind;

impl Editor<'_> {
    /// The first of `stem`, `stem_2`, `stem_3` and so on that nothing of a kind has, in the draft or in a parent
    /// service.
    pub fn free_name(&self, kind: NameKind, stem: &str) -> String {
        let section = self.draft.get(&self.section_path(kind.keyname()));
        let entries = section.into_iter().flat_map(named_entries);
        let in_draft: HashSet<&str> = entries.filter_map(|entry| entry.key.text()).collect();
        free_name([stem.to_owned()], |name| {
            in_draft.contains(name) || self.is_inherited_name(kind, name)
        })
    }

    /// Whether a parent service defines a node or an input with this name.
    fn is_inherited_name(&self, kind: NameKind, name: &str) -> bool {
        let topology = self.model.topology;
        let definition = match kind {
            NameKind::Node => topology.nodes.get_key_value(name).map(|(name, _)| name),
            NameKind::Input => topology.inputs.get_key_value(name).map(|(name, _)| name),
            _ => None,
        };
        definition.is_some_and(|definition| self.model.inherited_from(definition).is_some())
    }

    /// Refuses a text that cannot be the name of anything.
    pub fn check_name_syntax(&self, name: &str) -> EditResult {
        if name.is_empty() {
            return invalid("a name cannot be empty");
        }
        if name.trim() != name || name.contains(char::is_control) {
            return invalid("a name cannot start or end with a space, or have a line break");
        }
        if name.starts_with('$') && !name.starts_with("$$") && self.model.language().has_dollar_functions {
            return invalid("a name that starts with `$` would be read as a function");
        }
        Ok(())
    }

    /// Refuses a name that a new or renamed node, input, output, group or policy cannot have.
    pub fn check_new_name(&self, kind: NameKind, name: &str) -> EditResult {
        self.check_name_syntax(name)?;
        if kind == NameKind::Node && PATH_KEYWORDS.contains(&name) {
            return invalid(format!("`{name}` is a keyword of TOSCA"));
        }
        if self.editable_definition(kind, name).is_ok() {
            return invalid(format!("there is another {} named `{name}`", kind.noun()));
        }
        if kind == NameKind::Group && self.model.topology.node_id(name).is_some() {
            return invalid(format!("there is a node named `{name}`"));
        }
        if kind == NameKind::Node && self.would_node_capture_reference(name) {
            return invalid(format!("the file uses the name `{name}` for something else"));
        }
        Ok(())
    }

    /// Whether a node with this name would take over a reference to something else. Where a name could mean either a
    /// node or something else, such as a type, the node wins.
    fn would_node_capture_reference(&self, name: &str) -> bool {
        self.model.index.references().any(|reference| {
            reference.name.as_str() == name
                && reference.expected.0 == SymbolKind::NodeTemplate
                && matches!(reference.resolution, NameResolution::Defined(_))
        })
    }

    /// Refuses a name that a new or renamed type cannot have. It must be free both in the file that defines the type
    /// and in the entry file.
    pub fn check_new_type_name(&self, kind: TypeKind, name: &str, defining_file: FileId) -> EditResult {
        if name.contains(':') {
            return invalid("a `:` in the name of a type would be read as a namespace");
        }
        let is_taken_in = |file: FileId| self.model.types.scope.lookup(file, kind, name).found().is_some();
        if is_taken_in(defining_file) || is_taken_in(self.model.entry().id) {
            return invalid(format!("there is {} named `{name}` already", kind.with_article()));
        }
        self.check_name_syntax(name)
    }

    /// Refuses if a file of the project that cannot be read may use a name at other places than `known_uses`.
    pub fn require_all_uses_known(&self, name: &str, known_uses: &[Span]) -> EditResult {
        let project = &self.model.catalog.project;
        match project.file_blocking_rename(name, &self.model.entry().path, known_uses) {
            Some(file) => Err(EditError::UnreadableUse {
                name: name.to_owned(),
                file,
            }),
            None => Ok(()),
        }
    }
}
