//! A substitution mapping is malformed, names a member that does not exist, or joins two capabilities or two
//! requirements whose types do not fit.

use tela_tosca::ast::OperationMapping;
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::dialect::Habit;
use tela_tosca::topology::{Feature, Inside, Member, NodeId, Quota, Route, SemanticModel, Via};
use tela_tosca::types::{Members, Type, Types};
use tela_yaml::Name;

use crate::Report;
use crate::messages::{type_label, unknown_interface, unknown_member, unknown_operation};

pub(crate) fn check(model: SemanticModel, report: &mut Report) {
    for mapping in model.topology.routes() {
        report.extend(malformed_mapping(model, mapping).or_else(|| unknown_substituted_member(model, mapping)));
        if let Inside::Node(Some(node), path) = &mapping.inside {
            report.extend(invalid_inner_member(model, mapping, *node, path));
        }
    }

    if let Some(mappings) = &model.topology.service.substitution_mappings {
        for mapping in &mappings.operations {
            report.extend(unknown_mapped_operation(model, mapping));
        }
    }
}

fn malformed_mapping(model: SemanticModel, mapping: &Route) -> Option<Diagnostic> {
    let language = model.language();
    match &mapping.inside {
        // Up to 1.2, mapping a property to a constant is how a service says which nodes it implements.
        Inside::Constant if !language.has_substitution_filter && mapping.feature == Feature::Property => None,
        Inside::Constant if language.has_constant_mappings => {
            let message = "this maps to a constant, which TOSCA 1.3 deprecates";
            Some(Diagnostic::warning(Rule::LooseGrammar, mapping.span(), message).help("use a `substitution_filter`"))
        }
        Inside::Constant | Inside::Malformed => Some(malformed_target(mapping)),
        Inside::Parameter(_) | Inside::Node(..) => malformed_key(model, mapping),
    }
}

fn malformed_target(mapping: &Route) -> Diagnostic {
    let noun = mapping.feature.noun();
    let message = match mapping.feature {
        Feature::Property => format!("this {noun} must be mapped to an input"),
        Feature::Attribute => format!("this {noun} must be mapped to an output"),
        Feature::Capability | Feature::Requirement => format!("this {noun} must be mapped to `[node, {noun}]`"),
    };
    let error = Diagnostic::error(Rule::WrongShape, mapping.span(), message);
    if mapping.feature == Feature::Requirement && mapping.target.text().is_some() {
        error.help("mapping it to a selectable node needs TOSCA 2.0")
    } else {
        error
    }
}

fn malformed_key(model: SemanticModel, mapping: &Route) -> Option<Diagnostic> {
    let noun = mapping.feature.noun();
    let message = match mapping.feature {
        Feature::Property | Feature::Attribute if Member::from_key(&mapping.outer).is_none() => format!(
            "the key of this mapping must be `{noun}`, `[CAPABILITY, name, {noun}]` or `[RELATIONSHIP, name, index, {noun}]`"
        ),
        Feature::Requirement if mapping.quota() == Quota::Malformed => {
            "the key of this mapping must be `requirement` or `[requirement, count]`".to_owned()
        }
        _ if mapping.outer.len() > 1 && !model.language().has_mapping_paths => {
            "a list as the key of a mapping needs TOSCA 2.0".to_owned()
        }
        _ => return None,
    };
    Some(Diagnostic::error(Rule::WrongShape, mapping.span(), message))
}

/// The key of a mapping must name a member of the substituted type.
fn unknown_substituted_member(model: SemanticModel, mapping: &Route) -> Option<Diagnostic> {
    // In some dialects, the mappings define a new type that has whatever they name.
    if model.entry().document().dialect.has(Habit::SubstitutionDerives) {
        return None;
    }
    let types = model.types;
    let substituted = model.substituted()?;
    let feature = mapping.feature;

    let holder = Member::from_key(&mapping.outer).map(|member| member.via);
    let diagnostic = match (holder, mapping.outer.as_slice()) {
        (Some(Via::Capability(_)), [_, capability, name]) => {
            unknown_in_capability(types, substituted, capability, feature, name)
        }
        (Some(Via::Relationship(..)), [_, requirement, .., name]) => {
            unknown_in_relationship(types, substituted, requirement, feature, name)
        }
        (_, key) => unknown_in_node_type(types, substituted, feature, key.first()?),
    }?;

    let lenient_tools_accept = feature == Feature::Requirement || matches!(mapping.inside, Inside::Constant);
    Some(diagnostic.tolerated_if(lenient_tools_accept && model.language_at(mapping.holder).is_lenient))
}

/// The `path` after the inner node must name one of its members, whose type fits that of the substituted member.
fn invalid_inner_member(model: SemanticModel, mapping: &Route, node: NodeId, path: &[Name]) -> Option<Diagnostic> {
    let types = model.types;
    let inner_type = model.type_of(node)?;
    let feature = mapping.feature;

    if let (Feature::Property | Feature::Attribute, [capability, name, ..]) = (feature, path)
        && inner_type.capabilities.contains_key(capability)
    {
        return unknown_in_capability(types, inner_type, capability, feature, name);
    }
    let name = path.first()?;
    if let Some(diagnostic) = unknown_in_node_type(types, inner_type, feature, name) {
        return Some(diagnostic);
    }

    let reason = feature.mapping_misfit(
        types,
        (model.substituted()?, mapping.outer.first()?),
        (inner_type, name),
    )?;
    let message = format!("`{name}` of `{}` {reason}", model.topology.name(node));
    let diagnostic = Diagnostic::error(Rule::MappingMismatch, name.span(), message)
        .tolerated_if(feature != Feature::Capability)
        .tolerated_in(model.language_at(name.span()));
    Some(diagnostic)
}

fn unknown_mapped_operation(model: SemanticModel, mapping: &OperationMapping) -> Option<Diagnostic> {
    let members = &model.substituted()?.members;
    let interface = &mapping.interface;
    match members.interfaces.get(interface) {
        // In 1.x, a mapping may add an interface of its own (1.3 section 3.8.12.1).
        None if members.is_complete && !model.language().templates_add_interfaces => {
            Some(unknown_interface(&type_label(model.types, members), interface, members))
        }
        Some(defined) if defined.is_complete && !defined.operations.contains_key(&mapping.operation) => Some(
            unknown_operation(&format!("the interface `{interface}`"), &mapping.operation, defined),
        ),
        _ => None,
    }
}

fn unknown_in_node_type(types: &Types, node_type: &Type, feature: Feature, name: &Name) -> Option<Diagnostic> {
    let defined = match feature {
        Feature::Capability => node_type.capabilities.keys().collect(),
        Feature::Requirement => node_type.requirements.keys().collect(),
        Feature::Property | Feature::Attribute => value_names(&node_type.members, feature),
    };
    unknown_among(types, &node_type.members, &defined, feature, name)
}

fn unknown_in_capability(
    types: &Types,
    node_type: &Type,
    capability: &Name,
    feature: Feature,
    name: &Name,
) -> Option<Diagnostic> {
    let Some(defined) = node_type.capabilities.get(capability) else {
        return unknown_in_node_type(types, node_type, Feature::Capability, capability);
    };
    unknown_among(
        types,
        &defined.members,
        &value_names(&defined.members, feature),
        feature,
        name,
    )
}

fn unknown_in_relationship(
    types: &Types,
    node_type: &Type,
    requirement: &Name,
    feature: Feature,
    name: &Name,
) -> Option<Diagnostic> {
    let Some(defined) = node_type.requirements.get(requirement) else {
        return unknown_in_node_type(types, node_type, Feature::Requirement, requirement);
    };
    unknown_among(
        types,
        &defined.relationship,
        &value_names(&defined.relationship, feature),
        feature,
        name,
    )
}

/// The names of the properties, or of the attributes, among some members. Each property is also an attribute.
fn value_names(members: &Members, feature: Feature) -> Vec<&Name> {
    match feature {
        Feature::Property => members.properties.keys().collect(),
        Feature::Attribute => members.attributes.keys().chain(members.properties.keys()).collect(),
        Feature::Capability | Feature::Requirement => Vec::new(),
    }
}

/// Reports a name that is not among the `defined` names of a type, unless the type may have more members.
fn unknown_among(
    types: &Types,
    members: &Members,
    defined: &[&Name],
    feature: Feature,
    name: &Name,
) -> Option<Diagnostic> {
    if !members.is_complete || defined.contains(&name) {
        return None;
    }
    Some(unknown_member(
        &type_label(types, members),
        feature,
        name,
        defined.iter().copied(),
    ))
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::testing::assert_problems;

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
