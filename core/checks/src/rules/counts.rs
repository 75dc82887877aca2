//! How many nodes a template makes, and how many relationships a requirement does (2.0 sections 8.5.4 and 14.1).

use tela_text::collections::IndexMap;
use tela_tosca::ast::{Call, CountRange};
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::topology::{Evaluator, NodeId, Relationship, Role, Site};
use tela_tosca::types::{Datum, Schema};
use tela_yaml::{Name, Node};

use super::{Report, SemanticModel};

pub(super) fn check(model: SemanticModel, report: &mut Report) {
    let mut evaluator = Evaluator::new(model);
    for site in model
        .topology
        .sites
        .iter()
        .filter(|site| matches!(site.role, Role::Count))
    {
        report.extend(malformed(model, &mut evaluator, site));
    }
    for id in model.topology.node_ids() {
        let mut by_name: IndexMap<&Name, Vec<&Relationship>> = IndexMap::default();
        for relationship in model.topology.relationships_of(id) {
            by_name
                .entry(&relationship.assignment.name)
                .or_default()
                .push(relationship);
        }
        report.extend(by_name.values().filter_map(|assigned| count(model, id, assigned)));
    }
}

pub(super) fn whole(node: &Node) -> Option<u64> {
    node.integer()?.try_into().ok()
}

fn malformed(model: SemanticModel, evaluator: &mut Evaluator, site: &Site) -> Option<Diagnostic> {
    let (value, version) = (&site.value, model.version(site.value.span()));
    let error = |given: String| {
        Diagnostic::error(
            Rule::ValueType,
            value.span(),
            format!("this must be a whole number from 0 up, but is {given}"),
        )
    };
    if Call::of(value, version).is_none() {
        return whole(value).is_none().then(|| error(value.describe()));
    }
    evaluator.assumes = false;
    match evaluator.value(value, Schema::unknown(), site.owner) {
        Datum::Integer(count) if count < 0 => {
            Some(error(count.to_string()).tolerated_if(evaluator.assumes || version.language().is_lenient))
        }
        _ => None,
    }
}

fn count(model: SemanticModel, id: NodeId, assigned: &[&Relationship]) -> Option<Diagnostic> {
    let last = &assigned.last()?.assignment;
    let (name, range): (&Name, CountRange) = (&last.name, assigned[0].requirement.as_ref()?.count);
    let (mut all, mut mandatory) = (0_u64, 0_u64);
    for assignment in assigned.iter().map(|relationship| &relationship.assignment) {
        let count = assignment
            .count
            .as_ref()
            .map_or(Some(assignment.occurrences.map_or(1, |range| range.min)), whole)?;
        all = all.saturating_add(count);
        mandatory = mandatory.saturating_add(if assignment.is_optional { 0 } else { count });
    }
    let language = model.language();
    let message = match range.max {
        Some(most) if all > most => {
            format!(
                "`{}` has {all} of `{name}`, but its type allows at most {most}",
                model.topology.name(id)
            )
        }
        _ if mandatory < range.min && language.has_count && !model.topology.is_mapped(id, name) => format!(
            "`{}` has {mandatory} of `{name}` that must be fulfilled, but its type needs at least {}",
            model.topology.name(id),
            range.min
        ),
        _ => return None,
    };
    Some(Diagnostic::error(Rule::RequirementCount, name.span(), message).tolerated_in(language))
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::rules::testing::assert_problems;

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
