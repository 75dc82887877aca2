//! Brings the types, functions and repositories of the implementations into the new file, without clashes.
//!
//! An implementation's own definitions are copied, and its imports are added. A file whose names would clash is copied
//! too, and a profile goes into a namespace. A copy that is the same as one already there is dropped, and one that
//! differs gets another name.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use tela_text::collections::IndexMap;
use tela_text::{self, FileId, Span, path};
use tela_tosca::ast::{Call, Import, ImportSource, TypeKind};
use tela_tosca::project::{File, Resolution, Scope, TypeId};
use tela_tosca::topology::SemanticModel;
use tela_tosca::types::{Meaning, Symbol, Wanted};
use tela_yaml::{Entry, Name, Node, Path, Step, Value};

use super::local_files::local_files;

/// A top-level section of a file, and a name in it.
type Key = (&'static str, String);

#[derive(Default)]
pub(super) struct Vocabulary {
    /// The path of the entry file, from whose folder all paths lead.
    home: String,
    /// What the new file imports, each with its namespace.
    imported: Vec<(Source, Option<String>)>,
    added_imports: Vec<Value>,
    /// The positions of the entry file's imports of implementations, whose contents come along instead.
    dropped_imports: Vec<usize>,
    /// The definitions that the new file can name with no namespace.
    known: HashMap<Key, Node>,
    copies: Vec<(Key, Value)>,
    copied_files: IndexMap<FileId, Arc<File>>,
    /// Whether the files of the project that would be imported are copied instead.
    stands_alone: bool,
    /// The name in the new file of each definition that was copied or went into a namespace, by the place of its name.
    names: HashMap<Span, String>,
    /// The places of the names of those that were copied, and not dropped as the same as another.
    copied_names: HashSet<Span>,
    /// The new text of scalars.
    spellings: HashMap<Span, String>,
    /// For each service, the definition that each name of a template, a group or the like refers to.
    meanings: HashMap<(FileId, Span), Span>,
}

/// What an import brings. Copies of one file count as that file.
#[derive(PartialEq, Eq)]
enum Source {
    Files(Vec<tela_text::Source>),
    Absent(String),
}

impl Source {
    fn of(import: &Import, resolution: &Resolution) -> Self {
        match (resolution.files(), &import.source) {
            ([], Some(source)) => Self::Absent(source.name().to_string()),
            (files, _) => Self::Files(files.iter().map(|file| file.source.clone()).collect()),
        }
    }
}

impl Vocabulary {
    pub fn new<'a>(
        root: SemanticModel,
        implementations: impl Iterator<Item = SemanticModel<'a>>,
        stands_alone: bool,
    ) -> Self {
        let (scope, entry) = (&root.types.scope, root.entry());
        let mut vocabulary = Self {
            home: entry.path.clone(),
            known: definitions(entry).map(known).collect(),
            stands_alone,
            ..Self::default()
        };
        let mut dropped = Vec::new();
        for (position, (import, resolution)) in scope.imports(entry.id).enumerate() {
            match resolution.files() {
                [file] if import.prefix.is_none() && file.document().substitution_mappings().is_some() => {
                    vocabulary.dropped_imports.push(position);
                    dropped.push(file);
                }
                files if vocabulary.takes_in(root, import, resolution) => {
                    vocabulary.dropped_imports.push(position);
                    dropped.extend(files);
                }
                _ => vocabulary.enter(scope, import, resolution, import.prefix.as_ref().map(Name::to_string)),
            }
        }
        vocabulary.copied_files.insert(entry.id, scope.entry().clone());
        dropped.into_iter().for_each(|file| vocabulary.copy(root, file));
        vocabulary.respell(root, entry, &[]);
        let mut seen = HashSet::new();
        for model in implementations.filter(|model| seen.insert(model.entry().id)) {
            vocabulary.copy(model, model.entry());
            vocabulary.index(model);
        }
        vocabulary.index(root);
        vocabulary
    }

    pub fn spelling(&self, scalar: Span) -> Option<&str> {
        self.spellings.get(&scalar).map(String::as_str)
    }

    /// The definition that a scalar refers to in a service.
    pub fn definition(&self, service: FileId, scalar: Span) -> Option<Span> {
        self.meanings.get(&(service, scalar)).copied()
    }

    pub fn respelt(&self, node: &Node) -> Value {
        Value::substituted(node, &|node| {
            self.spelling(node.span())
                .filter(|_| node.scalar().is_some())
                .map(Value::text)
        })
    }

    /// The entry file with all that has come along.
    pub fn file(&self, root: SemanticModel) -> Value {
        let mut file = root
            .entry()
            .document()
            .root
            .as_ref()
            .map_or(Value::Null, |root| self.respelt(root));
        for &position in self.dropped_imports.iter().rev() {
            file.take(&Path::of(&["imports"]).join(position));
        }
        self.added_imports
            .iter()
            .for_each(|import| file.push(&["imports"], import.clone()));
        if !self.dropped_imports.is_empty() && file.get("imports").is_some_and(Value::is_hollow) {
            file.take(&Path::of(&["imports"]));
        }
        self.copies
            .iter()
            .for_each(|((section, name), definition)| file.put(&[section, name], definition.clone()));
        file
    }

    fn index(&mut self, model: SemanticModel) {
        for reference in model
            .index
            .references
            .iter()
            .filter(|reference| !matches!(reference.expected.0, Symbol::Type(_) if reference.expected.1.is_none()))
        {
            if let Meaning::Defined(definition) = reference.meaning {
                self.meanings
                    .insert((model.entry().id, reference.name.span()), definition);
            }
        }
    }

    /// Whether an import is of files of the project whose definitions the new file is to hold itself.
    fn takes_in(&self, model: SemanticModel, import: &Import, resolution: &Resolution) -> bool {
        let is_local = match &import.source {
            Some(ImportSource::File { url, repository }) => repository.is_none() && !url.contains("://"),
            source => matches!(source, Some(ImportSource::Profile(_))),
        };
        let fits =
            |file: &Arc<File>| !file.is_builtin() && file.document().version.is_compatible_with(model.entry_version());
        self.stands_alone && is_local && !resolution.files().is_empty() && resolution.files().iter().all(fits)
    }

    /// The name in the new file of a type that was copied or went into a namespace.
    pub fn new_name(&self, definition: &Name) -> Option<&str> {
        self.names.get(&definition.span()).map(String::as_str)
    }

    /// What the new file calls a type of one of the services.
    pub fn type_name(&self, root: SemanticModel, model: SemanticModel, id: TypeId) -> String {
        let (name, kind) = (model.types.name(id), model.types.scope.definition(id).kind);
        let visible = |there: SemanticModel| {
            there
                .visible(kind)
                .swap_remove(&there.types.scope.counterpart(&model.types.scope, id)?)
        };
        let imported = || {
            visible(root)
                .or_else(|| visible(model))
                .unwrap_or_else(|| name.to_string())
        };
        self.new_name(name).map_or_else(imported, str::to_owned)
    }

    /// The files whose definitions the new file holds.
    pub fn copied_files(&self) -> impl Iterator<Item = &Arc<File>> {
        self.copied_files.values()
    }

    /// The path in the new file of something within a definition that was copied from a file.
    pub fn place_of_copy(&self, file: &File, path: &Path) -> Option<Path> {
        let [Step::Key(section), Step::Key(name), rest @ ..] = &path.0[..] else {
            return None;
        };
        let key = file.document().root.as_ref()?.get(section)?.entry(name)?.key.span();
        let new = self.names.get(&key).filter(|_| self.copied_names.contains(&key))?;
        Some(Path::of(&[section, new]).then(&Path(rest.to_vec())))
    }

    /// Notes an import of the new file.
    fn enter(&mut self, scope: &Scope, import: &Import, resolution: &Resolution, prefix: Option<String>) {
        if prefix.is_none() {
            for file in scope.merged(resolution.files()) {
                self.imported.push((Source::Files(vec![file.source.clone()]), None));
                definitions(file)
                    .map(known)
                    .for_each(|(key, body)| _ = self.known.entry(key).or_insert(body));
            }
        }
        self.imported.push((Source::of(import, resolution), prefix));
    }

    /// Copies the definitions of a file, and sees to it that the names in it keep their meanings.
    fn copy(&mut self, model: SemanticModel, file: &File) {
        if self
            .copied_files
            .insert(file.id, model.types.scope.file(file.id).clone())
            .is_some()
        {
            return;
        }
        let imports = model.types.scope.imports(file.id);
        let prefixes: Vec<(String, String)> = imports
            .filter_map(|(import, resolution)| self.import(model, import, resolution))
            .collect();
        let mut fresh: Vec<(&'static str, &Entry)> = Vec::new();
        let mut twins: Vec<(&'static str, &Entry)> = definitions(file).collect();
        // A definition is the same as a known one only if what it names is the same too.
        loop {
            self.respell(model, file, &prefixes);
            let differs = |(section, entry): &mut (&'static str, &Entry)| {
                self.known
                    .get(&known((section, entry)).0)
                    .is_none_or(|other| self.respelt(other) != self.respelt(&entry.value))
            };
            let others: Vec<(&'static str, &Entry)> = twins.extract_if(.., differs).collect();
            if others.is_empty() {
                break;
            }
            for &(section, entry) in &others {
                let name = self.free_name(model, file, section, entry.key.text().unwrap_or_default());
                self.known.insert((section, name.clone()), entry.value.clone());
                self.names.insert(entry.key.span(), name);
            }
            fresh.extend(others);
        }
        for (_, twin) in twins {
            self.names
                .insert(twin.key.span(), twin.key.text().unwrap_or_default().to_owned());
        }
        for (section, entry) in fresh {
            self.copied_names.insert(entry.key.span());
            self.copies.push((
                (section, self.names[&entry.key.span()].clone()),
                self.respelt(&entry.value),
            ));
        }
    }

    fn free_name(&self, model: SemanticModel, file: &File, section: &'static str, name: &str) -> String {
        // In 1.x, a type of this name would hide the normative one from the other services.
        let kind = TypeKind::ALL.into_iter().find(|kind| kind.keyname() == section);
        let is_short_name =
            |name: &String| kind.is_some_and(|kind| model.types.scope.short_names(kind).any(|short| short == name));
        let qualified = format!("{}.{name}", path::stem(&file.path));
        let mut names = [name.to_owned(), qualified.clone()]
            .into_iter()
            .chain((2..).map(|number| format!("{qualified}{number}")));
        names
            .find(|name| !self.known.contains_key(&(section, name.clone())) && !is_short_name(name))
            .unwrap_or_default()
    }

    /// Makes what an import brings available. For one with a namespace, gives the old and the new start of its names.
    fn import(&mut self, model: SemanticModel, import: &Import, resolution: &Resolution) -> Option<(String, String)> {
        let (scope, source) = (&model.types.scope, Source::of(import, resolution));
        let merged = scope.merged(resolution.files());
        let clashes = |file: &&Arc<File>| {
            let is_there = self
                .imported
                .contains(&(Source::Files(vec![file.source.clone()]), None));
            let is_service = file.document().service.is_some();
            self.copied_files.contains_key(&file.id)
                || is_service
                || (!is_there && definitions(file).any(|definition| self.known.contains_key(&known(definition).0)))
        };
        let is_profile = matches!(import.source, Some(ImportSource::Profile(_)));
        let must_move = import.prefix.is_none() && merged.iter().any(clashes);
        let prefix = match self.imported.iter().find(|(imported, _)| *imported == source) {
            Some((_, prefix)) => prefix.clone(),
            None if (must_move && !is_profile) || self.takes_in(model, import, resolution) => {
                resolution.files().iter().for_each(|file| self.copy(model, file));
                return None;
            }
            None => {
                let stem = import.prefix.as_deref().or(must_move.then_some("profile"));
                let is_free = |prefix: &String| self.imported.iter().all(|(_, other)| other.as_ref() != Some(prefix));
                let prefix = stem.and_then(|stem| {
                    [stem.to_owned()]
                        .into_iter()
                        .chain((2..).map(|number| format!("{stem}{number}")))
                        .find(is_free)
                });
                self.added_imports
                    .extend(self.written_import(model, import, resolution, prefix.as_deref()));
                self.enter(scope, import, resolution, prefix.clone());
                prefix
            }
        };
        let start = prefix.map_or(String::new(), |prefix| prefix + ":");
        if import.prefix.is_none() && !start.is_empty() {
            let moved = merged.into_iter().flat_map(|file| definitions(file));
            self.names.extend(moved.map(|(_, entry)| {
                (
                    entry.key.span(),
                    format!("{start}{}", entry.key.text().unwrap_or_default()),
                )
            }));
        }
        import.prefix.as_ref().map(|old| (old.to_string(), start))
    }

    fn written_import(
        &self,
        model: SemanticModel,
        import: &Import,
        resolution: &Resolution,
        prefix: Option<&str>,
    ) -> Option<Value> {
        let language = model.language();
        let mut entries = match import.source.as_ref()? {
            ImportSource::Profile(name) => vec![("profile", Value::text(name))],
            ImportSource::Archive { written, archive } => {
                return Some(Value::Text(
                    archive
                        .version
                        .as_ref()
                        .map_or(written.to_string(), |_| archive.to_string()),
                ));
            }
            ImportSource::Parent(_) => return None,
            ImportSource::File { url, repository } => {
                let is_local = repository.is_none() && !url.contains("://");
                let found = resolution
                    .files()
                    .first()
                    .filter(|_| is_local)
                    .map(|file| path::relative(&self.home, &file.path));
                let url = Value::Text(found.unwrap_or(url.to_string()));
                if repository.is_none() && prefix.is_none() {
                    return Some(url);
                }
                let repository = repository.as_ref().map(|name| ("repository", Value::text(name)));
                [(language.import_location_keyname, url)]
                    .into_iter()
                    .chain(repository)
                    .collect()
            }
        };
        entries.extend(prefix.map(|prefix| (language.import_namespace_keyname, Value::text(prefix))));
        Some(Value::map(entries))
    }

    /// Works out the new text of each name of a type, a function or a repository in a file, and of each path in it.
    fn respell(&mut self, model: SemanticModel, file: &File, prefixes: &[(String, String)]) {
        let (types, topology, scope) = (model.types, model.topology, &model.types.scope);
        let is_here = |name: &Name| name.span().file == file.id;
        let of_types =
            model
                .index
                .references
                .iter()
                .filter_map(|reference| match (reference.expected, reference.meaning) {
                    ((Symbol::Type(_), _) | (_, Some(Symbol::Type(_))), Meaning::Defined(span)) => {
                        Some((&reference.name, Some(span)))
                    }
                    ((Symbol::Type(_), _), _) => Some((&reference.name, None)),
                    _ => None,
                });
        let of_capabilities = topology
            .relationships
            .iter()
            .filter_map(|relationship| match relationship.capability {
                Wanted::OfType(id) => Some((
                    relationship.assignment.capability.as_ref()?,
                    Some(types.name(id).span()),
                )),
                _ => None,
            });
        let of_repositories = topology
            .repositories
            .iter()
            .map(|name| (name, scope.repository(name.span().file, name).found().map(Name::span)));
        let calls: Vec<Call> = file
            .document()
            .root
            .iter()
            .flat_map(|root| Call::all(root, file.document().version))
            .collect();
        let of_functions = calls.iter().map(|call| {
            (
                &call.name,
                scope
                    .function(file.id, call.bare_name())
                    .found()
                    .map(|function| function.name.span()),
            )
        });

        for (name, definition) in of_types
            .chain(of_capabilities)
            .chain(of_repositories)
            .chain(of_functions)
            .filter(|(name, _)| is_here(name))
        {
            let bare = name.trim_start_matches('$');
            let in_namespace = |(old, new): &(String, String)| {
                Some(format!("{new}{}", bare.strip_prefix(old)?.strip_prefix([':', '.'])?))
            };
            let own = definition.and_then(|span| self.names.get(&span).cloned());
            let new = if definition.is_some_and(|span| span.file == file.id) {
                own
            } else {
                prefixes.iter().find_map(in_namespace).or(own)
            };
            self.spellings
                .extend(new.map(|new| (name.span(), format!("{}{new}", &name[..name.len() - bare.len()]))));
        }
        if path::folder(&file.path) != path::folder(&self.home) {
            for (name, path) in local_files(model, file) {
                self.spellings.insert(name.span(), path::relative(&self.home, &path));
            }
        }
    }
}

/// What a file defines for itself and for those that import it, each with its section.
fn definitions(file: &File) -> impl Iterator<Item = (&'static str, &Entry)> {
    let document = file.document();
    let sections = TypeKind::ALL
        .into_iter()
        .map(TypeKind::keyname)
        .chain(["functions", "repositories"]);
    let own = sections.flat_map(move |section| {
        document
            .root
            .iter()
            .filter_map(move |root| root.get(section))
            .flat_map(Node::entries)
            .map(move |entry| (section, entry))
    });
    let of_service = document
        .service_node()
        .and_then(|service| service.get("functions"))
        .map_or(&[][..], Node::entries);
    own.chain(of_service.iter().map(|entry| ("functions", entry)))
}

fn known((section, entry): (&'static str, &Entry)) -> (Key, Node) {
    (
        (section, entry.key.text().unwrap_or_default().to_owned()),
        entry.value.clone(),
    )
}
