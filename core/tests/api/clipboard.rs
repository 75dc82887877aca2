//! Copying, cutting, duplicating and pasting nodes. The clipboard holds YAML text.

use indoc::indoc;
use tela_core::Edit;

use crate::harness::{
    HEADER_1_3, HEADER_2_0, TestProject, assert_contains, assert_lacks, connect, indent, node, node_names, parse_yaml,
    service_file, strings,
};

const SERVICE: &str = indoc! {"
    tosca_definitions_version: tosca_simple_yaml_1_3
    topology_template:
      node_templates:
        vm:
          type: Compute
          metadata: &shared { team: ops }

        # Serves the shop.
        web:
          type: WebServer  # nginx
          requirements:
            - host: vm
        spare: { type: Compute, metadata: *shared }
"};

#[test]
fn a_copy_has_its_comments_and_its_aliases_written_out() {
    let copied = TestProject::with_main(SERVICE)
        .analyse()
        .copy(&["spare".into(), "web".into()]);
    let web = "# Serves the shop.\nweb:\n  type: WebServer  # nginx\n  requirements:\n    - host: vm\n";
    assert_eq!(
        copied,
        format!("{web}spare: {{ type: Compute, metadata: {{ team: ops }} }}\n")
    );
}

#[test]
fn pasted_nodes_get_free_names_keep_their_relationships_and_take_the_line_breaks_of_the_file() {
    let mut project = TestProject::with_main(&SERVICE.replace('\n', "\r\n"));
    project.edit(&Edit::Paste(
        "  # New.\n  vm: { type: Compute }\n  db:\n    type: DBMS  # mine\n    requirements: [host: vm]\n".into(),
    ));
    let added = indoc! {"
        # New.
        vm_2: { type: Compute }
        db:
          type: DBMS  # mine
          requirements: [host: vm_2]
    "};
    let added = &indent(added, 4);
    assert_eq!(
        project.text("main.yaml"),
        format!("{SERVICE}{added}").replace('\n', "\r\n")
    );
}

#[test]
fn text_that_is_not_tosca_cannot_be_pasted() {
    let project = TestProject::with_main(SERVICE);
    for text in ["", "words", "a: 1", "a: ["] {
        assert_eq!(
            project.refusal(&Edit::Paste(text.into())),
            "what is pasted here must be node templates in YAML, sections of a service, or a whole TOSCA file"
        );
    }
}

/// Copies some nodes, and returns the edit that pastes them into the same service.
fn copy(project: &TestProject, nodes: &[&str]) -> Edit {
    let analysis = project.analyse();
    let nodes = strings(nodes);
    Edit::PasteBack {
        text: analysis.copy(&nodes),
        incoming: analysis.incoming_references(&nodes),
    }
}

/// Cuts some nodes, and returns the edit that pastes them back.
#[track_caller]
fn cut(project: &mut TestProject, nodes: &[&str]) -> Edit {
    let paste = copy(project, nodes);
    project.edit(&Edit::Cut(strings(nodes)));
    let remaining = node_names(&project.analyse());
    assert!(
        !remaining.iter().any(|name| nodes.contains(&name.as_str())),
        "{nodes:?} were not all cut"
    );
    paste
}

/// A service in which requirements, a group, a policy, a mapping and an output refer to the node `api`.
const CROSS_REFERENCED: &str = indoc! {"
    tosca_definitions_version: tosca_2_0
    imports: [types.yaml]
    group_types: { Set: {} }
    policy_types: { Rule: {} }
    service_template:
      substitution_mappings:
        node_type: Shop
        capabilities:
          http: [api, http]  # public
      inputs:
        port: { type: integer, default: 80 }
      node_templates:
        vm: { type: Machine }
        web:
          type: App
          requirements:
            # The first choice.
            - uses:
                node: api
                relationship: { type: Uses, properties: { weight: 3 } }
            # Pinned.
            - host: vm
            - uses: api  # again
        job: { type: App, requirements: [{ uses: api }, host: vm] }
        probe:
          type: App
          requirements:
            - uses: api  # only
        # The back end.
        api:
          type: App
          properties: { port: { $get_input: port } }
      groups:
        front: { type: Set, members: [api, web] }
      policies:
        - keep:
            type: Rule
            targets:
              - api  # precious
      outputs:
        url: { value: { $get_attribute: [api, url] } }
"};

#[test]
fn cutting_a_node_and_pasting_it_back_restores_every_reference_to_it() {
    for line_break in ["\n", "\r\n"] {
        let text = CROSS_REFERENCED.replace('\n', line_break);
        let mut project = TestProject::with_main(&text);
        let paste = cut(&mut project, &["api"]);
        assert_lacks(project.text("main.yaml"), &["uses"]);
        assert_contains(project.text("main.yaml"), &["# Pinned."]);
        assert_eq!(
            project.edit(&paste),
            "Restored 4 requirements, 2 memberships and 1 mapping."
        );
        assert_eq!(project.text("main.yaml"), text);
    }
}

#[test]
fn cutting_any_nodes_and_pasting_them_back_keeps_the_data() {
    let all = ["vm", "web", "job", "probe", "api"];
    // Each bit of the mask says whether one node is cut.
    for mask in 1..1_u32 << all.len() {
        let nodes: Vec<&str> = (0..all.len())
            .filter(|bit| (mask >> bit) & 1 == 1)
            .map(|bit| all[bit])
            .collect();
        let mut project = TestProject::with_main(CROSS_REFERENCED);
        let paste = cut(&mut project, &nodes);
        project.edit(&paste);
        assert_eq!(
            parse_yaml(project.text("main.yaml")),
            parse_yaml(CROSS_REFERENCED),
            "{nodes:?}"
        );
    }
}

#[test]
fn pasting_back_restores_aliased_requirements_and_mappings_with_several_targets() {
    let text = service_file(indoc! {"
        substitution_mappings:
          node_type: Shop
          requirements:
            - uses: [[a, uses], [b, uses]]
            - host: [a, host]
        node_templates:
          vm: { type: Machine }
          a: { type: App }
          b: { type: App }
          c:
            type: App
            requirements: &needs
              - uses: a
              - host: vm
          d: { type: App, requirements: *needs }
          e: { copy: c }
    "});
    for nodes in [&["a"][..], &["b"], &["a", "b"], &["vm"], &["vm", "a"]] {
        let mut project = TestProject::with_main(&text);
        let paste = cut(&mut project, nodes);
        project.edit(&paste);
        assert_eq!(parse_yaml(project.text("main.yaml")), parse_yaml(&text), "{nodes:?}");
    }
}

#[test]
fn references_that_can_no_longer_be_restored_are_counted_in_the_notice() {
    let mut project =
        TestProject::with_main(&CROSS_REFERENCED.replace("    vm: {", "    spare: { type: Machine }\n    vm: {"));
    let paste = cut(&mut project, &["vm"]);
    project.edit(&connect("web", "host", "spare"));
    project.edit(&Edit::Delete(vec![node("job")]));
    assert_eq!(
        project.edit(&paste),
        "Did not restore 2 requirements, whose place is gone or taken."
    );
    assert_lacks(project.text("main.yaml"), &["host: vm"]);
}

#[test]
fn a_duplicate_and_a_pasted_copy_join_the_groups_and_policies_and_take_no_relationship_away() {
    let text = CROSS_REFERENCED.replace("    # The back end.\n", "");
    let expected = text
        .replace(
            "  groups:",
            "    api_2:\n      type: App\n      properties: { port: { $get_input: port } }\n  groups:",
        )
        .replace("[api, web]", "[api, web, api_2]")
        .replace("# precious\n", "# precious\n          - api_2\n");
    for edit in [
        Edit::Duplicate(strings(&["api"])),
        copy(&TestProject::with_main(&text), &["api"]),
    ] {
        let mut project = TestProject::with_main(&text);
        assert_eq!(project.edit(&edit), "Added to the group `front` and the policy `keep`.");
        assert_eq!(project.text("main.yaml"), expected);
        project.edit(&Edit::Delete(vec![node("api_2")]));
        assert_eq!(project.text("main.yaml"), text);
    }
}

#[test]
fn a_copy_brings_the_inputs_and_relationship_templates_that_it_uses() {
    let source = service_file(indoc! {"
        inputs:
          # Of the link.
          weight: { type: integer, default: 2 }
          unused: { type: string, default: x }
        node_templates:
          a: { type: App, requirements: [uses: { node: b, relationship: heavy }] }
          b: { type: App }
        relationship_templates:
          heavy: { type: Uses, properties: { weight: { $get_input: weight } } }
    "});
    let text = TestProject::with_main(&source).analyse().copy(&strings(&["a", "b"]));
    let mut project = TestProject::with_main(&service_file("node_templates: {}"));
    assert_eq!(
        project.edit(&Edit::Paste(text)),
        "Pasted 1 input, 2 nodes and 1 relationship template."
    );
    assert_eq!(
        project.text("main.yaml"),
        source.replace("    unused: { type: string, default: x }\n", "")
    );
}

#[test]
fn a_pasted_topology_keeps_all_its_sections_and_their_references() {
    let existing = indoc! {"
        topology_template:
          inputs:
            cpus: { type: integer, default: 1 }
            zone: { type: string, default: a }
          node_templates:
            vm: { type: Compute }
          groups:
            all: { type: tosca.groups.Root, members: [vm] }
          policies:
            - place: { type: tosca.policies.Placement, targets: [all] }
          outputs:
            address: { value: { get_attribute: [vm, public_address] } }
    "};
    let pasted = indoc! {"
        topology_template:
          substitution_mappings: { node_type: Compute }
          inputs:
            cpus: { type: integer, default: 8 }  # many
            zone: { type: string, default: a }
          node_templates:
            vm:
              type: Compute
              capabilities: { host: { properties: { num_cpus: { get_input: cpus } } } }
          groups:
            all: { type: tosca.groups.Root, members: [vm] }
          policies:
            # Near the users.
            - place: { type: tosca.policies.Placement, targets: [all] }
          outputs:
            address: { value: { get_attribute: [vm, public_address] } }
    "};
    let expected = indoc! {"
        topology_template:
          inputs:
            cpus: { type: integer, default: 1 }
            zone: { type: string, default: a }
            cpus_2: { type: integer, default: 8 }  # many
          node_templates:
            vm: { type: Compute }
            vm_2:
              type: Compute
              capabilities: { host: { properties: { num_cpus: { get_input: cpus_2 } } } }
          groups:
            all: { type: tosca.groups.Root, members: [vm] }
            all_2: { type: tosca.groups.Root, members: [vm_2] }
          policies:
            - place: { type: tosca.policies.Placement, targets: [all] }
            # Near the users.
            - place_2: { type: tosca.policies.Placement, targets: [all_2] }
          outputs:
            address: { value: { get_attribute: [vm, public_address] } }
            address_2: { value: { get_attribute: [vm_2, public_address] } }
    "};
    let sections = pasted.strip_prefix("topology_template:\n").unwrap();
    for text in [
        pasted.to_owned(),
        format!("{HEADER_1_3}{pasted}"),
        sections.to_owned(),
        format!("---\n{sections}"),
    ] {
        let mut project = TestProject::with_main(&format!("{HEADER_1_3}{existing}"));
        assert_eq!(
            project.edit(&Edit::Paste(text)),
            "Pasted 1 input, 1 node, 1 group, 1 policy and 1 output. Renamed the input `cpus` to `cpus_2`, the group \
             `all` to `all_2`, the policy `place` to `place_2` and the output `address` to `address_2`. Left out \
             `substitution_mappings`."
        );
        assert_eq!(project.text("main.yaml"), format!("{HEADER_1_3}{expected}"));
    }
}

/// Sections of a 1.x service, without the line that says so.
const SECTIONS_1_X: &str = indoc! {"
    inputs:
      cpus: { type: integer, default: 2, constraints: [greater_than: 0] }
    node_templates:
      # The machine.
      vm:
        type: tosca.nodes.Compute  # small
        capabilities: { host: { properties: { num_cpus: { get_input: cpus } } } }
      web:
        type: WebServer
        requirements:
          - host: { node: vm, relationship: tosca.relationships.HostedOn }
"};

#[test]
fn nodes_of_1_x_are_converted_and_name_their_types_as_the_file_does() {
    for (imports, prefix) in [
        ("imports: [profile: org.oasis-open.simple:2.0]\n", ""),
        (
            "imports: [{ profile: org.oasis-open.simple:2.0, namespace: std }]\n",
            "std:",
        ),
        ("", "simple:"),
    ] {
        let mut project = TestProject::with_main(&format!("{HEADER_2_0}{imports}"));
        let notice = project.edit(&Edit::Paste(SECTIONS_1_X.into()));
        let text = project.text("main.yaml");
        assert_contains(&notice, &["Converted from TOSCA 1.x to 2.0."]);
        assert_eq!(
            notice.contains("Imported `org.oasis-open.simple:2.0`."),
            imports.is_empty()
        );
        let expected = format!(
            "inputs: {{ cpus: {{ type: integer, default: 2, validation: {{ $greater_than: [$value, 0] }} }} }}\n\
             node_templates:\n  \
               vm: {{ type: '{prefix}Compute', capabilities: {{ host: {{ properties: {{ num_cpus: {{ $get_input: cpus }} }} }} }} }}\n  \
               web: {{ type: '{prefix}WebServer', requirements: [host: {{ node: vm, relationship: '{prefix}HostedOn' }}] }}"
        );
        assert_eq!(parse_yaml(text)["service_template"], parse_yaml(&expected), "{text}");
        assert_eq!(parse_yaml(text)["imports"].as_sequence().unwrap().len(), 1);
        assert_contains(text, &["# The machine.", "# small"]);
        project.assert_no_errors("main.yaml");
    }
}

#[test]
fn pasted_text_is_converted_only_if_it_uses_names_or_functions_of_1_x() {
    let head = format!(
        "{HEADER_2_0}imports: [types.yaml, profile: org.oasis-open.simple:2.0]\nservice_template:\n  node_templates:\n    old: {{ type: Machine }}\n"
    );
    for (pasted, written) in [
        ("vm: { type: tosca.nodes.Compute }", "vm: { type: Compute }"),
        ("vm: { type: 'tosca:Compute' }", "vm: { type: 'Compute' }"),
        (
            "app: { type: App, properties: { note: { get_property: [old, zone] } } }",
            "app: { type: App, properties: { note: { $get_property: [old, zone] } } }",
        ),
        (
            "app: { type: App, properties: { token: $value } }",
            "app: { type: App, properties: { token: $value } }",
        ),
        (
            "inputs: { type: Compute, count: 2 }",
            "inputs: { type: Compute, count: 2 }",
        ),
    ] {
        let mut project = TestProject::with_main(&head);
        let notice = project.edit(&Edit::Paste(pasted.into()));
        assert_eq!(
            parse_yaml(project.text("main.yaml")),
            parse_yaml(&format!("{head}    {written}\n"))
        );
        assert_eq!(notice.is_empty(), pasted == written, "{notice}");
    }
}

#[test]
fn pasting_a_1_x_type_that_2_0_lacks_adds_its_definition() {
    let mut project = TestProject::with_main(&format!("{HEADER_2_0}imports: [profile: org.oasis-open.simple:2.0]\n"));
    project.edit(&Edit::Paste(
        "sql: { type: tosca.nodes.DBMS.MySQL, properties: { root_password: fake } }".into(),
    ));
    assert_eq!(
        parse_yaml(project.text("main.yaml"))["node_types"]["tosca.nodes.DBMS.MySQL"]["derived_from"],
        "DBMS"
    );
    project.assert_no_errors("main.yaml");
}

#[test]
fn pasting_2_0_text_into_a_1_x_file_gives_a_notice() {
    let mut project = TestProject::with_main(SERVICE);
    let notice = project.edit(&Edit::Paste(
        "db: { type: DBMS, properties: { port: { $get_input: port } } }".into(),
    ));
    assert_eq!(
        notice,
        "The text is TOSCA 2.0 and was not converted, though this file is 1.3."
    );
}
