//! A rename of a property, an attribute, a capability, a requirement or an operation reaches every place that names it.

use indoc::indoc;
use tela_core::MemberKind::{Attribute, Capability, Operation, Property, Requirement};

use super::{assert_renames, without_marks};
use crate::harness::{rename_member, replaced};

const TYPES_2_0: &str = indoc! {"
    tosca_definitions_version: tosca_2_0
    data_types:
      Conn:
        properties:
          @addr: { type: string }
          port: { type: integer, default: 1 }
        validation: { $matches: [{ $value: [@addr] }, '.+'] }
    capability_types:
      Http: { properties: { @slots: { type: integer, default: 9 } } }
    interface_types:
      Life:
        operations:
          @boot: { inputs: { to: { type: Conn, required: false } } }
        notifications:
          @tired: {}
    relationship_types:
      Plain: {}
      Uses:
        properties:
          weight: { type: integer, default: { $get_property: [SELF, TARGET, @port] } }
    node_types:
      Base: { capabilities: { @http: Http } }
      App:
        derived_from: Base
        properties:
          @port: { type: integer, default: 80 }
          conn: { type: Conn, default: { @addr: a, port: 2 } }
          peers:
            type: list
            entry_schema: Conn
            default: [{ @addr: b }]
            validation: { $has_entry: [$value, { @addr: b, port: 1 }] }
        attributes:
          @load: { type: integer }
        interfaces:
          Ops:
            type: Life
            operations:
              @boot:
                inputs: { p: { type: integer, value: { $get_property: [SELF, @port] } } }
                outputs: { p: [SELF, @port], l: [SELF, @load] }
      Big: { derived_from: App, properties: { @port: { default: 8080 } } }
      Client:
        properties:
          port: { type: integer, default: 3 }
        requirements:
          - @app:
              capability: @http
              node: App
              relationship: Uses
              node_filter:
                $greater_than: [{ $get_property: [SELF, TARGET, @port] }, 1]
          - any: { capability: Http, relationship: Plain }
    policy_types:
      Scale: { targets: [App] }
"};

const MAIN_2_0: &str = indoc! {"
    tosca_definitions_version: tosca_2_0
    imports:
      - { url: types.yaml, namespace: t }
    dsl_definitions:
      common: &common { @port: 81 }
    service_template:
      inputs:
        port: { type: integer, default: 1 }
        conn: { type: 't:Conn', default: { @addr: h } }
        loose: { default: { @addr: l } }
      node_templates:
        a:
          type: t:App
          properties:
            @port: { $get_input: port }
            conn: { @addr: { $get_input: [conn, @addr] } }
          capabilities:
            @http: { properties: { @slots: 5 } }
        b:
          type: t:Big
          properties: { <<: *common, conn: { $get_input: loose } }
          interfaces:
            Ops: { operations: { @boot: { implementation: boot.sh, outputs: { more: [SELF, @load] } } } }
        chosen:
          type: t:Base
          directives: [select]
          node_filter: { $equal: [{ $get_property: [SELF, @port] }, 80] }
        c:
          type: t:Client
          properties: { port: { $get_property: [SELF, RELATIONSHIP, @app, 0, TARGET, @port] } }
          requirements:
            - @app: { node: a, capability: @http, allocation: { @slots: 1 } }
            - @app: b
            - any:
                node_filter:
                  $and:
                    - $equal: [{ $get_property: [SELF, TARGET, conn] }, { @addr: x }]
                    - $less_than: [1, { $get_property: [SELF, CAPABILITY, @slots] }]
      policies:
        - scale:
            type: t:Scale
            targets: [a, b]
            triggers:
              up:
                event: Ops.@tired
                condition: { $less_than: [5, { $get_attribute: [a, @load] }] }
                action: [call_operation: Ops.@boot]
      workflows:
        again:
          steps:
            one:
              target: a
              filter:
                - $equal: [{ $get_attribute: [SELF, @load] }, 0]
              activities:
                - call_operation: { operation: 'Ops.@boot', inputs: { to: { @addr: w } } }
            two: { target: c, target_relationship: @app, activities: [set_state: done] }
      outputs:
        ports: { value: { $get_property: [c, RELATIONSHIP, @app, ALL, TARGET, @port] } }
        left: { value: { $available_allocation: [a, CAPABILITY, @http, @slots] } }
        host: { value: { $get_property: [a, peers, 0, @addr] } }
"};

const IMPLEMENTATION_2_0: &str = indoc! {"
    tosca_definitions_version: tosca_2_0
    imports: [types.yaml]
    service_template:
      inputs: { port: { type: integer }, slots: { type: integer } }
      outputs: { load: { type: integer, value: 1 } }
      substitution_mappings:
        node_type: App
        substitution_filter: { $equal: [{ $get_property: [SELF, @port] }, 9] }
        properties:
          @port: port
          [CAPABILITY, @http, @slots]: slots
        attributes: { @load: load }
        capabilities: { @http: [inner, @http] }
        interfaces: { Ops: { @boot: boot } }
      node_templates:
        inner: { type: Base }
      workflows: { boot: { steps: {} } }
"};

#[test]
fn every_use_of_a_member_is_renamed_in_2_0() {
    let files = [
        ("main.yaml", MAIN_2_0),
        ("types.yaml", TYPES_2_0),
        ("inner.yaml", IMPLEMENTATION_2_0),
    ];
    let members = [
        (Property, "t:App/port"),
        (Property, "Big/port"),
        (Property, "Conn/addr"),
        (Property, "Http/slots"),
        (Attribute, "App/load"),
        (Capability, "App/http"),
        (Requirement, "Client/app"),
        (Operation, "Life/boot"),
        (Operation, "App/Ops.boot"),
        (Operation, "App/tired"),
    ];
    for (kind, name) in members {
        assert_renames(
            &files,
            &rename_member(kind, name, "fresh"),
            name.rsplit(['/', '.']).next().unwrap(),
            "fresh",
        );
    }
}

const MAIN_1_3: &str = indoc! {"
    tosca_definitions_version: tosca_simple_yaml_1_3
    data_types:
      Conn: { properties: { @addr: { type: string } } }
    capability_types:
      Slot: { derived_from: tosca.capabilities.Root, properties: { @size: { type: integer, default: 1 } } }
    interface_types:
      Life:
        derived_from: tosca.interfaces.Root
        operations:
          @boot: { outputs: { l: [SELF, @load] } }
    relationship_types:
      Uses:
        derived_from: tosca.relationships.Root
        interfaces:
          Configure:
            inputs: { p: { type: integer, default: { get_property: [TARGET, @port] } } }
    node_types:
      Server:
        derived_from: tosca.nodes.Compute
        properties:
          @port: { type: integer, default: 80 }
          conn: { type: Conn, required: false, constraints: [valid_values: [{ @addr: a }]] }
        attributes:
          @port: { type: integer }
          @load: { type: integer }
        capabilities: { @slot: Slot }
        interfaces: { Ops: { type: Life } }
      App:
        derived_from: tosca.nodes.SoftwareComponent
        properties:
          port: { type: integer, default: { get_property: [HOST, @port] } }
        requirements:
          - @uses: { capability: Slot, relationship: Uses, occurrences: [0, 2] }
    topology_template:
      node_templates:
        vm:
          type: Server
          interfaces:
            Ops:
              operations:
                @boot: { inputs: { c: { type: Conn, value: { @addr: a } } } }
        app:
          type: App
          properties: { port: { get_property: [SELF, @uses, @slot, @size] } }
          requirements:
            - host: vm
            - @uses: vm
        other:
          type: App
          requirements:
            - host:
                node_filter:
                  properties: [{ @port: { equal: 80 } }, { conn: { equal: { @addr: a } } }]
                  capabilities: [{ @slot: { properties: [{ @size: 1 }] } }, { Slot: { properties: [{ @size: 1 }] } }]
      groups:
        all: { type: tosca.groups.Root, members: [vm] }
      policies:
        - watch:
            type: tosca.policies.Root
            targets: [vm]
            triggers:
              one:
                event: e
                condition: { constraint: [{ @load: [{ greater_than: 5 }] }] }
                action: [call_operation: Life.@boot]
              two:
                event: e
                target_filter: { node: app, requirement: @uses, capability: @slot }
                condition: [{ @size: [{ equal: 1 }] }]
                action: [set_state: error]
      workflows:
        again:
          preconditions:
            - { target: vm, condition: [{ assert: [{ @load: [{ equal: 0 }] }] }] }
          steps:
            one:
              target: all
              filter: [{ or: [{ not: [{ @port: [{ equal: 1 }] }] }] }]
              activities: [call_operation: Ops.@boot]
      outputs:
        l: { value: { get_operation_output: [vm, Ops, @boot, l] } }
        p: { value: { get_attribute: [vm, @port] } }
"};

#[test]
fn every_use_of_a_member_is_renamed_in_1_3() {
    let members = [
        (Property, "Server/port"),
        (Attribute, "Server/port"),
        (Property, "Conn/addr"),
        (Property, "Slot/size"),
        (Attribute, "Server/load"),
        (Capability, "Server/slot"),
        (Requirement, "App/uses"),
        (Operation, "Life/boot"),
    ];
    for (kind, name) in members {
        assert_renames(
            &[("main.yaml", MAIN_1_3)],
            &rename_member(kind, name, "fresh"),
            name.rsplit('/').next().unwrap(),
            "fresh",
        );
    }
}

#[test]
fn a_use_is_reported_when_only_its_definition_is_renamed_in_the_text() {
    // The definition that is renamed in the text, and a use of it that is left as it was.
    let by_hand = [
        (
            "@port: { type: integer, default: 80 }",
            "$greater_than: [{ $get_property: [SELF, TARGET, @port]",
        ),
        ("@port: { type: integer, default: 80 }", "outputs: { p: [SELF, @port]"),
        ("@addr: { type: string }", "{ $value: [@addr] }"),
    ];
    for (definition, usage) in by_hand {
        // `Big` refines `port`, and would otherwise still define it.
        let before = replaced(TYPES_2_0, &[("Big: {", "Big: {} # ")]);
        let after = replaced(&before, &[(definition, &definition.replace('@', "zzzzzz_"))]);
        let line = 1 + before.lines().position(|line| line.contains(usage)).unwrap();
        let has_problem_at_usage = |types: &str| {
            let problems = without_marks(&[("types.yaml", types)]).analyse().problems_in_full();
            problems.iter().any(|problem| problem.region.start.line == line)
        };
        assert!(!has_problem_at_usage(&before), "{usage}");
        assert!(has_problem_at_usage(&after), "{usage}");
    }
}

#[test]
fn an_unknown_or_built_in_member_cannot_be_renamed() {
    let project = without_marks(&[("main.yaml", MAIN_1_3)]);
    let refusal = |kind, name| project.refusal(&rename_member(kind, name, "x"));
    assert_eq!(
        refusal(Property, "Server/prot"),
        "`Server` has no property `prot`; did you mean `port`?"
    );
    assert_eq!(
        refusal(Operation, "Server/create"),
        "`create` is built into Tela, and cannot be renamed"
    );
}
