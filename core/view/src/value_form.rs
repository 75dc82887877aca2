//! The field for a value, which follows its type.

use tela_rewrite::edit::{Given, Holder, Place};
use tela_text::Span;
use tela_text::collections::IndexMap;
use tela_tosca::ast::{Call, Function, TypeKind};
use tela_tosca::diagnostic::{Diagnostic, Topic};
use tela_tosca::project::TypeId;
use tela_tosca::topology::{Evaluator, Owner, SemanticModel};
use tela_tosca::types::{Form, Members, Primitive, Property, Schema};
use tela_yaml::{Name, Node, Path, ScalarKind, Step, Value};

use crate::problem::within;
use crate::{Choice, Control, Field};

/// Past this many entries, a list or a map is edited as YAML.
const MOST_ROWS: usize = 200;

pub(super) struct Builder<'a> {
    pub model: SemanticModel<'a>,
    pub diagnostics: &'a [Diagnostic],
    pub data_types: IndexMap<TypeId, String>,
}

impl<'a> Builder<'a> {
    pub fn new(model: SemanticModel<'a>, diagnostics: &'a [Diagnostic]) -> Self {
        Self {
            model,
            diagnostics,
            data_types: model.visible(TypeKind::Data),
        }
    }

    pub fn within(&self, span: Span) -> impl Iterator<Item = &'a Diagnostic> + use<'a> {
        within(self.diagnostics, span)
    }

    /// A field for each property of some members, and for each assignment that is to none of them.
    ///
    /// `owner` is the name on which missing properties are reported.
    pub fn properties(
        &self,
        holder: &Holder,
        path: &Path,
        members: &Members,
        given: &[(Name, Node)],
        owner: Option<Span>,
    ) -> Vec<Field> {
        // The properties of a capability that a template leaves out are reported on the name of the template.
        let capability = match (path.0.as_slice(), owner) {
            ([.., Step::Key(section), Step::Key(capability), _], Some(_)) if section == "capabilities" => {
                Some(capability.as_str())
            }
            _ => None,
        };
        let mark = |field: Field, (name, value): &(Name, Node)| field.marked(self.within(name.span().to(value.span())));
        let defined = members.properties.iter().map(|(name, property)| {
            let assigned = given.iter().find(|(given_name, _)| given_name == name);
            let field = self.property(holder, &path.join(name.as_str()), property, assigned);
            let missing = Topic::Property {
                capability: capability.map(str::to_owned),
                name: name.to_string(),
            };
            let on_owner = owner.into_iter().flat_map(|owner| self.within(owner));
            let field = field.marked(on_owner.filter(|diagnostic| diagnostic.topic.as_ref() == Some(&missing)));
            assigned.into_iter().fold(field, mark)
        });
        let others = given
            .iter()
            .filter(|(name, _)| !members.properties.contains_key(name))
            .map(|assigned| {
                let field = self.value(
                    &assigned.0,
                    holder,
                    &path.join(assigned.0.as_str()),
                    Schema::unknown(),
                    Some(assigned),
                );
                mark(
                    Field {
                        is_entry: true,
                        ..field
                    },
                    assigned,
                )
            });
        defined.chain(others).collect()
    }

    fn property(&self, holder: &Holder, path: &Path, property: &Property, assigned: Option<&(Name, Node)>) -> Field {
        let mut field = self
            .value(property.name(), holder, path, &property.schema, assigned)
            .described(property.description.as_deref());
        field.is_required = property.needs_value();
        // An input that takes the place of a default has that default.
        if let (
            Place::Value {
                definition: Some(definition),
                ..
            },
            Some(default),
            None,
        ) = (&mut field.slot.0, &property.default, assigned)
        {
            let mut whole = self.model.types.input_definition(&self.data_types, &property.schema);
            whole.put(&["default"], Value::of(default));
            *definition = Some(whole)
                .filter(|_| Call::all(default, self.model.version(default.span())).is_empty())
                .map_or(definition.clone(), |text| text.to_string());
        }
        if let Some(default) = &property.default {
            field.placeholder = shown(default);
        }
        match (&mut field.control, &property.fixed, assigned) {
            (control, Some(fixed), None) => (*control, field.functions) = (Control::Fixed(shown(fixed)), None),
            (Control::Absent(start), _, None) => {
                if let Some(default) = &property.default {
                    *start = Given::Yaml(Value::of(default).to_string());
                }
            }
            (control, _, None) if *control == unset_boolean() => {
                if let Some(is_on) = property.default.as_ref().and_then(Node::lax_boolean) {
                    *control = Control::Switch(is_on);
                }
            }
            _ => {}
        }
        field
    }

    /// `assigned` is the value, with the name that it is given to.
    pub fn value(
        &self,
        label: &str,
        holder: &Holder,
        path: &Path,
        schema: &Schema,
        assigned: Option<&(Name, Node)>,
    ) -> Field {
        let types = self.model.types;
        let node = assigned.map(|(_, node)| node).filter(|node| !node.span().is_empty());
        let blank_entry = if let Form::Map { entry, .. } = types.form(schema) {
            types.blank(entry)
        } else {
            String::new()
        };
        let place = Place::Value {
            holder: holder.clone(),
            path: path.clone(),
            definition: schema
                .data_type
                .map(|_| types.input_definition(&self.data_types, schema).to_string()),
            blank_entry,
        };
        let call = node.and_then(|node| Call::of(node, self.model.version(node.span())));
        let control = match &call {
            Some(call) => self.parts(holder, path, schema, call).unwrap_or(Control::Function),
            None => self.control(holder, path, schema, assigned.filter(|_| node.is_some())),
        };
        let type_name = match (&call, &control) {
            (Some(call), Control::List(_)) => call.bare_name().to_owned(),
            _ => schema.data_type.map(|_| types.describe(schema)).unwrap_or_default(),
        };
        let field = Field {
            type_name,
            placeholder: if control == unset_boolean() {
                "not set".to_owned()
            } else {
                String::new()
            },
            is_untyped: matches!(types.form(schema), Form::Unknown),
            yaml: node.map(|node| Value::of(node).to_string()),
            // A type cannot count on the inputs and nodes of one service.
            functions: (*holder != Holder::Trial && place.enclosing_type().is_none())
                .then(|| self.functions(schema, node, call.as_ref())),
            computed: call.and_then(|call| self.computed(holder, call.node, schema)),
            ..Field::new(label, place, control)
        };
        field.marked(node.into_iter().flat_map(|node| self.within(node.span())))
    }

    /// A row for each part of a string that is put together, and an empty one for the next.
    fn parts(&self, holder: &Holder, path: &Path, schema: &Schema, call: &Call) -> Option<Control> {
        let is_text = matches!(
            self.model.types.form(schema),
            Form::Primitive(Primitive::String) | Form::Unknown
        );
        let list = call
            .node
            .get(&call.name)
            .filter(|list| list.as_list().is_some() && list.items().len() <= MOST_ROWS);
        list.filter(|list| {
            call.bare_name() == "concat" && is_text && list.items().iter().all(|part| part.as_list().is_none())
        })?;
        let parts = call
            .arguments
            .iter()
            .map(|part| Some((call.name.clone(), part.clone())))
            .chain([None]);
        let row = |(index, part): (usize, Option<(Name, Node)>)| {
            let field = self.value(
                &(index + 1).to_string(),
                holder,
                &path.join(call.name.as_str()).join(index),
                Schema::unknown(),
                part.as_ref(),
            );
            Field {
                is_entry: part.is_some(),
                ..field
            }
        };
        Some(Control::List(parts.enumerate().map(row).collect()))
    }

    fn control(&self, holder: &Holder, path: &Path, schema: &Schema, assigned: Option<&(Name, Node)>) -> Control {
        let types = self.model.types;
        let node = assigned.map(|(_, node)| node);
        let is_scalar = node.is_none_or(|node| node.scalar().is_some());
        let text = node.map_or("", |node| self.unescaped(node));
        let named = |node: &Node| -> Vec<(Name, Node)> {
            node.entries()
                .iter()
                .filter_map(|entry| Some((entry.key.name()?, entry.value.clone())))
                .collect()
        };
        let entry = |label: &str, path: Path, schema: &Schema, assigned: Option<&(Name, Node)>| Field {
            is_entry: assigned.is_some(),
            ..self.value(label, holder, &path, schema, assigned)
        };
        let option = |node: &Node| Choice {
            label: shown(node),
            given: Given::Yaml(Value::of(node).to_string()),
        };
        match (types.form(schema), assigned) {
            _ if node.is_some_and(|node| node.items().len() + node.entries().len() > MOST_ROWS) => Control::Yaml,
            _ if is_scalar && types.choices(schema).is_some() => Control::choice(
                types.choices(schema).unwrap_or_default().iter().map(option).collect(),
                node.map(option),
            ),
            (Form::Primitive(Primitive::Boolean), None) => unset_boolean(),
            (Form::Primitive(Primitive::Boolean), _) if let Some(is_on) = node.and_then(Node::lax_boolean) => {
                Control::Switch(is_on)
            }
            (Form::Primitive(Primitive::Integer | Primitive::Float), _) if is_scalar => {
                Control::Number(text.to_owned())
            }
            (Form::Primitive(Primitive::String | Primitive::Version | Primitive::Timestamp | Primitive::Bytes), _)
                if is_scalar =>
            {
                Control::text(text)
            }
            (Form::Unknown, _) if node.is_none_or(|node| node.is(ScalarKind::String)) => Control::text(text),
            (Form::Scalar(units), _) if is_scalar => {
                let (amount, unit) = units.split(text);
                let mut names: Vec<String> = units.names().collect();
                let unit = if unit.is_empty() {
                    units.usual()
                } else {
                    unit.to_owned()
                };
                names.extend((!names.contains(&unit)).then(|| unit.clone()));
                Control::Quantity {
                    amount: amount.to_owned(),
                    unit,
                    units: names,
                }
            }
            (Form::List(_) | Form::Map { .. } | Form::Record(_), None) => {
                Control::Absent(Given::Yaml(types.blank(schema)))
            }
            (Form::List(schema), Some((name, list))) if list.as_list().is_some() => {
                let items = list
                    .items()
                    .iter()
                    .map(|item| Some((name.clone(), item.clone())))
                    .chain([None]);
                let mut rows: Vec<Field> = items
                    .enumerate()
                    .map(|(index, item)| entry(&(index + 1).to_string(), path.join(index), schema, item.as_ref()))
                    .collect();
                // With no type to go by, the next item is likely of the same kind as the last.
                if let [.., last, next] = rows.as_mut_slice()
                    && next.is_untyped
                    && last.control == Control::Yaml
                {
                    next.control = Control::Yaml;
                }
                Control::List(rows)
            }
            (Form::Map { entry: schema, .. }, Some((_, map))) if map.as_map().is_some() => Control::Map(
                named(map)
                    .iter()
                    .map(|pair| {
                        entry(
                            self.unescaped(pair.0.node()),
                            path.join(pair.0.as_str()),
                            schema,
                            Some(pair),
                        )
                    })
                    .collect(),
            ),
            (Form::Record(members), Some((name, map))) if map.as_map().is_some() => {
                Control::Record(self.properties(holder, path, members, &named(map), Some(name.span())))
            }
            _ => Control::Yaml,
        }
    }

    fn computed(&self, holder: &Holder, call: &Node, schema: &Schema) -> Option<String> {
        Some(
            Evaluator::new(self.model)
                .value(call, schema, owner_of(self.model, holder)?)
                .written()?
                .to_string(),
        )
    }

    /// In 2.0, a doubled `$` at the start of a string or a key stands for one.
    fn unescaped<'n>(&self, node: &'n Node) -> &'n str {
        let text = node.text().unwrap_or_default();
        let is_escaped = text.starts_with("$$") && self.model.language_at(node.span()).has_dollar_functions;
        &text[usize::from(is_escaped)..]
    }

    /// The inputs that fit, and the ways to a new one and to a string of parts.
    fn functions(&self, schema: &Schema, value: Option<&Node>, call: Option<&Call>) -> Vec<Choice> {
        let fitting = self
            .model
            .topology
            .inputs
            .values()
            .filter(|input| self.model.types.is_assignable(&input.schema, schema));
        let read = |name: &Name| self.call(format!("input: {name}"), "get_input", Value::text(name));
        let label = if value.is_some() && call.is_none() {
            "Turn into an input"
        } else {
            "New input"
        };
        let is_text = match self.model.types.form(schema) {
            Form::Unknown => value.is_some_and(|value| call.is_some() || value.is(ScalarKind::String)),
            form => matches!(form, Form::Primitive(Primitive::String)),
        };
        let parts = (is_text && call.is_none_or(|call| call.bare_name() != "concat")).then(|| {
            self.call(
                "Join several parts".to_owned(),
                "concat",
                Value::list([value.map_or(Value::text(""), Value::of)]).in_flow(),
            )
        });
        fitting
            .map(|input| read(input.name()))
            .chain(call.and_then(plain_read))
            .chain([Choice {
                label: label.to_owned(),
                given: Given::NewInput,
            }])
            .chain(parts)
            .collect()
    }

    pub fn call(&self, label: String, function: &str, arguments: Value) -> Choice {
        Choice {
            label,
            given: Given::Yaml(Call::write(function, arguments, self.model.entry_version()).to_string()),
        }
    }

    /// The field for a keyname that holds a number of nodes or relationships.
    pub fn count(&self, holder: &Holder, keyname: &str, body: Option<&Node>) -> Field {
        let integer = self.model.type_named(TypeKind::Data, "integer");
        let assigned = body
            .and_then(|body| body.entry(keyname))
            .and_then(|entry| Some((entry.key.name()?, entry.value.clone())));
        self.value(
            keyname,
            holder,
            &Path::of(&[keyname]),
            &Schema {
                data_type: integer,
                ..Schema::default()
            },
            assigned.as_ref(),
        )
        .or_else("1")
    }

    /// The field for the 1.x range of counts.
    pub fn occurrences(&self, holder: &Holder, body: Option<&Node>) -> Field {
        let written = body.and_then(|body| body.get("occurrences"));
        let field = self.keyname("occurrences", holder, Path::of(&["occurrences"]), written);
        Field {
            control: Control::Yaml,
            ..field
        }
        .or_else("[1, 1]")
        .described(Some("The least and the most, as in [1, UNBOUNDED]."))
    }

    /// The field for a keyname that holds a string.
    pub fn keyname(&self, label: &str, holder: &Holder, path: Path, node: Option<&Node>) -> Field {
        let control = if node.is_none_or(|node| node.scalar().is_some()) {
            Control::text(node.and_then(Node::text).unwrap_or_default())
        } else {
            Control::Yaml
        };
        let field = Field {
            yaml: node.map(|node| Value::of(node).to_string()),
            ..Field::new(label, Place::Keyname(holder.clone(), path), control)
        };
        field.marked(node.into_iter().flat_map(|node| self.within(node.span())))
    }

    /// The fields for the description and the metadata of a map.
    pub fn notes(&self, holder: &Holder, body: Option<&Node>) -> Vec<Field> {
        let path = Path::of(&["metadata"]);
        let entries = body
            .and_then(|body| body.get("metadata"))
            .map_or(&[][..], Node::entries)
            .iter();
        let entries = entries.filter_map(|entry| {
            let key = entry.key.text()?;
            Some(Field {
                is_entry: true,
                ..self.keyname(key, holder, path.join(key), Some(&entry.value))
            })
        });
        vec![
            self.keyname(
                "description",
                holder,
                Path::of(&["description"]),
                body.and_then(|body| body.get("description")),
            ),
            Field::new(
                "metadata",
                Place::Keyname(holder.clone(), path.clone()),
                Control::Map(entries.collect()),
            ),
        ]
    }
}

/// A switch would show a boolean that has no value as false.
fn unset_boolean() -> Control {
    let options = [true, false].map(|flag| Choice::yaml(flag.to_string(), &Value::literal(flag)));
    Control::choice(options.into(), None)
}

/// A read of a property or an attribute along a path of plain words, with a label in place of its YAML.
fn plain_read(call: &Call) -> Option<Choice> {
    let mut words = call.arguments.iter().map(Node::text).collect::<Option<Vec<&str>>>()?;
    if words.len() > 3 {
        words.retain(|word| !["SELF", "RELATIONSHIP", "CAPABILITY", "TARGET"].contains(word));
    }
    matches!(call.function(), Function::GetProperty | Function::GetAttribute)
        .then(|| Choice::yaml(words.join(" › "), &Value::of(call.node)))
}

/// What `SELF` is in the values of a holder.
pub(super) fn owner_of(model: SemanticModel, holder: &Holder) -> Option<Owner> {
    let topology = model.topology;
    Some(match holder {
        Holder::Node(name) => Owner::Node(topology.node_id(name)?),
        Holder::Relationship { source, position } | Holder::Requirement { source, position } => {
            Owner::Relationship(topology.relationships_of(topology.node_id(source)?).nth(*position)?.id)
        }
        Holder::Long(outer, ..) => owner_of(model, outer)?,
        _ => Owner::Service,
    })
}

/// A value for reading: a string without its quotes, anything else as YAML.
pub(super) fn shown(node: &Node) -> String {
    node.text().map_or_else(|| Value::of(node).to_string(), str::to_owned)
}
