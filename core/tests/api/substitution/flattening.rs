//! Flattening, with the whole text of each result.

use indoc::indoc;

use crate::harness::{HEADER_1_3, HEADER_2_0, NONE, TYPES, TestProject, assert_starts_with, service_file};

/// Asserts the body of the flattened service, given the bodies of a service and of its implementation. Returns the
/// notes for the user.
#[must_use]
#[track_caller]
fn assert_flattens_to(main: &str, implementation: &str, expected: &str) -> Vec<String> {
    let flat = TestProject::new(&[
        ("main.yaml", &service_file(main)),
        ("shop.yaml", &service_file(implementation)),
    ])
    .flatten_and_check();
    assert_eq!(flat.source.text(), service_file(expected));
    flat.notes
}

/// Why a service with this implementation cannot be flattened.
fn refusal(main: &str, implementation: &str) -> String {
    let project = TestProject::new(&[
        ("main.yaml", &service_file(main)),
        ("shop.yaml", &service_file(implementation)),
    ]);
    project.analyse().flatten().unwrap_err().message
}

#[test]
fn values_pass_in_and_out_and_the_rest_of_the_file_keeps_its_text() {
    let notes = assert_flattens_to(
        indoc! {"
            inputs: { size: { type: integer } }
            node_templates:
              # The only machine.
              vm: { type: Machine }
              shop:
                type: Shop
                directives: [substitute]
                properties: { size: { $get_input: size } }
                requirements: [host: vm]
              proxy:
                type: App  # in front
                properties:
                  port: { $get_property: [shop, size] }
                  note: { $get_attribute: [SELF, RELATIONSHIP, uses, TARGET, url] }
                requirements:
                  - uses: shop  # by its capability
            outputs:
              url: { value: { $get_attribute: [shop, url] } }
        "},
        indoc! {"
            substitution_mappings:
              node_type: Shop
              properties: { size: size, [CAPABILITY, http, port]: port }
              attributes: { url: url }
              capabilities: { http: [app, admin] }
              requirements: [host: machine]
            inputs:
              size: { type: integer }
              port: { type: integer, required: false }
              scheme: { type: map, entry_schema: string, default: { web: https } }
            node_templates:
              machine: { type: Machine, directives: [select] }
              app:
                type: App
                properties:
                  port: { $get_input: size }
                  note: { $get_attribute: [machine, ip] }
                capabilities:
                  http: { properties: { port: { $get_input: port } } }
                requirements: [host: machine]
            outputs:
              url: { value: { $concat: [{ $get_input: [scheme, web] }, { $get_attribute: [app, url] }] } }
        "},
        indoc! {"
            inputs: { size: { type: integer } }
            node_templates:
              # The only machine.
              vm: { type: Machine }
              shop_app:
                type: App
                properties:
                  port: { $get_input: size }
                  note: { $get_attribute: [vm, ip] }
                requirements:
                  - host: vm
              proxy:
                type: App  # in front
                properties:
                  port: { $get_input: size }
                  note: { $concat: [https, { $get_attribute: [shop_app, url] }] }
                requirements:
                  - uses:  # by its capability
                      node: shop_app
                      capability: admin
            outputs:
              url: { value: { $concat: [https, { $get_attribute: [shop_app, url] }] } }
        "},
    );
    assert_eq!(notes, NONE);
}

#[test]
fn requirement_assignments_are_divided_among_the_mappings_and_an_unmapped_one_is_noted() {
    let notes = assert_flattens_to(
        indoc! {"
            node_templates:
              vm: { type: Machine }
              x: { type: App }
              w: { type: App }
              z: { type: App }
              shop:
                type: Shop
                directives: [substitute]
                requirements:
                  - host: vm
                  - uses: { node: x, relationship: { type: Uses, properties: { weight: 3 } } }
                  - uses: w
                  - uses: z
        "},
        indoc! {"
            substitution_mappings:
              node_type: Shop
              properties: { [RELATIONSHIP, uses, 0, weight]: weight }
              requirements:
                - uses: [[a, uses], [b, uses]]
                - [uses, UNBOUNDED]: [b, uses]
            inputs: { weight: { type: integer } }
            node_templates:
              a: { type: App, properties: { port: { $get_input: weight } } }
              b: { copy: a }
        "},
        indoc! {"
            node_templates:
              vm: { type: Machine }
              x: { type: App }
              w: { type: App }
              z: { type: App }
              shop_a:
                type: App
                properties: { port: 3 }
                requirements:
                  - uses:
                      node: x
                      relationship: { type: Uses, properties: { weight: 3 } }
              shop_b:
                type: App
                properties: { port: 3 }
                requirements:
                  - uses:
                      node: x
                      relationship: { type: Uses, properties: { weight: 3 } }
                  - uses: w
                  - uses: z
        "},
    );
    assert_eq!(
        notes,
        ["`host` from `shop` to `vm` is left out, since `shop.yaml` does not map it"]
    );
}

#[test]
fn groups_policies_and_workflows_follow_the_nodes_to_any_depth() {
    let main = format!("{HEADER_1_3}imports: [types-1.yaml]\n")
        + indoc! {"
        topology_template:
          node_templates:
            site: { type: Site, directives: [substitute] }
            monitor: { type: Root, requirements: [dependency: site] }
          policies:
            - near: { type: tosca.policies.Placement, targets: [site, monitor] }
          workflows:
            boot:
              steps:
                go: { target: site, activities: [call_operation: Standard.start] }
    "};
    let site = format!("{HEADER_1_3}imports: [../types-1.yaml]\n")
        + indoc! {"
        topology_template:
          substitution_mappings:
            node_type: Site
            interfaces: { Standard: { start: up } }
          inputs: { owner: { type: string } }
          node_templates:
            vm: { type: Compute }
            store: { type: Store, directives: [substitute], properties: { name: { get_input: owner } }, requirements: [dependency: vm] }
          groups:
            all: { type: tosca.groups.Root, members: [vm, store] }
          workflows:
            up:
              steps:
                one: { target: vm, activities: [delegate: deploy] }
    "};
    let store = format!("{HEADER_1_3}imports: [../types-1.yaml]\n")
        + indoc! {"
        topology_template:
          substitution_mappings:
            node_type: Store
            requirements: { dependency: [db, dependency] }
          inputs: { name: { type: string } }
          node_templates:
            db:
              type: Database
              properties: { name: { get_input: name } }
              interfaces: { Standard: { operations: { create: scripts/create.sh } } }
    "};
    let types = format!(
        "{HEADER_1_3}node_types:\n  Site: {{ derived_from: Root }}\n  Store: {{ derived_from: Root, properties: {{ name: {{ type: string }} }} }}"
    );
    let flat = TestProject::new(&[
        ("main.yaml", &main),
        ("parts/site.yaml", &site),
        ("parts/store.yaml", &store),
        ("types-1.yaml", &types),
    ])
    .flatten_and_check();
    let expected = indoc! {"
        topology_template:
          inputs:
            site_owner: { type: string }
          node_templates:
            site_vm:
              type: Compute
            site_store_db:
              type: Database
              properties: { name: { get_input: site_owner } }
              requirements:
                - dependency: site_vm
              interfaces: { Standard: { operations: { create: parts/scripts/create.sh } } }
            monitor: { type: Root, requirements: [{ dependency: site_store_db }] }
          groups:
            site_all: { type: tosca.groups.Root, members: [site_vm, site_store_db] }
            site:
              type: tosca.groups.Root
              members: [site_vm, site_store_db]
          policies:
            - near: { type: tosca.policies.Placement, targets: [site_vm, site_store_db, monitor] }
          workflows:
            boot:
              steps:
                go: { target: site, activities: [{ inline: site_up }] }
            site_up:
              steps:
                one: { target: site_vm, activities: [{ delegate: deploy }] }
    "};
    assert_eq!(
        flat.source.text(),
        format!("{HEADER_1_3}imports: [types-1.yaml]\n{expected}")
    );
    assert_eq!(
        flat.notes,
        [
            "nothing feeds the input `owner` of `site.yaml`, so it is now the input `site_owner`",
            "`dependency` of `monitor` ends at a capability of `site` that is not mapped, and now leads to `site_store_db`",
        ]
    );
}

#[test]
fn the_types_of_an_implementation_are_copied_or_imported_without_name_clashes() {
    let head = format!("{HEADER_2_0}imports: [types.yaml, {{ url: tools.yaml, namespace: lib }}]\n");
    let main = head
        + indoc! {"
        node_types:
          Web: { derived_from: App }
          Same: { derived_from: Machine }
        service_template:
          node_templates:
            shop: { type: Shop, directives: [substitute] }
    "};
    let implementation = HEADER_2_0.to_owned()
        + indoc! {"
        imports:
          - types.yaml
          - more.yaml
          - { url: other.yaml, namespace: lib }
          - { url: ../tools.yaml, namespace: tools }
        node_types:
          Web: { derived_from: lib:Server, description: Another. }
        service_template:
          substitution_mappings: { node_type: Shop }
          node_templates:
            a: { type: Web }
            b: { type: Same }
            c: { type: Child }
            d: { type: tools:Tool }
    "};
    let mut project = TestProject::new(&[
        ("main.yaml", &main),
        ("tools.yaml", &format!("{HEADER_2_0}node_types: {{ Tool: {{}} }}")),
        ("shop/shop.yaml", &implementation),
        ("shop/types.yaml", TYPES),
        (
            "shop/other.yaml",
            &format!("{HEADER_2_0}node_types: {{ Server: {{}} }}"),
        ),
        (
            "shop/more.yaml",
            &format!(
                "{HEADER_2_0}imports: [types.yaml]\nnode_types: {{ Same: {{ derived_from: Machine }}, Child: {{ derived_from: Same }} }}"
            ),
        ),
    ]);
    let expected = indoc! {"
        imports: [types.yaml, { url: tools.yaml, namespace: lib }, { url: shop/other.yaml, namespace: lib2 }]
        node_types:
          Web: { derived_from: App }
          Same: { derived_from: Machine }
          Child: { derived_from: Same }
          shop.Web: { derived_from: lib2:Server, description: Another. }
        service_template:
          node_templates:
            shop_a:
              type: shop.Web
            shop_b:
              type: Same
            shop_c:
              type: Child
            shop_d:
              type: lib:Tool
    "};
    assert_eq!(
        project.flatten_and_check().source.text(),
        format!("{HEADER_2_0}{expected}")
    );
}

#[test]
fn what_cannot_be_flattened_says_why() {
    let plain = "substitution_mappings: { node_type: Shop }\nnode_templates: { app: { type: App } }";
    let shop = |more: &str| format!("node_templates:\n  shop: {{ type: Shop, directives: [substitute]{more} }}\n");
    assert_eq!(
        refusal(&shop(", count: 3"), plain),
        "`shop` has a count, and its parts would not stay together in each copy"
    );
    assert_eq!(
        refusal(
            &(shop("") + "outputs: { url: { value: { $get_attribute: [shop, url] } } }"),
            plain
        ),
        "the attribute `url` of `shop` is read, but `shop.yaml` maps no output to it"
    );
    assert_eq!(
        refusal(&shop(""), &format!("{plain}\ninputs: {{ key: {{ type: string }} }}")),
        "no service matches `shop`; in `shop.yaml`, no property feeds its input `key`"
    );
    assert_eq!(
        refusal(
            &shop(""),
            &format!("substitution_mappings: {{ node_type: Shop }}\n{}", shop(""))
        ),
        "substitution never ends in `shop.yaml`, or is past the limit of 32 levels"
    );
    let circular = shop(", properties: { size: { $get_property: [SELF, size] } }")
        + "outputs: { size: { value: { $get_property: [shop, size] } } }";
    assert_starts_with(&refusal(&circular, plain), "a value depends on itself");
}
