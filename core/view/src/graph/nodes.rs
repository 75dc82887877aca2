//! Describes a node template as a card on the canvas, with a port for each capability and each requirement.

use tela_diagram::{Fulfilment, GraphNode, RequirementPort};
use tela_text::collections::{HashMap, IndexMap};
use tela_tosca::diagnostic::Diagnostic;
use tela_tosca::project::TypeId;
use tela_tosca::substitution::{is_abstract, rank_implementations};
use tela_tosca::topology::{Memberships, NodeId, SemanticModel};
use tela_yaml::{Name, Node};

use super::compose;
use super::edges::kind_of_type;
use super::type_style::TypeStyle;
use crate::diagnostics::severities_in;
use crate::type_labels::short_name;

/// A coordinate in the metadata is ignored unless it is closer to the origin than this.
const MAX_COORDINATE: f64 = 1e7;

/// What the cards of one node type have in common. Working it out takes longer than all the rest of a card.
pub(super) struct TypeTraits<'a> {
    style: TypeStyle,
    host_requirement: Option<&'a Name>,
}

pub(super) fn graph_node<'a>(
    model: SemanticModel<'a>,
    diagnostics: &[Diagnostic],
    memberships: &Memberships,
    traits_by_type: &mut HashMap<Option<TypeId>, TypeTraits<'a>>,
    node: NodeId,
    values: String,
) -> GraphNode {
    let template = &model.topology[node].template;
    let span = template.name.span().to(template.body.span());
    let type_name = template.type_name.as_deref().unwrap_or_default();
    let capabilities = model
        .type_of(node)
        .into_iter()
        .flat_map(|node_type| node_type.capabilities.keys());
    let policies = memberships.policies_on(&template.name);
    let type_id = model.topology[node].type_id;
    let traits = traits_by_type.entry(type_id).or_insert_with(|| TypeTraits {
        style: TypeStyle::of(model.types, type_id),
        host_requirement: hosting_requirement(model, node),
    });
    let mut card = GraphNode {
        name: String::from(&template.name),
        type_name: type_name.to_owned(),
        type_label: short_name(type_name).to_owned(),
        family: traits.style.family,
        details: Vec::new(),
        logo: traits.style.logo.map(str::to_owned),
        image: traits.style.image.clone(),
        colour: traits.style.colour,
        capabilities: capabilities.map(String::from).collect(),
        requirements: requirement_ports(model, node),
        host_requirement: traits.host_requirement.map(String::from),
        directives: template.directives.iter().map(String::from).collect(),
        implementations: is_abstract(model, node).then(|| implementation_paths(model, node)),
        policies: policies.iter().map(|applied| applied.policy.name.to_string()).collect(),
        parent: model.inherited_from(&template.name).map(|file| file.path.clone()),
        position: template.body.get("metadata").and_then(position_in_metadata),
        problems: severities_in(diagnostics, span).collect(),
        region: model.region(span),
    };
    compose::add_details(model, node, &mut card);
    if !values.is_empty() {
        let first_line = card.details.first().unwrap_or(&card.type_label).clone();
        card.details = vec![first_line, values];
    }
    card
}

/// A port for each requirement of the node's type, and for each other requirement that the template assigns.
fn requirement_ports(model: SemanticModel, node: NodeId) -> Vec<RequirementPort> {
    let mut fulfilments: IndexMap<&Name, Fulfilment> = IndexMap::default();
    if let Some(node_type) = model.type_of(node) {
        for (name, requirement) in &node_type.requirements {
            let is_mandatory = requirement.count.min > 0;
            fulfilments.insert(
                name,
                if is_mandatory {
                    Fulfilment::Dangling
                } else {
                    Fulfilment::Optional
                },
            );
        }
    }

    // A requirement that is assigned is no longer optional, and it is fulfilled if any assignment has a target.
    for relationship in model.topology.relationships_of(node) {
        let fulfilment = fulfilments
            .entry(&relationship.assignment.name)
            .or_insert(Fulfilment::Dangling);
        if relationship.target.node().is_some() {
            *fulfilment = Fulfilment::Fulfilled;
        } else if *fulfilment != Fulfilment::Fulfilled {
            *fulfilment = Fulfilment::Dangling;
        }
    }

    let mut ports = Vec::new();
    for (name, fulfilment) in fulfilments {
        let is_mapped = model.topology.is_requirement_mapped(node, name);
        let fulfilment = if is_mapped { Fulfilment::Fulfilled } else { fulfilment };
        ports.push(RequirementPort {
            name: name.into(),
            fulfilment,
        });
    }
    ports
}

/// The requirement by which a node is hosted on another, or bound to it. If there are several, it is the one that is defined last.
fn hosting_requirement(model: SemanticModel<'_>, node: NodeId) -> Option<&Name> {
    let mut requirements = model.type_of(node)?.requirements.iter();
    let (name, _) = requirements.rfind(|(name, requirement)| match requirement.relationship.type_id {
        Some(relationship_type) => kind_of_type(model.types, relationship_type).nests_source(),
        None => name.as_str() == "host",
    })?;
    Some(name)
}

/// The path of the implementation that is chosen for an abstract node, or else of each that is not ruled out.
fn implementation_paths(model: SemanticModel, node: NodeId) -> Vec<String> {
    let candidates = rank_implementations(model, node);
    candidates
        .remaining()
        .iter()
        .map(|candidate| candidate.pick.file.clone())
        .collect()
}

/// Winery writes `x` and `y`, and Alien4Cloud `a4c_edit_x` and `a4c_edit_y`, as numbers or as strings.
fn position_in_metadata(metadata: &Node) -> Option<(i32, i32)> {
    let coordinate = |key: &str| {
        let number: f64 = metadata.get(key)?.text()?.trim().parse().ok()?;
        (number.abs() < MAX_COORDINATE).then(|| number.round() as i32)
    };
    let position = |x_key: &str, y_key: &str| Some((coordinate(x_key)?, coordinate(y_key)?));
    position("x", "y").or_else(|| position("a4c_edit_x", "a4c_edit_y"))
}
