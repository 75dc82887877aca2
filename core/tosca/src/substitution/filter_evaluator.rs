//! Applies a filter to a candidate node. The filter and the node may be in different services.

use tela_yaml::{Name, Node, Value};

use super::{FilterCondition, FilterSubject, MatchLevel, MatchResult, filter_conditions};
use crate::ast::{FunctionKind, NodeFilter, TypeKind};
use crate::grammar::Version;
use crate::topology::{Evaluator, Feature, MemberLocation, MemberPath, NodeId, Owner, SemanticModel};
use crate::types::{ConstValue, Operators, Schema};

pub(super) struct FilterEvaluator<'a> {
    /// The service that has the filter. The functions that do not read the candidate are evaluated in it.
    pub filter_model: SemanticModel<'a>,
    /// The template that has the filter.
    pub filter_owner: Owner,
    /// What `SELF` refers to in the filter.
    pub subject: FilterSubject<'a>,
    /// The service that has the candidate.
    pub candidate_model: SemanticModel<'a>,
    pub candidate: NodeId,
}

impl FilterEvaluator<'_> {
    /// Combines the result of earlier tests with that of each condition in some filters.
    pub fn apply<'f>(&self, mut result: MatchResult, filters: impl IntoIterator<Item = &'f NodeFilter>) -> MatchResult {
        for filter in filters {
            for capability in &filter.capabilities {
                result = result.and(self.test_capability(capability));
            }
            let version = self.filter_model.version_at(filter.node.span());
            for condition in filter_conditions(filter, version, self.subject) {
                result = result.and(self.test_condition(&condition, version));
            }
        }
        result
    }

    fn test_condition(&self, condition: &FilterCondition, version: Version) -> MatchResult {
        match condition {
            FilterCondition::Comparison {
                member,
                operator,
                operand,
                ..
            } => {
                let operator = operator.as_deref().map_or("equal", |name| name.trim_start_matches('$'));
                self.test_property(member, operator, operand, version)
            }
            FilterCondition::Expression(expression) => {
                let yaml = Value::of(expression);
                match self.evaluate(expression).boolean() {
                    Some(true) => MatchResult::new(MatchLevel::Matches, "the filter holds"),
                    Some(false) => MatchResult::new(MatchLevel::Fails, format!("the filter `{yaml}` does not hold")),
                    None => MatchResult::new(
                        MatchLevel::Undecided,
                        format!("it is not known yet whether `{yaml}` holds"),
                    ),
                }
            }
        }
    }

    fn test_capability(&self, name: &Name) -> MatchResult {
        if self.find_capability(name).is_some() {
            MatchResult::new(
                MatchLevel::Matches,
                format!("it has the capability `{name}`, as the filter wants"),
            )
        } else {
            self.missing_member(&format!("capability `{name}`, which the filter wants"))
        }
    }

    /// Compares a property of the candidate with an operand. `operator` has no `$`.
    pub fn test_property(&self, member: &MemberPath, operator: &str, operand: &Node, version: Version) -> MatchResult {
        let member = &self.with_capability_name(member);
        let mut expected = self.evaluate(operand);
        let operand_yaml = expected.to_yaml().unwrap_or_else(|| Value::of(operand));
        let expectation = if operator == "equal" {
            format!("`{operand_yaml}`")
        } else {
            format!("`{operator}: {operand_yaml}`")
        };

        let mut evaluator = Evaluator::new(self.candidate_model);
        let Some(actual) = evaluator.property_value(self.candidate, member) else {
            let node_type = self.candidate_model.type_of(self.candidate);
            let definition = node_type.and_then(|node_type| member.definition(node_type, Feature::Property));
            let missing = if definition.is_some() { "value for" } else { "property" };
            return self.missing_member(&format!("{missing} `{member}`, and the filter wants {expectation}"));
        };

        let actual_text = actual
            .to_yaml()
            .map_or("not known yet".to_owned(), |yaml| format!("`{yaml}`"));
        let holds = if version.is_2() {
            evaluator.operators.apply(operator, &[actual, expected]).boolean()
        } else {
            // 1.x files write a number where they mean a string, as in `version: 6.5`.
            if let (ConstValue::Text(_), "equal", Some(text)) = (&actual, operator, operand.text()) {
                expected = ConstValue::Text(text.to_owned());
            }
            evaluator.operators.meets_constraint(operator, &actual, &expected)
        };
        let (level, comparison) = match holds {
            Some(true) => (MatchLevel::Matches, "as the filter wants".to_owned()),
            Some(false) => (MatchLevel::Fails, format!("but the filter wants {expectation}")),
            None => (MatchLevel::Undecided, format!("and the filter wants {expectation}")),
        };
        MatchResult::new(level, format!("`{member}` is {actual_text}, {comparison}"))
    }

    /// The result when the candidate has no `what`. That rules it out only if all the members of its type are known.
    fn missing_member(&self, what: &str) -> MatchResult {
        let node_type = self.candidate_model.type_of(self.candidate);
        let is_certain = node_type.is_some_and(|node_type| node_type.members.is_complete);
        let level = if is_certain {
            MatchLevel::Fails
        } else {
            MatchLevel::Undecided
        };
        MatchResult::new(
            level,
            format!("`{}` has no {what}", self.candidate_model.topology.name(self.candidate)),
        )
    }

    /// If a path gives its capability by a type, replaces that with the name of the candidate's capability.
    fn with_capability_name(&self, member: &MemberPath) -> MemberPath {
        if let MemberLocation::Capability(name_or_type) = &member.via
            && let Some(name) = self.find_capability(name_or_type)
        {
            return MemberPath::new(Some(name), &member.name);
        }
        member.clone()
    }

    /// The name of the candidate's capability that has a name, or else a type. A 1.x filter may give either.
    fn find_capability(&self, name_or_type: &str) -> Option<&Name> {
        let capabilities = &self.candidate_model.type_of(self.candidate)?.capabilities;
        if let Some(capability) = capabilities.get(name_or_type) {
            return Some(&capability.name);
        }
        let required = self.filter_model.type_named(TypeKind::Capability, name_or_type)?;
        let is_required_type = |id| {
            self.candidate_model
                .is_a_across_services(id, self.filter_model, required)
        };
        let capability = capabilities
            .values()
            .find(|capability| capability.members.type_id.is_some_and(is_required_type))?;
        Some(&capability.name)
    }

    /// Evaluates an expression, in which the calls that read from `SELF` read the candidate.
    fn evaluate(&self, expression: &Node) -> ConstValue {
        let evaluate_all = |expressions: &[Node]| -> Vec<ConstValue> {
            expressions.iter().map(|expression| self.evaluate(expression)).collect()
        };

        if let Some(call) = self.filter_model.call_at(expression) {
            if call.name.starts_with('$')
                && let Some((member, nested)) = self.subject.member_read_by(&call)
            {
                if call.function() == FunctionKind::GetAttribute {
                    return ConstValue::Unknown;
                }
                let whole = Evaluator::new(self.candidate_model).property_value(self.candidate, &member);
                return evaluate_all(nested)
                    .iter()
                    .fold(whole.unwrap_or(ConstValue::Null), |value, step| value.entry_at(step));
            }
            if call.function() == FunctionKind::Other {
                let operators = Operators::new(self.candidate_model.types);
                return operators.apply(call.bare_name(), &evaluate_all(call.arguments));
            }
        } else if let Some(items) = expression.as_list() {
            return ConstValue::List(evaluate_all(items));
        }

        let value = Evaluator::new(self.filter_model).evaluate(expression, Schema::unknown(), self.filter_owner);
        value.without_type_ids()
    }
}
