//! Describes a relationship as a line on the canvas.

use tela_diagram::{EdgeKind, GraphEdge};
use tela_tosca::diagnostic::Diagnostic;
use tela_tosca::topology::{Relationship, SemanticModel};
use tela_tosca::types::Types;

use crate::diagnostics::worst_severity;
use crate::type_labels::short_name;

/// Returns `None` if the target of the relationship is not a node template of this service.
pub(super) fn edge(model: SemanticModel, diagnostics: &[Diagnostic], relationship: &Relationship) -> Option<GraphEdge> {
    let target = relationship.target.node()?;
    let span = relationship.assignment.item.span();
    Some(GraphEdge {
        source: model.topology.name(relationship.source).to_string(),
        position: relationship.position,
        requirement: relationship.assignment.name.to_string(),
        target: model.topology.name(target).to_string(),
        capability: model.target_capabilities(relationship).first().map(ToString::to_string),
        kind: edge_kind(model.types, relationship),
        problem: worst_severity(diagnostics, span),
        region: model.region(span),
    })
}

/// The style of a line follows from the type of its relationship or, if that is unknown, the name of its requirement.
fn edge_kind(types: &Types, relationship: &Relationship) -> EdgeKind {
    match (relationship.members.type_id, relationship.assignment.name.as_str()) {
        (Some(id), _) if types.is_hosting(id) => EdgeKind::Hosting,
        (Some(id), _) if short_name(types.name(id)) == "DependsOn" => EdgeKind::Depending,
        (None, "host") => EdgeKind::Hosting,
        (None, "dependency") => EdgeKind::Depending,
        _ => EdgeKind::Connecting,
    }
}
