//! Finding the file that an import names (1.3 section 3.6.8, 2.0 section 6.8).

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::Arc;

use percent_encoding::percent_decode_str;
use tela_text::{FileId, path};
use tela_yaml::Name;

use super::{File, ProjectFiles, builtin};
use crate::ast::{ArchiveId, ImportSource};
pub use crate::diagnostic::Missing;

#[derive(Clone, Debug)]
pub enum Resolution {
    /// A profile may be spread over several files that each declare it. What is built in has none.
    Found(Vec<Arc<File>>),
    /// A file of a library, and the paths at which a file would go before it.
    InLibrary(Arc<File>, Vec<String>),
    /// The places that were tried, the most likely one last.
    Missing(Vec<Missing>),
    UnknownRepository,
    Malformed,
}

impl Resolution {
    pub fn files(&self) -> &[Arc<File>] {
        match self {
            Self::Found(files) => files,
            Self::InLibrary(file, _) => std::slice::from_ref(file),
            _ => &[],
        }
    }

    fn of(file: Option<&Arc<File>>, missing: impl FnOnce() -> Vec<Missing>) -> Self {
        file.map_or_else(|| Self::Missing(missing()), |file| Self::Found(vec![file.clone()]))
    }
}

/// Resolves the imports of the files that one entry file reaches.
pub struct ImportResolver<'a> {
    project: &'a ProjectFiles,
    entry: &'a File,
    /// The files by their `template_name`. Making it reads every file, so that waits for the first need.
    archives: OnceCell<HashMap<&'a str, Vec<&'a Arc<File>>>>,
}

impl<'a> ImportResolver<'a> {
    pub fn new(project: &'a ProjectFiles, entry: &'a File) -> Self {
        Self {
            project,
            entry,
            archives: OnceCell::new(),
        }
    }

    /// One resolution for each import of a file.
    pub fn resolve(&self, importer: &File) -> Vec<Resolution> {
        let resolve = |source: &ImportSource| match source {
            ImportSource::Profile(name) => self.profile(name),
            ImportSource::File { url, repository } => self.file(url, repository.as_ref(), importer),
            ImportSource::Archive { archive, .. } => self.archive(archive, importer),
            ImportSource::Parent(name) => self.path(name, importer),
        };
        let sources = importer.document().imports.iter().map(|import| import.source.as_ref());
        let mut resolutions: Vec<Resolution> = sources
            .map(|source| source.map_or(Resolution::Malformed, resolve))
            .collect();
        self.stand_in_for_urls(&mut resolutions, importer);
        resolutions
    }

    fn file(&self, url: &Name, repository: Option<&Name>, importer: &File) -> Resolution {
        let mut address = url.to_string();
        if let Some(name) = repository {
            let mut repositories = importer
                .document()
                .repositories
                .iter()
                .chain(&self.entry.document().repositories);
            match repositories.find(|(defined, _)| defined == name) {
                Some((_, Some(base))) => {
                    address = format!("{}/{}", base.trim_end_matches('/'), url.trim_start_matches('/'));
                }
                Some((_, None)) => return Resolution::Malformed,
                None if importer.document().dialect.supplied_import(name).is_some() => {
                    return Resolution::Missing(Vec::new());
                }
                None => return Resolution::UnknownRepository,
            }
        }
        let local = address
            .strip_prefix("file://")
            .or(address.strip_prefix("file:"))
            .unwrap_or(&address);
        if local.contains("://") {
            Resolution::Missing(vec![Missing::Url(address)])
        } else {
            self.path(local, importer)
        }
    }

    pub fn path(&self, written: &str, importer: &File) -> Resolution {
        let folders = match written.starts_with('/') {
            true => self
                .project
                .root
                .as_deref()
                .into_iter()
                .chain([path::folder(&self.entry.path)])
                .collect(),
            false => vec![path::folder(&importer.path)],
        };
        // An import is a URL, but a file may also have a `%` in its name.
        let decoded = percent_decode_str(written).decode_utf8_lossy();
        let mut paths = Vec::new();
        for folder in folders {
            paths.extend([path::join(folder, written), path::join(folder, &decoded)]);
        }
        paths.dedup();
        let beside = paths.iter().find_map(|path| self.project.file(path));
        match beside
            .is_none()
            .then(|| self.in_libraries(&decoded, importer))
            .flatten()
        {
            Some(file) => Resolution::InLibrary(file.clone(), paths),
            None => Resolution::of(beside, || paths.into_iter().map(Missing::File).collect()),
        }
    }

    /// 1.x has no profiles to import by name, so its tools look for a path in their own folders too.
    fn in_libraries(&self, written: &str, importer: &File) -> Option<&'a Arc<File>> {
        if importer.document().version.is_2() {
            return None;
        }
        let wanted = path::join("", written);
        let wanted = wanted.trim_start_matches("../");
        let parts = wanted.split('/').count();
        let libraries: Vec<&str> = self.project.libraries_of(&self.entry.path).collect();
        let is_match = |file: &&Arc<File>| {
            let is_in_library = libraries.iter().any(|library| path::is_within(&file.path, library));
            is_in_library && file.id != importer.id && path::shared_tail(&file.path, wanted) == parts
        };
        self.project
            .files()
            .filter(is_match)
            .min_by_key(|file| (file.path.len(), &file.path))
    }

    /// Gives each URL the file whose path ends most like it. A file stands for one import of the importer at most.
    fn stand_in_for_urls(&self, resolutions: &mut [Resolution], importer: &File) {
        let mut matches = Vec::new();
        for (position, resolution) in resolutions.iter().enumerate() {
            let Resolution::Missing(places) = resolution else {
                continue;
            };
            let [Missing::Url(url)] = places.as_slice() else {
                continue;
            };
            let wanted = percent_decode_str(url.split(['?', '#']).next().unwrap_or(url)).decode_utf8_lossy();
            for file in self.project.files() {
                let likeness = path::shared_tail(&file.path, &wanted);
                let nearness = path::common_folder([file.path.as_str(), &importer.path]).len();
                let rank = (Reverse(likeness), Reverse(nearness), file.path.len(), &file.path);
                matches.extend((likeness > 0).then(|| (rank, position, url.clone(), file)));
            }
        }
        matches.sort_by_key(|&(rank, position, ..)| (rank, position));
        let imported = resolutions.iter().flat_map(Resolution::files).map(|file| file.id);
        let mut taken: HashMap<FileId, Option<String>> = imported.chain([importer.id]).map(|id| (id, None)).collect();
        for (_, position, url, file) in matches {
            let is_free = taken.get(&file.id).is_none_or(|taker| taker.as_ref() == Some(&url));
            if is_free && resolutions[position].files().is_empty() {
                resolutions[position] = Resolution::Found(vec![file.clone()]);
                taken.insert(file.id, Some(url));
            }
        }
    }

    /// The version that is asked for, or else whichever is at hand.
    fn archive(&self, wanted: &ArchiveId, importer: &File) -> Resolution {
        let supplied = importer.document().dialect.supplied_import(&wanted.name);
        if supplied.is_some_and(|supplied| supplied.types.is_empty()) {
            return Resolution::Found(Vec::new());
        }
        let namesakes = self.archives().get(wanted.name.as_str()).into_iter().flatten().copied();
        let best = namesakes.filter(|file| file.id != importer.id).max_by_key(|file| {
            let version = file
                .document()
                .archive
                .as_ref()
                .and_then(|archive| archive.version.as_ref());
            (version == wanted.version.as_ref(), version, Reverse(&file.path))
        });
        Resolution::of(best, || vec![Missing::Archive(wanted.to_string())])
    }

    fn archives(&self) -> &HashMap<&'a str, Vec<&'a Arc<File>>> {
        self.archives.get_or_init(|| {
            let mut archives: HashMap<&str, Vec<&Arc<File>>> = HashMap::new();
            for file in self.project.files().filter(|file| file.is_tosca()) {
                if let Some(archive) = &file.document().archive {
                    archives.entry(&archive.name).or_default().push(file);
                }
            }
            archives
        })
    }

    fn profile(&self, name: &str) -> Resolution {
        if builtin::SIMPLE_2_NAMES.contains(&name) {
            return Resolution::Found(vec![builtin::SIMPLE_2.clone()]);
        }
        let files: Vec<Arc<File>> = self
            .project
            .files()
            .filter(|file| file.profile(name) == Some(name))
            .cloned()
            .collect();
        if files.is_empty() {
            Resolution::Missing(vec![Missing::Profile(name.to_owned())])
        } else {
            Resolution::Found(files)
        }
    }
}
