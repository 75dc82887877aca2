//! Keeps the checksums of a package true, and tells which of its signatures a change has made void (ETSI SOL 004).

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use tela_text::collections::IndexSet;
use tela_text::{Fingerprint, Source, path};

use super::Package;
use super::checksum::{Algorithm, written_like};
use super::manifest::Manifest;
use crate::design::{Design, IntegrityRecord};

const SIGNATURES: [&str; 5] = ["cms", "sig", "sm", "p7b", "p7s"];

type Texts = BTreeMap<String, Source>;

/// What became of the checksums or the signature in one file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct IntegrityNote {
    /// What became of them.
    pub kind: IntegrityNoteKind,
    /// The file that holds them.
    pub holder: String,
    /// The files that they are about.
    pub files: BTreeSet<String>,
}

/// What may become of a checksum or a signature.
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
        let Self { kind, holder, files } = self;
        let files = super::named_or_counted(files);
        match kind {
            IntegrityNoteKind::Renewed => write!(formatter, "the checksums in `{holder}` were renewed for {files}"),
            IntegrityNoteKind::Stale => {
                write!(
                    formatter,
                    "the checksums in `{holder}` could not be renewed for {files}"
                )
            }
            IntegrityNoteKind::Void => {
                write!(
                    formatter,
                    "the signature in `{holder}` is void, since {files} changed; sign it again"
                )
            }
        }
    }
}

fn note(notes: &mut Vec<IntegrityNote>, kind: IntegrityNoteKind, holder: &str, file: &str) {
    match notes.iter_mut().find(|note| note.kind == kind && note.holder == holder) {
        Some(note) => _ = note.files.insert(file.to_owned()),
        None => notes.push(IntegrityNote {
            kind,
            holder: holder.to_owned(),
            files: BTreeSet::from([file.to_owned()]),
        }),
    }
}

/// That one file vouches for another.
#[derive(PartialEq, Eq, Hash)]
struct Cover {
    file: String,
    holder: String,
    is_signature: bool,
}

/// A manifest gives each file a block with a `Hash` or a `Signature`, and may end with a signature of its own. A
/// signature may also lie beside its file, under the same name with another ending.
fn covers<B>(texts: &Texts, binaries: &BTreeMap<String, B>) -> IndexSet<Cover> {
    let has = |path: &str| texts.contains_key(path) || binaries.contains_key(path);
    let mut covers = IndexSet::default();
    let mut add = |file: &str, holder: &str, is_signature: bool| {
        covers.insert(Cover {
            file: file.to_owned(),
            holder: holder.to_owned(),
            is_signature,
        });
    };
    for (holder, source) in texts {
        let Some(manifest) = Manifest::read(holder, source, has) else {
            continue;
        };
        let is_signed = manifest.is_signed();
        for block in manifest.blocks() {
            if !block.checksums().is_empty() {
                // The manifest itself is noted too, to know later whether it is still as it came.
                for file in [&block.file, holder] {
                    add(file, holder, false);
                }
                if is_signed {
                    add(&block.file, holder, true);
                }
            }
            if let Some(signature) = block.value("signature") {
                add(&block.file, &manifest.resolve(signature), true);
            }
        }
        if is_signed {
            add(holder, holder, true);
        }
    }
    let paths = || texts.keys().chain(binaries.keys());
    for holder in paths().filter(|path| path::has_ending(path, &SIGNATURES)) {
        let bare = holder
            .rsplit_once('.')
            .map_or("", |(bare, _)| bare.strip_suffix(".sig").unwrap_or(bare));
        let has_that_stem = |file: &str| file.rsplit_once('.').is_some_and(|(stem, _)| stem == bare);
        for file in paths().filter(|file| *file == bare || (has_that_stem(file) && *file != holder)) {
            add(file, holder, true);
        }
    }
    covers
}

/// The checksums and signatures that a design comes with.
pub(super) fn find(design: &Design) -> Vec<IntegrityRecord> {
    let record = |Cover {
                      file,
                      holder,
                      is_signature,
                  }| {
        Some(IntegrityRecord {
            content: design.fingerprint(&design.contents.texts, &file)?,
            file,
            by: holder,
            is_signature,
        })
    };
    covers(&design.contents.texts, &design.contents.binaries)
        .into_iter()
        .filter_map(record)
        .collect()
}

/// Rewrites each checksum that does not fit its file, unless `is_spared` says so of the file and the manifest.
fn renew<B>(
    texts: &mut Texts,
    binaries: &BTreeMap<String, B>,
    digest_of_binary: impl Fn(&str, Algorithm) -> Option<String>,
    is_spared: impl Fn(&Texts, &str, &str) -> bool,
) -> Vec<IntegrityNote> {
    let mut holders: Vec<String> = texts.keys().filter(|path| Manifest::is_file(path)).cloned().collect();
    // A manifest may list the `TOSCA.meta`, and an outer package the files of an inner one.
    holders.sort_by_key(|path| {
        (
            std::cmp::Reverse(path.replace("TOSCA-Metadata/", "").matches('/').count()),
            !Manifest::is_meta(path),
        )
    });
    let mut notes = Vec::new();
    // The second round is for a `TOSCA.meta` that lists the manifest.
    for holder in holders.iter().chain(
        holders
            .iter()
            .filter(|path| holders.len() > 1 && Manifest::is_meta(path)),
    ) {
        let has = |path: &str| texts.contains_key(path) || binaries.contains_key(path);
        let Some(manifest) = Manifest::read(holder, &texts[holder], has) else {
            continue;
        };
        let mut replacements = Vec::new();
        for block in manifest
            .blocks()
            .iter()
            .filter(|block| has(&block.file) && block.file != *holder)
        {
            for checksum in block
                .checksums()
                .into_iter()
                .filter(|_| !is_spared(texts, &block.file, holder))
            {
                let digest = checksum.algorithm.and_then(|algorithm| match texts.get(&block.file) {
                    Some(source) => Some(algorithm.digest(&source.encode())),
                    None => digest_of_binary(&block.file, algorithm),
                });
                let Some(digest) = digest else {
                    note(&mut notes, IntegrityNoteKind::Stale, holder, &block.file);
                    continue;
                };
                let new = written_like(checksum.written, &digest);
                if new != checksum.written && !digest.eq_ignore_ascii_case(checksum.written) {
                    note(&mut notes, IntegrityNoteKind::Renewed, holder, &block.file);
                    let space = if checksum.range.is_empty() { " " } else { "" };
                    replacements.push((checksum.range, format!("{space}{new}")));
                }
            }
        }
        let renewed = manifest.with_replacements(replacements);
        texts.insert(holder.clone(), renewed);
    }
    notes
}

/// Adds the signatures that cover a file whose checksum was renewed, or the manifest in which it was.
fn note_void_signatures<B>(notes: &mut Vec<IntegrityNote>, texts: &Texts, binaries: &BTreeMap<String, B>) {
    let renewed = notes.iter().filter(|note| note.kind == IntegrityNoteKind::Renewed);
    let changed: BTreeSet<String> = renewed
        .flat_map(|note| note.files.iter().chain([&note.holder]))
        .cloned()
        .collect();
    for Cover {
        file,
        holder,
        is_signature,
    } in covers(texts, binaries)
    {
        if is_signature && changed.contains(&file) && file != holder {
            note(notes, IntegrityNoteKind::Void, &holder, &file);
        }
    }
}

impl Package {
    /// Brings each checksum in its manifests and its `TOSCA.meta` up to date, and says what that did.
    pub fn renew_checksums(&mut self) -> Vec<IntegrityNote> {
        let digest = |path: &str, algorithm: Algorithm| Some(algorithm.digest(self.binaries.get(path)?));
        let mut notes = renew(&mut self.texts, &self.binaries, digest, |_, _, _| false);
        note_void_signatures(&mut notes, &self.texts, &self.binaries);
        notes
    }
}

impl Design {
    fn fingerprint(&self, texts: &Texts, path: &str) -> Option<Fingerprint> {
        let text = texts.get(path).map(|source| Fingerprint::of(&source.encode()));
        text.or_else(|| self.contents.binaries.get(path).cloned())
            .or_else(|| self.contents.left_out.get(path)?.clone())
    }

    /// Renews the checksums among some texts that stand for its own. With `only_changed`, one that was wrong when it
    /// came stays so. `content` gives the bytes of a binary, if they are at hand.
    pub(super) fn renew_checksums<'b>(
        &self,
        texts: &mut Texts,
        only_changed: bool,
        content: impl Fn(&Fingerprint) -> Option<&'b [u8]>,
    ) -> Vec<IntegrityNote> {
        let as_it_came: BTreeMap<(&str, &str), &Fingerprint> = self
            .contents
            .integrity_records
            .iter()
            .map(|record| ((record.file.as_str(), record.by.as_str()), &record.content))
            .collect();
        let is_unchanged = |texts: &Texts, file: &str, holder: &str| {
            as_it_came
                .get(&(file, holder))
                .is_some_and(|&came| self.fingerprint(texts, file).as_ref() == Some(came))
        };
        let untouched: BTreeSet<String> = texts
            .keys()
            .filter(|holder| only_changed && is_unchanged(texts, holder, holder))
            .cloned()
            .collect();
        let is_spared =
            |texts: &Texts, file: &str, holder: &str| untouched.contains(holder) && is_unchanged(texts, file, holder);
        let digest = |path: &str, algorithm: Algorithm| {
            let fingerprint = self.contents.binaries.get(path)?;
            match algorithm {
                Algorithm::Sha256 => Some(fingerprint.as_str().to_owned()),
                _ => content(fingerprint).map(|bytes| algorithm.digest(bytes)),
            }
        };
        let mut notes = renew(texts, &self.contents.binaries, digest, is_spared);
        for IntegrityNote { holder, files, .. } in notes.iter_mut().filter(|note| note.kind == IntegrityNoteKind::Stale)
        {
            files.retain(|file| !is_unchanged(texts, file, holder));
        }
        notes.retain(|note| !note.files.is_empty());
        note_void_signatures(&mut notes, texts, &self.contents.binaries);
        for record in self
            .contents
            .integrity_records
            .iter()
            .filter(|record| record.is_signature && self.contents.has(&record.by))
        {
            let is_told = record.file == record.by
                && notes
                    .iter()
                    .any(|note| note.kind == IntegrityNoteKind::Void && note.holder == record.by);
            if !is_told && self.fingerprint(texts, &record.file).as_ref() != Some(&record.content) {
                note(&mut notes, IntegrityNoteKind::Void, &record.by, &record.file);
            }
        }
        notes
    }

    /// A sentence for each signature that is void in its [package](Self::package), and for each checksum that could
    /// not be renewed there.
    pub fn integrity_notes(&self) -> Vec<String> {
        let notes = self.renew_checksums(&mut self.files_with_layouts(), true, |_| None);
        notes
            .iter()
            .filter(|note| note.kind != IntegrityNoteKind::Renewed)
            .map(IntegrityNote::to_string)
            .collect()
    }

    /// Gives each manifest and each `TOSCA.meta` a new text.
    pub fn revise_manifests(&mut self, new: impl Fn(&Manifest) -> Source) {
        let revise = |(path, source): (&String, &Source)| {
            Some((
                path.clone(),
                new(&Manifest::read(path, source, |path| self.contents.has(path))?),
            ))
        };
        let revised: Texts = self.contents.texts.iter().filter_map(revise).collect();
        self.contents.texts.extend(revised);
    }
}
