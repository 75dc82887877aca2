//! The service as nodes, edges and a boundary, without positions.

use tela_diagram::{Edge, Fulfilment, Graph, GraphNode, RequirementPort, Stroke};
use tela_text::collections::IndexMap;
use tela_text::{Severity, Span};
use tela_tosca::diagnostic::Diagnostic;
use tela_tosca::substitution::{implementations, is_abstract};
use tela_tosca::topology::{Memberships, NodeId, Relationship, SemanticModel};
use tela_yaml::{Name, Node};

use crate::boundary::boundary;
use crate::groupings::groupings;
use crate::palette::label;
use crate::problem::within;

pub fn graph(model: SemanticModel, diagnostics: &[Diagnostic]) -> Graph {
    let memberships = Memberships::new(model.topology);
    Graph {
        nodes: model
            .topology
            .node_ids()
            .map(|id| node(model, diagnostics, id, &memberships))
            .collect(),
        edges: model
            .topology
            .relationships
            .iter()
            .filter_map(|relationship| edge(model, diagnostics, relationship))
            .collect(),
        groups: groupings(model, diagnostics, &memberships, &model.topology.service.groups),
        policies: groupings(model, diagnostics, &memberships, &model.topology.service.policies),
        workflows: model
            .topology
            .service
            .workflows
            .iter()
            .map(|workflow| workflow.name.to_string())
            .collect(),
        boundary: boundary(model, diagnostics),
    }
}

pub(super) fn worst(diagnostics: &[Diagnostic], span: Span) -> Option<Severity> {
    within(diagnostics, span).map(|diagnostic| diagnostic.severity).max()
}

fn node(model: SemanticModel, diagnostics: &[Diagnostic], id: NodeId, memberships: &Memberships) -> GraphNode {
    let (template, type_id) = (&model.topology[id].template, model.topology[id].type_id);
    let node_type = type_id.map(|id| &model.types[id]);
    let mut requirements: IndexMap<&Name, Fulfilment> = IndexMap::default();
    for (name, requirement) in node_type.iter().flat_map(|node_type| &node_type.requirements) {
        requirements.insert(
            name,
            if requirement.count.min > 0 {
                Fulfilment::Dangling
            } else {
                Fulfilment::Optional
            },
        );
    }
    for relationship in model.topology.relationships_of(id) {
        let state = requirements
            .entry(&relationship.assignment.name)
            .or_insert(Fulfilment::Dangling);
        let has_target = relationship.target.node().is_some() || *state == Fulfilment::Fulfilled;
        *state = if has_target {
            Fulfilment::Fulfilled
        } else {
            Fulfilment::Dangling
        };
    }
    let port = |(name, fulfilment): (&Name, Fulfilment)| {
        let is_mapped = model.topology.is_mapped(id, name);
        RequirementPort {
            name: name.to_string(),
            fulfilment: if is_mapped { Fulfilment::Fulfilled } else { fulfilment },
        }
    };
    let span = template.name.span().to(template.body.span());
    let type_name = template.type_name.as_deref().unwrap_or_default();
    GraphNode {
        name: template.name.to_string(),
        type_name: type_name.to_owned(),
        type_label: label(type_name).to_owned(),
        family: crate::palette::family_of(model.types, type_id),
        capabilities: node_type
            .iter()
            .flat_map(|node_type| node_type.capabilities.keys())
            .map(Name::to_string)
            .collect(),
        requirements: requirements.into_iter().map(port).collect(),
        hosting: node_type
            .iter()
            .flat_map(|node_type| &node_type.requirements)
            .rfind(|(name, requirement)| {
                requirement
                    .relationship
                    .of
                    .map_or(name.as_str() == "host", |id| model.types.is_hosting(id))
            })
            .map(|(name, _)| name.to_string()),
        directives: template.directives.iter().map(Name::to_string).collect(),
        implementations: is_abstract(model, id).then(|| {
            implementations(model, id)
                .remaining()
                .into_iter()
                .map(|candidate| candidate.pick.file.clone())
                .collect()
        }),
        policies: memberships
            .policies_on(&template.name)
            .iter()
            .map(|effect| effect.policy.name.to_string())
            .collect(),
        parent: model.parent_defining(&template.name).map(|file| file.path.clone()),
        position: template.body.get("metadata").and_then(position),
        problems: within(diagnostics, span)
            .map(|diagnostic| diagnostic.severity)
            .collect(),
        region: model.region(span),
    }
}

/// Winery writes `x` and `y`, and Alien4Cloud `a4c_edit_x` and `a4c_edit_y`, as numbers or as strings.
fn position(metadata: &Node) -> Option<(i32, i32)> {
    const REACH: f64 = 1e7;
    let number = |key: &str| {
        metadata
            .get(key)?
            .text()?
            .trim()
            .parse::<f64>()
            .ok()
            .filter(|number| number.abs() < REACH)
            .map(|number| number.round() as i32)
    };
    number("x")
        .zip(number("y"))
        .or_else(|| number("a4c_edit_x").zip(number("a4c_edit_y")))
}

fn edge(model: SemanticModel, diagnostics: &[Diagnostic], relationship: &Relationship) -> Option<Edge> {
    let (types, topology, assignment) = (model.types, model.topology, &relationship.assignment);
    let target = relationship.target.node()?;
    let stroke = match relationship.members.of {
        Some(id) if types.is_hosting(id) => Stroke::Hosting,
        Some(id) if label(types.name(id)) == "DependsOn" => Stroke::Depending,
        None if assignment.name.as_str() == "host" => Stroke::Hosting,
        None if assignment.name.as_str() == "dependency" => Stroke::Depending,
        _ => Stroke::Connecting,
    };
    Some(Edge {
        source: topology.name(relationship.source).to_string(),
        position: relationship.position,
        requirement: assignment.name.to_string(),
        target: topology.name(target).to_string(),
        capability: model
            .capabilities_for(relationship)
            .first()
            .map(|name| name.to_string()),
        stroke,
        problem: worst(diagnostics, assignment.item.span()),
        region: model.region(assignment.item.span()),
    })
}
