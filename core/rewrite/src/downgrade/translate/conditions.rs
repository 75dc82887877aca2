//! Translates boolean expressions. 1.3 only compares one value with constants, and joins such comparisons in few ways.

use tela_tosca::ast::{Call, FunctionKind};
use tela_tosca::grammar::Version;
use tela_tosca::topology::Owner;
use tela_yaml::{Node, Value};

use super::Translator;

/// Each comparison, with the one that says the same when the operands change places.
const COMPARISONS: [(&str, &str); 5] = [
    ("equal", "equal"),
    ("greater_than", "less_than"),
    ("greater_or_equal", "less_or_equal"),
    ("less_than", "greater_than"),
    ("less_or_equal", "greater_or_equal"),
];

/// A comparison as 1.3 has it.
struct Test<'n> {
    /// The call that gives the tested value: `$value`, `$get_property` or `$get_attribute`.
    subject: Call<'n>,
    /// A constraint, such as `{ greater_than: 0 }`.
    constraint: Value,
}

/// The condition of a trigger, a step or a workflow.
pub(super) struct Condition {
    /// The node whose attributes are tested.
    node: String,
    pub clauses: Value,
}

impl Translator<'_> {
    /// A `validation` as `constraints`. A term of an `$and` that has no such form is lost alone.
    pub(super) fn translate_validation(&mut self, validation: &Node) -> Option<Value> {
        let mut constraints = Vec::new();
        let mut lower_bound = None;
        for term in terms(validation) {
            let Some(Test { subject, constraint }) = self
                .translate_comparison(term)
                .filter(|test| test.subject.bare_name() == "value")
            else {
                self.lose(format!("the validation `{}`", Value::of(term)));
                continue;
            };
            // `in_range` on a range tests its two ends.
            match (
                subject
                    .arguments
                    .iter()
                    .map(Node::integer)
                    .collect::<Vec<_>>()
                    .as_slice(),
                &lower_bound,
            ) {
                ([], _) => push_constraint(&mut constraints, constraint),
                ([Some(0)], None) if constraint.get("greater_or_equal").is_some() => {
                    lower_bound = constraint.get("greater_or_equal").cloned()
                }
                ([Some(1)], Some(_)) if constraint.get("less_or_equal").is_some() => {
                    let bounds = lower_bound
                        .take()
                        .into_iter()
                        .chain(constraint.get("less_or_equal").cloned());
                    constraints.push(Value::map([("in_range", Value::list(bounds).in_flow())]));
                }
                _ => self.lose(format!("the validation `{}`", Value::of(term))),
            }
        }
        let bounds = lower_bound.map(|lower| Value::list([lower, Value::text("UNBOUNDED")]).in_flow());
        constraints.extend(bounds.map(|bounds| Value::map([("in_range", bounds)])));
        (!constraints.is_empty()).then(|| Value::list(constraints))
    }

    /// A node filter or a substitution filter.
    pub(super) fn translate_filter(&mut self, expression: &Node) -> Option<Value> {
        let mut filter = Value::map([]);
        for term in terms(expression) {
            let test = self.translate_comparison(term);
            let Some((capability, property)) = test.as_ref().and_then(|test| self.filtered_property(&test.subject))
            else {
                self.lose(format!("the filter `{}`", Value::of(term)));
                continue;
            };
            let clause = Value::map([(property.as_str(), test?.constraint.in_flow())]);
            match capability {
                None => filter.push(&["properties"], clause),
                Some(name) => filter.push(
                    &["capabilities"],
                    Value::map([(name.as_str(), Value::map([("properties", Value::list([clause]))]))]),
                ),
            }
        }
        (!filter.is_null_or_empty()).then_some(filter)
    }

    /// The capability, if any, and the property of the candidate that a call reads.
    fn filtered_property(&self, call: &Call) -> Option<(Option<String>, String)> {
        let steps: Vec<&str> = call.arguments.iter().map(Node::text).collect::<Option<_>>()?;
        let on_candidate = match (self.owner, steps.as_slice()) {
            _ if call.function() != FunctionKind::GetProperty => return None,
            (Owner::Relationship(id), ["SELF", "CAPABILITY", property]) => {
                let relationship = self.model.topology.relationship(id);
                let capability = relationship.capability.type_id().or(relationship
                    .requirement
                    .as_ref()?
                    .capability
                    .type_id());
                let node_type = self
                    .model
                    .topology
                    .target_type(relationship.target)
                    .or(relationship.requirement.as_ref()?.node);
                let mut defined = node_type
                    .into_iter()
                    .flat_map(|id| self.model.types[id].capabilities.values());
                let fitting = defined.find(|defined| {
                    defined
                        .members
                        .type_id
                        .zip(capability)
                        .is_some_and(|(id, wanted)| self.model.types.is_a(id, wanted))
                });
                let name = fitting
                    .map(|defined| defined.name.as_str())
                    .or(capability.map(|id| self.type_name(id)))?;
                return Some((Some(name.to_owned()), (*property).to_owned()));
            }
            (Owner::Relationship(_), ["SELF", "TARGET", rest @ ..]) => rest,
            (Owner::Relationship(_), _) => return None,
            (_, ["SELF", rest @ ..]) => rest,
            _ => return None,
        };
        match *on_candidate {
            [property] => Some((None, property.to_owned())),
            ["CAPABILITY", capability, property] => Some((Some(capability.to_owned()), property.to_owned())),
            _ => None,
        }
    }

    /// The `filter` of a step, which in 1.3 can only test the step's target.
    pub(super) fn translate_step_filter(&mut self, filters: &Node, target: Option<&Node>) -> Option<Value> {
        let mut clauses = Vec::new();
        for filter in filters.items() {
            let Some(condition) = self.translate_condition(filter) else {
                continue;
            };
            if [Some("SELF"), target.and_then(Node::text)].contains(&Some(&condition.node)) {
                clauses.extend_from_slice(condition.clauses.items());
            } else {
                self.lose("a filter that tests another node than the target of its step");
            }
        }
        (!clauses.is_empty()).then(|| Value::list(clauses))
    }

    pub(super) fn translate_precondition(&mut self, expression: &Node) -> Option<Value> {
        let mut preconditions = Vec::new();
        for term in terms(expression) {
            if let Some(Condition { node, clauses }) = self.translate_condition(term) {
                preconditions.push(Value::map([("target", Value::Text(node)), ("condition", clauses)]));
            }
        }
        (!preconditions.is_empty()).then(|| Value::list(preconditions))
    }

    pub(super) fn translate_condition(&mut self, expression: &Node) -> Option<Condition> {
        let condition = self.condition(expression);
        if condition.is_none() {
            self.lose("a condition other than comparisons of the attributes of one node with constants");
        }
        condition
    }

    /// The node template that the condition of a trigger is about.
    pub(super) fn node_tested_by(&mut self, expression: &Node) -> Option<String> {
        self.condition(expression)
            .map(|condition| condition.node)
            .filter(|node| node != "SELF")
    }

    fn condition(&mut self, expression: &Node) -> Option<Condition> {
        let mut node = None;
        let clauses = terms(expression)
            .into_iter()
            .map(|term| self.condition_clause(term, &mut node));
        let clauses = Value::list(clauses.collect::<Option<Vec<_>>>()?);
        Some(Condition { node: node?, clauses })
    }

    /// `tested_node` is the node that the earlier clauses test.
    fn condition_clause(&mut self, expression: &Node, tested_node: &mut Option<String>) -> Option<Value> {
        let call = Call::from_node(expression, Version::V2_0)?;
        if let operator @ ("and" | "or" | "not") = call.bare_name() {
            let operands = call
                .arguments
                .iter()
                .map(|operand| self.condition_clause(operand, tested_node));
            return Some(Value::map([(
                operator,
                Value::list(operands.collect::<Option<Vec<_>>>()?),
            )]));
        }
        let Test { subject, constraint } = self.translate_comparison(expression)?;
        let [node, attribute] = subject.arguments else {
            return None;
        };
        let node = node
            .text()
            .filter(|_| subject.function() == FunctionKind::GetAttribute)?;
        (tested_node.get_or_insert_with(|| node.to_owned()) == node).then_some(())?;
        Some(Value::map([(
            attribute.text()?,
            Value::list([constraint.in_flow()]).in_flow(),
        )]))
    }

    fn translate_comparison<'n>(&mut self, expression: &'n Node) -> Option<Test<'n>> {
        let call = Call::from_node(expression, Version::V2_0)?;
        let [left, right] = call.arguments else { return None };
        let as_subject = |operand: &'n Node| {
            let call = Call::from_node(operand, Version::V2_0);
            call.filter(|call| matches!(call.bare_name(), "value" | "length" | "get_property" | "get_attribute"))
        };
        let (operator, subject, operand) = match as_subject(left) {
            Some(subject) => (call.bare_name(), subject, right),
            None => (
                COMPARISONS.iter().find(|(name, _)| *name == call.bare_name())?.1,
                as_subject(right)?,
                left,
            ),
        };
        if as_subject(operand).is_some_and(|other| other.function() == FunctionKind::Other) {
            return None;
        }

        if subject.bare_name() == "length" {
            let length = operand.integer()?;
            let (operator, length) = match operator {
                "equal" => ("length", length),
                "greater_or_equal" => ("min_length", length),
                "less_or_equal" => ("max_length", length),
                _ => return None,
            };
            let subject = as_subject(subject.arguments.first()?)?;
            return Some(Test {
                subject,
                constraint: Value::map([(operator, Value::literal(length))]),
            });
        }
        let constraint = match operator {
            "matches" => ("pattern", Value::Text(whole_string_pattern(operand.text()?))),
            "valid_values" | "in_range" => (operator, self.translate_value(operand)),
            _ if COMPARISONS.iter().any(|(name, _)| *name == operator) => (operator, self.translate_value(operand)),
            _ => return None,
        };
        Some(Test {
            subject,
            constraint: Value::map([constraint]),
        })
    }
}

/// Adds a constraint to a list. An upper bound that follows a lower one joins it as `in_range`.
fn push_constraint(constraints: &mut Vec<Value>, constraint: Value) {
    let lower = constraints.last().and_then(|last| last.get("greater_or_equal"));
    if let Some((lower, upper)) = lower.zip(constraint.get("less_or_equal")) {
        let range = Value::map([("in_range", Value::list([lower.clone(), upper.clone()]).in_flow())]);
        constraints.pop();
        constraints.push(range);
    } else {
        constraints.push(constraint);
    }
}

/// The operands of an `$and` at any depth, or else the expression itself.
fn terms(expression: &Node) -> Vec<&Node> {
    match Call::from_node(expression, Version::V2_0) {
        Some(call) if call.bare_name() == "and" => call.arguments.iter().flat_map(terms).collect(),
        _ => vec![expression],
    }
}

/// `$matches` looks for its pattern anywhere in a string, and a `pattern` must match all of it.
fn whole_string_pattern(pattern: &str) -> String {
    if is_anchored(pattern) {
        pattern.to_owned()
    } else {
        format!(r"[\s\S]*(?:{pattern})[\s\S]*")
    }
}

/// Whether every match starts at `^` and ends at `$`. That is not so for `^a|b$`, or if the last `$` is escaped.
fn is_anchored(pattern: &str) -> bool {
    let (mut depth, mut is_in_class, mut ends_with_anchor) = (0, false, false);
    let mut characters = pattern.chars();
    while let Some(character) = characters.next() {
        ends_with_anchor = character == '$';
        match character {
            '\\' => _ = characters.next(),
            '[' | ']' => is_in_class = character == '[',
            _ if is_in_class => {}
            '(' => depth += 1,
            ')' => depth -= 1,
            '|' if depth == 0 => return false,
            _ => {}
        }
    }
    pattern.starts_with('^') && ends_with_anchor
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_alternative_or_an_escape_undoes_an_anchor() {
        assert!(is_anchored("^(a|b)[|]$"));
        assert!(!is_anchored("^a|b$"));
        assert!(!is_anchored(r"^a\$"));
    }
}
