//! A constraint of 1.x has an unknown operator, or an operand that does not suit its operator or its type
//! (1.3 section 3.6.3).
//!
//! In `in_range: [1, 8]`, the operator is `in_range` and the operand is `[1, 8]`.

use tela_tosca::ast::Clause;
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::dialect::ScriptKind;
use tela_tosca::grammar::Version;
use tela_tosca::topology::{Owner, SemanticModel};
use tela_tosca::types::{Primitive, Schema, Types, ValueKinds, ValueShape};
use tela_yaml::{Name, Node, ScalarKind};

use super::patterns::invalid_pattern;
use crate::Report;
use crate::inference::TypeInference;
use crate::value_checker::ValueChecker;

/// Each operator, with the kinds of value that it applies to.
const OPERATORS: [(&str, ValueKinds); 12] = [
    ("equal", ValueKinds::ANY),
    ("greater_than", ValueKinds::COMPARABLE),
    ("greater_or_equal", ValueKinds::COMPARABLE),
    ("less_than", ValueKinds::COMPARABLE),
    ("less_or_equal", ValueKinds::COMPARABLE),
    ("in_range", ValueKinds::COMPARABLE),
    ("valid_values", ValueKinds::ANY),
    ("length", ValueKinds::SIZED),
    ("min_length", ValueKinds::SIZED),
    ("max_length", ValueKinds::SIZED),
    ("pattern", ValueKinds::STRING),
    ("schema", ValueKinds::ANY),
];

pub(crate) fn check(model: SemanticModel, report: &mut Report) {
    let mut checker = ValueChecker::new(model, Owner::Type, report);
    for (written, schema) in &model.index.schemas {
        for clause in &written.clauses {
            match clause {
                Clause::Constraint {
                    operator: Some(operator),
                    operand,
                } => check_constraint(&mut checker, operator, operand, schema),
                Clause::Constraint {
                    operator: None,
                    operand,
                } => checker.report.extend(never_equal(model, operand, schema)),
                Clause::Validation(_) => {}
            }
        }
    }
}

/// Whether a word is the operator of a 1.x constraint.
pub(crate) fn is_operator(word: &str) -> bool {
    OPERATORS.iter().any(|&(operator, _)| operator == word)
}

/// Checks one constraint on the values of a schema. Node filters and the conditions of workflows have constraints too.
pub(crate) fn check_constraint(checker: &mut ValueChecker, operator: &Name, operand: &Node, schema: &Schema) {
    let types = checker.model.types;
    let constraint = Constraint {
        operator,
        operand,
        schema,
    };

    let Some(&(_, applicable_kinds)) = OPERATORS.iter().find(|&&(name, _)| name == operator.as_str()) else {
        if !types.scope.has_script(ScriptKind::Constraint, operator) {
            let error = constraint.invalid_operator("is not a constraint");
            checker
                .report
                .push(error.suggest_among(operator, OPERATORS.map(|(name, _)| name)));
        }
        return;
    };
    if !constraint.limits_range_type(types) && !types.kinds(schema).may_be(applicable_kinds) {
        let predicate = format!("does not apply to values of type `{}`", types.describe_schema(schema));
        checker.report.push(constraint.invalid_operator(&predicate));
        return;
    }

    if let Some(diagnostic) = constraint.malformed_operand(checker.model) {
        checker.report.push(diagnostic);
        return;
    }
    for value in constraint.values_of_constrained_type(types) {
        checker.check_type(operator, value, schema);
    }
}

/// An operand with no operator means `equal`, so it must be of a kind that the constrained values can have.
fn never_equal(model: SemanticModel, operand: &Node, schema: &Schema) -> Option<Diagnostic> {
    let actual = TypeInference::new(model, Owner::Type).kinds_of(operand);
    let expected = model.types.kinds(schema);
    // Any word or number can be read as a string.
    if actual.may_be(expected) || expected.may_be(ValueKinds::STRING_LIKE) {
        return None;
    }
    let message = format!(
        "no value of type `{}` equals {}",
        model.types.describe_schema(schema),
        operand.describe()
    );
    Some(Diagnostic::warning(Rule::InvalidConstraint, operand.span(), message))
}

struct Constraint<'a> {
    operator: &'a Name,
    operand: &'a Node,
    /// The schema of the values that are constrained.
    schema: &'a Schema,
}

impl<'a> Constraint<'a> {
    /// Whether it is `in_range` on values of the type `range`. The whole operand is then a range, and not two values.
    fn limits_range_type(&self, types: &Types) -> bool {
        self.operator.as_str() == "in_range"
            && matches!(types.shape(self.schema), ValueShape::Primitive(Primitive::Range))
    }

    /// Reports an operand that does not have the shape that its operator takes.
    fn malformed_operand(&self, model: SemanticModel) -> Option<Diagnostic> {
        let operand = self.operand;
        let error = |predicate: &str| Some(self.invalid_operand(predicate));
        let warning = |predicate: &str| Some(self.invalid_operand(predicate).warning_if(true));

        match self.operator.as_str() {
            "schema" if !model.types.kinds(self.schema).may_be(ValueKinds::STRING) => {
                warning("applies only to strings")
            }
            "schema" if operand.text().is_none() => warning("takes a schema as a string"),
            "length" | "min_length" | "max_length" if operand.integer().is_some_and(i64::is_negative) => {
                warning("takes a whole number from 0 up")
            }
            "length" | "min_length" | "max_length" if !operand.is(ScalarKind::Integer) => error("takes a whole number"),
            "pattern" => match operand.name() {
                Some(pattern) => invalid_pattern(model, &pattern),
                None => error("takes a regular expression"),
            },
            "in_range" => match operand.items() {
                [_, _] if self.limits_range_type(model.types) && !Primitive::Range.accepts(operand, Version::V1_3) => {
                    warning("takes two whole numbers in order")
                }
                [lower, upper] if self.are_reversed(model.types, lower, upper) => error("takes the lower bound first"),
                [_, _] => None,
                _ => error("takes a list of two bounds"),
            },
            "valid_values" => match operand.as_list() {
                None => error("takes a list"),
                Some([]) => warning("allows no value with an empty list"),
                Some(_) => None,
            },
            _ => None,
        }
    }

    fn are_reversed(&self, types: &Types, lower: &Node, upper: &Node) -> bool {
        let order = types.compare(
            &types.literal_value(lower, self.schema),
            &types.literal_value(upper, self.schema),
        );
        !is_unbounded(upper) && order.is_some_and(|order| order.is_gt())
    }

    /// The parts of a well-formed operand that must be of the same type as the constrained values.
    fn values_of_constrained_type(&self, types: &Types) -> Vec<&'a Node> {
        match self.operator.as_str() {
            "schema" | "length" | "min_length" | "max_length" | "pattern" => Vec::new(),
            "in_range" if self.limits_range_type(types) => Vec::new(),
            "in_range" => self
                .operand
                .items()
                .iter()
                .filter(|bound| !is_unbounded(bound))
                .collect(),
            // On a list, tools also take the valid values to be those of its entries.
            "valid_values" if matches!(types.shape(self.schema), ValueShape::List(_)) => Vec::new(),
            "valid_values" => self.operand.items().iter().collect(),
            _ => vec![self.operand],
        }
    }

    /// An error at the operator. The `predicate` ends a sentence that starts with the operator.
    fn invalid_operator(&self, predicate: &str) -> Diagnostic {
        let message = format!("`{}` {predicate}", self.operator);
        Diagnostic::error(Rule::InvalidConstraint, self.operator.span(), message)
    }

    /// Like [`Self::invalid_operator`], but at the operand unless that is empty.
    fn invalid_operand(&self, predicate: &str) -> Diagnostic {
        let mut diagnostic = self.invalid_operator(predicate);
        if !self.operand.span().is_empty() {
            diagnostic.span = self.operand.span();
        }
        diagnostic
    }
}

fn is_unbounded(bound: &Node) -> bool {
    bound.text() == Some("UNBOUNDED")
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::testing::assert_problems;

    #[test]
    fn a_constraint_must_suit_its_type() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_simple_yaml_1_3
            data_types:
              Count:
                derived_from: integer
                constraints:
                  - less_then: 9  #! invalid-constraint: `less_then` is not a constraint | did you mean `less_than`?
                  - max_length: 2  #! invalid-constraint: `max_length` does not apply to values of type `Count`
                  - in_range: [9, 1]  #! invalid-constraint: `in_range` takes the lower bound first
                  - valid_values: [1, two]  #! value-type: `valid_values` takes an integer, but this is the string `two`
                  - valid_values: []  #! invalid-constraint (warning): `valid_values` allows no value with an empty list
                  - schema: '{}'  #! invalid-constraint (warning): `schema` applies only to strings
              Word:
                derived_from: string
                constraints:
                  - min_length: -1  #! invalid-constraint (warning): `min_length` takes a whole number from 0 up
                  - schema: { type: object }  #! invalid-constraint (warning): `schema` takes a schema as a string
              Pair:
                properties:
                  span: { type: range, constraints: [in_range: [a, b]] }  #! invalid-constraint (warning): `in_range` takes two whole numbers in order
                  size: { type: integer, constraints: [large] }  #! invalid-constraint (warning): no value of type `integer` equals the string `large`
        "});
    }
}
