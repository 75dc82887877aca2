//! Writes the properties of the profile as the keys of Compose, together with what is under `other_keys`.

use tela_text::Span;
use tela_tosca::ast::unescape_dollar;
use tela_tosca::compose::{
    COMPOSE_KEY, Inexpressible, MAX_DEPTH, OTHER_KEYS, ShortMount, is_volume_name, key_of_property,
};
use tela_tosca::topology::Owner;
use tela_tosca::types::{Members, Primitive, Property, Schema, ValueShape};
use tela_yaml::{Name, Node, Path, ScalarKind, Value};

use super::{ExportResult, Exporter, inexpressible};
use crate::compose::notation::{Spelling, is_string_only_in_yaml_1_2, survives_without_quotes};
use crate::compose::places::Place;
use crate::compose::variables;

impl Exporter<'_, '_> {
    /// The map for the properties of a node, a relationship, a policy or a data type. The assigned ones come first.
    pub(super) fn record(
        &mut self,
        assigned: &[(Name, Node)],
        members: &Members,
        owner: Owner,
        place: &Place,
    ) -> ExportResult<Value> {
        let mut values: Vec<(&Name, &Property, &Node)> = Vec::new();
        for (name, yaml) in assigned {
            let Some(property) = members.properties.get(name) else {
                return inexpressible(
                    name.span(),
                    format!("its type has no property `{name}`. Other keys of Compose go under `{OTHER_KEYS}`"),
                );
            };
            values.push((name, property, property.fixed.as_ref().unwrap_or(yaml)));
        }
        for (name, property) in &members.properties {
            let is_assigned = assigned.iter().any(|(assigned, _)| assigned == name);
            values.extend(
                self.model
                    .implied_value(property)
                    .filter(|_| !is_assigned)
                    .map(|yaml| (name, &**property, yaml)),
            );
        }
        // A property that a derived type adds has an effect only through the functions that read it.
        let scope = &self.model.types.scope;
        values.retain(|(name, property, yaml)| {
            scope.file(property.original_name().span().file).is_builtin()
                && name.as_str() != COMPOSE_KEY
                && !yaml.is_null()
        });
        values.sort_by_key(|(name, ..)| name.as_str() == OTHER_KEYS);

        let mut map = Value::map([]);
        for (name, property, yaml) in values {
            if name.as_str() == OTHER_KEYS {
                let other_keys = place.under(OTHER_KEYS);
                for (key, value) in self.value(yaml, Schema::unknown(), owner, &other_keys)?.entries() {
                    let key = key.as_text().unwrap_or_default();
                    self.moves.add(&other_keys.tosca.join(key), &place.compose.join(key));
                    add_key(&mut map, key, value.clone(), yaml.span())?;
                }
            } else {
                let key = key_of_property(name);
                let place = place.join_each(key, name.as_str());
                self.moves.add(&place.tosca, &place.compose);
                add_key(
                    &mut map,
                    key,
                    self.value(yaml, &property.schema, owner, &place)?,
                    yaml.span(),
                )?;
            }
        }
        Ok(map)
    }

    fn value(&mut self, yaml: &Node, schema: &Schema, owner: Owner, place: &Place) -> ExportResult<Value> {
        if place.compose.len() > MAX_DEPTH {
            return Err(Inexpressible::cycle(yaml));
        }
        let (yaml, owner) = self.reader.follow(yaml, owner)?;
        let shape = self.model.types.shape(schema);
        if yaml.scalar().is_some() || self.model.call_at(&yaml).is_some() {
            return self.scalar(&yaml, shape, owner, place);
        }
        if let Some(written) = yaml.as_list() {
            let mut items = Vec::new();
            for (index, item) in written.iter().enumerate() {
                items.push(self.value(item, shape.entry_schema(None), owner, &place.join(index))?);
            }
            let are_records = matches!(self.model.types.shape(shape.entry_schema(None)), ValueShape::Record(_));
            return Ok(Value::List {
                items,
                flow: yaml.is_flow() && !are_records,
            });
        }

        let ValueShape::Record(members) = shape else {
            return self.map(&yaml, shape, owner, place);
        };
        let entries = yaml
            .entries()
            .iter()
            .filter_map(|entry| Some((entry.key.name()?, entry.value.clone())));
        let record = self.record(&entries.collect::<Vec<_>>(), members, owner, place)?;
        match self.model.types.compose_name(members.type_id) {
            Some("Mount") => write_mount(record, yaml.span()),
            _ => Ok(record),
        }
    }

    fn map(&mut self, map: &Node, shape: ValueShape, owner: Owner, place: &Place) -> ExportResult<Value> {
        let can_pass_through =
            matches!(shape, ValueShape::Map { .. }) && place.compose.0.last() != Some(&"labels".into());
        let mut entries = Vec::new();
        for entry in map.entries() {
            let written_key = entry.key.text().unwrap_or_default();
            let key = unescape_dollar(written_key);
            let is_passed_through = can_pass_through
                && self.model.call_at(&entry.value).is_some()
                && variables::is_passed_through(self.model, &self.reader.text(&entry.value, owner)?, key);
            let value = if is_passed_through {
                Value::Null
            } else {
                self.value(
                    &entry.value,
                    shape.entry_schema(None),
                    owner,
                    &place.join_each(key, written_key),
                )?
            };
            let is_text = entry.key.is(ScalarKind::String) || !matches!(shape, ValueShape::Unknown);
            entries.push((
                if is_text {
                    Value::text(key)
                } else {
                    Value::of(&entry.key)
                },
                value,
            ));
        }

        let as_items = || {
            entries
                .iter()
                .map(|(key, value)| as_item(key.as_text()?, value))
                .collect::<Option<Vec<_>>>()
        };
        let Some(items) = self.notation.has(Spelling::List, place).then(as_items).flatten() else {
            return Ok(Value::Map {
                entries,
                flow: map.is_flow(),
            });
        };
        for (index, entry) in map.entries().iter().enumerate() {
            self.moves.add(
                &place.tosca.join(entry.key.text().unwrap_or_default()),
                &place.compose.join(index),
            );
        }
        Ok(Value::list(items))
    }

    fn scalar(&mut self, yaml: &Node, shape: ValueShape, owner: Owner, place: &Place) -> ExportResult<Value> {
        let wants_text = matches!(shape, ValueShape::Primitive(Primitive::String));
        match yaml.scalar() {
            Some((_, ScalarKind::Null)) => return Ok(Value::Null),
            Some((text, kind)) if !wants_text && (kind != ScalarKind::String || is_string_only_in_yaml_1_2(yaml)) => {
                return Ok(Value::literal(text));
            }
            _ => {}
        }
        let single_dollars = self.notation.has(Spelling::SingleDollars, place);
        let text = variables::write(self.model, &self.reader.text(yaml, owner)?, single_dollars);
        match text {
            Ok(text) if self.notation.has(Spelling::Unquoted, place) && survives_without_quotes(&text) => {
                Ok(Value::Literal(text))
            }
            Ok(text) => Ok(Value::Text(text)),
            Err(reason) => inexpressible(yaml.span(), reason),
        }
    }
}

/// An entry of a map of texts as an item of a list, unless Compose would then read another key.
fn as_item(key: &str, value: &Value) -> Option<Value> {
    match value {
        _ if key.contains(['=', '$']) => None,
        Value::Null => Some(Value::text(key)),
        _ => Some(Value::Text(format!("{key}={}", value.as_text()?))),
    }
}

/// Adds an entry to a map. If it has the key already, two lists or two maps are joined.
pub(super) fn add_key(map: &mut Value, key: &str, value: Value, span: Span) -> ExportResult<()> {
    let Some(existing) = map
        .at_mut(&Path::of(&[key]))
        .filter(|existing| !existing.is_null_or_empty())
    else {
        map.set_at_keys(&[key], value);
        return Ok(());
    };
    match (existing, value) {
        (_, value) if value.is_null_or_empty() => {}
        (Value::List { items, .. }, Value::List { items: more, .. }) => items.extend(more),
        (existing @ Value::Map { .. }, Value::Map { entries, .. }) => {
            for (key, value) in entries {
                add_key(existing, key.as_text().unwrap_or_default(), value, span)?;
            }
        }
        _ => return inexpressible(span, format!("it has two values for the key `{key}`")),
    }
    Ok(())
}

/// Writes a mount in the short syntax if that can say it, and if it has no `type`.
pub(super) fn write_mount(mut mount: Value, span: Span) -> ExportResult<Value> {
    if mount.get("type").is_none() {
        if let Some(short) = short_mount(&mount) {
            return Ok(Value::Text(short));
        }
        let source = mount.get("source").and_then(Value::as_text);
        let kind = if source.is_none_or(is_volume_name) {
            "volume"
        } else {
            "bind"
        };
        mount.set_at_keys(&["type"], Value::text(kind));
    }
    if mount.get("options").is_some() {
        return inexpressible(
            span,
            format!("a mount in the long syntax has no `options`. Write them under `{OTHER_KEYS}`"),
        );
    }
    Ok(mount.with_key_order(&["type", "source", "target"]))
}

fn short_mount(mount: &Value) -> Option<String> {
    let is_short_key = |key: &Value| matches!(key.as_text(), Some("source" | "target" | "read_only" | "options"));
    let text_of = |key: &str| mount.get(key).and_then(Value::as_text);
    let read_only = match text_of("read_only") {
        None | Some("false") => None,
        Some("true") => Some("ro"),
        Some(_) => return None,
    };
    let modes: Vec<&str> = read_only.into_iter().chain(text_of("options")).collect();
    let mode = (!modes.is_empty()).then(|| modes.join(","));
    let parts = ShortMount {
        source: text_of("source"),
        target: text_of("target")?,
        mode: mode.as_deref(),
    };

    let written: Vec<&str> = [parts.source, Some(parts.target), parts.mode]
        .into_iter()
        .flatten()
        .collect();
    let written = written.join(":");
    (mount.entries().iter().all(|(key, _)| is_short_key(key)) && ShortMount::parse(&written) == parts)
        .then_some(written)
}
