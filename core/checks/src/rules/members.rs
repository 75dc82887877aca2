//! Assignments to members that the type lacks, and required properties that get no value.

use tela_text::Span;
use tela_tosca::ast::{Interface, TypeKind};
use tela_tosca::diagnostic::{Diagnostic, Remedy, Rule, Topic, closest};
use tela_tosca::dialect::Habit;
use tela_tosca::topology::{Entity, Feature, Owner};
use tela_tosca::types::{Members, Types};
use tela_yaml::{Name, Node, Value};

use super::{Report, SemanticModel, lacks};

pub(super) fn check(model: SemanticModel, report: &mut Report) {
    let types = model.types;
    for entity in model
        .topology
        .entities
        .iter()
        .filter(|entity| entity.members.is_complete)
    {
        let Entity {
            members, assignments, ..
        } = entity;
        let holder = (entity.needs_values && !assignments.is_flawed).then(|| holder(model, entity));
        properties(types, members, &assignments.properties, holder, report);
        for (name, _) in assignments
            .attributes
            .iter()
            .filter(|(name, _)| members.attribute(name).is_none())
        {
            report.push(lacks(
                &place(types, members),
                Feature::Attribute,
                name,
                members.attributes.keys(),
            ));
        }
        for interface in &assignments.interfaces {
            operations(types, members, interface, report);
        }
    }
    for node in model.topology.nodes.values() {
        let Some(node_type) = node
            .type_id
            .map(|id| &types[id])
            .filter(|node_type| node_type.members.is_complete)
        else {
            continue;
        };
        for (name, _) in node
            .template
            .capabilities
            .iter()
            .filter(|(name, _)| !node_type.capabilities.contains_key(name))
        {
            report.push(lacks(
                &place(types, &node_type.members),
                Feature::Capability,
                name,
                node_type.capabilities.keys(),
            ));
        }
    }
}

pub(super) fn place(types: &Types, members: &Members) -> String {
    members
        .of
        .map_or("the type".to_owned(), |id| format!("`{}`", types.name(id)))
}

/// What has properties, for reporting and for adding those that it lacks.
pub(super) struct Holder<'a> {
    pub subject: String,
    pub name: Span,
    /// An entry, and the keys below it that lead to the map of properties.
    pub map: (Span, Vec<&'a str>),
}

fn holder<'a>(
    model: SemanticModel,
    Entity {
        name,
        capability,
        owner,
        ..
    }: &'a Entity,
) -> Holder<'a> {
    let is_relationship = matches!(owner, Owner::Relationship(id) if model.topology.relationships[id.0].assignment.key.span() == name.span());
    let (subject, keys) = match capability {
        Some(capability) => (
            format!("the capability `{capability}` of `{name}`"),
            vec!["capabilities", capability, "properties"],
        ),
        None if is_relationship => (format!("`{name}`"), vec!["relationship", "properties"]),
        None => (format!("`{name}`"), vec!["properties"]),
    };
    Holder {
        subject,
        name: name.span(),
        map: (name.span(), keys),
    }
}

/// Reports the given properties that do not exist or are fixed and, if there is a holder, those that it lacks.
pub(super) fn properties(
    types: &Types,
    members: &Members,
    given: &[(Name, Node)],
    holder: Option<Holder>,
    report: &mut Report,
) {
    let unused = members
        .properties
        .keys()
        .filter(|name| !given.iter().any(|(given, _)| given == *name));
    let mut meant = Vec::new();
    for (name, value) in given {
        let Some(property) = members.properties.get(name) else {
            let may_be_wider = members.of.is_some_and(|id| types.scope.is_normative_type(id))
                && types.scope.dialect(name.span().file).has(Habit::WiderNormativeTypes);
            report.push(
                lacks(&place(types, members), Feature::Property, name, unused.clone()).tolerated_if(may_be_wider),
            );
            meant.extend(closest(name, unused.clone().map(Name::as_str)));
            continue;
        };
        if let Some(fixed) = &property.fixed {
            let diagnostic = Diagnostic::error(
                Rule::FixedValue,
                name.span(),
                format!("{} fixes the value of `{name}`", place(types, members)),
            );
            report.push(diagnostic.related(fixed.span(), "it is fixed here").tolerated_if(
                Value::of(fixed) == Value::of(value) || types.scope.version(name.span().file).language().is_lenient,
            ));
        }
    }
    let Some(Holder {
        subject,
        name: span,
        map: (below, keys),
    }) = holder
    else {
        return;
    };
    let capability = match keys.as_slice() {
        [.., "capabilities", capability, "properties"] => Some(*capability),
        _ => None,
    };
    for name in unused.filter(|name| members.properties[*name].needs_value() && !meant.contains(&name.as_str())) {
        let remedy = Remedy::set(
            format!("Add `{name}`"),
            Some(below),
            &[keys.as_slice(), &[name]].concat(),
            types.blank(&members.properties[name].schema),
        );
        let is_optional = types
            .scope
            .dialect(span.file)
            .optional_properties
            .iter()
            .any(|&(owner, property)| {
                let mut ancestors = members.of.into_iter().flat_map(|id| types.ancestry(id));
                property == name.as_str() && ancestors.any(|id| types.name(id).as_str() == owner)
            });
        let message = format!("{subject} needs the property `{name}`");
        report.push(
            Diagnostic::error(Rule::MissingProperty, span, message)
                .about(Topic::Property {
                    capability: capability.map(str::to_owned),
                    name: name.to_string(),
                })
                .remedy(remedy)
                .tolerated_if(is_optional),
        );
    }
}

fn operations(types: &Types, members: &Members, interface: &Interface, report: &mut Report) {
    let error = |name: &Name, message: String| Diagnostic::error(Rule::UnknownOperation, name.span(), message);
    let name = &interface.name;
    let Some(defined) = members.interfaces.get(name) else {
        // A 1.x template may bring an interface of its own, or name one by its type.
        let is_own = interface.type_name.is_some() || types.lookup(name, TypeKind::Interface).found().is_some();
        if !is_own
            || !types
                .scope
                .version(name.span().file)
                .language()
                .templates_add_interfaces
        {
            let diagnostic = error(name, format!("{} has no interface `{name}`", place(types, members)));
            report.push(diagnostic.choices(name, members.interfaces.keys().map(Name::as_str)));
        }
        return;
    };
    for operation in interface
        .handlers()
        .map(|operation| &operation.name)
        .filter(|_| defined.is_complete && interface.type_name.is_none())
    {
        if !defined.operations.contains_key(operation) {
            let diagnostic = error(
                operation,
                format!("the interface `{name}` has no operation `{operation}`"),
            );
            report.push(diagnostic.choices(operation, defined.operations.keys().map(Name::as_str)));
        }
    }
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::rules::testing::assert_problems;

    #[test]
    fn a_misspelt_property_is_not_also_missing() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_simple_yaml_1_3
            topology_template:
              node_templates:
                misspelt:
                  type: Database
                  properties:
                    nmae: shop  #! unknown-property: `tosca.nodes.Database` has no property `nmae` | did you mean `name`?
                misspelt_keyname:
                  type: Database
                  propertys:  #! unknown-keyname: `propertys` is not a keyname of a node template | did you mean `properties`?
                    name: shop
                bare:  #! missing-property: `bare` needs the property `name`
                  type: Database
                  capabilities:
                    database_endpont: {}  #! unknown-capability: `tosca.nodes.Database` has no capability `database_endpont` | did you mean `database_endpoint`?
                  interfaces:
                    Standard:
                      operations:
                        craete: create.sh  #! unknown-operation: the interface `Standard` has no operation `craete` | did you mean `create`?
                chosen_later:
                  type: Database
                  directives: [select]
        "});
    }
}
