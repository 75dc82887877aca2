//! The paths of functions and of outputs. A 1.x path leaves out what each word is, and a 2.0 path says it.

use tela_text::Span;
use tela_tosca::ast::{Call, Function, TypeKind};
use tela_tosca::project::TypeId;
use tela_tosca::topology::{Hop, Member, NodeId, Owner, Relationship, ValueOwner};
use tela_tosca::types::{Form, Primitive, Property, Schema};
use tela_yaml::{Name, Node, Value};

use super::upgrader::Upgrader;

impl<'a> Upgrader<'a> {
    /// The 2.0 steps for those of `get_property` or `get_attribute`.
    pub(super) fn path(&mut self, function: Function, steps: &[Node], owner: Owner) -> Vec<Value> {
        let Some(head) = steps.first() else { return Vec::new() };
        // A type's path means something in each template of the type. Where they all agree, that is the answer.
        let mut each = Vec::new();
        for user in self.users(head.span(), owner) {
            let hops = self.model.trail_of(function, steps, user);
            if hops.iter().any(|hop| matches!(hop, Hop::Value(..))) {
                each.push(self.path_along(&hops, function, steps, user));
            }
        }
        if !each.is_empty() && each.iter().all(|path| *path == each[0]) {
            return each.swap_remove(0);
        }
        let hops = match head.text() {
            Some("HOST") if owner == Owner::Type => self.hosts_by_definition(head.span(), &steps[1..]),
            _ => self.model.trail_of(function, steps, owner),
        };
        match each.into_iter().next() {
            Some(first) if hops.is_empty() => first,
            _ => self.path_along(&hops, function, steps, owner),
        }
    }

    /// The nodes or relationships that have the value at a place in a type or in a relationship template.
    fn users(&self, span: Span, owner: Owner) -> Vec<Owner> {
        let (types, topology) = (self.model.types, self.model.topology);
        let relationships = |is_user: &dyn Fn(&Relationship) -> bool| {
            let users = topology
                .relationships
                .iter()
                .filter(|relationship| is_user(relationship));
            users.map(|relationship| Owner::Relationship(relationship.id)).collect()
        };
        if let Owner::RelationshipTemplate(position) = owner {
            let name = &topology.service.relationship_templates[position].name;
            return relationships(&|relationship| relationship.template.as_ref() == Some(name));
        }
        let Some(id) = types.scope.type_around(span).filter(|_| owner == Owner::Type) else {
            return Vec::new();
        };
        let is_of_type = |of: Option<TypeId>| of.is_some_and(|of| types.ancestry(of).any(|ancestor| ancestor == id));
        let definition = types.scope.definition(id);
        let requirements = definition
            .body
            .get("requirements")
            .filter(|all| all.span().contains(span));
        let before = definition
            .requirements
            .iter()
            .rfind(|requirement| requirement.name.span() < span);
        match (definition.kind, before.filter(|_| requirements.is_some())) {
            (TypeKind::Relationship, _) => relationships(&|relationship| is_of_type(relationship.members.of)),
            (_, Some(requirement)) => relationships(&|relationship| {
                relationship.assignment.name == requirement.name && is_of_type(topology[relationship.source].type_id)
            }),
            _ => topology
                .node_ids()
                .filter(|&node| is_of_type(topology[node].type_id))
                .map(Owner::Node)
                .collect(),
        }
    }

    /// The way from a node type down the hosts that its requirements ask for, to the first that has a feature.
    fn hosts_by_definition(&self, span: Span, feature: &[Node]) -> Vec<Hop<'a>> {
        let types = self.model.types;
        let (Some(mut of), Some(word)) = (types.scope.type_around(span), feature.first().and_then(Node::name)) else {
            return Vec::new();
        };
        let (mut hops, mut seen) = (Vec::new(), Vec::new());
        while !seen.contains(&of) {
            seen.push(of);
            let mut requirements = types[of].requirements.values();
            let hosting = requirements.find(|wanted| wanted.relationship.of.is_some_and(|id| types.is_hosting(id)));
            let Some((requirement, host)) = hosting.and_then(|hosting| Some((hosting, hosting.node?))) else {
                break;
            };
            hops.extend([Hop::Requirement(requirement.name.clone(), of), Hop::End("TARGET")]);
            let inner = feature
                .get(1)
                .and_then(Node::text)
                .zip(types[host].capabilities.get(&word));
            if inner.is_some_and(|(name, capability)| capability.members.attribute(name).is_some()) {
                hops.push(Hop::Capability(word, host));
                return hops;
            }
            if types[host].members.attribute(&word).is_some() {
                hops.push(Hop::Value(word, ValueOwner::Node(host)));
                return hops;
            }
            of = host;
        }
        Vec::new()
    }

    fn path_along(&mut self, hops: &[Hop], function: Function, steps: &[Node], owner: Owner) -> Vec<Value> {
        let (model, word, head, mut rest) = (self.model, Value::text, &steps[0], &steps[1..]);
        let mut path = match head.text() {
            Some("SOURCE" | "TARGET" | "HOST") if !hops.is_empty() => vec![word("SELF")],
            _ => self.start(head),
        };
        let is_named = path.first().and_then(Value::as_text) != Some("SELF");
        if rest.len() > 1 && self.is_own_index(&rest[0]) {
            path.extend(is_named.then(|| word("$node_index")));
            rest = &rest[1..];
        }
        let mut pass = |name: &Name| {
            if rest.first().is_some_and(|step| step.span() == name.span()) {
                rest = &rest[1..];
            }
            word(name)
        };
        let mut is_at_node = true;
        for hop in hops {
            match hop {
                Hop::Capability(name, _) => path.extend([word("CAPABILITY"), pass(name)]),
                Hop::Requirement(name, of) => {
                    path.extend([word("RELATIONSHIP"), pass(name)]);
                    let definition = model.types[*of].requirements.get(name);
                    let takes_several = definition.is_some_and(|definition| definition.count.max != Some(1));
                    path.extend(takes_several.then(|| Value::literal(0)));
                }
                Hop::End(end) => path.push(word(end)),
                Hop::Value(..) => {
                    is_at_node = false;
                    break;
                }
            }
            is_at_node = matches!(hop, Hop::End("SOURCE" | "TARGET"));
        }
        if is_at_node && self.starts_at_capability(rest) {
            path.push(word("CAPABILITY"));
        }
        // Tools for 1.x let a last index pick an instance of the node. In 2.0 that index follows the node's name.
        if let ([name, index], Function::GetAttribute) = (rest, function)
            && index.integer().is_some()
            && let Some(Hop::Value(_, value_owner)) = hops.iter().find(|hop| matches!(hop, Hop::Value(..)))
            && let Some(attribute) = name
                .text()
                .and_then(|name| model.members_at(*value_owner).attribute(name))
            && matches!(model.types.form(&attribute.schema), Form::Primitive(primitive) if primitive != Primitive::Range)
        {
            rest = &rest[..1];
            if is_named && !hops.iter().any(|hop| matches!(hop, Hop::Requirement(..))) {
                path.insert(1, Value::of(index));
            } else if index.integer() != Some(0) {
                self.lose(
                    index,
                    "2.0 picks an instance only of a node that is named, so this index is left out",
                );
            }
        }
        path.extend(rest.iter().map(|step| self.step(step, owner)));
        path
    }

    /// A step into a value.
    pub(super) fn step(&mut self, step: &Node, owner: Owner) -> Value {
        if self.is_own_index(step) {
            Value::text("$node_index")
        } else {
            self.value(step, Schema::unknown(), owner)
        }
    }

    /// In 1.3, `INDEX` is the position of a node among those that are made from its template (section 2.20).
    fn is_own_index(&self, step: &Node) -> bool {
        step.text() == Some("INDEX") && self.model.language_at(step.span()).has_index_keyword
    }

    /// The start of a path of which no more is known.
    pub(super) fn start(&mut self, head: &Node) -> Vec<Value> {
        let words = match head.text() {
            Some(end @ ("SOURCE" | "TARGET")) => vec!["SELF", end],
            Some("HOST") => {
                self.lose(
                    head,
                    "2.0 has no `HOST`, so this now reads only the direct target of `host`",
                );
                vec!["SELF", "RELATIONSHIP", "host", "TARGET"]
            }
            _ => return vec![Value::of(head)],
        };
        words.into_iter().map(Value::text).collect()
    }

    /// The path to the node that has an artifact. With `HOST` that is the first host which has it.
    pub(super) fn path_to_artifact(&mut self, head: &Node, artifact: &str, owner: Owner) -> Vec<Value> {
        let (model, topology) = (self.model, self.model.topology);
        let user = self.users(head.span(), owner).first().copied().unwrap_or(owner);
        let (Some("HOST"), Owner::Node(mut node)) = (head.text(), user) else {
            return self.start(head);
        };
        let mut path = vec![Value::text("SELF")];
        for _ in topology.node_ids() {
            let mut relationships = topology.relationships_of(node);
            let hosting = relationships.find(|other| other.members.of.is_some_and(|of| model.types.is_hosting(of)));
            let Some((hosting, host)) = hosting.and_then(|found| Some((found, found.target.node()?))) else {
                break;
            };
            path.extend(["RELATIONSHIP", &hosting.assignment.name, "TARGET"].map(Value::text));
            if model.artifact(host, artifact).is_some() {
                return path;
            }
            node = host;
        }
        self.start(head)
    }

    /// Where the type of a node is not known, a word is a capability if any node type has such a one with such a value.
    fn starts_at_capability(&self, steps: &[Node]) -> bool {
        let (types, [first, second, ..]) = (self.model.types, steps) else {
            return false;
        };
        let node_types = types
            .scope
            .type_ids()
            .filter(|&id| types.scope.definition(id).kind == TypeKind::Node);
        let mut capabilities = node_types.filter_map(|id| types[id].capabilities.get(first.text()?));
        capabilities.any(|capability| {
            second
                .text()
                .is_some_and(|name| capability.members.attribute(name).is_some())
        })
    }

    /// A type has one path for `HOST`. A node whose hosts are stacked in another way gets the value with its own path.
    pub(super) fn settle_inherited_reads(&mut self, id: NodeId) {
        let Some(of) = self.model.type_of(id) else { return };
        let template = &self.model.topology[id].template;
        for (member, property) in Member::all(Some(of)) {
            if self.model.written(id, &member).is_some_and(|(_, values)| {
                values
                    .first()
                    .zip(property.default.as_ref())
                    .is_some_and(|((value, _), default)| value.span() == default.span())
            }) {
                self.write_out_read(id, &member.keys(), property);
            }
        }
        for (name, attribute) in &of.members.attributes {
            if template
                .assignments
                .attributes
                .iter()
                .all(|(assigned, _)| assigned != name)
            {
                self.write_out_read(id, &["attributes", name], attribute);
            }
        }
        for (interface, members) in &of.members.interfaces {
            let assigned = template.assignments.interface(interface);
            let is_shared =
                |input: &Name| assigned.is_some_and(|all| all.inputs.iter().any(|given| given.name == *input));
            for (name, input) in members.properties.iter().filter(|(name, _)| !is_shared(name)) {
                self.write_out_read(id, &["interfaces", interface, "inputs", name], input);
            }
            for (operation, handler) in &members.operations {
                let given = assigned
                    .and_then(|all| all.handler(operation))
                    .map_or(&[][..], |given| &given.inputs);
                for (name, input) in &handler.inputs {
                    if !is_shared(name) && given.iter().all(|given| given.name != *name) {
                        let keys = ["interfaces", interface, "operations", operation, "inputs", name];
                        self.write_out_read(id, &keys, input);
                    }
                }
            }
        }
    }

    fn write_out_read(&mut self, id: NodeId, keys: &[&str], property: &Property) {
        let Some(default) = property.default.as_ref().filter(|_| property.fixed.is_none()) else {
            return;
        };
        let calls = Call::all(default, self.model.version(default.span()));
        if calls
            .iter()
            .any(|call| call.head().is_some_and(|head| head.as_str() == "HOST"))
        {
            // What there is to say about the value is said where it is written.
            let known = self.findings.len();
            let [of_type, of_node] =
                [Owner::Type, Owner::Node(id)].map(|owner| self.value(default, &property.schema, owner));
            self.findings.truncate(known);
            if of_type != of_node {
                self.gain(self.model.topology.name(id), keys, of_node);
            }
        }
    }
}
