//! `tela graph` and `tela export`.

use serde_json::json;

use crate::examples::shop_with_library;
use crate::scratch_folder::Status::{InputHasErrors, Success};
use crate::scratch_folder::{ScratchFolder, assert_contains, assert_starts_with};

#[test]
fn graph_lists_nodes_and_edges_in_file_order() {
    let graph = shop_with_library()
        .tela("graph shop/main.yaml --format json --profiles library")
        .json(Success);
    let expected = json!({
        "nodes": [{ "name": "vm", "type": "Compute" }, { "name": "web", "type": "Web" }],
        "edges": [{ "source": "web", "requirement": "host", "target": "vm" }],
    });
    assert_eq!(graph, expected);
}

#[test]
fn export_prints_the_resolved_service() {
    let service = shop_with_library()
        .tela("export shop --to json --profiles library")
        .json(Success);
    let host = &service["nodes"]["web"]["requirements"]["host"][0];
    assert_eq!(host["node"], "vm");
    assert_eq!(host["capability"], "host");
}

#[test]
fn export_prints_only_the_error_for_a_file_with_a_syntax_error() {
    let folder = ScratchFolder::new(&[("broken.yaml", "a: [")]);
    let printed = folder.tela("export broken.yaml --to json").exits_with(InputHasErrors);
    assert_starts_with(&printed, "error[yaml-syntax]");
}

#[test]
fn a_picture_has_the_notes_and_the_icons_beside_the_service_unless_it_is_arranged_afresh() {
    let service = "tosca_definitions_version: tosca_2_0\nnode_types: { Box: { metadata: { icon: box.png } } }\n\
                   service_template: { node_templates: { a: { type: Box } } }\n";
    let layout = "tela_layout: 1\npositions: { a: [700, 800] }\ndrawing: { notes: [{ text: Ask first }] }\n";
    let folder = ScratchFolder::new(&[("shop.yaml", service), ("shop.layout.yaml", layout)]);
    folder.write("box.png", b"\x89PNG");
    let stored = ["translate(700 800)", ">Ask first<"];

    for command in ["graph shop.yaml --format svg", "export shop.yaml --to html"] {
        let printed = folder.tela(command).succeeds();
        assert_contains(&printed, &stored);
        assert_contains(&printed, &["data:image/png;base64,iVBORw=="]);
    }
    let arranged = folder.tela("graph shop.yaml --format svg --arrange").succeeds();
    assert!(stored.iter().all(|part| !arranged.contains(part)), "{arranged}");
}

#[test]
fn export_writes_a_document_in_markdown() {
    let printed = shop_with_library()
        .tela("export shop --to markdown --profiles library")
        .succeeds();
    assert_contains(
        &printed,
        &["```mermaid", "### web", "## Order of deployment", "No problems."],
    );
}
