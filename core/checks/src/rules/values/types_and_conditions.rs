//! A value is not of the type that its definition asks for, breaks one of its conditions, or depends on itself.
//!
//! The work is done by [`ValueChecker`], which this rule applies to each value that has a definition.

use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::topology::ValueSite;

use crate::value_checker::ValueChecker;

pub(crate) fn check_site(checker: &mut ValueChecker, site: &ValueSite) {
    let Some(name) = &site.name else { return };
    checker.check_value(name, &site.value, &site.schema);
    for call in checker.evaluator.cyclic_calls.drain(..) {
        let message = "this reads a value that depends on it";
        checker.report.push(Diagnostic::error(Rule::ValueCycle, call, message));
    }
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::testing::assert_problems;

    #[test]
    fn values_are_checked_down_to_their_entries() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_2_0
            imports: [profile: org.oasis-open.simple:2.0]
            data_types:
              Disk:
                properties:
                  size: { type: scalar-unit.size }
                  label: { type: string, required: false }
            node_types:
              Server:
                properties:
                  cpus: { type: integer, default: '2' }  #! value-type: `cpus` takes an integer, but this is the string `2` | leave out the quotes
                  disks: { type: list, entry_schema: Disk }
            service_template:
              inputs:
                name: { type: string }
              node_templates:
                server:
                  type: Server
                  properties:
                    cpus: { $get_input: name }  #! value-type: `cpus` is of type `integer`, but this gives `string`
                    disks:
                      - size: 10 Gib  #! value-type: `size` takes a number with a unit, but this is the string `10 Gib` | did you mean `10 GiB`?
                        label: 1  #! value-type: `label` takes a string, but this is the number `1` | put it in quotes
        "});
    }

    #[test]
    fn tools_for_1_x_take_a_number_for_a_string_and_units_in_any_case() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_simple_yaml_1_0
            topology_template:
              inputs:
                name: { type: string, default: 1 }  #! value-type (warning): `name` takes a string, but this is the number `1` | put it in quotes
                size: { type: scalar-unit.size, default: 4gb }
                when: { type: timestamp, default: 2001-12-14 21:59:43.10 -5 }
                ports: { type: range, default: [1, UNBOUNDED] }
        "});
    }

    #[test]
    fn conditions_are_applied_to_what_is_known() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_simple_yaml_1_3
            topology_template:
              inputs:
                size: { type: scalar-unit.size, default: 3 GB, constraints: [in_range: [1 GB, 2048 MiB]] }  #! value-constraint: `size` is 3 GB, but must be from 1 GB to 2048 MiB
                mode: { type: string, default: fsat, constraints: [valid_values: [fast, safe]] }  #! value-constraint: `mode` is fsat, but must be fast or safe | did you mean `fast`?
                release: { type: version, default: 1.10, constraints: [greater_than: 1.9] }
                word: { type: string, default: abc1, constraints: [pattern: '[a-z]+'] }  #! value-constraint: `word` is abc1, but must match the pattern `[a-z]+`
                cpus: { type: integer, default: 0 }
              node_templates:
                vm:
                  type: Compute
                  capabilities:
                    host:
                      properties:
                        num_cpus: { get_input: cpus }  #! value-constraint (warning): `num_cpus` is 0, but must be at least 1 | the value comes from the default of an input
                        name: { $get_input: word }  #! unknown-function: `$get_input` is not a function in TOSCA 1.3 | TOSCA 1.3 calls it `get_input`
        "});
    }

    #[test]
    fn functions_are_computed_through_other_values_and_a_cycle_is_one_error() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_2_0
            node_types:
              Box:
                properties:
                  a: { type: integer, validation: { $less_than: [$value, 10] } }
                  b: { type: integer, default: 4 }
                  c: { type: map, entry_schema: integer, default: { x: 1, y: { $get_property: [SELF, c, x] } } }
            service_template:
              node_templates:
                big:
                  type: Box
                  properties:
                    a: { $product: [{ $get_property: [SELF, b] }, { $length: [{ $concat: [ab, c] }] }] }  #! value-constraint: `a` is 12, but must be less than 10
                    b: { $sum: [3, { $get_property: [SELF, c, y] }] }
                loop:
                  type: Box
                  properties:
                    a: { $get_property: [SELF, b] }  #! value-cycle: this reads a value that depends on it
                    b: { $get_property: [SELF, a] }
        "});
    }
}
