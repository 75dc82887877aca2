//! Uses the data type of a value that moves: to write out what the type implies, and to pick a nested value.

use tela_tosca::ast::Call;
use tela_tosca::grammar::Version;
use tela_tosca::substitution::InstanceId;
use tela_tosca::topology::Owner;
use tela_tosca::types::{Members, Primitive, Schema, ValueShape};
use tela_yaml::{Path, Step, Value};

use crate::flatten::{DefaultsToWrite, FlattenError, FlattenResult, Flattener};

impl Flattener<'_> {
    /// Writes out what the schema of a value implies, since the value may move to a place that has the parent type, or
    /// no type. A string such as `1.10` is quoted, and a map gets the defaults that a derived data type has changed.
    pub(super) fn make_type_explicit(
        &mut self,
        instance: InstanceId,
        mut value: Value,
        schema: &Schema,
    ) -> FlattenResult<Value> {
        let model = self.tree.model(instance);
        let form = model.types.shape(schema);
        if let (Value::Literal(text), ValueShape::Primitive(Primitive::String | Primitive::Version)) = (&value, form) {
            return Ok(Value::text(text));
        }
        if value.as_text().is_some() || called_function(&value, model.entry_version()).is_some() {
            return Ok(value);
        }

        self.within_limits(|flattener| {
            if let (ValueShape::Record(members), Value::Map { .. }) = (form, &value) {
                flattener.add_defaults(instance, members, &mut value)?;
            }
            let children: Vec<(Option<&str>, &mut Value)> = match &mut value {
                Value::List { items, .. } => items.iter_mut().map(|item| (None, item)).collect(),
                Value::Map { entries, .. } => entries.iter_mut().map(|(key, child)| (key.as_text(), child)).collect(),
                _ => Vec::new(),
            };
            for (key, child) in children {
                let old = std::mem::replace(child, Value::Null);
                *child = flattener.make_type_explicit(instance, old, form.entry_schema(key))?;
            }
            Ok(value)
        })
    }

    /// Adds to `map` the defaults of the properties that it leaves out. `members` are those of its data type.
    fn add_defaults(&mut self, instance: InstanceId, members: &Members, map: &mut Value) -> FlattenResult<()> {
        let model = self.tree.model(instance);
        for (name, property) in &members.properties {
            let should_write = property.refines.is_some() || self.defaults_to_write == DefaultsToWrite::All;
            if should_write
                && map.get(name).is_none()
                && let Some(default) = model.implied_value(property)
                && let Some(default) = self.rewrite(instance, default, Owner::Type)?
            {
                map.push_entry(&[], Value::text(name), default);
            }
        }
        Ok(())
    }

    /// The value inside `value` that `steps` lead to. `schema` is that of `value`, and belongs to `instance`.
    ///
    /// With the step `port`, `{ port: 80 }` gives `80`, and `{ get_input: web }` gives `{ get_input: [web, port] }`.
    pub(super) fn nested_value(
        &mut self,
        instance: InstanceId,
        value: Option<Value>,
        schema: &Schema,
        steps: Vec<Value>,
    ) -> FlattenResult<Option<Value>> {
        let Some((step, later_steps)) = steps.split_first() else {
            return Ok(value);
        };
        let Some(mut value) = value else { return Ok(None) };
        let model = self.tree.model(instance);
        let version = model.entry_version();

        let function = called_function(&value, version);
        if let Some(function) = function
            && matches!(
                function.trim_start_matches('$'),
                "get_input" | "get_property" | "get_attribute"
            )
        {
            return Ok(Some(with_longer_path(&value, function, &steps)));
        }
        let is_constant = |word: &&str| !Call::is_function(word, version) && *word != "INDEX";
        let (None, Some(word)) = (function, step.as_text().filter(is_constant)) else {
            return Err(FlattenError::new(format!(
                "the part `{step}` of `{value}` is read, which no TOSCA function can say"
            )));
        };

        let key = match word.parse() {
            Ok(index) if !value.items().is_empty() => Step::Index(index),
            _ => Step::from(word),
        };
        let whole = value.to_string();
        let form = model.types.shape(schema);
        let child = match (value.take(&Path(vec![key])), form) {
            (Some(child), _) => Some(child),
            (None, ValueShape::Record(members)) => self.default_of_field(instance, members, word)?,
            (None, _) => {
                return Err(FlattenError::new(format!(
                    "the part `{word}` of `{whole}` is read, but there is none"
                )));
            }
        };
        self.nested_value(instance, child, form.entry_schema(Some(word)), later_steps.to_vec())
    }

    /// The default that a data type gives to its property `name`, rewritten for use somewhere else.
    fn default_of_field(
        &mut self,
        instance: InstanceId,
        members: &Members,
        name: &str,
    ) -> FlattenResult<Option<Value>> {
        if let Some(property) = members.properties.get(name)
            && let Some(default) = self.tree.model(instance).implied_value(property)
        {
            return self.rewrite_moved(instance, default, Owner::Type, &property.schema);
        }
        Ok(None)
    }
}

/// The name of the function that a value calls, if it is a call.
fn called_function(value: &Value, version: Version) -> Option<&str> {
    let [(name, _)] = value.entries() else { return None };
    name.as_text().filter(|name| Call::is_function(name, version))
}

/// Appends steps to the path of `call`, which is a call of `function`.
fn with_longer_path(call: &Value, function: &str, steps: &[Value]) -> Value {
    let path = match call.get(function) {
        Some(name) if name.as_text().is_some() => std::slice::from_ref(name),
        Some(path) => path.items(),
        None => &[],
    };
    Value::map([(function, Value::list([path, steps].concat()).in_flow())]).in_flow()
}
