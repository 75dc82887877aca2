//! Groups and policies as the canvas shows them.

use tela_diagram::GraphGrouping;
use tela_tosca::ast::Grouping;
use tela_tosca::diagnostic::Diagnostic;
use tela_tosca::topology::{Memberships, SemanticModel};

use crate::graph::worst;

pub(super) fn groupings<'a>(
    model: SemanticModel,
    diagnostics: &[Diagnostic],
    memberships: &Memberships<'a>,
    all: &'a [Grouping],
) -> Vec<GraphGrouping> {
    let describe = |grouping: &'a Grouping| {
        let reached = memberships.reach(grouping).into_iter().map(|name| name.to_string());
        let (nodes, groups) = reached.partition(|name| model.topology.node_id(name).is_some());
        GraphGrouping {
            name: grouping.name.to_string(),
            members: grouping.members.iter().map(|name| name.to_string()).collect(),
            nodes,
            groups,
            problem: worst(diagnostics, grouping.span()),
            region: model.entry().region(grouping.span()),
        }
    };
    all.iter().map(describe).collect()
}
