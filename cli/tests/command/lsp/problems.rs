//! Which files get problems, and when.

use serde_json::{Value, json};

use super::editor::{Editor, full_capabilities};
use super::{FILES, MAIN, TYPES};

fn announce(editor: &mut Editor, path: &str, change_type: u8) {
    let changes = json!([{ "uri": editor.uri(path), "type": change_type }]);
    editor.notify("workspace/didChangeWatchedFiles", json!({ "changes": changes }));
}

#[test]
fn an_unsaved_edit_reaches_the_closed_file_that_imports_it_until_it_is_dropped() {
    // With no folder, the importers are looked for beside the file.
    for folders in [&[""][..], &[]] {
        let mut editor = Editor::with(&FILES, full_capabilities(), folders);
        editor.open("types.yaml");
        editor.replace("types.yaml", "Shop:", "Store:");
        editor.expect_problems("main.yaml", &[("unknown-type", "Shop")]);
        editor.close("types.yaml");
        editor.expect_problems("main.yaml", &[]);
    }
}

#[test]
fn a_service_in_another_folder_of_the_editor_is_checked_too() {
    let main = MAIN.replace("types.yaml", "../library/types.yaml");
    let files = [("library/types.yaml", TYPES), ("shop/main.yaml", &main)];
    let mut editor = Editor::with(&files, full_capabilities(), &["library"]);
    editor.open("library/types.yaml");
    editor.replace("library/types.yaml", "Shop:", "Store:");

    let shop = json!([{ "uri": editor.uri("shop"), "name": "shop" }]);
    editor.notify(
        "workspace/didChangeWorkspaceFolders",
        json!({ "event": { "added": shop, "removed": [] } }),
    );
    editor.expect_problems("shop/main.yaml", &[("unknown-type", "Shop")]);
    editor.notify(
        "workspace/didChangeWorkspaceFolders",
        json!({ "event": { "added": [], "removed": shop } }),
    );
    editor.expect_problems("shop/main.yaml", &[]);
}

#[test]
fn watched_files_are_read_again() {
    let main = MAIN.replace(
        "owner: me\n",
        "owner: me\n      interfaces: { Standard: { operations: { create: run.sh } } }\n",
    );
    let mut editor = Editor::new(&[("main.yaml", &main)]);
    editor.open("main.yaml");
    editor.expect_problems(
        "main.yaml",
        &[("missing-import", "types.yaml"), ("missing-artifact", "run.sh")],
    );
    assert_eq!(editor.requests[0].0, "client/registerCapability");

    editor.folder.write("types.yaml", TYPES);
    announce(&mut editor, "types.yaml", 1);
    editor.expect_problems("main.yaml", &[("missing-artifact", "run.sh")]);
    editor.folder.write("run.sh", "");
    announce(&mut editor, "run.sh", 1);
    editor.expect_problems("main.yaml", &[]);
}

#[test]
fn an_editor_that_watches_nothing_gets_the_disk_read_when_it_saves() {
    let mut editor = Editor::with(&FILES, json!({}), &[""]);
    editor.open("main.yaml");
    editor.expect_problems("main.yaml", &[]);
    editor.folder.write("types.yaml", TYPES.replace("Shop:", "Store:"));
    editor.notify("textDocument/didSave", editor.document("main.yaml"));
    editor.expect_problems("main.yaml", &[("unknown-type", "Shop")]);
    assert_eq!(editor.requests, []);
}

#[test]
fn a_file_that_an_edit_names_is_found_at_once() {
    let files = [("shop/main.yaml", MAIN), ("shop/run.sh", ""), ("types.yaml", TYPES)];
    let mut editor = Editor::with(&files, full_capabilities(), &["shop"]);
    editor.open("shop/main.yaml");
    editor.expect_problems("shop/main.yaml", &[("missing-import", "types.yaml")]);
    editor.replace("shop/main.yaml", "types.yaml", "../types.yaml");
    assert_eq!(editor.first_problems("shop/main.yaml"), json!([]));
    editor.replace(
        "shop/main.yaml",
        "me\n",
        "me\n      interfaces: { Standard: { operations: { create: run.sh } } }\n",
    );
    assert_eq!(editor.first_problems("shop/main.yaml"), json!([]));
}

#[test]
fn house_rules_apply_as_they_are_typed_and_their_mistakes_show_in_the_settings() {
    let mut editor = Editor::new(&[FILES[0], FILES[1], ("tela.yaml", "tela: 1\n")]);
    editor.open("tela.yaml");
    editor.replace(
        "tela.yaml",
        "1\n",
        "1\nhouse_rules:\n  anonymous: { for: Shop, not_literal: [ownr] }\n",
    );
    editor.expect_problems("tela.yaml", &[("settings", "ownr")]);
    editor.replace("tela.yaml", "ownr", "owner");
    editor.expect_problems("main.yaml", &[("anonymous", "me")]);
    editor.expect_problems("tela.yaml", &[]);
}

#[test]
fn the_server_keeps_quiet_on_other_yaml() {
    let mut editor = Editor::new(&[("ci.yaml", "jobs: [\n"), ("empty.yaml", ""), FILES[0], FILES[1]]);
    for path in ["ci.yaml", "empty.yaml"] {
        editor.open(path);
        for method in ["completion", "hover", "definition", "documentSymbol"] {
            assert_eq!(
                editor.request(&format!("textDocument/{method}"), editor.at(path, "")),
                Value::Null
            );
        }
    }
    assert!(editor.published.is_empty());

    editor.open_with("new.yaml", "tosca_definitions_version: tosca_9");
    editor.expect_problems("new.yaml", &[("tosca-version", "tosca_9")]);
    editor.replace("new.yaml", "tosca_definitions_version", "name");
    editor.expect_problems("new.yaml", &[]);
}

#[test]
fn a_service_whose_import_is_no_text_does_not_pass_for_sound() {
    let mut editor = Editor::new(&[FILES[0]]);
    editor.folder.write("types.yaml", b"tosca_definitions_version: \xFF");
    editor.open("main.yaml");
    editor.first_problems("main.yaml");
    assert_eq!(
        editor.published["main.yaml"]["diagnostics"][0]["message"],
        "this file was not checked: types.yaml: line 1 has bytes that are not UTF-8; save the file as UTF-8"
    );
}
