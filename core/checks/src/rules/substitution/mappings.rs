//! A substitution mapping is malformed, names a member that does not exist, or joins two capabilities or two
//! requirements whose types do not fit.

use tela_tosca::ast::OperationMapping;
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::dialect::Quirk;
use tela_tosca::topology::{
    Feature, MappedCount, MappingDestination, MappingEntry, MemberLocation, MemberPath, NodeId, Owner, SemanticModel,
};
use tela_tosca::types::{Members, Type, Types};
use tela_yaml::Name;

use crate::Report;
use crate::messages::{type_label, unknown_interface, unknown_member, unknown_operation};

pub(crate) fn check(model: SemanticModel, report: &mut Report) {
    for mapping in model.topology.mapping_entries() {
        report.extend(malformed_mapping(model, mapping).or_else(|| unknown_substituted_member(model, mapping)));
        if let MappingDestination::Node(Some(node), path) = &mapping.destination {
            model.topology.log_together(Owner::Node(*node));
            report.extend(invalid_inner_member(model, mapping, *node, path));
        }
    }

    if let Some(mappings) = &model.topology.service.substitution_mappings {
        for mapping in &mappings.operations {
            report.extend(unknown_mapped_operation(model, mapping));
        }
    }
}

fn malformed_mapping(model: SemanticModel, mapping: &MappingEntry) -> Option<Diagnostic> {
    let language = model.language();
    match &mapping.destination {
        // Up to 1.2, mapping a property to a constant is how a service says which nodes it implements.
        MappingDestination::Constant if !language.has_substitution_filter && mapping.feature == Feature::Property => {
            None
        }
        MappingDestination::Constant if language.has_constant_mappings => {
            let message = "this maps to a constant, which TOSCA 1.3 deprecates";
            Some(Diagnostic::warning(Rule::LooseGrammar, mapping.span(), message).help("use a `substitution_filter`"))
        }
        MappingDestination::Constant | MappingDestination::Malformed => Some(malformed_target(mapping)),
        MappingDestination::Parameter(_) | MappingDestination::Node(..) => malformed_key(model, mapping),
    }
}

fn malformed_target(mapping: &MappingEntry) -> Diagnostic {
    let noun = mapping.feature.noun();
    let message = match mapping.feature {
        Feature::Property => format!("this {noun} must be mapped to an input"),
        Feature::Attribute => format!("this {noun} must be mapped to an output"),
        Feature::Capability | Feature::Requirement => format!("this {noun} must be mapped to `[node, {noun}]`"),
    };
    let error = Diagnostic::error(Rule::WrongShape, mapping.span(), message);
    if mapping.feature == Feature::Requirement && mapping.destination_yaml.text().is_some() {
        error.help("mapping it to a selectable node needs TOSCA 2.0")
    } else {
        error
    }
}

fn malformed_key(model: SemanticModel, mapping: &MappingEntry) -> Option<Diagnostic> {
    let noun = mapping.feature.noun();
    let message = match mapping.feature {
        Feature::Property | Feature::Attribute if MemberPath::from_mapping_key(&mapping.key).is_none() => format!(
            "the key of this mapping must be `{noun}`, `[CAPABILITY, name, {noun}]` or `[RELATIONSHIP, name, index, {noun}]`"
        ),
        Feature::Requirement if mapping.mapped_count() == MappedCount::Malformed => {
            "the key of this mapping must be `requirement` or `[requirement, count]`".to_owned()
        }
        _ if mapping.key.len() > 1 && !model.language().has_mapping_paths => {
            "a list as the key of a mapping needs TOSCA 2.0".to_owned()
        }
        _ => return None,
    };
    Some(Diagnostic::error(Rule::WrongShape, mapping.span(), message))
}

/// The key of a mapping must name a member of the substituted type.
fn unknown_substituted_member(model: SemanticModel, mapping: &MappingEntry) -> Option<Diagnostic> {
    // In some dialects, the mappings define a new type that has whatever they name.
    if model.entry().document().dialect.has(Quirk::SubstitutionDerives) {
        return None;
    }
    let types = model.types;
    let substituted = model.substituted_type()?;
    let feature = mapping.feature;

    let holder = MemberPath::from_mapping_key(&mapping.key).map(|member| member.via);
    let diagnostic = match (holder, mapping.key.as_slice()) {
        (Some(MemberLocation::Capability(_)), [_, capability, name]) => {
            unknown_in_capability(types, substituted, capability, feature, name)
        }
        (Some(MemberLocation::Relationship(..)), [_, requirement, .., name]) => {
            unknown_in_relationship(types, substituted, requirement, feature, name)
        }
        (_, key) => unknown_in_node_type(types, substituted, feature, key.first()?),
    }?;

    let lenient_tools_accept =
        feature == Feature::Requirement || matches!(mapping.destination, MappingDestination::Constant);
    Some(diagnostic.warning_if(lenient_tools_accept && model.language_at(mapping.removable_span).is_lenient))
}

/// The `path` after the inner node must name one of its members, whose type fits that of the substituted member.
fn invalid_inner_member(
    model: SemanticModel,
    mapping: &MappingEntry,
    node: NodeId,
    path: &[Name],
) -> Option<Diagnostic> {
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

    let reason = feature.mapping_mismatch(
        types,
        (model.substituted_type()?, mapping.key.first()?),
        (inner_type, name),
    )?;
    let message = format!("`{name}` of `{}` {reason}", model.topology.name(node));
    let diagnostic = Diagnostic::error(Rule::MappingMismatch, name.span(), message)
        .warning_if(feature != Feature::Capability)
        .warning_if_lenient(model.language_at(name.span()));
    Some(diagnostic)
}

fn unknown_mapped_operation(model: SemanticModel, mapping: &OperationMapping) -> Option<Diagnostic> {
    let members = &model.substituted_type()?.members;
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
