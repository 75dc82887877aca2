//! Which relationships carry a signal from their target to their source.
//!
//! The source *subscribes* to the target if the relationship implements `target_changed`, or if a function in the
//! source reads a value of the target. In a Compose design, it also does if Compose would restart it.

use std::collections::HashMap;

use tela_text::collections::IndexSet;
use tela_tosca::ast::FunctionKind;
use tela_tosca::substitution::{InstanceId, NodeInstance, SubstitutionTree};
use tela_tosca::topology::{Feature, FunctionUse, NodeId, Owner, PathResolution, Relationship, SemanticModel};
use tela_yaml::Name;

/// The operation of a relationship that is called when its target has changed.
pub(crate) const TARGET_CHANGED: &str = "target_changed";

/// A node with a function that reads another node of the same instance.
#[derive(PartialEq, Eq, Hash)]
struct NodeRead {
    instance: InstanceId,
    reader: NodeId,
    target: NodeId,
}

pub(super) struct Subscriptions<'t> {
    tree: &'t SubstitutionTree<'t>,
    /// The names of the properties and inputs in which one node reads another.
    reads: HashMap<NodeRead, Vec<&'t Name>>,
}

impl<'t> Subscriptions<'t> {
    pub fn new(tree: &'t SubstitutionTree<'t>) -> Self {
        let mut reads: HashMap<NodeRead, Vec<&Name>> = HashMap::new();
        for instance in tree.instances() {
            let model = tree.model(instance);
            for function_use in model.function_uses() {
                if let Some(reader) = model.topology.owning_node(function_use.owner)
                    && let Some(target) = node_read_by(model, &function_use)
                {
                    reads
                        .entry(NodeRead {
                            instance,
                            reader,
                            target,
                        })
                        .or_default()
                        .push(function_use.name);
                }
            }
        }
        Self { tree, reads }
    }

    /// Whether the source of a relationship subscribes to its `target` by itself, whatever its inner nodes do.
    pub fn subscribes(&self, instance: InstanceId, relationship: &Relationship, target: NodeId) -> bool {
        self.reads.contains_key(&NodeRead {
            instance,
            reader: relationship.source,
            target,
        }) || implements_target_changed(self.tree.model(instance), relationship)
            || self.tree.model(instance).compose_restarts_source(relationship)
    }

    /// The inner nodes of the abstract node `source` that would subscribe to the `target` of its relationship if the
    /// service were flattened.
    pub fn inner_subscribers(
        &self,
        source: NodeInstance,
        relationship: &Relationship,
        target: NodeId,
    ) -> Vec<NodeInstance> {
        let Some(instance) = self.tree.child(source) else {
            return Vec::new();
        };
        let inner = self.tree.model(instance);
        let mut subscribers: IndexSet<NodeId> = IndexSet::default();

        // A property that reads the target may be passed to an input, which inner nodes then read.
        let read = NodeRead {
            instance: source.instance,
            reader: source.node,
            target,
        };
        let reading_properties = self.reads.get(&read).map_or(&[][..], Vec::as_slice);
        for mapping in inner.parameter_mappings(Feature::Property) {
            if reading_properties
                .iter()
                .any(|name| name.as_str() == mapping.member.name)
            {
                subscribers.extend(inner.nodes_reading_input(mapping.parameter));
            }
        }

        // The relationship may be mapped to a requirement of an inner node, or to a selectable node.
        let is_implemented_outside = implements_target_changed(self.tree.model(source.instance), relationship);
        let entries = inner.topology.mapping_entries().iter();
        let entries = entries.filter(|entry| entry.maps(Feature::Requirement, &relationship.assignment.name));
        for (node, requirement) in entries.filter_map(|entry| entry.node_and_member()) {
            if let Some(requirement) = requirement {
                if is_implemented_outside || requirement_implements_target_changed(inner, node, requirement) {
                    subscribers.insert(node);
                }
                continue;
            }
            for to_selectable in &inner.topology.relationships {
                if to_selectable.target.node() == Some(node)
                    && (is_implemented_outside || self.subscribes(instance, to_selectable, node))
                {
                    subscribers.insert(to_selectable.source);
                }
            }
        }
        subscribers
            .into_iter()
            .map(|node| NodeInstance { instance, node })
            .collect()
    }
}

pub(crate) fn implements_target_changed(model: SemanticModel, relationship: &Relationship) -> bool {
    let operations = model.bound_operations(Owner::Relationship(relationship.id));
    operations
        .iter()
        .any(|operation| operation.name.as_str() == TARGET_CHANGED && operation.implementation().is_some())
}

/// Whether the definition of a requirement, or one of its assignments in a node, implements `target_changed`.
fn requirement_implements_target_changed(model: SemanticModel, node: NodeId, requirement: &Name) -> bool {
    let definition = model
        .type_of(node)
        .and_then(|node_type| node_type.requirements.get(requirement));
    let is_in_definition = definition
        .into_iter()
        .flat_map(|definition| definition.relationship.interfaces.values())
        .filter_map(|interface| interface.operations.get(TARGET_CHANGED))
        .any(|operation| operation.implementation.is_some());

    let mut assigned = model.topology.relationships_for(node, requirement);
    is_in_definition || assigned.any(|relationship| implements_target_changed(model, relationship))
}

/// The node that a call reads from.
fn node_read_by(model: SemanticModel, function_use: &FunctionUse) -> Option<NodeId> {
    let call = &function_use.call;
    if call.function() == FunctionKind::GetInput {
        return None;
    }
    if let PathResolution::Value { end: Some(end), .. } =
        model.topology.resolve_call(model.types, call, function_use.owner)
    {
        return Some(end.node);
    }

    // The path cannot be followed, or the function is one like `get_artifact`. Its first argument still names the node.
    let start = call.head()?;
    match function_use.owner {
        Owner::Relationship(id) if start.as_str() == "TARGET" => model.topology.relationship(id).target.node(),
        _ => model.topology.node_id(&start),
    }
}
