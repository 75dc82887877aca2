//! Groups and policies as the canvas shows them.

use serde::{Deserialize, Serialize};

use super::graph::worst;
use crate::diagnostic::{Diagnostic, Severity};
use crate::model::Grouping;
use crate::text::Region;
use crate::topology::{Facts, Memberships};

/// A group or a policy.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GraphGrouping {
    /// Its name.
    pub name: String,
    /// The nodes and groups that it names.
    pub members: Vec<String>,
    /// The nodes that it holds or reaches, also through groups.
    pub nodes: Vec<String>,
    /// The groups that it holds or reaches, also through groups.
    pub groups: Vec<String>,
    /// The worst problem in it.
    pub problem: Option<Severity>,
    /// Its text.
    pub region: Region,
}

pub(super) fn groupings<'a>(
    facts: Facts,
    diagnostics: &[Diagnostic],
    memberships: &Memberships<'a>,
    all: &'a [Grouping],
) -> Vec<GraphGrouping> {
    let describe = |grouping: &'a Grouping| {
        let reached = memberships.reach(grouping).into_iter().map(|name| name.to_string());
        let (nodes, groups) = reached.partition(|name| facts.topology.node_id(name).is_some());
        GraphGrouping {
            name: grouping.name.to_string(),
            members: grouping.members.iter().map(|name| name.to_string()).collect(),
            nodes,
            groups,
            problem: worst(diagnostics, grouping.span()),
            region: facts.entry().region(grouping.span()),
        }
    };
    all.iter().map(describe).collect()
}
