//! Follows the path of a read across the boundaries. What of it leads through nodes that stay is kept as it is written.

use super::values::{Origin, Written};
use super::wiring::FlatRelationship;
use super::{Flat, FlattenError, Flattener};
use crate::grammar::Version;
use crate::model::Call;
use crate::substitution::NodeInstance;
use crate::topology::{Feature, Inside, KEYWORDS, Member, Owner, RelationshipId, Route, Via};
use crate::yaml::{Name, Node, ScalarKind, Value};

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

/// What a 1.x path ends at, with the steps into that value.
enum End<'t, 'a> {
    Node(NodeInstance, Member, &'a [Node]),
    Relationship(Edge<'t>, &'a [Node]),
}

fn extended(prefix: &Prefix, steps: impl IntoIterator<Item = Value>) -> Prefix {
    prefix.as_ref().map(|prefix| prefix.iter().cloned().chain(steps).collect())
}

/// Takes the index off the front of some steps: a number, a function or `ALL` (2.0 section 10.3).
fn split_index(steps: &[Node]) -> (Option<&Node>, &[Node]) {
    let is_name = |step: &Node| {
        step.is(ScalarKind::String) && step.text().is_some_and(|word| word != "ALL" && !word.starts_with('$'))
    };
    match steps {
        [index, rest @ ..] if !rest.is_empty() && !is_name(index) => (Some(index), rest),
        _ => (None, steps),
    }
}

impl<'t> Flattener<'t> {
    pub fn read(&mut self, origin: Origin, feature: Feature, node: &Node, path: &[Node]) -> Written {
        // In a step, `SELF` is the target.
        let is_self = path.first().and_then(Node::text) == Some("SELF") && matches!(origin.owner, Owner::Workflow(_));
        let step = self.steps_on_abstract_nodes.iter().find(|(span, _)| is_self && span.contains(node.span()));
        let origin = step.map_or(origin, |&(_, node)| Origin { owner: Owner::Node(node), is_moved: true, ..origin });
        let read = Read { origin, feature, node };
        match path.split_first().and_then(|(head, steps)| Some((head.text()?, steps))) {
            Some((head, steps)) if self.tree.facts(origin.instance).entry_version().is_2() => {
                self.read_2(read, head, steps)
            }
            Some((head, steps)) => self.read_1(read, head, steps),
            None => self.as_written(read),
        }
    }

    /// The attribute that the output of an operation or a workflow is stored in.
    pub fn output_path(&mut self, origin: Origin, path: &Node) -> Flat<Value> {
        let read = self.read(origin, Feature::Attribute, path, path.items())?.unwrap_or(Value::Null);
        match read.entries() {
            [(name, path)] if name.as_text().is_some_and(|name| name.trim_start_matches('$') == "get_attribute") => {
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
            return Err(self.refusal(read.origin, read.node, "leads through an abstract node to no known place"));
        };
        let rewritten = self.each(read.origin, steps)?;
        let is_whole = rewritten.len() == steps.len();
        path.extend(rewritten);
        let version = self.tree.facts(read.origin.instance).entry_version();
        Ok(is_whole.then(|| Call::write(read.feature.getter(), Value::list(path).in_flow(), version)))
    }

    fn stays(&self, node_instance: NodeInstance) -> bool {
        self.tree.child(node_instance).is_none()
    }

    /// The relationships of one requirement of a node.
    fn edges(&self, source: NodeInstance, requirement: &str) -> Vec<Edge<'t>> {
        let (mut edges, mut index) = (Vec::new(), 0_usize);
        for link in self.tree.links(source).0.into_iter().filter(|link| link.requirement.as_str() == requirement) {
            let count = usize::try_from(link.count.unwrap_or(1)).unwrap_or(usize::MAX);
            edges.push(Edge { source, link, index });
            index = index.saturating_add(count);
        }
        edges
    }

    fn edge_of(&self, origin: Origin, id: RelationshipId) -> Option<Edge<'t>> {
        let relationship = &self.tree.facts(origin.instance).topology.relationships[id.0];
        let edges = self.edges(
            NodeInstance { instance: origin.instance, node: relationship.source },
            &relationship.assignment.name,
        );
        edges.into_iter().find(|edge| edge.link.own.is_some_and(|assigned| assigned.id == id))
    }

    fn read_2(&mut self, read: Read, head: &str, steps: &[Node]) -> Written {
        let (tree, Origin { instance, owner, is_moved }) = (self.tree, read.origin);
        let this = (!is_moved).then(|| vec![Value::text("SELF")]);
        match (head, owner, tree.facts(instance).topology.node_id(head)) {
            ("SELF", Owner::Node(node), _) => self.at_node(read, NodeInstance { instance, node }, this, steps),
            ("SELF", Owner::Relationship(id), _) => match self.edge_of(read.origin, id) {
                Some(edge) => self.at_relationship(read, &edge, this, steps),
                None => self.as_written(read),
            },
            (_, _, Some(node)) => {
                let (written, (index, rest)) = (NodeInstance { instance, node }, split_index(steps));
                let node_instance = tree.resolve(written);
                let index = match self.index_of_selected(written)? {
                    Some(selected) => Some(selected),
                    None => self.each(read.origin, index.map_or(&[], std::slice::from_ref))?.pop(),
                };
                let gathers = !self.stays(node_instance) && index.as_ref().and_then(Value::as_text) == Some("ALL");
                let prefix = Some([Value::text(tree.name(node_instance))].into_iter().chain(index).collect());
                let value = self.at_node(read, node_instance, prefix, rest)?;
                Ok(if gathers { Some(gathered(Vec::from_iter(value), rest)) } else { value })
            }
            _ => self.as_written(read),
        }
    }

    fn at_node(&mut self, read: Read, node_instance: NodeInstance, prefix: Prefix, steps: &[Node]) -> Written {
        let prefix = prefix.filter(|_| self.stays(node_instance));
        let words: Vec<Option<&str>> = steps.iter().take(3).map(Node::text).collect();
        let (member, nested) = match words[..] {
            [Some("RELATIONSHIP"), Some(requirement), _] => {
                return self.limited(|flattener| flattener.along(read, node_instance, requirement, prefix, steps));
            }
            _ if prefix.is_some() => return self.continued(read, prefix, steps),
            [Some("CAPABILITY"), Some(capability), Some(name)] if name != "RELATIONSHIP" => {
                (Member::of(Some(capability), name), &steps[3..])
            }
            [Some(name), ..] if name != "CAPABILITY" => (Member::of(None, name), &steps[1..]),
            _ => return self.continued(read, None, steps),
        };
        let nested = self.each(read.origin, nested)?;
        self.member(node_instance, read.feature, &member, nested)
    }

    /// Takes the steps `RELATIONSHIP, name, index`, which `steps` starts with.
    fn along(
        &mut self,
        read: Read,
        source: NodeInstance,
        requirement: &str,
        prefix: Prefix,
        steps: &[Node],
    ) -> Written {
        let (index, rest) = split_index(&steps[2..]);
        let taken = self.each(read.origin, &steps[..steps.len() - rest.len()])?;
        let (edges, onward) = (self.edges(source, requirement), extended(&prefix, taken.iter().cloned()));
        let position = index.map_or(Some(0), |_| taken.get(2)?.as_text()?.parse::<usize>().ok());
        let are_counts_known = edges.iter().all(|edge| edge.link.count.is_some());
        if let Some(position) = position.filter(|_| are_counts_known) {
            let holds_it = |edge: &&Edge| (position - edge.index) < edge.link.count.unwrap_or(1) as usize;
            return match edges.iter().filter(|edge| edge.index <= position).find(holds_it) {
                Some(edge) => self.at_relationship(read, &Edge { index: position, ..edge.clone() }, onward, rest),
                None => self.continued(read, onward, rest),
            };
        }
        // Any of the relationships may be meant, so the path holds only if it does for them all.
        let gathers = index.and_then(Node::text) == Some("ALL");
        let mut results = Vec::new();
        for edge in &edges {
            results.push(self.at_relationship(read, edge, onward.clone(), rest)?);
        }
        if onward.is_some() {
            let unchanged = self.continued(read, onward, rest)?;
            if results.iter().all(|result| *result == unchanged) {
                return Ok(unchanged);
            }
        }
        if !gathers && results.iter().all(|result| *result == results[0]) && !results.is_empty() {
            return Ok(results.swap_remove(0));
        }
        if !gathers || !are_counts_known {
            let reason = "picks among relationships at deployment, and some of them involve an abstract node";
            return Err(self.refusal(read.origin, read.node, reason));
        }
        let mut values = Vec::new();
        for edge in &edges {
            for index in (edge.index..).take(edge.link.count.unwrap_or(1) as usize) {
                let onward = extended(&prefix, taken.iter().take(2).cloned().chain([Value::literal(index)]));
                let edge = Edge { index, ..edge.clone() };
                values.extend(self.limited(|flattener| flattener.at_relationship(read, &edge, onward, rest))?);
            }
        }
        Ok(Some(gathered(values, rest)))
    }

    fn at_relationship(&mut self, read: Read, edge: &Edge<'t>, prefix: Prefix, steps: &[Node]) -> Written {
        let tree = self.tree;
        let Some((word, rest)) = steps.split_first().and_then(|(first, rest)| Some((first.text()?, rest))) else {
            return self.continued(read, prefix, steps);
        };
        let target = edge
            .link
            .target
            .as_ref()
            .map(|(node_instance, capabilities)| (tree.resolve(*node_instance), capabilities.first()));
        match (word, target) {
            ("SOURCE", _) => self.at_node(read, edge.source, extended(&prefix, [Value::text(word)]), rest),
            // The relationship ends at a part, which may have what the abstract node does not declare.
            ("TARGET", Some((target, Some(capability))))
                if let Some(part) = self.part_for(target, capability, rest) =>
            {
                let named = || vec![Value::text(tree.name(part))];
                self.at_node(read, part, Some(extended(&prefix, [Value::text(word)]).unwrap_or_else(named)), rest)
            }
            ("TARGET", Some((target, _))) => {
                let onward = match prefix {
                    None if self.stays(target) => self.path_to_target(edge, target)?,
                    _ => extended(&prefix, [Value::text(word)]),
                };
                self.at_node(read, target, onward, rest)
            }
            ("CAPABILITY", Some((target, Some(capability)))) if !self.stays(target) => {
                let Some((name, nested)) = rest.split_first().and_then(|(name, nested)| Some((name.text()?, nested)))
                else {
                    return self.continued(read, None, rest);
                };
                let nested = self.each(read.origin, nested)?;
                self.member(target, read.feature, &Member::of(Some(capability), name), nested)
            }
            ("CAPABILITY", Some((target, Some(capability)))) if prefix.is_none() => {
                let onward =
                    extended(&self.path_to_target(edge, target)?, [Value::text(word), Value::text(capability)]);
                self.continued(read, onward, rest)
            }
            _ if prefix.is_some() => self.continued(read, prefix, steps),
            ("TARGET" | "CAPABILITY", _) => self.continued(read, self.path_to_heir(edge), steps),
            _ => self.relationship_member(read, edge, steps),
        }
    }

    /// The part that a capability of an abstract node is mapped to, if the node lacks the value that `steps` names.
    fn part_for(&self, whole: NodeInstance, capability: &'t Name, steps: &[Node]) -> Option<NodeInstance> {
        let name = steps.first()?.text().filter(|word| !matches!(*word, "CAPABILITY" | "RELATIONSHIP"))?;
        let is_declared = self.tree.facts(whole.instance).type_of(whole.node)?.members.attribute(name).is_some();
        if is_declared || self.stays(whole) {
            return None;
        }
        self.tree
            .relationship_targets(whole, &[capability])
            .into_iter()
            .find(|destination| !destination.is_guess)
            .map(|destination| destination.node_instance)
    }

    /// The start of a path to the node at which a relationship of an abstract node ends.
    fn path_to_target(&mut self, edge: &Edge<'t>, target: NodeInstance) -> Flat<Prefix> {
        let name = Value::text(self.tree.name(target));
        let has_copies = self.tree.facts(target.instance).topology[target.node].template.count.is_some();
        Ok(match self.target_index(edge.source, &edge.link)? {
            Some(index) => Some(vec![name, index]),
            // Which copy it is, only the relationship knows.
            None if has_copies => extended(&self.path_to_heir(edge), [Value::text("TARGET")]),
            None => Some(vec![name]),
        })
    }

    /// The start of a path to the first relationship that one of an abstract node is mapped onto.
    fn path_to_heir(&self, edge: &Edge<'t>) -> Prefix {
        let assigned = edge.link.own.or(edge.link.outer.first().map(|(_, outer)| *outer))?;
        for (part, requirement) in self.tree.outlets(edge.source, Some(edge.link.requirement)) {
            let is_heir = |heir: &Edge| heir.link.outer.iter().any(|(_, outer)| std::ptr::eq(*outer, assigned));
            let Some(requirement) = requirement else { continue };
            if let Some(heir) = self.edges(part, requirement).into_iter().find(is_heir) {
                let words = [self.tree.name(part), "RELATIONSHIP", requirement].map(Value::text);
                return Some(words.into_iter().chain([Value::literal(heir.index)]).collect());
            }
        }
        None
    }

    /// A property or an attribute of a relationship of an abstract node, which `steps` starts with.
    fn relationship_member(&mut self, read: Read, edge: &Edge<'t>, steps: &[Node]) -> Written {
        let (name, requirement) = (steps.first().and_then(Node::text).unwrap_or_default(), edge.link.requirement);
        let member = |index| Member { via: Via::Relationship(requirement.to_string(), index), name: name.to_owned() };
        let nested = self.each(read.origin, steps.get(1..).unwrap_or_default())?;
        if read.feature == Feature::Attribute {
            if let Some(value) = self.output(edge.source, &member(Some(edge.index)), nested.clone())? {
                return Ok(value);
            }
            let within_list = [Value::literal(edge.index)].into_iter().chain(nested.iter().cloned()).collect();
            if let Some(value) = self.output(edge.source, &member(None), within_list)? {
                return Ok(value);
            }
        }
        // The assignment that is furthest out and has the property gives its value.
        let assignments = edge.link.own.map(|assigned| (edge.source.instance, assigned));
        for (instance, relationship) in assignments.into_iter().chain(edge.link.outer.iter().copied()).rev() {
            if let Some(property) = relationship.members.properties.get(name) {
                let written = property.fixed.as_ref().or(relationship.assignments.property(name)).or(property.given());
                let Some(written) = written else { continue };
                let value = self.moved(instance, written, Owner::Relationship(relationship.id), &property.schema)?;
                return self.part(instance, value, &property.schema, nested);
            }
        }
        match read.feature {
            Feature::Attribute if self.tree.facts(edge.source.instance).entry_version().is_2() => {
                self.continued(read, self.path_to_heir(edge), steps)
            }
            Feature::Attribute => self.continued(read, None, steps),
            _ => Ok(None),
        }
    }

    fn read_1(&mut self, read: Read, head: &str, steps: &[Node]) -> Written {
        let (tree, Origin { instance, owner, is_moved }) = (self.tree, read.origin);
        let facts = tree.facts(instance);
        let steps = match steps {
            [index, rest @ ..] if index.text() == Some("INDEX") && !rest.is_empty() => rest,
            _ => steps,
        };
        let this = facts.node_of(owner).map(|node| NodeInstance { instance, node });
        let edge = if let Owner::Relationship(id) = owner { self.edge_of(read.origin, id) } else { None };
        let target = edge.as_ref().and_then(|edge| Some(edge.link.target.as_ref()?.0));
        let named = facts.topology.node_id(head).map(|node| NodeInstance { instance, node });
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
            member.definition(self.tree.facts(node_instance.instance).type_of(node_instance.node)?, feature)?;
            Some(End::Node(node_instance, member, nested))
        };
        let (word, rest) = steps.split_first().and_then(|(first, rest)| Some((first.text()?, rest)))?;
        let mut through_requirement = || {
            let edge = self.edges(node_instance, word).into_iter().next().filter(|_| !rest.is_empty())?;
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
            let facts = self.tree.facts(node_instance.instance);
            let is_hosting = |link: &FlatRelationship| {
                let defined = || facts.type_of(node_instance.node)?.requirements.get(link.requirement)?.relationship.of;
                let relationship = link.own.map_or_else(defined, |assigned| assigned.members.of);
                relationship.is_some_and(|id| facts.types.is_hosting(id))
            };
            node_instance = self.tree.resolve(self.tree.links(node_instance).0.into_iter().find(is_hosting)?.target?.0);
            if let Some(end) = self.end_1(node_instance, feature, steps, is_astray) {
                return Some(end);
            }
        }
        None
    }

    /// The value of the output that an attribute of an abstract node is mapped to. None if there is no such output.
    fn output(
        &mut self,
        node_instance: NodeInstance,
        member: &Member,
        steps: Vec<Value>,
    ) -> Flat<Option<Option<Value>>> {
        let Some(instance) = self.tree.child(node_instance) else { return Ok(None) };
        let flows = self.tree.facts(instance).flows(Feature::Attribute);
        let output = flows.into_iter().find(|flow| flow.member == *member).map(|flow| flow.parameter);
        let Some((written, schema)) = output.and_then(|output| output.given().zip(Some(&output.schema))) else {
            return Ok(None);
        };
        let value = self.moved(instance, written, Owner::Service, schema)?;
        self.part(instance, value, schema, steps).map(Some)
    }

    /// A read of a member of a node or, if the node is abstract, what stands behind that member.
    pub fn member(
        &mut self,
        node_instance: NodeInstance,
        feature: Feature,
        member: &Member,
        steps: Vec<Value>,
    ) -> Written {
        let tree = self.tree;
        let node_instance = tree.resolve(node_instance);
        let outer = tree.facts(node_instance.instance);
        let Some(instance) = tree.child(node_instance) else {
            return Ok(Some(member.read(feature, tree.name(node_instance), steps, outer.entry_version())));
        };
        if feature == Feature::Attribute
            && let Some(value) = self.output(node_instance, member, steps.clone())?
        {
            return Ok(value);
        }
        if let Some((property, _)) = outer.written(node_instance.node, member) {
            let value = self.property(node_instance, member)?;
            return self.part(node_instance.instance, value, &property.schema, steps);
        }
        let of_part = |route: &Route| {
            let Inside::Node(Some(node), path) = &route.inside else { return None };
            let inner = match &member.via {
                Via::Capability(name) if route.is_of(Feature::Capability, name) => {
                    Member::of(Some(path.first().map(Name::as_str)?), &member.name)
                }
                _ if route.feature == Feature::Attribute && Member::from_key(&route.outer)? == *member => {
                    Member::from_target(path)?
                }
                _ => return None,
            };
            Some((NodeInstance { instance, node: *node }, inner))
        };
        match tree.facts(instance).topology.routes().iter().find_map(of_part) {
            Some((part, inner)) if feature == Feature::Attribute => self.member(part, feature, &inner, steps),
            _ => Err(FlattenError::new(format!(
                "the attribute `{member}` of `{}` is read, but `{}` maps no output to it",
                tree.name(node_instance),
                tree.file_name(instance)
            ))),
        }
    }

    /// The index that picks the target of a relationship among the copies of a node.
    pub fn target_index(&mut self, source: NodeInstance, link: &FlatRelationship<'t>) -> Written {
        let Some((target, _)) = link.target else { return Ok(None) };
        if let Some(index) = self.index_of_selected(target)? {
            return Ok(Some(index));
        }
        let outermost = link.outer.last().copied().or(link.own.map(|assigned| (source.instance, assigned)));
        let Some((instance, relationship)) = outermost.filter(|_| self.stays(self.tree.resolve(target))) else {
            return Ok(None);
        };
        let origin = Origin { instance, owner: Owner::Relationship(relationship.id), is_moved: false };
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

/// The results of `ALL` as one list. A further `ALL` among the steps after it gives lists, which are joined.
fn gathered(values: Vec<Value>, later_steps: &[Node]) -> Value {
    if !later_steps.iter().any(|step| step.text() == Some("ALL")) {
        return Value::list(values).in_flow();
    }
    match values.iter().all(|value| matches!(value, Value::List { .. })) {
        true => Value::list(values.iter().flat_map(Value::items).cloned()).in_flow(),
        false => Call::write("concat", Value::list(values).in_flow(), Version::V2_0),
    }
}
