//! Writes the keys of Compose as the properties that the profile defines for them, and the rest under `other_keys`.

use tela_text::collections::HashSet;
use tela_text::{Span, is_variable_name};
use tela_tosca::compose::{COMPOSE_KEY, OTHER_KEYS, key_of_property};
use tela_tosca::types::{Members, Primitive, Schema, ValueShape};
use tela_yaml::{Entry, Node, ScalarKind, Step, Value};

use super::inputs::escaped;
use super::{ImportResult, Importer, refuse};
use crate::compose::notation::{Spelling, is_string_only_in_yaml_1_2, survives_without_quotes};
use crate::compose::places::Place;
use crate::compose::variables::{self, Piece};

/// The entries of a map that has the type of a node, a relationship or a data type.
#[derive(Default)]
pub(super) struct Record {
    pub properties: Vec<(Value, Value)>,
    pub other_keys: Vec<(Value, Value)>,
}

/// An entry of a map of texts, which Compose also writes as an item `KEY=VALUE`.
struct Assignment<'a> {
    key: &'a str,
    value: AssignedValue<'a>,
    step: Step,
    span: Span,
}

enum AssignedValue<'a> {
    Scalar(&'a Node),
    AfterEqualsSign(&'a str),
    PassedThrough,
}

impl<'a> Importer<'a> {
    /// The properties for some entries. An entry that names other nodes becomes requirements instead.
    pub(super) fn record(&mut self, entries: &[&'a Entry], members: &Members, place: &Place) -> ImportResult<Value> {
        let mut record = Record::default();
        for entry in entries {
            let Some(key) = entry.key.text() else {
                return refuse(entry.key.span(), "a key must be a text");
            };
            if !self.add_relationships(key, &entry.value, &mut record, place)? {
                self.add_entry(key, &entry.value, members, &mut record, place)?;
            }
        }

        let Record {
            mut properties,
            other_keys,
        } = record;
        if !other_keys.is_empty() {
            properties.push((Value::text(OTHER_KEYS), block_map(other_keys)));
        }
        Ok(block_map(properties))
    }

    fn add_entry(
        &mut self,
        key: &str,
        value: &'a Node,
        members: &Members,
        record: &mut Record,
        place: &Place,
    ) -> ImportResult<()> {
        // The parts of a short mount have no keys of their own in Compose, and `mounts` is written with the relationships.
        let is_candidate = |name: &str| {
            key_of_property(name) == key && ![OTHER_KEYS, COMPOSE_KEY, "mounts", "options"].contains(&name)
        };
        let mut properties = members.properties.iter();
        match properties.find(|(name, property)| is_candidate(name) && self.fits(key, value, &property.schema)) {
            Some((name, property)) => {
                let place = place.join_each(key, name.as_str());
                self.moves.add(&place.compose, &place.tosca);
                record
                    .properties
                    .push((Value::text(name), self.typed(value, &property.schema, &place)?));
            }
            None => {
                let place = place.under(OTHER_KEYS).join(key);
                self.moves.add(&place.compose, &place.tosca);
                record.other_keys.push((escaped(key), self.untyped(value, &place)?));
            }
        }
        Ok(())
    }

    /// Whether a property can have a value so that an export gives that value again.
    fn fits(&self, key: &str, value: &'a Node, schema: &Schema) -> bool {
        match self.profile.types.shape(schema) {
            ValueShape::Primitive(Primitive::Boolean) => value.is(ScalarKind::Boolean),
            ValueShape::Primitive(Primitive::Integer) => value.is(ScalarKind::Integer) && is_text(value),
            ValueShape::List(entry) => match value.as_list() {
                Some(items) => items.iter().all(|item| self.fits("", item, entry)),
                None => key == "env_file" && is_text(value),
            },
            ValueShape::Map { .. } => assignments(key, value).is_some(),
            ValueShape::Record(_) => value.as_map().is_some() || (key == "build" && is_text(value)),
            _ => is_text(value),
        }
    }

    /// The value of a property that [fits](Self::fits) it.
    fn typed(&mut self, value: &'a Node, schema: &Schema, place: &Place) -> ImportResult<Value> {
        match self.profile.types.shape(schema) {
            ValueShape::Primitive(Primitive::Boolean | Primitive::Integer) => self.untyped(value, place),
            ValueShape::List(entry) => {
                let written = value.as_list().unwrap_or(std::slice::from_ref(value));
                let mut items = Vec::new();
                for (index, item) in written.iter().enumerate() {
                    items.push(self.typed(item, entry, &place.join(index))?);
                }
                Ok(Value::List {
                    items,
                    flow: value.is_flow(),
                })
            }
            ValueShape::Map { .. } => self.map_of_texts(value, place),
            ValueShape::Record(members) => match value.as_map() {
                Some(entries) => self.record(&entries.iter().collect::<Vec<_>>(), members, place),
                None => Ok(Value::map([("context", self.scalar_as_text(value, place)?)]).in_flow()),
            },
            _ => self.scalar_as_text(value, place),
        }
    }

    fn map_of_texts(&mut self, map: &'a Node, place: &Place) -> ImportResult<Value> {
        if map.as_list().is_some() {
            self.template.notation.add(Spelling::List, place);
        }
        let key = match place.compose.0.last() {
            Some(Step::Key(key)) => key,
            _ => "",
        };
        let mut entries = Vec::new();
        for assignment in assignments(key, map).unwrap_or_default() {
            let entry_place = place.join(assignment.key);
            self.moves.add(&place.compose.join(assignment.step), &entry_place.tosca);
            let value = match assignment.value {
                AssignedValue::Scalar(scalar) => self.scalar_as_text(scalar, &entry_place)?,
                AssignedValue::AfterEqualsSign(text) => self.text(text, assignment.span, &entry_place)?,
                AssignedValue::PassedThrough => self.inputs.passed_through(assignment.key).unwrap_or(Value::Null),
            };
            entries.push((escaped(assignment.key), value));
        }
        Ok(block_map(entries))
    }

    /// A value under `other_keys`. Only its variables change.
    pub(super) fn untyped(&mut self, value: &'a Node, place: &Place) -> ImportResult<Value> {
        let flow = value.is_flow();
        match (value.scalar(), value.as_list()) {
            (Some((text, _)), _) if is_string_only_in_yaml_1_2(value) => Ok(Value::literal(text)),
            (Some((text, ScalarKind::String)), _) => self.text(text, value.span(), place),
            (Some((text, ScalarKind::Boolean)), _) => Ok(Value::Literal(text.to_lowercase())),
            (Some(_), _) => Ok(Value::of(value)),
            (None, Some(written)) => {
                let items = written
                    .iter()
                    .enumerate()
                    .map(|(index, item)| self.untyped(item, &place.join(index)));
                Ok(Value::List {
                    items: items.collect::<ImportResult<_>>()?,
                    flow,
                })
            }
            (None, None) => {
                let mut entries = Vec::new();
                for entry in value.entries() {
                    let key = entry.key.text().unwrap_or_default();
                    let new_key = if entry.key.is(ScalarKind::String) {
                        escaped(key)
                    } else {
                        Value::of(&entry.key)
                    };
                    entries.push((new_key, self.untyped(&entry.value, &place.join(key))?));
                }
                Ok(Value::Map { entries, flow })
            }
        }
    }

    fn scalar_as_text(&mut self, scalar: &'a Node, place: &Place) -> ImportResult<Value> {
        if !scalar.is(ScalarKind::String) {
            self.template.notation.add(Spelling::Unquoted, place);
        }
        self.text(scalar.text().unwrap_or_default(), scalar.span(), place)
    }

    /// A string, or a part of the string at `span`.
    pub(super) fn text(&mut self, text: &'a str, span: Span, place: &Place) -> ImportResult<Value> {
        if variables::parse(text).is_some_and(|pieces| pieces.contains(&Piece::SingleDollar)) {
            self.template.notation.add(Spelling::SingleDollars, place);
        }
        match self.inputs.text(text) {
            Some(value) => Ok(value),
            None => refuse(
                span,
                "this has a malformed variable, or over 16 nested ones. A `$` that starts none is written `$$`",
            ),
        }
    }
}

fn block_map(entries: Vec<(Value, Value)>) -> Value {
    Value::Map { entries, flow: false }
}

/// Whether Compose takes a scalar for the text that it is written as.
fn is_text(value: &Node) -> bool {
    match value.scalar() {
        Some((_, ScalarKind::String)) => !is_string_only_in_yaml_1_2(value),
        Some((text, _)) => survives_without_quotes(text),
        None => false,
    }
}

/// The entries of the map under `key`, or `None` if a map of texts cannot have them all.
fn assignments<'a>(key: &str, map: &'a Node) -> Option<Vec<Assignment<'a>>> {
    let passed_through =
        |name: &str| (key != "labels" && is_variable_name(name)).then_some(AssignedValue::PassedThrough);
    let mut assignments = Vec::new();
    for (index, item) in map.items().iter().enumerate() {
        let text = item.text().filter(|_| item.is(ScalarKind::String))?;
        let (key, value) = match text.split_once('=') {
            // Only a list can have a variable in a key.
            Some((key, _)) if key.contains('$') => return None,
            Some((key, value)) => (key, AssignedValue::AfterEqualsSign(value)),
            None => (text, passed_through(text)?),
        };
        assignments.push(Assignment {
            key,
            value,
            step: index.into(),
            span: item.span(),
        });
    }
    for entry in map.entries() {
        let key = entry.key.text()?;
        let value = match &entry.value {
            null if null.is_null() => passed_through(key)?,
            scalar => is_text(scalar).then_some(AssignedValue::Scalar(scalar))?,
        };
        assignments.push(Assignment {
            key,
            value,
            step: key.into(),
            span: entry.value.span(),
        });
    }

    let mut keys = HashSet::default();
    let are_distinct = assignments.iter().all(|assignment| keys.insert(assignment.key));
    (are_distinct && map.scalar().is_none()).then_some(assignments)
}
