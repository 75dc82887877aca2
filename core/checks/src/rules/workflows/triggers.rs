//! A trigger names an event, an operation, a capability or a requirement that the targets of its policy lack.
//!
//! These are warnings, since a processor may raise events of its own and supply inputs from them.

use tela_tosca::ast::{Activity, GroupOrPolicy, Trigger, TypeKind};
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::topology::{Feature, Memberships, NodeId, Owner, SemanticModel};
use tela_tosca::types::Members;
use tela_yaml::Name;

use super::operation_calls::{CallTarget, check_operation_call, may_have_operation, operation_calls};
use crate::Report;
use crate::messages::unknown_member;
use crate::value_checker::ValueChecker;

pub(crate) fn check(model: SemanticModel, report: &mut Report) {
    let memberships = Memberships::new(model.topology);
    let mut checker = ValueChecker::new(model, Owner::Service, report);
    for policy in &model.topology.service.policies {
        if policy.triggers.is_empty() {
            continue;
        }
        for trigger in &policy.triggers {
            checker.report.extend(invalid_target_filter(model, trigger));
        }

        let nodes = model.policy_targets(policy, &memberships);
        let Some(targets) = fully_known_targets(model, &nodes) else {
            continue;
        };
        for trigger in &policy.triggers {
            if let Some(event) = &trigger.event {
                checker.report.extend(unknown_event(model, event, &nodes));
            }
            for activity in operation_calls(&trigger.activities) {
                check_call(&mut checker, policy, activity, &targets);
            }
        }
    }
}

/// A node that a policy applies to, with the members of its type.
struct PolicyTarget<'a> {
    node: NodeId,
    members: &'a Members,
}

/// Returns `None` if there are no nodes, or if the type of one is not fully known.
fn fully_known_targets<'a>(model: SemanticModel<'a>, nodes: &[NodeId]) -> Option<Vec<PolicyTarget<'a>>> {
    let mut targets = Vec::new();
    for &node in nodes {
        let members = &model.type_of(node)?.members;
        if !members.is_complete {
            return None;
        }
        targets.push(PolicyTarget { node, members });
    }
    (!targets.is_empty()).then_some(targets)
}

/// Every target must have the operation. The inputs of the call are checked against the first target.
fn check_call(checker: &mut ValueChecker, policy: &GroupOrPolicy, activity: &Activity, targets: &[PolicyTarget]) {
    let model = checker.model;
    let Some(operation) = &activity.subject else { return };
    let has_operation = |target: &PolicyTarget| may_have_operation(model, target.members, operation);

    // A policy with no `targets` does not say which nodes it is for, so it is enough that some node has the operation.
    if policy.members.is_empty() && targets.iter().any(has_operation) {
        return;
    }

    if let Some(lacking) = targets.iter().find(|target| !has_operation(target)) {
        let message = format!(
            "the target `{}` has no operation `{operation}`",
            model.topology.name(lacking.node)
        );
        let operations = model.operation_names(&[lacking.node], false);
        let warning = Diagnostic::warning(Rule::UnknownOperation, operation.span(), message);
        checker
            .report
            .push(warning.suggest_among(operation, operations.iter().map(String::as_str)));
    } else if let Some(first) = targets.first() {
        let assignments = &model.topology[first.node].template.assignments;
        let target = CallTarget {
            members: first.members,
            assignments: Some(assignments),
        };
        checker.with_errors_as_warnings(|checker| check_operation_call(checker, activity, target));
    }
}

/// The node template of a `target_filter` must have its requirement or its capability (1.3 section 3.6.21).
fn invalid_target_filter(model: SemanticModel, trigger: &Trigger) -> Option<Diagnostic> {
    let filter = trigger.body.get("target_filter")?;
    let node = trigger.target.as_ref()?;
    let node_type = model.type_of(model.topology.node_id(node)?)?;
    if !node_type.members.is_complete {
        return None;
    }

    let (feature, name) = match filter.get("requirement") {
        Some(requirement) => (Feature::Requirement, requirement.name()?),
        None => (Feature::Capability, filter.get("capability")?.name()?),
    };
    let defined: Vec<&Name> = match feature {
        Feature::Requirement => node_type.requirements.keys().collect(),
        _ => node_type.capabilities.keys().collect(),
    };
    let is_capability_type = model.types.lookup(&name, TypeKind::Capability).found().is_some();
    if is_capability_type || defined.contains(&&name) {
        return None;
    }
    Some(unknown_member(&format!("`{node}`"), feature, &name, defined.into_iter()).warning_if(true))
}

/// An event is a notification of a target, with or without the name of its interface (2.0 section 16.5).
fn unknown_event(model: SemanticModel, event: &Name, targets: &[NodeId]) -> Option<Diagnostic> {
    let notifications = model.operation_names(targets, true);
    // No normative type of 1.x has a notification, so its triggers mostly name events of the processor.
    if notifications.is_empty() && !model.language().events_are_notifications {
        return None;
    }
    if notifications
        .iter()
        .any(|notification| without_interface(notification) == without_interface(event))
    {
        return None;
    }
    let message = format!("no target of this policy has a notification `{event}`");
    let warning = Diagnostic::warning(Rule::UnknownEvent, event.span(), message);
    Some(warning.suggest_among(event, notifications.iter().map(String::as_str)))
}

fn without_interface(full_name: &str) -> &str {
    full_name.rsplit('.').next().unwrap_or(full_name)
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::testing::assert_problems;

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
                      passing:
                        event: Care.overloaded
                        target_filter: { node: server, capability: hots }  #! unknown-capability (warning): `server` has no capability `hots` | did you mean `host`?
                        action: [call_operation: { operation: Standard.stop, inputs: { force: true } }]  #! operation-inputs (warning): `Standard.stop` has no input `force`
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
