//! The service as nodes, edges and a boundary, without positions.

use serde::{Deserialize, Serialize};

use super::boundary::{GraphBoundary, boundary};
use super::groupings::{GraphGrouping, groupings};
use super::palette::{Family, label};
use super::problem::within;
use crate::diagnostic::{Diagnostic, Severity};
use crate::substitution::{implementations, is_abstract};
use crate::tables::IndexMap;
use crate::text::{Region, Span};
use crate::topology::{Facts, Memberships, NodeId, Relationship};
use crate::yaml::{Name, Node};

/// What the canvas draws, in the order of the file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Graph {
    /// The node templates.
    pub nodes: Vec<GraphNode>,
    /// The requirement assignments whose target is a node template.
    pub edges: Vec<Edge>,
    /// The groups.
    pub groups: Vec<GraphGrouping>,
    /// The policies.
    pub policies: Vec<GraphGrouping>,
    /// The names of the workflows.
    pub workflows: Vec<String>,
    /// The substitution mappings.
    pub boundary: Option<GraphBoundary>,
}

/// A node template.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GraphNode {
    /// Its name.
    pub name: String,
    /// Its type, as written.
    pub type_name: String,
    /// Its type, in short.
    pub type_label: String,
    /// What it is for.
    pub family: Family,
    /// The names of its capabilities.
    pub capabilities: Vec<String>,
    /// The requirements that its type defines or that it assigns.
    pub requirements: Vec<RequirementPort>,
    /// The requirement by which it is hosted, if its type has one.
    pub hosting: Option<String>,
    /// Its directives, such as `substitute`.
    pub directives: Vec<String>,
    /// If it is abstract, the paths of the implementations that are left for it: the chosen one, or all that may match.
    pub implementations: Option<Vec<String>>,
    /// The policies that reach it, also through a group.
    pub policies: Vec<String>,
    /// The path of the parent that it comes from, unless it is the service's own.
    pub parent: Option<String>,
    /// Where another designer has put it, by its metadata.
    pub position: Option<(i32, i32)>,
    /// The severity of each problem in it.
    pub problems: Vec<Severity>,
    /// Its text.
    pub region: Region,
}

/// A requirement of a node.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RequirementPort {
    /// Its name.
    pub name: String,
    /// Whether it has a target.
    pub fulfilment: Fulfilment,
}

/// Whether a requirement has a target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Fulfilment {
    /// It has a target in the service, or is mapped to the boundary.
    Fulfilled,
    /// It needs a target, which is to be found at deployment.
    Dangling,
    /// It needs none and has none.
    Optional,
}

/// A relationship between two node templates.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Edge {
    /// The node that has the requirement.
    pub source: String,
    /// The assignment's position among those of the source.
    pub position: usize,
    /// The requirement's name.
    pub requirement: String,
    /// The node that fulfils it.
    pub target: String,
    /// The capability that it ends at, if one fits.
    pub capability: Option<String>,
    /// What kind of relationship it is.
    pub stroke: Stroke,
    /// The worst problem in it.
    pub problem: Option<Severity>,
    /// Its text.
    pub region: Region,
}

/// The kinds of line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Stroke {
    /// The source runs on the target.
    Hosting,
    /// The source talks to the target, or is attached to it.
    Connecting,
    /// The source only comes after the target.
    Depending,
    /// A substitution mapping.
    Mapping,
}

impl Edge {
    pub(crate) fn is_hosting(&self) -> bool {
        self.stroke == Stroke::Hosting
    }
}

pub(crate) fn graph(facts: Facts, diagnostics: &[Diagnostic]) -> Graph {
    let memberships = Memberships::new(facts.topology);
    Graph {
        nodes: facts
            .topology
            .node_ids()
            .map(|id| node(facts, diagnostics, id, &memberships))
            .collect(),
        edges: facts
            .topology
            .relationships
            .iter()
            .filter_map(|relationship| edge(facts, diagnostics, relationship))
            .collect(),
        groups: groupings(facts, diagnostics, &memberships, &facts.topology.service.groups),
        policies: groupings(facts, diagnostics, &memberships, &facts.topology.service.policies),
        workflows: facts
            .topology
            .service
            .workflows
            .iter()
            .map(|workflow| workflow.name.to_string())
            .collect(),
        boundary: boundary(facts, diagnostics),
    }
}

pub(super) fn worst(diagnostics: &[Diagnostic], span: Span) -> Option<Severity> {
    within(diagnostics, span).map(|diagnostic| diagnostic.severity).max()
}

fn node(facts: Facts, diagnostics: &[Diagnostic], id: NodeId, memberships: &Memberships) -> GraphNode {
    let (template, type_id) = (&facts.topology[id].template, facts.topology[id].type_id);
    let node_type = type_id.map(|id| &facts.types[id]);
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
    for relationship in facts.topology.relationships_of(id) {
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
        let is_mapped = facts.topology.is_mapped(id, name);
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
        family: Family::of(facts.types, type_id),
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
                    .map_or(name.as_str() == "host", |id| facts.types.is_hosting(id))
            })
            .map(|(name, _)| name.to_string()),
        directives: template.directives.iter().map(Name::to_string).collect(),
        implementations: is_abstract(facts, id).then(|| {
            implementations(facts, id)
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
        parent: facts.parent_defining(&template.name).map(|file| file.path.clone()),
        position: template.body.get("metadata").and_then(position),
        problems: within(diagnostics, span)
            .map(|diagnostic| diagnostic.severity)
            .collect(),
        region: facts.region(span),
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

fn edge(facts: Facts, diagnostics: &[Diagnostic], relationship: &Relationship) -> Option<Edge> {
    let (types, topology, assignment) = (facts.types, facts.topology, &relationship.assignment);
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
        capability: facts
            .capabilities_for(relationship)
            .first()
            .map(|name| name.to_string()),
        stroke,
        problem: worst(diagnostics, assignment.item.span()),
        region: facts.region(assignment.item.span()),
    })
}
