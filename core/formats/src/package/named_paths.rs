//! The files that a package needs, since its TOSCA files, its settings or its `TOSCA.meta` name them.

use std::collections::BTreeSet;

use tela_text::path;
use tela_tosca::project::{META_PATHS, Meta, ProjectFiles, looks_like_tosca};

use super::Package;

/// The paths at which a file or a folder that is named may be. The first that exists is meant.
pub type Places = Vec<String>;

/// The folder of the package that a `TOSCA.meta` or a manifest describes. None for any other file.
fn described_folder(file: &str) -> Option<&str> {
    let mut folders = META_PATHS.iter().filter_map(|meta| file.strip_suffix(meta));
    let of_meta = folders.find(|folder| folder.is_empty() || folder.ends_with('/'));
    of_meta.or(path::has_ending(file, &["mf"]).then(|| path::folder(file)))
}

/// Whether a file is of a kind that names others. An import may have any ending.
pub(super) fn may_name_files(file: &str, bytes: &[u8]) -> bool {
    let beginning = || String::from_utf8_lossy(&bytes[..bytes.len().min(4096)]);
    path::is_yaml(file) || described_folder(file).is_some() || looks_like_tosca(file, &beginning())
}

impl Package {
    /// What the TOSCA files import and lack, their artifacts and implementations, the profiles of the settings, and
    /// what `TOSCA.meta` and manifests list, without which the package would not pass verification.
    pub fn named_paths(&self) -> Vec<Places> {
        let (mut project, mut named) = (ProjectFiles::rooted(""), BTreeSet::new());
        for (path, source) in &self.texts {
            project.insert(path, source.clone());
        }
        for file in project.files() {
            if let Some(folder) = described_folder(&file.path) {
                named.extend(listed_paths(file.source.text()).map(|listed| vec![path::join(folder, &listed)]));
            } else if file.is_settings() {
                named.extend(file.settings().profiles().map(|profiles| vec![profiles.to_owned()]));
            }
        }
        for file in project.tosca_files() {
            named.extend(project.vacant_places(&file));
            let names = file.document().file_names();
            for name in names
                .files
                .iter()
                .filter(|file| !(file.may_name_artifact && names.artifacts.contains(&file.name)))
            {
                named.insert(
                    project
                        .places_of(&file, name)
                        .into_iter()
                        .map(|place| place.path)
                        .collect(),
                );
            }
        }
        named.into_iter().collect()
    }
}

/// Vendors add keys of their own, such as `ETSI-Entry-Licenses`, so any value may be a path.
fn listed_paths(text: &str) -> impl Iterator<Item = String> {
    let mut paths = Meta::read(text).others();
    // The blocks of a manifest may be indented.
    let flush: String = text.lines().flat_map(|line| [line.trim_start(), "\n"]).collect();
    paths.extend(Meta::read(&flush).0.iter().map(|pair| pair.path()));
    paths.into_iter().filter(|path| !path.is_empty())
}
