//! Functions whose path leads to nothing. The template or input that a path starts from is checked with all names.

use tela_tosca::ast::{Call, Function};
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::topology::{Fault, Owner, Read, Role, Site};
use tela_tosca::types::Kinds;
use tela_yaml::Node;

use super::typing::Typing;
use super::{Report, SemanticModel, lacks};

pub(super) fn check(model: SemanticModel, report: &mut Report) {
    for site in &model.topology.sites {
        for call in site.calls(model.types) {
            report.extend(match (call.function(), call.name.as_str()) {
                (Function::AvailableAllocation, _) => allocation(model, &call, site),
                (_, "$value") => match Typing::at(model, site).read_subject(&call) {
                    Read::Fault(fault) => Some(explain(model, &call, fault)),
                    _ => None,
                },
                (function, _) => path(model, &call, function, site),
            });
        }
    }
}

fn path(model: SemanticModel, call: &Call, function: Function, site: &Site) -> Option<Diagnostic> {
    let is_filter = matches!(site.role, Role::Filter);
    let follow = |path: &[Node]| match is_filter {
        true => model.read_path(function, path, site.owner),
        false => model.topology.follow(model.types, function, path, site.owner).0,
    };
    let (fault, is_gathered) = match (follow(call.arguments), model.path_to_each(call)) {
        (Read::Fault(fault), _) => (fault, false),
        (Read::Unknown, Some(each)) if let Read::Fault(fault) = follow(&each) => (fault, true),
        _ => return None,
    };
    // A filter may test what only some of its candidates have, and the nodes that `ALL` reaches may be of derived
    // types. So there, a name is reported only if no type at hand has it.
    if let Fault::Lacks {
        is_certain: false,
        name,
        ..
    } = &fault
        && (is_filter || is_gathered)
        && model.may_lead_to(name, function, call, model.self_at(site))
    {
        return None;
    }
    // An assignment may narrow the relationship type that a definition's filter reads.
    Some(explain(model, call, fault).tolerated_if(is_filter && site.owner == Owner::Type))
}

/// The path must end at a property of a capability that can be allocated (2.0 section 10.2.1.8).
fn allocation(model: SemanticModel, call: &Call, site: &Site) -> Option<Diagnostic> {
    let Read::Value { schema, .. } = model.read_path(Function::GetProperty, call.arguments, site.owner) else {
        return path(model, call, Function::GetProperty, site);
    };
    let name = call.arguments.last()?.name()?;
    let message = if call.arguments.iter().all(|step| step.text() != Some("CAPABILITY")) {
        format!("`{name}` is not a property of a capability, so it cannot be allocated")
    } else if !model.types.kinds(&schema).may_be(Kinds::AMOUNT) {
        format!("`{name}` is not a number or a scalar, so it cannot be allocated")
    } else {
        return None;
    };
    Some(Diagnostic::error(Rule::Allocation, name.span(), message))
}

fn explain(model: SemanticModel, call: &Call, fault: Fault) -> Diagnostic {
    match fault {
        Fault::Lacks {
            place,
            feature,
            name,
            choices,
            is_certain,
        } => {
            let mut diagnostic = lacks(&place, feature, &name, choices.iter()).tolerated_if(!is_certain);
            if !is_certain {
                diagnostic.message += ", and that type is all that is known of the target";
            }
            diagnostic
        }
        Fault::Keyword(keyword) => {
            let diagnostic = Diagnostic::error(
                Rule::FunctionArguments,
                keyword.span(),
                format!("`{keyword}` means nothing here"),
            );
            diagnostic.help(match model.language_at(keyword.span()).has_traversal_paths {
                true => "a path starts at `SELF` or a template; `SOURCE` and `TARGET` follow a relationship",
                false => "only a relationship has a `SOURCE` and a `TARGET`",
            })
        }
        Fault::NoParts(step, of) => Diagnostic::error(
            Rule::FunctionArguments,
            step.span(),
            format!(
                "a value of type `{of}` has no part `{}`",
                step.text().unwrap_or_default()
            ),
        ),
        Fault::NoHost(keyword) => Diagnostic::error(
            Rule::FunctionArguments,
            keyword.span(),
            "this node is of a type that has no host",
        ),
        Fault::Incomplete => {
            let needs = match call.function() {
                Function::GetInput => "the name of an input",
                Function::GetAttribute => "a template and an attribute, as in `[server, address]`",
                _ => "a template and a property, as in `[SELF, port]`",
            };
            Diagnostic::error(
                Rule::FunctionArguments,
                call.name.span(),
                format!("`{}` needs {needs}", call.name),
            )
        }
    }
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::rules::testing::assert_problems;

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
