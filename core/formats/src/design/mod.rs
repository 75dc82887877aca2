//! A user's work as one value: the files, their drawings, and the options under which they are checked.
//!
//! [`Design`] joins three parts that know nothing of each other: [`Contents`], [`Canvas`] and [`CheckOptions`].
//! `storage` has the format in which browsers and links keep a design, and `layout_file` the one for folders.

mod ancestry;
mod canvas;
mod contents;
mod intake;
mod integrity_record;
mod layout_file;
mod link;
mod namesakes;
mod options;
mod storage;
mod supply;

use std::collections::{BTreeMap, BTreeSet};

use ancestry::Ancestor;
pub use ancestry::VersionId;
pub use canvas::{Canvas, Nesting};
pub use contents::Contents;
pub use intake::Intake;
pub use integrity_record::IntegrityRecord;
pub use layout_file::is_layout_file;
pub(crate) use layout_file::layout_without_trial_values;
pub use namesakes::Namesakes;
pub use options::CheckOptions;
use serde::{Deserialize, Serialize};
pub(crate) use storage::MOST_FILES;
pub use storage::RestoreError;
pub use supply::{Profiles, SupplyError};
use tela_diagram::Positions;
use tela_text::{Source, path};
use tela_tosca::project::ProjectFiles;

/// A project as a user has it open.
///
/// Its serde form is for messages within one release. What is kept for later goes through [`Self::store`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Design {
    /// What the user calls it.
    pub name: String,
    /// The path of the open file.
    pub entry: String,
    /// The files.
    pub contents: Contents,
    /// Where the nodes of each service are drawn.
    pub canvas: Canvas,
    /// What the user has set for checking the services.
    pub options: CheckOptions,
    /// The links that it descends from, the latest first.
    ancestors: Vec<Ancestor>,
}

impl Design {
    /// A design of some files, named after the entry file. The folders that all paths start with are dropped.
    pub fn new(entry: &str, files: BTreeMap<String, Source>) -> Self {
        let stem = path::stem(entry);
        let folder = path::file_name(path::folder(entry).trim_end_matches('/'));
        let has_generic_name = ["main", "service"].contains(&stem) && !folder.is_empty();

        let prefix_length = path::common_folder(files.keys().map(String::as_str).chain([entry])).len();
        let shorten = |path: &str| path[prefix_length..].to_owned();
        Self {
            name: if has_generic_name { folder } else { stem }.to_owned(),
            entry: shorten(entry),
            contents: Contents {
                texts: files
                    .into_iter()
                    .map(|(path, source)| (shorten(&path), source))
                    .collect(),
                main: Some(shorten(entry)),
                ..Contents::default()
            },
            canvas: Canvas::default(),
            options: CheckOptions::default(),
            ancestors: Vec::new(),
        }
    }

    /// The folded hosts of the open file, if it shows the nested view.
    pub fn folded(&self) -> Option<&BTreeSet<String>> {
        self.canvas.folded(&self.entry)
    }

    /// The positions of the open file's nodes, in the view that it shows.
    pub fn positions(&self) -> Option<&Positions> {
        self.canvas.positions(&self.entry)
    }

    /// Like [`Self::positions`], but for changing them.
    pub fn positions_mut(&mut self) -> &mut Positions {
        self.canvas.positions_mut(&self.entry)
    }

    /// Carries the position and the choices of a node of the open file over to its new name.
    pub fn follow_rename(&mut self, old: &str, new: &str) {
        self.options.choices.rename_node(&self.entry, old, new);
        self.canvas.rename_node(&self.entry, old, new);
    }

    /// Opens another file if the open one is gone. Returns `None` if there is no other.
    pub fn reopen(&mut self) -> Option<()> {
        let texts = &self.contents.texts;
        if !texts.contains_key(&self.entry) {
            let main = Some(self.main()).filter(|main| texts.contains_key(main));
            self.entry = main.or_else(|| Intake::from_iter(texts.clone()).entry())?;
        }
        Some(())
    }

    /// Keeps some files, and drops the others with all that is known of them.
    pub fn retain_files(&mut self, is_kept: impl Fn(&str) -> bool) {
        self.contents.retain_files(&is_kept);
        self.canvas.retain_files(&is_kept);
        self.options.retain_files(&is_kept);
    }

    /// Gives each file a new path, with all that is known of it. No text changes.
    pub fn move_files(&mut self, new_path: impl Fn(&str) -> String) {
        self.entry = new_path(&self.entry);
        self.contents.move_files(&new_path);
        self.canvas.move_files(&new_path);
        self.options.move_files(&new_path);
    }

    /// Its files and its choices, ready to be analysed.
    pub fn project(&self) -> ProjectFiles {
        let mut project = ProjectFiles::rooted("");
        for (path, source) in &self.contents.texts {
            project.insert(path, source.clone());
        }
        project.choose(self.options.choices.clone());
        project.hold(self.contents.held());
        project
    }
}

/// Changes the keys of a map by path. What is left over from a removed file is replaced by the file that takes its path.
fn move_keys<T>(map: &mut BTreeMap<String, T>, new_path: impl Fn(&str) -> String) {
    let (staying, moving): (Vec<_>, Vec<_>) = std::mem::take(map)
        .into_iter()
        .partition(|(path, _)| new_path(path) == *path);
    for (path, value) in staying.into_iter().chain(moving) {
        map.insert(new_path(&path), value);
    }
}
