//! The events, attributes and operations that the triggers of a policy name, against the nodes that it reaches.

use super::{Facts, Report, lacks};
use crate::diagnostic::{Diagnostic, Rule};
use crate::model::{ActivityKind, Trigger};
use crate::substitution::{Condition, trigger_conditions};
use crate::topology::{Feature, Memberships, NodeId};
use crate::types::Members;
use crate::yaml::Name;

pub(super) fn check(facts: Facts, report: &mut Report) {
    let memberships = Memberships::new(facts.topology);
    for policy in facts.topology.service.policies.iter().filter(|policy| !policy.triggers.is_empty()) {
        let targets = facts.targets_of(policy, &memberships);
        let members = |node: &NodeId| facts.type_of(*node).map(|of| &*of.members).filter(|members| members.is_complete);
        let Some(known) = targets.iter().map(members).collect::<Option<Vec<&Members>>>().filter(|all| !all.is_empty())
        else {
            continue;
        };
        for trigger in &policy.triggers {
            report.extend(trigger.event.as_ref().and_then(|event| unknown_event(facts, event, &targets)));
            report.extend(unknown_attribute(facts, trigger, &known));
            let calls = trigger
                .activities
                .iter()
                .filter(|own| own.kind == ActivityKind::CallOperation)
                .filter_map(|own| own.subject.as_ref());
            for call in calls {
                let (interface, operation) = call.rsplit_once('.').unwrap_or_default();
                let has_it = |members: &Members| {
                    let found = facts.types.interface(members, interface, call.span().file);
                    found.is_some_and(|own| !own.is_complete || own.operations.contains_key(operation))
                };
                let mut lacking = targets.iter().zip(&known).filter(|(_, members)| !has_it(members));
                // A policy with no targets says nothing of which nodes it is for.
                let is_excused = policy.members.is_empty() && known.iter().any(|members| has_it(members));
                if let Some((&node, _)) = lacking.next().filter(|_| !is_excused) {
                    let message = format!("the target `{}` has no operation `{call}`", facts.topology.name(node));
                    let names = facts.handler_names(&[node], false);
                    report.push(
                        Diagnostic::warning(Rule::UnknownOperation, call.span(), message)
                            .choices(call, names.iter().map(String::as_str)),
                    );
                }
            }
        }
    }
}

/// An event is a notification, with or without the name of its interface (2.0 section 16.5).
fn unknown_event(facts: Facts, event: &Name, targets: &[NodeId]) -> Option<Diagnostic> {
    let names = facts.handler_names(targets, true);
    let last = |name: &'_ str| name.rsplit('.').next().map(str::to_owned);
    let diagnostic = Diagnostic::warning(
        Rule::UnknownEvent,
        event.span(),
        format!("no target of this policy has a notification `{event}`"),
    );
    names
        .iter()
        .all(|name| last(name) != last(event))
        .then(|| diagnostic.choices(event, names.iter().map(String::as_str)))
}

/// A 1.x condition may also test a metric that only the processor knows, so only a likely slip is reported.
fn unknown_attribute(facts: Facts, trigger: &Trigger, known: &[&Members]) -> Option<Diagnostic> {
    let conditions = trigger_conditions(trigger.condition.as_ref()?, facts.entry_version());
    let names = || known.iter().flat_map(|members| members.attributes.keys().chain(members.properties.keys()));
    let slip = |condition: &Condition| {
        let Condition::Test { subject, .. } = condition else { return None };
        let diagnostic = lacks("the target", Feature::Attribute, subject, names()).tolerated_if(true);
        (names().all(|name| name != subject) && diagnostic.remedy.is_some()).then_some(diagnostic)
    };
    conditions.iter().filter(|_| !facts.entry_version().is_2()).find_map(slip)
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::checks::testing::assert_problems;

    #[test]
    fn a_trigger_names_what_its_targets_have() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_simple_yaml_1_3
            interface_types:
              Care: { operations: { drain: {} }, notifications: { overloaded: {} } }
            node_types:
              Server: { derived_from: Compute, interfaces: { Care: { type: Care } } }
            topology_template:
              node_templates: { server: { type: Server }, plain: { type: Compute } }
              policies:
                - relief:
                    type: tosca.policies.Scaling
                    targets: [server, plain]
                    triggers:
                      fine: { event: Care.overloaded, action: [call_operation: Standard.stop] }
                      faulty:
                        event: Care.overlaoded  #! unknown-event (warning): no target of this policy has a notification `Care.overlaoded` | did you mean `Care.overloaded`?
                        condition:
                          - staet: [equal: started]  #! unknown-attribute (warning): the target has no attribute `staet` | did you mean `state`?
                        action:
                          - call_operation: Care.drain  #! unknown-operation (warning): the target `plain` has no operation `Care.drain` | expected `Standard.create`, `Standard.configure`, `Standard.start`, `Standard.stop` or `Standard.delete`
                          - inline: rescue  #! unknown-template: there is no workflow `rescue`
        "});
    }
}
