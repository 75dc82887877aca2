//! The `occurrences` of a capability, a requirement or a node template are malformed, widened or exceeded
//! (1.3 sections 3.7.2, 3.8.1 and 3.8.2).
//!
//! Only 1.x has this keyname, and its tools do not enforce it, so these are warnings.

use std::collections::HashMap;

use tela_tosca::ast::{CountRange, NodeTemplate};
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::project::TypeId;
use tela_tosca::topology::{NodeId, Owner, Relationship, SemanticModel};
use tela_tosca::types::Types;
use tela_yaml::{Name, Node};

use super::whole_number;
use crate::Report;

/// How many relationships end at each capability of each node, among those seen so far.
pub(crate) type IncomingCounts<'a> = HashMap<(NodeId, &'a Name), u64>;

pub(crate) fn check(model: SemanticModel, report: &mut Report) {
    for id in model.types.scope.type_ids() {
        check_refined_capabilities(model.types, id, report);
    }
}

pub(crate) fn check_node<'a>(
    model: SemanticModel<'a>,
    node: NodeId,
    incoming: &mut IncomingCounts<'a>,
    report: &mut Report,
) {
    if model.language().has_count {
        return;
    }
    let template = &model.topology[node].template;
    report.extend(invalid_instance_count(template));
    for (capability, _) in &template.capabilities {
        report.extend(invalid_capability_occurrences(model, node, capability));
    }
    for relationship in model.topology.relationships_of(node) {
        report.extend(invalid_requirement_occurrences(relationship));
        report.extend(count_at_capability(model, relationship, incoming));
    }
}

fn check_refined_capabilities(types: &Types, id: TypeId, report: &mut Report) {
    let Some(parent) = types[id].derivation.parent() else {
        return;
    };
    for capability in &types.scope.definition(id).capabilities {
        if let Some(range) = capability.occurrences
            && let Some(inherited) = types[parent].capabilities.get(&capability.name)
            && let Some(allowed) = inherited.occurrences
            && !range.is_within(allowed)
        {
            let message = format!("the occurrences {range} are not within the {allowed} of the parent type");
            report.push(Diagnostic::warning(
                Rule::InvalidRefinement,
                capability.name.span(),
                message,
            ));
        }
    }
}

/// The `instance_count` of a node template must be within its `occurrences`.
fn invalid_instance_count(template: &NodeTemplate) -> Option<Diagnostic> {
    let written = occurrences_in(&template.body)?;
    let Some(allowed) = CountRange::read(written) else {
        return Some(malformed_range(written));
    };

    let written_count = template.count.as_ref()?;
    let count = whole_number(written_count)?;
    let exactly_count = CountRange {
        min: count,
        max: Some(count),
    };
    if exactly_count.is_within(allowed) {
        return None;
    }
    let message = format!("{count} is not within the occurrences {allowed}");
    Some(Diagnostic::warning(
        Rule::ValueConstraint,
        written_count.span(),
        message,
    ))
}

fn invalid_capability_occurrences(model: SemanticModel, node: NodeId, capability: &Name) -> Option<Diagnostic> {
    let written = assigned_occurrences(&model.topology[node].template, capability)?;
    let Some(range) = CountRange::read(written) else {
        return Some(malformed_range(written));
    };
    let allowed = model.type_of(node)?.capabilities.get(capability)?.occurrences?;
    wider_than_definition(written, range, allowed)
}

fn invalid_requirement_occurrences(relationship: &Relationship) -> Option<Diagnostic> {
    let range = relationship.assignment.occurrences?;
    let allowed = relationship.requirement.as_ref()?.count;
    // A lower bound that is too high is reported by `counts`, as too many assignments.
    if allowed.max.is_some_and(|max| range.min > max) {
        return None;
    }
    wider_than_definition(relationship.assignment.body().get("occurrences")?, range, allowed)
}

/// Counts a relationship at the capability where it ends, and reports it if it is the first one too many.
fn count_at_capability<'a>(
    model: SemanticModel<'a>,
    relationship: &Relationship,
    incoming: &mut IncomingCounts<'a>,
) -> Option<Diagnostic> {
    let target = relationship.target.node()?;
    let template = &model.topology[target].template;
    let capabilities = &model.type_of(target)?.capabilities;
    let upper_bound = |capability: &Name| {
        let assigned = assigned_occurrences(template, capability).and_then(CountRange::read);
        assigned.or(capabilities.get(capability)?.occurrences)?.max
    };

    let is_type_unbounded = capabilities
        .values()
        .all(|capability| capability.occurrences.is_none_or(|range| range.max.is_none()));
    if is_type_unbounded
        && template
            .capabilities
            .iter()
            .all(|(name, _)| upper_bound(name).is_none())
    {
        return None;
    }
    // If a template has several instances, the relationships are spread over them.
    if template.count.is_some() || template.body.get("occurrences").is_some() {
        return None;
    }

    let [capability] = model.target_capabilities(relationship)[..] else {
        return None;
    };
    let max = upper_bound(capability)?;
    model.topology.log_together(Owner::Relationship(relationship.id));
    let count = incoming.entry((target, capability)).or_default();
    let was_full = *count == max;
    *count += 1;
    was_full.then(|| {
        let message = format!(
            "this is relationship {count} to the capability `{capability}` of `{}`, which allows at most {max}",
            template.name
        );
        Diagnostic::warning(Rule::RequirementCount, relationship.assignment.name.span(), message)
    })
}

/// The `occurrences` that a node template gives to one of its capabilities.
fn assigned_occurrences<'a>(template: &'a NodeTemplate, capability: &str) -> Option<&'a Node> {
    occurrences_in(template.body.get("capabilities")?.get(capability)?)
}

/// The value of `occurrences` in a map, if it is a list.
fn occurrences_in(map: &Node) -> Option<&Node> {
    map.get("occurrences").filter(|range| range.as_list().is_some())
}

fn wider_than_definition(written: &Node, range: CountRange, allowed: CountRange) -> Option<Diagnostic> {
    if range.is_within(allowed) {
        return None;
    }
    let message = format!("the occurrences {range} are not within the {allowed} of the definition");
    Some(Diagnostic::warning(Rule::RequirementCount, written.span(), message))
}

fn malformed_range(written: &Node) -> Diagnostic {
    let message = "a range of counts is `[least, most]`: two whole numbers in order, or `UNBOUNDED` for the second";
    Diagnostic::warning(Rule::WrongShape, written.span(), message)
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::testing::assert_problems;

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
