//! Evaluates a filter for a candidate node. The filter may be written in another service.

use tela_yaml::{Name, Node, Value};

use super::{Condition, FilterSubject, Fit, MatchResult, conditions};
use crate::ast::{Call, Function, NodeFilter, TypeKind};
use crate::grammar::Version;
use crate::topology::{Evaluator, Feature, Member, NodeId, Owner, SemanticModel, Via};
use crate::types::{Datum, Schema};

pub(super) struct FilterEvaluator<'a> {
    /// The service and the template that declare the filter. Functions that do not read the candidate are evaluated there.
    pub home: (SemanticModel<'a>, Owner),
    pub candidate: (SemanticModel<'a>, NodeId),
    pub filter_subject: FilterSubject<'a>,
}

impl FilterEvaluator<'_> {
    /// The result so far, or a worse one if the candidate does not pass the filter.
    pub fn filter(&self, so_far: MatchResult, filter: &NodeFilter) -> MatchResult {
        let version = self.home.0.version(filter.node.span());
        let so_far = filter
            .capabilities
            .iter()
            .fold(so_far, |so_far, name| so_far.and(self.has_capability(name)));
        conditions(filter, version, self.filter_subject)
            .iter()
            .fold(so_far, |so_far, condition| {
                so_far.and(self.condition(condition, version))
            })
    }

    pub fn condition(&self, condition: &Condition, version: Version) -> MatchResult {
        match condition {
            Condition::Test {
                member,
                operator,
                operand,
                ..
            } => {
                let operator = operator.as_deref().map_or("equal", |name| name.trim_start_matches('$'));
                self.test(&self.by_name(member), operator, operand, version)
            }
            Condition::Other(expression) => {
                let written = Value::of(expression);
                match self.value(expression).boolean() {
                    Some(true) => MatchResult::new(Fit::Matches, "the filter holds"),
                    Some(false) => MatchResult::new(Fit::Fails, format!("the filter `{written}` does not hold")),
                    None => MatchResult::new(Fit::Undecided, format!("it is not known yet whether `{written}` holds")),
                }
            }
        }
    }

    fn has_capability(&self, name: &Name) -> MatchResult {
        let (model, node) = self.candidate;
        let node_type = model.type_of(node);
        let via = self.by_name(&Member::of(Some(name), "")).via;
        let has_it = matches!((via, node_type), (Via::Capability(name), Some(of)) if of.capabilities.contains_key(name.as_str()));
        if has_it {
            return MatchResult::new(
                Fit::Matches,
                format!("it has the capability `{name}`, as the filter wants"),
            );
        }
        let is_known = node_type.is_some_and(|of| of.members.is_complete);
        let reason = format!(
            "`{}` has no capability `{name}`, which the filter wants",
            model.topology.name(node)
        );
        MatchResult::new(if is_known { Fit::Fails } else { Fit::Undecided }, reason)
    }

    fn test(&self, member: &Member, operator: &str, operand: &Node, version: Version) -> MatchResult {
        let (model, node) = self.candidate;
        let mut evaluator = Evaluator::new(model);
        let mut wanted = self.value(operand);
        let shown = wanted.written().unwrap_or_else(|| Value::of(operand));
        let wish = if operator == "equal" {
            format!("`{shown}`")
        } else {
            format!("`{operator}: {shown}`")
        };
        let Some(value) = evaluator.member(node, member) else {
            let is_known = model.type_of(node).is_some_and(|of| of.members.is_complete);
            let is_defined = model
                .type_of(node)
                .and_then(|of| member.definition(of, Feature::Property))
                .is_some();
            let lack = if is_defined { "value for" } else { "property" };
            let reason = format!(
                "`{}` has no {lack} `{member}`, and the filter wants {wish}",
                model.topology.name(node)
            );
            return MatchResult::new(if is_known { Fit::Fails } else { Fit::Undecided }, reason);
        };
        // 1.x files write a number where they mean a string.
        if let (Datum::Text(_), Some(text), "equal") = (&value, operand.text().filter(|_| !version.is_2()), operator) {
            wanted = Datum::Text(text.to_owned());
        }
        let holds = match version.is_2() {
            true => evaluator.operators.apply(operator, &[value.clone(), wanted]).boolean(),
            false => evaluator.operators.constraint(operator, &value, &wanted),
        };
        let is = value
            .written()
            .map_or("not known yet".to_owned(), |value| format!("`{value}`"));
        match holds {
            Some(true) => MatchResult::new(Fit::Matches, format!("`{member}` is {is}, as the filter wants")),
            Some(false) => MatchResult::new(Fit::Fails, format!("`{member}` is {is}, but the filter wants {wish}")),
            None => MatchResult::new(
                Fit::Undecided,
                format!("`{member}` is {is}, and the filter wants {wish}"),
            ),
        }
    }

    /// A 1.x filter may give a capability by its type.
    fn by_name(&self, member: &Member) -> Member {
        let (home, (model, node)) = (self.home.0, self.candidate);
        let of_type = || {
            let Via::Capability(name) = &member.via else {
                return None;
            };
            let capabilities = &model
                .type_of(node)
                .filter(|of| !of.capabilities.contains_key(name.as_str()))?
                .capabilities;
            let wanted = home
                .types
                .scope
                .lookup(home.entry().id, TypeKind::Capability, name)
                .found()?;
            let found = capabilities
                .values()
                .find(|capability| capability.members.of.is_some_and(|of| model.is_a(of, home, wanted)))?;
            Some(Member::of(Some(&found.name), &member.name))
        };
        of_type().unwrap_or_else(|| member.clone())
    }

    fn value(&self, expression: &Node) -> Datum {
        let ((home, owner), (model, node)) = (self.home, self.candidate);
        let call = Call::of(expression, home.version(expression.span()));
        let of_candidate = call
            .as_ref()
            .filter(|call| call.name.starts_with('$'))
            .and_then(|call| self.filter_subject.member_read(call));
        match (call, of_candidate) {
            (Some(call), Some(_)) if call.function() == Function::GetAttribute => Datum::Unknown,
            (_, Some((member, nested))) => {
                let whole = Evaluator::new(model).member(node, &member).unwrap_or(Datum::Null);
                nested.iter().fold(whole, |value, step| value.at(&self.value(step)))
            }
            (Some(call), None) if call.function() == Function::Other => {
                let arguments: Vec<Datum> = call.arguments.iter().map(|argument| self.value(argument)).collect();
                Evaluator::new(model).operators.apply(call.bare_name(), &arguments)
            }
            (None, None) if expression.as_list().is_some() => {
                Datum::List(expression.items().iter().map(|item| self.value(item)).collect())
            }
            _ => Evaluator::new(home)
                .value(expression, Schema::unknown(), owner)
                .untyped(),
        }
    }
}
