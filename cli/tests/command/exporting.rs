//! `tela graph` and `tela export`.

use serde_json::json;

use crate::examples::shop_with_library;
use crate::scratch_folder::Status::{InputHasErrors, Success};
use crate::scratch_folder::{ScratchFolder, assert_starts_with};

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
