//! The nodes of a simulation, including those inside abstract nodes, with what each waits for and runs on.
//!
//! `subscriptions` works out which of these dependencies also carry a signal when their target changes.

mod subscriptions;

use std::collections::{HashMap, HashSet};

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use tela_tosca::project::TypeId;
use tela_tosca::substitution::{InstanceId, NodeInstance, ROOT_INSTANCE, SubstitutionTree};
use tela_tosca::topology::{Feature, NodeId, Relationship, SemanticModel};

use self::subscriptions::Subscriptions;
pub(crate) use self::subscriptions::{TARGET_CHANGED, implements_target_changed};

/// A position in [`NodeGraph::nodes`].
pub(crate) type GraphIndex = usize;

/// Which end of a relationship is worked on first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Direction {
    /// The source waits for the target, as in a deployment or an update.
    DependenciesFirst,
    /// The target waits for the source, as in a removal.
    DependentsFirst,
}

/// Whether the nodes inside the implementation of an abstract node are simulated.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum AbstractNodes {
    Expand,
    KeepWhole,
}

pub(crate) struct NodeGraph<'t> {
    tree: &'t SubstitutionTree<'t>,
    /// The nodes in the order of their files, with the inner nodes of an abstract node directly after it.
    pub nodes: Vec<SimulatedNode<'t>>,
    /// The nodes of the outermost service. Each comes after those that it waits for, as far as cycles allow.
    pub top_level: Vec<GraphIndex>,
    pub direction: Direction,
    indexes: HashMap<NodeInstance, GraphIndex>,
}

pub(crate) struct SimulatedNode<'t> {
    /// The name of the node in the flattened service.
    pub name: &'t str,
    /// The service that defines the node.
    pub model: SemanticModel<'t>,
    pub node_instance: NodeInstance,
    /// The abstract node whose implementation has this node.
    pub parent: Option<GraphIndex>,
    /// The nodes of its implementation, ordered like [`NodeGraph::top_level`].
    pub inner_nodes: Vec<GraphIndex>,
    /// Its relationships to other nodes of the same service.
    pub dependencies: Vec<Dependency<'t>>,
    /// The relationships of other nodes of the same service to this one.
    pub dependents: Vec<Dependency<'t>>,
    /// The targets of its `dependencies`, or in a removal the sources of its `dependents`.
    pub waits_for: Vec<GraphIndex>,
    /// Those of `waits_for` without which it is skipped.
    pub needs: Vec<GraphIndex>,
    /// A node that it waits for, and that waits for it in turn.
    pub next_in_cycle: Option<GraphIndex>,
    /// The last node in its chain of hosts, which may be the node itself.
    pub host: GraphIndex,
}

/// A relationship that affects the order of its two nodes.
#[derive(Clone)]
pub(crate) struct Dependency<'t> {
    pub relationship: &'t Relationship,
    pub source: GraphIndex,
    pub target: GraphIndex,
    /// Whether the source gets a signal when the target is applied or refreshed.
    pub subscribes: bool,
    /// The inner nodes of the source to which it passes that signal on.
    pub inner_subscribers: Vec<GraphIndex>,
}

impl<'t> NodeGraph<'t> {
    pub fn new(tree: &'t SubstitutionTree<'t>, abstract_nodes: AbstractNodes, direction: Direction) -> Self {
        let mut graph = Self {
            tree,
            nodes: Vec::new(),
            top_level: Vec::new(),
            direction,
            indexes: HashMap::new(),
        };
        graph.add_nodes(ROOT_INSTANCE, None, abstract_nodes);

        let subscriptions = Subscriptions::new(tree);
        for index in 0..graph.nodes.len() {
            graph.add_dependencies(index, &subscriptions);
        }
        graph.sort_and_find_cycles();
        graph.find_hosts(graph.top_level.clone());
        graph
    }

    fn add_nodes(&mut self, instance: InstanceId, parent: Option<GraphIndex>, abstract_nodes: AbstractNodes) {
        let tree = self.tree;
        let model = tree.model(instance);
        let placeholders = if parent.is_some() {
            mapped_selectable_nodes(model)
        } else {
            HashSet::new()
        };

        for node_instance in tree.node_instances(instance) {
            if placeholders.contains(&node_instance.node) {
                continue;
            }
            let index = self.nodes.len();
            self.indexes.insert(node_instance, index);
            self.nodes.push(SimulatedNode {
                name: tree.flat_node_name(node_instance),
                model,
                node_instance,
                parent,
                inner_nodes: Vec::new(),
                dependencies: Vec::new(),
                dependents: Vec::new(),
                waits_for: Vec::new(),
                needs: Vec::new(),
                next_in_cycle: None,
                host: index,
            });

            if abstract_nodes == AbstractNodes::Expand
                && let Some(child) = tree.child(node_instance)
            {
                self.add_nodes(child, Some(index), abstract_nodes);
            }
        }
    }

    fn add_dependencies(&mut self, source: GraphIndex, subscriptions: &Subscriptions) {
        let SimulatedNode {
            model, node_instance, ..
        } = self.nodes[source];
        for (relationship, target_node) in model.topology.dependencies(node_instance.node) {
            let Some(&target) = self.indexes.get(&NodeInstance {
                node: target_node,
                ..node_instance
            }) else {
                continue;
            };
            let inner_subscribers: Vec<GraphIndex> = subscriptions
                .inner_subscribers(node_instance, relationship, target_node)
                .iter()
                .filter_map(|inner| self.indexes.get(inner).copied())
                .collect();
            let subscribes = !inner_subscribers.is_empty()
                || subscriptions.subscribes(node_instance.instance, relationship, target_node);

            let dependency = Dependency {
                relationship,
                source,
                target,
                subscribes,
                inner_subscribers,
            };
            self.nodes[target].dependents.push(dependency.clone());
            self.nodes[source].dependencies.push(dependency);
            let (waiting, awaited) = match self.direction {
                Direction::DependenciesFirst => (source, target),
                Direction::DependentsFirst => (target, source),
            };
            self.nodes[waiting].waits_for.push(awaited);
            if waiting == target || !model.compose_starts_without_target(relationship) {
                self.nodes[waiting].needs.push(awaited);
            }
        }
    }

    /// Fills in `top_level`, and the `inner_nodes` and the `next_in_cycle` of each node.
    fn sort_and_find_cycles(&mut self) {
        let mut waiting: DiGraph<(), ()> = DiGraph::new();
        for _ in &self.nodes {
            waiting.add_node(());
        }
        for (index, node) in self.nodes.iter().enumerate() {
            for &awaited in &node.waits_for {
                waiting.add_edge(NodeIndex::new(index), NodeIndex::new(awaited), ());
            }
        }

        // Each strongly connected component comes after those that it waits for.
        for component in kosaraju_scc(&waiting) {
            let members: HashSet<GraphIndex> = component.iter().map(|node| node.index()).collect();
            for index in component.into_iter().map(NodeIndex::index) {
                let in_same_cycle = self.nodes[index]
                    .waits_for
                    .iter()
                    .copied()
                    .filter(|awaited| members.contains(awaited));
                self.nodes[index].next_in_cycle = in_same_cycle.min_by_key(|&awaited| self.nodes[awaited].name);

                match self.nodes[index].parent {
                    Some(parent) => self.nodes[parent].inner_nodes.push(index),
                    None => self.top_level.push(index),
                }
            }
        }
    }

    /// Fills in the `host` of the nodes of one service, and then of their inner nodes.
    fn find_hosts(&mut self, mut siblings: Vec<GraphIndex>) {
        // A host must be visited before the nodes on it.
        if self.direction == Direction::DependentsFirst {
            siblings.reverse();
        }
        for index in siblings {
            if let Some(direct_host) = self.nodes[index].direct_host() {
                self.nodes[index].host = self.nodes[direct_host].host;
            }
            self.find_hosts(self.nodes[index].inner_nodes.clone());
        }
    }

    /// For each set of nodes that wait for each other, the names of the nodes along one cycle.
    pub fn cycles(&self) -> Vec<Vec<String>> {
        let mut cycles = Vec::new();
        for instance in self.tree.instances() {
            let source_name = |relationship: &Relationship| {
                self.tree
                    .flat_node_name(NodeInstance {
                        instance,
                        node: relationship.source,
                    })
                    .to_owned()
            };
            for cycle in self.tree.model(instance).topology.blocking_cycles() {
                cycles.push(cycle.into_iter().map(source_name).collect());
            }
        }
        cycles
    }
}

impl SimulatedNode<'_> {
    /// The node that this one is hosted on. An inner node whose host is outside its service runs where its abstract
    /// node does.
    fn direct_host(&self) -> Option<GraphIndex> {
        let topology = self.model.topology;
        let node = self.node_instance.node;
        let is_hosting =
            |relationship: &Relationship| self.is_hosting(relationship.members.type_id, &relationship.assignment.name);
        if let Some(hosting) = self
            .dependencies
            .iter()
            .find(|dependency| is_hosting(dependency.relationship))
        {
            return Some(hosting.target);
        }

        let mut requirements = self
            .model
            .type_of(node)
            .into_iter()
            .flat_map(|node_type| node_type.requirements.values());
        let has_outer_host = topology.relationships_of(node).any(is_hosting)
            || requirements.any(|requirement| {
                self.is_hosting(requirement.relationship.type_id, &requirement.name)
                    && topology.is_requirement_mapped(node, &requirement.name)
            });
        self.parent.filter(|_| has_outer_host)
    }

    /// If the type of a relationship is unknown, the name of its requirement decides.
    fn is_hosting(&self, relationship_type: Option<TypeId>, requirement: &str) -> bool {
        relationship_type.map_or(requirement == "host", |id| self.model.types.is_hosting(id))
    }
}

/// The selectable nodes that requirements are mapped to. Each is a placeholder for a node of the outer service, and is
/// not simulated itself.
fn mapped_selectable_nodes(model: SemanticModel) -> HashSet<NodeId> {
    let destinations = model
        .topology
        .mappings_of(Feature::Requirement)
        .filter_map(|entry| entry.node_and_member());
    destinations
        .filter_map(|(node, requirement)| requirement.is_none().then_some(node))
        .collect()
}
