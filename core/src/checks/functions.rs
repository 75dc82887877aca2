//! Functions whose path leads to nothing. The template or input that a path starts from is checked with all names.

use super::{Facts, Report, lacks};
use crate::diagnostic::{Diagnostic, Rule};
use crate::model::{Call, Function};
use crate::topology::{Fault, Read};

pub(super) fn check(facts: Facts, report: &mut Report) {
    for site in &facts.topology.sites {
        for call in site.calls(facts.types) {
            if let Read::Fault(fault) = facts.topology.read(facts.types, &call, site.owner) {
                report.push(explain(facts, &call, fault));
            }
        }
    }
}

fn explain(facts: Facts, call: &Call, fault: Fault) -> Diagnostic {
    match fault {
        Fault::Lacks { place, feature, name, choices } => lacks(&place, feature, &name, choices.iter()),
        Fault::Keyword(keyword) => {
            let diagnostic =
                Diagnostic::error(Rule::FunctionArguments, keyword.span(), format!("`{keyword}` means nothing here"));
            diagnostic.help(match facts.version(keyword.span()).is_2() {
                true => "a path starts at `SELF` or a template; `SOURCE` and `TARGET` follow a relationship",
                false => "only a relationship has a `SOURCE` and a `TARGET`",
            })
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
