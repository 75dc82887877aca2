//! Exports a service as one file of Simple Profile 1.3, and checks that it still means the same.
//!
//! # Steps
//!
//! Each step rewrites the text of the one before, so comments and formatting survive.
//!
//! 1. [`flatten`](crate::flatten) replaces the abstract nodes, and copies the types of the project's other files.
//! 2. A file that is older than 1.3 is [upgraded](crate::upgrade) to 2.0, since that rewrite knows all older notations.
//! 3. `translate/` writes 2.0 as 1.3, and `equivalence.rs` compares the two.
//! 4. `adapt.rs` applies the fixes by which the target can read the result, and compares again.
//!
//! What the steps report is about texts that the user never sees. `places.rs` finds the same place in the user's files.

mod adapt;
mod equivalence;
mod inputs_file;
mod places;
mod translate;

use std::collections::BTreeMap;
use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use tela_checks::rules::target;
use tela_checks::summary;
use tela_formats::design::Design;
use tela_text::collections::IndexSet;
use tela_text::{Region, Severity, Source, path};
use tela_tosca::diagnostic::Rule;
use tela_tosca::grammar::{VERSION_KEYNAME, Version};
use tela_tosca::orchestrator::Orchestrator;
use tela_tosca::resolved::MeaningChange;
use tela_tosca::service::LoadedService;
use tela_yaml::{Draft, DraftError, Node, Path, Reach};

use crate::flatten::{FlattenError, flatten_where_possible};
use crate::upgrade::{Remark, upgrade};

/// A service as one file of Simple Profile 1.3. All regions are in the files of the original.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Downgrade {
    /// The path at which the new file finds its scripts. It is that of the entry file, with the extension of YAML.
    pub path: String,
    /// The text of the new file.
    pub source: Source,
    /// The paths of the files and folders that it names. The project may lack some.
    pub named_paths: BTreeSet<String>,
    /// A YAML map with an entry for each input of the service, to be filled in. It is `None` if there are no inputs.
    pub inputs_file: Option<String>,
    /// What 1.3 cannot say, and any other place where the result means something else.
    pub meaning_changes: Vec<Remark>,
    /// The errors of the result, with all that its target would refuse.
    pub errors: Vec<Remark>,
    /// What was written in another way for a tool. Without a target, also what each tool would still refuse.
    pub remarks: Vec<Remark>,
}

impl Downgrade {
    /// The exported service with the files of `original` that it needs, as a design of its own.
    pub fn to_design(&self, original: &Design) -> Design {
        let contents = &original.contents;
        let texts = contents.texts.iter().filter(|(path, _)| self.needs(path));
        let mut design = Design::new(&self.path, BTreeMap::new());
        design.name.clone_from(&original.name);
        design.entry.clone_from(&self.path);
        design.contents.texts = texts.map(|(path, source)| (path.clone(), source.clone())).collect();
        design.contents.texts.insert(self.path.clone(), self.source.clone());
        design.contents.binaries.clone_from(&contents.binaries);
        design.contents.binaries.retain(|path, _| self.needs(path));
        design.contents.modes.clone_from(&contents.modes);
        design
    }

    /// Whether a file of the project belongs beside the new file.
    pub fn needs(&self, file: &str) -> bool {
        file != self.path && self.named_paths.iter().any(|named| path::is_within(file, named))
    }
}

/// Exports a service for its project's target, or else for as many tools as can be.
pub fn downgrade(original: &LoadedService) -> Result<Downgrade, FlattenError> {
    if original.model().compose_nodes().next().is_some() {
        return Err(FlattenError::new(
            "the types for Docker Compose have no counterparts in 1.3. Export the design as a Compose file instead",
        ));
    }
    let entry_path = &original.model().entry().path;
    let target = original.project().target(entry_path);
    let path = if path::has_extension(entry_path, &["yaml", "yml"]) {
        entry_path.clone()
    } else {
        original.project().unused_path(entry_path, path::stem(entry_path))
    };

    let flattened = flatten_where_possible(original.model())?;
    let mut export = Export::new(original, &path, flattened.source)?;
    for change in &flattened.meaning_changes {
        let region = change
            .region
            .clone()
            .unwrap_or_else(|| places::find(original.model(), &Path::default()));
        export.meaning_changes.insert(Remark {
            region,
            message: change.to_string(),
        });
    }

    if export.version().can_upgrade() && export.version_name() != Version::V1_3.alias() {
        export.upgrade()?;
    }
    if !export.version().can_upgrade() {
        export.translate()?;
    }
    let adapted_to = match target {
        Some(target) => export.adapt_to(target).map(|()| Some(target))?,
        None => export.adapt_to_all()?,
    };
    export.finish(adapted_to, target.is_some())
}

/// The file so far, and what the steps have reported.
struct Export<'a> {
    original: &'a LoadedService,
    current: LoadedService,
    meaning_changes: IndexSet<Remark>,
    remarks: IndexSet<Remark>,
}

type ExportResult<T> = Result<T, FlattenError>;

impl<'a> Export<'a> {
    fn new(original: &'a LoadedService, path: &str, source: Source) -> ExportResult<Self> {
        Ok(Self {
            original,
            current: load(original, path, source)?,
            meaning_changes: IndexSet::default(),
            remarks: IndexSet::default(),
        })
    }

    fn version(&self) -> Version {
        self.current.model().entry_version()
    }

    fn version_name(&self) -> &str {
        let version = self.root().and_then(|root| root.get(VERSION_KEYNAME));
        version.and_then(Node::text).unwrap_or_default()
    }

    fn root(&self) -> Option<&Node> {
        self.current.model().entry().document().root.as_ref()
    }

    fn upgrade(&mut self) -> ExportResult<()> {
        let path = self.current.model().entry().path.clone();
        let upgraded = upgrade(self.current.project(), &[&path], &|candidate| candidate == path);
        for change in upgraded.meaning_changes {
            self.meaning_changes
                .insert(self.remark_in(&change.region, change.message));
        }
        let (_, source) = upgraded
            .files
            .into_iter()
            .find(|(file, _)| *file == path)
            .ok_or_else(FlattenError::unreadable)?;
        self.current = load(&self.current, &path, source)?;
        Ok(())
    }

    fn translate(&mut self) -> ExportResult<()> {
        let model = self.current.model();
        let root = self.root().ok_or_else(FlattenError::unreadable)?;
        let mut translation = translate::translate_file(model, root);
        let write = |translation: &translate::Translation| {
            self.edited(|draft| {
                draft.rename_each(&translation.spellings)?;
                draft.revise(|data| *data = translation.data.clone())
            })
        };

        let mut result = write(&translation)?;
        let mut changes = equivalence::changes_by_translation(model, result.model());
        if equivalence::write_changed_defaults(model, &changes, &mut translation.data) {
            result = write(&translation)?;
            changes = equivalence::changes_by_translation(model, result.model());
        }

        // A loss also shows in the comparison, but its own message says why.
        let is_explained = |change: &MeaningChange| {
            translation
                .losses
                .iter()
                .any(|(path, _)| equivalence::is_inside(path, change))
        };
        changes.retain(|change| !is_explained(change));
        let losses = translation
            .losses
            .iter()
            .map(|(path, message)| self.remark_at(path, message.clone()));
        let remarks: Vec<Remark> = losses
            .chain(changes.iter().map(|change| self.remark_on(change)))
            .collect();
        self.meaning_changes.extend(remarks);
        self.current = result;
        Ok(())
    }

    /// The current file after an edit. A comment on something that is removed stays in the text.
    fn edited(&self, edit: impl FnOnce(&mut Draft) -> Result<(), DraftError>) -> ExportResult<LoadedService> {
        let file = self.current.model().entry();
        let unwritable = |_| FlattenError::new("the result cannot be written as YAML");
        let mut draft = file.draft(Reach::Here).map_err(unwritable)?;
        draft.keeps_comments = true;
        edit(&mut draft).map_err(unwritable)?;
        load(&self.current, &file.path, file.source.with_text(draft.text()))
    }

    /// Checks the result as one tool reads it. What that tool refuses is an error only if it is the project's target.
    fn finish(mut self, tool: Option<&'static Orchestrator>, is_target: bool) -> ExportResult<Downgrade> {
        let mut project = self.current.project().clone();
        project.set_target(tool);
        let result = project
            .load_service(&self.current.model().entry().path)
            .ok_or_else(FlattenError::unreadable)?;
        let model = result.model();

        let mut diagnostics = summary::check(model);
        for other in Orchestrator::all().filter(|other| !is_target && tool.is_none_or(|tool| other.id != tool.id)) {
            diagnostics.extend(target::refusals(model, other));
        }
        let mut errors = IndexSet::default();
        for diagnostic in diagnostics {
            let remark = self.remark_in(&model.region(diagnostic.span), diagnostic.message);
            if diagnostic.severity == Severity::Error && (is_target || diagnostic.rule != Rule::Target) {
                errors.insert(remark);
            } else if matches!(diagnostic.rule, Rule::Target | Rule::MissingArtifact) {
                self.remarks.insert(remark);
            }
        }

        let mut named_paths = self.current.artifact_paths();
        named_paths.extend(self.current.files().map(str::to_owned));
        Ok(Downgrade {
            path: model.entry().path.clone(),
            source: model.entry().source.clone(),
            named_paths,
            inputs_file: inputs_file::write(model),
            meaning_changes: self.meaning_changes.into_iter().collect(),
            errors: errors.into_iter().collect(),
            remarks: self.remarks.into_iter().collect(),
        })
    }

    /// A remark about a path in the current file.
    fn remark_at(&self, path: &Path, message: String) -> Remark {
        Remark {
            region: places::find(self.original.model(), path),
            message,
        }
    }

    /// A remark about a region of the current file, or of one that it imports.
    fn remark_in(&self, region: &Region, message: String) -> Remark {
        let file = self.current.model().entry();
        if region.file == file.path {
            self.remark_at(&places::path_to(file, region), message)
        } else {
            Remark {
                region: region.clone(),
                message,
            }
        }
    }

    fn remark_on(&self, change: &MeaningChange) -> Remark {
        self.remark_at(&equivalence::path_of(change), change.to_string())
    }
}

/// Loads a text as the file at `path` in the project of another service.
fn load(other: &LoadedService, path: &str, source: Source) -> ExportResult<LoadedService> {
    let mut project = other.project().clone();
    project.insert(path, source);
    project.load_service(path).ok_or_else(FlattenError::unreadable)
}
