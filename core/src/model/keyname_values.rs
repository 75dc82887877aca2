//! Keynames that take only certain words or numbers. Processors mostly pass over these, so each fault is a warning.

use super::Call;
use super::reader::Reader;
use crate::diagnostic::{Diagnostic, Rule};
use crate::grammar::{Section, sections};
use crate::yaml::{Name, Node};

/// 1.3 section 3.6.10.3
const STATUSES: [&str; 4] = ["supported", "unsupported", "experimental", "deprecated"];
/// 2.0 sections 8.3 and 8.5.2
const SCOPES: [&str; 2] = ["internal", "external"];

impl Reader {
    /// Checks a value that has the shape of its keyname.
    pub(super) fn keyname_value(&mut self, section: &Section, keyname: &str, value: &Node) {
        match keyname {
            "status" => self.diagnostics.extend(value.name().and_then(|word| status(&word))),
            "directives" if *section != sections::NODE_TEMPLATE => {
                self.diagnostics.extend(value.items().iter().filter_map(|item| scope(section, &item.name()?)));
            }
            "timeout" if value.integer().is_none_or(i64::is_negative) && Call::of(value, self.version).is_none() => {
                let message = format!("`timeout` takes a whole number of seconds, but this is {}", value.describe());
                self.report(Diagnostic::warning(Rule::ValueType, value.span(), message));
            }
            "on_success" | "on_failure" => {
                let steps = value.as_list().unwrap_or(std::slice::from_ref(value));
                for step in steps.iter().filter(|step| step.scalar().is_none()) {
                    self.loose(
                        step.span(),
                        format!("`{keyname}` lists the names of steps, but this is {}", step.describe()),
                    );
                }
            }
            _ => {}
        }
    }
}

fn status(word: &Name) -> Option<Diagnostic> {
    (!STATUSES.contains(&word.as_str())).then(|| {
        Diagnostic::warning(Rule::ValueConstraint, word.span(), format!("`{word}` is not a status"))
            .choices(word, STATUSES)
    })
}

fn scope(section: &Section, word: &Name) -> Option<Diagnostic> {
    (!SCOPES.contains(&word.as_str())).then(|| {
        let message = format!("`{word}` is not a directive of {}", section.noun);
        Diagnostic::warning(Rule::UnknownDirective, word.span(), message).choices(word, SCOPES)
    })
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::checks::testing::assert_problems;

    #[test]
    fn a_status_a_timeout_and_the_next_steps() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_simple_yaml_1_3
            topology_template:
              inputs:
                old: { type: string, status: depreciated }  #! value-constraint (warning): `depreciated` is not a status | did you mean `deprecated`?
              node_templates:
                vm:
                  type: Compute
                  interfaces:
                    Standard:
                      operations:
                        start: { implementation: { primary: a.sh, timeout: 1 m } }  #! value-type (warning): `timeout` takes a whole number of seconds, but this is the string `1 m`
              workflows:
                run:
                  steps:
                    first: { target: vm, activities: [set_state: started], on_success: [step: first] }  #! loose-grammar (warning): `on_success` lists the names of steps, but this is a map
        "});
    }

    #[test]
    fn a_capability_or_a_requirement_is_internal_or_external() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_2_0
            imports: [profile: org.oasis-open.simple:2.0]
            service_template:
              node_templates:
                vm:
                  type: Compute
                  capabilities: { host: { directives: [internal, sideways] } }  #! unknown-directive (warning): `sideways` is not a directive of a capability assignment | expected `internal` or `external`
                  requirements: [dependency: { directives: [select] }]  #! unknown-directive (warning): `select` is not a directive of a requirement assignment | expected `internal` or `external`
        "});
    }
}
