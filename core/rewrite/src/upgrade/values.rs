//! Values, which 2.0 is stricter about, and the functions in them.

use tela_tosca::ast::condition::call;
use tela_tosca::ast::{Call, Function, TypeKind};
use tela_tosca::grammar::Version;
use tela_tosca::grammar::sections::PARAMETER;
use tela_tosca::topology::{Owner, Read};
use tela_tosca::types::{Form, Kinds, Primitive, Schema, Timestamp, Units};
use tela_yaml::{Entry, Node, Path, ScalarKind, Value};

use super::upgrader::Upgrader;

impl Upgrader<'_> {
    /// Anything that has no keynames: a value, a name, or a collection of them.
    pub(super) fn data(&mut self, node: &Node) -> Value {
        if let Some(owner) = self.output_owner(node) {
            return Value::List {
                items: self.path(Function::GetAttribute, node.items(), owner),
                flow: node.is_flow(),
            };
        }
        if let Some(path) = self.moved_path(node) {
            return path;
        }
        match (self.site(node), self.names.meaning(node), node.as_list()) {
            (Some(site), ..) => self.value(node, &site.schema, site.owner),
            (_, Some(id), _) => self.type_name(node, id),
            (.., Some(items)) => Value::List {
                items: items.iter().map(|item| self.data(item)).collect(),
                flow: node.is_flow(),
            },
            _ => self.each(node, |this, _, value| this.data(value)),
        }
    }

    /// What `SELF` is, if a list is the path of the attribute that an output goes to (1.3 section 3.6.15).
    fn output_owner(&self, list: &Node) -> Option<Owner> {
        let paths = list.as_list().map_or(&[][..], |_| &self.model.topology.output_paths);
        let owners = paths
            .iter()
            .filter(|(path, _)| path.span() == list.span())
            .map(|&(_, owner)| owner);
        owners.min_by_key(|&owner| !self.is_current(owner))
    }

    /// In 1.x an attribute's value may come with a description.
    pub(super) fn given<'n>(&self, assigned: &'n Node) -> &'n Node {
        assigned
            .get("value")
            .filter(|value| self.site(value).is_some())
            .unwrap_or(assigned)
    }

    /// Tools for 1.x take a property with nothing after its name as not given.
    pub(super) fn assignments(&mut self, map: &Node) -> Value {
        let mut new = self.data(map);
        for Entry { key, value } in map.entries().iter().filter(|entry| entry.value.is_null()) {
            let form = self.site(value).map(|site| self.model.types.form(&site.schema));
            if !matches!(form, None | Some(Form::Unknown | Form::Primitive(Primitive::Nil))) {
                self.remark(
                    key,
                    format!(
                        "`{}` has no value, which 2.0 does not allow, so it is left out",
                        key.text().unwrap_or_default()
                    ),
                );
                new.take(&Path::of(&[key.text().unwrap_or_default()]));
            }
        }
        new
    }

    /// In 1.x, people define an input again where they give it a value. In 2.0 that map would be the value.
    pub(super) fn operation_inputs(&mut self, inputs: &Node) -> Value {
        let mut new = self.each(inputs, |this, name, given| {
            let value = given
                .get("value")
                .or(given.get("default"))
                .filter(|_| this.is_definition(given));
            let Some((value, site)) = value.zip(this.site(given)) else {
                return this.data(given);
            };
            this.remark(
                name,
                "a template cannot define an input in 2.0, so only its value is kept",
            );
            let data_type = given.get("type").and_then(Node::name);
            let data_type = data_type.and_then(|name| this.model.types.lookup(&name, TypeKind::Data).found());
            this.value(
                value,
                &Schema {
                    data_type,
                    ..Schema::default()
                },
                site.owner,
            )
        });
        for Entry { key, value } in inputs.entries() {
            if self.is_definition(value) && value.get("value").or(value.get("default")).is_none() {
                self.remark(
                    key,
                    "a template cannot define an input in 2.0, and this one has no value, so it is left out",
                );
                new.take(&Path::of(&[key.text().unwrap_or_default()]));
            }
        }
        new
    }

    /// By the specification, what a template gives to an input is its value (1.3 section 3.6.17). So a map is taken for
    /// a definition only if it names a data type, and has nothing that a definition would not.
    fn is_definition(&self, map: &Node) -> bool {
        let is_keyname = |entry: &Entry| PARAMETER.all().any(|keyname| entry.key.text() == Some(keyname.name));
        let type_name = map.get("type").and_then(Node::name);
        type_name.is_some_and(|name| self.model.types.lookup(&name, TypeKind::Data).found().is_some())
            && map.entries().iter().all(is_keyname)
    }

    pub(super) fn value(&mut self, node: &Node, schema: &Schema, owner: Owner) -> Value {
        let form = self.model.types.form(schema);
        if let Some(old) = Call::of(node, self.model.version(node.span())).filter(|call| !is_data(call, form)) {
            let new = self.call(&old, owner);
            // Tools for 1.x turn a number into text where text is wanted.
            let is_converted = matches!(form, Form::Primitive(Primitive::String))
                && matches!(self.model.topology.read(self.model.types, &old, owner),
                    Read::Value { schema, .. } if !self.model.types.kinds(&schema).may_be(Kinds::STRING.or(Kinds::LIST).or(Kinds::MAP)));
            return if is_converted { call("concat", [new]) } else { new };
        }
        if let Some(text) = node.text() {
            return self.scalar(node, text, form);
        }
        if let Some(items) = node.as_list() {
            let items = items.iter().map(|item| match item.text() {
                Some("UNBOUNDED") if matches!(form, Form::Primitive(Primitive::Range)) => {
                    self.remark(
                        item,
                        "a range has two numbers in 2.0, so `UNBOUNDED` is now the largest integer",
                    );
                    Value::literal(i64::MAX)
                }
                _ => self.value(item, form.entry(None), owner),
            });
            return Value::List {
                items: items.collect(),
                flow: node.is_flow(),
            };
        }
        let Some(entries) = node.as_map() else {
            return Value::Null;
        };
        let entries = entries.iter().map(|Entry { key, value }| {
            (
                self.key(key, form, owner),
                self.value(value, form.entry(key.text()), owner),
            )
        });
        Value::Map {
            entries: entries.collect(),
            flow: node.is_flow(),
        }
    }

    /// The keys of a 2.0 map are strings (section 9.3).
    fn key(&mut self, key: &Node, map: Form, owner: Owner) -> Value {
        match (map, key.text()) {
            (Form::Map { .. }, Some(text)) => self.scalar(key, text, Form::Primitive(Primitive::String)),
            _ => self.value(key, Schema::unknown(), owner),
        }
    }

    fn scalar(&mut self, node: &Node, text: &str, form: Form) -> Value {
        let is_string = node.is(ScalarKind::String);
        let is_number = matches!(ScalarKind::of_plain(text), ScalarKind::Integer | ScalarKind::Float);
        let new = match form {
            Form::Primitive(Primitive::Boolean) if let Some(value) = node.lax_boolean() => {
                return Value::literal(value);
            }
            Form::Primitive(Primitive::Integer | Primitive::Float) if is_number => return Value::literal(text),
            Form::Primitive(Primitive::Version) if !text.contains('.') => format!("{text}.0"),
            Form::Primitive(Primitive::Timestamp) if !Primitive::Timestamp.accepts(node, Version::V2_0) => {
                Timestamp::parse(text, Version::V1_3)
                    .and_then(Timestamp::in_utc)
                    .unwrap_or(text.to_owned())
            }
            Form::Scalar(units) => quantity(text, units).unwrap_or(text.to_owned()),
            _ if text.starts_with('$') && text.len() > 1 => format!("${text}"),
            Form::Primitive(Primitive::String | Primitive::Version) => text.to_owned(),
            _ if is_string => text.to_owned(),
            _ => return Value::of(node),
        };
        if is_string {
            self.respell(node, &new)
        } else {
            Value::Text(new)
        }
    }

    fn call(&mut self, old: &Call, owner: Owner) -> Value {
        let function = if old.name.as_str() == "get_input_artifact" {
            "get_input"
        } else {
            &old.name
        };
        let name = self.respell(old.name.node(), &format!("${function}"));
        let written = old.node.get(&old.name).unwrap_or(old.node);
        let like = |items: Vec<Value>| Value::List {
            items,
            flow: written.is_flow(),
        };
        let arguments = match (old.function(), old.bare_name()) {
            (Function::GetProperty | Function::GetAttribute, _) => {
                like(self.path(old.function(), old.arguments, owner))
            }
            (Function::GetInput, _) if written.as_list().is_some() => {
                like(old.arguments.iter().map(|step| self.step(step, owner)).collect())
            }
            (Function::GetArtifact, _) if let [head, name, location @ ..] = old.arguments => {
                if let Some(extra) = location.first() {
                    let rest = Value::list(location.iter().map(Value::of));
                    self.lose(
                        extra,
                        format!("`$get_artifact` takes no location in 2.0, so `{rest}` is left out"),
                    );
                }
                let path = self.path_to_artifact(head, name.text().unwrap_or_default(), owner);
                like(path.into_iter().chain([Value::of(name)]).collect())
            }
            (_, "concat") if written.as_list().is_some() => {
                like(old.arguments.iter().map(|part| self.part(part, owner)).collect())
            }
            (_, bare @ ("get_operation_output" | "get_nodes_of_type")) => {
                let advice = "it stays as a function that the processor has to provide";
                self.remark(old.name.node(), format!("2.0 has no `{bare}`; {advice}"));
                match old
                    .arguments
                    .split_first()
                    .filter(|_| old.function() == Function::GetOperationOutput)
                {
                    Some((head, rest)) => {
                        like(self.start(head).into_iter().chain(rest.iter().map(Value::of)).collect())
                    }
                    None => self.data(written),
                }
            }
            _ => self.value(written, Schema::unknown(), owner),
        };
        Value::Map {
            entries: vec![(name, arguments)],
            flow: old.node.is_flow(),
        }
    }

    fn part(&mut self, part: &Node, owner: Owner) -> Value {
        match self.value(part, Schema::unknown(), owner) {
            Value::Literal(text) => Value::Text(text),
            new => new,
        }
    }
}

/// Whether what looks like a call is a map with one entry, such as a credential with only its `token`. The functions on
/// strings all take a list.
fn is_data(call: &Call, form: Form) -> bool {
    let has_list = call
        .node
        .get(&call.name)
        .is_some_and(|arguments| arguments.as_list().is_some());
    let is_on_strings = ["concat", "join", "token"].contains(&call.bare_name());
    is_on_strings && !has_list && matches!(form, Form::Record(_) | Form::Map { .. })
}

/// A 2.0 scalar has a space before its unit, and the unit in its own case.
fn quantity(text: &str, units: &Units) -> Option<String> {
    let (amount, unit) = units.split(text);
    let similar = Vec::from_iter(units.names().filter(|name| name.eq_ignore_ascii_case(unit)));
    // Only in bit rates do units differ by case alone: `b` is a bit, and `B` a byte (1.3 section 3.3.6.7.3).
    let same = similar
        .iter()
        .find(|name| similar.len() == 1 || name.contains('B') == unit.contains('B'))?;
    Some(format!("{amount} {same}"))
}
