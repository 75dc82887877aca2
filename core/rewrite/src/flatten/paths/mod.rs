//! Follows the path of a read across the boundaries. What of it leads through nodes that stay is kept as it is written.

mod members;
mod version_1;
mod version_2;

use tela_tosca::ast::Call;
use tela_tosca::substitution::{FlatRelationship, NodeInstance};
use tela_tosca::topology::{Feature, Owner, RelationshipId};
use tela_yaml::{Node, Value};

use super::values::{Origin, Written};
use super::{Flat, Flattener};

/// A call of `get_property` or `get_attribute`, or the path of the attribute that an output goes to.
#[derive(Clone, Copy)]
struct Read<'a> {
    origin: Origin,
    feature: Feature,
    node: &'a Node,
}

/// The steps that lead to the present place in the new service. None if that place is not in the new service.
type Prefix = Option<Vec<Value>>;

/// One of the relationships of a node.
#[derive(Clone)]
struct Edge<'t> {
    source: NodeInstance,
    link: FlatRelationship<'t>,
    /// Its position among those of its requirement.
    index: usize,
}

impl<'t> Flattener<'t> {
    pub fn read(&mut self, origin: Origin, feature: Feature, node: &Node, path: &[Node]) -> Written {
        // In a step, `SELF` is the target.
        let is_self = path.first().and_then(Node::text) == Some("SELF") && matches!(origin.owner, Owner::Workflow(_));
        let step = self
            .steps_on_abstract_nodes
            .iter()
            .find(|(span, _)| is_self && span.contains(node.span()));
        let origin = step.map_or(origin, |&(_, node)| Origin {
            owner: Owner::Node(node),
            is_moved: true,
            ..origin
        });
        let read = Read { origin, feature, node };
        match path.split_first().and_then(|(head, steps)| Some((head.text()?, steps))) {
            Some((head, steps)) if self.tree.model(origin.instance).language().has_traversal_paths => {
                self.read_2(read, head, steps)
            }
            Some((head, steps)) => self.read_1(read, head, steps),
            None => self.as_written(read),
        }
    }

    /// The attribute that the output of an operation or a workflow is stored in.
    pub fn output_path(&mut self, origin: Origin, path: &Node) -> Flat<Value> {
        let read = self
            .read(origin, Feature::Attribute, path, path.items())?
            .unwrap_or(Value::Null);
        match read.entries() {
            [(name, path)]
                if name
                    .as_text()
                    .is_some_and(|name| name.trim_start_matches('$') == "get_attribute") =>
            {
                Ok(path.clone())
            }
            [] if path.items().len() == read.items().len() && self.is_as_written(origin, path, &read)? => Ok(read),
            _ => Err(self.refusal(origin, path, "stores an output in an attribute that no one part has")),
        }
    }

    fn is_as_written(&mut self, origin: Origin, path: &Node, value: &Value) -> Flat<bool> {
        Ok(self.structure(origin, path, true)?.as_ref() == Some(value))
    }

    fn as_written(&mut self, read: Read) -> Written {
        self.structure(read.origin, read.node, true)
    }

    /// The read with the rest of its steps as they are written.
    fn continued(&mut self, read: Read, prefix: Prefix, steps: &[Node]) -> Written {
        let Some(mut path) = prefix else {
            return Err(self.refusal(
                read.origin,
                read.node,
                "leads through an abstract node to no known place",
            ));
        };
        let rewritten = self.each(read.origin, steps)?;
        let is_whole = rewritten.len() == steps.len();
        path.extend(rewritten);
        let version = self.tree.model(read.origin.instance).entry_version();
        Ok(is_whole.then(|| Call::write(read.feature.getter(), Value::list(path).in_flow(), version)))
    }

    fn stays(&self, node_instance: NodeInstance) -> bool {
        self.tree.child(node_instance).is_none()
    }

    /// The relationships of one requirement of a node.
    fn edges(&self, source: NodeInstance, requirement: &str) -> Vec<Edge<'t>> {
        let (mut edges, mut index) = (Vec::new(), 0_usize);
        for link in self
            .tree
            .links(source)
            .0
            .into_iter()
            .filter(|link| link.requirement.as_str() == requirement)
        {
            let count = usize::try_from(link.count.unwrap_or(1)).unwrap_or(usize::MAX);
            edges.push(Edge { source, link, index });
            index = index.saturating_add(count);
        }
        edges
    }

    fn edge_of(&self, origin: Origin, id: RelationshipId) -> Option<Edge<'t>> {
        let relationship = &self.tree.model(origin.instance).topology.relationships[id.0];
        let edges = self.edges(
            NodeInstance {
                instance: origin.instance,
                node: relationship.source,
            },
            &relationship.assignment.name,
        );
        edges
            .into_iter()
            .find(|edge| edge.link.own.is_some_and(|assigned| assigned.id == id))
    }

    /// The index that picks the target of a relationship among the copies of a node.
    pub fn target_index(&mut self, source: NodeInstance, link: &FlatRelationship<'t>) -> Written {
        let Some((target, _)) = link.target else {
            return Ok(None);
        };
        if let Some(index) = self.index_of_selected(target)? {
            return Ok(Some(index));
        }
        let outermost = link
            .outer
            .last()
            .copied()
            .or(link.own.map(|assigned| (source.instance, assigned)));
        let Some((instance, relationship)) = outermost.filter(|_| self.stays(self.tree.resolve(target))) else {
            return Ok(None);
        };
        let origin = Origin {
            instance,
            owner: Owner::Relationship(relationship.id),
            is_moved: false,
        };
        Ok(self.each(origin, relationship.assignment.index.as_slice())?.pop())
    }

    /// The same for the node that a requirement mapping puts in the place of a selectable one.
    fn index_of_selected(&mut self, node_instance: NodeInstance) -> Written {
        match self.tree.link_onto(node_instance) {
            Some(link) => self.target_index(node_instance, &link),
            None => Ok(None),
        }
    }
}
