//! Follows a path in the grammar of 1.x (1.3 chapter 4).

use tela_tosca::substitution::{FlatRelationship, NodeInstance};
use tela_tosca::topology::{Feature, KEYWORDS, Member, Owner};
use tela_yaml::Node;

use super::{Edge, Read};
use crate::flatten::Flattener;
use crate::flatten::values::{Origin, Written};

/// What a 1.x path ends at, with the steps into that value.
enum End<'t, 'a> {
    Node(NodeInstance, Member, &'a [Node]),
    Relationship(Edge<'t>, &'a [Node]),
}

impl<'t> Flattener<'t> {
    pub(super) fn read_1(&mut self, read: Read, head: &str, steps: &[Node]) -> Written {
        let (
            tree,
            Origin {
                instance,
                owner,
                is_moved,
            },
        ) = (self.tree, read.origin);
        let model = tree.model(instance);
        let steps = match steps {
            [index, rest @ ..] if index.text() == Some("INDEX") && !rest.is_empty() => rest,
            _ => steps,
        };
        let this = model.node_of(owner).map(|node| NodeInstance { instance, node });
        let edge = if let Owner::Relationship(id) = owner {
            self.edge_of(read.origin, id)
        } else {
            None
        };
        let target = edge.as_ref().and_then(|edge| Some(edge.link.target.as_ref()?.0));
        let named = model.topology.node_id(head).map(|node| NodeInstance { instance, node });
        // Whether the path as it is written would end elsewhere in the new service.
        let mut is_astray = is_moved && KEYWORDS.contains(&head);
        let end = match (head, edge) {
            ("SELF", Some(edge)) if edge.link.has_member(steps) => Some(End::Relationship(edge, steps)),
            ("SELF" | "SOURCE", _) => {
                this.and_then(|node_instance| self.end_1(node_instance, read.feature, steps, &mut is_astray))
            }
            ("TARGET", _) => {
                target.and_then(|node_instance| self.end_1(node_instance, read.feature, steps, &mut is_astray))
            }
            ("HOST", _) => {
                this.and_then(|node_instance| self.end_on_hosts(node_instance, read.feature, steps, &mut is_astray))
            }
            _ => named.and_then(|node_instance| self.end_1(node_instance, read.feature, steps, &mut is_astray)),
        };
        match end {
            _ if !is_astray => self.as_written(read),
            Some(End::Node(node_instance, member, nested)) => {
                let nested = self.each(read.origin, nested)?;
                self.member(node_instance, read.feature, &member, nested)
            }
            Some(End::Relationship(edge, _)) if self.stays(edge.source) => self.as_written(read),
            Some(End::Relationship(edge, steps)) => self.relationship_member(read, &edge, steps),
            // What an abstract node does not declare is looked for in the part that the relationship now ends at.
            None if !is_moved && named.or(this).is_some_and(|node_instance| self.stays(node_instance)) => {
                self.as_written(read)
            }
            None => self.continued(read, None, steps),
        }
    }

    /// The second word is a capability or a requirement if the node has one so named (1.3 section 4.4.2).
    fn end_1<'a>(
        &self,
        node_instance: NodeInstance,
        feature: Feature,
        steps: &'a [Node],
        is_astray: &mut bool,
    ) -> Option<End<'t, 'a>> {
        let node_instance = self.tree.resolve(node_instance);
        *is_astray |= !self.stays(node_instance);
        let end = |node_instance: NodeInstance, capability: Option<&str>, steps: &'a [Node]| {
            let (name, nested) = steps.split_first()?;
            let member = Member::of(capability, name.text()?);
            member.definition(
                self.tree.model(node_instance.instance).type_of(node_instance.node)?,
                feature,
            )?;
            Some(End::Node(node_instance, member, nested))
        };
        let (word, rest) = steps
            .split_first()
            .and_then(|(first, rest)| Some((first.text()?, rest)))?;
        let mut through_requirement = || {
            let edge = self
                .edges(node_instance, word)
                .into_iter()
                .next()
                .filter(|_| !rest.is_empty())?;
            let at_target = edge.link.target.as_ref().and_then(|(target, capabilities)| {
                let of_capability = || end(self.tree.resolve(*target), Some(capabilities.first()?), rest);
                self.end_1(*target, feature, rest, is_astray).or_else(of_capability)
            });
            at_target.or_else(|| edge.link.has_member(rest).then_some(End::Relationship(edge, rest)))
        };
        end(node_instance, Some(word), rest)
            .or_else(&mut through_requirement)
            .or_else(|| end(node_instance, None, steps))
    }

    /// The first host, going down, that has the member.
    fn end_on_hosts<'a>(
        &self,
        mut node_instance: NodeInstance,
        feature: Feature,
        steps: &'a [Node],
        is_astray: &mut bool,
    ) -> Option<End<'t, 'a>> {
        *is_astray |= !self.stays(node_instance);
        let mut visited = Vec::new();
        while !visited.contains(&node_instance) {
            visited.push(node_instance);
            let model = self.tree.model(node_instance.instance);
            let is_hosting = |link: &FlatRelationship| {
                let defined = || {
                    model
                        .type_of(node_instance.node)?
                        .requirements
                        .get(link.requirement)?
                        .relationship
                        .of
                };
                let relationship = link.own.map_or_else(defined, |assigned| assigned.members.of);
                relationship.is_some_and(|id| model.types.is_hosting(id))
            };
            node_instance = self
                .tree
                .resolve(self.tree.links(node_instance).0.into_iter().find(is_hosting)?.target?.0);
            if let Some(end) = self.end_1(node_instance, feature, steps, is_astray) {
                return Some(end);
            }
        }
        None
    }
}
