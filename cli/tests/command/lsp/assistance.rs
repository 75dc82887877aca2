//! Completion, hover, navigation, symbols, links and inlay hints.

use std::fs;

use serde_json::{Value, json};

use super::editor::Editor;
use super::{FILES, MAIN};

/// The text of `main.yaml` after the completion with a label is accepted at a place.
fn accept(editor: &mut Editor, place: &str, label: &str) -> String {
    let items = editor.request("textDocument/completion", editor.at("main.yaml", place));
    let item = items
        .as_array()
        .unwrap()
        .iter()
        .find(|item| item["label"] == label)
        .unwrap();
    editor.edited("main.yaml", &[item["textEdit"].clone()])
}

fn each(list: &Value, describe: impl Fn(&Value) -> String) -> Vec<String> {
    list.as_array().unwrap().iter().map(describe).collect()
}

#[test]
fn a_type_brings_its_required_properties_also_in_a_broken_file() {
    let text = MAIN.replace("base: {", "base: [ {") + "    second:\n      type: Sh\n";
    let mut editor = Editor::new(&FILES);
    editor.open_with("main.yaml", &text);
    assert_eq!(
        accept(&mut editor, "type: Sh|\n", "Shop"),
        text.replace(
            "Sh\n",
            "Shop\n      properties:\n        port: ${1:1}\n        owner: ${2:''}\n"
        )
    );

    editor.replace("main.yaml", "Sh\n", "Shop\n      pro\n");
    assert!(
        accept(&mut editor, "pro|\n", "properties")
            .ends_with("properties:\n        port: ${1:1}\n        owner: ${2:''}\n")
    );
}

#[test]
fn an_editor_without_snippets_gets_plain_text() {
    let text = MAIN.to_owned() + "    second:\n      type: Sh\n";
    let mut editor = Editor::with(&FILES, json!({}), &[""]);
    editor.open_with("main.yaml", &text);
    assert_eq!(
        accept(&mut editor, "type: Sh|\n", "Shop"),
        text.replace("Sh\n", "Shop\n")
    );
}

#[test]
fn a_description_stays_text_in_a_hover() {
    let mut editor = Editor::new(&FILES);
    editor.open("main.yaml");
    let hover = editor.request("textDocument/hover", editor.at("main.yaml", "S|hop"));
    let markdown = hover["contents"]["value"].as_str().unwrap();
    assert!(
        markdown.starts_with("node type `Shop`\n\nSells \\<b\\>things\\</b\\>, see \\[this\\](http"),
        "{markdown}"
    );
    assert_eq!(editor.text_in("main.yaml", &hover["range"]), "Shop");

    let mut editor = Editor::with(&FILES, json!({}), &[""]);
    let hover = editor.request("textDocument/hover", editor.at("main.yaml", "S|hop"));
    assert_eq!(hover["contents"]["kind"], "plaintext");
}

#[test]
fn definitions_and_references_lead_to_other_files() {
    let mut editor = Editor::new(&FILES);
    editor.open("types.yaml");
    let describe = |editor: &Editor, location: &Value| {
        let path = editor.path_of(&location["uri"]);
        format!(
            "{path}:{} {}",
            location["range"]["start"]["line"],
            editor.text_in(&path, &location["range"])
        )
    };
    let definition = editor.request("textDocument/definition", editor.at("main.yaml", "ow|ner"));
    assert_eq!(describe(&editor, &definition), "types.yaml:7 owner");

    let mut place = editor.at("types.yaml", "ow|ner");
    for (with_declaration, expected) in [
        (false, &["main.yaml:12 owner"][..]),
        (true, &["main.yaml:12 owner", "types.yaml:7 owner"]),
    ] {
        place["context"] = json!({ "includeDeclaration": with_declaration });
        let references = editor.request("textDocument/references", place.clone());
        let mut found = each(&references, |location| describe(&editor, location));
        found.sort();
        assert_eq!(found, expected);
    }
}

#[test]
fn a_built_in_profile_opens_read_only_and_can_be_explored() {
    let mut editor = Editor::new(&FILES);
    editor.open("main.yaml");
    let definition = editor.request("textDocument/definition", editor.at("main.yaml", "Com|pute"));
    let copy = editor.path_of(&definition["uri"]);
    assert_eq!(editor.text_in(&copy, &definition["range"]), "tosca.nodes.Compute");
    assert!(fs::metadata(&copy).unwrap().permissions().readonly());

    editor.open(&copy);
    let parent = editor.request(
        "textDocument/definition",
        editor.at(&copy, "derived_from: tosca.nodes.|Root"),
    );
    assert_eq!(editor.text_in(&copy, &parent["range"]), "tosca.nodes.Root");
    assert!(!editor.published.contains_key(&copy));
    editor.exit();
    assert!(!fs::exists(copy).unwrap());
}

#[test]
fn symbols_are_listed_for_a_document_and_searched_in_all_folders() {
    let mut editor = Editor::new(&FILES);
    let name = |symbol: &Value| symbol["name"].as_str().unwrap().to_owned();
    let of_service = editor.request("textDocument/documentSymbol", editor.document("main.yaml"));
    assert_eq!(each(&of_service, name), ["base", "vm", "shop"]);
    let of_types = editor.request("textDocument/documentSymbol", editor.document("types.yaml"));
    assert_eq!(each(&of_types[0]["children"], name), ["port", "owner", "motto"]);

    let found = editor.request("workspace/symbol", json!({ "query": "SHp" }));
    let with_file = |symbol: &Value| format!("{} {}", editor.path_of(&symbol["location"]["uri"]), name(symbol));
    assert_eq!(each(&found, with_file), ["main.yaml shop", "types.yaml Shop"]);

    let mut editor = Editor::with(&FILES, json!({}), &[""]);
    let flat = editor.request("textDocument/documentSymbol", editor.document("types.yaml"));
    assert_eq!(
        (name(&flat[1]), &flat[1]["containerName"]),
        ("port".to_owned(), &json!("Shop"))
    );
}

#[test]
fn imports_and_artifacts_link_to_the_files_that_exist() {
    let operations = "me\n      interfaces: { Standard: { operations: { create: run.sh, start: lost.sh } } }\n";
    let mut editor = Editor::new(&[
        ("main.yaml", &MAIN.replace("me\n", operations)),
        FILES[1],
        ("run.sh", ""),
    ]);
    let links = editor.request("textDocument/documentLink", editor.document("main.yaml"));
    let describe = |link: &Value| {
        format!(
            "{} {}",
            editor.text_in("main.yaml", &link["range"]),
            editor.path_of(&link["target"])
        )
    };
    assert_eq!(each(&links, describe), ["types.yaml types.yaml", "run.sh run.sh"]);
    let definition = editor.request("textDocument/definition", editor.at("main.yaml", "ru|n.sh"));
    assert_eq!(editor.path_of(&definition["uri"]), "run.sh");
}

#[test]
fn computed_values_show_behind_their_calls() {
    let text = MAIN.replace(
        "owner: me",
        "owner: me\n        motto: { concat: [by, { get_property: [SELF, owner] }] }",
    );
    let mut editor = Editor::new(&[("main.yaml", &text), FILES[1]]);
    let mut parameters = editor.document("main.yaml");
    parameters["range"] = json!({ "start": { "line": 0, "character": 0 }, "end": { "line": 99, "character": 0 } });
    let hints = editor.request("textDocument/inlayHint", parameters);
    assert_eq!(
        each(&hints, |hint| hint["label"].as_str().unwrap().to_owned()),
        ["= 8080 by default", "= byme"]
    );
    assert_eq!(hints[0]["position"], editor.at("main.yaml", "base }|")["position"]);
}
