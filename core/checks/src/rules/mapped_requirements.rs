//! Where a requirement mapping may lead, and how many assignments it may count on (2.0 section 15.5.4).

use tela_tosca::diagnostic::{Diagnostic, Remedy, Rule};
use tela_tosca::topology::{Feature, NodeId, Quota, Route};
use tela_tosca::types::Requirement;

use super::{Report, SemanticModel};

pub(super) fn check(model: SemanticModel, report: &mut Report) {
    let routes = model.topology.routes();
    for route in routes.iter().filter(|route| route.feature == Feature::Requirement) {
        report.extend(match route.port() {
            Some((node, Some(name))) => fulfilled(model, route, node, name),
            Some((node, None)) => selectable(model, route, node),
            None => None,
        });
    }
    if model.language().has_requirement_mapping_list {
        let requirements = model
            .substituted()
            .into_iter()
            .flat_map(|outer| outer.requirements.values());
        return report.extend(requirements.filter_map(|requirement| counts(model, requirement)));
    }
    let mappings = routes.chunk_by(|a, b| (a.feature, a.mapping) == (b.feature, b.mapping));
    for second in mappings
        .filter_map(|targets| targets.get(1))
        .filter(|route| route.feature == Feature::Requirement)
    {
        let message = "mapping one requirement to several needs TOSCA 2.0";
        let help = "in 1.x, give the substituted type a requirement for each inner one";
        report.push(Diagnostic::error(Rule::WrongShape, second.target.span(), message).help(help));
    }
}

fn fulfilled(model: SemanticModel, route: &Route, node: NodeId, name: &str) -> Option<Diagnostic> {
    let assigned = model
        .topology
        .assignments(node, name)
        .last()
        .filter(|_| !model.is_dangling(node, name))?;
    let message = format!(
        "`{name}` of `{}` has its target already, so it cannot be mapped",
        model.topology.name(node)
    );
    let help = match model.room(node, name) {
        0 => "remove that target, or the mapping".to_owned(),
        _ => format!("to leave room for one more, add `- {name}: {{}}` to the node's requirements"),
    };
    let diagnostic = Diagnostic::error(Rule::MappingNotDangling, route.target.span(), message).help(help);
    Some(
        diagnostic
            .related(assigned.assignment.item.span(), "the target is here")
            .tolerated_in(model.language()),
    )
}

fn selectable(model: SemanticModel, route: &Route, node: NodeId) -> Option<Diagnostic> {
    let (typed, name, span) = (&model.topology[node], model.topology.name(node), route.target.span());
    if !typed.template.is_selected() {
        let message = format!("`{name}` is not selectable, so the target of the requirement cannot take its place");
        let remedy = typed.template.directives.is_empty().then(|| {
            Remedy::set(
                format!("Make `{name}` selectable"),
                Some(name.span()),
                &["directives"],
                "[select]".to_owned(),
            )
        });
        return Some(Diagnostic::error(Rule::MappingNotDangling, span, message).remedy(remedy));
    }
    let outer = route.outer.first()?;
    let misfit = model.selection_misfit(model.substituted()?.requirements.get(outer), node)?;
    let message = format!("`{name}` cannot be the target of `{outer}`: it {misfit}");
    Some(Diagnostic::warning(Rule::MappingMismatch, span, message))
}

fn counts(model: SemanticModel, requirement: &Requirement) -> Option<Diagnostic> {
    let Requirement { name, count: range, .. } = requirement;
    let (mut all, mut mandatory, mut has_rest) = (0_u64, 0_u64, false);
    for mapping in model.requirement_mappings(name) {
        let warn = |message: String| Some(Diagnostic::warning(Rule::MappingCount, mapping[0].span(), message));
        if has_rest {
            return warn(format!(
                "an earlier mapping takes all the rest of `{name}`, so none is left for this one"
            ));
        }
        has_rest = mapping[0].quota() == Quota::Rest;
        let count = if let Quota::Count(count) = mapping[0].quota() {
            count
        } else {
            1
        };
        all = all.saturating_add(count);
        mandatory = mandatory.saturating_add(if model.is_mandatory(mapping) { count } else { 0 });
        if mandatory > range.min {
            let message = format!(
                "the inner nodes need {mandatory} of `{name}`, but a node is only sure to have {}",
                range.min
            );
            return Some(warn(message)?.help(format!(
                "raise the lower bound of `{name}` in the substituted type, or make an inner requirement optional"
            )));
        }
        if let Some(most) = range.max.filter(|&most| all > most) {
            return warn(format!(
                "this makes {all} mappings of `{name}`, but a node has at most {most}"
            ));
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::rules::testing::assert_problems;

    #[test]
    fn a_mapping_leads_to_what_dangles_and_counts_on_no_more_than_the_type_gives() {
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
