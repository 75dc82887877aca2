//! Resolves the name of a type, a function or a repository in a file, through its imports and their namespaces.

use std::collections::{HashSet, VecDeque};

use tela_text::FileId;
use tela_text::collections::{IndexMap, IndexSet};
use tela_yaml::{Name, Node};

use super::{Scope, TypeId};
use crate::ast::{FunctionDefinition, Import, ImportSource, TypeKind};
use crate::dialect::{Dialect, ScriptKind};
use crate::grammar::Version;
use crate::project::builtin;

/// The result of looking up a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lookup<T = TypeId> {
    /// The name refers to this definition.
    Found(T),
    /// The name was not found, but a file that is missing or unreadable may define it. That is not reported.
    Unknown,
    /// The name is certainly not defined.
    Undefined,
}

impl<T> Lookup<T> {
    /// The definition, if one was found.
    pub fn found(self) -> Option<T> {
        match self {
            Self::Found(definition) => Some(definition),
            _ => None,
        }
    }

    /// Tries a `fallback` if nothing was found. If neither finds the name, it is unknown if either says so.
    pub fn or_else(self, fallback: impl FnOnce() -> Self) -> Self {
        match self {
            Self::Found(_) => self,
            Self::Undefined => fallback(),
            Self::Unknown => fallback().found().map_or(Self::Unknown, Self::Found),
        }
    }

    fn found_or_undefined(definition: Option<T>) -> Self {
        definition.map_or(Self::Undefined, Self::Found)
    }
}

/// Types.
impl Scope {
    /// The type that a name means in a file.
    pub fn lookup(&self, file: FileId, kind: TypeKind, name: &str) -> Lookup {
        let version = self.version(file);
        match self.primitive_type(version, kind, name) {
            // A 2.0 profile may define scalar units of its own.
            Some(id) if version.is_2() && name.starts_with("scalar-unit.") => {
                self.search_type(file, kind, name).or_else(|| Lookup::Found(id))
            }
            Some(id) => Lookup::Found(id),
            None if version.is_2() => self.search_type(file, kind, name),
            None => self.lookup_v1(file, kind, name).or_else(|| {
                let short = name.strip_prefix("tosca:").unwrap_or(name);
                let full = self.full_name(kind, short);
                full.map_or(Lookup::Undefined, |full| self.lookup_v1(file, kind, full))
            }),
        }
    }

    /// Looks up a full name in a 1.x file, which sees more than it imports.
    ///
    /// It also sees what the entry file sees. That applies to the built-in files too, so if a project redefines a
    /// normative type, the new definition is used everywhere.
    fn lookup_v1(&self, file: FileId, kind: TypeKind, name: &str) -> Lookup {
        let is_builtin = self.file(file).is_builtin();
        let mut lookup = Lookup::Undefined;
        if !is_builtin {
            lookup = self.search_type(file, kind, name);
        }
        if file != self.root_importer && !self.version(self.root_importer).is_2() {
            lookup = lookup.or_else(|| self.search_type(self.root_importer, kind, name));
        }
        lookup = lookup.or_else(|| {
            let global = self.global_types.get(&kind).and_then(|names| names.get(name)).copied();
            let found = global
                .or_else(|| self.normative_types_named(kind, name).next())
                .or_else(|| self.type_from_upgraded_importer(file, kind, name));
            Lookup::found_or_undefined(found)
        });

        let non_normative = || Lookup::found_or_undefined(self.type_defined_in(builtin::NON_NORMATIVE.id, kind, name));
        match lookup {
            Lookup::Undefined if self.may_be_supplied_by_tools(file, name) => Lookup::Unknown,
            Lookup::Undefined => non_normative(),
            // The non-normative types refer to each other, even if an import of the project is missing.
            Lookup::Unknown if is_builtin => non_normative(),
            _ => lookup,
        }
    }

    /// A 1.x file still sees the project's types through an importer that has been upgraded to 2.0. The caller tries
    /// this after the normative types, so that it cannot replace those.
    fn type_from_upgraded_importer(&self, file: FileId, kind: TypeKind, name: &str) -> Option<TypeId> {
        if !self.version(self.root_importer).is_2() || self.file(file).is_builtin() {
            return None;
        }
        let found = self.search_type(self.root_importer, kind, name).found();
        found.filter(|&id| !self.file(self.defining_file(id)).is_builtin())
    }

    /// Whether the tools of a file's dialect may know a type of this name, although no import leads to it.
    pub fn may_be_supplied_by_tools(&self, file: FileId, name: &str) -> bool {
        self.lacks_repository || self.dialect(file).supplies_type(name)
    }

    fn search_type(&self, file: FileId, kind: TypeKind, name: &str) -> Lookup {
        let indexed = self
            .type_index
            .as_ref()
            .and_then(|index| index.lookup(self, file, kind, name));
        indexed.unwrap_or_else(|| self.search_imports_for_type(file, kind, name))
    }

    pub(super) fn search_imports_for_type(&self, file: FileId, kind: TypeKind, name: &str) -> Lookup {
        self.search(file, name, |file, name| self.type_defined_in(file, kind, name))
    }

    /// Each type of a kind that a file can refer to, with the name to write there. The nearest types come first.
    pub fn visible_types(&self, file: FileId, kind: TypeKind) -> IndexMap<TypeId, String> {
        let mut visible = IndexMap::default();
        if !self.version(file).is_2()
            && let Some(global) = self.global_types.get(&kind)
        {
            visible.extend(global.iter().map(|(name, &id)| (id, name.to_string())));
        }

        // Each file in the queue has the namespace prefix that its names need.
        let mut queue = VecDeque::from([(file, String::new())]);
        let mut implicit = self.implicit_imports(file).into_iter().map(|id| (id, String::new()));
        let mut visited = HashSet::new();
        while let Some((current, prefix)) = queue.pop_front().or_else(|| implicit.next()) {
            if !visited.insert(current) {
                continue;
            }
            let definitions = &self.file(current).document().types;
            for definition in definitions.iter().filter(|definition| definition.kind == kind) {
                let name = format!("{prefix}{}", definition.name);
                if let Lookup::Found(id) = self.lookup(file, kind, &name) {
                    visible.entry(id).or_insert(name);
                }
            }
            for (import, resolution) in self.imports(current) {
                for imported in resolution.files() {
                    match &import.prefix {
                        None => queue.push_front((imported.id, prefix.clone())),
                        Some(namespace) => queue.push_back((imported.id, format!("{prefix}{namespace}:"))),
                    }
                }
            }
        }
        visible
    }

    /// The files whose types a file sees without importing them, the nearest first.
    fn implicit_imports(&self, file: FileId) -> Vec<FileId> {
        let mut files = Vec::new();
        if !self.version(file).is_2() {
            files.push(self.root_importer);
            files.extend(self.normative_files.iter().map(|file| file.id));
            if self.files.contains_key(&builtin::NON_NORMATIVE.id) {
                files.push(builtin::NON_NORMATIVE.id);
            }
        }
        files.push(builtin::PRIMITIVES.id);
        files
    }
}

/// Functions, scripts and repositories.
impl Scope {
    /// The function that a name, without its `$`, means in a file.
    pub fn function(&self, file: FileId, name: &str) -> Lookup<&FunctionDefinition> {
        self.search(file, name, |file, name| {
            let mut functions = self.file(file).document().all_functions();
            functions.find(|function| function.name.as_str() == name)
        })
    }

    /// For a function that is defined inside a service template, the definition outside that it refines (2.0 section
    /// 10.4).
    pub fn refined_function(&self, name: &Name) -> Option<&FunctionDefinition> {
        let defined_outside_service = |file: FileId, name: &str| {
            let functions = &self.file(file).document().functions;
            functions.iter().find(|function| function.name.as_str() == name)
        };
        self.search(name.span().file, name, defined_outside_service).found()
    }

    /// Whether any file defines a script of this name. Every file in scope can then use it.
    pub fn has_script(&self, kind: ScriptKind, name: &str) -> bool {
        self.files().map(|file| file.document()).any(|document| {
            let root = document.root.as_ref();
            root.is_some_and(|root| document.dialect.defines_script(root, kind, name))
        })
    }

    /// Whether a value is a call of a script, whose result Tela cannot know.
    pub fn is_script_call(&self, node: &Node) -> bool {
        let [entry] = node.entries() else { return false };
        let name = entry.key.text();
        name.is_some_and(|name| self.has_script(ScriptKind::Function, name))
    }

    /// The repository that a name means in a file, or else in the entry file. It is given by its name where it is
    /// defined.
    pub fn repository(&self, file: FileId, name: &str) -> Lookup<&Name> {
        let defined_in = |file: FileId, name: &str| {
            let mut names = self.file(file).document().repositories.iter().map(|(name, _)| name);
            names.find(|repository| repository.as_str() == name)
        };
        self.search(file, name, defined_in)
            .or_else(|| self.search(self.entry().id, name, defined_in))
    }

    /// Searches a file and then its imports, the nearest first. `defined_in` looks for a name in one file.
    ///
    /// An import with a namespace is searched only if the name has that prefix, and then for the rest of the name.
    fn search<T: Copy>(&self, file: FileId, name: &str, defined_in: impl Fn(FileId, &str) -> Option<T>) -> Lookup<T> {
        // Most names are found here, with no need to allocate the queue.
        if let Some(found) = defined_in(file, name) {
            return Lookup::Found(found);
        }

        let mut result = Lookup::Undefined;
        // Each file is queued with the length of the rest of the name that is to be found in it.
        let mut queue = IndexSet::default();
        queue.insert((file, name.len()));
        let mut next = 0;
        while let Some(&(file, length)) = queue.get_index(next) {
            next += 1;
            let name = &name[name.len() - length..];
            if let Some(found) = defined_in(file, name) {
                return Lookup::Found(found);
            }

            let document = self.file(file).document();
            if document.is_incomplete {
                result = Lookup::Unknown;
            }
            for (import, resolution) in self.imports(file) {
                let Some(rest) = strip_namespace(name, import, document.version) else {
                    continue;
                };
                if resolution.is_found() {
                    queue.extend(resolution.files().iter().map(|file| (file.id, rest.len())));
                } else if may_define(import, document.dialect, rest) {
                    result = Lookup::Unknown;
                }
            }
        }
        result
    }
}

/// The name within an import: `Server` for `db:Server`. Returns `None` if the name is not in the import's namespace.
fn strip_namespace<'n>(name: &'n str, import: &Import, version: Version) -> Option<&'n str> {
    let Some(prefix) = &import.prefix else {
        return Some(name);
    };
    let rest = name.strip_prefix(prefix.as_str())?;
    // Tools for 1.x also accept a dot.
    let separators: &[char] = if version.is_2() { &[':'] } else { &[':', '.'] };
    rest.strip_prefix(separators)
}

/// Whether an import that was not found may define a name. For an archive that comes with the tools, the dialect tells.
fn may_define(import: &Import, dialect: &Dialect, name: &str) -> bool {
    let supplied = match &import.source {
        Some(ImportSource::Archive { archive, .. }) => dialect.supplied_import(&archive.name),
        _ => None,
    };
    supplied.is_none_or(|supplied| supplied.type_prefixes.iter().any(|prefix| name.starts_with(prefix)))
}
