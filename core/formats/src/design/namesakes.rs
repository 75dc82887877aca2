//! Which files of a design some added files may be newer versions of.

use std::collections::BTreeSet;

use tela_text::path;

use super::Design;

/// An added file or folder whose path does not say where it belongs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Namesakes {
    /// The name of the file, or that of the folder with a slash at its end.
    pub added: String,
    /// Where it may belong. The folder of the whole project is the empty path.
    pub places: Vec<String>,
}

impl Design {
    /// The places at which the design has, or lacks, files like some that are added. A browser does not tell the folder
    /// of what is picked. `missing` are the paths at which imports find nothing.
    pub fn namesakes(&self, added: &[&str], missing: &[&str]) -> Vec<Namesakes> {
        let known: BTreeSet<&str> = self
            .contents
            .paths()
            .chain(self.contents.left_out.keys())
            .map(String::as_str)
            .chain(missing.iter().copied())
            .collect();
        let folders: BTreeSet<&str> = known.iter().flat_map(|path| path::folders_above(path)).collect();
        let names: BTreeSet<&str> = added
            .iter()
            .filter_map(|path| path.split_inclusive('/').next())
            .collect();
        let mut all = Vec::new();
        for name in names {
            let places: Vec<&str> = if !name.ends_with('/') {
                known
                    .iter()
                    .copied()
                    .filter(|path| path::is_same(path::file_name(path), name))
                    .collect()
            } else if folders.contains(name) {
                continue;
            } else {
                let inner: Vec<&str> = added.iter().filter_map(|path| path.strip_prefix(name)).collect();
                let shares_a_file = |folder: &str| {
                    inner
                        .iter()
                        .any(|path| known.contains(format!("{folder}{path}").as_str()))
                };
                let may_be_it = |folder: &&str| folder.is_empty() || folder.ends_with(&format!("/{name}"));
                folders
                    .iter()
                    .copied()
                    .filter(may_be_it)
                    .filter(|folder| shares_a_file(folder))
                    .collect()
            };
            if !places.is_empty() {
                all.push(Namesakes {
                    added: name.to_owned(),
                    places: places.into_iter().map(str::to_owned).collect(),
                });
            }
        }
        all
    }
}
