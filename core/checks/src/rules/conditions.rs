//! The condition clauses of workflows and triggers in 1.x (1.3 sections 3.6.22 to 3.6.27).
//!
//! Tools read a condition only when they run it, so each fault is a warning.

use tela_text::collections::IndexSet;
use tela_tosca::ast::condition::CONNECTIVES;
use tela_tosca::ast::{Call, Clause, Trigger, TypeKind, WorkflowStep};
use tela_tosca::diagnostic::{Diagnostic, Rule, Topic};
use tela_tosca::grammar::Version;
use tela_tosca::project::TypeId;
use tela_tosca::topology::{Feature, Memberships, Owner};
use tela_tosca::types::{Members, Schema};
use tela_yaml::{Name, Node};

use super::constraints::constraint;
use super::values::Checker;
use super::{Report, SemanticModel, lacks};

/// What the attributes in a condition belong to.
struct Subjects<'a> {
    /// None unless all are fully known.
    members: Option<Vec<&'a Members>>,
    /// A trigger may also test a metric that only the processor knows.
    may_have_more: bool,
}

impl Subjects<'_> {
    const UNKNOWN: Self = Self {
        members: None,
        may_have_more: true,
    };
}

pub(super) fn check(model: SemanticModel, report: &mut Report) {
    let mut checker = Checker::new(model, Owner::Type, report);
    checker.leniently(|checker| {
        for file in model
            .types
            .scope
            .files()
            .filter(|file| !file.document().version.language().has_condition_expressions)
        {
            for trigger in file.document().types.iter().flat_map(|definition| &definition.triggers) {
                trigger_condition(checker, trigger, &Subjects::UNKNOWN);
            }
        }
        if !model.language().has_condition_expressions {
            service(checker);
        }
    });
}

fn service(checker: &mut Checker) {
    let model = checker.model;
    for (position, workflow) in model.topology.service.workflows.iter().enumerate() {
        checker.owner = Owner::Workflow(position);
        for step in &workflow.steps {
            if let Some(filter) = &step.filter {
                let members = step_subject(model, step)
                    .filter(|members| members.is_complete)
                    .map(|members| vec![members]);
                clauses(
                    checker,
                    filter,
                    &Subjects {
                        members,
                        may_have_more: false,
                    },
                );
            }
        }
    }
    checker.owner = Owner::Service;
    let memberships = Memberships::new(model.topology);
    for policy in model
        .topology
        .service
        .policies
        .iter()
        .filter(|policy| !policy.triggers.is_empty())
    {
        let targets = model.targets_of(policy, &memberships);
        let types: Option<IndexSet<TypeId>> = targets.iter().map(|&node| model.topology[node].type_id).collect();
        let members = types.and_then(|types| {
            types
                .into_iter()
                .map(|id| Some(&*model.types[id].members).filter(|members| members.is_complete))
                .collect()
        });
        let of_the_targets = Subjects {
            members,
            may_have_more: true,
        };
        for trigger in &policy.triggers {
            // An event filter may lead to another node, or to a capability.
            let is_redirected = trigger.body.get("target_filter").is_some();
            trigger_condition(
                checker,
                trigger,
                if is_redirected {
                    &Subjects::UNKNOWN
                } else {
                    &of_the_targets
                },
            );
        }
    }
}

fn step_subject<'a>(model: SemanticModel<'a>, step: &WorkflowStep) -> Option<&'a Members> {
    let node = model.topology.node_id(step.target.as_ref()?)?;
    match &step.target_relationship {
        None => Some(&model.type_of(node)?.members),
        Some(requirement) => Some(&model.topology.assignments(node, requirement).next()?.members),
    }
}

fn trigger_condition(checker: &mut Checker, trigger: &Trigger, subjects: &Subjects) {
    if checker.model.language_at(trigger.name.span()).has_trigger_settings {
        settings(checker, trigger);
    }
    let Some(condition) = &trigger.condition else { return };
    let tested = condition.get("constraint").unwrap_or(condition);
    // Before 1.3, a condition was free-form, and tools still put text and settings of their own there.
    let is_clause = tested.as_list().is_some() || tested.entries().iter().all(|entry| entry.value.as_list().is_some());
    if is_clause && tested.scalar().is_none() {
        clauses(checker, tested, subjects);
    }
}

/// The keynames that 1.3 makes mandatory or gives a type (section 3.6.22).
fn settings(checker: &mut Checker, trigger: &Trigger) {
    let (body, condition) = (&trigger.body, trigger.condition.as_ref());
    let has = |keyname: &str| body.get(keyname).is_some() || (keyname == "event" && body.get("event_type").is_some());
    if let Some(keyname) = ["event", "action"]
        .into_iter()
        .find(|keyname| !has(keyname) && body.as_map().is_some())
    {
        let message = format!("a trigger needs `{keyname}`");
        checker.report.push(
            Diagnostic::warning(Rule::MissingKeyname, trigger.name.span(), message)
                .about(Topic::Keyname(keyname.to_string())),
        );
    }
    let typed = [
        (Some(body), "schedule", "tosca.datatypes.TimeInterval"),
        (condition, "period", "scalar-unit.time"),
        (condition, "evaluations", "integer"),
    ];
    for (map, keyname, type_name) in typed {
        let Some(entry) = map.and_then(|map| map.entry(keyname)) else {
            continue;
        };
        let data_type = checker
            .model
            .types
            .scope
            .lookup(entry.key.span().file, TypeKind::Data, type_name)
            .found();
        if let Some(name) = entry.key.name() {
            checker.shape(
                &name,
                &entry.value,
                &Schema {
                    data_type,
                    ..Schema::default()
                },
            );
        }
    }
}

/// Checks a list of condition clauses, or one that stands for such a list.
fn clauses(checker: &mut Checker, node: &Node, subjects: &Subjects) {
    let wrong_shape = |node: &Node, message: String| Diagnostic::warning(Rule::WrongShape, node.span(), message);
    for clause in node.as_list().unwrap_or(std::slice::from_ref(node)) {
        if clause.as_map().is_none() {
            let message = format!(
                "a condition is an attribute with its constraints, but this is {}",
                clause.describe()
            );
            checker.report.push(wrong_shape(clause, message));
        }
        let mut has_connective = false;
        for (name, value) in clause
            .entries()
            .iter()
            .filter_map(|entry| Some((entry.key.name()?, &entry.value)))
        {
            if !CONNECTIVES.contains(&name.as_str()) {
                assertion(checker, &name, value, subjects);
                continue;
            }
            if std::mem::replace(&mut has_connective, true) {
                let message = "a condition has only one of `and`, `or` and `not`".to_owned();
                checker
                    .report
                    .push(wrong_shape(name.node(), message).help("start a new item with a dash"));
            }
            clauses(checker, value, subjects);
        }
    }
}

fn assertion(checker: &mut Checker, attribute: &Name, constraints: &Node, subjects: &Subjects) {
    let all = subjects.members.as_deref().unwrap_or_default();
    let definition = all.iter().find_map(|members| members.attribute(attribute));
    if definition.is_none() && !all.is_empty() {
        let names = all
            .iter()
            .flat_map(|members| members.attributes.keys().chain(members.properties.keys()));
        let diagnostic = lacks("the target", Feature::Attribute, attribute, names);
        if !subjects.may_have_more || diagnostic.remedy.is_some() {
            checker.report.push(diagnostic);
        }
    }
    let schema = definition.map_or(Schema::unknown(), |definition| &definition.schema);
    for item in constraints.as_list().unwrap_or(std::slice::from_ref(constraints)) {
        // An operand may stand alone, and may be a function.
        if Call::of(item, Version::V1_3).is_none() {
            for entry in item.entries() {
                constraint(
                    checker,
                    &Clause::Constraint {
                        operator: entry.key.name(),
                        operand: entry.value.clone(),
                    },
                    schema,
                );
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::rules::testing::assert_problems;

    #[test]
    fn a_condition_constrains_attributes_of_its_target() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_simple_yaml_1_3
            topology_template:
              node_templates: { vm: { type: Compute } }
              workflows:
                check:
                  preconditions:
                    - target: vm
                      condition:
                        - assert: [state: [valid_values: [started, error]]]
                        - or:
                            - not: [state: { equals: started }]  #! invalid-constraint (warning): `equals` is not a constraint | did you mean `equal`?
                            - private_adress: [min_length: 7]  #! unknown-attribute (warning): the target has no attribute `private_adress` | did you mean `private_address`?
                            - ports: [greater_than: 1]  #! invalid-constraint (warning): `greater_than` does not apply to values of type `map of tosca.datatypes.network.PortInfo`
                          and: [started]  #! wrong-shape (warning): a condition has only one of `and`, `or` and `not` | start a new item with a dash  #! wrong-shape (warning): a condition is an attribute with its constraints, but this is the string `started`
              policies:
                - relief:
                    type: tosca.policies.Scaling
                    triggers:
                      busy:  #! missing-keyname (warning): a trigger needs `event`
                        schedule: { start_time: 2031-02-03, end_time: later }  #! value-type (warning): `end_time` takes a timestamp such as `2030-01-31T12:00:00Z`, but this is the string `later`
                        condition:
                          constraint: [load: [over: 2]]  #! invalid-constraint (warning): `over` is not a constraint
                          period: 1 m
                          evaluations: often  #! value-type (warning): `evaluations` takes an integer, but this is the string `often`
        "});
    }

    #[test]
    fn a_filter_of_2_0_lists_booleans() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_2_0
            node_types: { Room: {} }
            service_template:
              node_templates: { room: { type: Room } }
              workflows:
                air:
                  steps:
                    open: { target: room, activities: [], filter: [$equal: [1, 1], $sum: [1, 1]] }  #! value-type: a condition must give a boolean, but this is an integer
        "});
    }
}
