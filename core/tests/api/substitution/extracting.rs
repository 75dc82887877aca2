//! Extracting nodes into a new implementation, with an abstract node in their place.

use indoc::indoc;

use crate::harness::{HEADER_1_3, TestProject, extract, service_file};

#[test]
fn extracted_nodes_take_their_comments_inputs_and_policies_along() {
    let main = "# My site.\n".to_owned()
        + HEADER_1_3
        + indoc! {"

        topology_template:
          inputs:
            name:
              type: string  # of the database

          node_templates:
            wiki:
              type: WebApplication
              properties:
                context_root: { get_property: [db, name] }
              requirements:
                - dependency: db  # first

            # The data.
            db:
              type: Database
              properties:
                name: { get_input: name }
                user: { get_attribute: [vm, private_address] }
              requirements:
                - host: dbms

            dbms:
              type: DBMS  # any will do
              requirements:
                - host: vm

            vm:
              type: Compute

          policies:
            - inner:
                type: tosca.policies.Placement
                targets: [db, dbms]
            - both:
                type: tosca.policies.Placement
                targets: [wiki, db, dbms]
    "};
    let mut project = TestProject::with_main(&main);
    let notice = project.edit(&extract(&["db", "dbms"], "store"));
    assert_eq!(
        notice,
        "Extracted to `store.yaml`. The new type `Store` is in `store-types.yaml`."
    );
    let all_files = ["main.yaml", "store.yaml", "store-types.yaml"]
        .map(|path| project.text(path))
        .join("---\n");
    let expected = indoc! {"
        # My site.
        tosca_definitions_version: tosca_simple_yaml_1_3

        imports:
          - store-types.yaml

        topology_template:
          inputs:
            name:
              type: string  # of the database

          node_templates:
            wiki:
              type: WebApplication
              properties:
                context_root: { get_attribute: [store, db_name] }
              requirements:
                - dependency: store  # first

            store:
              type: Store
              directives: [substitute]
              properties:
                name: { get_input: name }
                vm_private_address: { get_attribute: [vm, private_address] }
              requirements:
                - host: vm

            vm:
              type: Compute

          policies:
            - both:
                type: tosca.policies.Placement
                targets: [wiki, store]
        ---
        tosca_definitions_version: tosca_simple_yaml_1_3

        imports:
          - store-types.yaml

        topology_template:
          substitution_mappings:
            node_type: Store
            properties:
              name: [name]
              vm_private_address: [vm_private_address]
            attributes:
              db_name: [db_name]
            capabilities:
              feature: [db, feature]
            requirements:
              host: [dbms, host]

          inputs:
            name:
              type: string  # of the database
            vm_private_address:
              type: string

          node_templates:
            # The data.
            db:
              type: Database
              properties:
                name: { get_input: name }
                user: { get_input: vm_private_address }
              requirements:
                - host: dbms

            dbms:
              type: DBMS  # any will do

          policies:
            - inner:
                type: tosca.policies.Placement
                targets: [db, dbms]

          outputs:
            db_name:
              type: string
              value: { get_property: [db, name] }
        ---
        tosca_definitions_version: tosca_simple_yaml_1_3
        node_types:
          Store:
            derived_from: tosca.nodes.SoftwareComponent
            properties:
              name:
                type: string
              vm_private_address:
                type: string
            attributes:
              db_name:
                type: string
    "};
    assert_eq!(all_files, expected);
}

#[test]
fn a_selection_that_one_node_cannot_replace_or_a_name_that_is_taken_is_refused() {
    let main = service_file(indoc! {"
        node_templates:
          a: { type: App, requirements: [uses: b] }
          b: { type: App, requirements: [uses: c] }
          c: { type: App }
          d: { copy: c }
    "});
    let project = TestProject::with_main(&main);
    let refusal = |nodes: &[&str], name: &str| project.refusal(&extract(nodes, name));
    assert_eq!(
        refusal(&["a", "c", "d"], "x"),
        "`b` both needs and is needed by the selected nodes, so select it too"
    );
    assert_eq!(refusal(&["c"], "x"), "`d` is a copy of `c`, so select both or neither");
    assert_eq!(refusal(&["a"], "b"), "there is another node named `b`");
}
