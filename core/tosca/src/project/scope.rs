//! The files that an entry file reaches, and what each name means in each of them.

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;

use tela_text::collections::{IndexMap, IndexSet};
use tela_text::{FileId, Span};
use tela_yaml::{Name, Node};

use super::builtin::{self, ShortNames};
use super::{File, Missing, ProjectFiles, Resolution};
use crate::ast::{FunctionDefinition, Import, ImportSource, ServiceTemplate, TypeDefinition, TypeKind};
use crate::dialect::{Dialect, Script};
use crate::grammar::Version;

/// A type's position among all the definitions in scope.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TypeId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lookup<T = TypeId> {
    Found(T),
    /// The name may be defined in something that is missing or unreadable.
    Unknown,
    Undefined,
}

impl<T> Lookup<T> {
    pub fn found(self) -> Option<T> {
        match self {
            Self::Found(id) => Some(id),
            _ => None,
        }
    }

    pub fn or_else(self, other: impl FnOnce() -> Self) -> Self {
        match self {
            Self::Found(_) => self,
            Self::Undefined => other(),
            Self::Unknown => other().found().map_or(Self::Unknown, Self::Found),
        }
    }
}

#[derive(Debug)]
pub(super) struct Member {
    pub file: Arc<File>,
    pub first_type: usize,
    pub imports: Vec<Resolution>,
}

#[derive(Debug)]
pub struct Scope {
    /// The entry file comes first.
    pub(super) members: IndexMap<FileId, Member>,
    pub(super) definitions: Vec<Arc<TypeDefinition>>,
    /// One set for all the 1.x files, so that they agree on what a normative type is. Each file goes before the next.
    pub(super) normative: Vec<Arc<File>>,
    pub(super) short_names: ShortNames,
    /// The types that every file sees by their own names, in a dialect that has one namespace.
    pub(super) shared: IndexMap<TypeKind, IndexMap<Name, TypeId>>,
    /// The file whose types a 1.x file also sees: the entry file, or the one that an implementation counts on.
    pub(super) importer: FileId,
    /// Whether the entry file is from a repository of types that is not at hand.
    pub lacks_repository: bool,
    /// The trial values for the entry file's inputs.
    pub trial: Option<Arc<File>>,
    /// All the files, among which may be profiles that nothing imports yet.
    pub project: ProjectFiles,
}

impl Scope {
    pub fn entry(&self) -> &Arc<File> {
        &self.members[0].file
    }

    pub fn file(&self, id: FileId) -> &Arc<File> {
        // The trial values and the settings are no members, but problems have places in them.
        let outsider = || {
            let mut files = self.trial.iter().chain(self.project.settings_file(&self.entry().path));
            files.find(|file| file.id == id)
        };
        self.members
            .get(&id)
            .map(|member| &member.file)
            .or_else(outsider)
            .unwrap_or_else(|| &self.members[&id].file)
    }

    pub fn version(&self, file: FileId) -> Version {
        self.file(file).document().version
    }

    pub fn dialect(&self, file: FileId) -> &'static Dialect {
        self.file(file).document().dialect
    }

    /// The entry file's service, merged into those that it extends.
    pub fn service(&self) -> Arc<ServiceTemplate> {
        let mut service = self.entry().document().service.clone().unwrap_or_default();
        let mut file = self.entry().id;
        let mut merged = HashSet::from([file]);
        loop {
            let is_parent =
                |(import, _): &(&Import, &Resolution)| matches!(import.source, Some(ImportSource::Parent(_)));
            let parents: Vec<&Resolution> = self.imports(file).filter(is_parent).map(|(_, found)| found).collect();
            // Several parents are alternatives, so the first that is at hand stands for all.
            let found = parents
                .iter()
                .flat_map(|found| found.files())
                .find(|parent| merged.insert(parent.id));
            match found.and_then(|parent| Some((parent.id, self.file(parent.id).document().service.as_ref()?))) {
                Some((parent, inherited)) => (file, service) = (parent, Arc::new(service.extending(inherited))),
                None if parents.is_empty() => return service,
                None => {
                    return Arc::new(ServiceTemplate {
                        is_flawed: true,
                        ..ServiceTemplate::clone(&service)
                    });
                }
            }
        }
    }

    /// The files of the project that are in scope, without the built-in ones.
    pub fn files(&self) -> impl Iterator<Item = &Arc<File>> {
        self.all_files().filter(|file| !file.is_builtin())
    }

    pub fn all_files(&self) -> impl Iterator<Item = &Arc<File>> {
        self.members.values().map(|member| &member.file)
    }

    pub fn imports(&self, file: FileId) -> impl Iterator<Item = (&Import, &Resolution)> {
        self.members
            .get(&file)
            .into_iter()
            .flat_map(|member| member.file.document().imports.iter().zip(&member.imports))
    }

    pub fn missing(&self) -> Vec<Missing> {
        let places = self
            .members
            .values()
            .flat_map(|member| &member.imports)
            .flat_map(|resolution| match resolution {
                Resolution::Missing(places) => places.as_slice(),
                _ => &[],
            });
        places.cloned().collect::<IndexSet<Missing>>().into_iter().collect()
    }

    /// The paths at which the project has no file, and an import would find one.
    pub fn vacant_paths(&self) -> Vec<String> {
        let mut paths = IndexSet::default();
        for resolution in self.members.values().flat_map(|member| &member.imports) {
            match resolution {
                Resolution::InLibrary(_, places) => paths.extend(places),
                Resolution::Missing(places) => paths.extend(places.iter().filter_map(|place| match place {
                    Missing::File(path) => Some(path),
                    _ => None,
                })),
                _ => {}
            }
        }
        paths.into_iter().cloned().collect()
    }

    pub fn definition(&self, id: TypeId) -> &Arc<TypeDefinition> {
        &self.definitions[id.0]
    }

    pub fn type_ids(&self) -> impl Iterator<Item = TypeId> + use<> {
        (0..self.definitions.len()).map(TypeId)
    }

    pub fn is_language_type(&self, id: TypeId) -> bool {
        self.definition(id).name.span().file == builtin::PRIMITIVES.id
    }

    /// Whether a type is one of the non-normative ones of 1.x, as they are built in.
    pub fn is_non_normative_type(&self, id: TypeId) -> bool {
        self.definition(id).name.span().file == builtin::NON_NORMATIVE.id
    }

    /// Whether a type is one of the normative ones of 1.x, as they are built in.
    pub fn is_normative_type(&self, id: TypeId) -> bool {
        self.normative
            .iter()
            .any(|file| file.id == self.definition(id).name.span().file)
    }

    /// The normative type that has a name, passing over a project's own and over one type that extends it.
    pub fn normative_type(&self, kind: TypeKind, name: &str, except: TypeId) -> Option<TypeId> {
        self.normative
            .iter()
            .filter_map(|file| self.own(file.id, kind, name))
            .find(|&id| id != except)
    }

    /// The name in the 2.0 profile of what takes the place of a normative type.
    pub fn successor(&self, id: TypeId) -> Option<&'static Name> {
        self.is_normative_type(id)
            .then(|| builtin::successor(self.definition(id)))?
    }

    /// Each normative type with its successor, if both are in scope.
    pub fn successions(&self) -> impl Iterator<Item = (TypeId, TypeId)> {
        let has_both = !self.normative.is_empty() && self.members.contains_key(&builtin::SIMPLE_2.id);
        let pair = |id: TypeId| {
            Some((
                id,
                self.own(builtin::SIMPLE_2.id, self.definition(id).kind, self.successor(id)?)?,
            ))
        };
        self.type_ids().take_while(move |_| has_both).filter_map(pair)
    }

    /// The type whose definition holds a span.
    pub fn type_around(&self, span: Span) -> Option<TypeId> {
        let member = self.members.get(&span.file)?;
        let types = &member.file.document().types;
        let holds_it = |position: &usize| types[*position].span().contains(span);
        // The types are sorted by kind and then by place, unless a merge key has brought some from elsewhere.
        let last_before = |kind: TypeKind| {
            types
                .partition_point(|other| (other.kind, other.name.span().start()) <= (kind, span.start()))
                .checked_sub(1)
        };
        let position = TypeKind::ALL
            .into_iter()
            .filter_map(last_before)
            .chain(0..types.len())
            .find(holds_it)?;
        Some(TypeId(member.first_type + position))
    }

    /// The type here that a type of another scope stands for: the same definition, or else a copy of it, which has its
    /// name in a file that this scope lacks.
    pub fn counterpart(&self, other: &Scope, id: TypeId) -> Option<TypeId> {
        let TypeDefinition { kind, name, .. } = &**other.definition(id);
        let home = other.file(name.span().file);
        if other.normative.iter().any(|file| file.id == home.id) {
            return self.normative.iter().find_map(|file| self.own(file.id, *kind, name));
        }
        let is_copy = |file: &&Arc<File>| {
            !other.members.contains_key(&file.id) && file.document().profile == home.document().profile
        };
        self.own(home.id, *kind, name).or_else(|| {
            self.files()
                .filter(is_copy)
                .find_map(|file| self.own(file.id, *kind, name))
        })
    }

    /// Some files, and those that they import with no namespace, directly or not.
    pub fn merged(&self, files: &[Arc<File>]) -> Vec<&Arc<File>> {
        let mut found: IndexSet<FileId> = files.iter().map(|file| file.id).collect();
        let mut next = 0;
        while let Some(&file) = found.get_index(next) {
            next += 1;
            let unprefixed = self.imports(file).filter(|(import, _)| import.prefix.is_none());
            found.extend(
                unprefixed
                    .flat_map(|(_, resolution)| resolution.files())
                    .map(|file| file.id),
            );
        }
        found.into_iter().map(|id| self.file(id)).collect()
    }

    /// Whether a file is the project's to change, as opposed to built in or part of a profile.
    pub fn is_own(&self, file: FileId) -> bool {
        let profiles: Vec<Arc<File>> = self
            .files()
            .filter(|file| file.document().profile.is_some())
            .cloned()
            .collect();
        !self.file(file).is_builtin() && self.merged(&profiles).iter().all(|part| part.id != file)
    }

    /// What a type's name means in a file.
    pub fn lookup(&self, file: FileId, kind: TypeKind, name: &str) -> Lookup {
        let version = self.version(file);
        let plain = if version.is_2() {
            name
        } else {
            builtin::plain_primitive_name(name)
        };
        let primitive = self
            .own(builtin::PRIMITIVES.id, kind, plain)
            .filter(|_| has_primitive(version, plain));
        match primitive {
            // A 2.0 profile may bring scalar units of its own.
            Some(id) if version.is_2() && name.starts_with("scalar-unit.") => {
                self.search(file, kind, name).or_else(|| Lookup::Found(id))
            }
            Some(id) => Lookup::Found(id),
            None if version.is_2() => self.search(file, kind, name),
            None => self.lookup_1(file, kind, name).or_else(|| {
                let short = name.strip_prefix("tosca:").unwrap_or(name);
                let full = self.short_names.get(&kind).and_then(|names| names.get(short));
                full.map_or(Lookup::Undefined, |full| self.lookup_1(file, kind, full))
            }),
        }
    }

    /// A 1.x file also sees what the entry file sees. That holds for the normative files too, so a type that a
    /// project redefines is replaced everywhere.
    fn lookup_1(&self, file: FileId, kind: TypeKind, name: &str) -> Lookup {
        let of = |id: Option<TypeId>| id.map_or(Lookup::Undefined, Lookup::Found);
        let own = if self.file(file).is_builtin() {
            Lookup::Undefined
        } else {
            self.search(file, kind, name)
        };
        let is_importer = file != self.importer && !self.version(self.importer).is_2();
        let lookup = own
            .or_else(|| {
                if is_importer {
                    self.search(self.importer, kind, name)
                } else {
                    Lookup::Undefined
                }
            })
            .or_else(|| of(self.shared.get(&kind).and_then(|names| names.get(name)).copied()))
            .or_else(|| of(self.normative.iter().find_map(|file| self.own(file.id, kind, name))))
            .or_else(|| of(self.lent_by_upgraded_importer(file, kind, name)));
        match lookup {
            Lookup::Undefined if self.is_left_to_tools(file, name) => Lookup::Unknown,
            Lookup::Undefined => of(self.own(builtin::NON_NORMATIVE.id, kind, name)),
            // What the non-normative types say of each other holds whatever is missing.
            Lookup::Unknown if self.file(file).is_builtin() => of(self.own(builtin::NON_NORMATIVE.id, kind, name)),
            _ => lookup,
        }
    }

    /// An importer that has moved to 2.0 still lends the project's types, though not in place of normative ones.
    fn lent_by_upgraded_importer(&self, file: FileId, kind: TypeKind, name: &str) -> Option<TypeId> {
        if !self.version(self.importer).is_2() || self.file(file).is_builtin() {
            return None;
        }
        let found = self.search(self.importer, kind, name).found();
        found.filter(|&id| !self.file(self.definition(id).name.span().file).is_builtin())
    }

    /// Whether the tools of a file's dialect may know a type of this name, which no import leads to.
    pub fn is_left_to_tools(&self, file: FileId, name: &str) -> bool {
        self.lacks_repository || self.dialect(file).supplies_type(name)
    }

    fn own(&self, file: FileId, kind: TypeKind, name: &str) -> Option<TypeId> {
        let member = self.members.get(&file)?;
        member
            .file
            .document()
            .type_position(kind, name)
            .map(|position| TypeId(member.first_type + position))
    }

    fn search(&self, file: FileId, kind: TypeKind, name: &str) -> Lookup {
        self.find(file, name, |file, name| self.own(file, kind, name))
    }

    /// The function that a name, without its `$`, means in a file.
    pub fn function(&self, file: FileId, name: &str) -> Lookup<&FunctionDefinition> {
        self.find(file, name, |file, name| {
            self.file(file)
                .document()
                .all_functions()
                .find(|function| function.name.as_str() == name)
        })
    }

    /// Whether any file defines a script of this name, which then holds for them all.
    pub fn has_script(&self, kind: Script, name: &str) -> bool {
        let mut documents = self.files().map(|file| file.document());
        documents.any(|document| {
            document
                .root
                .as_ref()
                .is_some_and(|root| document.dialect.finds_script(root, kind, name))
        })
    }

    /// Whether a value is a call of a script, and so is unknown.
    pub fn is_script_call(&self, node: &Node) -> bool {
        let [entry] = node.entries() else { return false };
        entry
            .key
            .text()
            .is_some_and(|name| self.has_script(Script::Function, name))
    }

    /// The definition outside a service template that one inside it refines (2.0 section 10.4).
    pub fn refined_function(&self, name: &Name) -> Option<&FunctionDefinition> {
        let outside = |file: FileId, name: &str| {
            self.file(file)
                .document()
                .functions
                .iter()
                .find(|function| function.name.as_str() == name)
        };
        self.find(name.span().file, name, outside).found()
    }

    pub fn repository(&self, file: FileId, name: &str) -> Lookup<&Name> {
        let own = |file: FileId, name: &str| {
            self.file(file)
                .document()
                .repositories
                .iter()
                .map(|(repository, _)| repository)
                .find(|repository| repository.as_str() == name)
        };
        self.find(file, name, own)
            .or_else(|| self.find(self.entry().id, name, own))
    }

    /// The profiles that are at hand, each with its own scope. The built-in one comes first.
    pub fn profiles(&self) -> impl Iterator<Item = (&str, Scope)> {
        let files = std::iter::once(&*builtin::SIMPLE_2).chain(self.project.files());
        files.filter_map(|file| Some((file.profile("")?, Self::new(&self.project, file))))
    }

    /// The short names of the normative types of a kind.
    pub fn short_names(&self, kind: TypeKind) -> impl Iterator<Item = &String> {
        self.short_names.get(&kind).into_iter().flat_map(|names| names.keys())
    }

    pub fn is_normative(&self, kind: TypeKind, name: &str) -> bool {
        self.normative
            .iter()
            .any(|file| self.own(file.id, kind, name).is_some())
    }

    /// Looks in a file and then in its imports, nearest first, taking off a prefix at each namespace.
    fn find<T: Copy>(&self, file: FileId, name: &str, own: impl Fn(FileId, &str) -> Option<T>) -> Lookup<T> {
        if let Some(found) = own(file, name) {
            return Lookup::Found(found);
        }
        let mut result = Lookup::Undefined;
        let mut visited = IndexSet::from_iter([(file, name.len())]);
        let mut next = 0;
        while let Some(&(file, length)) = visited.get_index(next) {
            next += 1;
            let name = &name[name.len() - length..];
            if let Some(found) = own(file, name) {
                return Lookup::Found(found);
            }
            let document = self.file(file).document();
            if document.is_flawed {
                result = Lookup::Unknown;
            }
            for (import, resolution) in self.imports(file) {
                let rest = match &import.prefix {
                    None => Some(name),
                    Some(prefix) => name.strip_prefix(prefix.as_str()).and_then(|rest| {
                        // Tools for 1.x also accept a dot.
                        rest.strip_prefix(':')
                            .or(rest.strip_prefix('.').filter(|_| !document.version.is_2()))
                    }),
                };
                match (rest, resolution) {
                    (None, _) => {}
                    (Some(rest), Resolution::Found(_) | Resolution::InLibrary(..)) => {
                        visited.extend(resolution.files().iter().map(|file| (file.id, rest.len())))
                    }
                    (Some(rest), _) if may_define(import, document.dialect, rest) => result = Lookup::Unknown,
                    (Some(_), _) => {}
                }
            }
        }
        result
    }

    /// Each type of a kind that a file can name, with the name to write there. The nearest come first.
    pub fn visible(&self, file: FileId, kind: TypeKind) -> IndexMap<TypeId, String> {
        let mut queue = VecDeque::from([(file, String::new())]);
        let mut last = vec![builtin::PRIMITIVES.id];
        if !self.version(file).is_2() {
            last.extend(Some(builtin::NON_NORMATIVE.id).filter(|id| self.members.contains_key(id)));
            last.extend(self.normative.iter().rev().map(|file| file.id).chain([self.importer]));
        }
        let (mut seen, mut visible) = (HashSet::new(), IndexMap::default());
        let shared = self.shared.get(&kind).filter(|_| !self.version(file).is_2());
        visible.extend(shared.into_iter().flatten().map(|(name, &id)| (id, name.to_string())));
        while let Some((next, prefix)) = queue.pop_front().or_else(|| last.pop().map(|id| (id, String::new()))) {
            if !seen.insert(next) {
                continue;
            }
            for definition in self
                .file(next)
                .document()
                .types
                .iter()
                .filter(|definition| definition.kind == kind)
            {
                let name = format!("{prefix}{}", definition.name);
                if let Lookup::Found(id) = self.lookup(file, kind, &name) {
                    visible.entry(id).or_insert(name);
                }
            }
            for (import, resolution) in self.imports(next) {
                for imported in resolution.files() {
                    match &import.prefix {
                        None => queue.push_front((imported.id, prefix.clone())),
                        Some(own) => queue.push_back((imported.id, format!("{prefix}{own}:"))),
                    }
                }
            }
        }
        visible
    }
}

/// Whether an import that is not at hand may define a name. Of one that comes with the tools, that is known.
fn may_define(import: &Import, dialect: &Dialect, name: &str) -> bool {
    let supplied = match &import.source {
        Some(ImportSource::Archive { archive, .. }) => dialect.supplied_import(&archive.name),
        _ => None,
    };
    supplied.is_none_or(|supplied| supplied.types.iter().any(|beginning| name.starts_with(beginning)))
}

fn has_primitive(version: Version, name: &str) -> bool {
    let of_the_other_version: &[&str] = if version.is_2() {
        &["range", "null"]
    } else {
        &["bytes", "nil", "scalar"]
    };
    !of_the_other_version.contains(&name)
}
