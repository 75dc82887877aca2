//! `tela flatten`.

use crate::examples::HEADER_2_0;
use crate::scratch_folder::Status::{CannotRun, InputHasErrors};
use crate::scratch_folder::{ScratchFolder, assert_contains};

#[test]
fn the_candidates_for_an_implementation_are_named_until_one_is_chosen() {
    let start = format!("{HEADER_2_0}imports: [../types.yaml]\nservice_template:\n");
    let main = format!("{start}  node_templates:\n    shop: {{ type: Shop, directives: [substitute] }}\n");
    let implementation = |node| {
        format!(
            "{start}  substitution_mappings: {{ node_type: Shop }}\n  node_templates: {{ {node}: {{ type: App }} }}"
        )
    };
    let folder = ScratchFolder::new(&[
        (
            "types.yaml",
            &format!("{HEADER_2_0}node_types: {{ Shop: {{}}, App: {{}} }}"),
        ),
        ("site/main.yaml", &main),
        ("shops/a.yaml", &implementation("small")),
        ("shops/b.yaml", &implementation("large")),
    ]);

    assert_eq!(
        folder.tela("flatten site/main.yaml").exits_with(InputHasErrors),
        "tela: no service implements the type of `shop`. Say where implementations are with `--with PATH`.\n"
    );
    assert_eq!(
        folder
            .tela("flatten site/main.yaml --with shops")
            .exits_with(InputHasErrors),
        "tela: `shop` could be implemented by `../shops/a.yaml` or `../shops/b.yaml`, and none is chosen. \
         Choose with `--choose NODE=FILE`.\n"
    );
    assert_eq!(
        folder
            .tela("flatten site/main.yaml --with shops --choose shop=shops/b.yaml")
            .succeeds(),
        format!("{start}  node_templates:\n    shop_large:\n      type: App\n")
    );
    assert_eq!(
        folder
            .tela("flatten site/main.yaml --choose shpo=shops/b.yaml")
            .exits_with(CannotRun),
        "tela: shops/b.yaml implements no abstract node `shpo` of this service\n"
    );
}

#[test]
fn a_change_of_meaning_is_reported_with_its_place_and_the_result_is_still_printed() {
    let main = "\
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  node_templates: { vm: { type: Compute }, db: { type: DBMS, directives: [substitute] } }
  groups: { all: { type: tosca.groups.Root, members: [vm, db] } }
  workflows: { go: { steps: { one: { target: all, activities: [call_operation: Standard.start] } } } }
";
    let implementation = "\
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  substitution_mappings: { node_type: DBMS, interfaces: { Standard: { start: up } } }
  node_templates: { vm: { type: Compute, artifacts: { notes: { type: tosca.artifacts.File, file: plain.txt } } } }
  workflows: { up: { steps: { one: { target: vm, activities: [set_state: started] } } } }
";
    let folder = ScratchFolder::new(&[
        ("main.yaml", main),
        ("db/db.yaml", implementation),
        ("db/plain.txt", "x"),
    ]);
    assert_eq!(folder.tela("check .").succeeds(), "Checked 2 services.\nNo problems.\n");

    let printed = folder.tela("flatten main.yaml --with .").exits_with(InputHasErrors);
    assert_contains(
        &printed,
        &["file: db/plain.txt", "main.yaml:5:", "the workflow `go` would lose"],
    );
}
