//! A design as an archive that stands alone, and what its user should know of that archive.

use std::collections::{BTreeMap, BTreeSet};

use tela_text::{Fingerprint, Source};

use super::manifest::Manifest;
use super::{IntegrityNoteKind, Package, named_or_counted};
use crate::design::{Design, layout_without_trial_values};

/// What kind of archive to make of a design.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExportKind {
    /// A zip of its files, as they would be saved to a folder.
    Files,
    /// A CSAR that opens with the same layout. It has no trial values.
    Csar,
    /// The same with the trial values.
    CsarWithTrialValues,
}

/// An archive of a design.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Exported {
    /// The zip.
    pub bytes: Vec<u8>,
    /// How it differs from the design, as clauses.
    pub notes: Vec<String>,
    /// What whoever receives it would object to, as clauses.
    pub faults: Vec<String>,
}

impl Design {
    /// An archive of the design. `content` gives the bytes of its binaries.
    pub fn export<'b>(&self, kind: ExportKind, content: impl Fn(&Fingerprint) -> Option<&'b [u8]>) -> Exported {
        let (mut notes, mut faults) = (Vec::new(), Vec::new());
        let mut design = self.clone();
        if kind == ExportKind::Csar && design.has_trial_values() {
            design.drop_trial_values();
            notes.push("the trial values are not in it".to_owned());
        }
        let mut package = Package {
            texts: design.files_with_layouts(),
            modes: self.contents.modes.clone(),
            ..Package::default()
        };
        let unsaved = design.services_without_layout_file();
        if kind == ExportKind::Files {
            let is_arranged = |service: &String| !design.is_as_first_arranged(service);
            if unsaved.iter().any(is_arranged) {
                notes.push("the layout is not in it, as it would be in a CSAR".to_owned());
            }
        } else {
            for service in unsaved.iter().filter(|service| !design.is_as_first_arranged(service)) {
                package
                    .texts
                    .insert(Self::layout_path(service), design.layout_file(service));
            }
            design.list_in_manifests(&mut package.texts);
        }
        for note in design.renew_checksums(&mut package.texts, kind == ExportKind::Files, &content) {
            if note.kind == IntegrityNoteKind::Renewed {
                &mut notes
            } else {
                &mut faults
            }
            .push(note.to_string());
        }
        for (path, fingerprint) in &self.contents.binaries {
            match content(fingerprint) {
                Some(bytes) => package.insert(path, bytes.to_vec()),
                None => faults.push(format!(
                    "`{path}` is left out, since this browser no longer has its content"
                )),
            }
        }
        let lacking = self.named_but_left_out();
        if !lacking.is_empty() {
            faults.push(format!(
                "it lacks {}, which did not come with the project",
                named_or_counted(&lacking)
            ));
        }
        if kind == ExportKind::Files {
            return Exported {
                bytes: package.zip(),
                notes,
                faults,
            };
        }
        if package.has_meta() {
            faults.extend(package.entry().err().map(|error| error.to_string()));
        }
        Exported {
            bytes: package.csar(&self.main()),
            notes,
            faults,
        }
    }

    fn named_but_left_out(&self) -> BTreeSet<String> {
        let mut lacking: BTreeSet<String> = self.contents.lacking().cloned().collect();
        if !lacking.is_empty() {
            let named = self.named_files();
            lacking.retain(|path| named.contains(path));
        }
        lacking
    }

    /// Tools refuse a file that a package's manifest omits, so the added layout files go into each manifest that
    /// lists their service. A signed one is left alone, since moving a node should not cost a signature.
    fn list_in_manifests(&self, texts: &mut BTreeMap<String, Source>) {
        let is_signed = |holder: &String| {
            self.contents
                .integrity_records
                .iter()
                .any(|record| record.is_signature && record.file == *holder)
        };
        let holders = self
            .contents
            .texts
            .keys()
            .filter(|path| Manifest::is_file(path) && !Manifest::is_meta(path));
        for holder in holders.filter(|holder| !is_signed(holder)) {
            for service in self.services_without_layout_file() {
                let layout = Self::layout_path(&service);
                let Some(manifest) = Manifest::read(holder, &texts[holder], |path| self.contents.has(path)) else {
                    continue;
                };
                let lists = |path: &str| manifest.blocks().iter().any(|block| block.file == path);
                if texts.contains_key(&layout)
                    && lists(&service)
                    && !lists(&layout)
                    && let Some(longer) = manifest.with_file(&layout)
                {
                    texts.insert(holder.clone(), longer);
                }
            }
        }
    }
}

impl Package {
    /// Takes the trial values out of its layout files, and gives the paths of those that had some.
    pub fn drop_trial_values(&mut self) -> Vec<String> {
        let mut changed = Vec::new();
        for (path, source) in &mut self.texts {
            if let Some(without) = layout_without_trial_values(path, source) {
                *source = without;
                changed.push(path.clone());
            }
        }
        changed
    }
}
