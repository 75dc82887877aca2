//! Tests of the problems that are found while a file is read, before any rule runs.

use indoc::indoc;

use crate::testing::assert_problems;

#[test]
fn a_tag_must_suit_its_text() {
    assert_problems(indoc! {"
        tosca_definitions_version: tosca_2_0
        metadata:
          fine: [!!int '12', !!float 1, !!str 1, !!bool true]
          word: !!int abc  #! wrong-shape (warning): `!!int` marks an integer, but this is the string `abc`
    "});
}

#[test]
fn a_status_a_timeout_and_the_next_steps_have_their_own_types() {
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

#[test]
fn in_2_0_a_function_may_give_the_value_of_a_keyname() {
    assert_problems(indoc! {"
        tosca_definitions_version: tosca_2_0
        imports: [profile: org.oasis-open.simple:2.0]
        service_template:
          inputs:
            word: { type: string }
            lax: { type: boolean }
          node_templates:
            db:
              type: DBMS
              description: { $concat: [for, $get_input: word] }
              artifacts: { data: { type: File, file: { $get_input: word } } }
              requirements:
                - host: { node: { $get_input: word }, capability: { $get_input: word }, optional: { $get_input: lax } }
                - dependency: { node: { $get_input: ward } }  #! unknown-input: there is no input `ward` | did you mean `word`?
                - dependency: { optional: { $get_input: word } }  #! value-type: `optional` is of type `boolean`, but this gives `string`
            other:
              type: { $get_input: word }  #! wrong-shape: `type` must be a string, but is a map
          workflows:
            run:
              inputs: { state: { type: string } }
              steps:
                only: { target: db, activities: [set_state: { $get_input: state }, call_operation: { $get_input: state }] }
    "});
}
