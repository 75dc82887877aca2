//! Copies the files that a design imports and lacks from a library. A library is another design, which has types and
//! their scripts.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use percent_encoding::percent_decode_str;
use tela_text::path;
use tela_tosca::ast::ImportSource;
use tela_tosca::project::{File, ImportResolver, MissingImport, ProjectFiles};

use super::{Contents, Design};

/// The folder of a design in which each library gets a folder for its copies.
const COPIES_FOLDER: &str = "profiles/";

/// For the name of each profile, the paths of all the files that belong to it.
pub type Profiles = BTreeMap<String, BTreeSet<String>>;

/// Why files cannot be copied from a library.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LibraryCopyError {
    /// The library has none of the files that are wanted.
    #[error("it has none of the files that are missing")]
    NothingToCopy,
    /// A copy would have to replace a different file, which has this path.
    #[error("it would overwrite `{0}`")]
    WouldOverwrite(String),
}

/// Maps the paths of some files in a library to the paths that their copies get.
type CopyPlan = BTreeMap<String, String>;

impl Design {
    /// The profiles that the design's files declare. A profile includes what its files import by path, and the scripts
    /// that they name.
    pub fn profiles(&self) -> Profiles {
        let project = self.project();
        let mut profiles = Profiles::new();
        for file in project.files() {
            if let Some(name) = file.profile("") {
                let paths = profiles.entry(name.to_owned()).or_default();
                paths.extend(self.contents.files_needed_by(file, &project));
            }
        }
        profiles
    }

    /// Whether some files were all copied from a library, as opposed to being written for the design.
    pub fn are_library_copies(paths: &BTreeSet<String>) -> bool {
        paths.iter().all(|path| path.starts_with(COPIES_FOLDER))
    }

    /// A new design of some of the files, without the folders that they all lie in. It opens on its first YAML file.
    pub fn excerpt(&self, paths: &BTreeSet<String>) -> Design {
        let common_folder = path::common_folder(paths.iter().map(String::as_str));
        let plan = plan_copies(paths, |path| path[common_folder.len()..].to_owned());

        let mut excerpt = Design::new("", BTreeMap::new());
        excerpt.contents.copy_from(&self.contents, &plan);
        let first_yaml = excerpt.contents.texts.keys().find(|path| path::is_yaml(path));
        excerpt.entry = first_yaml.cloned().unwrap_or_default();
        excerpt.contents.main = Some(excerpt.entry.clone());
        excerpt
    }

    /// Returns the design with a copy of each of the `wanted` imports that a library has, and of all that those need.
    ///
    /// An older copy of a wanted profile is replaced.
    pub fn with_copies_from(mut self, library: &Design, wanted: &[MissingImport]) -> Result<Design, LibraryCopyError> {
        let library_files = library.project();
        let mut copied = BTreeSet::new();
        // Of the paths at which an import may find its file, the likeliest comes last.
        for missing in wanted.iter().rev() {
            let plan = if let MissingImport::Profile(name) = missing {
                self.prepare_to_copy_profile(library, name)
            } else if let Some(file) = best_match(&library_files, missing)
                && !copied.contains(&file.path)
            {
                let needed = library.contents.files_needed_by(file, &library_files);
                match missing {
                    MissingImport::File(destination) => {
                        self.contents.plan_around(library, &file.path, destination, &needed)?
                    }
                    _ => self.contents.plan_in_free_folder(library, &needed),
                }
            } else {
                continue;
            };
            self.contents.copy_from(&library.contents, &plan);
            copied.extend(plan.into_keys());
        }

        if copied.is_empty() {
            return Err(LibraryCopyError::NothingToCopy);
        }
        // The open file may have been part of an older copy.
        self.reopen_if_removed();
        Ok(self)
    }

    /// Removes the files of an older copy of a profile, except those that another profile has too, and plans the new copy.
    /// If the older copy was in the library's folder, the new one goes there as well.
    fn prepare_to_copy_profile(&mut self, library: &Design, name: &str) -> CopyPlan {
        let Some(new_files) = library.profiles().remove(name) else {
            return CopyPlan::new();
        };

        let mut other_profiles = self.profiles();
        let old_files = other_profiles
            .remove(name)
            .filter(Self::are_library_copies)
            .unwrap_or_default();
        for path in &old_files {
            if !other_profiles.values().any(|files| files.contains(path)) {
                self.contents.texts.remove(path);
                self.contents.binaries.remove(path);
                self.contents.modes.remove(path);
            }
        }

        let folder = folder_for_copies(&library.name, "");
        if old_files.first().is_some_and(|path| path.starts_with(&folder)) {
            plan_in_folder(&new_files, &folder)
        } else {
            self.contents.plan_in_free_folder(library, &new_files)
        }
    }
}

impl Contents {
    /// The paths of a file, of what it imports other than by a profile's name, and of the scripts that all those name.
    /// `project` must have been made from these contents.
    fn files_needed_by(&self, start: &Arc<File>, project: &ProjectFiles) -> BTreeSet<String> {
        let mut definitions = BTreeSet::from([start.path.clone()]);
        let mut scripts = BTreeSet::new();
        let mut pending = vec![start.clone()];
        while let Some(file) = pending.pop() {
            let resolutions = ImportResolver::new(project, start).resolve(&file);
            for (import, resolution) in file.document().imports.iter().zip(resolutions) {
                // Another profile is copied under its own name, when it is missed in turn.
                if matches!(import.source, Some(ImportSource::Profile(_))) {
                    continue;
                }
                for imported in resolution.files() {
                    if !imported.is_builtin() && definitions.insert(imported.path.clone()) {
                        pending.push(imported.clone());
                    }
                }
            }

            for name in file.document().file_references().files {
                let mut candidates = project
                    .candidates_for_reference(&file, &name)
                    .into_iter()
                    .map(|place| place.path);
                scripts.extend(candidates.find(|candidate| self.paths().any(|path| path::is_within(path, candidate))));
            }
        }

        let mut needed = self.scripts_with_neighbours(&scripts, &definitions);
        needed.extend(definitions);
        needed
    }

    /// A script may read the files beside it, as a playbook reads its templates, so its whole folder is needed. That does
    /// not hold for a folder that has some of the `definitions` too, since it may be all of a project.
    fn scripts_with_neighbours(&self, scripts: &BTreeSet<String>, definitions: &BTreeSet<String>) -> BTreeSet<String> {
        let mut files_and_folders = Vec::new();
        for script in scripts {
            let folder = path::folder(script);
            let has_definitions = definitions.iter().any(|definition| path::is_within(definition, folder));
            files_and_folders.push(if has_definitions { script } else { folder });
        }
        let is_needed = |path: &&String| files_and_folders.iter().any(|needed| path::is_within(path, needed));
        self.paths().filter(is_needed).cloned().collect()
    }

    /// Plans to copy the library's file `imported` to `destination`, and the other `paths` to the same places relative to
    /// it. It fails if a different file is in the way.
    fn plan_around(
        &self,
        library: &Design,
        imported: &str,
        destination: &str,
        paths: &BTreeSet<String>,
    ) -> Result<CopyPlan, LibraryCopyError> {
        let plan = plan_copies(paths, |path| {
            path::join(path::folder(destination), &path::relative(imported, path))
        });
        match self.first_overwritten(&library.contents, &plan) {
            Some(path) => Err(LibraryCopyError::WouldOverwrite(path.clone())),
            None => Ok(plan),
        }
    }

    /// Plans to copy files into the folder for a library, or into a numbered one if different files are in the way there.
    fn plan_in_free_folder(&self, library: &Design, paths: &BTreeSet<String>) -> CopyPlan {
        let suffixes = std::iter::once(String::new()).chain((2..).map(|number| format!("-{number}")));
        let mut plans = suffixes.map(|suffix| plan_in_folder(paths, &folder_for_copies(&library.name, &suffix)));
        plans
            .find(|plan| self.first_overwritten(&library.contents, plan).is_none())
            .unwrap_or_default()
    }

    /// The first path at which a plan would replace a file by one with a different content.
    fn first_overwritten<'p>(&self, library: &Contents, plan: &'p CopyPlan) -> Option<&'p String> {
        let is_same = |from: &str, to: &str| {
            self.texts.get(to) == library.texts.get(from) && self.binaries.get(to) == library.binaries.get(from)
        };
        plan.iter()
            .find(|(from, to)| self.has(to) && !is_same(from, to))
            .map(|(_, to)| to)
    }

    fn copy_from(&mut self, library: &Contents, plan: &CopyPlan) {
        for (from, to) in plan {
            if let Some(source) = library.texts.get(from) {
                self.binaries.remove(to);
                self.texts.insert(to.clone(), source.clone());
            }
            if let Some(fingerprint) = library.binaries.get(from) {
                self.texts.remove(to);
                self.binaries.insert(to.clone(), fingerprint.clone());
            }
            if let Some(mode) = library.modes.get(from) {
                self.modes.insert(to.clone(), *mode);
            }
        }
    }
}

/// The file of a library that an import by path, by URL or by an archive's name most likely means. Of equally likely
/// files, it is the one with the shortest path.
fn best_match<'a>(library: &'a ProjectFiles, missing: &MissingImport) -> Option<&'a Arc<File>> {
    let candidates = library.files().filter(|file| similarity(file, missing) > 0);
    candidates.max_by_key(|file| (similarity(file, missing), Reverse(file.path.len())))
}

/// How well a file matches what an import misses. It is 0 if the file does not match at all.
fn similarity(file: &File, missing: &MissingImport) -> usize {
    match missing {
        MissingImport::File(wanted) => path::common_suffix_length(&file.path, wanted),
        MissingImport::Url(url) => {
            let without_query = url.split(['?', '#']).next().unwrap_or(url);
            path::common_suffix_length(&file.path, &percent_decode_str(without_query).decode_utf8_lossy())
        }
        // The name of an archive is written as `name:version`. Another version is better than nothing.
        MissingImport::Archive(wanted) if file.mentions_tosca() => match &file.document().archive {
            Some(archive) if archive.to_string() == *wanted => 2,
            Some(archive) if wanted.split(':').next() == Some(&archive.name) => 1,
            _ => 0,
        },
        MissingImport::Archive(_) | MissingImport::Profile(_) => 0,
    }
}

fn plan_copies(paths: &BTreeSet<String>, new_path: impl Fn(&str) -> String) -> CopyPlan {
    paths.iter().map(|path| (path.clone(), new_path(path))).collect()
}

fn plan_in_folder(paths: &BTreeSet<String>, folder: &str) -> CopyPlan {
    plan_copies(paths, |path| format!("{folder}{path}"))
}

/// The folder for the copies from a library. The library's name may be any text, but the folder must have one plain name
/// that is valid on every system.
fn folder_for_copies(library_name: &str, suffix: &str) -> String {
    let is_allowed = |character: char| character.is_alphanumeric() || "._".contains(character);
    let name = library_name.replace(|character| !is_allowed(character), "-");
    match name.trim_matches(['.', '-']) {
        "" => format!("{COPIES_FOLDER}library{suffix}/"),
        name => format!("{COPIES_FOLDER}{name}{suffix}/"),
    }
}
