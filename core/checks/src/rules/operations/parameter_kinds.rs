//! A parameter has a `value` or a `mapping` that its kind does not allow (2.0 sections 9.7 and 11.4).
//!
//! An *outgoing* parameter carries a value out of the service, and may have a `value`. These are the inputs of
//! operations and the outputs of the service. An *incoming* parameter receives a value from outside, and may have a
//! `mapping` to the attribute that stores it. These are the outputs of operations and the inputs of the service.

use tela_tosca::ast::{Interface, PropertyDefinition};
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::topology::SemanticModel;

use crate::Report;

pub(crate) fn check(model: SemanticModel, report: &mut Report) {
    for parameter in &model.index.properties {
        report.extend(both_value_and_mapping(&parameter.definition));
    }

    for definition in model.types.scope.files().flat_map(|file| &file.document().types) {
        for interface in definition.members.interfaces.iter().chain(&definition.interface) {
            check_interface(model, interface, report);
        }
        if let Some(interface_type) = &definition.interface {
            for output in interface_type
                .operations_and_notifications()
                .flat_map(|operation| &operation.outputs)
            {
                report.extend(mapping_in_interface_type(model, output));
            }
        }
    }

    let service = &model.topology.service;
    for input in &service.inputs {
        report.extend(value_of_incoming(model, input, "an input of the service"));
    }
    for output in &service.outputs {
        report.extend(mapping_of_outgoing(output, "an output of the service"));
    }
}

fn check_interface(model: SemanticModel, interface: &Interface, report: &mut Report) {
    let operation_inputs = interface
        .operations_and_notifications()
        .flat_map(|operation| &operation.inputs);
    for input in interface.inputs.iter().chain(operation_inputs) {
        report.extend(mapping_of_outgoing(input, "an input of an operation"));
    }
    for output in interface
        .operations_and_notifications()
        .flat_map(|operation| &operation.outputs)
    {
        report.extend(value_of_incoming(model, output, "an output of an operation"));
    }
}

fn both_value_and_mapping(parameter: &PropertyDefinition) -> Option<Diagnostic> {
    let (Some(_), Some(mapping)) = (&parameter.value, &parameter.mapping) else {
        return None;
    };
    let message = format!("`{}` has a `value`, so it cannot also have a `mapping`", parameter.name);
    Some(Diagnostic::error(Rule::InvalidDefinition, mapping.span(), message))
}

fn mapping_of_outgoing(parameter: &PropertyDefinition, noun: &str) -> Option<Diagnostic> {
    let (None, Some(mapping)) = (&parameter.value, &parameter.mapping) else {
        return None;
    };
    let message = format!("{noun} is not stored in an attribute, so it takes no `mapping`");
    Some(Diagnostic::warning(Rule::InvalidDefinition, mapping.span(), message))
}

fn value_of_incoming(model: SemanticModel, parameter: &PropertyDefinition, noun: &str) -> Option<Diagnostic> {
    let (Some(value), None) = (&parameter.value, &parameter.mapping) else {
        return None;
    };
    if !model.language_at(value.span()).separates_parameter_kinds {
        return None;
    }
    let message = format!("{noun} gets its value from outside, so it takes no `value`");
    Some(Diagnostic::warning(Rule::InvalidDefinition, value.span(), message))
}

/// An interface type has no attributes to map to. It is only a warning, since the examples of OASIS do it.
fn mapping_in_interface_type(model: SemanticModel, output: &PropertyDefinition) -> Option<Diagnostic> {
    let span = output.mapping.as_ref()?.span();
    // In 1.3, a mapping is the only way to declare an output.
    if !model.language_at(span).separates_parameter_kinds {
        return None;
    }
    let message = format!("an interface type cannot map `{}` to an attribute", output.name);
    let help = "give the mapping in a node or relationship type, or in a template";
    Some(Diagnostic::warning(Rule::InvalidDefinition, span, message).help(help))
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::testing::assert_problems;

    #[test]
    fn only_outgoing_parameters_have_values_and_only_incoming_ones_have_mappings() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_2_0
            interface_types:
              Life:
                operations:
                  start:
                    inputs:
                      a: { type: string, mapping: [SELF, address] }  #! invalid-definition (warning): an input of an operation is not stored in an attribute, so it takes no `mapping`
                    outputs:
                      b: { type: string, mapping: [SELF, address] }  #! invalid-definition (warning): an interface type cannot map `b` to an attribute | give the mapping in a node or relationship type, or in a template
                      c: { type: string, value: x }  #! invalid-definition (warning): an output of an operation gets its value from outside, so it takes no `value`
            node_types:
              Server:
                attributes: { address: { type: string } }
                interfaces:
                  life:
                    type: Life
                    operations:
                      start:
                        outputs:
                          d: { type: string, value: x, mapping: [SELF, address] }  #! invalid-definition: `d` has a `value`, so it cannot also have a `mapping`
                          e: { type: integer, mapping: [SELF, address] }  #! value-type: `e` is of type `integer`, but this attribute is of type `string`
        "});
    }
}
