//! Decides what of a design goes to someone else: the TOSCA files, the files that they name, the settings and the layout.
//!
//! It keeps what is known to be needed and drops the rest, so that a new kind of file is not shared by accident.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use tela_text::{Source, path};
use tela_tosca::project::Settings;

use super::private_keys::is_private_key;
use super::secrets::find_secrets;
use super::{Manifest, PossibleSecret};
use crate::design::{Design, VersionId, is_layout_file};

/// If a folder has more files than this and none of them is shared, the folder is listed instead of its files.
const MAX_LISTED_PER_FOLDER: usize = 20;

/// What the user wants to share besides what a service needs.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SharingExtras {
    /// The paths of further files and folders.
    pub files: BTreeSet<String>,
    /// Whether to share the trial values.
    pub trial_values: bool,
}

/// A link with a description of what is in it, for its sender to review.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SharedLink {
    /// The URL.
    pub link: String,
    /// The id of the link's content.
    pub version: VersionId,
    /// The paths of the texts that are always shared.
    pub needed: Vec<String>,
    /// The files that are shared only as [`SharingExtras`]. A path that ends with `/` is a whole folder.
    pub optional: Vec<String>,
    /// The files that would be shared if they were text. An archive can have them, but a link cannot.
    pub binaries: Vec<String>,
    /// The files and folders of which the link has only the names.
    pub left_out: Vec<String>,
    /// Whether the design has trial values that could be shared.
    pub has_trial_values: bool,
    /// The places in the shared files that look like secrets.
    pub secrets: Vec<PossibleSecret>,
}

impl Design {
    /// A link that opens this design in the designer that is served at `base`.
    ///
    /// It has the TOSCA files, the texts that they name, the settings and the layout. It has only the names of other files,
    /// and no trial values.
    pub fn link(&self, base: &str) -> String {
        let mut shared = self.shared_part(&SharingExtras::default());
        shared.contents.leave_out_binaries();
        shared.encode_as_link(base)
    }

    /// Like [`Self::link`], but the link may have some extras, and comes with a description of what is in it.
    pub fn share(&self, base: &str, extras: &SharingExtras) -> SharedLink {
        let needed = self.needed_files();
        let mut shared = self.reduced_to(needed.clone(), extras);
        let binaries = shared.contents.binaries.keys().cloned().collect();
        shared.contents.leave_out_binaries();

        SharedLink {
            link: shared.encode_as_link(base),
            version: shared.version_id(),
            optional: summarise_paths(self.contents.paths().filter(|path| !needed.contains(*path)), &needed),
            needed: needed
                .into_iter()
                .filter(|path| self.contents.texts.contains_key(path))
                .collect(),
            binaries,
            has_trial_values: self.has_trial_values(),
            secrets: shared.possible_secrets(),
            left_out: shared.contents.left_out.into_keys().collect(),
        }
    }

    /// The part of the design that a link or an archive for someone else has. It includes the binaries that are needed.
    pub fn shared_part(&self, extras: &SharingExtras) -> Self {
        self.reduced_to(self.needed_files(), extras)
    }

    /// What looks like a secret in the texts and in the trial values. The layout files only repeat the trial values.
    fn possible_secrets(&self) -> Vec<PossibleSecret> {
        let mut secrets = Vec::new();
        for (path, source) in &self.contents.texts {
            if !is_layout_file(path) {
                secrets.extend(find_secrets(path, source.text()));
            }
        }
        for (service, trial_values) in &self.options.trial_values {
            for secret in find_secrets(service, trial_values.text()) {
                secrets.push(PossibleSecret {
                    is_trial_value: true,
                    ..secret
                });
            }
        }
        secrets
    }

    /// A copy of the design with only the `kept` files and the extras. Of the other files, only the names remain.
    fn reduced_to(&self, mut kept: BTreeSet<String>, extras: &SharingExtras) -> Self {
        let contents = &self.contents;
        let is_extra = |path: &&String| extras.files.iter().any(|extra| path::is_within(path, extra));
        kept.extend(contents.paths().filter(is_extra).cloned());
        let is_dropped = |path: &str| contents.has(path) && !kept.contains(path);
        let is_still_left_out = |path: &str| contents.left_out.contains_key(path) && !contents.has(path);

        let mut design = self.clone();
        design.rewrite_layout_files(&kept);
        if !extras.trial_values {
            design.drop_trial_values();
        }
        // The checksum of a dropped file would let a short secret in it be guessed.
        design.revise_manifests(|manifest| manifest.without_files(is_dropped));

        design.contents.left_out.retain(|path, _| is_still_left_out(path));
        design.retain_files(|path| kept.contains(path) || is_still_left_out(path));
        for path in summarise_paths(contents.paths().filter(|path| is_dropped(path)), &kept) {
            design.contents.left_out.insert(path, None);
        }

        design.canvas.layout.retain(|_, positions| !positions.is_empty());
        design
            .canvas
            .drawings
            .retain(|_, drawing| *drawing != Default::default());
        design.canvas.automatic_layouts.clear();
        design.shorten_ancestry();
        design
    }

    /// The files that are always shared: those that are named, the settings, `TOSCA.meta`, and the layout files of the
    /// services among them.
    fn needed_files(&self) -> BTreeSet<String> {
        let mut needed = self.named_files();
        needed.retain(|path| self.contents.has(path));
        for (path, source) in &self.contents.texts {
            if !path::is_hidden(path) && (Settings::is_settings_file(path, source.text()) || Manifest::is_meta(path)) {
                needed.insert(path.clone());
            }
        }

        // A layout file that cannot be read could contain anything, so it is not shared even if it is named.
        let mut layout_files = Vec::new();
        for (service, layout_path) in self.services_with_layout_file() {
            if needed.contains(&service) && self.contents.has_readable_layout(&layout_path) {
                layout_files.push(layout_path);
            }
        }
        needed.retain(|path| !is_layout_file(path) || *path == self.entry);
        needed.extend(layout_files);
        needed
    }

    /// The files that the TOSCA files and `TOSCA.meta` name, among those that the design has or that were left out.
    ///
    /// Naming a folder names the files in it, except the hidden ones and the private keys.
    pub(super) fn named_files(&self) -> BTreeSet<String> {
        let contents = &self.contents;
        let all_paths: BTreeSet<String> = contents.paths().chain(contents.left_out.keys()).cloned().collect();
        let files_in = |folder: &str| {
            let prefix = format!("{folder}/");
            all_paths
                .range(prefix.clone()..)
                .take_while(move |path| path.starts_with(&prefix))
        };
        let is_file = |path: &str| all_paths.contains(path);
        let is_folder = |path: &str| files_in(path).next().is_some();

        let mut files = BTreeSet::new();
        for named in self
            .project()
            .paths_in_use(&[self.entry.clone(), self.main_service()], is_file, is_folder)
        {
            for file in files_in(&named) {
                let path_in_folder = &file[named.len() + 1..];
                let text = contents.texts.get(file).map_or("", Source::text);
                if !path::is_hidden(path_in_folder) && !is_private_key(file, text.as_bytes()) {
                    files.insert(file.clone());
                }
            }
            if is_file(&named) {
                files.insert(named);
            }
        }
        files
    }
}

/// Sorts the paths of some files that are not shared. A hidden or a large folder is listed instead of its files, provided
/// that none of the `shared` files is in it.
fn summarise_paths<'a>(paths: impl Iterator<Item = &'a String> + Clone, shared: &BTreeSet<String>) -> Vec<String> {
    let mut file_counts: BTreeMap<&str, usize> = BTreeMap::new();
    for folder in paths.clone().flat_map(|path| path::folders_above(path)) {
        *file_counts.entry(folder).or_default() += 1;
    }
    for folder in shared.iter().flat_map(|path| path::folders_above(path)) {
        file_counts.remove(folder);
    }
    let replaces_its_files = |folder: &&str| {
        file_counts
            .get(folder)
            .is_some_and(|&count| count > MAX_LISTED_PER_FOLDER || path::is_hidden(folder))
    };

    let mut summary = BTreeSet::new();
    for path in paths {
        let outermost_folder = path::folders_above(path).filter(replaces_its_files).last();
        summary.insert(outermost_folder.unwrap_or(path));
    }
    summary.into_iter().map(str::to_owned).collect()
}
