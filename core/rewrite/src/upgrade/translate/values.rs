//! Translates values, which 2.0 is stricter about.
//!
//! | Type    | 1.x     | 2.0      |
//! |---------|---------|----------|
//! | boolean | `yes`   | `true`   |
//! | integer | `'5'`   | `5`      |
//! | string  | `5`     | `'5'`    |
//! | string  | `$HOME` | `$$HOME` |
//! | version | `2`     | `'2.0'`  |
//! | size    | `10gb`  | `10 GB`  |

use tela_tosca::ast::{Call, FunctionKind, TypeKind};
use tela_tosca::grammar::Version;
use tela_tosca::grammar::sections::PARAMETER;
use tela_tosca::project::TypeId;
use tela_tosca::topology::Owner;
use tela_tosca::types::{Primitive, Schema, Timestamp, Units, ValueShape};
use tela_yaml::{Entry, Node, Path, ScalarKind, Value};

use super::{Translator, list_like};

impl Translator<'_> {
    /// Translates a node that has no keynames: a value, a name, a path, or a collection of these.
    pub(super) fn translate_data(&mut self, node: &Node) -> Value {
        if let Some(owner) = self.owner_of_output_path(node) {
            list_like(
                node,
                self.translate_path(FunctionKind::GetAttribute, node.items(), owner),
            )
        } else if let Some(path) = self.relocated_script_path(node) {
            path
        } else if let Some(site) = self.site_of(node) {
            self.translate_value(node, &site.schema, site.owner)
        } else if let Some(id) = self.type_names.type_named_by(node) {
            self.translate_type_name(node, id)
        } else if let Some(items) = node.as_list() {
            list_like(node, items.iter().map(|item| self.translate_data(item)).collect())
        } else {
            self.map_values(node, |translator, _, value| translator.translate_data(value))
        }
    }

    /// If a node is the path of the attribute that an output is stored in (1.3 section 3.6.15), returns what `SELF` is
    /// there. If aliases share the path, the current template is preferred.
    fn owner_of_output_path(&self, node: &Node) -> Option<Owner> {
        node.as_list()?;
        let uses = self
            .model
            .topology
            .output_mappings
            .iter()
            .filter(|(path, _)| path.span() == node.span());
        uses.map(|&(_, owner)| owner)
            .min_by_key(|&owner| !self.is_current_owner(owner))
    }

    /// Translates the `attributes` of a template. In 1.x, a value may be written as `{ description: .., value: .. }`.
    pub(super) fn translate_attribute_assignments(&mut self, map: &Node) -> Value {
        self.map_values(map, |translator, _, assigned| {
            let inner_value = assigned
                .get("value")
                .filter(|value| translator.site_of(value).is_some());
            translator.translate_data(inner_value.unwrap_or(assigned))
        })
    }

    /// Translates the `properties` of a template. Tools for 1.x take a null property as not given.
    pub(super) fn translate_property_assignments(&mut self, map: &Node) -> Value {
        let mut new_map = self.translate_data(map);
        for Entry { key, value } in map.entries().iter().filter(|entry| entry.value.is_null()) {
            let form = self.site_of(value).map(|site| self.model.types.shape(&site.schema));
            let may_allow_null = matches!(
                form,
                None | Some(ValueShape::Unknown | ValueShape::Primitive(Primitive::Nil))
            );
            if !may_allow_null {
                let name = key.text().unwrap_or_default();
                self.remark(
                    key,
                    format!("`{name}` has no value, which 2.0 does not allow, so it is left out"),
                );
                new_map.take(&Path::of(&[name]));
            }
        }
        new_map
    }

    /// Translates the `inputs` of an interface or an operation in a template.
    ///
    /// In 1.x, people define an input again where they give it a value, as in `port: { type: integer, default: 80 }`.
    /// In 2.0 that whole map would be the value, so this becomes `port: 80`.
    pub(super) fn translate_input_assignments(&mut self, inputs: &Node) -> Value {
        let mut new_inputs = self.map_values(inputs, Self::translate_input_assignment);
        for Entry { key, value } in inputs.entries() {
            if self.type_of_input_definition(value).is_some() && value_of_input_definition(value).is_none() {
                self.remark(
                    key,
                    "a template cannot define an input in 2.0, and this one has no value, so it is left out",
                );
                new_inputs.take(&Path::of(&[key.text().unwrap_or_default()]));
            }
        }
        new_inputs
    }

    fn translate_input_assignment(&mut self, name: &Node, assigned: &Node) -> Value {
        if let Some(value) = value_of_input_definition(assigned)
            && let Some(data_type) = self.type_of_input_definition(assigned)
            && let Some(site) = self.site_of(assigned)
        {
            self.remark(
                name,
                "a template cannot define an input in 2.0, so only its value is kept",
            );
            let schema = Schema {
                data_type: Some(data_type),
                ..Schema::default()
            };
            return self.translate_value(value, &schema, site.owner);
        }
        self.translate_data(assigned)
    }

    /// If what a template assigns to an input is really a definition, returns the type in that definition.
    ///
    /// By the specification it is the value (1.3 section 3.6.17). So a map is taken for a definition only if it names a
    /// data type, and has no key that a definition could not have.
    fn type_of_input_definition(&self, assigned: &Node) -> Option<TypeId> {
        let type_name = assigned.get("type")?.name()?;
        let data_type = self.model.types.lookup(&type_name, TypeKind::Data).found()?;
        let is_keyname = |entry: &Entry| {
            PARAMETER
                .all_keynames()
                .any(|keyname| entry.key.text() == Some(keyname.name))
        };
        assigned.entries().iter().all(is_keyname).then_some(data_type)
    }

    /// Translates a value that has a schema. `owner` is what `SELF` means in it.
    pub(super) fn translate_value(&mut self, node: &Node, schema: &Schema, owner: Owner) -> Value {
        let form = self.model.types.shape(schema);
        if let Some(call) = Call::from_node(node, self.model.version_at(node.span()))
            && !only_looks_like_call(&call, form)
        {
            self.translate_call_as(&call, form, owner)
        } else if let Some(text) = node.text() {
            self.translate_scalar(node, text, form)
        } else if let Some(items) = node.as_list() {
            list_like(
                node,
                items
                    .iter()
                    .map(|item| self.translate_item(item, form, owner))
                    .collect(),
            )
        } else if let Some(entries) = node.as_map() {
            let entries = entries.iter().map(|Entry { key, value }| {
                let new_key = self.translate_key(key, form, owner);
                (
                    new_key,
                    self.translate_value(value, form.entry_schema(key.text()), owner),
                )
            });
            Value::Map {
                entries: entries.collect(),
                flow: node.is_flow(),
            }
        } else {
            Value::Null
        }
    }

    fn translate_item(&mut self, item: &Node, list_form: ValueShape, owner: Owner) -> Value {
        if item.text() == Some("UNBOUNDED") && matches!(list_form, ValueShape::Primitive(Primitive::Range)) {
            self.remark(
                item,
                "a range has two numbers in 2.0, so `UNBOUNDED` is now the largest integer",
            );
            return Value::literal(i64::MAX);
        }
        self.translate_value(item, list_form.entry_schema(None), owner)
    }

    /// Translates the key of an entry. The keys of a 2.0 `map` are strings (section 9.3).
    fn translate_key(&mut self, key: &Node, map_form: ValueShape, owner: Owner) -> Value {
        match (map_form, key.text()) {
            (ValueShape::Map { .. }, Some(text)) => {
                self.translate_scalar(key, text, ValueShape::Primitive(Primitive::String))
            }
            _ => self.translate_value(key, Schema::unknown(), owner),
        }
    }

    /// Translates a scalar that is not null. `text` is its text.
    fn translate_scalar(&mut self, node: &Node, text: &str, form: ValueShape) -> Value {
        let is_string = node.is(ScalarKind::String);
        let is_number = matches!(ScalarKind::of_plain(text), ScalarKind::Integer | ScalarKind::Float);
        let new_text = match form {
            ValueShape::Primitive(Primitive::Boolean) if let Some(value) = node.lax_boolean() => {
                return Value::literal(value);
            }
            ValueShape::Primitive(Primitive::Integer | Primitive::Float) if is_number => return Value::literal(text),
            ValueShape::Primitive(Primitive::Version) if !text.contains('.') => format!("{text}.0"),
            ValueShape::Primitive(Primitive::Timestamp) if !Primitive::Timestamp.accepts(node, Version::V2_0) => {
                Timestamp::parse(text, Version::V1_3)
                    .and_then(Timestamp::in_utc)
                    .unwrap_or(text.to_owned())
            }
            ValueShape::Scalar(units) => normalize_quantity(text, units).unwrap_or(text.to_owned()),
            // In 2.0 a single `$` would start the name of a function.
            _ if text.starts_with('$') && text.len() > 1 => format!("${text}"),
            ValueShape::Primitive(Primitive::String | Primitive::Version) => text.to_owned(),
            _ if is_string => text.to_owned(),
            _ => return Value::of(node),
        };
        if is_string {
            self.rename_scalar(node, &new_text)
        } else {
            Value::Text(new_text)
        }
    }
}

fn value_of_input_definition(definition: &Node) -> Option<&Node> {
    definition.get("value").or(definition.get("default"))
}

/// Whether a call is really a map with one entry, such as the credential `{ token: abc }`. The functions on strings all
/// take a list.
fn only_looks_like_call(call: &Call, form: ValueShape) -> bool {
    let has_list = call
        .node
        .get(&call.name)
        .is_some_and(|arguments| arguments.as_list().is_some());
    let is_string_function = ["concat", "join", "token"].contains(&call.bare_name());
    is_string_function && !has_list && matches!(form, ValueShape::Record(_) | ValueShape::Map { .. })
}

/// Writes a quantity as 2.0 requires: with a space before its unit, and the unit in its defined case.
fn normalize_quantity(text: &str, units: &Units) -> Option<String> {
    let (amount, written_unit) = units.split(text);
    let candidates: Vec<String> = units
        .names()
        .filter(|name| name.eq_ignore_ascii_case(written_unit))
        .collect();
    // Only bit rates have units that differ by case alone: `b` is a bit, and `B` a byte (1.3 section 3.3.6.7.3).
    let unit = candidates
        .iter()
        .find(|name| candidates.len() == 1 || name.contains('B') == written_unit.contains('B'))?;
    Some(format!("{amount} {unit}"))
}
