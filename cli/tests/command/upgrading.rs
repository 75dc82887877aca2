//! `tela upgrade`.

use crate::examples::HEADER_2_0;
use crate::scratch_folder::Status::InputHasErrors;
use crate::scratch_folder::{ScratchFolder, assert_contains, assert_starts_with};

#[test]
fn one_file_is_printed_and_with_write_all_are_rewritten() {
    let old_header = "tosca_definitions_version: tosca_simple_yaml_1_3  # the version\n";
    let new_header = "tosca_definitions_version: tosca_2_0  # the version\n";
    let old_main = format!("{old_header}namespace: urn:shop\nimports: [types.yaml]\n");
    let new_main = format!("{new_header}metadata:\n  namespace: urn:shop\nimports: [types.yaml]\n");
    let folder = ScratchFolder::new(&[("main.yaml", &old_main), ("types.yaml", old_header)]);

    let notes = "\
note: main.yaml:2: this `namespace` of a TOSCA file has no form in 2.0, and is kept under `metadata`
note: types.yaml is still 1.x; `--write` upgrades imports too
";
    assert_eq!(
        folder.tela("upgrade main.yaml").succeeds(),
        format!("{new_main}{notes}")
    );
    assert_eq!(folder.read("main.yaml"), old_main);
    assert_eq!(folder.read("types.yaml"), old_header);

    folder.tela("upgrade main.yaml --write").succeeds();
    assert_eq!(folder.read("main.yaml"), new_main);
    assert_eq!(folder.read("types.yaml"), new_header);
}

#[test]
fn a_change_of_meaning_is_written_only_when_it_is_accepted() {
    let old = "\
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  node_templates:
    vm:
      type: Compute
      interfaces: { Standard: { operations: { create: { implementation: { primary: a.sh, timeout: 9 } } } } }
";
    let meta = "CSAR-Version: 1.1\nCreated-By: me\nEntry-Definitions: main.yaml\n";
    let folder = ScratchFolder::new(&[("main.yaml", old), ("TOSCA.meta", meta)]);

    for arguments in ["upgrade main.yaml", "upgrade main.yaml --write"] {
        let printed = folder.tela(arguments).exits_with(InputHasErrors);
        assert_contains(&printed, &["tela: main.yaml:6: this `timeout`"]);
        assert_eq!([folder.read("main.yaml"), folder.read("TOSCA.meta")], [old, meta]);
    }

    folder.tela("upgrade main.yaml --write --accept-changes").succeeds();
    assert_starts_with(&folder.read("main.yaml"), HEADER_2_0);
    assert_eq!(folder.read("TOSCA.meta"), meta.replace("1.1", "2.0"));
}
