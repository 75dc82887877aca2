//! `tela rename`.

use crate::examples::{HEADER_2_0, SHOP, shop_with_library};
use crate::scratch_folder::Status::{CannotRun, InputHasErrors};
use crate::scratch_folder::{ScratchFolder, assert_contains};

#[test]
fn a_node_is_renamed_in_place_unless_the_name_is_taken() {
    let folder = shop_with_library();
    let printed = folder.tela("rename shop/main.yaml node vm web").exits_with(CannotRun);
    assert_eq!(printed, "tela: there is another node named `web`\n");
    assert_eq!(folder.read("shop/main.yaml"), SHOP);

    folder.tela("rename shop/main.yaml node vm machine").succeeds();
    assert_eq!(folder.read("shop/main.yaml"), SHOP.replace("vm", "machine"));
}

#[test]
fn a_type_is_renamed_in_every_file_but_never_in_a_library() {
    let folder = shop_with_library();
    let profile = folder.read("library/web.yaml");
    let printed = folder
        .tela("rename shop/main.yaml type Web Site --profiles library")
        .exits_with(CannotRun);
    assert_contains(&printed, &["library/web.yaml, which is among the `--profiles`"]);
    assert_eq!(folder.read("library/web.yaml"), profile);
    assert_eq!(folder.read("shop/main.yaml"), SHOP);

    // Without `--profiles`, the folder `library` is part of the project.
    assert_eq!(folder.tela("rename . type Web Site").succeeds(), "");
    assert_eq!(folder.read("library/web.yaml"), profile.replace("Web:", "Site:"));
    assert_eq!(folder.read("shop/main.yaml"), SHOP.replace("Web", "Site"));
    folder.tela("check shop --profiles library").succeeds();
}

#[test]
fn a_rename_of_an_imported_type_reaches_the_other_services_beside_the_file() {
    let service = |import: &str| {
        format!("{HEADER_2_0}imports: [{import}]\nservice_template:\n  node_templates:\n    a: {{ type: Web }}\n")
    };
    let (related, unrelated) = (service("lib/types.yaml"), service("other.yaml"));
    let types = format!("{HEADER_2_0}node_types:\n  Web: {{}}\n");
    let to_change = [
        ("main.yaml", related.as_str()),
        ("second.yaml", &related),
        ("lib/types.yaml", &types),
    ];
    let to_keep = [
        ("unrelated.yaml", unrelated.as_str()),
        ("other.yaml", &types),
        ("notes.yaml", "Web: [is not TOSCA"),
    ];
    let folder = ScratchFolder::new(&[to_change, to_keep].concat());

    folder.tela("rename main.yaml type Web Site").succeeds();
    for (path, text) in to_change {
        assert_eq!(folder.read(path), text.replace("Web", "Site"), "{path}");
    }
    for (path, text) in to_keep {
        assert_eq!(folder.read(path), text, "{path}");
    }
}

#[test]
fn a_property_is_named_with_its_type_and_a_change_of_meaning_is_refused_with_its_place() {
    let text = "\
tosca_definitions_version: tosca_2_0
node_types:
  Base: { properties: { size: { type: integer, default: 1 } } }
  Web: { derived_from: Base, properties: { port: { type: integer } } }
service_template:
  node_templates:
    web: { type: Web, properties: { port: 80 } }
";
    let folder = ScratchFolder::new(&[("main.yaml", text)]);
    assert_eq!(
        folder
            .tela("rename main.yaml property Web/port size")
            .exits_with(InputHasErrors),
        "tela: main.yaml:4: nothing is renamed, since `size` would refine the `size` in line 3\n"
    );
    assert_eq!(
        folder
            .tela("rename main.yaml property port listen")
            .exits_with(CannotRun),
        "tela: write the type too, as in `TYPE/port`\n"
    );
    assert_eq!(folder.tela("rename main.yaml property Web/port listen").succeeds(), "");
    assert_eq!(folder.read("main.yaml"), text.replace("port", "listen"));
}

#[test]
fn the_layout_file_follows_a_rename() {
    let service = "\
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  inputs: { cpus: { type: integer } }
  node_templates: { vm: { type: Compute } }
";
    let layout = "tela_layout: 1\npositions: { vm: [10, 20] }\ninputs: 'cpus: 2'\n";
    let folder = ScratchFolder::new(&[("main.yaml", service), ("main.layout.yaml", layout)]);
    assert_eq!(folder.tela("rename main.yaml node vm machine").succeeds(), "");
    assert_eq!(folder.tela("rename main.yaml input cpus cores").succeeds(), "");

    let layout = folder.read("main.layout.yaml");
    assert_contains(&layout, &["machine:\n  - 10\n  - 20\n", "cores: 2"]);
    assert!(!layout.contains("vm") && !layout.contains("cpus"), "{layout}");
}
