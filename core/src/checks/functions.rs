//! Functions whose path leads to nothing. The template or input that a path starts from is checked with all names.

use super::typing::Typing;
use super::{Facts, Report, lacks};
use crate::diagnostic::{Diagnostic, Rule};
use crate::model::{Call, Function, TypeKind};
use crate::project::Lookup;
use crate::topology::{Fault, Owner, Read, Role, Site};
use crate::types::Kinds;
use crate::yaml::{Name, Node};

pub(super) fn check(facts: Facts, report: &mut Report) {
    for site in &facts.topology.sites {
        for call in site.calls(facts.types) {
            report.extend(match (call.function(), call.name.as_str()) {
                (Function::GetArtifact, _) => artifact(facts, &call, site.owner),
                (Function::GetOperationOutput, _) => operation_output(facts, &call, site.owner),
                (Function::AvailableAllocation, _) => allocation(facts, &call, site),
                (_, "get_nodes_of_type") => node_type(facts, &call),
                (_, "$value") => match Typing::at(facts, site).read_subject(&call) {
                    Read::Fault(fault) => Some(explain(facts, &call, fault)),
                    _ => None,
                },
                (function, _) => path(facts, &call, function, site),
            });
        }
    }
}

fn path(facts: Facts, call: &Call, function: Function, site: &Site) -> Option<Diagnostic> {
    let is_filter = matches!(site.role, Role::Filter);
    let follow = |path: &[Node]| match is_filter {
        true => facts.read_path(function, path, site.owner),
        false => facts.topology.follow(facts.types, function, path, site.owner).0,
    };
    let (fault, is_gathered) = match (follow(call.arguments), facts.path_to_each(call)) {
        (Read::Fault(fault), _) => (fault, false),
        (Read::Unknown, Some(each)) if let Read::Fault(fault) = follow(&each) => (fault, true),
        _ => return None,
    };
    // A filter may test what only some of its candidates have, and the nodes that `ALL` reaches may be of derived
    // types. So there, only a likely slip is reported.
    let may_be_meant = matches!(fault, Fault::Lacks { is_certain: false, .. }) && (is_filter || is_gathered);
    // An assignment may narrow the relationship type that a definition's filter reads.
    let diagnostic = explain(facts, call, fault).tolerated_if(is_filter && site.owner == Owner::Type);
    Some(diagnostic).filter(|diagnostic| !may_be_meant || diagnostic.remedy.is_some())
}

/// The path must end at a property of a capability that can be allocated (2.0 section 10.2.1.8).
fn allocation(facts: Facts, call: &Call, site: &Site) -> Option<Diagnostic> {
    let Read::Value { schema, .. } = facts.read_path(Function::GetProperty, call.arguments, site.owner) else {
        return path(facts, call, Function::GetProperty, site);
    };
    let name = call.arguments.last()?.name()?;
    let message = if call.arguments.iter().all(|step| step.text() != Some("CAPABILITY")) {
        format!("`{name}` is not a property of a capability, so it cannot be allocated")
    } else if !facts.types.kinds(&schema).may_be(Kinds::AMOUNT) {
        format!("`{name}` is not a number or a scalar, so it cannot be allocated")
    } else {
        return None;
    };
    Some(Diagnostic::error(Rule::Allocation, name.span(), message))
}

/// 1.3 section 4.6.1. Tools find out only when they deploy, so it is a warning.
fn operation_output(facts: Facts, call: &Call, owner: Owner) -> Option<Diagnostic> {
    let [head, interface, operation, _] = call.arguments else { return None };
    let (topology, interface, operation) = (facts.topology, interface.name()?, operation.name()?);
    let relationship = if let Owner::Relationship(id) = owner { Some(&topology.relationships[id.0]) } else { None };
    let id = match (head.text()?, owner) {
        ("SELF", Owner::Node(id)) => id,
        ("SOURCE", _) => relationship?.source,
        ("TARGET", _) => relationship?.target.node()?,
        (name, _) => topology.node_id(name)?,
    };
    let (node, members) = (topology.name(id), &facts.type_of(id)?.members);
    // A template may bring an interface of its own.
    let assigned = topology[id].template.assignments.interface(&interface);
    if !members.is_complete || assigned.is_some_and(|assigned| assigned.handler(&operation).is_some()) {
        return None;
    }
    let warning = |name: &Name, message: String| Diagnostic::warning(Rule::UnknownOperation, name.span(), message);
    match facts.types.interface(members, &interface, interface.span().file) {
        None if assigned.is_some() => None,
        None => Some(
            warning(&interface, format!("`{node}` has no interface `{interface}`"))
                .choices(&interface, members.interfaces.keys().map(Name::as_str)),
        ),
        Some(found) => (found.is_complete && !found.operations.contains_key(&operation)).then(|| {
            warning(&operation, format!("the interface `{interface}` has no operation `{operation}`"))
                .choices(&operation, found.operations.keys().map(Name::as_str))
        }),
    }
}

/// 1.3 section 4.7.1. A running service may have nodes of types that this one does not import.
fn node_type(facts: Facts, call: &Call) -> Option<Diagnostic> {
    let name = call.head()?;
    (facts.types.lookup(&name, TypeKind::Node) == Lookup::Undefined)
        .then(|| Diagnostic::warning(Rule::UnknownType, name.span(), format!("there is no node type `{name}`")))
}

fn artifact(facts: Facts, call: &Call, owner: Owner) -> Option<Diagnostic> {
    let [head, name, rest @ ..] = call.arguments else { return None };
    // In 2.0, more arguments make a longer path.
    let name = name.name().filter(|_| rest.is_empty() || !facts.version(name.span()).is_2())?;
    let id = match (head.text()?, owner) {
        ("SELF", Owner::Node(id)) => id,
        (head, _) => facts.topology.node_id(head)?,
    };
    let node = &facts.topology[id];
    facts.type_of(id).filter(|of| of.members.is_complete && !node.template.assignments.is_flawed)?;
    let mut names = facts.artifact_names(id).map(Name::as_str);
    let diagnostic = Diagnostic::error(
        Rule::UnknownArtifact,
        name.span(),
        format!("`{}` has no artifact `{name}`", node.template.name),
    )
    .choices(&name, names.clone());
    names.all(|own| own != name.as_str()).then_some(diagnostic)
}

fn explain(facts: Facts, call: &Call, fault: Fault) -> Diagnostic {
    match fault {
        Fault::Lacks { place, feature, name, choices, is_certain } => {
            let mut diagnostic = lacks(&place, feature, &name, choices.iter()).tolerated_if(!is_certain);
            if !is_certain {
                diagnostic.message += ", and that type is all that is known of the target";
            }
            diagnostic
        }
        Fault::Keyword(keyword) => {
            let diagnostic =
                Diagnostic::error(Rule::FunctionArguments, keyword.span(), format!("`{keyword}` means nothing here"));
            diagnostic.help(match facts.version(keyword.span()).is_2() {
                true => "a path starts at `SELF` or a template; `SOURCE` and `TARGET` follow a relationship",
                false => "only a relationship has a `SOURCE` and a `TARGET`",
            })
        }
        Fault::NoParts(step, of) => Diagnostic::error(
            Rule::FunctionArguments,
            step.span(),
            format!("a value of type `{of}` has no part `{}`", step.text().unwrap_or_default()),
        ),
        Fault::NoHost(keyword) => {
            Diagnostic::error(Rule::FunctionArguments, keyword.span(), "this node is of a type that has no host")
        }
        Fault::Incomplete => {
            let needs = match call.function() {
                Function::GetInput => "the name of an input",
                Function::GetAttribute => "a template and an attribute, as in `[server, address]`",
                _ => "a template and a property, as in `[SELF, port]`",
            };
            Diagnostic::error(Rule::FunctionArguments, call.name.span(), format!("`{}` needs {needs}", call.name))
        }
    }
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::checks::testing::assert_problems;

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
    fn other_functions_of_1_x_name_operations_and_types() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_simple_yaml_1_3
            topology_template:
              node_templates: { vm: { type: Compute } }
              outputs:
                a: { value: { get_operation_output: [vm, Standard, create, id] } }
                b: { value: { get_operation_output: [vm, Standard, craete, id] } }  #! unknown-operation (warning): the interface `Standard` has no operation `craete` | did you mean `create`?
                c: { value: { get_operation_output: [vm, Care, create, id] } }  #! unknown-operation (warning): `vm` has no interface `Care` | expected `Standard`
                d: { value: { get_nodes_of_type: Machine } }  #! unknown-type (warning): there is no node type `Machine`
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
                      - $equal: [{ $get_property: [SELF, windows] }, 1]
              outputs:
                a: { value: { $get_property: [room, ALL, walls] } }  #! unknown-property: `room` has no property `walls` | expected `doors`
        "});
    }
}
