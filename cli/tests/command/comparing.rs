//! `tela diff`.

use crate::examples::{HEADER_1_3, SHOP, shop_with_library};
use crate::scratch_folder::{ScratchFolder, assert_starts_with};

#[test]
fn changed_and_renamed_nodes_are_listed() {
    let folder = shop_with_library();
    folder.write(
        "library/old.yaml",
        SHOP.replace("web: {", "site: {")
            .replace("type: Compute", "type: Compute, description: Old"),
    );

    let printed = folder.tela("diff library/old.yaml shop --profiles library").succeeds();
    assert_starts_with(
        &printed,
        "~ changed node vm\n    description: Old → (none)\n~ renamed node site → web\n",
    );
}

#[test]
fn every_file_of_two_folders_is_compared() {
    let service = |port: u32| format!("{HEADER_1_3}topology_template: {{ inputs: {{ port: {{ default: {port} }} }} }}");
    let folder = ScratchFolder::new(&[
        ("old/main.yaml", &service(80)),
        ("old/second.yaml", &service(80)),
        ("old/run.sh", "set -e\nstart\n"),
        ("new/main.yaml", &service(80).replace('\n', "  # reviewed\r\n")),
        ("new/second.yaml", &service(81)),
        ("new/run.sh", "set -e\nstop\n"),
    ]);
    let expected = "\
~ changed file run.sh
    line 2: start → stop
In new/second.yaml:
~ changed input port
    default: 80 → 81
";
    assert_eq!(folder.tela("diff old new").succeeds(), expected);
    assert_eq!(
        folder.tela("diff old/main.yaml new/main.yaml").succeeds(),
        "No differences.\n"
    );
}
