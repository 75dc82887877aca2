//! The form of the constraints on a value: a row for each, and one that adds another. They are a list in 1.x, and
//! a validation clause in 2.0.

use std::sync::Arc;

use tela_rewrite::edit::{Given, Holder, Place, Slot};
use tela_tosca::ast::condition::{comparison, junction};
use tela_tosca::ast::{Call, TypeKind};
use tela_tosca::types::{Kinds, Schema};
use tela_yaml::{Node, Path, Value};

use crate::type_form::TypeForm;
use crate::{Choice, Control, Field};

/// Each operator by its 1.x name, with its label and the values that it suits.
const OPERATORS: [(&str, &str, Kinds); 9] = [
    ("valid_values", "one of", Kinds::COMPARABLE),
    ("greater_or_equal", "at least", ORDERED),
    ("greater_than", "more than", ORDERED),
    ("less_or_equal", "at most", ORDERED),
    ("less_than", "less than", ORDERED),
    ("min_length", "least length", MEASURED),
    ("max_length", "most length", MEASURED),
    ("pattern", "matches", Kinds::STRING),
    ("equal", "exactly", Kinds::ANY),
];
const ORDERED: Kinds = Kinds::NUMBER.or(Kinds::SCALAR).or(Kinds::SPECIAL);
const MEASURED: Kinds = Kinds::STRING.or(Kinds::LIST).or(Kinds::MAP);

impl TypeForm<'_> {
    /// `body` is the definition that `holder` stands for.
    pub fn constraints(&self, holder: &Holder, body: &Node, schema: &Schema) -> Field {
        let (types, language) = (self.fields.model.types, self.version().language());
        let keyname = language.constraint_keyname;
        let (path, written) = (Path::of(&[keyname]), body.get(keyname));
        let tests = written.map_or(&[][..], |expression| match expression.get("$and") {
            _ if !language.has_condition_expressions => expression.items(),
            Some(list) => list.items(),
            None => std::slice::from_ref(expression),
        });
        let whole = |tests: Vec<Value>| {
            if language.has_condition_expressions {
                junction("and", tests)
            } else {
                Some(Value::list(tests)).filter(|all| !all.is_hollow())
            }
        };
        let place = |without: Option<Value>| Place::Whole {
            holder: holder.clone(),
            path: path.clone(),
            without: without.map(|rest| rest.in_lines()),
        };

        let row = |test: &Node| {
            let others = tests
                .iter()
                .filter(|other| other.span() != test.span())
                .map(Value::of)
                .collect();
            let field = self.constraint(holder, body, test, schema)?;
            Some(Field {
                slot: Slot::new(Place::Operand(
                    Box::new(field.slot.0.clone()),
                    Box::new(place(whole(others))),
                )),
                is_entry: true,
                ..field
            })
        };
        let option = |&(operator, label, _): &(&str, &str, Kinds)| {
            let operand = self.operand_schema(operator, schema);
            let blank = if operator == "pattern" {
                "'.*'".to_owned()
            } else {
                types.blank(
                    operand
                        .entry
                        .as_deref()
                        .filter(|_| operator == "valid_values")
                        .unwrap_or(&operand),
                )
            };
            let blank = Value::of(&tela_yaml::parse(self.file.id, &blank).ok()?.root);
            let test = self.test(
                operator,
                if operator == "valid_values" {
                    Value::list([blank]).in_flow()
                } else {
                    blank
                },
            );
            let all = whole(tests.iter().map(Value::of).chain([test]).collect())?;
            Some(Choice {
                label: label.to_owned(),
                given: Given::Yaml(all.in_lines()),
            })
        };
        let options = OPERATORS
            .iter()
            .filter(|(.., suits)| types.kinds(schema).may_be(*suits))
            .filter_map(option)
            .collect();
        let adder = Field::new("constraint", place(None), Control::choice(options, None)).or_else("add one");
        let rows = tests.iter().filter_map(row).chain([adder]).collect();
        Field::group("constraints", rows).marked(written.into_iter().flat_map(|node| self.fields.within(node.span())))
    }

    fn test(&self, operator: &str, operand: Value) -> Value {
        match self.version().language().has_condition_expressions {
            true => comparison(operator, Value::text("$value"), operand),
            false => Value::map([(operator, operand)]),
        }
    }

    /// One that is not of a form on offer is edited as YAML. None for one that comes through an alias.
    fn constraint(&self, holder: &Holder, body: &Node, test: &Node, schema: &Schema) -> Option<Field> {
        let (key, operand) = match (Call::of(test, self.version()), test.entries()) {
            (Some(call), _) => (Some(call.name), call.arguments.last()),
            (None, [entry]) => (entry.key.name(), Some(&entry.value)),
            _ => (None, None),
        };
        let is_it = |(operator, ..): &&(&str, &str, Kinds)| {
            operand.is_some_and(|argument| self.test(operator, Value::of(argument)) == Value::of(test))
        };
        let Some((&(operator, label, _), assigned)) = OPERATORS.iter().find(is_it).zip(key.zip(operand.cloned()))
        else {
            return Some(Field {
                control: Control::Yaml,
                ..self
                    .fields
                    .keyname("expression", holder, body.path_to(test.span())?, Some(test))
            });
        };
        let path = body.path_to(assigned.1.span())?;
        Some(self.fields.value(
            label,
            holder,
            &path,
            &self.operand_schema(operator, schema),
            Some(&assigned),
        ))
    }

    /// The operand is not itself bound by the constraints.
    fn operand_schema(&self, operator: &str, schema: &Schema) -> Schema {
        let named = |name: &str| Schema {
            data_type: self.fields.model.type_named(TypeKind::Data, name),
            ..Schema::default()
        };
        let (types, mut bare) = (
            self.fields.model.types,
            Schema {
                clauses: Vec::new(),
                ..schema.clone()
            },
        );
        if bare.data_type == Some(self.id) {
            bare.data_type = types[self.id].lineage.parent();
        }
        match operator {
            "min_length" | "max_length" => named("integer"),
            "pattern" => named("string"),
            "valid_values" => Schema {
                entry: Some(Arc::new(bare)),
                ..named("list")
            },
            _ => bare,
        }
    }
}
