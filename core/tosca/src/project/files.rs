//! The files of a project. Each is parsed when it is first needed, and again only after it changes.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use tela_text::collections::IndexMap;
use tela_text::{Cursor, FileId, Fingerprint, Lines, Region, Source, Span, path};
use tela_yaml::{Draft, DraftError, Node, Reach, Tree};

use super::unreadable::Unread;
use super::{Choices, META_PATHS, Meta, Settings, builtin};
use crate::ast::Document;
use crate::diagnostic::{Diagnostic, Rule};
use crate::dialect::{Dialect, Specimen};
use crate::grammar::{CUSTOMARY_ORDER, Version};

/// The paths of files that are there but are not read, each with its fingerprint if that is known.
pub type Binaries = BTreeMap<String, Option<Fingerprint>>;

/// A set of files by path. It does no I/O: the caller puts in what [`ProjectFiles::missing`]
/// asks for.
#[derive(Clone, Debug, Default)]
pub struct ProjectFiles {
    /// A file's position is its id, so a removed file leaves a gap.
    files: IndexMap<String, Option<Arc<File>>>,
    pub root: Option<String>,
    pub libraries: Vec<String>,
    pub trial: Option<(String, Source)>,
    /// Whether the trial values are all that a deployment gets.
    pub has_all_inputs: bool,
    choices: Choices,
    pub is_strict: bool,
    /// The paths of the files that are there but not read, if all are known.
    pub binaries: Option<Arc<Binaries>>,
    pub(super) unread: Vec<Unread>,
}

#[derive(Debug)]
pub struct File {
    pub id: FileId,
    pub path: String,
    pub source: Source,
    /// An earlier text with its root, from which this one is read more quickly.
    earlier: Option<(Source, Node)>,
    /// The dialect to read it in, in place of the one that it shows signs of.
    dialect: Option<&'static Dialect>,
    /// Whether entries with syntax errors are skipped. Otherwise one such error leaves the document empty.
    recovers: bool,
    document: OnceLock<Document>,
    /// The same file, read in each other dialect that has been asked for.
    readings: [OnceLock<Arc<File>>; Dialect::COUNT],
    settings: OnceLock<Settings>,
    lines: OnceLock<Lines>,
}

impl File {
    pub(super) fn new(id: FileId, path: &str, source: Source) -> Arc<Self> {
        Arc::new(Self::unread(id, path, source))
    }

    fn unread(id: FileId, path: &str, source: Source) -> Self {
        Self {
            id,
            path: path.to_owned(),
            source,
            earlier: None,
            dialect: None,
            recovers: false,
            document: OnceLock::new(),
            readings: Default::default(),
            settings: OnceLock::new(),
            lines: OnceLock::new(),
        }
    }

    fn after(old: Option<&Self>, id: FileId, path: &str, source: Source) -> Self {
        let earlier = old.and_then(|old| {
            let root = old
                .document
                .get()
                .filter(|document| document.is_plain)
                .and_then(|document| document.root.clone());
            root.map(|root| (old.source.clone(), root))
                .or_else(|| old.earlier.clone())
        });
        Self {
            earlier,
            ..Self::unread(id, path, source)
        }
    }

    /// The trial values for the inputs of a service.
    pub(super) fn of_values(path: &str, source: Source, version: Version) -> Arc<Self> {
        let id = FileId(u32::MAX);
        let document = Document::of_values(id, source.text(), version).into();
        Arc::new(Self {
            document,
            ..Self::unread(id, path, source)
        })
    }

    /// The same file as the tools of a dialect read it. Only 1.x has dialects.
    pub(super) fn read_as<'f>(self: &'f Arc<Self>, dialect: &'static Dialect) -> &'f Arc<Self> {
        if self.document().dialect == dialect || self.document().version.is_2() {
            return self;
        }
        self.readings[dialect.position()].get_or_init(|| {
            Arc::new(Self {
                dialect: Some(dialect),
                recovers: self.recovers,
                ..Self::after(Some(self), self.id, &self.path, self.source.clone())
            })
        })
    }

    pub fn document(&self) -> &Document {
        self.document.get_or_init(|| {
            let (path, text) = (self.path.as_str(), self.source.text());
            if let Some(document) = Document::of_conflicts(self.id, &self.source) {
                return document;
            }
            let revised = self
                .earlier
                .as_ref()
                .filter(|_| text.len() <= Source::LIMIT)
                .and_then(|(old, root)| Tree::revised(old.text(), root, text));
            let tree = revised.map_or_else(|| tela_yaml::parse(self.id, text), Ok);
            let choose_dialect = |root: &Node| match self.dialect {
                _ if self.is_builtin() => Dialect::standard(),
                Some(dialect) => dialect,
                None => Dialect::of(Specimen { path, text, root }),
            };
            if self.recovers
                && let Some(recovery) = tela_yaml::recover(self.id, text)
            {
                return Document::of_recovery(self.id, recovery, choose_dialect);
            }
            Document::of_tree(self.id, tree, choose_dialect)
        })
    }

    /// A draft of its TOSCA definitions.
    pub fn draft(&self, reach: Reach) -> Result<Draft, DraftError> {
        Ok(Draft::new(self.id, self.source.text(), reach, CUSTOMARY_ORDER)?.below(self.document().envelope))
    }

    pub fn region(&self, span: Span) -> Region {
        self.lines().region(&self.path, self.source.text(), span)
    }

    pub fn offset(&self, cursor: &Cursor) -> Option<usize> {
        self.lines().offset(self.source.text(), cursor)
    }

    fn lines(&self) -> &Lines {
        self.lines.get_or_init(|| Lines::new(self.source.text()))
    }

    /// Whether its text says that it is TOSCA. It is not parsed for this.
    pub fn is_tosca(&self) -> bool {
        Dialect::is_mentioned_in(self.source.text()) && !self.is_settings()
    }

    pub fn is_settings(&self) -> bool {
        Settings::is_file(&self.path, self.source.text())
    }

    /// Its text, read as settings.
    pub fn settings(&self) -> &Settings {
        self.settings.get_or_init(|| Settings::read(self))
    }

    pub fn is_builtin(&self) -> bool {
        self.id.0 < builtin::COUNT
    }

    /// The profile that the file declares. A file whose text lacks `hint` is not parsed for this.
    pub fn profile(&self, hint: &str) -> Option<&str> {
        let text = self.source.text();
        (self.document.get().is_some() || (text.contains("profile") && text.contains(hint)))
            .then(|| self.document().profile.as_deref())?
    }
}

impl ProjectFiles {
    /// A project with no files.
    pub fn new() -> Self {
        Self::default()
    }

    /// A project whose imports that start with `/` are looked for in `folder` before the entry file's own folder.
    pub fn rooted(folder: &str) -> Self {
        Self {
            root: Some(folder.to_owned()),
            ..Self::default()
        }
    }

    /// Adds a file, or replaces the one at that path. Paths use `/`.
    pub fn insert(&mut self, path: &str, source: impl Into<Source>) {
        let slot = self.files.entry(path.to_owned());
        let id = FileId(builtin::COUNT + slot.index() as u32);
        let slot = slot.or_default();
        *slot = Some(Arc::new(File::after(slot.as_deref(), id, path, source.into())));
    }

    /// Whether two paths differ at most in letter case, in the kind of slash, or in how accents are encoded. An import
    /// gets a hint if the project has such a path, so a caller that reads files on demand should add those too.
    pub fn are_alike(path: &str, other: &str) -> bool {
        path::is_alike(path, other)
    }

    /// Where the `TOSCA.meta` of a package around a file may be, each with the root of that package. It has to be in
    /// the project to be upgraded.
    pub fn meta_places(file: &str) -> Vec<(String, String)> {
        path::folders_above(file)
            .flat_map(|root| META_PATHS.map(|meta| (root.to_owned(), path::join(root, meta))))
            .collect()
    }

    /// A copy of the project in which one file is read without the entries that have syntax errors. Returns `None` if
    /// the file is well-formed, or if what is left of it is not TOSCA.
    ///
    /// The copy is for showing the file while it is half typed. A rewrite must not use it, or it would lose those entries.
    pub fn recovering(&self, path: &str) -> Option<Self> {
        let file = self.file(path)?;
        let is_syntax_error = |diagnostic: &Diagnostic| diagnostic.rule == Rule::YamlSyntax;
        if file.document().root.is_some() || !file.document().diagnostics.iter().any(is_syntax_error) {
            return None;
        }
        let recovered = File {
            recovers: true,
            ..File::unread(file.id, &file.path, file.source.clone())
        };
        recovered.document().root.as_ref()?;
        let mut project = self.clone();
        project.files.insert(file.path.clone(), Some(Arc::new(recovered)));
        Some(project)
    }

    /// Takes a file out, if it is there.
    pub fn remove(&mut self, path: &str) {
        self.files.get_mut(path).and_then(Option::take);
    }

    /// Gives trial values for the inputs of whichever service is analysed, as a YAML map. They are checked, and stand
    /// in for the inputs' defaults. Their problems are reported under `path`.
    pub fn try_inputs(&mut self, path: &str, values: impl Into<Source>) {
        self.trial = Some((path.to_owned(), values.into()));
        self.has_all_inputs = false;
    }

    /// Like [`Self::try_inputs`], for values that are all that a deployment gets. A required input must be among them.
    pub fn give_inputs(&mut self, path: &str, values: impl Into<Source>) {
        self.try_inputs(path, values);
        self.has_all_inputs = true;
    }

    /// The trial values, if there are any.
    pub fn tried_inputs(&self) -> Option<&Source> {
        self.trial.as_ref().map(|(_, values)| values)
    }

    /// Says which implementation or node to take where several match.
    pub fn choose(&mut self, choices: Choices) {
        self.choices = choices;
    }

    /// Turns the style rules on or off. They give warnings.
    pub fn check_style(&mut self, is_strict: bool) {
        self.is_strict = is_strict;
    }

    /// Says that all the files of the project are known, and which of them are there without being read. An artifact
    /// whose file is then not there is a warning.
    pub fn hold(&mut self, binaries: Option<Binaries>) {
        self.binaries = binaries.map(Arc::new);
    }

    pub fn has(&self, path: &str) -> bool {
        self.file(path).is_some()
            || self.binaries.as_ref().is_some_and(|paths| {
                paths.contains_key(path) || (!path.is_ascii() && paths.keys().any(|other| path::is_same(other, path)))
            })
    }

    /// The paths that its `TOSCA.meta` lists as `Other-Definitions`.
    pub fn other_definitions(&self) -> Vec<String> {
        let Some(root) = &self.root else { return Vec::new() };
        let meta = META_PATHS.iter().find_map(|meta| self.file(&path::join(root, meta)));
        meta.iter()
            .flat_map(|file| Meta::read(file.source.text()).others())
            .map(|other| path::join(root, &other))
            .collect()
    }

    /// What [`Self::choose`] was last given.
    pub fn choices(&self) -> &Choices {
        &self.choices
    }

    /// The content of a file, which may be one of the built-in ones that a [`Region`] names.
    pub fn source(&self, path: &str) -> Option<&Source> {
        let trial = self
            .trial
            .as_ref()
            .filter(|(trial_path, _)| trial_path == path)
            .map(|(_, source)| source);
        self.file(path)
            .or_else(|| builtin::file(path))
            .map(|file| &file.source)
            .or(trial)
    }

    pub fn file(&self, path: &str) -> Option<&Arc<File>> {
        let respelt = || self.files().find(|file| path::is_same(&file.path, path));
        self.files
            .get(path)
            .and_then(Option::as_ref)
            .or_else(|| (!path.is_ascii()).then(respelt)?)
    }

    /// A path in the folder of a file that nothing has: `stem.yaml`, or `stem-2.yaml`, and so on.
    pub fn free_path(&self, beside: &str, stem: &str) -> String {
        let names = std::iter::once(stem.to_owned()).chain((2..).map(|number| format!("{stem}-{number}")));
        let mut paths = names.map(|name| format!("{}{name}.yaml", path::folder(beside)));
        // Some file systems ignore case.
        paths
            .find(|path| self.files().all(|file| !file.path.eq_ignore_ascii_case(path)))
            .unwrap_or_default()
    }

    pub fn files(&self) -> impl Iterator<Item = &Arc<File>> {
        self.files.values().flatten()
    }
}
