//! Copying nodes as text, and pasting them.

use indoc::indoc;
use tela_core::{Edit, Origin};

use crate::workbench::{V1, V2, Workbench, node, service};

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
fn a_copy_has_its_comments_and_stands_on_its_own() {
    let copied = Workbench::new(&[("main.yaml", SERVICE)])
        .analyse()
        .copy(&["spare".into(), "web".into()]);
    let web = "# Serves the shop.\nweb:\n  type: WebServer  # nginx\n  requirements:\n    - host: vm\n";
    assert_eq!(
        copied,
        format!("{web}spare: {{ type: Compute, metadata: {{ team: ops }} }}\n")
    );
}

#[test]
fn pasted_nodes_get_free_names_and_keep_their_wiring_and_the_files_line_breaks() {
    let mut bench = Workbench::new(&[("main.yaml", &SERVICE.replace('\n', "\r\n"))]);
    bench.edit(&Edit::Paste(
        "  # New.\n  vm: { type: Compute }\n  db:\n    type: DBMS  # mine\n    requirements: [host: vm]\n".into(),
    ));
    let added = "    # New.\n    vm_2: { type: Compute }\n    db:\n      type: DBMS  # mine\n      requirements: [host: vm_2]\n";
    assert_eq!(
        bench.text("main.yaml"),
        format!("{SERVICE}{added}").replace('\n', "\r\n")
    );
    for other in ["", "words", "a: 1", "a: ["] {
        assert!(
            bench
                .try_edit(&Edit::Paste(other.into()))
                .unwrap_err()
                .to_string()
                .contains("must be node templates")
        );
    }
}

fn names(names: &[&str]) -> Vec<String> {
    names.iter().map(|&name| name.to_owned()).collect()
}

/// The edit that pastes some nodes back as they are now.
fn copy(bench: &Workbench, nodes: &[&str]) -> Edit {
    let (analysis, nodes) = (bench.analyse(), names(nodes));
    Edit::PasteBack {
        text: analysis.copy(&nodes),
        incoming: analysis.incoming_references(&nodes),
    }
}

fn cut(bench: &mut Workbench, nodes: &[&str]) -> Edit {
    let paste = copy(bench, nodes);
    bench
        .try_edit(&Edit::Cut(names(nodes)))
        .unwrap_or_else(|error| panic!("{nodes:?}: {error}"));
    paste
}

/// As another parser reads it. The order of a map's entries does not count.
fn data(text: &str) -> serde_yaml::Value {
    serde_yaml::from_str(text).unwrap()
}

const WIRED: &str = indoc! {"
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
fn a_node_that_is_cut_and_pasted_back_gets_all_that_named_it() {
    for line_break in ["\n", "\r\n"] {
        let text = WIRED.replace('\n', line_break);
        let mut bench = Workbench::new(&[("main.yaml", &text)]);
        let paste = cut(&mut bench, &["api"]);
        assert!(!bench.text("main.yaml").contains("uses") && bench.text("main.yaml").contains("# Pinned."));
        assert_eq!(
            bench.edit(&paste),
            "Restored 4 requirements, 2 memberships and 1 mapping."
        );
        assert_eq!(bench.text("main.yaml"), text);
    }
}

#[test]
fn cutting_any_nodes_and_pasting_them_back_keeps_the_data() {
    let all = ["vm", "web", "job", "probe", "api"];
    for chosen in 1..1_u32 << all.len() {
        let nodes = Vec::from_iter((0..all.len()).filter(|bit| chosen >> bit & 1 == 1).map(|bit| all[bit]));
        let mut bench = Workbench::new(&[("main.yaml", WIRED)]);
        let paste = cut(&mut bench, &nodes);
        bench.edit(&paste);
        assert_eq!(data(bench.text("main.yaml")), data(WIRED), "{nodes:?}");
    }
}

#[test]
fn shared_lists_and_mappings_with_several_targets_come_back_too() {
    let text = service(indoc! {"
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
        let mut bench = Workbench::new(&[("main.yaml", &text)]);
        let paste = cut(&mut bench, nodes);
        bench.edit(&paste);
        assert_eq!(data(bench.text("main.yaml")), data(&text), "{nodes:?}");
    }
}

#[test]
fn what_has_lost_its_place_since_the_cut_is_not_restored_and_is_counted() {
    let mut bench = Workbench::new(&[(
        "main.yaml",
        &WIRED.replace("    vm: {", "    spare: { type: Machine }\n    vm: {"),
    )]);
    let paste = cut(&mut bench, &["vm"]);
    let origin = Origin::Requirement {
        node: "web".into(),
        name: "host".into(),
    };
    bench.edit(&Edit::Connect {
        origin,
        node: "spare".into(),
        port: None,
    });
    bench.edit(&Edit::Delete(vec![node("job")]));
    assert_eq!(
        bench.edit(&paste),
        "Did not restore 2 requirements, whose place is gone or taken."
    );
    assert!(!bench.text("main.yaml").contains("host: vm"));
}

#[test]
fn a_duplicate_and_a_pasted_copy_join_the_groups_and_policies_and_take_no_relationship_away() {
    let text = WIRED.replace("    # The back end.\n", "");
    let expected = text
        .replace(
            "  groups:",
            "    api_2:\n      type: App\n      properties: { port: { $get_input: port } }\n  groups:",
        )
        .replace("[api, web]", "[api, web, api_2]")
        .replace("# precious\n", "# precious\n          - api_2\n");
    for edit in [
        Edit::Duplicate(names(&["api"])),
        copy(&Workbench::new(&[("main.yaml", &text)]), &["api"]),
    ] {
        let mut bench = Workbench::new(&[("main.yaml", &text)]);
        assert_eq!(bench.edit(&edit), "Added to the group `front` and the policy `keep`.");
        assert_eq!(bench.text("main.yaml"), expected);
        bench.edit(&Edit::Delete(vec![node("api_2")]));
        assert_eq!(bench.text("main.yaml"), text);
    }
}

#[test]
fn a_copy_brings_the_inputs_and_relationship_templates_that_it_uses() {
    let source = service(indoc! {"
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
    let text = Workbench::new(&[("main.yaml", &source)])
        .analyse()
        .copy(&names(&["a", "b"]));
    let mut bench = Workbench::new(&[("main.yaml", &service("node_templates: {}"))]);
    assert_eq!(
        bench.edit(&Edit::Paste(text)),
        "Pasted 1 input, 2 nodes and 1 relationship template."
    );
    assert_eq!(
        bench.text("main.yaml"),
        source.replace("    unused: { type: string, default: x }\n", "")
    );
}

#[test]
fn a_pasted_topology_keeps_all_its_sections_and_their_references() {
    let own = indoc! {"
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
        format!("{V1}{pasted}"),
        sections.to_owned(),
        format!("---\n{sections}"),
    ] {
        let mut bench = Workbench::new(&[("main.yaml", &format!("{V1}{own}"))]);
        assert_eq!(
            bench.edit(&Edit::Paste(text)),
            "Pasted 1 input, 1 node, 1 group, 1 policy and 1 output. Renamed the input `cpus` to `cpus_2`, the group \
             `all` to `all_2`, the policy `place` to `place_2` and the output `address` to `address_2`. Left out \
             `substitution_mappings`."
        );
        assert_eq!(bench.text("main.yaml"), format!("{V1}{expected}"));
    }
}

const OLD_NODES: &str = indoc! {"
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
        let mut bench = Workbench::new(&[("main.yaml", &format!("{V2}{imports}"))]);
        let notice = bench.edit(&Edit::Paste(OLD_NODES.into()));
        let text = bench.text("main.yaml");
        assert!(notice.contains("Converted from TOSCA 1.x to 2.0."), "{notice}");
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
        assert_eq!(data(text)["service_template"], data(&expected), "{text}");
        assert_eq!(data(text)["imports"].as_sequence().unwrap().len(), 1);
        assert!(text.contains("# The machine.") && text.contains("# small"), "{text}");
        assert_eq!(bench.errors("main.yaml"), [""; 0]);
    }
}

#[test]
fn only_text_with_a_sign_of_1_x_is_converted() {
    let head = format!(
        "{V2}imports: [types.yaml, profile: org.oasis-open.simple:2.0]\nservice_template:\n  node_templates:\n    old: {{ type: Machine }}\n"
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
        let mut bench = Workbench::new(&[("main.yaml", &head)]);
        let notice = bench.edit(&Edit::Paste(pasted.into()));
        assert_eq!(data(bench.text("main.yaml")), data(&format!("{head}    {written}\n")));
        assert_eq!(notice.is_empty(), pasted == written, "{notice}");
    }
}

#[test]
fn a_built_in_type_that_2_0_lacks_comes_along() {
    let mut bench = Workbench::new(&[(
        "main.yaml",
        &format!("{V2}imports: [profile: org.oasis-open.simple:2.0]\n"),
    )]);
    bench.edit(&Edit::Paste(
        "sql: { type: tosca.nodes.DBMS.MySQL, properties: { root_password: fake } }".into(),
    ));
    assert_eq!(
        data(bench.text("main.yaml"))["node_types"]["tosca.nodes.DBMS.MySQL"]["derived_from"],
        "DBMS"
    );
    assert_eq!(bench.errors("main.yaml"), [""; 0]);
}

#[test]
fn text_of_2_0_in_a_file_of_1_x_is_pointed_out() {
    let mut bench = Workbench::new(&[("main.yaml", SERVICE)]);
    let notice = bench.edit(&Edit::Paste(
        "db: { type: DBMS, properties: { port: { $get_input: port } } }".into(),
    ));
    assert_eq!(
        notice,
        "The text is TOSCA 2.0 and was not converted, though this file is 1.3."
    );
}
