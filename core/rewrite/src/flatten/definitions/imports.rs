//! Decides for each import whether the result imports the same files, and under which namespace, or copies them.

use std::sync::Arc;

use tela_text::{Source, path};
use tela_tosca::ast::{Import, ImportSource};
use tela_tosca::project::{File, ImportResolution, Scope};
use tela_tosca::topology::SemanticModel;
use tela_yaml::{Name, Value};

use super::references::NamespaceChange;
use super::{DefinitionTable, ProjectImports, definitions_in};

/// Something that the result imports, directly or through another file.
#[derive(PartialEq, Eq)]
pub(super) struct ResultImport {
    content: ImportedContent,
    namespace: Option<String>,
}

impl ResultImport {
    /// The import of one file without a namespace.
    fn of_file(file: &File) -> Self {
        Self {
            content: ImportedContent::Texts(vec![file.source.clone()]),
            namespace: None,
        }
    }
}

/// What an import brings. Files are compared by their text, so that two copies of one file count as the same.
#[derive(PartialEq, Eq)]
enum ImportedContent {
    Texts(Vec<Source>),
    /// The name of an import that was not found.
    Unresolved(String),
}

impl ImportedContent {
    fn of(import: &Import, resolution: &ImportResolution) -> Self {
        match (resolution.files(), &import.source) {
            ([], Some(source)) => Self::Unresolved(source.name().to_string()),
            (files, _) => Self::Texts(files.iter().map(|file| file.source.clone()).collect()),
        }
    }
}

impl DefinitionTable {
    /// Keeps the imports of the entry file, except those of implementations and those that are to be inlined. The
    /// definitions of these are copied instead.
    pub(super) fn add_imports_of_entry_file(&mut self, root: SemanticModel) {
        let scope = &root.types.scope;
        let mut files_to_copy = Vec::new();
        for (position, (import, resolution)) in scope.imports(root.entry().id).enumerate() {
            let is_implementation = import.prefix.is_none()
                && matches!(resolution.files(), [file] if file.document().substitution_mappings().is_some());
            if is_implementation || self.should_inline(root, import, resolution) {
                self.dropped_imports.push(position);
                files_to_copy.extend(resolution.files());
            } else {
                self.record_import(scope, import, resolution, import.prefix.as_ref().map(Name::to_string));
            }
        }
        for file in files_to_copy {
            self.copy_file(root, file);
        }
    }

    /// Makes what a copied file imports available in the result. If the import has a namespace, and its files are not
    /// copied, returns how the names in that namespace change.
    pub(super) fn add_import(
        &mut self,
        model: SemanticModel,
        import: &Import,
        resolution: &ImportResolution,
    ) -> Option<NamespaceChange> {
        let scope = &model.types.scope;
        let content = ImportedContent::of(import, resolution);
        let files = scope.with_unprefixed_imports(resolution.files());
        let is_profile = matches!(import.source, Some(ImportSource::Profile(_)));
        let would_clash = import.prefix.is_none() && files.iter().any(|file| self.would_clash(file));

        let namespace = if let Some(existing) = self.imports.iter().find(|existing| existing.content == content) {
            existing.namespace.clone()
        } else if (would_clash && !is_profile) || self.should_inline(model, import, resolution) {
            for file in resolution.files() {
                self.copy_file(model, file);
            }
            return None;
        } else {
            let wanted_namespace = import.prefix.as_deref().or(would_clash.then_some("profile"));
            let namespace = wanted_namespace.and_then(|wanted| self.free_namespace(wanted));
            let item = self.write_import(model, import, resolution, namespace.as_deref());
            self.added_imports.extend(item);
            self.record_import(scope, import, resolution, namespace.clone());
            namespace
        };

        let new_prefix = namespace.map_or(String::new(), |namespace| namespace + ":");
        if let Some(old_namespace) = &import.prefix {
            return Some(NamespaceChange {
                old_namespace: old_namespace.to_string(),
                new_prefix,
            });
        }
        if !new_prefix.is_empty() {
            for definition in files.into_iter().flat_map(|file| definitions_in(file)) {
                let new_name = format!("{new_prefix}{}", definition.name());
                self.new_names.insert(definition.name_span(), new_name);
            }
        }
        None
    }

    /// Whether an import is of files of the project whose definitions the result should contain itself.
    fn should_inline(&self, model: SemanticModel, import: &Import, resolution: &ImportResolution) -> bool {
        let is_local = match &import.source {
            Some(ImportSource::File { url, repository }) => is_local_path(url, repository.as_ref()),
            source => matches!(source, Some(ImportSource::Profile(_))),
        };
        let can_copy =
            |file: &Arc<File>| !file.is_builtin() && file.document().version.is_compatible_with(model.entry_version());
        let files = resolution.files();
        self.project_imports == ProjectImports::Inline && is_local && !files.is_empty() && files.iter().all(can_copy)
    }

    /// Whether importing a file without a namespace would give the result a second service, or a name twice.
    fn would_clash(&self, file: &File) -> bool {
        if self.copied_files.contains_key(&file.id) || file.document().service.is_some() {
            return true;
        }
        let is_imported_already = self.imports.contains(&ResultImport::of_file(file));
        !is_imported_already && definitions_in(file).any(|definition| self.visible.contains_key(&definition.key()))
    }

    /// The first namespace among `wanted`, `wanted2` and so on that no import of the result has.
    fn free_namespace(&self, wanted: &str) -> Option<String> {
        let numbered = (2..).map(|number| format!("{wanted}{number}"));
        std::iter::once(wanted.to_owned()).chain(numbered).find(|candidate| {
            self.imports
                .iter()
                .all(|import| import.namespace.as_ref() != Some(candidate))
        })
    }

    /// Records that the result has an import, and which names this makes visible.
    fn record_import(
        &mut self,
        scope: &Scope,
        import: &Import,
        resolution: &ImportResolution,
        namespace: Option<String>,
    ) {
        if namespace.is_none() {
            for file in scope.with_unprefixed_imports(resolution.files()) {
                self.imports.push(ResultImport::of_file(file));
                for definition in definitions_in(file) {
                    self.visible
                        .entry(definition.key())
                        .or_insert_with(|| definition.entry.value.clone());
                }
            }
        }
        self.imports.push(ResultImport {
            content: ImportedContent::of(import, resolution),
            namespace,
        });
    }

    /// Writes an import as an item of the result's `imports`. A local path becomes relative to the entry file.
    fn write_import(
        &self,
        model: SemanticModel,
        import: &Import,
        resolution: &ImportResolution,
        namespace: Option<&str>,
    ) -> Option<Value> {
        let language = model.language();
        let mut entries = Vec::new();
        match import.source.as_ref()? {
            ImportSource::Parent(_) => return None,
            ImportSource::Archive { written, archive } => {
                let name = if archive.version.is_some() {
                    archive.to_string()
                } else {
                    written.to_string()
                };
                return Some(Value::Text(name));
            }
            ImportSource::Profile(name) => entries.push(("profile", Value::text(name))),
            ImportSource::File { url, repository } => {
                let location = match resolution.files().first() {
                    Some(file) if is_local_path(url, repository.as_ref()) => {
                        path::relative(&self.entry_path, &file.path)
                    }
                    _ => url.to_string(),
                };
                if repository.is_none() && namespace.is_none() {
                    return Some(Value::Text(location));
                }
                entries.push((language.import_location_keyname, Value::Text(location)));
                if let Some(repository) = repository {
                    entries.push(("repository", Value::text(repository)));
                }
            }
        }
        if let Some(namespace) = namespace {
            entries.push((language.import_namespace_keyname, Value::text(namespace)));
        }
        Some(Value::map(entries))
    }
}

fn is_local_path(url: &str, repository: Option<&Name>) -> bool {
    repository.is_none() && !url.contains("://")
}
