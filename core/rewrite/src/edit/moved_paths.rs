//! Has the paths in TOSCA files, settings and manifests follow the files that move.

use std::cell::LazyCell;
use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};
use tela_formats::design::Design;
use tela_text::{Source, Span, path};
use tela_tosca::ast::{FileName, ImportSource};
use tela_tosca::project::{File, ImportResolver, ProjectFiles, Resolution, local_path};
use tela_tosca::topology::{Catalog, Service};
use tela_yaml::{Draft, Name, Node, Reach};

use super::EditError;
use super::editor::{Done, open};

/// What the path of a URL cannot hold as it is.
const ESCAPED: &AsciiSet = &CONTROLS.add(b' ').add(b'%').add(b'#').add(b'?');

type Spellings = Vec<(Node, String)>;

pub(super) struct Move<'a> {
    design: &'a Design,
    /// The new path of any file or folder.
    place: &'a dyn Fn(&str) -> String,
    before: ProjectFiles,
    /// The files and folders that there are before the move.
    old_paths: BTreeSet<String>,
    new_paths: BTreeSet<String>,
}

impl<'a> Move<'a> {
    pub fn new(design: &'a Design, place: &'a dyn Fn(&str) -> String) -> Self {
        let files = || design.contents.paths().chain(design.contents.left_out.keys());
        let with_folders = |files: Vec<String>| {
            let folders = files.iter().flat_map(|file| path::folders_above(file));
            folders
                .map(|folder| folder.trim_end_matches('/').to_owned())
                .chain(files.clone())
                .collect()
        };
        Self {
            design,
            place,
            before: design.project(),
            old_paths: with_folders(files().cloned().collect()),
            new_paths: with_folders(files().map(|file| place(file)).collect()),
        }
    }

    pub fn apply(self) -> Done<Design> {
        let mut design = self.design.clone();
        design.revise_manifests(|manifest| manifest.with_files_moved(self.place));
        for file in self.before.files().filter(|file| file.is_settings()) {
            design.contents.texts.insert(
                file.path.clone(),
                self.rewrite(file, |draft| self.in_settings(file, draft))?,
            );
        }
        design.move_files(self.place);
        // The settings say where else imports look, so they come first.
        let after = design.project();
        let files = self.tosca_files();
        let artifacts: HashSet<Name> = files
            .iter()
            .flat_map(|file| file.document().file_names().artifacts)
            .collect();
        for file in &files {
            let spellings = |_: &Draft| [self.in_imports(file, &after), self.in_file_names(file, &artifacts)].concat();
            design
                .contents
                .texts
                .insert((self.place)(&file.path), self.rewrite(file, spellings)?);
        }
        Ok(design)
    }

    /// With those of any ending that nothing imports yet.
    fn tosca_files(&self) -> Vec<Arc<File>> {
        let evident = self.before.tosca_files();
        let is_tosca =
            |file: &&Arc<File>| file.path == self.design.entry || (file.is_tosca() && file.document().root.is_some());
        let mut files = self
            .before
            .with_imports(evident.iter().chain(self.before.files().filter(is_tosca)));
        files.retain(|file| !file.is_settings());
        files
    }

    fn rewrite(&self, file: &File, spellings: impl FnOnce(&Draft) -> Spellings) -> Done<Source> {
        let Ok(mut draft) = open(file, Reach::All) else {
            if self.may_be_affected(file) {
                let message = format!(
                    "`{}` cannot be read, so its paths could not follow; mend it first",
                    file.path
                );
                return Err(EditError::Invalid(message));
            }
            return Ok(file.source.clone());
        };
        let mut written = Vec::new();
        for (node, new) in spellings(&draft) {
            written.push((
                draft
                    .root()
                    .written_at(node.span())
                    .ok_or(EditError::Distorted)?
                    .clone(),
                new,
            ));
        }
        if written.is_empty() {
            return Ok(file.source.clone());
        }
        draft.respell_each(&written)?;
        Ok(file.source.edited(draft.text()))
    }

    fn may_be_affected(&self, file: &File) -> bool {
        let text = percent_decode_str(file.source.text()).decode_utf8_lossy();
        let mut moving = self.old_paths.iter().filter(|path| (self.place)(path) != **path);
        path::folder(&(self.place)(&file.path)) != path::folder(&file.path)
            || moving.any(|path| *path != file.path && text.contains(path::file_name(path)))
    }

    /// The new place of a folder, with a slash at its end.
    fn new_folder(&self, folder: &str) -> String {
        let moved = (self.place)(folder.trim_end_matches('/'));
        if moved.is_empty() { moved } else { moved + "/" }
    }

    fn in_imports(&self, file: &File, after: &ProjectFiles) -> Spellings {
        let (Some(moved), main) = (after.file(&(self.place)(&file.path)), self.design.main()) else {
            return Vec::new();
        };
        // A path that starts with `/` may start from the folder of the service.
        let service = self.before.file(&main).map_or(file, |main| main);
        let new_service = after.file(&(self.place)(&service.path)).unwrap_or(moved);
        let on_its_own = ImportResolver::new(&self.before, file).resolve(file);
        let in_service = ImportResolver::new(&self.before, service).resolve(file);

        let mut spellings = Vec::new();
        for ((import, on_its_own), in_service) in file.document().imports.iter().zip(on_its_own).zip(in_service) {
            let (written, repository) = match &import.source {
                Some(ImportSource::File { url, repository }) => (url, repository.as_ref()),
                Some(ImportSource::Parent(name)) => (name, None),
                _ => continue,
            };
            let (found, entry) = if on_its_own.files().is_empty() {
                (in_service, new_service)
            } else {
                (on_its_own, moved)
            };
            let Some(target) = found.files().first().map(|found| (self.place)(&found.path)) else {
                continue;
            };
            let leads_there = |spelling: &str| {
                let found = local_path(spelling).map(|local| ImportResolver::new(after, entry).path(local, moved));
                found
                    .iter()
                    .flat_map(Resolution::files)
                    .any(|found| found.path == target)
            };
            if let Some(repository) = repository {
                let Some(url) = repository_url(file, repository).filter(|url| local_path(url).is_some()) else {
                    continue;
                };
                let folder = local_path(url).map(|local| percent_decode_str(local).decode_utf8_lossy());
                let folder = folder.unwrap_or_default();
                let start = path::join(
                    if folder.starts_with('/') {
                        ""
                    } else {
                        path::folder(&file.path)
                    },
                    &folder,
                );
                spellings.extend(self.in_repository(file, url, written, &start, &target));
            } else if local_path(written).is_some() && !leads_there(written) {
                let rooted = is_rooted(written).then(|| spelt_like(written, &target, true));
                let relative = || spelt_like(written, &path::relative(&moved.path, &target), false);
                let new = rooted.filter(|spelling| leads_there(spelling)).unwrap_or_else(relative);
                spellings.push((written.node().clone(), new));
            }
        }
        spellings
    }

    /// A repository that is a folder of the project is followed too.
    fn in_repository(&self, file: &File, url: &Name, written: &Name, folder: &str, target: &str) -> Spellings {
        let (new_file, new_folder) = ((self.place)(&file.path), self.new_folder(folder));
        let mut spellings = Vec::new();
        let way = |from: &str, to: &str| path::relative(if is_rooted(url) { "" } else { from }, to);
        let old_folder = if folder.is_empty() {
            String::new()
        } else {
            format!("{folder}/")
        };
        let new_way = way(&new_file, &new_folder);
        if new_way != way(&file.path, &old_folder) {
            let bare = if new_way.is_empty() {
                "."
            } else {
                new_way.trim_end_matches('/')
            };
            spellings.push((url.node().clone(), spelt_like(url, bare, is_rooted(url))));
        }
        if ![written.as_str(), &percent_decode_str(written).decode_utf8_lossy()]
            .iter()
            .any(|spelling| path::join(&new_folder, spelling) == target)
        {
            let new = spelt_like(written, &path::relative(&new_folder, target), is_rooted(written));
            spellings.push((written.node().clone(), new));
        }
        spellings
    }

    fn in_file_names(&self, file: &Arc<File>, artifacts: &HashSet<Name>) -> Spellings {
        // Only the types tell whether a word is the name of an inherited artifact or that of a file.
        let words_for_files = LazyCell::new(|| {
            let (service, catalog) = (Service::new(&self.before, file), Catalog::new(&self.before));
            service
                .model(&catalog)
                .topology
                .artifact_files
                .iter()
                .map(Name::span)
                .collect::<HashSet<Span>>()
        });
        let new_file = (self.place)(&file.path);
        let mut spellings = Vec::new();
        for name in file.document().file_names().files {
            let mut places = self.before.places_of(file, &name).into_iter();
            let Some(found) = places.find(|place| self.old_paths.contains(&place.path)) else {
                continue;
            };
            let FileName {
                name: written,
                repository,
                may_name_artifact,
            } = name;
            if may_name_artifact && artifacts.contains(&written) && !words_for_files.contains(&written.span()) {
                continue;
            }
            let target = (self.place)(&found.path);
            let leads_there = |spelling: &str| {
                let mut paths = self
                    .before
                    .places_from(&new_file, spelling)
                    .into_iter()
                    .map(|place| place.path);
                paths
                    .find(|path| self.new_paths.contains(path))
                    .is_some_and(|path| path == target)
            };
            let starts_beside = found.start == path::join(path::folder(&file.path), "");
            let relative = path::relative(&new_file, &target);
            if let Some(url) = repository.and_then(|repository| repository_url(file, &repository)) {
                spellings.extend(self.in_repository(file, url, &written, &found.start, &target));
            } else if starts_beside && !is_rooted(&written) {
                // Tela would also find it a folder or two above, but other tools would not.
                if relative != path::relative(&file.path, &found.path) {
                    spellings.push((written.node().clone(), spelt_like(&written, &relative, false)));
                }
            } else if !leads_there(&written) {
                let from_start = path::relative(&self.new_folder(&found.start), &target);
                let same_way = Some(spelt_like(&written, &from_start, is_rooted(&written)));
                let new = same_way.filter(|spelling| !from_start.starts_with("..") && leads_there(spelling));
                spellings.push((
                    written.node().clone(),
                    new.unwrap_or_else(|| spelt_like(&written, &relative, false)),
                ));
            }
        }
        spellings
    }

    fn in_settings(&self, file: &File, draft: &Draft) -> Spellings {
        let (folder, new_file) = (path::folder(&file.path), (self.place)(&file.path));
        let mut spellings = Vec::new();
        for key in ["profiles", "exclude"] {
            let Some(value) = draft.root().get(key) else { continue };
            for written in value.items().iter().chain([value]).filter_map(Node::name) {
                // Of a glob, the folders before the first wildcard are a path.
                let wildcard = written.find(['*', '?', '[', '{']).filter(|_| key == "exclude");
                let (start, rest) =
                    written.split_at(wildcard.map_or(written.len(), |at| path::folder(&written[..at]).len()));
                let target = path::join(folder, start);
                if start.is_empty()
                    || (key == "profiles" && start.starts_with('/'))
                    || !self.old_paths.contains(&target)
                {
                    continue;
                }
                let way = path::relative(&new_file, &self.new_folder(&target));
                let is_outside = key == "exclude" && way.starts_with("..");
                if path::join(path::folder(&new_file), start) != (self.place)(&target) && !is_outside {
                    let new = if rest.is_empty() {
                        way.trim_end_matches('/').to_owned()
                    } else {
                        way + rest
                    };
                    spellings.push((
                        written.node().clone(),
                        if new.is_empty() { ".".to_owned() } else { new },
                    ));
                }
            }
        }
        spellings
    }
}

fn repository_url<'f>(file: &'f File, repository: &Name) -> Option<&'f Name> {
    file.document()
        .repositories
        .iter()
        .find(|(defined, _)| defined == repository)?
        .1
        .as_ref()
}

fn is_rooted(written: &str) -> bool {
    local_path(written).is_some_and(|local| local.starts_with('/'))
}

/// A path with the `file:`, the `./`, the escapes and the last slash of the one that it replaces.
fn spelt_like(old: &str, path: &str, is_rooted: bool) -> String {
    let local = local_path(old).unwrap_or(old);
    let scheme = match &old[..old.len() - local.len()] {
        // After two slashes, the first name of a relative path would be a host.
        "file://" if !is_rooted && local.starts_with('/') => "file:",
        scheme => scheme,
    };
    let start = match () {
        () if is_rooted => "/",
        () if local.starts_with("./") && !path.starts_with("../") && path != "." => "./",
        () => "",
    };
    let is_escaped =
        percent_decode_str(local).decode_utf8_lossy() != local || (!scheme.is_empty() && !local.contains(' '));
    let path = if is_escaped {
        utf8_percent_encode(path, ESCAPED).to_string()
    } else {
        path.to_owned()
    };
    format!("{scheme}{start}{path}{}", if local.ends_with('/') { "/" } else { "" })
}
