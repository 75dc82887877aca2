//! Substitution mappings that name features which do not exist, or join features that do not fit.

use super::members::place;
use super::{Facts, Report, lacks};
use crate::diagnostic::{Diagnostic, Rule};
use crate::topology::{Feature, Inside, NodeId, Route};
use crate::types::Type;
use crate::yaml::Name;

pub(super) fn check(facts: Facts, report: &mut Report) {
    let Some(boundary) = &facts.topology.boundary else { return };
    let outer_type = boundary.node_type.map(|id| &facts.types[id]);
    for route in &boundary.routes {
        report.extend(outer_type.and_then(|outer_type| outer(facts, outer_type, route)));
        let is_2 = facts.version(route.holder).is_2();
        let span = route.outer.first().map_or(route.holder, Name::span);
        match &route.inside {
            Inside::Node(Some(id), path) => report.extend(inner(facts, outer_type, route, *id, path)),
            Inside::Constant if !is_2 => {
                report.push(Diagnostic::warning(
                    Rule::LooseGrammar,
                    span,
                    "this maps to a constant, which TOSCA 1.3 deprecates",
                ));
            }
            Inside::Constant | Inside::Malformed => {
                let form = match route.feature {
                    Feature::Property => "an input".to_owned(),
                    Feature::Attribute => "an output".to_owned(),
                    feature => format!("`[node, {}]`", feature.noun()),
                };
                report.push(Diagnostic::error(
                    Rule::WrongShape,
                    span,
                    format!("this {} must be mapped to {form}", route.feature.noun()),
                ));
            }
            Inside::Node(None, _) | Inside::Parameter(_) => {}
        }
    }
}

fn outer(facts: Facts, outer_type: &Type, route: &Route) -> Option<Diagnostic> {
    let missing = match route.outer.as_slice() {
        [keyword, capability, name, ..] if keyword.as_str() == "CAPABILITY" => {
            in_capability(facts, outer_type, route.feature, capability, name)
        }
        [keyword, requirement, ..] if keyword.as_str() == "RELATIONSHIP" => {
            absent(facts, outer_type, Feature::Requirement, requirement)
        }
        [name, ..] => absent(facts, outer_type, route.feature, name),
        [] => None,
    }?;
    let is_tolerated = route.feature == Feature::Requirement || matches!(route.inside, Inside::Constant);
    Some(missing.tolerated_if(is_tolerated && !facts.version(route.holder).is_2()))
}

fn inner(facts: Facts, outer_type: Option<&Type>, route: &Route, id: NodeId, path: &[Name]) -> Option<Diagnostic> {
    let inner_type = &facts.types[facts.topology[id].type_id?];
    let name = match (route.feature, path) {
        (Feature::Property | Feature::Attribute, [capability, name, ..])
            if inner_type.capabilities.contains_key(capability) =>
        {
            return in_capability(facts, inner_type, route.feature, capability, name);
        }
        (_, path) => path.first()?,
    };
    absent(facts, inner_type, route.feature, name).or_else(|| {
        let misfit =
            route.feature.mapping_misfit(facts.types, (outer_type?, route.outer.first()?), (inner_type, name))?;
        let message = format!("`{name}` of `{}` {misfit}", facts.topology.name(id));
        let is_error = route.feature == Feature::Capability && facts.version(name.span()).is_2();
        Some(Diagnostic::error(Rule::MappingMismatch, name.span(), message).tolerated_if(!is_error))
    })
}

fn absent(facts: Facts, node_type: &Type, feature: Feature, name: &Name) -> Option<Diagnostic> {
    let members = &node_type.members;
    let names: Vec<&Name> = match feature {
        Feature::Property => members.properties.keys().collect(),
        Feature::Attribute => members.attributes.keys().chain(members.properties.keys()).collect(),
        Feature::Capability => node_type.capabilities.keys().collect(),
        Feature::Requirement => node_type.requirements.keys().collect(),
    };
    (members.is_complete && !names.contains(&name))
        .then(|| lacks(&place(facts.types, members), feature, name, names.iter().copied()))
}

fn in_capability(
    facts: Facts,
    node_type: &Type,
    feature: Feature,
    capability: &Name,
    name: &Name,
) -> Option<Diagnostic> {
    absent(facts, node_type, Feature::Capability, capability).or_else(|| {
        let members = node_type.capabilities.get(capability)?.members.clone();
        absent(facts, &Type { members, ..Type::default() }, feature, name)
    })
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::checks::testing::assert_problems;

    #[test]
    fn both_ends_of_a_mapping_must_exist_and_fit() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_2_0
            imports: [profile: org.oasis-open.simple:2.0]
            service_template:
              substitution_mappings:
                node_type: Database
                properties:
                  name: nam  #! unknown-input: there is no input `nam` | did you mean `name`?
                  [CAPABILITY, database_endpoint, prot]: name  #! unknown-property: `Endpoint.Database` has no property `prot` | did you mean `port`?
                attributes:
                  state: state  #! unknown-output: there is no output `state`
                capabilities:
                  database_endpoint: [server, os]  #! mapping-mismatch: `os` of `server` is not of type `Endpoint.Database`
                  feature: [server, featur]  #! unknown-capability: `Compute` has no capability `featur` | did you mean `feature`?
                requirements:
                  - dependency: [[server, dependency], [servr, dependency]]  #! unknown-template: there is no node template `servr` | did you mean `server`?
              inputs:
                name: { type: string }
              node_templates:
                server: { type: Compute }
        "});
    }
}
