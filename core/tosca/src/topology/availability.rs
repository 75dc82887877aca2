//! Whether an attribute has its value by the time that a function reads it in a first deployment (1.3 section 7.2).

use std::collections::HashSet;

use tela_yaml::Node;

use super::{
    Feature, MemberLocation, MemberPath, NodeId, Owner, PathResolution, Relationship, SemanticModel, ValuePurpose,
};
use crate::ast::{Call, FunctionKind};

/// A value that is passed on through more properties than this is not followed any further.
const MAX_FOLLOWED_PROPERTIES: usize = 16;

/// A moment in a first deployment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DeploymentPoint {
    /// The node that is being deployed. Every node that it depends on has started.
    pub node: NodeId,
    /// Whether that node has been created, so that its attributes may have values.
    is_created: bool,
}

impl DeploymentPoint {
    fn before_creating(node: NodeId) -> Self {
        Self {
            node,
            is_created: false,
        }
    }

    fn after_creating(node: NodeId) -> Self {
        Self { node, is_created: true }
    }
}

/// Whether the attributes of a node have their values when another node reads them.
#[derive(Debug)]
pub enum Availability<'a> {
    /// The node that is read is always deployed first.
    InTime,
    /// Nothing orders the two nodes, so either may be deployed first.
    Race,
    /// The node that is read waits for the reader, through this chain of relationships. The chain is empty if a node
    /// reads itself before it is created.
    Never(Vec<&'a Relationship>),
}

impl<'a> SemanticModel<'a> {
    /// When a first deployment needs a value of a node or a relationship.
    ///
    /// Returns `None` if the value is needed only once the service runs, or if a workflow decides the order.
    pub fn when_needed(self, owner: Owner, purpose: ValuePurpose) -> Option<DeploymentPoint> {
        if self.has_deploy_workflow() {
            return None;
        }
        match owner {
            Owner::Node(node) => self.when_needed_by_node(node, purpose),
            Owner::Relationship(id) => when_needed_by_relationship(self.topology.relationship(id), purpose),
            _ => None,
        }
    }

    fn when_needed_by_node(self, node: NodeId, purpose: ValuePurpose) -> Option<DeploymentPoint> {
        let ValuePurpose::Input { interface, operation } = purpose else {
            return Some(DeploymentPoint::before_creating(node));
        };
        match operation {
            Some("create") => Some(DeploymentPoint::before_creating(node)),
            Some("configure" | "start") => Some(DeploymentPoint::after_creating(node)),
            Some(_) => None,
            None => {
                let operations = &self.type_of(node)?.members.interfaces.get(interface)?.operations;
                let is_lifecycle_interface = operations.contains_key("create");
                is_lifecycle_interface.then_some(DeploymentPoint::after_creating(node))
            }
        }
    }

    /// Whether the attributes of `node` have their values at a point in the deployment. This is for attributes that are
    /// not [known at design time](Self::is_known_at_design_time).
    pub fn availability(self, point: DeploymentPoint, node: NodeId) -> Availability<'a> {
        // A selected node exists before the deployment starts.
        if self.topology[node].template.is_selected() {
            return Availability::InTime;
        }
        if node == point.node {
            return if point.is_created {
                Availability::InTime
            } else {
                Availability::Never(Vec::new())
            };
        }
        if self.topology.waits_for(point.node, node) {
            return Availability::InTime;
        }
        self.topology
            .dependency_chain(node, point.node, usize::MAX)
            .map_or(Availability::Race, Availability::Never)
    }

    /// Whether an attribute has its value before the deployment starts: it reflects a property or is given a value in
    /// the file, and no operation overwrites it. Nothing is reported about a node of unknown type, so that counts too.
    pub fn is_known_at_design_time(self, node: NodeId, attribute: &MemberPath) -> bool {
        if self.type_of(node).is_none() {
            return true;
        }
        match attribute.name.as_str() {
            "tosca_id" | "tosca_name" => return true,
            "state" => return false,
            _ => {}
        }

        let reflects_property = self
            .property_with_values(node, attribute)
            .is_some_and(|(_, values)| !values.is_empty());
        let is_constant = |value: &Node| {
            let calls = self.getter_calls_in(value);
            calls
                .iter()
                .all(|call| matches!(call.function(), FunctionKind::GetInput | FunctionKind::GetProperty))
        };
        if !reflects_property && !self.initial_value(node, attribute).is_some_and(is_constant) {
            return false;
        }
        let operations = self.bound_operations(Owner::Node(node));
        !operations
            .iter()
            .any(|operation| operation.sets_attribute(&attribute.name))
    }

    /// The value that the template or else the type gives to an attribute.
    fn initial_value(self, node: NodeId, attribute: &MemberPath) -> Option<&'a Node> {
        let template = &self.topology[node].template;
        let assignments = match &attribute.via {
            MemberLocation::Capability(name) => template.capability(name),
            _ => Some(&template.assignments),
        };
        let mut assigned = assignments.into_iter().flat_map(|assignments| &assignments.attributes);
        match assigned.find(|(name, _)| name.as_str() == attribute.name) {
            Some((_, value)) => Some(value),
            None => attribute
                .definition(self.type_of(node)?, Feature::Attribute)?
                .fixed_or_default(),
        }
    }

    /// The attributes that a call reads and that are not known at design time. It may read them directly, or through
    /// the values of properties.
    ///
    /// An attribute that such a property itself reads too early is left out, since that is reported at the property.
    pub fn runtime_attributes_read(self, call: &Call, owner: Owner) -> Vec<(NodeId, MemberPath)> {
        let mut attributes = Vec::new();
        let mut followed = HashSet::new();
        // Each call in a property comes with the point at which that property is needed.
        let mut pending = vec![(call.clone(), owner, None)];

        while let Some((call, owner, needed_at)) = pending.pop() {
            let PathResolution::Value { end: Some(end), .. } = self.topology.resolve_call(self.types, &call, owner)
            else {
                continue;
            };
            if call.function() == FunctionKind::GetAttribute && !self.is_known_at_design_time(end.node, &end.member) {
                if needed_at.is_none_or(|point| matches!(self.availability(point, end.node), Availability::InTime)) {
                    attributes.push((end.node, end.member));
                }
            } else if followed.len() < MAX_FOLLOWED_PROPERTIES
                && followed.insert((end.node, end.member.clone()))
                && let Some((_, values)) = self.property_with_values(end.node, &end.member)
            {
                for (value, owner) in values {
                    for call in self.getter_calls_in(value) {
                        pending.push((call, owner, self.when_needed(owner, ValuePurpose::Property)));
                    }
                }
            }
        }
        attributes
    }
}

fn when_needed_by_relationship(relationship: &Relationship, purpose: ValuePurpose) -> Option<DeploymentPoint> {
    let operation = match purpose {
        ValuePurpose::Property => None,
        ValuePurpose::Input { operation, .. } => operation,
    };
    let node = match operation {
        // These run while the target is deployed, before the source is even created (1.3 section 7.2.3.3).
        Some("pre_configure_target" | "post_configure_target") => relationship.target.node()?,
        None | Some("pre_configure_source" | "post_configure_source" | "add_source" | "add_target") => {
            relationship.source
        }
        Some(_) => return None,
    };
    Some(DeploymentPoint::after_creating(node))
}
