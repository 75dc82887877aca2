//! The messages between the page and the worker. Both come from one build, so the format is free to change.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use tela_core::diff::Diff;
use tela_core::rehearsal::{Rehearsal, Scenario};
use tela_core::view::{
    Completion, DataFlow, Dialects, Form, Graph, Hover, NodeType, Problem, Reference, Targets, TypeEntry, Usage,
};
use tela_core::{
    Binaries, Change, Choices, Cursor, Design, Edit, EditError, EntryFile, Extras, FlattenError, Flattened,
    IncomingReferences, Inventory, Missing, Origin, Places, Positions, Profiles, Reach, Region, SharedLink, Slot,
    Source, Subject,
};

use crate::{
    Archive, Comparison, Delivery, Disk, Export, Filing, Proposal, Purpose, RawFiles, Reconciled, Taken, Tally,
};

/// A question about the files as they are after an update. The text itself lives in the page.
#[derive(Debug, Serialize, Deserialize)]
pub struct Request {
    pub update: Update,
    pub question: Question,
}

/// What has changed since the last request.
#[derive(Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Update {
    pub entry: String,
    /// None for a file that is gone.
    pub files: Vec<(String, Option<Source>)>,
    /// The abstract nodes through which the entry file was entered, the outermost first.
    pub trail: Vec<Visit>,
    /// The trial values for the inputs of the outermost file.
    pub trial: Option<Source>,
    pub choices: Choices,
    pub is_strict: bool,
    /// The files that are no text, if the design is a whole folder or archive.
    pub binaries: Option<Binaries>,
}

/// A step from an abstract node into an implementation.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Visit {
    pub file: String,
    pub node: String,
    pub implementation: String,
}

impl Update {
    pub fn between(known: &BTreeMap<String, Source>, design: &Design, trail: &[Visit]) -> Self {
        let gone = known
            .keys()
            .filter(|path| !design.files.contains_key(*path))
            .map(|path| (path.clone(), None));
        let changed = design
            .files
            .iter()
            .filter(|(path, source)| known.get(*path) != Some(source));
        let changed = changed.map(|(path, source)| (path.clone(), Some(source.clone())));
        Self {
            entry: design.entry.clone(),
            files: gone.chain(changed).collect(),
            trail: trail.to_vec(),
            trial: design
                .trials
                .get(trail.first().map_or(&design.entry, |visit| &visit.file))
                .cloned(),
            choices: design.choices.clone(),
            is_strict: design.is_strict,
            binaries: design.held(),
        }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Question {
    /// Its answer says only that the worker runs.
    Ping,
    Problems,
    Report,
    /// The services of the whole project.
    Inventory,
    /// The problem counts of any file, with its trial values.
    Tally {
        entry: EntryFile,
        trial: Option<Source>,
    },
    Form(Subject),
    Targets(Origin),
    References(Slot),
    DataFlow,
    /// Positions for all nodes or for some, in the flat view or with `folded` in the nested one.
    Arrange {
        aspect: f64,
        folded: Option<BTreeSet<String>>,
        only: Option<Vec<String>>,
    },
    Copy(Vec<String>),
    Decode(RawFiles),
    /// What some files of a folder name.
    NamedPaths(RawFiles),
    Flatten,
    Rehearse {
        scenario: Scenario,
        since: Option<Design>,
    },
    Compare(Box<Comparison>),
    /// Our design with one difference of a comparison made.
    TakeDifference(Box<Comparison>, Box<tela_core::diff::Difference>),
    /// The resolved service of the open file, as JSON.
    Resolve,
    Edit(Edit, Reach),
    Definition(Cursor),
    /// What it takes to show a place, which may be in a built-in file.
    Place(Region),
    Usages(Cursor),
    Hover(Cursor),
    Completions(Cursor),
    /// Of some files, with all that they import.
    Upgrade(Vec<String>),
    Take(Delivery, Purpose),
    File(Design, Filing),
    Export(Export),
    /// What is wrong with the checksums and signatures of a design as it is saved.
    IntegrityNotes(Design),
    Reconcile(Design, Disk),
    Profiles(Design),
    /// The design with what a library has of some things.
    Supply {
        design: Design,
        library: Box<Design>,
        wanted: Vec<Missing>,
    },
    Pack {
        design: Design,
        base: String,
        extras: Extras,
    },
    Unpack {
        link: String,
    },
    Merge {
        base: Box<Design>,
        ours: Box<Design>,
        theirs: Box<Design>,
    },
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Answer {
    Problems(Vec<Problem>),
    Report(Box<Report>),
    Inventory(Inventory),
    Tally(Tally),
    Texts(Result<BTreeMap<String, Source>, String>),
    NamedPaths(Vec<Places>),
    Form(Option<Form>),
    Targets(Targets),
    References(Vec<Reference>),
    DataFlow(DataFlow),
    Positions(Positions),
    Copied(String, IncomingReferences),
    Staged(Box<Staged>),
    Flattened(Result<Flattened, FlattenError>),
    Edited(Result<Change, EditError>),
    Design(Result<Design, String>),
    /// With the text of the file, for one that is built in.
    Definition(Region, Option<Source>),
    Usages(Vec<Usage>),
    Hover(Hover),
    Completions(Vec<Completion>),
    Upgrade(Box<Proposal>),
    Taken(Result<Box<Taken>, String>),
    Archive(Archive),
    Link(Box<SharedLink>),
    Merged(Box<tela_core::MergedDesign>),
    IntegrityNotes(Vec<String>),
    Reconciled(Box<Reconciled>),
    Profiles(Profiles),
    Text(String),
    /// The question has no answer, since there is no such entry file, link or definition.
    Nothing,
}

/// What the page shows of the open file, besides its problems and whatever is selected.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Report {
    /// None while the file cannot be read.
    pub graph: Option<Graph>,
    /// None if they are those of the last report.
    pub node_types: Option<Vec<NodeType>>,
    /// Likewise.
    pub types: Option<Vec<TypeEntry>>,
    pub missing: Vec<Missing>,
    pub can_upgrade: bool,
    pub dialects: Option<Dialects>,
    /// The paths of the files that the problems are about: the open one, its companions, and all that they import.
    pub covered: BTreeSet<String>,
    /// The ids of the rules that its settings turn off.
    pub rules_off: Vec<String>,
}

/// A rehearsal or a comparison.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Staged {
    /// Why the other version of the open file cannot be read.
    pub fault: Option<Problem>,
    pub rehearsal: Rehearsal,
    pub diff: Diff,
    /// What to draw, unless it is the service as it is.
    pub graph: Option<Graph>,
    /// Where to draw that, if it is no service.
    pub positions: Option<Positions>,
}
