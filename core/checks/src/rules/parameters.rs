//! Parameters whose `value` or `mapping` is out of place, or replaces one that is fixed (2.0 sections 9.7 and 11.4).

use tela_tosca::ast::{Function, Interface, Operation, PropertyDefinition};
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::topology::{Entity, Fault, Owner, Read};
use tela_tosca::types::{Members, Property};
use tela_yaml::{Name, Node, Value};

use super::{Report, SemanticModel, lacks};

pub(super) fn check(model: SemanticModel, report: &mut Report) {
    for property in &model.index.properties {
        report.extend(value_and_mapping(&property.definition));
        if let Some(mapping) = &property.definition.mapping {
            let again = property
                .refines
                .as_ref()
                .and_then(|inherited| mapped_again(model, property.name(), mapping, inherited));
            report.extend(again.or_else(|| mapping_type(model, property, mapping, Owner::Type)));
        }
    }
    for definition in model.types.scope.files().flat_map(|file| &file.document().types) {
        for interface in definition.members.interfaces.iter().chain(&definition.interface) {
            directions(model, interface, report);
        }
        for operation in definition.interface.iter().flat_map(Interface::handlers) {
            report.extend(
                operation
                    .outputs
                    .iter()
                    .filter_map(|output| mapping_in_interface_type(model, output)),
            );
        }
    }
    let service = &model.topology.service;
    report.extend(
        service
            .inputs
            .iter()
            .filter_map(|input| value_of_incoming(model, input, "an input of the service")),
    );
    report.extend(
        service
            .outputs
            .iter()
            .filter_map(|output| mapping_of_outgoing(output, "an output of the service")),
    );
    for entity in &model.topology.entities {
        for interface in &entity.assignments.interfaces {
            assignments(model, entity, interface, report);
        }
    }
    for (path, owner) in &model.topology.output_paths {
        report.extend(mapping_path(model, path, *owner));
    }
}

fn value_and_mapping(parameter: &PropertyDefinition) -> Option<Diagnostic> {
    let (name, mapping) = (
        &parameter.name,
        parameter.mapping.as_ref().filter(|_| parameter.value.is_some())?,
    );
    let message = format!("`{name}` has a `value`, so it cannot also have a `mapping`");
    Some(Diagnostic::error(Rule::InvalidDefinition, mapping.span(), message))
}

fn mapping_in_interface_type(model: SemanticModel, output: &PropertyDefinition) -> Option<Diagnostic> {
    // 1.3 has no way to name an output but by its mapping.
    let mapping = output
        .mapping
        .as_ref()
        .filter(|mapping| model.language_at(mapping.span()).separates_parameter_kinds)?;
    let message = format!("an interface type cannot map `{}` to an attribute", output.name);
    // OASIS's own examples do it.
    let diagnostic = Diagnostic::warning(Rule::InvalidDefinition, mapping.span(), message);
    Some(diagnostic.help("give the mapping in a node or relationship type, or in a template"))
}

/// The processor gives the inputs of an operation their values, and stores its outputs.
fn directions(model: SemanticModel, interface: &Interface, report: &mut Report) {
    for input in interface
        .inputs
        .iter()
        .chain(interface.handlers().flat_map(|operation| &operation.inputs))
    {
        report.extend(mapping_of_outgoing(input, "an input of an operation"));
    }
    for output in interface.handlers().flat_map(|operation| &operation.outputs) {
        report.extend(value_of_incoming(model, output, "an output of an operation"));
    }
}

fn mapping_of_outgoing(parameter: &PropertyDefinition, noun: &str) -> Option<Diagnostic> {
    let mapping = parameter.mapping.as_ref().filter(|_| parameter.value.is_none())?;
    let message = format!("{noun} is not stored in an attribute, so it takes no `mapping`");
    Some(Diagnostic::warning(Rule::InvalidDefinition, mapping.span(), message))
}

fn value_of_incoming(model: SemanticModel, parameter: &PropertyDefinition, noun: &str) -> Option<Diagnostic> {
    let value = parameter
        .value
        .as_ref()
        .filter(|value| model.language_at(value.span()).separates_parameter_kinds && parameter.mapping.is_none())?;
    let message = format!("{noun} gets its value from outside, so it takes no `value`");
    Some(Diagnostic::warning(Rule::InvalidDefinition, value.span(), message))
}

fn assignments(model: SemanticModel, entity: &Entity, interface: &Interface, report: &mut Report) {
    let Some(defined) = entity.members.interfaces.get(&interface.name) else {
        return;
    };
    report.extend(
        interface
            .inputs
            .iter()
            .filter_map(|input| fixed_input(model, defined, None, input)),
    );
    for operation in interface.handlers() {
        let name = Some(&operation.name);
        report.extend(
            operation
                .inputs
                .iter()
                .filter_map(|input| fixed_input(model, defined, name, input)),
        );
        report.extend(
            operation
                .outputs
                .iter()
                .filter_map(|output| output_assignment(model, entity, defined, operation, output)),
        );
    }
}

/// An assignment to an input whose definition has a `value` (2.0 section 11.5).
pub(super) fn fixed_value(model: SemanticModel, input: &Property, name: &Name, value: &Node) -> Option<Diagnostic> {
    // In 1.x, a type's inputs are commonly written as bare values that templates replace. The habit lives on in 2.0.
    let fixed = input
        .fixed
        .as_ref()
        .filter(|fixed| model.language_at(fixed.span()).fixes_short_parameters)?;
    let diagnostic = Diagnostic::error(
        Rule::FixedValue,
        name.span(),
        format!("the type fixes the value of `{name}`"),
    );
    let is_tolerated =
        input.definition.is_short || Value::of(fixed) == Value::of(value) || model.language_at(name.span()).is_lenient;
    Some(
        diagnostic
            .related(fixed.span(), "it is fixed here")
            .tolerated_if(is_tolerated),
    )
}

fn fixed_input(
    model: SemanticModel,
    interface: &Members,
    operation: Option<&Name>,
    input: &PropertyDefinition,
) -> Option<Diagnostic> {
    fixed_value(
        model,
        interface.input(operation, &input.name)?,
        &input.name,
        input.value.as_ref()?,
    )
}

fn output_assignment(
    model: SemanticModel,
    entity: &Entity,
    interface: &Members,
    operation: &Operation,
    output: &PropertyDefinition,
) -> Option<Diagnostic> {
    let name = &output.name;
    let language = model.language_at(name.span());
    let Some(mapping) = &output.mapping else {
        let value = output.value.as_ref().filter(|value| value.text().is_some())?;
        let message = format!(
            "an output is mapped to an attribute, as in `[SELF, address]`, but this is {}",
            value.describe()
        );
        return Some(Diagnostic::error(Rule::WrongShape, value.span(), message).tolerated_in(language));
    };
    let defined = interface.operations.get(&operation.name)?.outputs.get(name)?;
    mapped_again(model, name, mapping, defined).or_else(|| mapping_type(model, defined, mapping, entity.owner))
}

fn mapping_type(model: SemanticModel, output: &Property, mapping: &Node, owner: Owner) -> Option<Diagnostic> {
    let types = model.types;
    let read = model.read_path(Function::GetAttribute, mapping.items(), owner);
    let Read::Value {
        schema,
        may_be_list: false,
        ..
    } = read
    else {
        return None;
    };
    (!types.is_assignable(&output.schema, &schema)).then(|| {
        let (given, wanted) = (types.describe(&output.schema), types.describe(&schema));
        let message = format!(
            "`{}` is of type `{given}`, but this attribute is of type `{wanted}`",
            output.name()
        );
        Diagnostic::error(Rule::ValueType, mapping.span(), message).tolerated_in(model.language_at(mapping.span()))
    })
}

/// Once an output is mapped, neither a derived type nor a template can map it elsewhere.
fn mapped_again(model: SemanticModel, name: &Name, mapping: &Node, inherited: &Property) -> Option<Diagnostic> {
    let mut refined = std::iter::successors(Some(inherited), |property| property.refines.as_deref());
    let first = refined.find_map(|property| property.definition.mapping.as_ref())?;
    let is_final = model.language_at(first.span()).fixes_short_parameters
        && model.language_at(mapping.span()).fixes_short_parameters;
    (is_final && Value::of(first) != Value::of(mapping)).then(|| {
        Diagnostic::error(
            Rule::FixedValue,
            name.span(),
            format!("`{name}` is already mapped to an attribute"),
        )
        .related(first.span(), "it is mapped here")
    })
}

fn mapping_path(model: SemanticModel, path: &Node, owner: Owner) -> Option<Diagnostic> {
    if let (Some(head), Owner::Workflow(_)) = (path.items().first(), owner)
        && head.text() == Some("SELF")
    {
        let diagnostic = Diagnostic::warning(Rule::FunctionArguments, head.span(), "a workflow has no `SELF`");
        return Some(diagnostic.help("start the path with the name of a template"));
    }
    // 1.3 section 3.6.15.1
    if let (Some(head), Owner::Node(id)) = (path.items().first().and_then(Node::name), owner)
        && !model.language_at(path.span()).outputs_reach_other_nodes
        && model.topology.node_id(&head).is_some_and(|other| other != id)
    {
        let message = "an output is stored in an attribute of its own node, so this must be `SELF`";
        return Some(Diagnostic::warning(Rule::FunctionArguments, head.span(), message));
    }
    let (Read::Fault(fault), _) = model
        .topology
        .follow(model.types, Function::GetAttribute, path.items(), owner)
    else {
        return None;
    };
    let error = |node: &Node, message: String| Diagnostic::error(Rule::FunctionArguments, node.span(), message);
    let diagnostic = match fault {
        Fault::Lacks {
            place,
            feature,
            name,
            choices,
            is_certain,
        } => lacks(&place, feature, &name, choices.iter()).tolerated_if(!is_certain),
        // Published 2.0 profiles still start a mapping at `SOURCE` or `TARGET`.
        Fault::Keyword(keyword) | Fault::NoHost(keyword) => {
            error(keyword.node(), format!("a mapping cannot have `{keyword}` here")).tolerated_if(true)
        }
        Fault::NoParts(step, of) => error(
            &step,
            format!(
                "a value of type `{of}` has no part `{}`",
                step.text().unwrap_or_default()
            ),
        ),
        Fault::Incomplete => error(
            path,
            "a mapping ends at an attribute, as in `[SELF, address]`".to_owned(),
        ),
    };
    Some(diagnostic.tolerated_in(model.language_at(path.span())))
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::rules::testing::assert_problems;

    #[test]
    fn values_go_out_and_mappings_come_in() {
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

    #[test]
    fn a_template_keeps_what_its_type_fixes() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_2_0
            interface_types:
              Life: { operations: { start: { outputs: { pid: { type: integer }, ip: { type: string } } } } }
            node_types:
              Server:
                attributes: { address: { type: string }, name: { type: string } }
                interfaces:
                  life:
                    type: Life
                    operations:
                      start: { inputs: { tries: { type: integer, value: 1 } }, outputs: { ip: [SELF, address] } }
            service_template:
              node_templates:
                server:
                  type: Server
                  interfaces:
                    life:
                      operations:
                        start:
                          inputs: { tries: 2 }  #! fixed-value: the type fixes the value of `tries`
                          outputs:
                            ip: [SELF, name]  #! fixed-value: `ip` is already mapped to an attribute
                            pid: [SELF, name]  #! value-type: `pid` is of type `integer`, but this attribute is of type `string`
                            log: name  #! wrong-shape: an output is mapped to an attribute, as in `[SELF, address]`, but this is the string `name`
                            far: [TARGET, name]  #! function-arguments (warning): a mapping cannot have `TARGET` here
                            all: [SELF]  #! function-arguments: a mapping ends at an attribute, as in `[SELF, address]`
        "});
    }

    #[test]
    fn an_output_of_a_node_goes_to_self_and_that_of_a_workflow_to_a_template() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_simple_yaml_1_3
            topology_template:
              node_templates:
                a: { type: Compute }
                b:
                  type: Compute
                  interfaces:
                    Standard:
                      operations:
                        create: { outputs: { ip: [a, private_address] } }  #! function-arguments (warning): an output is stored in an attribute of its own node, so this must be `SELF`
              workflows:
                probe:
                  outputs: { ip: [SELF, private_address] }  #! function-arguments (warning): a workflow has no `SELF` | start the path with the name of a template
        "});
    }
}
