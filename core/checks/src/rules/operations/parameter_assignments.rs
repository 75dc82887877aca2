//! An input of an operation is given a value although its type fixes one, or an output is mapped to an attribute that
//! cannot store it (2.0 sections 9.7, 11.4 and 11.5).

use std::iter::successors;

use tela_tosca::ast::{FunctionKind, Interface, Operation, PropertyDefinition};
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::topology::{Entity, Owner, PathError, PathResolution, SemanticModel};
use tela_tosca::types::{Members, Property};
use tela_yaml::{Name, Node, Value};

use crate::Report;
use crate::messages::{no_such_part, unknown_member};

pub(crate) fn check(model: SemanticModel, report: &mut Report) {
    for output in &model.index.properties {
        let Some(mapping) = &output.definition.mapping else {
            continue;
        };
        let inherited = output.refines.as_ref();
        let problem = inherited
            .and_then(|inherited| changed_mapping(model, output.name(), mapping, inherited))
            .or_else(|| attribute_of_wrong_type(model, output, mapping, Owner::Type));
        report.extend(problem);
    }
}

pub(crate) fn check_entity(model: SemanticModel, entity: &Entity, report: &mut Report) {
    for interface in &entity.assignments.interfaces {
        check_interface_assignment(model, entity, interface, report);
    }
}

pub(crate) fn check_output_mapping(model: SemanticModel, path: &Node, owner: Owner, report: &mut Report) {
    report.extend(invalid_start_of_path(model, path, owner).or_else(|| invalid_path(model, path, owner)));
}

fn check_interface_assignment(model: SemanticModel, entity: &Entity, interface: &Interface, report: &mut Report) {
    let Some(defined) = entity.members.interfaces.get(&interface.name) else {
        return;
    };
    let fixed_input = |operation: Option<&Name>, input: &PropertyDefinition| {
        let definition = defined.input(operation, &input.name)?;
        assignment_of_fixed_input(model, definition, &input.name, input.value.as_ref()?)
    };

    for input in &interface.inputs {
        report.extend(fixed_input(None, input));
    }
    for operation in interface.operations_and_notifications() {
        for input in &operation.inputs {
            report.extend(fixed_input(Some(&operation.name), input));
        }
        for output in &operation.outputs {
            report.extend(invalid_output_assignment(
                model,
                entity.owner,
                defined,
                operation,
                output,
            ));
        }
    }
}

/// Reports `name: value` if the definition of that input has a `value`. Workflow activities assign inputs too.
pub(crate) fn assignment_of_fixed_input(
    model: SemanticModel,
    input: &Property,
    name: &Name,
    value: &Node,
) -> Option<Diagnostic> {
    let fixed = input.fixed.as_ref()?;
    // In 1.x, a type commonly writes its inputs as bare values that templates replace. Many 2.0 files still do, so
    // there it is a warning.
    if !model.language_at(fixed.span()).fixes_short_parameters {
        return None;
    }
    let diagnostic = Diagnostic::error(
        Rule::FixedValue,
        name.span(),
        format!("the type fixes the value of `{name}`"),
    )
    .related(fixed.span(), "it is fixed here")
    .warning_if(input.definition.is_short || Value::of(fixed) == Value::of(value))
    .warning_if_lenient(model.language_at(name.span()));
    Some(diagnostic)
}

fn invalid_output_assignment(
    model: SemanticModel,
    owner: Owner,
    interface: &Members,
    operation: &Operation,
    output: &PropertyDefinition,
) -> Option<Diagnostic> {
    let Some(mapping) = &output.mapping else {
        return word_instead_of_mapping(model, output);
    };
    let defined = interface.operations.get(&operation.name)?.outputs.get(&output.name)?;
    changed_mapping(model, &output.name, mapping, defined)
        .or_else(|| attribute_of_wrong_type(model, defined, mapping, owner))
}

fn word_instead_of_mapping(model: SemanticModel, output: &PropertyDefinition) -> Option<Diagnostic> {
    let word = output.value.as_ref().filter(|value| value.text().is_some())?;
    let message = format!(
        "an output is mapped to an attribute, as in `[SELF, address]`, but this is {}",
        word.describe()
    );
    Some(
        Diagnostic::error(Rule::WrongShape, word.span(), message)
            .warning_if_lenient(model.language_at(output.name.span())),
    )
}

/// Once an output is mapped, neither a derived type nor a template can map it elsewhere.
fn changed_mapping(model: SemanticModel, name: &Name, mapping: &Node, inherited: &Property) -> Option<Diagnostic> {
    let mut ancestors = successors(Some(inherited), |ancestor| ancestor.refines.as_deref());
    let inherited_mapping = ancestors.find_map(|ancestor| ancestor.definition.mapping.as_ref())?;

    let is_final = model.language_at(inherited_mapping.span()).fixes_short_parameters
        && model.language_at(mapping.span()).fixes_short_parameters;
    if !is_final || Value::of(inherited_mapping) == Value::of(mapping) {
        return None;
    }
    let error = Diagnostic::error(
        Rule::FixedValue,
        name.span(),
        format!("`{name}` is already mapped to an attribute"),
    );
    Some(error.related(inherited_mapping.span(), "it is mapped here"))
}

fn attribute_of_wrong_type(
    model: SemanticModel,
    output: &Property,
    mapping: &Node,
    owner: Owner,
) -> Option<Diagnostic> {
    let types = model.types;
    let read = model.resolve_path(FunctionKind::GetAttribute, mapping.items(), owner);
    let PathResolution::Value {
        schema: attribute_schema,
        may_be_list: false,
        ..
    } = read
    else {
        return None;
    };
    if types.is_assignable(&output.schema, &attribute_schema) {
        return None;
    }

    let message = format!(
        "`{}` is of type `{}`, but this attribute is of type `{}`",
        output.name(),
        types.describe_schema(&output.schema),
        types.describe_schema(&attribute_schema)
    );
    Some(
        Diagnostic::error(Rule::ValueType, mapping.span(), message)
            .warning_if_lenient(model.language_at(mapping.span())),
    )
}

/// The mapping of a workflow's output starts at a template. In 1.x, that of a node's output starts at the node itself
/// (1.3 section 3.6.15.1).
fn invalid_start_of_path(model: SemanticModel, path: &Node, owner: Owner) -> Option<Diagnostic> {
    let head = path.items().first()?;
    match owner {
        Owner::Workflow(_) if head.text() == Some("SELF") => {
            let warning = Diagnostic::warning(Rule::FunctionArguments, head.span(), "a workflow has no `SELF`");
            Some(warning.help("start the path with the name of a template"))
        }
        Owner::Node(node) if !model.language_at(path.span()).outputs_reach_other_nodes => {
            let name = head.name()?;
            let named_node = model.topology.node_id(&name)?;
            let message = "an output is stored in an attribute of its own node, so this must be `SELF`";
            (named_node != node).then(|| Diagnostic::warning(Rule::FunctionArguments, name.span(), message))
        }
        _ => None,
    }
}

fn invalid_path(model: SemanticModel, path: &Node, owner: Owner) -> Option<Diagnostic> {
    let (read, _) =
        model
            .topology
            .resolve_path_with_deferred_target(model.types, FunctionKind::GetAttribute, path.items(), owner);
    let PathResolution::Error(error) = read else {
        return None;
    };

    let diagnostic = match error {
        PathError::MissingMember {
            searched,
            feature,
            name,
            available_names,
            is_certain,
        } => unknown_member(&searched, feature, &name, available_names.iter()).warning_if(!is_certain),
        // Published 2.0 profiles still start a mapping at `SOURCE` or `TARGET`, so this is a warning.
        PathError::MisplacedKeyword(keyword) | PathError::NoHost(keyword) => {
            let message = format!("a mapping cannot have `{keyword}` here");
            Diagnostic::warning(Rule::FunctionArguments, keyword.span(), message)
        }
        PathError::NotIndexable(step, type_name) => no_such_part(&step, &type_name),
        PathError::Incomplete => {
            let message = "a mapping ends at an attribute, as in `[SELF, address]`";
            Diagnostic::error(Rule::FunctionArguments, path.span(), message)
        }
    };
    Some(diagnostic.warning_if_lenient(model.language_at(path.span())))
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::testing::assert_problems;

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
