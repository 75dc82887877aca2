//! Gives picked files their paths in a project. A browser's file picker tells the name of a file but not its folder, so
//! each file is moved to where an import looks for it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use serde::{Deserialize, Serialize};
use tela_text::{FileId, Source, path};
use tela_tosca::project::{MissingImport, ProjectFiles, Scope, Settings};

use super::Design;

/// Files that the user has picked or dropped, each with whatever is known of its path.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct PickedFiles(Vec<(String, Source)>);

impl FromIterator<(String, Source)> for PickedFiles {
    fn from_iter<I: IntoIterator<Item = (String, Source)>>(files: I) -> Self {
        Self(files.into_iter().collect())
    }
}

impl PickedFiles {
    /// The path of the file that is most likely the service, or `None` if no file can be one.
    pub fn likely_entry(&self) -> Option<String> {
        let (settings, candidates): (Vec<_>, Vec<_>) = self
            .0
            .iter()
            .partition(|(path, source)| Settings::is_settings_file(path, source.text()));
        // A file that is picked alone may have any extension.
        let has_yaml = candidates.iter().any(|(path, _)| path::is_yaml(path));

        let mut project = ProjectFiles::new();
        for (path, source) in candidates {
            if path::is_yaml(path) || (!has_yaml && source.text().contains("tosca_")) {
                project.insert(path, source.clone());
            }
        }
        for (path, source) in settings {
            project.insert(path, source.clone());
        }
        best_entry(&project)
    }

    /// A new design of all the files, which opens on the [likely entry](Self::likely_entry). If the files are all in one
    /// folder, the design is named after it.
    pub fn into_design(mut self) -> Option<Design> {
        let entry = self.likely_entry()?;
        let common_folder = path::common_folder(self.0.iter().map(|(path, _)| path.as_str()));
        let top_folder = common_folder.split('/').next().unwrap_or_default().to_owned();

        let entry_index = self.0.iter().position(|(path, _)| *path == entry)?;
        let (_, entry_source) = self.0.remove(entry_index);
        let mut project = ProjectFiles::new();
        project.insert(&entry, entry_source.clone());
        let mut files = self.place_all(&project, &entry);
        files.insert(entry.clone(), entry_source);

        let mut design = Design::new(&entry, files);
        if !top_folder.is_empty() {
            design.name = top_folder;
        }
        Some(design)
    }

    /// Returns the files by the paths that they get in a project whose open file is `entry`.
    ///
    /// A file goes where an import looks for it, or else to a path that is free. A file that the project already has with
    /// the same path and content is left out.
    pub fn place_all(self, project: &ProjectFiles, entry: &str) -> BTreeMap<String, Source> {
        self.place(project, entry).added
    }

    /// Like [`Self::place_all`], but it leaves out the files that the entry file does not need.
    pub fn place_needed(self, project: &ProjectFiles, entry: &str) -> BTreeMap<String, Source> {
        let ExtendedProject { project, mut added } = self.place(project, entry);
        let scope = project.file(entry).map(|entry| Scope::new(&project, entry));
        let needed: HashSet<&str> = scope
            .iter()
            .flat_map(Scope::files)
            .map(|file| file.path.as_str())
            .collect();
        added.retain(|path, _| needed.contains(path.as_str()));
        added
    }

    fn place(self, project: &ProjectFiles, entry: &str) -> ExtendedProject {
        let mut extended = ExtendedProject {
            project: project.clone(),
            added: BTreeMap::new(),
        };
        for (path, source) in self.0 {
            extended.add_at_free_path(&path, source);
        }

        // A file that has been moved may import others, which are then missed in turn. Each file is moved at most once.
        let mut moved = HashSet::new();
        while let Some(FileMove { from, to }) = extended.next_move(entry, &moved) {
            extended.move_file(&from, &to);
            moved.insert(to);
        }
        extended
    }
}

/// A project together with the picked files.
struct ExtendedProject {
    project: ProjectFiles,
    /// The picked files, by their present paths in `project`.
    added: BTreeMap<String, Source>,
}

struct FileMove {
    from: String,
    to: String,
}

impl ExtendedProject {
    /// Adds a file at its path. If a different file is there, it goes into a folder such as `added-2/` instead.
    fn add_at_free_path(&mut self, path: &str, source: Source) {
        let numbered_paths = (2..).map(|number| format!("added-{number}/{path}"));
        for path in std::iter::once(path.to_owned()).chain(numbered_paths) {
            match self.project.source(&path) {
                Some(present) if *present == source => return,
                Some(_) => {}
                None => return self.add(path, source),
            }
        }
    }

    fn add(&mut self, path: String, source: Source) {
        self.project.insert(&path, source.clone());
        self.added.insert(path, source);
    }

    fn move_file(&mut self, from: &str, to: &str) {
        self.project.remove(from);
        if let Some(source) = self.added.remove(from) {
            self.add(to.to_owned(), source);
        }
    }

    /// Finds an added file that nothing imports where it is, and a path at which an import misses a file of its name.
    /// The files at the paths in `moved` are not considered.
    fn next_move(&self, entry: &str, moved: &HashSet<String>) -> Option<FileMove> {
        if self.added.is_empty() {
            return None;
        }
        let scope = Scope::new(&self.project, self.project.file(entry)?);
        let imported: HashSet<&str> = scope.files().map(|file| file.path.as_str()).collect();
        let unused = || {
            self.added
                .keys()
                .filter(|path| !imported.contains(path.as_str()) && !moved.contains(*path))
        };

        // Of the paths at which an import may find its file, the likeliest comes last.
        for missing in scope.missing_imports().into_iter().rev() {
            let MissingImport::File(wanted) = missing else { continue };
            let most_similar = unused().max_by_key(|path| path::common_suffix_length(path, &wanted))?;
            if path::common_suffix_length(most_similar, &wanted) > 0 {
                return Some(FileMove {
                    from: most_similar.clone(),
                    to: wanted,
                });
            }
        }
        None
    }
}

/// How unlikely a file is to be the service that the user means. The fields are compared in order, and the least wins.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct EntryRank<'a> {
    is_excluded_by_settings: bool,
    has_no_nodes: bool,
    is_in_profiles_folder: bool,
    is_imported: bool,
    is_unreadable: bool,
    folder_depth: usize,
    implements_node_type: bool,
    node_count: Reverse<usize>,
    path: &'a str,
}

/// The path of the file with the best [`EntryRank`].
fn best_entry(project: &ProjectFiles) -> Option<String> {
    let candidates = || project.files().filter(|file| !file.is_settings());
    if candidates().nth(1).is_none() {
        return candidates().next().map(|only| only.path.clone());
    }

    // Only the imports of files that may have a service count. Looking for the word avoids parsing the other files.
    let mut imported: HashSet<FileId> = HashSet::new();
    for file in project.files().filter(|file| file.source.text().contains("_template")) {
        imported.extend(Scope::new(project, file).files().skip(1).map(|imported| imported.id));
    }

    let ranks = candidates().map(|file| {
        let service = file.document().service.as_ref();
        let node_count = service.map_or(0, |service| service.node_templates.len());
        let is_in_profiles_folder = project
            .settings(&file.path)
            .profiles()
            .any(|folder| path::is_within(&file.path, folder));
        EntryRank {
            is_excluded_by_settings: project.is_excluded(&file.path),
            has_no_nodes: node_count == 0,
            is_in_profiles_folder,
            is_imported: imported.contains(&file.id),
            is_unreadable: file.document().root.is_none(),
            folder_depth: file.path.matches('/').count(),
            implements_node_type: service.is_some_and(|service| service.substitution_mappings.is_some()),
            node_count: Reverse(node_count),
            path: &file.path,
        }
    });
    ranks.min().map(|best| best.path.to_owned())
}
