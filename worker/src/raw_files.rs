//! Files that have not been decoded yet. The page leaves that to the worker, since it takes time for a large folder.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tela_core::{Blob, BlobStore, Fingerprint, MemoryStore, Package, Source};

use crate::protocol::FileContent;

/// The contents of files that are not text, by fingerprint.
pub type Blobs = BTreeMap<Fingerprint, FileContent>;

/// Paths with the contents of their files.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct RawFiles(Vec<(String, FileContent)>);

impl<B: Into<Blob>> FromIterator<(String, B)> for RawFiles {
    fn from_iter<I: IntoIterator<Item = (String, B)>>(files: I) -> Self {
        Self(
            files
                .into_iter()
                .map(|(path, content)| (path, FileContent(content.into())))
                .collect(),
        )
    }
}

impl RawFiles {
    /// Decodes the files that are text. A YAML file that is not text is an error.
    pub(crate) fn into_texts(mut self) -> Result<BTreeMap<String, Source>, String> {
        self.0
            .retain(|(path, content)| Package::may_be_text(path, content.0.size()));
        let package = self.into_package(&MemoryStore)?;
        match decoding_errors(&package).into_iter().next() {
            Some(error) => Err(error),
            None => Ok(package.texts().clone()),
        }
    }

    /// The large files are copied into `store`, since a file that the user has picked becomes unreadable when it changes on disk.
    pub(crate) fn into_package(self, store: &dyn BlobStore) -> Result<Package, String> {
        let mut package = Package::default();
        for (path, FileContent(blob)) in self.0 {
            package
                .insert_from(&path, blob.size(), blob.reader(), store)
                .map_err(|error| format!("`{path}` was not opened: {error}"))?;
        }
        Ok(package)
    }
}

/// A message for each YAML file of a package that is not text.
pub(crate) fn decoding_errors(package: &Package) -> Vec<String> {
    package
        .undecodable_yaml_files()
        .map(|(path, error)| format!("`{path}` was not opened: {error}"))
        .collect()
}

/// Takes the contents of the files in `binaries` out of a package.
pub(crate) fn extract_blobs(package: &Package, binaries: &BTreeMap<String, Fingerprint>) -> Blobs {
    let wanted = package
        .binaries()
        .iter()
        .filter(|(path, _)| binaries.contains_key(*path));
    wanted
        .map(|(_, binary)| (binary.fingerprint.clone(), FileContent(binary.blob.clone())))
        .collect()
}
