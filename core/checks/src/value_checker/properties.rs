//! Compares the properties that are assigned with those that a type defines.
//!
//! This serves both a template and a value of a data type. The values of the properties are not checked here.

use tela_text::Span;
use tela_tosca::ast::AssignedValues;
use tela_tosca::diagnostic::{Diagnostic, Rule, SuggestedFix, Topic, closest};
use tela_tosca::dialect::Quirk;
use tela_tosca::topology::{Feature, SemanticModel};
use tela_tosca::types::{Members, Property, Types};
use tela_yaml::{Name, Node, Value};

use crate::Report;
use crate::messages::{type_label, unknown_member};

/// Something that must have all its required properties, with the place where a fix would add a missing one.
pub(crate) struct PropertyOwner<'a> {
    /// The name at which a missing property is reported.
    name: &'a Name,
    /// The capability of the template `name` that has the properties, if the template does not have them itself.
    capability: Option<&'a str>,
    /// The YAML entry below which the properties are written.
    entry: Span,
    /// The keys that lead from that entry, or from the capability in it, to the map of properties.
    keys: &'static [&'static str],
}

impl<'a> PropertyOwner<'a> {
    /// Anything with a name and a `properties` keyname, such as a node template or a policy.
    pub fn template(name: &'a Name) -> Self {
        Self {
            name,
            capability: None,
            entry: name.span(),
            keys: &["properties"],
        }
    }

    /// A capability of a node template. The template need not mention it.
    pub fn capability(template: &'a Name, capability: &'a str) -> Self {
        Self {
            capability: Some(capability),
            ..Self::template(template)
        }
    }

    /// The relationship of a requirement assignment.
    pub fn relationship(requirement: &'a Name) -> Self {
        Self {
            keys: &["relationship", "properties"],
            ..Self::template(requirement)
        }
    }

    /// A value of a data type, which is itself the map of properties.
    pub(super) fn value(name: &'a Name, map: &Node) -> Self {
        Self {
            name,
            capability: None,
            entry: map.span(),
            keys: &[],
        }
    }
}

/// Reports each assigned property that is not defined, or whose value is fixed.
///
/// If an `owner` is given, it also reports each required property that is not assigned.
pub(crate) fn check_assigned_properties(
    model: SemanticModel,
    members: &Members,
    assigned: &AssignedValues,
    owner: Option<PropertyOwner>,
    report: &mut Report,
) {
    let types = model.types;
    let is_assigned = |name: &Name| assigned.value_of(name).is_some();
    let unassigned = members.properties.keys().filter(|name| !is_assigned(name));

    // A property that is assigned under a misspelt name is not reported as missing too.
    let mut misspelt = Vec::new();
    for (name, value) in assigned {
        if let Some(property) = members.properties.get(name) {
            report.extend(assignment_of_fixed_property(model, members, property, name, value));
        } else {
            let diagnostic = unknown_member(&type_label(types, members), Feature::Property, name, unassigned.clone());
            report.push(diagnostic.warning_if(tools_may_define_more(types, members, name)));
            misspelt.extend(closest(name, unassigned.clone().map(Name::as_str)));
        }
    }

    let Some(owner) = owner else { return };
    for (name, property) in &members.properties {
        if property.needs_value() && !is_assigned(name) && !misspelt.contains(&name.as_str()) {
            let is_optional = is_optional_in_dialect(types, members, name, owner.name.span());
            report.push(missing_property(types, &owner, name, property).warning_if(is_optional));
        }
    }
}

/// The error for a required property that has no value, with a fix that adds it.
pub(crate) fn missing_property(types: &Types, owner: &PropertyOwner, name: &Name, property: &Property) -> Diagnostic {
    let message = match owner.capability {
        Some(capability) => format!(
            "the capability `{capability}` of `{}` needs the property `{name}`",
            owner.name
        ),
        None => format!("`{}` needs the property `{name}`", owner.name),
    };
    let topic = Topic::Property {
        capability: owner.capability.map(str::to_owned),
        name: name.to_string(),
    };
    let to_capability = owner
        .capability
        .map_or(Vec::new(), |capability| vec!["capabilities", capability]);
    let keys = [&to_capability, owner.keys, &[name.as_str()]].concat();
    let fix = SuggestedFix::set_value(
        format!("Add `{name}`"),
        Some(owner.entry),
        &keys,
        types.placeholder_yaml(&property.schema),
    );
    Diagnostic::error(Rule::MissingProperty, owner.name.span(), message)
        .about(topic)
        .with_fix(fix)
}

fn assignment_of_fixed_property(
    model: SemanticModel,
    members: &Members,
    property: &Property,
    name: &Name,
    value: &Node,
) -> Option<Diagnostic> {
    let fixed = property.fixed.as_ref()?;
    let message = format!("{} fixes the value of `{name}`", type_label(model.types, members));
    let diagnostic = Diagnostic::error(Rule::FixedValue, name.span(), message)
        .related(fixed.span(), "it is fixed here")
        .warning_if(Value::of(fixed) == Value::of(value))
        .warning_if_lenient(model.language_at(name.span()));
    Some(diagnostic)
}

/// Whether the tools for the file that assigns `name` have their own copy of the type, with more properties.
fn tools_may_define_more(types: &Types, members: &Members, name: &Name) -> bool {
    members.type_id.is_some_and(|id| types.scope.is_normative_type(id))
        && types.scope.dialect(name.span().file).has(Quirk::WiderNormativeTypes)
}

/// Whether the tools for the file that `place` is in treat a required property as optional.
fn is_optional_in_dialect(types: &Types, members: &Members, name: &Name, place: Span) -> bool {
    let Some(owner_type) = members.type_id else {
        return false;
    };
    let derives_from = |type_name: &str| {
        types
            .ancestry(owner_type)
            .any(|id| types.name(id).as_str() == type_name)
    };
    let optional = types.scope.dialect(place.file).optional_properties;
    optional
        .iter()
        .any(|&(type_name, property)| property == name.as_str() && derives_from(type_name))
}
