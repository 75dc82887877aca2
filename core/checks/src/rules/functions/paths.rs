//! The path of a function, such as `[server, host, num_cpus]`, leads to nothing.
//!
//! The template or the input that a path starts from is checked with all other names, in `names::undefined`.

use tela_tosca::ast::{Call, FunctionKind};
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::topology::{Owner, PathError, PathResolution, SemanticModel, ValueRole, ValueSite};
use tela_tosca::types::ValueKinds;
use tela_yaml::Node;

use crate::Report;
use crate::inference::TypeInference;
use crate::messages::{no_such_part, not_an_amount, unknown_member};

pub(crate) fn check_call(model: SemanticModel, site: &ValueSite, call: &Call, report: &mut Report) {
    let problem = match call.function() {
        FunctionKind::AvailableAllocation => invalid_allocation_path(model, call, site),
        _ if call.name.as_str() == "$value" => invalid_value_path(model, call, site),
        function => invalid_path(model, call, function, site),
    };
    report.extend(problem);
}

/// Follows the arguments of a call as the path of `function`.
fn invalid_path(model: SemanticModel, call: &Call, function: FunctionKind, site: &ValueSite) -> Option<Diagnostic> {
    let is_in_filter = matches!(site.role, ValueRole::Filter);
    let follow = |path: &[Node]| {
        if is_in_filter {
            // In a filter, `SELF` may be any node of a type.
            model.resolve_path(function, path, site.owner)
        } else {
            let (read, _) = model
                .topology
                .resolve_path_with_deferred_target(model.types, function, path, site.owner);
            read
        }
    };
    let (error, is_after_all) = match (follow(call.arguments), model.path_to_one_item(call)) {
        (PathResolution::Error(error), _) => (error, false),
        (PathResolution::Unknown, Some(path_to_item)) if let PathResolution::Error(error) = follow(&path_to_item) => {
            (error, true)
        }
        _ => return None,
    };

    // A filter may test what only some of its candidates have, and the nodes that `ALL` reaches may be of derived
    // types. In those cases, a name is reported only if no type in scope has it.
    if let PathError::MissingMember {
        is_certain: false,
        name,
        ..
    } = &error
        && (is_in_filter || is_after_all)
        && model.may_step_resolve(name, function, call, model.self_binding(site))
    {
        return None;
    }

    // The filter of a requirement definition reads a relationship whose type an assignment may still narrow.
    let is_in_requirement_definition = is_in_filter && site.owner == Owner::Type;
    Some(describe_error(model, call, error).warning_if(is_in_requirement_definition))
}

/// The path of `$value` leads into the value that is being validated.
fn invalid_value_path(model: SemanticModel, call: &Call, site: &ValueSite) -> Option<Diagnostic> {
    match TypeInference::at(model, site).read_validated_value(call) {
        PathResolution::Error(error) => Some(describe_error(model, call, error)),
        _ => None,
    }
}

/// The path of `$available_allocation` must end at an amount that a capability has (2.0 section 10.2.1.8).
fn invalid_allocation_path(model: SemanticModel, call: &Call, site: &ValueSite) -> Option<Diagnostic> {
    let PathResolution::Value { schema, .. } =
        model.resolve_path(FunctionKind::GetProperty, call.arguments, site.owner)
    else {
        return invalid_path(model, call, FunctionKind::GetProperty, site);
    };

    let property = call.arguments.last()?.name()?;
    if call.arguments.iter().all(|step| step.text() != Some("CAPABILITY")) {
        let message = format!("`{property}` is not a property of a capability, so it cannot be allocated");
        Some(Diagnostic::error(Rule::Allocation, property.span(), message))
    } else if !model.types.kinds(&schema).may_be(ValueKinds::AMOUNT) {
        Some(not_an_amount(&property))
    } else {
        None
    }
}

fn describe_error(model: SemanticModel, call: &Call, error: PathError) -> Diagnostic {
    match error {
        PathError::MissingMember {
            searched,
            feature,
            name,
            available_names,
            is_certain,
        } => {
            let mut diagnostic = unknown_member(&searched, feature, &name, available_names.iter());
            if !is_certain {
                diagnostic.message += ", and that type is all that is known of the target";
            }
            diagnostic.warning_if(!is_certain)
        }
        PathError::MisplacedKeyword(keyword) => {
            let help = if model.language_at(keyword.span()).has_traversal_paths {
                "a path starts at `SELF` or a template; `SOURCE` and `TARGET` follow a relationship"
            } else {
                "only a relationship has a `SOURCE` and a `TARGET`"
            };
            let message = format!("`{keyword}` means nothing here");
            Diagnostic::error(Rule::FunctionArguments, keyword.span(), message).help(help)
        }
        PathError::NotIndexable(step, type_name) => no_such_part(&step, &type_name),
        PathError::NoHost(keyword) => {
            let message = "this node is of a type that has no host";
            Diagnostic::error(Rule::FunctionArguments, keyword.span(), message)
        }
        PathError::Incomplete => {
            let expected = match call.function() {
                FunctionKind::GetInput => "the name of an input",
                FunctionKind::GetAttribute => "a template and an attribute, as in `[server, address]`",
                _ => "a template and a property, as in `[SELF, port]`",
            };
            let message = format!("`{}` needs {expected}", call.name);
            Diagnostic::error(Rule::FunctionArguments, call.name.span(), message)
        }
    }
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::testing::assert_problems;

    #[test]
    fn paths_of_1_x_reach_capabilities_targets_and_hosts() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_simple_yaml_1_3
            topology_template:
              node_templates:
                server: { type: Compute }
                dbms:
                  type: DBMS
                  requirements: [host: server]
                  interfaces:
                    Standard:
                      inputs:
                        a: { get_property: [HOST, host, num_cpus] }
                        b: { get_property: [SELF, host, mem_size] }
                        c: { get_attribute: [HOST, privat_address] }  #! unknown-attribute: `server` has no attribute `privat_address` | did you mean `private_address`?
                        d: { get_property: [TARGET, port] }  #! function-arguments: `TARGET` means nothing here | only a relationship has a `SOURCE` and a `TARGET`
                        e: { concat: [{ get_property: [server] }] }  #! function-arguments: `get_property` needs a template and a property, as in `[SELF, port]`
        "});
    }

    #[test]
    fn paths_of_2_0_cross_relationships() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_2_0
            imports: [profile: org.oasis-open.simple:2.0]
            service_template:
              node_templates:
                server: { type: Compute }
                dbms: { type: DBMS, requirements: [host: server] }
              outputs:
                a: { value: { $get_property: [dbms, RELATIONSHIP, host, 0, CAPABILITY, num_cpus] } }
                b: { value: { $get_property: [dbms, RELATIONSHIP, host, TARGET, CAPABILITY, os, typ] } }  #! unknown-property: the capability `os` has no property `typ` | did you mean `type`?
        "});
    }

    #[test]
    fn paths_are_followed_into_values_candidates_and_lists_of_nodes() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_2_0
            data_types:
              Span:
                properties: { low: { type: integer }, high: { type: integer } }
                validation: { $less_than: [{ $value: [low] }, { $value: [top] }] }  #! unknown-property: `Span` has no property `top` | expected `low` or `high`
            capability_types:
              Rack: { properties: { label: { type: string, default: a }, slots: { type: integer, default: 4 } } }
            node_types:
              Room: { properties: { doors: { type: integer, default: 1 } }, capabilities: { rack: Rack } }
              Server:
                requirements:
                  - rack:
                      capability: Rack
                      node_filter: { $equal: [{ $get_property: [SELF, CAPABILITY, slots] }, many] }  #! function-arguments: `$equal` takes values of one type, but this is a string and the first is an integer
            service_template:
              node_templates:
                room:
                  type: Room
                  directives: [select]
                  node_filter:
                    $and:
                      - $greater_than: [{ $available_allocation: [SELF, CAPABILITY, rack, slots] }, 1]
                      - $greater_than: [{ $available_allocation: [SELF, CAPABILITY, rack, label] }, 1]  #! allocation: `label` is not a number or a scalar, so it cannot be allocated
                      - $greater_than: [{ $available_allocation: [SELF, doors] }, 1]  #! allocation: `doors` is not a property of a capability, so it cannot be allocated
                      - $equal: [{ $get_property: [SELF, doors] }, many]  #! function-arguments: `$equal` takes values of one type, but this is a string and the first is an integer
                      - $equal: [{ $get_property: [SELF, dors] }, 1]  #! unknown-property (warning): `Room` has no property `dors`, and that type is all that is known of the target | did you mean `doors`?
                      - $equal: [{ $get_property: [SELF, windows] }, 1]  #! unknown-property (warning): `Room` has no property `windows`, and that type is all that is known of the target | expected `doors`
              outputs:
                a: { value: { $get_property: [room, ALL, walls] } }  #! unknown-property: `room` has no property `walls` | expected `doors`
        "});
    }
}
