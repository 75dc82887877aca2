//! A node has more or fewer assignments of a requirement than its type allows, or a `count` is not a whole number
//! (2.0 sections 8.5.4 and 14.1).

use tela_tosca::ast::{Call, RequirementAssignment};
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::topology::{Evaluator, NodeId, Relationship, SemanticModel, ValueRole, ValueSite};
use tela_tosca::types::{ConstValue, Schema};

use super::whole_number;
use crate::Report;
use crate::value_checker::ValueChecker;

pub(crate) fn check_site(checker: &mut ValueChecker, site: &ValueSite) {
    if matches!(site.role, ValueRole::Count) {
        let problem = malformed_count(checker.model, &mut checker.evaluator, site);
        checker.report.extend(problem);
    }
}

pub(crate) fn check_node(model: SemanticModel, node: NodeId, report: &mut Report) {
    let mut relationships: Vec<&Relationship> = model.topology.relationships_of(node).collect();
    relationships.sort_by(|first, second| first.assignment.name.as_str().cmp(&second.assignment.name));
    for of_requirement in relationships.chunk_by(|first, second| first.assignment.name == second.assignment.name) {
        report.extend(count_out_of_range(model, node, of_requirement));
    }
}

fn malformed_count(model: SemanticModel, evaluator: &mut Evaluator, site: &ValueSite) -> Option<Diagnostic> {
    let value = &site.value;
    let span = value.span();
    let error = |actual: String| {
        let message = format!("this must be a whole number from 0 up, but is {actual}");
        Diagnostic::error(Rule::ValueType, span, message)
    };
    if Call::from_node(value, model.version_at(span)).is_none() {
        return whole_number(value).is_none().then(|| error(value.describe()));
    }

    evaluator.used_input_default = false;
    match evaluator.evaluate(value, Schema::unknown(), site.owner) {
        ConstValue::Integer(count) if count < 0 => Some(
            error(count.to_string())
                .warning_if(evaluator.used_input_default)
                .warning_if_lenient(model.language_at(span)),
        ),
        _ => None,
    }
}

/// Adds up all assignments of one requirement of a node, and reports at the last of them.
fn count_out_of_range(model: SemanticModel, node: NodeId, relationships: &[&Relationship]) -> Option<Diagnostic> {
    let name = &relationships.last()?.assignment.name;
    let allowed = relationships.first()?.requirement.as_ref()?.count;

    let mut total = 0_u64;
    let mut mandatory = 0_u64;
    for relationship in relationships {
        let count = relationship_count(&relationship.assignment)?;
        total = total.saturating_add(count);
        if !relationship.assignment.is_optional {
            mandatory = mandatory.saturating_add(count);
        }
    }

    let language = model.language();
    let node_name = model.topology.name(node);
    let message = if let Some(max) = allowed.max
        && total > max
    {
        format!("`{node_name}` has {total} of `{name}`, but its type allows at most {max}")
    } else if mandatory < allowed.min && language.has_count && !model.topology.is_requirement_mapped(node, name) {
        let min = allowed.min;
        format!("`{node_name}` has {mandatory} of `{name}` that must be fulfilled, but its type needs at least {min}")
    } else {
        return None;
    };
    Some(Diagnostic::error(Rule::RequirementCount, name.span(), message).warning_if_lenient(language))
}

/// How many relationships an assignment makes at least. Returns `None` if its `count` is not a literal number.
fn relationship_count(assignment: &RequirementAssignment) -> Option<u64> {
    match (&assignment.count, assignment.occurrences) {
        (Some(count), _) => whole_number(count),
        (None, Some(occurrences)) => Some(occurrences.min),
        (None, None) => Some(1),
    }
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::testing::assert_problems;

    #[test]
    fn counts_add_up() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_2_0
            imports: [profile: org.oasis-open.simple:2.0]
            service_template:
              node_templates:
                vm: { type: Compute }
                a:
                  type: DBMS
                  requirements:
                    - host: vm
                    - host: vm  #! requirement-count: `a` has 2 of `host`, but its type allows at most 1
                b:
                  type: Compute
                  count: { $difference: [1, 0x2] }  #! value-type: this must be a whole number from 0 up, but is -1
                c:
                  type: WebApplication
                  requirements:
                    - host: { optional: true }  #! requirement-count: `c` has 0 of `host` that must be fulfilled, but its type needs at least 1
        "});
    }
}
