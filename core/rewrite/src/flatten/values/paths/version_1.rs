//! Follows a path in the grammar of Simple Profile 1.x (1.3 chapter 4), such as `[SELF, database, port]`.
//!
//! Such a path does not say whether `database` is a capability, a requirement or a property, so the types decide.

use tela_tosca::substitution::{FlatRelationship, NodeInstance};
use tela_tosca::topology::{Feature, MemberPath, Owner, PATH_KEYWORDS};
use tela_yaml::{Node, Value};

use super::{IndexedRelationship, PathRead, split_first_word};
use crate::flatten::{FlattenResult, Flattener};

/// The property or attribute that a path ends at.
enum PathEnd<'t, 'a> {
    /// A member of a node or of its capability, with the steps into its value.
    Node(NodeInstance, MemberPath, &'a [Node]),
    /// A member of a relationship. The steps start with the name of the member.
    Relationship(IndexedRelationship<'t>, &'a [Node]),
}

impl<'t> Flattener<'t> {
    /// Rewrites a read whose path is `start`, followed by `steps`.
    pub(super) fn follow_simple_profile_path(
        &mut self,
        read: PathRead,
        start: &str,
        steps: &[Node],
    ) -> FlattenResult<Option<Value>> {
        let context = read.context;
        let instance = context.instance;
        let model = self.tree.model(instance);
        let steps = match steps {
            [index, rest @ ..] if index.text() == Some("INDEX") && !rest.is_empty() => rest,
            _ => steps,
        };

        let self_node = model
            .topology
            .owning_node(context.owner)
            .map(|node| NodeInstance { instance, node });
        let named_node = model
            .topology
            .node_id(start)
            .map(|node| NodeInstance { instance, node });
        let self_relationship = match context.owner {
            Owner::Relationship(id) => self.relationship_of_assignment(instance, id),
            _ => None,
        };

        let mut search = PathSearch {
            flattener: self,
            feature: read.feature,
            met_abstract_node: false,
        };
        let end = match (start, self_relationship) {
            ("SELF", Some(indexed)) if indexed.relationship.has_member(steps) => {
                Some(PathEnd::Relationship(indexed, steps))
            }
            ("SELF" | "SOURCE", _) => self_node.and_then(|node| search.find_at_node(node, steps)),
            ("TARGET", indexed) => indexed
                .and_then(|indexed| indexed.relationship.target)
                .and_then(|(target, _)| search.find_at_node(target, steps)),
            ("HOST", _) => self_node.and_then(|node| search.find_at_hosts(node, steps)),
            _ => named_node.and_then(|node| search.find_at_node(node, steps)),
        };

        let keyword_changes_meaning = context.is_moved && PATH_KEYWORDS.contains(&start);
        if !search.met_abstract_node && !keyword_changes_meaning {
            return self.keep_read(read);
        }
        match end {
            Some(PathEnd::Node(node_instance, member, nested_steps)) => {
                let nested_steps = self.rewrite_all(context, nested_steps)?;
                self.read_node_member(node_instance, read.feature, &member, nested_steps)
            }
            Some(PathEnd::Relationship(indexed, _)) if !self.is_abstract(indexed.source) => self.keep_read(read),
            Some(PathEnd::Relationship(indexed, steps)) => self.read_relationship_member(read, &indexed, steps),
            // The abstract node does not declare the member, but the part that the relationship now ends at may.
            None if !context.is_moved && named_node.or(self_node).is_some_and(|node| !self.is_abstract(node)) => {
                self.keep_read(read)
            }
            None => Err(self.dead_end(read)),
        }
    }
}

/// The search for the member that a path ends at.
struct PathSearch<'f, 't> {
    flattener: &'f Flattener<'t>,
    feature: Feature,
    /// Whether the search has come past an abstract node. If so, the path as it is written may not work in the result.
    met_abstract_node: bool,
}

impl<'t> PathSearch<'_, 't> {
    /// Follows `steps` from a node. The first step is a capability or a requirement if the node has one of that name,
    /// and else a member of the node itself (1.3 section 4.4.2).
    fn find_at_node<'a>(&mut self, node_instance: NodeInstance, steps: &'a [Node]) -> Option<PathEnd<'t, 'a>> {
        let node_instance = self.flattener.tree.resolve_selection(node_instance);
        self.met_abstract_node |= self.flattener.is_abstract(node_instance);

        let (word, rest) = split_first_word(steps)?;
        self.find_member(node_instance, Some(word), rest)
            .or_else(|| self.find_through_requirement(node_instance, word, rest))
            .or_else(|| self.find_member(node_instance, None, steps))
    }

    /// The member that the first step names, if the type of the node, or of the given capability, defines it.
    fn find_member<'a>(
        &self,
        node_instance: NodeInstance,
        capability: Option<&str>,
        steps: &'a [Node],
    ) -> Option<PathEnd<'t, 'a>> {
        let (name, nested_steps) = split_first_word(steps)?;
        let member = MemberPath::new(capability, name);
        let node_type = self
            .flattener
            .tree
            .model(node_instance.instance)
            .type_of(node_instance.node)?;
        member.definition(node_type, self.feature)?;
        Some(PathEnd::Node(node_instance, member, nested_steps))
    }

    /// Looks for the member in the target of a requirement, then in the target's capability, then in the relationship.
    fn find_through_requirement<'a>(
        &mut self,
        source: NodeInstance,
        requirement: &str,
        steps: &'a [Node],
    ) -> Option<PathEnd<'t, 'a>> {
        if steps.is_empty() {
            return None;
        }
        let first = self
            .flattener
            .relationships_of_requirement(source, requirement)
            .into_iter()
            .next()?;

        if let Some((target, capabilities)) = &first.relationship.target {
            let at_target = self.find_at_node(*target, steps).or_else(|| {
                let target = self.flattener.tree.resolve_selection(*target);
                self.find_member(target, Some(capabilities.first()?), steps)
            });
            if at_target.is_some() {
                return at_target;
            }
        }
        first
            .relationship
            .has_member(steps)
            .then_some(PathEnd::Relationship(first, steps))
    }

    /// Follows `steps` from `HOST`, which is the first node down the chain of hosts that has the member.
    fn find_at_hosts<'a>(&mut self, mut node_instance: NodeInstance, steps: &'a [Node]) -> Option<PathEnd<'t, 'a>> {
        self.met_abstract_node |= self.flattener.is_abstract(node_instance);
        let mut visited = Vec::new();
        while !visited.contains(&node_instance) {
            visited.push(node_instance);
            node_instance = self.host_of(node_instance)?;
            if let Some(end) = self.find_at_node(node_instance, steps) {
                return Some(end);
            }
        }
        None
    }

    fn host_of(&self, hosted: NodeInstance) -> Option<NodeInstance> {
        let tree = self.flattener.tree;
        let types = tree.model(hosted.instance).types;
        let is_hosting = |relationship: &FlatRelationship| {
            let relationship_type = self.flattener.inner_relationship_type(hosted, relationship);
            relationship_type.is_some_and(|id| types.is_hosting(id))
        };
        let (relationships, _) = tree.flat_relationships(hosted);
        let (host, _) = relationships.into_iter().find(is_hosting)?.target?;
        Some(tree.resolve_selection(host))
    }
}
