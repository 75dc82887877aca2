//! The group that edits the constraints of a definition, a schema or a data type: a row for each, and one that adds another.
//!
//! In 1.x they are the items of `constraints`. In 2.0 they are the expression under `validation`, or the arguments of
//! its `$and`.

use std::sync::Arc;

use tela_rewrite::edit::FieldHolder;
use tela_tosca::ast::Call;
use tela_tosca::ast::condition::{comparison, join_conditions};
use tela_tosca::types::{Schema, ValueKinds};
use tela_yaml::{Name, Node, Path, Value};

use super::builder::FormBuilder;
use super::field::{Field, FieldOption};
use super::places::whole_place;
use super::value::AssignedValue;

/// An operator that the form offers.
struct ConstraintOperator {
    /// Its name in 1.x, from which its expression in 2.0 is derived.
    name: &'static str,
    label: &'static str,
    /// The kinds of value that it can constrain.
    applies_to: ValueKinds,
}

const ORDERED: ValueKinds = ValueKinds::NUMBER
    .or(ValueKinds::SCALAR)
    .or(ValueKinds::FORMATTED_STRING);
const WITH_LENGTH: ValueKinds = ValueKinds::STRING.or(ValueKinds::LIST).or(ValueKinds::MAP);

const OPERATORS: [ConstraintOperator; 9] = [
    ConstraintOperator::new("valid_values", "one of", ValueKinds::COMPARABLE),
    ConstraintOperator::new("greater_or_equal", "at least", ORDERED),
    ConstraintOperator::new("greater_than", "more than", ORDERED),
    ConstraintOperator::new("less_or_equal", "at most", ORDERED),
    ConstraintOperator::new("less_than", "less than", ORDERED),
    ConstraintOperator::new("min_length", "least length", WITH_LENGTH),
    ConstraintOperator::new("max_length", "most length", WITH_LENGTH),
    ConstraintOperator::new("pattern", "matches", ValueKinds::STRING),
    ConstraintOperator::new("equal", "exactly", ValueKinds::ANY),
];

impl ConstraintOperator {
    const fn new(name: &'static str, label: &'static str, applies_to: ValueKinds) -> Self {
        Self {
            name,
            label,
            applies_to,
        }
    }
}

impl FormBuilder<'_> {
    /// `body` is the YAML of the definition, the schema or the data type that `holder` refers to.
    pub(super) fn constraints_group(&self, holder: &FieldHolder, body: &Node, schema: &Schema) -> Field {
        let keyname = self.language().constraint_keyname;
        let path = Path::of(&[keyname]);
        let written = body.get(keyname);
        let constraints = written
            .map(|written| self.split_constraints(written))
            .unwrap_or_default();

        let mut rows = Vec::new();
        for constraint in constraints {
            let Some(row) = self.constraint_row(holder, body, constraint, schema) else {
                continue;
            };
            let others = constraints.iter().filter(|other| other.span() != constraint.span());
            let remaining = self.join_constraints(others.map(Value::of).collect());
            rows.push(row.clearing_removes(whole_place(holder, &path, remaining)).removable());
        }

        let kinds = self.model.types.kinds(schema);
        let options = OPERATORS
            .iter()
            .filter(|operator| kinds.may_be(operator.applies_to))
            .filter_map(|operator| self.option_to_add(operator, constraints, schema))
            .collect();
        rows.push(Field::adder("constraint", whole_place(holder, &path, None), options).with_placeholder("add one"));

        self.with_problems_in(written.map(Node::span), Field::group("constraints", rows))
    }

    fn split_constraints<'n>(&self, written: &'n Node) -> &'n [Node] {
        if !self.language().has_condition_expressions {
            written.items()
        } else if let Some(conjuncts) = written.get("$and") {
            conjuncts.items()
        } else {
            std::slice::from_ref(written)
        }
    }

    /// The reverse of [`Self::split_constraints`]. Returns `None` if there are no constraints.
    fn join_constraints(&self, constraints: Vec<Value>) -> Option<Value> {
        if self.language().has_condition_expressions {
            join_conditions("and", constraints)
        } else {
            let list = Value::list(constraints);
            (!list.is_null_or_empty()).then_some(list)
        }
    }

    fn write_constraint(&self, operator: &str, operand: Value) -> Value {
        if self.language().has_condition_expressions {
            comparison(operator, Value::text("$value"), operand)
        } else {
            Value::map([(operator, operand)])
        }
    }

    /// The option whose value is the existing constraints, followed by a new one with a blank operand.
    fn option_to_add(&self, operator: &ConstraintOperator, existing: &[Node], schema: &Schema) -> Option<FieldOption> {
        let types = self.model.types;
        let parse = |yaml: &str| Some(Value::of(&tela_yaml::parse(self.file.id, yaml).ok()?.root));
        let operand = match operator.name {
            "pattern" => parse("'.*'")?,
            "valid_values" => Value::list([parse(&types.placeholder_yaml(&self.unconstrained(schema)))?]).in_flow(),
            name => parse(&types.placeholder_yaml(&self.operand_schema(name, schema)))?,
        };

        let mut constraints: Vec<Value> = existing.iter().map(Value::of).collect();
        constraints.push(self.write_constraint(operator.name, operand));
        Some(FieldOption::block_yaml(
            operator.label,
            &self.join_constraints(constraints)?,
        ))
    }

    /// The field for the operand of a constraint. A constraint that the form does not offer is edited as YAML.
    ///
    /// Returns `None` for a constraint that is written elsewhere and comes here through a YAML alias.
    fn constraint_row(&self, holder: &FieldHolder, body: &Node, constraint: &Node, schema: &Schema) -> Option<Field> {
        if let Some((key, operand)) = self.key_and_operand(constraint)
            && let Some(operator) = self.offered_operator(constraint, operand)
        {
            let path = body.path_to(operand.span())?;
            let assigned = Some(AssignedValue {
                name: &key,
                value: operand,
            });
            let operand_schema = self.operand_schema(operator.name, schema);
            return Some(self.value_field(operator.label, holder, &path, &operand_schema, assigned));
        }
        Some(self.yaml_field("expression", holder, body.path_to(constraint.span())?, Some(constraint)))
    }

    /// The two halves of `operator: operand`, or the name and the last argument of a call.
    fn key_and_operand<'n>(&self, constraint: &'n Node) -> Option<(Name, &'n Node)> {
        if let Some(call) = Call::from_node(constraint, self.version()) {
            return Some((call.name, call.arguments.last()?));
        }
        let [entry] = constraint.entries() else { return None };
        Some((entry.key.name()?, &entry.value))
    }

    /// The operator with which the form would write exactly this constraint.
    fn offered_operator(&self, constraint: &Node, operand: &Node) -> Option<&'static ConstraintOperator> {
        let written = Value::of(constraint);
        OPERATORS
            .iter()
            .find(|operator| self.write_constraint(operator.name, Value::of(operand)) == written)
    }

    fn operand_schema(&self, operator: &str, constrained: &Schema) -> Schema {
        match operator {
            "min_length" | "max_length" => self.primitive_schema("integer"),
            "pattern" => self.primitive_schema("string"),
            "valid_values" => Schema {
                entry: Some(Arc::new(self.unconstrained(constrained))),
                ..self.primitive_schema("list")
            },
            _ => self.unconstrained(constrained),
        }
    }

    /// A schema without the constraints that are being edited, since their operands need not meet them.
    fn unconstrained(&self, schema: &Schema) -> Schema {
        let mut unconstrained = Schema {
            clauses: Vec::new(),
            ..schema.clone()
        };
        if let Some(id) = self.edited_type.filter(|&id| schema.data_type == Some(id)) {
            unconstrained.data_type = self.model.types[id].derivation.parent();
        }
        unconstrained
    }
}
