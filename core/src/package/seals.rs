//! The checksums and signatures of a package, as ETSI SOL 004 has them, and which of them an edit has made stale.

use crate::project::{Design, Fingerprint, META_PATHS, Meta, Seal, path};
use crate::tables::{IndexMap, IndexSet};

const SIGNATURES: [&str; 5] = ["cms", "sig", "sm", "p7b", "p7s"];

fn fingerprint(design: &Design, path: &str) -> Option<Fingerprint> {
    design
        .files
        .get(path)
        .map(|source| Fingerprint::of(&source.encode()))
        .or_else(|| design.binaries.get(path).cloned())
}

/// A manifest gives each file a block with a `Hash` or a `Signature`, and may end with a signature of its own. A
/// signature may also lie beside its file, under the same name with another ending.
pub(super) fn find(design: &Design) -> Vec<Seal> {
    let mut found: IndexSet<(String, String, bool)> = IndexSet::default();
    for (by, source) in
        design.files.iter().filter(|(path, _)| path::has_ending(path, &["mf"]) || META_PATHS.contains(&path.as_str()))
    {
        let (mut file, is_signed) = (None, source.text().contains("-----BEGIN CMS-----"));
        // The blocks of a manifest may be indented.
        let flush: String = source.text().lines().flat_map(|line| [line.trim_start(), "\n"]).collect();
        for pair in Meta::read(&flush).0 {
            match (pair.key.to_ascii_lowercase().as_str(), file.clone()) {
                ("source" | "name", _) => file = Some(pair.path()),
                ("hash", Some(file)) => found.extend(
                    [false]
                        .into_iter()
                        .chain(is_signed.then_some(true))
                        .map(|is_signature| (file.clone(), by.clone(), is_signature)),
                ),
                ("signature", Some(file)) => _ = found.insert((file, pair.path(), true)),
                _ => {}
            }
        }
        found.extend(is_signed.then(|| (by.clone(), by.clone(), true)));
    }
    let paths = || design.files.keys().chain(design.binaries.keys());
    for by in paths().filter(|path| path::has_ending(path, &SIGNATURES)) {
        let bare = by.rsplit_once('.').map_or("", |(bare, _)| bare.strip_suffix(".sig").unwrap_or(bare));
        let is_signed =
            |file: &&String| *file == bare || file.rsplit_once('.').is_some_and(|(own, _)| own == bare && *file != by);
        found.extend(paths().filter(is_signed).map(|file| (file.clone(), by.clone(), true)));
    }
    let seal = |(file, by, is_signature): (String, String, bool)| {
        Some(Seal { content: fingerprint(design, &file)?, file, by, is_signature })
    };
    found.into_iter().filter_map(seal).collect()
}

impl Design {
    /// A sentence for each manifest or signature that came with the package and no longer fits its files.
    pub fn stale_seals(&self) -> Vec<String> {
        let mut stale: IndexMap<(&String, bool), Vec<String>> = IndexMap::default();
        for Seal { file, content, by, is_signature } in
            self.seals.iter().filter(|seal| fingerprint(self, &seal.by).is_some())
        {
            let present = fingerprint(self, file);
            let is_renewed = |new: &Fingerprint| {
                !is_signature && self.files.get(by).is_some_and(|own| own.text().to_lowercase().contains(new.as_str()))
            };
            if present.is_none_or(|present| present != *content && !is_renewed(&present)) {
                stale.entry((by, *is_signature)).or_default().push(format!("`{file}`"));
            }
        }
        let sentence = |((by, is_signature), files): ((&String, bool), Vec<String>)| {
            format!(
                "the {} in `{by}` is stale for {}",
                if is_signature { "signature" } else { "checksum" },
                files.join(", ")
            )
        };
        stale.into_iter().map(sentence).collect()
    }
}
