//! Finds the file that an import names (1.3 section 3.6.8, 2.0 section 6.8).

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::Arc;

use percent_encoding::percent_decode_str;
use tela_text::{FileId, path};
use tela_yaml::Name;

use super::{File, ProjectFiles, builtin};
use crate::ast::{ArchiveId, ImportSource};
use crate::diagnostic::MissingImport;

/// The result of looking for one import.
#[derive(Clone, Debug)]
pub enum ImportResolution {
    /// The imported files. A profile may be spread over several files, and an archive whose types are built in has
    /// none.
    Found(Vec<Arc<File>>),
    /// A file that was found in a library, and the paths that were tried first. A file at one of those would win.
    InLibrary(Arc<File>, Vec<String>),
    /// A file beside the importer, for a path that repeats the importer's own folder, and the paths that were tried first.
    BesideImporter(Arc<File>, Vec<String>),
    /// Nothing was found. These are the places that were tried, the most likely one last.
    Missing(Vec<MissingImport>),
    /// The import names a repository that is not defined.
    UnknownRepository,
    /// The import, or its repository, could not be read.
    Malformed,
}

impl ImportResolution {
    /// The files that were found.
    pub fn files(&self) -> &[Arc<File>] {
        match self {
            Self::Found(files) => files,
            Self::InLibrary(file, _) | Self::BesideImporter(file, _) => std::slice::from_ref(file),
            _ => &[],
        }
    }

    /// Whether the import was found, even if that takes no file.
    pub(super) fn is_found(&self) -> bool {
        matches!(self, Self::Found(_) | Self::InLibrary(..) | Self::BesideImporter(..))
    }

    /// The paths at which the project has no file, and at which the import would find one.
    pub(super) fn vacant_paths(&self) -> Vec<String> {
        match self {
            Self::InLibrary(_, paths) | Self::BesideImporter(_, paths) => paths.clone(),
            Self::Missing(tried) => tried
                .iter()
                .filter_map(|missing| match missing {
                    MissingImport::File(path) => Some(path.clone()),
                    _ => None,
                })
                .collect(),
            _ => Vec::new(),
        }
    }

    fn single(file: &Arc<File>) -> Self {
        Self::Found(vec![file.clone()])
    }
}

/// The files of a project, by their `template_name`.
type ArchiveIndex<'a> = HashMap<&'a str, Vec<&'a Arc<File>>>;

/// Resolves the imports of an entry file, and of the files that it imports.
pub struct ImportResolver<'a> {
    project: &'a ProjectFiles,
    entry: &'a File,
    /// Building the index parses every file, so that is put off until an import needs it.
    archives: OnceCell<ArchiveIndex<'a>>,
}

/// A file of the project whose path ends like the URL of an import.
struct UrlMatch<'a> {
    /// The position of the import in its file.
    import: usize,
    url: String,
    file: &'a Arc<File>,
    /// How many parts at the end of the path and of the URL are the same.
    shared_parts: usize,
    /// The length of the folder that the file has in common with the importer.
    shared_folder_length: usize,
}

impl<'a> ImportResolver<'a> {
    /// The `entry` file decides which libraries are searched, and where paths that begin with `/` start.
    pub fn new(project: &'a ProjectFiles, entry: &'a File) -> Self {
        Self {
            project,
            entry,
            archives: OnceCell::new(),
        }
    }

    /// Resolves each import of a file, in order.
    pub fn resolve(&self, importer: &File) -> Vec<ImportResolution> {
        let mut resolutions = Vec::new();
        for import in &importer.document().imports {
            resolutions.push(match &import.source {
                Some(ImportSource::File { url, repository }) => self.resolve_url(url, repository.as_ref(), importer),
                Some(ImportSource::Profile(name)) => self.resolve_profile(name),
                Some(ImportSource::Archive { archive, .. }) => self.resolve_archive(archive, importer),
                Some(ImportSource::Parent(path)) => self.resolve_path(path, importer),
                None => ImportResolution::Malformed,
            });
        }
        self.replace_urls_by_local_files(&mut resolutions, importer);
        resolutions
    }

    fn resolve_url(&self, url: &Name, repository: Option<&Name>, importer: &File) -> ImportResolution {
        let mut address = url.to_string();
        if let Some(name) = repository {
            let document = importer.document();
            let mut repositories = document.repositories.iter().chain(&self.entry.document().repositories);
            match repositories.find(|(defined, _)| defined == name) {
                Some((_, Some(base))) => {
                    address = format!("{}/{}", base.trim_end_matches('/'), url.trim_start_matches('/'));
                }
                Some((_, None)) => return ImportResolution::Malformed,
                None if document.dialect.supplied_import(name).is_some() => {
                    return ImportResolution::Missing(Vec::new());
                }
                None => return ImportResolution::UnknownRepository,
            }
        }

        let local = without_file_scheme(&address);
        if local.contains("://") {
            ImportResolution::Missing(vec![MissingImport::Url(address)])
        } else {
            self.resolve_path(local, importer)
        }
    }

    /// Resolves a path as if `importer` imported it.
    pub fn resolve_path(&self, written: &str, importer: &File) -> ImportResolution {
        let mut folders = Vec::new();
        if written.starts_with('/') {
            folders.extend(self.project.root.as_deref());
            folders.push(path::folder(&self.entry.path));
        } else {
            folders.push(path::folder(&importer.path));
        }

        // An import is a URL, but a file may also have a `%` in its name.
        let decoded = percent_decode_str(written).decode_utf8_lossy();
        let mut paths = Vec::new();
        for folder in folders {
            paths.extend([path::join(folder, written), path::join(folder, &decoded)]);
        }
        paths.dedup();

        let beside_importer = path_beside_importer(&decoded, importer);
        if let Some(file) = paths.iter().find_map(|path| self.project.file(path)) {
            ImportResolution::single(file)
        } else if let Some(file) = beside_importer.as_ref().and_then(|path| self.project.file(path)) {
            ImportResolution::BesideImporter(file.clone(), paths)
        } else if let Some(file) = self.find_in_libraries(&decoded, importer) {
            ImportResolution::InLibrary(file.clone(), paths)
        } else {
            ImportResolution::Missing(
                beside_importer
                    .into_iter()
                    .chain(paths)
                    .map(MissingImport::File)
                    .collect(),
            )
        }
    }

    /// 1.x cannot import a profile by name, so its tools also look for a path in their own folders.
    fn find_in_libraries(&self, written: &str, importer: &File) -> Option<&'a Arc<File>> {
        if importer.document().version.is_2() {
            return None;
        }
        let normalised = path::join("", written);
        let wanted = normalised.trim_start_matches("../");
        let part_count = wanted.split('/').count();

        let libraries: Vec<&str> = self.project.libraries_of(&self.entry.path).collect();
        let is_match = |file: &&Arc<File>| {
            let is_in_library = libraries.iter().any(|library| path::is_within(&file.path, library));
            is_in_library && file.id != importer.id && path::common_suffix_length(&file.path, wanted) == part_count
        };
        self.project
            .files()
            .filter(is_match)
            .min_by_key(|file| (file.path.len(), &file.path))
    }

    /// Resolves each import by URL to the file whose path shares the longest ending with that URL.
    ///
    /// One file is never used for two different URLs, nor if the importer also imports it by its path.
    fn replace_urls_by_local_files(&self, resolutions: &mut [ImportResolution], importer: &File) {
        let matches = self.url_matches(resolutions, importer);

        // The files that are in use, each with its URL if it was matched to one.
        let imported = resolutions.iter().flat_map(ImportResolution::files).map(|file| file.id);
        let mut used: HashMap<FileId, Option<String>> = imported.chain([importer.id]).map(|id| (id, None)).collect();

        for UrlMatch { import, url, file, .. } in matches {
            let is_available = used
                .get(&file.id)
                .is_none_or(|used_for| used_for.as_ref() == Some(&url));
            if is_available && resolutions[import].files().is_empty() {
                resolutions[import] = ImportResolution::single(file);
                used.insert(file.id, Some(url));
            }
        }
    }

    /// Every pair of an unresolved URL and a file that ends like it, the best match first.
    fn url_matches(&self, resolutions: &[ImportResolution], importer: &File) -> Vec<UrlMatch<'a>> {
        let mut matches = Vec::new();
        for (import, resolution) in resolutions.iter().enumerate() {
            let ImportResolution::Missing(tried) = resolution else {
                continue;
            };
            let [MissingImport::Url(url)] = tried.as_slice() else {
                continue;
            };
            let without_query = url.split(['?', '#']).next().unwrap_or(url);
            let wanted = percent_decode_str(without_query).decode_utf8_lossy();
            for file in self.project.files() {
                let shared_parts = path::common_suffix_length(&file.path, &wanted);
                if shared_parts > 0 {
                    matches.push(UrlMatch {
                        import,
                        url: url.clone(),
                        file,
                        shared_parts,
                        shared_folder_length: path::common_folder([file.path.as_str(), &importer.path]).len(),
                    });
                }
            }
        }
        matches.sort_by_key(|found| {
            let similarity = (found.shared_parts, found.shared_folder_length);
            let file = found.file;
            (Reverse(similarity), file.path.len(), &file.path, found.import)
        });
        matches
    }

    /// Finds the archive in the wanted version, or else in the highest version that the project has.
    fn resolve_archive(&self, wanted: &ArchiveId, importer: &File) -> ImportResolution {
        let supplied = importer.document().dialect.supplied_import(&wanted.name);
        if supplied.is_some_and(|supplied| supplied.type_prefixes.is_empty()) {
            return ImportResolution::Found(Vec::new());
        }

        let candidates = self.archives().get(wanted.name.as_str()).into_iter().flatten().copied();
        let best = candidates.filter(|file| file.id != importer.id).max_by_key(|file| {
            let archive = file.document().archive.as_ref();
            let version = archive.and_then(|archive| archive.version.as_ref());
            (version == wanted.version.as_ref(), version, Reverse(&file.path))
        });
        match best {
            Some(file) => ImportResolution::single(file),
            None => ImportResolution::Missing(vec![MissingImport::Archive(wanted.to_string())]),
        }
    }

    fn archives(&self) -> &ArchiveIndex<'a> {
        self.archives.get_or_init(|| {
            let mut archives = ArchiveIndex::new();
            for file in self.project.files().filter(|file| file.mentions_tosca()) {
                if let Some(archive) = &file.document().archive {
                    archives.entry(&archive.name).or_default().push(file);
                }
            }
            archives
        })
    }

    fn resolve_profile(&self, name: &str) -> ImportResolution {
        if let Some(file) = builtin::built_in_profile(name) {
            return ImportResolution::single(file);
        }
        let defines_profile = |file: &&Arc<File>| file.profile(name) == Some(name);
        let files: Vec<Arc<File>> = self.project.files().filter(defines_profile).cloned().collect();
        if files.is_empty() {
            ImportResolution::Missing(vec![MissingImport::Profile(name.to_owned())])
        } else {
            ImportResolution::Found(files)
        }
    }
}

/// Where tosca-parser also looks if `types/a.yaml` imports `types/b.yaml`, as if the path started above the importer.
fn path_beside_importer(written: &str, importer: &File) -> Option<String> {
    let (folder, name) = written
        .rsplit_once('/')
        .filter(|_| !importer.document().version.is_2())?;
    let own_folder = path::folder(&importer.path);
    let repeats_own_folder = format!("/{own_folder}").ends_with(&format!("/{folder}/"));
    Some(path::join(own_folder, name)).filter(|path| repeats_own_folder && *path != importer.path)
}

/// The files that a file imports directly, when it is itself the entry file.
pub(super) fn direct_imports(project: &ProjectFiles, file: &File) -> Vec<Arc<File>> {
    let resolutions = ImportResolver::new(project, file).resolve(file);
    resolutions.iter().flat_map(ImportResolution::files).cloned().collect()
}

/// A written path without its `file:` scheme. Returns `None` for any other URL, and for a text of several lines.
pub fn local_path(written: &str) -> Option<&str> {
    let local = without_file_scheme(written);
    (!local.contains([':', '\n'])).then_some(local)
}

fn without_file_scheme(url: &str) -> &str {
    url.strip_prefix("file://").or(url.strip_prefix("file:")).unwrap_or(url)
}
