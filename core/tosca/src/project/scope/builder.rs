//! Builds a [`Scope`] by following the imports of an entry file, and reads each file in the dialect that applies to it.

use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};

use tela_text::collections::IndexMap;
use tela_text::path;

use super::builtin_types::short_names_in;
use super::type_index::TypeIndex;
use super::{Lookup, Scope, ScopeFile};
use crate::ast::{Document, TypeDefinition, TypeKind};
use crate::dialect::{Dialect, Quirk};
use crate::grammar::Version;
use crate::project::imports::direct_imports;
use crate::project::{File, ImportResolution, ImportResolver, MissingImport, ProjectFiles, builtin};

impl Scope {
    /// Collects all that `entry` imports, directly or not.
    pub fn new(project: &ProjectFiles, entry: &Arc<File>) -> Self {
        let configured_dialect = project.configured_dialect(&entry.path);
        let entry = configured_dialect.map_or(entry, |dialect| entry.read_as(dialect));
        let mut builder = ScopeBuilder {
            scope: Self::empty(project, entry),
            resolver: ImportResolver::new(project, entry),
            configured_dialect,
            default_dialect: entry.document().dialect,
        };

        builder.add_with_imports([entry.clone(), builtin::PRIMITIVES.clone()]);
        if let Some(user) = project.repository_user(entry) {
            builder.default_dialect = user.document().dialect;
            builder.add_type_repository(project.repository_files(&user));
        }
        if let Some(importer) = builder.needed_importer() {
            builder.scope.root_importer = importer.id;
            builder.add_with_imports([importer]);
        }
        builder.scope.type_index = TypeIndex::of(&builder.scope);
        builder.scope
    }

    fn empty(project: &ProjectFiles, entry: &File) -> Self {
        let version = entry.document().version;
        let trial = project.trial.as_ref();
        Self {
            files: IndexMap::default(),
            type_count: 0,
            normative_files: Vec::new(),
            short_names: Vec::new(),
            global_types: IndexMap::default(),
            root_importer: entry.id,
            type_index: None,
            implemented_by_imports: OnceLock::new(),
            lacks_repository: false,
            trial: trial.map(|(path, values)| Arc::new(File::with_trial_values(path, values.clone(), version))),
            project: project.clone(),
        }
    }
}

struct ScopeBuilder<'a> {
    scope: Scope,
    resolver: ImportResolver<'a>,
    /// The dialect that the settings name, which applies to every file.
    configured_dialect: Option<&'static Dialect>,
    /// The dialect of the entry file, which applies to each file that shows no sign of another.
    default_dialect: &'static Dialect,
}

impl ScopeBuilder<'_> {
    fn add_with_imports(&mut self, files: impl IntoIterator<Item = Arc<File>>) {
        let mut queue: VecDeque<Arc<File>> = files.into_iter().collect();
        while let Some(file) = queue.pop_front() {
            if self.scope.files.contains_key(&file.id) {
                continue;
            }
            let file = self.read_in_applicable_dialect(&file).clone();
            let document = file.document();
            if !document.version.is_2() && self.scope.normative_files.is_empty() {
                queue.extend(self.choose_normative_types(document));
            }

            let imports = self.resolver.resolve(&file);
            queue.extend(imports.iter().flat_map(ImportResolution::files).cloned());

            let first_type = self.scope.type_count;
            self.scope.type_count += document.types.len();
            let added = ScopeFile {
                file,
                first_type,
                imports,
            };
            self.scope.files.insert(added.file.id, added);
        }
    }

    fn read_in_applicable_dialect<'f>(&self, file: &'f Arc<File>) -> &'f Arc<File> {
        if file.is_builtin() {
            file
        } else if let Some(dialect) = self.configured_dialect {
            file.read_as(dialect)
        } else if file.document().dialect.is_standard() {
            file.read_as(self.default_dialect)
        } else {
            file
        }
    }

    /// Lets the first 1.x document decide which normative types the scope has. Returns the built-in files to add.
    fn choose_normative_types(&mut self, document: &Document) -> Vec<Arc<File>> {
        let mut files = Vec::new();
        files.extend(document.dialect.types_file.and_then(builtin::file).cloned());
        if document.version < Version::V1_3 {
            files.push(builtin::LEGACY.clone());
        }
        files.push(builtin::NORMATIVE.clone());
        self.scope.normative_files = files.clone();

        files.push(builtin::NON_NORMATIVE.clone());
        self.scope.short_names = files.iter().map(|file| short_names_in(file)).collect();
        files
    }

    /// In a dialect with only one namespace, adds the files of the type repository and makes every type global.
    fn add_type_repository(&mut self, mut files: Vec<Arc<File>>) {
        if !self.default_dialect.has(Quirk::OneNamespace) {
            return;
        }
        let entry = self.scope.entry();
        self.scope.lacks_repository = entry.imports_no_library() && files.iter().all(|file| file.id == entry.id);

        // The tools deploy with their own normative types, and not with a repository's copy of them.
        files.retain(|file| {
            let document = file.document();
            let is_copy = document.types.iter().all(|definition| self.is_normative(definition));
            document.root.is_none() || !is_copy
        });
        self.add_with_imports(files);

        for id in self.scope.type_ids() {
            let definition = self.scope.definition(id).clone();
            let is_builtin = self.scope.file(definition.name.span().file).is_builtin();
            if !is_builtin && !self.is_normative(&definition) {
                let names = self.scope.global_types.entry(definition.kind).or_default();
                names.entry(definition.name.clone()).or_insert(id);
            }
        }
    }

    fn is_normative(&self, definition: &TypeDefinition) -> bool {
        self.scope.is_normative_name(definition.kind, &definition.name)
    }

    /// A 1.x implementation need not import the node type that it substitutes, if the file that imports it has that
    /// type. In that case, this finds such an importer.
    fn needed_importer(&self) -> Option<Arc<File>> {
        let scope = &self.scope;
        let entry = scope.entry();
        let node_type = entry.document().substitution_mappings()?.node_type.as_ref()?;
        if entry.document().version.is_2() || scope.lookup(entry.id, TypeKind::Node, node_type) != Lookup::Undefined {
            return None;
        }

        let imports_entry = |file: &File| {
            let imported = direct_imports(&scope.project, file);
            imported.iter().any(|imported| imported.id == entry.id)
        };
        scope
            .project
            .files()
            .filter(|file| file.source.text().contains(path::file_name(&entry.path)) && imports_entry(file))
            .min_by_key(|file| &file.path)
            .cloned()
    }
}

impl ProjectFiles {
    /// Everything that a file imports, directly or not, and that the project lacks. This is much faster than loading
    /// the service.
    pub fn missing_imports(&self, entry: &str) -> Vec<MissingImport> {
        self.scope_of(entry)
            .map(|scope| scope.missing_imports())
            .unwrap_or_default()
    }

    /// The paths at which the project has no file, and at which the imports of `entry` would find one.
    ///
    /// A caller that reads files on demand inserts those that exist, and then asks again. The list includes the paths
    /// that would take precedence over a file that was found in a library.
    pub fn paths_to_read(&self, entry: &str) -> Vec<String> {
        self.scope_of(entry)
            .map(|scope| scope.vacant_paths())
            .unwrap_or_default()
    }

    /// The scope of an entry file. A syntax error elsewhere in that file does not hide its imports.
    fn scope_of(&self, entry: &str) -> Option<Scope> {
        let recovering = self.recovering(entry);
        let project = recovering.as_ref().unwrap_or(self);
        Some(Scope::new(project, project.file(entry)?))
    }
}
