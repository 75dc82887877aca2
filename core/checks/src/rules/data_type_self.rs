//! A default in a data type reads `SELF`, which means something only where the type is used.

use tela_text::Span;
use tela_tosca::ast::{Call, TypeKind};
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::topology::{Fault, Owner, Read};
use tela_tosca::types::{Form, Schema};
use tela_yaml::Node;

use super::{Report, SemanticModel};

/// A default may leave out what has a default of the same type again.
const MOST_DEPTH: usize = 8;

pub(super) fn check(model: SemanticModel, report: &mut Report) {
    let before = report.len();
    let types = model
        .types
        .scope
        .files()
        .flat_map(|file| &file.document().types)
        .filter(|definition| definition.kind == TypeKind::Data);
    for (data_type, property) in types.flat_map(|definition| {
        definition
            .members
            .properties
            .iter()
            .map(move |property| (definition, property))
    }) {
        for call in property
            .default
            .iter()
            .chain(&property.value)
            .flat_map(|value| self_reads(model, value))
        {
            let message = format!(
                "a data type has no `SELF`, so `{}` of `{}` depends on where the type is used",
                property.name, data_type.name
            );
            let help = "give the value in the node type or the template instead";
            report.push(Diagnostic::warning(Rule::SelfInDataType, call.node.span(), message).help(help));
        }
    }
    if report.len() == before {
        return;
    }
    for entity in model
        .topology
        .entities
        .iter()
        .filter(|entity| matches!(entity.owner, Owner::Node(_) | Owner::Relationship(_)))
    {
        for (name, property) in &entity.members.properties {
            let assigned = entity
                .assignments
                .properties
                .iter()
                .find(|(assigned_name, _)| assigned_name == name);
            let place = assigned.map_or(&entity.name, |(name, _)| name).span();
            if let Some(value) = assigned.map(|(_, value)| value).or(property.given()) {
                Use {
                    model,
                    owner: entity.owner,
                    place,
                    report,
                }
                .value(value, &property.schema, 0);
            }
        }
    }
}

fn self_reads<'a>(model: SemanticModel, value: &'a Node) -> Vec<Call<'a>> {
    let mut calls = model.references_in(value);
    calls.retain(|call| call.head().is_some_and(|head| head.as_str() == "SELF"));
    calls
}

/// A property of a template whose value may take such defaults.
struct Use<'a, 'r> {
    model: SemanticModel<'a>,
    owner: Owner,
    place: Span,
    report: &'r mut Report,
}

impl Use<'_, '_> {
    fn value(&mut self, value: &Node, schema: &Schema, defaults: usize) {
        let form = self.model.types.form(schema);
        if defaults > MOST_DEPTH || Call::of(value, self.model.version(value.span())).is_some() {
            return;
        }
        value
            .items()
            .iter()
            .for_each(|item| self.value(item, form.entry(None), defaults));
        value
            .entries()
            .iter()
            .for_each(|entry| self.value(&entry.value, form.entry(entry.key.text()), defaults));
        let (Form::Record(members), Some(_)) = (form, value.as_map()) else {
            return;
        };
        for (name, property) in members.properties.iter().filter(|(name, _)| value.get(name).is_none()) {
            let Some(default) = property.given() else { continue };
            for call in self_reads(self.model, default) {
                if let Read::Fault(Fault::Lacks {
                    place,
                    feature,
                    name: lacking,
                    is_certain,
                    ..
                }) = self.model.topology.read(self.model.types, &call, self.owner)
                {
                    let mut diagnostic =
                        super::lacks(&place, feature, &lacking, [].into_iter()).tolerated_if(!is_certain);
                    diagnostic.message += &format!(", which the default of `{name}` reads");
                    diagnostic.span = self.place;
                    self.report.push(
                        diagnostic
                            .related(call.node.span(), "the default is here")
                            .help(format!("give `{name}` a value here")),
                    );
                }
            }
            self.value(default, &property.schema, defaults + 1);
        }
    }
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::rules::testing::assert_problems;

    #[test]
    fn such_a_default_is_checked_wherever_it_is_taken() {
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
