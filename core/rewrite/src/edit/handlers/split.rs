//! Splits the entry file into up to three files: itself, a new implementation, and a new file of types that both
//! import.
//!
//! The handlers `implement` and `extract` work out the content of these files as data. This module gives the files
//! their imports, and turns the data into text that keeps the comments and the style of the entry file.

use std::sync::Arc;

use tela_text::{Source, line_start, path};
use tela_tosca::ast::{ImportSource, TypeKind};
use tela_tosca::grammar::CUSTOMARY_ORDER;
use tela_tosca::project::File;
use tela_tosca::topology::SemanticModel;
use tela_yaml::{AttachedComment, Draft, Path, Reach, Value};

use crate::edit::editor::Editor;
use crate::edit::error::EditResult;

/// The data of the files that the entry file is split into.
pub(super) struct FileSplit {
    entry: Value,
    types_file: Option<TypesFile>,
    /// The implementation. It starts out with only a version and imports.
    implementation: Value,
}

/// The new file of types.
struct TypesFile {
    path: String,
    data: Value,
}

/// What happens to the types and functions that the entry file defines.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum EntryDefinitions {
    Stay,
    /// They move to the file of types, because the implementation needs some of them.
    Move,
}

/// Where the text of a new file's service template comes from.
pub(super) enum ServiceText {
    /// It is written anew.
    New,
    /// It is derived from the service template of the entry file, so that nodes which move keep their comments.
    FromEntryFile {
        /// Comments that belong at another path in the new file than they have in the entry file.
        relocated_comments: Vec<AttachedComment>,
    },
}

impl FileSplit {
    /// `entry` is the data that the entry file is to have.
    pub fn new(model: SemanticModel, entry: Value) -> Self {
        let mut shared_keynames = vec!["tosca_definitions_version", "repositories", "imports"];
        // In some dialects a file sees a repository of types without importing it. Tela detects these by the metadata.
        if !model.entry().document().dialect.repository_files.is_empty() {
            shared_keynames.push("metadata");
        }
        let shared = shared_keynames
            .into_iter()
            .filter_map(|keyname| Some((keyname, entry.get(keyname)?.clone())));
        Self {
            implementation: Value::map(shared),
            entry,
            types_file: None,
        }
    }

    /// Adds a file of types at a path, which the two services import. Returns its data, for adding types to it.
    pub fn add_types_file(&mut self, model: SemanticModel, path: String, definitions: EntryDefinitions) -> &mut Value {
        let mut data = self.implementation.clone();
        if definitions == EntryDefinitions::Move {
            for section in TypeKind::ALL.map(TypeKind::keyname).into_iter().chain(["functions"]) {
                if let Some(moved) = self.entry.take(&Path::of(&[section])) {
                    data.set_at_keys(&[section], moved);
                }
            }
        }

        let imports = ImportDistribution::new(model, definitions);
        remove_imports(&mut data, &imports.only_in_services);
        if data.get("imports").is_some_and(Value::is_null_or_empty) {
            data.take(&Path::of(&["imports"]));
        }
        for service_file in [&mut self.entry, &mut self.implementation] {
            // The services get the repositories by importing the file of types. A second definition would clash.
            service_file.take(&Path::of(&["repositories"]));
            remove_imports(service_file, &imports.only_in_types_file);
            service_file.push(&["imports"], Value::text(path::file_name(&path)));
        }
        &mut self.types_file.insert(TypesFile { path, data }).data
    }

    /// Gives the implementation its service template and its path, and writes all the files.
    pub fn write(mut self, editor: &mut Editor, path: String, service: Value, service_text: ServiceText) -> EditResult {
        if let Some(types_file) = self.types_file {
            let source = new_file_source(editor, types_file.data, ServiceText::New)?;
            editor.change.files.push((types_file.path, source));
        }

        self.implementation
            .set_at_keys(&[editor.model.entry_version().service_keyname()], service);
        let source = new_file_source(editor, self.implementation, service_text)?;
        editor.change.files.push((path.clone(), source));
        editor.change.implementation = Some(path);

        Ok(editor.draft.revise(|file| *file = self.entry)?)
    }
}

/// The text of a new file. It is made by revising a copy of the entry file, so what the two share keeps its comments.
fn new_file_source(editor: &Editor, data: Value, service_text: ServiceText) -> EditResult<Source> {
    let entry = editor.model.entry();
    let text = editor.draft.text();
    // The comment at the head of the entry file is about that file, and is not copied.
    let first_entry = editor.draft.root().entries().first();
    let start = first_entry.map_or(0, |entry| line_start(text, entry.key.span().start()));
    let mut draft = Draft::new(entry.id, &text[start..], Reach::Here, CUSTOMARY_ORDER)?;

    let comments = match service_text {
        ServiceText::FromEntryFile { relocated_comments } => relocated_comments,
        ServiceText::New => {
            draft.revise(|file| {
                file.take(&Path::of(&[editor.model.entry_version().service_keyname()]));
            })?;
            Vec::new()
        }
    };
    draft.revise(|file| *file = data.with_key_order(CUSTOMARY_ORDER))?;
    draft.add_comments(&comments);
    Ok(entry.source.with_text(draft.text()))
}

/// The imports of the entry file that must not be in all three files, by their positions in ascending order.
#[derive(Default)]
struct ImportDistribution {
    /// The services get these through their import of the file of types.
    only_in_types_file: Vec<usize>,
    only_in_services: Vec<usize>,
}

impl ImportDistribution {
    fn new(model: SemanticModel, definitions: EntryDefinitions) -> Self {
        let mut distribution = Self::default();
        for (position, (import, resolution)) in model.types.scope.imports(model.entry().id).enumerate() {
            let is_unprefixed = import.prefix.is_none();
            // The repositories move to the file of types, so the imports from them must go along.
            let is_from_repository = matches!(
                import.source,
                Some(ImportSource::File {
                    repository: Some(_),
                    ..
                })
            );
            // A moved type can go on shadowing an imported one only if both come through the same file.
            let is_shadowed = || definitions == EntryDefinitions::Move && has_shadowed_type(model, resolution.files());
            // In 1.x, importing an implementation makes the nodes of its type abstract, in whichever file they are.
            let implies_substitution = model.language().imports_imply_substitution
                && resolution
                    .files()
                    .iter()
                    .any(|file| file.document().substitution_mappings().is_some());

            if is_unprefixed && (is_from_repository || is_shadowed()) {
                distribution.only_in_types_file.push(position);
            } else if implies_substitution {
                distribution.only_in_services.push(position);
            }
        }
        distribution
    }
}

/// Whether some imported files, or those that they import in turn, define a type that the entry file defines too.
fn has_shadowed_type(model: SemanticModel, imported: &[Arc<File>]) -> bool {
    let entry_types = &model.entry().document().types;
    model.types.scope.with_unprefixed_imports(imported).iter().any(|file| {
        let document = file.document();
        entry_types
            .iter()
            .any(|definition| document.type_position(definition.kind, &definition.name).is_some())
    })
}

/// `positions` must be in ascending order.
fn remove_imports(file: &mut Value, positions: &[usize]) {
    for &position in positions.iter().rev() {
        file.take(&Path::of(&["imports"]).join(position));
    }
}
