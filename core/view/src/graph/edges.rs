//! Describes a relationship as a line on the canvas.

use tela_diagram::{Edge, Stroke};
use tela_tosca::diagnostic::Diagnostic;
use tela_tosca::topology::{Relationship, SemanticModel};
use tela_tosca::types::Types;

use crate::diagnostics::worst_severity;
use crate::type_labels::short_name;

/// Returns `None` if the target of the relationship is not a node template of this service.
pub(super) fn edge(model: SemanticModel, diagnostics: &[Diagnostic], relationship: &Relationship) -> Option<Edge> {
    let target = relationship.target.node()?;
    let span = relationship.assignment.item.span();
    Some(Edge {
        source: model.topology.name(relationship.source).to_string(),
        position: relationship.position,
        requirement: relationship.assignment.name.to_string(),
        target: model.topology.name(target).to_string(),
        capability: model.capabilities_for(relationship).first().map(ToString::to_string),
        stroke: stroke(model.types, relationship),
        problem: worst_severity(diagnostics, span),
        region: model.region(span),
    })
}

/// The style of a line follows from the type of its relationship or, if that is unknown, the name of its requirement.
fn stroke(types: &Types, relationship: &Relationship) -> Stroke {
    match (relationship.members.of, relationship.assignment.name.as_str()) {
        (Some(id), _) if types.is_hosting(id) => Stroke::Hosting,
        (Some(id), _) if short_name(types.name(id)) == "DependsOn" => Stroke::Depending,
        (None, "host") => Stroke::Hosting,
        (None, "dependency") => Stroke::Depending,
        _ => Stroke::Connecting,
    }
}
