//! A user's work as one value: the files, their drawings, and the options under which they are checked.
//!
//! [`Design`] joins three parts that know nothing of each other: [`Contents`], [`Canvas`] and [`CheckOptions`].
//!
//! | File | Job |
//! |---|---|
//! | `storage`, `link` | The JSON in which a browser keeps a design, and that JSON in a URL |
//! | `layout_file` | The file that keeps positions, trial values and choices beside a service in a folder |
//! | `drawing` | Notes, the values on cards, and the positions of workflow steps |
//! | `main_service` | Which service is the main one |
//! | `ancestry` | The links that a design descends from, for merging |
//! | `integrity_record` | The checksums and signatures that the files came with |
//! | `picked_files`, `destinations` | Where files belong that a user adds without their folders |
//! | `library` | Copying imported files from another design |

mod ancestry;
mod canvas;
mod contents;
mod destinations;
mod drawing;
mod integrity_record;
mod layout_file;
mod layout_fingerprint;
mod library;
mod link;
mod main_service;
mod options;
mod picked_files;
mod storage;

use std::collections::{BTreeMap, BTreeSet};

use ancestry::Ancestry;
pub use ancestry::VersionId;
pub use canvas::{Canvas, NestedView};
pub use contents::Contents;
pub use destinations::PossibleDestinations;
pub use drawing::{CardValues, Drawing};
pub use integrity_record::IntegrityRecord;
pub use layout_file::is_layout_file;
pub(crate) use layout_file::remove_trial_values;
pub use library::{LibraryCopyError, Profiles};
pub use options::CheckOptions;
pub use picked_files::PickedFiles;
use serde::{Deserialize, Serialize};
pub(crate) use storage::MAX_FILES;
pub use storage::RestoreError;
use tela_diagram::Positions;
use tela_text::{Source, path};
use tela_tosca::project::ProjectFiles;

/// A project as a user has it open.
///
/// Its serde form is for messages within one release. What is kept for later goes through [`Self::store`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Design {
    /// The name that the user has given the project.
    pub name: String,
    /// The path of the open file.
    pub entry: String,
    /// The files.
    pub contents: Contents,
    /// Where the nodes of each service are drawn.
    pub canvas: Canvas,
    /// What the user has set for checking the services.
    pub options: CheckOptions,
    ancestors: Ancestry,
}

impl Design {
    /// Creates a design of some files that opens on `entry`. The folders that all paths start with are dropped.
    ///
    /// The design is named after the entry file, or after its folder if the file is just `main` or `service`.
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
            ancestors: Ancestry::default(),
        }
    }

    /// The folded hosts of the open file, or `None` if that file is shown in the flat view.
    pub fn folded(&self) -> Option<&BTreeSet<String>> {
        self.canvas.folded(&self.entry)
    }

    /// The positions of the open file's nodes, in the view that is shown.
    pub fn positions(&self) -> Option<&Positions> {
        self.canvas.positions(&self.entry)
    }

    /// Like [`Self::positions`], but for changing them.
    pub fn positions_mut(&mut self) -> &mut Positions {
        self.canvas.positions_mut(&self.entry)
    }

    /// What the user has set in the drawing of the open file.
    pub fn drawing(&self) -> Option<&Drawing> {
        self.canvas.drawings.get(&self.entry)
    }

    /// Like [`Self::drawing`], but for changing it.
    pub fn drawing_mut(&mut self) -> &mut Drawing {
        self.canvas.drawings.entry(self.entry.clone()).or_default()
    }

    /// The values that the user has chosen for the cards of the open file.
    pub fn card_values(&self) -> CardValues {
        self.drawing()
            .map(|drawing| drawing.card_values.clone())
            .unwrap_or_default()
    }

    /// Moves the position and the choices of a node of the open file to its new name. The text does not change.
    pub fn follow_rename(&mut self, old: &str, new: &str) {
        self.options.choices.rename_node(&self.entry, old, new);
        self.canvas.rename_node(&self.entry, old, new);
    }

    /// Opens another file if the open one has been removed. Returns `None` if there is no other to open.
    pub fn reopen_if_removed(&mut self) -> Option<()> {
        let texts = &self.contents.texts;
        if !texts.contains_key(&self.entry) {
            let main = Some(self.main_service()).filter(|main| texts.contains_key(main));
            self.entry = main.or_else(|| PickedFiles::from_iter(texts.clone()).likely_entry())?;
        }
        Some(())
    }

    /// Keeps some files, and removes the others together with their positions, options and other records.
    pub fn retain_files(&mut self, is_kept: impl Fn(&str) -> bool) {
        self.contents.retain_files(&is_kept);
        self.canvas.retain_files(&is_kept);
        self.options.retain_files(&is_kept);
    }

    /// Gives each file a new path, also in its positions, options and other records. No text changes.
    pub fn move_files(&mut self, new_path: impl Fn(&str) -> String) {
        self.entry = new_path(&self.entry);
        self.contents.move_files(&new_path);
        self.canvas.move_files(&new_path);
        self.options.move_files(&new_path);
    }

    /// The design's files and choices as a project, ready to be analysed.
    pub fn project(&self) -> ProjectFiles {
        let mut project = ProjectFiles::rooted("");
        for (path, source) in &self.contents.texts {
            project.insert(path, source.clone());
        }
        project.set_choices(self.options.choices.clone());
        project.set_binaries(self.contents.unread_files());
        project
    }
}

/// Gives each key of a map its new path.
///
/// The map may still have an entry for a removed file. If another file moves to that path, its entry wins.
fn move_keys<T>(map: &mut BTreeMap<String, T>, new_path: impl Fn(&str) -> String) {
    let (staying, moving): (Vec<_>, Vec<_>) = std::mem::take(map)
        .into_iter()
        .partition(|(path, _)| new_path(path) == *path);
    for (path, value) in staying.into_iter().chain(moving) {
        map.insert(new_path(&path), value);
    }
}
