//! Decides which nodes can be the target of a requirement or of a substitution mapping, and which steps can follow another.
//!
//! The canvas highlights the nodes that pass while the user drags a line, and [`Edit::Connect`](super::Edit::Connect)
//! refuses the others, so the two always agree. A port is a capability or a requirement, as the canvas draws it.

use tela_diagram::{ConnectionStart, PortSide};
use tela_tosca::ast::Workflow;
use tela_tosca::project::TypeId;
use tela_tosca::topology::{Feature, NodeId, Precedence, SemanticModel, StepGraph};
use tela_tosca::types::{CapabilitySelector, TargetCriteria, Type, Types};
use tela_yaml::Name;

/// The kind of feature that the ports on one side of a node show.
pub fn feature_of_side(side: PortSide) -> Feature {
    match side {
        PortSide::Capability => Feature::Capability,
        PortSide::Requirement => Feature::Requirement,
    }
}

/// Each step of a workflow, with the reason why a transition from `origin` cannot lead to it, if there is one.
pub fn step_refusals<'w>(workflow: &'w Workflow, origin: &ConnectionStart) -> Vec<(&'w Name, Option<String>)> {
    let (source, replaced) = match origin {
        ConnectionStart::Requirement { node, .. } => (node, None),
        ConnectionStart::Relationship { source, position } => (source, Some(*position)),
        ConnectionStart::Boundary(..) => return Vec::new(),
    };
    let transitions = workflow
        .step(source)
        .into_iter()
        .flat_map(|step| step.transitions().enumerate());
    let followers = Vec::from_iter(
        transitions
            .filter(|&(position, _)| Some(position) != replaced)
            .map(|(_, (_, name))| name),
    );

    let graph = StepGraph::new(workflow);
    let refusal = |name: &Name, leads_to_source: bool| {
        if name.as_str() == source {
            Some("A step cannot follow itself".to_owned())
        } else if followers.contains(&name) {
            Some(format!("`{name}` follows `{source}` already"))
        } else {
            leads_to_source.then(|| format!("`{name}` leads to `{source}`, so this would make a cycle"))
        }
    };
    let steps = graph.steps.keys().zip(graph.leading_to(source));
    steps
        .map(|(&name, leads_to_source)| (name, refusal(name, leads_to_source)))
        .collect()
}

/// Tests nodes and node types as targets for one [`ConnectionStart`].
pub struct TargetMatcher<'a> {
    model: SemanticModel<'a>,
    origin: ResolvedOrigin<'a>,
}

/// A [`ConnectionStart`] with its names looked up in the model.
enum ResolvedOrigin<'a> {
    Requirement(RequirementOrigin<'a>),
    Mapping(MappingOrigin<'a>),
}

/// A requirement of a node, which is to get a target.
struct RequirementOrigin<'a> {
    source: NodeId,
    /// What the target must offer, or `None` if the type of the source does not define the requirement.
    needs: Option<TargetCriteria<'a>>,
    /// The targets that the requirement has besides the one that is being chosen.
    other_targets: Vec<NodeId>,
    /// For each node, whether a relationship to it would make a cycle that cannot be deployed.
    would_make_cycle: Vec<bool>,
}

/// A capability or a requirement of the substituted type, which is to be mapped.
struct MappingOrigin<'a> {
    feature: Feature,
    substituted_type: &'a Type,
    name: String,
}

impl<'a> TargetMatcher<'a> {
    /// Returns `None` if the service has no such origin.
    pub fn new(model: SemanticModel<'a>, origin: &ConnectionStart) -> Option<Self> {
        let topology = model.topology;
        let origin = match origin {
            ConnectionStart::Requirement { node, name } => {
                let source = topology.node_id(node)?;
                let source_type = topology[source].type_id;
                let definition = source_type.and_then(|id| model.types[id].requirements.get(name.as_str()));
                let needs = definition.map(|definition| TargetCriteria::unassigned(source_type, definition));
                ResolvedOrigin::Requirement(RequirementOrigin::new(model, source, name, needs, None))
            }
            ConnectionStart::Relationship { source, position } => {
                let source = topology.node_id(source)?;
                let relationship = topology.relationships_of(source).nth(*position)?;
                let needs = topology.target_criteria(relationship).map(without_capability_name);
                let name = &relationship.assignment.name;
                ResolvedOrigin::Requirement(RequirementOrigin::new(model, source, name, needs, Some(*position)))
            }
            ConnectionStart::Boundary(side, name) => ResolvedOrigin::Mapping(MappingOrigin {
                feature: feature_of_side(*side),
                substituted_type: model.substituted_type()?,
                name: name.clone(),
            }),
        };
        Some(Self { model, origin })
    }

    /// The ports of a node that fit, the likeliest first, or a sentence that says why the node cannot be the target.
    /// The list is empty if the node can be the target without naming a port.
    pub fn ports_of_node(&self, id: NodeId) -> Result<Vec<&'a Name>, String> {
        match &self.origin {
            ResolvedOrigin::Requirement(origin) => self.ports_for_requirement(origin, id),
            ResolvedOrigin::Mapping(origin) if origin.feature == Feature::Requirement => {
                self.ports_for_requirement_mapping(origin, id)
            }
            ResolvedOrigin::Mapping(_) => self.ports_that_fit_by_type(id),
        }
    }

    /// The ports that would fit on a new node of a type, or why there are none. The reason is a sentence without its
    /// subject, such as "is of an unknown type", to follow the name of the node.
    pub fn ports_of_type(&self, id: Option<TypeId>) -> Result<Vec<&'a Name>, String> {
        let types = self.model.types;
        match &self.origin {
            ResolvedOrigin::Requirement(origin) => {
                let (Some(needs), Some(id)) = (origin.needs, id) else {
                    return Ok(Vec::new());
                };
                match types.matching_capabilities(needs, id) {
                    Ok(capabilities) => Ok(capabilities.into_iter().map(|capability| &capability.name).collect()),
                    Err(mismatch) => Err(types.explain_mismatch(&mismatch, needs)),
                }
            }
            ResolvedOrigin::Mapping(origin) => match id {
                Some(id) => origin.fitting_ports(types, &types[id]),
                None => Err("is of an unknown type".to_owned()),
            },
        }
    }

    fn ports_that_fit_by_type(&self, id: NodeId) -> Result<Vec<&'a Name>, String> {
        let topology = self.model.topology;
        self.ports_of_type(topology[id].type_id)
            .map_err(|reason| format!("`{}` {reason}", topology.name(id)))
    }

    fn ports_for_requirement(&self, origin: &RequirementOrigin, target: NodeId) -> Result<Vec<&'a Name>, String> {
        if origin.source == target {
            return Err("A node cannot depend on itself".to_owned());
        }
        let ports = self.ports_that_fit_by_type(target)?;

        let name = self.model.topology.name(target);
        if origin.other_targets.contains(&target) {
            return Err(format!("`{name}` is a target of this requirement already"));
        }
        if origin.would_make_cycle[target.0] {
            let source = self.model.topology.name(origin.source);
            return Err(format!("`{name}` depends on `{source}`, so this would make a cycle"));
        }
        Ok(ports)
    }

    fn ports_for_requirement_mapping(&self, origin: &MappingOrigin, node: NodeId) -> Result<Vec<&'a Name>, String> {
        let model = self.model;
        let name = model.topology.name(node);

        // A node with the directive `select` is mapped as a whole: the target of the outer requirement replaces it.
        if model.topology[node].template.is_selected() {
            if !model.language().has_requirement_mapping_list {
                return Err("Mapping a requirement to a selectable node needs TOSCA 2.0".to_owned());
            }
            let requirement = origin.substituted_type.requirements.get(origin.name.as_str());
            return match model.selection_mismatch(requirement, node) {
                Some(reason) => Err(format!("`{name}` {reason}")),
                None => Ok(Vec::new()),
            };
        }

        let mut ports = self.ports_that_fit_by_type(node)?;
        if let Some(&likeliest) = ports.first() {
            ports.retain(|port| model.is_dangling(node, port) || model.remaining_capacity(node, port) > 0);
            if ports.is_empty() {
                return Err(format!("`{likeliest}` of `{name}` has its target already"));
            }
        }
        Ok(ports)
    }
}

impl<'a> RequirementOrigin<'a> {
    /// `replaced_position` is the position of the assignment that is to get a new target, if it exists already.
    fn new(
        model: SemanticModel<'a>,
        source: NodeId,
        requirement: &str,
        needs: Option<TargetCriteria<'a>>,
        replaced_position: Option<usize>,
    ) -> Self {
        let topology = model.topology;
        let other_targets = topology
            .relationships_of(source)
            .filter(|relationship| relationship.assignment.name.as_str() == requirement)
            .filter(|relationship| Some(relationship.position) != replaced_position)
            .filter_map(|relationship| relationship.target.node())
            .collect();

        let precedence = Precedence::of_relationship(
            model.types,
            needs.and_then(|needs| needs.relationship_type),
            requirement,
        );
        let allows_cycles = precedence != Precedence::Strict || model.has_deploy_workflow();
        let would_make_cycle = if allows_cycles {
            vec![false; topology.nodes.len()]
        } else {
            topology.strict_dependents(source)
        };

        Self {
            source,
            needs,
            other_targets,
            would_make_cycle,
        }
    }
}

impl MappingOrigin<'_> {
    fn fitting_ports<'t>(&self, types: &Types, node_type: &'t Type) -> Result<Vec<&'t Name>, String> {
        let mut ports: Vec<&Name> = match self.feature {
            Feature::Capability => node_type.capabilities.keys().collect(),
            _ => node_type.requirements.keys().collect(),
        };
        let outer = (self.substituted_type, self.name.as_str());
        ports.retain(|port| self.feature.mapping_mismatch(types, outer, (node_type, port)).is_none());
        if ports.is_empty() {
            return Err(format!("has no {} that fits `{}`", self.feature.noun(), self.name));
        }

        // A port with the same name is the likeliest. A port that every node inherits is the least likely.
        ports.reverse();
        ports.sort_by_key(|port| port.as_str() != self.name);
        Ok(ports)
    }
}

/// An assignment that names a capability means one of its old target, so the name says nothing about a new target.
fn without_capability_name(needs: TargetCriteria<'_>) -> TargetCriteria<'_> {
    match needs.assigned_capability {
        CapabilitySelector::Named(_) => TargetCriteria {
            assigned_capability: &CapabilitySelector::Any,
            ..needs
        },
        _ => needs,
    }
}
