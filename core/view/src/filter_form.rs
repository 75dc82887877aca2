//! The form of a filter, or of the condition of a trigger: a group for each condition, and a row that adds one.

use std::sync::Arc;

use tela_rewrite::edit::{Given, Holder, Place, Slot};
use tela_tosca::ast::{Call, NodeFilter, TypeKind};
use tela_tosca::grammar::Language;
use tela_tosca::substitution::{Condition, FilterSubject, conditions, trigger_conditions};
use tela_tosca::topology::{Member, Via};
use tela_tosca::types::{Form, Primitive, Property, Schema};
use tela_yaml::{Name, Node, Path, Value};

use crate::value_form::Builder;
use crate::{Choice, Control, Field};

/// The operators on offer: each with its label, and its name in 1.x and in 2.0 where it has one.
const OPERATORS: [(&str, Suits, Option<&str>, Option<&str>); 11] = [
    ("is", Suits::All, Some("equal"), Some("equal")),
    ("is one of", Suits::All, Some("valid_values"), Some("valid_values")),
    (
        "is at least",
        Suits::Ordered,
        Some("greater_or_equal"),
        Some("greater_or_equal"),
    ),
    (
        "is more than",
        Suits::Ordered,
        Some("greater_than"),
        Some("greater_than"),
    ),
    (
        "is at most",
        Suits::Ordered,
        Some("less_or_equal"),
        Some("less_or_equal"),
    ),
    ("is less than", Suits::Ordered, Some("less_than"), Some("less_than")),
    ("is between", Suits::Ordered, Some("in_range"), None),
    ("matches", Suits::Text, Some("pattern"), Some("matches")),
    ("starts with", Suits::Text, None, Some("has_prefix")),
    ("ends with", Suits::Text, None, Some("has_suffix")),
    ("contains", Suits::Text, None, Some("contains")),
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Suits {
    All,
    Ordered,
    Text,
}

/// A filter that is being shown.
struct Shown<'s> {
    holder: &'s Holder,
    path: &'s Path,
    written: Option<&'s Node>,
    language: &'static Language,
    /// Whether it is the condition of a trigger.
    is_trigger: bool,
}

impl Shown<'_> {
    fn data(&self) -> Value {
        self.written.map_or(Value::Null, Value::of)
    }

    /// The place of the whole filter, for a field that stands for the condition at a path.
    fn place(&self, condition: Option<&Path>) -> Place {
        let without = condition
            .and_then(|condition| self.without(condition))
            .map(|rest| rest.in_lines());
        Place::Whole {
            holder: self.holder.clone(),
            path: self.path.clone(),
            without,
        }
    }

    /// What is left when a condition goes, along with what held nothing else.
    fn without(&self, condition: &Path) -> Option<Value> {
        let mut filter = self.data();
        for length in (1..=condition.len()).rev() {
            filter.take(&condition.prefix(length));
            let (parent, conjunction) = (condition.prefix(length - 1), condition.prefix(length.saturating_sub(2)));
            match filter.at_mut(&parent)?.clone() {
                Value::List { mut items, .. } if self.language.has_condition_expressions && items.len() == 1 => {
                    filter.set(&conjunction.0, items.remove(0))
                }
                parent if parent.is_hollow() => continue,
                _ => {}
            }
            return Some(filter);
        }
        None
    }

    /// The filter with one more condition.
    fn with(&self, member: &Member, operand: Value, filter_subject: FilterSubject) -> Value {
        let mut filter = self.data();
        if self.language.has_condition_expressions {
            let test = Value::map([("$equal", Value::list([filter_subject.read(member), operand]).in_flow())]);
            match &filter {
                Value::Null => return test,
                _ if filter.get("$and").is_some() => filter.push(&["$and"], test),
                _ => return Value::map([("$and", Value::list([filter, test]))]),
            }
            return filter;
        }
        if self.is_trigger {
            let list = if filter.get("constraint").is_some() {
                Path::of(&["constraint"])
            } else {
                Path::default()
            };
            let test = Value::list([Value::map([("equal", operand)])]).in_flow();
            filter.set(&list.join(usize::MAX).0, Value::map([(member.name.as_str(), test)]));
            return filter;
        }
        let mut list = Path::of(&["properties"]);
        if let Via::Capability(name) = &member.via {
            let items = filter.get("capabilities").map_or(&[][..], Value::items);
            let at = items
                .iter()
                .position(|item| item.get(name).is_some())
                .unwrap_or(items.len());
            list = Path::of(&["capabilities"]).join(at).join(name.as_str()).then(&list);
        }
        let test = Value::map([("equal", operand)]).in_flow();
        // Tools for 1.x accept a map in place of the list.
        match filter.at_mut(&list).is_some_and(|old| !old.entries().is_empty()) {
            true => filter.set(&list.join(member.name.as_str()).0, test),
            false => filter.set(&list.join(usize::MAX).0, Value::map([(member.name.as_str(), test)])),
        }
        filter
    }
}

impl Builder<'_> {
    pub fn filter(
        &self,
        holder: &Holder,
        path: &Path,
        filter: Option<&NodeFilter>,
        testable: &[(Member, &Property)],
        filter_subject: FilterSubject,
    ) -> Field {
        let version = self.model.entry_version();
        let shown = Shown {
            holder,
            path,
            written: filter.map(|filter| &filter.node),
            language: version.language(),
            is_trigger: false,
        };
        self.conditions(
            "filter",
            &shown,
            &filter
                .map(|filter| conditions(filter, version, filter_subject))
                .unwrap_or_default(),
            testable,
            filter_subject,
        )
    }

    pub fn trigger_condition(
        &self,
        holder: &Holder,
        path: &Path,
        written: Option<&Node>,
        testable: &[(Member, &Property)],
    ) -> Field {
        let version = self.model.entry_version();
        let shown = Shown {
            holder,
            path,
            written,
            language: version.language(),
            is_trigger: true,
        };
        let conditions = written
            .map(|written| trigger_conditions(written, version))
            .unwrap_or_default();
        // A 1.x condition of a vendor's own form can take nothing more.
        let is_list = written.is_none_or(|filter| {
            version.language().has_condition_expressions
                || filter.get("constraint").unwrap_or(filter).as_list().is_some()
        });
        self.conditions(
            "condition",
            &shown,
            &conditions,
            if is_list { testable } else { &[] },
            FilterSubject::Service,
        )
    }

    fn conditions(
        &self,
        label: &str,
        shown: &Shown,
        conditions: &[Condition],
        testable: &[(Member, &Property)],
        filter_subject: FilterSubject,
    ) -> Field {
        let mut rows: Vec<Field> = conditions
            .iter()
            .filter_map(|condition| self.condition(shown, condition, testable))
            .collect();
        let option = |(member, property): &(Member, &Property)| {
            let blank = tela_yaml::parse(self.model.entry().id, &self.model.types.blank(&property.schema)).ok()?;
            let filter = shown.with(member, Value::of(&blank.root), filter_subject);
            Some(Choice {
                label: member.to_string(),
                given: Given::Yaml(filter.in_lines()),
            })
        };
        let options: Vec<Choice> = testable.iter().filter_map(option).collect();
        let placeholder = if options.is_empty() {
            "nothing to test"
        } else {
            "choose what to test"
        };
        rows.push(
            Field::new("add a condition", shown.place(None), Control::choice(options, None)).or_else(placeholder),
        );
        let field = Field {
            yaml: shown.written.map(|node| Value::of(node).to_string()),
            ..Field::new(label, shown.place(None), Control::Record(rows))
        };
        field.marked(shown.written.into_iter().flat_map(|node| self.within(node.span())))
    }

    /// None for one that is written elsewhere, and comes here through an alias.
    fn condition(&self, shown: &Shown, condition: &Condition, testable: &[(Member, &Property)]) -> Option<Field> {
        let (member, subject, operator, operand) = match condition {
            Condition::Test {
                member,
                subject,
                operator,
                operand,
            } => (member, subject, operator, operand),
            Condition::Other(expression) => {
                let at = shown.written?.path_to(expression.span())?;
                let field = self.keyname("expression", shown.holder, shown.path.then(&at), Some(expression));
                let slot = Slot::new(Place::Operand(
                    Box::new(field.slot.0.clone()),
                    Box::new(shown.place(Some(&at))),
                ));
                return Some(Field {
                    slot,
                    control: Control::Yaml,
                    is_entry: true,
                    ..field
                });
            }
        };
        let at = shown.written?.path_to(operand.span())?;
        let test = at.prefix(at.len().saturating_sub(if shown.language.has_condition_expressions {
            2
        } else {
            usize::from(operator.is_some())
        }));
        let schema = testable
            .iter()
            .find(|(testable_member, _)| testable_member == member)
            .map_or(Schema::unknown(), |(_, property)| &property.schema);
        let name = operator.as_deref().map_or("equal", |name| name.trim_start_matches('$'));
        let list = self.model.type_named(TypeKind::Data, "list");
        let operand_schema = match takes_list(name) {
            true => Arc::new(Schema {
                data_type: list,
                entry: Some(schema.clone()),
                ..Schema::default()
            }),
            false => schema.clone(),
        };
        let assigned: (Name, Node) = (subject.clone(), operand.clone());
        let value = self.value(
            "value",
            shown.holder,
            &shown.path.then(&at),
            &operand_schema,
            Some(&assigned),
        );
        let slot = Slot::new(Place::Operand(
            Box::new(value.slot.0.clone()),
            Box::new(shown.place(Some(&test))),
        ));
        let rows = vec![
            self.operator(shown, &test, name, Value::of(operand), schema),
            Field { slot, ..value },
        ];
        Some(Field {
            is_entry: true,
            ..Field::new(&member.to_string(), shown.place(Some(&test)), Control::Record(rows))
        })
    }

    fn operator(&self, shown: &Shown, test: &Path, present: &str, operand: Value, schema: &Schema) -> Field {
        let suits = match self.model.types.form(schema) {
            Form::Primitive(Primitive::String) => Suits::Text,
            Form::Primitive(Primitive::Boolean) | Form::List(_) | Form::Map { .. } | Form::Record(_) => Suits::All,
            _ => Suits::Ordered,
        };
        let one = operand
            .items()
            .first()
            .filter(|_| takes_list(present))
            .unwrap_or(&operand);
        let option = |label: &str, name: &str| {
            let operand = match name {
                _ if name == present => operand.clone(),
                "valid_values" => Value::list([one.clone()]).in_flow(),
                "in_range" => Value::list([one.clone(), one.clone()]).in_flow(),
                _ => one.clone(),
            };
            let mut filter = shown.data();
            if let Some(old) = filter.at_mut(test) {
                *old = match old
                    .entries()
                    .first()
                    .and_then(|(_, arguments)| arguments.items().first())
                    .filter(|_| shown.language.has_condition_expressions)
                {
                    Some(subject) => Call::write(
                        name,
                        Value::list([subject.clone(), operand]).in_flow(),
                        self.model.entry_version(),
                    )
                    .in_block(),
                    None => Value::map([(name, operand)]).in_flow(),
                };
            }
            Choice {
                label: label.to_owned(),
                given: Given::Yaml(filter.in_lines()),
            }
        };
        let named = OPERATORS.iter().filter_map(|&(label, suited, in_1, in_2)| {
            Some((
                label,
                suited,
                if shown.language.has_condition_expressions {
                    in_2
                } else {
                    in_1
                }?,
            ))
        });
        let offered = named.filter(|&(_, suited, name)| suited == Suits::All || suited == suits || name == present);
        let options = offered.map(|(label, _, name)| option(label, name)).collect();
        Field::new(
            "test",
            shown.place(Some(test)),
            Control::choice(options, Some(option(present, present))),
        )
        .or_else("remove")
    }
}

fn takes_list(operator: &str) -> bool {
    matches!(operator, "valid_values" | "in_range")
}
