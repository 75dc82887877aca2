//! Translates the paths in functions and in outputs. A 1.x path leaves out what each word is, and a 2.0 path says it.
//!
//! | 1.x                        | 2.0                                            |
//! |----------------------------|------------------------------------------------|
//! | `[server, host, num_cpus]` | `[server, CAPABILITY, host, num_cpus]`         |
//! | `[SELF, database, port]`   | `[SELF, RELATIONSHIP, database, TARGET, port]` |
//! | `[HOST, ip]`               | `[SELF, RELATIONSHIP, host, TARGET, ip]`       |
//! | `[TARGET, port]`           | `[SELF, TARGET, port]`                         |
//!
//! The model resolves a path to a list of [`TracedStep`]s, and each step is then written in the 2.0 grammar.

use tela_text::Span;
use tela_tosca::ast::{FunctionKind, TypeKind};
use tela_tosca::project::TypeId;
use tela_tosca::topology::{Owner, PropertyHolder, Relationship, TracedStep};
use tela_tosca::types::{Primitive, Schema, ValueShape};
use tela_yaml::{Name, Node, Value};

use super::Translator;

impl<'a> Translator<'a> {
    /// Translates the arguments of `get_property` or `get_attribute`.
    pub(super) fn translate_path(&mut self, function: FunctionKind, steps: &[Node], owner: Owner) -> Vec<Value> {
        let Some(start) = steps.first() else { return Vec::new() };

        // A path in a type has a meaning in each template of that type. If they all agree, that is the answer.
        let mut paths_in_templates = Vec::new();
        for user in self.inheriting_owners(start.span(), owner) {
            let traced_steps = self.model.trace_path(function, steps, user);
            if traced_steps
                .iter()
                .any(|traced_step| matches!(traced_step, TracedStep::Value(..)))
            {
                paths_in_templates.push(self.write_path(&traced_steps, function, steps, user));
            }
        }
        if !paths_in_templates.is_empty() && paths_in_templates.iter().all(|path| *path == paths_in_templates[0]) {
            return paths_in_templates.swap_remove(0);
        }

        let traced_steps = if start.text() == Some("HOST") && owner == Owner::Type {
            self.hops_through_host_types(start.span(), &steps[1..])
                .unwrap_or_default()
        } else {
            self.model.trace_path(function, steps, owner)
        };
        match paths_in_templates.into_iter().next() {
            Some(first) if traced_steps.is_empty() => first,
            _ => self.write_path(&traced_steps, function, steps, owner),
        }
    }

    /// The nodes or relationships that inherit the value at `span`, if that is in a type or a relationship template.
    fn inheriting_owners(&self, span: Span, owner: Owner) -> Vec<Owner> {
        let topology = self.model.topology;
        match owner {
            Owner::RelationshipTemplate(position) => {
                let name = &topology.service.relationship_templates[position].name;
                self.relationships_where(|relationship| relationship.template.as_ref() == Some(name))
            }
            Owner::Type if let Some(id) = self.model.types.scope.type_around(span) => self.owners_of_type(id, span),
            _ => Vec::new(),
        }
    }

    /// The nodes or relationships that inherit the value at `span` in the type `id`. A value in a requirement
    /// definition belongs to the relationships of that requirement.
    fn owners_of_type(&self, id: TypeId, span: Span) -> Vec<Owner> {
        let (types, topology) = (self.model.types, self.model.topology);
        let derives_from_type =
            |actual: Option<TypeId>| actual.is_some_and(|actual| types.ancestry(actual).any(|ancestor| ancestor == id));
        let definition = types.scope.definition(id);
        if definition.kind == TypeKind::Relationship {
            return self.relationships_where(|relationship| derives_from_type(relationship.members.type_id));
        }

        if definition
            .body
            .get("requirements")
            .is_some_and(|list| list.span().contains(span))
            && let Some(requirement) = definition
                .requirements
                .iter()
                .rfind(|requirement| requirement.name.span() < span)
        {
            return self.relationships_where(|relationship| {
                relationship.assignment.name == requirement.name
                    && derives_from_type(topology[relationship.source].type_id)
            });
        }
        topology
            .node_ids()
            .filter(|&node| derives_from_type(topology[node].type_id))
            .map(Owner::Node)
            .collect()
    }

    fn relationships_where(&self, is_wanted: impl Fn(&Relationship) -> bool) -> Vec<Owner> {
        let wanted = self
            .model
            .topology
            .relationships
            .iter()
            .filter(|relationship| is_wanted(relationship));
        wanted
            .map(|relationship| Owner::Relationship(relationship.id))
            .collect()
    }

    /// Resolves the `HOST` at `span` in a node type by the definitions alone. It follows the node types that the
    /// hosting requirements ask for, to the first one that has the member which `steps` name.
    fn hops_through_host_types(&self, span: Span, steps: &[Node]) -> Option<Vec<TracedStep<'a>>> {
        let types = self.model.types;
        let mut hosted = types.scope.type_around(span)?;
        let first_word = steps.first()?.name()?;
        let second_word = steps.get(1).and_then(Node::text);

        let mut traced_steps = Vec::new();
        let mut visited = Vec::new();
        while !visited.contains(&hosted) {
            visited.push(hosted);
            let mut requirements = types[hosted].requirements.values();
            let hosting = requirements
                .find(|requirement| requirement.relationship.type_id.is_some_and(|id| types.is_hosting(id)))?;
            let host = hosting.node?;
            traced_steps.extend([
                TracedStep::Requirement(hosting.name.clone(), hosted),
                TracedStep::RelationshipEnd("TARGET"),
            ]);

            if let Some(capability) = types[host].capabilities.get(&first_word)
                && second_word.is_some_and(|name| capability.members.attribute(name).is_some())
            {
                traced_steps.push(TracedStep::Capability(first_word, host));
                return Some(traced_steps);
            }
            if types[host].members.attribute(&first_word).is_some() {
                traced_steps.push(TracedStep::Value(first_word, PropertyHolder::Node(host)));
                return Some(traced_steps);
            }
            hosted = host;
        }
        None
    }

    /// Writes the 2.0 path for the 1.x path `steps`, which is not empty and resolves to `traced_steps`.
    fn write_path(
        &mut self,
        traced_steps: &[TracedStep],
        function: FunctionKind,
        steps: &[Node],
        owner: Owner,
    ) -> Vec<Value> {
        let start = &steps[0];
        let mut rest = &steps[1..];
        let mut path = match start.text() {
            Some("SOURCE" | "TARGET" | "HOST") if !traced_steps.is_empty() => vec![Value::text("SELF")],
            _ => self.translate_path_start(start),
        };
        let starts_at_named_node = path.first().and_then(Value::as_text) != Some("SELF");
        if rest.len() > 1 && self.is_index_keyword(&rest[0]) {
            if starts_at_named_node {
                path.push(Value::text("$node_index"));
            }
            rest = &rest[1..];
        }

        rest = self.write_hops(traced_steps, rest, &mut path);
        let stops_at_node = !traced_steps
            .iter()
            .any(|traced_step| matches!(traced_step, TracedStep::Value(..)))
            && traced_steps
                .last()
                .is_none_or(|traced_step| matches!(traced_step, TracedStep::RelationshipEnd("SOURCE" | "TARGET")));
        if stops_at_node && self.may_start_with_capability(rest) {
            path.push(Value::text("CAPABILITY"));
        }

        // In 2.0 the index of a node's instance follows the name of the node.
        if let Some(index) = self.trailing_instance_index(traced_steps, function, rest) {
            rest = &rest[..1];
            if starts_at_named_node
                && !traced_steps
                    .iter()
                    .any(|traced_step| matches!(traced_step, TracedStep::Requirement(..)))
            {
                path.insert(1, Value::of(index));
            } else if index.integer() != Some(0) {
                let message = "2.0 picks an instance only of a node that is named, so this index is left out";
                self.report_meaning_change(index, message);
            }
        }

        path.extend(rest.iter().map(|step| self.translate_nested_step(step, owner)));
        path
    }

    /// Appends the 2.0 steps for the steps that come before the value. Returns what they leave of the 1.x `steps`.
    fn write_hops<'s>(&self, traced_steps: &[TracedStep], mut steps: &'s [Node], path: &mut Vec<Value>) -> &'s [Node] {
        // A step may have no step of its own in the 1.x path, as with the requirements that `HOST` goes through.
        let mut consume_step = |name: &Name| {
            if steps.first().is_some_and(|step| step.span() == name.span()) {
                steps = &steps[1..];
            }
            Value::text(name)
        };
        for traced_step in traced_steps {
            match traced_step {
                TracedStep::Capability(name, _) => path.extend([Value::text("CAPABILITY"), consume_step(name)]),
                TracedStep::Requirement(name, source_type) => {
                    path.extend([Value::text("RELATIONSHIP"), consume_step(name)]);
                    let requirement = self.model.types[*source_type].requirements.get(name);
                    if requirement.is_some_and(|requirement| requirement.count.max != Some(1)) {
                        path.push(Value::literal(0));
                    }
                }
                TracedStep::RelationshipEnd(keyword) => path.push(Value::text(keyword)),
                TracedStep::Value(..) => break,
            }
        }
        steps
    }

    /// The index at the end of `get_attribute: [server, ip, 2]`, where `steps` are the last two. If the attribute
    /// cannot be indexed, tools for 1.x take the number to pick an instance of the node.
    fn trailing_instance_index<'s>(
        &self,
        traced_steps: &[TracedStep],
        function: FunctionKind,
        steps: &'s [Node],
    ) -> Option<&'s Node> {
        let (FunctionKind::GetAttribute, [name, index]) = (function, steps) else {
            return None;
        };
        index.integer()?;
        let value_owner = traced_steps.iter().find_map(|traced_step| match traced_step {
            TracedStep::Value(_, value_owner) => Some(*value_owner),
            _ => None,
        })?;
        let attribute = self.model.members_of_holder(value_owner).attribute(name.text()?)?;
        let form = self.model.types.shape(&attribute.schema);
        matches!(form, ValueShape::Primitive(primitive) if primitive != Primitive::Range).then_some(index)
    }

    /// Guesses whether `steps` start with a capability, at a node whose type is not known. They do if any node type has
    /// a capability that the first step names, with a member that the second step names.
    fn may_start_with_capability(&self, steps: &[Node]) -> bool {
        let [first, second, ..] = steps else { return false };
        let (Some(capability_name), Some(member_name)) = (first.text(), second.text()) else {
            return false;
        };
        let types = self.model.types;
        let node_types = types
            .scope
            .type_ids()
            .filter(|&id| types.scope.definition(id).kind == TypeKind::Node);
        let mut capabilities = node_types.filter_map(|id| types[id].capabilities.get(capability_name));
        capabilities.any(|capability| capability.members.attribute(member_name).is_some())
    }

    /// Translates a step that leads into a value: a key, an index, or a function that gives one.
    pub(super) fn translate_nested_step(&mut self, step: &Node, owner: Owner) -> Value {
        if self.is_index_keyword(step) {
            Value::text("$node_index")
        } else {
            self.translate_value(step, Schema::unknown(), owner)
        }
    }

    /// Whether a step is 1.3's `INDEX`: the position of a node among those made from its template (section 2.20).
    fn is_index_keyword(&self, step: &Node) -> bool {
        step.text() == Some("INDEX") && self.model.language_at(step.span()).has_index_keyword
    }

    /// Translates the first step of a path, without knowing where the path leads.
    pub(super) fn translate_path_start(&mut self, start: &Node) -> Vec<Value> {
        match start.text() {
            Some(end @ ("SOURCE" | "TARGET")) => ["SELF", end].map(Value::text).into(),
            Some("HOST") => {
                let message = "2.0 has no `HOST`, so this now reads only the direct target of `host`";
                self.report_meaning_change(start, message);
                ["SELF", "RELATIONSHIP", "host", "TARGET"].map(Value::text).into()
            }
            _ => vec![Value::of(start)],
        }
    }

    /// Translates the first argument of `get_artifact`. `HOST` becomes the path to the first host with the artifact.
    pub(super) fn path_to_artifact_owner(&mut self, start: &Node, artifact: &str, owner: Owner) -> Vec<Value> {
        let user = self
            .inheriting_owners(start.span(), owner)
            .first()
            .copied()
            .unwrap_or(owner);
        let (Some("HOST"), Owner::Node(mut hosted)) = (start.text(), user) else {
            return self.translate_path_start(start);
        };

        let model = self.model;
        let is_hosting = |relationship: &&Relationship| {
            relationship
                .members
                .type_id
                .is_some_and(|id| model.types.is_hosting(id))
        };
        let mut path = vec![Value::text("SELF")];
        // Limiting the steps to the number of nodes ends the search if the hosts form a cycle.
        for _ in model.topology.node_ids() {
            let Some(hosting) = model.topology.relationships_of(hosted).find(is_hosting) else {
                break;
            };
            let Some(host) = hosting.target.node() else { break };
            path.extend(["RELATIONSHIP", &hosting.assignment.name, "TARGET"].map(Value::text));
            if model.artifact(host, artifact).is_some() {
                return path;
            }
            hosted = host;
        }
        self.translate_path_start(start)
    }
}
