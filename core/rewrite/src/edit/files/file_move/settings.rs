//! Updates the folders under `profiles` and the globs under `exclude` in `tela.yaml`.

use tela_text::path;
use tela_tosca::project::File;
use tela_yaml::{Draft, Node};

use super::{FileMove, Replacements};

impl FileMove<'_> {
    pub(super) fn replacements_in_settings(&self, file: &File, draft: &Draft) -> Replacements {
        let paths_under = |key: &str| {
            let value = draft.root().get(key).into_iter();
            value
                .flat_map(|value| value.items().iter().chain([value]))
                .filter_map(Node::name)
        };
        let mut replacements = Vec::new();

        for folder in paths_under("profiles").filter(|folder| !folder.starts_with('/')) {
            if let Some(new_folder) = self.new_path_in_settings(file, &folder) {
                replacements.push((folder.node().clone(), join_glob(&new_folder, "")));
            }
        }
        for glob in paths_under("exclude") {
            // The folders before the first wildcard of a glob are an ordinary path.
            let wildcard = glob.find(['*', '?', '[', '{']);
            let (start, rest) = glob.split_at(wildcard.map_or(glob.len(), |index| path::folder(&glob[..index]).len()));
            // A glob cannot exclude anything outside the folder of the settings.
            if let Some(new_start) = self.new_path_in_settings(file, start)
                && !new_start.starts_with("..")
            {
                replacements.push((glob.node().clone(), join_glob(&new_start, rest)));
            }
        }
        replacements
    }

    /// The new form of a path in the settings, with a trailing slash. Returns `None` if the path can stay, or if it led
    /// to nothing.
    fn new_path_in_settings(&self, settings: &File, written: &str) -> Option<String> {
        let target = path::join(path::folder(&settings.path), written);
        if written.is_empty() || !self.old_paths.contains(&target) {
            return None;
        }
        let new_settings = self.new_path(&settings.path);
        let still_leads_there = path::join(path::folder(&new_settings), written) == self.new_path(&target);
        (!still_leads_there).then(|| path::relative(&new_settings, &self.new_folder(&target)))
    }
}

/// Joins a path that has a trailing slash with the part of a glob that follows it, which may be empty.
fn join_glob(start: &str, rest: &str) -> String {
    if !rest.is_empty() {
        return format!("{start}{rest}");
    }
    match start.trim_end_matches('/') {
        "" => ".".to_owned(),
        path => path.to_owned(),
    }
}
