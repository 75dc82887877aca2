//! A default in a data type reads `SELF`, which a data type does not have.
//!
//! `SELF` is then whichever template uses the type. So the default gets a warning, and its path is checked at each
//! template that takes it.

use tela_text::Span;
use tela_tosca::ast::{Call, TypeDefinition, TypeKind};
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::topology::{Entity, Owner, PathError, PathResolution, SemanticModel};
use tela_tosca::types::{Schema, ValueShape};
use tela_yaml::{Name, Node};

use crate::Report;
use crate::messages::unknown_member;

/// How many defaults within defaults are followed. A data type that contains itself could go on forever.
const MAX_NESTED_DEFAULTS: usize = 8;

/// Returns whether any default reads `SELF`. Only then is there a need for [`check_entity`].
pub(crate) fn check_data_types(model: SemanticModel, report: &mut Report) -> bool {
    let count_before = report.len();
    for definition in model.types.scope.files().flat_map(|file| &file.document().types) {
        if definition.kind == TypeKind::Data {
            check_data_type(model, definition, report);
        }
    }
    report.len() > count_before
}

fn check_data_type(model: SemanticModel, data_type: &TypeDefinition, report: &mut Report) {
    for property in &data_type.members.properties {
        let values = property.default.iter().chain(&property.value);
        for call in values.flat_map(|value| calls_reading_self(model, value)) {
            let message = format!(
                "a data type has no `SELF`, so `{}` of `{}` depends on where the type is used",
                property.name, data_type.name
            );
            let help = "give the value in the node type or the template instead";
            report.push(Diagnostic::warning(Rule::SelfInDataType, call.node.span(), message).help(help));
        }
    }
}

pub(crate) fn check_entity(model: SemanticModel, entity: &Entity, report: &mut Report) {
    if !matches!(entity.owner, Owner::Node(_) | Owner::Relationship(_)) {
        return;
    }
    for (name, property) in &entity.members.properties {
        let assignment = entity.assignments.properties.iter().find(|(key, _)| key == name);
        let (place, value) = match (assignment, property.fixed_or_default()) {
            (Some((key, value)), _) => (key.span(), value),
            (None, Some(default)) => (entity.name.span(), default),
            (None, None) => continue,
        };
        let mut checker = DefaultChecker {
            model,
            owner: entity.owner,
            place,
            report,
        };
        checker.check_value(value, &property.schema, 0);
    }
}

fn calls_reading_self<'a>(model: SemanticModel, value: &'a Node) -> Vec<Call<'a>> {
    let mut calls = model.getter_calls_in(value);
    calls.retain(|call| call.head().is_some_and(|head| head.as_str() == "SELF"));
    calls
}

/// Checks the defaults of data types that one property of a template takes.
struct DefaultChecker<'a> {
    model: SemanticModel<'a>,
    /// The template, which is what `SELF` refers to.
    owner: Owner,
    /// Where to report: at the property, or at the template if it does not assign the property.
    place: Span,
    report: &'a mut Report,
}

impl DefaultChecker<'_> {
    /// `depth` is the number of defaults that have been followed to reach this value.
    fn check_value(&mut self, value: &Node, schema: &Schema, depth: usize) {
        if depth > MAX_NESTED_DEFAULTS || Call::from_node(value, self.model.version_at(value.span())).is_some() {
            return;
        }
        let form = self.model.types.shape(schema);
        for item in value.items() {
            self.check_value(item, form.entry_schema(None), depth);
        }
        for entry in value.entries() {
            self.check_value(&entry.value, form.entry_schema(entry.key.text()), depth);
        }

        let (ValueShape::Record(members), Some(_)) = (form, value.as_map()) else {
            return;
        };
        for (name, property) in &members.properties {
            if value.get(name).is_none()
                && let Some(default) = property.fixed_or_default()
            {
                self.check_paths_in_default(name, default);
                self.check_value(default, &property.schema, depth + 1);
            }
        }
    }

    fn check_paths_in_default(&mut self, property: &Name, default: &Node) {
        for call in calls_reading_self(self.model, default) {
            let read = self.model.topology.resolve_call(self.model.types, &call, self.owner);
            let PathResolution::Error(PathError::MissingMember {
                searched,
                feature,
                name,
                is_certain,
                ..
            }) = read
            else {
                continue;
            };

            let mut diagnostic = unknown_member(&searched, feature, &name, std::iter::empty())
                .warning_if(!is_certain)
                .related(call.node.span(), "the default is here")
                .help(format!("give `{property}` a value here"));
            diagnostic.message += &format!(", which the default of `{property}` reads");
            diagnostic.span = self.place;
            self.report.push(diagnostic);
        }
    }
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::testing::assert_problems;

    #[test]
    fn a_default_that_reads_self_is_checked_at_each_template_that_takes_it() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_simple_yaml_1_3
            data_types:
              Remote:
                properties:
                  address: { type: string, default: { get_attribute: [SELF, private_address] } }  #! self-in-data-type (warning): a data type has no `SELF`, so `address` of `Remote` depends on where the type is used | give the value in the node type or the template instead
            node_types:
              Machine: { derived_from: Compute, properties: { remote: { type: Remote, default: {} } } }
              Tool: { derived_from: Root, properties: { remotes: { type: list, entry_schema: Remote } } }
            topology_template:
              node_templates:
                machine: { type: Machine }
                explicit: { type: Tool, properties: { remotes: [address: here] } }
                tool:
                  type: Tool
                  properties:
                    remotes: [{}]  #! unknown-attribute: `tool` has no attribute `private_address`, which the default of `address` reads | give `address` a value here
        "});
    }
}
