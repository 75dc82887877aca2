//! The files that an entry file imports, directly or not, and what each name means in each of them.
//!
//! `builder` collects the files into a [`Scope`], and this file gives access to them and to their type definitions.
//! `lookup` resolves the names of types, functions and repositories through imports and namespaces, and `type_index`
//! speeds that up. `builtin_types` has what is special about the types that come with Tela.

mod builder;
mod builtin_types;
mod fingerprint;
mod lookup;
mod type_index;

use std::collections::HashSet;
use std::sync::{Arc, OnceLock};

use tela_text::collections::{IndexMap, IndexSet};
use tela_text::{FileId, Span};
use tela_yaml::Name;

use self::builtin_types::ShortNames;
pub(crate) use self::fingerprint::TypesFingerprint;
pub use self::lookup::Lookup;
use self::type_index::TypeIndex;
use super::{File, ImportResolution, MissingImport, ProjectFiles, builtin};
use crate::ast::{Import, ImportSource, ServiceTemplate, TypeDefinition, TypeKind};
use crate::dialect::Dialect;
use crate::grammar::Version;

/// The position of a type among all the definitions of one [`Scope`]. It means nothing in another scope;
/// [`Scope::counterpart`] translates it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TypeId(pub usize);

/// An entry file with all that it imports, and with the built-in files that those need.
#[derive(Debug)]
pub struct Scope {
    /// The entry file comes first.
    files: IndexMap<FileId, ScopeFile>,
    /// The number of types in all the files.
    type_count: usize,
    /// The built-in files with the normative types, each taking precedence over the next. All the 1.x files share this
    /// list, so that they agree on what each normative type is.
    normative_files: Vec<Arc<File>>,
    /// The short names of the built-in types of 1.x, by file. Those of an earlier file take precedence.
    short_names: Vec<&'static ShortNames>,
    /// The types that every file sees under their plain names, in a dialect that has only one namespace.
    global_types: IndexMap<TypeKind, IndexMap<Name, TypeId>>,
    /// The file whose types every 1.x file also sees. It is the entry file, unless that is an implementation which
    /// relies on the types of a file that imports it.
    root_importer: FileId,
    /// It is `None` for a small scope, and while the scope is being built.
    type_index: Option<TypeIndex>,
    /// See [`Self::imports_implementation_of`].
    implemented_by_imports: OnceLock<HashSet<TypeId>>,
    /// Whether the entry file belongs to a type repository that is not in the project.
    pub lacks_repository: bool,
    /// The file with the trial values for the entry file's inputs.
    pub trial: Option<Arc<File>>,
    /// The whole project, which may have profiles that nothing imports yet.
    pub project: ProjectFiles,
}

#[derive(Debug)]
struct ScopeFile {
    file: Arc<File>,
    /// The [`TypeId`] of the file's first type. Its other types follow in order.
    first_type: usize,
    /// The resolution of each of the file's imports.
    imports: Vec<ImportResolution>,
}

impl ScopeFile {
    /// The id of the type at a position in the file's document.
    fn type_id(&self, position: usize) -> TypeId {
        TypeId(self.first_type + position)
    }
}

/// Files and imports.
impl Scope {
    /// The file that the scope was built for.
    pub fn entry(&self) -> &Arc<File> {
        &self.files[0].file
    }

    /// A file of the scope, the file with the trial values, or the entry file's `tela.yaml`.
    ///
    /// # Panics
    ///
    /// Panics if the id belongs to any other file.
    pub fn file(&self, id: FileId) -> &Arc<File> {
        if let Some(imported) = self.files.get(&id) {
            return &imported.file;
        }
        // Nothing imports these two, but diagnostics point into them.
        let settings = self.project.settings_files(&self.entry().path).next();
        let unimported = self.trial.iter().chain(settings).find(|file| file.id == id);
        unimported.unwrap_or_else(|| &self.files[&id].file)
    }

    /// The files of the project that are in scope, without the built-in ones.
    pub fn files(&self) -> impl Iterator<Item = &Arc<File>> {
        self.all_files().filter(|file| !file.is_builtin())
    }

    /// The files that are in scope, including the built-in ones. The entry file comes first.
    pub fn all_files(&self) -> impl Iterator<Item = &Arc<File>> {
        self.files.values().map(|imported| &imported.file)
    }

    /// The version of TOSCA that a file is written in.
    pub fn version(&self, file: FileId) -> Version {
        self.file(file).document().version
    }

    /// The dialect that a file is read in.
    pub fn dialect(&self, file: FileId) -> &'static Dialect {
        self.file(file).document().dialect
    }

    /// Each import of a file, with its resolution.
    pub fn imports(&self, file: FileId) -> impl Iterator<Item = (&Import, &ImportResolution)> {
        self.files
            .get(&file)
            .into_iter()
            .flat_map(|importer| importer.file.document().imports.iter().zip(&importer.imports))
    }

    fn resolutions(&self) -> impl Iterator<Item = &ImportResolution> {
        self.files.values().flat_map(|importer| &importer.imports)
    }

    /// Everything that a file in scope imports and that the project lacks, without repetitions.
    pub fn missing_imports(&self) -> Vec<MissingImport> {
        let mut missing = IndexSet::default();
        for resolution in self.resolutions() {
            if let ImportResolution::Missing(tried) = resolution {
                missing.extend(tried);
            }
        }
        missing.into_iter().cloned().collect()
    }

    /// The paths at which the project has no file, and at which an import would find one.
    fn vacant_paths(&self) -> Vec<String> {
        let paths: IndexSet<String> = self.resolutions().flat_map(ImportResolution::vacant_paths).collect();
        paths.into_iter().collect()
    }

    /// Some files, and all that they import without a namespace, directly or not.
    pub fn with_unprefixed_imports(&self, files: &[Arc<File>]) -> Vec<&Arc<File>> {
        let mut found: IndexSet<FileId> = files.iter().map(|file| file.id).collect();
        let mut next = 0;
        while let Some(&file) = found.get_index(next) {
            next += 1;
            for (import, resolution) in self.imports(file) {
                if import.prefix.is_none() {
                    found.extend(resolution.files().iter().map(|file| file.id));
                }
            }
        }
        found.into_iter().map(|id| self.file(id)).collect()
    }

    /// Whether an edit may change a file. It must not change a built-in file, or one that is part of a profile.
    pub fn is_editable(&self, file: FileId) -> bool {
        let profiles: Vec<Arc<File>> = self
            .files()
            .filter(|file| file.document().profile.is_some())
            .cloned()
            .collect();
        !self.file(file).is_builtin()
            && self
                .with_unprefixed_imports(&profiles)
                .iter()
                .all(|part| part.id != file)
    }

    /// The name and the scope of each profile in the project, imported or not. The built-in ones come first.
    pub fn profiles(&self) -> impl Iterator<Item = (&str, Scope)> {
        let files = [&*builtin::SIMPLE_2, &*builtin::COMPOSE]
            .into_iter()
            .chain(self.project.files());
        files.filter_map(|file| Some((file.profile("")?, Self::new(&self.project, file))))
    }

    /// The service template of the entry file, together with what it inherits from its parent services.
    pub fn service(&self) -> Arc<ServiceTemplate> {
        let mut service = self.entry().document().service.clone().unwrap_or_default();
        let mut child = self.entry().id;
        let mut visited = HashSet::from([child]);
        loop {
            let parents: Vec<&ImportResolution> = self
                .imports(child)
                .filter(|(import, _)| matches!(import.source, Some(ImportSource::Parent(_))))
                .map(|(_, resolution)| resolution)
                .collect();
            if parents.is_empty() {
                return service;
            }

            // Several parents are alternatives, so the first that is in the project is used.
            let mut parent_files = parents.into_iter().flat_map(ImportResolution::files);
            if let Some(parent) = parent_files.find(|parent| visited.insert(parent.id))
                && let Some(inherited) = &self.file(parent.id).document().service
            {
                service = Arc::new(service.extending(inherited));
                child = parent.id;
            } else {
                Arc::make_mut(&mut service).is_incomplete = true;
                return service;
            }
        }
    }
}

/// Type definitions.
impl Scope {
    /// The id of every type in scope, including the built-in ones.
    pub fn type_ids(&self) -> impl Iterator<Item = TypeId> + use<> {
        (0..self.type_count).map(TypeId)
    }

    /// The id of every type of one kind.
    pub fn type_ids_of_kind(&self, kind: TypeKind) -> impl Iterator<Item = TypeId> {
        self.files.values().flat_map(move |file| {
            // The types of a document are sorted by kind.
            let types = &file.file.document().types;
            let start = types.partition_point(|definition| definition.kind < kind);
            let end = types.partition_point(|definition| definition.kind <= kind);
            (start..end).map(|position| file.type_id(position))
        })
    }

    /// The definition of a type, as it is written.
    pub fn definition(&self, id: TypeId) -> &Arc<TypeDefinition> {
        // A list of all definitions would be quicker to index, but each of many services would have to make its own.
        let defining = &self.files[self.files.partition_point(|_, file| file.first_type <= id.0) - 1];
        &defining.file.document().types[id.0 - defining.first_type]
    }

    fn defining_file(&self, id: TypeId) -> FileId {
        self.definition(id).name.span().file
    }

    /// The type that a file itself defines under a name. Its imports are not searched.
    fn type_defined_in(&self, file: FileId, kind: TypeKind, name: &str) -> Option<TypeId> {
        let defining = self.files.get(&file)?;
        let position = defining.file.document().type_position(kind, name)?;
        Some(defining.type_id(position))
    }

    /// Whether a file that the entry file imports, directly or not, has substitution mappings for exactly this type.
    pub(crate) fn imports_implementation_of(&self, node_type: TypeId) -> bool {
        let implemented = self.implemented_by_imports.get_or_init(|| {
            // The first file is the entry file.
            self.files()
                .skip(1)
                .filter_map(|file| self.type_implemented_by(file))
                .collect()
        });
        implemented.contains(&node_type)
    }

    /// The node type that the substitution mappings of a file in scope name, if it is found.
    pub(crate) fn type_implemented_by(&self, file: &File) -> Option<TypeId> {
        let name = file.document().substitution_mappings()?.node_type.as_ref()?;
        self.lookup(file.id, TypeKind::Node, name).found()
    }

    /// The type whose definition contains a span.
    pub fn type_around(&self, span: Span) -> Option<TypeId> {
        let defining = self.files.get(&span.file)?;
        let types = &defining.file.document().types;

        // The types are sorted by kind and then by offset, so a binary search for each kind usually finds the right
        // one.
        let last_before_span = |kind: TypeKind| {
            types
                .partition_point(|definition| (definition.kind, definition.name.span().start()) <= (kind, span.start()))
                .checked_sub(1)
        };
        let likely = TypeKind::ALL.into_iter().filter_map(last_before_span);
        // A merge key can bring in types from elsewhere in the file, which only the linear search finds.
        let position = likely
            .chain(0..types.len())
            .find(|&position| types[position].span().contains(span))?;
        Some(defining.type_id(position))
    }

    /// The type in this scope that corresponds to the type `id` of the `other` scope.
    ///
    /// That is the same definition, or else a copy: a type of the same name in a file that `other` does not have.
    pub fn counterpart(&self, other: &Scope, id: TypeId) -> Option<TypeId> {
        let TypeDefinition { kind, name, .. } = &**other.definition(id);
        if other.is_normative_type(id) {
            return self.normative_types_named(*kind, name).next();
        }

        let original = other.file(name.span().file);
        let may_be_copy = |file: &&Arc<File>| {
            !other.files.contains_key(&file.id) && file.document().profile == original.document().profile
        };
        self.type_defined_in(original.id, *kind, name).or_else(|| {
            self.files()
                .filter(may_be_copy)
                .find_map(|file| self.type_defined_in(file.id, *kind, name))
        })
    }
}
