//! How the notation of 1.x is rewritten for 2.0, mostly with the whole text before and after.

use indoc::indoc;
use tela_core::{Project, Upgrade};

use super::{assert_upgraded_has, upgrade, upgrade_body};
use crate::harness::{HEADER_1_3, HEADER_2_0, NONE, assert_ends_with, assert_starts_with};

/// The lines with which an upgraded file imports the built-in profile, if it needs that.
const PROFILE_IMPORT: &str = "imports:\n  - profile: org.oasis-open.simple:2.0\n    namespace: simple\n";

/// Asserts the text of an upgraded file, and that the upgrade has nothing to remark. `old` and `new` leave out the line
/// with the version, and `new` also [`PROFILE_IMPORT`].
#[track_caller]
fn assert_upgrade(old: &str, new: &str) {
    assert_eq!(remarks_of_upgrade(old, new), NONE);
}

/// Like [`assert_upgrade`], but it returns each remark and each change of meaning as `LINE: MESSAGE`.
#[track_caller]
fn remarks_of_upgrade(old: &str, new: &str) -> Vec<String> {
    let upgrade = upgrade_body(old);
    let text = upgrade.files[0].1.text().strip_prefix(HEADER_2_0).unwrap();
    assert!(
        text.strip_prefix(PROFILE_IMPORT).unwrap_or(text) == new,
        "the text is:\n{text}"
    );
    assert_eq!(upgrade.errors, []);

    let remarks = upgrade.remarks.iter().chain(&upgrade.meaning_changes);
    remarks
        .map(|remark| format!("{}: {}", remark.region.start.line, remark.message))
        .collect()
}

#[test]
fn constraints_become_a_validation_clause_and_keep_their_comments() {
    assert_upgrade(
        indoc! {"
            data_types:
              Sized:
                derived_from: tosca.datatypes.Root
                properties:
                  size:  # of the disk
                    type: scalar-unit.size
                    default: 10gb
                    constraints:
                      # agreed with operations
                      - in_range: [1 GB, 2TB]
                  code:
                    type: string
                    constraints: [pattern: 'a|b', max_length: 3]
                  tags:
                    type: list
                    entry_schema: string
                    constraints:
                      - valid_values: [x, z]  # for now
        "},
        indoc! {"
            data_types:
              Sized:
                properties:
                  size:  # of the disk
                    type: simple:scalar-unit.size
                    default: 10 GB
                    validation:
                      # agreed with operations
                      $and:
                        - $greater_or_equal: [$value, 1 GB]
                        - $less_or_equal: [$value, 2 TB]
                  code:
                    type: string
                    validation: { $and: [{ $matches: [$value, '^(?:a|b)$'] }, { $less_or_equal: [{ $length: [$value] }, 3] }] }
                  tags:
                    type: list
                    entry_schema: string
                    validation:
                      # for now
                      $has_all_entries: [[x, z], $value]
        "},
    );
}

#[test]
fn a_requirement_keeps_the_count_that_it_had_by_default() {
    assert_upgrade(
        indoc! {"
            capability_types:
              Plug: {}
            node_types:
              Lamp:
                requirements:
                  - power: Plug
                  - spare: { capability: Plug, occurrences: [0, 2] }
              Spot:
                derived_from: Lamp
                requirements:
                  - spare: { capability: Plug }
        "},
        indoc! {"
            capability_types:
              Plug: {}
            node_types:
              Lamp:
                requirements:
                  - power:
                      capability: Plug
                      count_range: [1, 1]
                  - spare: { capability: Plug, count_range: [0, 2] }
              Spot:
                derived_from: Lamp
                requirements:
                  - spare: { capability: Plug }
        "},
    );
}

#[test]
fn function_paths_get_the_keywords_of_2_0() {
    assert_upgrade(
        indoc! {"
            topology_template:
              node_templates:
                vm:
                  type: Compute
                web:
                  type: tosca.nodes.WebServer
                  requirements: [host: vm]
                app:
                  type: WebApplication
                  properties:
                    context_root: $HOME
                  requirements: [host: web]
                  interfaces:
                    Standard:
                      # runs once
                      create:
                        inputs:
                          address: { get_attribute: [HOST, private_address] }
                          port: { get_property: [SELF, app_endpoint, port] }
                          version: { get_property: [SELF, host, component_version] }
                          url: { concat: ['http://', { get_attribute: [vm, public_address] }, ':', 80] }
        "},
        indoc! {"
            service_template:
              node_templates:
                vm:
                  type: simple:Compute
                web:
                  type: simple:WebServer
                  requirements: [host: vm]
                app:
                  type: simple:WebApplication
                  properties:
                    context_root: $$HOME
                  requirements: [host: web]
                  interfaces:
                    Standard:
                      operations:
                        # runs once
                        create:
                          inputs:
                            address: { $get_attribute: [SELF, RELATIONSHIP, host, TARGET, RELATIONSHIP, host, TARGET, private_address] }
                            port: { $get_property: [SELF, CAPABILITY, app_endpoint, port] }
                            version: { $get_property: [SELF, RELATIONSHIP, host, TARGET, component_version] }
                            url: { $concat: ['http://', { $get_attribute: [vm, public_address] }, ':', '80'] }
        "},
    );
}

#[test]
fn filters_become_expressions_and_mappings_take_their_new_form() {
    assert_upgrade(
        indoc! {"
            node_types:
              Site:
                derived_from: WebApplication
                properties:
                  tier: { type: string }
            topology_template:
              substitution_mappings:
                node_type: Site
                properties:
                  tier: gold
                requirements:
                  # the outer host
                  host: [app, host]
              inputs:
                context_root: { type: string, required: false }
              node_templates:
                app:
                  type: WebApplication
                vm:
                  type: Compute
                  node_filter:
                    capabilities:
                      - host:
                          properties:
                            - mem_size: { greater_or_equal: 2GB }
        "},
        indoc! {"
            node_types:
              Site:
                derived_from: simple:WebApplication
                properties:
                  tier: { type: string }
            service_template:
              substitution_mappings:
                node_type: Site
                substitution_filter:
                  $equal: [{ $get_property: [SELF, tier] }, gold]
                properties:
                  context_root: context_root
                requirements:
                  # the outer host
                  - host: [app, host]
              inputs:
                context_root: { type: string, required: false }
              node_templates:
                app:
                  type: simple:WebApplication
                vm:
                  type: simple:Compute
                  directives: [select]
                  node_filter:
                    $greater_or_equal: [{ $get_property: [SELF, CAPABILITY, host, mem_size] }, 2 GB]
        "},
    );
}

#[test]
fn what_2_0_cannot_express_is_kept_and_remarked_on() {
    let remarks = remarks_of_upgrade(
        indoc! {"
            topology_template:
              node_templates:
                disk:
                  type: BlockStorage
                  properties: { name: data, size: 1 GB }
                  artifacts:
                    image:
                      type: File
                      file: disk.img
                      deploy_path: /mnt  # as root
        "},
        indoc! {"
            node_types:
              main.Storage.BlockStorage:
                derived_from: simple:Storage.BlockStorage
                properties:
                  name:
                    type: string
                    required: false
            service_template:
              node_templates:
                disk:
                  type: main.Storage.BlockStorage
                  properties: { name: data, size: 1 GB }
                  artifacts:
                    image:
                      type: simple:File
                      file: disk.img
                      metadata:
                        deploy_path: /mnt  # as root
        "},
    );
    let expected = [
        "4: the 2.0 profile has no `name` here, so the node type `main.Storage.BlockStorage` now defines that",
        "11: this `deploy_path` of an artifact definition has no form in 2.0, and has no effect under `metadata`, where it is kept",
    ];
    assert_eq!(remarks, expected);
}

#[test]
fn the_conditions_of_triggers_and_workflows_name_their_nodes() {
    let old = indoc! {"
        topology_template:
          node_templates:
            vm: { type: Compute }
          policies:
            - revive:
                type: tosca.policies.Root
                targets: [vm]
                triggers:
                  down:
                    event: failure
                    condition:
                      - not: [state: [equal: started]]
                    action: [call_operation: tosca.interfaces.node.lifecycle.Standard.start]
          workflows:
            halt:
              preconditions:
                - { target: vm, condition: [assert: [state: [valid_values: [started, error]]]] }
              steps:
                stop:
                  target: vm
                  filter: [private_address: [min_length: 1]]
                  activities: [set_state: stopped]
    "};
    let parts = [
        "$not: [{ $equal: [{ $get_attribute: [vm, state] }, started] }]",
        "call_operation: Standard.start",
        "precondition:\n        $valid_values: [{ $get_attribute: [vm, state] }, [started, error]]",
        "$greater_or_equal: [{ $length: [{ $get_attribute: [vm, private_address] }] }, 1]",
        "policy_types:\n  tosca.policies.Root:",
    ];
    assert_upgraded_has(old, &parts);
}

#[test]
fn an_imported_file_gets_its_own_imports_for_the_types_that_it_uses() {
    let Upgrade { files, errors, .. } = upgrade(&[
        (
            "main.yaml",
            &format!(
                "{HEADER_1_3}imports: [lib/a.yaml, lib/b.yaml]\ntopology_template:\n  node_templates:\n    b: {{ type: B }}\n"
            ),
        ),
        ("lib/a.yaml", &format!("{HEADER_1_3}node_types:\n  A: {{}}\n")),
        (
            "lib/b.yaml",
            &format!("{HEADER_1_3}node_types:\n  B: {{ derived_from: A }}\n"),
        ),
    ]);
    assert_eq!((files.len(), errors), (3, Vec::new()));
    assert_eq!(
        files[2].1.text(),
        format!("{HEADER_2_0}imports:\n  - a.yaml\nnode_types:\n  B: {{ derived_from: A }}\n")
    );
}

#[test]
fn an_upgraded_file_works_with_an_import_that_is_still_1_x() {
    let service = indoc! {"
        topology_template:
          node_templates:
            vm: { type: Compute }
            app: { type: App, requirements: [host: vm] }
    "};
    let mut project = Project::new();
    project.insert(
        "main.yaml",
        format!("{HEADER_1_3}imports: [app.yaml]\n{service}").as_str(),
    );
    project.insert(
        "app.yaml",
        format!("{HEADER_1_3}node_types:\n  App: {{ derived_from: SoftwareComponent }}\n").as_str(),
    );
    let (path, source) = project.upgrade(&["main.yaml"]).files.remove(0);
    assert_eq!(path, "main.yaml");
    assert_starts_with(source.text(), HEADER_2_0);
    project.insert(&path, source);
    assert_eq!(project.analyse("main.yaml").unwrap().problems(), []);
}

#[test]
fn line_breaks_a_byte_order_mark_and_anchors_are_kept() {
    let body = indoc! {"
        dsl_definitions:
          size: &size { get_input: size }
        topology_template:
          inputs:
            size: { type: string }
          outputs:
            a: { value: *size }
          node_templates: {}
    "};
    let saved = |text: String| format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
    let upgraded = upgrade(&[("main.yaml", &saved(format!("{HEADER_1_3}{body}")))])
        .files
        .remove(0)
        .1;
    let expected = format!(
        "{HEADER_2_0}{}",
        body.replace("get_input", "$get_input").replace("topology", "service")
    );
    assert_eq!(String::from_utf8(upgraded.encode()).unwrap(), saved(expected));
}

#[test]
fn a_file_that_is_2_0_or_broken_is_left_alone() {
    assert_eq!(upgrade(&[("main.yaml", HEADER_2_0)]), Upgrade::default());
    let broken = upgrade(&[("main.yaml", &format!("{HEADER_1_3}node_types: [\n"))]);
    assert_eq!(broken.files, []);
    let [error] = &broken.errors[..] else {
        panic!("{broken:?}")
    };
    assert_starts_with(&error.message, "invalid YAML");
}

#[test]
fn aliases_and_merge_keys_are_kept_if_upgrading_their_anchors_is_enough() {
    assert_upgrade(
        indoc! {"
            dsl_definitions:
              steps: &steps
                create: install.sh
            topology_template:
              node_templates:
                first: &machine
                  type: Compute
                  capabilities:
                    os:
                      properties: &os
                        version: 18.04
                second:
                  <<: *machine
                  interfaces:
                    Standard: *steps
                third:
                  type: Compute
                  capabilities:
                    os:
                      properties: *os
        "},
        indoc! {"
            dsl_definitions:
              steps: &steps
                operations:
                  create: install.sh
            service_template:
              node_templates:
                first: &machine
                  type: simple:Compute
                  capabilities:
                    os:
                      properties: &os
                        version: '18.04'
                second:
                  <<: *machine
                  interfaces:
                    Standard: *steps
                third:
                  type: simple:Compute
                  capabilities:
                    os:
                      properties: *os
        "},
    );
}

#[test]
fn the_profile_gets_a_namespace_that_no_type_name_uses() {
    let old = format!("{HEADER_1_3}node_types:\n  simple:Compute:\n    derived_from: Compute\n");
    let Upgrade { files, errors, .. } = upgrade(&[("main.yaml", &old)]);
    assert_ends_with(files[0].1.text(), "derived_from: simple_2:Compute\n");
    assert_eq!(errors, []);
}

#[test]
fn spellings_that_only_tools_for_1_x_take_become_standard() {
    assert_upgrade(
        indoc! {"
            data_types:
              Pool:
                properties:
                  limit: { type: integer, required: no, default: '-5' }
                  spare: { type: integer, required: no }
        "},
        indoc! {"
            data_types:
              Pool:
                properties:
                  limit: { type: integer, required: true, default: -5 }
                  spare: { type: integer, required: false }
        "},
    );
}

#[test]
fn a_non_normative_type_is_written_out_with_what_it_needs() {
    let text = format!(
        "{HEADER_1_3}topology_template:\n  node_templates:\n    db: {{ type: Database.MySQL, properties: {{ name: a, port: 1 }} }}\n"
    );
    let Upgrade { files, errors, .. } = upgrade(&[("main.yaml", &text)]);
    assert_eq!(errors, []);
    let upgraded: serde_yaml::Value = serde_yaml::from_str(files[0].1.text()).unwrap();
    let types = &upgraded["node_types"];
    assert_eq!(types["tosca.nodes.Database.MySQL"]["derived_from"], "simple:Database");
    assert_eq!(types["tosca.nodes.DBMS.MySQL"]["properties"]["port"]["default"], 3306);
}
