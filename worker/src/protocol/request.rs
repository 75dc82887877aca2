//! One type for each thing that the page can ask. The table at the end gives the type of each reply.
//!
//! Unless it says otherwise, a request is about the open file. A reply that is itself a `Result` holds the core's
//! refusal as a clause for the user. A failure of the worker is never part of a reply.

use std::collections::{BTreeMap, BTreeSet};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tela_core::diff::Difference;
use tela_core::merge::MergedDesign;
use tela_core::rehearsal::Scenario;
use tela_core::{
    CandidatePaths, Change, ConnectionStart, Cursor, Design, Edit, EditError, EntryFile, FlattenError, Flattened,
    MissingImport, Positions, PossibleDestinations, ProblemCounts, Profiles, Reach, Region, SharedLink, SharingExtras,
    Slot, Source, Subject, TargetChoice, TextEdit, diagram, view,
};

use super::id::RequestId;
use super::replies::{CopiedNodes, FileReport, Location, PlacedGraph, RehearsalResult};
use crate::comparison::{Comparison, ComparisonResult};
use crate::completion_preview::CompletionPreview;
use crate::export::{Archive, ExportScope};
use crate::file_operation::FileOperation;
use crate::folder_sync::{FolderScan, SyncPlan};
use crate::raw_files::{Blobs, RawFiles};
use crate::upgrade_preview::UpgradePreview;
use crate::upload::{UnpackedUpload, Upload, UploadPurpose};

/// Something that the page can ask the worker.
pub trait Request: Into<AnyRequest> {
    type Reply: Serialize + DeserializeOwned;
}

/// Checks that the worker runs.
#[derive(Debug, Serialize, Deserialize)]
pub struct Ping;

/// The problems of the open file, followed by those of the services that belong to it.
#[derive(Debug, Serialize, Deserialize)]
pub struct Problems;

/// The graph, the types, and the rest of what the page shows.
#[derive(Debug, Serialize, Deserialize)]
pub struct Report {
    /// The id of the last report that the page has received. Lists that have not changed since then are left out.
    pub previous: Option<RequestId>,
}

/// The services of the whole project.
#[derive(Debug, Serialize, Deserialize)]
pub struct Inventory;

/// Counts the problems of any file of the project.
#[derive(Debug, Serialize, Deserialize)]
pub struct CountProblems {
    pub file: EntryFile,
    pub trial_values: Option<Source>,
}

/// The inspector's form.
#[derive(Debug, Serialize, Deserialize)]
pub struct Form {
    pub subject: Subject,
}

/// The inspector's fields for several nodes.
#[derive(Debug, Serialize, Deserialize)]
pub struct CommonFields {
    pub nodes: Vec<String>,
}

/// The table of nodes.
#[derive(Debug, Serialize, Deserialize)]
pub struct Table {
    pub query: view::TableQuery,
}

/// Finds names and values in all files of the project.
#[derive(Debug, Serialize, Deserialize)]
pub struct Search {
    pub query: String,
}

/// Where a line that is being drawn may end.
#[derive(Debug, Serialize, Deserialize)]
pub struct Targets {
    pub origin: ConnectionStart,
    /// The workflow whose steps the line joins, or `None` if it joins nodes.
    pub workflow: Option<String>,
}

/// The steps of a workflow, laid out. The reply is `None` if the service has no such workflow.
#[derive(Debug, Serialize, Deserialize)]
pub struct WorkflowGraph {
    pub name: String,
}

/// The values that the cards of a node's type could show.
#[derive(Debug, Serialize, Deserialize)]
pub struct CardValues {
    pub node: String,
}

/// A document about the service, for a person to read.
#[derive(Debug, Serialize, Deserialize)]
pub struct Document {
    pub title: String,
    pub format: view::DocumentFormat,
}

/// Proposes targets for the open requirements, and draws the result.
#[derive(Debug, Serialize, Deserialize)]
pub struct ProposeCompletion {
    pub choices: Vec<TargetChoice>,
    /// Whether the picture is for the dark theme.
    pub is_dark: bool,
}

/// The properties and attributes that a field could read with a function.
#[derive(Debug, Serialize, Deserialize)]
pub struct References {
    pub slot: Slot,
}

/// Which values read which inputs, properties and attributes.
#[derive(Debug, Serialize, Deserialize)]
pub struct DataFlow;

/// The house rules, each with the nodes that break it.
#[derive(Debug, Serialize, Deserialize)]
pub struct HouseRules;

/// Lays out the nodes. The reply is `None` if nothing of the file can be read.
#[derive(Debug, Serialize, Deserialize)]
pub struct Arrange {
    /// The width of the canvas divided by its height.
    pub aspect: f64,
    /// The folded hosts of the nested view, or `None` for the flat view.
    pub folded: Option<BTreeSet<String>>,
    /// The nodes to lay out, or `None` for all.
    pub only: Option<Vec<String>>,
    /// Sets of nodes that are to stay together, as the members of a group do.
    pub together: Vec<Vec<String>>,
}

/// Some nodes as YAML for the clipboard.
#[derive(Debug, Serialize, Deserialize)]
pub struct CopyNodes {
    pub nodes: Vec<String>,
}

/// The service with its abstract nodes replaced by their implementations.
#[derive(Debug, Serialize, Deserialize)]
pub struct Flatten;

/// The service as one file of Simple Profile 1.3.
#[derive(Debug, Serialize, Deserialize)]
pub struct Downgrade;

/// The service as a Docker Compose file.
#[derive(Debug, Serialize, Deserialize)]
pub struct ExportCompose;

/// Simulates a deployment, an update, a removal or a workflow.
#[derive(Debug, Serialize, Deserialize)]
pub struct Rehearse {
    pub scenario: Scenario,
    /// The version that an update starts from. What differs from it counts as changed.
    pub baseline: Option<Design>,
}

/// Lists the differences between two versions of the project.
#[derive(Debug, Serialize, Deserialize)]
pub struct Compare {
    pub comparison: Box<Comparison>,
}

/// What differs between any two versions of a project.
#[derive(Debug, Serialize, Deserialize)]
pub struct Differences {
    pub old: Box<Design>,
    pub new: Box<Design>,
}

/// Our design, with one difference settled in favour of the other version.
#[derive(Debug, Serialize, Deserialize)]
pub struct TakeDifference {
    pub comparison: Box<Comparison>,
    pub difference: Box<Difference>,
}

/// The resolved service, as JSON.
#[derive(Debug, Serialize, Deserialize)]
pub struct Resolve;

/// Works out what an edit would change. Nothing changes until the page stores the result.
#[derive(Debug, Serialize, Deserialize)]
pub struct PlanEdit {
    pub edit: Edit,
    pub reach: Reach,
}

/// Reads a list of edits that the page has stored as JSON. The reply is `None` if the JSON is something else.
#[derive(Debug, Serialize, Deserialize)]
pub struct ReadEdits {
    pub json: String,
}

/// Where the name at the cursor is defined.
#[derive(Debug, Serialize, Deserialize)]
pub struct Definition {
    pub cursor: Cursor,
}

/// What the page needs in order to show a region, which may be in a built-in file.
#[derive(Debug, Serialize, Deserialize)]
pub struct Locate {
    pub region: Region,
}

/// Every place that has the name at the cursor.
#[derive(Debug, Serialize, Deserialize)]
pub struct Usages {
    pub cursor: Cursor,
}

/// Explains the word at the cursor.
#[derive(Debug, Serialize, Deserialize)]
pub struct Hover {
    pub cursor: Cursor,
}

/// What could be typed at the cursor.
#[derive(Debug, Serialize, Deserialize)]
pub struct Completions {
    pub cursor: Cursor,
}

/// Works out the upgrade to TOSCA 2.0 of some files and all that they import.
#[derive(Debug, Serialize, Deserialize)]
pub struct Upgrade {
    pub paths: Vec<String>,
}

/// Decodes the files that are text. A YAML file that is not text is an error.
#[derive(Debug, Serialize, Deserialize)]
pub struct Decode {
    pub files: RawFiles,
}

/// The paths that some files of a folder import or use as artifacts.
#[derive(Debug, Serialize, Deserialize)]
pub struct NamedPaths {
    pub files: RawFiles,
}

/// Turns what the user has picked or dropped into a new design, or into files for the open one.
#[derive(Debug, Serialize, Deserialize)]
pub struct UnpackUpload {
    pub upload: Upload,
    pub purpose: UploadPurpose,
}

/// Where in a design some added files may belong.
#[derive(Debug, Serialize, Deserialize)]
pub struct FindDestinations {
    pub design: Design,
    pub added: Vec<String>,
    /// The paths at which imports find no file.
    pub missing: Vec<String>,
}

/// A design after a change to its set of files or to its settings.
#[derive(Debug, Serialize, Deserialize)]
pub struct ApplyFileOperation {
    pub design: Design,
    pub operation: FileOperation,
}

/// Packs a design into a zip or a CSAR.
#[derive(Debug, Serialize, Deserialize)]
pub struct Export {
    pub design: Design,
    /// The contents of the design's binaries.
    pub blobs: Blobs,
    pub scope: ExportScope,
}

/// What is wrong with the checksums and signatures of a design.
#[derive(Debug, Serialize, Deserialize)]
pub struct IntegrityNotes {
    pub design: Design,
}

/// Works out what saving a design to its folder has to write there, and to take from there.
#[derive(Debug, Serialize, Deserialize)]
pub struct PlanFolderSync {
    pub design: Design,
    pub scan: FolderScan,
}

/// The profiles that a design declares.
#[derive(Debug, Serialize, Deserialize)]
pub struct DeclaredProfiles {
    pub design: Design,
}

/// A design with missing imports copied in from a library. The reply is `Ok(None)` if the library has none of them.
#[derive(Debug, Serialize, Deserialize)]
pub struct SupplyImports {
    pub design: Design,
    pub library: Box<Design>,
    pub wanted: Vec<MissingImport>,
}

/// Packs a design into a link.
#[derive(Debug, Serialize, Deserialize)]
pub struct MakeLink {
    pub design: Design,
    /// The address of the page, without a fragment.
    pub base_address: String,
    pub extras: SharingExtras,
}

/// The design in a link.
#[derive(Debug, Serialize, Deserialize)]
pub struct ReadLink {
    pub link: String,
}

/// Merges two designs that have a common ancestor.
#[derive(Debug, Serialize, Deserialize)]
pub struct Merge {
    pub base: Box<Design>,
    pub ours: Box<Design>,
    pub theirs: Box<Design>,
}

/// Implements [`Request`] for each type, and declares the enum in which requests are serialised.
macro_rules! requests {
    ($($request:ident => $reply:ty,)+) => {
        /// Any request, as it is queued and serialised. Code that handles this enum is compiled only once.
        #[derive(Debug, Serialize, Deserialize)]
        pub enum AnyRequest {
            $($request($request),)+
        }

        $(
            impl Request for $request {
                type Reply = $reply;
            }

            impl From<$request> for AnyRequest {
                fn from(request: $request) -> Self {
                    Self::$request(request)
                }
            }
        )+
    };
}

requests! {
    Ping => (),
    Problems => Vec<view::Problem>,
    Report => FileReport,
    Inventory => tela_core::Inventory,
    CountProblems => ProblemCounts,
    Form => Option<view::Form>,
    CommonFields => Vec<view::Field>,
    Table => view::Table,
    Search => view::SearchResult,
    Targets => view::ConnectionTargets,
    WorkflowGraph => Option<PlacedGraph>,
    CardValues => Vec<view::CardValue>,
    Document => String,
    ProposeCompletion => Result<CompletionPreview, EditError>,
    References => Vec<view::ReadableValue>,
    DataFlow => diagram::DataFlow,
    HouseRules => view::HouseRules,
    Arrange => Option<Positions>,
    CopyNodes => CopiedNodes,
    Flatten => Result<Flattened, FlattenError>,
    Downgrade => Result<tela_core::Downgrade, FlattenError>,
    ExportCompose => Result<tela_core::compose::ComposeExport, Vec<tela_core::Remark>>,
    Rehearse => RehearsalResult,
    Compare => ComparisonResult,
    Differences => Vec<Difference>,
    TakeDifference => Result<Design, String>,
    Resolve => String,
    PlanEdit => Result<Change<Vec<TextEdit>>, EditError>,
    ReadEdits => Option<Vec<(Edit, Reach)>>,
    Definition => Option<Location>,
    Locate => Location,
    Usages => Vec<view::NameOccurrence>,
    Hover => Option<view::Hover>,
    Completions => Vec<view::Completion>,
    Upgrade => UpgradePreview,
    Decode => Result<BTreeMap<String, Source>, String>,
    NamedPaths => Result<Vec<CandidatePaths>, String>,
    UnpackUpload => Result<UnpackedUpload, String>,
    FindDestinations => Vec<PossibleDestinations>,
    ApplyFileOperation => Result<Design, String>,
    Export => Result<Archive, String>,
    IntegrityNotes => Vec<String>,
    PlanFolderSync => Result<SyncPlan, String>,
    DeclaredProfiles => Profiles,
    SupplyImports => Result<Option<Design>, String>,
    MakeLink => SharedLink,
    ReadLink => Result<Design, String>,
    Merge => MergedDesign,
}

impl AnyRequest {
    /// Whether nobody needs the reply to an earlier request once this one has been made.
    pub(crate) fn supersedes(&self, earlier: &Self) -> bool {
        matches!(
            (self, earlier),
            (Self::Hover(_), Self::Hover(_))
                | (Self::Completions(_), Self::Completions(_))
                | (Self::Table(_), Self::Table(_))
                | (Self::Search(_), Self::Search(_))
        )
    }
}
