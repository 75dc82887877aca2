//! [`SubstitutionTree`]: a service with the implementation of each of its abstract nodes, and so on at every depth.
//!
//! Flattening writes this tree as one service, and a rehearsal simulates it. `builder` chooses the implementations, and
//! `names` gives each template a name that is unique in the whole tree. `relationships` follows requirement mappings,
//! `targets` follows capability mappings, and `workflows` follows operation mappings.

mod builder;
mod names;
mod relationships;
mod targets;
mod workflows;

use std::collections::{HashMap, HashSet};

use tela_text::collections::IndexSet;
use tela_text::{Span, path};

use self::names::Namespace;
pub use self::relationships::FlatRelationship;
pub use self::targets::RelationshipTarget;
use crate::topology::{Arguments, NodeId, SemanticModel};

/// One use of a service in a [`SubstitutionTree`]. A service that implements two nodes has two instances.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct InstanceId(usize);

/// The instance of the outermost service.
pub const ROOT_INSTANCE: InstanceId = InstanceId(0);

/// A node template in one instance of its service.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeInstance {
    /// The instance of the service.
    pub instance: InstanceId,
    /// The node template in that service.
    pub node: NodeId,
}

struct Instance<'a> {
    /// The service, before `arguments` are passed to it.
    model: SemanticModel<'a>,
    arguments: Arguments,
    /// The node that this instance implements. Only the root has none.
    parent: Option<NodeInstance>,
    /// The flat name of each thing that the service defines, by the span of its name in the definition.
    flat_names: HashMap<Span, String>,
}

/// An abstract node that gets no implementation.
pub struct UnimplementedNode {
    /// The node.
    pub node_instance: NodeInstance,
    /// A sentence for the user, with no capital and no full stop.
    pub reason: String,
    /// Whether several services match, so that the user only has to choose one.
    pub needs_choice: bool,
}

/// A service with the implementations of its abstract nodes, at every depth.
pub struct SubstitutionTree<'a> {
    instances: Vec<Instance<'a>>,
    children: HashMap<NodeInstance, InstanceId>,
    used_names: HashSet<(Namespace, String)>,
    /// A sentence for each implementation that the user has chosen, but that no longer matches and is not used.
    pub stale_choice_notes: IndexSet<String>,
    /// The abstract nodes that get no implementation.
    pub unimplemented_nodes: Vec<UnimplementedNode>,
}

impl SubstitutionTree<'_> {
    /// The model of an instance, with the values that its abstract node passes to it.
    pub fn model(&self, instance: InstanceId) -> SemanticModel<'_> {
        let instance = &self.instances[instance.0];
        instance.model.with_arguments(&instance.arguments)
    }

    /// All the instances, starting with the root. Each comes before the implementations of its nodes.
    pub fn instances(&self) -> impl Iterator<Item = InstanceId> + use<> {
        (0..self.instances.len()).map(InstanceId)
    }

    /// The models of all the instances except the root.
    pub fn inner_models(&self) -> impl Iterator<Item = SemanticModel<'_>> {
        self.instances().skip(1).map(|instance| self.model(instance))
    }

    /// The nodes of an instance, in the order of its file.
    pub fn node_instances(&self, instance: InstanceId) -> impl Iterator<Item = NodeInstance> + use<> {
        let nodes = self.model(instance).topology.node_ids();
        nodes.map(move |node| NodeInstance { instance, node })
    }

    /// The node that an instance implements. Returns `None` for the root.
    pub fn parent(&self, instance: InstanceId) -> Option<NodeInstance> {
        self.instances[instance.0].parent
    }

    /// The instance that implements a node, if there is one.
    pub fn child(&self, node: NodeInstance) -> Option<InstanceId> {
        self.children.get(&node).copied()
    }

    /// The node of the root that a node is inside of, or the node itself if it is in the root.
    pub fn outermost(&self, node: NodeInstance) -> NodeInstance {
        self.parent(node.instance).map_or(node, |parent| self.outermost(parent))
    }

    /// The name of the entry file of an instance without its folder, for a message.
    pub fn file_name(&self, instance: InstanceId) -> &str {
        path::file_name(&self.model(instance).entry().path)
    }
}
