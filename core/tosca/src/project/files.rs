//! The set of files that make up a project, with the options that apply to all its services.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use tela_text::collections::IndexMap;
use tela_text::{FileId, Fingerprint, Source, path};

use super::file::FIRST_PROJECT_FILE_ID;
use super::unreadable::UnreadableText;
use super::{Choices, Excerpt, File, META_PATHS, MetaFile, Settings, builtin};
use crate::diagnostic::{Diagnostic, Rule};
use crate::dialect::Dialect;
use crate::orchestrator::Orchestrator;

/// The paths of files that exist but are not read as text, each with its fingerprint if that is known.
pub type Binaries = BTreeMap<String, Option<Fingerprint>>;

/// A set of files by path. Cloning it is cheap, and the clones share what has been parsed.
///
/// It does no I/O. The caller inserts the files, and can ask [`Self::paths_to_read`] which ones a service still needs.
#[derive(Clone, Debug, Default)]
pub struct ProjectFiles {
    /// A file's position determines its id, so a removed file leaves a `None`.
    files: Arc<IndexMap<String, Option<Arc<File>>>>,
    /// The root folder of the package, if the project is one. See [`Self::rooted`].
    pub root: Option<String>,
    /// The paths that were given to [`Self::add_library`].
    pub libraries: Vec<String>,
    /// The trial values for the inputs, after the path under which their problems are reported.
    pub trial: Option<(String, Source)>,
    /// Whether the trial values are all the inputs that a deployment gets.
    pub has_all_inputs: bool,
    choices: Choices,
    /// Whether the style rules are checked.
    pub is_strict: bool,
    /// The target that takes the place of the one in the settings.
    chosen_target: Option<&'static Orchestrator>,
    /// The files that exist but are not read. It is `None` if the caller does not know them all.
    pub binaries: Option<Arc<Binaries>>,
    /// The files that the caller could not read.
    pub(super) unreadable: Vec<UnreadableText>,
}

/// Adding and finding files.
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
        let entry = Arc::make_mut(&mut self.files).entry(path.to_owned());
        let id = FileId(FIRST_PROJECT_FILE_ID + entry.index() as u32);
        *entry.or_default() = Some(Arc::new(File::new(id, path, source.into())));
    }

    /// Removes a file, if it is there.
    pub fn remove(&mut self, path: &str) {
        if let Some(slot) = Arc::make_mut(&mut self.files).get_mut(path) {
            *slot = None;
        }
    }

    /// Records a file or a folder that could not be read, so that a rename or an upgrade does not silently miss it.
    /// `bytes` is the content of a file that is not valid text.
    pub fn note_unreadable(&mut self, path: &str, cause: &str, bytes: Option<&[u8]>) {
        self.unreadable.push(UnreadableText::new(path, cause, bytes));
    }

    /// Every file, in the order in which the paths were first inserted.
    pub fn files(&self) -> impl Iterator<Item = &Arc<File>> {
        self.files.values().flatten()
    }

    /// The file at a path. It does not matter how the accents in the path are encoded.
    pub fn file(&self, path: &str) -> Option<&Arc<File>> {
        match self.files.get(path) {
            Some(Some(file)) => Some(file),
            _ if path.is_ascii() => None,
            _ => self.files().find(|file| path::eq_normalised(&file.path, path)),
        }
    }

    /// Whether there is a text file or a binary file at a path.
    pub fn contains(&self, path: &str) -> bool {
        let has_binary = |binaries: &Arc<Binaries>| {
            binaries.contains_key(path)
                || (!path.is_ascii() && binaries.keys().any(|binary| path::eq_normalised(binary, path)))
        };
        self.file(path).is_some() || self.binaries.as_ref().is_some_and(has_binary)
    }

    /// The text at any path that a [`Region`](tela_text::Region) can name: a file of the project, a built-in file, or
    /// the trial values.
    pub fn source(&self, path: &str) -> Option<&Source> {
        if let Some(file) = self.file(path).or_else(|| builtin::file(path)) {
            return Some(&file.source);
        }
        let (trial_path, values) = self.trial.as_ref()?;
        (trial_path == path).then_some(values)
    }

    /// An unused path in the same folder as the file `beside`: `stem.yaml`, or `stem-2.yaml`, and so on.
    pub fn unused_path(&self, beside: &str, stem: &str) -> String {
        let folder = path::folder(beside);
        let mut path = format!("{folder}{stem}.yaml");
        let mut number = 1;
        // Some file systems ignore case.
        while self.files().any(|file| file.path.eq_ignore_ascii_case(&path)) {
            number += 1;
            path = format!("{folder}{stem}-{number}.yaml");
        }
        path
    }

    /// Whether two paths differ at most in letter case, in the kind of slash, or in how accents are encoded.
    ///
    /// A missing import gets a hint if the project has a similar path, so a caller that reads files on demand should
    /// add those files too.
    pub fn are_similar_paths(path: &str, other: &str) -> bool {
        path::eq_on_windows(path, other)
    }

    /// A copy of the project in which one file is read without the entries that have syntax errors. Returns `None` if
    /// the file is well-formed, or if what is left of it is not TOSCA.
    ///
    /// The copy is for showing the file while it is half typed. A rewrite must not use it, or those entries would be
    /// lost.
    pub fn recovering(&self, path: &str) -> Option<Self> {
        let file = self.file(path)?;
        let is_syntax_error = |diagnostic: &Diagnostic| diagnostic.rule == Rule::YamlSyntax;
        if file.document().root.is_some() || !file.document().diagnostics.iter().any(is_syntax_error) {
            return None;
        }
        let recovered = file.skipping_syntax_errors();
        recovered.document().root.as_ref()?;

        Some(self.with_file(recovered))
    }

    /// A copy of the project in which only a part of one file is read. Returns `None` if there is no such file.
    ///
    /// The copy is for checking that file. A rewrite must not use it.
    pub fn with_excerpt(&self, path: &str, excerpt: Excerpt) -> Option<Self> {
        Some(self.with_file(self.file(path)?.with_excerpt(excerpt)))
    }

    fn with_file(&self, file: File) -> Self {
        let mut project = self.clone();
        Arc::make_mut(&mut project.files).insert(file.path.clone(), Some(Arc::new(file)));
        project
    }
}

/// Options for the analysis of a service.
impl ProjectFiles {
    /// Sets trial values for the inputs of whichever service is loaded, as a YAML map. They are checked, and are used
    /// instead of the inputs' defaults. Their problems are reported under `path`.
    pub fn set_trial_values(&mut self, path: &str, values: impl Into<Source>) {
        self.trial = Some((path.to_owned(), values.into()));
        self.has_all_inputs = false;
    }

    /// Like [`Self::set_trial_values`], but the values are all that a deployment gets, so a required input must be
    /// among them.
    pub fn set_deployment_inputs(&mut self, path: &str, values: impl Into<Source>) {
        self.set_trial_values(path, values);
        self.has_all_inputs = true;
    }

    /// The trial values, if there are any.
    pub fn trial_values(&self) -> Option<&Source> {
        self.trial.as_ref().map(|(_, values)| values)
    }

    /// Sets which implementation or node to use where several match.
    pub fn set_choices(&mut self, choices: Choices) {
        self.choices = choices;
    }

    /// The choices that were last set.
    pub fn choices(&self) -> &Choices {
        &self.choices
    }

    /// Turns the style rules on or off. They give warnings.
    pub fn set_strict(&mut self, is_strict: bool) {
        self.is_strict = is_strict;
    }

    /// Names the tool that will deploy the services, whatever their settings say. With `None`, the settings decide.
    pub fn set_target(&mut self, target: Option<&'static Orchestrator>) {
        self.chosen_target = target;
    }

    /// The tool that will deploy a service, if one is named.
    pub fn target(&self, entry_path: &str) -> Option<&'static Orchestrator> {
        self.chosen_target.or(self.settings(entry_path).target)
    }

    /// Lists the files that exist but are not read. With `Some`, all files of the project are known, so an artifact
    /// whose file is not there gets a warning.
    pub fn set_binaries(&mut self, binaries: Option<Binaries>) {
        self.binaries = binaries.map(Arc::new);
    }
}

/// The files that describe the project: `tela.yaml` and `TOSCA.meta`.
impl ProjectFiles {
    /// The settings for a file: those of the nearest `tela.yaml` in its folder or above, or else the defaults.
    pub fn settings(&self, entry_path: &str) -> &Settings {
        static DEFAULTS: LazyLock<Settings> = LazyLock::new(Settings::default);
        let nearest = self.settings_files(entry_path).next();
        nearest.map_or(&DEFAULTS, |file| file.settings())
    }

    /// Each `tela.yaml` in the folder of a file or above it, the nearest first.
    pub(super) fn settings_files<'a>(&'a self, file: &str) -> impl Iterator<Item = &'a Arc<File>> {
        Settings::candidate_paths(file)
            .filter_map(|path| self.file(&path))
            .filter(|file| file.is_settings())
    }

    /// The dialect that the settings for a file name, if they name a known one.
    pub(super) fn configured_dialect(&self, file: &str) -> Option<&'static Dialect> {
        self.settings(file).dialect().and_then(Dialect::from_id)
    }

    /// Whether any `tela.yaml` above a file excludes it.
    pub fn is_excluded(&self, file: &str) -> bool {
        self.settings_files(file)
            .any(|settings| settings.settings().excludes(file))
    }

    /// Each folder that may be the root of a package around `file`, with a path at which its `TOSCA.meta` may be. An
    /// upgrade can only update that file if the caller has inserted it.
    pub fn meta_candidates(file: &str) -> Vec<(String, String)> {
        path::folders_above(file)
            .flat_map(|root| META_PATHS.map(|meta| (root.to_owned(), path::join(root, meta))))
            .collect()
    }

    /// The paths that the `TOSCA.meta` in the root folder lists as `Other-Definitions`.
    pub fn other_definitions(&self) -> Vec<String> {
        let Some(root) = &self.root else { return Vec::new() };
        let Some(meta) = META_PATHS.iter().find_map(|meta| self.file(&path::join(root, meta))) else {
            return Vec::new();
        };
        let listed = MetaFile::read(meta.source.text()).other_definitions();
        listed.iter().map(|path| path::join(root, path)).collect()
    }
}
