//! Files as bytes. The page leaves decoding to the worker, so that its own download needs no encoding tables.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use tela_core::{Fingerprint, Package, Source};

/// The contents of files that are not text, by fingerprint.
pub type Blobs = BTreeMap<Fingerprint, ByteBuf>;

/// Paths with the bytes of their files.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct RawFiles(Vec<(String, ByteBuf)>);

impl FromIterator<(String, Vec<u8>)> for RawFiles {
    fn from_iter<I: IntoIterator<Item = (String, Vec<u8>)>>(files: I) -> Self {
        Self(files.into_iter().map(|(path, bytes)| (path, bytes.into())).collect())
    }
}

impl RawFiles {
    /// Decodes the files that are text. A YAML file that is not text is an error.
    pub(crate) fn into_texts(self) -> Result<BTreeMap<String, Source>, String> {
        let package = self.into_package();
        match decoding_errors(&package).into_iter().next() {
            Some(error) => Err(error),
            None => Ok(package.texts().clone()),
        }
    }

    pub(crate) fn into_package(self) -> Package {
        let mut package = Package::default();
        for (path, bytes) in self.0 {
            package.insert(&path, bytes.into_vec());
        }
        package
    }
}

/// A message for each YAML file of a package that is not text.
pub(crate) fn decoding_errors(package: &Package) -> Vec<String> {
    package
        .undecodable_yaml_files()
        .map(|(path, error)| format!("`{path}` was not opened: {error}"))
        .collect()
}

/// Takes the bytes of the files in `binaries` out of a package.
pub(crate) fn extract_blobs(package: Package, binaries: &BTreeMap<String, Fingerprint>) -> Blobs {
    let mut blobs = Blobs::new();
    for (path, bytes) in package.into_files() {
        if let Some(fingerprint) = binaries.get(&path) {
            blobs.insert(fingerprint.clone(), bytes.into());
        }
    }
    blobs
}
