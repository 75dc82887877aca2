//! The files of a design.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tela_text::{Fingerprint, Source, path};
use tela_tosca::project::Binaries;

use super::{IntegrityRecord, move_keys};

/// The files of a design, and what is known about them. Each map is by path.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Contents {
    /// The text files.
    pub texts: BTreeMap<String, Source>,
    /// The files that are not text. Their bytes are kept apart, under these fingerprints.
    pub binaries: BTreeMap<String, Fingerprint>,
    /// The Unix permissions that files had in their archive. A file that is not listed is a plain file, or an
    /// executable if it starts with `#!`.
    pub modes: BTreeMap<String, u32>,
    /// Whether these are all the files, because they came as a folder or an archive, or began in Tela. Only then is
    /// the file of an artifact reported as missing.
    pub has_all_files: bool,
    /// The files that the sender of a link has and did not send. A path that ends with `/` is a whole folder. A binary
    /// that would have been sent if it were text has its fingerprint.
    pub left_out: Binaries,
    /// The path of the file that was chosen as the main service. A `TOSCA.meta` overrides it.
    pub(crate) main: Option<String>,
    /// The checksums and signatures that came with the files.
    pub integrity_records: Vec<IntegrityRecord>,
}

impl Contents {
    /// The paths of all files: first the texts, and then the binaries.
    pub fn paths(&self) -> impl Iterator<Item = &String> + Clone {
        self.texts.keys().chain(self.binaries.keys())
    }

    /// Whether there is a text or a binary at a path.
    pub fn has(&self, path: &str) -> bool {
        self.texts.contains_key(path) || self.binaries.contains_key(path)
    }

    /// Whether the sender of a link left out a file, or a folder above it.
    pub fn has_left_out(&self, file: &str) -> bool {
        self.left_out.contains_key(file) || path::folders_above(file).any(|folder| self.left_out.contains_key(folder))
    }

    /// The paths that were [left out](Self::left_out) and have not been added since.
    pub fn still_left_out(&self) -> impl Iterator<Item = &String> {
        let is_added = |left_out: &str| {
            if left_out.ends_with('/') {
                self.paths().any(|path| path.starts_with(left_out))
            } else {
                self.has(left_out)
            }
        };
        self.left_out.keys().filter(move |path| !is_added(path))
    }

    /// The files that exist but have no text here, or `None` if not all files are known. A file that was left out of a
    /// link counts as existing, so that it is not reported as missing.
    pub fn unread_files(&self) -> Option<Binaries> {
        if !self.has_all_files {
            return None;
        }
        let mut files = self.left_out.clone();
        for (path, fingerprint) in &self.binaries {
            files.insert(path.clone(), Some(fingerprint.clone()));
        }
        Some(files)
    }

    /// Marks all binaries as left out, as they are in a link.
    pub(crate) fn leave_out_binaries(&mut self) {
        for (path, fingerprint) in std::mem::take(&mut self.binaries) {
            self.modes.remove(&path);
            self.left_out.insert(path, Some(fingerprint));
        }
    }

    pub(super) fn retain_files(&mut self, is_kept: impl Fn(&str) -> bool) {
        self.texts.retain(|path, _| is_kept(path));
        self.binaries.retain(|path, _| is_kept(path));
        self.left_out.retain(|path, _| is_kept(path));
        self.modes.retain(|path, _| is_kept(path));
        self.integrity_records
            .retain(|record| is_kept(&record.file) && is_kept(&record.recorded_in));
        self.main.take_if(|main| !is_kept(main));
    }

    pub(super) fn move_files(&mut self, new_path: impl Fn(&str) -> String) {
        move_keys(&mut self.texts, &new_path);
        move_keys(&mut self.binaries, &new_path);
        move_keys(&mut self.left_out, &new_path);
        move_keys(&mut self.modes, &new_path);
        for record in &mut self.integrity_records {
            record.file = new_path(&record.file);
            record.recorded_in = new_path(&record.recorded_in);
        }
        self.main = self.main.as_deref().map(&new_path);
    }
}
