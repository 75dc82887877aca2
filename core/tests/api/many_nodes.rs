//! Working on many nodes at once: common fields, the table, the search, and another node like an existing one.

use indoc::indoc;
use tela_core::view::{CellPosition, CellRange, Control, Field, PasteError, Table, TableQuery};
use tela_core::{Edit, FormValue};

use crate::harness::{TestProject, assert_contains, node_names, parse_yaml, replaced, strings};

const SERVICE: &str = indoc! {"
    tosca_definitions_version: tosca_simple_yaml_1_3
    topology_template:
      inputs:
        secret: { type: string }
      node_templates:
        vm_2:
          type: Compute
          capabilities:
            host:
              properties:
                mem_size: 4 GB  # measured
          requirements:
            - local_storage: { node: disk01, relationship: { type: AttachesTo, properties: { location: /a } } }
            - local_storage: { node: shared, relationship: { type: AttachesTo, properties: { location: /b } } }
        vm_10:
          type: Compute
          capabilities:
            host:
              properties:
                mem_size: 512 MB
          requirements:
            - local_storage: { node: shared, relationship: { type: AttachesTo, properties: { location: /b } } }
        vm2_cp0: { type: tosca.nodes.network.Port, requirements: [binding: vm_2, link: net] }
        net: { type: tosca.nodes.network.Network }
        disk01: { type: BlockStorage, properties: { name: a, size: 1 GB } }
        shared: { type: BlockStorage, properties: { name: b, size: 1 GB } }
        orders:
          type: DBMS
          properties:
            port: 5432
            root_password: { get_input: secret }
          requirements: [host: vm_2]
        stock:
          type: DBMS
          properties:
            port: 5432
            root_password: '=1+1'
          requirements: [host: vm_10]
      policies:
        # Close together.
        - near_1:
            type: tosca.policies.Placement
            targets: [vm_2]
"};

fn common_field(project: &TestProject, nodes: &[&str], labels: &[&str]) -> Option<Field> {
    let mut fields = project.analyse().common_fields(&strings(nodes));
    let (last, groups) = labels.split_last()?;
    for label in groups {
        fields = fields
            .iter()
            .find(|field| field.label == *label)?
            .control
            .fields()
            .to_vec();
    }
    fields.into_iter().find(|field| field.label == *last)
}

fn table_of(project: &TestProject, type_name: &str) -> Table {
    project.analyse().table(&TableQuery {
        type_name: Some(type_name.to_owned()),
        ..TableQuery::default()
    })
}

fn cells(from: (usize, usize), to: (usize, usize)) -> CellRange {
    let position = |(row, column)| CellPosition { row, column };
    CellRange(position(from), position(to))
}

#[test]
fn a_common_field_shows_a_shared_value_or_that_it_is_mixed() {
    let project = TestProject::with_main(SERVICE);
    let port = common_field(&project, &["orders", "stock"], &["Properties", "port"]).unwrap();
    assert_eq!(
        (port.control, port.is_mixed),
        (Control::Number("5432".to_owned()), false)
    );
    let password = common_field(&project, &["orders", "stock"], &["Properties", "root_password"]).unwrap();
    assert_eq!(
        (password.control, password.is_mixed),
        (Control::Text(String::new()), true)
    );
    assert_eq!(
        common_field(&project, &["orders", "vm_2"], &["Properties", "port"]),
        None
    );
}

#[test]
fn one_edit_of_a_common_field_sets_or_clears_all_and_keeps_comments() {
    let mut project = TestProject::with_main(SERVICE);
    let memory = common_field(&project, &["vm_2", "vm_10"], &["Capabilities", "host", "mem_size"]).unwrap();
    project.edit(&Edit::Set(memory.slot, FormValue::Text("8 GB".to_owned())));
    let expected = replaced(SERVICE, &[("4 GB", "8 GB"), ("512 MB", "8 GB")]);
    assert_eq!(project.text("main.yaml"), expected);

    let port = common_field(&project, &["orders", "stock"], &["Properties", "port"]).unwrap();
    project.edit(&Edit::Unset(port.slot));
    assert_eq!(project.text("main.yaml"), expected.replace("        port: 5432\n", ""));
}

#[test]
fn a_table_sorts_quantities_and_numbered_names_by_their_values() {
    let analysis = TestProject::with_main(SERVICE).analyse();
    let order = |heading: &str, is_descending| {
        let query = TableQuery {
            words: "COMPUTE".to_owned(),
            sorted_by: Some(heading.to_owned()),
            is_descending,
            ..TableQuery::default()
        };
        Vec::from_iter(analysis.table(&query).rows.into_iter().map(|row| row.node))
    };
    assert_eq!(order("host › mem_size", false), ["vm_10", "vm_2"]);
    assert_eq!(order("Node", false), ["vm_2", "vm_10"]);
    assert_eq!(order("Node", true), ["vm_10", "vm_2"]);
}

#[test]
fn a_copied_table_is_pasted_back_by_names_and_changes_only_what_differs() {
    let mut project = TestProject::with_main(SERVICE);
    let table = table_of(&project, "DBMS");
    let copied = table.copy(cells((0, 0), (1, 3)));
    let lines = [
        "Node\tType\troot_password\tport",
        "orders\tDBMS\t{ get_input: secret }\t5432",
        "stock\tDBMS\t'=1+1\t5432",
    ];
    assert_eq!(copied, lines.join("\n") + "\n");

    let sorted_and_changed = [lines[0], &lines[2].replace("5432", "6432"), lines[1]].join("\r\n");
    project.edit(&table.paste(CellRange::default(), &sorted_and_changed).unwrap());
    let old = "5432\n        root_password: '";
    assert_eq!(
        project.text("main.yaml"),
        SERVICE.replace(old, &old.replace("5432", "6432"))
    );
}

#[test]
fn a_call_stays_a_call_in_another_cell_and_other_text_stays_text() {
    let mut project = TestProject::with_main(SERVICE);
    let table = table_of(&project, "DBMS");
    project.edit(
        &table
            .paste(cells((0, 2), (0, 2)), "0755\n{ get_input: secret }\n")
            .unwrap(),
    );
    let service = parse_yaml(project.text("main.yaml"));
    let password =
        |node: &str| service["topology_template"]["node_templates"][node]["properties"]["root_password"].clone();
    assert_eq!(password("orders"), "0755");
    assert_eq!(password("stock")["get_input"], "secret");
}

#[test]
fn cells_that_do_not_fit_are_refused_as_a_whole() {
    let table = table_of(&TestProject::with_main(SERVICE), "DBMS");
    let refusal = |at, text| table.paste(cells(at, at), text).unwrap_err();
    assert_eq!(refusal((1, 3), "1\n2"), PasteError::TooLarge);
    assert_eq!(
        refusal((0, 0), "Node\tport\nother\t1"),
        PasteError::UnknownNode("other".to_owned())
    );
    assert_eq!(
        refusal((0, 1), "Compute").to_string(),
        "`Type` cannot be set for `orders` here."
    );
}

#[test]
fn a_search_finds_definitions_and_values_in_every_file() {
    let other = "tosca_definitions_version: tosca_2_0\nnode_types:\n  Vault: { description: keeps a SECRET }\n";
    let analysis = TestProject::new(&[("main.yaml", SERVICE), ("other.yaml", other)]).analyse();
    let found = analysis.search("secret").matches.into_iter();
    assert_eq!(
        Vec::from_iter(found.map(|found| format!("{} {}", found.region.file, found.label))),
        [
            "main.yaml secret",
            "main.yaml get_input: secret",
            "other.yaml description: keeps a SECRET"
        ]
    );
    assert_eq!(analysis.search("port 5432").nodes, ["orders", "stock"]);
    assert_eq!(analysis.search("stock 5432").nodes, ["stock"]);
}

#[test]
fn another_like_a_node_has_its_ports_its_own_volumes_and_its_policies() {
    let mut project = TestProject::with_main(SERVICE);
    project.edit(&Edit::AnotherLike("vm_2".to_owned()));
    assert_eq!(node_names(&project.analyse())[8..], ["vm_3", "vm3_cp0", "disk02"]);
    assert_contains(
        project.text("main.yaml"),
        &["[binding: vm_3, link: net]", "node: disk02", "targets: [vm_2, vm_3]"],
    );
    assert_eq!(project.text("main.yaml").matches("node: shared").count(), 3);
    project.assert_no_errors("main.yaml");
}

#[test]
fn a_policy_is_duplicated_with_its_comment() {
    let mut project = TestProject::with_main(SERVICE);
    project.edit(&Edit::DuplicatePolicy("near_1".to_owned()));
    let (_, policy) = SERVICE.split_once("policies:\n").unwrap();
    assert_eq!(
        project.text("main.yaml"),
        SERVICE.to_owned() + &policy.replace("near_1", "near_2")
    );
}
