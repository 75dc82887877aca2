//! The steps of one node's turn: its lifecycle, with the operations of its relationships woven in (1.3 sections 5.8.5
//! and 7.2).

use tela_tosca::ast::implementation_parts;
use tela_tosca::substitution::is_abstract;
use tela_tosca::topology::{Binding, Owner, Relationship};
use tela_yaml::Node;

use crate::outcomes::{Task, Verdict};
use crate::units::{TARGET_CHANGED, Unit, UnitId, Units, watches};
use crate::{Outcome, Step};

#[derive(Clone, Copy)]
enum LifecycleOperation {
    /// An operation of the node.
    Own(&'static str),
    /// One of each relationship that starts at it.
    Outgoing(&'static str),
    /// One of each relationship that ends at it.
    Incoming(&'static str),
}

use LifecycleOperation::{Incoming, Outgoing, Own};

/// A target has started before its source is created, so it is configured for a relationship in its own turn.
const DEPLOY: &[LifecycleOperation] = &[
    Own("create"),
    Outgoing("pre_configure_source"),
    Incoming("pre_configure_target"),
    Own("configure"),
    Outgoing("post_configure_source"),
    Incoming("post_configure_target"),
    Own("start"),
    Outgoing("add_target"),
    Outgoing("add_source"),
];
const RESTART: &[LifecycleOperation] = &[
    Own("stop"),
    Outgoing("pre_configure_source"),
    Own("configure"),
    Outgoing("post_configure_source"),
    Own("start"),
];
const REMOVE: &[LifecycleOperation] = &[
    Outgoing("remove_target"),
    Outgoing("remove_source"),
    Own("stop"),
    Own("delete"),
];

const ON_THE_TARGET: [&str; 4] = [
    "pre_configure_target",
    "post_configure_target",
    "add_source",
    "remove_source",
];

/// Whether an operation of a relationship is woven into the turn of its target, and not that of its source.
pub(super) fn is_in_turn_of_target(operation: &str) -> bool {
    DEPLOY
        .iter()
        .any(|entry| matches!(entry, Incoming(name) if *name == operation))
}

/// The steps have no rounds yet. A turn that fails ends at its first step.
pub(super) fn weave(units: &Units, id: UnitId, verdict: &Verdict) -> Vec<Step> {
    let (unit, Some(task)) = (&units.all[id], verdict.task) else {
        return Vec::new();
    };
    let fails = verdict.outcome == Outcome::Failed;
    let signalling = || {
        unit.dependencies
            .iter()
            .filter(|dependency| dependency.subscribes && verdict.because.contains(&dependency.target))
    };
    let is_told =
        signalling().next().is_some() && signalling().all(|dependency| watches(unit.model, dependency.relationship));
    let mut steps = match task {
        Task::Deploy => follow(units, id, DEPLOY, "deploy", fails),
        Task::Remove => follow(units, id, REMOVE, "remove", fails),
        Task::Refresh if is_told => signalling()
            .filter_map(|dependency| {
                between(
                    units,
                    id,
                    (id, dependency.relationship, dependency.target),
                    TARGET_CHANGED,
                )
            })
            .collect(),
        Task::Refresh | Task::Change => follow(units, id, RESTART, "update", fails),
    };
    if fails {
        steps.truncate(1);
        steps.iter_mut().for_each(|step| step.fails = true);
    }
    steps
}

/// A node with no lifecycle of its own gets one step, named `whole`. One whose parts do the work gets none.
fn follow(units: &Units, id: UnitId, pattern: &[LifecycleOperation], whole: &str, fails: bool) -> Vec<Step> {
    let unit = &units.all[id];
    let (model, node) = (unit.model, unit.node_instance.node);
    let bindings = model.bindings(Owner::Node(node));
    let is_selected = model.topology[node].template.is_selected();
    let creates = bindings
        .iter()
        .filter(|binding| binding.name.as_str() == "create" && !is_selected && !is_abstract(model, node));
    let lifecycle = creates
        .min_by_key(|binding| binding.interface.as_str() != "Standard")
        .map(|binding| binding.interface);
    let mut whole = (lifecycle.is_none() && (unit.parts.is_empty() || fails)).then(|| Step {
        operation: if is_selected && whole == "deploy" {
            "select"
        } else {
            whole
        }
        .to_owned(),
        ..step(units, unit, id)
    });
    let mut incoming = unit.incoming.clone();
    incoming.sort_by_key(|&(source, _)| units.all[source].name);
    let mut steps = Vec::new();
    for &operation in pattern {
        match operation {
            Own(name) => {
                let binding = bindings
                    .iter()
                    .find(|binding| Some(binding.interface) == lifecycle && binding.name.as_str() == name);
                steps.extend(
                    whole
                        .take()
                        .or(binding.map(|&binding| called(step(units, unit, id), unit, binding))),
                );
            }
            Outgoing(name) => {
                steps.extend(unit.dependencies.iter().filter_map(|dependency| {
                    between(units, id, (id, dependency.relationship, dependency.target), name)
                }))
            }
            Incoming(name) => steps.extend(
                incoming
                    .iter()
                    .filter_map(|&(source, relationship)| between(units, id, (source, relationship, id), name)),
            ),
        }
    }
    steps
}

fn step(units: &Units, turn: &Unit, on: UnitId) -> Step {
    Step {
        node: turn.name.to_owned(),
        host: units.all[units.all[on].host].name.to_owned(),
        ..Step::default()
    }
}

/// The step for an operation of a relationship, if that is implemented.
fn between(
    units: &Units,
    turn: UnitId,
    (source, relationship, target): (UnitId, &Relationship, UnitId),
    name: &str,
) -> Option<Step> {
    let bindings = units.all[source].model.bindings(Owner::Relationship(relationship.id));
    let binding = *bindings
        .iter()
        .find(|binding| binding.name.as_str() == name && binding.implementation().is_some())?;
    let on = match binding.implementation()?.get("operation_host").and_then(Node::text) {
        Some("TARGET") => target,
        None if ON_THE_TARGET.contains(&name) => target,
        _ => source,
    };
    let relationship = Some((
        units.all[source].name.to_owned(),
        relationship.assignment.name.to_string(),
    ));
    Some(called(
        Step {
            relationship,
            runs_on_target: on != source,
            ..step(units, &units.all[turn], on)
        },
        &units.all[source],
        binding,
    ))
}

/// A step that calls an operation, with the files of its artifacts, whether inline or named by a node.
fn called<'t>(step: Step, owner: &Unit<'t>, binding: Binding<'t>) -> Step {
    let file = |part| {
        owner
            .model
            .artifact_file(Some(owner.node_instance.node), part)
            .map(str::to_owned)
    };
    Step {
        operation: binding.name.to_string(),
        interface: Some(binding.interface.to_string()),
        artifacts: binding
            .implementation()
            .into_iter()
            .flat_map(implementation_parts)
            .filter_map(file)
            .collect(),
        ..step
    }
}
