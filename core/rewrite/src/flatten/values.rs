//! Rewrites YAML for its new place: names get their new spellings, and reads across a boundary their values.

use tela_text::path;
use tela_tosca::ast::{Call, Function};
use tela_tosca::grammar::Version;
use tela_tosca::substitution::{InstanceId, NodeInstance};
use tela_tosca::topology::{Feature, KEYWORDS, Member, NodeId, Owner, RelationshipId};
use tela_tosca::types::{Form, Primitive, Property, Schema};
use tela_yaml::{Name, Node, Path, Step, Value};

use super::{Flat, FlattenError, Flattener};

/// Each read that is replaced may double the text, or lead back to itself.
const MOST_VALUES: usize = 2_000_000;
const MOST_DEPTH: usize = 200;

/// None for what reads an optional value that is not given. It is left out.
pub(super) type Written = Flat<Option<Value>>;

/// Where a value was written, which decides what its names, `SELF` and its indexes mean.
#[derive(Clone, Copy)]
pub(super) struct Origin {
    pub instance: InstanceId,
    pub owner: Owner,
    /// Whether it takes the place of a read elsewhere, where `SELF` is something else.
    pub is_moved: bool,
}

impl<'t> Flattener<'t> {
    /// A value that stays with the node, the relationship or the section that it belongs to.
    pub fn rewrite(&mut self, instance: InstanceId, node: &Node, owner: Owner) -> Written {
        self.value(
            Origin {
                instance,
                owner,
                is_moved: false,
            },
            node,
        )
    }

    /// A value of a schema that takes the place of a read.
    pub fn moved(&mut self, instance: InstanceId, node: &Node, owner: Owner, schema: &Schema) -> Written {
        let value = self.value(
            Origin {
                instance,
                owner,
                is_moved: true,
            },
            node,
        )?;
        value
            .map(|value| self.with_implied(instance, value, schema))
            .transpose()
    }

    /// Runs a step of the rewriting within the limits on size and depth.
    pub fn limited<T>(&mut self, step: impl FnOnce(&mut Self) -> Flat<T>) -> Flat<T> {
        (self.written, self.depth) = (self.written + 1, self.depth + 1);
        if self.written > MOST_VALUES || self.depth > MOST_DEPTH {
            return Err(FlattenError::new(
                "a value depends on itself, or the values are past the limit of 2,000,000 parts and 200 levels",
            ));
        }
        let result = step(self);
        self.depth -= 1;
        result
    }

    fn value(&mut self, origin: Origin, node: &Node) -> Written {
        self.limited(
            |flattener| match Call::of(node, flattener.tree.model(origin.instance).entry_version()) {
                Some(call) => flattener.call(origin, &call),
                None if flattener.output_paths.contains(&node.span()) => flattener.output_path(origin, node).map(Some),
                None => flattener.structure(origin, node, false),
            },
        )
    }

    fn call(&mut self, origin: Origin, call: &Call) -> Written {
        let is_abstract = |node| {
            self.tree
                .child(self.tree.resolve(NodeInstance {
                    instance: origin.instance,
                    node,
                }))
                .is_some()
        };
        match (call.function(), origin.owner) {
            (Function::GetInput, _) => self.input(origin, call),
            (Function::GetProperty, _) => self.read(origin, Feature::Property, call.node, call.arguments),
            (Function::GetAttribute, _) => self.read(origin, Feature::Attribute, call.node, call.arguments),
            (Function::GetArtifact | Function::GetOperationOutput | Function::AvailableAllocation, _)
                if self.start(origin, call).is_some_and(is_abstract) =>
            {
                Err(self.refusal(
                    origin,
                    call.node,
                    "is about an abstract node itself, which will be gone",
                ))
            }
            (Function::Other, _) if call.bare_name() == "node_index" && self.is_of_abstract_node(origin) => {
                Ok(Some(Value::literal(0)))
            }
            (Function::Other, Owner::Relationship(id))
                if call.bare_name() == "relationship_index" && self.is_of_abstract_node(origin) =>
            {
                self.relationship_index(origin, id, call.node)
            }
            _ => self.structure(origin, call.node, true),
        }
    }

    /// An abstract node has one copy, whose index is 0, however many its parts have.
    fn is_of_abstract_node(&self, Origin { instance, owner, .. }: Origin) -> bool {
        let node = self.tree.model(instance).node_of(owner);
        node.is_some_and(|node| self.tree.child(NodeInstance { instance, node }).is_some())
    }

    /// The position of a relationship of an abstract node, which is another in the part that gets it.
    fn relationship_index(&mut self, origin: Origin, id: RelationshipId, call: &Node) -> Written {
        let topology = self.tree.model(origin.instance).topology;
        let relationship = &topology.relationships[id.0];
        let mut first = Some(0_u64);
        for other in topology.assignments(relationship.source, &relationship.assignment.name) {
            let count = other
                .assignment
                .count
                .as_ref()
                .map_or(Some(1), |count| count.text()?.parse().ok());
            match (other.id == id, first, count) {
                (true, Some(first), Some(1)) => return Ok(Some(Value::literal(first))),
                (true, Some(0), _) if !origin.is_moved => return Ok(Some(Value::of(call))),
                (true, ..) => break,
                _ => first = first.zip(count).map(|(first, count)| first.saturating_add(count)),
            }
        }
        Err(self.refusal(
            origin,
            call,
            "is in an assignment with a count, and would give other numbers in a part",
        ))
    }

    pub fn refusal(&self, origin: Origin, value: &Node, reason: &str) -> FlattenError {
        let region = self.tree.model(origin.instance).region(value.span());
        let (file, line) = (path::file_name(&region.file), region.start.line);
        FlattenError::new(format!("`{}` in line {line} of `{file}` {reason}", Value::of(value)))
    }

    /// A call that lacks an argument has no value, whereas a map or a list goes on without the part.
    pub fn structure(&mut self, origin: Origin, node: &Node, is_call: bool) -> Written {
        let flow = node.is_flow();
        if node.scalar().is_some() {
            return Ok(Some(self.spelling(origin.instance, node)));
        }
        if let Some(old) = node.as_list() {
            let items = self.each(origin, old)?;
            return Ok((!is_call || items.len() == old.len()).then_some(Value::List { items, flow }));
        }
        let mut entries = Vec::new();
        for entry in node.entries() {
            let value = match is_call && entry.value.as_list().is_some() {
                true => self.structure(origin, &entry.value, true)?,
                false => self.value(origin, &entry.value)?,
            };
            entries.extend(value.map(|value| (self.spelling(origin.instance, &entry.key), value)));
        }
        Ok((!is_call || !entries.is_empty()).then_some(Value::Map { entries, flow }))
    }

    pub fn each(&mut self, origin: Origin, nodes: &[Node]) -> Flat<Vec<Value>> {
        nodes
            .iter()
            .filter_map(|node| self.value(origin, node).transpose())
            .collect()
    }

    pub fn spelling(&self, instance: InstanceId, scalar: &Node) -> Value {
        let (tree, topology) = (self.tree, self.tree.model(instance).topology);
        let of_service = || {
            let definition = self
                .vocabulary
                .definition(tree.model(instance).entry().id, scalar.span())?;
            let node = topology
                .node_id(scalar.text()?)
                .filter(|&node| topology.name(node).span() == definition);
            match node {
                Some(node) => tree
                    .parts(tree.resolve(NodeInstance { instance, node }))
                    .first()
                    .map(|&part| tree.name(part)),
                None => tree.renamed_at(instance, definition),
            }
        };
        self.vocabulary
            .spelling(scalar.span())
            .or_else(of_service)
            .map_or_else(|| Value::of(scalar), Value::text)
    }

    fn input(&mut self, origin: Origin, call: &Call) -> Written {
        let (instance, model) = (origin.instance, self.tree.model(origin.instance));
        let Some(name) = call.head() else {
            return match self.tree.parent(instance) {
                Some(_) => Err(self.refusal(origin, call.node, "computes the name of an input that will be gone")),
                None => self.structure(origin, call.node, true),
            };
        };
        let mut steps = self.each(origin, &call.arguments[1..])?;
        // `INDEX` is what 1.3 has for `$node_index`.
        if !model.language().has_traversal_paths && self.is_of_abstract_node(origin) {
            for step in steps.iter_mut().filter(|step| step.as_text() == Some("INDEX")) {
                *step = Value::literal(0);
            }
        }
        let read = |name: &str, steps: Vec<Value>| {
            let is_list = call
                .node
                .entries()
                .first()
                .is_some_and(|entry| entry.value.as_list().is_some());
            let path = Value::list([Value::text(name)].into_iter().chain(steps)).in_flow();
            let mut written = Value::of(call.node);
            written.put(&[&call.name], if is_list { path } else { Value::text(name) });
            Ok(Some(written))
        };
        if let Owner::Workflow(position) = origin.owner
            && let Some((definition, _)) = model.topology.workflow_inputs[position].get_key_value(&name)
        {
            return read(self.workflow_input_name(instance, definition), steps);
        }
        let Some((input, parent)) = model.topology.inputs.get(&name).zip(self.tree.parent(instance)) else {
            self.service_inputs_read.insert(name.to_string());
            return read(&name, steps);
        };
        let mut value = None;
        for flow in model
            .flows(Feature::Property)
            .iter()
            .filter(|flow| flow.parameter.name() == input.name())
        {
            value = value.or(self.property(parent, &flow.member)?);
        }
        value = value
            .map(|value| self.with_implied(instance, value, &input.schema))
            .transpose()?;
        if let (None, Some(default)) = (&value, model.implied_value(input)) {
            value = self.moved(instance, default, Owner::Service, &input.schema)?;
        }
        if value.is_none() && input.needs_value() {
            value = Some(self.hoist(instance, input)?);
        }
        self.part(instance, value, &input.schema, steps)
    }

    pub fn workflow_input_name<'n>(&'n self, instance: InstanceId, definition: &'n Name) -> &'n str {
        self.workflow_inputs
            .get(&(instance, definition.span()))
            .map_or(definition.as_str(), String::as_str)
    }

    /// Makes an input that nothing feeds one of the new service, and gives a read of it.
    fn hoist(&mut self, instance: InstanceId, input: &Property) -> Flat<Value> {
        let (model, name) = (
            self.tree.model(instance),
            self.tree.renamed(instance, input.name()).to_owned(),
        );
        let written = model
            .entry()
            .document()
            .service_node()
            .and_then(|service| service.get("inputs")?.get(input.name()));
        if let Some(definition) = written
            .map(|node| self.rewrite(instance, node, Owner::Service))
            .transpose()?
            .flatten()
        {
            self.inputs.insert(name.clone(), definition);
        }
        let file = self.tree.file_name(instance);
        self.notes.insert(format!(
            "nothing feeds the input `{}` of `{file}`, so it is now the input `{name}`",
            input.name()
        ));
        self.service_inputs_read.insert(name.clone());
        Ok(Call::write("get_input", Value::Text(name), model.entry_version()))
    }

    /// The value that an abstract node gives to a property.
    pub fn property(&mut self, node_instance: NodeInstance, member: &Member) -> Written {
        let mut values = Vec::new();
        let model = self.tree.model(node_instance.instance);
        if let Some((property, written)) = model.written(node_instance.node, member) {
            let void = property
                .given()
                .filter(|_| model.implied_value(property).is_none())
                .map(Node::span);
            // Tools for 1.x take a property with nothing after its name as not given.
            let given = |value| {
                if Node::is_null(value) && model.language().null_means_unassigned {
                    model.implied_value(property)
                } else {
                    Some(value)
                }
            };
            for (value, owner) in written {
                let Some(value) = given(value).filter(|value| Some(value.span()) != void) else {
                    continue;
                };
                values.extend(self.moved(node_instance.instance, value, owner, &property.schema)?);
            }
        }
        Ok(if member.is_list() {
            Some(Value::list(values).in_flow())
        } else {
            values.pop()
        })
    }

    /// The node that the path of a call starts at.
    fn start(&self, origin: Origin, call: &Call) -> Option<NodeId> {
        let (model, head) = (self.tree.model(origin.instance), call.head()?);
        match (head.as_str(), origin.owner) {
            ("TARGET", Owner::Relationship(id)) => model.topology.relationships[id.0].target.node(),
            (word, owner) if KEYWORDS.contains(&word) => model.node_of(owner),
            (name, _) => model.topology.node_id(name),
        }
    }

    /// Writes out what the type of a value implies: that it is text, and the defaults that a derived data type has
    /// changed. The place that the value goes to may be of the parent type, or of none.
    fn with_implied(&mut self, instance: InstanceId, mut value: Value, schema: &Schema) -> Flat<Value> {
        let model = self.tree.model(instance);
        let form = model.types.form(schema);
        if let (Value::Literal(text), Form::Primitive(Primitive::String | Primitive::Version)) = (&value, form) {
            return Ok(Value::text(text));
        }
        if value.as_text().is_some() || function_of(&value, model.entry_version()).is_some() {
            return Ok(value);
        }
        self.limited(|flattener| {
            if let (Form::Record(members), Value::Map { .. }) = (form, &value) {
                for (name, property) in &members.properties {
                    if let (None, Some(default)) = (value.get(name), model.implied_value(property))
                        && (property.refines.is_some() || flattener.writes_all_defaults)
                        && let Some(default) = flattener.rewrite(instance, default, Owner::Type)?
                    {
                        value.add(&[], Value::text(name), default);
                    }
                }
            }
            let parts: Vec<(Option<&str>, &mut Value)> = match &mut value {
                Value::List { items, .. } => items.iter_mut().map(|item| (None, item)).collect(),
                Value::Map { entries, .. } => entries.iter_mut().map(|(key, part)| (key.as_text(), part)).collect(),
                _ => Vec::new(),
            };
            for (key, part) in parts {
                let old = std::mem::replace(part, Value::Null);
                *part = flattener.with_implied(instance, old, form.entry(key))?;
            }
            Ok(value)
        })
    }

    /// The part of a value that some steps lead to. `schema` is one of the instance.
    pub fn part(&mut self, instance: InstanceId, value: Option<Value>, schema: &Schema, steps: Vec<Value>) -> Written {
        let Some((step, rest)) = steps.split_first() else {
            return Ok(value);
        };
        let Some(mut value) = value else { return Ok(None) };
        let model = self.tree.model(instance);
        let function = function_of(&value, model.entry_version());
        if let Some(name) = function.filter(|name| {
            matches!(
                name.trim_start_matches('$'),
                "get_input" | "get_property" | "get_attribute"
            )
        }) {
            let path = value.get(name).map_or(&[][..], |path| {
                if path.as_text().is_some() {
                    std::slice::from_ref(path)
                } else {
                    path.items()
                }
            });
            return Ok(Some(
                Value::map([(name, Value::list([path, &steps].concat()).in_flow())]).in_flow(),
            ));
        }
        let is_computed = |word: &&str| Call::is_function(word, model.entry_version()) || *word == "INDEX";
        let Some(word) = step.as_text().filter(|word| function.is_none() && !is_computed(word)) else {
            return Err(FlattenError::new(format!(
                "the part `{step}` of `{value}` is read, which no TOSCA function can say"
            )));
        };
        let form = model.types.form(schema);
        let key = word
            .parse()
            .ok()
            .filter(|_| !value.items().is_empty())
            .map_or(Step::from(word), Step::Index);
        let whole = value.to_string();
        let mut inner = value.take(&Path(vec![key]));
        if let (None, Form::Record(members)) = (&inner, form)
            && let Some(property) = members.properties.get(word)
            && let Some(default) = model.implied_value(property)
        {
            inner = self.moved(instance, default, Owner::Type, &property.schema)?;
        }
        if inner.is_none() && !matches!(form, Form::Record(_)) {
            return Err(FlattenError::new(format!(
                "the part `{word}` of `{whole}` is read, but there is none"
            )));
        }
        self.part(instance, inner, form.entry(Some(word)), rest.to_vec())
    }
}

/// The name of the function that a value calls.
fn function_of(value: &Value, version: Version) -> Option<&str> {
    let [(name, _)] = value.entries() else { return None };
    name.as_text().filter(|name| Call::is_function(name, version))
}
