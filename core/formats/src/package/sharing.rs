//! What of a design goes to someone else: the TOSCA files, what they name, the settings and the layout.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use tela_text::path;
use tela_tosca::project::Settings;

use super::manifest::Manifest;
use super::private_keys::is_private_key;
use super::secrets::{self, PossibleSecret};
use crate::design::{Design, VersionId, is_layout_file};

/// A folder of more files than this, all of which stay behind, is named in their place.
const MOST_FILES_NAMED: usize = 20;

/// What is to be shared besides what a service needs.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Extras {
    /// Files and folders, by path.
    pub files: BTreeSet<String>,
    /// Whether the trial values go.
    pub trial_values: bool,
}

/// A link, and what it holds, for its sender to look over.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SharedLink {
    /// The address.
    pub link: String,
    /// The id of what it holds.
    pub version: VersionId,
    /// The texts that always go.
    pub needed: Vec<String>,
    /// The files that go only as [`Extras`]. A path that ends with `/` stands for a whole folder.
    pub optional: Vec<String>,
    /// The files that would go if they were text. An archive has them.
    pub binaries: Vec<String>,
    /// All that it has only the names of.
    pub left_out: Vec<String>,
    /// Whether there are trial values that could go.
    pub has_trial_values: bool,
    /// The places in what goes that look like secrets.
    pub secrets: Vec<PossibleSecret>,
}

impl Design {
    /// A link that opens this design in the designer that is served at `base`.
    ///
    /// It holds the TOSCA files, the texts that they name, the settings and the layout. It has only the names of other
    /// files, and no trial values.
    pub fn link(&self, base: &str) -> String {
        self.shared(&Extras::default()).without_binaries().whole_link(base)
    }

    /// A [link](Self::link) that may hold more, with an account of it.
    pub fn share(&self, base: &str, extras: &Extras) -> SharedLink {
        let needed = self.needed_files();
        let shared = self.part(needed.clone(), extras);
        let binaries = shared.contents.binaries.keys().cloned().collect();
        let shared = shared.without_binaries();
        let mut secrets = Vec::new();
        for (path, source) in shared.contents.texts.iter().filter(|(path, _)| !is_layout_file(path)) {
            secrets.extend(secrets::find(path, source.text()));
        }
        for (service, values) in &shared.options.trials {
            let found = secrets::find(service, values.text());
            secrets.extend(found.into_iter().map(|secret| PossibleSecret {
                is_trial_value: true,
                ..secret
            }));
        }
        SharedLink {
            link: shared.whole_link(base),
            version: shared.version_id(),
            left_out: shared.contents.left_out.into_keys().collect(),
            optional: summarised(self.contents.paths().filter(|path| !needed.contains(*path)), &needed),
            needed: needed
                .into_iter()
                .filter(|path| self.contents.texts.contains_key(path))
                .collect(),
            binaries,
            has_trial_values: self.has_trial_values(),
            secrets,
        }
    }

    /// The part of the design that a link or an archive for someone else holds, with the binaries among that.
    pub fn shared(&self, extras: &Extras) -> Self {
        self.part(self.needed_files(), extras)
    }

    fn without_binaries(mut self) -> Self {
        for (path, content) in std::mem::take(&mut self.contents.binaries) {
            self.contents.modes.remove(&path);
            self.contents.left_out.insert(path, Some(content));
        }
        self
    }

    fn part(&self, mut kept: BTreeSet<String>, extras: &Extras) -> Self {
        let is_wanted = |path: &&String| extras.files.iter().any(|extra| path::is_within(path, extra));
        kept.extend(self.contents.paths().filter(is_wanted).cloned());
        let is_dropped = |path: &str| self.contents.has(path) && !kept.contains(path);

        let mut design = self.clone();
        design.write_layouts(&kept);
        if !extras.trial_values {
            design.drop_trial_values();
        }
        // A checksum would let a short secret be guessed.
        design.revise_manifests(|manifest| manifest.without_files(is_dropped));
        design.contents.left_out.retain(|path, _| !self.contents.has(path));
        design.retain_files(|path| {
            kept.contains(path) || (self.contents.left_out.contains_key(path) && !self.contents.has(path))
        });
        let dropped = summarised(self.contents.paths().filter(|path| is_dropped(path)), &kept);
        design
            .contents
            .left_out
            .extend(dropped.into_iter().map(|path| (path, None)));
        design.canvas.layout.retain(|_, positions| !positions.is_empty());
        design.canvas.first_arrangements.clear();
        design.shorten_ancestry();
        design
    }

    /// The files that its TOSCA files and its `TOSCA.meta` name, among those that it has or that were left out.
    pub(super) fn named_files(&self) -> BTreeSet<String> {
        let all: BTreeSet<String> = self
            .contents
            .paths()
            .chain(self.contents.left_out.keys())
            .cloned()
            .collect();
        let within = |named: &str| {
            let folder = format!("{named}/");
            Vec::from_iter(all.range(folder.clone()..).take_while(|path| path.starts_with(&folder)))
        };
        let is_file = |path: &str| self.contents.has(path) || self.contents.left_out.contains_key(path);
        let named = self
            .project()
            .named_by(&[self.entry.clone(), self.main()], is_file, |path| {
                !within(path).is_empty()
            });
        let mut files = BTreeSet::new();
        for named in named {
            for inner in within(&named) {
                let bytes = self
                    .contents
                    .texts
                    .get(inner)
                    .map_or(&[][..], |source| source.text().as_bytes());
                if !path::is_hidden(&inner[named.len() + 1..]) && !is_private_key(inner, bytes) {
                    files.insert(inner.clone());
                }
            }
            files.extend(is_file(&named).then_some(named));
        }
        files
    }

    fn needed_files(&self) -> BTreeSet<String> {
        let mut needed = self.named_files();
        needed.retain(|path| self.contents.has(path));
        for (path, source) in self.contents.texts.iter().filter(|(path, _)| !path::is_hidden(path)) {
            if Settings::is_file(path, source.text()) || Manifest::is_meta(path) {
                needed.insert(path.clone());
            }
        }
        // A layout file that cannot be read could hold anything.
        let mut layouts = self.laid_out();
        layouts.retain(|(service, _)| needed.contains(service));
        needed.retain(|path| !is_layout_file(path) || *path == self.entry);
        needed.extend(
            layouts
                .into_iter()
                .map(|(_, layout)| layout)
                .filter(|layout| self.can_read_layout(layout)),
        );
        needed
    }
}

/// Some paths, with a hidden or a large folder in place of its files if none of them is kept.
fn summarised<'a>(paths: impl Iterator<Item = &'a String> + Clone, kept: &BTreeSet<String>) -> Vec<String> {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for folder in paths.clone().flat_map(|path| path::folders_above(path)) {
        *counts.entry(folder).or_default() += 1;
    }
    for folder in kept.iter().flat_map(|path| path::folders_above(path)) {
        counts.remove(folder);
    }
    let stands_in = |folder: &&str| {
        counts
            .get(folder)
            .is_some_and(|&count| count > MOST_FILES_NAMED || path::is_hidden(folder))
    };
    let names = paths.map(|path| path::folders_above(path).filter(stands_in).last().unwrap_or(path));
    names
        .collect::<BTreeSet<&str>>()
        .into_iter()
        .map(str::to_owned)
        .collect()
}
