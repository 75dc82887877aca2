//! Finds where in a design some added files may belong, since a browser does not tell which folder they were picked from.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use tela_text::path;

use super::Design;

/// An added file or folder, with the places in a design of which it may be a newer version.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PossibleDestinations {
    /// The name of the file, or the name of the folder with a slash at its end.
    pub added: String,
    /// The paths at which it may belong. The folder of the whole project is the empty path.
    pub places: Vec<String>,
}

impl Design {
    /// For each added file or top-level folder, the places where the design has, or lacks, something of that name.
    ///
    /// `missing` are the paths at which imports find no file. An addition without any such place is not in the result,
    /// and neither is a folder that the design has at its root, since that one's place is clear.
    pub fn possible_destinations(&self, added: &[&str], missing: &[&str]) -> Vec<PossibleDestinations> {
        let present_or_left_out = self
            .contents
            .paths()
            .chain(self.contents.left_out.keys())
            .map(String::as_str);
        let files: BTreeSet<&str> = present_or_left_out.chain(missing.iter().copied()).collect();
        let folders: BTreeSet<&str> = files.iter().flat_map(|path| path::folders_above(path)).collect();
        let top_level_names: BTreeSet<&str> = added
            .iter()
            .filter_map(|path| path.split_inclusive('/').next())
            .collect();

        let mut destinations = Vec::new();
        for name in top_level_names {
            let places = if !name.ends_with('/') {
                files_named(name, &files)
            } else if folders.contains(name) {
                continue;
            } else {
                folders_like(name, added, &files, &folders)
            };
            if !places.is_empty() {
                destinations.push(PossibleDestinations {
                    added: name.to_owned(),
                    places,
                });
            }
        }
        destinations
    }
}

fn files_named(name: &str, files: &BTreeSet<&str>) -> Vec<String> {
    let matching = files
        .iter()
        .copied()
        .filter(|file| path::eq_normalised(path::file_name(file), name));
    matching.map(str::to_owned).collect()
}

/// The folders that the added folder `name` may be a version of. Such a folder has that name or is the whole project, and
/// has at least one file in common with the added one.
fn folders_like(name: &str, added: &[&str], files: &BTreeSet<&str>, folders: &BTreeSet<&str>) -> Vec<String> {
    let added_inside: Vec<&str> = added.iter().filter_map(|path| path.strip_prefix(name)).collect();
    let has_name = |folder: &str| folder.is_empty() || folder.ends_with(&format!("/{name}"));
    let shares_a_file = |folder: &str| {
        added_inside
            .iter()
            .any(|file| files.contains(format!("{folder}{file}").as_str()))
    };

    let matching = folders
        .iter()
        .copied()
        .filter(|folder| has_name(folder) && shares_a_file(folder));
    matching.map(str::to_owned).collect()
}
