//! Where a line may end. The canvas lights up what this accepts, and the edit refuses what it does not.

use tela_diagram::{Origin, Side};
use tela_tosca::project::TypeId;
use tela_tosca::topology::{Feature, NodeId, Precedence, Relationship, SemanticModel};
use tela_tosca::types::{Demand, Type, Wanted};
use tela_yaml::Name;

pub struct Matcher<'a> {
    model: SemanticModel<'a>,
    start: Start<'a>,
}

enum Start<'a> {
    Requirement {
        source: NodeId,
        /// None if the requirement is not defined, so that nothing is known of what it needs.
        demand: Option<Demand<'a>>,
        /// The targets that the requirement has besides the one being chosen.
        taken: Vec<NodeId>,
        /// For each node, whether a relationship to it would make a cycle that cannot be deployed.
        dependents: Vec<bool>,
    },
    Boundary(Feature, &'a Type, String),
}

/// The feature of a node type that a port on some side shows.
pub fn feature_of(side: Side) -> Feature {
    match side {
        Side::Capability => Feature::Capability,
        Side::Requirement => Feature::Requirement,
    }
}

impl<'a> Matcher<'a> {
    /// None if the origin does not exist.
    pub fn new(model: SemanticModel<'a>, origin: &Origin) -> Option<Self> {
        let topology = model.topology;
        let requirement = |source: NodeId, name: &str, demand: Option<Demand<'a>>, moved: Option<usize>| {
            let is_other = |relationship: &&Relationship| {
                relationship.assignment.name.as_str() == name && Some(relationship.position) != moved
            };
            let others = topology.relationships_of(source).filter(is_other);
            let taken = others.filter_map(|relationship| relationship.target.node()).collect();
            let precedence = Precedence::of(model.types, demand.and_then(|demand| demand.relationship), name);
            let may_loop = precedence != Precedence::Strict || model.has_deploy_workflow();
            let dependents = if may_loop {
                vec![false; topology.nodes.len()]
            } else {
                topology.strict_dependents(source)
            };
            Start::Requirement {
                source,
                demand,
                taken,
                dependents,
            }
        };
        let start = match origin {
            Origin::Requirement { node, name } => {
                let source = topology.node_id(node)?;
                let type_id = topology[source].type_id;
                let defined = type_id.and_then(|id| model.types[id].requirements.get(name.as_str()));
                requirement(
                    source,
                    name,
                    defined.map(|defined| Demand::open(type_id, defined)),
                    None,
                )
            }
            Origin::Relationship { source, position } => {
                let relationship = topology.relationships_of(topology.node_id(source)?).nth(*position)?;
                // A capability that is named belongs to the old target.
                let unnamed = |demand: Demand<'a>| match demand.capability {
                    Wanted::Named(_) => Demand {
                        capability: &Wanted::Any,
                        ..demand
                    },
                    _ => demand,
                };
                requirement(
                    relationship.source,
                    &relationship.assignment.name,
                    topology.demand(relationship).map(unnamed),
                    Some(*position),
                )
            }
            Origin::Boundary(side, name) => Start::Boundary(feature_of(*side), model.substituted()?, name.clone()),
        };
        Some(Self { model, start })
    }

    /// The ports of a node at which the line may end, or why there are none.
    pub fn node(&self, id: NodeId) -> Result<Vec<&'a Name>, String> {
        let topology = self.model.topology;
        let name = topology.name(id);
        if matches!(self.start, Start::Requirement { source, .. } if source == id) {
            return Err("A node cannot depend on itself".to_owned());
        }
        let is_outlet = matches!(self.start, Start::Boundary(Feature::Requirement, ..));
        if let Start::Boundary(_, outer_type, outer) = &self.start
            && is_outlet
            && topology[id].template.is_selected()
        {
            let misfit = self
                .model
                .selection_misfit(outer_type.requirements.get(outer.as_str()), id);
            return match (self.model.language().has_requirement_mapping_list, misfit) {
                (false, _) => Err("Mapping a requirement to a selectable node needs TOSCA 2.0".to_owned()),
                (_, Some(misfit)) => Err(format!("`{name}` {misfit}")),
                (_, None) => Ok(Vec::new()),
            };
        }
        let mut ports = self
            .node_type(topology[id].type_id)
            .map_err(|reason| format!("`{name}` {reason}"))?;
        if let Some(first) = ports.first().copied().filter(|_| is_outlet) {
            ports.retain(|port| self.model.is_dangling(id, port) || self.model.room(id, port) > 0);
            if ports.is_empty() {
                return Err(format!("`{first}` of `{name}` has its target already"));
            }
        }
        match &self.start {
            Start::Requirement { taken, .. } if taken.contains(&id) => {
                Err(format!("`{name}` is a target of this requirement already"))
            }
            Start::Requirement { source, dependents, .. } if dependents[id.0] => Err(format!(
                "`{name}` depends on `{}`, so this would make a cycle",
                topology.name(*source)
            )),
            _ => Ok(ports),
        }
    }

    /// The same for a new node of a type. The reason is the rest of a sentence about that node.
    pub fn node_type(&self, id: Option<TypeId>) -> Result<Vec<&'a Name>, String> {
        let types = self.model.types;
        match (&self.start, id) {
            (
                Start::Requirement {
                    demand: Some(demand), ..
                },
                Some(id),
            ) => match types.fit(*demand, id) {
                Ok(capabilities) => Ok(capabilities.into_iter().map(|capability| &capability.name).collect()),
                Err(misfit) => Err(types.explain(&misfit, *demand)),
            },
            (Start::Requirement { .. }, _) => Ok(Vec::new()),
            (Start::Boundary(..), None) => Err("is of an unknown type".to_owned()),
            (Start::Boundary(feature, outer_type, outer), Some(id)) => {
                let inner = &types[id];
                let mut names: Vec<&Name> = match feature {
                    Feature::Capability => inner.capabilities.keys().collect(),
                    _ => inner.requirements.keys().collect(),
                };
                names.retain(|name| {
                    feature
                        .mapping_misfit(types, (outer_type, outer), (inner, name))
                        .is_none()
                });
                // A namesake is the likeliest, and what every node has is the least likely.
                names.reverse();
                names.sort_by_key(|name| name.as_str() != outer);
                if names.is_empty() {
                    Err(format!("has no {} that fits `{outer}`", feature.noun()))
                } else {
                    Ok(names)
                }
            }
        }
    }
}
