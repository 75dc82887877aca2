//! A 1.x condition of a workflow step or a trigger is malformed, or tests an attribute that its target lacks
//! (1.3 sections 3.6.22 to 3.6.27).
//!
//! A condition is a list of clauses. Each clause constrains an attribute, as in `state: [equal: started]`, or combines
//! other clauses with `and`, `or`, `not` or `assert`. Tools read a condition only when they run it, so these are warnings.

use tela_text::collections::IndexSet;
use tela_tosca::ast::condition::CONNECTIVES;
use tela_tosca::ast::{Call, GroupOrPolicy, Trigger, TypeKind, WorkflowStep};
use tela_tosca::diagnostic::{Diagnostic, Rule, Topic};
use tela_tosca::grammar::Version;
use tela_tosca::project::TypeId;
use tela_tosca::topology::{Feature, Memberships, Owner, SemanticModel};
use tela_tosca::types::{Members, Schema};
use tela_yaml::{Name, Node};

use crate::Report;
use crate::messages::unknown_member;
use crate::rules::values::constraints::check_constraint;
use crate::value_checker::ValueChecker;

pub(crate) fn check(model: SemanticModel, report: &mut Report) {
    let mut checker = ValueChecker::new(model, Owner::Type, report);
    checker.with_errors_as_warnings(|checker| {
        check_policy_types(checker);
        if !model.language().has_condition_expressions {
            check_workflows(checker);
            check_policies(checker);
        }
    });
}

/// The nodes, or the relationship, whose attributes a condition tests.
struct ConditionTargets<'a> {
    /// The members of each of their types. It is empty unless all the types are fully known.
    members: Vec<&'a Members>,
    /// Whether the condition may also test a metric that only the processor knows, as that of a trigger may.
    allows_metrics: bool,
}

impl ConditionTargets<'_> {
    fn unknown() -> Self {
        Self {
            members: Vec::new(),
            allows_metrics: true,
        }
    }
}

fn check_policy_types(checker: &mut ValueChecker) {
    for file in checker.model.types.scope.files() {
        let document = file.document();
        if document.version.language().has_condition_expressions {
            continue;
        }
        for trigger in document.types.iter().flat_map(|definition| &definition.triggers) {
            check_trigger(checker, trigger, &ConditionTargets::unknown());
        }
    }
}

fn check_workflows(checker: &mut ValueChecker) {
    let model = checker.model;
    for (position, workflow) in model.topology.service.workflows.iter().enumerate() {
        checker.owner = Owner::Workflow(position);
        for step in &workflow.steps {
            let Some(filter) = &step.filter else { continue };
            let members = members_of_step_target(model, step).filter(|members| members.is_complete);
            let targets = ConditionTargets {
                members: members.into_iter().collect(),
                allows_metrics: false,
            };
            check_clauses(checker, filter, &targets);
        }
    }
}

fn members_of_step_target<'a>(model: SemanticModel<'a>, step: &WorkflowStep) -> Option<&'a Members> {
    let node = model.topology.node_id(step.target.as_ref()?)?;
    match &step.target_relationship {
        None => Some(&model.type_of(node)?.members),
        Some(requirement) => Some(&model.topology.relationships_for(node, requirement).next()?.members),
    }
}

fn check_policies(checker: &mut ValueChecker) {
    let model = checker.model;
    let memberships = Memberships::new(model.topology);
    checker.owner = Owner::Service;
    for policy in &model.topology.service.policies {
        if policy.triggers.is_empty() {
            continue;
        }
        let members = members_of_policy_targets(model, policy, &memberships).unwrap_or_default();
        let targets = ConditionTargets {
            members,
            allows_metrics: true,
        };
        for trigger in &policy.triggers {
            // A `target_filter` may lead to another node, or to a capability.
            if trigger.body.get("target_filter").is_some() {
                check_trigger(checker, trigger, &ConditionTargets::unknown());
            } else {
                check_trigger(checker, trigger, &targets);
            }
        }
    }
}

/// The members of each type among the targets of a policy. Returns `None` if one is not fully known.
fn members_of_policy_targets<'a>(
    model: SemanticModel<'a>,
    policy: &'a GroupOrPolicy,
    memberships: &Memberships<'a>,
) -> Option<Vec<&'a Members>> {
    let nodes = model.policy_targets(policy, memberships);
    let node_types: IndexSet<TypeId> = nodes
        .iter()
        .map(|&node| model.topology[node].type_id)
        .collect::<Option<_>>()?;
    let members: Vec<&Members> = node_types
        .into_iter()
        .map(|id| model.types[id].members.as_ref())
        .collect();
    members.iter().all(|members| members.is_complete).then_some(members)
}

fn check_trigger(checker: &mut ValueChecker, trigger: &Trigger, targets: &ConditionTargets) {
    if checker.model.language_at(trigger.name.span()).has_trigger_settings {
        check_trigger_keynames(checker, trigger);
    }

    let Some(condition) = &trigger.condition else { return };
    let clauses = condition.get("constraint").unwrap_or(condition);
    // Before 1.3 a condition had no fixed form, and tools still put text and settings of their own there.
    let is_list = |node: &Node| node.as_list().is_some();
    let has_clause_form = is_list(clauses) || clauses.entries().iter().all(|entry| is_list(&entry.value));
    if has_clause_form && clauses.scalar().is_none() {
        check_clauses(checker, clauses, targets);
    }
}

/// Checks the keynames of a trigger that 1.3 makes mandatory or gives a type (section 3.6.22).
fn check_trigger_keynames(checker: &mut ValueChecker, trigger: &Trigger) {
    if let Some(keyname) = first_missing_keyname(&trigger.body) {
        let warning = Diagnostic::warning(
            Rule::MissingKeyname,
            trigger.name.span(),
            format!("a trigger needs `{keyname}`"),
        );
        checker.report.push(warning.about(Topic::Keyname(keyname.to_owned())));
    }

    check_type_of_keyname(checker, &trigger.body, "schedule", "tosca.datatypes.TimeInterval");
    if let Some(condition) = &trigger.condition {
        check_type_of_keyname(checker, condition, "period", "scalar-unit.time");
        check_type_of_keyname(checker, condition, "evaluations", "integer");
    }
}

fn first_missing_keyname(trigger: &Node) -> Option<&'static str> {
    let has = |keyname: &str| trigger.get(keyname).is_some();
    if trigger.as_map().is_none() {
        None
    } else if !has("event") && !has("event_type") {
        Some("event")
    } else if !has("action") {
        Some("action")
    } else {
        None
    }
}

fn check_type_of_keyname(checker: &mut ValueChecker, map: &Node, keyname: &str, type_name: &str) {
    let Some(entry) = map.entry(keyname) else { return };
    let Some(name) = entry.key.name() else { return };
    let data_type = checker
        .model
        .types
        .scope
        .lookup(entry.key.span().file, TypeKind::Data, type_name)
        .found();
    checker.check_type(
        &name,
        &entry.value,
        &Schema {
            data_type,
            ..Schema::default()
        },
    );
}

/// Checks a list of clauses, or a single clause.
fn check_clauses(checker: &mut ValueChecker, clauses: &Node, targets: &ConditionTargets) {
    for clause in one_or_many(clauses) {
        if clause.as_map().is_none() {
            let message = format!(
                "a condition is an attribute with its constraints, but this is {}",
                clause.describe()
            );
            checker
                .report
                .push(Diagnostic::warning(Rule::WrongShape, clause.span(), message));
        }

        let mut has_connective = false;
        for entry in clause.entries() {
            let Some(key) = entry.key.name() else { continue };
            if !CONNECTIVES.contains(&key.as_str()) {
                check_attribute_constraints(checker, &key, &entry.value, targets);
                continue;
            }
            if has_connective {
                let message = "a condition has only one of `and`, `or` and `not`";
                let warning = Diagnostic::warning(Rule::WrongShape, key.span(), message);
                checker.report.push(warning.help("start a new item with a dash"));
            }
            has_connective = true;
            check_clauses(checker, &entry.value, targets);
        }
    }
}

fn check_attribute_constraints(
    checker: &mut ValueChecker,
    attribute: &Name,
    constraints: &Node,
    targets: &ConditionTargets,
) {
    let definition = targets.members.iter().find_map(|members| members.attribute(attribute));
    if definition.is_none() && !targets.members.is_empty() {
        let choices = targets
            .members
            .iter()
            .flat_map(|members| members.attributes.keys().chain(members.properties.keys()));
        let diagnostic = unknown_member("the target", Feature::Attribute, attribute, choices);
        let is_misspelt = diagnostic.fix.is_some();
        if is_misspelt || !targets.allows_metrics {
            checker.report.push(diagnostic);
        }
    }

    let schema = definition.map_or(Schema::unknown(), |definition| &definition.schema);
    for constraint in one_or_many(constraints) {
        // An operand may be written without an operator, and may be a call.
        if Call::from_node(constraint, Version::V1_3).is_some() {
            continue;
        }
        for entry in constraint.entries() {
            if let Some(operator) = entry.key.name() {
                check_constraint(checker, &operator, &entry.value, schema);
            }
        }
    }
}

/// The items of a list, or else the node itself as the only item.
fn one_or_many(node: &Node) -> &[Node] {
    node.as_list().unwrap_or(std::slice::from_ref(node))
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::testing::assert_problems;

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
