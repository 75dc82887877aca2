//! Sets of renames: inferring them from two versions of a project, and making them in a third.

use std::collections::BTreeMap;
use std::ops::Range;

use tela_text::Span;
use tela_text::collections::{IndexMap, IndexSet};
use tela_tosca::project::ProjectFiles;
use tela_yaml::{Name, Node, Reach};

use super::location::{KeyLocation, append_key};
use super::references::references_to;
use crate::renames::RenamesAndRemovals;

/// The new names of some definitions. Each definition is located as it is before any of the renames.
#[derive(Default)]
pub struct RenameSet(IndexMap<KeyLocation, String>);

impl RenameSet {
    /// Infers the renames that lead from one version of a project to another.
    pub fn between(old: &ProjectFiles, new: &ProjectFiles) -> Self {
        InferredChanges::between(old, new).renames
    }

    pub fn insert(&mut self, definition: KeyLocation, new_name: &str) {
        self.0.insert(definition, new_name.to_owned());
    }

    pub fn new_name(&self, definition: &KeyLocation) -> Option<&str> {
        self.0.get(definition).map(String::as_str)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (&KeyLocation, &str)> {
        self.0
            .iter()
            .map(|(definition, new_name)| (definition, new_name.as_str()))
    }

    /// The renames that undo these.
    pub fn inverted(&self) -> Self {
        let invert = |definition: &KeyLocation| Some((self.location_after(definition), definition.name()?.to_owned()));
        Self(self.0.keys().filter_map(invert).collect())
    }

    /// Splits the renames into those of the definition `outer` or of its members, and all the others.
    pub fn split_at(self, outer: &KeyLocation) -> (Self, Self) {
        let is_inside =
            |definition: &KeyLocation| definition.file == outer.file && definition.keys.starts_with(&outer.keys);
        let (inside, outside) = self.0.into_iter().partition(|(definition, _)| is_inside(definition));
        (Self(inside), Self(outside))
    }

    /// Where a definition is after these renames, which may change its own name and those of its ancestors.
    pub(super) fn location_after(&self, definition: &KeyLocation) -> KeyLocation {
        let mut location = definition.clone();
        for (depth, key) in location.keys.iter_mut().enumerate() {
            let ancestor = KeyLocation {
                file: definition.file.clone(),
                keys: definition.keys[..=depth].to_vec(),
            };
            if let Some(new_name) = self.0.get(&ancestor) {
                key.clone_from(new_name);
            }
        }
        location
    }

    /// Renames the definitions in a project, with every reference to them. Those that the project lacks are skipped.
    pub fn apply(&self, project: &mut ProjectFiles) {
        for (path, spellings) in self.new_spellings(project) {
            let Some(file) = project.file(&path).cloned() else {
                continue;
            };
            let Ok(mut draft) = file.draft(Reach::All) else {
                continue;
            };
            let spellings: Vec<(Node, String)> = spellings.into_values().collect();
            // If the text cannot be changed, the merge sees a removal and an addition, and any edit becomes a conflict.
            if draft.rename_each(&spellings).is_ok() {
                project.insert(&path, file.source.with_text(draft.text()));
            }
        }
    }

    /// Each scalar that has to change with its new text, by the path of its file and its span.
    fn new_spellings(&self, project: &ProjectFiles) -> BTreeMap<String, BTreeMap<Span, (Node, String)>> {
        let mut spellings: BTreeMap<String, BTreeMap<Span, (Node, String)>> = BTreeMap::new();
        let mut add = |file: &str, scalar: &Name, range: Range<usize>, definition: &KeyLocation| {
            if let Some(new_text) = self.renamed_text(scalar, range, definition) {
                let in_file = spellings.entry(file.to_owned()).or_default();
                in_file.insert(scalar.span(), (scalar.node().clone(), new_text));
            }
        };

        for definition in self.0.keys() {
            if let Some(key) = definition.key_in(project) {
                add(&definition.file, &key, 0..key.len(), definition);
            }
        }
        let old_names = self.0.keys().filter_map(KeyLocation::name).map(str::to_owned).collect();
        for reference in references_to(project, &old_names) {
            add(
                &reference.location.file,
                &reference.scalar,
                reference.range,
                &reference.definition,
            );
        }
        spellings
    }

    /// The new text of a scalar that names `definition` in `range`. A namespace stays, so `k8s:Pod` may give `k8s:Job`.
    fn renamed_text(&self, text: &str, range: Range<usize>, definition: &KeyLocation) -> Option<String> {
        let new_name = self.new_name(definition)?;
        let before = text[..range.end].strip_suffix(definition.name()?)?;
        let after = &text[range.end..];
        Some(format!("{before}{new_name}{after}"))
    }
}

/// What has become of the definitions whose names a newer version of a project lacks.
#[derive(Default)]
pub(super) struct InferredChanges {
    pub renames: RenameSet,
    pub removed_names: IndexSet<String>,
}

impl InferredChanges {
    pub fn between(old: &ProjectFiles, new: &ProjectFiles) -> Self {
        let changed_files = changed_roots(old, new);
        let mut changes = Self::default();
        for (&path, &[old_root, new_root]) in &changed_files {
            // References that have changed in the other files are evidence for a rename in this one.
            let other_files = changed_files.iter().filter(|(other_path, _)| **other_path != path);
            let other_roots: Vec<[&Node; 2]> = other_files.map(|(_, &roots)| roots).collect();

            let lost_names = RenamesAndRemovals::between(old_root, new_root, &other_roots);
            for rename in lost_names.renamed {
                let definition = KeyLocation {
                    file: path.to_owned(),
                    keys: append_key(&rename.parent, &rename.old),
                };
                changes.renames.insert(definition, &rename.new);
            }
            changes
                .removed_names
                .extend(lost_names.removed.iter().map(Name::to_string));
        }
        changes
    }
}

/// The old and the new root of each TOSCA file whose text differs between two versions, by its path.
fn changed_roots<'a>(old: &'a ProjectFiles, new: &'a ProjectFiles) -> IndexMap<&'a str, [&'a Node; 2]> {
    let mut roots = IndexMap::default();
    for old_file in old.files().filter(|file| file.mentions_tosca()) {
        if let Some(new_file) = new.file(&old_file.path)
            && new_file.source != old_file.source
            && let (Some(old_root), Some(new_root)) = (&old_file.document().root, &new_file.document().root)
        {
            roots.insert(old_file.path.as_str(), [old_root, new_root]);
        }
    }
    roots
}
