//! A rename of a type or a node reaches every place that names it.

use indoc::indoc;
use tela_core::NameKind;

use super::assert_renames;
use crate::harness::{rename, rename_type};

const MAIN: &str = indoc! {"
    tosca_definitions_version: tosca_simple_yaml_1_3
    dsl_definitions:
      usual: &usual @my.T
    data_types:
      @my.Data: { properties: { n: { type: integer } } }
    artifact_types:
      @my.Script: { derived_from: tosca.artifacts.Root }
    capability_types:
      @my.Cap: { derived_from: tosca.capabilities.Root, properties: { n: { type: integer, default: 1 } } }
    interface_types:
      @my.If:
        derived_from: tosca.interfaces.Root
        operations:
          go: {}
    node_types:
      @my.T:
        derived_from: tosca.nodes.Root
        capabilities: { c: @my.Cap }
        interfaces: { Ops: { type: @my.If } }
    policy_types:
      Watch:
        derived_from: tosca.policies.Root
        triggers: { x: { event: e, target_filter: { node: @my.T }, action: [{ call_operation: @my.If.go }] } }
    topology_template:
      node_templates:
        @box:
          type: *usual
          interfaces:
            @my.If: { operations: { go: { inputs: { d: { type: @my.Data, value: { n: 1 } } } } } }
        a:
          type: tosca.nodes.Root
          requirements:
            - dependency:
                node: @my.T
                node_filter: { capabilities: [{ @my.Cap: { properties: [{ n: { equal: 1 } }] } }] }
      groups:
        g: { type: tosca.groups.Root, members: [@box] }
      policies:
        - p:
            type: tosca.policies.Root
            triggers: { x: { event: e, target_filter: { node: @my.T, capability: @my.Cap }, action: [{ set_state: error }] } }
      workflows:
        w:
          outputs: { o: { type: @my.Data } }
          implementation: { primary: { type: @my.Script, file: go.sh } }
        v:
          steps:
            s: { target: @box, activities: [{ call_operation: @my.If.go }] }
            t: { target: g, operation_host: @my.T, activities: [{ call_operation: Ops.go }] }
            u: { target: g, operation_host: @box, activities: [{ call_operation: Ops.go }] }
      outputs:
        all: { value: { get_nodes_of_type: @my.T } }
        out: { value: { get_operation_output: [@box, @my.If, go, x] } }
"};

#[test]
fn every_use_of_a_type_is_renamed() {
    for old in ["my.T", "my.Cap", "my.If", "my.Data", "my.Script"] {
        assert_renames(&[("main.yaml", MAIN)], &rename_type(old, "Fresh"), old, "Fresh");
    }
}

#[test]
fn every_use_of_a_node_is_renamed() {
    assert_renames(
        &[("main.yaml", MAIN)],
        &rename(NameKind::Node, "box", "fresh"),
        "box",
        "fresh",
    );
}
