//! `tela rehearse`.

use serde_json::json;

use crate::examples::{SHOP, shop_with_library};
use crate::scratch_folder::Status::{CannotRun, Success};

#[test]
fn each_outcome_is_printed_with_its_causes() {
    let rehearsal = shop_with_library()
        .tela("rehearse shop --profiles library --fail vm --format json")
        .json(Success);
    let expected = json!({
        "vm": { "outcome": "failed", "because": [] },
        "web": { "outcome": "skipped", "because": ["vm"] },
    });
    assert_eq!(rehearsal["nodes"], expected);
}

#[test]
fn a_flag_that_names_an_unknown_node_is_refused() {
    let printed = shop_with_library()
        .tela("rehearse shop --profiles library --fail wm")
        .exits_with(CannotRun);
    assert_eq!(printed, "tela: there is no node `wm`\n");
}

#[test]
fn an_update_since_an_older_version_adds_and_removes_nodes_and_ignores_descriptions() {
    let folder = shop_with_library();
    folder.write(
        "library/old.yaml",
        SHOP.replace("web: {", "site: {")
            .replace("type: Compute", "type: Compute, description: Old"),
    );

    let rehearsal = folder
        .tela("rehearse shop --profiles library --format json --since library/old.yaml")
        .json(Success);
    let nodes = &rehearsal["nodes"];
    assert_eq!(nodes["vm"]["outcome"], "unchanged");
    assert_eq!(nodes["web"]["change"], "added");
    assert_eq!(nodes["site"]["outcome"], "removed");
}
