//! Rewrites YAML for its new place: names get their new spellings, and reads across a boundary their values.

use super::{Flat, FlattenError, Flattener};
use crate::model::{Call, Function};
use crate::substitution::{InstanceId, Spot};
use crate::topology::{End, Feature, Inside, KEYWORDS, Member, NodeId, Owner, Read, Route, Via};
use crate::types::{Form, Property, Schema};
use crate::yaml::{Name, Node, Path, Step, Value};

/// Each read that is replaced may double the text, or lead back to itself.
const MOST_VALUES: usize = 2_000_000;
const MOST_DEPTH: usize = 200;

/// None for what reads an optional value that is not given. It is left out.
type Written = Flat<Option<Value>>;

impl<'t> Flattener<'t> {
    pub fn rewrite(&mut self, instance: InstanceId, node: &Node, owner: Owner) -> Written {
        (self.written, self.depth) = (self.written + 1, self.depth + 1);
        if self.written > MOST_VALUES || self.depth > MOST_DEPTH {
            return Err(FlattenError::new(
                "a value depends on itself, or the values are past the limit of 2,000,000 parts and 200 levels",
            ));
        }
        let call = Call::of(node, self.tree.facts(instance).entry_version());
        let written = match call.as_ref().map(|call| (call, call.function())) {
            Some((call, Function::GetInput)) => self.input(instance, node, call, owner),
            Some((call, Function::GetProperty | Function::GetAttribute)) => self.read(instance, node, call, owner),
            Some((call, Function::GetArtifact | Function::GetOperationOutput | Function::AvailableAllocation))
                if self
                    .start(instance, call, owner)
                    .is_some_and(|node| self.tree.child(Spot { instance, node }).is_some()) =>
            {
                let file = self.tree.file_name(instance);
                Err(FlattenError::new(format!(
                    "`{}` in `{file}` is about an abstract node itself, which will be gone",
                    Value::of(node)
                )))
            }
            _ => self.structure(instance, node, owner, call.is_some()),
        };
        self.depth -= 1;
        written
    }

    /// A call that lacks an argument has no value, whereas a map or a list goes on without the part.
    fn structure(&mut self, instance: InstanceId, node: &Node, owner: Owner, is_call: bool) -> Written {
        let flow = node.is_flow();
        if node.scalar().is_some() {
            return Ok(Some(self.spelling(instance, node)));
        }
        if let Some(old) = node.as_list() {
            let items = self.each(instance, old, owner)?;
            return Ok((!is_call || items.len() == old.len()).then_some(Value::List { items, flow }));
        }
        let mut entries = Vec::new();
        for entry in node.entries() {
            let value = match is_call && entry.value.as_list().is_some() {
                true => self.structure(instance, &entry.value, owner, true)?,
                false => self.rewrite(instance, &entry.value, owner)?,
            };
            entries.extend(value.map(|value| (self.spelling(instance, &entry.key), value)));
        }
        Ok((!is_call || !entries.is_empty()).then_some(Value::Map { entries, flow }))
    }

    fn each(&mut self, instance: InstanceId, nodes: &[Node], owner: Owner) -> Flat<Vec<Value>> {
        nodes.iter().filter_map(|node| self.rewrite(instance, node, owner).transpose()).collect()
    }

    fn spelling(&self, instance: InstanceId, scalar: &Node) -> Value {
        let (tree, topology) = (self.tree, self.tree.facts(instance).topology);
        let of_service = || {
            let definition = self.vocabulary.definition(tree.facts(instance).entry().id, scalar.span())?;
            let node = topology.node_id(scalar.text()?).filter(|&node| topology.name(node).span() == definition);
            match node {
                Some(node) => tree.parts(tree.resolve(Spot { instance, node })).first().map(|&part| tree.name(part)),
                None => tree.renamed_at(instance, definition),
            }
        };
        self.vocabulary.spelling(scalar.span()).or_else(of_service).map_or_else(|| Value::of(scalar), Value::text)
    }

    fn input(&mut self, instance: InstanceId, node: &Node, call: &Call, owner: Owner) -> Written {
        let facts = self.tree.facts(instance);
        let is_of_workflow =
            |name: &Name| matches!(owner, Owner::Workflow(at) if facts.topology.workflow_inputs[at].contains_key(name));
        let input = call.head().filter(|name| !is_of_workflow(name)).and_then(|name| facts.topology.inputs.get(&name));
        let Some((input, parent)) = input.zip(self.tree.parent(instance)) else {
            return self.structure(instance, node, owner, true);
        };
        let mut value = None;
        for flow in facts.flows(Feature::Property).iter().filter(|flow| flow.parameter.name() == input.name()) {
            value = value.or(self.property(parent, &flow.member)?);
        }
        if let (None, Some(default)) = (&value, input.fixed.as_ref().or(input.default.as_ref())) {
            value = self.rewrite(instance, default, Owner::Service)?;
        }
        if value.is_none() && input.needs_value() {
            value = Some(self.hoist(instance, input)?);
        }
        let steps = self.each(instance, &call.arguments[1..], owner)?;
        self.part(instance, value, &input.schema, steps)
    }

    /// Makes an input that nothing feeds one of the new service, and gives a read of it.
    fn hoist(&mut self, instance: InstanceId, input: &Property) -> Flat<Value> {
        let (facts, name) = (self.tree.facts(instance), self.tree.renamed(instance, input.name()).to_owned());
        let written =
            facts.entry().document().service_node().and_then(|service| service.get("inputs")?.get(input.name()));
        if let Some(definition) =
            written.map(|node| self.rewrite(instance, node, Owner::Service)).transpose()?.flatten()
        {
            self.inputs.insert(name.clone(), definition);
        }
        let file = self.tree.file_name(instance);
        self.notes
            .insert(format!("nothing feeds the input `{}` of `{file}`, so it is now the input `{name}`", input.name()));
        Ok(Call::write("get_input", Value::Text(name), facts.entry_version()))
    }

    /// The value that an abstract node gives to a property.
    pub fn property(&mut self, spot: Spot, member: &Member) -> Written {
        let written =
            self.tree.facts(spot.instance).written(spot.node, member).map(|(_, values)| values).unwrap_or_default();
        let values =
            written.into_iter().filter_map(|(value, owner)| self.rewrite(spot.instance, value, owner).transpose());
        let mut values = values.collect::<Flat<Vec<Value>>>()?;
        Ok(if member.is_list() { Some(Value::list(values).in_flow()) } else { values.pop() })
    }

    /// The node that the path of a call starts at.
    fn start(&self, instance: InstanceId, call: &Call, owner: Owner) -> Option<NodeId> {
        let (facts, head) = (self.tree.facts(instance), call.head()?);
        if KEYWORDS.contains(&head.as_str()) { facts.node_of(owner) } else { facts.topology.node_id(&head) }
    }

    fn read(&mut self, instance: InstanceId, node: &Node, call: &Call, owner: Owner) -> Written {
        let (tree, facts) = (self.tree, self.tree.facts(instance));
        let spot = |node: NodeId| Spot { instance, node };
        let start = self.start(instance, call, owner);
        let stays = |node: NodeId| tree.child(spot(node)).is_none() && tree.resolve(spot(node)) == spot(node);
        // A path holds as it is written if all that it can pass through stays.
        let holds_to = |end: NodeId| {
            let is_near = |start: NodeId| {
                start == end || facts.topology.relationships_of(start).any(|own| own.target.node() == Some(end))
            };
            stays(end)
                && start.is_none_or(|start| stays(start) && (is_near(start) || facts.topology.node_ids().all(stays)))
        };
        let is_displaced = start.is_some_and(|start| tree.child(spot(start)).is_some());
        let feature = if call.function() == Function::GetAttribute { Feature::Attribute } else { Feature::Property };
        match facts.topology.read(facts.types, call, owner) {
            Read::Value { end: Some(end), .. } if !holds_to(end.node) => {
                let End { node, member, nested } = *end;
                let steps = self.each(instance, &nested, owner)?;
                self.member(spot(node), feature, &member, steps)
            }
            Read::Value { source: Some(source), .. } if is_displaced => {
                let (value, steps) =
                    (self.rewrite(instance, &source.value, source.owner)?, self.each(instance, &source.nested, owner)?);
                self.part(instance, value, &source.schema, steps)
            }
            _ if is_displaced && !matches!(owner, Owner::Relationship(_)) => Err(FlattenError::new(format!(
                "`{}` in `{}` starts at an abstract node, and where it ends is not known",
                Value::of(node),
                tree.file_name(instance)
            ))),
            Read::Unknown
                if start.is_some()
                    && call.arguments.iter().any(|step| step.text() == Some("RELATIONSHIP"))
                    && !facts.topology.node_ids().all(stays) =>
            {
                self.notes.insert(format!(
                    "`{}` is left as it is, though it may lead to what was an abstract node",
                    Value::of(node)
                ));
                self.structure(instance, node, owner, true)
            }
            _ => self.structure(instance, node, owner, true),
        }
    }

    /// A read of a member of a node or, if the node is abstract, what stands behind that member.
    fn member(&mut self, spot: Spot, feature: Feature, member: &Member, steps: Vec<Value>) -> Written {
        let tree = self.tree;
        let spot = tree.resolve(spot);
        let outer = tree.facts(spot.instance);
        let Some(instance) = tree.child(spot) else {
            return Ok(Some(member.read(feature, tree.name(spot), steps, outer.entry_version())));
        };
        let inner = tree.facts(instance);
        let routes = || inner.topology.routes().iter();
        let output =
            inner.flows(Feature::Attribute).into_iter().find(|flow| flow.member == *member).map(|flow| flow.parameter);
        let of_node = |route: &Route| {
            let Inside::Node(Some(node), path) = &route.inside else { return None };
            let part = match &member.via {
                Via::Capability(name) if route.is_of(Feature::Capability, name) => {
                    Member::of(Some(path.first()?), &member.name)
                }
                _ if route.feature == Feature::Attribute && Member::from_key(&route.outer)? == *member => {
                    Member::from_target(path)?
                }
                _ => return None,
            };
            Some((Spot { instance, node: *node }, part))
        };
        let property = outer.written(spot.node, member).map(|(property, _)| property);
        match (
            feature,
            output.and_then(|output| output.fixed.as_ref().zip(Some(&output.schema))),
            routes().find_map(of_node),
            property,
        ) {
            (Feature::Attribute, Some((value, schema)), ..) => {
                let value = self.rewrite(instance, value, Owner::Service)?;
                self.part(instance, value, schema, steps)
            }
            (Feature::Attribute, _, Some((part, member)), None) => self.member(part, feature, &member, steps),
            (.., Some(property)) => {
                let value = self.property(spot, member)?;
                self.part(spot.instance, value, &property.schema, steps)
            }
            _ => Err(FlattenError::new(format!(
                "the attribute `{member}` of `{}` is read, but `{}` maps no output to it",
                tree.name(spot),
                tree.file_name(instance)
            ))),
        }
    }

    /// The part of a value that some steps lead to. `schema` is one of the instance.
    fn part(&mut self, instance: InstanceId, value: Option<Value>, schema: &Schema, steps: Vec<Value>) -> Written {
        let Some((step, rest)) = steps.split_first() else { return Ok(value) };
        let Some(mut value) = value else { return Ok(None) };
        let facts = self.tree.facts(instance);
        let function = match value.entries() {
            [(name, _)] => name.as_text().filter(|name| Call::is_function(name, facts.entry_version())),
            _ => None,
        };
        if let Some(name) = function
            .filter(|name| matches!(name.trim_start_matches('$'), "get_input" | "get_property" | "get_attribute"))
        {
            let path = value.get(name).map_or(&[][..], |path| {
                if path.as_text().is_some() { std::slice::from_ref(path) } else { path.items() }
            });
            return Ok(Some(Value::map([(name, Value::list([path, &steps].concat()).in_flow())]).in_flow()));
        }
        let Some(word) = step.as_text().filter(|_| function.is_none()) else {
            return Err(FlattenError::new(format!(
                "the part `{step}` of `{value}` is read, which no TOSCA function can say"
            )));
        };
        let form = facts.types.form(schema);
        let key = word.parse().ok().filter(|_| !value.items().is_empty()).map_or(Step::from(word), Step::Index);
        let whole = value.to_string();
        let mut inner = value.take(&Path(vec![key]));
        let default = if let Form::Record(members) = form {
            members.properties.get(word).and_then(|own| own.default.as_ref())
        } else {
            None
        };
        if let (None, Some(default)) = (&inner, default) {
            inner = self.rewrite(instance, default, Owner::Type)?;
        }
        if inner.is_none() && !matches!(form, Form::Record(_)) {
            return Err(FlattenError::new(format!("the part `{word}` of `{whole}` is read, but there is none")));
        }
        self.part(instance, inner, form.entry(Some(word)), rest.to_vec())
    }
}
