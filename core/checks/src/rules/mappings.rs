//! Substitution mappings that are malformed, name features which do not exist, or join ports that do not fit.

use tela_tosca::ast::OperationMapping;
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::dialect::Habit;
use tela_tosca::topology::{Feature, Inside, Member, NodeId, Quota, Route, Via};
use tela_tosca::types::Type;
use tela_yaml::Name;

use super::members::place;
use super::{Report, SemanticModel, lacks};

pub(super) fn check(model: SemanticModel, report: &mut Report) {
    let outer_type = model.substituted();
    let may_add_ports = model.entry().document().dialect.has(Habit::SubstitutionDerives);
    for route in model.topology.routes() {
        report.extend(shape(model, route).or_else(|| outer(model, outer_type.filter(|_| !may_add_ports)?, route)));
        if let Inside::Node(Some(id), path) = &route.inside {
            report.extend(inner(model, outer_type, route, *id, path));
        }
    }
    let operations = model
        .topology
        .service
        .substitution_mappings
        .iter()
        .flat_map(|mappings| &mappings.operations);
    report.extend(operations.filter_map(|mapping| operation(model, outer_type?, mapping)));
}

fn shape(model: SemanticModel, route: &Route) -> Option<Diagnostic> {
    let (version, noun) = (model.entry_version(), route.feature.noun());
    let error = |message: String| Some(Diagnostic::error(Rule::WrongShape, route.span(), message));
    let is_value = matches!(route.feature, Feature::Property | Feature::Attribute);
    match &route.inside {
        // Up to 1.2, that is how a service says which nodes it is for.
        Inside::Constant if !version.language().has_substitution_filter && route.feature == Feature::Property => None,
        Inside::Constant if version.language().has_constant_mappings => {
            let message = "this maps to a constant, which TOSCA 1.3 deprecates";
            Some(Diagnostic::warning(Rule::LooseGrammar, route.span(), message).help("use a `substitution_filter`"))
        }
        Inside::Constant | Inside::Malformed => {
            let form = match route.feature {
                Feature::Property => "an input".to_owned(),
                Feature::Attribute => "an output".to_owned(),
                _ => format!("`[node, {noun}]`"),
            };
            let mut diagnostic = error(format!("this {noun} must be mapped to {form}"))?;
            let names_node = route.feature == Feature::Requirement && route.target.text().is_some();
            diagnostic.help = names_node.then(|| "mapping it to a selectable node needs TOSCA 2.0".to_owned());
            Some(diagnostic)
        }
        _ if is_value && Member::from_key(&route.outer).is_none() => error(format!(
            "the key of this mapping must be `{noun}`, `[CAPABILITY, name, {noun}]` or `[RELATIONSHIP, name, index, {noun}]`"
        )),
        _ if route.feature == Feature::Requirement && route.quota() == Quota::Malformed => {
            error("the key of this mapping must be `requirement` or `[requirement, count]`".to_owned())
        }
        _ if route.outer.len() > 1 && !version.language().has_mapping_paths => {
            error("a list as the key of a mapping needs TOSCA 2.0".to_owned())
        }
        _ => None,
    }
}

fn outer(model: SemanticModel, outer_type: &Type, route: &Route) -> Option<Diagnostic> {
    let missing = match (
        Member::from_key(&route.outer).map(|member| member.via),
        route.outer.as_slice(),
    ) {
        (Some(Via::Capability(_)), [_, capability, name]) => {
            in_capability(model, outer_type, route.feature, capability, name)
        }
        (Some(Via::Relationship(..)), [_, requirement, .., name]) => {
            absent(model, outer_type, Feature::Requirement, requirement).or_else(|| {
                let members = outer_type.requirements.get(requirement)?.relationship.clone();
                absent(
                    model,
                    &Type {
                        members,
                        ..Type::default()
                    },
                    route.feature,
                    name,
                )
            })
        }
        (_, key) => absent(model, outer_type, route.feature, key.first()?),
    }?;
    let is_tolerated = route.feature == Feature::Requirement || matches!(route.inside, Inside::Constant);
    Some(missing.tolerated_if(is_tolerated && model.language_at(route.holder).is_lenient))
}

fn inner(
    model: SemanticModel,
    outer_type: Option<&Type>,
    route: &Route,
    id: NodeId,
    path: &[Name],
) -> Option<Diagnostic> {
    let inner_type = model.type_of(id)?;
    let name = match (route.feature, path) {
        (Feature::Property | Feature::Attribute, [capability, name, ..])
            if inner_type.capabilities.contains_key(capability) =>
        {
            return in_capability(model, inner_type, route.feature, capability, name);
        }
        (_, path) => path.first()?,
    };
    absent(model, inner_type, route.feature, name).or_else(|| {
        let misfit =
            route
                .feature
                .mapping_misfit(model.types, (outer_type?, route.outer.first()?), (inner_type, name))?;
        let message = format!("`{name}` of `{}` {misfit}", model.topology.name(id));
        let is_error = route.feature == Feature::Capability && !model.language_at(name.span()).is_lenient;
        Some(Diagnostic::error(Rule::MappingMismatch, name.span(), message).tolerated_if(!is_error))
    })
}

/// In 1.x a mapping may add an interface of its own (1.3 section 3.8.12.1).
fn operation(model: SemanticModel, outer_type: &Type, mapping: &OperationMapping) -> Option<Diagnostic> {
    let (
        OperationMapping {
            interface, operation, ..
        },
        members,
    ) = (mapping, &outer_type.members);
    let error = |name: &Name, message: String| Diagnostic::error(Rule::UnknownOperation, name.span(), message);
    match members.interfaces.get(interface) {
        None => (members.is_complete && !model.language().templates_add_interfaces).then(|| {
            error(
                interface,
                format!("{} has no interface `{interface}`", place(model.types, members)),
            )
            .choices(interface, members.interfaces.keys().map(Name::as_str))
        }),
        Some(defined) => (defined.is_complete && !defined.operations.contains_key(operation)).then(|| {
            error(
                operation,
                format!("the interface `{interface}` has no operation `{operation}`"),
            )
            .choices(operation, defined.operations.keys().map(Name::as_str))
        }),
    }
}

fn absent(model: SemanticModel, node_type: &Type, feature: Feature, name: &Name) -> Option<Diagnostic> {
    let members = &node_type.members;
    let names: Vec<&Name> = match feature {
        Feature::Property => members.properties.keys().collect(),
        Feature::Attribute => members.attributes.keys().chain(members.properties.keys()).collect(),
        Feature::Capability => node_type.capabilities.keys().collect(),
        Feature::Requirement => node_type.requirements.keys().collect(),
    };
    (members.is_complete && !names.contains(&name))
        .then(|| lacks(&place(model.types, members), feature, name, names.iter().copied()))
}

fn in_capability(
    model: SemanticModel,
    node_type: &Type,
    feature: Feature,
    capability: &Name,
    name: &Name,
) -> Option<Diagnostic> {
    absent(model, node_type, Feature::Capability, capability).or_else(|| {
        let members = node_type.capabilities.get(capability)?.members.clone();
        absent(
            model,
            &Type {
                members,
                ..Type::default()
            },
            feature,
            name,
        )
    })
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::rules::testing::assert_problems;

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
                  - [dependency, many]: [server, dependency]  #! wrong-shape: the key of this mapping must be `requirement` or `[requirement, count]`
                interfaces:
                  Standard:
                    craete: build  #! unknown-operation: the interface `Standard` has no operation `craete` | did you mean `create`?
                    start: biuld  #! unknown-template: there is no workflow `biuld` | did you mean `build`?
              workflows:
                build: {}
              inputs:
                name: { type: string }
              node_templates:
                server: { type: Compute }
        "});
    }
}
