//! What flattening, extracting and exposing must write out in order to keep the meaning.

use indoc::indoc;
use tela_core::{Edit, NodePart, Project, Reach};

use super::assert_flattened_has;
use crate::harness::{HEADER_1_3, HEADER_2_0, TestProject, assert_contains, assert_contains_words, extract, indent};

const VM_TYPES: &str = indoc! {"
    capability_types: { C: { properties: { port: { type: integer, default: 1 } } } }
    relationship_types:
      R: { properties: { weight: { type: integer, default: 1 } }, attributes: { key: { type: string } } }
      Heavy: { derived_from: R, properties: { weight: { default: 9 } } }
    group_types: { G: {} }
    interface_types: { I: { operations: { up: {} }, notifications: { down: {} } } }
    policy_types: { P: {} }
    data_types:
      Base: { properties: { port: { type: integer, default: 80 }, name: { type: string, required: false } } }
      Secure: { derived_from: Base, properties: { port: { default: 443 } } }
    node_types:
      Vm:
        properties:
          x: { type: integer, required: false }
          peer: { type: string, required: false }
          peers: { type: list, entry_schema: string, required: false }
          conf: { type: Base, required: false }
        attributes: { ip: { type: string } }
        capabilities: { c: C }
        requirements: [r: { capability: C, relationship: R }]
        interfaces: { i: { type: I } }
      Svc: { derived_from: Vm }
      HeavySvc: { derived_from: Svc, requirements: [r: { capability: C, relationship: Heavy }] }
      SecureSvc: { derived_from: Svc, properties: { conf: { type: Secure } } }
      Sized: { derived_from: Vm, properties: { x: { required: true, default: { $get_input: size } } } }
      Client: { derived_from: Vm, properties: { peer: { required: true, default: { $get_attribute: [SELF, RELATIONSHIP, r, 0, TARGET, ip] } } } }
"};

/// An implementation of `Svc` with two nodes. `a` gets its relationships, and `b` provides its `ip` and its operation.
const IMPLEMENTATION: &str = indoc! {"
    substitution_mappings:
      node_type: Svc
      attributes: { ip: ip }
      capabilities: { c: [a, c] }
      requirements: [r: [a, r]]
      interfaces: { i: { up: boot } }
    outputs: { ip: { value: { $get_attribute: [b, ip] } } }
    workflows: { boot: { steps: { one: { target: b, activities: [call_operation: i.up] } } } }
    node_templates: { a: { type: Vm }, b: { type: Vm } }
"};

const ABSTRACT_NODE: &str = "s: { type: Svc, directives: [substitute] }";

/// A 2.0 project with [`VM_TYPES`], from the bodies of a service and of an implementation.
fn project_2_0(main: &str, inner: &str) -> TestProject {
    let file = |body: &str| {
        format!(
            "{HEADER_2_0}imports: [types.yaml]\nservice_template:\n{}",
            indent(body, 2)
        )
    };
    TestProject::new(&[
        ("main.yaml", &file(main)),
        ("impl.yaml", &file(inner)),
        ("types.yaml", &format!("{HEADER_2_0}{VM_TYPES}")),
    ])
}

/// A 1.3 project from the bodies of a service and of an implementation, which is in the folder `impl`.
fn project_1_3(main: &str, inner: &str) -> TestProject {
    let file = |import: &str, body: &str| {
        format!(
            "{HEADER_1_3}imports: [{import}]\ntopology_template:\n{}",
            indent(body, 2)
        )
    };
    let types = format!("{HEADER_1_3}node_types:\n  Svc: {{ derived_from: tosca.nodes.Compute }}\n");
    let (main, inner) = (file("types.yaml", main), file("../types.yaml", inner));
    TestProject::new(&[("main.yaml", &main), ("impl/impl.yaml", &inner), ("types.yaml", &types)])
}

#[test]
fn a_path_keeps_its_indexes() {
    let main = indoc! {"
        node_templates:
          pool: { type: Vm, count: 3 }
          s: { type: Svc, directives: [substitute], requirements: [r: { node: [pool, 1] }] }
          mid: { type: Vm, requirements: [r: { node: [pool, 2] }] }
          top:
            type: Vm
            requirements: [r: mid, r: { node: [s, 0] }]
            properties:
              peer: { $get_attribute: [SELF, RELATIONSHIP, r, 0, TARGET, RELATIONSHIP, r, 0, TARGET, ip] }
              peers: { $get_attribute: [SELF, RELATIONSHIP, r, ALL, TARGET, ip] }
        outputs:
          through: { value: { $get_attribute: [top, RELATIONSHIP, r, 1, TARGET, RELATIONSHIP, r, 0, TARGET, ip] } }
          all: { value: { $get_attribute: [s, ALL, ip] } }
    "};
    assert_flattened_has(
        project_2_0(main, IMPLEMENTATION),
        &[
            "peer: { $get_attribute: [SELF, RELATIONSHIP, r, 0, TARGET, RELATIONSHIP, r, 0, TARGET, ip] }",
            "peers: [{ $get_attribute: [SELF, RELATIONSHIP, r, 0, TARGET, ip] }, { $get_attribute: [s_b, ip] }]",
            "through: { value: { $get_attribute: [pool, 1, ip] } }",
            "all: { value: [{ $get_attribute: [s_b, ip] }] }",
        ],
    );
}

#[test]
fn a_selectable_node_takes_the_index_of_its_target() {
    let main = "node_templates:\n  pool: { type: Vm, count: 3 }\n  \
        s: { type: Svc, directives: [substitute], requirements: [r: { node: [pool, 2] }] }";
    let inner = indoc! {"
        substitution_mappings: { node_type: Svc, requirements: [r: any] }
        node_templates:
          any: { type: Vm, directives: [select] }
          a: { type: Vm, properties: { peer: { $get_attribute: [any, ip] } }, requirements: [r: any] }
    "};
    assert_flattened_has(
        project_2_0(main, inner),
        &["peer: { $get_attribute: [pool, 2, ip] }", "node: [pool, 2]"],
    );
}

#[test]
fn the_indexes_of_an_abstract_node_are_not_those_of_its_parts() {
    let main = indoc! {"
        node_templates:
          vm: { type: Vm }
          s:
            type: Svc
            directives: [substitute]
            properties: { x: $node_index }
            requirements:
              - r: vm
              - r: { node: vm, relationship: { type: R, properties: { weight: $relationship_index } } }
    "};
    let inner = indoc! {"
        substitution_mappings: { node_type: Svc, properties: { x: x }, requirements: [r: [a, r], r: [b, r]] }
        inputs: { x: { type: integer } }
        node_templates:
          a: { type: Vm, count: 3, properties: { x: { $sum: [{ $get_input: x }, $node_index] } } }
          b: { type: Vm }
    "};
    assert_flattened_has(
        project_2_0(main, inner),
        &["x: { $sum: [0, $node_index] }", "weight: 1"],
    );
}

#[test]
fn an_input_of_a_workflow_is_renamed_so_as_not_to_shadow_that_of_the_service() {
    let main = indoc! {"
        inputs: { size: { type: integer } }
        node_templates:
          s: { type: Svc, directives: [substitute], properties: { x: { $get_input: size } } }
        workflows:
          go: { steps: { one: { target: s, activities: [call_operation: { operation: i.up, inputs: { size: 7 } }] } } }
    "};
    let inner = indoc! {"
        substitution_mappings: { node_type: Svc, properties: { x: x }, interfaces: { i: { up: boot } } }
        inputs: { x: { type: integer } }
        node_templates: { a: { type: Vm } }
        workflows:
          boot:
            inputs: { size: { type: integer } }
            precondition: { $less_than: [{ $get_input: size }, { $get_input: x }] }
            steps: { one: { target: a, activities: [call_operation: i.up] } }
    "};
    assert_flattened_has(
        project_2_0(main, inner),
        &[
            "inputs: { s_boot_size: { type: integer } }",
            "[{ $get_input: s_boot_size }, { $get_input: size }]",
            "workflow: s_boot, inputs: { s_boot_size: 7 }",
        ],
    );
}

#[test]
fn a_default_that_reads_across_the_boundary_is_written_into_the_template() {
    let main = indoc! {"
        inputs: { size: { type: integer, default: 1 } }
        node_templates:
          s: { type: Svc, directives: [substitute], properties: { x: 5 } }
          user: { type: Client, requirements: [r: s] }
    "};
    let inner = IMPLEMENTATION
        .replace("b: { type: Vm }", "b: { type: Sized }")
        .replace("Svc\n", "Svc\n  properties: { x: size }\n")
        + "inputs: { size: { type: integer } }";
    assert_flattened_has(
        project_2_0(main, &inner),
        &["type: Sized properties: x: 5", "peer: { $get_attribute: [s_b, ip] }"],
    );
}

#[test]
fn the_defaults_of_a_derived_data_type_come_along() {
    let main =
        "node_templates: { s: { type: SecureSvc, directives: [substitute], properties: { conf: { name: a } } } }";
    let inner = indoc! {"
        substitution_mappings: { node_type: Svc, properties: { conf: conf } }
        inputs: { conf: { type: Base } }
        node_templates: { a: { type: Vm, properties: { conf: { $get_input: conf }, x: { $get_input: [conf, port] } } } }
    "};
    assert_flattened_has(project_2_0(main, inner), &["conf: { name: a, port: 443 }, x: 443"]);
}

#[test]
fn triggers_run_the_mapped_workflow_and_outputs_go_to_the_mapped_attribute() {
    let trigger = "triggers: { t: { event: i.down, action: [call_operation: i.up] } }";
    let main = format!(
        "node_templates: {{ vm: {{ type: Vm }}, {ABSTRACT_NODE} }}\n\
        policies:\n  - heal: {{ type: P, targets: [s], {trigger} }}\n  - both: {{ type: P, targets: [vm, s], {trigger} }}\n\
        workflows: {{ go: {{ implementation: go.bpmn, outputs: {{ o: [s, ip] }} }} }}"
    );
    assert_flattened_has(
        project_2_0(&main, IMPLEMENTATION),
        &[
            "heal: { type: P, targets: [s_a, s_b], triggers: { t: { event: i.down, action: [{ inline: s_boot }]",
            "both: { type: P, targets: [vm], triggers: { t: { event: i.down, action: [call_operation: i.up]",
            "both_s: { type: P, targets: [s_a, s_b], triggers: { t: { event: i.down, action: [{ inline: s_boot }]",
            "o: [s_b, ip]",
        ],
    );
}

#[test]
fn the_attribute_of_a_relationship_follows_its_mapping() {
    let main = indoc! {"
        node_templates:
          vm: { type: Vm }
          s: { type: Svc, directives: [substitute], requirements: [r: vm, r: vm] }
        outputs:
          mapped: { value: { $get_attribute: [s, RELATIONSHIP, r, 0, key] } }
          other: { value: { $get_attribute: [s, RELATIONSHIP, r, 1, key] } }
    "};
    let inner = IMPLEMENTATION.replace("{ ip: ip }", "{ [RELATIONSHIP, r, 0, key]: ip }");
    assert_flattened_has(
        project_2_0(main, &inner),
        &[
            "mapped: { value: { $get_attribute: [s_b, ip] } }",
            "$get_attribute: [s_a, RELATIONSHIP, r, 1, key]",
        ],
    );
}

#[test]
fn file_paths_are_made_relative_to_the_new_file_and_commands_are_left_alone() {
    let inner = indoc! {"
        substitution_mappings: { node_type: Svc }
        node_templates:
          vm:
            type: Compute
            artifacts: { notes: { type: tosca.artifacts.File, file: read me.txt } }
            interfaces: { Standard: { operations: { create: scripts/set up.sh, start: notes, stop: echo a.b } } }
        workflows: { other: { implementation: other.bpmn } }
    "};
    assert_flattened_has(
        project_1_3(&format!("node_templates: {{ {ABSTRACT_NODE} }}"), inner),
        &[
            "file: impl/read me.txt",
            "create: impl/scripts/set up.sh, start: notes, stop: echo a.b",
            "impl/other.bpmn",
        ],
    );
}

#[test]
fn an_inner_deploy_workflow_still_decides_the_deployment() {
    let inner = indoc! {"
        substitution_mappings: { node_type: Svc, capabilities: { host: [vm, host] } }
        node_templates: { vm: { type: Compute } }
        workflows: { deploy: { steps: { one: { target: vm, activities: [call_operation: Standard.start] } } } }
    "};
    let nodes = format!("node_templates: {{ {ABSTRACT_NODE}, web: {{ type: WebServer, requirements: [host: s] }} }}\n");
    let steps = "deploy: steps: s: target: s activities: - inline: s_deploy on_success: - web \
        web: target: web activities: - delegate: deploy";
    assert_flattened_has(project_1_3(&nodes, inner), &[steps]);
    let written = nodes + "workflows: { deploy: { steps: { go: { target: s, activities: [delegate: deploy] } } } }";
    assert_flattened_has(
        project_1_3(&written, inner),
        &["go: { target: s, activities: [{ inline: s_deploy }] }"],
    );
}

#[test]
fn an_attribute_of_an_abstract_host_is_read_from_the_part_that_provides_it() {
    let main = indoc! {"
        node_templates:
          s: { type: Svc, directives: [substitute] }
          web: { type: WebServer, requirements: [host: s], attributes: { state: { get_attribute: [HOST, public_address] } } }
    "};
    let inner = indoc! {"
        substitution_mappings: { node_type: Svc, capabilities: { host: [vm, host] } }
        node_templates: { vm: { type: Compute }, proxy: { type: Compute } }
        outputs: { public_address: { value: { get_attribute: [proxy, public_address] } } }
    "};
    assert_flattened_has(project_1_3(main, inner), &["get_attribute: [s_proxy, public_address]"]);
}

#[test]
fn the_comments_of_an_implementation_and_of_its_node_survive() {
    let main = "node_templates:\n  # The whole.\n  s:\n    type: Svc\n    directives: [substitute]  # for now\n";
    let inner = indoc! {"
        substitution_mappings: { node_type: Svc }
        inputs:
          size: { type: integer, default: 2 }  # in cores
        node_templates:
          # The first.
          a:
            type: Vm  # any will do
            properties:
              # Small.
              x: { $get_input: size }
        policies:
          # Keep it up.
          - heal: { type: P, targets: [a] }
    "};
    let expected = indoc! {"
        node_templates:
          # The whole.
          # for now
          # From impl.yaml, on `size` in `inputs`:
          # in cores
          # The first.
          s_a:
            type: Vm  # any will do
            properties:
              # Small.
              x: 2
        policies:
          # Keep it up.
          - s_heal: { type: P, targets: [s_a] }
    "};
    let flat = project_2_0(main, inner).flatten_and_check();
    assert_eq!(
        flat.source.text(),
        format!(
            "{HEADER_2_0}imports: [types.yaml]\nservice_template:\n{}",
            indent(expected, 2)
        )
    );
}

#[test]
fn a_standalone_result_opens_in_an_empty_project() {
    let mut project = project_2_0(
        &format!("node_templates: {{ {ABSTRACT_NODE}, t: {{ type: lib:Tool }} }}"),
        IMPLEMENTATION,
    );
    let main = project
        .text("main.yaml")
        .replace("[types.yaml]", "[types.yaml, { url: lib/tools.yaml, namespace: lib }]");
    let tools = indoc! {"
        node_types:
          # Ours.
          Tool: { derived_from: Vm }
          Vm: { interfaces: { j: { type: J, operations: { go: go.sh } } } }
    "};
    project.files.insert("main.yaml", main.as_str());
    project.files.insert(
        "lib/tools.yaml",
        format!("{HEADER_2_0}interface_types: {{ J: {{ operations: {{ go: {{}} }} }} }}\n{tools}").as_str(),
    );
    project.files.insert("lib/go.sh", "true");
    let flat = project.analyse().flatten_standalone().unwrap();
    assert_contains_words(
        flat.source.text(),
        &[
            "# Ours. Tool: { derived_from: tools.Vm }",
            "go: lib/go.sh",
            "t: { type: Tool }",
        ],
    );
    assert_eq!(flat.needed_files, ["lib/go.sh"]);
    let mut empty = Project::new();
    empty.insert("flat.yaml", flat.source);
    assert_eq!(empty.analyse("flat.yaml").unwrap().problems(), []);
}

#[test]
fn an_extracted_database_passes_its_properties_in_and_its_host_accepts_it() {
    let mut project = TestProject::new(&[(
        "wiki.yaml",
        include_str!("../../../../public/starters/wiki-1.3/wiki.yaml"),
    )]);
    project.edit(&extract(&["pages", "mariadb"], "store"));
    for file in ["wiki.yaml", "store.yaml"] {
        let all_files = ["wiki.yaml", "store.yaml", "store-types.yaml"]
            .map(|path| project.text(path))
            .join("---\n");
        assert_eq!(project.analyse_file(file).problems(), [], "{all_files}");
    }
    let changed = project
        .text("wiki.yaml")
        .replace("name: pages", "name: books\n        user: editor");
    project.files.insert("wiki.yaml", changed.as_str());
    assert_flattened_has(
        project,
        &[
            "name: books user: editor requirements: - host: store_mariadb",
            "- host: server server:",
        ],
    );
}

#[test]
fn extracting_passes_on_the_values_that_the_defaults_of_types_read() {
    let main = indoc! {"
        inputs: { size: { type: integer } }
        node_templates:
          a: { type: Sized }
          user: { type: Client, requirements: [r: a] }
    "};
    let mut project = project_2_0(main, "node_templates: {}");
    project.edit(&extract(&["a"], "part"));
    assert_contains_words(
        project.text("main.yaml"),
        &["size: { $get_input: size }", "peer: { $get_attribute: [part, ip] }"],
    );
    assert_flattened_has(project, &["peer: { $get_attribute: [part_a, ip] }"]);
}

#[test]
fn an_exposed_property_keeps_its_validation() {
    let versions = [
        (
            HEADER_1_3,
            "topology_template",
            "constraints: [less_than: 10]",
            "{ get_input: x }",
        ),
        (
            HEADER_2_0,
            "service_template",
            "validation: { $less_than: [$value, 10] }",
            "{ $get_input: x }",
        ),
    ];
    for (head, section, condition, read) in versions {
        for (value, inputs) in [("1", ""), (read, "  inputs: { x: { type: integer, default: 1 } }\n")] {
            let types = format!(
                "{head}node_types:\n  Svc: {{}}\n  Vm:\n    properties:\n      x:\n        type: integer\n        {condition}\n"
            );
            let start = format!("{head}imports: [types.yaml]\n{section}:\n");
            let inner = format!(
                "{start}  substitution_mappings: {{ node_type: Svc }}\n{inputs}  node_templates: {{ a: {{ type: Vm, properties: {{ x: {value} }} }} }}\n"
            );
            let main = format!(
                "{start}  node_templates: {{ s: {{ type: Svc, directives: [substitute], properties: {{ x: 50 }} }} }}\n"
            );
            let mut project = TestProject::new(&[("impl.yaml", &inner), ("main.yaml", &main), ("types.yaml", &types)]);
            project.edit(&Edit::Expose {
                node: "a".into(),
                part: NodePart::Property {
                    capability: None,
                    name: "x".into(),
                },
            });
            assert_contains_words(project.text("impl.yaml"), &["less_than"]);
            project.assert_no_errors("impl.yaml");
            // The abstract node's 50 is not less than 10.
            assert_contains(&project.errors("main.yaml").join("\n"), &["`x`", "10"]);
        }
    }
}

#[test]
fn a_value_that_is_passed_to_an_untyped_input_has_its_defaults_written_out() {
    let main = "node_templates: { s: { type: Svc, directives: [substitute], properties: { conf: { name: a } } } }";
    let inner = indoc! {"
        substitution_mappings: { node_type: Svc, properties: { conf: conf } }
        inputs: { conf: { type: Base } }
        node_templates: { a: { type: Vm, interfaces: { i: { inputs: { all: { $get_input: conf } } } } } }
    "};
    assert_flattened_has(project_2_0(main, inner), &["all: { name: a, port: 80 }"]);
}

#[test]
fn a_relationship_keeps_the_derived_type_that_the_abstract_node_defines() {
    let main =
        "node_templates: { vm: { type: Vm }, s: { type: HeavySvc, directives: [substitute], requirements: [r: vm] } }";
    assert_flattened_has(project_2_0(main, IMPLEMENTATION), &["node: vm, relationship: Heavy"]);
}

#[test]
fn what_flattening_cannot_keep_is_reported_with_its_place() {
    let main = format!(
        "node_templates: {{ vm: {{ type: Vm }}, {ABSTRACT_NODE} }}\ngroups: {{ all: {{ type: G, members: [vm, s] }} }}\n\
        workflows: {{ go: {{ steps: {{ one: {{ target: all, activities: [call_operation: i.up] }} }} }} }}"
    );
    let changes = project_2_0(&main, IMPLEMENTATION)
        .analyse()
        .flatten()
        .unwrap()
        .meaning_changes;
    let [change] = &changes[..] else { panic!("{changes:?}") };
    assert_eq!(
        change.to_string(),
        "the workflow `go` would lose `steps › one › activities › 1`, which is `{inline: s_boot}`"
    );
    assert_eq!(
        change
            .region
            .as_ref()
            .map(|region| (region.file.as_str(), region.start.line)),
        Some(("main.yaml", 6))
    );
}

#[test]
fn what_extracting_cannot_keep_is_reported() {
    let main = "node_templates: { a: { type: Vm }, b: { type: Vm }, c: { type: Vm } }\npolicies: [near: { type: P, targets: [a, c] }]";
    let analysis = project_2_0(main, "node_templates: {}").analyse();
    let changes = analysis
        .edit(&extract(&["a", "b"], "part"), Reach::Ask)
        .unwrap()
        .meaning_changes;
    let [change] = &changes[..] else { panic!("{changes:?}") };
    assert_contains(&change.to_string(), &["the policy `near`", "targets"]);
}
