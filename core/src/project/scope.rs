//! The files that an entry file reaches, and what each name means in each of them.

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;

use super::builtin::{self, ShortNames};
use super::{File, Missing, Project, Resolution, path};
use crate::grammar::Version;
use crate::model::{FunctionDefinition, Import, TypeDefinition, TypeKind};
use crate::tables::{IndexMap, IndexSet};
use crate::text::{FileId, Span};
use crate::yaml::Name;

/// A type's position among all the definitions in scope.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct TypeId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lookup<T = TypeId> {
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
struct Member {
    file: Arc<File>,
    first_type: usize,
    imports: Vec<Resolution>,
}

#[derive(Debug)]
pub(crate) struct Scope {
    /// The entry file comes first.
    members: IndexMap<FileId, Member>,
    definitions: Vec<Arc<TypeDefinition>>,
    /// One set for all the 1.x files, so that they agree on what a normative type is.
    normative: Vec<Arc<File>>,
    short_names: ShortNames,
    /// The file whose types a 1.x file also sees: the entry file, or the one that an implementation counts on.
    importer: FileId,
    /// The trial values for the entry file's inputs.
    pub trial: Option<Arc<File>>,
    /// All the files, among which may be profiles that nothing imports yet.
    pub project: Project,
}

impl Scope {
    pub fn new(project: &Project, entry: &Arc<File>) -> Self {
        let mut scope = Self {
            members: IndexMap::default(),
            definitions: Vec::new(),
            normative: Vec::new(),
            short_names: ShortNames::new(),
            importer: entry.id,
            trial: project.trial.clone().map(|(path, source)| File::of_values(&path, source, entry.document().version)),
            project: project.clone(),
        };
        scope.add([entry.clone(), builtin::PRIMITIVES.clone()].into(), entry);
        if let Some(importer) = scope.needed_importer() {
            scope.importer = importer.id;
            scope.add([importer].into(), entry);
        }
        scope
    }

    /// Adds some files, and all that they import.
    fn add(&mut self, mut queue: VecDeque<Arc<File>>, entry: &File) {
        while let Some(file) = queue.pop_front() {
            if self.members.contains_key(&file.id) {
                continue;
            }
            let document = file.document();
            if !document.version.is_2() && self.normative.is_empty() {
                self.normative.extend((document.version < Version::V1_3).then(|| builtin::LEGACY.clone()));
                self.normative.push(builtin::NORMATIVE.clone());
                queue.extend(self.normative.iter().cloned());
            }
            let resolve = |import: &Import| {
                import
                    .source
                    .as_ref()
                    .map_or(Resolution::Malformed, |source| self.project.resolve(source, &file, entry))
            };
            let imports: Vec<Resolution> = document.imports.iter().map(resolve).collect();
            queue.extend(imports.iter().flat_map(Resolution::files).cloned());
            let first_type = self.definitions.len();
            self.definitions.extend(document.types.iter().cloned());
            self.members.insert(file.id, Member { file, first_type, imports });
        }
        self.short_names = builtin::short_names(&self.normative);
    }

    /// A 1.x implementation that does not itself import its node type is seen with a file that imports it.
    fn needed_importer(&self) -> Option<Arc<File>> {
        let entry = self.entry();
        let node_type = entry.document().substitution_mappings()?.node_type.as_ref()?;
        if entry.document().version.is_2() || self.lookup(entry.id, TypeKind::Node, node_type) != Lookup::Undefined {
            return None;
        }
        let imports_it = |file: &&Arc<File>| {
            let mut sources = file.document().imports.iter().filter_map(|import| import.source.as_ref());
            sources.any(|source| self.project.resolve(source, file, file).files().iter().any(|own| own.id == entry.id))
        };
        let naming = self.project.files().filter(|file| file.source.text().contains(path::file_name(&entry.path)));
        naming.filter(imports_it).min_by_key(|file| &file.path).cloned()
    }

    pub fn entry(&self) -> &Arc<File> {
        &self.members[0].file
    }

    pub fn file(&self, id: FileId) -> &Arc<File> {
        // The trial values and the settings are no members, but problems have places in them.
        let outsider = || {
            let mut files = self.trial.iter().chain(self.project.settings_file(&self.entry().path));
            files.find(|file| file.id == id)
        };
        self.members.get(&id).map(|member| &member.file).or_else(outsider).unwrap_or_else(|| &self.members[&id].file)
    }

    pub fn version(&self, file: FileId) -> Version {
        self.file(file).document().version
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
        let places = self.members.values().flat_map(|member| &member.imports).flat_map(|resolution| match resolution {
            Resolution::Missing(places) => places.as_slice(),
            _ => &[],
        });
        places.cloned().collect::<IndexSet<Missing>>().into_iter().collect()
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

    /// Whether a type is one of the normative ones of 1.x, as they are built in.
    pub fn is_normative_type(&self, id: TypeId) -> bool {
        self.normative.iter().any(|file| file.id == self.definition(id).name.span().file)
    }

    /// The name in the 2.0 profile of what takes the place of a normative type.
    pub fn successor(&self, id: TypeId) -> Option<&'static Name> {
        self.is_normative_type(id).then(|| builtin::successor(self.definition(id)))?
    }

    /// Each normative type with its successor, if both are in scope.
    pub fn successions(&self) -> impl Iterator<Item = (TypeId, TypeId)> {
        let has_both = !self.normative.is_empty()
            && self.all_files().filter(|file| file.is_builtin()).count() > 1 + self.normative.len();
        let pair =
            |id: TypeId| Some((id, self.own(builtin::SIMPLE_2.id, self.definition(id).kind, self.successor(id)?)?));
        self.type_ids().take_while(move |_| has_both).filter_map(pair)
    }

    /// The type whose definition holds a span.
    pub fn type_around(&self, span: Span) -> Option<TypeId> {
        let member = self.members.get(&span.file)?;
        let position = member.file.document().types.iter().position(|own| own.span().contains(span))?;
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
        self.own(home.id, *kind, name)
            .or_else(|| self.files().filter(is_copy).find_map(|file| self.own(file.id, *kind, name)))
    }

    /// Some files, and those that they import with no namespace, directly or not.
    pub fn merged(&self, files: &[Arc<File>]) -> Vec<&Arc<File>> {
        let mut found: IndexSet<FileId> = files.iter().map(|file| file.id).collect();
        let mut next = 0;
        while let Some(&file) = found.get_index(next) {
            next += 1;
            let unprefixed = self.imports(file).filter(|(import, _)| import.prefix.is_none());
            found.extend(unprefixed.flat_map(|(_, resolution)| resolution.files()).map(|file| file.id));
        }
        found.into_iter().map(|id| self.file(id)).collect()
    }

    /// Whether a file is the project's to change, as opposed to built in or part of a profile.
    pub fn is_own(&self, file: FileId) -> bool {
        let profiles: Vec<Arc<File>> = self.files().filter(|file| file.document().profile.is_some()).cloned().collect();
        !self.file(file).is_builtin() && self.merged(&profiles).iter().all(|part| part.id != file)
    }

    /// What a type's name means in a file.
    pub fn lookup(&self, file: FileId, kind: TypeKind, name: &str) -> Lookup {
        let version = self.version(file);
        let plain = if version.is_2() { name } else { builtin::plain_primitive_name(name) };
        let primitive = self.own(builtin::PRIMITIVES.id, kind, plain).filter(|_| has_primitive(version, plain));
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
        let own = if self.file(file).is_builtin() { Lookup::Undefined } else { self.search(file, kind, name) };
        let is_importer = file != self.importer && !self.version(self.importer).is_2();
        own.or_else(|| if is_importer { self.search(self.importer, kind, name) } else { Lookup::Undefined }).or_else(
            || {
                self.normative
                    .iter()
                    .find_map(|file| self.own(file.id, kind, name))
                    .map_or(Lookup::Undefined, Lookup::Found)
            },
        )
    }

    fn own(&self, file: FileId, kind: TypeKind, name: &str) -> Option<TypeId> {
        let member = self.members.get(&file)?;
        member.file.document().type_position(kind, name).map(|position| TypeId(member.first_type + position))
    }

    fn search(&self, file: FileId, kind: TypeKind, name: &str) -> Lookup {
        self.find(file, name, |file, name| self.own(file, kind, name))
    }

    /// The function that a name, without its `$`, means in a file.
    pub fn function(&self, file: FileId, name: &str) -> Lookup<&FunctionDefinition> {
        self.find(file, name, |file, name| {
            self.file(file).document().all_functions().find(|function| function.name.as_str() == name)
        })
    }

    /// The definition outside a service template that one inside it refines (2.0 section 10.4).
    pub fn refined_function(&self, name: &Name) -> Option<&FunctionDefinition> {
        let outside = |file: FileId, name: &str| {
            self.file(file).document().functions.iter().find(|function| function.name.as_str() == name)
        };
        self.find(name.span().file, name, outside).found()
    }

    pub fn repository(&self, file: FileId, name: &str) -> Lookup<&Name> {
        let own = |file: FileId, name: &str| {
            self.file(file).document().repositories.iter().map(|(own, _)| own).find(|own| own.as_str() == name)
        };
        self.find(file, name, own).or_else(|| self.find(self.entry().id, name, own))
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
        self.normative.iter().any(|file| self.own(file.id, kind, name).is_some())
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
                        rest.strip_prefix(':').or(rest.strip_prefix('.').filter(|_| !document.version.is_2()))
                    }),
                };
                match (rest, resolution) {
                    (None, _) => {}
                    (Some(rest), Resolution::Found(files)) => {
                        visited.extend(files.iter().map(|file| (file.id, rest.len())))
                    }
                    (Some(_), _) => result = Lookup::Unknown,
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
            last.extend(self.normative.iter().rev().map(|file| file.id).chain([self.importer]));
        }
        let (mut seen, mut visible) = (HashSet::new(), IndexMap::default());
        while let Some((next, prefix)) = queue.pop_front().or_else(|| last.pop().map(|id| (id, String::new()))) {
            if !seen.insert(next) {
                continue;
            }
            for definition in self.file(next).document().types.iter().filter(|definition| definition.kind == kind) {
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

impl Resolution {
    pub fn files(&self) -> &[Arc<File>] {
        match self {
            Self::Found(files) => files,
            _ => &[],
        }
    }
}

fn has_primitive(version: Version, name: &str) -> bool {
    let of_the_other_version: &[&str] = if version.is_2() { &["range", "null"] } else { &["bytes", "nil", "scalar"] };
    !of_the_other_version.contains(&name)
}
