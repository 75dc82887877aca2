//! Makes an archive of a design that stands alone, and says what its user should know about that archive.

use std::collections::{BTreeMap, BTreeSet};

use tela_text::{Fingerprint, Source};

use super::integrity::Renewal;
use super::{Binary, Blob, IntegrityNoteKind, Manifest, Package, list_paths};
use crate::design::{Contents, Design};

/// What kind of archive to make of a design.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExportKind {
    /// A zip of the files as they would be saved to a folder.
    Files,
    /// A CSAR that opens with the same layout, and has no trial values.
    Csar,
    /// A CSAR that opens with the same layout and the same trial values.
    CsarWithTrialValues,
}

/// What goes into an archive of a design.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Export {
    /// The files, ready to be written.
    pub package: Package,
    /// How the archive differs from the design. Each is a clause, such as "the trial values are not in it".
    pub notes: Vec<String>,
    /// What whoever receives the archive would object to, such as a missing file. Each is a clause.
    pub problems: Vec<String>,
}

impl Design {
    /// Collects the files for an archive of the design. `read_binary` returns the content of a binary, if it is still available.
    pub fn export(&self, kind: ExportKind, read_binary: impl Fn(&Fingerprint) -> Option<Blob>) -> Export {
        let is_csar = kind != ExportKind::Files;
        let mut notes = Vec::new();
        let mut problems = Vec::new();

        let mut design = self.clone();
        if kind == ExportKind::Csar && design.has_trial_values() {
            design.drop_trial_values();
            notes.push("the trial values are not in it".to_owned());
        }

        let mut texts = design.texts_with_current_layouts();
        if is_csar {
            design.add_missing_layout_files(&mut texts);
        } else if !design.services_needing_layout_file().is_empty() {
            notes.push("the layout is not in it, as it would be in a CSAR".to_owned());
        }

        let renewal = if is_csar {
            Renewal::AllFiles
        } else {
            Renewal::ChangedFiles
        };
        for note in design.contents.renew_checksums(&mut texts, renewal, &read_binary) {
            match note.kind {
                IntegrityNoteKind::Renewed => notes.push(note.to_string()),
                IntegrityNoteKind::Stale | IntegrityNoteKind::Void => problems.push(note.to_string()),
            }
        }

        let mut package = Package {
            texts,
            modes: self.contents.modes.clone(),
            ..Package::default()
        };
        for (path, fingerprint) in &self.contents.binaries {
            match read_binary(fingerprint) {
                Some(blob) => {
                    let fingerprint = fingerprint.clone();
                    package.binaries.insert(path.clone(), Binary { fingerprint, blob });
                }
                None => problems.push(format!(
                    "`{path}` is left out, since this browser no longer has its content"
                )),
            }
        }

        let missing = self.named_but_left_out();
        if !missing.is_empty() {
            problems.push(format!(
                "it lacks {}, which did not come with the project",
                list_paths(&missing)
            ));
        }
        if is_csar
            && package.has_meta()
            && let Err(error) = package.entry()
        {
            problems.push(error.to_string());
        }

        if is_csar {
            package = package.with_csar_metadata(&self.main_service());
        }
        Export {
            package,
            notes,
            problems,
        }
    }

    /// The files that a service names, and that the sender of a link left out.
    fn named_but_left_out(&self) -> BTreeSet<String> {
        let mut left_out: BTreeSet<String> = self.contents.still_left_out().cloned().collect();
        if !left_out.is_empty() {
            let named = self.named_files();
            left_out.retain(|path| named.contains(path));
        }
        left_out
    }

    /// Adds a layout file to `texts` for each service that needs one and has none.
    fn add_missing_layout_files(&self, texts: &mut BTreeMap<String, Source>) {
        for service in self.services_needing_layout_file() {
            let layout_path = Self::layout_path(&service);
            texts.insert(layout_path.clone(), self.layout_file(&service));
            self.contents.list_beside_service(texts, &layout_path, &service);
        }
    }
}

impl Contents {
    /// Adds a new file to each manifest among `texts` that lists a certain service, since tools refuse a file that the
    /// manifest omits. A signed manifest is left alone, because moving a node should not cost a signature.
    fn list_beside_service(&self, texts: &mut BTreeMap<String, Source>, new_file: &str, service: &str) {
        let is_signed = |path: &String| {
            self.integrity_records
                .iter()
                .any(|record| record.is_signature && record.file == *path)
        };
        let is_unsigned_manifest =
            |path: &&String| Manifest::is_file(path) && !Manifest::is_meta(path) && !is_signed(path);

        for manifest_path in self.texts.keys().filter(is_unsigned_manifest) {
            if let Some(manifest) = Manifest::read(manifest_path, &texts[manifest_path], |path| self.has(path))
                && manifest.lists(service)
                && !manifest.lists(new_file)
                && let Some(extended) = manifest.with_file(new_file)
            {
                texts.insert(manifest_path.clone(), extended);
            }
        }
    }
}
