//! A user's work as one value, and the stored form of it that links and the browser's storage share.

mod ancestry;
mod intake;
mod integrity_record;
mod layout_file;
mod link;
mod namesakes;
mod supply;

use std::collections::{BTreeMap, BTreeSet};

use ancestry::Ancestor;
pub use ancestry::VersionId;
pub use intake::Intake;
pub use integrity_record::IntegrityRecord;
pub use layout_file::is_layout_file;
pub(crate) use layout_file::layout_without_trial_values;
pub use namesakes::Namesakes;
use serde::{Deserialize, Serialize};
pub use supply::{Profiles, SupplyError};
use tela_diagram::Positions;
use tela_text::{Fingerprint, Source, path};
use tela_tosca::project::{Binaries, Choices, ProjectFiles};

/// The nested view of one service, which has positions of its own.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Nesting {
    /// Whether it is the view that is shown.
    pub is_on: bool,
    /// Where the outermost nodes stand.
    pub positions: Positions,
    /// The hosts whose guests are hidden.
    pub folded: BTreeSet<String>,
}

/// Some files, the one that is open, and where their nodes stand.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Design {
    /// What the user calls it.
    pub name: String,
    /// The path of the open file.
    pub entry: String,
    /// The files by path.
    pub files: BTreeMap<String, Source>,
    /// Positions by path. A file with none is laid out automatically.
    pub layout: BTreeMap<String, Positions>,
    /// The nested views by path.
    #[serde(default)]
    pub nesting: BTreeMap<String, Nesting>,
    /// Trial values for the inputs of each service, as a YAML map, by path.
    #[serde(default)]
    pub trials: BTreeMap<String, Source>,
    /// The implementations and nodes that the user has chosen.
    #[serde(default)]
    pub choices: Choices,
    /// Whether the style rules are on.
    #[serde(default)]
    pub is_strict: bool,
    /// The files that are no text, by path. Their bytes are kept apart, under these fingerprints.
    #[serde(default)]
    pub binaries: BTreeMap<String, Fingerprint>,
    /// The Unix permissions that files had in their archive, by path. One that is not listed is a plain file, or an
    /// executable if it starts with `#!`.
    #[serde(default)]
    pub modes: BTreeMap<String, u32>,
    /// Whether it came as a folder or an archive, or began in Tela. An artifact's file that it lacks is then missing.
    #[serde(default)]
    pub is_whole: bool,
    /// The files that the sender of a link has and did not send, by path. One that ends with `/` is a whole folder. A
    /// binary that would have gone if it were text has its fingerprint.
    #[serde(default)]
    pub left_out: Binaries,
    /// For each service that was arranged automatically, the fingerprint of its text and its positions at that time.
    #[serde(default)]
    pub(crate) first_arrangements: BTreeMap<String, Fingerprint>,
    /// The service of the project, as opposed to the open file.
    #[serde(default)]
    pub main: Option<String>,
    #[serde(default, rename = "seals")]
    pub integrity_records: Vec<IntegrityRecord>,
    /// The latest first.
    #[serde(default)]
    pub ancestors: Vec<Ancestor>,
}

/// Why a stored design or a link does not open.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RestoreError {
    /// It is cut short or altered.
    #[error("it is damaged or was cut short")]
    Damaged,
    /// Its format is newer than this release.
    #[error("it was made by a newer release of Tela")]
    TooNew,
    /// It would take too much memory.
    #[error("it unpacks to more than the limit of 512 MB and 20,000 files")]
    TooLarge,
}

const FORMAT: u32 = 1;
pub(crate) const MOST_FILES: usize = 20_000;

#[derive(Serialize, Deserialize)]
struct Stored<D> {
    format: u32,
    design: D,
}

impl Design {
    /// A design of some files, named after the entry file. The folders that all paths start with are dropped.
    pub fn new(entry: &str, files: BTreeMap<String, Source>) -> Self {
        let common = path::common_folder(files.keys().map(String::as_str).chain([entry]));
        let stem = path::stem(entry);
        let folder = path::file_name(path::folder(entry).trim_end_matches('/'));
        let says_little = ["main", "service"].contains(&stem) && !folder.is_empty();
        Self {
            name: if says_little { folder } else { stem }.to_owned(),
            entry: entry[common.len()..].to_owned(),
            files: files
                .iter()
                .map(|(path, source)| (path[common.len()..].to_owned(), source.clone()))
                .collect(),
            layout: BTreeMap::new(),
            nesting: BTreeMap::new(),
            trials: BTreeMap::new(),
            choices: Choices::default(),
            is_strict: false,
            binaries: BTreeMap::new(),
            modes: BTreeMap::new(),
            is_whole: false,
            left_out: BTreeMap::new(),
            first_arrangements: BTreeMap::new(),
            main: Some(entry[common.len()..].to_owned()),
            integrity_records: Vec::new(),
            ancestors: Vec::new(),
        }
    }

    /// The folded hosts of the open file, if it shows the nested view.
    pub fn folded(&self) -> Option<&BTreeSet<String>> {
        self.nesting
            .get(&self.entry)
            .filter(|nesting| nesting.is_on)
            .map(|nesting| &nesting.folded)
    }

    /// The positions of the open file's nodes, in the view that it shows.
    pub fn positions(&self) -> Option<&Positions> {
        self.nesting
            .get(&self.entry)
            .filter(|nesting| nesting.is_on)
            .map(|nesting| &nesting.positions)
            .or(self.layout.get(&self.entry))
    }

    /// The same, to be changed.
    pub fn positions_mut(&mut self) -> &mut Positions {
        match self.nesting.get_mut(&self.entry).filter(|nesting| nesting.is_on) {
            Some(nesting) => &mut nesting.positions,
            None => self.layout.entry(self.entry.clone()).or_default(),
        }
    }

    /// Has the positions and the choices follow a node of the open file through a change of its name.
    pub fn follow_rename(&mut self, old: &str, new: &str) {
        self.choices.rename_node(&self.entry, old, new);
        let mut nesting = self.nesting.get_mut(&self.entry);
        if let Some(nesting) = nesting.as_mut().filter(|nesting| nesting.folded.contains(old)) {
            nesting.folded.insert(new.to_owned());
        }
        for positions in self
            .layout
            .get_mut(&self.entry)
            .into_iter()
            .chain(nesting.map(|nesting| &mut nesting.positions))
        {
            positions
                .remove(old)
                .into_iter()
                .for_each(|position| _ = positions.insert(new.to_owned(), position));
        }
    }

    /// Opens another file if the open one is gone. None if there is no other.
    pub fn reopen(&mut self) -> Option<()> {
        let main = Some(self.main()).filter(|main| self.files.contains_key(main));
        if !self.files.contains_key(&self.entry) {
            self.entry = main.or_else(|| Intake::from_iter(self.files.clone()).entry())?;
        }
        Some(())
    }

    /// Whether the sender of a link left out a file, or a folder above it.
    pub fn has_left_out(&self, file: &str) -> bool {
        self.left_out.contains_key(file) || path::folders_above(file).any(|folder| self.left_out.contains_key(folder))
    }

    /// The paths of its texts, and then of its binaries.
    pub fn paths(&self) -> impl Iterator<Item = &String> + Clone {
        self.files.keys().chain(self.binaries.keys())
    }

    pub fn has(&self, path: &str) -> bool {
        self.files.contains_key(path) || self.binaries.contains_key(path)
    }

    /// Those of the files that were [left out](Self::left_out) that have not been added since.
    pub fn lacking(&self) -> impl Iterator<Item = &String> {
        let is_added = |lacking: &str| match lacking.ends_with('/') {
            true => self.paths().any(|path| path.starts_with(lacking)),
            false => self.has(lacking),
        };
        self.left_out.keys().filter(move |path| !is_added(path))
    }

    /// Keeps some files, and drops the others with all that is known of them.
    pub fn retain_files(&mut self, is_kept: impl Fn(&str) -> bool) {
        self.files.retain(|path, _| is_kept(path));
        self.binaries.retain(|path, _| is_kept(path));
        self.left_out.retain(|path, _| is_kept(path));
        self.modes.retain(|path, _| is_kept(path));
        self.layout.retain(|path, _| is_kept(path));
        self.nesting.retain(|path, _| is_kept(path));
        self.trials.retain(|path, _| is_kept(path));
        self.first_arrangements.retain(|path, _| is_kept(path));
        self.choices.retain_files(&is_kept);
        self.integrity_records
            .retain(|record| is_kept(&record.file) && is_kept(&record.by));
        self.main.take_if(|main| !is_kept(main));
    }

    /// Gives each file a new path, with all that is known of it. No text changes.
    pub fn move_files(&mut self, place: impl Fn(&str) -> String) {
        fn rekey<T>(map: &mut BTreeMap<String, T>, place: impl Fn(&str) -> String) {
            // What is left over from a removed file gives way to the file that takes its path.
            let (staying, moving): (Vec<_>, Vec<_>) = std::mem::take(map)
                .into_iter()
                .partition(|(path, _)| place(path) == *path);
            map.extend(
                staying
                    .into_iter()
                    .chain(moving)
                    .map(|(path, value)| (place(&path), value)),
            );
        }
        rekey(&mut self.files, &place);
        rekey(&mut self.binaries, &place);
        rekey(&mut self.left_out, &place);
        rekey(&mut self.modes, &place);
        rekey(&mut self.layout, &place);
        rekey(&mut self.nesting, &place);
        rekey(&mut self.trials, &place);
        rekey(&mut self.first_arrangements, &place);
        self.choices.move_files(&place);
        for record in &mut self.integrity_records {
            (record.file, record.by) = (place(&record.file), place(&record.by));
        }
        (self.entry, self.main) = (place(&self.entry), self.main.as_deref().map(&place));
    }

    /// What [`ProjectFiles::hold`] is to be given. A file that was left out of a link is not missing from the service.
    pub fn held(&self) -> Option<Binaries> {
        let binaries = self
            .binaries
            .iter()
            .map(|(path, content)| (path.clone(), Some(content.clone())));
        self.is_whole
            .then(|| self.left_out.clone().into_iter().chain(binaries).collect())
    }

    /// Its files and its choices, ready to be analysed.
    pub fn project(&self) -> ProjectFiles {
        let mut project = ProjectFiles::rooted("");
        self.files
            .iter()
            .for_each(|(path, source)| project.insert(path, source.clone()));
        project.choose(self.choices.clone());
        project.hold(self.held());
        project
    }

    /// The design as JSON, in the current format.
    pub fn store(&self) -> String {
        // Only a map whose keys are not strings can fail to serialise.
        serde_json::to_string(&Stored {
            format: FORMAT,
            design: self,
        })
        .unwrap_or_default()
    }

    /// Opens what [`Self::store`] wrote, in this release or any earlier one.
    pub fn restore(stored: &[u8]) -> Result<Self, RestoreError> {
        let header: Stored<serde::de::IgnoredAny> =
            serde_json::from_slice(stored).map_err(|_| RestoreError::Damaged)?;
        if header.format > FORMAT {
            return Err(RestoreError::TooNew);
        }
        let Stored::<Self> { mut design, .. } = serde_json::from_slice(stored).map_err(|_| RestoreError::Damaged)?;
        design.main.get_or_insert_with(|| design.entry.clone());
        match design.files.len() {
            count if count > MOST_FILES => Err(RestoreError::TooLarge),
            _ if !design.files.contains_key(&design.entry) => Err(RestoreError::Damaged),
            _ => Ok(design),
        }
    }
}
