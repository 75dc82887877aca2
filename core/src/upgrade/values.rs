//! Values, which 2.0 is stricter about, and the functions in them.

use super::Upgrader;
use crate::grammar::Version;
use crate::model::condition::call;
use crate::model::{Call, Function};
use crate::topology::{Owner, Read};
use crate::types::{Form, Kinds, Primitive, Schema, Timestamp, Units};
use crate::yaml::{Entry, Node, Path, ScalarKind, Value};

impl Upgrader<'_> {
    /// Anything that has no keynames: a value, a name, or a collection of them.
    pub(super) fn data(&mut self, node: &Node) -> Value {
        if let Some(Some(settled)) = self.settled.get(&node.span()).filter(|_| node.text().is_some()) {
            return settled.clone();
        }
        match (self.sites.get(&node.span()).copied(), self.names.meaning(node), node.as_list()) {
            (Some(site), ..) => self.value(node, &site.schema, site.owner),
            (_, Some(id), _) => self.type_name(node, id),
            (.., Some(items)) => {
                Value::List { items: items.iter().map(|item| self.data(item)).collect(), flow: node.is_flow() }
            }
            _ => self.each(node, |this, _, value| this.data(value)),
        }
    }

    /// In 1.x an attribute's value may come with a description.
    pub(super) fn given<'n>(&self, assigned: &'n Node) -> &'n Node {
        assigned.get("value").filter(|value| self.sites.contains_key(&value.span())).unwrap_or(assigned)
    }

    /// Tools for 1.x take a property with nothing after its name as not given.
    pub(super) fn assignments(&mut self, map: &Node) -> Value {
        let mut new = self.data(map);
        for Entry { key, value } in map.entries().iter().filter(|entry| entry.value.is_null()) {
            let form = self.sites.get(&value.span()).map(|site| self.facts.types.form(&site.schema));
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
        self.each(inputs, |this, name, own| {
            let site = this.sites.get(&own.span()).copied();
            match (own.get("value").or(own.get("default")), site) {
                (Some(value), Some(site)) if own.get("type").is_some() || own.entries().len() == 1 => {
                    this.remark(name, "a template cannot define an input in 2.0, so only its value is kept");
                    this.value(value, Schema::unknown(), site.owner)
                }
                _ => this.data(own),
            }
        })
    }

    pub(super) fn value(&mut self, node: &Node, schema: &Schema, owner: Owner) -> Value {
        let form = self.facts.types.form(schema);
        if let Some(old) = Call::of(node, self.file.document().version) {
            let new = self.call(&old, owner);
            // Tools for 1.x turn a number into text where text is wanted.
            let is_converted = matches!(form, Form::Primitive(Primitive::String))
                && matches!(self.facts.topology.read(self.facts.types, &old, owner),
                    Read::Value { schema, .. } if !self.facts.types.kinds(&schema).may_be(Kinds::STRING.or(Kinds::LIST).or(Kinds::MAP)));
            return if is_converted { call("concat", [new]) } else { new };
        }
        if let Some(text) = node.text() {
            return self.scalar(node, text, form);
        }
        if let Some(items) = node.as_list() {
            let items = items.iter().map(|item| match item.text() {
                Some("UNBOUNDED") if matches!(form, Form::Primitive(Primitive::Range)) => {
                    self.remark(item, "a range has two numbers in 2.0, so `UNBOUNDED` is now the largest integer");
                    Value::literal(i64::MAX)
                }
                _ => self.value(item, form.entry(None), owner),
            });
            return Value::List { items: items.collect(), flow: node.is_flow() };
        }
        let Some(entries) = node.as_map() else { return Value::Null };
        let key_schema = if let Form::Map { key, .. } = form { key } else { Schema::unknown() };
        let entries = entries.iter().map(|Entry { key, value }| {
            (self.value(key, key_schema, owner), self.value(value, form.entry(key.text()), owner))
        });
        Value::Map { entries: entries.collect(), flow: node.is_flow() }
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
                Timestamp::parse(text, Version::V1_3).and_then(Timestamp::in_utc).unwrap_or(text.to_owned())
            }
            Form::Scalar(units) => quantity(text, units).unwrap_or(text.to_owned()),
            _ if text.starts_with('$') && text.len() > 1 => format!("${text}"),
            Form::Primitive(Primitive::String | Primitive::Version) => text.to_owned(),
            _ if is_string => text.to_owned(),
            _ => return Value::of(node),
        };
        if is_string { self.respell(node, &new) } else { Value::Text(new) }
    }

    fn call(&mut self, old: &Call, owner: Owner) -> Value {
        let name = self.respell(old.name.node(), &format!("${}", old.name));
        let written = old.node.get(&old.name).unwrap_or(old.node);
        let like = |items: Vec<Value>| Value::List { items, flow: written.is_flow() };
        let arguments = match (old.function(), old.bare_name()) {
            (Function::GetProperty | Function::GetAttribute, _) => like(self.path(old, owner)),
            (Function::GetArtifact, _) => {
                if let Some(extra) = old.arguments.get(2) {
                    let rest = Value::list(old.arguments[2..].iter().map(Value::of));
                    self.remark(extra, format!("`$get_artifact` takes no location in 2.0, so `{rest}` is left out"));
                }
                let name = old.arguments.get(1).map(Value::of);
                like(self.start(old.arguments.first()).into_iter().chain(name).collect())
            }
            (_, "concat") if written.as_list().is_some() => {
                like(old.arguments.iter().map(|part| self.part(part, owner)).collect())
            }
            (_, bare @ ("get_operation_output" | "get_nodes_of_type")) => {
                let advice = "it stays as a function that the processor has to provide";
                self.remark(old.name.node(), format!("2.0 has no `{bare}`; {advice}"));
                Value::of(written)
            }
            _ => self.value(written, Schema::unknown(), owner),
        };
        Value::Map { entries: vec![(name, arguments)], flow: old.node.is_flow() }
    }

    fn part(&mut self, part: &Node, owner: Owner) -> Value {
        match self.value(part, Schema::unknown(), owner) {
            Value::Literal(text) => Value::Text(text),
            new => new,
        }
    }
}

/// A 2.0 scalar has a space before its unit, and the unit in its own case.
fn quantity(text: &str, units: &Units) -> Option<String> {
    let (amount, unit) = units.split(text);
    let exact = units.names().find(|name| name == unit);
    Some(format!("{amount} {}", exact.or_else(|| units.names().find(|name| name.eq_ignore_ascii_case(unit)))?))
}
