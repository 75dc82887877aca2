//! Keeps the checksums of a package true, and tells which of its signatures a change has made void (ETSI SOL 004).
//!
//! A manifest gives each file a block with a `Hash` or a `Signature`, and may end with a signature of its own. A signature
//! may also be a file beside the one that it signs. Tela can renew a checksum, but it has no key to sign with.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use tela_text::collections::IndexSet;
use tela_text::{Fingerprint, Source, TextEdit, path};

use super::checksum::{Algorithm, format_like};
use super::manifest::Checksum;
use super::{Blob, Manifest, Package, list_paths};
use crate::design::{Contents, Design, IntegrityRecord};

const SIGNATURE_EXTENSIONS: [&str; 5] = ["cms", "sig", "sm", "p7b", "p7s"];

/// Text files by path.
type Texts = BTreeMap<String, Source>;

/// What has happened to the checksums or the signature in one file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct IntegrityNote {
    /// What has happened.
    pub kind: IntegrityNoteKind,
    /// The path of the file that has the checksums or the signature, such as a manifest.
    pub recorded_in: String,
    /// The paths of the files that the checksums or the signature are for.
    pub files: BTreeSet<String>,
}

/// What can happen to a checksum or a signature.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IntegrityNoteKind {
    /// The checksums were brought up to date.
    Renewed,
    /// The files have changed, and their checksums could not be worked out.
    Stale,
    /// What was signed has changed. Only the owner of the key can sign it again.
    Void,
}

impl fmt::Display for IntegrityNote {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let path = &self.recorded_in;
        let files = list_paths(&self.files);
        formatter.write_str(&match self.kind {
            IntegrityNoteKind::Renewed => format!("the checksums in `{path}` were renewed for {files}"),
            IntegrityNoteKind::Stale => format!("the checksums in `{path}` could not be renewed for {files}"),
            IntegrityNoteKind::Void => {
                format!("the signature in `{path}` is void, since {files} changed; sign it again")
            }
        })
    }
}

/// Which checksums of a design to renew.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Renewal {
    /// Every checksum that is wrong.
    AllFiles,
    /// Only those whose file or manifest the user has changed. A checksum that was wrong when it came stays so.
    ChangedFiles,
}

impl Package {
    /// Brings each checksum in the manifests and in `TOSCA.meta` up to date, and reports what that did.
    pub fn renew_checksums(&mut self) -> Vec<IntegrityNote> {
        let renewer = ChecksumRenewer {
            binaries: &self.binaries,
            digest_of_binary: &|path, algorithm| algorithm.digest(&mut self.binaries.get(path)?.blob.reader()),
            is_exempt: &|_, _, _| false,
        };
        let mut notes = renewer.renew(&mut self.texts);
        notes.add_signatures_voided_by_renewal(&self.texts, &self.binaries);
        notes.0
    }
}

impl Design {
    /// A message for each signature that is void in the design's [package](Self::to_package), and for each checksum that
    /// could not be renewed there.
    pub fn integrity_notes(&self) -> Vec<String> {
        let mut texts = self.texts_with_current_layouts();
        let notes = self
            .contents
            .renew_checksums(&mut texts, Renewal::ChangedFiles, |_| None);
        let problems = notes.iter().filter(|note| note.kind != IntegrityNoteKind::Renewed);
        problems.map(IntegrityNote::to_string).collect()
    }

    /// Replaces each manifest and each `TOSCA.meta` by what `revise` returns for it.
    pub fn revise_manifests(&mut self, revise: impl Fn(&Manifest) -> Source) {
        let mut revised = Texts::new();
        for (path, source) in &self.contents.texts {
            if let Some(manifest) = Manifest::read(path, source, |path| self.contents.has(path)) {
                revised.insert(path.clone(), revise(&manifest));
            }
        }
        self.contents.texts.extend(revised);
    }
}

impl Contents {
    /// A record for each checksum and each signature among the files, with the present content of the file that it is for.
    pub(super) fn find_integrity_records(&self) -> Vec<IntegrityRecord> {
        let mut records = Vec::new();
        for Protection {
            file,
            recorded_in,
            is_signature,
        } in find_protections(&self.texts, &self.binaries)
        {
            if let Some(content) = self.fingerprint_of(&file, &self.texts) {
                records.push(IntegrityRecord {
                    file,
                    content,
                    recorded_in,
                    is_signature,
                });
            }
        }
        records
    }

    /// Renews the checksums in `texts`, which are the texts of these contents as they are about to be saved.
    ///
    /// `read_binary` returns the bytes of a binary, if they are available. They are not needed for SHA-256.
    pub(super) fn renew_checksums(
        &self,
        texts: &mut Texts,
        renewal: Renewal,
        read_binary: impl Fn(&Fingerprint) -> Option<Blob>,
    ) -> Vec<IntegrityNote> {
        let original_contents: BTreeMap<(&str, &str), &Fingerprint> = self
            .integrity_records
            .iter()
            .map(|record| ((record.file.as_str(), record.recorded_in.as_str()), &record.content))
            .collect();
        let is_unchanged = |texts: &Texts, file: &str, manifest: &str| {
            let original = original_contents.get(&(file, manifest));
            original.is_some_and(|&original| self.fingerprint_of(file, texts).as_ref() == Some(original))
        };

        // These are found before the renewal, which itself changes manifests.
        let mut unchanged_manifests = BTreeSet::new();
        if renewal == Renewal::ChangedFiles {
            unchanged_manifests.extend(texts.keys().filter(|path| is_unchanged(texts, path, path)).cloned());
        }

        let renewer = ChecksumRenewer {
            binaries: &self.binaries,
            digest_of_binary: &|path, algorithm| {
                let fingerprint = self.binaries.get(path)?;
                match algorithm {
                    Algorithm::Sha256 => Some(fingerprint.as_str().to_owned()),
                    _ => algorithm.digest(&mut read_binary(fingerprint)?.reader()),
                }
            },
            is_exempt: &|texts, file, manifest| {
                unchanged_manifests.contains(manifest) && is_unchanged(texts, file, manifest)
            },
        };
        let mut notes = renewer.renew(texts);

        // A checksum that could not be worked out is no problem if its file has not changed.
        for note in notes.0.iter_mut().filter(|note| note.kind == IntegrityNoteKind::Stale) {
            note.files.retain(|file| !is_unchanged(texts, file, &note.recorded_in));
        }
        notes.0.retain(|note| !note.files.is_empty());

        notes.add_signatures_voided_by_renewal(texts, &self.binaries);
        self.add_signatures_of_changed_files(&mut notes, texts);
        notes.0
    }

    /// Reports each signature that is still there, and whose file is no longer what it was when the package was opened.
    fn add_signatures_of_changed_files(&self, notes: &mut Notes, texts: &Texts) {
        for record in &self.integrity_records {
            if !record.is_signature || !self.has(&record.recorded_in) {
                continue;
            }
            // If a manifest's signature is void because of the files in it, the manifest itself need not be named too.
            let is_reported =
                record.file == record.recorded_in && notes.find(IntegrityNoteKind::Void, &record.recorded_in).is_some();
            if !is_reported && self.fingerprint_of(&record.file, texts).as_ref() != Some(&record.content) {
                notes.add(IntegrityNoteKind::Void, &record.recorded_in, &record.file);
            }
        }
    }

    /// The fingerprint of a file among `texts`, among the binaries, or among those that were left out.
    fn fingerprint_of(&self, path: &str, texts: &Texts) -> Option<Fingerprint> {
        if let Some(source) = texts.get(path) {
            return Some(Fingerprint::of(&source.encode()));
        }
        self.binaries
            .get(path)
            .or_else(|| self.left_out.get(path)?.as_ref())
            .cloned()
    }
}

/// The notes so far. There is at most one for each kind and each manifest or signature file.
#[derive(Default)]
struct Notes(Vec<IntegrityNote>);

impl Notes {
    fn find(&mut self, kind: IntegrityNoteKind, recorded_in: &str) -> Option<&mut IntegrityNote> {
        self.0
            .iter_mut()
            .find(|note| note.kind == kind && note.recorded_in == recorded_in)
    }

    fn add(&mut self, kind: IntegrityNoteKind, recorded_in: &str, file: &str) {
        if let Some(note) = self.find(kind, recorded_in) {
            note.files.insert(file.to_owned());
        } else {
            let files = BTreeSet::from([file.to_owned()]);
            self.0.push(IntegrityNote {
                kind,
                recorded_in: recorded_in.to_owned(),
                files,
            });
        }
    }

    /// Reports the signatures of each file whose checksum was renewed, and of each manifest in which that happened.
    fn add_signatures_voided_by_renewal<B>(&mut self, texts: &Texts, binaries: &BTreeMap<String, B>) {
        let renewed = self.0.iter().filter(|note| note.kind == IntegrityNoteKind::Renewed);
        let changed: BTreeSet<String> = renewed
            .flat_map(|note| note.files.iter().chain([&note.recorded_in]))
            .cloned()
            .collect();
        for Protection {
            file,
            recorded_in,
            is_signature,
        } in find_protections(texts, binaries)
        {
            if is_signature && changed.contains(&file) && file != recorded_in {
                self.add(IntegrityNoteKind::Void, &recorded_in, &file);
            }
        }
    }
}

/// Rewrites the checksums that do not fit their files. `B` is whatever is known of a binary: its bytes or its fingerprint.
struct ChecksumRenewer<'a, B> {
    binaries: &'a BTreeMap<String, B>,
    /// The digest of the binary at a path, if it can be worked out.
    digest_of_binary: &'a dyn Fn(&str, Algorithm) -> Option<String>,
    /// Whether to leave the checksums of a file (the first path) in a manifest (the second path) as they are.
    is_exempt: &'a dyn Fn(&Texts, &str, &str) -> bool,
}

impl<B> ChecksumRenewer<'_, B> {
    fn renew(&self, texts: &mut Texts) -> Notes {
        let mut notes = Notes::default();
        for manifest_path in renewal_order(texts) {
            if let Some(renewed) = self.renewed_manifest(&manifest_path, texts, &mut notes) {
                texts.insert(manifest_path, renewed);
            }
        }
        notes
    }

    fn renewed_manifest(&self, manifest_path: &str, texts: &Texts, notes: &mut Notes) -> Option<Source> {
        let exists = |path: &str| texts.contains_key(path) || self.binaries.contains_key(path);
        let manifest = Manifest::read(manifest_path, &texts[manifest_path], exists)?;

        let mut edits = Vec::new();
        for block in manifest.blocks() {
            let file = block.file.as_str();
            if !exists(file) || file == manifest_path || (self.is_exempt)(texts, file, manifest_path) {
                continue;
            }
            for checksum in block.checksums() {
                let Some(digest) = checksum
                    .algorithm
                    .and_then(|algorithm| self.digest(file, algorithm, texts))
                else {
                    notes.add(IntegrityNoteKind::Stale, manifest_path, file);
                    continue;
                };
                if let Some(edit) = edit_to_renew(checksum, &digest) {
                    notes.add(IntegrityNoteKind::Renewed, manifest_path, file);
                    edits.push(edit);
                }
            }
        }
        Some(manifest.with_edits(edits))
    }

    fn digest(&self, path: &str, algorithm: Algorithm, texts: &Texts) -> Option<String> {
        match texts.get(path) {
            Some(source) => algorithm.digest(&mut source.encode().as_slice()),
            None => (self.digest_of_binary)(path, algorithm),
        }
    }
}

/// The edit that gives a checksum the right digest, or `None` if it already has that.
fn edit_to_renew(checksum: Checksum, digest: &str) -> Option<TextEdit> {
    let new = format_like(digest, checksum.written);
    if new == checksum.written || digest.eq_ignore_ascii_case(checksum.written) {
        return None;
    }
    let space_after_colon = if checksum.range.is_empty() { " " } else { "" };
    Some(TextEdit::replace(checksum.range, format!("{space_after_colon}{new}")))
}

/// The paths of the manifests, in an order in which each comes after the manifests that it may list.
///
/// An outer package may list the files of an inner one, and a manifest may list the `TOSCA.meta`. Since a `TOSCA.meta` may
/// also list the manifest, each one comes a second time at the end.
fn renewal_order(texts: &Texts) -> Vec<String> {
    let package_depth = |path: &str| path.replace("TOSCA-Metadata/", "").matches('/').count();
    let mut paths: Vec<String> = texts.keys().filter(|path| Manifest::is_file(path)).cloned().collect();
    paths.sort_by_key(|path| (Reverse(package_depth(path)), !Manifest::is_meta(path)));

    if paths.len() > 1 {
        let meta_files: Vec<String> = paths.iter().filter(|path| Manifest::is_meta(path)).cloned().collect();
        paths.extend(meta_files);
    }
    paths
}

/// The fact that one file has a checksum or a signature for another, or for itself.
#[derive(PartialEq, Eq, Hash)]
struct Protection {
    file: String,
    recorded_in: String,
    is_signature: bool,
}

impl Protection {
    fn checksum(file: &str, recorded_in: &str) -> Self {
        Self {
            file: file.to_owned(),
            recorded_in: recorded_in.to_owned(),
            is_signature: false,
        }
    }

    fn signature(file: &str, recorded_in: &str) -> Self {
        Self {
            is_signature: true,
            ..Self::checksum(file, recorded_in)
        }
    }
}

/// Finds all checksums and signatures among some files.
fn find_protections<B>(texts: &Texts, binaries: &BTreeMap<String, B>) -> IndexSet<Protection> {
    let exists = |path: &str| texts.contains_key(path) || binaries.contains_key(path);
    let mut protections = IndexSet::default();
    for (path, source) in texts {
        if let Some(manifest) = Manifest::read(path, source, exists) {
            protections.extend(protections_in_manifest(&manifest, path));
        }
    }

    let paths = || texts.keys().chain(binaries.keys());
    for signature_path in paths().filter(|path| path::has_extension(path, &SIGNATURE_EXTENSIONS)) {
        for file in paths().filter(|file| is_signed_by_name(file, signature_path)) {
            protections.insert(Protection::signature(file, signature_path));
        }
    }
    protections
}

fn protections_in_manifest(manifest: &Manifest, manifest_path: &str) -> Vec<Protection> {
    let is_signed = manifest.is_signed();
    let mut protections = Vec::new();
    for block in manifest.blocks() {
        if !block.checksums().is_empty() {
            protections.push(Protection::checksum(&block.file, manifest_path));
            // The manifest is recorded too, to tell later whether the user has changed it.
            protections.push(Protection::checksum(manifest_path, manifest_path));
            if is_signed {
                protections.push(Protection::signature(&block.file, manifest_path));
            }
        }
        if let Some(signature) = block.get("signature") {
            protections.push(Protection::signature(&block.file, &manifest.resolve(signature)));
        }
    }
    if is_signed {
        protections.push(Protection::signature(manifest_path, manifest_path));
    }
    protections
}

/// Whether the name of a signature file says that it is for a file. `a.yaml` is signed by `a.yaml.cms`, `a.cms` and
/// `a.sig.cms`.
fn is_signed_by_name(file: &str, signature_path: &str) -> bool {
    let without_extension = signature_path.rsplit_once('.').map_or("", |(rest, _)| rest);
    let signed_name = without_extension.strip_suffix(".sig").unwrap_or(without_extension);
    let has_that_stem = file.rsplit_once('.').is_some_and(|(stem, _)| stem == signed_name);
    file == signed_name || (has_that_stem && file != signature_path)
}
