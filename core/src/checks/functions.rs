//! Functions whose path leads to nothing. The template or input that a path starts from is checked with all names.

use super::{Facts, Report, lacks};
use crate::diagnostic::{Diagnostic, Rule};
use crate::model::{Call, Function};
use crate::topology::{Fault, Owner, Read, Role};
use crate::yaml::Name;

pub(super) fn check(facts: Facts, report: &mut Report) {
    for site in &facts.topology.sites {
        for call in site.calls(facts.types) {
            report.extend(artifact(facts, &call, site.owner));
            match facts.topology.read(facts.types, &call, site.owner) {
                // A filter may well test what only some of its candidates have.
                Read::Fault(Fault::Lacks { is_certain: false, .. }) if matches!(site.role, Role::Filter) => {}
                Read::Fault(fault) => report.push(explain(facts, &call, fault)),
                _ => {}
            }
        }
    }
    for (path, owner) in &facts.topology.output_paths {
        if let (Read::Fault(Fault::Lacks { place, feature, name, choices, is_certain }), _) =
            facts.topology.follow(facts.types, Function::GetAttribute, path.items(), *owner)
        {
            let is_error = is_certain && facts.version(name.span()).is_2();
            report.push(lacks(&place, feature, &name, choices.iter()).tolerated_if(!is_error));
        }
    }
}

fn artifact(facts: Facts, call: &Call, owner: Owner) -> Option<Diagnostic> {
    let (Function::GetArtifact, [head, name, rest @ ..]) = (call.function(), call.arguments) else { return None };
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
}
