//! Constraints of 1.x that are malformed or do not suit their type (1.3 section 3.6.3).

use tela_tosca::ast::Clause;
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::dialect::Script;
use tela_tosca::grammar::Version;
use tela_tosca::topology::Owner;
use tela_tosca::types::{Datum, Form, Kinds, Primitive, Schema};
use tela_yaml::{Name, Node, ScalarKind};

use super::typing::Typing;
use super::values::Checker;
use super::{Report, SemanticModel, patterns};

const OPERATORS: [(&str, Kinds); 12] = [
    ("equal", Kinds::ANY),
    ("greater_than", Kinds::COMPARABLE),
    ("greater_or_equal", Kinds::COMPARABLE),
    ("less_than", Kinds::COMPARABLE),
    ("less_or_equal", Kinds::COMPARABLE),
    ("in_range", Kinds::COMPARABLE),
    ("valid_values", Kinds::ANY),
    ("length", Kinds::SIZED),
    ("min_length", Kinds::SIZED),
    ("max_length", Kinds::SIZED),
    ("pattern", Kinds::STRING),
    ("schema", Kinds::ANY),
];

pub(super) fn check(model: SemanticModel, report: &mut Report) {
    let mut checker = Checker::new(model, Owner::Type, report);
    for (definition, schema) in &model.index.schemas {
        for clause in &definition.clauses {
            constraint(&mut checker, clause, schema);
            if let Clause::Constraint {
                operator: None,
                operand,
            } = clause
            {
                checker.report.extend(lone_operand(model, operand, schema));
            }
        }
    }
}

/// An operand with no operator means `equal`.
fn lone_operand(model: SemanticModel, operand: &Node, schema: &Schema) -> Option<Diagnostic> {
    let given = Typing {
        model,
        owner: Owner::Type,
        subject: None,
    }
    .kinds(operand);
    // Any word or number can be read as a string.
    let wanted = model.types.kinds(schema);
    (!given.may_be(wanted) && !wanted.may_be(Kinds::WRITTEN)).then(|| {
        let message = format!(
            "no value of type `{}` equals {}",
            model.types.describe(schema),
            operand.describe()
        );
        Diagnostic::warning(Rule::InvalidConstraint, operand.span(), message)
    })
}

pub(super) fn is_operator(name: &str) -> bool {
    OPERATORS.iter().any(|(known, _)| *known == name)
}

pub(super) fn constraint(checker: &mut Checker, clause: &Clause, schema: &Schema) {
    let Clause::Constraint {
        operator: Some(operator),
        operand,
    } = clause
    else {
        return;
    };
    let types = checker.model.types;
    let error = |node: &Node, message: String| {
        Diagnostic::error(
            Rule::InvalidConstraint,
            if node.span().is_empty() {
                operator.span()
            } else {
                node.span()
            },
            message,
        )
    };
    let is_range = operator.as_str() == "in_range" && matches!(types.form(schema), Form::Primitive(Primitive::Range));
    let fault = match OPERATORS.iter().find(|(name, _)| *name == operator.as_str()) {
        None if types.scope.has_script(Script::Constraint, operator) => None,
        None => Some(
            error(operator.node(), format!("`{operator}` is not a constraint"))
                .choices(operator, OPERATORS.map(|(name, _)| name)),
        ),
        Some((_, kinds)) if !is_range && !types.kinds(schema).may_be(*kinds) => Some(error(
            operator.node(),
            format!(
                "`{operator}` does not apply to values of type `{}`",
                types.describe(schema)
            ),
        )),
        Some(_) => operand_fault(checker, operator, operand, schema, is_range)
            .map(|(needs, is_tolerated)| error(operand, format!("`{operator}` {needs}")).tolerated_if(is_tolerated)),
    };
    checker.report.extend(fault);
}

/// What is wrong with the shape of an operand, and whether that is only a warning. Its values are checked in passing.
fn operand_fault(
    checker: &mut Checker,
    operator: &Name,
    operand: &Node,
    schema: &Schema,
    is_range: bool,
) -> Option<(&'static str, bool)> {
    let types = checker.model.types;
    let values = match (operator.as_str(), operand.items()) {
        ("schema", _) if !types.kinds(schema).may_be(Kinds::STRING) => return Some(("applies only to strings", true)),
        ("schema", _) => return operand.text().is_none().then_some(("takes a schema as a string", true)),
        ("length" | "min_length" | "max_length", _) if operand.integer().is_some_and(i64::is_negative) => {
            return Some(("takes a whole number from 0 up", true));
        }
        ("length" | "min_length" | "max_length", _) => {
            return (!operand.is(ScalarKind::Integer)).then_some(("takes a whole number", false));
        }
        ("pattern", _) => {
            let Some(pattern) = operand.name() else {
                return Some(("takes a regular expression", false));
            };
            checker.report.extend(patterns::fault(checker.model, &pattern));
            return None;
        }
        ("in_range", [_, _]) if is_range && !Primitive::Range.accepts(operand, Version::V1_3) => {
            return Some(("takes two whole numbers in order", true));
        }
        ("in_range", [lower, upper]) => {
            let bounds: [Datum; 2] = [lower, upper].map(|bound| types.literal(bound, schema));
            if upper.text() != Some("UNBOUNDED")
                && types.compare(&bounds[0], &bounds[1]).is_some_and(|order| order.is_gt())
            {
                return Some(("takes the lower bound first", false));
            }
            [lower, upper]
                .into_iter()
                .filter(|bound| !is_range && bound.text() != Some("UNBOUNDED"))
                .collect()
        }
        ("in_range", _) => return Some(("takes a list of two bounds", false)),
        ("valid_values", _) if operand.as_list().is_none() => return Some(("takes a list", false)),
        ("valid_values", []) => return Some(("allows no value with an empty list", true)),
        // Tools also take the list to be about the entries of a list.
        ("valid_values", _) if matches!(types.form(schema), Form::List(_)) => return None,
        ("valid_values", items) => items.iter().collect(),
        _ => vec![operand],
    };
    values
        .into_iter()
        .for_each(|value| _ = checker.shape(operator, value, schema));
    None
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::rules::testing::assert_problems;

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
