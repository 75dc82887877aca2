//! A requirement is mapped to something that cannot take its target, or its mappings need more assignments than the
//! substituted node is sure to have (2.0 section 15.5.4).

use tela_tosca::diagnostic::{Diagnostic, Rule, SuggestedFix};
use tela_tosca::topology::{Feature, MappedCount, MappingEntry, NodeId, SemanticModel};
use tela_tosca::types::Requirement;

use crate::Report;

pub(crate) fn check(model: SemanticModel, report: &mut Report) {
    for mapping in model.topology.mapping_entries() {
        if mapping.feature != Feature::Requirement {
            continue;
        }
        match mapping.node_and_member() {
            Some((node, Some(requirement))) => {
                report.extend(mapped_to_fulfilled_requirement(model, mapping, node, requirement))
            }
            Some((node, None)) => report.extend(mapped_to_unsuitable_node(model, mapping, node)),
            None => {}
        }
    }

    if !model.language().has_requirement_mapping_list {
        check_single_targets(model, report);
    } else if let Some(substituted) = model.substituted_type() {
        for requirement in substituted.requirements.values() {
            report.extend(excessive_mapping(model, requirement));
        }
    }
}

/// The inner requirement must be dangling, since it gets its target from the substituted node.
fn mapped_to_fulfilled_requirement(
    model: SemanticModel,
    mapping: &MappingEntry,
    node: NodeId,
    requirement: &str,
) -> Option<Diagnostic> {
    let relationship = model.topology.relationships_for(node, requirement).last()?;
    if model.is_dangling(node, requirement) {
        return None;
    }

    let message = format!(
        "`{requirement}` of `{}` has its target already, so it cannot be mapped",
        model.topology.name(node)
    );
    let help = match model.remaining_capacity(node, requirement) {
        0 => "remove that target, or the mapping".to_owned(),
        _ => format!("to leave room for one more, add `- {requirement}: {{}}` to the node's requirements"),
    };
    let diagnostic = Diagnostic::error(Rule::MappingNotDangling, mapping.destination_yaml.span(), message)
        .help(help)
        .related(relationship.assignment.item.span(), "the target is here")
        .warning_if_lenient(model.language());
    Some(diagnostic)
}

/// A requirement may be mapped to an inner node that is selectable. The requirement's target then replaces that node.
fn mapped_to_unsuitable_node(model: SemanticModel, mapping: &MappingEntry, node: NodeId) -> Option<Diagnostic> {
    let template = &model.topology[node].template;
    let name = model.topology.name(node);
    let span = mapping.destination_yaml.span();
    if !template.is_selected() {
        let message = format!("`{name}` is not selectable, so the target of the requirement cannot take its place");
        let fix = template.directives.is_empty().then(|| {
            let title = format!("Make `{name}` selectable");
            SuggestedFix::set_value(title, Some(name.span()), &["directives"], "[select]".to_owned())
        });
        return Some(Diagnostic::error(Rule::MappingNotDangling, span, message).with_fix(fix));
    }

    let requirement = mapping.key.first()?;
    let reason = model.selection_mismatch(model.substituted_type()?.requirements.get(requirement), node)?;
    let message = format!("`{name}` cannot be the target of `{requirement}`: it {reason}");
    Some(Diagnostic::warning(Rule::MappingMismatch, span, message))
}

/// In 1.x, a requirement is mapped to only one inner requirement.
fn check_single_targets(model: SemanticModel, report: &mut Report) {
    let is_same_mapping = |first: &MappingEntry, second: &MappingEntry| {
        first.feature == second.feature && first.mapping_index == second.mapping_index
    };
    for targets in model.topology.mapping_entries().chunk_by(is_same_mapping) {
        if let [_, second, ..] = targets
            && second.feature == Feature::Requirement
        {
            let message = "mapping one requirement to several needs TOSCA 2.0";
            let help = "in 1.x, give the substituted type a requirement for each inner one";
            report.push(Diagnostic::error(Rule::WrongShape, second.destination_yaml.span(), message).help(help));
        }
    }
}

/// Adds up the mappings of a requirement of the substituted type, and warns of the first that goes beyond its count.
fn excessive_mapping(model: SemanticModel, requirement: &Requirement) -> Option<Diagnostic> {
    let name = &requirement.name;
    let min = requirement.count.min;

    let mut total = 0_u64;
    let mut mandatory = 0_u64;
    let mut is_rest_taken = false;
    for targets in model.requirement_mappings(name) {
        let mapping = &targets[0];
        let warning = |message: String| Diagnostic::warning(Rule::MappingCount, mapping.span(), message);
        if is_rest_taken {
            return Some(warning(format!(
                "an earlier mapping takes all the rest of `{name}`, so none is left for this one"
            )));
        }

        is_rest_taken = mapping.mapped_count() == MappedCount::Unbounded;
        let count = match mapping.mapped_count() {
            MappedCount::Count(count) => count,
            _ => 1,
        };
        total = total.saturating_add(count);
        if model.is_mandatory_mapping(targets) {
            mandatory = mandatory.saturating_add(count);
        }

        if mandatory > min {
            let message =
                format!("the inner nodes need {mandatory} of `{name}`, but a node is only sure to have {min}");
            let help = format!(
                "raise the lower bound of `{name}` in the substituted type, or make an inner requirement optional"
            );
            return Some(warning(message).help(help));
        }
        if let Some(max) = requirement.count.max
            && total > max
        {
            return Some(warning(format!(
                "this makes {total} mappings of `{name}`, but a node has at most {max}"
            )));
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::testing::assert_problems;

    #[test]
    fn a_mapping_leads_to_a_dangling_requirement_and_needs_no_more_than_the_type_gives() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_2_0
            capability_types: { Host: {}, Log: {} }
            node_types:
              Machine: { capabilities: { host: Host } }
              App:
                requirements:
                  - host: { capability: Host, count_range: [1, 1] }
                  - spare: { capability: Host }
              Shop:
                requirements:
                  - host: { capability: Host, count_range: [1, 4] }
                  - spare: { capability: Host, count_range: [0, 2] }
                  - more: { capability: Host }
                  - log: { capability: Log }
            service_template:
              substitution_mappings:
                node_type: Shop
                requirements:
                  - host: [[a, host], [b, host]]
                  - host: [c, host]  #! mapping-count (warning): the inner nodes need 2 of `host`, but a node is only sure to have 1 | raise the lower bound of `host` in the substituted type, or make an inner requirement optional
                  - [spare, 3]: [a, spare]  #! mapping-count (warning): this makes 3 mappings of `spare`, but a node has at most 2
                  - [more, UNBOUNDED]: [hosted, host]  #! mapping-not-dangling: `host` of `hosted` has its target already, so it cannot be mapped | remove that target, or the mapping
                  - more: own  #! mapping-count (warning): an earlier mapping takes all the rest of `more`, so none is left for this one #! mapping-not-dangling: `own` is not selectable, so the target of the requirement cannot take its place
                  - log: found  #! mapping-mismatch (warning): `found` cannot be the target of `log`: it has no capability of type `Log`
              node_templates:
                a: { type: App, requirements: [host: {}] }
                b: { type: App }
                c: { type: App }
                hosted: { type: App, requirements: [host: own] }
                own: { type: Machine }
                found: { type: Machine, directives: [select] }
        "});
    }

    #[test]
    fn a_1_3_file_is_told_what_needs_2_0() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_simple_yaml_1_3
            topology_template:
              substitution_mappings:
                node_type: SoftwareComponent
                requirements:
                  host: [[web, host], [dbms, host]]  #! wrong-shape: mapping one requirement to several needs TOSCA 2.0 | in 1.x, give the substituted type a requirement for each inner one
                  dependency: web  #! wrong-shape: this requirement must be mapped to `[node, requirement]` | mapping it to a selectable node needs TOSCA 2.0
              node_templates:
                web: { type: WebServer }
                dbms: { type: DBMS }
        "});
    }
}
