//! Copying nodes as text, and pasting them.

use indoc::indoc;
use tela_core::Edit;

use crate::workbench::Workbench;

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
    let copied = Workbench::new(&[("main.yaml", SERVICE)]).analyse().copy(&["spare".into(), "web".into()]);
    let web = "# Serves the shop.\nweb:\n  type: WebServer  # nginx\n  requirements:\n    - host: vm\n";
    assert_eq!(copied, format!("{web}spare: {{ type: Compute, metadata: {{ team: ops }} }}\n"));
}

#[test]
fn pasted_nodes_get_free_names_and_keep_their_wiring_and_the_files_line_breaks() {
    let mut bench = Workbench::new(&[("main.yaml", &SERVICE.replace('\n', "\r\n"))]);
    bench.edit(&Edit::Paste(
        "  # New.\n  vm: { type: Compute }\n  db:\n    type: DBMS  # mine\n    requirements: [host: vm]\n".into(),
    ));
    let added = "    # New.\n    vm_2: { type: Compute }\n    db:\n      type: DBMS  # mine\n      requirements: [host: vm_2]\n";
    assert_eq!(bench.text("main.yaml"), format!("{SERVICE}{added}").replace('\n', "\r\n"));
    for other in ["", "words", "a: 1", "a: ["] {
        assert!(bench.try_edit(&Edit::Paste(other.into())).unwrap_err().to_string().contains("must be node templates"));
    }
}
