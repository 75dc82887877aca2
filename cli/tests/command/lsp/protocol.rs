//! The life cycle, the errors and the positions that the protocol prescribes.

use lsp_server::Message;
use serde_json::{Value, json};

use super::editor::Editor;
use super::{FILES, MAIN};

#[test]
fn requests_are_refused_before_the_start_and_after_the_shutdown() {
    let mut editor = Editor::uninitialised(&FILES);
    let code_of = |editor: &mut Editor, method, parameters| editor.try_request(method, parameters).unwrap_err().code;
    assert_eq!(code_of(&mut editor, "workspace/symbol", json!({ "query": "" })), -32002);
    editor.request("initialize", json!({ "capabilities": {} }));
    assert_eq!(code_of(&mut editor, "textDocument/foldingRange", json!({})), -32601);
    assert_eq!(
        code_of(&mut editor, "textDocument/hover", json!({ "position": 1 })),
        -32602
    );
    assert_eq!(editor.request("shutdown", Value::Null), Value::Null);
    assert_eq!(code_of(&mut editor, "workspace/symbol", json!({ "query": "" })), -32600);
    assert_eq!(editor.exit(), Some(0));
    assert_eq!(Editor::new(&FILES).exit(), Some(1));
}

#[test]
fn a_malformed_message_does_not_end_the_server() {
    let mut editor = Editor::with(&FILES, json!({}), &[""]);
    editor.send_bytes(b"Content-Length: 2\r\n\r\n{]");
    assert!(matches!(editor.receive(), Message::Notification(answer) if answer.params.to_string().contains("-32700")));
    editor.notify("textDocument/didChange", json!({ "textDocument": {} }));
    editor.notify("$/cancelRequest", json!({ "id": 99 }));
    editor.open("main.yaml");
    editor.expect_problems("main.yaml", &[]);
}

#[test]
fn positions_count_utf16_in_a_file_with_crlf_a_mark_and_an_odd_name() {
    let path = "a b/süß#1%.yaml";
    let text = format!("\u{FEFF}{MAIN}")
        .replace('\n', "\r\n")
        .replace("owner: me", "owner: me\r\n        '𝄞é': 1");
    let mut editor = Editor::new(&[(path, &text), ("a b/types.yaml", FILES[1].1)]);
    editor.open(path);
    editor.expect_problems(path, &[("unknown-property", "'𝄞é'")]);
    assert_eq!(editor.published[path]["uri"], editor.uri(path));

    editor.replace(path, "'𝄞é': 1", "motto: { concat: [𝄞, { get_input: x }] }");
    editor.replace(path, "_1_3", "_1_2");
    editor.replace(path, "x }", "bas }");
    editor.expect_problems(path, &[("unknown-input", "bas")]);
}

#[test]
fn another_encoding_is_used_if_the_editor_prefers_it() {
    for (offered, agreed, column) in [(["utf-8", "utf-16"], "utf-8", 36), (["utf-7", "utf-32"], "utf-32", 33)] {
        let mut editor = Editor::with(&FILES, json!({ "general": { "positionEncodings": offered } }), &[""]);
        assert_eq!(editor.server["capabilities"]["positionEncoding"], agreed);
        editor.open_with(
            "main.yaml",
            &MAIN.replace("type: Compute", "{ description: 𝄞, 'type':  Compte }"),
        );
        while !editor.published.contains_key("main.yaml") {
            editor.receive();
        }
        assert_eq!(
            editor.published["main.yaml"]["diagnostics"][0]["range"]["start"]["character"],
            column
        );
    }
}

#[test]
fn whole_and_incremental_changes_apply_in_their_order() {
    let mut editor = Editor::new(&FILES);
    editor.open_with("main.yaml", "tosca_definitions_version: tosca_2_0\n");
    let range =
        |start, end| json!({ "start": { "line": 7, "character": start }, "end": { "line": 7, "character": end } });
    let changes =
        json!([{ "text": MAIN }, { "range": range(12, 99), "text": "Cpute" }, { "range": range(13, 13), "text": "m" }]);
    editor.change("main.yaml", MAIN.replace("Compute", "Cmpute"), changes);
    editor.expect_problems("main.yaml", &[("unknown-type", "Cmpute")]);
}

#[test]
fn a_document_that_was_never_saved_is_checked() {
    let mut editor = Editor::new(&[]);
    let document = json!({ "uri": "untitled:Untitled-1", "languageId": "yaml", "version": 1, "text": MAIN });
    editor.notify("textDocument/didOpen", json!({ "textDocument": document }));
    while editor.published.is_empty() {
        editor.receive();
    }
    assert_eq!(
        editor.published["untitled:Untitled-1"]["diagnostics"][0]["code"],
        "missing-import"
    );
}
