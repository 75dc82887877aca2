//! Finds the files that a package needs because its TOSCA files, its settings or its `TOSCA.meta` name them.

use std::collections::BTreeSet;

use tela_text::path;
use tela_tosca::project::{MetaFile, ProjectFiles, looks_like_tosca};

use super::Package;
use super::manifest::root_of_meta_file;

/// How much of a file is looked at to tell whether it is TOSCA.
const MAX_INSPECTED_BYTES: usize = 4096;

/// The paths at which one named file or folder may be. The first that exists is the one that is meant.
pub type CandidatePaths = Vec<String>;

impl Package {
    /// Everything that the files name, whether or not the package has it:
    ///
    /// - the imports of the TOSCA files that are still missing, and their artifacts and implementations;
    /// - the folders of profiles in the settings;
    /// - the files in `TOSCA.meta` and in manifests, without which the package would not pass verification.
    pub fn named_paths(&self) -> Vec<CandidatePaths> {
        let mut project = ProjectFiles::rooted("");
        for (path, source) in &self.texts {
            project.insert(path, source.clone());
        }

        let mut named: BTreeSet<CandidatePaths> = BTreeSet::new();
        for file in project.files() {
            if let Some(root) = root_of_listed_paths(&file.path) {
                named.extend(listed_paths(file.source.text()).map(|listed| vec![path::join(root, &listed)]));
            } else if file.is_settings() {
                named.extend(file.settings().profiles().map(|folder| vec![folder.to_owned()]));
            }
        }

        for file in project.tosca_files() {
            named.extend(project.vacant_import_paths(&file));
            let names = file.document().file_references();
            for name in &names.files {
                // An implementation may give the name of an artifact instead of a path.
                let is_artifact_name = name.may_name_artifact && names.artifacts.contains(&name.name);
                if !is_artifact_name {
                    named.insert(
                        project
                            .candidates_for_reference(&file, name)
                            .into_iter()
                            .map(|place| place.path)
                            .collect(),
                    );
                }
            }
        }
        named.into_iter().collect()
    }
}

/// Whether a file is of a kind that can name other files. The content counts too, since an import may have any extension.
pub(super) fn may_name_files(path: &str, bytes: &[u8]) -> bool {
    let start = || String::from_utf8_lossy(&bytes[..bytes.len().min(MAX_INSPECTED_BYTES)]);
    path::is_yaml(path) || root_of_listed_paths(path).is_some() || looks_like_tosca(path, &start())
}

/// The folder that the paths in a `TOSCA.meta` or a manifest start from, or `None` for any other file.
fn root_of_listed_paths(path: &str) -> Option<&str> {
    if path::has_extension(path, &["mf"]) {
        Some(path::folder(path))
    } else {
        root_of_meta_file(path)
    }
}

/// Each value in a `TOSCA.meta` or a manifest that may be a path. That is every value, since vendors add keys of their own,
/// such as `ETSI-Entry-Licenses`.
fn listed_paths(text: &str) -> impl Iterator<Item = String> {
    let mut paths = MetaFile::read(text).other_definitions();
    // The blocks of a manifest may be indented.
    let unindented: String = text.lines().flat_map(|line| [line.trim_start(), "\n"]).collect();
    paths.extend(MetaFile::read(&unindented).0.iter().map(|pair| pair.path()));
    paths.into_iter().filter(|path| !path.is_empty())
}
