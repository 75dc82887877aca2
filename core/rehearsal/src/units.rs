//! The nodes that take part, with the parts of abstract nodes among them: what each waits for, subscribes to and
//! runs on.

use std::collections::{HashMap, HashSet};

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use tela_text::collections::IndexSet;
use tela_tosca::ast::Function;
use tela_tosca::substitution::{InstanceId, NodeInstance, ROOT, Tree};
use tela_tosca::topology::{Feature, NodeId, Owner, Read, Relationship, SemanticModel};
use tela_yaml::Name;

/// A position among the units.
pub(super) type UnitId = usize;

pub(super) struct Unit<'t> {
    pub name: &'t str,
    pub model: SemanticModel<'t>,
    pub node_instance: NodeInstance,
    pub whole: Option<UnitId>,
    /// In an order in which each comes after those that it waits for.
    pub parts: Vec<UnitId>,
    /// Its relationships to the nodes of its own service.
    pub dependencies: Vec<Dependency<'t>>,
    /// Those that end at it, each with its source.
    pub incoming: Vec<(UnitId, &'t Relationship)>,
    /// The targets of its links, or in a removal the sources of its incoming ones.
    pub waits_for: Vec<UnitId>,
    /// One that it waits for and that waits for it.
    pub next_in_cycle: Option<UnitId>,
    pub host: UnitId,
}

pub(super) struct Dependency<'t> {
    pub relationship: &'t Relationship,
    pub target: UnitId,
    pub subscribes: bool,
    /// The parts of the source that a signal from the target goes to.
    pub listeners: Vec<UnitId>,
}

pub(super) struct Units<'t> {
    tree: &'t Tree<'t>,
    pub all: Vec<Unit<'t>>,
    /// Those of the outermost service, ordered like parts.
    pub outermost: Vec<UnitId>,
    pub is_removal: bool,
    ids: HashMap<NodeInstance, UnitId>,
}

/// The names of the values in which one node reads another.
type Reads<'t> = HashMap<(NodeId, NodeId), Vec<&'t Name>>;

impl<'t> Units<'t> {
    pub fn new(tree: &'t Tree<'t>, has_parts: bool, is_removal: bool) -> Self {
        let mut units = Self {
            tree,
            all: Vec::new(),
            outermost: Vec::new(),
            is_removal,
            ids: HashMap::new(),
        };
        units.enlist(ROOT, None, has_parts);
        let reads: HashMap<InstanceId, Reads> = tree
            .instances()
            .map(|instance| (instance, reads(tree.model(instance))))
            .collect();
        (0..units.all.len()).for_each(|id| units.dependency(id, &reads));
        let order = units.order();
        for &id in &order {
            match units.all[id].whole {
                Some(whole) => units.all[whole].parts.push(id),
                None => units.outermost.push(id),
            }
        }
        units.find_hosts(&units.outermost.clone());
        units
    }

    /// A selectable node onto which a requirement is mapped stands for an outer node, and is no part.
    fn enlist(&mut self, instance: InstanceId, whole: Option<UnitId>, has_parts: bool) {
        let (tree, model) = (self.tree, self.tree.model(instance));
        let routes = model
            .topology
            .routes()
            .iter()
            .filter(|route| route.feature == Feature::Requirement && whole.is_some());
        let stand_ins: HashSet<NodeId> = routes
            .filter_map(|route| route.port())
            .filter_map(|(node, port)| port.is_none().then_some(node))
            .collect();
        for node_instance in tree
            .node_instances(instance)
            .filter(|node_instance| !stand_ins.contains(&node_instance.node))
        {
            let id = self.all.len();
            self.ids.insert(node_instance, id);
            self.all.push(Unit {
                name: tree.name(node_instance),
                model,
                node_instance,
                whole,
                parts: Vec::new(),
                dependencies: Vec::new(),
                incoming: Vec::new(),
                waits_for: Vec::new(),
                next_in_cycle: None,
                host: id,
            });
            tree.child(node_instance)
                .filter(|_| has_parts)
                .into_iter()
                .for_each(|child| self.enlist(child, Some(id), true));
        }
    }

    fn dependency(&mut self, id: UnitId, reads: &HashMap<InstanceId, Reads>) {
        let Unit {
            model, node_instance, ..
        } = self.all[id];
        for (relationship, node) in model.topology.dependencies(node_instance.node) {
            let Some(&target) = self.ids.get(&NodeInstance { node, ..node_instance }) else {
                continue;
            };
            let read = reads[&node_instance.instance]
                .get(&(node_instance.node, node))
                .map_or(&[][..], Vec::as_slice);
            let listeners = self
                .tree
                .child(node_instance)
                .map(|child| self.listeners(child, model, relationship, read, &reads[&child]));
            let listeners = listeners.unwrap_or_default();
            let subscribes = !read.is_empty() || !listeners.is_empty() || watches(model, relationship);
            self.all[id].dependencies.push(Dependency {
                relationship,
                target,
                subscribes,
                listeners,
            });
            self.all[target].incoming.push((id, relationship));
            let (later, earlier) = if self.is_removal { (target, id) } else { (id, target) };
            self.all[later].waits_for.push(earlier);
        }
    }

    /// The parts that would subscribe to the target of an abstract node's relationship if they stood in its place.
    fn listeners(
        &self,
        child: InstanceId,
        outer: SemanticModel,
        relationship: &Relationship,
        read: &[&Name],
        inner_reads: &Reads,
    ) -> Vec<UnitId> {
        let (inner, is_watched) = (self.tree.model(child), watches(outer, relationship));
        let fed = inner
            .flows(Feature::Property)
            .into_iter()
            .filter(|flow| read.iter().any(|name| name.as_str() == flow.member.name));
        let mut nodes: IndexSet<NodeId> = fed.flat_map(|flow| inner.readers(flow.parameter)).collect();
        let routes = inner
            .topology
            .routes()
            .iter()
            .filter(|route| route.is_of(Feature::Requirement, &relationship.assignment.name));
        for (node, requirement) in routes.filter_map(|route| route.port()) {
            match requirement {
                Some(name) => {
                    let defined = inner.type_of(node).and_then(|of| of.requirements.get(name));
                    let by_type = defined
                        .into_iter()
                        .flat_map(|requirement| requirement.relationship.interfaces.values())
                        .any(|interface| {
                            interface
                                .operations
                                .get(TARGET_CHANGED)
                                .is_some_and(|handler| handler.implementation.is_some())
                        });
                    let by_template = inner
                        .topology
                        .assignments(node, name)
                        .any(|relationship| watches(inner, relationship));
                    nodes.extend((is_watched || by_type || by_template).then_some(node));
                }
                None => {
                    let onto = inner
                        .topology
                        .relationships
                        .iter()
                        .filter(|relationship| relationship.target.node() == Some(node));
                    let subscribes = |relationship: &&Relationship| {
                        is_watched
                            || watches(inner, relationship)
                            || inner_reads.contains_key(&(relationship.source, node))
                    };
                    nodes.extend(onto.filter(subscribes).map(|relationship| relationship.source));
                }
            }
        }
        nodes
            .into_iter()
            .filter_map(|node| self.ids.get(&NodeInstance { instance: child, node }).copied())
            .collect()
    }

    /// All units, each after those that it waits for as far as cycles allow. This also finds the cycles.
    fn order(&mut self) -> Vec<UnitId> {
        let mut graph: DiGraph<(), ()> = DiGraph::new();
        self.all.iter().for_each(|_| _ = graph.add_node(()));
        for (id, unit) in self.all.iter().enumerate() {
            graph.extend_with_edges(
                unit.waits_for
                    .iter()
                    .map(|&other| (NodeIndex::new(id), NodeIndex::new(other))),
            );
        }
        let knots = kosaraju_scc(&graph);
        for knot in &knots {
            let members: HashSet<UnitId> = knot.iter().map(|node| node.index()).collect();
            for &id in &members {
                let within = self.all[id]
                    .waits_for
                    .iter()
                    .copied()
                    .filter(|other| members.contains(other));
                self.all[id].next_in_cycle = within.min_by_key(|&other| self.all[other].name);
            }
        }
        knots.into_iter().flatten().map(NodeIndex::index).collect()
    }

    /// A part whose stack goes on outside its service runs on the host of its abstract node.
    fn find_hosts(&mut self, ids: &[UnitId]) {
        let mut ids = ids.to_vec();
        if self.is_removal {
            ids.reverse();
        }
        for id in ids {
            let unit @ Unit {
                model, node_instance, ..
            } = &self.all[id];
            let is_hosting =
                |of: Option<_>, name: &Name| of.map_or(name.as_str() == "host", |of| model.types.is_hosting(of));
            let hosts =
                |relationship: &Relationship| is_hosting(relationship.members.of, &relationship.assignment.name);
            let below = unit
                .dependencies
                .iter()
                .find(|dependency| hosts(dependency.relationship))
                .map(|dependency| dependency.target);
            let mut requirements = model
                .type_of(node_instance.node)
                .into_iter()
                .flat_map(|of| of.requirements.values());
            let goes_on = model.topology.relationships_of(node_instance.node).any(hosts)
                || requirements.any(|requirement| {
                    is_hosting(requirement.relationship.of, &requirement.name)
                        && model.topology.is_mapped(node_instance.node, &requirement.name)
                });
            self.all[id].host = below
                .or(unit.whole.filter(|_| goes_on))
                .map_or(id, |other| self.all[other].host);
            self.find_hosts(&self.all[id].parts.clone());
        }
    }

    pub fn cycles(&self) -> Vec<Vec<String>> {
        let of_instance = |instance: InstanceId| {
            let name = move |relationship: &Relationship| {
                self.tree
                    .name(NodeInstance {
                        instance,
                        node: relationship.source,
                    })
                    .to_owned()
            };
            self.tree
                .model(instance)
                .topology
                .cycles()
                .into_iter()
                .map(move |way| way.into_iter().map(name).collect())
        };
        self.tree.instances().flat_map(of_instance).collect()
    }
}

pub(super) const TARGET_CHANGED: &str = "target_changed";

pub(super) fn watches(model: SemanticModel, relationship: &Relationship) -> bool {
    let bindings = model.bindings(Owner::Relationship(relationship.id));
    bindings
        .iter()
        .any(|binding| binding.name.as_str() == TARGET_CHANGED && binding.implementation().is_some())
}

fn reads(model: SemanticModel<'_>) -> Reads<'_> {
    let mut reads = Reads::new();
    for reading in model
        .readings()
        .into_iter()
        .filter(|reading| reading.call.function() != Function::GetInput)
    {
        let read = match (
            model.topology.read(model.types, &reading.call, reading.owner),
            reading.call.head(),
            reading.owner,
        ) {
            (Read::Value { end: Some(end), .. }, ..) => Some(end.node),
            (_, Some(head), Owner::Relationship(id)) if head.as_str() == "TARGET" => {
                model.topology.relationships[id.0].target.node()
            }
            (_, head, _) => head.and_then(|head| model.topology.node_id(&head)),
        };
        if let Some(pair) = model.node_of(reading.owner).zip(read) {
            reads.entry(pair).or_default().push(reading.name);
        }
    }
    reads
}
