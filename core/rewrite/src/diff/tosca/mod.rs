//! Compares two versions of a TOSCA file by what they mean.
//!
//! This file decides which files need comparing, and loads them. `header` compares what a resolved service does not
//! have, such as imports. `definitions` compares the resolved services, with the help of `relationships`. The older
//! service is resolved under the new names that `renames` infers, so a rename shows once and not at every use. `labels`
//! shortens the keys of a differing value for the user.

mod definitions;
mod header;
mod labels;
mod relationships;
mod renames;

use std::collections::BTreeSet;

use tela_text::Severity;
use tela_tosca::ast::TypeKind;
use tela_tosca::project::{File, Scope, is_tosca};
use tela_tosca::resolved::{self, ChangeStatus, DefinitionKind, Renaming, ResolvedService};
use tela_tosca::topology::SemanticModel;

use self::definitions::compare_definitions;
use self::header::Header;
pub(crate) use self::header::is_header_keyname;
use self::renames::ProjectRenames;
use super::contents::lines_differ;
use super::difference::{DiffItem, Difference};
use super::pairing::{FilePair, Pairing};
use super::revision::Revision;

/// Compares the TOSCA files of two versions of a project, one pair at a time.
pub(super) struct ToscaComparison<'a> {
    older: &'a Revision,
    newer: &'a Revision,
    pairing: &'a Pairing,
    renames: ProjectRenames,
    /// The paths, in the older version, of the TOSCA files that were edited, renamed or removed.
    old_changed_paths: BTreeSet<&'a str>,
    /// The paths, in the newer version, of the TOSCA files that were edited, renamed or added.
    new_changed_paths: BTreeSet<&'a str>,
}

impl<'a> ToscaComparison<'a> {
    pub fn new(older: &'a Revision, newer: &'a Revision, pairing: &'a Pairing) -> Self {
        let mut old_changed_paths = BTreeSet::new();
        let mut new_changed_paths = BTreeSet::new();
        let mut changed_in_both = Vec::new();
        for pair in &pairing.pairs {
            let old = tosca_file(older, pair.old.as_deref());
            let new = tosca_file(newer, pair.new.as_deref());
            let has_same_text = old
                .zip(new)
                .is_some_and(|(old, new)| !lines_differ(old.source.text(), new.source.text()));
            if has_same_text && !pair.is_renamed {
                continue;
            }
            old_changed_paths.extend(old.map(|file| file.path.as_str()));
            new_changed_paths.extend(new.map(|file| file.path.as_str()));
            changed_in_both.extend(old.zip(new));
        }
        Self {
            older,
            newer,
            pairing,
            renames: ProjectRenames::infer(&changed_in_both),
            old_changed_paths,
            new_changed_paths,
        }
    }

    /// The differences within a pair of files. Returns `None` if they must be compared as text instead, because either
    /// is not TOSCA or cannot be read well enough.
    pub fn differences(&self, pair: &FilePair) -> Option<Vec<Difference>> {
        let old_file = tosca_file(self.older, pair.old.as_deref())?;
        let new_file = tosca_file(self.newer, pair.new.as_deref())?;
        let is_changed = self.new_changed_paths.contains(new_file.path.as_str());
        // A service may mean something else although its own text is the same.
        let may_differ = is_changed
            || is_service_importing_any(self.older, old_file, &self.old_changed_paths)
            || is_service_importing_any(self.newer, new_file, &self.new_changed_paths);
        if !may_differ {
            return Some(Vec::new());
        }
        if old_file.document().root.is_none() || new_file.document().root.is_none() {
            return None;
        }

        let old_service = self.older.project.load_service(&old_file.path)?;
        let new_service = self.newer.project.load_service(&new_file.path)?;
        let (old, new) = (old_service.model(), new_service.model());
        let before = resolve(old, self.older, self.renames.renaming.clone());
        let after = resolve(new, self.newer, Renaming::default());

        let mut differences: Vec<Difference> = self.header_difference(pair, old, new).into_iter().collect();
        differences.extend(compare_definitions(pair, before, after, &self.renames));

        // Text that the reader had to skip is in neither resolved service. A change there must not pass for no change.
        let may_hide_a_change =
            differences.is_empty() && is_changed && skipped_text(old.entry()) != skipped_text(new.entry());
        (!may_hide_a_change).then_some(differences)
    }

    fn header_difference(&self, pair: &FilePair, old: SemanticModel, new: SemanticModel) -> Option<Difference> {
        // An imported file goes by its new path in both headers, so an import that follows a rename is no difference.
        let old_header = Header::of(old, |old_path| match self.pairing.new_path(old_path) {
            Some(new_path) => self.newer.relative_path(new_path),
            None => self.older.relative_path(old_path),
        });
        let new_header = Header::of(new, |path| self.newer.relative_path(path));

        let details = old_header.compare(&new_header);
        let name = self.newer.relative_path(&new.entry().path);
        (!details.is_empty()).then(|| Difference {
            details,
            ..pair.difference(DiffItem::Header, name, ChangeStatus::Changed)
        })
    }
}

fn tosca_file<'r>(revision: &'r Revision, path: Option<&str>) -> Option<&'r File> {
    let file = revision.project.file(path?)?;
    is_tosca(file).then_some(file)
}

/// Whether a file has a service template, and imports one of the paths directly or indirectly.
fn is_service_importing_any(revision: &Revision, file: &File, paths: &BTreeSet<&str>) -> bool {
    if paths.is_empty() || file.document().service.is_none() {
        return false;
    }
    revision.project.file(&file.path).is_some_and(|file| {
        let scope = Scope::new(&revision.project, file);
        scope.files().any(|imported| paths.contains(imported.path.as_str()))
    })
}

/// Resolves a file without the types that it imports. Those are compared in the files that define them.
fn resolve(model: SemanticModel, revision: &Revision, renaming: Renaming) -> ResolvedService {
    let options = resolved::ResolveOptions {
        renaming,
        base: Some(revision.folder.clone()),
        annotations: true,
        ..resolved::ResolveOptions::default()
    };
    let mut service = resolved::resolve(model, &options);

    let places = &mut service.locations.0;
    places
        .retain(|(section, _), place| !matches!(section, DefinitionKind::Type(_)) || place.file.id == model.entry().id);
    for kind in TypeKind::ALL {
        if let Some(types) = service.types.get_mut(kind.keyname()) {
            types.retain(|name, _| places.contains_key(&(DefinitionKind::Type(kind), name.clone())));
        }
    }
    service
}

/// For each error in reading a file, the text from there to the end of the line. It approximates what was skipped.
fn skipped_text(file: &File) -> BTreeSet<Option<&str>> {
    let diagnostics = file.document().diagnostics.iter();
    diagnostics
        .filter(|diagnostic| diagnostic.severity == Severity::Error)
        .map(|error| file.source.text().get(error.span.start()..)?.lines().next())
        .collect()
}
