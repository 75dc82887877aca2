//! Finding the file that an import names (1.3 section 3.6.8, 2.0 section 6.8).

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{File, Project, builtin, path};
use crate::model::ImportSource;

/// Something that a file imports and the project lacks.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Missing {
    /// A file, with the path that it should have in the project.
    File(String),
    /// A profile, by name. Any file that declares it will do.
    Profile(String),
    /// A file on the network. A file of the same name in the project stands in for it.
    Url(String),
}

#[derive(Clone, Debug)]
pub(crate) enum Resolution {
    /// A profile may be spread over several files that each declare it.
    Found(Vec<Arc<File>>),
    /// The places that were tried, the most likely one last.
    Missing(Vec<Missing>),
    UnknownRepository,
    Malformed,
}

impl Project {
    pub(super) fn resolve(&self, source: &ImportSource, importer: &File, entry: &File) -> Resolution {
        let (url, repository) = match source {
            ImportSource::Profile(name) => return self.profile(name),
            ImportSource::File { url, repository } => (url, repository),
        };
        let address = match repository {
            None => url.to_string(),
            Some(name) => {
                let mut repositories = importer.document().repositories.iter().chain(&entry.document().repositories);
                match repositories.find(|(own, _)| own == name) {
                    Some((_, Some(base))) => format!("{}/{}", base.trim_end_matches('/'), url.trim_start_matches('/')),
                    Some((_, None)) => return Resolution::Malformed,
                    None => return Resolution::UnknownRepository,
                }
            }
        };
        let local = address.strip_prefix("file://").or(address.strip_prefix("file:")).unwrap_or(&address);
        if local.contains("://") {
            let name = path::file_name(local.split(['?', '#']).next().unwrap_or(local));
            let twin = self.files().find(|file| path::file_name(&file.path) == name && file.id != importer.id);
            return twin.map_or(Resolution::Missing(vec![Missing::Url(address.clone())]), |file| {
                Resolution::Found(vec![file.clone()])
            });
        }
        let folders = match local.starts_with('/') {
            true => self.root.as_deref().into_iter().chain([path::folder(&entry.path)]).collect(),
            false => vec![path::folder(&importer.path)],
        };
        let paths: Vec<String> = folders.into_iter().map(|folder| path::join(folder, local)).collect();
        match paths.iter().find_map(|path| self.file(path)) {
            Some(file) => Resolution::Found(vec![file.clone()]),
            None => Resolution::Missing(paths.into_iter().map(Missing::File).collect()),
        }
    }

    fn profile(&self, name: &str) -> Resolution {
        if builtin::SIMPLE_2_NAMES.contains(&name) {
            return Resolution::Found(vec![builtin::SIMPLE_2.clone()]);
        }
        let files: Vec<Arc<File>> = self.files().filter(|file| file.profile(name) == Some(name)).cloned().collect();
        if files.is_empty() {
            Resolution::Missing(vec![Missing::Profile(name.to_owned())])
        } else {
            Resolution::Found(files)
        }
    }
}
