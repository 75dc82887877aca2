//! The replies that are not simply a type of the core.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tela_core::diagram::Graph;
use tela_core::rehearsal::Rehearsal;
use tela_core::view::{Dialects, PaletteEntry, TypeEntry};
use tela_core::{IncomingReferences, MissingImport, Positions, Region, Source};

use super::id::RequestId;

/// What the page shows of the open file, besides its problems and the form of the selection.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct FileReport {
    /// The page names this id when it asks for the next report.
    pub id: RequestId,
    /// False while the file has a syntax error. It cannot be edited on the canvas or in a form then.
    pub is_readable: bool,
    /// The entries with a syntax error are left out. It is `None` if nothing of the file can be read.
    pub graph: Option<Arc<Graph>>,
    /// The node types for the palette. `None` if they are as in the previous report.
    pub node_types: Option<Vec<PaletteEntry>>,
    /// The tree of types. `None` if it is as in the previous report.
    pub types: Option<Vec<TypeEntry>>,
    /// The imports that cannot be found.
    pub missing: Vec<MissingImport>,
    /// Whether the open file, or one that it imports, is TOSCA 1.x.
    pub can_upgrade: bool,
    pub dialects: Option<Dialects>,
    /// The id of the tool that the settings name as the target.
    pub target: Option<String>,
    /// The paths of the files that were checked: the open file, its related services, and all that they import.
    pub checked_files: BTreeSet<String>,
    /// The ids of the rules that `tela.yaml` turns off.
    pub rules_off: Vec<String>,
    /// How many house rules `tela.yaml` defines.
    pub house_rule_count: usize,
    /// How many problems of the open service are not listed, since a comment excuses them.
    pub excused_count: usize,
}

/// A place in a file that the page may not have.
#[derive(Debug, Serialize, Deserialize)]
pub struct Location {
    pub region: Region,
    /// The content of the file, if it is one of the built-in profiles.
    pub built_in_source: Option<Source>,
}

/// Nodes as they go onto the clipboard.
#[derive(Debug, Serialize, Deserialize)]
pub struct CopiedNodes {
    pub yaml: String,
    /// What names the nodes from outside, so that pasting after a cut can restore it.
    pub incoming: IncomingReferences,
}

/// A rehearsal, with what the canvas draws for it.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct RehearsalResult {
    pub rehearsal: Rehearsal,
    /// The service with the nodes that an update removes. `None` for the plain service.
    pub graph: Option<Arc<Graph>>,
}

/// A graph with a position for each of its nodes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PlacedGraph {
    pub graph: Arc<Graph>,
    pub positions: Positions,
}
