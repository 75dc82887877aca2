//! Works out the new spelling of each scalar that refers to a definition or to a local file.
//!
//! For example, `type: Server` in `impl/small.yaml` may become `type: small.Server`, and `create.sh` in the same file
//! becomes `impl/create.sh`.

use tela_text::{FileId, Span, path};
use tela_tosca::ast::Call;
use tela_tosca::project::File;
use tela_tosca::topology::SemanticModel;
use tela_tosca::types::{CapabilitySelector, NameResolution, SymbolKind};
use tela_yaml::{Name, Node, Value};

use super::DefinitionTable;
use crate::flatten::local_files::local_files;

/// How the names that a copied file imports into a namespace are written in the result.
pub(super) struct NamespaceChange {
    /// The namespace in the copied file, such as `k8s`.
    pub old_namespace: String,
    /// What the names start with in the result, such as `k8s2:`. It is empty if they have no namespace there.
    pub new_prefix: String,
}

impl NamespaceChange {
    /// The new spelling of a name, if it is in the old namespace.
    fn apply(&self, name: &str) -> Option<String> {
        let local_name = name.strip_prefix(&self.old_namespace)?.strip_prefix([':', '.'])?;
        Some(format!("{}{local_name}", self.new_prefix))
    }
}

/// A name of a type, a function or a repository.
struct DefinitionReference {
    name: Name,
    /// The place of the name in the definition, if the definition was found.
    definition: Option<Span>,
}

impl DefinitionTable {
    /// The new text of the scalar at a place, if it has one.
    pub fn new_spelling(&self, scalar: Span) -> Option<&str> {
        self.spellings.get(&scalar).map(String::as_str)
    }

    /// The data of a node, with the new spelling of each scalar in it.
    pub fn with_new_spellings(&self, node: &Node) -> Value {
        Value::with_replacements(node, &|node| {
            node.scalar()?;
            self.new_spelling(node.span()).map(Value::text)
        })
    }

    /// The place of the name of the template, group or the like that a scalar refers to. `service` is the entry file of
    /// the service in which the scalar is resolved.
    pub fn referenced_template(&self, service: FileId, scalar: Span) -> Option<Span> {
        self.template_references.get(&(service, scalar)).copied()
    }

    /// Indexes the resolved references of a service, except those that can only name a type.
    pub(super) fn index_template_references(&mut self, model: SemanticModel) {
        for reference in model.index.references() {
            let can_only_name_type = matches!(reference.expected, (SymbolKind::Type(_), None));
            if !can_only_name_type && let NameResolution::Defined(definition) = reference.resolution {
                self.template_references
                    .insert((model.entry().id, reference.name.span()), definition);
            }
        }
    }

    /// Records the new spelling of each reference and each relative path in a file, given the new names so far.
    pub(super) fn update_spellings(&mut self, model: SemanticModel, file: &File, namespaces: &[NamespaceChange]) {
        for DefinitionReference { name, definition } in references_in(model, file) {
            // The name of a 2.0 function starts with `$`, which comes before any namespace.
            let bare_name = name.trim_start_matches('$');
            let sigil = &name[..name.len() - bare_name.len()];

            let name_of_definition = definition.and_then(|span| self.new_names.get(&span).cloned());
            let is_defined_here = definition.is_some_and(|span| span.file == file.id);
            let new_name = if is_defined_here {
                name_of_definition
            } else {
                namespaces
                    .iter()
                    .find_map(|change| change.apply(bare_name))
                    .or(name_of_definition)
            };
            if let Some(new_name) = new_name {
                self.spellings.insert(name.span(), format!("{sigil}{new_name}"));
            }
        }

        if path::folder(&file.path) != path::folder(&self.entry_path) {
            for local_file in local_files(model, file) {
                let new_path = path::relative(&self.entry_path, &local_file.path);
                self.spellings.insert(local_file.name.span(), new_path);
            }
        }
    }
}

/// The names of types, repositories and functions that are written in a file.
fn references_in(model: SemanticModel, file: &File) -> Vec<DefinitionReference> {
    let scope = &model.types.scope;
    let mut references = Vec::new();
    let mut add = |name: &Name, definition: Option<Span>| {
        if name.span().file == file.id {
            references.push(DefinitionReference {
                name: name.clone(),
                definition,
            });
        }
    };

    for reference in model.index.references() {
        match (reference.expected, reference.resolution) {
            ((SymbolKind::Type(_), _) | (_, Some(SymbolKind::Type(_))), NameResolution::Defined(span)) => {
                add(&reference.name, Some(span));
            }
            ((SymbolKind::Type(_), _), _) => add(&reference.name, None),
            _ => {}
        }
    }
    // The `capability` of a requirement assignment may name a capability type.
    for relationship in &model.topology.relationships {
        if let CapabilitySelector::OfType(id) = relationship.capability
            && let Some(name) = &relationship.assignment.capability
        {
            add(name, Some(model.types.name(id).span()));
        }
    }
    for name in &model.topology.repositories {
        add(name, scope.repository(name.span().file, name).found().map(Name::span));
    }
    if let Some(root) = &file.document().root {
        for call in Call::all_in(root, file.document().version) {
            let function = scope.function(file.id, call.bare_name()).found();
            add(&call.name, function.map(|function| function.name.span()));
        }
    }
    references
}
