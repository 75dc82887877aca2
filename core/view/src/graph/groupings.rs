//! Describes a group or a policy for the canvas, with all the nodes and groups that it reaches.

use tela_diagram::GraphGrouping;
use tela_tosca::ast::GroupOrPolicy;
use tela_tosca::diagnostic::Diagnostic;
use tela_tosca::topology::{Memberships, SemanticModel};

use crate::diagnostics::worst_severity;

pub(super) fn graph_grouping<'a>(
    model: SemanticModel,
    diagnostics: &[Diagnostic],
    memberships: &Memberships<'a>,
    grouping: &'a GroupOrPolicy,
) -> GraphGrouping {
    let reached = memberships
        .transitive_members(grouping)
        .into_iter()
        .map(ToString::to_string);
    let (nodes, groups) = reached.partition(|name| model.topology.node_id(name).is_some());
    GraphGrouping {
        name: grouping.name.to_string(),
        members: grouping.members.iter().map(ToString::to_string).collect(),
        nodes,
        groups,
        problem: worst_severity(diagnostics, grouping.span()),
        region: model.entry().region(grouping.span()),
    }
}
