//! Gathers the files that an entry file reaches, each read in the dialect that holds for it.

use std::collections::VecDeque;
use std::sync::Arc;

use tela_text::collections::IndexMap;
use tela_text::path;

use super::builtin::{self, ShortNames};
use super::imports::ImportResolver;
use super::scope::Member;
use super::{File, Lookup, ProjectFiles, Resolution, Scope, TypeId};
use crate::ast::TypeKind;
use crate::dialect::{Dialect, Habit};
use crate::grammar::Version;

struct ScopeBuilder<'a> {
    scope: Scope,
    resolver: ImportResolver<'a>,
    /// The dialect that the settings name, which holds for every file.
    chosen: Option<&'static Dialect>,
    /// The entry file's, which holds for each file that shows no sign of another.
    inherited: &'static Dialect,
}

impl Scope {
    pub fn new(project: &ProjectFiles, entry: &Arc<File>) -> Self {
        let chosen = project.settings(&entry.path).dialect().and_then(Dialect::named);
        let entry = chosen.map_or(entry, |dialect| entry.read_as(dialect));
        let scope = Self {
            members: IndexMap::default(),
            definitions: Vec::new(),
            normative: Vec::new(),
            short_names: ShortNames::new(),
            shared: IndexMap::default(),
            importer: entry.id,
            lacks_repository: false,
            trial: project
                .trial
                .clone()
                .map(|(path, source)| File::of_values(&path, source, entry.document().version)),
            project: project.clone(),
        };
        let (resolver, inherited) = (ImportResolver::new(project, entry), entry.document().dialect);
        let mut builder = ScopeBuilder {
            scope,
            resolver,
            chosen,
            inherited,
        };
        builder.add([entry.clone(), builtin::PRIMITIVES.clone()].into());
        if let Some(user) = project.repository_user(entry) {
            builder.inherited = user.document().dialect;
            builder.add_repository(project.repository_files(&user));
        }
        if let Some(importer) = builder.needed_importer() {
            builder.scope.importer = importer.id;
            builder.add([importer].into());
        }
        builder.scope
    }
}

impl ScopeBuilder<'_> {
    /// Adds some files, and all that they import.
    fn add(&mut self, mut queue: VecDeque<Arc<File>>) {
        while let Some(file) = queue.pop_front() {
            if self.scope.members.contains_key(&file.id) {
                continue;
            }
            let file = self.in_its_dialect(&file).clone();
            let document = file.document();
            if !document.version.is_2() && self.scope.normative.is_empty() {
                let normative = &mut self.scope.normative;
                normative.extend(document.dialect.types.and_then(builtin::file).cloned());
                normative.extend((document.version < Version::V1_3).then(|| builtin::LEGACY.clone()));
                normative.push(builtin::NORMATIVE.clone());
                let built_in: Vec<Arc<File>> = normative.iter().chain([&*builtin::NON_NORMATIVE]).cloned().collect();
                self.scope.short_names = builtin::short_names(&built_in);
                queue.extend(built_in);
            }
            let imports = self.resolver.resolve(&file);
            queue.extend(imports.iter().flat_map(Resolution::files).cloned());
            let first_type = self.scope.definitions.len();
            self.scope.definitions.extend(document.types.iter().cloned());
            self.scope.members.insert(
                file.id,
                Member {
                    file,
                    first_type,
                    imports,
                },
            );
        }
    }

    fn in_its_dialect<'f>(&self, file: &'f Arc<File>) -> &'f Arc<File> {
        match self.chosen {
            _ if file.is_builtin() => file,
            Some(dialect) => file.read_as(dialect),
            None if file.document().dialect.is_standard() => file.read_as(self.inherited),
            None => file,
        }
    }

    fn add_repository(&mut self, files: Vec<Arc<File>>) {
        if !self.inherited.has(Habit::OneNamespace) {
            return;
        }
        let entry = self.scope.entry();
        self.scope.lacks_repository = entry.imports_no_library() && files.iter().all(|file| file.id == entry.id);
        // The tools deploy with their own normative types, and not with a repository's copy of them.
        let is_copy = |file: &Arc<File>| {
            file.document()
                .types
                .iter()
                .all(|definition| self.scope.is_normative(definition.kind, &definition.name))
        };
        let files = files
            .into_iter()
            .filter(|file| file.document().root.is_none() || !is_copy(file))
            .collect();
        self.add(files);
        for Member { file, first_type, .. } in self.scope.members.values().filter(|member| !member.file.is_builtin()) {
            for (position, definition) in file.document().types.iter().enumerate() {
                if self.scope.is_normative(definition.kind, &definition.name) {
                    continue;
                }
                let of_kind = self.scope.shared.entry(definition.kind).or_default();
                of_kind
                    .entry(definition.name.clone())
                    .or_insert(TypeId(first_type + position));
            }
        }
    }

    /// A 1.x implementation that does not itself import its node type is seen with a file that imports it.
    fn needed_importer(&self) -> Option<Arc<File>> {
        let (scope, entry) = (&self.scope, self.scope.entry());
        let node_type = entry.document().substitution_mappings()?.node_type.as_ref()?;
        if entry.document().version.is_2() || scope.lookup(entry.id, TypeKind::Node, node_type) != Lookup::Undefined {
            return None;
        }
        let imports_it = |file: &&Arc<File>| {
            let resolutions = ImportResolver::new(&scope.project, file).resolve(file);
            resolutions
                .iter()
                .flat_map(Resolution::files)
                .any(|imported| imported.id == entry.id)
        };
        let naming = scope
            .project
            .files()
            .filter(|file| file.source.text().contains(path::file_name(&entry.path)));
        naming.filter(imports_it).min_by_key(|file| &file.path).cloned()
    }
}

impl super::ProjectFiles {
    /// What a file imports, directly or not, that the project lacks. This is much quicker than loading the service.
    pub fn missing(&self, entry: &str) -> Vec<super::Missing> {
        self.scope_of(entry).map(|scope| scope.missing()).unwrap_or_default()
    }

    /// The paths at which the imports of a file would find files that the project lacks. A caller that reads files on
    /// demand adds those that exist, and asks again. Some of them would go before a file of a library.
    pub fn paths_to_read(&self, entry: &str) -> Vec<String> {
        self.scope_of(entry)
            .map(|scope| scope.vacant_paths())
            .unwrap_or_default()
    }

    /// A syntax error elsewhere in the entry file does not hide its imports.
    fn scope_of(&self, entry: &str) -> Option<Scope> {
        let recovering = self.recovering(entry);
        let project = recovering.as_ref().unwrap_or(self);
        Some(Scope::new(project, project.file(entry)?))
    }
}
