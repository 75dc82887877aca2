//! Moves files, and updates the paths that lead to or from them.
//!
//! A path is rewritten only if it would no longer lead to the same file. `imports`, `artifacts` and `settings` each
//! find the paths of one kind that must change. The first two use `repositories` for a path that starts from a
//! repository.

mod artifacts;
mod imports;
mod repositories;
mod settings;

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use percent_encoding::percent_decode_str;
use tela_formats::design::Design;
use tela_text::{Source, path};
use tela_tosca::project::{File, ProjectFiles};
use tela_yaml::{Draft, Name, Node, Reach};

use crate::edit::editor::open_draft;
use crate::edit::error::{EditError, EditResult, invalid};

/// Scalars of one file, each with its new text.
type Replacements = Vec<(Node, String)>;

/// A move of some files of a design, which has not been applied yet.
pub(super) struct FileMove<'a> {
    design: &'a Design,
    /// Gives the path that a file or a folder has after the move. For most paths that is the same path.
    path_after_move: &'a dyn Fn(&str) -> String,
    /// The project before the move.
    before: ProjectFiles,
    /// The paths of all files and folders before the move.
    old_paths: BTreeSet<String>,
    /// The paths of all files and folders after the move.
    new_paths: BTreeSet<String>,
}

impl<'a> FileMove<'a> {
    pub fn new(design: &'a Design, path_after_move: &'a dyn Fn(&str) -> String) -> Self {
        let files = || design.contents.paths().chain(design.contents.left_out.keys());
        Self {
            design,
            path_after_move,
            before: design.project(),
            old_paths: with_folders(files().cloned()),
            new_paths: with_folders(files().map(|file| path_after_move(file))),
        }
    }

    /// The design after the move.
    pub fn apply(self) -> EditResult<Design> {
        let mut design = self.design.clone();
        design.revise_manifests(|manifest| manifest.with_files_moved(self.path_after_move));

        // The settings say in which other folders imports are looked up, so they are updated before the imports.
        for file in self.before.files().filter(|file| file.is_settings()) {
            let source = self.rewrite(file, |draft| self.replacements_in_settings(file, draft))?;
            design.contents.texts.insert(file.path.clone(), source);
        }
        design.move_files(self.path_after_move);

        let after = design.project();
        let files = self.tosca_files();
        let artifact_names: HashSet<Name> = files
            .iter()
            .flat_map(|file| file.document().file_references().artifacts)
            .collect();
        for file in &files {
            let source = self.rewrite(file, |_| {
                let mut replacements = self.replacements_in_imports(file, &after);
                replacements.extend(self.replacements_in_artifacts(file, &artifact_names));
                replacements
            })?;
            design.contents.texts.insert(self.new_path(&file.path), source);
        }
        Ok(design)
    }

    fn new_path(&self, path: &str) -> String {
        (self.path_after_move)(path)
    }

    /// The path of a folder after the move, with a trailing slash.
    fn new_folder(&self, folder: &str) -> String {
        with_trailing_slash(&self.new_path(folder.trim_end_matches('/')))
    }

    /// All TOSCA files of the project, including those that have an unusual extension and that nothing imports yet.
    fn tosca_files(&self) -> Vec<Arc<File>> {
        let recognised = self.before.tosca_files();
        let is_tosca = |file: &&Arc<File>| {
            file.path == self.design.entry || (file.mentions_tosca() && file.document().root.is_some())
        };
        let by_content = self.before.files().filter(is_tosca);

        let mut files = self.before.with_imports(recognised.iter().chain(by_content));
        files.retain(|file| !file.is_settings());
        files
    }

    /// The text of a file with some scalars replaced. Fails if the file cannot be read and may need such a replacement.
    fn rewrite(&self, file: &File, find_replacements: impl FnOnce(&Draft) -> Replacements) -> EditResult<Source> {
        let Ok(mut draft) = open_draft(file, Reach::All) else {
            if self.may_be_affected(file) {
                return invalid(format!(
                    "`{}` cannot be read, so its paths could not follow; fix it first",
                    file.path
                ));
            }
            return Ok(file.source.clone());
        };

        let mut replacements = Vec::new();
        for (scalar, new_text) in find_replacements(&draft) {
            let in_draft = draft.root().written_at(scalar.span()).ok_or(EditError::Distorted)?;
            replacements.push((in_draft.clone(), new_text));
        }
        if replacements.is_empty() {
            return Ok(file.source.clone());
        }
        draft.rename_each_with_aliases(&replacements)?;
        Ok(file.source.with_text(draft.text()))
    }

    /// Whether a file that cannot be read moves to another folder, or mentions the name of something that moves.
    fn may_be_affected(&self, file: &File) -> bool {
        if path::folder(&self.new_path(&file.path)) != path::folder(&file.path) {
            return true;
        }
        let text = percent_decode_str(file.source.text()).decode_utf8_lossy();
        let mut moving = self.old_paths.iter().filter(|path| self.new_path(path) != **path);
        moving.any(|path| *path != file.path && text.contains(path::file_name(path)))
    }
}

/// The paths of some files, and of all the folders above them without their trailing slashes.
fn with_folders(files: impl Iterator<Item = String>) -> BTreeSet<String> {
    let mut paths = BTreeSet::new();
    for file in files {
        paths.extend(path::folders_above(&file).map(|folder| folder.trim_end_matches('/').to_owned()));
        paths.insert(file);
    }
    paths
}

/// The root of the project is the empty path, and gets no slash.
fn with_trailing_slash(folder: &str) -> String {
    if folder.is_empty() {
        String::new()
    } else {
        format!("{folder}/")
    }
}
