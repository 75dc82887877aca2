//! Tells whether the types of two scopes resolve alike, so that services can share the result.

use std::sync::Arc;

use super::Scope;
use crate::dialect::Dialect;
use crate::grammar::Version;
use crate::project::File;

/// All that the resolution of a scope's types depends on, for an entry file that defines no types itself.
#[derive(Debug, PartialEq)]
pub(crate) struct TypesFingerprint {
    entry_version: Version,
    entry_dialect: &'static Dialect,
    lacks_repository: bool,
    /// Whether every file sees every type.
    has_global_types: bool,
    /// The other files, in the order of the scope.
    files: Vec<SameFile>,
    /// The position of the root importer in the scope.
    root_importer: Option<usize>,
    /// Each import as the positions of the two files in the scope, with its namespace.
    imports: Vec<(usize, Option<usize>, Option<String>)>,
}

/// Compares files by identity. That is enough, since a file never changes.
#[derive(Debug)]
struct SameFile(Arc<File>);

impl PartialEq for SameFile {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Scope {
    /// Returns `None` if the entry file has types or may have some that cannot be read, or if an import is missing.
    pub(crate) fn types_fingerprint(&self) -> Option<TypesFingerprint> {
        let entry = self.entry().document();
        if !entry.types.is_empty() || entry.is_incomplete || !self.resolutions().all(|import| import.is_found()) {
            return None;
        }
        let mut imports = Vec::new();
        for (position, importer) in self.all_files().enumerate() {
            for (import, resolution) in self.imports(importer.id) {
                for imported in resolution.files() {
                    let namespace = import.prefix.as_deref().map(str::to_owned);
                    imports.push((position, self.files.get_index_of(&imported.id), namespace));
                }
            }
        }
        Some(TypesFingerprint {
            entry_version: entry.version,
            entry_dialect: entry.dialect,
            lacks_repository: self.lacks_repository,
            has_global_types: !self.global_types.is_empty(),
            files: self.all_files().skip(1).cloned().map(SameFile).collect(),
            root_importer: self.files.get_index_of(&self.root_importer),
            imports,
        })
    }
}
