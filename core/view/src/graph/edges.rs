//! Describes a relationship as a line on the canvas.

use tela_diagram::{EdgeKind, GraphEdge};
use tela_text::collections::HashMap;
use tela_tosca::diagnostic::Diagnostic;
use tela_tosca::project::TypeId;
use tela_tosca::topology::{Relationship, SemanticModel};
use tela_tosca::types::Types;

use crate::diagnostics::worst_severity;
use crate::type_labels::short_name;

/// Returns `None` if the target of the relationship is not a node template of this service.
pub(super) fn edge(
    model: SemanticModel,
    diagnostics: &[Diagnostic],
    kinds_by_type: &mut HashMap<TypeId, EdgeKind>,
    relationship: &Relationship,
) -> Option<GraphEdge> {
    let target = relationship.target.node()?;
    let span = relationship.assignment.item.span();
    Some(GraphEdge {
        source: model.topology.name(relationship.source).into(),
        position: relationship.position,
        requirement: String::from(&relationship.assignment.name),
        target: model.topology.name(target).into(),
        capability: model.target_capabilities(relationship).first().map(ToString::to_string),
        kind: match relationship.members.type_id {
            Some(id) => *kinds_by_type.entry(id).or_insert_with(|| kind_of_type(model.types, id)),
            None => kind_of_requirement(&relationship.assignment.name),
        },
        problem: worst_severity(diagnostics, span),
        region: model.region(span),
    })
}

pub(super) fn kind_of_type(types: &Types, id: TypeId) -> EdgeKind {
    if types.is_hosting(id) {
        EdgeKind::Hosting
    } else if types.has_ancestor_named(id, &["BindsTo", "VirtualBindsTo"]) {
        EdgeKind::Binding
    } else if types.has_ancestor_named(id, &["AttachesTo"]) {
        EdgeKind::Attachment
    } else if short_name(types.name(id)) == "DependsOn" || types.compose_name(Some(id)) == Some("WaitsFor") {
        EdgeKind::Depending
    } else {
        EdgeKind::Connecting
    }
}

/// The style of a line whose relationship has no known type.
fn kind_of_requirement(name: &str) -> EdgeKind {
    match name {
        "host" => EdgeKind::Hosting,
        "dependency" => EdgeKind::Depending,
        _ => EdgeKind::Connecting,
    }
}
