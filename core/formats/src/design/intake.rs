//! Giving files their places in a project. A browser's file picker tells a file's name but not its folder.

use std::collections::{BTreeMap, HashSet};

use serde::{Deserialize, Serialize};
use tela_text::{FileId, Source, path};
use tela_tosca::project::{Missing, ProjectFiles, Scope, Settings};

use super::Design;

/// Files that the user has picked or dropped, with whatever is known of their paths.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Intake(Vec<(String, Source)>);

impl FromIterator<(String, Source)> for Intake {
    fn from_iter<I: IntoIterator<Item = (String, Source)>>(files: I) -> Self {
        Self(files.into_iter().collect())
    }
}

impl Intake {
    /// The path of the file that is most likely the service. None if there are no files.
    pub fn entry(&self) -> Option<String> {
        let mut project = ProjectFiles::new();
        let candidates = self
            .0
            .iter()
            .filter(|(path, source)| !Settings::is_file(path, source.text()));
        // A file that is picked alone may have any name.
        let has_yaml = candidates.clone().any(|(path, _)| path::is_yaml(path));
        for (path, source) in candidates {
            if path::is_yaml(path) || (!has_yaml && source.text().contains("tosca_")) {
                project.insert(path, source.clone());
            }
        }
        for (path, source) in self
            .0
            .iter()
            .filter(|(path, source)| Settings::is_file(path, source.text()))
        {
            project.insert(path, source.clone());
        }
        likely_entry(&project)
    }

    /// A new design of all the files, which opens on the [entry](Self::entry).
    pub fn into_design(mut self) -> Option<Design> {
        let entry = self.entry()?;
        let folder = path::common_folder(self.0.iter().map(|(path, _)| path.as_str()))
            .split('/')
            .next()
            .unwrap_or_default()
            .to_owned();
        let (_, source) = self.0.remove(self.0.iter().position(|(path, _)| *path == entry)?);
        let mut project = ProjectFiles::new();
        project.insert(&entry, source.clone());
        let mut files = self.add_to(&project, &entry);
        files.insert(entry.clone(), source);
        let design = Design::new(&entry, files);
        Some(if folder.is_empty() {
            design
        } else {
            Design { name: folder, ..design }
        })
    }

    /// The path that each file gets in a project: where an import looks for it, or else a path that is free.
    pub fn add_to(self, project: &ProjectFiles, entry: &str) -> BTreeMap<String, Source> {
        self.place(project, entry).0
    }

    /// Like [`Self::add_to`], but leaves out the files that the entry file does not need.
    pub fn supply(self, project: &ProjectFiles, entry: &str) -> BTreeMap<String, Source> {
        let (mut placed, project) = self.place(project, entry);
        let scope = project.file(entry).map(|entry| Scope::new(&project, entry));
        let needed: HashSet<&str> = scope
            .iter()
            .flat_map(Scope::files)
            .map(|file| file.path.as_str())
            .collect();
        placed.retain(|path, _| needed.contains(path.as_str()));
        placed
    }

    fn place(self, project: &ProjectFiles, entry: &str) -> (BTreeMap<String, Source>, ProjectFiles) {
        let mut project = project.clone();
        let mut placed = BTreeMap::new();
        for (path, source) in self.0 {
            let mut paths = std::iter::once(path.clone()).chain((2..).map(|number| format!("added-{number}/{path}")));
            let path = paths
                .find(|path| project.source(path).is_none_or(|there| *there == source))
                .unwrap_or(path.clone());
            if project.source(&path).is_none() {
                project.insert(&path, source.clone());
                placed.insert(path, source);
            }
        }
        let mut settled = HashSet::new();
        while let Some((from, to)) = next_move(&project, entry, &placed, &settled) {
            project.remove(&from);
            if let Some(source) = placed.remove(&from) {
                project.insert(&to, source.clone());
                placed.insert(to.clone(), source);
            }
            settled.insert(to);
        }
        (placed, project)
    }
}

/// A new file that nothing imports where it is, and the place where an import misses a file of its name.
fn next_move(
    project: &ProjectFiles,
    entry: &str,
    new: &BTreeMap<String, Source>,
    settled: &HashSet<String>,
) -> Option<(String, String)> {
    new.keys().next()?;
    let scope = Scope::new(project, project.file(entry)?);
    let used: HashSet<&str> = scope.files().map(|file| file.path.as_str()).collect();
    scope.missing().into_iter().rev().find_map(|missing| {
        let Missing::File(wanted) = missing else { return None };
        let free = new
            .keys()
            .filter(|path| !used.contains(path.as_str()) && !settled.contains(*path));
        let best = free.max_by_key(|path| path::shared_tail(path, &wanted))?;
        (path::shared_tail(best, &wanted) > 0).then(|| (best.clone(), wanted))
    })
}

/// Prefers a file that the settings do not set aside, that has nodes, that no other file imports, that implements
/// nothing, and that lies high in its folder.
fn likely_entry(project: &ProjectFiles) -> Option<String> {
    let candidates = || project.files().filter(|file| !file.is_settings());
    if candidates().nth(1).is_none() {
        return candidates().next().map(|only| only.path.clone());
    }
    let mut imported: HashSet<FileId> = HashSet::new();
    for file in project.files().filter(|file| file.source.text().contains("_template")) {
        imported.extend(Scope::new(project, file).files().skip(1).map(|imported| imported.id));
    }
    let best = candidates().min_by_key(|file| {
        let is_profile = project
            .settings(&file.path)
            .profiles()
            .any(|library| path::is_within(&file.path, library));
        let service = file.document().service.as_ref();
        let nodes = service.map_or(0, |service| service.node_templates.len());
        let implements = service.is_some_and(|service| service.substitution_mappings.is_some());
        let depth = file.path.matches('/').count();
        (
            project.is_excluded(&file.path),
            nodes == 0,
            is_profile,
            imported.contains(&file.id),
            file.document().root.is_none(),
            depth,
            implements,
            std::cmp::Reverse(nodes),
            &file.path,
        )
    });
    best.map(|file| file.path.clone())
}
