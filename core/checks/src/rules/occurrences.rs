//! The `occurrences` of capabilities, requirements and node templates in 1.x (1.3 sections 3.7.2, 3.8.1 and 3.8.2).
//!
//! Tools do not enforce them, so these are warnings.

use std::collections::HashMap;

use tela_tosca::ast::{CountRange, NodeTemplate};
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::project::TypeId;
use tela_tosca::topology::{NodeId, Relationship};
use tela_yaml::{Name, Node};

use super::counts::whole;
use super::{Report, SemanticModel};

pub(super) fn check(model: SemanticModel, report: &mut Report) {
    for id in model.types.scope.type_ids() {
        refinements(model, id, report);
    }
    if model.language().has_count {
        return;
    }
    for id in model.topology.node_ids() {
        let template = &model.topology[id].template;
        report.extend(instances(template));
        report.extend(
            template
                .capabilities
                .iter()
                .filter_map(|(name, _)| capability_assignment(model, id, name)),
        );
    }
    let mut incoming = HashMap::new();
    for relationship in &model.topology.relationships {
        report.extend(requirement_assignment(relationship));
        report.extend(count_at_target(model, relationship, &mut incoming));
    }
}

fn not_within(rule: Rule, place: &Node, range: CountRange, outer: CountRange, holder: &str) -> Option<Diagnostic> {
    let message = || format!("the occurrences {range} are not within the {outer} of {holder}");
    (!range.is_within(outer)).then(|| Diagnostic::warning(rule, place.span(), message()))
}

fn malformed(range: &Node) -> Diagnostic {
    let message = "a range of counts is `[least, most]`: two whole numbers in order, or `UNBOUNDED` for the second";
    Diagnostic::warning(Rule::WrongShape, range.span(), message)
}

fn refinements(model: SemanticModel, id: TypeId, report: &mut Report) {
    let types = model.types;
    let Some(parent) = types[id].lineage.parent() else {
        return;
    };
    for capability in &types.scope.definition(id).capabilities {
        let inherited = types[parent]
            .capabilities
            .get(&capability.name)
            .and_then(|inherited| inherited.occurrences);
        if let Some((range, outer)) = capability.occurrences.zip(inherited) {
            report.extend(not_within(
                Rule::InvalidRefinement,
                capability.name.node(),
                range,
                outer,
                "the parent type",
            ));
        }
    }
}

fn instances(template: &NodeTemplate) -> Option<Diagnostic> {
    let written = template
        .body
        .get("occurrences")
        .filter(|range| range.as_list().is_some())?;
    let Some(range) = CountRange::read(written) else {
        return Some(malformed(written));
    };
    let count = template.count.as_ref()?;
    let number = whole(count)?;
    (!CountRange {
        min: number,
        max: Some(number),
    }
    .is_within(range))
    .then(|| {
        Diagnostic::warning(
            Rule::ValueConstraint,
            count.span(),
            format!("{number} is not within the occurrences {range}"),
        )
    })
}

fn assigned_range<'a>(template: &'a NodeTemplate, capability: &str) -> Option<&'a Node> {
    template
        .body
        .get("capabilities")?
        .get(capability)?
        .get("occurrences")
        .filter(|range| range.as_list().is_some())
}

fn capability_assignment(model: SemanticModel, node: NodeId, name: &Name) -> Option<Diagnostic> {
    let written = assigned_range(&model.topology[node].template, name)?;
    let Some(range) = CountRange::read(written) else {
        return Some(malformed(written));
    };
    let outer = model.type_of(node)?.capabilities.get(name)?.occurrences?;
    not_within(Rule::RequirementCount, written, range, outer, "the definition")
}

fn requirement_assignment(relationship: &Relationship) -> Option<Diagnostic> {
    let (assignment, outer) = (&relationship.assignment, relationship.requirement.as_ref()?.count);
    // A lower bound that is too high is reported with the number of assignments.
    let range = assignment
        .occurrences
        .filter(|range| outer.max.is_none_or(|most| range.min <= most))?;
    not_within(
        Rule::RequirementCount,
        assignment.body().get("occurrences")?,
        range,
        outer,
        "the definition",
    )
}

/// Counts a relationship at its capability, and reports the first that is too many.
fn count_at_target<'a>(
    model: SemanticModel<'a>,
    relationship: &Relationship,
    incoming: &mut HashMap<(NodeId, &'a Name), u64>,
) -> Option<Diagnostic> {
    let target = relationship.target.node()?;
    let (template, capabilities) = (&model.topology[target].template, &model.type_of(target)?.capabilities);
    let limit = |name: &Name| {
        let assigned = assigned_range(template, name).and_then(CountRange::read);
        assigned.or(capabilities.get(name)?.occurrences)?.max
    };
    // Relationships are spread over the instances of a template that has several.
    let has_instances = template.count.is_some() || template.body.get("occurrences").is_some();
    if has_instances || capabilities.keys().all(|name| limit(name).is_none()) {
        return None;
    }
    let [name] = model.capabilities_for(relationship)[..] else {
        return None;
    };
    let (most, count) = (limit(name)?, incoming.entry((target, name)).or_default());
    *count += 1;
    (*count - 1 == most).then(|| {
        let message = format!(
            "this is relationship {count} to the capability `{name}` of `{}`, which allows at most {most}",
            template.name
        );
        Diagnostic::warning(Rule::RequirementCount, relationship.assignment.name.span(), message)
    })
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::rules::testing::assert_problems;

    #[test]
    fn occurrences_only_narrow_and_limit_the_relationships() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_simple_yaml_1_3
            capability_types: { Seat: {} }
            node_types:
              Bike: { capabilities: { seat: { type: Seat, occurrences: [0, 1] } } }
              Tandem:
                derived_from: Bike
                capabilities: { seat: { occurrences: [0, 2] } }  #! invalid-refinement (warning): the occurrences [0, 2] are not within the [0, 1] of the parent type
              Rider: { requirements: [seat: Seat] }
            topology_template:
              node_templates:
                bike: { type: Bike }
                wide: { type: Bike, capabilities: { seat: { occurrences: [0, 3] } } }  #! requirement-count (warning): the occurrences [0, 3] are not within the [0, 1] of the definition
                fleet: { type: Bike, occurrences: [1, 4], instance_count: 5 }  #! value-constraint (warning): 5 is not within the occurrences [1, 4]
                odd: { type: Bike, occurrences: [4, 1] }  #! wrong-shape (warning): a range of counts is `[least, most]`: two whole numbers in order, or `UNBOUNDED` for the second
                a: { type: Rider, requirements: [seat: bike] }
                b: { type: Rider, requirements: [seat: bike] }  #! requirement-count (warning): this is relationship 2 to the capability `seat` of `bike`, which allows at most 1
                c: { type: Rider, requirements: [seat: bike] }
                d: { type: Rider, requirements: [seat: { node: wide, occurrences: [1, 2] }] }  #! requirement-count (warning): the occurrences [1, 2] are not within the [1, 1] of the definition
        "});
    }
}
